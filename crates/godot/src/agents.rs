//! Agents and their events, as scripts see them.

use godot::prelude::*;
use throng::{Agent, AgentId, Dim, Dimension, Event, Target, World};

use crate::space::{HostVector, Hosted, to_host};

pub fn numbers(ids: impl IntoIterator<Item = AgentId>) -> PackedInt64Array {
    ids.into_iter().map(|id| id.number() as i64).collect()
}

/// Whether an agent is of a `team`, where -1 is any.
pub fn is_of<const D: usize>(team: i64) -> impl Fn(Agent<'_, D>) -> bool {
    move |agent| team < 0 || i64::from(agent.team()) == team
}

fn or_none(number: Option<u64>) -> i64 {
    number.map_or(-1, |number| number as i64)
}

pub fn describe<V: HostVector + ToGodot, const D: usize>(
    world: &World<D>,
    agent: Agent<'_, D>,
) -> VarDictionary
where
    Dim<D>: Dimension<D>,
{
    let values = agent.values().map(|(name, number)| (name.to_variant(), number.to_variant()));
    let (agent_in_range, building_in_range) = match agent.in_range() {
        Some(Target::Agent(id)) => (Some(id.number()), None),
        Some(Target::Building(id)) => (None, Some(id.number())),
        None => (None, None),
    };
    let entries = [
        ("position", world.point::<V>(agent.position()).to_variant()),
        ("velocity", to_host::<V, D>(agent.velocity()).to_variant()),
        ("heading", V::AXES.yaw(agent.heading()).to_variant()),
        ("radius", agent.radius().to_variant()),
        ("kind", (agent.kind().index() as i64).to_variant()),
        ("team", agent.team().to_variant()),
        ("tag", (agent.tag() as i64).to_variant()),
        ("target", or_none(agent.target().map(AgentId::number)).to_variant()),
        ("agent_in_range", or_none(agent_in_range).to_variant()),
        ("building_in_range", or_none(building_in_range).to_variant()),
        ("order", or_none(agent.orders().next().map(|(id, _)| id.number())).to_variant()),
        ("values", VarDictionary::from_iter(values).to_variant()),
    ];
    entries.into_iter().map(|(name, value)| (name.to_variant(), value)).collect()
}

/// The name of an event's signal, and its arguments.
pub fn signal_of(event: &Event) -> (&'static str, Vec<Variant>) {
    let Event { agent, kind, order, other, building, .. } = *event;
    let about = match order {
        Some(order) => vec![Some(order.number())],
        None => vec![other.map(AgentId::number), building.map(|id| id.number())],
    };
    let numbers = [Some(agent.number())].into_iter().chain(about);
    (kind.name(), numbers.map(|number| or_none(number).to_variant()).collect())
}
