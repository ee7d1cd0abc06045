//! Numbers about the whole world.

use numpy::IntoPyArray;
use pyo3::prelude::*;
use pyo3::types::IntoPyDict;
use throng::{Call, Pass};

use super::World;
use crate::convert::ids::kind_id;
use crate::convert::{Any, ToPython, checked};
use crate::failure::Result;

#[pymethods]
impl World {
    /// Measures the flock, or one `kind`, at the cost of some tens of steps. Two agents are in one
    /// group if a chain of gaps no longer than `group_range` joins them. By default that is the
    /// longest range of a rule, or else it follows the agents' spacing.
    #[pyo3(signature = (group_range = None, *, kind = None))]
    fn metrics<'py>(
        &self,
        py: Python<'py>,
        group_range: Option<f32>,
        kind: Option<&Any<'py>>,
    ) -> Result<Any<'py>> {
        with_world!(self, py, world => {
            let kind = kind.map(|kind| kind_id(world, kind)).transpose()?;
            let range = group_range.or_else(|| world.usual_group_range()).unwrap_or(0.0);
            let found = py.detach(|| kind.map_or_else(|| world.metrics(range), |kind| world.metrics_of(kind, range)))?;
            record!(py, "Metrics" {
                polarisation: found.polarisation,
                milling: found.milling,
                mean_speed: found.mean_speed,
                nearest_neighbour: found.nearest_neighbour,
                groups: found.groups,
                agents: found.agents,
                centroid: found.centroid[..D].to_python(py)?,
                direction: found.direction[..D].to_python(py)?,
            })
        })
    }

    /// The density in each of some equal slabs across an `axis`, where x is 0.
    #[pyo3(signature = (axis = 0, *, bins = 50))]
    fn density_profile<'py>(
        &self,
        py: Python<'py>,
        #[pyo3(from_py_with = checked)] axis: usize,
        #[pyo3(from_py_with = checked)] bins: usize,
    ) -> Result<Any<'py>> {
        let found = with_world!(self, py, world => world.density_profile(axis, bins)?)?;
        Ok(record!(py, "DensityProfile" {
            positions: found.positions.into_pyarray(py),
            densities: found.densities.into_pyarray(py),
        }))
    }

    /// How alike two agents' departures from the mean velocity are, by their distance up to `range`.
    /// By default that spans the flock.
    #[pyo3(signature = (range = None, *, bins = 50))]
    fn velocity_correlation<'py>(
        &self,
        py: Python<'py>,
        range: Option<f32>,
        #[pyo3(from_py_with = checked)] bins: usize,
    ) -> Result<Any<'py>> {
        let found =
            with_world!(self, py, world => py.detach(|| world.velocity_correlation(range, bins))?)?;
        Ok(record!(py, "Correlation" {
            distances: found.distances.into_pyarray(py),
            correlations: found.correlations.into_pyarray(py),
            length: found.length,
        }))
    }

    /// Each formula that has given a result that is not finite, which was left out.
    fn not_finite<'py>(&self, py: Python<'py>) -> Result<Vec<Any<'py>>> {
        let reports = with_world!(self, py, world => world.not_finite().to_vec())?.into_iter();
        let record = |report: throng::NotFinite| {
            Ok(
                record!(py, "NotFinite" { key: report.key, step: report.step, agent: report.agent.number(), count: report.count }),
            )
        };
        reports.map(record).collect()
    }

    /// What the last step cost.
    fn stats<'py>(&self, py: Python<'py>) -> Result<Any<'py>> {
        let stats = with_world!(self, py, world => world.stats().clone())?;
        let passes = Pass::ALL.iter().map(|&pass| (pass.name(), stats.time(pass).as_secs_f64()));
        Ok(record!(py, "StepStats" {
            total: stats.total().as_secs_f64(),
            passes: passes.into_py_dict(py)?,
            calls: Call::ALL.iter().map(|&call| (call.name(), stats.call_time(call).as_secs_f64())).into_py_dict(py)?,
            rules: stats.rules().map(|(name, time)| (name, time.as_secs_f64())).into_py_dict(py)?,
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

    /// Sets whether `stats` counts the time of queries too. That slows steps a little.
    fn set_profiling(&self, py: Python<'_>, on: bool) -> Result<()> {
        with_world!(self, py, world => world.set_profiling(on))
    }

    /// A hash of the whole state. The same calls give the same hash, here as in Rust.
    fn state_hash(&self, py: Python<'_>) -> Result<u64> {
        with_world!(self, py, world => world.state_hash())
    }
}
