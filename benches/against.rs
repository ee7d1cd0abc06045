//! Holds this build's speed against that of another, such as the last release.
//!
//! `cargo bench --bench against -- PATH [TEXT]` takes the path of the other build's `throng`, and runs
//! the rows whose names hold the text. `THRONG_SIMD` names the instruction set for both.

#[path = "support/command.rs"]
mod command;

use std::process::ExitCode;

use self::command::{OURS, ask};

/// The two sides of a row take so many turns each. A busy machine only adds time, so the least counts.
const TURNS: usize = 5;

/// The name of each row, and its arguments for `throng run`.
const WORK: [(&str, &str); 11] = [
    ("flock-2d, 100,000", "flock-2d"),
    ("flock-2d, 1,000,000", "flock-2d --agents 1000000"),
    ("flock-3d, 100,000", "flock-3d"),
    ("flock-3d, 1,000,000", "flock-3d --agents 1000000"),
    ("flock-3d, 700 steps of clumping", "flock-3d --steps 700"),
    ("flock-2d, a range of 28", "flock-2d --steps 40 --set kind.bird.boids.range=28"),
    ("predator", "predator"),
    ("50 kinds that follow their 7 nearest", "kinds.toml"),
    ("field, 100,000", "field --agents 100000"),
    ("field, 1% moving", "field --agents 100000 --set spawn.goal_share=0.01"),
    ("army", "army --steps 300"),
];

const RULES: &str = "separation_range = 1.5, cohesion = 0.5, separation = 3, alignment = 1";

/// The scenarios that are not built in, in a folder to run in.
fn scenarios() -> tempfile::TempDir {
    let world = |side: u32| {
        format!("world = {{ size = [{side}, {side}], boundary = 'wrap', steps = 60 }}\n")
    };
    let spawn = |kind: &str, count: u32| {
        format!("[[spawn]]\nkind = '{kind}'\ncount = {count}\nspeed = 6\n")
    };
    let flock = |kind: &str, count: u32, boids: &str| {
        format!("[kind.{kind}]\nmin_speed = 4\nmax_speed = 8\nboids = {{ {boids} }}\n")
            + &spawn(kind, count)
    };
    let kinds =
        (0..50).map(|kind| flock(&format!("k{kind}"), 200, &format!("nearest = 7, {RULES}")));
    let sparrows = world(224) + &flock("sparrow", 20_000, &format!("range = 4, {RULES}"));
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: String| std::fs::write(folder.path().join(name), text).unwrap();
    write("kinds.toml", world(158) + &kinds.collect::<String>());
    write("scouts.toml", sparrows.clone() + &flock("scout", 200, "range = 40, alignment = 1"));
    write("sparrows.toml", sparrows);
    folder
}

fn step_ms(program: &str, work: &str, threads: usize) -> f64 {
    ask(program, &format!("run {work} --threads {threads}"))["step_ms"]["mean"].as_f64().unwrap()
}

/// The least time of each side.
fn in_turn<const N: usize>(sides: [&dyn Fn() -> f64; N]) -> [f64; N] {
    (0..TURNS).fold([f64::INFINITY; N], |least, _| {
        std::array::from_fn(|side| least[side].min(sides[side]()))
    })
}

fn ratio([a, b]: [f64; 2]) -> String {
    format!("{a:>9.3}{b:>10.3}{:>8.2}", b / a)
}

/// Two threads of one process against two processes, which share nothing but the machine. Two
/// threads that lose nothing by working together have a ratio of 1.
fn threads_against_processes(work: &str) -> String {
    let processes = || {
        std::thread::scope(|scope| {
            let other = scope.spawn(|| step_ms(OURS, work, 1));
            1.0 / (1.0 / step_ms(OURS, work, 1) + 1.0 / other.join().unwrap())
        })
    };
    ratio(in_turn([&|| step_ms(OURS, work, 2), &processes]))
}

fn main() -> ExitCode {
    let mut arguments = std::env::args().skip(1).filter(|argument| !argument.starts_with('-'));
    let Some(Ok(other)) = arguments.next().map(std::fs::canonicalize) else {
        eprintln!(
            "Give the path of another build: cargo bench --bench against -- ../old/target/release/throng"
        );
        return ExitCode::from(2);
    };
    let (other, filter) = (other.display().to_string(), arguments.next().unwrap_or_default());
    let folder = scenarios();
    std::env::set_current_dir(&folder).unwrap();
    let row = |name: &str, measure: &dyn Fn() -> String| {
        if name.contains(&filter) {
            println!("{name:<52}{}", measure());
        }
    };

    println!(
        "{:<52}{:>9}{:>10}{:>8}",
        "this build : the other, on one thread", "a ms", "b ms", "b / a"
    );
    for (name, work) in WORK {
        row(name, &|| ratio(in_turn([&|| step_ms(OURS, work, 1), &|| step_ms(&other, work, 1)])));
    }

    println!("\nthis build alone");
    row("sparrows : the same with scouts", &|| {
        ratio(in_turn([&|| step_ms(OURS, "sparrows.toml", 1), &|| step_ms(OURS, "scouts.toml", 1)]))
    });
    for work in ["flock-2d", "flock-3d", "field --agents 100000"] {
        row(&format!("two threads : two processes, {work}"), &|| threads_against_processes(work));
    }
    row("1,000 boids, one thread : sixteen", &|| {
        let work = "flock-2d --agents 1000 --steps 2000";
        ratio(in_turn([&|| step_ms(OURS, work, 1), &|| step_ms(OURS, work, 16)]))
    });
    for work in ["flock-2d", "flock-3d", "horde --steps 300"] {
        row(&format!("serial share, {work}"), &|| {
            let share = ask(OURS, &format!("profile {work}"))["serial_share"].as_f64().unwrap();
            format!("{:>8.1}%", 100.0 * share)
        });
    }
    row("peak bytes an agent, flock-2d, 1,000,000", &|| {
        let results = ask(
            OURS,
            "bench flock-2d --agents 1000000 --threads 2 --warmup 5 --steps 120 --repeats 1",
        );
        format!("{:>9.0}", results["cases"][0]["peak_bytes"].as_f64().unwrap() / 1e6)
    });
    ExitCode::SUCCESS
}
