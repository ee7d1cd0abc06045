//! A wall parts a flock: nobody sees, follows or pushes another through it.

use throng::glam::Vec3;
use throng::{
    Boids, Kind, Obstacle, Rule, Settings, Spawn, Steer, Surroundings, Vicsek, World2, Zones,
};

use crate::army::walled;
use crate::support::{rules, steps, world};

struct Gather;

impl Rule<2> for Gather {
    fn name(&self) -> &str {
        "gather"
    }

    fn range(&self) -> f32 {
        4.0
    }

    fn steer(&self, around: &mut Surroundings<'_, 2>) -> Steer<2> {
        Steer::offset(around.neighbours().map(|other| other.offset()).sum::<throng::glam::Vec2>())
    }
}

#[test]
fn a_flock_moves_as_if_those_behind_a_wall_were_not_there() {
    let slow = || Kind::new().max_speed(0.5).max_accel(6.0);
    let kinds: [&dyn Fn(throng::KindId) -> Kind<2>; 6] = [
        &|_| slow().boids(rules().separation_range(3.5)),
        &|_| slow().boids(rules().nearest(1)),
        &|own| slow().boids(Boids::new(4.0).flee(own, 4.0, 1.0)),
        &|_| slow().vicsek(Vicsek::new(4.0)),
        &|_| slow().zones(Zones::new(2.5, 3.0, 4.0)),
        &|_| slow().rule(Gather),
    ];
    let walls: [fn(&mut World2); 2] = [
        |world| world.set_map(walled([16, 30], &[[8, 0, 8, 29]])).unwrap(),
        |world| world.add_obstacle(Obstacle::fence([[8.5, -50.0], [8.6, 50.0]])).map(drop).unwrap(),
    ];
    for (kind, wall) in kinds.iter().flat_map(|kind| walls.map(|wall| (kind, wall))) {
        let [alone, with_others] = [2, 4].map(|count| {
            let mut world = world(Settings::new());
            wall(&mut world);
            let id = world.add_kind(Kind::new()).unwrap();
            world.replace_kind(id, kind(id)).unwrap();
            for (at, heading) in
                [([7.3, 13.0], 1.5), ([5.0, 15.0], 2.0), ([9.7, 13.0], -1.0), ([9.3, 14.0], 0.0)]
                    .into_iter()
                    .take(count)
            {
                world.spawn(Spawn::new(id, at).heading(heading)).unwrap();
            }
            steps(&mut world, 30);
            Vec::from_iter(world.agents().take(2).map(|agent| agent.position()))
        });
        crate::support::assert_near(alone[0], with_others[0], 1e-4);
        crate::support::assert_near(alone[1], with_others[1], 1e-4);
        assert_ne!(alone[0].to_array(), [7.3, 13.0]);
    }
}

#[test]
fn in_3d_a_bird_goes_over_or_under_what_is_easier_to_cross_that_way() {
    for (floor, top) in [(-50.0, 10.1), (-50.0, 14.0), (7.0, 60.0)] {
        let mut world = world(Settings::<3>::new());
        world.add_obstacle(Obstacle::cuboid([30.0, -200.0, floor], [34.0, 200.0, top])).unwrap();
        let bird = Kind::new().min_speed(5.0).max_speed(8.0).max_accel(30.0).turn_rate(3.1);
        let kind = world
            .add_kind(bird.boids(Boids::new(4.0).goal([80.0, 0.0, 10.0]).goal_weight(0.2)))
            .unwrap();
        let id = world.spawn(Spawn::new(kind, [0.0, 0.0, 10.0]).velocity(Vec3::X * 6.0)).unwrap();
        steps(&mut world, 420);
        let at = world.agent(id).unwrap().position();
        assert!(at.x > 34.0 && at.y.abs() < 1.0, "{at}");
    }
}
