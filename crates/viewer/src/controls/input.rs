//! From events to commands. Events are taken one by one, so a slow frame loses no click or drag.

use eframe::egui::{Event, MouseWheelUnit, PointerButton, Pos2, Rect};
use throng::glam::{Vec2, vec2};

use super::{Command, Tool, keys};

/// A press that moves less than this is a click.
const CLICK: f32 = 5.0;

/// A right drag must be this long to give a facing, since players click on the move.
const FACING: f32 = 25.0;

/// The turn of the wheel, in points, that doubles the scale. A notch is 40.
const DOUBLING: f32 = 160.0;

/// What decides the meaning of an event.
#[derive(Clone, Copy)]
pub struct Situation {
    pub scene: Rect,
    pub flat: bool,
    pub tool: Tool,
    pub has_selection: bool,
    /// Whether a menu is open over the scene.
    pub covered: bool,
    /// Whether a field of the panel has the keyboard.
    pub typing: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Gesture {
    Pan,
    Orbit,
    Send,
    Use(Tool),
}

#[derive(Debug, Clone, Copy)]
pub struct Drag {
    pub gesture: Gesture,
    pub from: Vec2,
    pub to: Vec2,
    button: PointerButton,
    moved: bool,
}

#[derive(Default)]
pub struct Input {
    /// Where the pointer is, while it is over the scene.
    pub pointer: Option<Vec2>,
    pub drag: Option<Drag>,
}

impl Input {
    pub fn take(&mut self, event: &Event, now: Situation) -> Option<Command> {
        let pointer = self.pointer.filter(|_| !now.covered);
        match *event {
            Event::Key { key, pressed: true, repeat, modifiers, .. } if !now.typing => {
                let command = keys::command(key, modifiers, repeat)?;
                // Escape first abandons a drag.
                (command != Command::Cancel || self.drag.take().is_none()).then_some(command)
            }
            Event::PointerMoved(to) => self.move_to(to, now.scene),
            Event::PointerGone => {
                self.pointer = None;
                None
            }
            Event::PointerButton { button, pressed: true, modifiers, .. } => {
                let gesture = match (button, now.tool) {
                    (PointerButton::Primary, Tool::Select) if !now.flat && !modifiers.shift => {
                        Gesture::Orbit
                    }
                    (PointerButton::Primary, tool) => Gesture::Use(tool),
                    (PointerButton::Secondary, Tool::Order(_)) => return Some(Command::Cancel),
                    (PointerButton::Secondary, _) if now.has_selection => Gesture::Send,
                    _ => Gesture::Pan,
                };
                self.drag =
                    pointer.map(|from| Drag { gesture, from, to: from, button, moved: false });
                None
            }
            Event::PointerButton { button, modifiers, .. } => {
                self.drag.take_if(|drag| drag.button == button)?.finish(modifiers.shift)
            }
            Event::MouseWheel { unit, delta, .. } => {
                let points = if unit == MouseWheelUnit::Point { delta.y } else { 40.0 * delta.y };
                Some(Command::Zoom { factor: (points / DOUBLING).exp2(), at: pointer? })
            }
            Event::Zoom(factor) => Some(Command::Zoom { factor, at: pointer? }),
            _ => None,
        }
    }

    fn move_to(&mut self, position: Pos2, scene: Rect) -> Option<Command> {
        let to = vec2(position.x - scene.min.x, position.y - scene.min.y);
        self.pointer = scene.contains(position).then_some(to);
        let drag = self.drag.as_mut()?;
        drag.moved |= drag.from.distance(to) >= CLICK;
        let by = to - std::mem::replace(drag.moved.then_some(&mut drag.to)?, to);
        match drag.gesture {
            Gesture::Pan => Some(Command::Pan(by)),
            Gesture::Orbit => Some(Command::Orbit(by)),
            _ => None,
        }
    }
}

impl Drag {
    /// The point that a right drag has the ranks face.
    pub fn toward(self) -> Option<Vec2> {
        Some(self.to).filter(|to| to.distance(self.from) >= FACING)
    }

    fn finish(self, shift: bool) -> Option<Command> {
        let corners = [self.from, self.to];
        Some(match self.gesture {
            Gesture::Orbit | Gesture::Use(Tool::Select) if !self.moved => {
                Command::Pick { at: self.from, add: shift }
            }
            Gesture::Use(Tool::Select) => Command::SelectBox { corners, add: shift },
            Gesture::Use(Tool::Build) => Command::Build(corners),
            Gesture::Use(Tool::Clear) => Command::Clear(corners),
            Gesture::Use(Tool::Order(order)) => Command::Aim { order, at: self.from, queue: shift },
            Gesture::Send => Command::Send { to: self.from, toward: self.toward(), queue: shift },
            Gesture::Pan | Gesture::Orbit => return None,
        })
    }
}
