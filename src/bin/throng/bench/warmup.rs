//! How long a scenario runs before it is timed. A flock takes hundreds of steps to form, and then costs
//! much more than the even scatter that it starts as.

use throng::host::Run;

use crate::failure::Failure;

/// The warm-ups to choose from. They are far apart, so that two builds choose the same.
const CHOICES: [u64; 6] = [5, 150, 300, 600, 1200, 2400];

/// The work is counted over this many steps after each.
const STEPS: u64 = 60;

/// A flock of this many forms as a larger one does.
pub const ENOUGH_AGENTS: usize = 20_000;

/// The first warm-up after which the work is within a twentieth of its most. The work is counted and not
/// timed, so this is the same on every machine.
pub fn choose<const D: usize>(mut run: Run<D>) -> Result<u64, Failure> {
    let (mut taken, mut loads) = (0, Vec::new());
    for warmup in CHOICES {
        let mut load = 0.0;
        for step in taken..warmup + STEPS {
            run.step()?;
            let (stats, agents) = (run.world().stats(), run.world().len());
            if step >= warmup {
                // A unit that is awake costs about as much as four boids with 20 neighbours each.
                load += stats.neighbours() * agents as f64
                    + 80.0 * stats.awake() as f64
                    + 20.0 * stats.contacts() as f64;
            }
        }
        taken = warmup + STEPS;
        loads.push((warmup, load));
    }
    let most = loads.iter().map(|&(_, load)| load).fold(0.0, f64::max);
    Ok(loads.iter().find(|&&(_, load)| load >= 0.95 * most).map_or(0, |&(warmup, _)| warmup))
}
