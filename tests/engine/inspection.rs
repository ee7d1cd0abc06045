//! What a viewer is shown of an agent and of the routes is what the step goes by.

use throng::glam::{Vec2, vec2};
use throng::*;

use crate::army::{Army, block, soldier, walled};
use crate::support::{assert_near, rules, steps, world, wrapped};

#[test]
fn each_offset_equals_a_hand_calculation() {
    let mut world = world(Settings::new());
    let kind = world.add_kind(Kind::new().boids(rules().goal([10.0, 0.0]))).unwrap();
    let id = world.spawn(Spawn::new(kind, [0.0, 0.0])).unwrap();
    world.spawn(Spawn::new(kind, [0.0, 1.0]).velocity([2.0, 0.0])).unwrap();
    let expected = [
        ("cohesion", [0.0, 0.5]),
        ("alignment", [2.0, 0.0]),
        ("separation", [0.0, -1.5]),
        ("goal", [0.5, 0.0]),
    ];
    let offsets = world.offsets(id).unwrap();
    assert_eq!(offsets.len(), expected.len());
    for (found, (rule, offset)) in offsets.iter().zip(expected) {
        assert_eq!(found.rule, rule);
        assert_near(found.offset, offset, 1e-4);
    }
    world.order(&[id], Order::Stop).unwrap();
    assert_eq!(world.offsets(id), Ok(Vec::new()));
}

#[test]
fn the_offsets_add_up_to_the_next_acceleration() {
    for nearest in [None, Some(5)] {
        let mut world = world::<2>(wrapped(40.0).dt(0.1));
        let hawk = world.add_kind(Kind::new()).unwrap();
        let mut boids = rules().wander(0.5).flee(hawk, 9.0, 1.0).cruise_speed(3.0).view(4.0);
        boids.nearest = nearest;
        let bird = world.add_kind(Kind::new().boids(boids)).unwrap();
        world.scatter(Scatter::new(hawk, 5)).unwrap();
        for id in world.scatter(Scatter::new(bird, 1500).speed(2.0)).unwrap().into_iter().take(12) {
            let before = world.agent(id).unwrap().velocity();
            let sum: Vec2 = world.offsets(id).unwrap().iter().map(|rule| rule.offset).sum();
            world.step();
            assert_near(world.agent(id).unwrap().velocity(), before + 2.0 * sum * 0.1, 1e-3);
        }
    }
}

#[test]
fn a_flow_field_leads_round_a_wall_to_its_goal() {
    let mut army = Army::on(walled([30, 20], &[[15, 0, 15, 14]]));
    let ids = army.add(soldier(), 0, block(2, 2, 1.5, [5.0, 5.0]));
    army.send(&ids, [25.5, 5.5]);
    steps(&mut army, 10);
    let (field, map) = (army.flow_fields().next().unwrap(), army.map().unwrap());
    let next = |&tile: &[u32; 2]| map.tile_at(map.centre_of(tile) + field.direction(tile)?);
    let way: Vec<_> = std::iter::successors(map.tile_at(army.at(ids[0])), next).collect();
    assert_eq!((field.goal(), way.last()), (vec2(25.5, 5.5), Some(&[25, 5])));
    assert!(way.iter().any(|tile| tile[1] > 14));
    assert!(army.agent(ids[0]).unwrap().explain().aim.unwrap().y > 10.0);
}

#[test]
fn the_offsets_of_a_mixed_flock_do_not_depend_on_agents_that_are_far_off() {
    let offsets = |others: u8| {
        let mut world = crate::support::world(Settings::<2>::new());
        let leader = world.add_kind(Kind::new()).unwrap();
        let rules = Boids::new(4.0).cohesion(0.5).alignment(1.0).flocks_with(vec![leader]);
        let fish = world.add_kind(Kind::new().boids(rules)).unwrap();
        for place in 0..others {
            world.spawn(Spawn::new(leader, [100.0, f32::from(place)])).unwrap();
        }
        world.spawn(Spawn::new(leader, [2.0, 0.0]).velocity([0.0, 1.0])).unwrap();
        let id = world.spawn(Spawn::new(fish, [0.0, 0.0])).unwrap();
        world.offsets(id).unwrap()
    };
    assert_eq!((offsets(0).len(), offsets(40)), (2, offsets(0)));
}
