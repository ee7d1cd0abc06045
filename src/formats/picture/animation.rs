//! Pictures as an animated GIF, streamed a frame at a time.

use std::io::{self, Write};

use glam::{Vec2, Vec3};

use super::Picture;
use crate::Terrain;
use crate::host::colours::{BACKGROUND, Rgb, WALL, distinct, of_heading, of_terrain};

/// Colours are matched to the palette by their top 5 bits of red, green and blue.
const LEVELS: usize = 32;

/// The palette's last place leaves a pixel as it was, which keeps the file small.
const UNCHANGED: u8 = 255;

/// Writes an animation that loops. All frames share one palette, so colours do not flicker.
pub struct GifWriter<W: Write> {
    encoder: gif::Encoder<W>,
    size: [u16; 2],
    frame_seconds: f64,
    /// Hundredths of a second that the frames so far were due and did not get.
    owed: f64,
    nearest: Vec<u8>,
    shown: Vec<u8>,
}

/// The scenery, and each agent colour fading into the background.
fn palette() -> Vec<Rgb> {
    let wheel = |length: f32, count: u8| {
        (0..count).map(move |place| {
            let (sin, cos) =
                libm::sincosf(f32::from(place) / f32::from(count) * std::f32::consts::TAU);
            of_heading(Vec2::new(cos, sin) * length)
        })
    };
    let bright =
        wheel(1.0, 24).chain(wheel(0.5, 8)).chain((0..8).map(distinct)).chain([Vec3::splat(165.0)]);
    let faded = bright.flat_map(|colour| {
        [1.0, 0.8, 0.6, 0.42, 0.26, 0.12].map(|part| BACKGROUND.lerp(colour, part))
    });
    let [water, trees, swamp] = [Terrain::WATER, Terrain::TREES, Terrain::SWAMP].map(of_terrain);
    [BACKGROUND, WALL, water, trees, swamp, BACKGROUND.lerp(WALL, 0.5), Vec3::splat(255.0)]
        .into_iter()
        .chain(faded)
        .collect()
}

impl<W: Write> GifWriter<W> {
    /// Starts with the `first` picture. The format counts in hundredths of a second, so delays vary
    /// by one to keep the pace. Players show at most 50 frames a second.
    pub fn new(out: W, first: &Picture, frames_a_second: f32) -> io::Result<Self> {
        let (colours, size) = (palette(), first.size().map(|side| side as u16));
        let mut bytes: Vec<u8> =
            colours.iter().flat_map(|colour| colour.to_array().map(|part| part as u8)).collect();
        bytes.resize(3 * 256, 0);
        let mut encoder = gif::Encoder::new(out, size[0], size[1], &bytes).map_err(failure)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(failure)?;
        let nearest = (0..LEVELS.pow(3)).map(|cell| {
            let colour = Vec3::from(
                [2, 1, 0].map(|power| (cell / LEVELS.pow(power) % LEVELS * 8 + 4) as f32),
            );
            (0..colours.len())
                .min_by_key(|&place| colours[place].distance_squared(colour) as u32)
                .unwrap_or(0) as u8
        });
        let mut writer = Self {
            encoder,
            size,
            frame_seconds: 1.0 / f64::from(frames_a_second),
            owed: 0.0,
            nearest: nearest.collect(),
            shown: vec![UNCHANGED; first.rgba().len() / 4],
        };
        writer.write(first).map(|()| writer)
    }

    /// Adds a frame, of the same size as the first.
    pub fn write(&mut self, picture: &Picture) -> io::Result<()> {
        self.write_for(picture, self.frame_seconds)
    }

    /// Adds a frame that stays for its own time.
    pub fn write_for(&mut self, picture: &Picture, seconds: f64) -> io::Result<()> {
        if picture.size() != self.size.map(u32::from) {
            return Err(io::Error::new(
                io::ErrorKind::InvalidInput,
                "every frame must be the size of the first",
            ));
        }
        let places = picture.rgba().chunks_exact(4).map(|pixel| {
            self.nearest
                [pixel[..3].iter().fold(0, |cell, &part| cell * LEVELS + usize::from(part / 8))]
        });
        // Many scattered changes compress better as they are.
        let places: Vec<u8> = places.collect();
        let few_changed =
            places.iter().zip(&self.shown).filter(|(now, before)| now != before).count()
                < places.iter().filter(|&&place| place != 0).count();
        let buffer = places
            .iter()
            .zip(&self.shown)
            .map(|(&now, &before)| if few_changed && now == before { UNCHANGED } else { now })
            .collect();
        self.shown = places;
        let due = self.owed + 100.0 * seconds;
        let delay = (due.round() as u16).max(2);
        self.owed = (due - f64::from(delay)).clamp(-0.5, 0.5);
        let [width, height] = self.size;
        self.encoder
            .write_frame(&gif::Frame {
                width,
                height,
                buffer,
                delay,
                transparent: Some(UNCHANGED),
                ..Default::default()
            })
            .map_err(failure)
    }

    /// Ends the animation, and gives the writer back, unflushed.
    pub fn finish(self) -> io::Result<W> {
        self.encoder.into_inner().map_err(failure)
    }
}

fn failure(error: gif::EncodingError) -> io::Error {
    match error {
        gif::EncodingError::Io(cause) => cause,
        other => io::Error::other(other),
    }
}
