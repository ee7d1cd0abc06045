//! The resource that holds the world.

use std::ops::{Deref, DerefMut};

use bevy_ecs::prelude::{Entity, Resource};
#[cfg(feature = "formats")]
use throng::formats::Run;
use throng::glam::Vec3;
use throng::{Agent, AgentId, Axes, Snapshot, World};

use crate::links::Links;
use crate::messages::Refusal;

/// A [`World`], which it dereferences to, and the entities that stand for its agents.
///
/// Insert one to start the plugin. The world's own calls take the engine's axes:
/// [`to_engine`](Self::to_engine) and [`to_host`](Self::to_host) go between.
#[derive(Resource, Debug)]
pub struct Crowd<const D: usize> {
    source: Source<D>,
    axes: Axes,
    pub(crate) links: Links,
}

#[derive(Debug)]
enum Source<const D: usize> {
    World(Box<World<D>>),
    #[cfg(feature = "formats")]
    Run(Box<Run<D>>),
}

impl<const D: usize> Crowd<D> {
    /// A crowd that is drawn in these axes: [`Axes::YUpRightHanded`] in a 3D scene, and
    /// [`Axes::ZUp`] for sprites.
    pub fn new(world: World<D>, axes: Axes) -> Self {
        Self { source: Source::World(world.into()), axes, links: Links::default() }
    }

    /// As [`new`](Self::new), for a scenario, whose orders and edits come at their steps.
    #[cfg(feature = "formats")]
    pub fn from_run(run: Run<D>, axes: Axes) -> Self {
        Self { source: Source::Run(run.into()), axes, links: Links::default() }
    }

    /// The axes that it is drawn in.
    pub fn axes(&self) -> Axes {
        self.axes
    }

    /// A point or a vector of the scene, as the world has it.
    pub fn to_engine(&self, vector: Vec3) -> [f32; D] {
        self.axes.to_engine(vector)
    }

    /// A point or a vector of the world, as the scene has it.
    pub fn to_host(&self, vector: impl Into<[f32; D]>) -> Vec3 {
        self.axes.to_host(vector).into()
    }

    /// The agent that an entity stands for. It may be stowed.
    pub fn agent_of(&self, entity: Entity) -> Result<AgentId, Refusal> {
        self.links.agent(entity).filter(|&agent| self.holds(agent)).ok_or(Refusal::NotMember)
    }

    /// The entity that stands for an agent.
    pub fn entity_of(&self, agent: AgentId) -> Option<Entity> {
        self.links.entity(agent).filter(|_| self.holds(agent))
    }

    /// The agents that no entity stands for, in id order: those of a scenario, a scatter or a save.
    /// Spawn a [`Member`](crate::Member) for each that should be drawn.
    pub fn unlinked(&self) -> impl Iterator<Item = Agent<'_, D>> {
        self.agents().filter(|agent| self.links.entity(agent.id()).is_none())
    }

    /// Saves the world, with what its scenario has still to do. Entities are not saved, so keep
    /// what should find them again in the agents' tags.
    #[cfg(feature = "save")]
    pub fn save(&self) -> throng::Save {
        match &self.source {
            Source::World(world) => world.save(),
            #[cfg(feature = "formats")]
            Source::Run(run) => run.save(),
        }
    }

    /// Goes back to an earlier save of this same game. Each entity keeps its agent if `loaded` has
    /// it, and the others are [`Unlinked`](crate::Unlinked). For another game, insert a new crowd.
    pub fn reload(&mut self, loaded: Self) {
        (self.source, self.axes) = (loaded.source, loaded.axes);
        self.drop_lost_links();
    }

    /// As [`reload`](Self::reload), from a snapshot.
    pub fn restore(&mut self, snapshot: &Snapshot<D>) {
        World::restore(self, snapshot);
        self.drop_lost_links();
    }

    fn drop_lost_links(&mut self) {
        let mut links = std::mem::take(&mut self.links);
        links.retain(|agent| self.holds(agent));
        self.links = links;
    }

    fn holds(&self, agent: AgentId) -> bool {
        self.id(agent.number()).is_ok()
    }

    /// Takes a step, unless one of the scenario's orders is refused, which is then dropped.
    pub(crate) fn try_step(&mut self) -> Result<(), Refusal> {
        match &mut self.source {
            Source::World(world) => world.step(),
            #[cfg(feature = "formats")]
            Source::Run(run) => run.step()?,
        }
        Ok(())
    }
}

impl<const D: usize> Deref for Crowd<D> {
    type Target = World<D>;

    fn deref(&self) -> &World<D> {
        match &self.source {
            Source::World(world) => world,
            #[cfg(feature = "formats")]
            Source::Run(run) => run.world(),
        }
    }
}

impl<const D: usize> DerefMut for Crowd<D> {
    fn deref_mut(&mut self) -> &mut World<D> {
        match &mut self.source {
            Source::World(world) => world,
            #[cfg(feature = "formats")]
            Source::Run(run) => run.world_mut(),
        }
    }
}
