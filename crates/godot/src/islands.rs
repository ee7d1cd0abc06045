//! Telling the ground of a baked navigation mesh from its roofs.

use std::collections::{BTreeMap, HashMap};

use godot::prelude::*;

fn from_above(corner: Vector3) -> Vector2 {
    Vector2::new(corner.x, corner.z)
}

/// Godot also bakes the roof and the inside of a building, as islands. Seen from above they would fill
/// its hole, so an island whose middle is within the bounds of a larger one is left out.
pub fn ground_of(polygons: Vec<Vec<Vector3>>) -> Vec<Vec<Vector3>> {
    let mut islands = Vec::from_iter(islands(polygons).into_iter().filter_map(|island| {
        let mut corners = island.iter().flatten().copied().map(from_above);
        let first = Rect2::new(corners.next()?, Vector2::ZERO);
        Some((corners.fold(first, Rect2::expand), island))
    }));
    islands.sort_by(|(a, _), (b, _)| b.area().total_cmp(&a.area()));
    let (mut taken, mut ground) = (Vec::<Rect2>::new(), Vec::new());
    for (bounds, island) in islands {
        if !taken.iter().any(|larger| larger.contains_point(bounds.center())) {
            taken.push(bounds);
            ground.extend(island);
        }
    }
    ground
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
