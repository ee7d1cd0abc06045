//! Charts as SVG.

use plotters::prelude::*;

const SIZE: (u32, u32) = (900, 360);

/// Colours that are told apart by most people who are colour-blind, and then darker ones.
fn colour(number: usize) -> RGBColor {
    const COLOURS: [[u8; 3]; 8] = [
        [0, 114, 178],
        [230, 159, 0],
        [0, 158, 115],
        [213, 94, 0],
        [204, 121, 167],
        [86, 180, 233],
        [170, 160, 30],
        [130, 130, 130],
    ];
    let [red, green, blue] = COLOURS[number % 8].map(|part| part >> (number / 8 % 2));
    RGBColor(red, green, blue)
}

pub struct Series {
    pub name: String,
    /// Each x, with the lowest, the middle and the highest y.
    pub points: Vec<(f64, [f64; 3])>,
}

impl Series {
    /// One value for each x, counting by `stride` from `stride`.
    pub fn over_steps(name: &str, stride: usize, values: impl IntoIterator<Item = f64>) -> Self {
        Self {
            name: name.into(),
            points: (1..).zip(values).map(|(place, y)| ((place * stride) as f64, [y; 3])).collect(),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Lines,
    /// Each series lies on those before it.
    Stacked,
    /// Each point has its error bar.
    Points,
    /// Both axes are logarithmic, and each point has its error bar.
    Logarithmic,
}

pub fn draw(style: Style, [x_name, y_name]: [&str; 2], series: &[Series]) -> String {
    let mut svg = String::new();
    // Drawing into a string cannot fail.
    let _ = draw_into(&mut svg, style, [x_name, y_name], series);
    svg
}

fn draw_into(
    svg: &mut String,
    style: Style,
    [x_name, y_name]: [&str; 2],
    series: &[Series],
) -> Result<(), Box<dyn std::error::Error>> {
    let logarithmic = style == Style::Logarithmic;
    let scaled = |value: f64| if logarithmic { libm::log10(value.max(1e-9)) } else { value };
    let mut lines: Vec<Vec<_>> = series
        .iter()
        .map(|series| series.points.iter().map(|&(x, ys)| (scaled(x), ys.map(scaled))).collect())
        .collect();
    for above in (1..lines.len()).filter(|_| style == Style::Stacked) {
        let (below, above) = lines.split_at_mut(above);
        above[0]
            .iter_mut()
            .zip(&below[below.len() - 1])
            .for_each(|(top, base)| top.1 = top.1.map(|y| y + base.1[1]));
    }
    let range = |values: &mut dyn Iterator<Item = f64>| {
        let (low, high) = values.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), value| {
            (low.min(value), high.max(value))
        });
        match logarithmic && low <= high {
            true => low - 0.1..high + 0.1,
            false => low.min(0.0)..(high * 1.03).max(1e-6),
        }
    };
    let xs = range(&mut lines.iter().flatten().map(|point| point.0));
    let ys = range(&mut lines.iter().flatten().flat_map(|point| point.1));

    let whole = SVGBackend::with_string(svg, SIZE).into_drawing_area();
    whole.fill(&WHITE)?;
    let (plot, legend) = whole.split_horizontally(SIZE.0 - 190);
    let mut chart = ChartBuilder::on(&plot)
        .margin(12)
        .x_label_area_size(42)
        .y_label_area_size(72)
        .build_cartesian_2d(xs, ys)?;
    let label = |&value: &f64| brief(if logarithmic { libm::pow(10.0, value) } else { value });
    let mut mesh = chart.configure_mesh();
    mesh.x_desc(x_name).y_desc(y_name).x_label_formatter(&label).y_label_formatter(&label);
    mesh.label_style(("sans-serif", 15))
        .light_line_style(TRANSPARENT)
        .bold_line_style(BLACK.mix(0.08))
        .draw()?;

    for (number, (series, line)) in series.iter().zip(&lines).enumerate().rev() {
        let (colour, middles) = (colour(number), line.iter().map(|&(x, ys)| (x, ys[1])));
        match (style, line.first().zip(line.last())) {
            (Style::Stacked, Some((first, last))) => chart.draw_series([Polygon::new(
                middles.chain([(last.0, 0.0), (first.0, 0.0)]).collect::<Vec<_>>(),
                colour,
            )])?,
            _ => chart.draw_series(LineSeries::new(middles, colour.stroke_width(2)))?,
        };
        if logarithmic || style == Style::Points {
            chart.draw_series(line.iter().map(|&(x, ys)| {
                PathElement::new([(x, ys[0]), (x, ys[2])], colour.stroke_width(2))
            }))?;
            chart.draw_series(
                line.iter().map(|&(x, ys)| Circle::new((x, ys[1]), 3, colour.filled())),
            )?;
        }
        let top = 16 + 20 * (lines.len() - 1 - number) as i32;
        legend.draw(&Rectangle::new([(4, top), (16, top + 12)], colour.filled()))?;
        legend.draw(&Text::new(
            series.name.replace(char::is_control, "?"),
            (22, top),
            ("sans-serif", 16),
        ))?;
    }
    Ok(whole.present()?)
}

/// A number to three digits, with no exponent.
pub fn brief(value: f64) -> String {
    format!("{value:.2e}").parse::<f64>().unwrap_or(value).to_string()
}
