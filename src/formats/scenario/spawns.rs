//! The `[[spawn]]` tables.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::layouts::{GOALS, LAYOUTS, Layout, nearest_tiles};
use super::{Inputs, Placing};
use crate::error::{check_amount, check_between, check_vector};
use crate::formats::FileError;
use crate::formats::section::{Names, Section, radians};
use crate::formats::table::{self, KindNames, Record, Table};
use crate::host::give_values;
use crate::math::random::{Purpose, Random};
use crate::script::{Action, Cast, Cue, GivenValues};
use crate::{AgentId, KindId, Order, Scatter, Spawn, World, limits};

const KEYS: &[&str] = &[
    "step",
    "kind",
    "group",
    "team",
    "count",
    "min",
    "max",
    "layout",
    "centre",
    "spacing",
    "radius",
    "speed",
    "at",
    "velocity",
    "heading",
    "file",
    "frame",
    "goals",
    "goal_share",
];

/// One `[[spawn]]`, read but not yet in a world.
pub(super) struct Batch<'a, const D: usize> {
    section: Section<'a>,
    kind: Option<usize>,
    pub group: Option<&'a str>,
    pub step: u64,
    source: Source<D>,
}

enum Source<const D: usize> {
    Count(usize),
    Points(Vec<[f64; D]>),
    Table(PathBuf, Vec<Record<D>>),
}

pub(super) fn read<'a, const D: usize>(
    root: Section<'a>,
    kinds: &[&str],
    values: &BTreeSet<&str>,
    inputs: &mut Inputs<'_>,
) -> Result<Vec<Batch<'a, D>>, FileError> {
    let choices: Names<'_, usize> = kinds.iter().copied().zip(0..).collect();
    let cell_names = KindNames::new(kinds);
    let read_one = |section: Section<'a>| {
        let kind = section.lookup("kind", &choices)?.or((kinds.len() == 1).then_some(0));
        if section.node("layout").is_none() {
            section.needs(&["centre", "spacing", "radius"], "layout")?;
        }
        if section.node("goals").is_none() {
            section.needs(&["goal_share"], "goals")?;
        }
        let source = match section.one_of(&["count", "at", "file"])? {
            "count" => {
                match section.node("layout") {
                    Some(_) => section.forbid(&["min", "max", "frame"], "layout")?,
                    None => section.forbid(&["velocity", "frame"], "count")?,
                }
                Source::Count(section.require::<u32>("count")? as usize)
            }
            "at" => {
                section.forbid(&["min", "max", "layout", "frame"], "at")?;
                Source::Points(section.require("at")?)
            }
            _ => {
                section.forbid(&["min", "max", "layout"], "file")?;
                let (path, text) = inputs.read(section.require("file")?, table::load)?;
                let (records, notes) = Table::new(&path, &text)?
                    .with_values(values)?
                    .read(section.get("frame")?, &cell_names)?;
                inputs.notes.extend(notes);
                Source::Table(path, records)
            }
        };
        Ok(Batch {
            section,
            kind,
            group: section.get("group")?,
            step: section.get("step")?.unwrap_or(0),
            source,
        })
    };
    root.sections("spawn", KEYS)?.into_iter().map(read_one).collect()
}

/// Scales the counts so that the batches hold `agents` in all. Returns the stretch that keeps their density.
pub(super) fn scale<const D: usize>(
    batches: &mut [Batch<'_, D>],
    agents: usize,
) -> Result<f32, String> {
    let (mut counted, mut listed) = (0, 0);
    for batch in &*batches {
        match batch.source {
            Source::Count(count) => counted += count as u128,
            _ => listed += batch.len(),
        }
    }
    if counted == 0 {
        return Err("the number of agents cannot be changed, because no spawn has a `count`".into());
    }
    if !(listed + 1..=limits::AGENTS).contains(&agents) {
        return Err(format!(
            "it cannot have {agents} agents: ask for {} to {}",
            listed + 1,
            limits::AGENTS
        ));
    }
    // Rounding the running total, and not each count, makes the sum exact.
    let (wanted, mut before, mut given) = ((agents - listed) as u128, 0, 0);
    let mut counts = Vec::new();
    for batch in batches {
        if let Source::Count(count @ 1..) = &mut batch.source {
            before += *count as u128;
            *count = ((before * wanted + counted / 2) / counted) as usize - given;
            given += *count;
            counts.push(count);
        }
    }
    // A few hawks among many birds must not round to none.
    counts.sort_by_key(|count| std::cmp::Reverse(**count));
    if let [most, others @ ..] = &mut counts[..] {
        for count in others.iter_mut().filter(|count| ***count == 0).take(**most - 1) {
            (**count, **most) = (1, **most - 1);
        }
    }
    Ok(libm::pow(wanted as f64 / counted as f64, 1.0 / D as f64) as f32)
}

pub(super) fn add<const D: usize>(
    batches: &[Batch<'_, D>],
    placing: Placing<D>,
    world: &mut World<D>,
) -> Result<Cast, FileError> {
    // All together, before the first takes any memory.
    let mut total = 0_usize;
    for batch in batches {
        total = total.saturating_add(batch.len());
        world.check_room(total).map_err(|error| batch.section.refused(error))?;
    }
    let mut groups = Cast::new();
    for batch in batches.iter().filter(|batch| batch.step == 0) {
        let ids = batch.add(placing, world)?;
        groups.entry(batch.group.map(String::from)).or_default().extend(ids);
    }
    Ok(groups)
}

/// Refuses an order that would reach nobody, as it comes before all of its group.
pub(super) fn check_orders<const D: usize>(
    batches: &[Batch<'_, D>],
    orders: &[Cue<D>],
) -> Result<(), FileError> {
    let mut firsts = BTreeMap::new();
    for batch in batches {
        for group in [None, batch.group] {
            let first = firsts.entry(group).or_insert(batch.step);
            *first = batch.step.min(*first);
        }
    }
    orders.iter().try_for_each(|Cue { step, group, source, .. }| match firsts.get(&group.as_deref()) {
        Some(first) if first > step => {
            let cause = format!("this order at step {step} is for agents that appear at step {first}: give it a `step` too");
            Err(FileError::new(&source.file, source.line, cause))
        }
        _ => Ok(()),
    })
}

/// The far corner of the map, or else of the world.
fn whole<const D: usize>(world: &World<D>) -> Option<[f32; D]> {
    world
        .map()
        .map(|map| std::array::from_fn(|axis| map.extent()[axis % 2]))
        .or(world.settings().size)
}

impl<const D: usize> Batch<'_, D> {
    fn len(&self) -> usize {
        match &self.source {
            Source::Count(count) => *count,
            Source::Points(points) => points.len(),
            Source::Table(_, records) => records.len(),
        }
    }

    fn lay_out(
        &self,
        kind: KindId,
        count: usize,
        placing: Placing<D>,
        world: &mut World<D>,
    ) -> Result<Vec<[f32; D]>, FileError> {
        let section = self.section;
        let middle = whole(world).map_or([0.0; D], |size| size.map(|side| side / 2.0));
        let centre = section.get("centre")?.map_or(middle, |centre| placing.place(centre));
        check_vector("centre", &centre).map_err(|error| section.refused(error))?;
        if let Some(layout) = section.choice("layout", LAYOUTS)?.flatten() {
            let [key, other] =
                if layout == Layout::Ball { ["radius", "spacing"] } else { ["spacing", "radius"] };
            let size: f32 =
                section.forbid(&[other], section.require("layout")?).and(section.require(key))?;
            check_amount(key, size).map_err(|error| section.refused(error))?;
            let random = Random::key(world.settings().seed, Purpose::Scatter, world.len() as u64);
            return Ok(layout
                .points(
                    count,
                    centre,
                    if layout == Layout::Ball { size * placing.stretch } else { size },
                    random,
                )
                .collect());
        }
        section.forbid(&["spacing", "radius"], "tiles")?;
        let tiles = world
            .flat_mut()
            .map(|world| nearest_tiles(world, kind, count, [centre[0], centre[1]]))
            .unwrap_or_default();
        if tiles.len() < count {
            let cause = format!(
                "the `tiles` layout needs a `map` with {count} free tiles in reach, and found {}",
                tiles.len()
            );
            return Err(section.at("layout").error(cause));
        }
        Ok(tiles.into_iter().map(|tile| std::array::from_fn(|axis| tile[axis % 2])).collect())
    }

    /// Gives the agents that have goals of their own a move order each.
    fn send(
        &self,
        ids: &[AgentId],
        placing: Placing<D>,
        world: &mut World<D>,
    ) -> Result<(), FileError> {
        if let Source::Table(path, records) = &self.source {
            for (&id, record) in ids.iter().zip(records) {
                let sent =
                    record.goal.map(|goal| world.order(&[id], Order::move_to(placing.place(goal))));
                sent.transpose()
                    .map_err(|error| FileError::new(path.display(), Some(record.line), error))?;
            }
        }
        let Some(goals) = self.section.choice("goals", GOALS)? else { return Ok(()) };
        let share = self.section.get("goal_share")?.unwrap_or(1.0);
        check_between("goal_share", share, 0.0, 1.0)
            .map_err(|error| self.section.refused(error))?;
        let starts: Vec<_> = ids
            .iter()
            .flat_map(|&id| world.agent(id))
            .map(|agent| (agent.id(), agent.vectors()[0].0))
            .collect();
        for (id, goal) in goals.draw(&starts, share, world.settings().seed) {
            world
                .order(&[id], Order::move_to(goal))
                .map_err(|error| self.section.at("goals").error(error))?;
        }
        Ok(())
    }

    /// For one that has a later step.
    pub fn cue(&self, action: Action<D>) -> Cue<D> {
        Cue {
            step: self.step - 1,
            group: self.group.map(String::from),
            action,
            source: self.section.at("step").place(),
        }
    }

    /// Those that its table gives.
    pub fn values(&self) -> GivenValues {
        let mut given = GivenValues::new();
        let Source::Table(_, records) = &self.source else { return given };
        for (place, record) in records.iter().enumerate() {
            for (name, number) in &record.values {
                given.entry(name.to_string()).or_default().push((place, *number));
            }
        }
        given
    }

    /// Spawns its agents, and gives them their values and their goals.
    pub fn add(
        &self,
        placing: Placing<D>,
        world: &mut World<D>,
    ) -> Result<Vec<AgentId>, FileError> {
        let ids = self.spawn(placing, world)?;
        give_values(&self.values(), &ids, world)
            .map_err(|error| self.section.at("file").error(error))?;
        self.send(&ids, placing, world).map(|()| ids)
    }

    fn spawn(&self, placing: Placing<D>, world: &mut World<D>) -> Result<Vec<AgentId>, FileError> {
        let section = self.section;
        let kind = |own: Option<usize>| {
            own.or(self.kind)
                .map(|index| KindId(index as u16))
                .ok_or_else(|| section.missing_name("kind"))
        };
        let (team, speed) =
            (section.get("team")?.unwrap_or(0), section.get("speed")?.unwrap_or(0.0));
        let (velocity, heading) = (section.get("velocity")?, section.get("heading")?);
        if velocity.is_some() {
            section.forbid(&["speed"], "velocity")?;
        }
        let scatter = |kind, count, heading: Option<f32>| {
            let scatter = Scatter::new(kind, count).team(team).speed(speed);
            heading.map_or(scatter, |degrees| scatter.heading(radians(degrees)))
        };
        let spawn = |world: &mut World<D>,
                     kind,
                     at,
                     velocity: Option<[f32; D]>,
                     heading: Option<f32>,
                     team| {
            let Some(velocity) = velocity else {
                return Ok(world.scatter(scatter(kind, 1, heading).team(team).within(at, at))?[0]);
            };
            let spawn = Spawn::new(kind, at).velocity(velocity).team(team);
            world.spawn(heading.map_or(spawn, |degrees| spawn.heading(radians(degrees))))
        };
        // Without a speed there is nothing random about a listed agent.
        let velocity = velocity.or((speed == 0.0).then_some([0.0; D]));

        match &self.source {
            Source::Count(count) if section.node("layout").is_some() => {
                let kind = kind(None)?;
                let points = self.lay_out(kind, *count, placing, world)?;
                let ids =
                    points.into_iter().map(|at| spawn(world, kind, at, velocity, heading, team));
                ids.collect::<Result<_, _>>().map_err(|error| section.refused(error))
            }
            Source::Count(count) => {
                let mut scatter = scatter(kind(None)?, *count, heading);
                let corner = |key| Ok(section.get(key)?.map(|corner| placing.place(corner)));
                if let Some(max) = corner("max")?.or(whole(world)) {
                    scatter = scatter.within(corner("min")?.unwrap_or([0.0; D]), max);
                }
                world.scatter(scatter).map_err(|error| section.refused(error))
            }
            Source::Points(points) => {
                let kind = kind(None)?;
                let ids = points
                    .iter()
                    .map(|&at| spawn(world, kind, placing.place(at), velocity, heading, team));
                ids.collect::<Result<_, _>>().map_err(|error: crate::Error| match error.setting() {
                    Some("position" | "min") => section.at("at").error(error),
                    _ => section.refused(error),
                })
            }
            Source::Table(path, records) => records
                .iter()
                .map(|record| {
                    let (velocity, heading) =
                        (record.velocity.or(velocity), record.heading.or(heading));
                    spawn(
                        world,
                        kind(record.kind)?,
                        placing.place(record.position),
                        velocity,
                        heading,
                        record.team.unwrap_or(team),
                    )
                    .map_err(|error| FileError::new(path.display(), Some(record.line), error))
                })
                .collect(),
        }
    }
}
