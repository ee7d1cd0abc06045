//! The solid things that stand in a world, as the host gives them.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::outline::{self, Ring};
use super::piece::{Bounds, Piece, skin_at};
use crate::agents::check_box;
use crate::codec::{cases, record};
use crate::error::{Error, Result, check_amount, check_vector};
use crate::limits;
use crate::math::Vector;

/// Something solid, which agents go round and cannot enter or see through. A clone is cheap.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Obstacle<const D: usize> {
    /// See [`Obstacle::ball`].
    #[non_exhaustive]
    Ball {
        /// Its middle.
        centre: [f32; D],
        /// Its radius.
        radius: f32,
    },
    /// See [`Obstacle::cuboid`].
    #[non_exhaustive]
    Cuboid {
        /// Its lowest corner.
        min: [f32; D],
        /// Its highest corner.
        max: [f32; D],
    },
    /// See [`Obstacle::polygon`].
    #[non_exhaustive]
    Polygon {
        /// The corners of its outline, and then those of each hole.
        rings: Arc<Vec<Ring>>,
    },
    /// See [`Obstacle::fence`].
    #[non_exhaustive]
    Fence {
        /// Its corners, from one end to the other.
        points: Arc<Ring>,
    },
    /// See [`Obstacle::outside`].
    #[non_exhaustive]
    Outside {
        /// The corners of each polygon of open ground.
        polygons: Arc<Vec<Ring>>,
    },
}

cases!([const D: usize] Obstacle<D> {
    "ball" => Ball { centre, radius },
    "cuboid" => Cuboid { min, max },
    "polygon" => Polygon { rings },
    "fence" => Fence { points },
    "outside" => Outside { polygons },
});

/// An obstacle, and who may pass or break through it. A plain [`Obstacle`] converts into one.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Building<const D: usize> {
    /// Its shape.
    pub shape: Obstacle<D>,
    /// The teams for which it is not there. With any, it is a gate.
    pub open_to: Vec<u16>,
    /// Its owner. Without one, every team is hostile to it.
    pub team: Option<u16>,
    /// The seconds that it takes to break through. With this, hostile units on
    /// [`attack_move`](crate::Order::attack_move) plan through it if that is quicker than going round.
    pub breach: Option<f32>,
}

record!([const D: usize] Building<D> { shape, open_to, team, breach });

impl<const D: usize> Building<D> {
    setters! { team: u16, breach: f32 }

    /// Accepts it as a world would.
    pub(crate) fn validate(&self) -> Result<()> {
        self.pieces().map(drop)
    }

    /// Checks it, and cuts it into convex pieces.
    pub(in crate::level) fn pieces(&self) -> Result<Vec<Piece>> {
        check_amount("breach", self.breach.unwrap_or(0.0)).and(self.shape.pieces())
    }
}

impl<const D: usize> From<Obstacle<D>> for Building<D> {
    fn from(shape: Obstacle<D>) -> Self {
        Self { shape, open_to: Vec::new(), team: None, breach: None }
    }
}

fn ring(points: impl IntoIterator<Item = impl Into<[f32; 2]>>) -> Ring {
    points.into_iter().map(Into::into).collect()
}

impl<const D: usize> Obstacle<D> {
    /// A disc in 2D, and a sphere in 3D.
    pub fn ball(centre: impl Into<[f32; D]>, radius: f32) -> Self {
        Self::Ball { centre: centre.into(), radius }
    }

    /// A box whose sides lie along the axes.
    pub fn cuboid(min: impl Into<[f32; D]>, max: impl Into<[f32; D]>) -> Self {
        Self::Cuboid { min: min.into(), max: max.into() }
    }

    /// A polygon for a 2D world, with its corners in either order. It may be concave. Where its
    /// outline crosses itself, all that the outline winds round is solid.
    pub fn polygon(corners: impl IntoIterator<Item = impl Into<[f32; 2]>>) -> Self {
        Self::Polygon { rings: Arc::new(vec![ring(corners)]) }
    }

    /// A [`polygon`](Self::polygon) with open ground inside it, such as a wall round a yard.
    pub fn polygon_with_holes<P: Into<[f32; 2]>>(
        corners: impl IntoIterator<Item = P>,
        holes: impl IntoIterator<Item = impl IntoIterator<Item = P>>,
    ) -> Self {
        let rings = std::iter::once(ring(corners)).chain(holes.into_iter().map(ring));
        Self::Polygon { rings: Arc::new(rings.collect()) }
    }

    /// A wall of no thickness through these points, for a 2D world.
    pub fn fence(points: impl IntoIterator<Item = impl Into<[f32; 2]>>) -> Self {
        Self::Fence { points: Arc::new(ring(points)) }
    }

    /// All of a 2D world that a navigation mesh leaves out. Each polygon lists its corners by their
    /// places in `vertices`, in either order. Polygons may overlap, and need not share vertices.
    pub fn outside(
        vertices: &[[f32; 2]],
        polygons: impl IntoIterator<Item = impl IntoIterator<Item = u32>>,
    ) -> Result<Self> {
        let vertex = |place: u32| {
            vertices.get(place as usize).copied().ok_or_else(|| {
                let remedy = format!("there are {} vertices, counted from 0", vertices.len());
                Error::invalid("polygons", format!("vertex {place}"), remedy)
            })
        };
        let polygons =
            polygons.into_iter().map(|corners| corners.into_iter().map(vertex).collect());
        Ok(Self::Outside { polygons: Arc::new(polygons.collect::<Result<_>>()?) })
    }

    /// Makes it a gate, through which these teams walk and see.
    pub fn open_to(self, teams: impl IntoIterator<Item = u16>) -> Building<D> {
        Building { open_to: teams.into_iter().collect(), ..self.into() }
    }

    /// Makes it a building of this team.
    pub fn team(self, team: u16) -> Building<D> {
        Building::from(self).team(team)
    }

    /// Makes it a building through which enemies can break in so many `seconds`.
    pub fn breach(self, seconds: f32) -> Building<D> {
        Building::from(self).breach(seconds)
    }

    /// The lowest and the highest corner of the box round it, or round the open ground of a mesh.
    pub fn bounds(&self) -> [[f32; D]; 2] {
        let Bounds { min, max } = self.extent();
        [min, max].map(|corner| std::array::from_fn(|axis| corner[axis]))
    }

    /// The edges of a 2D obstacle, for drawing: closed rings that do not cross, with
    /// what is solid on their left. A fence's ring goes out and back. A ball has none.
    pub fn outlines(&self) -> Vec<Vec<[f32; 2]>> {
        match self {
            _ if self.check().is_err() => Vec::new(),
            Self::Ball { .. } => Vec::new(),
            Self::Cuboid { .. } => vec![self.extent().corners().map(Into::into).into()],
            Self::Polygon { rings } => outline::of_polygon(rings),
            Self::Fence { points } => outline::of_fence(points),
            Self::Outside { polygons } => outline::round_mesh(polygons),
        }
    }

    /// The key that gives it in a scenario, and the points that it was given.
    fn given(&self) -> (&'static str, &[Ring]) {
        match self {
            Self::Ball { .. } => ("centre", &[]),
            Self::Cuboid { .. } => ("min", &[]),
            Self::Polygon { rings } => ("polygon", rings),
            Self::Fence { points } => ("fence", std::slice::from_ref(points)),
            Self::Outside { polygons } => ("polygons", polygons),
        }
    }

    pub(crate) fn extent(&self) -> Bounds {
        match *self {
            Self::Ball { centre, radius } => Bounds::at(Vector(centre).solid()).grown(radius),
            Self::Cuboid { min, max } => {
                Bounds { min: Vector(min).solid(), max: Vector(max).solid() }
            }
            _ => {
                let corners = self.given().1.iter().flatten();
                Bounds::round(corners.map(|&corner| Vec2::from(corner).extend(0.0)))
            }
        }
    }

    /// The box outside which it covers nobody.
    pub(crate) fn reach(&self) -> Bounds {
        self.fill().unwrap_or(self.extent())
    }

    fn check(&self) -> Result<()> {
        let (key, rings) = self.given();
        let corners = rings.iter().map(Vec::len).sum::<usize>();
        match *self {
            Self::Ball { centre, radius } => {
                check_vector("centre", &centre).and(check_amount("radius", radius))
            }
            Self::Cuboid { min, max } => check_box(Vector(min), Vector(max)),
            _ if D != 2 => Err(Error::invalid(key, "given in 3D", "use balls and boxes there")),
            _ if corners > limits::CORNERS => {
                let remedy = format!("one obstacle has at most {}", limits::CORNERS);
                Err(Error::invalid(key, format!("{corners} corners"), remedy))
            }
            _ => rings.iter().flatten().try_for_each(|corner| check_vector(key, corner)),
        }
    }

    fn pieces(&self) -> Result<Vec<Piece>> {
        self.check()?;
        let pieces = match *self {
            Self::Ball { centre, radius } => {
                vec![Piece::Ball { centre: Vector(centre).solid(), radius }]
            }
            Self::Cuboid { .. } if D == 2 => vec![Piece::upright(self.extent())],
            Self::Cuboid { .. } => vec![Piece::Block(self.extent())],
            _ => self.outlines().iter().flat_map(|ring| Piece::edges(ring)).collect(),
        };
        let remedy = match self {
            _ if !pieces.is_empty() => return Ok(pieces),
            Self::Fence { .. } => "give at least 2 different points",
            _ => "give at least 3 corners that are not in one line, or use a fence for a thin wall",
        };
        Err(Error::invalid(self.given().0, "a shape of no size", remedy))
    }

    /// How far `point` is from it. Inside a polygon, that is the distance to its nearest edge.
    pub(crate) fn distance_to(&self) -> impl Fn(Vec3) -> f32 + use<D> {
        let pieces = self.pieces().unwrap_or_default();
        move |point| {
            pieces.iter().map(|piece| piece.gap(point).distance).fold(f32::INFINITY, f32::min)
        }
    }

    /// Points all round it in the xy plane, at `distance` from it and about `pace` apart.
    pub(crate) fn ring(&self, distance: f32, pace: f32) -> Vec<Vec2> {
        /// A vast outline is sampled more coarsely.
        const MOST_POINTS: f32 = 2048.0;
        let spans = Vec::from_iter(self.pieces().into_iter().flatten().flat_map(Piece::outline));
        let length = spans.iter().map(|span| span.length_at(distance)).sum::<f32>();
        let Bounds { min, max } = self.extent().grown(distance);
        let pace = pace.max(length / MOST_POINTS).max(4.0 * (skin_at(min) + skin_at(max)));
        let mut points = Vec::new();
        spans.into_iter().for_each(|span| span.sample(distance, pace, &mut points));
        points
    }

    /// The box outside which no point is inside it, if its pieces are only its edges.
    pub(super) fn fill(&self) -> Option<Bounds> {
        match self {
            Self::Polygon { .. } => Some(self.extent()),
            Self::Outside { .. } => Some(Bounds::at(Vec3::ZERO).grown(2.0 * limits::MAGNITUDE)),
            Self::Ball { .. } | Self::Cuboid { .. } | Self::Fence { .. } => None,
        }
    }
}
