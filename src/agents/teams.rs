//! Who is on whose side.

use std::collections::BTreeSet;

use crate::codec::record;

/// Different teams are hostile unless they are allied.
#[derive(Debug, Clone, Default)]
pub(crate) struct Teams {
    /// Each pair has its lower team first.
    allied: BTreeSet<(u32, u32)>,
}

record!([] Teams { allied });

impl Teams {
    pub fn set_allied(&mut self, a: u32, b: u32, allied: bool) {
        let pair = (a.min(b), a.max(b));
        match allied {
            true => self.allied.insert(pair),
            false => self.allied.remove(&pair),
        };
    }

    #[inline]
    pub fn hostile(&self, a: u32, b: u32) -> bool {
        a != b && !self.allied.contains(&(a.min(b), a.max(b)))
    }
}
