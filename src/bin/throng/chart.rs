//! Charts as SVG.

use plotters::coord::Shift;
use plotters::prelude::*;

use crate::axis::Axis;

/// The size of a plot with its axes. A caption and a legend come on top.
const SIZE: (u32, u32) = (680, 380);
const LEGEND_WIDTH: u32 = 200;
const LINE_HEIGHT: u32 = 20;

/// Colours that are told apart by most people who are colour-blind, and then darker ones.
pub fn colour(number: usize) -> RGBColor {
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

/// An x, with the lowest, the middle and the highest y.
pub type Point = (f64, [f64; 3]);

pub struct Series {
    pub name: String,
    pub points: Vec<Point>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Lines,
    /// Each series lies on those before it.
    Stacked,
    /// Each point has its error bar.
    Points,
    /// The same on logarithmic axes, with a line of linear growth through the last point of the first series.
    Scaling,
}

pub struct Chart<'a> {
    pub style: Style,
    /// The names of x and y.
    pub axes: [&'a str; 2],
    pub series: &'a [Series],
    /// Lines above the plot.
    pub caption: &'a [String],
    pub has_legend: bool,
}

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), Box<dyn std::error::Error>>;

fn write(area: &Area<'_>, text: &str, at: (i32, i32)) -> Drawn {
    Ok(area.draw(&Text::new(text.replace(char::is_control, "?"), at, ("sans-serif", 16)))?)
}

impl Chart<'_> {
    pub fn svg(&self) -> String {
        let mut svg = String::new();
        // Drawing into a string cannot fail.
        let _ = self.draw(&mut svg);
        svg
    }

    fn draw(&self, svg: &mut String) -> Drawn {
        let above = LINE_HEIGHT * self.caption.len() as u32;
        let size = (SIZE.0 + if self.has_legend { LEGEND_WIDTH } else { 0 }, SIZE.1 + above);
        let whole = SVGBackend::with_string(svg, size).into_drawing_area();
        whole.fill(&WHITE)?;
        for (line, text) in (0..).zip(self.caption) {
            write(&whole, text, (12, 8 + line * LINE_HEIGHT as i32))?;
        }
        let (plot, legend) = whole.split_vertically(above).1.split_horizontally(SIZE.0);
        self.draw_plot(&plot)?;
        if self.has_legend {
            self.draw_legend(&legend)?;
        }
        Ok(whole.present()?)
    }

    /// The points of each series, where they are drawn.
    fn lines(&self) -> Vec<Vec<Point>> {
        let mut lines = Vec::from_iter(self.series.iter().map(|series| series.points.clone()));
        for above in (1..lines.len()).filter(|_| self.style == Style::Stacked) {
            let (below, above) = lines.split_at_mut(above);
            let pairs = above[0].iter_mut().zip(&below[below.len() - 1]);
            pairs.for_each(|(top, base)| top.1 = top.1.map(|y| y + base.1[1]));
        }
        lines
    }

    fn draw_plot(&self, area: &Area<'_>) -> Drawn {
        let lines = self.lines();
        let xs = lines.iter().flatten().map(|point| point.0);
        let ys = lines.iter().flatten().flat_map(|point| point.1);
        let (across, up) = match self.style {
            Style::Scaling => (Axis::logarithmic(xs), Axis::logarithmic(ys)),
            Style::Points => (Axis::from_zero(xs), Axis::from_zero(ys)),
            Style::Lines | Style::Stacked => {
                let ends =
                    xs.fold((f64::MAX, f64::MIN), |(low, high), x| (low.min(x), high.max(x)));
                (Axis::linear(ends.0, ends.1), Axis::from_zero(ys))
            }
        };
        let mut builder = ChartBuilder::on(area);
        builder.margin(14).margin_right(36).x_label_area_size(54).y_label_area_size(98);
        let mut chart = builder.build_cartesian_2d(across, up)?;
        let mut mesh = chart.configure_mesh();
        mesh.x_desc(self.axes[0]).y_desc(self.axes[1]).x_labels(7).y_labels(10);
        mesh.label_style(("sans-serif", 17))
            .light_line_style(TRANSPARENT)
            .bold_line_style(BLACK.mix(0.08))
            .draw()?;

        let anchor =
            lines.first().and_then(|line| line.last()).filter(|_| self.style == Style::Scaling);
        if let Some(&(x, [_, y, _])) = anchor.filter(|(x, ys)| *x > 0.0 && ys[1] > 0.0) {
            let ends = [across.low.max(up.low * x / y), across.high.min(up.high * x / y)];
            chart.draw_series(DashedLineSeries::new(
                ends.map(|end| (end, end * y / x)),
                6,
                5,
                BLACK.mix(0.5).into(),
            ))?;
        }
        for (number, line) in lines.iter().enumerate().rev() {
            let (colour, middles) = (colour(number), line.iter().map(|&(x, ys)| (x, ys[1])));
            match (self.style, line.first().zip(line.last())) {
                (Style::Stacked, Some((first, last))) => {
                    let outline = Vec::from_iter(middles.chain([(last.0, 0.0), (first.0, 0.0)]));
                    chart.draw_series([Polygon::new(outline, colour)])?
                }
                _ => chart.draw_series(LineSeries::new(middles, colour.stroke_width(2)))?,
            };
            if matches!(self.style, Style::Points | Style::Scaling) {
                for &(x, [low, middle, high]) in line {
                    let cap =
                        |y| EmptyElement::at((x, y)) + PathElement::new([(-6, 0), (6, 0)], colour);
                    chart.draw_series([low, high].map(cap))?;
                    chart.draw_series([PathElement::new([(x, low), (x, high)], colour)])?;
                    chart.draw_series([Circle::new((x, middle), 2, colour.filled())])?;
                }
            }
        }
        Ok(())
    }

    fn draw_legend(&self, area: &Area<'_>) -> Drawn {
        let top = |line: usize| 16 + (LINE_HEIGHT as usize * line) as i32;
        for (number, series) in self.series.iter().enumerate() {
            area.draw(&Rectangle::new(
                [(4, top(number)), (16, top(number) + 12)],
                colour(number).filled(),
            ))?;
            write(area, &series.name, (22, top(number)))?;
        }
        if self.style == Style::Scaling {
            let line = top(self.series.len());
            for dash in [0, 10] {
                area.draw(&PathElement::new(
                    [(dash, line + 6), (dash + 6, line + 6)],
                    BLACK.mix(0.5),
                ))?;
            }
            write(area, "linear growth", (22, line))?;
        }
        Ok(())
    }
}
