//! What each rule costs. Rules share their sweeps, so each is measured by leaving it out.
//!
//! A second run switches one rule off for single steps, between steps with all of them on. So both
//! kinds of step see nearly the same crowd, and the same noise.

use serde::Serialize;
use throng::formats::Run;
use throng::{Boids, Kind, KindId, World};

use crate::failure::Failure;
use crate::progress::Progress;
use crate::summary::{Spread, milliseconds};

/// The most pairs of steps that are compared for each rule.
const MOST_TRIALS: u64 = 40;

#[derive(Serialize)]
pub struct RuleCost {
    pub name: &'static str,
    /// The median time that a step saves without it.
    pub ms: f64,
    /// About twice the standard error of that.
    pub noise_ms: f64,
    pub method: &'static str,
}

type LeaveOut<const D: usize> = fn(&mut Kind<D>);

fn rules<const D: usize>() -> [(&'static str, LeaveOut<D>); 13] {
    fn boids<const D: usize>(kind: &mut Kind<D>, change: impl Fn(&mut Boids<D>)) {
        kind.boids.iter_mut().for_each(change);
    }
    [
        ("cohesion", |kind| boids(kind, |rules| rules.cohesion = 0.0)),
        ("alignment", |kind| boids(kind, |rules| rules.alignment = 0.0)),
        ("cohesion and alignment", |kind| {
            boids(kind, |rules| (rules.range, rules.nearest) = (0.0, None))
        }),
        ("separation", |kind| boids(kind, |rules| rules.separation = 0.0)),
        ("goal", |kind| boids(kind, |rules| (rules.goal, rules.goal_path) = (None, Vec::new()))),
        ("view", |kind| boids(kind, |rules| rules.view = std::f32::consts::TAU)),
        ("wander", |kind| boids(kind, |rules| rules.wander = 0.0)),
        ("cruise and margin", |kind| {
            boids(kind, |rules| (rules.cruise_speed, rules.margin) = (None, 0.0))
        }),
        ("flee and pursue", |kind| boids(kind, |rules| rules.reactions.clear())),
        ("all flock rules", |kind| (kind.boids, kind.vicsek, kind.zones) = (None, None, None)),
        ("drag", |kind| kind.drag = 0.0),
        ("turn limits", |kind| (kind.turn_rate, kind.turn_radius) = (f32::INFINITY, 0.0)),
        ("avoidance", |kind| {
            kind.foresight = if kind.radius > 0.0 { Some(0.0) } else { kind.foresight }
        }),
    ]
}

pub fn measure<const D: usize>(mut run: Run<D>, steps: u64) -> Result<Vec<RuleCost>, Failure> {
    let whole: Vec<(KindId, Kind<D>)> =
        run.world().kinds().map(|(id, kind)| (id, kind.clone())).collect();
    let without = |leave_out: LeaveOut<D>| {
        let mut kinds = whole.clone();
        kinds.iter_mut().for_each(|(_, kind)| leave_out(kind));
        kinds
    };
    let mut variants: Vec<_> =
        rules().map(|(name, leave_out)| (name, without(leave_out), Vec::new())).into();
    // A rule that the kind is not valid without cannot be measured in this way.
    variants.retain(|(_, kinds, _)| {
        *kinds != whole && steps > 0 && set_kinds(run.world_mut(), kinds).is_ok()
    });
    set_kinds(run.world_mut(), &whole)?;

    let trials = (steps / (2 * variants.len() as u64).max(1)).clamp(9, MOST_TRIALS);
    let (pause, progress) =
        ((steps / trials).saturating_sub(2 * variants.len() as u64), Progress::new(trials));
    for trial in (0..trials).take_while(|_| steps > 0) {
        for (_, kinds, savings) in &mut variants {
            let mut time = |kinds: &[(KindId, Kind<D>)]| {
                set_kinds(run.world_mut(), kinds)?;
                run.step()?;
                Ok::<_, Failure>(milliseconds(run.world().stats().total()))
            };
            savings.push(-time(kinds)? + time(&whole)?);
        }
        (0..pause).take_while(|_| !variants.is_empty()).try_for_each(|_| run.step())?;
        progress.show(trial);
    }
    Ok(variants
        .into_iter()
        .map(|(name, _, savings)| {
            let ms = Spread::of(savings.iter().copied()).median;
            let deviation = Spread::of(savings.iter().map(|saving| (saving - ms).abs())).median;
            RuleCost {
                name,
                ms,
                noise_ms: 3.7 * deviation / (trials as f64).sqrt(),
                method: "leave-one-out",
            }
        })
        .collect())
}

fn set_kinds<const D: usize>(
    world: &mut World<D>,
    kinds: &[(KindId, Kind<D>)],
) -> Result<(), Failure> {
    kinds
        .iter()
        .try_for_each(|(id, kind)| world.replace_kind(*id, kind.clone()))
        .map_err(|error| Failure::BadInput(error.to_string()))
}
