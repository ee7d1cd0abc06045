//! Why a unit moved as it did.

/// What kept a unit from the velocity that it wanted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// It is at its top speed.
    Speed,
    /// It is still speeding up.
    Acceleration,
    /// It is braking.
    Braking,
    /// It is turning as fast as it can.
    TurnRate,
    /// It is turning as tightly as it can.
    TurnRadius,
    /// It has slowed for those ahead.
    Crowd,
    /// A wall stopped it.
    Wall,
}

names!(Limit as "limit" {
    Speed = "speed",
    Acceleration = "acceleration",
    Braking = "braking",
    TurnRate = "turn_rate",
    TurnRadius = "turn_radius",
    Crowd = "crowd",
    Wall = "wall",
});
crate::codec::by_name!(Limit);

/// Why a unit did what it did in the last step.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Explanation<V> {
    /// The velocity that its order asked for.
    pub wanted: V,
    /// What avoidance added to that velocity.
    pub avoidance: V,
    /// How far contacts and knock-back moved it.
    pub pushed: V,
    /// The limit that held it, if one did.
    pub limit: Option<Limit>,
    /// On a map, the point of its route that it is making straight for.
    pub aim: Option<V>,
    /// Whether its route is still being searched, so that it makes straight for its goal meanwhile.
    pub awaits_route: bool,
}
