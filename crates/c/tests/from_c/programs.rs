//! Building and running the C programs, which hold their own assertions.

use std::path::Path;
use std::process::Command;

/// What `programs/NAME.c` prints.
pub fn run(name: &str) -> String {
    let (root, scratch) = (Path::new(env!("CARGO_MANIFEST_DIR")), env!("CARGO_TARGET_TMPDIR"));
    let (program, tests) = (Path::new(scratch).join(name), std::env::current_exe().unwrap());
    // Cargo leaves the shared library beside the tests.
    let libraries = tests.parent().unwrap().display();
    output(
        Command::new("cc")
            .args(["-std=c99", "-Wall", "-Wextra", "-Werror", "-ffp-contract=off", "-Iinclude"])
            .arg(format!("tests/from_c/programs/{name}.c"))
            .args([format!("-L{libraries}"), format!("-Wl,-rpath,{libraries}")])
            .args(["-lthrong_c", "-lm", "-o"])
            .arg(&program)
            .current_dir(root),
    );
    output(Command::new(program).current_dir(scratch).env_remove("LD_LIBRARY_PATH"))
}

fn output(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|cause| panic!("{command:?}: {cause}"));
    let complaint = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?}: {}\n{complaint}", output.status);
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn bad_input_is_an_error_that_names_its_cause() {
    run("bad_input");
}

#[test]
fn structs_of_another_versions_header_are_refused() {
    run("other_headers");
}

#[test]
fn questions_get_the_right_answers() {
    run("answers");
}

#[test]
fn levels_have_polygons_gates_and_buildings_to_approach() {
    run("levels");
}

#[test]
fn rules_are_written_as_formulas() {
    run("formulas");
}

#[test]
fn calls_are_sent_as_commands() {
    run("commands");
}

#[test]
fn saves_and_snapshots_resume_with_the_same_hash() {
    run("saves");
}
