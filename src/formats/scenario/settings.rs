//! Reading any table of settings, by the engine's description of it.

use std::f32::consts::PI;

use super::Placing;
use crate::agents::entry;
use crate::formats::FileError;
use crate::formats::document::{Node, Value};
use crate::formats::section::{FromNode, Names, Section, radians};
use crate::host::{Described, Field, Setting, Unit};
use crate::{AgentId, Class, KindId, ObstacleId, Reaction, Terrain};

/// What the values of settings are relative to.
#[derive(Clone, Copy)]
pub(super) struct Reading<'a, const D: usize> {
    pub placing: Placing<D>,
    pub kinds: &'a Names<'a, KindId>,
    pub obstacles: &'a Names<'a, ObstacleId>,
    /// Whether the table has been read before, so that all its keys may be left out.
    pub amends: bool,
}

/// The keys of a table. With a `title`, its first setting goes by that, as `brake` is a distance.
pub(super) fn keys<const D: usize>(
    table: &mut dyn Described<D>,
    mut title: Option<&'static str>,
) -> Vec<&'static str> {
    let of_field = |(setting, field): (Setting, Field<'_, D>)| match (
        title.take().unwrap_or(setting.name),
        field,
    ) {
        (key, Field::Table(inner)) => keys(inner, Some(key)),
        (_, Field::Other(other)) if other.is::<Class>() => vec!["class", "costs", "speeds"],
        (_, Field::Other(other)) if other.is::<Vec<Reaction>>() => vec!["flee", "pursue"],
        // A kind's name is that of its table, and a file cannot hold Rust.
        (_, Field::Text(_) | Field::Other(_)) => Vec::new(),
        (_, Field::Formulas(_)) => vec!["rules"],
        (key, _) => vec![key],
    };
    table.fields().into_iter().flat_map(of_field).collect()
}

impl<const D: usize> Reading<'_, D> {
    /// Sets the settings that `section` has keys for. `title` is as in [`keys`].
    pub fn fill(
        self,
        section: Section<'_>,
        table: &mut dyn Described<D>,
        mut title: Option<&'static str>,
    ) -> Result<(), FileError> {
        let table_name = table.type_name();
        for (setting, field) in table.fields() {
            let key = title.take().unwrap_or(setting.name);
            match (field, section.node(key)) {
                (Field::Table(inner), _) => self.fill(section, inner, Some(key))?,
                (Field::Other(other), _) => {
                    if let Some(class) = other.downcast_mut() {
                        read_class(section, class)?;
                    } else if let Some(reactions) = other.downcast_mut() {
                        self.read_reactions(section, reactions)?;
                    }
                }
                (Field::Formulas(rules), _) => {
                    for (name, node) in named(section, "rules")? {
                        if is_false(node) {
                            rules.retain(|(other, _)| other != name);
                            continue;
                        }
                        let rule = entry(rules, name);
                        self.fill(Section::new(name, node, &keys::<D>(rule, None))?, rule, None)?;
                    }
                }
                (Field::Number(number), None) if setting.required && !self.amends => {
                    *number = match (table_name, key) {
                        ("LockOn", "half_angle") => PI,
                        ("Boids" | "Vicsek", "range") if section.node("nearest").is_some() => {
                            f32::INFINITY
                        }
                        _ => section.require(key)?,
                    }
                }
                (_, None) => {}
                (field, Some(_)) => self.read(section, key, setting.unit, field)?,
            }
        }
        Ok(())
    }

    fn read(
        self,
        section: Section<'_>,
        key: &str,
        unit: Unit,
        field: Field<'_, D>,
    ) -> Result<(), FileError> {
        let number = || match unit {
            Unit::Heading => section.require(key).map(radians),
            Unit::Angle | Unit::TurnRate => section.require_degrees(key),
            _ => section.require(key),
        };
        let point = |given| match unit {
            Unit::Place => self.placing.place(given),
            _ => self.placing.stretched(given.map(|part| part as f32)),
        };
        let is_unset = is_false(section.at(key));
        match field {
            Field::MaybeNumber(value) if is_unset => *value = None,
            Field::MaybeCount(value) if is_unset => *value = None,
            Field::MaybePoint(value) if is_unset => *value = None,
            Field::MaybeText(value) if is_unset => *value = None,
            Field::MaybeTable(table) if is_unset => table.remove(),
            Field::Number(value) => *value = number()?,
            Field::MaybeNumber(value) => *value = Some(number()?),
            Field::Whole(value) => *value = section.require(key)?,
            Field::Long(value) => *value = section.require(key)?,
            Field::MaybeCount(value) => *value = Some(section.require::<u32>(key)? as usize),
            Field::Flag(value) => *value = section.require(key)?,
            Field::Point(value) => *value = point(section.require(key)?),
            Field::MaybePoint(value) => *value = Some(point(section.require(key)?)),
            Field::Points(value) => {
                *value = section.require::<Vec<_>>(key)?.into_iter().map(point).collect()
            }
            Field::FarPoint(value) => *value = section.require(key)?,
            Field::Obstacle(value) => {
                *value = section.lookup(key, self.obstacles)?.unwrap_or(*value)
            }
            Field::Agent(value) => *value = AgentId(section.require(key)?),
            Field::Target(value) if section.get::<&str>(key).is_ok() => {
                *value = section.lookup(key, self.obstacles)?.map_or(*value, Into::into)
            }
            Field::Target(value) => *value = AgentId(section.require(key)?).into(),
            Field::Kinds(value) => {
                let kind = |name| {
                    let known = self.kinds.get(name).copied();
                    known.ok_or_else(|| {
                        section.at(key).unknown("kind", name, self.kinds.keys().copied())
                    })
                };
                *value = Some(
                    section
                        .require::<Vec<&str>>(key)?
                        .into_iter()
                        .map(kind)
                        .collect::<Result<_, _>>()?,
                );
            }
            Field::Choice(value) => {
                let names = Vec::from_iter(value.names().into_iter().map(|name| (name, name)));
                let name = section.choice(key, &names)?.unwrap_or(value.chosen());
                value.choose(name).map_err(|error| section.refused(error))?;
            }
            Field::MaybeTable(table) => {
                let amends = table.present().is_some();
                let table = if amends { table.present() } else { Some(table.insert()) };
                if let Some(table) = table {
                    let section = Section::new(key, section.at(key), &keys(table, None))?;
                    Self { amends, ..self }.fill(section, table, None)?;
                }
            }
            Field::MaybeText(value) => *value = Some(section.require::<FormulaText>(key)?.0),
            Field::Numbers(list) => {
                for (name, _) in named(section, key)? {
                    *entry(list, name) =
                        Section::of_any_keys(key, section.at(key))?.require(name)?;
                }
            }
            Field::Texts(list) => {
                for (name, _) in named(section, key)? {
                    *entry(list, name) =
                        Section::of_any_keys(key, section.at(key))?.require::<FormulaText>(name)?.0;
                }
            }
            Field::Text(_) | Field::Table(_) | Field::Formulas(_) | Field::Other(_) => {}
        }
        Ok(())
    }

    /// A list replaces those that flee, or those that pursue. An override may pick one to amend.
    fn read_reactions(
        self,
        section: Section<'_>,
        reactions: &mut Vec<Reaction>,
    ) -> Result<(), FileError> {
        const KEYS: &[&str] = &["kind", "range", "weight"];
        for (key, flees) in [("flee", true), ("pursue", false)] {
            let Some(node) = section.node(key) else { continue };
            let read = |section: Section<'_>, old: Option<Reaction>| {
                let kind = section.lookup("kind", self.kinds)?.or(old.map(|old| old.kind));
                let range = section.get("range")?.or(old.map(|old| old.range));
                Ok::<_, FileError>(Reaction {
                    kind: kind.ok_or_else(|| section.missing_name("kind"))?,
                    range: range.map_or_else(|| section.require("range"), Ok)?,
                    weight: section.get("weight")?.unwrap_or(old.map_or(1.0, |old| old.weight)),
                    flees,
                })
            };
            let mut old = Vec::from_iter(reactions.iter_mut().filter(|old| old.flees == flees));
            if old.is_empty() || node.entries().is_empty() {
                reactions.retain(|old| old.flees != flees);
                for section in section.sections(key, KEYS)? {
                    reactions.push(read(section, None)?);
                }
                continue;
            }
            let is_numbered = old.len() > 1 || node.get("0").is_some();
            let only = [("0".into(), node.clone())];
            for (place, node) in if is_numbered { node.entries() } else { &only[..] } {
                let picked = place.parse().ok().and_then(|place: usize| old.get_mut(place));
                let picked = picked.ok_or_else(|| {
                    node.error(format!("`{key}` is a list: give a place in it, counted from 0"))
                })?;
                **picked = read(Section::new(key, node, KEYS)?, Some(**picked))?;
            }
        }
        Ok(())
    }
}

/// TOML has no null, so `false` takes away what may be left out.
fn is_false(node: &Node) -> bool {
    matches!(node.value, Value::Flag(false))
}

/// The entries of a table whose keys are names of the user's own.
fn named<'a>(section: Section<'a>, key: &str) -> Result<&'a [(String, Node)], FileError> {
    section
        .node(key)
        .map_or(Ok(&[]), |node| Section::of_any_keys(key, node).map(|_| node.entries()))
}

/// A formula, for which a plain number will do.
struct FormulaText(String);

impl FromNode<'_> for FormulaText {
    fn expected() -> String {
        "a formula in quotes".into()
    }

    fn from_node(node: &Node) -> Option<Self> {
        match &node.value {
            Value::Text(text) | Value::Float(text) => Some(Self(text.clone())),
            Value::Integer(number) => Some(Self(number.to_string())),
            Value::Flag(flag) => Some(Self(u8::from(*flag).to_string())),
            Value::List(_) | Value::Table(_) => None,
        }
    }
}

fn read_class(section: Section<'_>, old: &mut Class) -> Result<(), FileError> {
    let mut class = section.choice("class", &Class::named())?.unwrap_or_else(|| old.clone());
    let table = |key| section.section(key, &Terrain::NAMED.map(|(name, _)| name));
    let (costs, speeds) = (table("costs")?, table("speeds")?);
    for (name, terrain) in Terrain::NAMED {
        if let Some(cost) = costs.map_or(Ok(None), |costs| costs.get(name))? {
            class = class.cost(terrain, cost);
        }
        if let Some(factor) = speeds.map_or(Ok(None), |speeds| speeds.get(name))? {
            class = class.speed(terrain, factor);
        }
    }
    *old = class;
    Ok(())
}
