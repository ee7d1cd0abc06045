//! One word of flags for each unit: what others need to know of it, and which stages it needs.
//! What only one stage needs belongs in that stage's own columns.

use bytemuck::{Pod, Zeroable};

use crate::codec::wrapper;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Status(pub u32);

flags!(Status);
wrapper!([] Status);

impl Status {
    /// Orders, and not the flock rules, decide its motion.
    pub const LED: Self = Self(1);
    /// It is on its way somewhere.
    pub const GOING: Self = Self(1 << 1);
    pub const HOLDING: Self = Self(1 << 2);
    /// The host gives its velocity.
    pub const DRIVEN: Self = Self(1 << 3);
    /// It has caught up with its target.
    pub const ENGAGED: Self = Self(1 << 4);
    pub const CHASING: Self = Self(1 << 5);
    /// Its order has it look for targets.
    pub const HUNTING: Self = Self(1 << 6);
    /// Its order names what it attacks.
    pub const ASSIGNED: Self = Self(1 << 20);
    /// Its order names whom it follows.
    pub const ESCORTING: Self = Self(1 << 21);
    /// It keeps its place in a formation that is on the move.
    pub const MARCHING: Self = Self(1 << 22);
    /// The flags so far, which follow from what it is doing.
    pub const OF_DUTY: Self =
        Self(((1 << 7) - 1) | Self::ASSIGNED.0 | Self::ESCORTING.0 | Self::MARCHING.0);

    // Navigation sets these.
    /// It has nothing to decide for a while, so it is moved a register's worth at a time.
    pub const CRUISING: Self = Self(1 << 8);
    /// It goes by the chart of its flow.
    pub const CHARTED: Self = Self(1 << 9);

    /// By that chart, it is on the ground where its crowd gathers.
    pub const HOME: Self = Self(1 << 7);
    pub const OF_CHART: Self = Self(Self::CHARTED.0 | Self::HOME.0);

    // Locomotion sets these, with the host.
    /// It is driving straight on, to get its goal out of its turning circle.
    pub const CLEARING: Self = Self(1 << 10);
    /// It has a [`Scale`](super::Scale) of its own.
    pub const SCALED: Self = Self(1 << 11);
    pub const KNOCKED: Self = Self(1 << 12);

    // These decide who sleeps.
    /// It is at rest, and is skipped until it is touched, ordered or edited.
    pub const ASLEEP: Self = Self(1 << 13);
    /// It moved in the last step, or was disturbed just before. It wakes those near it.
    pub const MOVED: Self = Self(1 << 14);
    /// It has been pushed or edited since it last took a step.
    pub const DISTURBED: Self = Self(1 << 15);

    // Lock-on sets these, with the host.
    pub const UNTARGETABLE: Self = Self(1 << 16);
    pub const AUTO_LOCK: Self = Self(1 << 17);
    pub const LOCKED: Self = Self(1 << 18);
    /// It has lost the target that it was chasing, earlier in this step.
    pub const LOST: Self = Self(1 << 19);

    // These follow from its kind.
    /// It never gives way.
    pub const FIRM: Self = Self(1 << 24);
    /// The collision layers of its body. Without a body it has none.
    pub const LAYERS: Self = Self(0x7f << 25);
    pub const OF_KIND: Self = Self(Self::FIRM.0 | Self::LAYERS.0);

    /// The unit stages step it, unless it is asleep.
    pub const STEPPED: Self = Self(Self::LED.0 | Self::LAYERS.0 | Self::KNOCKED.0);
    /// It locks targets by itself.
    pub const ACQUIRES: Self = Self(Self::AUTO_LOCK.0 | Self::HUNTING.0);
    /// Its order has to do with targets.
    pub const ARMED: Self =
        Self(Self::CHASING.0 | Self::HUNTING.0 | Self::ASSIGNED.0 | Self::HOLDING.0);
    /// It does not step aside, even for a friend.
    pub const UNYIELDING: Self =
        Self(Self::HOLDING.0 | Self::DRIVEN.0 | Self::ENGAGED.0 | Self::FIRM.0);

    /// Whether, standing, it makes way for a friend. One that is on its way and stands because of its
    /// scale is stunned.
    #[inline]
    pub fn steps_aside(self) -> bool {
        !(self.has(Self::UNYIELDING) || (self.has(Self::GOING) && self.has(Self::SCALED)))
    }

    pub fn layers(layers: u32) -> Self {
        Self(layers << 25)
    }
}
