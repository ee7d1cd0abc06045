//! Worlds and checks that several tests use.

use proptest::test_runner::{Config, RngSeed};
use throng::{Boids, Boundary, Dim, Dimension, Execution, Index, Kind, Settings, SimdLevel, World};

/// A property test that tries the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        max_shrink_iters: 50,
        ..Config::default()
    }
}

pub fn world<const D: usize>(settings: Settings<D>) -> World<D>
where
    Dim<D>: Dimension<D>,
{
    World::with_execution(settings, Execution::new().threads(1)).unwrap()
}

pub fn wrapped<const D: usize>(side: f32) -> Settings<D> {
    Settings::new().size([side; D]).boundary(Boundary::Wrap)
}

pub fn rules<const D: usize>() -> Boids<D> {
    Boids::new(4.0).separation_range(1.5).cohesion(0.5).separation(3.0).alignment(1.0)
}

pub fn bird<const D: usize>() -> Kind<D> {
    let kind = Kind::new().min_speed(4.0).max_speed(8.0).max_accel(30.0).drag(0.1);
    kind.turn_rate(180_f32.to_radians()).boids(rules())
}

/// Checks that `play` ends in brute force's save under every index, SIMD level and thread count.
/// Returns the brute-force world.
pub fn assert_same_bits<const D: usize>(
    settings: &Settings<D>,
    play: impl Fn(&mut World<D>),
) -> World<D>
where
    Dim<D>: Dimension<D>,
{
    let run = |execution: Execution| {
        let mut world = World::with_execution(settings.clone(), execution).unwrap();
        play(&mut world);
        world
    };
    let alone = || Execution::new().threads(1);
    let brute = run(alone().index(Index::Brute));
    let levels = SimdLevel::available().into_iter().map(|level| alone().simd(level));
    let shared = |threads| Execution::new().threads(threads).share_everything();
    let (others, save) = ([shared(2), shared(5), shared(2).index(Index::Kiddo)], brute.save());
    for execution in levels.chain(others) {
        let world = run(execution.clone());
        assert_eq!(world.save().difference(&save), None, "{execution:?}");
        assert_eq!(world.state_hash(), brute.state_hash(), "{execution:?}");
        assert_eq!(world.stats().neighbours(), brute.stats().neighbours(), "{execution:?}");
    }
    let columns = brute.columns();
    let numbers = [columns.positions(), columns.velocities(), columns.directions()];
    assert!(numbers.as_flattened().concat().iter().all(|number| number.is_finite()));
    brute
}

pub fn steps<const D: usize>(world: &mut World<D>, count: usize) {
    (0..count).for_each(|_| world.step());
}

#[track_caller]
pub fn assert_near<const D: usize>(
    found: impl Into<[f32; D]>,
    expected: impl Into<[f32; D]>,
    tolerance: f32,
) {
    let (found, expected) = (found.into(), expected.into());
    let near =
        found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() <= tolerance);
    assert!(near, "{found:?} is not within {tolerance} of {expected:?}");
}
