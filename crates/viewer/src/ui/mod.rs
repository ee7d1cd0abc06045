//! One frame: the panels, and the scene between them.

mod chart;
mod gpu;
mod inspector;
mod panel;
mod scene;
mod sketch;
mod sliders;
mod status;

use eframe::egui::{self, Key, Panel, Theme, Ui};
use throng::formats::FileError;
use throng::glam::vec2;
use throng::{Dim, Dimension};

pub use self::gpu::Gpu;
use self::scene::Scene;
use crate::controls::{Command, Input, Session, Situation, Source};
use crate::view::{Inspection, Routes, colours};

/// Screen points a second, for the arrow keys.
const PAN_SPEED: f32 = 700.0;

/// A running scenario with its controls.
pub struct Viewer<const D: usize> {
    pub(crate) session: Session<D>,
    input: Input,
    scene: Scene,
    routes: Routes,
    /// Where the scene was in the last frame.
    pub(crate) rect: Option<egui::Rect>,
}

pub fn set_style(context: &egui::Context) {
    context.set_theme(Theme::Dark);
    context.global_style_mut(|style| {
        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill) = (colours::PANEL, colours::PANEL);
        visuals.extreme_bg_color = colours::BACKGROUND;
        visuals.widgets.noninteractive.fg_stroke.color = egui::Color32::from_gray(190);
        let (widgets, fill) =
            (&mut visuals.widgets, colours::PANEL.lerp_to_gamma(colours::WALL, 0.45));
        (widgets.inactive.bg_fill, widgets.inactive.weak_bg_fill) = (fill, fill);
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing.y = 3.0;
    });
}

impl<const D: usize> Viewer<D>
where
    Dim<D>: Dimension<D>,
{
    /// Starts a scenario.
    pub fn new(source: Source) -> Result<Self, FileError> {
        let (input, scene, routes) = Default::default();
        Ok(Self { session: Session::new(source)?, input, scene, routes, rect: None })
    }

    /// Takes the frame's input, steps, and draws; the agents only if there is a `gpu`. It returns
    /// the scenario that the user chose to see instead, if any.
    pub fn show(&mut self, ui: &mut Ui, gpu: Option<Gpu>) -> Option<Result<Source, FileError>> {
        // Asked before the panel is, whose menu closes at the very click that must be ignored.
        let (covered, typing) =
            (egui::Popup::is_any_open(ui.ctx()), ui.ctx().egui_wants_keyboard_input());
        let panel = Panel::left("controls").resizable(false).exact_size(290.0);
        let chosen = panel.show(ui, |ui| panel::show(ui, &mut self.session)).inner;
        Panel::bottom("status").show(ui, |ui| status::show(ui, &self.session, self.input.pointer));

        let rect = ui.available_rect_before_wrap();
        self.resize(rect);
        self.take_input(ui, rect, covered, typing);
        self.session.advance(ui.input(|input| input.stable_dt), self.input.pointer);

        let inspection = match *self.session.selection.ids() {
            [id] => Inspection::of(self.session.sight(), id, &mut self.routes),
            _ => None,
        };
        let painter = ui.painter_at(rect);
        self.scene.paint(&painter, &self.session, &self.input, inspection.as_ref(), gpu);
        inspection.iter().for_each(|inspection| inspector::show(ui, rect, inspection));
        if !self.session.playback.paused || chosen.is_some() {
            ui.ctx().request_repaint();
        }
        chosen.map(|name| Source::open(name, self.session.source.execution.clone()))
    }

    fn resize(&mut self, rect: egui::Rect) {
        let Session { camera, survey, .. } = &mut self.session;
        camera.size = vec2(rect.width(), rect.height()).max(vec2(1.0, 1.0));
        if self.rect.replace(rect) != Some(rect) && camera.follows {
            camera.follow(survey, f32::INFINITY);
        }
    }

    fn take_input(&mut self, ui: &Ui, scene: egui::Rect, covered: bool, typing: bool) {
        let (events, keys, seconds) =
            ui.input(|input| (input.events.clone(), input.keys_down.clone(), input.stable_dt));
        for event in &events {
            let (tool, has_selection) =
                (self.session.tool, !self.session.selection.ids().is_empty());
            let now = Situation { scene, flat: D == 2, tool, has_selection, covered, typing };
            if let Some(command) = self.input.take(event, now) {
                self.session.apply(command);
                if matches!(command, Command::Build(_) | Command::Clear(_)) {
                    self.routes = Routes::default();
                }
                // The panels were drawn before this.
                ui.ctx().request_repaint();
            }
        }
        let held = |key| f32::from(keys.contains(&key) && !typing);
        let way = vec2(
            held(Key::ArrowLeft) - held(Key::ArrowRight),
            held(Key::ArrowUp) - held(Key::ArrowDown),
        );
        if way.length() > 0.0 {
            self.session.apply(Command::Pan(way * PAN_SPEED * seconds.min(0.1)));
            ui.ctx().request_repaint();
        }
    }

    /// Takes one step, whether or not it is due.
    pub fn step(&mut self) {
        self.session.step();
    }

    /// The window's title.
    pub fn title(&self) -> String {
        status::title(&self.session)
    }

    /// Shows an error in the status line.
    pub fn report(&mut self, error: FileError) {
        self.session.report(Err(error.into()));
    }
}
