//! The parts of a kind that are no plain settings: its reactions and its movement class.

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};
use throng::{Boids, Class, Reaction, Terrain, World};

use super::{Any, FromPython, ToPython, field, scenery};
use crate::failure::{Failure, Result};

pub fn read_reactions<const D: usize>(world: &World<D>, values: &Any<'_>) -> Result<Vec<Reaction>> {
    let mut boids = Boids::<D>::new(0.0);
    for value in values.try_iter()? {
        let value = &value?;
        expect_class!(value, "Reaction");
        let add = if field(value, "flees")? { Boids::flee } else { Boids::pursue };
        let kind = world.kind_id(field(value, "kind")?)?;
        boids = add(boids, kind, field(value, "range")?, field(value, "weight")?);
    }
    Ok(boids.reactions)
}

impl ToPython for Reaction {
    fn to_python<'py>(&self, py: Python<'py>) -> Result<Any<'py>> {
        Ok(record!(py, "Reaction" {
            kind: self.kind.index(),
            range: self.range.to_python(py)?,
            weight: self.weight.to_python(py)?,
            flees: self.flees,
        }))
    }
}

/// A kind's `class_` and its `speeds` make one class.
pub fn read_class(kind: &Any<'_>, class: &mut Class) -> Result<()> {
    let speeds = Some(kind.getattr("speeds")?).filter(|speeds| !speeds.is_none());
    let speeds = speeds.map_or(Ok(Vec::new()), |speeds| scenery::by_terrain(&speeds));
    let speeds = speeds.map_err(|failure| failure.about(kind.py(), "speeds"))?.into_iter();
    *class = speeds.fold(field(kind, "class_")?, |class: Class, (terrain, factor)| {
        class.speed(terrain, factor)
    });
    Ok(())
}

/// The factors of a class that are not 1, if it has any.
pub fn speeds<'py>(py: Python<'py>, class: &Class) -> Result<Option<Bound<'py, PyDict>>> {
    let speeds = PyDict::new(py);
    for terrain in (0..=u8::MAX).filter(|&terrain| class.speed_of(Terrain(terrain)) != 1.0) {
        speeds.set_item(terrain, class.speed_of(Terrain(terrain)).to_python(py)?)?;
    }
    Ok(Some(speeds).filter(|speeds| !speeds.is_empty()))
}

impl FromPython for Class {
    fn from_python(value: &Any<'_>) -> Result<Self> {
        if let Ok(name) = value.extract::<&str>() {
            let found = Class::named().into_iter().find(|&(known, _)| known == name);
            return found.map(|(_, class)| class).ok_or_else(|| {
                Failure::value(format!("give ground, boat, flier or a dict of costs, not {name:?}"))
            });
        }
        let blocked = Class::boat().blocked_by(Terrain::WATER);
        let costs = scenery::by_terrain(value)?.into_iter();
        Ok(costs.fold(blocked, |class, (terrain, cost)| class.cost(terrain, cost)))
    }
}

impl ToPython for Class {
    fn to_python<'py>(&self, py: Python<'py>) -> Result<Any<'py>> {
        let costs_the_same = |class: &Class| {
            (0..=u8::MAX)
                .map(Terrain)
                .all(|terrain| class.cost_of(terrain) == self.cost_of(terrain))
        };
        if let Some((name, _)) = Class::named().into_iter().find(|(_, class)| costs_the_same(class))
        {
            return Ok(PyString::new(py, name).into_any());
        }
        let costs = PyDict::new(py);
        for terrain in 0..=u8::MAX {
            if let Some(cost) = self.cost_of(Terrain(terrain)) {
                costs.set_item(terrain, cost)?;
            }
        }
        Ok(costs.into_any())
    }
}
