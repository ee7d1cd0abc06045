//! From Tiled's objects to obstacles. Tiled measures in pixels, with y running down.

use std::f32::consts::TAU;

use glam::{Affine2, Mat2, Vec2};
use tiled::{ObjectData, ObjectShape};

use crate::Obstacle;
use crate::formats::section::radians;
use crate::math::angle;

/// The corners of the polygon that stands for an ellipse.
const ROUND_CORNERS: usize = 24;

/// From an object's own pixels to those of what holds it.
pub(super) fn placing(object: &ObjectData) -> Affine2 {
    // Quarter turns stay exact, so that a box that has been turned is still a box.
    let across = match object.rotation / 90.0 {
        quarters if quarters.fract() == 0.0 => {
            [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y][(quarters as i64).rem_euclid(4) as usize]
        }
        _ => angle::direction::<2>(radians(object.rotation)).xy(),
    };
    Affine2::from_mat2_translation(
        Mat2::from_cols(across, across.perp()),
        Vec2::new(object.x, object.y),
    )
}

/// Mirrors a tile of this `size` within its own box: along its diagonal first, as Tiled does.
pub(super) fn flipping([across, down, diagonal]: [bool; 3], size: Vec2) -> Affine2 {
    let (swap, size) = if diagonal {
        (Mat2::from_cols(Vec2::Y, Vec2::X), Vec2::new(size.y, size.x))
    } else {
        (Mat2::IDENTITY, size)
    };
    let flips = Vec2::new(across.into(), down.into());
    Affine2::from_mat2_translation(Mat2::from_diagonal(1.0 - 2.0 * flips) * swap, size * flips)
}

/// The obstacle that a shape makes, once it is `placed` in the world. A point or a text makes none.
pub(super) fn obstacle(shape: &ObjectShape, placed: Affine2) -> Option<Obstacle<2>> {
    let place = |points: &[(f32, f32)]| {
        Vec::from_iter(points.iter().map(|&point| placed.transform_point2(point.into())))
    };
    let [x_axis, y_axis] = [0, 1].map(|axis| placed.matrix2.col(axis));
    match *shape {
        ObjectShape::Rect { width, height } => rectangle(Vec2::new(width, height), placed),
        ObjectShape::Ellipse { width, height }
            if width > 0.0
                && x_axis.dot(y_axis) == 0.0
                && (x_axis * width).length() == (y_axis * height).length() =>
        {
            let centre = placed.transform_point2(Vec2::new(width, height) * 0.5);
            Some(Obstacle::ball(centre, 0.5 * (x_axis * width).length()))
        }
        ObjectShape::Ellipse { width, height } => {
            solid(place(&rounded(Vec2::new(width, height), Vec2::new(width, height))))
        }
        ObjectShape::Capsule { width, height } => {
            solid(place(&rounded(Vec2::new(width, height), Vec2::splat(width.min(height)))))
        }
        ObjectShape::Polygon { ref points } => solid(place(points)),
        ObjectShape::Polyline { ref points } => thin(place(points)),
        ObjectShape::Point(..) | ObjectShape::Text { .. } => None,
    }
}

/// A box from the origin to `size`.
pub(super) fn rectangle(size: Vec2, placed: Affine2) -> Option<Obstacle<2>> {
    let corners = [Vec2::ZERO, size.with_y(0.0), size, size.with_x(0.0)]
        .map(|corner| placed.transform_point2(corner));
    match placed.matrix2.x_axis.element_product() {
        _ if size == Vec2::ZERO => None,
        0.0 => Some(Obstacle::cuboid(corners[0].min(corners[2]), corners[0].max(corners[2]))),
        _ => solid(corners.into()),
    }
}

/// The outline of a box from the origin to `size`, whose corners together make an ellipse of this `span`.
fn rounded(size: Vec2, span: Vec2) -> Vec<(f32, f32)> {
    let corner = |place: usize| {
        let way = angle::direction::<2>(TAU * (place as f32 + 0.5) / ROUND_CORNERS as f32).xy();
        (0.5 * (size + way.signum() * (size - span) + way * span)).into()
    };
    (0..ROUND_CORNERS).map(corner).collect()
}

/// A polygon or, if its corners are all in one line, a fence.
fn solid(corners: Vec<Vec2>) -> Option<Obstacle<2>> {
    Some(Obstacle::polygon(corners.clone()))
        .filter(|polygon| !polygon.outlines().is_empty())
        .or_else(|| thin(corners))
}

fn thin(points: Vec<Vec2>) -> Option<Obstacle<2>> {
    points.iter().any(|&point| point != points[0]).then(|| Obstacle::fence(points))
}
