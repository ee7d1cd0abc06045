//! Telling the ground of a baked navigation mesh from its roofs.

use std::collections::{BTreeMap, HashMap};

use godot::prelude::*;

fn from_above(corner: Vector3) -> Vector2 {
    Vector2::new(corner.x, corner.z)
}

/// An island that is this much above the ground round it, or above another island, is a roof.
const LOWEST_ROOF: f32 = 0.5;

/// Polygons that are joined.
struct Island {
    polygons: Vec<Vec<Vector3>>,
    /// As seen from above.
    bounds: Rect2,
}

impl Island {
    fn new(polygons: Vec<Vec<Vector3>>) -> Option<Self> {
        let mut corners = polygons.iter().flatten().copied().map(from_above);
        let first = Rect2::new(corners.next()?, Vector2::ZERO);
        Some(Self { bounds: corners.fold(first, Rect2::expand), polygons })
    }

    /// The height of its corner that is nearest to `point`, as seen from above.
    fn height_near(&self, point: Vector2) -> f32 {
        let distance = |corner: &&Vector3| from_above(**corner).distance_to(point).to_bits();
        self.polygons.iter().flatten().min_by_key(distance).map_or(0.0, |corner| corner.y)
    }

    /// Whether it lies above `other`, with its middle within that one's bounds.
    fn is_over(&self, other: &Self) -> bool {
        let corner = self.bounds.position;
        other.bounds.contains_point(self.bounds.center())
            && self.height_near(corner) > other.height_near(corner) + LOWEST_ROOF
    }
}

/// Godot also bakes the roof and the inside of a building, as islands. Seen from above they would fill
/// its hole, so both are left out: an island above a larger one, and an island that such a roof covers.
pub fn ground_of(polygons: Vec<Vec<Vector3>>) -> Vec<Vec<Vector3>> {
    let islands = Vec::from_iter(islands(polygons).into_iter().filter_map(Island::new));
    let is_roof = |island: &Island| {
        islands.iter().any(|it| it.bounds.area() > island.bounds.area() && island.is_over(it))
    };
    let (roofs, rest): (Vec<_>, Vec<_>) = islands.iter().partition(|island| is_roof(island));
    let is_indoors = |island: &Island| {
        roofs.iter().any(|it| 2.0 * it.bounds.area() > island.bounds.area() && it.is_over(island))
    };
    rest.into_iter().filter(|it| !is_indoors(it)).flat_map(|it| it.polygons.clone()).collect()
}

/// The sets of polygons that are joined by their corners.
fn islands(polygons: Vec<Vec<Vector3>>) -> Vec<Vec<Vec<Vector3>>> {
    let mut parents = Vec::from_iter(0..polygons.len());
    let root = |parents: &mut [usize], mut place: usize| {
        while parents[place] != place {
            parents[place] = parents[parents[place]];
            place = parents[place];
        }
        place
    };
    let mut first_at = HashMap::new();
    for (place, polygon) in polygons.iter().enumerate() {
        for corner in polygon {
            // Adding zero makes one number of the two zeros.
            let key = corner.to_array().map(|part| (part + 0.0).to_bits());
            let other = root(&mut parents, *first_at.entry(key).or_insert(place));
            parents[other] = root(&mut parents, place);
        }
    }
    let mut islands = BTreeMap::<_, Vec<_>>::new();
    for (place, polygon) in polygons.into_iter().enumerate() {
        islands.entry(root(&mut parents, place)).or_default().push(polygon);
    }
    islands.into_values().collect()
}
