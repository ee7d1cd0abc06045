//! The two players. Each looks at the game as its own peer shows it, and answers with commands, as a person's clicks would.

use throng::glam::{Vec2, vec2};
use throng::{AgentId, Command, Formation, Order, Shape, Spawn};

use crate::Outcome;
use crate::battlefield::{BLUE, HALLS, RED, Sort, building};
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

/// Where new units go.
const RALLY: [Vec2; 2] = [vec2(38.0, 44.0), vec2(110.0, 52.0)];

const BEYOND_THE_PASS: Vec2 = vec2(84.0, 48.0);

#[derive(Debug, Clone, Copy, PartialEq)]
enum Phase {
    Opening,
    Training,
    Marching,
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
                Phase::Fighting => self.fight(game),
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
        let fresh = world.query().within_radius(site, 6.5)?.into_iter().map(|found| found.id);
        let idle = self.idle(game, &[Sort::Soldier, Sort::Archer, Sort::Tank, Sort::Plane]);
        self.order(fresh.filter(|id| idle.contains(id)).collect(), Order::move_to(RALLY[side]));
        let kind = sort.id(world)?;
        if gold >= sort.stats().price
            && let Some(door) = world.free_spot(kind, site + (RALLY[side] - site).normalize() * 3.0)?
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

    /// Once the march is through the pass, everybody makes for the enemy's hall.
    fn close_in(&mut self, game: &Game) -> Phase {
        let is_through = |&id: &AgentId| game.world.agent(id).is_ok_and(|it| it.position().x > 72.0);
        if !self.units(game, &[Sort::Soldier, Sort::Archer]).iter().all(is_through) {
            return Phase::Marching;
        }
        self.order(self.units(game, &ARMY), Order::attack_move(HALLS[usize::from(RED)]));
        Phase::Fighting
    }

    /// Those of Blue that have fought their way to the hall pull it down.
    fn fight(&mut self, game: &Game) -> Phase {
        if let Some(hall) = game.hall(RED).filter(|_| self.team == BLUE) {
            self.order(self.idle(game, &ARMY[..3]), Order::attack(hall));
        }
        Phase::Fighting
    }

    fn units(&self, game: &Game, sorts: &[Sort]) -> Vec<AgentId> {
        let ours = game.world.agents().filter(|unit| unit.team() == self.team);
        ours.filter(|unit| sorts.contains(&Sort::of(unit.kind()))).map(|unit| unit.id()).collect()
    }

    fn idle(&self, game: &Game, sorts: &[Sort]) -> Vec<AgentId> {
        let is_idle = |&id: &AgentId| game.world.agent(id).is_ok_and(|it| it.orders().count() == 0);
        self.units(game, sorts).into_iter().filter(is_idle).collect()
    }

    fn order(&mut self, agents: Vec<AgentId>, order: Order<2>) {
        if !agents.is_empty() {
            self.clicks.push(Command::Order { agents, order });
        }
    }
}

const ARMY: [Sort; 4] = [Sort::Soldier, Sort::Archer, Sort::Tank, Sort::Plane];
