//! The status line and the title.

use eframe::egui::{Align, Label, Layout, RichText, Ui};
use throng::glam::Vec2;
use throng::{Dim, Dimension};

use crate::controls::{Notice, Session, Tool};
use crate::space::{coordinates, plain};
use crate::view::colours;

/// It holds the numbers that change with every step only while the world is paused.
pub fn title<const D: usize>(session: &Session<D>) -> String
where
    Dim<D>: Dimension<D>,
{
    let (world, selection, paused) = (session.world(), &session.selection, session.playback.paused);
    let mut parts = vec![session.source.name.clone()];
    parts.extend(paused.then(|| format!("paused at step {}", world.steps())));
    if !selection.ids().is_empty() {
        let centre = paused.then(|| selection.centre(session.sight())).flatten();
        let place = centre.map(|centre| {
            format!(" at {}", coordinates(session.sight().world, plain::<D>(centre)))
        });
        let busy = selection.agents(world).filter(|agent| agent.orders().next().is_some());
        parts.push(format!("{} selected{}", selection.ids().len(), place.unwrap_or_default()));
        parts.push(format!("{} under orders", busy.count()));
    }
    parts.join(" | ") + " | throng"
}

pub fn show<const D: usize>(ui: &mut Ui, session: &Session<D>, pointer: Option<Vec2>)
where
    Dim<D>: Dimension<D>,
{
    let message = match &session.notice {
        Some(Notice::Refused(text)) => RichText::new(text).color(colours::HOSTILE),
        Some(Notice::Done(text)) => RichText::new(text).color(colours::SELECTED),
        None => RichText::new(hint(session)),
    };
    // It wraps, since the engine's advice is at the end.
    for kind in session.tuning.kinds() {
        if let Some(refusal) = &kind.refusal {
            let text = format!("{} keeps its last good settings: {refusal}", kind.wanted.name);
            ui.colored_label(colours::HOSTILE, text);
        }
    }
    let row = [ui.available_width(), ui.spacing().interact_size.y];
    ui.allocate_ui_with_layout(row.into(), Layout::right_to_left(Align::Center), |ui| {
        if let Some(pointer) = pointer {
            ui.monospace(coordinates(
                session.sight().world,
                plain::<D>(session.camera.ground_at(pointer)),
            ));
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add(Label::new(message).truncate())
        });
    });
}

fn hint<const D: usize>(session: &Session<D>) -> String {
    match (session.tool, session.selection.ids().len()) {
        (Tool::Build, _) => "Drag to place a wall. Esc puts the tool down.".into(),
        (Tool::Clear, _) => "Drag over walls to remove them. Esc puts the tool down.".into(),
        (Tool::Order(_), _) => "Click a place or a target. Shift queues. Esc or a right click cancels.".into(),
        (_, 0) if D == 2 => "Click an agent to inspect it. Drag to select, right-drag to pan, scroll to zoom.".into(),
        (_, 0) => "Click an agent to inspect it. Drag to orbit, shift-drag to select, right-drag to pan, scroll to zoom.".into(),
        (_, count) => format!("{count} selected. Right-click to move, attack or follow, right-drag to set a facing, shift to queue. Esc lets go."),
    }
}
