//! A host may turn on flush-to-zero, or round another way. The bits are the same, and it keeps its mode.

use std::sync::Arc;

use throng::formats::Scenario;
use throng::host::Run;
use throng::rayon::ThreadPoolBuilder;
use throng::*;

use crate::host_floats::{FLUSH, FLUSH_AND_TRUNCATE, set_mode, specks};
use crate::random_calls::{Counting, Host};
use crate::support::steps;

fn in_mode<T>(mode: usize, work: impl FnOnce() -> T) -> T {
    let standard = set_mode(mode);
    let result = work();
    assert_eq!(set_mode(standard), mode);
    result
}

#[test]
fn tiny_numbers_outlast_flush_to_zero_on_every_thread() {
    let after_steps = |execution: Execution| {
        let mut world = specks(execution.share_everything()).unwrap();
        steps(&mut world, 20);
        world
    };
    let plain = after_steps(Execution::new().threads(1));
    assert!(plain.agents().all(|agent| agent.position().x.is_subnormal()));
    let pool = ThreadPoolBuilder::new().num_threads(2).start_handler(|_| _ = set_mode(FLUSH));
    let lent = Execution::new().pool(Arc::new(pool.build().unwrap()));
    for execution in [Execution::new().threads(1), Execution::new().threads(2), lent] {
        let flushed = in_mode(FLUSH, || after_steps(execution));
        assert_eq!(flushed.save().difference(&plain.save()), None);
    }
}

#[test]
fn every_call_computes_in_the_standard_mode() {
    for seed in 0..40 {
        let mut host = Host::<2>::new(seed, Execution::new().threads(1));
        steps(&mut host.world, 1);
        host.world.start_recording(0);
        for turn in 0..150 {
            let _ = host.call();
            steps(&mut host.world, turn % 2);
        }
        let recording = Recording::from_bytes(host.world.stop_recording()).unwrap();
        let (rules, alone) =
            (|_: &str| Some(SharedRule::new(Counting)), Execution::new().threads(1));
        let replayed = in_mode(FLUSH_AND_TRUNCATE, || {
            let mut run = Run::<2>::replay_with_rules(&recording, alone, rules).unwrap();
            (0..run.steps_left()).for_each(|_| run.step().unwrap());
            run.world().save()
        });
        assert_eq!(replayed.difference(&host.world.save()), None, "seed {seed}");
    }
}

#[test]
fn scenarios_start_in_the_standard_mode() {
    for name in ["ring", "town", "predator"] {
        let scenario = Scenario::open(name).unwrap();
        let start = || scenario.start_any(Execution::new().threads(1)).unwrap().save();
        assert_eq!(in_mode(FLUSH_AND_TRUNCATE, start).difference(&start()), None, "{name}");
    }
}
