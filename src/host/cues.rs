//! Giving a scenario's orders and edits at their steps.

use super::{FileError, change};
use crate::script::{Action, Arrival, Cue, GivenValues, Locking, Named, Script};
use crate::{AgentId, Command, Error, ObstacleId, Order, Target, World};

/// Whether a run makes its changes to the level. The profiler leaves them out to see what they cost.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Edits {
    Made,
    #[cfg(feature = "profiler")]
    Skipped,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Cues<const D: usize> {
    /// Past cues are kept, for a world that is rolled back.
    script: Script<D>,
    /// After an order has been refused: its step, and the place of the next.
    interrupted: Option<(u64, usize)>,
}

impl<const D: usize> From<Script<D>> for Cues<D> {
    fn from(script: Script<D>) -> Self {
        Self { script, interrupted: None }
    }
}

impl<const D: usize> Cues<D> {
    /// Gives those of the step that the world is at.
    pub fn give(&mut self, world: &mut World<D>, edits: Edits) -> Result<(), FileError> {
        let (step, first) = (world.steps(), self.first_pending(world.steps()));
        let due = self.script.cues[first..].iter().take_while(|cue| cue.step == step);
        let is_given = |cue: &Cue<D>| match cue.action {
            Action::Spawn(_) => false,
            Action::Edit(..) | Action::Build { .. } | Action::Remove(_) | Action::Gate { .. } => {
                edits == Edits::Made
            }
            _ => true,
        };
        for (cue, dealt) in due.zip(first + 1..).filter(|(cue, _)| is_given(cue)) {
            self.interrupted = Some((step, dealt));
            apply(&cue.action, self.cast(cue, world), &mut self.script.named, world)
                .map_err(|error| placed(cue, step, error))?;
        }
        self.interrupted = None;
        Ok(())
    }

    /// Brings in those who appear with the step that has just been taken, and returns the first refusal.
    pub fn give_spawns(&mut self, world: &mut World<D>) -> Result<(), FileError> {
        let (step, mut outcome) = (world.steps() - 1, Ok(()));
        for cue in
            self.script.cues[self.first_pending(step)..].iter().take_while(|cue| cue.step == step)
        {
            let Action::Spawn(arrival) = &cue.action else { continue };
            let spawned = spawn(arrival, world).map(|ids| {
                // After a rollback, these ids have been given out before.
                let is_older = |id: &AgentId| ids.first().is_none_or(|first| id < first);
                self.script.cast.values_mut().for_each(|group| group.retain(is_older));
                self.script.cast.entry(cue.group.clone()).or_default().extend(ids);
            });
            outcome = outcome.and(spawned.map_err(|error| placed(cue, step + 1, error)));
        }
        outcome
    }

    /// What is still to come for a world at `step`, if anything.
    #[cfg(feature = "save")]
    pub fn pending(&self, step: u64) -> Option<Script<D>> {
        let cues = self.script.cues[self.first_pending(step)..].iter().cloned();
        let cues =
            Vec::from_iter(cues.map(|cue| Cue { source: cue.source.without_folders(), ..cue }));
        (!cues.is_empty() || !self.script.named.is_empty()).then(|| Script {
            cast: if cues.is_empty() { Default::default() } else { self.script.cast.clone() },
            cues,
            named: self.script.named.clone(),
        })
    }

    pub fn name_of(&self, id: ObstacleId) -> Option<&str> {
        self.script.named.iter().find(|named| named.id == Some(id)).map(|named| named.name.as_str())
    }

    fn first_pending(&self, step: u64) -> usize {
        match self.interrupted {
            Some((at, next)) if at == step => next,
            _ => self.script.cues.partition_point(|cue| cue.step < step),
        }
    }

    /// The agents that a cue is for.
    fn cast(&self, cue: &Cue<D>, world: &World<D>) -> Vec<AgentId> {
        let mut agents: Vec<AgentId> = match cue.group {
            _ if !matches!(cue.action, Action::Give { .. } | Action::Lock(_) | Action::Despawn) => {
                Vec::new()
            }
            Some(_) => self.script.cast.get(&cue.group).cloned().unwrap_or_default(),
            None => self.script.cast.values().flatten().copied().collect(),
        };
        agents.retain(|&id| world.agent(id).is_ok());
        // Lock-on is for those of a mixed group that have it. If none has, the refusal says so.
        let locks = |&id: &AgentId| {
            world
                .agent(id)
                .and_then(|agent| world.kind(agent.kind()))
                .is_ok_and(|kind| kind.lock.is_some())
        };
        let needs_lock =
            matches!(cue.action, Action::Lock(_) | Action::Give { order: Order::Chase { .. }, .. });
        if needs_lock && agents.iter().any(locks) {
            agents.retain(locks);
        }
        agents
    }
}

fn placed<const D: usize>(cue: &Cue<D>, step: u64, error: Error) -> FileError {
    FileError::new(&cue.source.file, cue.source.line, format!("at step {step}, {error}"))
}

fn apply<const D: usize>(
    action: &Action<D>,
    agents: Vec<AgentId>,
    names: &mut [Named],
    world: &mut World<D>,
) -> crate::Result<()> {
    let for_each = |command: &dyn Fn(AgentId) -> Command<D>| {
        Vec::from_iter(agents.iter().copied().map(command))
    };
    let mut action = action.clone();
    if let Action::Give { order: Order::Approach { building: named, .. }, .. }
    | Action::Give { order: Order::Attack { target: Target::Building(named), .. }, .. }
    | Action::Remove(named)
    | Action::Gate { named, .. } = &mut action
    {
        *named = id_of(names.get(named.0 as usize), world)?;
    }
    let commands = match action {
        Action::Build { building, named } => {
            let id = world.add_obstacle(building)?;
            let named = named.and_then(|named| names.get_mut(named.0 as usize));
            named.into_iter().for_each(|named| named.id = Some(id));
            Vec::new()
        }
        Action::Change(change) => return change::make(&change, world),
        Action::Spawn(_) => Vec::new(),
        Action::Remove(id) => vec![Command::RemoveObstacles { ids: vec![id] }],
        Action::Gate { named: id, open_to } => vec![Command::SetGate { id, open_to }],
        Action::Give { order, queued: false } => vec![Command::Order { agents, order }],
        Action::Give { order, queued: true } => vec![Command::Queue { agents, order }],
        Action::Edit(corner, opposite, terrain) => {
            vec![Command::SetTiles { corner, opposite, terrain }]
        }
        Action::Despawn => vec![Command::Despawn { agents }],
        Action::Lock(Locking::Auto) => vec![Command::SetAutoLock { agents, on: true }],
        Action::Lock(Locking::Off) => for_each(&|agent| Command::Unlock { agent }),
        Action::Lock(Locking::Best) => for_each(&|agent| Command::Lock { agent }),
        Action::Lock(Locking::Cycle(way)) => for_each(&|agent| Command::CycleLock { agent, way }),
    };
    commands.iter().try_for_each(|command| world.make(command).map(drop))
}

fn spawn<const D: usize>(
    arrival: &Arrival<D>,
    world: &mut World<D>,
) -> crate::Result<Vec<AgentId>> {
    let ids = world.spawn_many(&arrival.spawns)?;
    give_values(&arrival.values, &ids, world)?;
    for (place, order) in &arrival.goals {
        world.order(ids.get(*place..=*place).unwrap_or_default(), order.clone())?;
    }
    Ok(ids)
}

/// Gives new agents the values that their table has, where their kinds have those.
pub(crate) fn give_values<const D: usize>(
    values: &GivenValues,
    ids: &[AgentId],
    world: &mut World<D>,
) -> crate::Result<()> {
    values.iter().try_for_each(|(name, given)| {
        let given = given.iter().filter_map(|&(place, number)| Some((*ids.get(place)?, number)));
        let has_it = |(id, _): &(AgentId, f32)| {
            world.agent(*id).is_ok_and(|agent| agent.value(name).is_some())
        };
        let (agents, numbers): (Vec<_>, Vec<_>) = given.filter(has_it).unzip();
        world.set_values(name, &agents, &numbers)
    })
}

fn id_of<const D: usize>(named: Option<&Named>, world: &World<D>) -> crate::Result<ObstacleId> {
    named.and_then(|named| named.id).filter(|&id| world.building(id).is_ok()).ok_or_else(|| {
        let name = format!("`{}`", named.map_or("", |named| &named.name));
        Error::invalid("obstacle", name, "it has been removed, or has not been added yet")
    })
}
