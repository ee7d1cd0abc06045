//! 20,000 agents on a map for 100,000 steps, with spawns, deaths, every order, buildings, gates and
//! formulas throughout. Every order must end once, nobody may be in a wall, and a loaded copy must keep
//! the same hash. Memory and the time of a step are printed.
//!
//! `cargo bench --bench soak`, or with `-- 5000` for fewer steps.

use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use peak_alloc::PeakAlloc;
use throng::formats::Scenario;
use throng::glam::Vec2;
use throng::*;

#[global_allocator]
static MEMORY: PeakAlloc = PeakAlloc;

const AGENTS: usize = 20_000;
const SIDE: u32 = 512;

/// The blocks of wall that stand at one time, and the buildings.
const STANDING: usize = 50;

/// The steps for which a loaded copy is played beside the game, in each tenth.
const COPIED_STEPS: u32 = 100;

const GROUND: &str = r#"
world = { dt = 0.0333333, map = { size = [512, 512], rocks = 0.2, rock_size = 20 } }

[kind.soldier]
radius = 0.4
max_speed = 3
max_accel = 6
lock = { range = 8, attack_range = 1 }
values = { morale = 1 }
rules.rally = { next = { morale = "min(1, morale + 0.1 * dt * (1 - speed / 3))" } }

[kind.tank]
radius = 0.9
mass = 5
max_speed = 4
max_accel = 4
turn_radius = 2
reverse_speed = 2
speeds = { swamp = 0.5 }
lock = { range = 8, attack_range = 5 }

[kind.plane]
radius = 0.6
layers = 2
class = "flier"
min_speed = 4
max_speed = 8
turn_radius = 4
lock = { range = 8, attack_range = 4 }

[kind.crow]
class = "flier"
min_speed = 3
max_speed = 6
rules.flock = { range = 4, offset = "0.2 * mean(d) - 3 * sum(unit(d) * (2 - r), r < 2) + random_unit()" }
"#;

/// Of every hundred agents, so many are of each of those kinds.
const SHARES: [usize; 4] = [86, 8, 1, 5];
const CROW: usize = 3;

/// What the game keeps beside its world.
#[derive(Clone, Default)]
struct Books {
    agents: Vec<AgentId>,
    blocks: VecDeque<[u32; 2]>,
    buildings: VecDeque<ObstacleId>,
    /// The orders that have not yet ended.
    open: BTreeSet<(AgentId, OrderId)>,
    ended: u64,
    dice: u64,
}

struct Game {
    world: World2,
    books: Books,
}

impl Game {
    fn new() -> Result<Self> {
        let run = Scenario::parse("ground", GROUND)
            .and_then(|ground| ground.start(Execution::new().threads(2)));
        let mut game = Self { world: run.unwrap().into_world(), books: Books::default() };
        (0..STANDING).try_for_each(|_| game.build_block().and(game.build()))?;
        (0..AGENTS).try_for_each(|_| game.spawn())?;
        Ok(game)
    }

    fn below(&mut self, count: usize) -> usize {
        let dice = &mut self.books.dice;
        *dice = dice.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (*dice >> 33) as usize % count
    }

    fn point(&mut self) -> Vec2 {
        [(); 2].map(|()| self.below(SIDE as usize) as f32 + 0.5).into()
    }

    fn any_building(&mut self) -> ObstacleId {
        let place = self.below(STANDING);
        self.books.buildings[place]
    }

    fn spawn(&mut self) -> Result<()> {
        let (roll, mut total) = (self.below(100), 0);
        let kind = SHARES.iter().position(|share| {
            total += share;
            roll < total
        });
        let scatter = Scatter::new(self.world.kind_id(kind.unwrap())?, 1).speed(3.0);
        let team = self.below(2) as u16;
        let scatter = if kind == Some(CROW) { scatter } else { scatter.speed(0.0) };
        self.books.agents.extend(self.world.scatter(scatter.team(team))?);
        Ok(())
    }

    /// Selects some units of one team, and gives them any order.
    fn command(&mut self) -> Result<()> {
        let (centre, goal) = (self.point(), self.point());
        let size = [1, 12, 60][self.below(3)];
        let team = self.below(2) as u16;
        let of_team = |team: u16, count| {
            let is_unit =
                |agent: Agent<'_, 2>| agent.team() == team && agent.kind().index() != CROW;
            let found = self.world.query().filter(is_unit).k_nearest(centre, count);
            found.map(|found| Vec::from_iter(found.iter().map(|unit| unit.id)))
        };
        let (mut group, enemy) = (of_team(team, size)?, of_team(1 - team, 1)?[0]);
        let order = match self.below(16) {
            0 => Order::chase(0.5),
            1 => Order::Hold,
            2 => Order::waypoints([centre, goal]),
            3 => Order::move_in(Formation::new(Shape::Box), goal),
            4 => Order::move_in(Formation::new(Shape::Wedge).march(true), goal),
            5 => Order::move_to_any([goal, self.point()]),
            6 => Order::approach(self.any_building(), 0.5),
            7 => Order::attack(self.any_building()),
            8 => Order::attack(enemy),
            9 => Order::follow(enemy, 2.0),
            10 => Order::patrol([centre.lerp(goal, 0.1)]),
            11 | 12 => Order::attack_move(goal),
            _ => Order::move_to(goal),
        };
        if order == Order::Hold {
            let is_on_the_ground = |unit: Agent<'_, 2>| unit.kind().index() < 2;
            group.retain(|&id| self.world.agent(id).is_ok_and(is_on_the_ground));
        }
        self.world.set_auto_lock(&group, matches!(order, Order::Chase { .. }))?;
        let id = match self.below(8) {
            0 => self.world.queue(&group, order),
            _ => self.world.order(&group, order),
        }?;
        self.books.open.extend(group.into_iter().map(|unit| (unit, id)));
        Ok(())
    }

    fn build_block(&mut self) -> Result<()> {
        let corner = self.point().to_array().map(|part| (part as u32).min(SIDE - 5));
        let terrain = [Terrain::WALL, Terrain::SWAMP][self.below(2)];
        self.books.blocks.push_back(corner);
        self.world.set_tiles(corner, corner.map(|part| part + 4), terrain)?;
        if self.books.blocks.len() > STANDING {
            let old = self.books.blocks.pop_front().unwrap();
            self.world.set_tiles(old, old.map(|part| part + 4), Terrain::GROUND)?;
        }
        Ok(())
    }

    fn build(&mut self) -> Result<()> {
        let centre = self.point();
        let corners =
            [[-3.0, -2.0], [3.0, -3.0], [1.0, 0.0], [2.0, 3.0]].map(|to| centre + Vec2::from(to));
        let building = Obstacle::polygon(corners).team(self.below(2) as u16).breach(3.0);
        self.books.buildings.push_back(self.world.add_obstacle(building)?);
        if self.books.buildings.len() > STANDING {
            self.world.remove_obstacle(self.books.buildings.pop_front().unwrap())?;
        }
        Ok(())
    }

    fn toggle_gate(&mut self) -> Result<()> {
        let (gate, teams) = (self.any_building(), self.below(3));
        self.world.set_gate(gate, &[0, 1][..teams])
    }

    fn upgrade_tanks(&mut self) -> Result<()> {
        let (id, speed) = (self.world.kind_id(1)?, 3.5 + self.below(1000) as f32 / 1000.0);
        self.world.replace_kind(id, self.world.kind(id)?.clone().max_speed(speed))
    }

    fn step(&mut self) -> Result<()> {
        // Agents live for 2,500 steps on average, so the mix of orders is steady after the first tenth.
        for _ in 0..8 {
            let dead = self.below(AGENTS);
            self.world.despawn(self.books.agents.swap_remove(dead)).and_then(|()| self.spawn())?;
        }
        match self.world.steps() {
            step if step % 6 == 1 => self.command()?,
            step if step % 1000 == 2 => self.upgrade_tanks()?,
            step if step % 180 == 0 => self.build_block()?,
            step if step % 180 == 60 => self.build()?,
            step if step % 180 == 120 => self.toggle_gate()?,
            _ => {}
        }
        self.world.step();
        for event in self.world.events() {
            if let Some(order) = event.order {
                assert!(self.books.open.remove(&(event.agent, order)), "{event:?} ends no order");
                self.books.ended += 1;
            }
        }
        let map = self.world.map().unwrap();
        for agent in self.world.agents().filter(|agent| agent.kind().index() < 2) {
            let terrain = map.tile_at(agent.position()).and_then(|tile| map.get(tile));
            assert!(matches!(terrain, Some(Terrain::GROUND | Terrain::SWAMP)), "{agent:?}");
        }
        Ok(())
    }

    fn check_open_orders(&self) {
        let held =
            self.world.agents().flat_map(|unit| unit.orders().map(move |(id, _)| (unit.id(), id)));
        assert!(BTreeSet::from_iter(held) == self.books.open, "an order has gone without an event");
    }

    fn check_a_loaded_copy(&mut self) -> Result<()> {
        let world = World2::load(&self.world.save(), Execution::new().threads(1))?;
        let mut copy = Self { world, books: self.books.clone() };
        (0..COPIED_STEPS).try_for_each(|_| self.step().and(copy.step()))?;
        assert_eq!(self.world.save().difference(&copy.world.save()), None);
        Ok(())
    }
}

fn main() -> Result<()> {
    let steps = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(100_000_u32);
    let timed = (steps / 10).saturating_sub(COPIED_STEPS).max(1);
    let mut game = Game::new()?;
    println!("Means over each tenth, but for the slowest step and the orders that have ended.");
    println!("    step       ms  slowest  heap MB  of it routes    awake  orders open    ended");
    for _ in 0..10 {
        let (mut sums, mut slowest) = ([0.0; 5], Duration::ZERO);
        for _ in 0..timed {
            game.step()?;
            let stats = game.world.stats();
            slowest = slowest.max(stats.total());
            let figures = [
                stats.total().as_secs_f64() * 1e3,
                MEMORY.current_usage() as f64 / 1e6,
                stats.route_bytes() as f64 / 1e6,
                stats.awake() as f64,
                game.books.open.len() as f64,
            ];
            sums = std::array::from_fn(|figure| sums[figure] + figures[figure]);
        }
        game.check_a_loaded_copy()?;
        game.check_open_orders();
        let [ms, heap, routes, awake, open] = sums.map(|sum| sum / f64::from(timed));
        let (step, slowest) = (game.world.steps(), slowest.as_secs_f64() * 1e3);
        println!(
            "{step:>8}{ms:>9.2}{slowest:>9.1}{heap:>9.1}{routes:>14.1}{awake:>9.0}{open:>13.0}{:>9}",
            game.books.ended
        );
    }
    Ok(())
}
