//! Making a scenario's change to a kind. Only the settings that it names are taken over, so what a
//! host has changed in the meantime stays.

use std::mem::swap;

use super::{Described, Field};
use crate::agents::entry;
use crate::script::Change;
use crate::{Class, Formula, Reaction, Result, Terrain, World};

pub(super) fn make<const D: usize>(
    Change { id, keys, kind: changed }: &Change<D>,
    world: &mut World<D>,
) -> Result<()> {
    let mut kind = world.kind(*id)?.clone();
    keys.iter().for_each(|key| take(key, &mut kind, &mut changed.clone()));
    world.replace_kind(*id, kind)
}

/// Gives `table` what `from` has under a dotted key of a file.
fn take<const D: usize>(key: &str, table: &mut dyn Described<D>, from: &mut dyn Described<D>) {
    let (first, rest) = key.split_once('.').unwrap_or((key, ""));
    let name = match first {
        "rules" => "formulas",
        "costs" | "speeds" => "class",
        "flee" | "pursue" => "reactions",
        name => name,
    };
    let mut fields = table.fields().into_iter().zip(from.fields());
    let Some(((_, field), (_, from))) = fields.find(|((setting, _), _)| setting.name == name)
    else {
        return;
    };
    match (field, from) {
        (Field::Number(to), Field::Number(from)) => swap(to, from),
        (Field::MaybeNumber(to), Field::MaybeNumber(from)) => swap(to, from),
        (Field::Whole(to), Field::Whole(from)) => swap(to, from),
        (Field::MaybeCount(to), Field::MaybeCount(from)) => swap(to, from),
        (Field::MaybeText(to), Field::MaybeText(from)) => swap(to, from),
        (Field::MaybePoint(to), Field::MaybePoint(from)) => swap(to, from),
        (Field::Points(to), Field::Points(from)) => swap(to, from),
        (Field::Kinds(to), Field::Kinds(from)) => swap(to, from),
        (Field::Choice(to), Field::Choice(from)) => _ = to.choose(from.chosen()),
        (Field::Numbers(to), Field::Numbers(from)) if !rest.is_empty() => {
            swap(entry(to, rest), entry(from, rest))
        }
        (Field::Texts(to), Field::Texts(from)) if !rest.is_empty() => {
            swap(entry(to, rest), entry(from, rest))
        }
        (Field::Formulas(to), Field::Formulas(from)) => {
            let (rule, rest) = rest.split_once('.').unwrap_or((rest, ""));
            match from.iter_mut().find(|(name, _)| name == rule) {
                Some((_, from)) => take::<D>(rest, entry::<Formula>(to, rule), from),
                None => to.retain(|(name, _)| name != rule),
            }
        }
        (Field::MaybeTable(to), Field::MaybeTable(from)) => match (to.present(), from.present()) {
            (Some(to), Some(from)) => take(rest, to, from),
            (None, Some(from)) => {
                let to = to.insert();
                let names =
                    Vec::from_iter(from.fields().into_iter().map(|(setting, _)| setting.name));
                names.into_iter().for_each(|name| take(name, to, from));
            }
            (_, None) => to.remove(),
        },
        (Field::Other(to), Field::Other(from)) => {
            if let Some((to, from)) = to.downcast_mut().zip(from.downcast_ref()) {
                take_class(first, rest, to, from);
            }
            let lists =
                to.downcast_mut::<Vec<Reaction>>().zip(from.downcast_ref::<Vec<Reaction>>());
            if let Some((to, from)) = lists {
                let is_named = |it: &Reaction| first == name || it.flees == (first == "flee");
                to.retain(|reaction| !is_named(reaction));
                to.extend(from.iter().copied().filter(is_named));
            }
        }
        // A kind has no other settings that a file can give.
        _ => {}
    }
}

/// Takes a whole class, or the `costs` or the `speeds` of the terrain with this `name`.
fn take_class(part: &str, name: &str, class: &mut Class, from: &Class) {
    let terrains = Terrain::NAMED.iter().filter(|(known, _)| name.is_empty() || *known == name);
    *class = terrains.fold(class.clone(), |class, &(_, terrain)| match part {
        "costs" => class.cost(terrain, from.cost_of(terrain).unwrap_or(0)),
        "speeds" => class.speed(terrain, from.speed_of(terrain)),
        _ => from.clone(),
    });
}
