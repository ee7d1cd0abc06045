//! A folder to run the command in.

use std::fs;
use std::path::PathBuf;

use assert_cmd::assert::Assert;
use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::Value;
use tempfile::TempDir;

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The rows of a CSV output, under its header.
    pub fn rows(&self, name: &str) -> Vec<Vec<String>> {
        self.read(name)
            .lines()
            .skip(1)
            .map(|line| line.split(',').map(String::from).collect())
            .collect()
    }

    /// What is in it, in order.
    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names =
            Vec::from_iter(entries.map(|it| it.unwrap().file_name().into_string().unwrap()));
        names.sort();
        names
    }

    /// A shell script, in which `$throng` is the command.
    #[cfg(target_os = "linux")]
    pub fn shell(&self, script: &str) -> std::process::Command {
        let mut command = std::process::Command::new("sh");
        command.args(["-c", script]).env("throng", env!("CARGO_BIN_EXE_throng"));
        command.current_dir(self.0.path());
        command
    }

    pub fn command(&self, arguments: &str) -> Assert {
        cargo_bin_cmd!("throng")
            .current_dir(self.0.path())
            .args(arguments.split_whitespace())
            .assert()
    }

    /// Runs a command that must succeed, and returns what it printed.
    #[track_caller]
    pub fn run(&self, arguments: &str) -> String {
        String::from_utf8(self.command(arguments).success().stderr("").get_output().stdout.clone())
            .unwrap()
    }

    /// Runs a command that must succeed, and returns what it wrote to standard error.
    #[track_caller]
    pub fn notes(&self, arguments: &str) -> String {
        String::from_utf8(self.command(arguments).success().get_output().stderr.clone()).unwrap()
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{arguments} --json"))).unwrap()
    }

    /// Runs a command that must exit with 2, and say each of `parts`.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, parts: &[&str]) {
        let refused = self.command(arguments).code(2).stdout("");
        let message = String::from_utf8_lossy(&refused.get_output().stderr);
        assert!(
            parts.iter().all(|part| message.contains(part)),
            "{message:?} lacks one of {parts:?}"
        );
    }
}
