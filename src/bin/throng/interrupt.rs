//! Ctrl-C and other signals, which must leave no half-written file behind.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// The drafts to remove. An interruption waits while they are held, so nothing that waits for
/// another process may be done meanwhile.
pub fn hold() -> MutexGuard<'static, Vec<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes the drafts. No new one is started, and none is put in place, before `end` returns.
fn clean_up_and(end: impl FnOnce()) {
    let drafts = hold();
    drafts.iter().for_each(|draft| drop(std::fs::remove_file(draft)));
    end();
}

/// From now on, a signal that would end the command removes the drafts first. It then ends the
/// command as it would have, which tells a shell to stop its loop.
#[cfg(unix)]
pub fn watch() {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU, SIGXFSZ};

    let fatal = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU, SIGXFSZ];
    let watched = fatal.into_iter().filter(|&signal| !is_ignored(signal));
    let (ready, started) = std::sync::mpsc::channel::<()>();
    // Without this thread or its handlers the command still ends, only less tidily.
    let _ = std::thread::Builder::new().spawn(move || {
        let signals = signal_hook::iterator::Signals::new(watched);
        drop(ready);
        if let Some(signal) = signals.ok().and_then(|mut signals| signals.forever().next()) {
            clean_up_and(|| drop(signal_hook::low_level::emulate_default_handler(signal)));
        }
    });
    let _ = started.recv();
}

/// Whether `nohup`, or a shell's `&`, has asked for a signal to be ignored.
#[cfg(unix)]
#[allow(unsafe_code, reason = "no safe call reads a signal's action without changing it")]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only fills it.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

/// From now on, Ctrl-C removes the drafts before it ends the command.
#[cfg(not(unix))]
pub fn watch() {
    /// What a shell reports for a command that Ctrl-C ended.
    const EXIT_CODE: i32 = 130;
    let _ = ctrlc::set_handler(|| clean_up_and(|| std::process::exit(EXIT_CODE)));
}
