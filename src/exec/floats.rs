//! The processor's floating-point mode, which a host may have changed.
//!
//! Game engines and audio libraries turn on flush-to-zero for their threads, and new threads inherit
//! it. Tiny numbers would then differ between peers, so the engine computes in the standard mode only.

#![allow(unsafe_code, reason = "no safe call reads or sets the mode")]

use std::marker::PhantomData;

/// While this lasts, the thread rounds to nearest, keeps subnormal numbers and traps on nothing.
#[must_use]
pub(crate) struct StandardFloats {
    /// The mode to go back to, if it was another.
    hosts: Option<usize>,
    on_one_thread: PhantomData<*const ()>,
}

impl StandardFloats {
    #[inline]
    pub fn set() -> Self {
        let hosts =
            Some(register::read()).filter(|&mode| mode & register::MODE != register::STANDARD);
        hosts.inspect(|_| register::write(register::STANDARD));
        Self { hosts, on_one_thread: PhantomData }
    }
}

impl Drop for StandardFloats {
    #[inline]
    fn drop(&mut self) {
        self.hosts.into_iter().for_each(register::write);
    }
}

/// MXCSR.
#[cfg(target_feature = "sse")]
mod register {
    use std::arch::asm;

    /// The six lowest bits only report what has happened.
    pub const MODE: usize = !0x3f;
    pub const STANDARD: usize = 0x1f80;

    #[inline]
    pub fn read() -> usize {
        let mut mode = 0_u32;
        // SAFETY: it writes four bytes to `mode`.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut mode, options(nostack, preserves_flags)) };
        mode as usize
    }

    pub fn write(mode: usize) {
        // SAFETY: the mode is the one that Rust assumes, or else the one that the caller came with.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &(mode as u32), options(nostack)) };
    }
}

/// FPCR.
#[cfg(target_arch = "aarch64")]
mod register {
    use std::arch::asm;

    pub const MODE: usize = !0;
    pub const STANDARD: usize = 0;

    #[inline]
    pub fn read() -> usize {
        let mode;
        // SAFETY: it only reads a register.
        unsafe { asm!("mrs {}, fpcr", out(reg) mode, options(nostack, preserves_flags)) };
        mode
    }

    pub fn write(mode: usize) {
        // SAFETY: the mode is the one that Rust assumes, or else the one that the caller came with.
        unsafe { asm!("msr fpcr, {}", in(reg) mode, options(nostack)) };
    }
}

/// WebAssembly has one mode. Equal bits are not promised on other processors.
#[cfg(not(any(target_feature = "sse", target_arch = "aarch64")))]
mod register {
    pub const MODE: usize = 0;
    pub const STANDARD: usize = 0;

    pub fn read() -> usize {
        STANDARD
    }

    pub fn write(_: usize) {}
}
