//! Keeps an engine whole among Python's threads, signal handlers and forks.

use std::cell::RefCell;
use std::sync::atomic::{AtomicU32, Ordering};
use std::{mem, process};

use parking_lot::ReentrantMutex;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::sync::MutexExt;

use crate::engine::Engine;
use crate::failure::{Failure, Result};

pub struct Guarded {
    /// The lock is fair, so a reader gets in between the bursts of a long run. It is reentrant so
    /// that a call from inside a call fails at the `RefCell`, and does not hang. Only `drop` takes
    /// the engine out.
    engine: ReentrantMutex<RefCell<Option<Engine>>>,
    /// The process in which the engine's worker threads run.
    process: AtomicU32,
}

impl Guarded {
    pub fn new(engine: Engine) -> Self {
        let engine = ReentrantMutex::new(RefCell::new(Some(engine)));
        Self { engine, process: process::id().into() }
    }

    /// Waits for other threads to finish with the engine, and lends it to `work`.
    pub fn with<T>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut Engine) -> Result<T>,
    ) -> Result<T> {
        let guard = if self.is_forked() {
            // The thread that holds the lock was not copied, and may have been in mid-step.
            self.engine.try_lock().ok_or_else(|| refusal("when this process was forked"))?
        } else {
            self.engine.lock_py_attached(py)
        };
        let mut slot = guard.try_borrow_mut().ok();
        let engine = slot.as_deref_mut().and_then(Option::as_mut);
        let engine = engine.ok_or_else(|| refusal("by the call that this one interrupts"))?;
        if self.is_forked() {
            // A fork copies no threads. The world goes on with new ones, and the old pool must
            // not be dropped, which would wait for them for ever.
            let fresh = Engine::load(&engine.run.save(), engine.request)?;
            let mut old = mem::replace(engine, fresh);
            engine.events = mem::take(&mut old.events);
            mem::forget(old);
            self.process.store(process::id(), Ordering::Relaxed);
        }
        work(engine)
    }

    fn is_forked(&self) -> bool {
        self.process.load(Ordering::Relaxed) != process::id()
    }
}

impl Drop for Guarded {
    fn drop(&mut self) {
        if self.is_forked() {
            mem::forget(self.engine.get_mut().get_mut().take());
        }
    }
}

fn refusal(when: &str) -> Failure {
    PyRuntimeError::new_err(format!("the world was in use {when}")).into()
}
