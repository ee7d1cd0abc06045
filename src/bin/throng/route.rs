//! `throng route`.

use std::io::Write;
use std::path::PathBuf;

use throng::formats::{LevelOptions, read_level};
use throng::plumbing::{TileDistances, Trip, read_trips};
use throng::rayon::prelude::*;
use throng::{Execution, Kind, Settings, World2};

use crate::console::Pipe;
use crate::failure::Failure;

#[derive(clap::Args)]
pub struct Args {
    /// A Moving AI .map file, or a .mesh
    map: PathBuf,
    /// A .scen file of trips on it
    scen: PathBuf,
}

pub fn run(args: &Args, out: &mut Pipe<impl Write>) -> Result<(), Failure> {
    let refused = |error| Failure::BadInput(format!("{}: {error}", args.map.display()));
    let level = read_level(&args.map, &LevelOptions::new())?;
    if let Some(map) = level.map.as_ref().filter(|_| level.obstacles.is_empty()) {
        let (trips, distances) =
            (read_trips(&args.scen, Some(map))?, TileDistances::new(map).map_err(refused)?);
        let tile = |point: [f32; 2]| point.map(|part| part as u32);
        return print(&trips, out, |trip| distances.between(tile(trip.start), tile(trip.goal)));
    }
    let trips = read_trips(&args.scen, None)?;
    let mut world =
        World2::with_execution(Settings::new(), Execution::new().threads(1)).map_err(refused)?;
    let point = world.add_kind(Kind::new()).map_err(refused)?;
    world.add_level(level).map_err(refused)?;
    print(&trips, out, |trip| Some(world.route(point, trip.start, trip.goal).ok()??.length.into()))
}

fn print(
    trips: &[Trip],
    out: &mut Pipe<impl Write>,
    length: impl Fn(&Trip) -> Option<f64> + Sync,
) -> Result<(), Failure> {
    for trips in trips.chunks(256) {
        if out.is_closed() {
            break;
        }
        let lengths: Vec<_> = trips.par_iter().map(&length).collect();
        lengths
            .into_iter()
            .try_for_each(|length| writeln!(out, "{:.8}", length.unwrap_or(f64::INFINITY)))?;
    }
    Ok(())
}
