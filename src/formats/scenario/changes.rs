//! Changes to kinds that have been read already: the `[[change]]` tables, and overrides for a run
//! that is resumed.

use super::Placing;
use super::kinds::check_use;
use super::settings::{Reading, keys};
use crate::formats::FileError;
use crate::formats::document::{Node, Value};
use crate::formats::section::{Names, Section};
use crate::script::{Action, Change, Cue};
use crate::wording::excerpt;
use crate::{Execution, KindId, World};

/// Makes each change to `world` in its turn, and returns them as cues.
pub(super) fn read<const D: usize>(
    root: Section<'_>,
    placing: Placing<D>,
    world: &mut World<D>,
) -> Result<Vec<Cue<D>>, FileError> {
    let sections = root.sections("change", &["step", "set"])?.into_iter();
    let mut sections: Vec<(u64, _)> = sections
        .map(|section| Ok((section.get("step")?.unwrap_or(0), section)))
        .collect::<Result<_, FileError>>()?;
    sections.sort_by_key(|&(step, _)| step);
    let mut cues = Vec::new();
    for (step, section) in sections {
        let set = section.node("set").ok_or_else(|| {
            section
                .at("set")
                .error("`set` is missing: give a table such as { \"kind.bird.max_speed\" = 5 }")
        })?;
        Section::of_any_keys("set", set)?;
        let actions =
            make(set, placing, world)?.into_iter().map(|change| Action::Change(change.into()));
        cues.extend(actions.map(|action| Cue { step, group: None, action, source: set.place() }));
    }
    Ok(cues)
}

/// Changes the kinds of a world by dotted keys, each with a TOML value, as
/// [`Scenario::set`](super::Scenario::set) changes those of a scenario. If one is refused, none is made.
pub fn change_kinds<const D: usize>(
    world: &mut World<D>,
    overrides: &[(String, String)],
) -> Result<(), FileError> {
    let entries = Vec::from_iter(
        overrides.iter().map(|(key, value)| (key.clone(), Node::of_override(key, value))),
    );
    let Some((_, first)) = entries.first() else { return Ok(()) };
    let (set, placing) = (
        first.with(Value::Table(entries.clone())),
        Placing { origin: world.settings().origin, stretch: 1.0 },
    );
    make(
        &set,
        placing,
        &mut world.fork(Execution::new().threads(1)).map_err(|error| first.error(error))?,
    )?;
    make(&set, placing, world).map(drop)
}

/// Makes the changes in a table of dotted keys, all of one kind at once.
fn make<const D: usize>(
    set: &Node,
    placing: Placing<D>,
    world: &mut World<D>,
) -> Result<Vec<Change<D>>, FileError> {
    let mut document = set.with(Value::Table(Vec::new()));
    for (key, node) in leaves(set) {
        if !key.starts_with("kind.") || key.split('.').count() < 3 {
            let cause = "cannot change once a run has started: only a kind's settings can, such as `kind.bird.max_speed`";
            return Err(node.error(format!("{} {cause}", excerpt(&key))));
        }
        document.set(&key, node.clone())?;
    }
    let names = Vec::from_iter(world.kinds().map(|(id, kind)| (kind.name.clone(), id)));
    let ids: Names<'_, KindId> =
        names.iter().rev().map(|(name, id)| (name.as_str(), *id)).collect();
    let reading = Reading { placing, kinds: &ids, obstacles: &Names::new(), amends: true };
    let change = |(name, node): &(String, Node)| {
        let id = *ids
            .get(name.as_str())
            .ok_or_else(|| node.unknown("kind", name, ids.keys().copied()))?;
        let mut kind = world.kind(id).map_err(|error| node.error(error))?.clone();
        let section = Section::new(name, node, &keys(&mut kind, None))?;
        reading.fill(section, &mut kind, None)?;
        check_use(node, &kind, |_| true)?;
        world.replace_kind(id, kind.clone()).map_err(|error| section.refused(error))?;
        Ok(Change { id, keys: leaves(node).into_iter().map(|(key, _)| key).collect(), kind })
    };
    document.get("kind").map_or(&[][..], Node::entries).iter().map(change).collect()
}

/// Each value that is no table, after its dotted key.
fn leaves(table: &Node) -> Vec<(String, &Node)> {
    let mut found = Vec::new();
    for (key, node) in table.entries() {
        // An override may quote a dotted key, as the file does.
        let key = key.trim().trim_matches(['"', '\'']);
        found.extend(leaves(node).into_iter().map(|(rest, leaf)| (format!("{key}.{rest}"), leaf)));
        found.extend(node.entries().is_empty().then(|| (key.into(), node)));
    }
    found
}
