//! The three indexes behind one interface.

use super::candidates::{Candidates, Drift, Reach, Scene, Span};
use super::finder::Finder;
use super::kd_tree::KdTree;
use super::tiles::{Kept, Tiles, Wear};
use crate::agents::point_at;
use crate::exec::Crew;

/// How neighbours are found. Every index is exact and gives the same bits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Index {
    /// Rows kept in kd-tree order and searched a SIMD tile at a time. The fastest.
    #[default]
    Tiles,
    /// A fresh kiddo tree each step, and one radius query an agent.
    Kiddo,
    /// Every pair. For checking the others.
    Brute,
}

names!(Index as "index" { Tiles = "tiles", Kiddo = "kiddo", Brute = "brute" });

pub(crate) enum SpatialIndex<const D: usize> {
    Tiles(Box<Tiles<D>>),
    /// The tree, and the largest radius in it.
    Kiddo(Box<KdTree<D>>, f32),
    Brute,
}

impl<const D: usize> SpatialIndex<D> {
    pub fn new(index: Index) -> Self {
        match index {
            Index::Tiles => Self::Tiles(Box::default()),
            Index::Kiddo => Self::Kiddo(Box::default(), 0.0),
            Index::Brute => Self::Brute,
        }
    }

    pub fn sort(&self) -> Index {
        match self {
            Self::Tiles(_) => Index::Tiles,
            Self::Kiddo(..) => Index::Kiddo,
            Self::Brute => Index::Brute,
        }
    }

    /// Another of the same sort, with nobody in it.
    pub fn blank(&self) -> Self {
        Self::new(self.sort())
    }

    /// Follows the agents to where they are now.
    ///
    /// The index may ask for the rows in a new order. The caller then moves row `order[i]` to
    /// row `i`, and calls this again.
    pub fn update(
        &mut self,
        scene: Scene<'_, D>,
        drift: Drift<'_, D>,
        crew: Crew,
    ) -> Option<&[u32]> {
        match self {
            Self::Tiles(tiles) => return tiles.update(scene, drift, crew),
            Self::Kiddo(tree, largest) => {
                *largest = scene
                    .radii
                    .map_or(0.0, |radii| radii[..scene.len].iter().copied().fold(0.0, f32::max));
                **tree =
                    KdTree::new((0..scene.len).map(|row| point_at(&scene.positions, row)), crew);
            }
            Self::Brute => {}
        }
        None
    }

    pub fn wear(&self) -> Wear {
        if let Self::Tiles(tiles) = self { tiles.wear() } else { Wear::default() }
    }

    /// Takes up other rows, whose order has this `wear`.
    pub fn adopt(&mut self, wear: Wear) {
        if let Self::Tiles(tiles) = self {
            tiles.adopt(wear);
        }
    }

    /// Whether rows that are near in memory are near in space.
    pub fn orders_rows(&self) -> bool {
        matches!(self, Self::Tiles(_))
    }

    /// Lists the candidates of the block that starts at row `first`, given each tile's reach.
    pub fn find(&self, scene: Scene<'_, D>, first: usize, reach: &[Reach], finder: &mut Finder<D>) {
        finder.found.clear();
        let (Candidates { list, spans, .. }, seam) = (&mut finder.found, [scene.space.wraps(); D]);
        match self {
            Self::Tiles(tiles) => tiles.find(scene, first, reach, finder),
            Self::Kiddo(tree, largest) => {
                let width = scene.isa.width();
                let mut found = Vec::new();
                for (start, reach) in (first..).step_by(width).zip(reach) {
                    found.clear();
                    for row in (start..scene.len).take(width).filter(|row| {
                        reach.longest() >= 0.0 && reach.lanes >> (row - start) & 1 == 1
                    }) {
                        let centre = point_at(&scene.positions, row);
                        let radius =
                            reach.longest() + scene.radii.map_or(0.0, |radii| radii[row] + largest);
                        tree.around(scene.space, centre, radius, |row| found.push(row));
                    }
                    found.sort_unstable();
                    found.dedup();
                    spans.push(Span::new(list.len, [list.extend(found.iter().copied()); 3], seam));
                }
            }
            Self::Brute => {
                let all = Span::new(0, [list.extend(0..scene.len as u32); 3], seam);
                let span = |reach: &Reach| if reach.longest() >= 0.0 { all } else { Span::EMPTY };
                spans.extend(reach.iter().map(span));
            }
        }
    }

    /// The same for a block that asks in every step. It is answered from what it has `kept`, or else
    /// in `fresh`.
    pub fn recall<'a>(
        &self,
        scene: Scene<'_, D>,
        first: usize,
        reach: &[Reach],
        kept: Option<&'a mut Kept<D>>,
        (finder, fresh): (&mut Finder<D>, &'a mut Candidates<D>),
    ) -> &'a mut Candidates<D> {
        match (self, kept) {
            (Self::Tiles(tiles), Some(kept)) => {
                if tiles.renew(scene, first, reach, kept, finder) {
                    return &mut kept.candidates;
                }
            }
            _ => self.find(scene, first, reach, finder),
        }
        std::mem::swap(fresh, &mut finder.found);
        fresh
    }
}
