//! The mapping to hosts where y is up, over arrays of any number of points.

use pyo3::prelude::*;

use crate::convert::arrays::Array;
use crate::convert::{Any, arg, check_dimensions, checked};
use crate::failure::Result;

/// A host's axes: "z_up", "y_up_right_handed" (Bevy, Godot) or "y_up_left_handed" (Unity).
///
/// Each method takes one value or an array of them. Points and vectors map alike.
#[pyclass(module = "throng", frozen, eq)]
#[derive(PartialEq)]
pub struct Axes(throng::Axes);

#[pymethods]
impl Axes {
    #[new]
    fn new(name: &Any<'_>) -> Result<Self> {
        arg("name", name).map(Self)
    }

    /// The name that it was made from.
    #[getter]
    fn name(&self) -> &'static str {
        self.0.name()
    }

    /// The engine's 2D or 3D points as the host's, which are 3D.
    fn to_host<'py>(&self, points: &Any<'py>) -> Result<Any<'py>> {
        let (flat, solid) = (|p| self.0.to_host::<2>(p), |p| self.0.to_host::<3>(p));
        map_either("points", points, flat, solid)
    }

    /// The host's points as those of a world with so many `dimensions`.
    #[pyo3(signature = (points, dimensions = 3))]
    fn to_engine<'py>(
        &self,
        points: &Any<'py>,
        #[pyo3(from_py_with = checked)] dimensions: usize,
    ) -> Result<Any<'py>> {
        let (py, points) = (points.py(), arg::<Array<f32>>("points", points)?);
        let mapped = match check_dimensions(dimensions)? {
            2 => map(&points, |point: [f32; 3]| self.0.to_engine::<2>(point)),
            _ => map(&points, |point: [f32; 3]| self.0.to_engine::<3>(point)),
        };
        let wrong = || points.wrong_shape("shape (..., 3)").about(py, "points");
        mapped.ok_or_else(wrong)?.into_numpy(py)
    }

    /// The host's angle about its up axis, for the engine's heading.
    fn yaw<'py>(&self, heading: &Any<'py>) -> Result<Any<'py>> {
        map_angles("heading", heading, |heading| self.0.yaw(heading))
    }

    /// The engine's heading, for the host's angle about its up axis.
    fn heading<'py>(&self, yaw: &Any<'py>) -> Result<Any<'py>> {
        map_angles("yaw", yaw, |yaw| self.0.heading(yaw))
    }

    /// The host's quaternion x, y, z, w that points a model along the engine's direction.
    fn rotation<'py>(&self, direction: &Any<'py>) -> Result<Any<'py>> {
        let (flat, solid) = (|d| self.0.rotation::<2>(d), |d| self.0.rotation::<3>(d));
        map_either("direction", direction, flat, solid)
    }

    fn __hash__(&self) -> usize {
        self.0 as usize
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> (Any<'py>, (&'static str,)) {
        (this.get_type().into_any(), (this.get().name(),))
    }

    fn __repr__(&self) -> String {
        format!("Axes('{}')", self.0)
    }
}

/// Maps each vector along the last axis, if that has `IN` parts.
fn map<const IN: usize, const OUT: usize>(
    array: &Array<f32>,
    each: impl Fn([f32; IN]) -> [f32; OUT],
) -> Option<Array<f32>> {
    let outer = array.shape.strip_suffix(&[IN])?;
    let values = array.values.as_chunks().0.iter().copied().flat_map(each).collect();
    Some(Array { shape: [outer, &[OUT]].concat(), values })
}

fn map_either<'py, const OUT: usize>(
    name: &str,
    value: &Any<'py>,
    flat: impl Fn([f32; 2]) -> [f32; OUT],
    solid: impl Fn([f32; 3]) -> [f32; OUT],
) -> Result<Any<'py>> {
    let (py, array) = (value.py(), arg::<Array<f32>>(name, value)?);
    let wrong = || array.wrong_shape("shape (..., 2) or (..., 3)").about(py, name);
    map(&array, flat).or_else(|| map(&array, solid)).ok_or_else(wrong)?.into_numpy(py)
}

fn map_angles<'py>(name: &str, value: &Any<'py>, each: impl Fn(f32) -> f32) -> Result<Any<'py>> {
    let Array { shape, values } = arg(name, value)?;
    if let ([], &[angle]) = (&shape[..], &values[..]) {
        return Ok(each(angle).into_pyobject(value.py())?.into_any());
    }
    Array { shape, values: values.into_iter().map(each).collect() }.into_numpy(value.py())
}
