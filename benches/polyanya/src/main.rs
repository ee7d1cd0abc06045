//! A route query on a navigation mesh, beside polyanya's.
//!
//! `cargo run --release --manifest-path benches/polyanya/Cargo.toml -- MESH SCEN`

use std::error::Error;
use std::time::{Duration, Instant};

use polyanya::{Mesh, PolyanyaFile};
use throng::formats::{LevelOptions, read_level};
use throng::glam::Vec2;
use throng::plumbing::read_trips;
use throng::{Execution, Kind, Settings, World2};

fn timed<T>(total: &mut Duration, work: impl FnOnce() -> T) -> T {
    let started = Instant::now();
    let result = work();
    *total += started.elapsed();
    result
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, mesh, trips] = &Vec::from_iter(std::env::args())[..] else {
        return Err("give a .mesh file and its .scen file".into());
    };
    let trips = read_trips(trips, None)?;
    let (mut loading, mut asking) = ([Duration::ZERO; 2], [Duration::ZERO; 2]);
    let mut world = World2::with_execution(Settings::new(), Execution::new().threads(1))?;
    let point = world.add_kind(Kind::new())?;
    timed(&mut loading[0], || -> Result<bool, Box<dyn Error>> {
        world.add_level(read_level(mesh, &LevelOptions::new())?)?;
        Ok(world.can_reach(point, trips[0].start, trips[0].goal)?)
    })?;
    let peer: Mesh = timed(&mut loading[1], || PolyanyaFile::from_file(mesh).try_into())?;

    let mut ratios = [Vec::new(), Vec::new()];
    for trip in &trips {
        let ours = timed(&mut asking[0], || world.route(point, trip.start, trip.goal))?;
        let theirs =
            timed(&mut asking[1], || peer.path(Vec2::from(trip.start), Vec2::from(trip.goal)));
        let lengths = [ours.map(|route| route.length), theirs.map(|path| path.length)];
        for (ratios, length) in ratios.iter_mut().zip(lengths) {
            ratios.push(f64::from(length.unwrap_or(f32::INFINITY)) / trip.length);
        }
    }
    println!("{:<10}{:>10}{:>10}{:>13}{:>8}", "", "load ms", "query us", "mean length", "worst");
    for (side, name) in ["throng", "polyanya"].into_iter().enumerate() {
        let (count, ratios) = (trips.len() as f64, &ratios[side]);
        println!(
            "{name:<10}{:>10.1}{:>10.1}{:>13.4}{:>8.4}",
            loading[side].as_secs_f64() * 1e3,
            asking[side].as_secs_f64() * 1e6 / count,
            ratios.iter().sum::<f64>() / count,
            ratios.iter().copied().fold(0.0, f64::max),
        );
    }
    Ok(())
}
