//! Numbers about the whole world.

use pyo3::prelude::*;
use pyo3::types::IntoPyDict;
use throng::Pass;

use super::World;
use crate::convert::Any;
use crate::failure::Result;

#[pymethods]
impl World {
    /// Measures the flock, at the cost of some tens of steps. Two agents are in one group if a
    /// chain of gaps no longer than `group_range` joins them.
    fn metrics<'py>(&self, py: Python<'py>, group_range: f32) -> Result<Any<'py>> {
        let metrics = with_world!(self, py, world => py.detach(|| world.metrics(group_range))?)?;
        Ok(record!(py, "Metrics" {
            polarisation: metrics.polarisation,
            milling: metrics.milling,
            mean_speed: metrics.mean_speed,
            nearest_neighbour: metrics.nearest_neighbour,
            groups: metrics.groups,
        }))
    }

    /// What the last step cost.
    fn stats<'py>(&self, py: Python<'py>) -> Result<Any<'py>> {
        let stats = with_world!(self, py, world => world.stats().clone())?;
        let passes = Pass::ALL.iter().map(|&pass| (pass.name(), stats.time(pass).as_secs_f64()));
        Ok(record!(py, "StepStats" {
            total: stats.total().as_secs_f64(),
            passes: passes.into_py_dict(py)?,
            neighbours: stats.neighbours(),
            pairs_tested: stats.pairs_tested(),
            contacts: stats.contacts(),
            awake: stats.awake(),
            asleep: stats.asleep(),
            route_work: stats.route_work(),
            route_bytes: stats.route_bytes(),
            rebuilt: stats.rebuilt(),
        }))
    }

    /// A hash of the whole state. The same calls give the same hash, here as in Rust.
    fn state_hash(&self, py: Python<'_>) -> Result<u64> {
        with_world!(self, py, world => world.state_hash())
    }
}
