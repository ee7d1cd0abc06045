//! Comparing two saves, to hunt a desync.

use std::fmt;

use minicbor::Decoder;

use super::{Save, envelope};
use crate::codec::{Mismatch, Step, first_mismatch};

/// Where two saved worlds differ. It prints as the agent, the field and the two values.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Difference {
    agent: Option<u64>,
    field: String,
    values: [String; 2],
}

impl Difference {
    /// The [`number`](crate::AgentId::number) of the agent, if they differ in one.
    pub fn agent(&self) -> Option<u64> {
        self.agent
    }

    /// The field's dotted name in the save format, such as `position`. It is empty for an agent
    /// that only one of the worlds has.
    pub fn field(&self) -> &str {
        &self.field
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (field, [first, second]) = (self.field.escape_debug(), &self.values);
        match (self.agent, self.field.is_empty()) {
            (Some(agent), true) => write!(f, "agent {agent}")?,
            (Some(agent), false) => write!(f, "agent {agent}: `{field}`")?,
            (None, _) => write!(f, "`{field}`")?,
        }
        write!(f, " is {first} in the first, and {second} in the second")
    }
}

impl Save {
    /// The first agent, by id, and its first field, in which two worlds differ. If the agents agree,
    /// it is the first of the worlds' other fields, or of the orders that their scenarios have still
    /// to give.
    pub fn difference(&self, other: &Self) -> Option<Difference> {
        let contents = [self, other].map(|save| envelope::contents(&save.bytes));
        let agents = contents
            .map(|contents| ["world", "agents", "all"].into_iter().fold(contents, field_named));
        let in_agents = first_mismatch(agents, &[]).filter(|_| self.dimensions == other.dimensions);
        let (agent, Mismatch { path, values }) = match in_agents {
            Some(mut found) => match found.path.first() {
                Some(&Step::Number(number)) => {
                    found.path.remove(0);
                    (Some(number), found)
                }
                _ => (None, found),
            },
            // How long a run is to be, and where in its file an order stood, change nothing.
            None => (None, first_mismatch(contents, &["planned_steps", "source"])?),
        };
        let names =
            path.iter().skip_while(|&&step| step == Step::Field("world")).map(|step| match step {
                Step::Field(name) => name.to_string(),
                Step::Number(place) => place.to_string(),
            });
        Some(Difference { agent, field: names.collect::<Vec<_>>().join("."), values })
    }
}

/// The bytes of one field of a map, or the whole map if it has no such field.
fn field_named<'a>(map: &'a [u8], name: &str) -> &'a [u8] {
    let mut cbor = Decoder::new(map);
    let is_map = cbor.map().is_ok();
    while let Some(key) = cbor.str().ok().filter(|_| is_map) {
        let start = cbor.position();
        match cbor.skip() {
            Ok(()) if key == name => return &map[start..cbor.position()],
            Ok(()) => {}
            Err(_) => break,
        }
    }
    map
}
