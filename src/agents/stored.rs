//! How kinds and ids are kept in a save. The world checks a kind as it does any other.

use super::{
    AgentId, Boids, Class, Kind, KindId, LockOn, Priority, Reaction, Rule, Scale, SharedRule,
    Solver, Status, Steer, Surroundings, Vicsek, Yields, Zones,
};
use crate::codec::{Fault, Reader, Stored, Writer, by_name, check_count, record, wrapper};

by_name!(Solver, Yields, Priority);
wrapper!([] AgentId, check |id| check_count(id.0));
wrapper!([] KindId);
wrapper!([] Status);

record!([const D: usize] Kind<D> {
    name, max_speed, min_speed, max_accel, max_brake, drag, turn_rate, turn_radius, boids, vicsek,
    zones, rules, lock, radius, mass, layers, yields, foresight, class,
});
record!([const D: usize] Boids<D> {
    range, separation_range, cohesion, separation, alignment, goal, goal_weight, coast, horizon,
    solver, view, nearest, cruise_speed, cruise_weight, wander, reactions, goal_path, goal_speed,
    margin, margin_weight,
});
record!([] Reaction { kind, range, weight, flees });
record!([] Vicsek { range, noise });
record!([] Zones { repulsion, orientation, attraction, view, noise });
record!([] LockOn { range, half_angle, keep_angle, grace, priority });
record!([] Scale { speed, accel, turn } check |scale| Ok(scale.check()?));

impl Stored for Class {
    fn write(&self, out: &mut Writer) {
        out.item(|cbor| cbor.bytes(&*self.0));
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, Fault> {
        let costs = input.cbor.bytes()?.try_into();
        Ok(Self(Box::new(costs.map_err(|_| Fault::new("a class has 256 costs"))?)))
    }
}

/// What a save knows of a custom rule. The host supplies the real one before the world is made.
struct Absent {
    name: String,
    range: f32,
}

record!([] Absent { name, range });

impl<const D: usize> Rule<D> for Absent {
    fn name(&self) -> &str {
        &self.name
    }

    fn range(&self) -> f32 {
        self.range
    }

    fn steer(&self, _: &mut Surroundings<'_, D>) -> Steer<D> {
        Steer::NONE
    }
}

impl<const D: usize> Stored for SharedRule<D> {
    fn write(&self, out: &mut Writer) {
        Absent { name: self.name.to_string(), range: self.range }.write(out);
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, Fault> {
        Absent::read(input).map(Self::new)
    }
}
