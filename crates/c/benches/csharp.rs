//! A game's frame of 10,000 units in C#, against the same in Rust. `tools/check-hosts` builds
//! `csharp/bench`, and gives this the path of its `Bench.dll`.

use std::hint::black_box;
use std::process::Command;
use std::time::Instant;

use throng::formats::Scenario;
use throng::{Axes, Execution, Order};

const FRAMES: usize = 600;
const ROUNDS: usize = 7;

/// The seconds of each frame, and the hash at the end.
fn in_rust() -> (Vec<f64>, u64) {
    let mut run = Scenario::open("army").unwrap().start::<2>(Execution::new()).unwrap();
    let (mut transforms, axes) = (Vec::new(), Axes::YUpLeftHanded);
    let seconds = Vec::from_iter((0..FRAMES as u64).map(|frame| {
        let (start, world) = (Instant::now(), run.world_mut());
        let at = world.agent(world.id(frame).unwrap()).unwrap().position();
        let squad = world.query().within_box(at - 3.0, at + 3.0).unwrap();
        if frame % 20 == 0 {
            world.order(&squad, Order::move_to(at)).unwrap();
        }
        run.step().unwrap();
        transforms.clear();
        transforms.extend(run.world().agents().map(|agent| {
            (axes.to_host(agent.blended_position(0.5)), axes.rotation(agent.direction()))
        }));
        black_box((run.world().events(), &transforms));
        start.elapsed().as_secs_f64()
    }));
    (seconds, run.world().state_hash())
}

/// The same, and the bytes that were allocated.
fn in_csharp(program: &str) -> (Vec<f64>, u64, u64) {
    let output = Command::new("dotnet").args([program, &FRAMES.to_string()]).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let text = String::from_utf8(output.stdout).unwrap();
    let [seconds, allocated, hash] = Vec::from_iter(text.lines())[..] else { panic!("{text}") };
    let seconds = seconds.split(' ').map(|number| number.parse().unwrap()).collect();
    (seconds, hash.parse().unwrap(), allocated.parse().unwrap())
}

fn main() {
    let program = std::env::args().find(|argument| argument.ends_with(".dll"));
    let program = program.expect("give the path of Bench.dll");
    let (mut least, mut most_bytes) = ([[f64::INFINITY; FRAMES]; 2], 0);
    for _ in 0..ROUNDS {
        let ((rust, hash), (csharp, their_hash, bytes)) = (in_rust(), in_csharp(&program));
        assert_eq!(hash, their_hash);
        most_bytes = most_bytes.max(bytes);
        for (least, seconds) in least.iter_mut().zip([rust, csharp]) {
            least.iter_mut().zip(seconds).for_each(|(least, seconds)| *least = least.min(seconds));
        }
    }
    let [rust, csharp] = least.map(|frames| 1e3 * frames.iter().sum::<f64>() / FRAMES as f64);
    println!(
        "a frame takes {csharp:.3} ms in C# and {rust:.3} in Rust: {:.2} times. C# allocated {most_bytes} bytes.",
        csharp / rust
    );
}
