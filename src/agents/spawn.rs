//! Descriptions of agents to be added.

use super::{AgentId, KindId, Row};
use crate::codec::record;
use crate::error::{Error, Result, check_amount, check_angle, check_vector};
use crate::math::random::{Purpose, Random};
use crate::math::{Point, Space, Vector, angle};

/// An agent to spawn. It faces along its velocity, or +x when it has none, unless told otherwise.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Spawn<const D: usize> {
    /// Its kind.
    pub kind: KindId,
    /// Where it starts.
    pub position: [f32; D],
    /// Its starting velocity.
    pub velocity: [f32; D],
    /// Its starting heading, if it is given one.
    pub heading: Option<f32>,
    /// Its team.
    pub team: u16,
    /// A number that the engine keeps for the host.
    pub tag: u64,
}

record!([const D: usize] Spawn<D> { kind, position, velocity, heading, team, tag });

impl<const D: usize> Spawn<D> {
    /// An agent of `kind`, at rest at `position`.
    pub fn new(kind: KindId, position: impl Into<[f32; D]>) -> Self {
        Self { kind, position: position.into(), velocity: [0.0; D], heading: None, team: 0, tag: 0 }
    }

    /// Sets the starting velocity.
    #[must_use]
    pub fn velocity(self, velocity: impl Into<[f32; D]>) -> Self {
        Self { velocity: velocity.into(), ..self }
    }

    /// Sets the starting heading, in radians from +x toward +y. In 3D the agent still climbs or
    /// dives as its velocity does.
    #[must_use]
    pub fn heading(self, radians: f32) -> Self {
        Self { heading: Some(radians), ..self }
    }

    /// Sets the team. Default: 0.
    #[must_use]
    pub fn team(self, team: u16) -> Self {
        Self { team, ..self }
    }

    /// Sets a number that the engine keeps for the host, such as an entity. Default: 0.
    #[must_use]
    pub fn tag(self, tag: u64) -> Self {
        Self { tag, ..self }
    }

    pub(crate) fn to_row(self, space: &Space<D>) -> Result<Row<D>> {
        let position = check_position("position", Vector(self.position), space)?;
        check_vector("velocity", &self.velocity)?;
        let velocity = Vector(self.velocity);
        let mut heading = velocity.direction_or(Point::flat(1.0, 0.0));
        if let Some(radians) = self.heading {
            check_angle("heading", radians)?;
            let level = if D == 2 { 1.0 } else { heading.left().length() };
            heading.0[..2].copy_from_slice(&(angle::direction::<2>(radians) * level).0);
        }
        let (kind, team) = (self.kind.0.into(), self.team.into());
        Ok(Row { position, velocity, heading, kind, team })
    }
}

/// Accepts a place where an agent can stand, and wraps it into a wrapped world.
pub(crate) fn check_position<const D: usize>(
    setting: &'static str,
    position: Point<D>,
    space: &Space<D>,
) -> Result<Point<D>> {
    check_vector(setting, &position.0)?;
    match space.size {
        Some(size) if !space.admits(position) => {
            let remedy = format!("keep it within the world's `size` of {:?}", size.0);
            Err(Error::invalid(setting, format!("{:?}", position.0), remedy))
        }
        _ => Ok(space.wrapped(position)),
    }
}

/// Agents to spawn at random places. Each one's place depends on the world's seed and its own id.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Scatter<const D: usize> {
    /// Their kind.
    pub kind: KindId,
    /// How many there are.
    pub count: usize,
    region: Option<(Point<D>, Point<D>)>,
    speed: f32,
    heading: Option<f32>,
    /// Their team.
    pub team: u16,
}

record!([const D: usize] Scatter<D> { kind, count, region, speed, heading, team });

impl<const D: usize> Scatter<D> {
    /// `count` agents of `kind`, at rest, all over the world.
    pub fn new(kind: KindId, count: usize) -> Self {
        Self { kind, count, region: None, speed: 0.0, heading: None, team: 0 }
    }

    /// Keeps them within a box. A world without a size needs one.
    #[must_use]
    pub fn within(self, min: impl Into<[f32; D]>, max: impl Into<[f32; D]>) -> Self {
        Self { region: Some((Vector(min.into()), Vector(max.into()))), ..self }
    }

    /// Starts each at this speed, in a random direction.
    #[must_use]
    pub fn speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// Gives them all one heading, in radians, and sends them that way in place of a random one.
    #[must_use]
    pub fn heading(self, radians: f32) -> Self {
        Self { heading: Some(radians), ..self }
    }

    /// Sets the team. Default: 0.
    #[must_use]
    pub fn team(self, team: u16) -> Self {
        Self { team, ..self }
    }

    /// Checks the settings, and returns the box to fill.
    pub(crate) fn region(
        &self,
        space: &Space<D>,
        whole: Option<(Point<D>, Point<D>)>,
    ) -> Result<(Point<D>, Point<D>)> {
        check_amount("speed", self.speed)?;
        check_angle("heading", self.heading.unwrap_or(0.0))?;
        let Some((min, max)) = self.region.or(whole) else {
            let remedy = "give a box with `min` and `max`, or give the world a `size`";
            return Err(Error::invalid("max", "missing", remedy));
        };
        check_position("min", min, space)?;
        check_position("max", max, space)?;
        check_box(min, max)?;
        Ok((min, max))
    }

    pub(crate) fn draw(
        &self,
        (min, max): (Point<D>, Point<D>),
        seed: u64,
        id: AgentId,
        has_room: impl Fn(Point<D>) -> bool,
    ) -> Spawn<D> {
        let mut random = Random::new(seed, Purpose::Scatter, id.0);
        let mut draws = std::iter::repeat_with(|| {
            Vector(std::array::from_fn(|axis| {
                (min[axis] + (max[axis] - min[axis]) * random.unit()).clamp(min[axis], max[axis])
            }))
        });
        let position = draws
            .by_ref()
            .take(200)
            .find(|&point| has_room(point))
            .or_else(|| draws.next())
            .unwrap_or(min)
            .0;
        let direction = self.heading.map_or_else(|| random.direction(), angle::direction);
        let velocity = if self.speed > 0.0 { direction * self.speed } else { Point::ZERO };
        let spawn = Spawn::new(self.kind, position).team(self.team);
        Spawn { velocity: velocity.0, heading: self.heading, ..spawn }
    }
}

/// Accepts the corners of a box.
pub(crate) fn check_box<const D: usize>(min: Point<D>, max: Point<D>) -> Result<()> {
    check_vector("min", &min.0)?;
    check_vector("max", &max.0)?;
    if (0..D).any(|axis| min[axis] > max[axis]) {
        let remedy = format!("no part may be below the `min` of {:?}", min.0);
        return Err(Error::invalid("max", format!("{:?}", max.0), remedy));
    }
    Ok(())
}
