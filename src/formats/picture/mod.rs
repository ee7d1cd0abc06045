//! Pictures of a world, drawn without a display.

mod animation;
mod crowd;
mod lens;
mod scenery;
mod trails;

use std::io::{self, Write};

use glam::{Vec2, Vec3};
use tiny_skia::{Paint, PathBuilder, Pixmap, Stroke, Transform};

pub use self::animation::GifWriter;
use self::lens::{Bounds, Lens};
use self::trails::Trails;
use crate::error::{Error, Result, check_angle, check_vector};
use crate::host::colours::{BACKGROUND, Colouring, Palette, Rgb};
use crate::{World, limits};

/// How a picture looks. The defaults suit any world.
#[derive(Debug, Clone, PartialEq, Default)]
#[non_exhaustive]
pub struct Style {
    /// The width and the height in pixels. Default: about 900 by 900, in the shape of the view.
    pub size: Option<[u32; 2]>,
    /// Two opposite corners of the part of the xy plane to show. Default: one that fits the action.
    pub view: Option<[[f32; 2]; 2]>,
    /// Default: [`Colouring::Auto`].
    pub colouring: Colouring,
    /// In 3D, the heading that the camera looks along and how far down, in radians. Default: 60 and 25 degrees.
    pub camera: Option<[f32; 2]>,
    /// The seconds of each trail. Default: the whole way of a unit, and a short tail in a flock.
    pub trail: Option<f32>,
}

impl Style {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    setters! { size: [u32; 2], view: [[f32; 2]; 2], colouring: Colouring, camera: [f32; 2], trail: f32 }

    fn check(&self) -> Result<()> {
        if let Some(size) = self
            .size
            .filter(|size| size.iter().any(|side| !(16..=limits::PICTURE_SIDE).contains(side)))
        {
            return Err(Error::invalid(
                "size",
                format!("{size:?}"),
                format!("give 16 to {} pixels a side", limits::PICTURE_SIDE),
            ));
        }
        if let Some([from, to]) = self.view {
            check_vector("view", &[from, to].concat())?;
            if from[0] == to[0] || from[1] == to[1] {
                return Err(Error::invalid(
                    "view",
                    "flat",
                    "give two corners that differ in both x and y",
                ));
            }
        }
        self.camera.into_iter().flatten().try_for_each(|angle| check_angle("camera", angle))?;
        crate::error::check_limit("trail", self.trail.unwrap_or(0.0))
    }
}

/// Draws one world as it runs.
///
/// ```
/// use throng::Execution;
/// use throng::formats::{Painter, Scenario, Style};
///
/// let mut run = Scenario::open("group-move")?.start::<2>(Execution::new())?;
/// let mut painter = Painter::new(Style::new().size([320, 240]))?;
/// for _ in 0..60 {
///     run.step()?;
///     painter.observe(run.world());
/// }
/// let mut png = Vec::new();
/// painter.paint(run.world()).write_png(&mut png)?;
/// assert!(png.starts_with(b"\x89PNG"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Painter {
    style: Style,
    trails: Trails,
    /// What the last picture showed. The next keeps its size, and eases from its view.
    last: Option<(Bounds, [u32; 2])>,
}

impl Painter {
    /// A painter that has seen nothing yet.
    pub fn new(style: Style) -> Result<Self> {
        style.check().map(|()| Self { trails: Trails::new(style.trail), style, last: None })
    }

    /// Notes where the agents are, for their trails. Call it after every step.
    pub fn observe<const D: usize>(&mut self, world: &World<D>) {
        self.trails.add(world);
    }

    /// Draws the world as it is now.
    pub fn paint<const D: usize>(&mut self, world: &World<D>) -> Picture {
        let (mut picture, lens) = self.backdrop(world);
        let palette = Palette::new(self.style.colouring, world);
        self.trails.draw(&mut picture, &lens, &palette, world);
        crowd::draw(&mut picture, &lens, &palette, world);
        picture
    }

    /// Draws the level and the goals, without the agents.
    pub fn paint_level<const D: usize>(&mut self, world: &World<D>) -> Picture {
        self.backdrop(world).0
    }

    fn backdrop<const D: usize>(&mut self, world: &World<D>) -> (Picture, Lens) {
        let mut lens = Lens::looking(world, self.style.camera);
        let mut bounds = lens.fit(world, self.style.view, self.trails.points());
        let size =
            self.last.map(|(_, size)| size).or(self.style.size).unwrap_or_else(|| bounds.pixels());
        if let Some((before, _)) = self.last {
            bounds = before.eased_to(bounds);
        }
        self.last = Some((bounds, size));
        lens.frame(bounds, size);

        let mut picture = Picture::blank(size);
        scenery::draw(&mut picture, &lens, world);
        (picture, lens)
    }
}

/// A finished picture.
pub struct Picture(Pixmap);

impl Picture {
    fn blank([width, height]: [u32; 2]) -> Self {
        let mut pixels = Pixmap::new(width, height).expect("the size has been checked");
        pixels.fill(opaque(BACKGROUND, 1.0));
        Self(pixels)
    }

    /// Its width and height.
    pub fn size(&self) -> [u32; 2] {
        [self.0.width(), self.0.height()]
    }

    /// Red, green, blue and alpha for each pixel, row by row from the top. In 2D, +y is up,
    /// unless the map is [`top_down`](crate::Map::top_down).
    pub fn rgba(&self) -> &[u8] {
        self.0.data()
    }

    /// Writes it as a PNG file.
    pub fn write_png(&self, out: &mut impl Write) -> io::Result<()> {
        out.write_all(&self.0.encode_png().map_err(io::Error::other)?)
    }

    fn set(&mut self, pixel: usize, colour: Rgb) {
        self.0.data_mut()[4 * pixel..][..3]
            .copy_from_slice(&colour.to_array().map(|part| part as u8));
    }

    fn fill(&mut self, path: Option<tiny_skia::Path>, colour: Rgb, opacity: f32) {
        if let Some(path) = path {
            self.0.fill_path(
                &path,
                &paint(colour, opacity),
                tiny_skia::FillRule::EvenOdd,
                Transform::identity(),
                None,
            );
        }
    }

    fn line(&mut self, points: impl IntoIterator<Item = Vec2>, colour: Rgb, opacity: f32) {
        if let Some(path) = path_through(points) {
            self.0.stroke_path(
                &path,
                &paint(colour, opacity),
                &Stroke::default(),
                Transform::identity(),
                None,
            );
        }
    }
}

fn paint(colour: Rgb, opacity: f32) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color(opaque(colour, opacity));
    paint
}

fn path_through(points: impl IntoIterator<Item = Vec2>) -> Option<tiny_skia::Path> {
    let (mut path, mut points) = (PathBuilder::new(), points.into_iter());
    let first = points.next()?;
    path.move_to(first.x, first.y);
    points.for_each(|point| path.line_to(point.x, point.y));
    path.finish()
}

fn solid<const D: usize>(point: [f32; D]) -> Vec3 {
    crate::math::Vector(point).padded().into()
}

fn opaque(colour: Rgb, opacity: f32) -> tiny_skia::Color {
    let [red, green, blue] = colour.to_array().map(|part| part as u8);
    tiny_skia::Color::from_rgba8(red, green, blue, (opacity * 255.0) as u8)
}
