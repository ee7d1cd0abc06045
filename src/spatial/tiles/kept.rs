//! Keeping a block's candidates for a few steps.
//!
//! A search that reaches further by a *skin* holds until some two agents may have closed in by that
//! much. How far they may have is measured and not assumed, so no teleport or edit can be missed.

use std::slice::ChunksMut;

use crate::agents::{JOB, VectorColumn};
use crate::math::Point;
use crate::spatial::{BLOCK, Candidates, Reach, Scene};

const MOST_STEPS: usize = 6;

/// Room for the fastest agent to gain speed during the life of a list.
const SPARE: f32 = 1.03;

/// The memory for kept lists: this much for each agent, or the least if that is more.
const BYTES_AN_AGENT: usize = 128;
const LEAST_BYTES: usize = 64 << 20;

/// How far the agents have moved.
#[derive(Default)]
pub(super) struct Travel<const D: usize> {
    /// Where the rows were in the last step.
    pub places: VectorColumn<D>,
    /// The number of those rows, and the period of their world.
    shape: (usize, Point<D>),
    /// The sum of the longest move of each step, and the last few of those moves.
    distance: f64,
    moves: [f32; 4],
    steps: usize,
    /// Counts the times that the rows have become other rows.
    era: u64,
    /// One bit for each of the last steps: whether it began an era.
    resets: u8,
}

impl<const D: usize> Travel<D> {
    /// The next rows will have nothing to do with the last.
    pub fn forget(&mut self) {
        self.shape.0 = 0;
    }

    /// Takes note of the `longest` move from `places` to the `scene`.
    pub fn advance(&mut self, scene: Scene<'_, D>, longest: f32) {
        let shape = (scene.len, scene.space.period);
        let is_new = std::mem::replace(&mut self.shape, shape) != shape;
        self.steps = self.steps.wrapping_add(1);
        self.resets = self.resets << 1 | u8::from(is_new);
        if is_new {
            (self.era, self.distance) = (self.era + 1, 0.0);
        } else {
            self.distance += f64::from(longest);
            self.moves[self.steps % self.moves.len()] = longest;
        }
    }

    fn is_new(&self) -> bool {
        self.resets & 1 == 1
    }

    /// The skin for a search that the block with this `number` makes now, if it is worth keeping.
    /// Blocks take turns to run out, so that every step has its share of searches.
    fn skin(&self, number: usize, reach: f32, candidates: f32) -> Option<f32> {
        let closing = 2.0 * SPARE * self.moves.into_iter().fold(0.0, f32::max);
        // A period of `n` divides the cost of a search by `n`, and adds pairs in proportion to `n`, so the
        // best is a root of their ratio. A search has a cost for each tile, and one for each candidate.
        let ratio = (0.36 + 58.0 / candidates) * reach / closing;
        let period = ((ratio.sqrt() + 0.5) as usize).clamp(1, MOST_STEPS);
        let steps = period - 1 - self.steps.wrapping_add(number) % period;
        // Where agents come and go in most steps, nothing would be kept for long. And a step in which
        // all must search has no time for the lists that gain least.
        let fewest = match self.resets & 0xf {
            1 => period / 2,
            recent if recent.count_ones() < 2 => 1,
            _ => return None,
        };
        (steps >= fewest.max(1)).then_some(closing * steps as f32)
    }
}

/// What one block found in an earlier step.
pub(crate) struct Kept<const D: usize> {
    pub(in crate::spatial) candidates: Candidates<D>,
    reach: [Reach; BLOCK],
    /// The era and the distance of [`Travel`] up to which they hold.
    until: (u64, f64),
    /// The length of the block's last list, kept or not.
    len: usize,
}

impl<const D: usize> Default for Kept<D> {
    fn default() -> Self {
        Self {
            candidates: Candidates::default(),
            reach: [Reach::NONE; BLOCK],
            until: (0, -1.0),
            len: usize::MAX,
        }
    }
}

impl<const D: usize> Kept<D> {
    /// Fits a list of `all` to the blocks of a `scene`, and hands out those of each job.
    pub fn jobs<'a>(all: &'a mut Vec<Self>, scene: Scene<'_, D>) -> ChunksMut<'a, Self> {
        let rows = BLOCK * scene.isa.width();
        all.resize_with(scene.len.div_ceil(rows), Self::default);
        all.chunks_mut(JOB / rows)
    }

    #[inline]
    pub(super) fn holds(&self, travel: &Travel<D>, reach: &[Reach]) -> bool {
        self.until.0 == travel.era && travel.distance <= self.until.1 && self.asked_for(reach)
    }

    fn asked_for(&self, reach: &[Reach]) -> bool {
        self.reach.iter().zip(reach).fold(true, |all, (old, new)| all & old.is(*new))
    }

    /// The skin with which the block at row `first` should search, if it is to keep what it finds.
    pub(super) fn skin(
        &self,
        travel: &Travel<D>,
        scene: Scene<'_, D>,
        first: usize,
        reach: &[Reach],
    ) -> Option<f32> {
        let rows = BLOCK * scene.isa.width();
        let room = rows * BYTES_AN_AGENT.max(LEAST_BYTES / scene.len.max(rows)) / size_of::<u32>();
        // As bits, a negative reach is longer than any other.
        let shortest = reach.iter().map(|tile| tile.longest().to_bits()).min()?;
        travel
            .skin(first / rows, f32::from_bits(shortest), self.len.max(BLOCK) as f32 / BLOCK as f32)
            // A reach that has just changed may well change again.
            .filter(|_| self.len <= room && (travel.is_new() || self.asked_for(reach)))
    }

    /// Takes note of a search, and keeps what it `found` if it had a `skin`.
    pub(super) fn note(
        &mut self,
        travel: &Travel<D>,
        reach: &[Reach],
        skin: Option<f32>,
        found: &Candidates<D>,
    ) {
        self.len = found.list.len;
        self.reach[..reach.len()].copy_from_slice(reach);
        self.until = (travel.era, -1.0);
        if let Some(skin) = skin {
            self.candidates.copy(found);
            self.until.1 = travel.distance + 0.5 * f64::from(skin);
        }
    }
}
