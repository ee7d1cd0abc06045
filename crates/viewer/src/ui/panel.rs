//! The panel of controls.

use eframe::egui::{
    Button, CollapsingHeader, ComboBox, Frame, Panel, ScrollArea, Slider, Ui, vec2,
};
use throng::formats::{Colouring, Scenario};
use throng::{Cycle, Dim, Dimension, Shape};

use super::{chart, sliders};
use crate::controls::{Aimed, Command, Playback, Session, Tool, UnitCommand, keys};
use crate::view::Overlay;

/// Returns the built-in scenario that the user chose, if any.
pub fn show<const D: usize>(ui: &mut Ui, session: &mut Session<D>) -> Option<&'static str>
where
    Dim<D>: Dimension<D>,
{
    let chart =
        Panel::bottom("passes").resizable(false).frame(Frame::NONE.inner_margin(vec2(0.0, 4.0)));
    chart.show(ui, |ui| chart::show(ui, &session.timings, session.world().stats()));
    ui.add_space(6.0);
    let chosen = choose_scenario(ui, &session.source.name);
    playback(ui, session);
    ui.separator();
    // A bar that shows tells the user that there is more.
    ui.spacing_mut().scroll = eframe::egui::style::ScrollStyle::thin();
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let has_units =
            session.world().kinds().any(|(_, kind)| kind.radius > 0.0 || kind.lock.is_some());
        section(ui, "View", true, |ui| view(ui, session));
        section(ui, "Orders", has_units, |ui| orders(ui, session));
        section(ui, "Settings", true, |ui| sliders::show(ui, session));
    });
    chosen
}

fn section(ui: &mut Ui, name: &str, open: bool, contents: impl FnOnce(&mut Ui)) {
    CollapsingHeader::new(name)
        .id_salt((name, open))
        .default_open(open)
        .show_unindented(ui, contents);
    ui.add_space(2.0);
}

fn choose_scenario(ui: &mut Ui, current: &str) -> Option<&'static str> {
    let menu = ComboBox::from_id_salt("scenario").width(ui.available_width()).height(600.0);
    let entries = |ui: &mut Ui| {
        let mut chosen = None;
        for name in Scenario::built_in_names() {
            let about = Scenario::built_in_text(name).ok().and_then(|text| text.lines().next());
            let about = about.unwrap_or_default().trim_start_matches("# ");
            if ui.selectable_label(name == current, name).on_hover_text(about).clicked() {
                chosen = Some(name);
            }
        }
        chosen
    };
    menu.selected_text(current).truncate().show_ui(ui, entries).inner.flatten()
}

/// A row of buttons that wraps. Each has a name, its command, and whether it is lit.
fn buttons<const D: usize>(ui: &mut Ui, session: &mut Session<D>, row: &[(&str, Command, bool)])
where
    Dim<D>: Dimension<D>,
{
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        for &(name, command, lit) in row {
            let key = keys::shortcut(command).map(|key| match key.modifiers.is_none() {
                true => key.logical_key.symbol_or_name().into(),
                false => ui.ctx().format_shortcut(&key),
            });
            let button = Button::new(name).shortcut_text(key.unwrap_or_default()).selected(lit);
            if ui.add(button).clicked() {
                session.apply(command);
            }
        }
    });
}

fn playback<const D: usize>(ui: &mut Ui, session: &mut Session<D>)
where
    Dim<D>: Dimension<D>,
{
    let row = [
        ("pause", Command::Pause, session.playback.paused),
        ("step", Command::Step, false),
        ("reset", Command::Reset, false),
    ];
    buttons(ui, session, &row);
    let saves = [
        ("save scenario", Command::SaveScenario, false),
        ("save world", Command::SaveWorld, false),
    ];
    buttons(ui, session, &saves);
    let speed = Slider::new(&mut session.playback.speed, Playback::SLOWEST..=Playback::FASTEST);
    ui.add(speed.logarithmic(true).suffix("×").text("speed"));
    let world = session.world();
    let seconds = world.steps() as f64 * f64::from(world.settings().dt);
    ui.label(format!("{} agents, step {}, {seconds:.1} s", world.len(), world.steps()));
}

fn view<const D: usize>(ui: &mut Ui, session: &mut Session<D>)
where
    Dim<D>: Dimension<D>,
{
    let mut row = vec![
        ("fit", Command::Fit, session.camera.follows),
        ("track", Command::Track, session.tracks),
        ("follow cursor", Command::FollowCursor, session.follows_cursor),
    ];
    let shown = |overlay| session.overlays.contains(&overlay);
    row.extend(
        Overlay::ALL.map(|overlay| (overlay.name(), Command::Show(overlay), shown(overlay))),
    );
    buttons(ui, session, &row);
    choices(ui, "colour", &mut session.colouring, Colouring::ALL);
}

fn orders<const D: usize>(ui: &mut Ui, session: &mut Session<D>)
where
    Dim<D>: Dimension<D>,
{
    let units = [
        ("stop", UnitCommand::Stop),
        ("hold", UnitCommand::Hold),
        ("resume", UnitCommand::Resume),
        ("lock", UnitCommand::Lock),
        ("left", UnitCommand::Cycle(Cycle::Left)),
        ("right", UnitCommand::Cycle(Cycle::Right)),
    ];
    buttons(ui, session, &units.map(|(name, command)| (name, Command::Units(command), false)));
    let tools = [
        ("move", Tool::Order(Aimed::Move)),
        ("attack", Tool::Order(Aimed::Attack)),
        ("patrol", Tool::Order(Aimed::Patrol)),
        ("place walls", Tool::Build),
        ("remove walls", Tool::Clear),
    ];
    let tools = tools.map(|(name, tool)| (name, Command::Take(tool), session.tool == tool));
    buttons(ui, session, &tools);
    choices(ui, "formation (V)", &mut session.formation, Shape::ALL);
    buttons(ui, session, &[("march", Command::March, session.marches)]);
}

fn choices<T: Copy + PartialEq + ToString>(ui: &mut Ui, name: &str, chosen: &mut T, all: &[T]) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.label(name);
        for &choice in all {
            ui.selectable_value(chosen, choice, choice.to_string());
        }
    });
}
