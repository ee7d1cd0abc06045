//! What one thread searches with.

use super::Candidates;
use super::tiles::Walk;

/// The working memory of a search, with its last answer.
#[derive(Default)]
pub(crate) struct Finder<const D: usize> {
    pub found: Candidates<D>,
    pub(super) walk: Walk<D>,
}
