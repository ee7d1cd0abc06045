//! Quick versions of the published results that the manual shows, and the flocks of the showcase.

#[path = "../../examples/swarmalators.rs"]
#[allow(dead_code, reason = "its `main` is not run")]
mod example;

use throng::formats::{Run, Scenario};
use throng::*;

use crate::support::{assert_near, steps, world};

fn start<const D: usize>(name: &str, overrides: &[(&str, &str)], seed: u64) -> Run<D>
where
    Dim<D>: Dimension<D>,
{
    let mut scenario = Scenario::open(name).unwrap();
    overrides.iter().for_each(|(key, value)| scenario.set(key, value).unwrap());
    scenario.set("world.seed", &seed.to_string()).unwrap();
    scenario.start(Execution::new().threads(1)).unwrap()
}

fn after<const D: usize>(run: &mut Run<D>, steps: usize) -> Metrics {
    (0..steps).for_each(|_| run.step().unwrap());
    run.world().metrics(run.world().usual_group_range().unwrap()).unwrap()
}

#[test]
fn accuracy_rises_with_the_informed_share_and_a_larger_group_needs_less() {
    let accuracy = |agents, share| {
        let overrides = [("world.agents", agents), ("kind.fish.rules.school.params.share", share)];
        (0..16)
            .map(|seed| after(&mut start::<2>("leaders", &overrides, seed), 1200).direction[0])
            .sum::<f64>()
            / 16.0
    };
    let found =
        [accuracy("10", "0"), accuracy("10", "0.1"), accuracy("10", "0.5"), accuracy("80", "0.1")];
    assert!(found[0] < 0.35 && found[1] < 0.8 && found[2] > 0.9 && found[3] > 0.9, "{found:?}");
}

#[test]
fn leaders_of_another_kind_lead_only_those_who_flock_with_them() {
    let followed = |is_mixed: bool| {
        let mut world = world::<2>(Settings::new().dt(0.2));
        let ids = [(); 2].map(|()| world.add_kind(Kind::new()).unwrap());
        let zones = Zones::new(1.0, 6.0, 9.0)
            .noise(0.01)
            .flocks_with(ids[..2 * usize::from(is_mixed)].into());
        let fish = Kind::new().max_speed(1.0).turn_rate(2.0).zones(zones);
        let leader = fish.clone().formula("know", Formula::new().heading("vec(0.3, 0)"));
        for (id, kind, count) in [(ids[0], fish, 40), (ids[1], leader, 10)] {
            world.replace_kind(id, kind).unwrap();
            world
                .scatter(Scatter::new(id, count).within([0.0; 2], [7.0; 2]).speed(1.0).heading(1.6))
                .unwrap();
        }
        steps(&mut world, 1500);
        (
            world.metrics_of(ids[0], 9.0).unwrap().centroid[0] > 90.0,
            world.metrics(9.0).unwrap().groups.len(),
        )
    };
    assert_eq!([followed(true), followed(false)], [(true, 1), (false, 2)]);
}

#[test]
#[ignore = "long"]
fn a_school_mills_as_its_zone_grows_and_stays_parallel_as_it_shrinks() {
    let remembers = |seed: &u64| {
        let mut run = start::<3>("hysteresis", &[], *seed);
        // Both are at a radius of 2.
        let [growing, shrinking] = [10_000, 32_000].map(|steps| after(&mut run, steps));
        growing.milling > 0.6 && shrinking.polarisation > 0.8
    };
    assert!((1..4).filter(remembers).count() >= 2);
}

#[test]
#[ignore = "long"]
fn vectorial_noise_makes_bands_that_travel_and_more_noise_makes_none() {
    let profiles = |noise| {
        let overrides = [
            ("world.size", "[96, 16]"),
            ("spawn.count", "3072"),
            ("kind.particle.rules.align.params.noise", noise),
        ];
        let mut run = start::<2>("bands", &overrides, 1);
        [2000, 40].map(|steps| {
            after(&mut run, steps);
            run.world().density_profile(0, 24).unwrap().densities
        })
    };
    let contrast = |profile: &[f64]| {
        profile.iter().map(|density| (density - 2.0) * (density - 2.0)).sum::<f64>() / 24.0
    };
    let ([first, then], [smooth, _]) = (profiles("0.6"), profiles("0.7"));
    assert!(contrast(&first) > 2.0 && contrast(&smooth) < 0.3, "{first:?} {smooth:?}");
    // In 40 steps a band goes nearly 20 along, which is 5 bins.
    let overlap =
        |shift: usize| (0..24).map(|bin| first[bin] * then[(bin + shift) % 24]).sum::<f64>();
    let best = (0..8).max_by(|&a, &b| overlap(a).total_cmp(&overlap(b)));
    assert!(matches!(best, Some(4 | 5)), "{best:?}");
}

#[test]
fn swarmalators_as_formulas_agree_with_the_rust_example() {
    for coupling in [1.0, -1.0] {
        let overrides = [("kind.swarmalator.rules.swarm.params.coupling", &*coupling.to_string())];
        let (mut formulas, mut rust) = (
            start::<2>("swarmalators", &overrides, 1).into_world(),
            world(Settings::new().dt(0.1)),
        );
        let kind =
            rust.add_kind(Kind::new().rule(example::Swarmalator { like: 0.1, coupling })).unwrap();
        let ids = rust.scatter(Scatter::new(kind, 200).within([-1.0; 2], [1.0; 2])).unwrap();
        // The example draws its phases in its first step.
        rust.step();
        formulas
            .set_values(
                "phase",
                &ids,
                &Vec::from_iter(rust.agents().map(|agent| agent.memory(0)[0])),
            )
            .unwrap();
        [&mut formulas, &mut rust].into_iter().for_each(|world| steps(world, 60));
        for (one, other) in formulas.agents().zip(rust.agents()) {
            assert_near(one.position(), other.position(), 1e-3);
            assert!(libm::cosf(one.value("phase").unwrap() - other.memory(0)[0]) > 0.9999);
        }
    }
}

#[test]
fn the_starlings_stay_one_flock_that_wheels() {
    let mut run = start::<3>("starlings", &[], 1);
    let found = Vec::from_iter((0..6).map(|_| after(&mut run, 150)));
    assert!(found.iter().all(|it| it.polarisation > 0.8 && it.groups.len() == 1), "{found:?}");
    assert!(found[0].direction[1] > 0.5 && found[5].direction[1] < -0.5);
}

#[test]
fn the_frameworks_model_is_in_disordered_balls_at_its_last_step_and_in_order_later() {
    let mut run = start::<2>("abm-flocking", &[], 1);
    let [last, later] = [100, 900].map(|steps| after(&mut run, steps));
    assert!(
        last.polarisation < 0.35 && last.nearest_neighbour < 2.0 && later.polarisation > 0.7,
        "{last:?} {later:?}"
    );
}
