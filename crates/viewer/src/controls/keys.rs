//! The keyboard.

use eframe::egui::{Key, KeyboardShortcut, Modifiers};
use throng::Cycle;

use super::{Aimed, Command, Tool, UnitCommand};
use crate::view::Overlay;

const PLAIN: &[(Key, Command)] = &[
    (Key::Space, Command::Pause),
    (Key::Period, Command::Step),
    (Key::Minus, Command::Slower),
    (Key::Plus, Command::Faster),
    (Key::Equals, Command::Faster),
    (Key::R, Command::Reset),
    (Key::F, Command::Fit),
    (Key::T, Command::Track),
    (Key::Escape, Command::Cancel),
    (Key::S, Command::Units(UnitCommand::Stop)),
    (Key::H, Command::Units(UnitCommand::Hold)),
    (Key::G, Command::Units(UnitCommand::Resume)),
    (Key::A, Command::Take(Tool::Order(Aimed::Attack))),
    (Key::M, Command::Take(Tool::Order(Aimed::Move))),
    (Key::P, Command::Take(Tool::Order(Aimed::Patrol))),
    (Key::W, Command::March),
    (Key::L, Command::Units(UnitCommand::Lock)),
    (Key::Q, Command::Units(UnitCommand::Cycle(Cycle::Left))),
    (Key::E, Command::Units(UnitCommand::Cycle(Cycle::Right))),
    (Key::V, Command::NextFormation),
    (Key::B, Command::Take(Tool::Build)),
    (Key::X, Command::Take(Tool::Clear)),
    (Key::C, Command::FollowCursor),
    (Key::F1, Command::Show(Overlay::Tiles)),
    (Key::F2, Command::Show(Overlay::FlowFields)),
    (Key::F3, Command::Show(Overlay::Contacts)),
    (Key::F4, Command::Show(Overlay::Sleepers)),
    (Key::F5, Command::Show(Overlay::Trails)),
    (Key::F6, Command::Show(Overlay::CrowdCosts)),
];

const WITH_CONTROL: &[(Key, Command)] =
    &[(Key::A, Command::SelectAll), (Key::S, Command::SaveScenario), (Key::D, Command::SaveWorld)];

/// What a key asks for. A held key repeats only a step.
pub fn command(key: Key, modifiers: Modifiers, repeat: bool) -> Option<Command> {
    let (table, group): (_, fn(u8) -> Command) = match modifiers.command {
        true => (WITH_CONTROL, Command::StoreGroup),
        false => (PLAIN, Command::RecallGroup),
    };
    let bound = table.iter().find(|(bound, _)| *bound == key).map(|&(_, command)| command);
    let command = bound.or(key.name().parse().ok().map(group));
    command.filter(|&command| !repeat || command == Command::Step)
}

/// The key for a command, if it has one.
pub fn shortcut(command: Command) -> Option<KeyboardShortcut> {
    let tables = [(Modifiers::NONE, PLAIN), (Modifiers::COMMAND, WITH_CONTROL)];
    tables.into_iter().find_map(|(modifiers, table)| {
        let (key, _) = table.iter().find(|(_, bound)| *bound == command)?;
        Some(KeyboardShortcut::new(modifiers, *key))
    })
}
