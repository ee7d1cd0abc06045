//! Whole worlds as bytes.

mod agents;
mod contents;
mod difference;
mod envelope;

pub use self::difference::Difference;
pub use self::envelope::Save;
use super::{Execution, World};
use crate::agents::{KindId, SharedRule};
use crate::codec::{Fault, Reader, Writer};
use crate::error::{Error, Result};
use crate::math::{Dim, Dimension};

/// Gives the custom rule that a kind had under a name.
type Rules<'a, const D: usize> = &'a mut dyn FnMut(KindId, &str) -> Option<SharedRule<D>>;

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
        self.save_with(&|out| out.item(|cbor| cbor.null()))
    }

    /// `run` writes what a scenario still has to do.
    pub(crate) fn save_with(&self, run: &dyn Fn(&mut Writer)) -> Save {
        Save::seal(D, self.steps(), &|out| {
            out.key("world");
            contents::write(&self.settings, &self.state, out);
            out.key("run");
            run(out);
        })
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
        Ok(Self::load_and_then(save, execution, &mut rules, |input| Ok(input.cbor.skip()?))?.0)
    }

    /// `run` reads what [`Self::save_with`] added.
    pub(crate) fn load_and_then<R>(
        save: &Save,
        execution: Execution,
        rules: Rules<'_, D>,
        run: impl FnOnce(&mut Reader<'_>) -> Result<R, Fault>,
    ) -> Result<(Self, R)> {
        if save.dimensions() != D {
            let remedy = format!("the save holds a world of {} dimensions", save.dimensions());
            return Err(Error::invalid("dimensions", D, remedy));
        }
        let mut input = save.contents();
        let mut world = input.field_with("world", contents::read::<D>)?;
        let run = input.field_with("run", run)?;
        world.supply(rules)?;
        world.pipeline = execution.start()?;
        Ok((world, run))
    }

    fn supply(&mut self, rules: Rules<'_, D>) -> Result<()> {
        let state = &mut self.state;
        for ((kind, tuning), index) in
            state.kinds.iter_mut().zip(&mut state.tunings).zip(0..=u16::MAX)
        {
            for saved in &mut kind.rules {
                let given =
                    rules(KindId(index), &saved.name).filter(|given| given.range == saved.range);
                *saved = given.ok_or_else(|| {
                    let remedy = format!(
                        "kind {index} has the custom rule {:?} with a range of {}, which a Rust program must give to `load_with_rules`",
                        saved.name, saved.range
                    );
                    Error::invalid("rules", "incomplete", remedy)
                })?;
            }
            tuning.rules.clone_from(&kind.rules);
        }
        Ok(())
    }
}
