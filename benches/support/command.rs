//! Running the command, as a user would.

use std::process::Command;

use serde_json::Value;

pub const OURS: &str = env!("CARGO_BIN_EXE_throng");

/// What a `program` prints as JSON. `THRONG_SIMD` names the instruction set.
pub fn ask(program: &str, arguments: &str) -> Value {
    let simd = std::env::var("THRONG_SIMD").unwrap_or("auto".into());
    let mut command = Command::new(program);
    let output =
        command.args(arguments.split(' ')).args(["--json", "--simd", &simd]).output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}
