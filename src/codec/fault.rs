//! What is wrong with stored bytes or with a state, and where.

use std::fmt;

use crate::error::Error;

/// A cause, and the way to it from the inside out.
#[derive(Debug)]
pub(crate) struct Fault(Box<(String, Vec<String>)>);

impl Fault {
    #[cold]
    pub fn new(cause: &str) -> Self {
        Self(Box::new((cause.into(), Vec::new())))
    }

    #[cold]
    pub fn within(mut self, place: impl ToString) -> Self {
        self.0.1.push(place.to_string());
        self
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (cause, places) = &*self.0;
        let path = Vec::from_iter(places.iter().rev().map(String::as_str)).join(".");
        let text = if path.is_empty() { cause.clone() } else { format!("at `{path}`, {cause}") };
        f.write_str(&text.replace(char::is_control, "?"))
    }
}

#[cfg(feature = "save")]
impl From<minicbor::decode::Error> for Fault {
    #[cold]
    fn from(error: minicbor::decode::Error) -> Self {
        Self::new(&error.to_string())
    }
}

impl From<Error> for Fault {
    #[cold]
    fn from(error: Error) -> Self {
        Self::new(&error.to_string())
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Self::BadSave { cause: fault.to_string() }
    }
}

/// Refuses what is being checked, unless it is `sound`.
#[inline]
pub(crate) fn require(sound: bool, cause: &str) -> Result<(), Fault> {
    if sound { Ok(()) } else { Err(Fault::new(cause)) }
}

/// Accepts a count of steps, ids or orders that leaves room to count on.
pub(crate) fn check_count(count: u64) -> Result<(), Fault> {
    require(count < 1 << 56, "the count is too large")
}
