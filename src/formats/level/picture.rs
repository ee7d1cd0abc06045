//! A PNG picture as a map: each dark pixel is a wall.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use png::{Decoder, Transformations};

use crate::formats::FileError;
use crate::limits;

/// The picture as the text of a Moving AI map. A pixel is a wall if it is darker than mid grey and
/// at least half opaque.
pub(super) fn load(path: &Path) -> Result<String, FileError> {
    let refuse = |cause: String| FileError::new(path.display(), None, cause);
    let damaged = |error| refuse(format!("it is not a whole PNG picture: {error}"));
    let file = File::open(path).map_err(|cause| FileError::unreadable(path, cause))?;
    let mut decoder = Decoder::new(BufReader::new(file));
    decoder.set_transformations(Transformations::normalize_to_color8() | Transformations::ALPHA);
    let mut reader = decoder.read_info().map_err(damaged)?;
    let (width, height) = reader.info().size();
    if width.max(height) > limits::MAP_SIDE {
        let most = limits::MAP_SIDE;
        return Err(refuse(format!(
            "it is {width} by {height} pixels, and a map has at most {most} a side"
        )));
    }
    let mut pixels = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let frame = reader.next_frame(&mut pixels).map_err(damaged)?;
    let is_wall = |pixel: &[u8]| match *pixel {
        [red, green, blue, alpha] => {
            let light = 299 * u32::from(red) + 587 * u32::from(green) + 114 * u32::from(blue);
            light < 128_000 && alpha >= 128
        }
        [grey, alpha] => grey < 128 && alpha >= 128,
        _ => false,
    };
    let mut text = format!("height {}\nwidth {}\nmap\n", frame.height, frame.width);
    for row in pixels[..frame.buffer_size()].chunks(frame.line_size) {
        text.extend(
            row.chunks(frame.color_type.samples())
                .map(|pixel| if is_wall(pixel) { '@' } else { '.' }),
        );
        text.push('\n');
    }
    Ok(text)
}
