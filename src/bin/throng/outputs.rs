//! The files that a run writes as it goes.

use std::io::{self, Write};
use std::num::NonZero;
use std::path::{Path, PathBuf};

use throng::formats::{EventWriter, NpyWriter, Run, TrajectoryWriter};

use crate::failure::Failure;
use crate::metrics::{BinOptions, CorrelationWriter, DensityWriter, MetricOptions, MetricWriter};
use crate::output::{Audience, Files, Output, has_extension};
use crate::render::RenderOptions;
use crate::writers::{Events, StepWriter};

#[derive(clap::Args)]
pub struct OutputOptions {
    /// Write every agent's state to this file
    #[arg(long, value_name = "FILE.csv|.npy")]
    out: Option<PathBuf>,
    /// Keep only step 0, every K-th step and the last in --out and the files of measures
    #[arg(long, value_name = "K", default_value = "1")]
    every: NonZero<u64>,
    /// Write how each order ends, and each lock gained or lost, to this file
    #[arg(long, value_name = "FILE.csv")]
    events: Option<PathBuf>,
    /// Write polarisation, milling and other measures of the flock to this file
    #[arg(long, value_name = "FILE.csv")]
    metrics: Option<PathBuf>,
    /// Write the density along one axis to this file
    #[arg(long, value_name = "FILE.csv")]
    density: Option<PathBuf>,
    /// Write how velocities are correlated by distance, and the correlation length, to this file
    #[arg(long, value_name = "FILE.csv")]
    correlation: Option<PathBuf>,
    /// Save the world after the last step, with the orders and edits that are still to come
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Record the run, for `throng replay`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Keep the hash of every K-th step in --record
    #[arg(long, value_name = "K", default_value = "10", requires = "record")]
    hash_every: NonZero<u64>,
    #[command(flatten)]
    measuring: MetricOptions,
    #[command(flatten)]
    bins: BinOptions,
    #[command(flatten)]
    picture: RenderOptions,
}

pub struct Outputs<const D: usize> {
    every: NonZero<u64>,
    first_step: u64,
    files: Files,
    save: Option<Output>,
    record: Option<Output>,
    writers: Vec<(Output, Box<dyn StepWriter<D>>)>,
}

impl<const D: usize> Outputs<D> {
    pub fn start(
        options: &OutputOptions,
        run: &mut Run<D>,
        source: &Path,
        steps: u64,
    ) -> Result<Self, Failure> {
        if options.bins.axis >= D {
            return Err(Failure::BadInput("--axis z needs a 3D world: give x or y".into()));
        }
        let mut files = Files::new(
            run.inputs().iter().map(PathBuf::as_path).chain(source.is_file().then_some(source)),
        );
        // All are opened before the first is written to, so that a refusal leaves a stream as it was.
        let save = files.create_if("--save", options.save.as_deref(), &[])?;
        let record = files.create_if("--record", options.record.as_deref(), &[])?;
        let out = files.create_if("--out", options.out.as_deref(), &["csv", "npy"])?;
        let metrics = files.create_if("--metrics", options.metrics.as_deref(), &["csv"])?;
        let density = files.create_if("--density", options.density.as_deref(), &["csv"])?;
        let correlation =
            files.create_if("--correlation", options.correlation.as_deref(), &["csv"])?;
        let events = files.create_if("--events", options.events.as_deref(), &["csv"])?;
        let mut writers: Vec<(Output, Box<dyn StepWriter<D>>)> = Vec::new();
        if let Some(path) = &options.picture.render {
            let (file, renderer) = options.picture.start(path, &mut files, run.world(), steps)?;
            writers.push((file, Box::new(renderer)));
        }

        if record.is_some() {
            run.world_mut().start_recording(options.hash_every.get());
        }
        let first_step = run.world().steps();
        let mut this = Self { every: options.every, first_step, files, save, record, writers };
        match options.out.as_deref().is_some_and(|path| has_extension(path, "npy")) {
            true => this.keep(out, NpyWriter::<_, D>::new)?,
            false => this.keep(out, TrajectoryWriter::<_, D>::new)?,
        }
        this.keep(metrics, |file| MetricWriter::new(file, run.world(), options.measuring))?;
        this.keep(density, |file| DensityWriter::new(file, options.bins))?;
        this.keep(correlation, |file| CorrelationWriter::new(file, options.bins))?;
        this.keep(events, |file| {
            Ok(Events { writer: EventWriter::new(file)?, has_started: false })
        })?;
        Ok(this)
    }

    fn keep<R: StepWriter<D> + 'static>(
        &mut self,
        file: Option<Output>,
        start: impl FnOnce(Output) -> io::Result<R>,
    ) -> Result<(), Failure> {
        let Some(file) = file else { return Ok(()) };
        let writer = file.fill(|file| start(file.clone()))?;
        self.writers.push((file, Box::new(writer)));
        Ok(())
    }

    pub fn add(&mut self, run: &mut Run<D>, last: bool) -> Result<(), Failure> {
        let world = run.world_mut();
        if let Some(file) = &self.record {
            let bytes = world.take_recording();
            file.fill(|file| file.write_all(&bytes))?;
        }
        let kept = last || world.steps() == self.first_step || world.steps() % self.every == 0;
        for (file, writer) in self.writers.iter_mut().filter(|(file, _)| !file.is_closed()) {
            // A stream's reader gets each step as it comes.
            file.fill(|file| {
                writer.add(run, kept)?;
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
    pub fn finish(self, run: &mut Run<D>) -> Result<Audience, Failure> {
        for (file, writer) in self.writers {
            file.fill(|_| writer.end())?;
        }
        if let Some(file) = self.record {
            file.fill(|file| file.write_all(&run.world_mut().stop_recording()))?;
        }
        if let Some(file) = self.save {
            file.fill(|file| file.write_all(run.save().as_bytes()))?;
        }
        self.files.finish()
    }
}
