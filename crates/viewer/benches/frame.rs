//! With 50,000 boids, preparing a frame takes less processor time than 2 steps.
//!
//! Everything runs on this one thread, so elapsed time is processor time. A frame is all that the
//! viewer does before it calls OpenGL: the instances, their colours, the panels and their triangles.

use std::hint::black_box;
use std::process::ExitCode;
use std::time::Instant;

use eframe::egui::{Context, Pos2, RawInput, Rect, vec2};
use throng::Execution;
use throng::formats::FileError;
use throng_viewer::{Source, Viewer};

/// The flock forms, and the chart fills, before anything is counted.
const WARM_UP: usize = 200;
const ROUNDS: usize = 300;

fn milliseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e3
}

fn main() -> Result<ExitCode, FileError> {
    let mut source = Source::open("flock", Execution::new().threads(1))?;
    source.scenario.scale_to(50_000);
    let (mut viewer, context) = (Viewer::<2>::new(source)?, Context::default());
    let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1280.0, 800.0)));

    let (mut steps, mut frames) = (0.0, 0.0);
    for round in 0..WARM_UP + ROUNDS {
        let step = milliseconds(|| viewer.step());
        let frame = milliseconds(|| {
            // No time passes in the frame, so it takes no step of its own, and still blends.
            let input =
                RawInput { screen_rect, time: Some(0.0), predicted_dt: 0.0, ..RawInput::default() };
            let mut output = context.run_ui(input, |ui| drop(viewer.show(ui, None)));
            output.textures_delta.clear();
            black_box(context.tessellate(output.shapes, output.pixels_per_point));
        });
        if round >= WARM_UP {
            (steps, frames) = (steps + step, frames + frame);
        }
    }
    let [step, frame] = [steps, frames].map(|total| total / ROUNDS as f64);
    println!("50,000 boids on one thread, the mean of {ROUNDS} rounds");
    println!("a step   {step:6.2} ms");
    println!("a frame  {frame:6.2} ms, or {:.2} steps; the limit is 2", frame / step);
    if cfg!(debug_assertions) {
        println!("egui is not optimised in this profile: take the figures from `cargo bench`");
    }
    Ok(if frame < 2.0 * step { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
