//! Calls as bytes, which peers in lockstep send to each other.

use std::mem::MaybeUninit;

use throng::Command;

use crate::handle::ThrongWorld;
use crate::raw::{self, Room, offer};
use crate::status::{ThrongStatus, guard, need};
use crate::values::THRONG_NONE;

/// Has the next call that changes agents, kinds or the level kept as a command, and not made. That
/// call gives no id. Nothing changes the world until `throng_world_take_command`, even if that call
/// is refused.
#[unsafe(no_mangle)]
pub extern "C" fn throng_world_start_command(world: Option<&mut ThrongWorld>) -> ThrongStatus {
    guard(|| {
        need("world", world)?.capture.start();
        Ok(())
    })
}

/// The call that was kept, as bytes for `throng_world_apply`. Once they have all been copied, calls
/// are made again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_world_take_command(
    world: Option<&mut ThrongWorld>,
    bytes: *mut u8,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> ThrongStatus {
    guard(|| {
        // SAFETY: the header asks for room for `capacity` bytes.
        let room = unsafe { Room::fixed("bytes", bytes, capacity) }?;
        let capture = &mut need("world", world)?.capture;
        let command = capture.command().map(Vec::from);
        if command.as_ref().ok().is_none_or(|command| command.len() <= capacity) {
            capture.stop();
        }
        room.fill(command?, count)
    })
}

/// Makes the call that a command stands for. One for a group leaves out agents that have gone since.
/// `id` may be null, and gets the id that the call gives, or `THRONG_NONE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_world_apply(
    world: Option<&mut ThrongWorld>,
    command: *const u8,
    count: usize,
    id: Option<&mut MaybeUninit<u64>>,
) -> ThrongStatus {
    changing!(world => {
        // SAFETY: the header asks for `count` bytes.
        let command = Command::from_bytes(unsafe { raw::items("command", command, count) }?)?;
        offer(id, world.apply(&command)?.number().unwrap_or(THRONG_NONE))
    })
}
