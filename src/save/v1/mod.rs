//! Saves of format 1. `frozen` describes that format and never changes. The rest turns what it reads
//! into today's state. Routes, cruises and what units felt are left out, and are worked out again.

mod frozen;
mod kinds;
mod units;

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Contents;
use crate::agents::{AgentId, Terrain};
use crate::codec::{Fault, Reader, require};
use crate::level::{Ground, Map, Obstacle, ObstacleId};
use crate::script::{Action, Cue, Locking, Place, Script};
use crate::state::{Settings, State};
use crate::units::{Event, Order, OrderId};
use crate::{Formation, Result};

/// `input` is at the field `world`.
pub(super) fn upgrade<const D: usize>(mut input: Reader<'_>) -> Result<Contents<D>, Fault> {
    let world: frozen::World<D> = input.field("world")?;
    let run: Option<frozen::Run<D>> = input.field("run")?;
    let planned_steps = run.as_ref().map_or(world.steps, |run| run.steps);
    let script = run.filter(|run| !run.cues.is_empty()).map(script).transpose();
    Ok(Contents {
        state: state(world).map_err(|fault| fault.within("world"))?,
        planned_steps,
        script: script.map_err(|fault| fault.within("run"))?,
    })
}

fn state<const D: usize>(old: frozen::World<D>) -> Result<State<D>, Fault> {
    let frozen::Settings { dt, seed, size, boundary } = old.settings;
    let mut state = State {
        settings: Settings { dt, seed, size, boundary: boundary.parse()?, ..Settings::new() },
        steps: old.steps,
        kinds: old.kinds.into_iter().map(kinds::kind).collect::<Result<_>>()?,
        next_order: old.next_order,
        events: old.events.into_iter().map(event).collect::<Result<_>>()?,
        next_events: old.next_events.into_iter().map(event).collect::<Result<_>>()?,
        ..State::default()
    };
    state.level.ground =
        old.ground.map(|ground| map(ground.map)).transpose()?.map(|ground| Arc::new(ground.into()));
    let obstacles = Arc::make_mut(&mut state.level.obstacles);
    obstacles.added = old.obstacles.added;
    obstacles.all = BTreeMap::from_iter(old.obstacles.all.into_iter().map(|(id, shape)| {
        let shape = match shape {
            frozen::Obstacle::Ball { centre, radius } => Obstacle::ball(centre, radius),
            frozen::Obstacle::Cuboid { min, max } => Obstacle::cuboid(min, max),
        };
        (ObstacleId(id), shape.into())
    }));
    old.teams.allied.into_iter().for_each(|(a, b)| state.teams.set_allied(a, b, true));
    state.converging.rooms = BTreeMap::from_iter(
        old.converging.into_iter().map(|(goal, (id, room))| (goal, (AgentId(id), room))),
    );
    state.derive()?;

    if old.units {
        state.agents.add_units();
    }
    let mut paths = Vec::new();
    for (id, agent) in old.agents.0 {
        units::add(&mut state, AgentId(id), agent, &mut paths)
            .map_err(|fault| fault.within(id).within("agents"))?;
    }
    state.agents.registry.skip_to(AgentId(old.next_agent))?;
    for order in state.next_events.iter().filter_map(|event| event.order) {
        state.groups.0.entry(order.0).and_modify(|group| group.members += 1);
    }
    state.validate().map(|()| state)
}

fn map(old: frozen::Map) -> Result<Ground> {
    let mut map = Map::of_tiles(old.size, &old.tiles.0)?;
    for (terrain, &clear) in (0..=u8::MAX).zip(&old.sight.0) {
        map = map.opaque(Terrain(terrain), clear == 0);
    }
    Ground::new(
        map.tile_size(old.tile_size).route_budget(old.route_budget).route_memory(old.route_memory),
    )
}

fn event(old: frozen::Event) -> Result<Event> {
    Ok(Event {
        agent: AgentId(old.agent),
        kind: old.kind.parse()?,
        order: old.order.map(OrderId),
        other: old.other.map(AgentId),
        building: None,
    })
}

fn script<const D: usize>(old: frozen::Run<D>) -> Result<Script<D>, Fault> {
    require(old.cues.is_sorted_by_key(|cue| cue.step), "the cues are out of order")?;
    let cue = |frozen::Cue { step, group, action: old, source }| {
        let source = Place { file: source.file, line: source.line }.without_folders();
        Ok(Cue { step, group, action: action(old)?, source })
    };
    let cast =
        old.groups.into_iter().map(|(name, ids)| (name, ids.into_iter().map(AgentId).collect()));
    let cues = old.cues.into_iter().map(cue).collect::<Result<_>>()?;
    Ok(Script { cues, cast: cast.collect(), ..Script::default() })
}

fn action<const D: usize>(old: frozen::Action<D>) -> Result<Action<D>> {
    Ok(match old {
        frozen::Action::Edit { corner, opposite, terrain } => {
            Action::Edit(corner, opposite, Terrain(terrain))
        }
        frozen::Action::Give { order: old, queued } => Action::Give { order: order(old)?, queued },
        frozen::Action::Lock { how } => Action::Lock(match how {
            frozen::Locking::Best => Locking::Best,
            frozen::Locking::Cycle { way } => Locking::Cycle(way.parse()?),
            frozen::Locking::Off => Locking::Off,
            frozen::Locking::Auto => Locking::Auto,
        }),
        frozen::Action::Despawn => Action::Despawn,
    })
}

fn order<const D: usize>(old: frozen::Order<D>) -> Result<Order<D>> {
    Ok(match old {
        frozen::Order::Move {
            goal,
            formation: frozen::Formation { shape, facing, spacing, match_speed },
        } => {
            let mut formation = Formation::new(shape.parse()?).match_speed(match_speed);
            (formation.facing, formation.spacing) = (facing, spacing);
            Order::move_in(formation, goal)
        }
        frozen::Order::Waypoints { points } => Order::waypoints(points),
        frozen::Order::Brake { distance } => Order::brake(distance),
        frozen::Order::Face { heading, turn } => Order::face(heading, turn.parse()?),
        frozen::Order::Chase { range } => Order::chase(range),
        frozen::Order::Stop => Order::Stop,
        frozen::Order::Hold => Order::Hold,
        frozen::Order::Resume => Order::Resume,
    })
}
