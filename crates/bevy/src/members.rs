//! Following entities as they come and go.
//!
//! Observers do this as each command is applied, so agents are spawned in the order of the game's
//! commands and never in that of a query.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use throng::glam::{Quat, Vec3};
use throng::{AgentId, KindId, Spawn, motion};

use crate::crowd::Crowd;
use crate::messages::{Refusal, Refused, Unlinked};
use crate::parents::frame_of;

/// Spawns an agent for its entity, where the entity's `Transform` and its parents put it. It is taken off at once, and the
/// entity gets a [`Member`] or is [`Refused`].
#[derive(Component, Debug, Clone, Copy, PartialEq)]
#[component(storage = "SparseSet")]
pub struct Join {
    kind: KindId,
    velocity: Vec3,
    team: u16,
    tag: u64,
}

impl Join {
    /// An agent of `kind`, at rest and facing as the entity does.
    pub fn new(kind: KindId) -> Self {
        Self { kind, velocity: Vec3::ZERO, team: 0, tag: 0 }
    }

    /// Sets the starting velocity, in the scene's axes. The agent faces along it.
    #[must_use]
    pub fn velocity(self, velocity: Vec3) -> Self {
        Self { velocity, ..self }
    }

    /// Sets the team. Default: 0.
    #[must_use]
    pub fn team(self, team: u16) -> Self {
        Self { team, ..self }
    }

    /// Sets a number that the engine keeps and saves for the game. Default: 0.
    #[must_use]
    pub fn tag(self, tag: u64) -> Self {
        Self { tag, ..self }
    }

    fn to_spawn<const D: usize>(self, transform: Transform, crowd: &Crowd<D>) -> Spawn<D> {
        let spawn = Spawn::new(self.kind, crowd.to_engine(transform.translation));
        let (spawn, axes) = (spawn.team(self.team).tag(self.tag), crowd.axes());
        let velocity = crowd.to_engine(self.velocity);
        if velocity != [0.0; D] {
            return spawn.velocity(velocity);
        }
        // The axis that a model faces along, rounded so that it is exact.
        let east = [1.0, 0.0];
        let front =
            Quat::from_array(axes.rotation(east)).inverse() * Vec3::from(axes.to_host(east));
        let facing = axes.to_engine::<2>(transform.rotation * front.round());
        spawn.heading(motion::bearing(east, facing))
    }
}

/// Makes its entity stand for an agent. Removing it, or despawning the entity, despawns the agent.
///
/// A [`Join`] gives one. Insert one yourself for an agent that the world has already. If it replaces
/// another, the agent of that one stays in the world.
#[derive(Component, Debug, Clone, Copy, PartialEq, Eq)]
#[component(immutable)]
#[require(Transform)]
pub struct Member(pub AgentId);

pub(crate) fn join<const D: usize>(added: On<Insert<Join>>, mut commands: Commands) {
    let entity = added.entity;
    // One command spawns and links, so that no despawn can come between the two.
    commands.queue(move |world: &mut World| {
        let Ok(mut joiner) = world.get_entity_mut(entity) else { return };
        let Some(join) = joiner.take::<Join>() else { return };
        match spawn::<D>(&mut joiner, join) {
            Ok(agent) => drop(joiner.insert(Member(agent))),
            Err(cause) => drop(world.write_message(Refused::of(entity, cause))),
        }
    });
}

fn spawn<const D: usize>(joiner: &mut EntityWorldMut, join: Join) -> Result<AgentId, Refusal> {
    let (entity, own) = (joiner.id(), *joiner.get::<Transform>().ok_or(Refusal::NoTransform)?);
    let world = joiner.world();
    let look_up = |entity| Some((*world.get(entity)?, world.get(entity).map(ChildOf::parent)));
    let frame = frame_of(joiner.get(), look_up);
    let transform = Transform::from_translation(frame.transform_point(own.translation))
        .with_rotation(frame.rotation() * own.rotation);
    let mut crowd = joiner.get_resource_mut::<Crowd<D>>().ok_or(Refusal::NoCrowd)?;
    if crowd.agent_of(entity).is_ok() {
        return Err(Refusal::AlreadyLinked);
    }
    let spawn = join.to_spawn(transform, &crowd);
    Ok(crowd.spawn(spawn)?)
}

pub(crate) fn link<const D: usize>(
    added: On<Insert<Member>>,
    members: Query<&Member, Allow<Disabled>>,
    crowd: Option<ResMut<Crowd<D>>>,
    mut commands: Commands,
) {
    let entity = added.entity;
    let Ok(&Member(agent)) = members.get(entity) else { return };
    let linked = crowd.ok_or(Refusal::NoCrowd).and_then(|mut crowd| {
        crowd.links.unlink(entity);
        crowd.id(agent.number())?;
        if crowd.entity_of(agent).is_some() {
            return Err(Refusal::AlreadyLinked);
        }
        crowd.links.link(entity, agent);
        Ok(())
    });
    if let Err(cause) = linked {
        commands.entity(entity).try_remove::<Member>();
        commands.write_message(Refused::of(entity, cause));
    }
}

pub(crate) fn leave<const D: usize>(removed: On<Remove<Member>>, crowd: Option<ResMut<Crowd<D>>>) {
    let Some(mut crowd) = crowd else { return };
    if let Some(agent) = crowd.links.depart(removed.entity) {
        // It fails only if the agent has gone already.
        crowd.despawn(agent).ok();
    }
}

/// Takes `Member` off the entities whose agents have gone.
pub(crate) fn unlink_lost<const D: usize>(
    world: &mut World,
    members: &mut QueryState<(Entity, &Member)>,
) {
    let Some(crowd) = world.get_resource::<Crowd<D>>() else { return };
    let lost = members.iter(world).filter(|&(entity, _)| crowd.agent_of(entity).is_err());
    let mut lost: Vec<_> = lost.map(|(entity, &Member(agent))| (agent, entity)).collect();
    lost.sort_unstable();
    for (_, entity) in lost {
        if let Ok(mut member) = world.get_entity_mut(entity) {
            member.remove::<Member>();
            world.write_message(Unlinked { entity });
        }
    }
}
