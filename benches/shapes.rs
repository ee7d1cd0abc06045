//! What the worst arrangements of 20,000 agents cost. The tests show that each is right.

mod support;

use peak_alloc::PeakAlloc;
use support::table::Table;
use support::{THREADS, flock, start};
use throng::{AgentId, Order, World2};

#[global_allocator]
static MEMORY: PeakAlloc = PeakAlloc;

const AGENTS: usize = 20_000;
const STEPS: usize = 100;

fn cost(mut world: World2, arrange: impl FnOnce(&mut World2, &[AgentId])) -> String {
    let ids = Vec::from_iter(world.agents().map(|agent| agent.id()));
    arrange(&mut world, &ids);
    MEMORY.reset_peak_usage();
    let times = [(); STEPS].map(|()| {
        world.step();
        world.stats().total().as_secs_f64() * 1e3
    });
    let (slowest, mean) =
        (times.into_iter().fold(0.0, f64::max), times.iter().sum::<f64>() / STEPS as f64);
    format!(
        "mean {mean:>7.2} ms, slowest {slowest:>7.2} ms, peak {:>4} MB",
        MEMORY.peak_usage() >> 20
    )
}

fn put(place: fn(usize) -> [f32; 2]) -> impl FnOnce(&mut World2, &[AgentId]) {
    move |world, ids| {
        ids.iter().enumerate().for_each(|(n, &id)| world.teleport(id, place(n)).unwrap())
    }
}

fn main() {
    let Some(table) = Table::from_arguments() else { return };
    let open = |set: &[(&str, &str)]| {
        start::<2>("flock-2d", AGENTS, THREADS, &[&[("world.boundary", "open")], set].concat())
            .into_world()
    };
    let bodies = || start::<2>("field", AGENTS, THREADS, &[]).into_world();
    let stray = |world: &mut World2, ids: &[AgentId]| world.teleport(ids[0], [9e8, -9e8]).unwrap();

    table.row("boids, spread evenly", || cost(flock(AGENTS, THREADS).into_world(), |_, _| ()));
    table.row("boids, on one point", || cost(open(&[]), put(|_| [5.0, 5.0])));
    table
        .row("boids, on one line, 0.05 apart", || cost(open(&[]), put(|n| [n as f32 * 0.05, 5.0])));
    table.row("boids, one very far away", || cost(open(&[]), stray));
    table.row("boids, a range that covers the world", || {
        cost(open(&[("kind.bird.boids.range", "1e4")]), |_, _| ())
    });
    table.row("bodies, spread evenly", || cost(bodies(), |_, _| ()));
    table.row("bodies, on one point", || cost(bodies(), put(|_| [5.0, 5.0])));
    table
        .row("bodies, on one line, 0.05 apart", || cost(bodies(), put(|n| [n as f32 * 0.05, 5.0])));
    table.row("bodies, one very far away", || cost(bodies(), stray));
    table.row("a map, 1,000 different goals in one step", || {
        cost(start::<2>("army", AGENTS, THREADS, &[]).into_world(), |world, ids| {
            for (n, &id) in ids.iter().step_by(AGENTS / 1000).enumerate() {
                world
                    .order(&[id], Order::move_to([(n * 37 % 512) as f32, (n * 101 % 509) as f32]))
                    .unwrap();
            }
        })
    });
}
