//! A profile as one HTML file, with no script and nothing to fetch.

use throng::profiler::{Profile, Table};
use throng::{Call, Pass, StepStats};

use crate::chart::{Chart, Series, Style, colour};

/// A longer run is plotted as means over several steps.
const MOST_POINTS: usize = 600;

/// Passes with less than this part of the step are plotted together.
const LEAST_SHARE: f64 = 0.02;

fn escape(text: &str) -> String {
    quick_xml::escape::escape(text).replace(char::is_control, "\u{fffd}")
}

/// The same, with what stands between backticks as code.
fn prose(text: &str) -> String {
    let piece = |(place, piece)| {
        if place % 2 == 1 { format!("<code>{}</code>", escape(piece)) } else { escape(piece) }
    };
    text.split('`').enumerate().map(piece).collect()
}

/// `map` is the figure of where the cost lies.
pub fn page(profile: &Profile, map: &str) -> String {
    let summary = &profile.summary;
    let (name, style) = (escape(&summary.source.to_string()), include_str!("report.css"));
    let mut parts = vec![
        "<!doctype html><html lang=en><meta charset=utf-8><meta name=viewport content='width=device-width'>".into(),
        format!("<title>{name}: profile</title><style>{style}</style>"),
        format!("<p class=verdict>{}</p>", prose(&profile.headline())),
        format!("<h1>{name}</h1><p>{}<br>{}<br>hash {}</p>", summary.title(), escape(&summary.footing()), summary.hash),
    ];
    let tables = profile.tables();
    let (savings, rest) =
        tables.split_at(tables.iter().position(|table| table.title == "Passes").unwrap_or(0));
    parts.extend(savings.iter().map(table));
    parts.push(format!(
        "<h2>Where the cost lies</h2><p>Seen from above, over all the steps.</p>{map}"
    ));
    parts.push(time_plot(profile));
    parts.extend(rest.first().map(table));
    parts.push(glossary(profile));
    parts.extend(rest.iter().skip(1).map(table));
    parts.extend(work_plots(profile));
    parts.join("\n") + "\n</html>\n"
}

fn table(Table { title, note, header, rows, .. }: &Table) -> String {
    let row = |tag: &str, cells: &mut dyn Iterator<Item = &str>| {
        let cells = cells.zip(*header).map(|(cell, &name)| {
            format!(
                "<{tag}{}>{}</{tag}>",
                if name == "remark" { " class=remark" } else { "" },
                escape(cell)
            )
        });
        format!("<tr>{}</tr>", String::from_iter(cells))
    };
    let body = String::from_iter(
        rows.iter().map(|cells| row("td", &mut cells.iter().map(String::as_str))),
    );
    let class = if header.contains(&"remark") { " class=remarks" } else { "" };
    let head = row("th", &mut header.iter().copied());
    format!(
        "<h2>{title}</h2><p>{}</p><div class=scrolls><table{class}>{head}{body}</table></div>",
        prose(note)
    )
}

/// What each pass that ran does.
fn glossary(profile: &Profile) -> String {
    let ran = Pass::ALL
        .iter()
        .filter(|pass| profile.pass_ms.iter().any(|(name, _)| *name == pass.name()));
    let entries = ran
        .map(|pass| format!("<dt><code>{pass}</code></dt><dd>{}</dd>", escape(pass.description())));
    format!("<dl>{}</dl>", String::from_iter(entries))
}

fn over_time(profile: &Profile, name: &str, value: impl Fn(&StepStats) -> f64) -> Series {
    let stride = profile.history.len().div_ceil(MOST_POINTS).max(1);
    let points = profile.history.chunks(stride).enumerate().map(|(place, steps)| {
        let mean = steps.iter().map(&value).sum::<f64>() / steps.len() as f64;
        ((profile.summary.first_step + (place * stride) as u64) as f64, [mean; 3])
    });
    Series { name: name.into(), points: points.collect() }
}

fn plot(title: &str, style: Style, unit: &str, mut series: Vec<Series>) -> String {
    series.retain(|series| series.points.iter().any(|point| point.1[1] > 0.0));
    if series.is_empty() {
        return String::new();
    }
    let legend = String::from_iter(series.iter().enumerate().map(|(number, series)| {
        let plotters::style::RGBColor(red, green, blue) = colour(number);
        format!(
            "<span><i style='background:rgb({red},{green},{blue})'></i>{}</span>",
            escape(&series.name)
        )
    }));
    let chart =
        Chart { style, axes: ["step", unit], series: &series, caption: &[], has_legend: false };
    format!("<h2>{title}</h2>{}<p class=legend>{legend}</p>", chart.svg())
}

fn time_plot(profile: &Profile) -> String {
    let least = LEAST_SHARE * profile.summary.step_ms.mean;
    let is_large = |pass: &&Pass| {
        profile.summary.passes.iter().any(|&(name, ms)| name == pass.name() && ms >= least)
    };
    let (large, small): (Vec<&Pass>, _) = Pass::ALL.iter().partition(is_large);
    let of_passes = |name, passes: &[&Pass]| {
        over_time(profile, name, |stats| {
            passes.iter().map(|&&pass| stats.time(pass).as_secs_f64() * 1e3).sum()
        })
    };
    let calls = Call::ALL.iter().map(|&call| {
        over_time(profile, &format!("the host's {call}"), |stats| {
            stats.call_time(call).as_secs_f64() * 1e3
        })
    });
    let passes = large
        .iter()
        .map(|&pass| of_passes(pass.name(), &[pass]))
        .chain([of_passes("other passes", &small)]);
    plot("Time in each step", Style::Stacked, "ms", passes.chain(calls).collect())
}

fn work_plots(profile: &Profile) -> [String; 2] {
    let pairs = vec![
        over_time(profile, "neighbours", StepStats::neighbours),
        over_time(profile, "pairs tested", StepStats::pairs_tested),
    ];
    let units = vec![
        over_time(profile, "awake", |stats| stats.awake() as f64),
        over_time(profile, "asleep", |stats| stats.asleep() as f64),
        over_time(profile, "contacts", |stats| stats.contacts() as f64),
    ];
    [
        plot("Pairs", Style::Lines, "for each agent", pairs),
        plot("Units", Style::Lines, "in each step", units),
    ]
}
