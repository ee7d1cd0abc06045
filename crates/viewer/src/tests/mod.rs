//! The viewer with no window: a user's events go in, and the world and the marks are read back.

mod camera;
mod orders;
mod playback;
mod seeing;
mod tuning;

use eframe::egui::{self, Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect};
use throng::formats::Scenario;
use throng::glam::{Vec2, Vec3, vec3};
use throng::{AgentId, Dim, Dimension, Execution, World};

use crate::controls::{Notice, Session};
use crate::space::solid;
use crate::{Source, Viewer};

const LEFT: PointerButton = PointerButton::Primary;
const RIGHT: PointerButton = PointerButton::Secondary;

/// Agents 0 to 3 of one team face agents 4 to 6 of another, on an open map.
const SKIRMISH: &str = "
    world.map = { size = [40, 30], rocks = 0 }
    kind.soldier = { radius = 0.5, max_speed = 10, max_accel = 40, lock = { range = 30, half_angle = 60 } }
    spawn = [
        { at = [[5, 12], [5, 15], [8, 12], [8, 15]] },
        { at = [[30, 22], [30, 15], [30, 8]], team = 1 },
    ]";

/// Somebody at a viewer that starts paused.
struct User<const D: usize> {
    viewer: Viewer<D>,
    context: egui::Context,
    modifiers: Modifiers,
    folder: tempfile::TempDir,
}

impl<const D: usize> User<D>
where
    Dim<D>: Dimension<D>,
{
    fn of(text: &str) -> Self {
        Self::new(Scenario::parse("test", text).unwrap())
    }

    fn built_in(name: &str, agents: usize) -> Self {
        let mut scenario = Scenario::open(name).unwrap();
        scenario.scale_to(agents);
        Self::new(scenario)
    }

    fn new(scenario: Scenario) -> Self {
        let (folder, execution) = (tempfile::tempdir().unwrap(), Execution::new().threads(1));
        let source = Source {
            name: "test".into(),
            scenario,
            execution,
            paused: true,
            folder: folder.path().into(),
        };
        let (context, modifiers) = Default::default();
        let mut user = Self { viewer: Viewer::new(source).unwrap(), context, modifiers, folder };
        // The panels find their sizes in the first frame.
        user.frame([]);
        user.frame([]);
        user
    }

    fn session(&mut self) -> &mut Session<D> {
        &mut self.viewer.session
    }

    fn world(&self) -> &World<D> {
        self.viewer.session.world()
    }

    fn id(&self, number: u64) -> AgentId {
        self.world().agents().nth(number as usize).unwrap().id()
    }

    fn position(&self, number: u64) -> Vec3 {
        solid(self.world().agent(self.id(number)).unwrap().position())
    }

    fn selected(&self) -> Vec<u64> {
        self.viewer.session.selection.ids().iter().map(|id| id.number()).collect()
    }

    fn refusal(&self) -> &str {
        match &self.viewer.session.notice {
            Some(Notice::Refused(text)) => text,
            other => panic!("nothing was refused: {other:?}"),
        }
    }

    fn frame(&mut self, events: impl IntoIterator<Item = Event>) {
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, egui::vec2(1280.0, 800.0)));
        let input =
            RawInput { screen_rect, events: events.into_iter().collect(), ..RawInput::default() };
        self.context.run_ui(input, |ui| drop(self.viewer.show(ui, None))).textures_delta.clear();
    }

    fn steps(&mut self, count: usize) {
        (0..count).for_each(|_| self.viewer.step());
    }

    /// Holds modifiers down for the next key or drag.
    fn with(&mut self, modifiers: Modifiers) -> &mut Self {
        self.modifiers = modifiers;
        self
    }

    fn key(&mut self, key: Key) {
        let modifiers = std::mem::take(&mut self.modifiers);
        let event =
            |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        self.frame([event(true), event(false)]);
    }

    /// Where a point of the world is in the window.
    fn pos(&self, point: Vec3) -> Pos2 {
        let at: Vec2 = self.viewer.session.camera.project(point).unwrap();
        self.viewer.rect.unwrap().min + at.to_array().into()
    }

    fn drag_between(&mut self, button: PointerButton, from: Pos2, to: Pos2) {
        let modifiers = std::mem::take(&mut self.modifiers);
        let event = |pos, pressed| Event::PointerButton { pos, button, pressed, modifiers };
        self.frame([
            Event::PointerMoved(from),
            event(from, true),
            Event::PointerMoved(to),
            event(to, false),
        ]);
    }

    fn drag(&mut self, button: PointerButton, from: [f32; 2], to: [f32; 2]) {
        self.drag_between(button, self.pos(solid(from)), self.pos(solid(to)));
    }

    fn click(&mut self, button: PointerButton, at: [f32; 2]) {
        self.drag(button, at, at);
    }
}

#[track_caller]
fn assert_near(point: Vec3, [x, y]: [f32; 2], within: f32) {
    assert!(point.distance(vec3(x, y, 0.0)) <= within, "{point} is not near {x}, {y}");
}
