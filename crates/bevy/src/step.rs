//! The fixed step: orders in, and events out.

use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};

use crate::crowd::Crowd;
use crate::messages::{CrowdEvent, GiveOrder, OrderGiven, Refused};

pub(crate) fn set_timestep<const D: usize>(crowd: Res<Crowd<D>>, mut time: ResMut<Time<Fixed>>) {
    time.set_timestep(Duration::from_secs_f32(crowd.settings().dt));
}

pub(crate) fn give_orders<const D: usize>(
    mut crowd: ResMut<Crowd<D>>,
    mut orders: MessageReader<GiveOrder<D>>,
    mut given: MessageWriter<OrderGiven>,
    mut refusals: MessageWriter<Refused>,
) {
    for GiveOrder { entities, order, queue, tag } in orders.read() {
        let (mut able, mut agents) = (Vec::new(), Vec::new());
        for &entity in entities {
            match crowd.agent_of(entity).and_then(|agent| Ok(crowd.agent(agent)?.id())) {
                Ok(agent) => {
                    able.push(entity);
                    agents.push(agent);
                }
                Err(cause) => drop(refusals.write(Refused::of(entity, cause))),
            }
        }
        let give = if *queue { throng::World::queue } else { throng::World::order };
        match give(&mut crowd, &agents, order.clone()) {
            Ok(order) => drop(given.write(OrderGiven { order, tag: *tag, entities: able })),
            Err(error) => drop(refusals.write(Refused { entities: able, cause: error.into() })),
        }
    }
}

pub(crate) fn step<const D: usize>(
    mut crowd: ResMut<Crowd<D>>,
    mut events: MessageWriter<CrowdEvent>,
    mut refusals: MessageWriter<Refused>,
) {
    // Each failure drops one of the scenario's orders, so this ends.
    while let Err(cause) = crowd.try_step() {
        refusals.write(Refused { entities: Vec::new(), cause });
    }
    let entity_of = |agent| crowd.links.entity_or_departed(agent);
    events.write_batch(crowd.events().iter().filter_map(|event| {
        Some(CrowdEvent {
            entity: entity_of(event.agent)?,
            kind: event.kind,
            order: event.order,
            other: event.other.and_then(entity_of),
            building: event.building,
        })
    }));
    crowd.links.forget_departed();
}
