//! Reading any table of settings, by the engine's description of it.

use std::f32::consts::PI;

use super::Placing;
use crate::formats::FileError;
use crate::formats::section::{Names, Section, radians};
use crate::host::{Described, Field, Setting, Unit};
use crate::{AgentId, Class, KindId, ObstacleId, Reaction, Terrain};

/// What the values of settings are relative to.
#[derive(Clone, Copy)]
pub(super) struct Reading<'a, const D: usize> {
    pub placing: Placing<D>,
    pub kinds: &'a Names<'a, KindId>,
    pub obstacles: &'a Names<'a, ObstacleId>,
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
                        *class = read_class(section)?;
                    } else if let Some(reactions) = other.downcast_mut() {
                        *reactions = self.read_reactions(section)?;
                    }
                }
                (Field::Number(number), None) if setting.required => {
                    *number = match (table_name, key) {
                        ("LockOn", "half_angle") => PI,
                        ("Boids", "range") if section.node("nearest").is_some() => f32::INFINITY,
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
        match field {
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
                let table = table.insert();
                self.fill(Section::new(key, section.at(key), &keys(table, None))?, table, None)?;
            }
            Field::Text(_) | Field::Table(_) | Field::Other(_) => {}
        }
        Ok(())
    }

    fn read_reactions(self, section: Section<'_>) -> Result<Vec<Reaction>, FileError> {
        let mut reactions = Vec::new();
        for (key, flees) in [("flee", true), ("pursue", false)] {
            for reaction in section.sections(key, &["kind", "range", "weight"])? {
                reactions.push(Reaction {
                    kind: reaction
                        .lookup("kind", self.kinds)?
                        .ok_or_else(|| reaction.missing_name("kind"))?,
                    range: reaction.require("range")?,
                    weight: reaction.get("weight")?.unwrap_or(1.0),
                    flees,
                });
            }
        }
        Ok(reactions)
    }
}

fn read_class(section: Section<'_>) -> Result<Class, FileError> {
    const TERRAINS: [(&str, Terrain); 7] = [
        ("ground", Terrain::GROUND),
        ("grass", Terrain::GRASS),
        ("swamp", Terrain::SWAMP),
        ("water", Terrain::WATER),
        ("trees", Terrain::TREES),
        ("wall", Terrain::WALL),
        ("void", Terrain::VOID),
    ];
    let classes = [("ground", Class::ground()), ("boat", Class::boat()), ("flier", Class::flier())];
    let mut class = section.choice("class", &classes)?.unwrap_or_default();
    let table = |key| section.section(key, &TERRAINS.map(|(name, _)| name));
    let (costs, speeds) = (table("costs")?, table("speeds")?);
    for (name, terrain) in TERRAINS {
        if let Some(cost) = costs.map_or(Ok(None), |costs| costs.get(name))? {
            class = class.cost(terrain, cost);
        }
        if let Some(factor) = speeds.map_or(Ok(None), |speeds| speeds.get(name))? {
            class = class.speed(terrain, factor);
        }
    }
    Ok(class)
}
