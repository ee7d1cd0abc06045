//! The files that a run writes as it goes.

use std::io::{self, Write};
use std::num::NonZero;
use std::path::{Path, PathBuf};

use throng::World;
use throng::formats::{EventWriter, NpyWriter, Run, TrajectoryWriter};

use crate::failure::Failure;
use crate::metrics::MetricOptions;
use crate::output::{Audience, Files, Output, has_extension};
use crate::recorder::{Events, MetricWriter, Recorder};
use crate::render::RenderOptions;

#[derive(clap::Args)]
pub struct RecordingOptions {
    /// Write every agent's state to this file
    #[arg(long, value_name = "FILE.csv|.npy")]
    out: Option<PathBuf>,
    /// Keep only step 0, every K-th step and the last in --out and --metrics
    #[arg(long, value_name = "K", default_value = "1")]
    every: NonZero<u64>,
    /// Write how each order ends, and each lock gained or lost, to this file
    #[arg(long, value_name = "FILE.csv")]
    events: Option<PathBuf>,
    /// Write polarisation, milling and other measures of the flock to this file
    #[arg(long, value_name = "FILE.csv")]
    metrics: Option<PathBuf>,
    /// Save the world after the last step, with the orders and edits that are still to come
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    measuring: MetricOptions,
    #[command(flatten)]
    picture: RenderOptions,
}

pub struct Recording<const D: usize> {
    every: NonZero<u64>,
    first_step: u64,
    files: Files,
    save: Option<Output>,
    recorders: Vec<(Output, Box<dyn Recorder<D>>)>,
}

impl<const D: usize> Recording<D> {
    pub fn start(
        options: &RecordingOptions,
        run: &Run<D>,
        resumed: Option<&Path>,
        steps: u64,
    ) -> Result<Self, Failure> {
        let mut files = Files::new(run.inputs().iter().map(PathBuf::as_path).chain(resumed));
        // All are opened before the first is written to, so that a refusal leaves a stream as it was.
        let save = files.create_if("--save", options.save.as_deref(), &[])?;
        let out = files.create_if("--out", options.out.as_deref(), &["csv", "npy"])?;
        let metrics = files.create_if("--metrics", options.metrics.as_deref(), &["csv"])?;
        let events = files.create_if("--events", options.events.as_deref(), &["csv"])?;
        let mut recorders: Vec<(Output, Box<dyn Recorder<D>>)> = Vec::new();
        if let Some(path) = &options.picture.render {
            let (file, renderer) = options.picture.start(path, &mut files, run.world(), steps)?;
            recorders.push((file, Box::new(renderer)));
        }

        let first_step = run.world().steps();
        let mut this = Self { every: options.every, first_step, files, save, recorders };
        match options.out.as_deref().is_some_and(|path| has_extension(path, "npy")) {
            true => this.keep(out, NpyWriter::<_, D>::new)?,
            false => this.keep(out, TrajectoryWriter::<_, D>::new)?,
        }
        this.keep(metrics, |file| MetricWriter::new(file, options.measuring))?;
        this.keep(events, |file| Ok(Events { writer: EventWriter::new(file)?, first_step }))?;
        Ok(this)
    }

    fn keep<R: Recorder<D> + 'static>(
        &mut self,
        file: Option<Output>,
        start: impl FnOnce(Output) -> io::Result<R>,
    ) -> Result<(), Failure> {
        let Some(file) = file else { return Ok(()) };
        let recorder = file.fill(|file| start(file.clone()))?;
        self.recorders.push((file, Box::new(recorder)));
        Ok(())
    }

    pub fn add(&mut self, world: &World<D>, last: bool) -> Result<(), Failure> {
        let kept = last || world.steps() == self.first_step || world.steps() % self.every == 0;
        for (file, recorder) in self.recorders.iter_mut().filter(|(file, _)| !file.is_closed()) {
            // A stream's reader gets each step as it comes.
            file.fill(|file| {
                recorder.add(world, kept)?;
                if file.is_file() { Ok(()) } else { file.flush() }
            })?;
        }
        Ok(())
    }

    /// Whether further steps would reach nobody.
    pub fn is_unread(&self) -> bool {
        self.files.are_all_closed()
    }

    /// Every file is written out before the first replaces an old one.
    pub fn finish(self, run: &Run<D>) -> Result<Audience, Failure> {
        for (file, recorder) in self.recorders {
            file.fill(|_| recorder.end())?;
        }
        if let Some(file) = self.save {
            file.fill(|file| file.write_all(run.save().as_bytes()))?;
        }
        self.files.finish()
    }
}
