//! The upgrade of kinds. A setting that format 1 lacks has its default.

use super::frozen;
use crate::agents::{Boids, Class, Kind, KindId, LockOn, SharedRule, Terrain, Vicsek, Zones};
use crate::error::Result;

/// Copies the settings that have the same name and type in both.
macro_rules! copy {
    ($old:ident => $new:ident: $($field:ident),+) => {
        $($new.$field = $old.$field;)+
    };
}

pub(super) fn kind<const D: usize>(old: frozen::Kind<D>) -> Result<Kind<D>> {
    let mut kind = Kind::new().yields(old.yields.parse()?);
    copy!(old => kind: name, max_speed, min_speed, max_accel, max_brake, drag, turn_rate, turn_radius);
    copy!(old => kind: radius, mass, layers, foresight);
    let costs = (0..=u8::MAX).zip(old.class.0);
    kind.class =
        costs.fold(Class::ground(), |class, (terrain, cost)| class.cost(Terrain(terrain), cost));
    kind.rules =
        old.rules.into_iter().map(|rule| SharedRule::absent(rule.name, rule.range)).collect();
    kind.boids = old.boids.map(boids).transpose()?;
    kind.vicsek = old.vicsek.map(|old| Vicsek::new(old.range).noise(old.noise));
    kind.zones = old.zones.map(|old| {
        Zones::new(old.repulsion, old.orientation, old.attraction).view(old.view).noise(old.noise)
    });
    if let Some(old) = old.lock {
        let lock =
            LockOn::new(old.range, old.half_angle).keep_angle(old.keep_angle).grace(old.grace);
        kind.lock = Some(lock.priority(old.priority.parse()?));
    }
    Ok(kind)
}

fn boids<const D: usize>(old: frozen::Boids<D>) -> Result<Boids<D>> {
    let mut boids = Boids::new(old.range).solver(old.solver.parse()?);
    copy!(old => boids: separation_range, cohesion, separation, alignment, goal, goal_weight, coast);
    copy!(old => boids: horizon, view, nearest, cruise_speed, cruise_weight, wander, goal_path);
    copy!(old => boids: goal_speed, margin, margin_weight);
    Ok(old.reactions.into_iter().fold(boids, |boids, reaction| {
        let react = if reaction.flees { Boids::flee } else { Boids::pursue };
        react(boids, KindId(reaction.kind), reaction.range, reaction.weight)
    }))
}
