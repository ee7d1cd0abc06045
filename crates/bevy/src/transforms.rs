//! Drawing agents between their last two steps.

use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};
use bevy_transform::components::Transform;
use throng::glam::{BVec3, Quat, Vec3};
use throng::{Agent, Axes, Dim, Dimension};

use crate::crowd::Crowd;
use crate::members::Member;
use crate::parents::frame_of;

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

/// Moves and turns a transform of the scene to where its agent is drawn.
fn place<const D: usize>(
    crowd: &Crowd<D>,
    blend: f32,
    (&Member(id), faced): (&Member, &Faced),
    transform: Transform,
) -> Option<Transform>
where
    Dim<D>: Dimension<D>,
{
    let (agent, axes) = (crowd.agent(id).ok()?, crowd.axes());
    // A flat world leaves the height to the game: that of its ground, or a sprite's layer.
    let kept = BVec3::from(axes.to_host([0.0, 0.0, 1.0]).map(|up| D == 2 && up > 0.0));
    let now = direction(agent);
    let before = if faced.steps == Some(crowd.steps()) { faced.direction } else { now };
    let facing = (before + (now - before) * blend).normalize_or(now);
    let position = crowd.to_host(agent.blended_position(blend));
    Some(Transform {
        translation: Vec3::select(kept, transform.translation, position),
        rotation: Quat::from_array(axes.rotation(facing)),
        scale: transform.scale,
    })
}

pub(crate) fn write_transforms<const D: usize>(
    crowd: Res<Crowd<D>>,
    time: Res<Time<Fixed>>,
    mut members: Query<((&Member, &Faced), &mut Transform), Without<ChildOf>>,
) where
    Dim<D>: Dimension<D>,
{
    for (member, mut transform) in &mut members {
        if let Some(placed) = place(&crowd, time.overstep_fraction(), member, *transform) {
            transform.set_if_neq(placed);
        }
    }
}

/// The same for members that have parents, whose moves and turns it undoes.
pub(crate) fn write_child_transforms<const D: usize>(
    crowd: Res<Crowd<D>>,
    time: Res<Time<Fixed>>,
    members: Query<(Entity, (&Member, &Faced), &ChildOf)>,
    parents: Query<&ChildOf>,
    mut transforms: Query<&mut Transform>,
) where
    Dim<D>: Dimension<D>,
{
    // A parent may be a member too, and must be placed first.
    let mut members = Vec::from_iter(&members);
    members.sort_by_cached_key(|&(entity, ..)| parents.iter_ancestors(entity).count());
    for (entity, member, parent) in members {
        let look_up =
            |entity| Some((*transforms.get(entity).ok()?, parents.related::<ChildOf>(entity)));
        let frame = frame_of(Some(parent), look_up);
        let Ok(mut transform) = transforms.get_mut(entity) else { continue };
        let in_scene = transform.with_translation(frame.transform_point(transform.translation));
        let placed = place(&crowd, time.overstep_fraction(), member, in_scene).map(|placed| {
            placed
                .with_translation(frame.affine().inverse().transform_point3(placed.translation))
                .with_rotation(frame.rotation().inverse() * placed.rotation)
        });
        // A parent that is scaled to nothing has no way back.
        if let Some(placed) = placed.filter(Transform::is_finite) {
            transform.set_if_neq(placed);
        }
    }
}
