//! The time in each pass, as a stack of bars a step.

use eframe::egui::{Color32, Mesh, Rect, RichText, Sense, Ui, pos2, vec2};
use throng::{Pass, StepStats};

use crate::view::{Timings, colours};

pub fn show(ui: &mut Ui, timings: &Timings, stats: &StepStats) {
    let means = timings.means();
    let mean = means.iter().fold(0.0, |sum, (_, mean)| sum + mean);
    let digits = if mean < 1.0 { 3 } else { 2 };
    ui.label(match (stats.awake(), stats.asleep()) {
        (0, 0) => format!("{mean:.digits$} ms a step, {:.1} neighbours", stats.neighbours()),
        (_, asleep) => {
            format!("{mean:.digits$} ms a step, {} contacts, {asleep} asleep", stats.contacts())
        }
    });
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 48.0), Sense::hover());
    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, 2.0, colours::BACKGROUND);

    // The scale goes by the mean, so one slow step does not flatten the rest.
    let (width, scale) = (rect.width() / Timings::STEPS as f32, rect.height() / (2.0 * mean));
    let mut bars = Mesh::default();
    for (column, step) in (Timings::STEPS - timings.steps().len()..).zip(timings.steps()) {
        let mut corner = pos2(rect.left() + column as f32 * width, rect.bottom());
        for (rank, &(pass, _)) in means.iter().enumerate() {
            let height = step[pass] * scale;
            corner.y -= height;
            bars.add_colored_rect(Rect::from_min_size(corner, vec2(width, height)), colour(rank));
        }
    }
    painter.add(bars);

    ui.columns(2, |columns| {
        for (rank, &(pass, mean)) in means.iter().enumerate() {
            let entry = RichText::new(format!("{mean:.digits$}  {}", Pass::ALL[pass])).size(11.0);
            let column = &mut columns[2 * rank / means.len()];
            column.spacing_mut().item_spacing.y = 0.0;
            column.label(entry.color(colour(rank)));
        }
    });
}

/// Past the first eight, the colours come round again paler.
fn colour(rank: usize) -> Color32 {
    colours::distinct(rank).lerp_to_gamma(colours::WALL, 0.35 * (rank / 8) as f32)
}
