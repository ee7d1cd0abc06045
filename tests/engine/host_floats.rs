//! A host that changes the processor's floating-point mode, and a world that would notice.

#![allow(unsafe_code, reason = "no safe call sets the mode")]

use throng::*;

/// Subnormal numbers become zero, both going in and coming out.
pub const FLUSH: usize = if cfg!(target_arch = "aarch64") { 1 << 24 } else { 0x9fc0 };

/// That, and rounding toward zero, which changes nearly every sum that is left unguarded.
pub const FLUSH_AND_TRUNCATE: usize =
    FLUSH | if cfg!(target_arch = "aarch64") { 3 << 22 } else { 3 << 13 };

/// Gives this thread a mode, and returns the one that it had.
#[allow(unused_mut, unused_assignments, unused_variables, reason = "WebAssembly has one mode")]
pub fn set_mode(mode: usize) -> usize {
    let mut old = 0;
    // SAFETY: both places are four bytes or more. Only the engine computes meanwhile.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::asm!("stmxcsr [{}]", "ldmxcsr [{}]", in(reg) &raw mut old, in(reg) &mode);
        old &= !0x3f;
    }
    // SAFETY: only the engine computes meanwhile.
    #[cfg(target_arch = "aarch64")]
    unsafe {
        std::arch::asm!("mrs {}, fpcr", "msr fpcr, {}", out(reg) old, in(reg) mode);
    }
    old
}

/// Agents whose positions and speeds are subnormal.
pub fn specks(execution: Execution) -> Result<World2> {
    let mut world = World2::with_execution(Settings::new(), execution)?;
    let kind = world.add_kind(Kind::new().drag(1.0))?;
    let speck =
        |number: u32| Spawn::new(kind, [0.0; 2]).velocity([f32::from_bits(number << 8), 0.0]);
    world.spawn_many(&Vec::from_iter((1..3000).map(speck)))?;
    Ok(world)
}
