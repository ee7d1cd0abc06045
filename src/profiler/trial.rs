//! Timing changed copies of a run against unchanged ones.
//!
//! The copies take turns, a few steps at a time, so a slow spell of the machine falls on them all. Two
//! are unchanged, and the difference between those is the noise.

use std::time::Duration;

use serde::Serialize;

use super::behaviour::{Behaviour, Shift};
use super::change::{Change, Changed};
use super::lab::{Halt, Lab, Pulse, Stretch, fork};
use super::spread::ms;
use crate::{KindId, Pass};

/// About how many turns each copy has.
const TURNS: u64 = 24;

/// A turn has at least this many steps if it can, since the first of them finds the cache cold.
const FEWEST_STEPS: u64 = 8;

/// The copies that are in memory at one time have about this many agents in all.
const MOST_AGENTS: usize = 3_000_000;

/// A copy is given up when it has taken this many times as long as an unchanged one, and `SLACK` more.
/// Without separation, a flock can fall to one point and all but stop the step.
const MOST_SLOWDOWN: f64 = 4.0;
const SLACK: Duration = Duration::from_millis(50);

/// Equal copies differ by about this much for as long as they live, by where their memory lies.
const LEAST_NOISE: f64 = 0.03;

/// What a change saves.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Saving {
    /// The milliseconds that it saves a step, or 0.
    pub ms: f64,
    /// That as a part of the step, from 0 to 1.
    pub share: f64,
    /// The time of a changed step over that of an unchanged one. A change that makes it 4 or more is
    /// not followed to the end, and has 4.
    pub ratio: f64,
    /// How far from 1 that ratio could be by chance.
    pub noise: f64,
    /// Whether it is no further than that.
    pub is_noise: bool,
    /// The pass that gains most.
    pub pass: Option<&'static str>,
    /// How many steps were compared.
    pub steps: u64,
}

impl Saving {
    pub(super) fn new(
        ratio: f64,
        noise: f64,
        pass: Option<&'static str>,
        steps: u64,
        step_ms: f64,
    ) -> Self {
        let (share, is_noise) = ((1.0 - ratio).clamp(0.0, 1.0), (1.0 - ratio).abs() <= noise);
        let pass = pass.filter(|_| share > noise);
        Self { ms: share * step_ms, share, ratio, noise, is_noise, pass, steps }
    }

    /// If the change makes the step longer, by how much, in words.
    pub(super) fn slowdown(&self) -> Option<String> {
        let over = if self.ratio >= MOST_SLOWDOWN { "over " } else { "" };
        (self.ratio > 1.0 && !self.is_noise)
            .then(|| format!("{over}{:.2} times slower", self.ratio))
    }
}

/// A change, and the kind whose behaviour under it is of interest, if any is.
pub(super) struct Trial<const D: usize> {
    pub change: Change<D>,
    pub watched: Option<KindId>,
}

pub(super) struct Outcome {
    pub saving: Saving,
    pub shifts: Vec<Shift>,
}

/// The milliseconds of each pass in one turn.
type Turn = [f64; Pass::ALL.len()];

fn total(turn: &Turn) -> f64 {
    turn.iter().sum()
}

/// What is known of one copy, over all its takes.
struct Record<'a, const D: usize> {
    change: &'a Change<D>,
    /// The quickest take of each turn that it has got through.
    turns: Vec<Turn>,
    behaviours: Vec<Behaviour>,
    is_refused: bool,
}

impl<const D: usize> Record<'_, D> {
    fn sum(&self) -> Turn {
        std::array::from_fn(|pass| self.turns.iter().map(|turn| turn[pass]).sum())
    }
}

/// The outcome of each trial, unless the world refuses its change.
pub(super) fn hold<const D: usize>(
    Lab { window, pulse }: &mut Lab<'_, D>,
    stage: &'static str,
    trials: &[Trial<D>],
    (agents, step_ms): (usize, f64),
) -> Result<Vec<Option<Outcome>>, Halt> {
    let groups = trials.chunks((MOST_AGENTS / agents.max(1)).saturating_sub(2).clamp(1, 16));
    let passes = trials.len() + 2 * groups.len();
    let (stretches, takes) = (window.stretches(passes), window.takes(passes));
    let steps: u64 = stretches.iter().map(|stretch| stretch.steps).sum();
    pulse.begin(stage, steps.saturating_mul(u64::from(takes) * passes as u64));

    let (nothing, mut outcomes) = (Change::Nothing, Vec::new());
    for group in groups {
        let record = |change, watched: &[Trial<D>]| {
            let mut kinds = Vec::from_iter(watched.iter().filter_map(|trial| trial.watched));
            kinds.sort_unstable();
            kinds.dedup();
            let behaviours = kinds.into_iter().map(Behaviour::new).collect();
            Record { change, turns: Vec::new(), behaviours, is_refused: false }
        };
        let mut records = vec![record(&nothing, group)];
        records.extend(group.chunks(1).map(|trial| record(&trial[0].change, trial)));
        records.push(record(&nothing, &[]));
        for take in 0..takes {
            take_turns(&mut records, &stretches, take == 0, pulse)?;
        }
        let controls = [&records[0], &records[group.len() + 1]];
        let judged =
            records[1..=group.len()].iter().map(|record| judge(record, controls, steps, step_ms));
        outcomes.extend(judged);
    }
    Ok(outcomes)
}

/// Takes all the steps once, with a copy for each record. The first is unchanged.
fn take_turns<const D: usize>(
    records: &mut [Record<'_, D>],
    stretches: &[Stretch<'_, D>],
    observes: bool,
    pulse: &mut Pulse<'_>,
) -> Result<(), Halt> {
    // The time that each has taken so far, or `None` once it has been given up.
    let (mut spent, mut number) = (vec![Some(0.0); records.len()], 0);
    for &Stretch { start, lead, steps } in stretches {
        let copies = records.iter().map(|record| Ok(Changed::new(fork(start)?, record.change)));
        let mut copies = copies.collect::<Result<Vec<_>, Halt>>()?;
        let length =
            (steps * stretches.len() as u64 / TURNS).max(FEWEST_STEPS.min(steps / 4)).max(1);
        for first in (0..steps).step_by(length as usize) {
            let (untimed, timed) = (if first == 0 { lead } else { 0 }, length.min(steps - first));
            for (place, (record, copy)) in records.iter_mut().zip(&mut copies).enumerate() {
                let allowance = match record.change {
                    Change::Nothing => f64::INFINITY,
                    _ => MOST_SLOWDOWN * spent[0].unwrap_or(0.0) + ms(SLACK),
                };
                let mut turn = Turn::default();
                for step in 0..untimed + timed {
                    let Some(so_far) = spent[place] else { break };
                    record.is_refused |= copy.step().is_err();
                    let stats = copy.run.world().stats();
                    spent[place] = Some(so_far + ms(stats.total()))
                        .filter(|&time| time <= allowance && !record.is_refused);
                    if step >= untimed {
                        turn.iter_mut()
                            .zip(Pass::ALL)
                            .for_each(|(sum, &pass)| *sum += ms(stats.time(pass)));
                    }
                    for behaviour in record.behaviours.iter_mut().filter(|_| observes) {
                        behaviour.hear(copy.run.world());
                    }
                    pulse.beat()?;
                }
                match record.turns.get_mut(number) {
                    _ if spent[place].is_none() => continue,
                    Some(best) => *best = if total(&turn) < total(best) { turn } else { *best },
                    None => record.turns.push(turn),
                }
                // Measuring a flock takes some tens of steps.
                let is_due = observes && (number % 4 == 3 || first + timed == steps);
                for behaviour in record.behaviours.iter_mut().filter(|_| is_due) {
                    behaviour.look(copy.run.world());
                }
            }
            number += 1;
        }
    }
    Ok(())
}

fn judge<const D: usize>(
    record: &Record<'_, D>,
    controls: [&Record<'_, D>; 2],
    steps: u64,
    step_ms: f64,
) -> Option<Outcome> {
    let ([one, other], changed) = (controls.map(Record::sum), record.sum());
    let unchanged = (0.5 * (total(&one) + total(&other))).max(1e-12);
    let gaps = controls[0].turns.iter().zip(&controls[1].turns).map(|(a, b)| total(a) - total(b));
    let scatter = 2.0 * gaps.map(|gap| gap * gap).sum::<f64>().sqrt();
    let noise = (scatter.max((total(&one) - total(&other)).abs()) / unchanged).max(LEAST_NOISE);

    let is_finished = record.turns.len() == controls[0].turns.len();
    let ratio =
        if is_finished { (total(&changed) / unchanged).min(MOST_SLOWDOWN) } else { MOST_SLOWDOWN };
    let gain = |pass: &&Pass| {
        let pass = **pass as usize;
        0.5 * (one[pass] + other[pass]) - changed[pass]
    };
    let pass = Pass::ALL.iter().max_by(|a, b| gain(a).total_cmp(&gain(b))).map(|pass| pass.name());
    let compared = record.behaviours.iter().filter(|_| is_finished);
    let shifts = compared
        .flat_map(|after| controls[0].behaviours.iter().flat_map(|before| before.shifts(after)));
    let saving = Saving::new(ratio, noise, pass, steps, step_ms);
    (!record.is_refused).then(|| Outcome { saving, shifts: shifts.collect() })
}
