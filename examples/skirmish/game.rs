//! The rules: gold, health, and what a player may do. The engine does all the moving and aiming.

use std::collections::BTreeMap;

use throng::{
    AgentId, Applied, Command, EventKind, Execution, ObstacleId, Order, Save, Snapshot, Target,
    World2,
};

use crate::Outcome;
use crate::battlefield::{self, BLUE, HALLS, MINES, RALLY, RED, Sort};

pub const BUILDING_PRICE: u32 = 40;
const BUILDING_HEALTH: f32 = 600.0;
const LOAD_OF_GOLD: u64 = 8;

/// All that the game keeps beside the world.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Books {
    pub gold: [u32; 2],
    damage: BTreeMap<Target, f32>,
}

#[derive(Debug)]
pub struct Game {
    pub world: World2,
    pub books: Books,
}

impl Game {
    pub fn new() -> Outcome<Self> {
        Ok(Self { world: battlefield::world()?, books: Books::default() })
    }

    /// A team's hall, while it stands.
    pub fn hall(&self, team: u16) -> Option<ObstacleId> {
        self.world.obstacle_at(HALLS[usize::from(team)]).ok()?
    }

    pub fn mine(&self, team: u16) -> Option<ObstacleId> {
        self.world.obstacle_at(MINES[usize::from(team)]).ok()?
    }

    pub fn winner(&self) -> Option<u16> {
        [(BLUE, RED), (RED, BLUE)]
            .into_iter()
            .find_map(|(team, enemy)| self.hall(enemy).is_none().then_some(team))
    }

    /// Takes one step, after the commands of each player.
    pub fn step(&mut self, turn: &[Vec<Command<2>>; 2]) -> Outcome {
        for (team, commands) in (0..).zip(turn) {
            for command in commands {
                if let Some(Applied::Agents(recruits)) = self.obey(team, command) {
                    self.world.order(&recruits, Order::move_to(RALLY[usize::from(team)]))?;
                }
            }
        }
        self.world.step();
        self.gather()?;
        self.fight()
    }

    /// A player may order its own units, train units and put up buildings. Every peer refuses the same commands.
    fn obey(&mut self, team: u16, command: &Command<2>) -> Option<Applied> {
        let is_ours = |&id| self.world.agent(id).ok().is_none_or(|unit| unit.team() == team);
        let price = match command {
            Command::Order { agents, .. } | Command::Queue { agents, .. } => {
                agents.iter().all(is_ours).then_some(0)?
            }
            Command::Spawn { spawns } => (spawns.iter())
                .map(|spawn| {
                    let is_allowed = spawn.team == team && self.world.kind(spawn.kind).is_ok();
                    is_allowed.then(|| Sort::of(spawn.kind).stats().price)
                })
                .sum::<Option<u32>>()?,
            Command::AddObstacles { obstacles } => (obstacles.iter())
                .map(|building| (building.team == Some(team)).then_some(BUILDING_PRICE))
                .sum::<Option<u32>>()?,
            _ => return None,
        };
        let gold = &mut self.books.gold[usize::from(team)];
        let change = gold.checked_sub(price)?;
        let applied = self.world.apply(command).ok()?;
        *gold = change;
        Some(applied)
    }

    /// A worker that comes to the mine takes a load to the hall, and goes back. Its tag is its load.
    fn gather(&mut self) -> Outcome {
        let arrivals = self.world.events().iter().filter(|event| event.kind == EventKind::Arrived);
        let arrivals = arrivals.filter_map(|event| Some((event.agent, event.building?)));
        for (id, building) in Vec::from_iter(arrivals) {
            let unit = self.world.agent(id)?;
            let (team, load) = (unit.team(), unit.tag());
            let (next, load) = match self.hall(team).zip(self.mine(team)) {
                _ if Sort::of(unit.kind()) != Sort::Worker => continue,
                Some((hall, mine)) if building == mine => (hall, LOAD_OF_GOLD),
                Some((hall, mine)) if building == hall => {
                    self.books.gold[usize::from(team)] += load as u32;
                    (mine, 0)
                }
                _ => continue,
            };
            self.world.set_tag(id, load)?;
            self.world.order(&[id], Order::approach(next, 0.3))?;
        }
        Ok(())
    }

    /// Each unit strikes what it has in range, and what has no health left is removed.
    fn fight(&mut self) -> Outcome {
        let (world, damage) = (&mut self.world, &mut self.books.damage);
        for unit in world.agents() {
            if let Some(target) = unit.in_range() {
                let blow = Sort::of(unit.kind()).stats().damage * world.settings().dt;
                *damage.entry(target).or_default() += blow;
            }
        }
        let health = |id: AgentId| world.agent(id).map(|unit| Sort::of(unit.kind()).stats().health);
        let destroyed = Vec::from_iter(damage.extract_if(.., |&target, damage| match target {
            Target::Agent(id) => health(id).is_ok_and(|health| *damage >= health),
            Target::Building(_) => *damage >= BUILDING_HEALTH,
        }));
        for (target, _) in destroyed {
            match target {
                Target::Agent(id) => world.despawn(id)?,
                Target::Building(id) => world.remove_obstacle(id)?,
            }
        }
        Ok(())
    }

    /// Goes back to where `earlier` is. The world's state passes through `spare`, whose memory is reused.
    pub fn roll_back_to(&mut self, earlier: &Self, spare: &mut Snapshot<2>) {
        earlier.world.snapshot_into(spare);
        self.world.restore(spare);
        self.books.clone_from(&earlier.books);
    }

    /// The whole game, for somebody who joins late. Ids travel as their numbers.
    pub fn to_bytes(&self) -> Outcome<Vec<u8>> {
        let damage = self.books.damage.iter().map(|(target, &damage)| match target {
            Target::Agent(id) => (false, id.number(), damage),
            Target::Building(id) => (true, id.number(), damage),
        });
        let save = self.world.save();
        Ok(minicbor::to_vec((save.as_bytes(), self.books.gold, Vec::from_iter(damage)))?)
    }

    pub fn from_bytes(bytes: &[u8], execution: Execution) -> Outcome<Self> {
        let (save, gold, damage): (_, _, Vec<(bool, u64, f32)>) = minicbor::decode(bytes)?;
        let world = World2::load(&Save::from_bytes(save)?, execution)?;
        let damage = damage.into_iter().map(|(is_building, number, damage)| match is_building {
            false => Ok((world.id(number)?.into(), damage)),
            true => Ok((world.obstacle_id(number)?.into(), damage)),
        });
        let books = Books { gold, damage: damage.collect::<Outcome<_>>()? };
        Ok(Self { world, books })
    }
}
