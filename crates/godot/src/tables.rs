//! Kinds, orders and settings, read from resources and dictionaries through the engine's own
//! description of them. `tests/resources.rs` writes the scripts that this reads.

use godot::builtin::{AnyArray, AnyDictionary};
use godot::prelude::*;
use throng::host::{Described, Field, Setting, Unit};
use throng::{Axes, Boids, Class, Formula, Kind, Order, Reaction, Target, Terrain, World};

use crate::failure::{Result, cast, whole};
use crate::space::{Hosted, parts_of};

/// A resource's property or a dictionary's entry, if it has one.
pub fn get(table: &Variant, name: &str) -> Option<Variant> {
    let value = match table.try_to::<Gd<Object>>() {
        Ok(resource) => resource.get(name),
        Err(_) => table.try_to::<AnyDictionary>().ok()?.get(name)?,
    };
    Some(value).filter(|value| !value.is_nil())
}

/// The same as a `T`, which it must have.
fn need<T: FromGodot>(table: &Variant, name: &str, wanted: &str) -> Result<T> {
    cast(&get(table, name).unwrap_or_default(), format_args!("`{name}` as {wanted}"))
}

fn each<T>(list: &Variant, read: impl Fn(&Variant) -> Result<T>) -> Result<Vec<T>> {
    let list = match list.try_to::<AnyArray>() {
        Ok(list) => list,
        Err(_) => cast::<VarArray>(list, "an array")?.upcast_any_array(),
    };
    list.iter_shared().map(|item| read(&item)).collect()
}

fn named<T>(table: &Variant, read: impl Fn(&Variant) -> Result<T>) -> Result<Vec<(String, T)>> {
    let table: AnyDictionary = cast(table, "a dictionary")?;
    table.iter_shared().map(|(name, value)| Ok((name.to_string(), read(&value)?))).collect()
}

/// A terrain by its name, or by its letter in a map.
pub fn terrain(name: &str) -> Result<Terrain> {
    match (Terrain::NAMED.iter().find(|(known, _)| *known == name), name.as_bytes()) {
        (Some(&(_, terrain)), _) => Ok(terrain),
        (None, &[letter]) => Ok(Terrain(letter)),
        _ => {
            Err(format!("the terrain {name:?} is neither a name such as \"water\" nor one letter")
                .into())
        }
    }
}

/// A kind with the name of a resource, and none of its other settings.
pub fn named_kind<const D: usize>(resource: &Variant) -> Result<Kind<D>> {
    let name = get(resource, "movement_class").and(get(resource, "name"));
    let name = name.ok_or_else(|| format!("give a ThrongKind, and not {resource}"))?;
    Ok(Kind::new().name(&name.to_string()))
}

pub struct Reader<'a, const D: usize> {
    /// It gives the ids, and the origin of places.
    pub world: &'a World<D>,
    pub axes: Axes,
}

impl<const D: usize> Reader<'_, D> {
    pub fn kind(&self, resource: &Variant) -> Result<Kind<D>> {
        let mut kind = named_kind(resource)?;
        self.fill(resource, &mut kind).map_err(|cause| format!("kind {:?}: {cause}", kind.name))?;
        Ok(kind)
    }

    pub fn order(&self, table: &AnyDictionary) -> Result<Order<D>> {
        let value = &table.to_variant();
        let name: String = need(value, "order", "text, as a ThrongOrder function does")?;
        let order = Order::blanks().into_iter().find(|order| order.name() == name);
        let mut order = order.ok_or_else(|| format!("there is no order {name:?}"))?;
        let known = self.fill(value, &mut order)?;
        match table
            .keys_shared()
            .find(|key| !known.contains(&&*key.to_string()) && key.to_string() != "order")
        {
            Some(key) => {
                Err(format!("`{name}` has no `{key}`: it takes {}", known.join(", ")).into())
            }
            None => Ok(order),
        }
    }

    /// Returns the names that it looked for.
    pub fn fill(&self, from: &Variant, table: &mut dyn Described<D>) -> Result<Vec<&'static str>> {
        let mut known = Vec::new();
        for (setting, field) in table.fields() {
            let name = match (setting.name, field) {
                ("rules", _) => continue,
                // A formation's settings stand beside those of its order.
                (_, Field::Table(inner)) => {
                    known.extend(self.fill(from, inner)?);
                    continue;
                }
                ("class", Field::Other(class)) => {
                    class.downcast_mut().into_iter().try_for_each(|it| read_class(from, it))?;
                    continue;
                }
                (name, field) => {
                    let name = if name == "formulas" { "rules" } else { name };
                    let read = match get(from, name) {
                        Some(value) => self.read(&value, &setting, field),
                        None if setting.required => Err("give it".into()),
                        None => Ok(()),
                    };
                    read.map(|()| name).map_err(|cause| format!("`{name}`: {cause}"))?
                }
            };
            known.push(name);
        }
        Ok(known)
    }

    fn read(&self, value: &Variant, setting: &Setting, field: Field<'_, D>) -> Result {
        let number = |value: &Variant| cast::<f32>(value, "a number");
        let int = || cast::<i64>(value, "a whole number");
        let text = |value: &Variant| cast::<String>(value, "text");
        let measured = || match setting.unit {
            Unit::Heading => number(value).map(|yaw| self.axes.heading(yaw)),
            _ => number(value),
        };
        let point = |value: &Variant| -> Result<[f32; D]> {
            let parts = parts_of(value)?;
            Ok(match setting.unit {
                Unit::Place if self.axes != Axes::ZUp && cast::<Vector3>(value, "").is_err() => {
                    return Err(format!("give a Vector3, and not {value}").into());
                }
                Unit::Place => self.world.place_in(self.axes, parts),
                _ => Axes::ZUp.to_engine(parts),
            })
        };
        let obstacle = |number| Result::Ok(self.world.obstacle_id(whole("building", number)?)?);
        // The inspector cannot show that a value is left out, so one that makes no sense stands for that.
        match field {
            Field::Number(to) => *to = measured()?,
            Field::MaybeNumber(to) => {
                *to = Some(measured()?).filter(|&it| it != -1.0 || setting.range.contains(&it))
            }
            Field::Whole(to) => *to = whole(setting.name, int()?)?,
            Field::Long(to) => *to = int()? as u64,
            Field::MaybeCount(to) => *to = Some(whole(setting.name, int()?)?).filter(|&it| it > 0),
            Field::Flag(to) => *to = cast(value, "true or false")?,
            Field::Text(to) => *to = text(value)?,
            Field::MaybeText(to) => *to = Some(text(value)?).filter(|it| !it.is_empty()),
            Field::Numbers(to) => *to = named(value, number)?,
            Field::Texts(to) => *to = named(value, text)?,
            Field::Formulas(to) => {
                *to = named(value, |resource| {
                    let mut rule = Formula::new();
                    self.fill(resource, &mut rule).map(|_| rule)
                })?
            }
            Field::Point(to) => *to = point(value)?,
            Field::MaybePoint(_) if parts_of(value)? == [f32::INFINITY; 3] => {}
            Field::MaybePoint(to) => *to = Some(point(value)?),
            Field::Points(to) => *to = each(value, point)?,
            Field::Obstacle(to) => *to = obstacle(int()?)?,
            Field::Agent(to) => *to = self.world.agent_id(int()?)?,
            Field::Target(to) => {
                *to = match get(value, "building") {
                    Some(building) => Target::Building(obstacle(cast(&building, "an id")?)?),
                    None => Target::Agent(self.world.agent_id(int()?)?),
                }
            }
            Field::Kinds(to) => {
                let kinds = each(value, |name| self.world.kind_named(&text(name)?))?;
                *to = Some(kinds).filter(|kinds| !kinds.is_empty());
            }
            Field::Choice(to) => to.choose(&text(value)?)?,
            Field::MaybeTable(to) => drop(self.fill(value, to.insert())?),
            Field::Other(to) => {
                if let Some(to) = to.downcast_mut() {
                    *to = each(value, |reaction| self.reaction(reaction))?;
                }
            }
            // The level sets the origin, and `fill` has taken the tables.
            Field::FarPoint(_) | Field::Table(_) => {}
        }
        Ok(())
    }

    fn reaction(&self, from: &Variant) -> Result<Reaction> {
        let kind = self.world.kind_named(&need::<String>(from, "kind", "a kind's name")?)?;
        let add = if need(from, "flees", "true or false")? { Boids::flee } else { Boids::pursue };
        let [range, weight] = ["range", "weight"].map(|name| need(from, name, "a number"));
        Ok(add(Boids::<D>::new(0.0), kind, range?, weight?).reactions.remove(0))
    }
}

fn read_class(kind: &Variant, class: &mut Class) -> Result {
    let name: String = need(kind, "movement_class", "text")?;
    let found = Class::named().into_iter().find(|&(known, _)| known == name);
    (_, *class) = found.ok_or_else(|| format!("give ground, boat or flier, and not {name:?}"))?;
    let table = |name| get(kind, name).unwrap_or_default();
    for (letter, cost) in named(&table("costs"), |cost| cast(cost, "a cost from 0 to 255"))? {
        *class = class.clone().cost(terrain(&letter)?, cost);
    }
    for (letter, factor) in named(&table("speeds"), |factor| cast(factor, "a factor on speed"))? {
        *class = class.clone().speed(terrain(&letter)?, factor);
    }
    Ok(())
}
