//! Whatever the host calls, in any order and with any values: nothing panics, a refused call changes
//! nothing, the state stays finite, and the bits do not depend on the execution.

use throng::motion::Turn;
use throng::*;

use crate::army::walled;

struct Dice(u64);

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % count
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// Mostly from 0 to `usual`, and now and then awkward.
    fn number(&mut self, usual: f32) -> f32 {
        match self.below(14) {
            0 => self.pick(&[f32::NAN, f32::INFINITY, -1.0, 1e9, 1e-30, 1e-6, 3e4, 0.0, 0.0, 0.0]),
            _ => self.below(1000) as f32 / 1000.0 * usual,
        }
    }

    fn point(&mut self) -> [f32; 2] {
        [self.number(30.0), self.number(30.0)]
    }

    fn kind(&mut self) -> Kind<2> {
        let mut kind = Kind::new()
            .max_speed(self.number(9.0))
            .radius(self.number(1.0))
            .lock(LockOn::new(self.number(14.0), self.number(3.0)));
        for _ in 0..3 {
            kind = match self.below(12) {
                0 => kind.max_accel(self.number(20.0)).max_brake(self.number(20.0)),
                1 => kind.turn_rate(self.number(5.0)),
                2 => kind.turn_radius(self.number(3.0)),
                3 => kind.min_speed(self.number(1.0)),
                4 => kind.mass(self.number(9.0)).foresight(self.number(5.0)),
                5 => kind.boids(
                    Boids::new(self.number(6.0))
                        .nearest(3)
                        .cohesion(self.number(1.0))
                        .view(self.number(6.0))
                        .wander(self.number(1.0)),
                ),
                6 => kind.zones(Zones::new(self.number(1.0), 2.0, 5.0).noise(self.number(1.0))),
                7 => kind.max_speed(f32::INFINITY),
                8 => kind.radius(0.0),
                _ => kind,
            };
        }
        kind
    }

    fn order(&mut self) -> Order<2> {
        match self.below(12) {
            0 => Order::waypoints([self.point(), self.point(), self.point()]),
            1 => Order::brake(self.number(9.0)),
            2 => Order::face(self.number(7.0), Turn::Right),
            3 | 4 => Order::chase(self.number(2.0)),
            5 => [Order::Stop, Order::Hold, Order::Resume][self.below(3)].clone(),
            6 => Order::move_in(
                Formation::new(self.pick(&[Shape::Box, Shape::Line, Shape::Keep]))
                    .facing(self.number(6.0))
                    .spacing(self.number(3.0)),
                self.point(),
            ),
            _ => Order::move_to(self.point()),
        }
    }
}

fn call(world: &mut World2, dice: &mut Dice, ids: &mut Vec<AgentId>) -> Result<()> {
    let (kind, id) =
        (dice.pick(&world.kinds().map(|(id, _)| id).collect::<Vec<_>>()), dice.pick(ids));
    let some: Vec<AgentId> =
        ids.iter().copied().filter(|&id| world.agent(id).is_ok() && dice.below(5) == 0).collect();
    let tile = [dice.below(32) as u32, dice.below(32) as u32];
    match dice.below(26) {
        0 | 1 => world.add_kind(dice.kind()).map(drop),
        2 => world.replace_kind(kind, dice.kind()),
        3..=5 => world
            .spawn_many(
                &[Spawn::new(kind, dice.point()).velocity(dice.point()).team(dice.below(3) as u16);
                    3],
            )
            .map(|new| ids.extend(new)),
        6 => world.despawn(id),
        7..=9 => world.order(&some, dice.order()).map(drop),
        10 => world.order(&[id], dice.order()).map(drop),
        11 => world.queue(&some, dice.order()).map(drop),
        12 => world.drive(id, dice.point()),
        13 => world.teleport(id, dice.point()),
        14 => world.set_scale(
            id,
            Scale::new().speed(dice.number(2.0)).accel(dice.number(2.0)).turn(dice.number(2.0)),
        ),
        15 => world.set_kind(id, kind),
        16 => world.unstow(id, dice.point()).or_else(|_| world.stow(id)),
        17 => world.knock(id, dice.point()),
        18 => world.set_auto_lock(&some, true),
        19 => world.cycle_lock(id, Cycle::Left).map(drop),
        20 => world.set_camera(id, Some(Camera::new(dice.point(), dice.point()))),
        21 => world.set_tiles(
            tile,
            tile.map(|part| part + dice.below(4) as u32),
            dice.pick(&[Terrain::WALL, Terrain::GROUND]),
        ),
        22 if world.obstacles().len() < 2 => {
            world.add_obstacle(Obstacle::ball(dice.point(), dice.number(3.0))).map(drop)
        }
        23 => world
            .route(kind, dice.point(), dice.point())
            .map(drop)
            .and(world.ray_cast(dice.point(), dice.point()).map(drop)),
        24 => world.free_spot(kind, dice.point()).map(drop),
        _ => world.metrics(dice.number(5.0)).map(drop),
    }
}

fn play(seed: u64, execution: Execution) -> u64 {
    let mut dice = Dice(seed);
    let boundary = dice.pick(&[
        Boundary::Open,
        Boundary::Open,
        Boundary::Open,
        Boundary::Wrap,
        Boundary::Bounce,
    ]);
    let mut world = World::with_execution(
        Settings::new().dt(dice.pick(&[0.02, 0.1, 0.5])).size([30.0; 2]).boundary(boundary),
        execution,
    )
    .unwrap();
    if boundary == Boundary::Open && dice.below(3) > 0 {
        world.set_map(walled([30, 30], &[[10, 3, 11, 20], [18, 12, 29, 12]])).unwrap();
    }
    let kind = world.add_kind(crate::army::soldier().lock(LockOn::new(9.0, 1.0))).unwrap();
    let mut ids = world.scatter(Scatter::new(kind, 20)).unwrap();
    for turn in 0..150 {
        let before = world.state_hash();
        if call(&mut world, &mut dice, &mut ids).is_err() {
            assert_eq!(world.state_hash(), before, "seed {seed}, turn {turn}");
        }
        (0..dice.below(5)).for_each(|_| world.step());
        for agent in world.agents() {
            assert!(
                [agent.position(), agent.velocity(), agent.direction()]
                    .iter()
                    .all(|vector| vector.is_finite()),
                "seed {seed}: {agent:?} {:?} {:?}",
                agent.orders().next(),
                world.kind(agent.kind())
            );
        }
    }
    world.state_hash()
}

#[test]
fn random_calls_with_awkward_values() {
    for seed in 0..300 {
        let alone = Execution::new().threads(1);
        assert_eq!(
            play(seed, alone.clone()),
            play(seed, alone.index(Index::Brute).simd(SimdLevel::Off)),
            "seed {seed}"
        );
    }
}
