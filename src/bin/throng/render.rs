//! `--render` and its options.

use std::io;
use std::path::{Path, PathBuf};

use throng::World;
use throng::formats::{AtomicFile, Colouring, GifWriter, Painter, Style};

use crate::failure::Failure;
use crate::output::{Files, Recorder};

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
    #[arg(long, value_name = "X0,Y0,X1,Y1", requires = "render", allow_hyphen_values = true, value_parser = numbers::<f32, 4>)]
    view: Option<[f32; 4]>,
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

pub struct Renderer {
    painter: Painter,
    last_step: u64,
    /// For an animation: the steps between frames, and the frames in a second.
    pace: Option<(u64, f32)>,
    file: Option<AtomicFile>,
    animation: Option<GifWriter<AtomicFile>>,
}

impl RenderOptions {
    pub fn start<const D: usize>(
        &self,
        path: &Path,
        files: &mut Files,
        world: &World<D>,
        steps: u64,
    ) -> Result<Renderer, Failure> {
        let (dt, last_step) = (world.settings().dt, world.steps().saturating_add(steps));
        let mut style = Style::new().colouring(self.colour.unwrap_or_default());
        (style.size, style.trail) = (self.size, self.trail);
        style.view = self.view.map(|[x0, y0, x1, y1]| [[x0, y0], [x1, y1]]);
        style.camera = self.camera.map(|angles| angles.map(f32::to_radians));
        let painter =
            Painter::new(style).map_err(|error| Failure::BadInput(format!("--render: {error}")))?;

        let animated = path.extension().is_some_and(|found| found.eq_ignore_ascii_case("gif"));
        let (fps, speed) = (
            f32::from(self.fps.unwrap_or(25)),
            self.speed.unwrap_or((steps as f32 * dt / LONGEST_ANIMATION).max(1.0)),
        );
        let pace = animated.then_some((((speed / (fps * dt)).round() as u64).max(1), fps));
        let file = files.create("--render", path, if animated { "gif" } else { "png" })?;
        Ok(Renderer { painter, last_step, pace, file: Some(file), animation: None })
    }
}

impl<const D: usize> Recorder<D> for Renderer {
    fn add(&mut self, world: &World<D>, _: bool) -> io::Result<()> {
        self.painter.observe(world);
        if world.steps() != self.last_step
            && self.pace.is_none_or(|(stride, _)| !world.steps().is_multiple_of(stride))
        {
            return Ok(());
        }
        let picture = self.painter.paint(world);
        match (self.pace, &mut self.animation) {
            (None, _) => self.file.iter_mut().try_for_each(|file| picture.write_png(file))?,
            (_, Some(animation)) => animation.write(&picture)?,
            (Some((_, fps)), None) => {
                self.animation =
                    self.file.take().map(|file| GifWriter::new(file, &picture, fps)).transpose()?
            }
        }
        Ok(())
    }

    fn end(self: Box<Self>) -> io::Result<AtomicFile> {
        self.animation
            .map(GifWriter::finish)
            .transpose()?
            .or(self.file)
            .ok_or(io::ErrorKind::NotFound.into())
    }
}
