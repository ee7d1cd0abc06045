//! Choosing agents, and giving them orders.

use std::collections::BTreeMap;

use throng::glam::{Vec2, Vec3};
use throng::{Agent, AgentId, Dim, Dimension, Formation, ObstacleId, Order, World};

use super::{Aimed, Refusal, UnitCommand};
use crate::space::{plain, solid};
use crate::view::Sight;

/// How far from a body's edge a click may be, in screen points. It covers the largest arrow.
const REACH: f32 = 13.0;

pub const NOBODY: &str = "nobody is selected: click an agent, or drag a box round some";

#[derive(Default)]
pub struct Selection {
    /// In id order.
    ids: Vec<AgentId>,
    groups: BTreeMap<u8, Vec<AgentId>>,
}

/// What lies under a click, and how a group would stand there.
pub struct Click {
    pub goal: Vec3,
    pub agent: Option<AgentId>,
    pub building: Option<ObstacleId>,
    pub formation: Formation,
}

/// The agent under a screen point.
pub fn pick<const D: usize>(sight: Sight<'_, D>, at: Vec2) -> Option<AgentId>
where
    Dim<D>: Dimension<D>,
{
    let gaps = sight.world.agents().filter_map(|agent| {
        let place = sight.place(agent);
        let radius = agent.radius() * sight.camera.scale_at(place);
        Some((sight.camera.project(place)?.distance(at) - radius, agent.id()))
    });
    gaps.filter(|&(gap, _)| gap <= REACH).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id)| id)
}

/// The agents in a box on the screen. Of several teams, it takes the one with the most there.
pub fn boxed<const D: usize>(sight: Sight<'_, D>, [from, to]: [Vec2; 2]) -> Vec<AgentId>
where
    Dim<D>: Dimension<D>,
{
    let inside = |at: Vec2| at.cmpge(from.min(to)).all() && at.cmple(from.max(to)).all();
    let mut teams = BTreeMap::<u16, Vec<AgentId>>::new();
    for agent in sight.world.agents() {
        if sight.camera.project(sight.place(agent)).is_some_and(inside) {
            teams.entry(agent.team()).or_default().push(agent.id());
        }
    }
    teams.into_values().rev().max_by_key(Vec::len).unwrap_or_default()
}

impl Selection {
    pub fn ids(&self) -> &[AgentId] {
        &self.ids
    }

    pub fn agents<'w, const D: usize>(
        &self,
        world: &'w World<D>,
    ) -> impl Iterator<Item = Agent<'w, D>> {
        self.ids.iter().filter_map(|&id| world.agent(id).ok())
    }

    pub fn select(&mut self, ids: impl IntoIterator<Item = AgentId>, add: bool) {
        self.ids.retain(|_| add);
        self.ids.extend(ids);
        self.ids.sort_unstable();
        self.ids.dedup();
    }

    pub fn toggle(&mut self, id: AgentId) {
        match self.ids.binary_search(&id) {
            Ok(place) => _ = self.ids.remove(place),
            Err(place) => self.ids.insert(place, id),
        }
    }

    pub fn store(&mut self, group: u8) {
        self.groups.insert(group, self.ids.clone());
    }

    pub fn recall(&mut self, group: u8) {
        self.ids = self.groups.get(&group).unwrap_or(&self.ids).clone();
    }

    /// Forgets the agents that have left the world.
    pub fn prune<const D: usize>(&mut self, world: &World<D>) {
        self.ids.retain(|&id| world.agent(id).is_ok());
    }

    /// The mean of their places.
    pub fn centre<const D: usize>(&self, sight: Sight<'_, D>) -> Option<Vec3>
    where
        Dim<D>: Dimension<D>,
    {
        let places = || self.agents(sight.world).map(|agent| sight.place(agent));
        let first = places().next()?;
        let offsets = places().map(|place| sight.beside(first, place) - first);
        Some(first + offsets.sum::<Vec3>() / self.ids.len() as f32)
    }

    /// Whether an agent is of a team that none of them is of.
    fn opposes<const D: usize>(&self, world: &World<D>, other: AgentId) -> bool {
        let team = world.agent(other).map(|other| other.team());
        team.is_ok_and(|team| self.agents(world).all(|agent| agent.team() != team))
    }

    /// Gives the order for what has been clicked: the `aimed` one, or else the one that suits it.
    pub fn send<const D: usize>(
        &self,
        world: &mut World<D>,
        click: Click,
        aimed: Option<Aimed>,
        queue: bool,
    ) -> Result<(), Refusal> {
        // A wrapped world takes any goal, and one with walls only those inside.
        let settings = world.settings();
        let walls = settings.size.filter(|_| settings.boundary == throng::Boundary::Bounce);
        let goal =
            plain::<D>(walls.map_or(click.goal, |size| click.goal.clamp(Vec3::ZERO, solid(size))));
        let widest = self.agents(world).map(|agent| agent.radius()).fold(0.0, f32::max);
        let has_a_weapon = |agent: Agent<'_, D>| {
            world
                .kind(agent.kind())
                .is_ok_and(|kind| kind.lock.iter().any(|lock| lock.attack_range.is_some()))
        };
        let armed = |order: Order<D>| {
            if self.agents(world).any(has_a_weapon) { order } else { order.range(widest) }
        };
        let enemy = click.agent.filter(|&other| self.opposes(world, other));
        let other = click.agent.filter(|other| self.ids.binary_search(other).is_err());
        let order = match (aimed, enemy, other, click.building) {
            (Some(Aimed::Patrol), ..) => armed(Order::patrol([goal])),
            (None | Some(Aimed::Attack), Some(enemy), ..) => armed(Order::attack(enemy)),
            (Some(Aimed::Attack), _, _, Some(building)) => armed(Order::attack(building)),
            (Some(Aimed::Attack), ..) => armed(Order::attack_move(goal)),
            (_, _, Some(leader), _) => Order::follow(leader, 2.0 * widest),
            (_, _, _, Some(building)) => Order::approach(building, widest),
            _ => Order::move_in(click.formation, goal),
        };
        self.give(world, order, queue)
    }

    pub fn obey<const D: usize>(
        &self,
        world: &mut World<D>,
        command: UnitCommand,
    ) -> Result<(), Refusal> {
        if self.ids.is_empty() {
            return Err(NOBODY.into());
        }
        let mut ids = self.ids.iter().copied();
        match command {
            UnitCommand::Stop => self.give(world, Order::Stop, false)?,
            UnitCommand::Hold => self.give(world, Order::Hold, false)?,
            UnitCommand::Resume => self.give(world, Order::Resume, false)?,
            // The group toggles as one, though only some of it may have found a target.
            UnitCommand::Lock if self.agents(world).any(|agent| agent.target().is_some()) => {
                ids.try_for_each(|id| world.unlock(id))?;
            }
            UnitCommand::Lock => ids.try_for_each(|id| world.lock(id).map(drop))?,
            UnitCommand::Cycle(way) => {
                ids.try_for_each(|id| world.cycle_lock(id, way).map(drop))?
            }
        }
        Ok(())
    }

    fn give<const D: usize>(
        &self,
        world: &mut World<D>,
        order: Order<D>,
        queue: bool,
    ) -> Result<(), Refusal> {
        let give = if queue { World::queue } else { World::order };
        give(world, &self.ids, order)?;
        Ok(())
    }
}

/// Whether an obstacle is something to walk up to, or to clear, and not the outside of a mesh.
pub fn is_building<const D: usize>(world: &World<D>, id: ObstacleId) -> bool {
    world
        .building(id)
        .is_ok_and(|building| !matches!(building.shape, throng::Obstacle::Outside { .. }))
}
