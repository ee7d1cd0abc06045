//! Making, stepping and freeing worlds.

use std::ffi::c_char;
use std::fmt::Display;
use std::mem::MaybeUninit;
use std::str::FromStr;

use throng::host::Run;
use throng::{Boundary, Dim, Dimension, Execution, Settings, World, in_dimensions};

use crate::handle::{ThrongWorld, change, create, free, read};
use crate::raw::{self, put};
use crate::status::{Failure, Result, ThrongStatus};
use crate::values::{ThrongVec3, unknown};

/// What happens at the sides of a world's `size`.
#[derive(Debug, Clone, Copy, PartialEq)]
#[repr(transparent)]
pub struct ThrongBoundary(u32);

impl ThrongBoundary {
    /// Nothing.
    pub const OPEN: Self = Self(0);
    /// An agent that leaves one side comes in at the other.
    pub const WRAP: Self = Self(1);
    /// Agents are reflected.
    pub const BOUNCE: Self = Self(2);
}

const BOUNDARIES: [(ThrongBoundary, Boundary); 3] = [
    (ThrongBoundary::OPEN, Boundary::Open),
    (ThrongBoundary::WRAP, Boundary::Wrap),
    (ThrongBoundary::BOUNCE, Boundary::Bounce),
];

/// The shape and the pace of a world. Peers in lockstep need equal settings.
#[derive(Debug, Clone, Copy)]
#[repr(C)]
pub struct ThrongSettings {
    /// Set by `throng_default_settings`.
    pub struct_size: usize,
    /// Keys every random number. Default: 1.
    pub seed: u64,
    /// 2 or 3. Default: 2.
    pub dimensions: u32,
    /// Seconds a step. Default: 1/60.
    pub dt: f32,
    /// The far corner of a box from the origin, which wrapping and bouncing need. Default: unset.
    pub size: ThrongVec3,
    /// Default: open.
    pub boundary: ThrongBoundary,
    /// Where the world's zero is in the coordinates of files. Every call measures from there. Default: 0.
    pub origin: [f64; 3],
}

impl Default for ThrongSettings {
    fn default() -> Self {
        Self::new(&Settings::<2>::new())
    }
}

impl ThrongSettings {
    fn new<const D: usize>(settings: &Settings<D>) -> Self {
        let boundary = BOUNDARIES.iter().find(|(_, known)| *known == settings.boundary);
        Self {
            struct_size: size_of::<Self>(),
            seed: settings.seed,
            dimensions: D as u32,
            dt: settings.dt,
            size: settings.size.map_or(ThrongVec3::unset(), ThrongVec3::new),
            boundary: boundary.map_or(ThrongBoundary::OPEN, |&(code, _)| code),
            origin: [0, 1, 2].map(|axis| settings.origin.get(axis).copied().unwrap_or(0.0)),
        }
    }

    fn start<const D: usize>(self, execution: Execution) -> Result<Run<D>>
    where
        Dim<D>: Dimension<D>,
    {
        let boundary = BOUNDARIES.iter().find(|(code, _)| *code == self.boundary);
        let (_, boundary) =
            boundary.ok_or_else(|| unknown("boundary", self.boundary.0, "THRONG_BOUNDARY"))?;
        let mut settings = Settings::new().dt(self.dt).seed(self.seed).boundary(*boundary);
        settings.size = self.size.given().map(Into::into);
        settings.origin = std::array::from_fn(|axis| self.origin[axis]);
        Ok(World::with_execution(settings, execution)?.into())
    }
}

/// How a world is computed. It changes the speed and never the result.
#[derive(Debug, Clone, Copy)]
#[repr(C)]
pub struct ThrongExecution {
    /// Set by `throng_default_execution`.
    pub struct_size: usize,
    /// The threads that the world starts, and ends when it is freed. With 1 it starts none.
    /// Default: 0, which is one a core.
    pub threads: usize,
    /// How neighbours are found: "tiles", "kiddo" or "brute". Default: null, which is "tiles".
    pub index: *const c_char,
    /// The instruction set, such as "off" or "avx2". Default: null, which is the best there is.
    pub simd: *const c_char,
}

impl Default for ThrongExecution {
    fn default() -> Self {
        let null = std::ptr::null();
        Self { struct_size: size_of::<Self>(), threads: 0, index: null, simd: null }
    }
}

impl ThrongExecution {
    /// # Safety
    /// `execution` is null or a definition, and so are its strings null or strings.
    pub(crate) unsafe fn read(execution: *const Self) -> Result<Execution> {
        // SAFETY: the caller's promise.
        let (threads, index, simd) = unsafe {
            let Self { threads, index, simd, .. } =
                raw::optional("execution", execution)?.unwrap_or_default();
            (threads, raw::optional_text("index", index)?, raw::optional_text("simd", simd)?)
        };
        Ok(Execution::new().threads(threads).index(named(index)?).simd(named(simd)?))
    }
}

fn named<T: Default + FromStr<Err: Display>>(name: Option<&str>) -> Result<T> {
    let parsed = name.map_or_else(|| Ok(T::default()), str::parse);
    parsed.map_err(|error| Failure::new(ThrongStatus::Invalid, error))
}

/// The library's version, such as "1.2.3". Equal bits are promised within one version.
#[unsafe(no_mangle)]
pub extern "C" fn throng_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Makes an empty world. `execution` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_world_new(
    settings: *const ThrongSettings,
    execution: *const ThrongExecution,
    world: Option<&mut MaybeUninit<Option<Box<ThrongWorld>>>>,
) -> ThrongStatus {
    create("world", world, || {
        // SAFETY: the header asks for two definitions.
        let (settings, execution) =
            unsafe { (raw::definition("settings", settings)?, ThrongExecution::read(execution)?) };
        if !(2..=3).contains(&settings.dimensions) {
            return Err(Failure::invalid("dimensions", settings.dimensions, "give 2 or 3"));
        }
        Ok(ThrongWorld::new(in_dimensions!(settings.dimensions, settings.start::<D>(execution)?)))
    })
}

/// Frees a world, and waits for its threads to end.
#[unsafe(no_mangle)]
pub extern "C" fn throng_world_free(world: Option<Box<ThrongWorld>>) {
    free(world);
    // rayon's queues keep a record of each ended thread until the next collection, behind a tagged
    // pointer that the host's leak checker would report.
    crossbeam_epoch::pin().flush();
}

/// Gives its scenario's orders that are due, and advances every agent by one step of `dt`. If one
/// of those orders is refused, it is dropped and no step is taken.
#[unsafe(no_mangle)]
pub extern "C" fn throng_world_step(world: Option<&mut ThrongWorld>) -> ThrongStatus {
    change(world, |any| Ok(any.step()?))
}

/// How many steps have been taken.
#[unsafe(no_mangle)]
pub extern "C" fn throng_world_steps(
    world: Option<&ThrongWorld>,
    steps: Option<&mut MaybeUninit<u64>>,
) -> ThrongStatus {
    reading!(world => put("steps", steps, world.steps()))
}

/// How many agents there are.
#[unsafe(no_mangle)]
pub extern "C" fn throng_world_len(
    world: Option<&ThrongWorld>,
    len: Option<&mut MaybeUninit<usize>>,
) -> ThrongStatus {
    reading!(world => put("len", len, world.len()))
}

/// A hash of all that a save of the world holds, tags too. Peers in lockstep compare it.
#[unsafe(no_mangle)]
pub extern "C" fn throng_world_state_hash(
    world: Option<&ThrongWorld>,
    hash: Option<&mut MaybeUninit<u64>>,
) -> ThrongStatus {
    reading!(world => put("hash", hash, world.state_hash()))
}

/// The settings that the world was made with.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_world_settings(
    world: Option<&ThrongWorld>,
    settings: *mut ThrongSettings,
    struct_size: usize,
) -> ThrongStatus {
    read(world, |any| {
        let found = each!(any, world => ThrongSettings::new(world.settings()));
        // SAFETY: the header asks for `struct_size` bytes of room.
        unsafe { raw::write_definition("settings", settings, struct_size, found) }
    })
}
