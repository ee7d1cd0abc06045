//! A rule of the host's own sees what it should, keeps its state, and has the same bits everywhere.

use throng::glam::{Vec2, vec2};
use throng::{Boids, Kind, Rule, Scatter, Settings, Spawn, Steer, Surroundings};

use crate::support::{assert_near, assert_same_bits, steps, world, wrapped};

struct Named(&'static str, fn(&mut Surroundings<'_, 2>) -> Steer<2>);

impl Rule<2> for Named {
    fn name(&self) -> &str {
        self.0
    }
    fn range(&self) -> f32 {
        4.0
    }
    fn steer(&self, around: &mut Surroundings<'_, 2>) -> Steer<2> {
        self.1(around)
    }
}

const COHESION: Named = Named("own cohesion", |around| {
    assert!(around.neighbours().is_sorted_by_key(|other| other.id()));
    Steer::offset(
        around.neighbours().map(|other| other.offset()).sum::<Vec2>()
            / around.neighbours().len() as f32,
    )
});

const GOSSIP: Named = Named("gossip", |around| {
    let heard: f32 = around.neighbours().map(|other| other.memory()[0]).sum();
    let (x, y) = (around.random(), around.random());
    *around.memory_mut() = [heard * 0.1 + x, around.own().memory()[1] + 1.0, 0.0, 0.0];
    Steer::heading([x - 0.5, y - heard * 0.1])
});

#[test]
fn cohesion_as_a_custom_rule_equals_the_built_in_one() {
    let [own, built_in] =
        [Kind::new().rule(COHESION), Kind::new().boids(Boids::new(4.0).cohesion(1.0))].map(
            |kind| {
                let mut world = world(wrapped(60.0));
                let kind = world.add_kind(kind).unwrap();
                world.scatter(Scatter::new(kind, 300).speed(2.0)).unwrap();
                steps(&mut world, 3);
                world
            },
        );
    own.agents()
        .zip(built_in.agents())
        .for_each(|(a, b)| assert_near(a.velocity(), b.velocity(), 1e-4));
    assert_eq!(own.stats().neighbours(), built_in.stats().neighbours());
    assert_eq!(own.stats().rules().map(|(name, _)| name).collect::<Vec<_>>(), ["own cohesion"]);
}

#[test]
fn a_wanted_heading_is_flown_at_top_speed_within_the_turn_limit() {
    let mut world = world(Settings::new().dt(0.5));
    let kind = world
        .add_kind(
            Kind::new()
                .max_speed(2.0)
                .turn_rate(1.0)
                .rule(Named("north", |_| Steer::heading([0.0, 9.0]))),
        )
        .unwrap();
    let id = world.spawn(Spawn::new(kind, [0.0, 0.0])).unwrap();
    world.step();
    assert_near(world.agent(id).unwrap().position(), vec2(libm::cosf(0.5), libm::sinf(0.5)), 1e-6);
}

#[test]
fn memory_and_random_numbers_have_the_same_bits_through_despawns() {
    let world = assert_same_bits(&wrapped(150.0), |world| {
        let kind = world.add_kind(Kind::new().max_speed(3.0).rule(COHESION).rule(GOSSIP)).unwrap();
        let ids = world.scatter(Scatter::new(kind, 3500)).unwrap();
        world.set_memory(ids[3499], 1, [0.0, 100.0, 0.0, 0.0]).unwrap();
        steps(world, 3);
        world.despawn_many(&ids[..2500]).unwrap();
        steps(world, 2);
    });
    let ages: Vec<f32> = world.agents().map(|agent| agent.memory(1)[1]).collect();
    assert!(ages[..999].iter().all(|&age| age == 5.0) && ages[999] == 105.0);
}
