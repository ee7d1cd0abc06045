//! The speed claims for flocks, each as a ratio of two programs that take turns in one run, so that
//! a noisy machine slows both.
//!
//! `cargo bench --bench ratios -- flock-3d` runs the rows whose names hold that text.

mod support;

use support::table::{Table, compare};
use support::{FLOCK_STEPS, THREADS, flock, plain_from, pool, stepping};
use throng::{Dim, Dimension};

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
    table.row("flock-2d, open : wrapped", || {
        let open = support::start::<2>("flock-2d", 100_000, THREADS, &[("world.boundary", "open")]);
        compare(FLOCK_STEPS, [&mut stepping(open), &mut stepping(flock::<2>(100_000, THREADS))])
    });
    table.row("flock-2d, median step : p99", || {
        support::spikes(FLOCK_STEPS, 99, || flock::<2>(100_000, THREADS))
    });
    table.row("flock-3d, median step : p99", || {
        support::spikes(FLOCK_STEPS, 99, || flock::<3>(100_000, THREADS))
    });
    table.row("flock-2d, 100,000 : 1,000,000", || {
        let [small, large] = [100_000, 1_000_000].map(|agents| flock::<2>(agents, THREADS));
        compare(FLOCK_STEPS, [&mut stepping(small), &mut stepping(large)])
    });
}

fn main() {
    Table::from_arguments().iter().for_each(flocks);
}
