//! Choosing targets.

use godot::prelude::*;
use throng::Command;

use super::{ThrongCrowd2D, ThrongCrowd3D};
use crate::crowd::commanding;
use crate::failure::{self, whole};
use crate::space::Hosted;

functions! {
    /// Locks the best target in a unit's view, and returns it or -1.
    #[func]
    fn lock(&mut self, agent: i64) -> i64 {
        id_of!(self, world => Command::Lock { agent: world.agent_id(agent)? })
    }

    /// Locks a given enemy.
    #[func]
    fn lock_on(&mut self, agent: i64, target: i64) -> bool {
        accepted!(self, world => Command::LockOn { agent: world.agent_id(agent)?, target: world.agent_id(target)? })
    }

    /// Lets go of the target, and stops acquiring.
    #[func]
    fn unlock(&mut self, agent: i64) -> bool {
        accepted!(self, world => Command::Unlock { agent: world.agent_id(agent)? })
    }

    /// Sets whether these units lock the best target whenever they have none.
    #[func]
    fn set_auto_lock(&mut self, agents: PackedInt64Array, on: bool) -> bool {
        accepted!(self, world => Command::SetAutoLock { agents: world.agent_ids(&agents)?, on })
    }

    /// Sets whether others can lock on to an agent.
    #[func]
    fn set_targetable(&mut self, agent: i64, targetable: bool) -> bool {
        accepted!(self, world => Command::SetTargetable { agent: world.agent_id(agent)?, targetable })
    }

    /// Hides an agent from the targeting of these teams, as fog does. It is still drawn.
    #[func]
    fn set_hidden(&mut self, agent: i64, teams: PackedInt32Array) -> bool {
        accepted!(self, world => Command::SetHidden { agent: world.agent_id(agent)?, teams: failure::teams(&teams)? })
    }

    /// Sets whether two teams are friends. At first, different teams are hostile.
    #[func]
    fn set_allied(&mut self, team: i64, other: i64, allied: bool) -> bool {
        accepted!(self, _ => Command::SetAllied { team: whole("team", team)?, other: whole("other", other)?, allied })
    }
}
