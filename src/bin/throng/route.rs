//! `throng route`.

use std::io::Write;
use std::path::PathBuf;

use throng::formats::read_map;
use throng::plumbing::{TileDistances, read_trips};
use throng::rayon::prelude::*;

use crate::console::Pipe;
use crate::failure::Failure;

#[derive(clap::Args)]
pub struct Args {
    /// A Moving AI .map file
    map: PathBuf,
    /// A .scen file of trips on it
    scen: PathBuf,
}

pub fn run(args: &Args, out: &mut Pipe<impl Write>) -> Result<(), Failure> {
    let map = read_map(&args.map)?;
    let (trips, distances) = (read_trips(&args.scen, &map)?, TileDistances::new(&map));
    for trips in trips.chunks(256) {
        if out.is_closed() {
            break;
        }
        let lengths: Vec<_> =
            trips.par_iter().map(|trip| distances.between(trip.start, trip.goal)).collect();
        lengths
            .into_iter()
            .try_for_each(|length| writeln!(out, "{:.8}", length.unwrap_or(f64::INFINITY)))?;
    }
    Ok(())
}
