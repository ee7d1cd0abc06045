//! Orders, with a class for each variant.

use pyo3::prelude::*;
use throng::{Formation, Order};

use super::{Any, FromPython, ToPython, field};
use crate::failure::{Failure, Result};

settings!(<> Formation, "Formation", Formation::default(), [shape, facing, spacing, match_speed]);

impl<const D: usize> FromPython for Order<D> {
    fn from_python(value: &Any<'_>) -> Result<Self> {
        Ok(if is_a!(value, "Move") {
            Self::move_in(field(value, "formation")?, field::<[f32; D]>(value, "goal")?)
        } else if is_a!(value, "Waypoints") {
            Self::waypoints(field::<Vec<[f32; D]>>(value, "points")?)
        } else if is_a!(value, "Brake") {
            Self::brake(field(value, "distance")?)
        } else if is_a!(value, "Face") {
            Self::face(field(value, "heading")?, field(value, "turn")?)
        } else if is_a!(value, "Chase") {
            Self::chase(field(value, "range")?)
        } else if is_a!(value, "Stop") {
            Self::Stop
        } else if is_a!(value, "Hold") {
            Self::Hold
        } else if is_a!(value, "Resume") {
            Self::Resume
        } else {
            return Err(Failure::wrong_type("an order, such as throng.Move(goal)", value));
        })
    }
}

impl<const D: usize> ToPython for Order<D> {
    fn to_python<'py>(&self, py: Python<'py>) -> Result<Any<'py>> {
        Ok(match self {
            Self::Move { goal, formation, .. } => variant!(py, "Move", goal, formation),
            Self::Waypoints { points, .. } => variant!(py, "Waypoints", points),
            Self::Brake { distance, .. } => variant!(py, "Brake", distance),
            Self::Face { heading, turn, .. } => variant!(py, "Face", heading, turn),
            Self::Chase { range, .. } => variant!(py, "Chase", range),
            Self::Stop => variant!(py, "Stop"),
            Self::Hold => variant!(py, "Hold"),
            Self::Resume => variant!(py, "Resume"),
            _ => variant!(py, "Order"),
        })
    }
}
