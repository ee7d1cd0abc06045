//! Kinds, agents and their orders.

use godot::builtin::AnyDictionary;
use godot::prelude::*;
use throng::{Command, Scale, Scatter, Spawn};

use super::{ThrongCrowd2D, ThrongCrowd3D};
use crate::crowd::{commanding, reading};
use crate::failure::whole;
use crate::space::{HostVector, Hosted, to_engine};
use crate::tables::Reader;

functions! {
    /// The id of the first kind with this name.
    #[func]
    fn find_kind(&mut self, name: String) -> i64 {
        let kind = self.attempt(|crowd| reading!(crowd, world => world.kind_named(&name)));
        kind.map_or(-1, |kind| kind.index() as i64)
    }

    /// Adds a ThrongKind to the world that is running, and returns its id.
    #[func]
    fn add_kind(&mut self, kind: Variant) -> i64 {
        id_of!(self, world => Command::AddKind { kind: Reader { world, axes: Vector::AXES }.kind(&kind)?.into() })
    }

    /// Gives a kind the settings of a ThrongKind. Its agents follow them from the next step.
    #[func]
    fn replace_kind(&mut self, id: i64, kind: Variant) -> bool {
        accepted!(self, world => {
            let kind = Reader { world, axes: Vector::AXES }.kind(&kind)?.into();
            Command::ReplaceKind { id: world.kind_at(id)?, kind }
        })
    }

    /// Adds an agent, and returns its id. One that would be in a wall goes to the nearest free spot.
    #[func]
    fn spawn(&mut self, kind: i64, position: Vector, #[opt(default = 0)] team: i64) -> i64 {
        id_of!(self, world => {
            let spawn = Spawn::new(world.kind_at(kind)?, world.place(position));
            Command::Spawn { spawns: vec![spawn.team(whole("team", team)?)] }
        })
    }

    /// Adds agents at random places in the box between two corners, and returns their ids.
    #[func]
    fn scatter(
        &mut self,
        kind: i64,
        count: i64,
        corner: Vector,
        opposite: Vector,
        #[opt(default = 0)] team: i64,
        #[opt(default = 0.0)] speed: f32,
    ) -> PackedInt64Array {
        let first = id_of!(self, world => {
            let [min, max] = world.corners(corner, opposite);
            let scatter = Scatter::new(world.kind_at(kind)?, whole("count", count)?).within(min, max);
            Command::Scatter { scatter: scatter.team(whole("team", team)?).speed(speed) }
        });
        (first..).take(if first < 0 { 0 } else { count as usize }).collect()
    }

    /// Removes agents for good, and cancels their orders.
    #[func]
    fn despawn(&mut self, agents: PackedInt64Array) -> bool {
        accepted!(self, world => Command::Despawn { agents: world.agent_ids(&agents)? })
    }

    /// Takes an agent out of the world, as into a transport. It keeps its id.
    #[func]
    fn stow(&mut self, agent: i64) -> bool {
        accepted!(self, world => Command::Stow { agent: world.agent_id(agent)? })
    }

    /// Puts a stowed agent back, at rest.
    #[func]
    fn unstow(&mut self, agent: i64, position: Vector) -> bool {
        accepted!(self, world => Command::Unstow { agent: world.agent_id(agent)?, position: world.place(position) })
    }

    /// Gives a group an order from ThrongOrder. Returns the id that its signals will carry.
    #[func]
    fn order(&mut self, agents: PackedInt64Array, order: AnyDictionary) -> i64 {
        id_of!(self, world => {
            let order = Reader { world, axes: Vector::AXES }.order(&order)?;
            Command::Order { agents: world.agent_ids(&agents)?, order }
        })
    }

    /// As `order`, but each agent first finishes the orders that it has in hand.
    #[func]
    fn queue(&mut self, agents: PackedInt64Array, order: AnyDictionary) -> i64 {
        id_of!(self, world => {
            let order = Reader { world, axes: Vector::AXES }.order(&order)?;
            Command::Queue { agents: world.agent_ids(&agents)?, order }
        })
    }

    /// Has an agent follow a velocity within its limits, as from a stick, until it gets another or an order.
    #[func]
    fn drive(&mut self, agent: i64, velocity: Vector) -> bool {
        accepted!(self, world => Command::Drive { agent: world.agent_id(agent)?, velocity: to_engine(velocity) })
    }

    /// Puts an agent somewhere else. It keeps its velocity and its orders.
    #[func]
    fn teleport(&mut self, agent: i64, position: Vector) -> bool {
        accepted!(self, world => Command::Teleport { agent: world.agent_id(agent)?, position: world.place(position) })
    }

    /// Knocks an agent back, at a velocity of `impulse / mass` that dies away.
    #[func]
    fn knock(&mut self, agent: i64, impulse: Vector) -> bool {
        accepted!(self, world => Command::Knock { agent: world.agent_id(agent)?, impulse: to_engine(impulse) })
    }

    /// Sets factors on an agent's limits, for a slow or a stun. The node's own `set_scale` has the engine's name.
    #[func]
    fn set_agent_scale(&mut self, agent: i64, speed: f32, accel: f32, turn: f32) -> bool {
        let scale = Scale::new().speed(speed).accel(accel).turn(turn);
        accepted!(self, world => Command::SetScale { agent: world.agent_id(agent)?, scale })
    }

    /// Makes an agent one of another kind. It keeps its id and its orders.
    #[func]
    fn set_kind(&mut self, agent: i64, kind: i64) -> bool {
        accepted!(self, world => Command::SetKind { agent: world.agent_id(agent)?, kind: world.kind_at(kind)? })
    }

    /// Moves an agent to another team.
    #[func]
    fn set_team(&mut self, agent: i64, team: i64) -> bool {
        accepted!(self, world => Command::SetTeam { agent: world.agent_id(agent)?, team: whole("team", team)? })
    }

    /// Sets a number that the world keeps and saves for the game.
    #[func]
    fn set_tag(&mut self, agent: i64, tag: i64) -> bool {
        accepted!(self, world => Command::SetTag { agent: world.agent_id(agent)?, tag: tag as u64 })
    }

    /// Sets one of the values that formulas use, for each of these agents.
    #[func]
    fn set_values(&mut self, name: String, agents: PackedInt64Array, numbers: PackedFloat32Array) -> bool {
        accepted!(self, world => Command::SetValues { name, agents: world.agent_ids(&agents)?, numbers: numbers.to_vec() })
    }
}
