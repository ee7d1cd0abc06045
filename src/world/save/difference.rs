//! Comparing two saves, to hunt a desync.

use std::fmt;

use super::Save;
use crate::codec::{Mismatch, Reader, Step, first_mismatch};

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
    /// it is the first of the worlds' other fields. Tags are the host's, and are left out.
    pub fn difference(&self, other: &Self) -> Option<Difference> {
        if self.dimensions() != other.dimensions() {
            let values = [self, other].map(|save| save.dimensions().to_string());
            return Some(Difference { agent: None, field: "dimensions".into(), values });
        }
        let worlds = [self, other].map(|save| field_named("world", save.contents()));
        let agents = worlds.map(|world| {
            let mut input = Reader::new(world);
            input.open().map_or(&[][..], |()| field_named("agents", input))
        });
        let (agent, Mismatch { path, values }) = match first_mismatch(agents, "tag") {
            Some(mut found) => match found.path.first() {
                Some(&Step::Number(number)) => {
                    found.path.remove(0);
                    (Some(number), found)
                }
                _ => (None, found),
            },
            None => (None, first_mismatch(worlds, "agents")?),
        };
        let names = path.iter().map(|step| match step {
            Step::Field(name) => name.to_string(),
            Step::Number(place) => place.to_string(),
        });
        Some(Difference { agent, field: names.collect::<Vec<_>>().join("."), values })
    }
}

/// The bytes of one of the fields that are left in a map, or all that is left if there is none.
fn field_named<'a>(name: &str, input: Reader<'a>) -> &'a [u8] {
    let mut cbor = input.cbor;
    let (bytes, first) = (cbor.input(), cbor.position());
    while let Ok(key) = cbor.str() {
        let start = cbor.position();
        match cbor.skip() {
            Ok(()) if key == name => return &bytes[start..cbor.position()],
            Ok(()) => {}
            Err(_) => break,
        }
    }
    &bytes[first..]
}
