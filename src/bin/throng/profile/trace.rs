//! A trace in the JSON format of Chrome and Perfetto, streamed a step at a time.

use std::io::{self, Write};
use std::time::Duration;

use serde_json::{Value, json};
use throng::World;

use crate::failure::Failure;
use crate::output::Output;
use crate::summary::Summary;

pub struct Trace {
    file: Output,
    /// Steps are laid end to end, without the time between them.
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
        let slice = |name: &str, track: usize, start: Duration, duration| json!({"name": name, "ph": "X", "pid": 1, "tid": track, "ts": microseconds(self.clock + start), "dur": microseconds(duration)});
        let length =
            spans.iter().map(|span| span.start + span.duration).fold(stats.total(), Duration::max);
        let mut step = slice("step", 1, Duration::ZERO, length);
        step["args"] = json!({"step": world.steps(), "pairs_tested": stats.pairs_tested(), "contacts": stats.contacts(), "rebuilt": stats.rebuilt()});
        let parts = spans.iter().map(|span| {
            slice(span.name, span.thread.map_or(2, |thread| thread + 3), span.start, span.duration)
        });
        let events: Vec<Value> = [step].into_iter().chain(parts).collect();
        self.file.fill(|file| write_events(file, self.started, &events))?;
        self.clock += length + Duration::from_micros(1);
        self.started = true;
        Ok(())
    }

    pub fn end(self, summary: &Summary) -> Result<(), Failure> {
        let name = |what: &str, track: usize, name: &str| json!({"name": what, "ph": "M", "pid": 1, "tid": track, "args": {"name": name}});
        let mut names = vec![
            name("process_name", 1, &summary.scenario),
            name("thread_name", 1, "steps"),
            name("thread_name", 2, "stages"),
        ];
        names.extend(
            (0..summary.threads)
                .map(|thread| name("thread_name", thread + 3, &format!("thread {thread}"))),
        );
        self.file.fill(|file| {
            write_events(file, self.started, &names).and_then(|()| writeln!(file, "\n]}}"))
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
