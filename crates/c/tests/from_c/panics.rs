//! A panic becomes a status. No input is known to cause one, so this drives the guard itself.

#[path = "../../src/status.rs"]
#[allow(dead_code, reason = "only the guards are tested here")]
mod status;

use std::ffi::CStr;

use status::{Guarded, ThrongStatus, guard, throng_last_error};

fn last_error() -> String {
    // SAFETY: it returns a string that lasts until the next failure.
    unsafe { CStr::from_ptr(throng_last_error()) }.to_str().unwrap().into()
}

#[test]
fn a_panic_is_a_status_and_breaks_what_it_was_changing() {
    let mut world = Guarded::new(0);
    assert_eq!(guard(|| world.change(|_| status::need("kind", None))), ThrongStatus::Null);
    assert!(world.get().is_ok(), "a refusal breaks nothing");

    assert_eq!(guard(|| world.change(|row| panic!("no row\0{row}"))), ThrongStatus::Panic);
    assert_eq!(last_error(), r"a fault in throng: no row\00");
    assert_eq!(guard(|| world.get().map(drop)), ThrongStatus::Panic);
    assert_eq!(guard(|| world.change(|_| Ok(()))), ThrongStatus::Panic);
    assert!(last_error().contains("free it"));
}

#[test]
fn each_thread_has_its_own_message() {
    guard(|| status::need("world", None));
    assert_eq!(std::thread::spawn(last_error).join().unwrap(), "");
    assert_eq!(last_error(), "`world` is null");
}
