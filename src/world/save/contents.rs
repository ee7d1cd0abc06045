//! What a save holds of a world, apart from its agents.

use super::agents;
use crate::agents::{Kind, Tuning};
use crate::codec::{Fault, Reader, Writer, check_count, record, require};
use crate::level::Routes;
use crate::limits;
use crate::math::{Boundary, Dim, Dimension};
use crate::state::State;
use crate::world::{Execution, Settings, World};

record!([const D: usize] Settings<D> { dt, seed, size, boundary });

pub(super) fn write<const D: usize>(settings: &Settings<D>, state: &State<D>, out: &mut Writer) {
    out.record(|out| {
        out.field("settings", settings);
        out.field("steps", &state.steps);
        out.field("kinds", &state.kinds);
        out.field("ground", &state.level.ground);
        out.field("obstacles", &state.level.obstacles);
        out.field("teams", &state.teams);
        out.field("units", &state.rows.is_extended());
        out.key("agents");
        agents::write(state, out);
        out.field("next_agent", &state.registry.next_id());
        out.field("next_order", &state.orders);
        out.key("routes");
        state.routes.write(out);
        out.field("converging", &state.converging);
        out.field("events", &state.events);
        out.field("next_events", &state.next_events);
    });
}

/// The world has no threads yet, and only the names of its custom rules.
pub(super) fn read<const D: usize>(input: &mut Reader<'_>) -> Result<World<D>, Fault>
where
    Dim<D>: Dimension<D>,
{
    input.record(|input| {
        let mut world =
            World::with_execution(input.field("settings")?, Execution::new().threads(1))?;
        let state = &mut world.state;
        state.steps = input.field("steps")?;
        state.kinds = input.field("kinds")?;
        state.level.ground = input.field("ground")?;
        state.level.obstacles = input.field("obstacles")?;
        state.teams = input.field("teams")?;
        prepare_kinds(&mut world).map_err(|fault| fault.within("kinds"))?;

        let state = &mut world.state;
        if input.field("units")? {
            state.extend();
        }
        require(state.rows.is_extended() || state.level.is_empty(), "walls need `units`")?;
        require(
            state.level.ground.is_none() || state.space.boundary == Boundary::Open,
            "a map needs an open world",
        )?;
        input.field_with("agents", |input| agents::read(input, state))?;
        let next = input.field("next_agent")?;
        require(next >= state.registry.next_id(), "`next_agent` has been given out")?;
        state.registry.skip_to(next);
        state.orders = input.field("next_order")?;
        check_count(state.orders.max(state.steps))?;
        state.routes = input.field_with("routes", |input| {
            Routes::read(input, state.level.ground.as_deref(), state.steps)
        })?;
        state.converging = input.field("converging")?;
        require(
            state.converging.values().all(|(_, room)| (0.0..1e40).contains(room)),
            "a crowd's room is impossible",
        )?;
        state.events = input.field("events")?;
        state.next_events = input.field("next_events")?;
        Ok(world)
    })
}

/// Does for all the kinds at once what `add_kind` does, since one may flee another that comes later.
fn prepare_kinds<const D: usize>(world: &mut World<D>) -> Result<(), Fault> {
    require(world.state.kinds.len() <= limits::KINDS, "there are too many")?;
    world.state.kinds.iter().try_for_each(|kind| world.check_kind(kind))?;
    let state = &mut world.state;
    if let Some(ground) = state.level.ground_mut() {
        state.kinds.iter().enumerate().try_for_each(|(index, kind)| ground.admit(index, kind))?;
    }
    let tuning = |kind: &Kind<D>| Tuning::new(kind, state.dt, &state.space);
    state.tunings = state.kinds.iter().map(tuning).collect();
    state.populations = vec![0; state.kinds.len()];
    Ok(())
}
