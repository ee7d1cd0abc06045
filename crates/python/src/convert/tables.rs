//! Kinds and orders, read and made through the engine's own description of their settings.

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};
use throng::host::{Described, Field};
use throng::{Class, Formula, Kind, Order, Reaction, World};

use super::scenery::Each;
use super::{Any, FromPython, ToPython, arg, ids, kinds, named};
use crate::failure::{Failure, Result};

/// The package's class for a table.
fn class_of<'py, const D: usize>(py: Python<'py>, table: &dyn Described<D>) -> Result<Any<'py>> {
    static PACKAGE: pyo3::sync::PyOnceLock<Py<PyModule>> = pyo3::sync::PyOnceLock::new();
    let package = PACKAGE.get_or_try_init(py, || py.import("throng").map(Bound::unbind))?;
    Ok(package.bind(py).getattr(table.type_name())?)
}

/// A setting's name in Python, where `class` is a keyword. Rules in Rust have none.
pub fn name_of(setting: &'static str) -> Option<&'static str> {
    match setting {
        "class" => Some("class_"),
        "formulas" => Some("rules"),
        "rules" => None,
        name => Some(name),
    }
}

/// Fills a table from an instance of its class. Only the `world` can give the ids of kinds.
pub fn read<const D: usize>(
    world: &World<D>,
    value: &Any<'_>,
    table: &mut dyn Described<D>,
) -> Result<()> {
    if !value.is_instance(&class_of(value.py(), table)?)? {
        return Err(Failure::wrong_type(&format!("a throng.{}", table.type_name()), value));
    }
    for (setting, field) in table.fields() {
        if let Some(name) = name_of(setting.name) {
            match field {
                Field::Other(other) if other.is::<Class>() => other
                    .downcast_mut()
                    .into_iter()
                    .try_for_each(|class| kinds::read_class(value, class))?,
                field => read_field(world, name, &value.getattr(name)?, field)?,
            }
        }
    }
    Ok(())
}

fn read_field<const D: usize>(
    world: &World<D>,
    name: &str,
    value: &Any<'_>,
    field: Field<'_, D>,
) -> Result<()> {
    let named = |failure: Failure| failure.about(value.py(), name);
    match field {
        Field::Number(number) => *number = arg(name, value)?,
        Field::MaybeNumber(number) => *number = arg(name, value)?,
        Field::Whole(number) => *number = arg(name, value)?,
        Field::Long(number) => *number = arg(name, value)?,
        Field::MaybeCount(count) => *count = arg(name, value)?,
        Field::Flag(flag) => *flag = arg(name, value)?,
        Field::Text(text) => *text = arg(name, value)?,
        Field::MaybeText(text) => *text = arg(name, value)?,
        Field::Numbers(list) => *list = named::read(value, f32::from_python).map_err(named)?,
        Field::Texts(list) => *list = named::read(value, named::formula).map_err(named)?,
        Field::Formulas(list) => {
            let rule = |value: &Any<'_>| {
                let mut rule = Formula::new();
                read(world, value, &mut rule).map(|()| rule)
            };
            *list = named::read(value, rule).map_err(named)?;
        }
        Field::Point(point) => *point = arg(name, value)?,
        Field::MaybePoint(point) => *point = arg(name, value)?,
        Field::Points(points) => *points = arg(name, value)?,
        Field::FarPoint(point) => *point = arg(name, value)?,
        Field::Obstacle(id) => *id = ids::obstacle_id(world, arg(name, value)?).map_err(named)?,
        Field::Agent(id) => *id = world.id(arg(name, value)?)?,
        Field::Target(target) => *target = ids::target(world, value).map_err(named)?,
        Field::Kinds(kinds) => {
            let numbers = arg::<Option<Each<usize>>>(name, value)?;
            let ids =
                numbers.map(|Each(all)| all.into_iter().map(|kind| world.kind_id(kind)).collect());
            *kinds = ids.transpose()?;
        }
        Field::Choice(choice) => {
            choice.choose(&arg::<String>(name, value)?).map_err(|error| named(error.into()))?
        }
        Field::Table(table) => read(world, value, table).map_err(named)?,
        Field::MaybeTable(_) if value.is_none() => {}
        Field::MaybeTable(table) => read(world, value, table.insert()).map_err(named)?,
        Field::Other(other) => {
            if let Some(reactions) = other.downcast_mut() {
                *reactions = kinds::read_reactions(world, value).map_err(named)?;
            }
        }
    }
    Ok(())
}

/// An instance of a table's class, with its values.
pub fn make<'py, const D: usize>(
    py: Python<'py>,
    table: &mut dyn Described<D>,
) -> Result<Any<'py>> {
    let (class, values) = (class_of(py, table)?, PyDict::new(py));
    for (setting, field) in table.fields() {
        if let Some(name) = name_of(setting.name) {
            if let Field::Other(other) = &field
                && let Some(class) = other.downcast_ref()
            {
                values.set_item("speeds", kinds::speeds(py, class)?)?;
            }
            values.set_item(name, make_field(py, field)?)?;
        }
    }
    Ok(class.call((), Some(&values))?)
}

pub fn make_field<'py, const D: usize>(py: Python<'py>, field: Field<'_, D>) -> Result<Any<'py>> {
    match field {
        Field::Number(number) => number.to_python(py),
        Field::MaybeNumber(number) => number.to_python(py),
        Field::Whole(number) => number.to_python(py),
        Field::Long(number) => number.to_python(py),
        Field::MaybeCount(count) => count.to_python(py),
        Field::Flag(flag) => flag.to_python(py),
        Field::Text(text) => text.to_python(py),
        Field::MaybeText(text) => text.to_python(py),
        Field::Numbers(list) => named::make(py, list, |number| number.to_python(py)),
        Field::Texts(list) => named::make(py, list, |text| text.to_python(py)),
        Field::Formulas(list) => named::make(py, list, |rule| make::<D>(py, rule)),
        Field::Point(point) => point.to_python(py),
        Field::MaybePoint(point) => point.to_python(py),
        Field::Points(points) => points.to_python(py),
        Field::FarPoint(point) => point.to_python(py),
        Field::Obstacle(id) => id.number().to_python(py),
        Field::Agent(id) => id.number().to_python(py),
        Field::Target(target) => target.to_python(py),
        Field::Kinds(kinds) => kinds
            .as_ref()
            .map(|kinds| Each(kinds.iter().map(|kind| kind.index()).collect()))
            .to_python(py),
        Field::Choice(choice) => Ok(PyString::new(py, choice.chosen()).into_any()),
        Field::Table(table) => make(py, table),
        Field::MaybeTable(table) => {
            table.present().map_or(Ok(py.None().into_bound(py)), |table| make(py, table))
        }
        Field::Other(other) => match other.downcast_ref::<Vec<Reaction>>() {
            Some(reactions) => reactions.to_python(py),
            None => other.downcast_ref::<Class>().cloned().to_python(py),
        },
    }
}

/// Reads an instance of the class of any order.
pub fn read_order<const D: usize>(world: &World<D>, value: &Any<'_>) -> Result<Order<D>> {
    let find = || {
        for mut order in Order::blanks() {
            if value.is_instance(&class_of(value.py(), &order)?)? {
                return read(world, value, &mut order).map(|()| order);
            }
        }
        Err(Failure::wrong_type("an order, such as throng.Move(goal)", value))
    };
    find().map_err(|failure| failure.about(value.py(), "order"))
}

impl<const D: usize> ToPython for Order<D> {
    fn to_python<'py>(&self, py: Python<'py>) -> Result<Any<'py>> {
        make(py, &mut self.clone())
    }
}

impl<const D: usize> FromPython for [f64; D] {
    fn from_python(value: &Any<'_>) -> Result<Self> {
        let parts: Vec<f64> =
            value.extract().map_err(|_| Failure::wrong_type("a sequence of floats", value))?;
        parts.try_into().map_err(|_| Failure::value(format!("give {D} numbers")))
    }
}

pub fn read_kind<const D: usize>(world: &World<D>, value: &Any<'_>) -> Result<Kind<D>> {
    let mut kind = Kind::new();
    read(world, value, &mut kind).map_err(|failure| failure.about(value.py(), "kind"))?;
    Ok(kind)
}

impl<const D: usize> ToPython for Kind<D> {
    fn to_python<'py>(&self, py: Python<'py>) -> Result<Any<'py>> {
        make(py, &mut self.clone())
    }
}
