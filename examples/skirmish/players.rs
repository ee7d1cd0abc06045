//! The two players. Each looks at the game as its own peer shows it, and answers with commands, as a person's clicks would.

use throng::glam::{Vec2, vec2};
use throng::{AgentId, Command, Formation, Order, Shape, Spawn};

use crate::Outcome;
use crate::battlefield::{HALLS, RALLY, RED, Sort, building};
use crate::game::{BUILDING_PRICE, Game};

/// A building, and what it trains in turn.
struct Works {
    site: Vec2,
    trains: &'static [(Sort, usize)],
}

const WORKS: [&[Works]; 2] = [
    &[
        Works { site: vec2(26.0, 30.0), trains: &[(Sort::Soldier, 70), (Sort::Archer, 40)] },
        Works { site: vec2(12.0, 42.0), trains: &[(Sort::Tank, 6), (Sort::Plane, 4)] },
    ],
    &[Works { site: vec2(126.0, 62.0), trains: &[(Sort::Soldier, 30), (Sort::Archer, 20)] }],
];

const BEYOND_THE_PASS: Vec2 = vec2(84.0, 48.0);

#[derive(Debug, Clone, Copy, PartialEq)]
enum Phase {
    Opening,
    Training,
    Marching,
    Breaching,
    Fighting,
}

pub struct Player {
    pub team: u16,
    phase: Phase,
    trained: usize,
    clicks: Vec<Command<2>>,
}

impl Player {
    pub fn new(team: u16) -> Self {
        Self { team, phase: Phase::Opening, trained: 0, clicks: Vec::new() }
    }

    /// A player acts twice a second, which leaves time for its last commands to show.
    pub fn play(&mut self, game: &Game) -> Outcome<Vec<Command<2>>> {
        if game.world.steps().is_multiple_of(15) {
            self.phase = match self.phase {
                Phase::Opening => self.open(game),
                Phase::Training => self.train(game)?,
                Phase::Marching => self.close_in(game),
                Phase::Breaching => self.storm(game),
                Phase::Fighting => Phase::Fighting,
            };
        }
        Ok(std::mem::take(&mut self.clicks))
    }

    fn open(&mut self, game: &Game) -> Phase {
        if let Some(mine) = game.mine(self.team) {
            self.order(self.units(game, &[Sort::Worker]), Order::approach(mine, 0.3));
        }
        self.order(self.units(game, &[Sort::Tower]), Order::Hold);
        Phase::Training
    }

    /// Puts up each building in turn, and has it train its units.
    fn train(&mut self, game: &Game) -> Outcome<Phase> {
        let (world, side) = (&game.world, usize::from(self.team));
        let mut plan = WORKS[side].iter().flat_map(|works| {
            let sorts = works.trains.iter().flat_map(|&(sort, count)| vec![sort; count]);
            sorts.map(|sort| (works.site, sort))
        });
        let Some((site, sort)) = plan.nth(self.trained) else {
            return Ok(self.set_out(game));
        };
        let gold = game.books.gold[side];
        if world.obstacle_at(site)?.is_none() {
            if gold >= BUILDING_PRICE {
                let obstacles = vec![building(site, 5.0, self.team)];
                self.clicks.push(Command::AddObstacles { obstacles });
            }
            return Ok(Phase::Training);
        }
        let kind = sort.id(world)?;
        if gold >= sort.stats().price
            && let Some(door) =
                world.free_spot(kind, site + (RALLY[side] - site).normalize() * 3.0)?
        {
            let spawns = vec![Spawn::new(kind, door).team(self.team)];
            self.clicks.push(Command::Spawn { spawns });
            self.trained += 1;
        }
        Ok(Phase::Training)
    }

    /// Red mans its walls, and sends out a patrol. Blue marches through the pass under escort.
    fn set_out(&mut self, game: &Game) -> Phase {
        let foot = self.units(game, &[Sort::Soldier, Sort::Archer]);
        if self.team == RED {
            let (scouts, guard) = foot.split_at(foot.len() / 4);
            self.order(scouts.into(), Order::patrol([[92.0, 30.0], [92.0, 66.0]]));
            self.order(guard.into(), Order::patrol([[112.0, 42.0], [112.0, 62.0]]));
            return Phase::Fighting;
        }
        let Some(&leader) = foot.last() else { return Phase::Fighting };
        let ranks = Formation::new(Shape::Box).march(true).facing(0.0);
        self.order(foot, Order::move_in(ranks, BEYOND_THE_PASS));
        self.order(self.units(game, &[Sort::Tank, Sort::Plane]), Order::follow(leader, 4.0));
        Phase::Marching
    }

    /// Once the march is through the pass, the ground forces make for the enemy's hall. Its walls are in their way.
    fn close_in(&mut self, game: &Game) -> Phase {
        let army = self.units(game, &[Sort::Soldier, Sort::Archer, Sort::Tank]);
        if !army.iter().all(|&id| is_east_of(game, id, 70.0)) {
            return Phase::Marching;
        }
        self.order(army, Order::attack_move(HALLS[usize::from(RED)]));
        Phase::Breaching
    }

    /// The planes stay with the army until it is through the wall.
    fn storm(&mut self, game: &Game) -> Phase {
        if !self.units(game, &[Sort::Soldier]).iter().any(|&id| is_east_of(game, id, 102.0)) {
            return Phase::Breaching;
        }
        self.order(self.units(game, &[Sort::Plane]), Order::attack_move(HALLS[usize::from(RED)]));
        Phase::Fighting
    }

    fn units(&self, game: &Game, sorts: &[Sort]) -> Vec<AgentId> {
        let ours = game.world.agents().filter(|unit| unit.team() == self.team);
        ours.filter(|unit| sorts.contains(&Sort::of(unit.kind()))).map(|unit| unit.id()).collect()
    }

    fn order(&mut self, agents: Vec<AgentId>, order: Order<2>) {
        if !agents.is_empty() {
            self.clicks.push(Command::Order { agents, order });
        }
    }
}

fn is_east_of(game: &Game, unit: AgentId, x: f32) -> bool {
    game.world.agent(unit).is_ok_and(|unit| unit.position().x > x)
}
