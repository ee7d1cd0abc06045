//! Routes that may go through hostile buildings, at the cost of the time that it takes to break in.

use std::ops::ControlFlow::Continue;

use glam::Vec2;

use super::ledger::Key;
use super::{Request, Routes};
use crate::level::footing::Footing;
use crate::level::lattice::Node;
use crate::level::shapes::ObstacleId;
use crate::level::tolls::Tolls;
use crate::level::whole::Level;

/// A building to break through, and the place to make for in front of it.
#[derive(Clone, Copy)]
pub(crate) struct Breach {
    pub building: ObstacleId,
    pub front: Vec2,
}

/// What a search has to say about the way to a goal.
#[derive(Clone, Copy, Default)]
pub(crate) struct Advice {
    /// The first building on the quickest way.
    pub breach: Option<Breach>,
    /// Whether an edit has come since the search began. Then a better one is under way.
    pub is_stale: bool,
}

impl<const D: usize> Level<D> {
    /// For a unit `of` a kind and a team, which was sent to a `given` point and has room at `goal`.
    /// There is none until the search that it `requests` has got to it.
    /// The fronts of one wall are a `pitch` apart, so that a group shares few.
    pub fn advice(
        &self,
        routes: &Routes,
        of: [u32; 2],
        [here, goal, given]: [Vec2; 3],
        pitch: f32,
        requests: &mut Vec<Request>,
    ) -> Option<Advice> {
        let (Some(footing), Some(tolls)) = (self.siege_footing(of), self.tolls(of)) else {
            return Some(Advice::default());
        };
        // A building is in the way of a point inside it, but not of one that is merely beside it.
        let is_covered = |footing: &Footing<'_>| footing.walls.covers(given.extend(0.0));
        let goal = if is_covered(&tolls.footing) && !is_covered(&footing) {
            given
        } else {
            let outside = tolls.lattice.node_at(&tolls.footing.walls, goal);
            outside.map_or(goal, |node| footing.frame.point(node))
        };
        let lattice = footing.lattice();
        let ends = [here, goal].map(|point| lattice.node_at(&footing.walls, point));
        let [Some(node), Some(root)] = ends else { return Some(Advice::default()) };
        if lattice.region(node) != lattice.region(root) {
            return Some(Advice::default());
        }
        let key = Key::new(footing.footprint, root, []);
        let search = routes.search_for(&key).filter(|search| search.field.settled(node).is_some());
        let wanted = search.is_none_or(|search| search.is_stale).then_some(node.into());
        requests.push(Request { key, of: footing.of, wanted, shared: true });

        let search = search?;
        let mut nodes = search.field.descent(node).map(|(node, _)| node);
        let mut last = nodes.next()?;
        let breach = nodes.find_map(|next| {
            let step = [std::mem::replace(&mut last, next), next];
            let building = tolls.entered(step)?.0;
            Some(Breach { building, front: front(&tolls, building, step[0], pitch) })
        });
        Some(Advice { breach, is_stale: search.is_stale })
    }
}

/// The place before a `building` that serves those whose ways go into it near this `node`.
fn front(tolls: &Tolls<'_>, building: ObstacleId, node: Node, pitch: f32) -> Vec2 {
    let Footing { walls, frame, .. } = tolls.footing;
    let (entry, reach) = (frame.point(node), walls.radius + 4.0 * frame.cell);
    let mut nearest = None;
    let _ = walls.along([entry.extend(0.0); 2], reach, |piece, id| {
        let found = (piece.gap(entry.extend(0.0)), piece.bounds());
        if id == Some(building) && nearest.is_none_or(|(gap, _)| found.0.is_before(gap)) {
            nearest = Some(found);
        }
        Continue(())
    });
    let Some((gap, face)) = nearest else { return entry };
    let along = gap.normal.truncate().perp();
    let aside = (entry - face.centre().truncate()).dot(along);
    let moved = entry + along * (libm::roundf(aside / pitch) * pitch - aside);
    let shared = tolls.lattice.node_at(&walls, moved).map(|node| frame.point(node));
    shared.filter(|&shared| walls.passes(entry, shared)).unwrap_or(entry)
}
