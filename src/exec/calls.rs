//! What the host's calls cost between two steps.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// A sort of call that a host makes between steps. A call that sets one field of one agent, such as
/// `drive` or `set_tag`, is not timed, since reading the clock would cost more than the call.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Call {
    /// Giving orders and locks, and driving or steering many agents.
    Orders,
    /// Changing the level, a kind, or the places and values of agents.
    Edits,
    /// Spawning, despawning and stowing agents.
    Spawns,
    /// Asking for agents, routes and lines of sight. These are timed only while
    /// [profiling](crate::World::set_profiling) is on, since many threads may ask at once.
    Queries,
}

names!(Call as "call" { Orders = "orders", Edits = "edits", Spawns = "spawns", Queries = "queries" });

/// The number of calls of each sort, and their time.
pub(crate) type CallTotals = [(u64, Duration); Call::ALL.len()];

/// The same in nanoseconds, as they are being added up.
#[derive(Default)]
pub(crate) struct CallClock(Arc<[[AtomicU64; 2]; Call::ALL.len()]>);

thread_local! {
    /// A call that is made by another is a part of that one.
    static IN_CALL: Cell<bool> = const { Cell::new(false) };
}

/// Charges a call when it is dropped.
pub(crate) struct Timing {
    clock: CallClock,
    call: Call,
    start: Instant,
}

impl CallClock {
    #[must_use]
    pub fn time(&self, call: Call) -> Option<Timing> {
        if IN_CALL.get() {
            return None;
        }
        let start = now()?;
        IN_CALL.set(true);
        Some(Timing { clock: Self(self.0.clone()), call, start })
    }

    /// The totals so far. It starts again from nothing.
    pub fn take(&self) -> CallTotals {
        self.0.each_ref().map(|[count, nanoseconds]| {
            (count.swap(0, Relaxed), Duration::from_nanos(nanoseconds.swap(0, Relaxed)))
        })
    }
}

impl Drop for Timing {
    fn drop(&mut self) {
        let [count, nanoseconds] = &self.clock.0[self.call as usize];
        count.fetch_add(1, Relaxed);
        nanoseconds.fetch_add(self.start.elapsed().as_nanos() as u64, Relaxed);
        IN_CALL.set(false);
    }
}

/// Bare WebAssembly has no clock, and asking for one panics.
pub(super) fn now() -> Option<Instant> {
    (!cfg!(all(target_family = "wasm", target_os = "unknown"))).then(Instant::now)
}
