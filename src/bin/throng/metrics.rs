//! The measures of a flock, as columns.

use throng::{Kind, World};

pub const NAMES: [&str; 6] =
    ["polarisation", "milling", "mean_speed", "nearest_neighbour", "groups", "largest_group"];

#[derive(Clone, Copy, clap::Args)]
pub struct MetricOptions {
    /// The longest gap within a group [default: the longest range of a flock rule, or else 4 radii]
    #[arg(long, value_name = "LENGTH", value_parser = length)]
    pub group_range: Option<f32>,
}

fn length(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|length| (0.0..=throng::limits::MAGNITUDE).contains(length))
        .ok_or("give a length from 0 to 1e9")
}

impl MetricOptions {
    /// One value for each of [`NAMES`], and the sizes of the groups.
    pub fn measure<const D: usize>(&self, world: &World<D>) -> ([f64; 6], Vec<usize>) {
        let usual = || {
            world
                .kinds()
                .map(|(_, kind)| usual_range(kind))
                .fold(0.0, f32::max)
                .min(throng::limits::MAGNITUDE)
        };
        // Either range is one that the world accepts.
        let found = world.metrics(self.group_range.unwrap_or_else(usual)).unwrap_or_default();
        let [groups, largest] = [found.groups.len(), found.groups.first().copied().unwrap_or(0)]
            .map(|count| count as f64);
        (
            [
                found.polarisation,
                found.milling,
                found.mean_speed,
                found.nearest_neighbour,
                groups,
                largest,
            ],
            found.groups,
        )
    }
}

fn usual_range<const D: usize>(kind: &Kind<D>) -> f32 {
    let boids = kind.boids.as_ref().map(|rules| {
        if rules.range.is_finite() { rules.range } else { 3.0 * rules.separation_range }
    });
    boids
        .or(kind.vicsek.as_ref().map(|model| model.range))
        .or(kind.zones.as_ref().map(|model| model.attraction))
        .unwrap_or(4.0 * kind.radius)
}
