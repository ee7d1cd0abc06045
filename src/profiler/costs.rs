//! What each kind, order and rule costs: the time that a step saves without it.

use serde::Serialize;

use super::census::{Census, Seen};
use super::change::Change;
use super::lab::{Halt, Lab};
use super::rules;
use super::summary::Summary;
use super::trial::{self, Saving, Trial};
use crate::KindId;

/// Of more kinds than this, those that seem the cheapest are left out together.
const MOST_KINDS: usize = 64;

/// The rules of this many kinds are measured.
const KINDS_WITH_RULES: usize = 4;

/// What a step saves without a kind, a rule or an order. Costs overlap, and need not add up.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Cost {
    /// What was left out.
    pub name: String,
    /// For a rule, the name of its kind.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    /// The mean number of agents that it concerns.
    pub agents: f64,
    /// What that saves.
    #[serde(flatten)]
    pub saving: Saving,
    /// The kinds that it concerns, if it is not an order.
    #[serde(skip)]
    pub(super) ids: Vec<KindId>,
}

/// Each list has the dearest first.
#[derive(Default)]
pub(super) struct Costs {
    pub kinds: Vec<Cost>,
    pub rules: Vec<Cost>,
    pub orders: Vec<Cost>,
    pub edits: Option<Cost>,
}

/// A cost that is yet to be measured.
struct Subject<const D: usize> {
    name: String,
    kind: Option<String>,
    agents: f64,
    ids: Vec<KindId>,
    change: Change<D>,
}

pub(super) fn measure<const D: usize>(
    lab: &mut Lab<'_, D>,
    census: &Census<D>,
    summary: &Summary,
) -> Result<Costs, Halt> {
    let mut weigh =
        |stage, subjects| weigh(lab, stage, subjects, (census.most_agents, summary.step_ms.mean));
    let kinds = match <[_; 1]>::try_from(kinds(census)) {
        // A step without agents takes no time.
        Ok([Subject { name, kind, agents, ids, .. }]) => {
            let pass = summary.passes.iter().max_by(|a, b| a.1.total_cmp(&b.1)).map(|pass| pass.0);
            let saving = Saving::new(0.0, 0.0, pass, summary.steps as u64, summary.step_ms.mean);
            vec![Cost { name, kind, agents, saving, ids }]
        }
        Err(several) => weigh("kinds", several)?,
    };
    let of_all = |name: &str, agents, change| Subject {
        name: name.into(),
        kind: None,
        agents,
        ids: Vec::new(),
        change,
    };
    let orders = census.orders.iter().filter(|(name, _)| !["stop", "resume"].contains(name));
    let orders = orders.map(|(name, &units)| {
        of_all(name, units as f64 / census.samples as f64, Change::WithoutOrder(name))
    });
    let edits = census.has_edits.then(|| of_all("edits", 0.0, Change::WithoutEdits));
    let mut orders = weigh("orders", orders.chain(edits).collect())?;
    let edits = orders.extract_if(.., |cost| cost.name == "edits").next();

    let dearest = kinds.iter().filter(|cost| cost.ids.len() == 1).take(KINDS_WITH_RULES);
    let rules = dearest.flat_map(|Cost { name: kind, agents, ids, .. }| {
        rules::of(&census.kinds[ids[0].index()], &census.kinds).into_iter().map(|(name, amend)| {
            Subject {
                name,
                kind: Some(kind.clone()),
                agents: *agents,
                ids: ids.clone(),
                change: Change::Amend(ids[0], amend),
            }
        })
    });
    let rules = weigh("rules", rules.collect())?;
    Ok(Costs { kinds, rules, orders, edits })
}

fn kinds<const D: usize>(census: &Census<D>) -> Vec<Subject<D>> {
    let mut present = Vec::from_iter(census.kinds.iter().filter(|seen| seen.agent_steps > 0));
    present.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
    let subject = |kinds: &[&Seen<D>]| {
        let ids = Vec::from_iter(kinds.iter().map(|seen| seen.id));
        Subject {
            name: if let [seen] = kinds {
                seen.name.clone()
            } else {
                format!("{} other kinds", ids.len())
            },
            kind: None,
            agents: kinds.iter().map(|seen| seen.agent_steps).sum::<usize>() as f64
                / census.steps as f64,
            change: Change::WithoutKinds(ids.clone()),
            ids,
        }
    };
    let (alone, together) = present.split_at(present.len().min(MOST_KINDS));
    alone.chunks(1).chain((!together.is_empty()).then_some(together)).map(subject).collect()
}

fn weigh<const D: usize>(
    lab: &mut Lab<'_, D>,
    stage: &'static str,
    subjects: Vec<Subject<D>>,
    size: (usize, f64),
) -> Result<Vec<Cost>, Halt> {
    let part = |Subject { name, kind, agents, ids, change }| {
        ((name, kind, agents, ids), Trial { change, watched: None })
    };
    let (labels, trials): (Vec<_>, Vec<_>) = subjects.into_iter().map(part).unzip();
    let outcomes = labels.into_iter().zip(trial::hold(lab, stage, &trials, size)?);
    let mut costs = Vec::from_iter(outcomes.filter_map(|((name, kind, agents, ids), outcome)| {
        Some(Cost { name, kind, agents, saving: outcome?.saving, ids })
    }));
    costs.sort_by(|a, b| a.saving.ratio.total_cmp(&b.saving.ratio));
    Ok(costs)
}
