//! Between a node's coordinates and those of its world.

use godot::prelude::*;
use throng::{AgentId, Axes, KindId, World};

use crate::failure::{Result, cast, whole};

/// A `Vector2` or a `Vector3`.
pub trait HostVector: Copy {
    /// On a canvas y points down, so left and right are mirrored there.
    const AXES: Axes;
    fn new(parts: [f32; 3]) -> Self;
    fn parts(self) -> [f32; 3];
}

impl HostVector for Vector2 {
    const AXES: Axes = Axes::ZUp;

    fn new([x, y, _]: [f32; 3]) -> Self {
        Self { x, y }
    }

    fn parts(self) -> [f32; 3] {
        [self.x, self.y, 0.0]
    }
}

impl HostVector for Vector3 {
    const AXES: Axes = Axes::YUpRightHanded;

    fn new(parts: [f32; 3]) -> Self {
        Self::from_array(parts)
    }

    fn parts(self) -> [f32; 3] {
        self.to_array()
    }
}

/// The parts of a vector of either sort.
pub fn parts_of(value: &Variant) -> Result<[f32; 3]> {
    match value.get_type() {
        VariantType::VECTOR2 | VariantType::VECTOR2I => cast(value, "a vector").map(Vector2::parts),
        _ => cast(value, "a Vector2 or a Vector3").map(Vector3::parts),
    }
}

/// A world as a script names its parts. A map starts at the world's origin, which is how a level can
/// have tiles to the left of the node's.
pub trait Hosted<const D: usize> {
    fn place_in(&self, axes: Axes, point: [f32; 3]) -> [f32; D];
    fn agent_id(&self, number: i64) -> Result<AgentId>;
    fn kind_at(&self, index: i64) -> Result<KindId>;
    fn kind_named(&self, name: &str) -> Result<KindId>;
    fn point<V: HostVector>(&self, place: impl Into<[f32; D]>) -> V;

    fn place<V: HostVector>(&self, point: V) -> [f32; D] {
        self.place_in(V::AXES, point.parts())
    }

    /// The lowest and the highest corner of the box between any two.
    fn corners<V: HostVector>(&self, one: V, other: V) -> [[f32; D]; 2] {
        let [one, other] = [one, other].map(|corner| self.place(corner));
        let low = |axis: usize| one[axis] <= other[axis];
        [[one, other], [other, one]]
            .map(|[a, b]| std::array::from_fn(|axis| if low(axis) { a[axis] } else { b[axis] }))
    }

    fn agent_ids(&self, numbers: &PackedInt64Array) -> Result<Vec<AgentId>> {
        numbers.as_slice().iter().map(|&number| self.agent_id(number)).collect()
    }
}

impl<const D: usize> Hosted<D> for World<D> {
    fn place_in(&self, axes: Axes, point: [f32; 3]) -> [f32; D] {
        self.settings().relative(axes.to_engine(point).map(f64::from))
    }

    fn agent_id(&self, number: i64) -> Result<AgentId> {
        Ok(self.id(whole("agent", number)?)?)
    }

    fn kind_at(&self, index: i64) -> Result<KindId> {
        Ok(self.kind_id(whole("kind", index)?)?)
    }

    fn kind_named(&self, name: &str) -> Result<KindId> {
        let found = self.kinds().find(|(_, kind)| kind.name == name);
        Ok(found.ok_or_else(|| format!("no kind has the name {name:?}"))?.0)
    }

    fn point<V: HostVector>(&self, place: impl Into<[f32; D]>) -> V {
        V::new(V::AXES.to_host(self.settings().absolute(place).map(|part| part as f32)))
    }
}

/// A velocity or a direction of the node's, as the world has it.
pub fn to_engine<V: HostVector, const D: usize>(vector: V) -> [f32; D] {
    V::AXES.to_engine(vector.parts())
}

pub fn to_host<V: HostVector, const D: usize>(vector: impl Into<[f32; D]>) -> V {
    V::new(V::AXES.to_host(vector))
}
