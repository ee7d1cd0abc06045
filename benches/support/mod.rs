//! The workloads and baselines that the benches share.

#![allow(dead_code, reason = "each bench uses a part")]

pub mod orca;
pub mod plain;
pub mod table;

use rayon::{ThreadPool, ThreadPoolBuilder};
use throng::formats::{Run, Scenario};
use throng::{Dim, Dimension, Execution, SimdLevel, World};

use self::plain::Plain;

/// Both sides of a comparison get this many threads, unless it says otherwise.
pub const THREADS: usize = 2;

/// The steps of a flock workload that are timed. Later the flock clumps, and the work changes.
pub const FLOCK_STEPS: u64 = 120;

pub fn pool(threads: usize) -> ThreadPool {
    ThreadPoolBuilder::new().num_threads(threads).build().unwrap()
}

/// A built-in scenario, scaled to `agents`, with some keys overridden. `THRONG_SIMD` names the
/// instruction set.
pub fn start<const D: usize>(
    name: &str,
    agents: usize,
    threads: usize,
    set: &[(&str, &str)],
) -> Run<D>
where
    Dim<D>: Dimension<D>,
{
    let mut scenario = Scenario::open(name).unwrap();
    set.iter().for_each(|(key, value)| scenario.set(key, value).unwrap());
    scenario.scale_to(agents);
    let simd = std::env::var("THRONG_SIMD").map_or(SimdLevel::Auto, |level| level.parse().unwrap());
    scenario.start(Execution::new().threads(threads).simd(simd)).unwrap()
}

/// flock-2d or flock-3d.
pub fn flock<const D: usize>(agents: usize, threads: usize) -> Run<D>
where
    Dim<D>: Dimension<D>,
{
    start(&format!("flock-{D}d"), agents, threads, &[])
}

/// The baseline, starting from where `world` is now.
pub fn plain_from<const D: usize>(world: &World<D>) -> Plain<D>
where
    Dim<D>: Dimension<D>,
{
    Plain {
        size: world.settings().size.unwrap(),
        positions: world.agents().map(|agent| agent.position().into()).collect(),
        velocities: world.agents().map(|agent| agent.velocity().into()).collect(),
    }
}

/// The median step, a `percentile` and their ratio. Each step's time is its least in three runs, so
/// that the machine's own pauses do not count.
pub fn spikes<const D: usize>(steps: u64, percentile: usize, start: impl Fn() -> Run<D>) -> String {
    let mut times = vec![f64::INFINITY; steps as usize];
    for mut run in [start(), start(), start()] {
        for least in &mut times {
            run.step().unwrap();
            *least = least.min(run.world().stats().total().as_secs_f64() * 1e3);
        }
    }
    times.sort_by(f64::total_cmp);
    let [median, high] =
        [50, percentile].map(|percent| times[(times.len() * percent).div_ceil(100) - 1]);
    format!("{median:>9.3}{high:>10.3}{:>8.2}", high / median)
}

/// A step whose work is the mean number of neighbours.
pub fn stepping<const D: usize>(mut run: Run<D>) -> impl FnMut() -> f64 {
    move || {
        run.step().unwrap();
        run.world().stats().neighbours()
    }
}
