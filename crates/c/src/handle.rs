//! The world's handle, and the way from it to code that is generic over dimensions.

use std::mem::MaybeUninit;

use throng::host::{AnyRun, Capture};
use throng::{AgentId, Applied, KindId, World};

use crate::status::{Guarded, Result, ThrongStatus, guard, need};
use crate::values::{THRONG_NONE, ThrongAgentId, ThrongKindId};

/// A crowd in 2D or 3D, with whatever its scenario has still to do to it.
pub struct ThrongWorld {
    run: Guarded<AnyRun>,
    pub(crate) capture: Capture,
}

/// Evaluates `$body` with the `World` in an `AnyRun`.
macro_rules! each {
    ($any:expr, $world:ident => $body:expr) => {
        throng::either!($any, run => { let $world = run.world(); $body })
    };
    ($any:expr, mut $world:ident => $body:expr) => {
        throng::either!($any, run => { let $world = run.world_mut(); $body })
    };
}

/// The body of a function that reads a world: `$world` is the handle outside, and a `&World<D>` inside.
macro_rules! reading {
    ($world:ident => $body:expr) => {
        $crate::handle::read($world, |any| each!(any, $world => $body))
    };
}

/// As `reading`, with a `&mut World<D>`.
macro_rules! changing {
    ($world:ident => $body:expr) => {
        $crate::handle::change($world, |any| each!(any, mut $world => $body))
    };
}

/// The body of a function that a command can stand for. `$command` has a `&World<D>`, and `$id` gets
/// the number that the call returns.
macro_rules! commanding {
    ($world:ident $(, $id:ident)? => $command:expr) => {
        $crate::status::guard(|| {
            let _number = $crate::status::need("world", $world)?.give(|any, capture| {
                each!(any, mut $world => {
                    let command = $command;
                    Ok(capture.give($world, &command)?)
                })
            })?;
            $($crate::raw::offer($id, _number as _)?;)?
            Ok(())
        })
    };
}

pub(crate) fn read(
    world: Option<&ThrongWorld>,
    body: impl FnOnce(&AnyRun) -> Result,
) -> ThrongStatus {
    guard(|| body(need("world", world)?.run()?))
}

pub(crate) fn change(
    world: Option<&mut ThrongWorld>,
    body: impl FnOnce(&mut AnyRun) -> Result,
) -> ThrongStatus {
    guard(|| need("world", world)?.change(body))
}

/// The body of a function that makes a handle, which is null after a failure.
pub(crate) fn create<T>(
    name: &str,
    handle: Option<&mut MaybeUninit<Option<Box<T>>>>,
    make: impl FnOnce() -> Result<T>,
) -> ThrongStatus {
    guard(|| {
        let handle = need(name, handle)?.write(None);
        *handle = Some(Box::new(make()?));
        Ok(())
    })
}

pub(crate) fn free<T>(handle: Option<Box<T>>) {
    guard(|| {
        drop(handle);
        Ok(())
    });
}

impl ThrongWorld {
    pub(crate) fn new(run: AnyRun) -> Self {
        Self { run: Guarded::new(run), capture: Capture::default() }
    }

    pub(crate) fn run(&self) -> Result<&AnyRun> {
        self.run.get()
    }

    pub(crate) fn change(&mut self, change: impl FnOnce(&mut AnyRun) -> Result) -> Result {
        self.capture.check_off()?;
        self.run.change(change)
    }

    pub(crate) fn give(
        &mut self,
        call: impl FnOnce(&mut AnyRun, &mut Capture) -> Result<Applied>,
    ) -> Result<u64> {
        let applied = self.run.change(|any| call(any, &mut self.capture))?;
        Ok(applied.number().unwrap_or(THRONG_NONE))
    }
}

pub(crate) fn kind_id<const D: usize>(world: &World<D>, kind: ThrongKindId) -> Result<KindId> {
    Ok(world.kind_id(kind as usize)?)
}

pub(crate) fn ids<const D: usize>(
    world: &World<D>,
    numbers: &[ThrongAgentId],
) -> Result<Vec<AgentId>> {
    numbers.iter().map(|&number| Ok(world.id(number)?)).collect()
}
