//! Reading agents: one at a time, all in id order, or as raw columns.

use std::fmt;

use bytemuck::{Pod, Zeroable};

use super::World;
use crate::agents::{AgentId, KindId, Memory, Scale, Status};
use crate::error::Result;
use crate::math::{Dim, Dimension, Point, VecN, angle};
use crate::orders::{Order, OrderId, Unit};
use crate::state::State;

/// A view of one agent.
#[derive(Clone, Copy)]
pub struct Agent<'w, const D: usize> {
    pub(super) state: &'w State<D>,
    pub(super) row: usize,
}

impl<'w, const D: usize> Agent<'w, D> {
    /// Its id.
    pub fn id(self) -> AgentId {
        self.state.registry.id(self.state.rows.slot[self.row])
    }

    /// Its kind.
    pub fn kind(self) -> KindId {
        KindId(self.state.rows.kind[self.row] as u16)
    }

    /// Its team.
    pub fn team(self) -> u16 {
        self.state.rows.team[self.row] as u16
    }

    /// The number that the host gave it.
    pub fn tag(self) -> u64 {
        self.state.registry.tag(self.state.rows.slot[self.row])
    }

    /// The length of its velocity.
    pub fn speed(self) -> f32 {
        self.state.rows.velocity.get(self.row).length()
    }

    /// The angle of its [`direction`](Self::direction) about z, in radians from -π to π.
    pub fn heading(self) -> f32 {
        angle::of(self.state.rows.heading.get(self.row))
    }

    /// The radius of its body, or zero.
    pub fn radius(self) -> f32 {
        self.state.tuning(self.row).body.radius
    }

    /// What is left of the order in hand, then the orders that wait. A move shows the agent's own goal.
    pub fn orders(self) -> impl Iterator<Item = (OrderId, Order<D>)> + 'w {
        self.unit().into_iter().flat_map(Unit::orders)
    }

    /// The agent that it has locked on to.
    pub fn target(self) -> Option<AgentId> {
        self.unit()?.lock.target.filter(|&target| self.state.registry.row(target).is_ok())
    }

    /// The factors on its limits.
    pub fn scale(self) -> Scale {
        self.unit().map(Unit::scale).unwrap_or_default()
    }

    /// What the custom rule at this `place` in its kind's list keeps for it.
    pub fn memory(self, place: usize) -> Memory {
        self.state.registry.memory(place, self.state.rows.slot[self.row])
    }

    /// Whether it is at rest and costs nothing, until it is touched, ordered or edited.
    pub fn is_asleep(self) -> bool {
        self.state.status(self.row).has(Status::ASLEEP)
    }

    pub(super) fn unit(self) -> Option<&'w Unit<D>> {
        self.state.units.get(self.row).map(Box::as_ref)
    }

    /// Its position, velocity and direction.
    pub(crate) fn vectors(self) -> [Point<D>; 3] {
        let rows = &self.state.rows;
        [&rows.position, &rows.velocity, &rows.heading].map(|column| column.get(self.row))
    }

    pub(super) fn point(self) -> Point<D> {
        self.state.rows.position.get(self.row)
    }

    fn blended_point(self, blend: f32) -> Point<D> {
        let (space, previous) = (&self.state.space, self.state.rows.previous.get(self.row));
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

    /// Its velocity.
    pub fn velocity(self) -> VecN<D> {
        self.state.rows.velocity.get(self.row).to_glam()
    }

    /// The unit vector that it faces along, which it keeps when it stands still.
    pub fn direction(self) -> VecN<D> {
        self.state.rows.heading.get(self.row).to_glam()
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
        state.rows.slot[..state.rows.len()].iter().map(|&slot| state.registry.id(slot))
    }

    /// Positions.
    pub fn positions(self) -> [&'w [f32]; D] {
        self.live(self.0.state.rows.position.axes())
    }

    /// Velocities.
    pub fn velocities(self) -> [&'w [f32]; D] {
        self.live(self.0.state.rows.velocity.axes())
    }

    /// The unit vectors that the agents face along.
    pub fn directions(self) -> [&'w [f32]; D] {
        self.live(self.0.state.rows.heading.axes())
    }

    /// With [`Index::Tiles`](crate::Index::Tiles), each run of this many rows is one tile of the tree.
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
        Ok(Agent { state: &self.state, row: self.state.registry.row(id)? })
    }

    /// Every agent, in id order.
    pub fn agents(&self) -> impl Iterator<Item = Agent<'_, D>> + Clone {
        self.state.registry.rows().map(|row| Agent { state: &self.state, row })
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
        out.extend(self.agents().map(|agent| Instance {
            position: agent.blended_point(blend).padded(),
            radius: agent.radius(),
            direction: self.state.rows.heading.get(agent.row).padded(),
            kind: agent.kind().0,
            team: agent.team(),
        }));
    }

    /// Changes the number that the engine keeps for the host.
    pub fn set_tag(&mut self, id: AgentId, tag: u64) -> Result<()> {
        let slot = self.state.rows.slot[self.state.registry.row(id)?];
        self.state.registry.set_tag(slot, tag);
        Ok(())
    }
}
