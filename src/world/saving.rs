//! Saving and loading a world.

use super::{Execution, World};
use crate::agents::{KindId, SharedRule, supply_rules};
use crate::error::Result;
use crate::math::{Dim, Dimension};
use crate::save::Save;
use crate::state::State;

/// Gives the custom rule that a kind had under a name.
pub(crate) type Rules<'a, const D: usize> =
    &'a mut dyn FnMut(KindId, &str) -> Option<SharedRule<D>>;

impl<const D: usize> World<D> {
    /// Everything in the world, as bytes. Worlds that were given the same calls have the same
    /// bytes, whatever their [`Execution`].
    ///
    /// ```
    /// use throng::{Execution, Save, Settings, World2};
    ///
    /// let world = World2::new(Settings::new().seed(7))?;
    /// let bytes = world.save().as_bytes().to_vec();
    ///
    /// let loaded = World2::load(&Save::from_bytes(bytes)?, Execution::new())?;
    /// assert_eq!(loaded.state_hash(), world.state_hash());
    /// # Ok::<(), throng::Error>(())
    /// ```
    pub fn save(&self) -> Save {
        Save::new(&self.state, self.steps(), &None)
    }
}

impl<const D: usize> World<D>
where
    Dim<D>: Dimension<D>,
{
    /// The world that a save holds. It goes on exactly as the saved one would have.
    pub fn load(save: &Save, execution: Execution) -> Result<Self> {
        Self::load_with_rules(save, execution, |_, _| None)
    }

    /// As [`load`](Self::load), for a world with custom rules. A save keeps their names and
    /// memories but not their code, so `rules` is asked for each by its kind and its name.
    pub fn load_with_rules(
        save: &Save,
        execution: Execution,
        mut rules: impl FnMut(KindId, &str) -> Option<SharedRule<D>>,
    ) -> Result<Self> {
        let mut state = save.contents()?.state;
        supply(&mut state, &mut rules)?;
        Self::of(state, execution)
    }
}

/// Gives the kinds of a state that has been loaded the code of their custom rules.
pub(crate) fn supply<const D: usize>(state: &mut State<D>, rules: Rules<'_, D>) -> Result<()> {
    for ((kind, tuning), index) in state.kinds.iter_mut().zip(&mut state.tunings).zip(0..=u16::MAX)
    {
        supply_rules(&mut kind.rules, |name| rules(KindId(index), name))?;
        tuning.rules.clone_from(&kind.rules);
    }
    Ok(())
}
