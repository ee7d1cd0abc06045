//! Where each system runs.

use bevy_app::{
    App, FixedPostUpdate, Plugin, PostUpdate, RunFixedMainLoop, RunFixedMainLoopSystems,
};
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};
use bevy_transform::TransformSystems;
use throng::{Dim, Dimension};

use crate::crowd::Crowd;
use crate::members::{Member, join, leave, link, unlink_lost};
use crate::messages::{CrowdEvent, GiveOrder, OrderGiven, Refused, Unlinked};
use crate::step::{give_orders, set_timestep, step};
use crate::transforms::{Faced, note_directions, write_child_transforms, write_transforms};

/// Steps the [`Crowd`] of `D` dimensions, while there is one. An app takes one such plugin, and
/// needs Bevy's `TimePlugin`.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct ThrongPlugin<const D: usize>;

/// The plugin's systems, for the game's to be ordered against.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ThrongSystems {
    /// Gives the orders, steps the world and writes its events, in `FixedPostUpdate`.
    Step,
    /// Writes the members' transforms, after the fixed steps of each frame and before `Update`.
    Transforms,
}

impl<const D: usize> Plugin for ThrongPlugin<D>
where
    Dim<D>: Dimension<D>,
{
    fn build(&self, app: &mut App) {
        let stepping = (give_orders::<D>, note_directions::<D>, step::<D>, unlink_lost::<D>);
        // A paused game takes no steps, and may still load.
        let drawing = (unlink_lost::<D>, write_transforms::<D>, write_child_transforms::<D>);
        let running = || resource_exists::<Crowd<D>>;
        app.init_resource::<Time<Fixed>>()
            .register_required_components::<Member, Faced>()
            .add_message::<GiveOrder<D>>()
            .add_message::<OrderGiven>()
            .add_message::<CrowdEvent>()
            .add_message::<Unlinked>()
            .add_message::<Refused>()
            .add_observer(join::<D>)
            .add_observer(link::<D>)
            .add_observer(leave::<D>)
            .add_systems(
                FixedPostUpdate,
                stepping.chain().run_if(running()).in_set(ThrongSystems::Step),
            )
            // The game may have moved a parent in `Update`.
            .add_systems(
                PostUpdate,
                write_child_transforms::<D>.run_if(running()).before(TransformSystems::Propagate),
            )
            .add_systems(
                RunFixedMainLoop,
                (
                    set_timestep::<D>.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop),
                    drawing
                        .chain()
                        .in_set(ThrongSystems::Transforms)
                        .in_set(RunFixedMainLoopSystems::AfterFixedMainLoop),
                )
                    .distributive_run_if(running()),
            );
    }

    /// The same for every `D`, because two crowds would both claim each `Join`.
    fn name(&self) -> &str {
        "throng_bevy::ThrongPlugin"
    }
}
