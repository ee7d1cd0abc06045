//! Profiles. The package's `profile` makes tables of them.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use throng::either;
use throng::profiler::{Profiler, Source};

use super::{BURST, World};
use crate::convert::{Any, field};
use crate::failure::{Failure, Result};
use crate::scenario::Scenario;

#[pymethods]
impl World {
    /// The profile as JSON and as text. The world came from the `scenario`, if there is one.
    fn _profile(&self, options: &Any<'_>, scenario: Option<&Scenario>) -> Result<(String, String)> {
        let patience = Duration::try_from_secs_f32(field(options, "patience")?);
        let mut profiler = Profiler::new()
            .warmup(field(options, "warmup")?)
            .advise(field(options, "advise")?)
            .patience(patience.map_err(|_| Failure::value("`patience`: give 0 or more seconds"))?)
            .source(scenario.map_or(Source::new("a world"), |scenario| scenario.0.source()));
        profiler.steps = field(options, "steps")?;

        let (py, mut signals, mut checked) = (options.py(), Ok(()), Instant::now());
        let watch = |_| {
            if checked.elapsed() > BURST {
                (signals, checked) = (Python::attach(|py| py.check_signals()), Instant::now());
            }
            if signals.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let profile = self.0.with(py, |engine| {
            Ok(py.detach(|| either!(&engine.run, run => profiler.profile_with(run, watch)))?)
        })?;
        signals?;
        let json =
            serde_json::to_string(&profile).map_err(|cause| Failure::value(cause.to_string()))?;
        Ok((json, profile.map_or(String::new(), |profile| profile.to_string())))
    }
}
