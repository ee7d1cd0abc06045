//! Finding room for one more body.

use super::World;
use crate::agents::KindId;
use crate::error::{Result, check_vector};
use crate::exec::Call;
use crate::math::{Dim, Dimension, Point, VecN, Vector};

impl<const D: usize> World<D>
where
    Dim<D>: Dimension<D>,
{
    /// The nearest place to `point` where a body of this kind overlaps no other, no wall and no gate, for
    /// spawning or unloading. It tries rings in the xy plane, half a radius apart at first, out to
    /// about a thousand radii.
    pub fn free_spot(&self, kind: KindId, point: impl Into<[f32; D]>) -> Result<Option<VecN<D>>> {
        let _call = self.begin(Call::Queries);
        let (state, point) = (&self.state, point.into());
        let (radius, layers) = self.kind(kind).map(|kind| (kind.radius, kind.layers))?;
        check_vector("point", &point)?;
        let walls = state.level.walls_of_all_teams(kind.0.into());
        let largest = state.present().map(|kind| kind.body.radius).fold(0.0, f32::max);
        let is_free = |spot: Point<D>| {
            let mut free = state.space.admits(spot) && walls.has_room(spot.solid());
            if free && radius > 0.0 {
                self.visit_near(spot, radius + largest, |row| {
                    let other = &state.kinds[state.agents.rows.kind[row] as usize];
                    let solid = other.radius > 0.0 && other.layers & layers != 0;
                    free &= !solid
                        || state.space.between(spot, state.agents.rows.position.get(row)).length()
                            >= radius + other.radius;
                });
            }
            free
        };
        let point = state.space.nearest_inside(Vector(point)).solid();
        let centre = Point::of_solid(walls.sides(point).nearest_to(point));
        let rings = std::iter::successors(Some(0.0_f32), |ring| {
            Some(ring + (0.5 * radius).max(ring / 32.0))
        })
        .take(if radius > 0.0 { 170 } else { 1 });
        let spots = rings.flat_map(|ring| {
            let count = (ring * 13.0 / radius).clamp(1.0, 400.0) as u32 | 1;
            (0..count).map(move |place| {
                centre
                    + crate::math::angle::direction(
                        std::f32::consts::TAU * place as f32 / count as f32,
                    ) * ring
            })
        });
        Ok(spots
            .map(|spot| state.space.wrapped(spot))
            .find(|&spot| is_free(spot))
            .map(Point::to_glam))
    }
}
