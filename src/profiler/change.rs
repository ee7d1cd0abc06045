//! The ways in which a copy of a run is made to differ from it.

use crate::host::{Edits, Run};
use crate::{AgentId, Kind, KindId, Order, World};

/// Sets some settings of a kind, whatever they were.
pub(super) type Amendment<const D: usize> = Box<dyn Fn(&mut Kind<D>)>;

pub(super) enum Change<const D: usize> {
    Nothing,
    /// Agents of these kinds are despawned as soon as they appear, so all others keep their ids.
    WithoutKinds(Vec<KindId>),
    /// Units are stopped as soon as they have an order of this name in hand.
    WithoutOrder(&'static str),
    /// The level stays as it is.
    WithoutEdits,
    Amend(KindId, Amendment<D>),
}

/// A copy of a run, to which a change is held whatever its scenario does.
pub(super) struct Changed<'a, const D: usize> {
    pub run: Run<D>,
    change: &'a Change<D>,
    /// The number of orders that had been given, when units were last looked at.
    orders_seen: Option<u64>,
}

impl<'a, const D: usize> Changed<'a, D> {
    pub fn new(run: Run<D>, change: &'a Change<D>) -> Self {
        Self { run, change, orders_seen: None }
    }

    /// Takes a step, unless the world refuses the change. Calls that the change has made impossible
    /// are passed over.
    pub fn step(&mut self) -> crate::Result<()> {
        let edits =
            if matches!(self.change, Change::WithoutEdits) { Edits::Skipped } else { Edits::Made };
        while self.run.give(edits).is_err() {}
        self.enforce()?;
        let _ = self.run.advance();
        Ok(())
    }

    fn enforce(&mut self) -> crate::Result<()> {
        let world = self.run.world_mut();
        match self.change {
            Change::Nothing | Change::WithoutEdits => Ok(()),
            Change::WithoutKinds(kinds) => remove(kinds, world),
            Change::WithoutOrder(name) => {
                // An order comes into a unit's hand when it is given, or when the one before it ends.
                if self.orders_seen != Some(world.state().next_order) || !world.events().is_empty()
                {
                    stop(name, world)?;
                    self.orders_seen = Some(world.state().next_order);
                }
                Ok(())
            }
            Change::Amend(id, amend) => {
                // A recording may add the kind later.
                let Ok(old) = world.kind(*id) else { return Ok(()) };
                let mut new = old.clone();
                amend(&mut new);
                if new == *old { Ok(()) } else { world.replace_kind(*id, new) }
            }
        }
    }
}

fn remove<const D: usize>(kinds: &[KindId], world: &mut World<D>) -> crate::Result<()> {
    let population = |kind: &KindId| world.state().populations.get(kind.index()).copied();
    if kinds.iter().filter_map(population).all(|agents| agents == 0) {
        return Ok(());
    }
    let agents = world.agents().filter(|agent| kinds.contains(&agent.kind()));
    world.despawn_many(&Vec::from_iter(agents.map(|agent| agent.id())))
}

fn stop<const D: usize>(name: &str, world: &mut World<D>) -> crate::Result<()> {
    let (mut standing, mut flying): (Vec<AgentId>, Vec<AgentId>) = Default::default();
    for agent in world.agents() {
        if agent.orders().next().is_some_and(|(_, order)| order.name() == name) {
            let can_stand = world.kind(agent.kind())?.min_speed == 0.0;
            if can_stand { &mut standing } else { &mut flying }.push(agent.id());
        }
    }
    let orders = [(standing, Order::Stop), (flying, Order::Resume)];
    let mut orders = orders.into_iter().filter(|(agents, _)| !agents.is_empty());
    orders.try_for_each(|(agents, order)| world.order(&agents, order).map(drop))
}
