//! What each output of a run makes of its steps.

use std::io::{self, Write};

use throng::formats::{EventWriter, NpyWriter, Run, TrajectoryWriter};

use crate::metrics::{self, MetricOptions};
use crate::output::Output;

/// Something that turns steps into one file.
pub trait StepWriter<const D: usize> {
    /// `kept` says whether `--every` keeps this step.
    fn add(&mut self, run: &Run<D>, kept: bool) -> io::Result<()>;

    /// Writes what follows the last step.
    fn end(self: Box<Self>) -> io::Result<()> {
        Ok(())
    }
}

impl<const D: usize> StepWriter<D> for TrajectoryWriter<Output, D> {
    fn add(&mut self, run: &Run<D>, kept: bool) -> io::Result<()> {
        if kept { self.write(run.world()) } else { Ok(()) }
    }
}

impl<const D: usize> StepWriter<D> for NpyWriter<Output, D> {
    fn add(&mut self, run: &Run<D>, kept: bool) -> io::Result<()> {
        if kept { self.write(run.world()) } else { Ok(()) }
    }

    fn end(self: Box<Self>) -> io::Result<()> {
        self.finish().map(drop)
    }
}

pub struct Events {
    pub writer: EventWriter<Output>,
    pub has_started: bool,
}

impl<const D: usize> StepWriter<D> for Events {
    fn add(&mut self, run: &Run<D>, _: bool) -> io::Result<()> {
        // A world that has been loaded still shows the events that the run before it wrote.
        if std::mem::replace(&mut self.has_started, true) {
            self.writer.write_run(run)
        } else {
            Ok(())
        }
    }
}

pub struct MetricWriter(Output, MetricOptions);

impl MetricWriter {
    pub fn new(mut file: Output, options: MetricOptions) -> io::Result<Self> {
        writeln!(file, "step,{},group_sizes", metrics::NAMES.join(","))?;
        Ok(Self(file, options))
    }
}

impl<const D: usize> StepWriter<D> for MetricWriter {
    fn add(&mut self, run: &Run<D>, kept: bool) -> io::Result<()> {
        /// The sizes of this many of the largest groups are listed.
        const LISTED: usize = 100;
        if !kept {
            return Ok(());
        }
        let (values, groups) = self.1.measure(run.world());
        let sizes: Vec<String> = groups.iter().take(LISTED).map(usize::to_string).collect();
        writeln!(
            self.0,
            "{},{},{}",
            run.world().steps(),
            values.map(|value| (value as f32).to_string()).join(","),
            sizes.join(" ")
        )
    }
}
