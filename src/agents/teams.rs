//! Who is on whose side, and who is hidden from whom.

use std::collections::{BTreeMap, BTreeSet};

use super::AgentId;
use crate::codec::{record, wrapper};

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

    /// A team and its allies.
    #[inline]
    pub fn side_of(&self, team: u32) -> impl Iterator<Item = u32> {
        let pairs = self.allied.iter().filter(move |&&(a, b)| a == team || b == team);
        pairs.flat_map(|&(a, b)| [a, b]).chain([team])
    }
}

/// For each agent that some teams cannot see, those teams.
#[derive(Debug, Clone, Default)]
pub(crate) struct Hidden(BTreeMap<AgentId, Vec<u16>>);

wrapper!([] Hidden);

impl Hidden {
    pub fn set(&mut self, agent: AgentId, from: &[u16]) {
        match from.is_empty() {
            true => self.0.remove(&agent),
            false => {
                self.0.insert(agent, Vec::from_iter(BTreeSet::from_iter(from.iter().copied())))
            }
        };
    }

    pub fn teams(&self, agent: AgentId) -> &[u16] {
        self.0.get(&agent).map_or(&[], Vec::as_slice)
    }

    #[inline]
    pub fn hides(&self, agent: AgentId, from: u32) -> bool {
        self.teams(agent).contains(&(from as u16))
    }
}
