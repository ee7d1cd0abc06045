//! What is needed to repeat a measurement.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Where a run came from.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Source {
    /// The file or the built-in name.
    pub scenario: String,
    /// Each override, as `KEY=VALUE`.
    pub set: Vec<String>,
    /// The number of agents that it was scaled to, if it was.
    pub scaled_to: Option<usize>,
    /// Of the scenario's settings and of the files that it names, but not of its seed, its number of
    /// steps or its scaling. A save or a recording has none.
    pub checksum: Option<String>,
}

impl Source {
    /// A run that goes by this name.
    pub fn new(scenario: &str) -> Self {
        Self { scenario: scenario.into(), ..Self::default() }
    }
}

/// As the arguments of a command, with control characters escaped.
impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.scenario.escape_debug())?;
        self.set.iter().try_for_each(|set| write!(f, " --set {}", set.escape_debug()))?;
        self.scaled_to.iter().try_for_each(|agents| write!(f, " --agents {agents}"))
    }
}
