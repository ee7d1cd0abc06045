//! Everything that a key, the pointer or a button can ask for.

use throng::Cycle;
use throng::glam::Vec2;

use crate::view::Overlay;

/// Places are screen points, from the scene's top left corner.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Command {
    Pause,
    Step,
    Slower,
    Faster,
    Reset,

    Pan(Vec2),
    Orbit(Vec2),
    Zoom {
        factor: f32,
        at: Vec2,
    },
    Fit,
    Track,

    Pick {
        at: Vec2,
        add: bool,
    },
    SelectBox {
        corners: [Vec2; 2],
        add: bool,
    },
    SelectAll,
    StoreGroup(u8),
    RecallGroup(u8),
    /// Puts down the tool in hand, or else lets go of the selection.
    Cancel,

    /// Moves the selection, attacks the enemy there, follows the friend or walks up to the building. The
    /// ranks face `toward`.
    Send {
        to: Vec2,
        toward: Option<Vec2>,
        queue: bool,
    },
    /// Gives the order that was waiting for a click. With `queue`, the next click gives another.
    Aim {
        order: Aimed,
        at: Vec2,
        queue: bool,
    },
    Units(UnitCommand),
    NextFormation,
    March,

    Take(Tool),
    Build([Vec2; 2]),
    Clear([Vec2; 2]),
    FollowCursor,

    Show(Overlay),
    SaveScenario,
    SaveWorld,
}

/// For the selected agents.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum UnitCommand {
    Stop,
    Hold,
    Resume,
    Lock,
    Cycle(Cycle),
}

/// What the left button does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Tool {
    #[default]
    Select,
    Build,
    Clear,
    Order(Aimed),
}

/// An order that takes a key and then a click.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Aimed {
    Move,
    Attack,
    Patrol,
}
