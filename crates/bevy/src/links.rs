//! Which entity stands for which agent.
//!
//! This is kept beside the world and not in the agents' tags, because an entity means nothing in a
//! save or on another peer.

use std::collections::HashMap;

use bevy_ecs::entity::{Entity, EntityHashMap};
use throng::AgentId;

#[derive(Debug, Default)]
pub(crate) struct Links {
    entities: HashMap<AgentId, Entity>,
    agents: EntityHashMap<AgentId>,
    /// Links to agents that have gone, which the next step's events may still name.
    departed: HashMap<AgentId, Entity>,
}

impl Links {
    pub fn entity(&self, agent: AgentId) -> Option<Entity> {
        self.entities.get(&agent).copied()
    }

    pub fn entity_or_departed(&self, agent: AgentId) -> Option<Entity> {
        self.entity(agent).or_else(|| self.departed.get(&agent).copied())
    }

    pub fn agent(&self, entity: Entity) -> Option<AgentId> {
        self.agents.get(&entity).copied()
    }

    pub fn link(&mut self, entity: Entity, agent: AgentId) {
        self.entities.insert(agent, entity);
        self.agents.insert(entity, agent);
    }

    pub fn unlink(&mut self, entity: Entity) -> Option<AgentId> {
        let agent = self.agents.remove(&entity)?;
        self.entities.remove(&agent);
        Some(agent)
    }

    pub fn depart(&mut self, entity: Entity) -> Option<AgentId> {
        let agent = self.unlink(entity)?;
        self.departed.insert(agent, entity);
        Some(agent)
    }

    pub fn forget_departed(&mut self) {
        self.departed.clear();
    }

    /// Forgets every agent that `keep` refuses, so that its id can be given out again.
    pub fn retain(&mut self, keep: impl Fn(AgentId) -> bool) {
        self.entities.retain(|&agent, _| keep(agent));
        self.agents.retain(|_, agent| keep(*agent));
        self.forget_departed();
    }
}
