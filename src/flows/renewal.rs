//! When a flow gets its next chart, and when it does without one.

use super::deferred::Deferred;
use super::drawing::PIECE;
use super::flow::{Flow, Setbacks};
use super::party::{Member, PACKING_AT_REST, Party};
use super::scene::Scene;
use super::surveyor::Surveyor;
use crate::codec::{check_count, record};
use crate::level::Request;

/// The beats from one chart to the next, if the budget allows, and those for which one is used
/// while no next can be drawn.
const PERIOD: f32 = 3.0;
const SHELF_LIFE: f32 = 24.0;

/// After edits have lengthened its way this often, as a gate that keeps toggling does, it does
/// without a chart until none has for so many beats. Its members' own routes know how to wait for
/// a gate.
const MOST_SETBACKS: u8 = 2;
const BEATS_TO_FORGET: f32 = 90.0;

/// A chart that is expected to take more cells than this is drawn over several steps, up
/// to so many.
const MOST_AT_ONCE: usize = 2 * PIECE;
pub(super) const LONGEST_DRAFT: u64 = 30;

/// A flow with its next chart.
#[derive(Clone)]
pub(crate) struct Draft {
    /// The step in which it takes effect.
    pub(super) ready: u64,
    pub(super) flow: Deferred<Flow>,
}

record!([] Draft { ready, flow } check |draft| check_count(draft.ready));

/// Each of the `others` comes with whether it wins a tie against this one.
pub(super) fn begin(
    old: &Flow,
    others: &[(bool, &Flow)],
    scene: &Scene<'_>,
    requests: &mut Vec<Request>,
) -> Draft {
    let mut flow = Flow { work: scene.members.len() as u32, ..old.clone() };
    flow.ending.room = scene.members.iter().map(Member::area).sum::<f32>() / PACKING_AT_REST;
    flow.ending.most_room = flow.ending.most_room.max(flow.ending.room);
    let speeds = scene.members.iter().map(|member| member.speed).filter(|&speed| speed > 0.0);
    flow.speed = speeds.reduce(f32::max).unwrap_or(flow.speed);
    flow.due = scene.step + flow.steps_for(PERIOD, scene.dt);

    let same_goal = others.iter().filter(|(_, other)| other.errand.goal == flow.errand.goal);
    let room = flow.ending.room + same_goal.map(|(_, other)| other.ending.room).sum::<f32>();
    let party = Party::new(scene.members, &flow.errand, room, scene.footing.as_ref());
    if let Some(party) = &party {
        flow.setbacks = setbacks(&flow, party, scene, requests);
    }
    let is_wary = flow.setbacks.count >= MOST_SETBACKS;
    let survey = party
        .filter(|_| !is_wary)
        .and_then(|party| Surveyor { flow: &mut flow, others, scene, party }.survey(requests));
    let Some(survey) = survey else {
        if is_wary || scene.step - flow.drawn > flow.steps_for(SHELF_LIFE, scene.dt) {
            flow.chart = None;
        }
        return Draft { ready: scene.step, flow: flow.into() };
    };
    let cells = if flow.chart.is_some() { old.work as usize } else { survey.window.len() / 2 };
    // Beside the march there are three pieces.
    let wait = if cells > MOST_AT_ONCE { 2 + cells / PIECE } else { 0 };
    Draft {
        ready: scene.step + LONGEST_DRAFT.min(wait as u64),
        flow: Deferred::new(survey.draw(flow)),
    }
}

/// Measures the shared route again from where it was last measured. Only an edit can have changed it.
fn setbacks(
    flow: &Flow,
    party: &Party,
    scene: &Scene<'_>,
    requests: &mut Vec<Request>,
) -> Setbacks {
    let (mut setbacks, Some(footing)) = (flow.setbacks, &scene.footing) else {
        return Setbacks::default();
    };
    let mut length_of = |ends| footing.route_length(scene.routes, ends, requests);
    let is_measured = setbacks.length > 0.0 && setbacks.ends[1] == flow.route_goal;
    let now = is_measured.then(|| length_of(setbacks.ends)).flatten();
    if now.is_some_and(|now| now > 1.1 * setbacks.length + 16.0 * flow.errand.radius) {
        (setbacks.count, setbacks.last) = (setbacks.count.saturating_add(1), scene.step);
    } else if scene.step.saturating_sub(setbacks.last) > flow.steps_for(BEATS_TO_FORGET, scene.dt) {
        setbacks.count = 0;
    }
    let ends = [party.rear().position, flow.route_goal];
    length_of(ends).map_or(setbacks, |length| Setbacks { ends, length, ..setbacks })
}
