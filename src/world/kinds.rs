//! Adding, reading and replacing kinds.

use super::{Command, World};
use crate::agents::{Kind, KindId};
use crate::error::{Error, Result};
use crate::exec::{Call, StandardFloats};

impl<const D: usize> World<D> {
    /// Adds a kind of agent.
    pub fn add_kind(&mut self, kind: Kind<D>) -> Result<KindId> {
        let _floats = StandardFloats::set();
        let index = self.state.kinds.len();
        self.state.put_kind(index, kind)?;
        self.note(|world| Command::AddKind { kind: world.state.kinds[index].clone().into() });
        Ok(KindId(index as u16))
    }

    /// The settings of a kind.
    pub fn kind(&self, id: KindId) -> Result<&Kind<D>> {
        self.state.kinds.get(id.index()).ok_or(Error::UnknownKind { kind: id.index() })
    }

    /// The id of the kind with this [`index`](KindId::index).
    pub fn kind_id(&self, index: usize) -> Result<KindId> {
        let known = index < self.state.kinds.len();
        known.then_some(KindId(index as u16)).ok_or(Error::UnknownKind { kind: index })
    }

    /// Every kind, in the order they were added.
    pub fn kinds(&self) -> impl ExactSizeIterator<Item = (KindId, &Kind<D>)> {
        self.state.kinds.iter().enumerate().map(|(index, kind)| (KindId(index as u16), kind))
    }

    /// Replaces the settings of a kind. Its agents follow them from the next step. They keep the
    /// values that it still has, and start those that it gains afresh.
    pub fn replace_kind(&mut self, id: KindId, kind: Kind<D>) -> Result<()> {
        let _call = self.begin(Call::Edits);
        self.kind(id)?;
        let state = &mut self.state;
        let had = Vec::from_iter(state.tunings[id.index()].formulas.columns());
        let rules = state.tunings[id.index()].rules.clone();
        state.put_kind(id.index(), kind)?;
        let rows = Vec::from_iter(state.agents.rows.of_kind(id.index()).map(|row| row as usize));
        rows.iter().for_each(|&row| state.forget_memories(row, &rules));
        if state.tunings[id.index()].formulas.columns().ne(had.iter().copied()) {
            self.pipeline.give_first_values(state, rows.iter().copied(), &had);
        }
        if state.agents.has_units() || state.kinds[id.index()].radius > 0.0 {
            rows.into_iter().for_each(|row| self.evict_row(row, None));
        }
        self.note(|world| Command::ReplaceKind {
            id,
            kind: world.state.kinds[id.index()].clone().into(),
        });
        Ok(())
    }
}
