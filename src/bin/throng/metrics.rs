//! The files of measures: of the whole flock, of its density and of its velocities.

use std::io::{self, Write};

use throng::World;
use throng::formats::Run;
use throng::plumbing::csv_cell;
use throng::plumbing::sweep::{MEASURES, Subject, measures};

use crate::output::Output;
use crate::writers::StepWriter;

const AXES: [&str; 3] = ["x", "y", "z"];

#[derive(Clone, Copy, clap::Args)]
pub struct MetricOptions {
    /// The longest gap within a group [default: the longest range of a rule, or else by the agents' spacing]
    #[arg(long, value_name = "LENGTH", value_parser = length)]
    pub group_range: Option<f32>,
    /// Measure each kind too, in columns such as bird.polarisation
    #[arg(long)]
    pub by_kind: bool,
}

#[derive(Clone, Copy, clap::Args)]
pub struct BinOptions {
    /// The bins of --density and --correlation
    #[arg(long, value_name = "N", default_value = "50", value_parser = clap::value_parser!(u32).range(1..=throng::limits::BINS as i64))]
    bins: u32,
    /// The axis of --density: x, y or z
    #[arg(long, value_name = "AXIS", default_value = "x", requires = "density", value_parser = axis)]
    pub axis: usize,
    /// The longest distance in --correlation [default: across the flock]
    #[arg(long, value_name = "LENGTH", requires = "correlation", value_parser = distance)]
    correlation_range: Option<f32>,
}

fn length(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|length| (0.0..=throng::limits::MAGNITUDE).contains(length))
        .ok_or("give a length from 0 to 1e9")
}

fn distance(text: &str) -> Result<f32, &'static str> {
    length(text).ok().filter(|&length| length >= 1e-9).ok_or("give a length above 0, up to 1e9")
}

fn axis(text: &str) -> Result<usize, &'static str> {
    AXES.iter().position(|&axis| axis == text).ok_or("give x, y or z")
}

/// The shortest text that reads back as the same `f32`, or none for NaN.
pub fn cell(number: f64) -> String {
    if number.is_nan() { String::new() } else { (number as f32 + 0.0).to_string() }
}

pub struct MetricWriter {
    file: Output,
    subjects: Vec<Subject>,
    /// It is chosen once, as soon as there are agents to go by.
    group_range: Option<f32>,
}

impl MetricWriter {
    pub fn new<const D: usize>(
        mut file: Output,
        world: &World<D>,
        options: MetricOptions,
    ) -> io::Result<Self> {
        let subjects = Subject::all(world, options.by_kind);
        let vectors = ["centroid", "direction"]
            .map(|name| AXES[..D].iter().map(move |axis| format!("{name}_{axis}")));
        let plain = MEASURES.into_iter().chain(["group_sizes", "agents"]).map(String::from);
        let names = Vec::from_iter(plain.chain(vectors.into_iter().flatten()));
        write!(file, "step")?;
        for Subject { prefix, .. } in &subjects {
            names
                .iter()
                .try_for_each(|name| write!(file, ",{}", csv_cell(&format!("{prefix}{name}"))))?;
        }
        writeln!(file)?;
        Ok(Self { file, subjects, group_range: options.group_range })
    }
}

impl<const D: usize> StepWriter<D> for MetricWriter {
    fn add(&mut self, run: &Run<D>, kept: bool) -> io::Result<()> {
        /// The sizes of this many of the largest groups are listed.
        const LISTED: usize = 100;
        let world = run.world();
        self.group_range = self.group_range.or_else(|| world.usual_group_range());
        if !kept {
            return Ok(());
        }
        let mut cells = vec![world.steps().to_string()];
        for subject in &self.subjects {
            let found = subject.measure(world, self.group_range.unwrap_or(0.0));
            let sizes = Vec::from_iter(found.groups.iter().take(LISTED).map(usize::to_string));
            cells.extend(
                measures(&found)
                    .map(cell)
                    .into_iter()
                    .chain([sizes.join(" "), found.agents.to_string()]),
            );
            let centroid = (0..D).map(|axis| place(world, axis, found.centroid[axis]));
            let vectors = centroid.chain(found.direction[..D].iter().copied().map(cell));
            cells.extend(vectors.map(|cell| if found.agents == 0 { String::new() } else { cell }));
        }
        writeln!(self.file, "{}", cells.join(","))
    }
}

/// A coordinate as files have it.
fn place<const D: usize>(world: &World<D>, axis: usize, coordinate: f64) -> String {
    match world.settings().origin[axis] {
        0.0 => cell(coordinate),
        origin => (origin + coordinate).to_string(),
    }
}

pub struct DensityWriter(Output, BinOptions);

impl DensityWriter {
    pub fn new(mut file: Output, options: BinOptions) -> io::Result<Self> {
        writeln!(file, "step,{},density", AXES[options.axis]).map(|()| Self(file, options))
    }
}

impl<const D: usize> StepWriter<D> for DensityWriter {
    fn add(&mut self, run: &Run<D>, kept: bool) -> io::Result<()> {
        let (Self(file, BinOptions { axis, bins, .. }), world) = (self, run.world());
        let Some(found) = kept.then(|| world.density_profile(*axis, *bins as usize)) else {
            return Ok(());
        };
        let found = found.map_err(io::Error::other)?;
        found.positions.into_iter().zip(found.densities).try_for_each(|(position, density)| {
            writeln!(file, "{},{},{}", world.steps(), place(world, *axis, position), cell(density))
        })
    }
}

pub struct CorrelationWriter(Output, BinOptions);

impl CorrelationWriter {
    pub fn new(mut file: Output, options: BinOptions) -> io::Result<Self> {
        writeln!(file, "step,distance,correlation,length").map(|()| Self(file, options))
    }
}

impl<const D: usize> StepWriter<D> for CorrelationWriter {
    fn add(&mut self, run: &Run<D>, kept: bool) -> io::Result<()> {
        let (Self(file, BinOptions { correlation_range, bins, .. }), world) = (self, run.world());
        let Some(found) =
            kept.then(|| world.velocity_correlation(*correlation_range, *bins as usize))
        else {
            return Ok(());
        };
        let found = found.map_err(io::Error::other)?;
        let length = found.length.map(cell).unwrap_or_default();
        found.distances.into_iter().zip(found.correlations).try_for_each(
            |(distance, correlation)| {
                writeln!(
                    file,
                    "{},{},{},{length}",
                    world.steps(),
                    cell(distance),
                    cell(correlation)
                )
            },
        )
    }
}
