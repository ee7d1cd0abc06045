//! A world starts only the threads it is asked for, and ends them. This counts the threads of the
//! process, so it is a binary of its own with a single test.

#![cfg(target_os = "linux")]

use std::sync::Arc;

use throng::rayon::ThreadPoolBuilder;
use throng::{Boids, Execution, Index, Kind, Scatter, Settings, World2};

/// The threads that have not begun to exit. One that has been joined can stay listed a moment.
fn threads() -> usize {
    const EXITING: u64 = 4;
    let flags = |stat: String| stat.rsplit(") ").next()?.split(' ').nth(6)?.parse::<u64>().ok();
    let tasks = std::fs::read_dir("/proc/self/task").unwrap().flatten();
    let stats = tasks.filter_map(|task| std::fs::read_to_string(task.path().join("stat")).ok());
    stats.filter_map(flags).filter(|flags| flags & EXITING == 0).count()
}

/// Large enough that kiddo would build its tree on the global pool if it were let.
fn busy_world(execution: Execution) -> World2 {
    let mut world =
        World2::with_execution(Settings::new().size([3000.0; 2]), execution.index(Index::Kiddo))
            .unwrap();
    let kind = world.add_kind(Kind::new().boids(Boids::new(1.0))).unwrap();
    world.scatter(Scatter::new(kind, 270_000)).unwrap();
    world.step();
    assert!((0..30).all(|_| world.query().nearest([5.0; 2]).unwrap().is_some()));
    world
}

#[test]
fn threads_are_the_hosts_to_choose() {
    let before = threads();
    let alone = busy_world(Execution::new().threads(1));
    assert_eq!((threads(), alone.threads()), (before, 1));

    let own = busy_world(Execution::new().threads(3));
    assert_eq!((threads(), own.threads()), (before + 3, 3));
    drop(own);
    assert_eq!(threads(), before);

    let pool = Arc::new(ThreadPoolBuilder::new().num_threads(2).build().unwrap());
    let lent = busy_world(Execution::new().pool(pool.clone()));
    assert_eq!((threads(), lent.state_hash()), (before + 2, alone.state_hash()));
    drop(lent);
    assert_eq!((pool.install(|| 7), threads()), (7, before + 2));
}
