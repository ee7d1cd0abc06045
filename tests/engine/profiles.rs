//! What the host's calls are charged, and that the profiler's copies do what they claim to. No test here
//! depends on how long anything takes: `cargo bench --bench profiler` checks the times.

use std::ops::ControlFlow;
use std::time::Duration;

use throng::formats::{Run, Scenario};
use throng::profiler::{Cost, Profile, Profiler};
use throng::{Call, Execution, Kind, Obstacle, Order, Pass, Recording, Settings, Spawn};

use crate::support::world;

const MIXED: &str = "
world = { size = [60, 60], steps = 40 }
kind.soldier = { radius = 0.5, max_speed = 8, lock = { range = 9 } }
spawn = [
  { kind = 'bird', count = 300, speed = 6 },
  { kind = 'soldier', group = 'army', count = 20, min = [28, 28], max = [36, 36] },
  { kind = 'bird', step = 20, count = 100, speed = 6 },
]
order = [{ move = [32, 42], within = 7 }, { step = 30, group = 'army', lock = 'auto' }]
edit = [{ step = 10, remove = 'hut' }]
obstacle = [{ name = 'hut', centre = [5, 5], radius = 1 }]

[kind.bird]
max_speed = 8
boids = { range = 6, alignment = 1, flee = { kind = 'soldier', range = 3, weight = 1 } }
rules.lean = { range = 2, offset = 'mean(d)' }
";

fn start(text: &str, overrides: &[(&str, &str)]) -> Run<2> {
    let mut scenario = Scenario::parse("s", text).unwrap();
    overrides.iter().for_each(|(key, value)| scenario.set(key, value).unwrap());
    scenario.start(Execution::new().threads(1)).unwrap()
}

fn names(costs: &[Cost]) -> Vec<String> {
    let name =
        |cost: &Cost| Vec::from_iter(cost.kind.iter().chain([&cost.name]).cloned()).join(": ");
    let mut names = Vec::from_iter(costs.iter().map(name));
    names.sort();
    names
}

#[test]
fn each_call_is_charged_once_to_the_step_after_it() {
    let mut world = world::<2>(Settings::new());
    let kind = world.add_kind(Kind::new().max_speed(1.0)).unwrap();
    let ids = world.spawn_many(&[Spawn::new(kind, [0.0, 0.0]); 5]).unwrap();
    world.despawn_many(&ids[2..]).unwrap();
    world.order(&ids[..2], Order::move_to([3.0, 0.0])).unwrap();
    world.add_obstacle(Obstacle::ball([9.0, 9.0], 1.0)).unwrap();
    for (is_profiling, counts) in [(false, [1, 1, 2, 0]), (true, [0, 0, 0, 2])] {
        world.set_profiling(is_profiling);
        world.query().nearest([0.0, 0.0]).unwrap();
        world.route(kind, [0.0, 0.0], [20.0, 20.0]).unwrap();
        world.step();
        for (&call, count) in Call::ALL.iter().zip(counts) {
            assert_eq!(world.stats().call_count(call), count, "{call}");
            assert!(count > 0 || world.stats().call_time(call).is_zero());
        }
    }
}

#[test]
fn units_are_attributed_the_passes_of_units() {
    let mut run = start(MIXED, &[("order.0.group", "'army'")]);
    run.world_mut().set_profiling(true);
    run.step().unwrap();
    let (stats, profile) = (run.world().stats(), run.world().profile().unwrap());
    let seconds =
        |costs: &[throng::AgentCost]| costs.iter().map(|cost| f64::from(cost.seconds)).sum::<f64>();
    let of_units: Duration =
        [Pass::Orders, Pass::Navigation, Pass::Contacts].map(|pass| stats.time(pass)).iter().sum();
    assert!(seconds(&profile.agents()[300..]) >= 0.999 * of_units.as_secs_f64());
    assert!((seconds(profile.agents()) / stats.total().as_secs_f64() - 1.0).abs() < 1e-3);
}

#[test]
fn a_profile_measures_every_kind_rule_and_order_and_leaves_the_run_alone() {
    let mut run = start(MIXED, &[]);
    let hash = run.world().state_hash();
    let profile = Profiler::new().profile(&run).unwrap();
    assert_eq!(run.world().state_hash(), hash);
    (0..40).for_each(|_| run.step().unwrap());
    assert_eq!(profile.summary.hash, format!("{:016x}", run.world().state_hash()));

    assert_eq!(names(&profile.kinds), ["bird", "soldier"]);
    assert_eq!(names(&profile.orders), ["move"]);
    let rules = ["alignment", "cohesion and alignment", "flee soldier", "lean"]
        .map(|rule| format!("bird: {rule}"));
    let of_units = ["avoidance", "body", "lock"].map(|rule| format!("soldier: {rule}"));
    assert_eq!(names(&profile.rules), [&rules[..], &of_units].concat());
    let birds = profile.kinds.iter().find(|cost| cost.name == "bird").unwrap();
    assert_eq!(birds.agents, 300.0 + 100.0 * 21.0 / 40.0);
    for Cost { saving, .. } in
        profile.kinds.iter().chain(&profile.rules).chain(&profile.orders).chain(&profile.edits)
    {
        assert!((0.0..=1.0).contains(&saving.share) && saving.steps == 40, "{saving:?}");
        assert_eq!(saving.is_noise, (saving.ratio - 1.0).abs() <= saving.noise);
    }
    let calls = |step: usize| {
        Vec::from_iter(Call::ALL.iter().map(|&call| profile.history[step].call_count(call)))
    };
    assert_eq!([calls(0), calls(10), calls(20)], [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0]]);
    assert!(profile.edits.is_some() && profile.verdict.is_some() != profile.summary.disturbed);
}

/// How many of a kind's orders end at their goal, in a run of 40 steps.
fn arrivals(mut run: Run<2>, name: &str) -> f64 {
    let mut count = 0.0;
    for _ in 0..40 {
        run.step().unwrap();
        let world = run.world();
        for event in world.events().iter().filter(|event| event.kind.name().starts_with("arrived"))
        {
            count += f64::from(
                world.kind(world.agent(event.agent).unwrap().kind()).unwrap().name == name,
            );
        }
    }
    count
}

fn advised_arrivals(profile: &Profile) -> impl Iterator<Item = (Option<&str>, &str, [f64; 2])> {
    profile.advice.iter().filter_map(|advice| {
        let shift = advice.behaviour.iter().find(|shift| shift.measure == "arrivals")?;
        Some((advice.set.as_deref(), advice.watched.as_str(), [shift.before, shift.after]))
    })
}

#[test]
fn advice_is_what_its_override_does() {
    // The birds flock before they are ordered, so their rules decide how many arrive.
    let scene = MIXED.replace("{ move", "{ step = 15, move");
    let profile = Profiler::new().advise(true).profile(&start(&scene, &[])).unwrap();
    let mut sets = Vec::from_iter(profile.advice.iter().filter_map(|advice| advice.set.as_deref()));
    sets.sort_unstable();
    let of_birds = ["boids.nearest=7", "boids.range=4.2", "rules.lean.range=1.4"]
        .map(|set| format!("kind.bird.{set}"));
    assert_eq!((&sets[..3], sets.len()), (&of_birds.each_ref().map(String::as_str)[..], 6));
    let mut changes = 0;
    for (set, watched, [before, after]) in advised_arrivals(&profile) {
        assert_eq!(before, arrivals(start(&scene, &[]), watched));
        if let Some(set) = set.and_then(|set| set.split_once('=')) {
            assert_eq!(after, arrivals(start(&scene, &[set]), watched), "{set:?}");
        }
        changes += usize::from(before != after);
    }
    assert!(changes > 0);
}

#[test]
fn a_kind_that_is_left_out_of_a_recording_does_not_take_the_others_orders_with_it() {
    let mut run = start(MIXED, &[("order.0.step", "5")]);
    run.world_mut().start_recording(10);
    (0..40).for_each(|_| run.step().unwrap());
    let recording = Recording::from_bytes(run.world_mut().stop_recording()).unwrap();
    let without_birds = |run: &Run<2>| {
        let profile = Profiler::new().advise(true).profile(run).unwrap();
        advised_arrivals(&profile)
            .find(|&(set, watched, _)| (set, watched) == (None, "soldier"))
            .unwrap()
            .2
    };
    let replayed = without_birds(&Run::replay(&recording, Execution::new().threads(1)).unwrap());
    assert_eq!(replayed, without_birds(&start(MIXED, &[("order.0.step", "5")])));
    assert!(replayed[1] > 0.0);
}

#[test]
fn without_patience_short_stretches_stand_for_the_steps() {
    let run = start(MIXED, &[]);
    let profile =
        Profiler::new().warmup(7).steps(90).patience(Duration::ZERO).profile(&run).unwrap();
    assert_eq!(
        (profile.summary.first_step, profile.summary.steps, profile.kinds[0].saving.steps),
        (7, 90, 18)
    );
    assert!(profile.to_string().contains("Measured on 18 of the steps"));
    assert!(profile.slowest.iter().all(|slow| (7..97).contains(&slow.step)));
}

#[test]
fn a_profile_can_be_stopped_and_an_empty_world_has_no_verdict() {
    let stop = |now: throng::profiler::Progress| {
        if now.stage == "rules" { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    assert!(Profiler::new().profile_with(&start(MIXED, &[]), stop).unwrap().is_none());
    let empty =
        Profiler::new().advise(true).profile(&Run::from(world::<3>(Settings::new()))).unwrap();
    assert!(
        empty.verdict.is_none()
            && empty.kinds.is_empty()
            && empty.to_string().starts_with("No verdict")
    );
}
