//! What a sweep found: one row a run, a summary over the seeds, and a plot.

use std::io::{self, Write};

use throng::plumbing::csv_cell;
use throng::plumbing::sweep::{Axis, values_at};

use crate::chart::{Chart, Series, Style};
use crate::metrics;

pub struct Results<'a> {
    pub axes: &'a [Axis],
    pub seeds: &'a [u64],
    pub columns: &'a [String],
    /// For each point of the grid, each seed's.
    pub runs: &'a [Vec<f64>],
}

impl Results<'_> {
    pub fn write_csv(&self, out: &mut impl Write) -> io::Result<()> {
        let cell = |text: &str| {
            if text.parse::<f64>().is_ok() {
                format!("{text},")
            } else {
                format!("{},", csv_cell(text))
            }
        };
        writeln!(
            out,
            "{}seed,{}",
            self.axes.iter().map(|axis| cell(&axis.key)).collect::<String>(),
            Vec::from_iter(self.columns.iter().map(|name| csv_cell(name))).join(",")
        )?;
        for (run, measures) in self.runs.iter().enumerate() {
            let point: String =
                values_at(self.axes, run / self.seeds.len()).into_iter().map(cell).collect();
            writeln!(
                out,
                "{point}{},{}",
                self.seeds[run % self.seeds.len()],
                Vec::from_iter(measures.iter().copied().map(metrics::cell)).join(",")
            )?;
        }
        Ok(())
    }

    /// Each point's values, with the mean and the standard deviation of a measure over the seeds.
    fn points(&self, measure: usize) -> impl Iterator<Item = (Vec<&str>, f64, f64)> {
        self.runs.chunks(self.seeds.len()).enumerate().map(move |(point, runs)| {
            let mean = runs.iter().map(|run| run[measure]).sum::<f64>() / runs.len() as f64;
            let squares: f64 =
                runs.iter().map(|run| (run[measure] - mean) * (run[measure] - mean)).sum();
            (values_at(self.axes, point), mean, (squares / (runs.len() - 1).max(1) as f64).sqrt())
        })
    }

    fn label(&self, values: &[&str], skip: usize) -> String {
        let named = self.axes.iter().zip(values).skip(skip).map(|(axis, value)| {
            format!("{} {value}", axis.key.rsplit('.').next().unwrap_or_default())
        });
        named.collect::<Vec<_>>().join(", ")
    }

    pub fn write_summary(&self, measures: &[usize], out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "mean ± standard deviation over {} seeds", self.seeds.len())?;
        let mut columns: Vec<_> = measures
            .iter()
            .map(|&measure| (self.columns[measure].as_str(), self.points(measure)))
            .collect();
        for (values, ..) in self.points(0) {
            write!(out, "{:<32}", self.label(&values, 0).escape_debug().to_string())?;
            for (name, (_, mean, deviation)) in
                columns.iter_mut().filter_map(|(name, points)| Some((*name, points.next()?)))
            {
                write!(out, "  {name} {mean:.3} ± {deviation:.3}")?;
            }
            writeln!(out)?;
        }
        Ok(())
    }

    /// The first axis runs along x, and each setting of the others has its own line.
    pub fn plot(&self, measures: &[usize]) -> String {
        let Some(first) = self.axes.first() else { return String::new() };
        let lines = self.runs.len() / self.seeds.len() / first.values.len();
        let numbers: Option<Vec<f64>> = first
            .values
            .iter()
            .map(|value| value.parse().ok().filter(|x: &f64| x.is_finite()))
            .collect();
        let mut series = Vec::new();
        for (&measure, line) in
            measures.iter().flat_map(|measure| (0..lines).map(move |line| (measure, line)))
        {
            let along = self.points(measure).skip(line).step_by(lines).enumerate();
            let mut points: Vec<_> = along
                .map(|(place, (_, mean, deviation))| {
                    (
                        numbers.as_ref().map_or(place as f64, |xs| xs[place]),
                        [mean - deviation, mean, mean + deviation],
                    )
                })
                .collect();
            points.retain(|(_, bar)| bar.iter().all(|end| end.is_finite()));
            points.sort_by(|a, b| a.0.total_cmp(&b.0));
            series.push(Series {
                name: format!(
                    "{} {}",
                    self.columns[measure],
                    self.label(&values_at(self.axes, line), 1)
                ),
                points,
            });
        }
        let x_name = if numbers.is_some() {
            first.key.clone()
        } else {
            format!("{}, from 0: {}", first.key, first.values.join(", "))
        };
        let axes = [&x_name.replace(char::is_control, "?"), "mean ± s.d. over seeds"];
        Chart { style: Style::Points, axes, series: &series, caption: &[], has_legend: true }.svg()
    }
}
