//! A profile as one HTML file, with no script and nothing to fetch.

use throng::{Pass, StepStats};

use super::Profile;
use super::details::CostMap;
use super::table::{Table, tables};
use crate::chart::{self, Series, Style, brief};
use crate::summary::milliseconds;

/// A longer run is plotted as means over several steps.
const MOST_POINTS: usize = 600;

const STYLE: &str = "body{font:15px/1.45 system-ui,sans-serif;max-width:920px;margin:2em auto;padding:0 1em;color:#222;background:#fff}\
h1{overflow-wrap:anywhere}svg{max-width:100%;height:auto}table{border-collapse:collapse;margin:0 0 1.6em;min-width:45%}\
caption{text-align:left;color:#666;padding:.3em 0}td,th{padding:.15em .8em;text-align:right;border-bottom:1px solid #e4e4e4}\
td:first-child,th:first-child{text-align:left;padding-left:0;overflow-wrap:anywhere}";

fn escape(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace(char::is_control, "\u{fffd}")
}

pub fn page(profile: &Profile) -> String {
    let Profile { summary, details, history, .. } = profile;
    let stride = history.len().div_ceil(MOST_POINTS).max(1);
    let over_time = |name: &str, value: &dyn Fn(&StepStats) -> f64| {
        Series::over_steps(
            name,
            stride,
            history
                .chunks(stride)
                .map(|steps| steps.iter().map(value).sum::<f64>() / steps.len() as f64),
        )
    };
    let plot = |title: &str, style, unit: &str, mut series: Vec<Series>| {
        series.retain(|series| series.points.iter().any(|point| point.1[1] > 0.0));
        if series.is_empty() {
            String::new()
        } else {
            format!("<h2>{title}</h2>{}", chart::draw(style, ["step", unit], &series))
        }
    };
    let passes = Pass::ALL
        .iter()
        .map(|&pass| over_time(pass.name(), &|stats| milliseconds(stats.time(pass))));
    let pairs = vec![
        over_time("kept", &StepStats::neighbours),
        over_time("tested", &StepStats::pairs_tested),
    ];
    let units = vec![
        over_time("awake", &|stats| stats.awake() as f64),
        over_time("asleep", &|stats| stats.asleep() as f64),
        over_time("contacts", &|stats| stats.contacts() as f64),
        over_time("route tiles", &|stats| stats.route_work() as f64),
    ];
    let name = escape(&summary.scenario);
    [
        format!("<!doctype html><html lang=en><meta charset=utf-8><meta name=viewport content='width=device-width'><title>{name}: profile</title><style>{STYLE}</style>"),
        format!("<h1>{name}</h1><p>{}<br>{}<br>hash {}", summary.heading(), escape(&summary.machine.to_string()), summary.hash),
        plot("Time in each pass", Style::Stacked, "ms", passes.collect()),
        format!("<h2>Where the cost lies</h2>{}", cost_map(&details.cost_map)),
        plot("Pairs", Style::Lines, "an agent", pairs),
        plot("Units", Style::Lines, "a step", units),
        format!("<h2>Figures</h2>{}</html>\n", tables(profile).iter().map(html_table).collect::<String>()),
    ]
    .join("\n")
}

fn html_table(Table { note, rows }: &Table) -> String {
    let row = |(place, cells): (usize, &Vec<String>)| {
        let tag = if place == 0 { "th" } else { "td" };
        format!(
            "<tr>{}",
            cells.iter().map(|cell| format!("<{tag}>{}</{tag}>", escape(cell))).collect::<String>()
        )
    };
    format!(
        "<table><caption>{note}</caption>{}</table>\n",
        rows.iter().enumerate().map(row).collect::<String>()
    )
}

fn cost_map(CostMap { origin, cell, ms }: &CostMap) -> String {
    let (columns, rows, most) =
        (ms[0].len(), ms.len(), ms.iter().flatten().copied().fold(1e-12, f64::max));
    let mut cells = String::new();
    for (row, column) in (0..rows)
        .flat_map(|row| (0..columns).map(move |column| (row, column)))
        .filter(|&(row, column)| ms[row][column] > 0.0)
    {
        let (heat, [x, y]) = (
            ms[row][column] / most,
            [origin[0] + column as f32 * cell, origin[1] + row as f32 * cell]
                .map(|part| brief(part.into())),
        );
        let colour = format!("hsl({:.0} 90% {:.0}%)", 55.0 - 55.0 * heat, 92.0 - 62.0 * heat);
        cells += &format!(
            "<rect x='{column}' y='{}' width='1' height='1' fill='{colour}'><title>{x}, {y}: {} µs</title></rect>",
            rows - 1 - row,
            brief(ms[row][column] * 1e3)
        );
    }
    let ends = |axis: usize, count: usize| {
        format!(
            "{} to {}",
            brief(origin[axis].into()),
            brief((origin[axis] + count as f32 * cell).into())
        )
    };
    format!(
        "<svg role='img' aria-label='cost map' viewBox='0 0 {columns} {rows}' width='{}' shape-rendering='crispEdges' style='border:1px solid #ccc'>{cells}</svg>\
         <p>Seen from above over the whole run: x from {} to the right, y from {} upward. The darkest cell costs {} µs a step.",
        columns * 9,
        ends(0, columns),
        ends(1, rows),
        brief(most * 1e3),
    )
}
