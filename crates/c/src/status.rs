//! Turning errors and panics into a status and a message.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// How a call went. Later versions may add failures, so compare with `THRONG_STATUS_OK`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
pub enum ThrongStatus {
    /// It worked.
    Ok = 0,
    /// A pointer that is needed is null.
    Null = 1,
    /// A setting or an argument has a value that it cannot take.
    Invalid = 2,
    /// The agent has been despawned, or this world never had it.
    StaleId = 3,
    /// The agent is stowed.
    Stowed = 4,
    /// The array is full, and `count` says how many items there are in all.
    TooSmall = 5,
    /// A file or a scenario could not be read, accepted or written.
    File = 6,
    /// The system would not start the threads.
    Threads = 7,
    /// A fault in throng. If it was changing a world, that world can only be freed.
    Panic = 8,
}

#[derive(Debug)]
pub(crate) struct Failure {
    pub status: ThrongStatus,
    pub message: String,
}

pub(crate) type Result<T = ()> = std::result::Result<T, Failure>;

impl Failure {
    pub fn new(status: ThrongStatus, message: impl Display) -> Self {
        Self { status, message: message.to_string() }
    }

    pub fn invalid(name: &str, found: impl Display, remedy: impl Display) -> Self {
        Self::new(ThrongStatus::Invalid, format_args!("`{name}` is {found}: {remedy}"))
    }
}

impl From<throng::Error> for Failure {
    fn from(error: throng::Error) -> Self {
        let status = match error {
            throng::Error::StaleId { .. } => ThrongStatus::StaleId,
            throng::Error::Stowed { .. } => ThrongStatus::Stowed,
            throng::Error::Threads { .. } => ThrongStatus::Threads,
            _ => ThrongStatus::Invalid,
        };
        Self::new(status, error)
    }
}

impl From<throng::host::FileError> for Failure {
    fn from(error: throng::host::FileError) -> Self {
        Self::new(ThrongStatus::File, error)
    }
}

/// Accepts a pointer that is not null.
pub(crate) fn need<T>(name: &str, pointer: Option<T>) -> Result<T> {
    pointer.ok_or_else(|| Failure::new(ThrongStatus::Null, format_args!("`{name}` is null")))
}

thread_local! {
    static MESSAGE: RefCell<CString> = RefCell::default();
}

/// Runs the body of an exported function.
pub(crate) fn guard(body: impl FnOnce() -> Result) -> ThrongStatus {
    let outcome = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str);
        let cause = cause.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no cause given");
        Err(Failure::new(ThrongStatus::Panic, format_args!("a fault in throng: {cause}")))
    });
    let Err(Failure { status, message }) = outcome else { return ThrongStatus::Ok };
    let message = CString::new(message.replace('\0', "\\0")).unwrap_or_default();
    // A thread that is ending may have lost its storage already, and gets the status alone.
    let _ = MESSAGE.try_with(|last| last.replace(message));
    status
}

/// A value that is refused for good once a panic has left it half changed.
pub(crate) struct Guarded<T> {
    value: T,
    broken: bool,
}

impl<T> Guarded<T> {
    pub fn new(value: T) -> Self {
        Self { value, broken: false }
    }

    pub fn get(&self) -> Result<&T> {
        if self.broken {
            let message = "an earlier fault in throng has broken this world: free it";
            return Err(Failure::new(ThrongStatus::Panic, message));
        }
        Ok(&self.value)
    }

    pub fn change<R>(&mut self, change: impl FnOnce(&mut T) -> Result<R>) -> Result<R> {
        self.get()?;
        self.broken = true;
        let outcome = change(&mut self.value);
        self.broken = false;
        outcome
    }
}

/// Why this thread's last failed call failed, or "". The text lasts until its next failure.
#[unsafe(no_mangle)]
pub extern "C" fn throng_last_error() -> *const c_char {
    MESSAGE.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}
