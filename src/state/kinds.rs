//! Adding and replacing kinds.

use super::State;
use crate::agents::{Context, Formulas, Kind, Tuning};
use crate::error::{Error, Result};
use crate::limits;

impl<const D: usize> State<D> {
    pub fn check_kind(&self, kind: &Kind<D>) -> Result<()> {
        let answered = kind.boids.iter().flat_map(|rules| &rules.reactions);
        let targets = kind.lock.iter().flat_map(|lock| &lock.targets).flatten();
        let mut named =
            answered.map(|reaction| &reaction.kind).chain(targets).chain(kind.flocks_with());
        if let Some(unknown) = named.find(|kind| kind.index() >= self.kinds.len()) {
            return Err(Error::UnknownKind { kind: unknown.index() });
        }
        kind.check(self.settings.dt, &self.space)
    }

    /// Adds a kind at the next `index`, or replaces the one there.
    pub fn put_kind(&mut self, index: usize, kind: Kind<D>) -> Result<()> {
        self.check_kind(&kind)?;
        if index >= limits::KINDS {
            let remedy = format!("a world holds at most {} kinds", limits::KINDS);
            return Err(Error::invalid("kind", "one too many", remedy));
        }
        let values = self.values_with(kind.values.iter().map(|(name, _)| name))?;
        let compiled = self.compile_for(index, &kind, &values, true)?;
        let invalidation = self.level.admit(index, &kind)?;
        self.invalidate(invalidation);
        self.set_value_names(values);
        let tuning = Tuning::new(&kind, self.settings.dt, &self.space);
        if index < self.kinds.len() {
            (self.kinds[index], self.tunings[index]) = (kind, tuning);
        } else {
            self.kinds.push(kind);
            self.tunings.push(tuning);
            self.populations.push(0);
        }
        compiled.into_iter().for_each(|(index, formulas)| self.tunings[index].formulas = formulas);
        Ok(())
    }

    /// The names of the world's values, and then those of `more` that are new.
    pub fn values_with<'a>(&self, more: impl Iterator<Item = &'a String>) -> Result<Vec<String>> {
        let mut values = self.values.clone();
        for name in more {
            values.extend((!values.contains(name)).then(|| name.clone()));
            if values.len() > limits::VALUES {
                let remedy = format!(
                    "a world has at most {} names, with those that its kinds once had",
                    limits::VALUES
                );
                return Err(Error::invalid("values", "one too many", remedy));
            }
        }
        Ok(values)
    }

    pub fn set_value_names(&mut self, values: Vec<String>) {
        let rows = self.agents.rows.len();
        self.agents.rows.values.provide(values.len(), rows);
        self.values = values;
    }

    /// The formulas of a `kind` that is to be at `index`. Formulas may name kinds, so with a new name
    /// those of the others are compiled again too.
    pub(super) fn compile_for(
        &self,
        index: usize,
        kind: &Kind<D>,
        values: &[String],
        is_strict: bool,
    ) -> Result<Vec<(usize, Formulas)>> {
        let is_renamed = self.kinds.get(index).is_some_and(|old| old.name != kind.name);
        let others = self
            .kinds
            .iter()
            .enumerate()
            .take_while(|_| is_renamed)
            .filter(|&(other, _)| other != index);
        let due = [(index, kind)].into_iter().chain(others);
        let due =
            Vec::from_iter(due.filter(|(_, kind)| kind.values.len() + kind.formulas.len() > 0));
        if due.is_empty() {
            return Ok(Vec::new());
        }
        let mut kinds = Vec::from_iter(self.kinds.iter().map(|kind| kind.name.as_str()));
        kinds.splice(index..kinds.len().min(index + 1), [kind.name.as_str()]);
        let context =
            Context { space: &self.space, dt: self.settings.dt, values, kinds: &kinds, is_strict };
        due.into_iter()
            .map(|(index, kind)| Ok((index, Formulas::compile(kind, context)?)))
            .collect()
    }
}
