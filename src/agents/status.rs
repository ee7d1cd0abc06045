//! One word of flags an agent: what others need to know of it, and which passes it needs.

use std::ops::BitOr;

use bytemuck::{Pod, Zeroable};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Status(pub u32);

impl Status {
    pub const NONE: Self = Self(0);

    /// Orders, and not the flock rules, decide its motion.
    pub const LED: Self = Self(1);
    /// It is on its way somewhere.
    pub const GOING: Self = Self(1 << 1);
    pub const HOLDING: Self = Self(1 << 2);
    /// The host gives its velocity.
    pub const DRIVEN: Self = Self(1 << 3);
    /// It has caught up with its target.
    pub const ENGAGED: Self = Self(1 << 4);
    /// It is at rest, and is skipped until it is touched, ordered or edited.
    pub const ASLEEP: Self = Self(1 << 5);
    /// It moved in the last step, or was disturbed just before. It wakes those near it.
    pub const MOVED: Self = Self(1 << 6);

    /// It is against a body that lies toward its goal.
    pub const BLOCKED: Self = Self(1 << 7);
    /// It is against a body that is itself on its way.
    pub const IN_TRAFFIC: Self = Self(1 << 8);
    /// It is against a body that has settled at the same goal, and nearer to it.
    pub const AT_CROWD: Self = Self(1 << 9);
    /// It is against a body that covers its goal and will not give way.
    pub const GOAL_TAKEN: Self = Self(1 << 10);

    /// A wall changed its last step.
    pub const WALLED: Self = Self(1 << 11);
    /// It is against one that has the right of way, or one ahead that is backing away.
    pub const OUTRANKED: Self = Self(1 << 12);
    /// All that it learnt from the last step.
    pub const FELT: Self = Self((1 << 13) - (1 << 7));

    /// It is backing away from oncoming traffic.
    pub const RETREATING: Self = Self(1 << 13);
    /// It has made no progress for long enough to give way to oncoming traffic.
    pub const DEADLOCKED: Self = Self(1 << 14);
    /// It is working its way round bodies that stand.
    pub const SKIRTING: Self = Self(1 << 15);
    /// It has nothing to decide for a while, so it is moved a register's worth at a time.
    pub const CRUISING: Self = Self(1 << 16);
    pub const CHASING: Self = Self(1 << 17);
    /// The flags so far, which each step of a unit sets afresh.
    pub const OF_STEP: Self = Self((1 << 18) - 1);

    pub const UNTARGETABLE: Self = Self(1 << 18);
    pub const AUTO_LOCK: Self = Self(1 << 19);
    pub const LOCKED: Self = Self(1 << 20);
    /// It has a [`Scale`](super::Scale) of its own.
    pub const SCALED: Self = Self(1 << 21);
    pub const KNOCKED: Self = Self(1 << 22);
    /// It has been pushed or edited since it last took a step.
    pub const DISTURBED: Self = Self(1 << 23);
    /// Its kind never gives way.
    pub const FIRM: Self = Self(1 << 24);
    /// The collision layers of its body. Without a body it has none.
    pub const LAYERS: Self = Self(0x7f << 25);

    /// The unit passes step it, unless it is asleep.
    pub const STEPPED: Self = Self(Self::LED.0 | Self::LAYERS.0 | Self::KNOCKED.0);
    /// It does not step aside, even for a friend.
    pub const UNYIELDING: Self =
        Self(Self::HOLDING.0 | Self::DRIVEN.0 | Self::ENGAGED.0 | Self::FIRM.0);

    pub fn layers(layers: u32) -> Self {
        Self(layers << 25)
    }

    /// Whether any of `flags` is set.
    #[inline(always)]
    pub fn has(self, flags: Self) -> bool {
        self.0 & flags.0 != 0
    }

    /// Those of `flags` that are set.
    #[inline(always)]
    pub fn only(self, flags: Self) -> Self {
        Self(self.0 & flags.0)
    }

    #[inline(always)]
    pub fn with(self, flags: Self, on: bool) -> Self {
        Self(if on { self.0 | flags.0 } else { self.0 & !flags.0 })
    }
}

impl BitOr for Status {
    type Output = Self;
    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
