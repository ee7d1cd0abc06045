//! Finding out whether other programs have the cores.

use std::thread;
use std::time::{Duration, Instant};

/// Long enough for a scheduler to hand a core that is shared to the other side and back.
const PROBE: Duration = Duration::from_millis(24);

/// The time between two probes.
const REST: Duration = Duration::from_millis(600);

/// A thread that only reads the clock, and sees it jump by this, has been kept off its core.
const GAP: Duration = Duration::from_micros(200);

/// A run whose threads waited for more of the time than this is disturbed.
pub(super) const MOST_WAITING: f64 = 0.15;

/// One probe may meet a moment's work of the system. It takes this many to call a run disturbed.
const PROBES_TO_BLAME: u32 = 6;

/// Measures how much of the time threads wait for a core, by having them watch the clock for a moment
/// now and then. CPU time cannot tell that of several threads, which also wait for each other.
#[derive(Debug)]
pub struct Waiting {
    threads: usize,
    probes: u32,
    lost: Duration,
    last: Instant,
}

impl Waiting {
    /// Takes a first look, for work on this many `threads`.
    pub fn start(threads: usize) -> Self {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let threads = threads.clamp(1, cores);
        let mut waiting = Self { threads, probes: 0, lost: Duration::ZERO, last: Instant::now() };
        waiting.probe();
        waiting
    }

    /// Looks again if it is time to. Call it often, between the things that are timed.
    pub fn keep_watch(&mut self) {
        if self.last.elapsed() > REST {
            self.probe();
        }
    }

    /// Takes a last look, and gives the part of the time that was lost, from 0 to 1.
    pub fn share(&mut self) -> f64 {
        loop {
            self.probe();
            let share = self.lost.div_duration_f64(PROBE * self.probes * self.threads as u32);
            if share <= MOST_WAITING || self.probes >= PROBES_TO_BLAME {
                return share.min(1.0);
            }
        }
    }

    fn probe(&mut self) {
        let start = Instant::now();
        let watch = move || {
            let (mut seen, mut lost) = (Duration::ZERO, Duration::ZERO);
            while seen < PROBE {
                let now = start.elapsed().min(PROBE);
                lost += if now - seen > GAP { now - seen } else { Duration::ZERO };
                seen = now;
            }
            lost
        };
        self.lost += thread::scope(|scope| {
            let others = (1..self.threads)
                .filter_map(|_| thread::Builder::new().spawn_scoped(scope, watch).ok());
            let others = Vec::from_iter(others);
            watch() + others.into_iter().filter_map(|other| other.join().ok()).sum()
        });
        self.probes += 1;
        self.last = Instant::now();
    }
}
