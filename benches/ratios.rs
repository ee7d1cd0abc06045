//! The project's speed claims, each as a ratio of two programs that take turns in one run, so that
//! a noisy machine slows both.
//!
//! `cargo bench --bench ratios -- flock-3d` runs the rows whose names hold that text.

mod support;

use std::time::{Duration, Instant};

use support::{FLOCK_STEPS, THREADS, flock, plain_from, pool};
use throng::formats::Run;
use throng::{Dim, Dimension};

/// Steps that one side takes before the other has its turn.
const TURN: u64 = 10;

/// One side of a comparison. It takes a step and returns a measure of its work.
type Side<'a> = &'a mut dyn FnMut() -> f64;

struct Table {
    filter: String,
}

impl Table {
    fn row(&self, name: &str, measure: impl FnOnce() -> String) {
        if name.contains(&self.filter) {
            println!("{name:<46}{}", measure());
        }
    }
}

/// The mean time and work of each side over `steps` steps, and how many times faster the first is.
fn compare(steps: u64, mut sides: [Side<'_>; 2]) -> String {
    let mut totals = [(Duration::ZERO, 0.0); 2];
    for _ in 0..steps / TURN {
        for (side, (time, work)) in sides.iter_mut().zip(&mut totals) {
            let started = Instant::now();
            *work += (0..TURN).map(|_| side()).sum::<f64>();
            *time += started.elapsed();
        }
    }
    let [(ours, our_work), (theirs, their_work)] =
        totals.map(|(time, work)| (time.as_secs_f64() * 1e3 / steps as f64, work / steps as f64));
    format!("{ours:>9.3}{theirs:>10.3}{:>8.2}{our_work:>9.1}{their_work:>8.1}", theirs / ours)
}

fn stepping<const D: usize>(mut run: Run<D>) -> impl FnMut() -> f64 {
    move || {
        run.step().unwrap();
        run.world().stats().neighbours()
    }
}

fn against_plain<const D: usize>(agents: usize, after_steps: u64, steps: u64) -> String
where
    Dim<D>: Dimension<D>,
{
    let mut run = flock::<D>(agents, THREADS);
    (0..after_steps).for_each(|_| run.step().unwrap());
    let (mut plain, pool) = (plain_from(run.world()), pool(THREADS));
    compare(steps, [&mut stepping(run), &mut || pool.install(|| plain.step())])
}

fn two_threads_against_one(agents: usize) -> String {
    compare(
        FLOCK_STEPS,
        [&mut stepping(flock::<2>(agents, 2)), &mut stepping(flock::<2>(agents, 1))],
    )
}

fn flocks(table: &Table) {
    table.row("flock-2d, 100,000 : plain", || against_plain::<2>(100_000, 0, FLOCK_STEPS));
    table.row("flock-3d, 100,000 : plain", || against_plain::<3>(100_000, 0, FLOCK_STEPS));
    table.row("flock-2d, 20,000 : plain", || against_plain::<2>(20_000, 0, FLOCK_STEPS));
    table.row("flock-2d clumped, from step 600 : plain", || against_plain::<2>(100_000, 600, 40));
    table.row("flock-3d clumped, from step 600 : plain", || against_plain::<3>(100_000, 600, 40));
    table.row("flock-2d, 1,000, two threads : one", || two_threads_against_one(1000));
    table.row("flock-2d, 100,000, two threads : one", || two_threads_against_one(100_000));
    table.row("flock-2d, 100,000 : 1,000,000", || {
        let [small, large] = [100_000, 1_000_000].map(|agents| flock::<2>(agents, THREADS));
        compare(FLOCK_STEPS, [&mut stepping(small), &mut stepping(large)])
    });
}

fn main() {
    // `cargo test --benches` runs this too, without the flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return;
    }
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let table = Table { filter: filter.unwrap_or_default() };
    println!(
        "{:<46}{:>9}{:>10}{:>8}{:>9}{:>8}",
        "a : b", "a ms", "b ms", "b / a", "a work", "b work"
    );
    flocks(&table);
}
