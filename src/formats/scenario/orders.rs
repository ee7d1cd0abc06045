//! The `[[order]]` tables.

use std::collections::BTreeSet;

use super::settings::{Reading, keys};
use crate::formats::FileError;
use crate::formats::section::{Names, Section};
use crate::host::Described;
use crate::script::{Action, Cue, Locking};
use crate::{Cycle, Order};

const LOCKS: &[(&str, Locking)] = &[
    ("best", Locking::Best),
    ("left", Locking::Cycle(Cycle::Left)),
    ("right", Locking::Cycle(Cycle::Right)),
    ("off", Locking::Off),
    ("auto", Locking::Auto),
];

/// The keys that may stand beside an order's own.
fn options<const D: usize>(order: &mut Order<D>) -> Vec<&'static str> {
    keys(order, None).into_iter().skip(1).collect()
}

pub(super) fn read<const D: usize>(
    root: Section<'_>,
    groups: &Names<'_, &str>,
    reading: Reading<'_, D>,
) -> Result<Vec<Cue<D>>, FileError> {
    let mut blanks = Order::<D>::blanks();
    let actions = Vec::from_iter(blanks.iter().map(Order::name).chain(["lock", "despawn"]));
    let all_options = BTreeSet::from_iter(blanks.iter_mut().flat_map(options));
    let all_options = Vec::from_iter(all_options);
    let read_one = |section: Section<'_>| {
        let key = section.one_of(&actions)?;
        let (step, group) = (section.get("step")?.unwrap_or(0), section.lookup("group", groups)?);
        let mut order = blanks.iter().find(|order| order.name() == key).cloned();
        let own = order.as_mut().map(options).unwrap_or_default();
        section.forbid(
            &Vec::from_iter(all_options.iter().copied().filter(|option| !own.contains(option))),
            key,
        )?;
        let action = read_action(section, key, order, reading)?;
        Ok(Cue { step, group: group.map(String::from), action, source: section.at(key).place() })
    };
    let known = [&["step", "group", "queue"], &actions[..], &all_options].concat();
    root.sections("order", &known)?.into_iter().map(read_one).collect()
}

/// `order` is a blank one of the sort that `key` names, if it names an order.
fn read_action<const D: usize>(
    section: Section<'_>,
    key: &'static str,
    mut order: Option<Order<D>>,
    reading: Reading<'_, D>,
) -> Result<Action<D>, FileError> {
    let is_flag = order.as_mut().map_or(key == "despawn", |order| order.fields().is_empty());
    if is_flag && !section.require::<bool>(key)? {
        return Err(section
            .at(key)
            .error(format!("`{key}` can only be true: remove the order to leave it out")));
    }
    let queued = section.get("queue")?.unwrap_or(false);
    let Some(mut order) = order else {
        section.forbid(if queued { &["queue"] } else { &[] }, key)?;
        return Ok(section.choice("lock", LOCKS)?.map_or(Action::Despawn, Action::Lock));
    };
    reading.fill(section, &mut order, Some(key))?;
    order.check().map_err(|error| {
        match error.setting().and_then(|setting| section.node(setting)) {
            Some(node) => node.error(error),
            None => section.at(key).error(error),
        }
    })?;
    Ok(Action::Give { order, queued })
}
