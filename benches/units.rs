//! The speed, quality and memory claims for orders, lock-on, bodies and maps.
//!
//! `cargo bench --bench units -- field` runs the rows whose names hold that text. `THRONG_ARMY`
//! names a scenario file to use in place of the built-in army.

mod support;

use kiddo::{ImmutableKdTree, SquaredEuclidean};
use peak_alloc::PeakAlloc;
use rayon::prelude::*;
use support::orca::{self, Orca};
use support::table::{Table, compare};
use support::{THREADS, flock, pool, start};
use throng::formats::{Run, Scenario};
use throng::glam::Vec2;
use throng::{
    Execution, Kind, LockOn, Map, Obstacle, Pass, Priority, Scatter, Settings, Spawn, World2,
};

#[global_allocator]
static MEMORY: PeakAlloc = PeakAlloc;

const FIELD_STEPS: u64 = 100;

fn field(agents: usize, set: &[(&str, &str)]) -> Run<2> {
    start("field", agents, THREADS, set)
}

/// A step whose work is the number of units awake.
fn awake(mut run: Run<2>) -> impl FnMut() -> f64 {
    move || {
        run.step().unwrap();
        run.world().stats().awake() as f64
    }
}

fn places(world: &World2) -> Vec<[f32; 2]> {
    world.agents().map(|agent| agent.position().into()).collect()
}

fn field_against_orca(agents: usize) -> String {
    let (run, pool) = (field(agents, &[]), pool(THREADS));
    let mut orca = Orca::from(run.world());
    compare(FIELD_STEPS, [&mut awake(run), &mut || pool.install(|| orca.step())])
}

/// The worst overlap in any step, and the mean distance gained toward the goals.
fn field_quality(agents: usize) -> String {
    let mut run = field(agents, &[]);
    let (mut orca, goals) = (Orca::from(run.world()), orca::goals(run.world()));
    let left = |places: &[[f32; 2]]| {
        places
            .iter()
            .zip(&goals)
            .map(|(&at, &goal)| f64::from(Vec2::from(at).distance(goal.into())))
            .sum::<f64>()
            / agents as f64
    };
    let overlap = |places: &[[f32; 2]]| {
        let (tree, two) =
            (ImmutableKdTree::<f32, 2>::new_from_slice(places).unwrap(), 2.try_into().unwrap());
        let nearest = places
            .par_iter()
            .map(|at| tree.query(at).nearest_n::<SquaredEuclidean<f32>>(two).execute()[1].distance);
        1.0 - nearest.reduce(|| 9.0, f32::min).sqrt() / 3.0
    };
    let (before, mut worst) = (left(&orca.positions()), [0_f32; 2]);
    for _ in 0..FIELD_STEPS {
        run.step().unwrap();
        orca.step();
        worst =
            [worst[0].max(overlap(&places(run.world()))), worst[1].max(overlap(&orca.positions()))];
    }
    let gained = [places(run.world()), orca.positions()].map(|places| before - left(&places));
    format!(
        "worst overlap {:.3} : {:.3}, gained {:.2} : {:.2}",
        worst[0], worst[1], gained[0], gained[1]
    )
}

fn field_memory() -> String {
    let before = MEMORY.current_usage();
    MEMORY.reset_peak_usage();
    let mut run = field(100_000, &[]);
    (0..FIELD_STEPS).for_each(|_| run.step().unwrap());
    let [now, peak] =
        [MEMORY.current_usage(), MEMORY.peak_usage()].map(|bytes| (bytes - before) / 100_000);
    format!("{now} bytes a unit, {peak} at the peak")
}

/// Everybody acquires afresh, over the 16 steps in which they take turns. The work is the number who found a target.
fn lock_against_kiddo() -> String {
    let mut world =
        World2::with_execution(Settings::new().size([500.0; 2]), Execution::new().threads(THREADS))
            .unwrap();
    let kind = world.add_kind(Kind::new().lock(LockOn::new(20.0, 45_f32.to_radians()))).unwrap();
    let ids = [0, 1]
        .map(|team| world.scatter(Scatter::new(kind, 10_000).team(team).speed(1e-3)).unwrap())
        .concat();
    let (points, pool) = (places(&world), pool(THREADS));
    let facings: Vec<Vec2> = world.agents().map(|agent| agent.direction()).collect();
    let mut ours = || {
        ids.iter().for_each(|&id| world.unlock(id).unwrap());
        world.set_auto_lock(&ids, true).unwrap();
        let found = (0..16).map(|_| {
            world.step();
            world.events().len()
        });
        found.sum::<usize>() as f64
    };
    let mut theirs = || {
        let tree = ImmutableKdTree::<f32, 2>::new_from_slice(&points).unwrap();
        let finds_one = |&viewer: &usize| {
            let mut best = (std::f32::consts::FRAC_1_SQRT_2, None);
            tree.query(&points[viewer]).within::<SquaredEuclidean<f32>>(400.0).unsorted().visit(
                |found| {
                    let other = found.item as usize;
                    if other / 10_000 != viewer / 10_000 {
                        let ahead = (Vec2::from(points[other]) - Vec2::from(points[viewer]))
                            .dot(facings[viewer])
                            / found.distance.sqrt();
                        best = if ahead > best.0 { (ahead, Some(other)) } else { best };
                    }
                },
            );
            std::hint::black_box(best.1).is_some()
        };
        pool.install(|| (0..points.len()).into_par_iter().filter(finds_one).count() as f64)
    };
    compare(50, [&mut ours, &mut theirs])
}

fn army() -> Run<2> {
    let scenario = Scenario::open(std::env::var("THRONG_ARMY").unwrap_or("army".into())).unwrap();
    scenario.start(Execution::new().threads(THREADS)).unwrap()
}

fn army_against_open_ground() -> String {
    let mut open = army();
    let [columns, rows] = open.world().map().unwrap().size();
    open.world_mut().set_map(Map::new(columns, rows).unwrap()).unwrap();
    compare(300, [&mut awake(open), &mut awake(army())])
}

fn built_in(name: &str) -> Run<2> {
    Scenario::open(name).unwrap().start(Execution::new().threads(THREADS)).unwrap()
}

/// The part of the horde's steps that goes on targets.
fn horde_lock_share() -> String {
    let (mut run, mut lock, mut all) = (built_in("horde"), 0.0, 0.0);
    while run.steps_left() > 0 {
        run.step().unwrap();
        lock += run.world().stats().time(Pass::Lock).as_secs_f64();
        all += run.world().stats().total().as_secs_f64();
    }
    format!("{:.1}%", 100.0 * lock / all)
}

/// Units that acquire on their own, with no enemy at all or with one behind a wall, against the same
/// units that do not.
fn fruitless_looks(count: usize, range: f32, teams: u16) -> String {
    let [mut idle, mut looking] = [false, true].map(|on| {
        let mut world =
            World2::with_execution(Settings::new(), Execution::new().threads(THREADS)).unwrap();
        let lock = LockOn::new(range, std::f32::consts::PI).priority(Priority::Nearest);
        let kind = world.add_kind(Kind::new().radius(0.4).lock(lock)).unwrap();
        world.add_obstacle(Obstacle::cuboid([-0.5, -500.0], [0.5, 500.0])).unwrap();
        let side = count.isqrt();
        for (team, number) in
            (0..teams).flat_map(|team| (0..count).map(move |number| (team, number)))
        {
            let x = (2 + number / side) as f32 * if team == 0 { 1.0 } else { -1.0 };
            let id = world.spawn(Spawn::new(kind, [x, (number % side) as f32]).team(team)).unwrap();
            world.set_auto_lock(&[id], on).unwrap();
        }
        move || {
            world.step();
            world.len() as f64
        }
    });
    compare(100, [&mut idle, &mut looking])
}

fn main() {
    let Some(table) = Table::from_arguments() else { return };
    table.row("orders, 100,000 : flock-2d", || {
        compare(
            FIELD_STEPS,
            [
                &mut awake(field(100_000, &[("kind.unit.radius", "0")])),
                &mut awake(flock(100_000, THREADS)),
            ],
        )
    });
    table.row("lock, 20,000 : kiddo", lock_against_kiddo);
    for (name, agents) in [("10,000", 10_000), ("100,000", 100_000)] {
        table.row(&format!("field, {name} : dodgy_2d"), || field_against_orca(agents));
        table.row(&format!("field, {name} : dodgy_2d, quality"), || field_quality(agents));
        table.row(&format!("field, {name}, 1% moving : all"), || {
            compare(
                FIELD_STEPS,
                [
                    &mut awake(field(agents, &[("spawn.goal_share", "0.01")])),
                    &mut awake(field(agents, &[])),
                ],
            )
        });
    }
    table.row("field, 100,000, memory", field_memory);
    table.row("army, open ground : map", army_against_open_ground);
    table.row("army, median step : slowest", || support::spikes(300, 100, army));
    table.row("lock, 20,000 with no enemy, off : on", || fruitless_looks(20_000, 100.0, 1));
    table.row("lock, 1,000 with a wall between, off : on", || fruitless_looks(500, 30.0, 2));
    table.row("army : horde", || compare(900, [&mut awake(army()), &mut awake(built_in("horde"))]));
    table.row("horde, median step : slowest", || support::spikes(900, 100, || built_in("horde")));
    table.row("horde, share of lock", horde_lock_share);
}
