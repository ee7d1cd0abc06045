//! `--render` and its options.

use std::io;
use std::path::{Path, PathBuf};

use throng::World;
use throng::formats::{Colouring, GifWriter, Painter, Run, Style};

use crate::failure::Failure;
use crate::output::{Files, Output, has_extension};
use crate::writers::StepWriter;

/// Unless `--speed` says otherwise, a long run is sped up to fit in this many seconds.
const LONGEST_ANIMATION: f32 = 12.0;

#[derive(clap::Args)]
#[command(next_help_heading = "Pictures")]
pub struct RenderOptions {
    /// Draw the last step with trails, or the whole run as an animation
    #[arg(long, value_name = "FILE.png|.gif")]
    pub render: Option<PathBuf>,
    /// The picture's size in pixels [default: about 900x900, in the shape of the view]
    #[arg(long, value_name = "WxH", requires = "render", value_parser = numbers::<u32, 2>)]
    size: Option<[u32; 2]>,
    /// Two corners of the part of the world to show [default: fit the action]
    #[arg(long, value_name = "X0,Y0,X1,Y1", requires = "render", allow_hyphen_values = true, value_parser = numbers::<f64, 4>)]
    view: Option<[f64; 4]>,
    /// In 3D, the degrees that the camera looks along and down [default: 60,25]
    #[arg(long, value_name = "HEADING,DOWN", requires = "render", allow_hyphen_values = true, value_parser = numbers::<f32, 2>)]
    camera: Option<[f32; 2]>,
    /// Colour agents by kind, team or heading [default: whichever differs]
    #[arg(long, alias = "color", value_name = "BY", requires = "render")]
    colour: Option<Colouring>,
    /// The length of trails [default: a unit's whole way, and a short tail in a flock]
    #[arg(long, value_name = "SECONDS", requires = "render")]
    trail: Option<f32>,
    /// Frames a second, up to 50 [default: 25]
    #[arg(long, value_name = "N", requires = "render", value_parser = clap::value_parser!(u8).range(1..=50))]
    fps: Option<u8>,
    /// Seconds of the run in a second of the animation [default: 1, or enough to fit 12 s]
    #[arg(long, value_name = "FACTOR", requires = "render", value_parser = speed)]
    speed: Option<f32>,
}

fn numbers<T: std::str::FromStr, const N: usize>(text: &str) -> Result<[T; N], String> {
    let parts: Option<Vec<T>> =
        text.split([',', 'x', 'X']).map(|part| part.trim().parse().ok()).collect();
    parts.and_then(|parts| parts.try_into().ok()).ok_or(format!("give {N} numbers"))
}

fn speed(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|speed: &f32| *speed > 0.0 && speed.is_finite())
        .ok_or("give a number above 0")
}

/// Which steps an animation shows, and for how long.
struct Pace {
    /// Steps from one frame to the next. They are even, so that motion is.
    stride: u64,
    /// Seconds of the animation for each step.
    step_time: f64,
    /// Seconds that the last frame stays, before the loop starts again.
    hold: f64,
}

impl Pace {
    /// Players slow down a frame that is shorter than this.
    const SHORTEST_FRAME: f64 = 0.02;

    fn new(steps: u64, step_time: f64, fps: f64) -> Self {
        // The margin keeps a rounded `dt` from costing a whole step.
        let fewest = (Self::SHORTEST_FRAME / step_time * (1.0 - 1e-6)).ceil();
        let stride = (1.0 / (fps * step_time)).round().max(fewest) as u64;
        // No time passes in the last frame, so it may take only a hundredth of the whole.
        let hold = (1.0 / fps).min(steps as f64 * step_time / 100.0).max(Self::SHORTEST_FRAME);
        Self { stride: stride.max(1), step_time, hold }
    }

    /// How long a step is shown, if it is, with so many `done` before it and so many `left`.
    fn seconds(&self, done: u64, left: u64) -> Option<f64> {
        let until_next = self.stride.min(left) as f64 * self.step_time;
        if left == 0 {
            Some(self.hold)
        } else {
            done.is_multiple_of(self.stride).then_some(until_next)
        }
    }
}

pub struct Renderer {
    painter: Painter,
    /// The steps that it has been shown, and how many the run takes.
    done: u64,
    steps: u64,
    /// `None` for a still picture.
    pace: Option<Pace>,
    file: Output,
    animation: Option<GifWriter<Output>>,
}

impl RenderOptions {
    pub fn start<const D: usize>(
        &self,
        path: &Path,
        files: &mut Files,
        world: &World<D>,
        steps: u64,
    ) -> Result<(Output, Renderer), Failure> {
        let throng::Settings { dt, origin, .. } = *world.settings();
        let mut style = Style::new().colouring(self.colour.unwrap_or_default());
        (style.size, style.trail) = (self.size, self.trail);
        style.view = self.view.map(|[x0, y0, x1, y1]| {
            [[x0, y0], [x1, y1]].map(|[x, y]| [(x - origin[0]) as f32, (y - origin[1]) as f32])
        });
        style.camera = self.camera.map(|angles| angles.map(f32::to_radians));
        let painter =
            Painter::new(style).map_err(|error| Failure::BadInput(format!("--render: {error}")))?;

        let speed = self.speed.unwrap_or((steps as f32 * dt / LONGEST_ANIMATION).max(1.0));
        let step_time = f64::from(dt) / f64::from(speed);
        let pace = has_extension(path, "gif")
            .then(|| Pace::new(steps, step_time, self.fps.unwrap_or(25).into()));
        let file = files.create("--render", path, &["png", "gif"])?;
        Ok((file.clone(), Renderer { painter, done: 0, steps, pace, file, animation: None }))
    }
}

impl<const D: usize> StepWriter<D> for Renderer {
    fn add(&mut self, run: &Run<D>, _: bool) -> io::Result<()> {
        let world = run.world();
        self.painter.observe(world);
        let (done, left) = (self.done, self.steps - self.done);
        self.done += 1;
        let Some(pace) = &self.pace else {
            return if left == 0 {
                self.painter.paint(world).write_png(&mut self.file)
            } else {
                Ok(())
            };
        };
        let Some(seconds) = pace.seconds(done, left) else { return Ok(()) };
        let picture = self.painter.paint(world);
        match &mut self.animation {
            Some(animation) => animation.write_for(&picture, seconds)?,
            none => {
                *none = Some(GifWriter::new(self.file.clone(), &picture, (1.0 / seconds) as f32)?)
            }
        }
        Ok(())
    }

    fn end(self: Box<Self>) -> io::Result<()> {
        self.animation.map_or(Ok(()), |animation| animation.finish().map(drop))
    }
}
