//! Kinds, with their rules and their movement classes.

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};
use throng::{Boids, Class, Kind, LockOn, Reaction, Terrain, Vicsek, World, Zones};

use super::{Any, FromPython, ToPython, arg, field, scenery};
use crate::failure::{Failure, Result};

settings!(<> Vicsek, "Vicsek", Vicsek::new(0.0), [range, noise]);
settings!(<> Zones, "Zones", Zones::new(0.0, 0.0, 0.0), [
    repulsion, orientation, attraction, view, noise,
]);
settings!(<> LockOn, "LockOn", LockOn::new(0.0, 0.0), [
    range, half_angle, keep_angle, grace, priority,
]);
settings!(<D> Boids<D>, "Boids", Boids::new(0.0), [
    range, separation_range, cohesion, separation, alignment, goal, goal_weight, coast, horizon,
    solver, view, nearest, cruise_speed, cruise_weight, wander, goal_path, goal_speed, margin,
    margin_weight,
] and [reactions: reactions]);
settings!(<D> Kind<D>, "Kind", Kind::new(), [
    name, max_speed, min_speed, max_accel, max_brake, drag, turn_rate, turn_radius, boids, vicsek,
    zones, lock, radius, mass, layers, yields, foresight,
] and [class_: class]);

/// Reads a whole kind. Only the world can give the ids of the kinds that it reacts to.
pub fn read<const D: usize>(world: &World<D>, value: &Any<'_>) -> Result<Kind<D>> {
    let mut kind: Kind<D> = arg("kind", value)?;
    kind.class = field(value, "class_")?;
    if let Some(mut boids) = kind.boids.take() {
        for reaction in value.getattr("boids")?.getattr("reactions")?.try_iter()? {
            boids = react(world, boids, &reaction?)
                .map_err(|failure| failure.about(value.py(), "reactions"))?;
        }
        kind.boids = Some(boids);
    }
    Ok(kind)
}

fn react<const D: usize>(world: &World<D>, boids: Boids<D>, value: &Any<'_>) -> Result<Boids<D>> {
    expect_class!(value, "Reaction");
    let add = if field(value, "flees")? { Boids::flee } else { Boids::pursue };
    let kind = world.kind_id(field(value, "kind")?)?;
    Ok(add(boids, kind, field(value, "range")?, field(value, "weight")?))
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

fn named_classes() -> [(&'static str, Class); 3] {
    [("ground", Class::ground()), ("boat", Class::boat()), ("flier", Class::flier())]
}

impl FromPython for Class {
    fn from_python(value: &Any<'_>) -> Result<Self> {
        if let Ok(name) = value.extract::<&str>() {
            let found = named_classes().into_iter().find(|&(known, _)| known == name);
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
        if let Some((name, _)) = named_classes().into_iter().find(|(_, class)| class == self) {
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
