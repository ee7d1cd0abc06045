//! Whatever the host calls, in any order and with any values: nothing panics, a refused call changes
//! nothing, the invariants hold, a save or a snapshot goes on as the world would have, and the
//! bits do not depend on the execution.

use throng::*;

use crate::random_calls::{Dice, Host};

/// Set `THRONG_SEEDS` for a longer search, as `.ci/run` does.
fn seeds() -> u64 {
    std::env::var("THRONG_SEEDS").map_or(10, |count| count.parse().unwrap())
}

/// With `interrupted`, the world is now and then replaced by its own save, or rolled back.
fn play<const D: usize>(seed: u64, execution: &Execution, interrupted: bool) -> Save
where
    Dim<D>: Dimension<D>,
{
    let (mut host, mut dice) = (Host::<D>::new(seed, execution.clone()), Dice(!seed));
    let mut snapshot = host.world.snapshot();
    for turn in 0..150 {
        let before = interrupted.then(|| host.world.save());
        if let (Err(error), Some(before)) = (host.call(), before) {
            assert_eq!(
                host.world.save().difference(&before),
                None,
                "seed {seed}, turn {turn}: {error}"
            );
        }
        match dice.below(8) {
            0 if interrupted => host
                .reload(execution.clone())
                .unwrap_or_else(|error| panic!("seed {seed}, turn {turn}: {error}")),
            1 if interrupted => {
                host.world.snapshot_into(&mut snapshot);
                let mut other = host.fork(turn);
                for _ in 0..4 {
                    let _ = other.call();
                    other.world.step();
                }
                host.world = other.world;
                host.world.restore(&snapshot);
            }
            _ => {}
        }
        assert_eq!(host.world.validate(), Ok(()), "seed {seed}, turn {turn}");
        for _ in 0..dice.below(5) {
            host.world.step();
            assert_eq!(host.world.validate(), Ok(()), "seed {seed}, turn {turn}");
        }
        assert_eq!(host.not_finite(), None, "seed {seed}, turn {turn}");
    }
    host.world.save()
}

fn check<const D: usize>(seeds: std::ops::Range<u64>)
where
    Dim<D>: Dimension<D>,
{
    let alone = Execution::new().threads(1);
    for seed in seeds {
        let unbroken =
            play::<D>(seed, &alone.clone().index(Index::Brute).simd(SimdLevel::Off), false);
        let shared = Execution::new().threads(2).share_everything();
        let interrupted = play::<D>(seed, if seed % 8 == 0 { &shared } else { &alone }, true);
        assert_eq!(unbroken.difference(&interrupted), None, "seed {seed}");
        assert!(unbroken == interrupted, "seed {seed}");
    }
}

#[test]
fn random_calls_with_awkward_values_in_2d() {
    check::<2>(0..2 * seeds());
}

#[test]
fn random_calls_with_awkward_values_in_3d() {
    check::<3>(0..seeds() / 2);
}
