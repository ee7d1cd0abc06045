//! Comparisons in which two programs take turns, and the table that they are printed in.

use std::time::{Duration, Instant};

/// Steps that one side takes before the other has its turn.
const TURN: u64 = 10;

/// One side of a comparison. It takes a step and returns a measure of its work.
pub type Side<'a> = &'a mut dyn FnMut() -> f64;

pub struct Table {
    filter: String,
}

impl Table {
    /// `None` when `cargo test --benches` runs the program, which it does without the flag.
    pub fn from_arguments() -> Option<Self> {
        std::env::args().find(|argument| argument == "--bench")?;
        println!(
            "{:<46}{:>9}{:>10}{:>8}{:>9}{:>8}",
            "a : b", "a ms", "b ms", "b / a", "a work", "b work"
        );
        Some(Self {
            filter: std::env::args()
                .skip(1)
                .find(|argument| !argument.starts_with('-'))
                .unwrap_or_default(),
        })
    }

    pub fn row(&self, name: &str, measure: impl FnOnce() -> String) {
        if name.contains(&self.filter) {
            println!("{name:<46}{}", measure());
        }
    }
}

/// The mean time and work of each side over `steps` steps, and how many times faster the first is.
pub fn compare(steps: u64, mut sides: [Side<'_>; 2]) -> String {
    let mut totals = [(Duration::ZERO, 0.0); 2];
    for _ in 0..steps / TURN {
        for (side, (time, work)) in sides.iter_mut().zip(&mut totals) {
            let started = Instant::now();
            *work += (0..TURN).map(|_| side()).sum::<f64>();
            *time += started.elapsed();
        }
    }
    let [(ours, our_work), (theirs, their_work)] =
        totals.map(|(time, work)| (time.as_secs_f64() * 1e3 / steps as f64, work / steps as f64));
    format!("{ours:>9.3}{theirs:>10.3}{:>8.2}{our_work:>9.1}{their_work:>8.1}", theirs / ours)
}
