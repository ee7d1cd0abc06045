//! Every call that changes a world, as a plain value.

use super::{Snapshot, World};
use crate::agents::{AgentId, Kind, KindId, Memory, Scale, Scatter, Spawn, Steer, Terrain};
use crate::error::{Error, Result};
use crate::level::{Building, Map, ObstacleId};
use crate::units::{Camera, Cycle, Order, OrderId};

/// Each entry is `"name" => Case { fields }`, and then the call that it stands for, in which the
/// fields are references.
macro_rules! commands {
    ($world:ident; $(
        #[doc = $doc:literal]
        $name:literal => $case:ident $({ $($field:ident: $type:ty),+ })? = $call:expr;
    )+) => {
        /// A call that changes a world. A game in lockstep sends these to its peers, and each peer
        /// gives them to [`World::apply`] in the same order.
        ///
        /// ```
        /// use throng::{Command, Kind, Order, Settings, Spawn, World2};
        ///
        /// let mut world = World2::new(Settings::new())?;
        /// let tank = world.add_kind(Kind::new().max_speed(3.0))?;
        /// let id = world.spawn(Spawn::new(tank, [0.0, 0.0]))?;
        ///
        /// world.apply(&Command::Order { agents: vec![id], order: Order::move_to([4.0, 3.0]) })?;
        /// assert_eq!(world.agent(id)?.orders().count(), 1);
        /// # Ok::<(), throng::Error>(())
        /// ```
        #[derive(Debug, Clone)]
        #[non_exhaustive]
        #[allow(missing_docs, reason = "the fields are the arguments of each call")]
        pub enum Command<const D: usize> {
            $(#[doc = $doc] $case $({ $($field: $type),+ })?,)+
        }

        #[cfg(feature = "save")]
        crate::codec::cases!([const D: usize] Command<D> { $($name => $case $({ $($field),+ })?),+ });

        impl<const D: usize> World<D> {
            /// Makes the call that a command stands for, with all its checks.
            pub(crate) fn make(&mut self, command: &Command<D>) -> Result<Applied> {
                let $world = self;
                Ok(match command {
                    $(Command::$case $({ $($field),+ })? => $call.into(),)+
                })
            }
        }
    };
}

commands! { world;
    /// [`World::step`]
    "step" => Step = world.step();
    /// [`World::add_kind`]
    "add_kind" => AddKind { kind: Box<Kind<D>> } = world.add_kind(Kind::clone(kind))?;
    /// [`World::replace_kind`]
    "replace_kind" => ReplaceKind { id: KindId, kind: Box<Kind<D>> } = world.replace_kind(*id, Kind::clone(kind))?;
    /// [`World::spawn`] and [`World::spawn_many`]
    "spawn" => Spawn { spawns: Vec<Spawn<D>> } = world.spawn_many(spawns)?;
    /// [`World::scatter`]
    "scatter" => Scatter { scatter: Scatter<D> } = world.scatter(*scatter)?;
    /// [`World::despawn`] and [`World::despawn_many`]
    "despawn" => Despawn { agents: Vec<AgentId> } = world.despawn_many(agents)?;

    /// [`World::order`]
    "order" => Order { agents: Vec<AgentId>, order: Order<D> } = world.order(agents, order.clone())?;
    /// [`World::queue`]
    "queue" => Queue { agents: Vec<AgentId>, order: Order<D> } = world.queue(agents, order.clone())?;
    /// [`World::drive`]
    "drive" => Drive { agent: AgentId, velocity: [f32; D] } = world.drive(*agent, *velocity)?;
    /// [`World::drive_many`]
    "drive_many" => DriveMany { agents: Vec<AgentId>, velocities: Vec<[f32; D]> } = world.drive_many(agents, velocities)?;
    /// [`World::steer`]
    "steer" => Steer { agents: Vec<AgentId>, wishes: Vec<Steer<D>> } = world.steer(agents, wishes)?;

    /// [`World::set_positions`]
    "set_positions" => SetPositions { agents: Vec<AgentId>, positions: Vec<[f32; D]> } =
        world.set_positions(agents, positions)?;
    /// [`World::set_velocities`]
    "set_velocities" => SetVelocities { agents: Vec<AgentId>, velocities: Vec<[f32; D]> } =
        world.set_velocities(agents, velocities)?;
    /// [`World::set_values`]
    "set_values" => SetValues { name: String, agents: Vec<AgentId>, numbers: Vec<f32> } =
        world.set_values(name, agents, numbers)?;

    /// [`World::teleport`]
    "teleport" => Teleport { agent: AgentId, position: [f32; D] } = world.teleport(*agent, *position)?;
    /// [`World::set_scale`]
    "set_scale" => SetScale { agent: AgentId, scale: Scale } = world.set_scale(*agent, *scale)?;
    /// [`World::set_kind`]
    "set_kind" => SetKind { agent: AgentId, kind: KindId } = world.set_kind(*agent, *kind)?;
    /// [`World::set_memory`]
    "set_memory" => SetMemory { agent: AgentId, place: usize, memory: Memory } =
        world.set_memory(*agent, *place, *memory)?;
    /// [`World::set_team`]
    "set_team" => SetTeam { agent: AgentId, team: u16 } = world.set_team(*agent, *team)?;
    /// [`World::set_tag`]
    "set_tag" => SetTag { agent: AgentId, tag: u64 } = world.set_tag(*agent, *tag)?;
    /// [`World::knock`]
    "knock" => Knock { agent: AgentId, impulse: [f32; D] } = world.knock(*agent, *impulse)?;
    /// [`World::stow`]
    "stow" => Stow { agent: AgentId } = world.stow(*agent)?;
    /// [`World::unstow`]
    "unstow" => Unstow { agent: AgentId, position: [f32; D] } = world.unstow(*agent, *position)?;

    /// [`World::lock`]
    "lock" => Lock { agent: AgentId } = world.lock(*agent)?;
    /// [`World::lock_by`], as the candidate that it chose
    "lock_candidate" => LockCandidate { agent: AgentId, target: AgentId } =
        world.lock_given(*agent, *target, true)?;
    /// [`World::lock_on`]
    "lock_on" => LockOn { agent: AgentId, target: AgentId } = world.lock_on(*agent, *target)?;
    /// [`World::unlock`]
    "unlock" => Unlock { agent: AgentId } = world.unlock(*agent)?;
    /// [`World::toggle_lock`]
    "toggle_lock" => ToggleLock { agent: AgentId } = world.toggle_lock(*agent)?;
    /// [`World::cycle_lock`]
    "cycle_lock" => CycleLock { agent: AgentId, way: Cycle } = world.cycle_lock(*agent, *way)?;
    /// [`World::set_auto_lock`]
    "set_auto_lock" => SetAutoLock { agents: Vec<AgentId>, on: bool } = world.set_auto_lock(agents, *on)?;
    /// [`World::set_camera`]
    "set_camera" => SetCamera { agent: AgentId, camera: Option<Camera<D>> } = world.set_camera(*agent, *camera)?;
    /// [`World::set_targetable`]
    "set_targetable" => SetTargetable { agent: AgentId, targetable: bool } =
        world.set_targetable(*agent, *targetable)?;
    /// [`World::set_hidden`]
    "set_hidden" => SetHidden { agent: AgentId, teams: Vec<u16> } = world.set_hidden(*agent, teams)?;
    /// [`World::set_allied`]
    "set_allied" => SetAllied { team: u16, other: u16, allied: bool } = world.set_allied(*team, *other, *allied);

    /// [`World::set_map`]
    "set_map" => SetMap { map: Map } = world.flat_mut().ok_or_else(Error::not_flat)?.set_map(map.clone())?;
    /// [`World::set_tiles`]
    "set_tiles" => SetTiles { corner: [u32; 2], opposite: [u32; 2], terrain: Terrain } =
        world.flat_mut().ok_or_else(Error::not_flat)?.set_tiles(*corner, *opposite, *terrain)?;
    /// [`World::add_obstacle`] and [`World::add_obstacles`]
    "add_obstacles" => AddObstacles { obstacles: Vec<Building<D>> } = world.add_obstacles(obstacles.clone())?;
    /// [`World::remove_obstacle`] and [`World::remove_obstacles`]
    "remove_obstacles" => RemoveObstacles { ids: Vec<ObstacleId> } = world.remove_obstacles(ids)?;
    /// [`World::set_gate`]
    "set_gate" => SetGate { id: ObstacleId, open_to: Vec<u16> } = world.set_gate(*id, open_to)?;

    /// [`World::restore`]
    "restore" => Restore { snapshot: Box<Snapshot<D>> } = world.restore(snapshot);
}

impl<const D: usize> World<D> {
    /// Makes the call that a command stands for, with all its checks. Agents may die while a command
    /// is on its way, so one for a group leaves out those that have been despawned or stowed.
    pub fn apply(&mut self, command: &Command<D>) -> Result<Applied> {
        match self.make(command) {
            Err(Error::StaleId { .. } | Error::Stowed { .. }) => {
                self.make(&command.clone().for_those_left(self))
            }
            outcome => outcome,
        }
    }
}

impl<const D: usize> Command<D> {
    fn for_those_left(mut self, world: &World<D>) -> Self {
        fn sift<T>(items: &mut Vec<T>, agents: &mut Vec<AgentId>, keep: &dyn Fn(AgentId) -> bool) {
            let pairs = agents.drain(..).zip(items.drain(..));
            (*agents, *items) = pairs.filter(|&(id, _)| keep(id)).unzip();
        }
        let keep = |id| world.agent(id).is_ok();
        match &mut self {
            Self::Despawn { agents } => agents.retain(|id| world.id(id.number()).is_ok()),
            Self::Order { agents, .. }
            | Self::Queue { agents, .. }
            | Self::SetAutoLock { agents, .. } => agents.retain(|&id| keep(id)),
            Self::DriveMany { agents, velocities: vectors }
            | Self::SetVelocities { agents, velocities: vectors }
            | Self::SetPositions { agents, positions: vectors } => sift(vectors, agents, &keep),
            Self::Steer { agents, wishes } => sift(wishes, agents, &keep),
            Self::SetValues { agents, numbers, .. } => sift(numbers, agents, &keep),
            _ => {}
        }
        self
    }
}

/// What the call that a [`Command`] stands for has returned.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Applied {
    /// It returns nothing.
    Nothing,
    /// The new kind.
    Kind(KindId),
    /// The new agents.
    Agents(Vec<AgentId>),
    /// The id that the order's events will carry.
    Order(OrderId),
    /// The unit's target.
    Target(Option<AgentId>),
    /// The new obstacles.
    Obstacles(Vec<ObstacleId>),
}

impl Applied {
    /// The number of the id that it holds, or of the first, for a host whose ids are numbers.
    #[doc(hidden)]
    pub fn number(&self) -> Option<u64> {
        match self {
            Self::Nothing => None,
            Self::Kind(id) => Some(id.index() as u64),
            Self::Agents(ids) => ids.first().map(|id| id.number()),
            Self::Order(id) => Some(id.number()),
            Self::Target(id) => id.map(AgentId::number),
            Self::Obstacles(ids) => ids.first().map(|id| id.number()),
        }
    }
}

impl From<()> for Applied {
    fn from((): ()) -> Self {
        Self::Nothing
    }
}

macro_rules! returned {
    ($($type:ty => $case:ident),+) => {$(
        impl From<$type> for Applied {
            fn from(value: $type) -> Self {
                Self::$case(value)
            }
        }
    )+};
}

returned!(KindId => Kind, Vec<AgentId> => Agents, OrderId => Order, Option<AgentId> => Target, Vec<ObstacleId> => Obstacles);
