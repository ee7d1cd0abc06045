//! Where an entity's parent is. Bevy's own `GlobalTransform` is a frame behind until `PostUpdate`.

use bevy_ecs::prelude::*;
use bevy_transform::components::{GlobalTransform, Transform};

/// The frame that an entity's `Transform` is measured in. `look_up` gives an entity's own transform
/// and its parent.
pub(crate) fn frame_of(
    parent: Option<&ChildOf>,
    look_up: impl Fn(Entity) -> Option<(Transform, Option<Entity>)>,
) -> GlobalTransform {
    let first = parent.and_then(|parent| look_up(parent.parent()));
    let ancestors = std::iter::successors(first, |&(_, above)| look_up(above?));
    ancestors.fold(GlobalTransform::IDENTITY, |below, (transform, _)| transform * below)
}
