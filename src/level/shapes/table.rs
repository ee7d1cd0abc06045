//! The obstacles of a world, and the index of their pieces.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::ops::ControlFlow;

use glam::Vec3;

use super::tree::Tree;
use super::{Bounds, Building, Hit, Obstacle, ObstacleId, Piece, skin_at};
use crate::agents::Teams;
use crate::codec::{Fault, Sink, Walk, check_count, load, require};
use crate::error::{Error, Result};
use crate::limits;
use crate::math::{Point, Space};

#[derive(Clone, Default)]
pub(crate) struct Obstacles<const D: usize> {
    pub all: BTreeMap<ObstacleId, Building<D>>,
    pub added: u64,
    pub(in crate::level) solids: Solids,
}

impl<const D: usize> Walk for Obstacles<D> {
    fn walk(&self, out: &mut impl Sink) {
        let Self { all, added, solids: _ } = self;
        out.record(|out| {
            out.field("all", all);
            out.field("added", added);
        });
    }
}

// It comes back without its index.
load!([const D: usize] Obstacles<D>, |input| input.record(|input| {
    Ok(Self { all: input.field("all")?, added: input.field("added")?, solids: Solids::default() })
}));

/// The index. In a wrapped world, each obstacle is moved by whole periods to lie in the world.
#[derive(Clone, Default)]
pub(in crate::level) struct Solids {
    pieces: Tree<(Piece, ObstacleId)>,
    fills: Tree<Fill>,
    gates: BTreeMap<ObstacleId, Vec<u16>>,
    /// The owner of each that can be breached, and the seconds that it takes.
    breaches: BTreeMap<ObstacleId, (Option<u16>, f32)>,
    /// A copy of the world's, since nobody breaches an ally's wall.
    pub teams: Teams,
}

/// What lets an agent through some obstacles: its team's gates and, for a plan, what it may breach.
#[derive(Clone, Copy)]
pub(in crate::level) struct Access {
    pub team: u16,
    pub breaches: bool,
}

/// The inside of a polygon, or the outside of a mesh.
#[derive(Clone, Copy)]
struct Fill {
    id: ObstacleId,
    is_outside: bool,
}

/// What takes an obstacle into a wrapped world.
fn shift_of<const D: usize>(shape: &Obstacle<D>, space: &Space<D>) -> Vec3 {
    let centre = Point::<D>::of_solid(shape.extent().centre());
    (space.wrapped(centre) - centre).solid()
}

impl<const D: usize> Obstacles<D> {
    /// Makes the index of obstacles that have been loaded.
    pub fn revive(&mut self, space: &Space<D>) -> Result<(), Fault> {
        let all = Vec::from_iter(std::mem::take(&mut self.all));
        require(all.last().is_none_or(|(id, _)| id.0 < self.added), "an obstacle is too new")?;
        check_count(self.added)?;
        Ok(self.insert(all, space)?)
    }

    /// Adds all of these or, if one is refused, none.
    pub fn add(&mut self, new: &[Building<D>], space: &Space<D>) -> Result<Vec<ObstacleId>> {
        let ids = Vec::from_iter((self.added..).take(new.len()).map(ObstacleId));
        self.insert(ids.iter().copied().zip(new.iter().cloned()).collect(), space)?;
        self.added += new.len() as u64;
        Ok(ids)
    }

    fn insert(&mut self, new: Vec<(ObstacleId, Building<D>)>, space: &Space<D>) -> Result<()> {
        if self.all.len() + new.len() > limits::OBSTACLES {
            let remedy = format!("a world holds at most {}", limits::OBSTACLES);
            return Err(Error::invalid("obstacle", "one too many", remedy));
        }
        let (mut pieces, mut fills) = (Vec::new(), Vec::new());
        for &(id, ref building @ Building { ref shape, .. }) in &new {
            let (cut, shift) = (building.pieces()?, shift_of(shape, space));
            let is_outside = matches!(shape, Obstacle::Outside { .. });
            if is_outside && space.wraps() {
                let remedy = "a mesh has edges of its own, so use it in an open world";
                return Err(Error::invalid("boundary", "wrap", remedy));
            }
            pieces.extend(cut.into_iter().map(|piece| piece.shifted(shift)).map(|piece| {
                let Bounds { min, max } = piece.bounds();
                let flat = Bounds { min: min.with_z(0.0), max: max.with_z(0.0) };
                (if D == 2 { flat } else { Bounds { min, max } }, (piece, id))
            }));
            fills.extend(shape.fill().map(|fill| (fill.shifted(shift), Fill { id, is_outside })));
        }
        self.solids.pieces.insert(&pieces);
        self.solids.fills.insert(&fills);
        for (id, building) in new {
            let teams = building.open_to.clone();
            self.solids.breaches.extend(building.breach.map(|time| (id, (building.team, time))));
            self.all.insert(id, building);
            self.set_gate(id, teams);
        }
        Ok(())
    }

    pub fn get(&self, id: ObstacleId) -> Result<&Building<D>> {
        self.all.get(&id).ok_or_else(|| Error::invalid("obstacle", id.0, "it is not in this world"))
    }

    pub fn set_gate(&mut self, id: ObstacleId, mut teams: Vec<u16>) {
        teams.sort_unstable();
        teams.dedup();
        if teams.is_empty() {
            self.solids.gates.remove(&id);
        } else {
            self.solids.gates.insert(id, teams.clone());
        }
        self.all.entry(id).and_modify(|building| building.open_to = teams);
    }

    pub fn remove(&mut self, id: ObstacleId, space: &Space<D>) {
        let Some(Building { shape, .. }) = self.all.remove(&id) else { return };
        let within = shape.extent().shifted(shift_of(&shape, space));
        let within = within.grown(skin_at(within.min) + skin_at(within.max));
        self.solids.pieces.remove(within, &|(_, owner)| owner == id);
        self.solids.fills.remove(within, &|fill| fill.id == id);
        self.solids.gates.remove(&id);
        self.solids.breaches.remove(&id);
    }

    /// How far `point` is from an obstacle, and the way out from it, unless it has been removed.
    pub fn gap(&self, id: ObstacleId, point: Point<D>, space: &Space<D>) -> Option<Hit> {
        let shape = &self.all.get(&id)?.shape;
        let extent = shape.extent().shifted(shift_of(shape, space));
        let middle = Point::of_solid(extent.centre());
        let point = if space.wraps() { middle + space.between(middle, point) } else { point };
        let (point, nearest) = (point.solid(), Cell::new(None::<Hit>));
        let within = extent.grown(skin_at(extent.min) + skin_at(extent.max));
        let wanted = |bounds: Bounds| {
            let least = 0.999 * point.distance(point.clamp(bounds.min, bounds.max));
            bounds.overlaps(within)
                && nearest.get().is_none_or(|gap| least <= gap.distance.max(0.0))
        };
        let _ = self.solids.visit(None, &wanted, |_, piece, owner| {
            nearest.set(Hit::nearer(nearest.get(), (owner == id).then(|| piece.gap(point))));
            ControlFlow::Continue(())
        });
        nearest.get()
    }

    /// The seconds that it takes this team to break through an obstacle, if it may.
    pub fn seconds_to_breach(&self, id: ObstacleId, team: u32) -> Option<f32> {
        self.solids.seconds_to_breach(id, Access { team: team as u16, breaches: true })
    }
}

impl Solids {
    /// The box round all the pieces.
    #[inline]
    pub fn bounds(&self) -> Bounds {
        self.pieces.bounds
    }

    #[inline]
    pub fn admits(&self, id: ObstacleId, pass: Option<Access>) -> bool {
        pass.is_some_and(|pass| {
            self.gates.get(&id).is_some_and(|teams| teams.contains(&pass.team))
                || self.seconds_to_breach(id, pass).is_some()
        })
    }

    #[inline]
    pub fn seconds_to_breach(&self, id: ObstacleId, pass: Access) -> Option<f32> {
        let &(owner, seconds) = pass.breaches.then(|| self.breaches.get(&id))??;
        owner
            .is_none_or(|owner| self.teams.hostile(owner.into(), pass.team.into()))
            .then_some(seconds)
    }

    /// Those that can be breached.
    pub fn breachable(&self) -> impl Iterator<Item = ObstacleId> {
        self.breaches.keys().copied()
    }

    /// Shows `meet` each piece that this `pass` does not open, and whose box is `wanted`.
    #[inline]
    pub fn visit(
        &self,
        pass: Option<Access>,
        wanted: &impl Fn(Bounds) -> bool,
        mut meet: impl FnMut(Bounds, Piece, ObstacleId) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.pieces.visit(wanted, &mut |bounds, (piece, id)| match self.admits(id, pass) {
            true => ControlFlow::Continue(()),
            false => meet(bounds, piece, id),
        })
    }

    /// The newest polygon that has `point` inside, or mesh that has it outside, unless `pass` opens it.
    pub fn fill_at(&self, point: Vec3, pass: Option<Access>) -> Option<ObstacleId> {
        let (here, mut newest) = (Bounds::at(point), None);
        let _ = self.fills.visit(&|bounds| bounds.overlaps(here), &mut |bounds, fill| {
            let ray = Bounds { min: point, max: point.with_x(bounds.max.x) };
            let mut is_inside = fill.is_outside;
            let _ = self.visit(None, &|bounds| bounds.overlaps(ray), |_, piece, id| {
                is_inside ^= id == fill.id && lies_along_x(piece, point);
                ControlFlow::Continue(())
            });
            newest = newest.max(Some(fill.id).filter(|&id| is_inside && !self.admits(id, pass)));
            ControlFlow::Continue(())
        });
        newest
    }
}

/// Whether a ray from `point` along +x crosses an edge.
fn lies_along_x(piece: Piece, point: Vec3) -> bool {
    let Piece::Edge { from, to, .. } = piece else { return false };
    let [x, y, run, rise] = [(point.x, from.x), (point.y, from.y), (to.x, from.x), (to.y, from.y)]
        .map(|(a, b)| f64::from(a) - f64::from(b));
    (from.y > point.y) != (to.y > point.y) && x < run * y / rise
}
