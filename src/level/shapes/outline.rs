//! From the corners that the host gives to rings that do not cross, with the solid on their left.
//! The geometry is done in integers, so it is the same on every target.

use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::single::SingleFloatOverlay;

pub(super) type Ring = Vec<[f32; 2]>;

/// The first ring, less the others.
pub(super) fn of_polygon(rings: &[Ring]) -> Vec<Ring> {
    rings.split_at_checked(1).map_or_else(Vec::new, |(outline, holes)| subtract(outline, holes))
}

pub(super) fn of_fence(points: &[[f32; 2]]) -> Vec<Ring> {
    let mut ring = points.to_vec();
    ring.dedup();
    let back = ring.get(1..ring.len().saturating_sub(1)).map(|middle| middle.to_vec());
    Vec::from_iter(back.map(|back| ring.into_iter().chain(back.into_iter().rev()).collect()))
}

pub(super) fn round_mesh(polygons: &[Ring]) -> Vec<Ring> {
    let mut rings = subtract(polygons, &[]);
    rings.iter_mut().for_each(|ring| ring.reverse());
    rings
}

/// What some of `kept` covers, and none of `taken`.
fn subtract(kept: &[Ring], taken: &[Ring]) -> Vec<Ring> {
    let [kept, taken] =
        [kept, taken].map(|rings| Vec::from_iter(rings.iter().map(|ring| anticlockwise(ring))));
    let shapes = kept.overlay(&taken, OverlayRule::Difference, FillRule::NonZero);
    let narrowed = |ring: Vec<[f64; 2]>| {
        let mut ring = Ring::from_iter(ring.into_iter().map(|point| point.map(|part| part as f32)));
        ring.dedup();
        let first = ring.first().copied();
        ring.pop_if(|last| Some(*last) == first);
        ring
    };
    shapes.into_iter().flatten().map(narrowed).filter(|ring| ring.len() > 2).collect()
}

/// Rings that overlap must run the same way, or they would cancel.
fn anticlockwise(ring: &[[f32; 2]]) -> Vec<[f64; 2]> {
    let mut ring = Vec::from_iter(ring.iter().map(|point| point.map(f64::from)));
    let edges = ring.iter().zip(ring.iter().cycle().skip(1));
    if edges.map(|(a, b)| (a[0] - b[0]) * (a[1] + b[1])).sum::<f64>() < 0.0 {
        ring.reverse();
    }
    ring
}
