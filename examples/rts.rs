//! A small game with no screen: select, move, build, attack and die, through the public API alone.

use std::collections::BTreeMap;
use std::time::Duration;

use throng::{
    AgentId, Clock, EventKind, Formation, Kind, LockOn, Map, Order, Priority, Result, Scatter,
    Settings, Shape, Terrain, World2,
};

const PLAYER: u16 = 0;
const ENEMY: u16 = 1;

/// The engine moves the units. The game keeps everything else, by id.
struct Game {
    world: World2,
    health: BTreeMap<AgentId, f32>,
    /// Who is firing at whom.
    firing: BTreeMap<AgentId, AgentId>,
}

impl Game {
    fn new() -> Result<Self> {
        let mut world = World2::new(Settings::new().dt(1.0 / 30.0))?;
        let mut map = Map::new(96, 64)?;
        map.fill([46, 0], [49, 25], Terrain::WALL)?;
        map.fill([46, 38], [49, 63], Terrain::WALL)?;
        world.set_map(map)?;

        let sight =
            LockOn::new(25.0, std::f32::consts::PI).priority(Priority::Nearest).attack_range(2.0);
        let soldier =
            world.add_kind(Kind::new().radius(0.4).max_speed(3.0).max_accel(6.0).lock(sight))?;
        let ours = world
            .scatter(Scatter::new(soldier, 60).within([5.0, 5.0], [20.0, 20.0]).team(PLAYER))?;
        let theirs = world
            .scatter(Scatter::new(soldier, 30).within([78.0, 45.0], [86.0, 55.0]).team(ENEMY))?;
        world.order(&theirs, Order::Hold)?;
        let health = [ours, theirs].concat().into_iter().map(|id| (id, 10.0)).collect();
        Ok(Self { world, health, firing: BTreeMap::new() })
    }

    /// The player's clicks, by the step at which they come.
    fn take_input(&mut self) -> Result<()> {
        match self.world.steps() {
            0 => {
                let selected = (self.world.query().filter(|agent| agent.team() == PLAYER))
                    .within_box([0.0, 0.0], [25.0, 25.0])?;
                let ranks = Formation::new(Shape::Box).march(true);
                self.world.order(&selected, Order::move_in(ranks, [58.0, 32.0]))?;
                self.world.queue(&selected, Order::attack_move([82.0, 50.0]))?;
                println!("{} selected and sent through the pass", selected.len());
            }
            150 => {
                self.world.set_tiles([30, 18], [37, 25], Terrain::WALL)?;
                println!("a barracks goes up in their way");
            }
            _ => {}
        }
        Ok(())
    }

    fn step(&mut self) -> Result<()> {
        self.take_input()?;
        self.world.step();

        for event in self.world.events() {
            match (event.kind, event.other) {
                (EventKind::InRange, Some(target)) => drop(self.firing.insert(event.agent, target)),
                (EventKind::OutOfRange, _) => drop(self.firing.remove(&event.agent)),
                _ => {}
            }
        }
        let damage = 2.0 * self.world.settings().dt;
        for &target in self.firing.values() {
            self.health.entry(target).and_modify(|health| *health -= damage);
        }
        let dead: Vec<AgentId> =
            self.health.extract_if(.., |_, health| *health <= 0.0).map(|(id, _)| id).collect();
        self.world.despawn_many(&dead)
    }

    fn survivors(&self, team: u16) -> usize {
        self.world.agents().filter(|agent| agent.team() == team).count()
    }
}

fn main() -> Result<()> {
    let mut game = Game::new()?;
    let (mut clock, mut instances) = (Clock::new(&game.world), Vec::new());
    while game.survivors(ENEMY) > 0 && game.survivors(PLAYER) > 0 {
        // A real game passes the time since its last frame, and draws the instances.
        for _ in 0..clock.advance(Duration::from_millis(20)) {
            game.step()?;
        }
        game.world.write_instances(clock.blend(), &mut instances);
        assert!(game.world.steps() < 9000, "the battle should end");
    }
    let (steps, hash) = (game.world.steps(), game.world.state_hash());
    println!("{} of 60 are left after {steps} steps, hash {hash:016x}", game.survivors(PLAYER));
    Ok(())
}
