//! Criterion benches of the flock step and of each pass, beside the `plain` baseline.
//!
//! `cargo bench --bench step -- flock-2d/step` runs a part.

mod support;

use std::time::{Duration, Instant};

use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput};
use support::{FLOCK_STEPS, THREADS, flock, plain_from, pool};
use throng::{Dim, Dimension, Pass};

const SIZES: [usize; 4] = [1_000, 20_000, 100_000, 1_000_000];

/// Steps a workload for as long as criterion likes, restarting it before it clumps.
struct Looped<T, F> {
    start: F,
    current: Option<(T, u64)>,
    steps: u64,
    neighbours: f64,
}

impl<T, F: Fn() -> T> Looped<T, F> {
    fn new(start: F) -> Self {
        Self { start, current: None, steps: 0, neighbours: 0.0 }
    }

    /// `step` returns its time and its mean neighbour count.
    fn time(&mut self, iterations: u64, step: impl Fn(&mut T) -> (Duration, f64)) -> Duration {
        let mut total = Duration::ZERO;
        for _ in 0..iterations {
            self.current.take_if(|(_, age)| *age == FLOCK_STEPS);
            let (workload, age) = self.current.get_or_insert_with(|| ((self.start)(), 0));
            let (time, neighbours) = step(workload);
            *age += 1;
            self.steps += 1;
            self.neighbours += neighbours;
            total += time;
        }
        total
    }

    fn print_work(&mut self) {
        if self.steps > 0 {
            println!("{:24}{:.1} neighbours an agent\n", "", self.neighbours / self.steps as f64);
        }
        (self.steps, self.neighbours) = (0, 0.0);
    }
}

fn flocks<const D: usize>(criterion: &mut Criterion)
where
    Dim<D>: Dimension<D>,
{
    let mut group = criterion.benchmark_group(format!("flock-{D}d"));
    group.sampling_mode(SamplingMode::Flat).sample_size(10);
    let (pool, mut sample) = (pool(THREADS), flock::<D>(1000, 1));
    sample.step().unwrap();
    let stats = sample.world().stats();
    let passes = Pass::ALL.iter().copied().filter(|&pass| !stats.time(pass).is_zero());

    for agents in SIZES {
        group.throughput(Throughput::Elements(agents as u64));
        let mut engine = Looped::new(|| flock::<D>(agents, THREADS));
        for pass in [None].into_iter().chain(passes.clone().map(Some)) {
            // Criterion plans by the time that an iteration takes, which is a whole step.
            group.bench_function(
                BenchmarkId::new(pass.map_or("step", Pass::name), agents),
                |bencher| {
                    bencher.iter_custom(|iterations| {
                        engine.time(iterations, |run| {
                            let started = Instant::now();
                            run.step().unwrap();
                            let (whole, stats) = (started.elapsed(), run.world().stats());
                            (pass.map_or(whole, |pass| stats.time(pass)), stats.neighbours())
                        })
                    });
                },
            );
            engine.print_work();
        }

        let mut plain = Looped::new(|| plain_from(flock::<D>(agents, 1).world()));
        group.bench_function(BenchmarkId::new("plain", agents), |bencher| {
            bencher.iter_custom(|iterations| {
                plain.time(iterations, |plain| {
                    let started = Instant::now();
                    let neighbours = pool.install(|| plain.step());
                    (started.elapsed(), neighbours)
                })
            });
        });
        plain.print_work();
    }
}

fn main() {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(2))
        .configure_from_args();
    flocks::<2>(&mut criterion);
    flocks::<3>(&mut criterion);
    criterion.final_summary();
}
