//! How well crowds flow, with an animation of each in `target/tmp/flow`.
//!
//! `cargo bench --bench flow -- gap` runs the cases whose names hold that text.

#[path = "support/crowds.rs"]
mod crowds;

use std::fs::File;
use std::io::BufWriter;
use std::path::Path;

use throng::formats::{GifWriter, Painter, Style};

/// The steps from one frame to the next.
const EVERY: u64 = 30;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // `cargo test --benches` runs the program without the flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return Ok(());
    }
    let filter =
        std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("flow");
    std::fs::create_dir_all(&folder)?;
    println!(
        "{:14}{:>7}{:>7}{:>7}{:>9}{:>9}",
        "case", "half", "95%", "limit", "settled", "overlap"
    );
    for case in crowds::cases().iter().filter(|case| case.name.contains(&filter)) {
        let (mut painter, mut frames) = (Painter::new(Style::new().trail(0.0))?, Vec::new());
        let score = case.score(|world| {
            frames.extend((world.steps() % EVERY == 0).then(|| painter.paint(world)))
        });
        let file = BufWriter::new(File::create(folder.join(case.name).with_extension("gif"))?);
        let mut animation = GifWriter::new(file, &frames[0], 10.0)?;
        frames.iter().try_for_each(|frame| animation.write(frame))?;
        animation.finish()?;

        let crowds::Score { half, most, settled, overlap } = score;
        let verdict = if case.is_met_by(&score) { "" } else { "  missed" };
        println!(
            "{:14}{half:7.1}{most:7.1}{:7.0}{settled:9.1}{overlap:9.2}{verdict}",
            case.name, case.limit
        );
    }
    Ok(())
}
