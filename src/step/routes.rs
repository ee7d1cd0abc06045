//! The `routes` pass: spends the step's budgets on the charts that are due and on the shared routes.

use crate::exec::{Crew, Pass, Stopwatch};
use crate::state::State;
use crate::units::navigation::{Requests, Traffic};

pub(super) fn serve<const D: usize>(
    state: &mut State<D>,
    requests: Requests,
    crew: Crew,
    watch: &mut Stopwatch,
) {
    let Requests { mut routes, flows } = requests;
    let len = state.agents.rows.len();
    state.flows.answer(flows, &state.agents.units.navigation.flow[..len], state.steps);
    if state.flows.is_empty() && !state.level.has_routes() {
        return;
    }
    let due = state.flows.choose(state.steps, len as u64);
    let traffic = Traffic { crowd: &state.crowd(), units: &state.agents.units, len };
    let drafts = crew.map(due, |id| {
        let mut requests = Vec::new();
        (id, traffic.draft(id, &mut requests), requests)
    });
    for (id, draft, requests) in drafts {
        state.flows.take_up(id, draft, len as u64);
        routes.extend(requests);
    }
    if state.level.has_routes() {
        watch.stats.route_work = state.routes.serve(routes, &state.level, state.steps, crew);
    }
    watch.lap(Pass::Routes);
}

/// Puts the charts that have been drawn since into effect.
pub(super) fn publish<const D: usize>(state: &mut State<D>, watch: &mut Stopwatch) {
    if !state.flows.is_empty() || state.level.has_routes() {
        state.flows.publish(state.steps);
        watch.stats.route_bytes = state.routes.bytes() + state.flows.bytes();
        watch.lap(Pass::Routes);
    }
}
