//! Tests the measuring tools as a user would, by timing what they claim.
//!
//! `cargo bench --bench profiler -- [TEXT]` runs the parts whose names hold the text: `verdicts`,
//! `budget` and `busy`.

#[path = "support/command.rs"]
mod command;
#[path = "support/planted.rs"]
mod planted;

use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use serde_json::Value;

use self::command::{OURS, ask};

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

/// The least mean step of a few runs of each, which take turns.
fn step_ms<const N: usize>(runs: [&str; N]) -> [f64; N] {
    let once = |run: &str| number(&ask(OURS, &format!("run {run}"))["step_ms"]["mean"]);
    (0..5).fold([f64::INFINITY; N], |least, _| {
        std::array::from_fn(|place| least[place].min(once(runs[place])))
    })
}

fn agrees(verdict: &Value, (key, wanted): (&String, &Value)) -> bool {
    let found = &verdict[key];
    match (key.as_str(), found["width"].as_f64()) {
        ("place", Some(width)) => (0..2).all(|axis| {
            (number(&found["centre"][axis]) - number(&wanted[axis])).abs() < 0.5 * width
        }),
        _ => found == wanted,
    }
}

/// Does the verdict name the cost that was planted, and is each share what removing it saves?
fn verdicts() {
    let (mut named, mut errors, all) = (0, Vec::new(), planted::all());
    for case in &all {
        std::fs::write("planted.toml", &case.scenario).unwrap();
        let profile = ask(OURS, "profile planted.toml");
        let is_named = case
            .verdict
            .as_object()
            .unwrap()
            .iter()
            .all(|field| agrees(&profile["verdict"], field));
        named += usize::from(is_named);
        let text = profile["verdict"]["text"].as_str().unwrap_or("no verdict");
        println!("{}: {}\n  {text}", case.name, if is_named { "named" } else { "MISSED" });
        for (table, name, removal) in case.removals {
            let cost = profile[table]
                .as_array()
                .unwrap()
                .iter()
                .find(|cost| cost["name"] == *name)
                .unwrap();
            let [whole, without] = step_ms(["planted.toml", &format!("planted.toml {removal}")]);
            let [charged, saved] = [number(&cost["share"]), (1.0 - without / whole).max(0.0)]
                .map(|share| 100.0 * share);
            println!("  {name} is charged {charged:.0}%, and a run without it saves {saved:.0}%");
            errors.push((charged - saved).abs());
        }
    }
    let worst = errors.iter().copied().fold(0.0, f64::max);
    println!(
        "{named} of {} named. Of {} shares, the worst is {worst:.0} points out.",
        all.len(),
        errors.len()
    );
}

/// Does a run of the count that fits a budget keep within it, in each stretch up to the end of the bench's steps?
fn budget() {
    for scenario in ["flock-2d", "flock-3d"] {
        let found = ask(OURS, &format!("bench {scenario} --budget 4"));
        let (case, steps) =
            (&found["cases"][0], number(&found["warmup"]) + number(&found["steps"]));
        let mut start = format!("{scenario} --agents {}", case["agents"]);
        let stretches = Vec::from_iter((0..6).map(|stretch| {
            let run = format!("{start} --steps {} --save {stretch}.save", (steps / 6.0).ceil());
            start = format!("{stretch}.save");
            format!("{:.2}", number(&ask(OURS, &format!("run {run}"))["step_ms"]["mean"]))
        }));
        let (agents, neighbours) = (&case["agents"], number(&case["neighbours"]));
        println!(
            "{scenario}: {agents} fit in 4 ms at {neighbours:.0} neighbours. Sixths of its {steps} steps take {} ms.",
            stretches.join(", ")
        );
    }
}

/// How often does `compare` fail equal work, and pass slower work, while other threads want the cores?
fn busy() {
    const WORK: &str = "flock-2d --agents 20000";
    let fails = |command: &str, change: &str| {
        for (file, change) in [("a.json", ""), ("b.json", change)] {
            std::fs::write(file, ask(OURS, &format!("{command}{change}")).to_string()).unwrap();
        }
        !Command::new(OURS).args(["compare", "a.json", "b.json"]).output().unwrap().status.success()
    };
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    for hogs in [0, 1, 2 * cores] {
        let is_over = AtomicBool::new(false);
        std::thread::scope(|scope| {
            for hog in 0..hogs {
                let (is_over, mut memory) = (&is_over, vec![0_u8; 1 << 24]);
                // Every second one works in bursts.
                scope.spawn(move || {
                    while !is_over.load(Relaxed) {
                        (0..40).for_each(|byte| std::hint::black_box(&mut memory).fill(byte));
                        std::thread::sleep(std::time::Duration::from_millis(hog as u64 % 2 * 70));
                    }
                });
            }
            for command in
                [format!("run {WORK}"), format!("bench {WORK} --threads {cores} --warmup 5")]
            {
                let count = |times, change| (0..times).filter(|_| fails(&command, change)).count();
                let (false_alarms, caught) = (count(100, ""), count(10, " --index kiddo"));
                println!(
                    "{hogs} other threads, {command}: {false_alarms} of 100 equal pairs fail, and {caught} of 10 slower ones"
                );
            }
            is_over.store(true, Relaxed);
        });
    }
}

fn main() {
    let filter =
        std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let folder = tempfile::tempdir().unwrap();
    std::env::set_current_dir(&folder).unwrap();
    let parts: [(&str, fn()); 3] = [("verdicts", verdicts), ("budget", budget), ("busy", busy)];
    parts.into_iter().filter(|(name, _)| name.contains(&filter)).for_each(|(_, part)| part());
}
