//! What a save holds of a scenario under way.

use super::Run;
use super::orders::{Action, Cue, Locking};
use super::spawns::Groups;
use crate::codec::{Stored, cases, record, require, wrapper};
use crate::formats::document::Place;
use crate::{Dim, Dimension, Execution, Result, Save, Terrain, World};

struct Script<const D: usize> {
    steps: u64,
    groups: Groups,
    cues: Vec<Cue<D>>,
}

wrapper!([] Terrain);
record!([const D: usize] Script<D> { steps, groups, cues } check |script| {
    require(script.cues.is_sorted_by_key(|cue| cue.step), "the cues are out of order")
});
record!([const D: usize] Cue<D> { step, group, action, source });
record!([] Place { file, line });
cases!([const D: usize] Action<D> {
    "edit" => Edit(corner, opposite, terrain),
    "give" => Give { order, queued },
    "lock" => Lock(how),
    "despawn" => Despawn,
});
cases!([] Locking { "best" => Best, "cycle" => Cycle(way), "off" => Off, "auto" => Auto });

impl<const D: usize> Run<D> {
    /// Saves the world, with the orders and edits that are still to come.
    /// [`World::load`] takes such a save too, and leaves those out.
    pub fn save(&self) -> Save {
        let mut cues = self.cues[self.first_pending()..].to_vec();
        for Place { file, .. } in cues.iter_mut().map(|cue| &mut cue.source) {
            // Saves are passed round, and the folders are the business of whoever made them.
            file.drain(..file.rfind(['/', '\\']).map_or(0, |last| last + 1));
        }
        let script = Script { steps: self.steps, groups: self.groups.clone(), cues };
        self.world.save_with(&|out| script.write(out))
    }

    /// Goes on from a save of a run, or of a world alone.
    pub fn resume(save: &Save, execution: Execution) -> Result<Self>
    where
        Dim<D>: Dimension<D>,
    {
        let (world, script) =
            World::load_and_then(save, execution, &mut |_, _| None, Option::read)?;
        Ok(match script {
            Some(Script { steps, groups, cues }) => Self { steps, groups, cues, ..world.into() },
            None => world.into(),
        })
    }
}
