//! Changes that may save time, each of which is tried.

use serde::Serialize;

use super::behaviour::Shift;
use super::census::{Census, Seen};
use super::change::{Amendment, Change};
use super::costs::{Cost, Costs};
use super::lab::{Halt, Lab};
use super::rules::of_boids;
use super::summary::Summary;
use super::trial::{self, Saving, Trial};
use crate::Kind;

/// The settings of this many of the dearest kinds are tried.
const KINDS: usize = 2;

/// The most settings that are tried for one kind.
const MOST_SETTINGS: usize = 5;

/// A range is cut to this part, which halves a circle's area.
const SHORTER: f32 = 0.7;

/// The flockmates that starlings are thought to follow.
const NEAREST: usize = 7;

/// A change that was tried.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Advice {
    /// The kind that it changes, or leaves out.
    pub kind: String,
    /// The override that makes it, as `KEY=VALUE`. Leaving a kind out has none.
    pub set: Option<String>,
    /// What it saves.
    #[serde(flatten)]
    pub saving: Saving,
    /// The kind whose behaviour was measured: the same, or else the most numerous that is left.
    pub watched: String,
    /// How that changed. It is empty if the change was too slow to be followed to the end.
    pub behaviour: Vec<Shift>,
}

/// The best comes first.
pub(super) fn measure<const D: usize>(
    lab: &mut Lab<'_, D>,
    census: &Census<D>,
    costs: &Costs,
    summary: &Summary,
) -> Result<Vec<Advice>, Halt> {
    let seen = |cost: &Cost| &census.kinds[cost.ids[0].index()];
    let kinds = || costs.kinds.iter().filter(|cost| cost.ids.len() == 1).map(seen);
    let (mut labels, mut trials) = (Vec::new(), Vec::new());
    for kind in kinds().take(KINDS) {
        for (key, amend) in settings(kind).into_iter().take(MOST_SETTINGS) {
            labels.push((kind, Some(format!("kind.{}.{key}", kind.name)), kind));
            trials.push(Trial { change: Change::Amend(kind.id, amend), watched: Some(kind.id) });
        }
        if let Some(other) =
            kinds().filter(|other| other.id != kind.id).max_by_key(|other| other.agent_steps)
        {
            labels.push((kind, None, other));
            trials.push(Trial {
                change: Change::WithoutKinds(vec![kind.id]),
                watched: Some(other.id),
            });
        }
    }
    let outcomes = trial::hold(lab, "advice", &trials, (census.most_agents, summary.step_ms.mean))?;
    let mut advice = Vec::from_iter(labels.into_iter().zip(outcomes).filter_map(
        |((kind, set, watched), outcome)| {
            let trial::Outcome { saving, shifts: behaviour } = outcome?;
            Some(Advice {
                kind: kind.name.clone(),
                set,
                saving,
                watched: watched.name.clone(),
                behaviour,
            })
        },
    ));
    advice.sort_by(|a, b| a.saving.ratio.total_cmp(&b.saving.ratio));
    Ok(advice)
}

/// Gives a kind one of its ranges.
type Setter<const D: usize> = Box<dyn Fn(&mut Kind<D>, f32)>;

/// A length to two digits, as a user would write it.
fn round(length: f32) -> f32 {
    format!("{length:.1e}").parse().unwrap_or(length)
}

/// Other settings for a kind, each as the end of its override and as an amendment.
fn settings<const D: usize>(seen: &Seen<D>) -> Vec<(String, Amendment<D>)> {
    let (kind, mut tried) = (&seen.settings[0], Vec::<(String, Amendment<D>)>::new());
    let mut shorten = |key: &str, range: f32, least: f32, set: Setter<D>| {
        let shorter = round(SHORTER * range).max(least);
        if shorter < range {
            tried.push((format!("{key}={shorter}"), Box::new(move |kind| set(kind, shorter))));
        }
    };
    for (name, rule) in kind.formulas.clone() {
        let key = format!("rules.{name}.range");
        shorten(
            &key,
            rule.range.unwrap_or(0.0),
            0.0,
            Box::new(move |kind, range| {
                let rules = kind.formulas.iter_mut().filter(|(other, _)| *other == name);
                rules.for_each(|(_, rule)| rule.range = Some(range));
            }),
        );
    }
    if let Some(rules) = &kind.boids {
        shorten(
            "boids.range",
            rules.range,
            0.0,
            Box::new(|kind, range| kind.boids.iter_mut().for_each(|rules| rules.range = range)),
        );
    }
    if let Some(model) = &kind.vicsek {
        shorten(
            "vicsek.range",
            model.range,
            0.0,
            Box::new(|kind, range| kind.vicsek.iter_mut().for_each(|model| model.range = range)),
        );
    }
    if let Some(model) = &kind.zones {
        shorten(
            "zones.attraction",
            model.attraction,
            model.orientation,
            Box::new(|kind, range| {
                kind.zones
                    .iter_mut()
                    .for_each(|model| model.attraction = range.max(model.orientation))
            }),
        );
    }
    if let Some(lock) = &kind.lock {
        shorten(
            "lock.range",
            lock.range,
            0.0,
            Box::new(|kind, range| kind.lock.iter_mut().for_each(|lock| lock.range = range)),
        );
    }
    if kind.radius > 0.0 && seen.foresight > 0.0 {
        for foresight in [round(0.5 * seen.foresight), 0.0] {
            tried.push((
                format!("foresight={foresight}"),
                Box::new(move |kind| kind.foresight = Some(foresight)),
            ));
        }
    }
    if kind.boids.as_ref().is_some_and(|rules| rules.range > 0.0) {
        let nearest = kind.boids.as_ref().and_then(|rules| rules.nearest);
        let fewer = nearest.map_or(NEAREST, |nearest| nearest.div_ceil(2));
        tried.push((
            format!("boids.nearest={fewer}"),
            of_boids(move |rules| rules.nearest = Some(fewer)),
        ));
    }
    if let Some(rules) = kind.boids.as_ref().filter(|rules| rules.separation > 0.0) {
        let weight = round(2.0 * rules.separation);
        tried.push((
            format!("boids.separation={weight}"),
            of_boids(move |rules| rules.separation = weight),
        ));
    }
    tried
}
