//! The files that a run writes as it goes.

use std::io::{self, Write};
use std::num::NonZero;
use std::path::{Path, PathBuf};

use throng::World;
use throng::formats::{AtomicFile, EventWriter, NpyWriter, Run, TrajectoryWriter};

use crate::failure::Failure;
use crate::metrics::{self, MetricOptions};
use crate::output::{self, Files, Recorder};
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

impl<const D: usize> Recorder<D> for TrajectoryWriter<AtomicFile, D> {
    fn add(&mut self, world: &World<D>, kept: bool) -> io::Result<()> {
        if kept { self.write(world) } else { Ok(()) }
    }

    fn end(self: Box<Self>) -> io::Result<AtomicFile> {
        self.finish()
    }
}

/// With the step that the run starts at.
struct Events(EventWriter<AtomicFile>, u64);

impl<const D: usize> Recorder<D> for Events {
    fn add(&mut self, world: &World<D>, _: bool) -> io::Result<()> {
        // A world that has been loaded still shows the events that the run before it wrote.
        if world.steps() == self.1 { Ok(()) } else { self.0.write(world) }
    }

    fn end(self: Box<Self>) -> io::Result<AtomicFile> {
        self.0.finish()
    }
}

impl<const D: usize> Recorder<D> for NpyWriter<AtomicFile, D> {
    fn add(&mut self, world: &World<D>, kept: bool) -> io::Result<()> {
        if kept { self.write(world) } else { Ok(()) }
    }

    fn end(self: Box<Self>) -> io::Result<AtomicFile> {
        self.finish()
    }
}

struct MetricWriter(AtomicFile, MetricOptions);

impl<const D: usize> Recorder<D> for MetricWriter {
    fn add(&mut self, world: &World<D>, kept: bool) -> io::Result<()> {
        /// The sizes of this many of the largest groups are listed.
        const LISTED: usize = 100;
        if !kept {
            return Ok(());
        }
        let (values, groups) = self.1.measure(world);
        let sizes: Vec<String> = groups.iter().take(LISTED).map(usize::to_string).collect();
        writeln!(
            self.0,
            "{},{},{}",
            world.steps(),
            values.map(|value| (value as f32).to_string()).join(","),
            sizes.join(" ")
        )
    }

    fn end(self: Box<Self>) -> io::Result<AtomicFile> {
        Ok(self.0)
    }
}

pub struct Recording<'a, const D: usize> {
    every: NonZero<u64>,
    first_step: u64,
    save: Option<AtomicFile>,
    recorders: Vec<(&'a Path, Box<dyn Recorder<D>>)>,
}

impl<'a, const D: usize> Recording<'a, D> {
    pub fn start(
        options: &'a RecordingOptions,
        run: &Run<D>,
        resumed: Option<&Path>,
        steps: u64,
    ) -> Result<Self, Failure> {
        let mut files = Files::new(run.inputs());
        files.protect(resumed);
        let save =
            options.save.as_ref().map(|path| files.create_any("--save", path)).transpose()?;
        let first_step = run.world().steps();
        let mut recording = Self { every: options.every, first_step, save, recorders: Vec::new() };
        match &options.out {
            Some(path)
                if path.extension().is_some_and(|found| found.eq_ignore_ascii_case("npy")) =>
            {
                recording
                    .keep(path, NpyWriter::<_, D>::new(files.create("--out", path, "npy")?))?;
            }
            Some(path) => recording
                .keep(path, TrajectoryWriter::<_, D>::new(files.create("--out", path, "csv")?))?,
            None => {}
        }
        if let Some(path) = &options.metrics {
            let mut file = files.create("--metrics", path, "csv")?;
            let started = writeln!(file, "step,{},group_sizes", metrics::NAMES.join(","));
            recording.keep(path, started.map(|()| MetricWriter(file, options.measuring)))?;
        }
        if let Some(path) = &options.picture.render {
            recording
                .keep(path, Ok(options.picture.start(path, &mut files, run.world(), steps)?))?;
        }
        if let Some(path) = &options.events {
            recording.keep(
                path,
                EventWriter::new(files.create("--events", path, "csv")?)
                    .map(|writer| Events(writer, first_step)),
            )?;
        }
        Ok(recording)
    }

    fn keep(
        &mut self,
        path: &'a Path,
        started: io::Result<impl Recorder<D> + 'static>,
    ) -> Result<(), Failure> {
        let recorder = started.map_err(|cause| Failure::writing(path, cause))?;
        self.recorders.push((path, Box::new(recorder)));
        Ok(())
    }

    pub fn add(&mut self, world: &World<D>, last: bool) -> Result<(), Failure> {
        let kept = last || world.steps() == self.first_step || world.steps() % self.every == 0;
        self.recorders.iter_mut().try_for_each(|(path, recorder)| {
            recorder.add(world, kept).map_err(|cause| Failure::writing(path, cause))
        })
    }

    /// Every file is written out before the first replaces an old one.
    pub fn finish(self, run: &Run<D>) -> Result<(), Failure> {
        let ended = self.recorders.into_iter().map(|(path, recorder)| {
            output::fill(recorder.end().map_err(|cause| Failure::writing(path, cause))?, |_| Ok(()))
        });
        let save =
            self.save.map(|file| output::fill(file, |file| file.write_all(run.save().as_bytes())));
        output::finish(ended.chain(save).collect::<Result<Vec<_>, _>>()?)
    }
}
