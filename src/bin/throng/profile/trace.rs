//! A trace in the JSON format of Chrome and Perfetto, streamed a step at a time.

use std::io::{self, Write};
use std::time::Duration;

use serde_json::{Value, json};
use throng::profiler::Summary;
use throng::{Call, World};

use crate::failure::Failure;
use crate::output::Output;

/// Between two slices, so that rounding cannot make them overlap.
const GAP: Duration = Duration::from_micros(1);

pub struct Trace {
    file: Output,
    /// Steps are laid end to end, with nothing between them but the time of the calls.
    clock: Duration,
    started: bool,
}

fn microseconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e3
}

impl Trace {
    pub fn new(file: Output) -> Self {
        Self { file, clock: Duration::ZERO, started: false }
    }

    pub fn add<const D: usize>(&mut self, world: &World<D>) -> Result<(), Failure> {
        let (stats, spans) =
            (world.stats(), world.profile().map_or(&[][..], |profile| profile.spans()));
        let slice = |name: &str, track: usize, start: Duration, duration| json!({"name": name, "ph": "X", "pid": 1, "tid": track, "ts": microseconds(start), "dur": microseconds(duration)});
        let mut events = Vec::new();
        for &call in Call::ALL.iter().filter(|&&call| stats.call_count(call) > 0) {
            let mut calls =
                slice(&format!("the host's {call}"), 1, self.clock, stats.call_time(call));
            calls["args"] = json!({"calls": stats.call_count(call)});
            events.push(calls);
            self.clock += stats.call_time(call) + GAP;
        }
        let length =
            spans.iter().map(|span| span.start + span.duration).fold(stats.total(), Duration::max);
        let mut step = slice("step", 1, self.clock, length);
        step["args"] = json!({"step": world.steps() - 1, "pairs_tested": stats.pairs_tested(), "contacts": stats.contacts(), "rebuilt": stats.rebuilt()});
        let parts = spans.iter().map(|span| {
            slice(
                span.name,
                span.thread.map_or(2, |thread| thread + 3),
                self.clock + span.start,
                span.duration,
            )
        });
        events.extend([step].into_iter().chain(parts));
        self.file.fill(|file| write_events(file, self.started, &events))?;
        self.clock += length + GAP;
        self.started = true;
        Ok(())
    }

    pub fn end(self, summary: &Summary) -> Result<(), Failure> {
        let name = |what: &str, track: usize, name: &str| json!({"name": what, "ph": "M", "pid": 1, "tid": track, "args": {"name": name}});
        let mut names = vec![
            name("process_name", 1, &summary.source.to_string()),
            name("thread_name", 1, "steps"),
            name("thread_name", 2, "stages"),
        ];
        names.extend(
            (0..summary.threads)
                .map(|thread| name("thread_name", thread + 3, &format!("thread {thread}"))),
        );
        self.file.fill(|file| {
            write_events(file, self.started, &names)?;
            writeln!(
                file,
                "\n], \"otherData\": {}}}",
                json!({"run": summary.title(), "made by": summary.footing()})
            )
        })
    }
}

fn write_events(file: &mut Output, started: bool, events: &[Value]) -> io::Result<()> {
    for (place, event) in events.iter().enumerate() {
        write!(
            file,
            "{}\n{event}",
            if started || place > 0 { "," } else { "{\"traceEvents\": [" }
        )?;
    }
    Ok(())
}
