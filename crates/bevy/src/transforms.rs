//! Drawing agents between their last two steps.

use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};
use bevy_transform::components::Transform;
use throng::glam::{BVec3, Quat, Vec3};
use throng::{Agent, Axes, Dim, Dimension};

use crate::crowd::Crowd;
use crate::members::Member;

/// The way that an agent faced before a step. The world keeps only its position from then.
#[derive(Component, Default)]
pub(crate) struct Faced {
    direction: Vec3,
    /// The count of steps that the step led to.
    steps: Option<u64>,
}

fn direction<const D: usize>(agent: Agent<'_, D>) -> Vec3
where
    Dim<D>: Dimension<D>,
{
    Axes::ZUp.to_host(agent.direction()).into()
}

pub(crate) fn note_directions<const D: usize>(
    crowd: Res<Crowd<D>>,
    mut members: Query<(&Member, &mut Faced)>,
) where
    Dim<D>: Dimension<D>,
{
    for (&Member(id), mut faced) in &mut members {
        let Ok(agent) = crowd.agent(id) else { continue };
        *faced = Faced { direction: direction(agent), steps: Some(crowd.steps() + 1) };
    }
}

pub(crate) fn write_transforms<const D: usize>(
    crowd: Res<Crowd<D>>,
    time: Res<Time<Fixed>>,
    mut members: Query<(&Member, &Faced, &mut Transform)>,
) where
    Dim<D>: Dimension<D>,
{
    let (blend, axes) = (time.overstep_fraction(), crowd.axes());
    // A flat world leaves the height to the game: that of its ground, or a sprite's layer.
    let kept = BVec3::from(axes.to_host([0.0, 0.0, 1.0]).map(|up| D == 2 && up > 0.0));
    for (&Member(id), faced, mut transform) in &mut members {
        let Ok(agent) = crowd.agent(id) else { continue };
        let now = direction(agent);
        let before = if faced.steps == Some(crowd.steps()) { faced.direction } else { now };
        let facing = (before + (now - before) * blend).normalize_or(now);
        let position = crowd.to_host(agent.blended_position(blend));
        transform.set_if_neq(Transform {
            translation: Vec3::select(kept, transform.translation, position),
            rotation: Quat::from_array(axes.rotation(facing)),
            scale: transform.scale,
        });
    }
}
