//! The `[[order]]` tables.

use super::Stretch;
use super::spawns::Groups;
use crate::formats::FileError;
use crate::formats::document::Place;
use crate::formats::section::{Names, Section, radians};
use crate::{AgentId, Cycle, Formation, Order, Terrain, World};

const ACTIONS: &[&str] =
    &["move", "waypoints", "brake", "face", "stop", "hold", "lock", "chase", "despawn", "resume"];
const FORMATION_KEYS: &[&str] = &["formation", "facing", "spacing", "match_speed"];
const LOCKS: &[(&str, Locking)] = &[
    ("best", Locking::Best),
    ("left", Locking::Cycle(Cycle::Left)),
    ("right", Locking::Cycle(Cycle::Right)),
    ("off", Locking::Off),
    ("auto", Locking::Auto),
];

/// An order or an edit that waits for its step.
#[derive(Debug, Clone)]
pub(super) struct Cue<const D: usize> {
    pub step: u64,
    pub group: Option<String>,
    pub action: Action<D>,
    /// What an error points at.
    pub source: Place,
}

#[derive(Debug, Clone)]
pub(super) enum Action<const D: usize> {
    Edit([u32; 2], [u32; 2], Terrain),
    Give { order: Order<D>, queued: bool },
    Lock(Locking),
    Despawn,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Locking {
    Best,
    Cycle(Cycle),
    Off,
    Auto,
}

pub(super) fn read<const D: usize>(
    root: Section<'_>,
    groups: &Names<'_, &str>,
    stretch: Stretch,
) -> Result<Vec<Cue<D>>, FileError> {
    let keys = [&["step", "group", "queue", "turn"], ACTIONS, FORMATION_KEYS].concat();
    let read_one = |section: Section<'_>| {
        let key = section.one_of(ACTIONS)?;
        let (step, group) = (section.get("step")?.unwrap_or(0), section.lookup("group", groups)?);
        Ok(Cue {
            step,
            group: group.map(String::from),
            action: read_action(section, key, stretch)?,
            source: section.at(key).place(),
        })
    };
    root.sections("order", &keys)?.into_iter().map(read_one).collect()
}

fn read_action<const D: usize>(
    section: Section<'_>,
    key: &str,
    stretch: Stretch,
) -> Result<Action<D>, FileError> {
    section.forbid(if key == "move" { &[] } else { FORMATION_KEYS }, key)?;
    section.forbid(if key == "face" { &[] } else { &["turn"] }, key)?;
    if ["stop", "hold", "despawn", "resume"].contains(&key) && !section.require::<bool>(key)? {
        return Err(section
            .at(key)
            .error(format!("`{key}` can only be true: remove the order to leave it out")));
    }
    let queued = section.get("queue")?.unwrap_or(false);
    let order = match key {
        "move" => Order::move_in(read_formation(section)?, stretch.apply(section.require(key)?)),
        "waypoints" => Order::waypoints(
            section.require::<Vec<_>>(key)?.into_iter().map(|point| stretch.apply::<D>(point)),
        ),
        "brake" => Order::brake(section.require(key)?),
        "face" => Order::face(radians(section.require(key)?), section.named("turn")?),
        "chase" => Order::chase(section.require(key)?),
        "stop" => Order::Stop,
        "hold" => Order::Hold,
        "resume" => Order::Resume,
        _ => {
            section.forbid(if queued { &["queue"] } else { &[] }, key)?;
            return Ok(section.choice("lock", LOCKS)?.map_or(Action::Despawn, Action::Lock));
        }
    };
    order.check().map_err(|error| match error.setting() {
        Some("goal") => section.at(key).error(error),
        _ => section.refused(error),
    })?;
    Ok(Action::Give { order, queued })
}

fn read_formation(section: Section<'_>) -> Result<Formation, FileError> {
    let mut formation = Formation::new(section.named("formation")?);
    formation.facing = section.get("facing")?.map(radians);
    formation.spacing = section.get("spacing")?;
    section.fill("match_speed", &mut formation.match_speed)?;
    Ok(formation)
}

impl<const D: usize> Cue<D> {
    pub fn give(&self, groups: &Groups, world: &mut World<D>) -> Result<(), FileError> {
        let mut agents: Vec<AgentId> = match self.group {
            Some(_) => groups.get(&self.group).cloned().unwrap_or_default(),
            None => groups.values().flatten().copied().collect(),
        };
        agents.retain(|&id| world.agent(id).is_ok());
        // Lock-on is for those of a mixed group that have it. If none has, the refusal says so.
        let locks = |&id: &AgentId| {
            world
                .agent(id)
                .and_then(|agent| world.kind(agent.kind()))
                .is_ok_and(|kind| kind.lock.is_some())
        };
        if matches!(self.action, Action::Lock(_) | Action::Give { order: Order::Chase { .. }, .. })
            && agents.iter().any(locks)
        {
            agents.retain(locks);
        }
        self.action.apply(&agents, world).map_err(|error| {
            FileError::new(
                &self.source.file,
                self.source.line,
                format!("at step {}, {error}", self.step),
            )
        })
    }
}

impl<const D: usize> Action<D> {
    fn apply(&self, agents: &[AgentId], world: &mut World<D>) -> crate::Result<()> {
        match self {
            Self::Give { order, queued: false } => world.order(agents, order.clone()).map(drop),
            Self::Give { order, queued: true } => world.queue(agents, order.clone()).map(drop),
            &Self::Edit(corner, opposite, terrain) => {
                world.flat().map_or(Ok(()), |world| world.set_tiles(corner, opposite, terrain))
            }
            Self::Despawn => world.despawn_many(agents),
            Self::Lock(Locking::Auto) => world.set_auto_lock(agents, true),
            Self::Lock(Locking::Off) => agents.iter().try_for_each(|&id| world.unlock(id)),
            Self::Lock(Locking::Best) => agents.iter().try_for_each(|&id| world.lock(id).map(drop)),
            Self::Lock(Locking::Cycle(way)) => {
                agents.iter().try_for_each(|&id| world.cycle_lock(id, *way).map(drop))
            }
        }
    }
}
