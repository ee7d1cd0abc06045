//! Reading agents: one at a time, all in id order, or as raw columns.

use std::fmt;

use bytemuck::{Pod, Zeroable};

use super::World;
use crate::agents::{AgentId, KindId, Memory, Scale, Status};
use crate::error::Result;
use crate::math::{Dim, Dimension, Point, VecN, angle};
use crate::state::State;
use crate::units::order::Task;
use crate::units::{Order, OrderId, Target};

/// A view of one agent.
#[derive(Clone, Copy)]
pub struct Agent<'w, const D: usize> {
    pub(super) state: &'w State<D>,
    pub(super) row: usize,
}

impl<'w, const D: usize> Agent<'w, D> {
    /// Its id.
    pub fn id(self) -> AgentId {
        self.state.agents.id(self.row)
    }

    /// Its kind.
    pub fn kind(self) -> KindId {
        KindId(self.state.agents.rows.kind[self.row] as u16)
    }

    /// Its team.
    pub fn team(self) -> u16 {
        self.state.agents.rows.team[self.row] as u16
    }

    /// The number that the host gave it.
    pub fn tag(self) -> u64 {
        self.state.agents.registry.tag(self.state.agents.rows.slot[self.row])
    }

    /// The length of its velocity.
    pub fn speed(self) -> f32 {
        self.state.agents.rows.velocity.get(self.row).length()
    }

    /// The angle of its [`direction`](Self::direction) about z, in radians from -π to π.
    pub fn heading(self) -> f32 {
        angle::of(self.state.agents.rows.heading.get(self.row))
    }

    /// The radius of its body, or zero.
    pub fn radius(self) -> f32 {
        self.state.tuning(self.row).body.radius
    }

    /// What is left of the order in hand, then the orders that wait. A move has the goal and the
    /// formation that it was given, and [`stops`](Self::stops) has the agent's own place in it.
    pub fn orders(self) -> impl Iterator<Item = (OrderId, Order<D>)> + 'w {
        self.tasks().map(move |(id, task)| (id, task.order(self.state.groups.get(id.0))))
    }

    /// The agent that it has locked on to.
    pub fn target(self) -> Option<AgentId> {
        let target = self.state.agents.units.lock.get(self.row)?.as_ref()?.target;
        target.filter(|&target| self.state.agents.registry.row(target).is_ok())
    }

    /// What it can strike now: the target that its last `in_range` event named, or the building
    /// that it is breaching. A game can deal its damage by this, and keep no table of who fires at what.
    pub fn in_range(self) -> Option<Target> {
        let State { agents, level, .. } = self.state;
        agents.units.order.agenda.get(self.row)?.in_range().filter(|&target| match target {
            Target::Agent(id) => agents.registry.row(id).is_ok(),
            Target::Building(id) => level.obstacles.get(id).is_ok(),
        })
    }

    /// The teams that it is [hidden](World::set_hidden) from.
    pub fn hidden_from(self) -> &'w [u16] {
        self.state.hidden.teams(self.id())
    }

    /// The factors on its limits.
    pub fn scale(self) -> Scale {
        self.state.agents.units.scale(self.row)
    }

    /// What the custom rule at this `place` in its kind's list keeps for it.
    pub fn memory(self, place: usize) -> Memory {
        self.state.agents.registry.memory(place, self.state.agents.rows.slot[self.row])
    }

    /// One of its kind's [`values`](field@crate::Kind::values), if the kind has that.
    pub fn value(self, name: &str) -> Option<f32> {
        self.values().find(|&(known, _)| known == name).map(|(_, number)| number)
    }

    /// Each of those, after its name.
    pub fn values(self) -> impl Iterator<Item = (&'w str, f32)> {
        let State { values: names, agents, .. } = self.state;
        let columns = self.state.tuning(self.row).formulas.columns();
        columns.map(move |column| (names[column].as_str(), agents.rows.values.0[column][self.row]))
    }

    /// Whether it is at rest and costs nothing, until it is touched, ordered or edited.
    pub fn is_asleep(self) -> bool {
        self.state.status(self.row).has(Status::ASLEEP)
    }

    fn tasks(self) -> impl Iterator<Item = (OrderId, &'w Task<D>)> {
        self.state
            .agents
            .units
            .order
            .agenda
            .get(self.row)
            .into_iter()
            .flat_map(|agenda| agenda.tasks())
    }

    pub(super) fn stop_points(self) -> impl Iterator<Item = Point<D>> {
        self.tasks().flat_map(move |(id, task)| task.stops(self.state.groups.get(id.0)))
    }

    /// The point on which each of its orders ends.
    #[cfg(feature = "formats")]
    pub(crate) fn goals(self) -> impl Iterator<Item = Point<D>> {
        let agenda = self.state.agents.units.order.agenda.get(self.row);
        agenda.filter(|agenda| agenda.is_busy()).into_iter().flat_map(|agenda| agenda.places())
    }

    /// It as a GPU wants it.
    #[inline]
    pub(crate) fn instance(self, blend: f32) -> Instance {
        Instance {
            position: self.blended_point(blend).padded(),
            radius: self.radius(),
            direction: self.state.agents.rows.heading.get(self.row).padded(),
            kind: self.kind().0,
            team: self.team(),
        }
    }

    /// Its position, velocity and direction.
    pub(crate) fn vectors(self) -> [Point<D>; 3] {
        let rows = &self.state.agents.rows;
        [&rows.position, &rows.velocity, &rows.heading].map(|column| column.get(self.row))
    }

    pub(crate) fn true_velocity(self) -> Point<D> {
        let previous = self.state.agents.rows.previous.get(self.row);
        self.state.space.between(previous, self.point()) * (1.0 / self.state.settings.dt)
    }

    pub(super) fn point(self) -> Point<D> {
        self.state.agents.rows.position.get(self.row)
    }

    fn blended_point(self, blend: f32) -> Point<D> {
        let (space, previous) = (&self.state.space, self.state.agents.rows.previous.get(self.row));
        if blend < 1.0 {
            space.wrapped(previous + space.between(previous, self.point()) * blend.max(0.0))
        } else {
            self.point()
        }
    }
}

impl<const D: usize> Agent<'_, D>
where
    Dim<D>: Dimension<D>,
{
    /// Where it is.
    pub fn position(self) -> VecN<D> {
        self.point().to_glam()
    }

    /// Where to draw it: at 0 its position before the last step, and at 1 its position now.
    /// Across a wrap seam it goes the short way. [`Clock::blend`](crate::Clock::blend) gives the value.
    pub fn blended_position(self, blend: f32) -> VecN<D> {
        self.blended_point(blend).to_glam()
    }

    /// The points that its orders send it to, in turn: its waypoints, and its own slot in a formation.
    pub fn stops(self) -> Vec<VecN<D>> {
        self.stop_points().map(Point::to_glam).collect()
    }

    /// How it really moved in the last step, for each second: its velocity with what pushes, knocks
    /// and walls made of it. Pace a walk animation by this. It is zero after a spawn or a teleport.
    pub fn motion(self) -> VecN<D> {
        self.true_velocity().to_glam()
    }

    /// The velocity that it moves at under its own power. [`motion`](Self::motion) has pushes too.
    pub fn velocity(self) -> VecN<D> {
        self.state.agents.rows.velocity.get(self.row).to_glam()
    }

    /// The unit vector that it faces along, which it keeps when it stands still.
    pub fn direction(self) -> VecN<D> {
        self.state.agents.rows.heading.get(self.row).to_glam()
    }
}

impl<const D: usize> fmt::Debug for Agent<'_, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [position, velocity, _] = self.vectors();
        f.debug_struct("Agent")
            .field("id", &self.id())
            .field("position", &position.0)
            .field("velocity", &velocity.0)
            .field("heading", &self.heading())
            .finish_non_exhaustive()
    }
}

/// One agent as a GPU wants it. The layout is fixed: 32 bytes, in 2D too, where z is zero.
#[derive(Debug, Clone, Copy, PartialEq, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    /// The blended position.
    pub position: [f32; 3],
    /// The radius of its body, or zero.
    pub radius: f32,
    /// The unit vector that it faces along.
    pub direction: [f32; 3],
    /// The [`KindId::index`] of its kind.
    pub kind: u16,
    /// Its team.
    pub team: u16,
}

/// The engine's own columns, one slice an axis, with no copy.
///
/// The rows are in no particular order, and the order differs between steps and between machines.
/// Read them beside [`ids`](Self::ids).
#[derive(Debug, Clone, Copy)]
pub struct Columns<'w, const D: usize>(&'w World<D>);

impl<'w, const D: usize> Columns<'w, D> {
    /// The agent in each row.
    pub fn ids(self) -> impl ExactSizeIterator<Item = AgentId> + 'w {
        let state = &self.0.state;
        state.agents.rows.slot[..state.agents.rows.len()]
            .iter()
            .map(|&slot| state.agents.registry.id(slot))
    }

    /// Positions.
    pub fn positions(self) -> [&'w [f32]; D] {
        self.live(self.0.state.agents.rows.position.axes())
    }

    /// Velocities.
    pub fn velocities(self) -> [&'w [f32]; D] {
        self.live(self.0.state.agents.rows.velocity.axes())
    }

    /// The unit vectors that the agents face along.
    pub fn directions(self) -> [&'w [f32]; D] {
        self.live(self.0.state.agents.rows.heading.axes())
    }

    /// With [`Index::Tiles`](crate::Index::Tiles), each run of this many rows is one tile of the tree.
    #[doc(hidden)]
    pub fn tile_len(self) -> Option<usize> {
        self.0.pipeline.index().orders_rows().then(|| self.0.pipeline.isa.width())
    }

    fn live(self, axes: [&'w [f32]; D]) -> [&'w [f32]; D] {
        axes.map(|axis| &axis[..self.0.len()])
    }
}

impl<const D: usize> World<D> {
    /// One agent.
    pub fn agent(&self, id: AgentId) -> Result<Agent<'_, D>> {
        Ok(Agent { state: &self.state, row: self.row(id)? })
    }

    /// Every agent, in id order.
    pub fn agents(&self) -> impl Iterator<Item = Agent<'_, D>> + Clone {
        self.state.agents.registry.rows().map(|row| Agent { state: &self.state, row })
    }

    /// The raw columns: the fastest way to read everybody, when the order does not matter.
    pub fn columns(&self) -> Columns<'_, D> {
        Columns(self)
    }

    /// Replaces the contents of `out` with every agent in id order, at its
    /// [`blended_position`](Agent::blended_position). `bytemuck::cast_slice(out)` gives the bytes.
    pub fn write_instances(&self, blend: f32, out: &mut Vec<Instance>) {
        out.clear();
        out.reserve(self.len());
        out.extend(self.agents().map(|agent| agent.instance(blend)));
    }
}
