//! 20,000 units on a map for 100,000 steps, with spawns, deaths, orders and edits throughout. Every
//! order must end once and nobody may be in a wall. Memory and the time of a step are printed.
//!
//! `cargo bench --bench soak`, or with `-- 5000` for fewer steps.

use std::collections::BTreeSet;
use std::time::Duration;

use peak_alloc::PeakAlloc;
use throng::formats::Scenario;
use throng::*;

#[global_allocator]
static MEMORY: PeakAlloc = PeakAlloc;

const UNITS: usize = 20_000;
const SIDE: u32 = 512;
const GROUND: &str =
    "world = { dt = 0.0333333, map = { size = [512, 512], rocks = 0.2, rock_size = 20 } }";

struct Game {
    world: World2,
    kinds: [KindId; 2],
    units: Vec<AgentId>,
    buildings: Vec<[u32; 2]>,
    /// The orders that have not yet ended.
    open: BTreeSet<(AgentId, OrderId)>,
    ended: u64,
    dice: u64,
}

impl Game {
    fn new() -> Result<Self> {
        let run = Scenario::parse("ground", GROUND)
            .and_then(|ground| ground.start(Execution::new().threads(2)));
        let mut world = run.unwrap().into_world();
        let soldier =
            Kind::new().radius(0.4).max_speed(3.0).max_accel(6.0).lock(LockOn::new(8.0, 3.0));
        let kinds = [
            world.add_kind(soldier.clone())?,
            world.add_kind(soldier.radius(0.9).mass(5.0).turn_rate(2.0))?,
        ];
        let mut game = Self {
            world,
            kinds,
            units: Vec::new(),
            buildings: Vec::new(),
            open: BTreeSet::new(),
            ended: 0,
            dice: 1,
        };
        (0..UNITS).try_for_each(|_| game.spawn())?;
        Ok(game)
    }

    fn below(&mut self, count: usize) -> usize {
        self.dice = self.dice.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.dice >> 33) as usize % count
    }

    fn point(&mut self) -> [f32; 2] {
        [(); 2].map(|()| self.below(SIDE as usize) as f32 + 0.5)
    }

    fn spawn(&mut self) -> Result<()> {
        let (kind, team) = (self.kinds[usize::from(self.below(10) == 0)], self.below(2) as u16);
        self.units.extend(self.world.scatter(Scatter::new(kind, 1).team(team))?);
        Ok(())
    }

    fn command(&mut self) -> Result<()> {
        let (centre, goal, size) = (self.point(), self.point(), [1, 12, 60][self.below(3)]);
        let found = self.world.query().k_nearest(centre, size)?;
        let group = Vec::from_iter(found.iter().map(|unit| unit.id));
        let id = match self.below(8) {
            0 => self
                .world
                .set_auto_lock(&group, true)
                .and(self.world.order(&group, Order::chase(0.5))),
            1 => self.world.order(&group, Order::Hold),
            2 => self.world.queue(&group, Order::waypoints([centre, goal])),
            3 | 4 => self.world.order(&group, Order::move_in(Formation::new(Shape::Box), goal)),
            _ => self.world.order(&group, Order::move_to(goal)),
        }?;
        self.open.extend(group.into_iter().map(|unit| (unit, id)));
        Ok(())
    }

    fn build(&mut self) -> Result<()> {
        let corner = self.point().map(|part| (part as u32).min(SIDE - 5));
        self.buildings.push(corner);
        self.world.set_tiles(corner, corner.map(|part| part + 4), Terrain::WALL)?;
        if self.buildings.len() > 100 {
            let old = self.buildings.remove(0);
            self.world.set_tiles(old, old.map(|part| part + 4), Terrain::GROUND)?;
        }
        Ok(())
    }

    fn step(&mut self) -> Result<()> {
        for _ in 0..2 {
            let dead = self.below(UNITS);
            self.world.despawn(self.units.swap_remove(dead)).and_then(|()| self.spawn())?;
        }
        match self.world.steps() % 60 {
            0 => self.build()?,
            turn if turn % 6 == 1 => self.command()?,
            _ => {}
        }
        self.world.step();
        for (event, order) in
            self.world.events().iter().filter_map(|event| Some((event, event.order?)))
        {
            assert!(self.open.remove(&(event.agent, order)), "{event:?} ends no open order");
            self.ended += 1;
        }
        let (map, [xs, ys]) = (self.world.map().unwrap(), self.world.columns().positions());
        for (&x, &y) in xs.iter().zip(ys) {
            assert_eq!(
                map.tile_at([x, y]).and_then(|tile| map.get(tile)),
                Some(Terrain::GROUND),
                "at {x}, {y}"
            );
        }
        Ok(())
    }

    fn check_open_orders(&self) {
        let held =
            self.world.agents().flat_map(|unit| unit.orders().map(move |(id, _)| (unit.id(), id)));
        assert!(BTreeSet::from_iter(held) == self.open, "an order has gone without an event");
    }
}

fn main() -> Result<()> {
    let steps = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(100_000_u32);
    let mut game = Game::new()?;
    println!("    step  mean ms  slowest  heap MB  of it routes  awake  orders open    ended");
    for _ in 0..10 {
        let (mut total, mut slowest) = (Duration::ZERO, Duration::ZERO);
        for _ in 0..steps / 10 {
            game.step()?;
            let time = game.world.stats().total();
            (total, slowest) = (total + time, slowest.max(time));
        }
        game.check_open_orders();
        let [mean, slowest] =
            [total / (steps / 10).max(1), slowest].map(|time| time.as_secs_f64() * 1e3);
        let (step, stats) = (game.world.steps(), game.world.stats());
        let [heap, routes] =
            [MEMORY.current_usage(), stats.route_bytes()].map(|bytes| bytes as f64 / 1e6);
        println!(
            "{step:>8}{mean:>9.2}{slowest:>9.1}{heap:>9.1}{routes:>14.1}{:>7}{:>13}{:>9}",
            stats.awake(),
            game.open.len(),
            game.ended
        );
    }
    Ok(())
}
