//! Drawing in a host's own axes.

use std::mem::MaybeUninit;

use throng::Axes;

use crate::handle::ThrongWorld;
use crate::raw::{Room, put};
use crate::status::{Result, ThrongStatus, guard};
use crate::values::{ThrongAgentId, ThrongVec3, unknown};

/// A host's axes. Under each, left is still left.
#[derive(Debug, Clone, Copy, PartialEq)]
#[repr(transparent)]
pub struct ThrongAxes(u32);

impl ThrongAxes {
    /// The engine's own.
    pub const Z_UP: Self = Self(0);
    /// As in Bevy and Godot. A model faces -z.
    pub const Y_UP_RIGHT_HANDED: Self = Self(1);
    /// As in Unity. A model faces +z.
    pub const Y_UP_LEFT_HANDED: Self = Self(2);

    fn get(self) -> Result<Axes> {
        match self {
            Self::Z_UP => Ok(Axes::ZUp),
            Self::Y_UP_RIGHT_HANDED => Ok(Axes::YUpRightHanded),
            Self::Y_UP_LEFT_HANDED => Ok(Axes::YUpLeftHanded),
            Self(other) => Err(unknown("axes", other, "THRONG_AXES")),
        }
    }
}

/// Where to draw one agent, in the host's axes.
#[derive(Debug, Clone, Copy)]
#[repr(C)]
pub struct ThrongTransform {
    /// Its id.
    pub id: ThrongAgentId,
    /// The number that the host gave it.
    pub tag: u64,
    /// Its blended position.
    pub position: ThrongVec3,
    /// The radius of its body, or zero.
    pub radius: f32,
    /// The quaternion x, y, z, w that turns a model the way that it faces.
    pub rotation: [f32; 4],
}

/// Every agent's transform, in id order. `blend` is how far the host's clock is into the next step:
/// 0 gives the positions before the last step, and 1 gives them as they are now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_world_transforms(
    world: Option<&ThrongWorld>,
    axes: ThrongAxes,
    blend: f32,
    transforms: *mut ThrongTransform,
    item_size: usize,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> ThrongStatus {
    reading!(world => {
        // SAFETY: the header asks for room for `capacity` items.
        let room = unsafe { Room::new("transforms", transforms, item_size, capacity) }?;
        let axes = axes.get()?;
        let transforms = world.agents().map(|agent| ThrongTransform {
            id: agent.id().number(),
            tag: agent.tag(),
            position: ThrongVec3::new(axes.to_host(agent.blended_position(blend))),
            radius: agent.radius(),
            rotation: axes.rotation(agent.direction()),
        });
        room.fill(transforms, count)
    })
}

/// A point or a vector of the engine's, in the host's axes.
#[unsafe(no_mangle)]
pub extern "C" fn throng_axes_to_host(
    axes: ThrongAxes,
    engine: ThrongVec3,
    host: Option<&mut MaybeUninit<ThrongVec3>>,
) -> ThrongStatus {
    guard(|| put("host", host, ThrongVec3::new(axes.get()?.to_host::<3>(engine))))
}

/// A point or a vector of the host's, in the engine's axes.
#[unsafe(no_mangle)]
pub extern "C" fn throng_axes_to_engine(
    axes: ThrongAxes,
    host: ThrongVec3,
    engine: Option<&mut MaybeUninit<ThrongVec3>>,
) -> ThrongStatus {
    guard(|| put("engine", engine, ThrongVec3::new(axes.get()?.to_engine::<3>(host))))
}

/// The host's angle about its up axis for an engine's heading.
#[unsafe(no_mangle)]
pub extern "C" fn throng_axes_yaw(
    axes: ThrongAxes,
    heading: f32,
    yaw: Option<&mut MaybeUninit<f32>>,
) -> ThrongStatus {
    guard(|| put("yaw", yaw, axes.get()?.yaw(heading)))
}

/// The engine's heading for a host's angle about its up axis.
#[unsafe(no_mangle)]
pub extern "C" fn throng_axes_heading(
    axes: ThrongAxes,
    yaw: f32,
    heading: Option<&mut MaybeUninit<f32>>,
) -> ThrongStatus {
    guard(|| put("heading", heading, axes.get()?.heading(yaw)))
}
