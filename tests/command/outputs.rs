//! An output destroys nothing that the user did not ask to replace, and none is dropped in silence.

#![cfg(target_os = "linux")]

use std::fs::{self, Permissions};
use std::io::Read;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::support::Folder;

const RUN: &str = "$throng run flock --agents 100 --threads 1";
const SWEEP: &str = "sweep vicsek --agents 20 --steps 4 --seeds 1 --vary world.dt=1,2";

/// Runs a script that must succeed, and returns what it wrote to standard error.
#[track_caller]
fn succeeds(folder: &Folder, script: &str) -> String {
    let ended = folder.shell(script).output().unwrap();
    assert!(ended.status.success(), "{script}: {ended:?}");
    String::from_utf8(ended.stderr).unwrap()
}

fn signal(child: &Child, name: &str) {
    let script = format!("kill -{name} {}", child.id());
    assert!(Command::new("sh").args(["-c", &script]).status().unwrap().success());
}

fn await_files(folder: &Folder, count: usize) {
    let mut polls = (0..6000).inspect(|_| std::thread::sleep(Duration::from_millis(10)));
    assert!(polls.any(|_| folder.names().len() == count), "{:?}", folder.names());
}

#[test]
fn open_streams_are_written_in_place() {
    let folder = Folder::new();
    succeeds(&folder, &format!("{RUN} --steps 1 --out plain.csv"));
    symlink("/dev/stdout", folder.path("link.csv")).unwrap();
    for (name, redirection) in [
        ("/dev/stdout", ">>"),
        ("/dev/stderr", "2>>"),
        ("/dev/fd/7", "7>>"),
        ("/proc/self/fd/1", ">>"),
        ("link.csv", ">>"),
        ("log.csv", ">>"),
    ] {
        folder.write("log.csv", "earlier\n");
        succeeds(&folder, &format!("{RUN} --steps 1 --out {name} {redirection} log.csv"));
        assert_eq!(
            folder.read("log.csv"),
            format!("earlier\n{}", folder.read("plain.csv")),
            "{name}"
        );
    }
    let told = succeeds(
        &folder,
        &format!("(echo a; {RUN} --steps 1 --out /dev/stdout; echo b) > log.csv"),
    );
    assert_eq!(folder.read("log.csv"), format!("a\n{}b\n", folder.read("plain.csv")));
    assert!(told.contains("100 agents"), "{told}");

    succeeds(&folder, &format!("{RUN} --steps 1 --out /dev/null --events /dev/null"));
    folder
        .refuses("run flock --out /dev/stdout --events /dev/stdout", &["already reads or writes"]);
}

#[test]
fn links_are_followed_and_a_replaced_file_keeps_its_permissions_and_owner() {
    let folder = Folder::new();
    folder.write("real/old.csv", "old");
    let old = folder.path("real/old.csv");
    fs::set_permissions(&old, Permissions::from_mode(0o640)).unwrap();
    // Only root can give it away, and for others it stays their own.
    let _ = chown(&old, Some(1234), Some(4321));
    let traits = || fs::metadata(&old).map(|it| (it.mode(), it.uid(), it.gid())).unwrap();
    let before = traits();
    for (link, target) in
        [("a.csv", "real/old.csv"), ("b.csv", "real/c.csv"), ("real/c.csv", "new.csv")]
    {
        symlink(target, folder.path(link)).unwrap();
    }
    folder.run("run flock --agents 100 --steps 1 --out a.csv --events b.csv");
    assert!(["a.csv", "b.csv", "real/c.csv"].iter().all(|link| folder.path(link).is_symlink()));
    assert!(folder.read("real/old.csv").starts_with("step,id,x"));
    assert!(folder.read("real/new.csv").starts_with("step,id,event"));
    assert_eq!(traits(), before);
}

#[test]
fn a_closed_pipe_ends_only_its_own_output() {
    let folder = Folder::new();
    folder
        .run("run flock --agents 100 --threads 1 --save whole.save --metrics whole.csv --every 9");
    let piped = format!(
        "({RUN} --out /dev/stdout --save p.save --metrics m.csv --every 9; echo $? > code) | head -1"
    );
    assert_eq!((succeeds(&folder, &piped), folder.read("code")), ("".into(), "0\n".into()));
    assert_eq!(folder.read("m.csv"), folder.read("whole.csv"));
    assert!(folder.run("diff p.save whole.save").contains("the same"));

    // With nothing else to finish, it stops.
    assert_eq!(
        succeeds(&folder, &format!("{RUN} --steps 999999999 --out /dev/stdout | head -1")),
        ""
    );
}

#[test]
fn a_closed_pipe_does_not_change_a_verdict() {
    let folder = Folder::new();
    folder.run("run flock --agents 100 --steps 1 --save a");
    folder.run("run flock --agents 100 --steps 2 --save b");
    let (_, writer) = std::io::pipe().unwrap();
    let ended = folder.shell("$throng diff a b").stdout(writer).output().unwrap();
    assert_eq!(ended.status.code(), Some(1));
}

#[test]
fn a_signal_leaves_old_files_and_no_drafts_and_is_the_cause_of_death() {
    for (name, number) in [("HUP", 1), ("INT", 2), ("TERM", 15)] {
        let folder = Folder::new();
        folder.write("old.csv", "precious");
        // The tests themselves may run where a signal is ignored.
        let script = format!(
            "exec env --default-signal {RUN} --steps 999999999 --events old.csv --save new --out /dev/stdout"
        );
        let mut child = folder.shell(&script).stdout(Stdio::piped()).spawn().unwrap();
        child.stdout.as_mut().unwrap().read_exact(&mut [0; 100]).unwrap();
        assert_eq!(folder.names().len(), 3);
        signal(&child, name);
        assert_eq!(child.wait().unwrap().signal(), Some(number));
        assert_eq!(
            (folder.names(), folder.read("old.csv")),
            (vec!["old.csv".into()], "precious".into())
        );
    }
}

#[test]
fn a_signal_that_was_ignored_stays_ignored() {
    let folder = Folder::new();
    let script = format!("trap '' HUP INT; exec {RUN} --save s --out /dev/stdout");
    let mut child =
        folder.shell(&script).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // It cannot end before the rest has been read.
    child.stdout.as_mut().unwrap().read_exact(&mut [0; 100]).unwrap();
    signal(&child, "HUP");
    signal(&child, "INT");
    assert!(child.wait_with_output().unwrap().status.success());
    assert_eq!(folder.names(), ["s"]);
}

#[test]
fn ctrl_c_works_while_an_output_waits_for_a_reader() {
    let folder = Folder::new();
    succeeds(&folder, "mkfifo pipe.csv");
    let script = format!("exec env --default-signal {RUN} --save s --out pipe.csv");
    let mut child = folder.shell(&script).spawn().unwrap();
    await_files(&folder, 2);
    signal(&child, "INT");
    assert_eq!(child.wait().unwrap().signal(), Some(2));
    assert_eq!(folder.names(), ["pipe.csv"]);
}

#[test]
fn an_unwritable_path_exits_with_1_and_is_named() {
    let folder = Folder::new();
    folder.write("file", "").write("folder.csv/keep", "");
    symlink("loop.csv", folder.path("loop.csv")).unwrap();
    for (command, path) in [
        ("run flock --out", "gone/o.csv"),
        ("run flock --out", "folder.csv"),
        ("run flock --events", "loop.csv"),
        ("run flock --save", "file/s"),
        ("run flock --steps 1 --out", "/dev/full"),
        ("profile flock --html", "gone/r.html"),
        ("bench flock --out", "gone/r.json"),
        ("sweep flock --vary world.dt=0.1 --out", "gone/r.csv"),
    ] {
        let ended = folder.command(&format!("{command} {path} --agents 100")).code(1);
        assert!(String::from_utf8_lossy(&ended.get_output().stderr).contains(path), "{ended:?}");
    }
    assert_eq!(folder.names(), ["file", "folder.csv", "loop.csv"]);
}

#[test]
fn a_file_at_a_name_that_the_user_did_not_give_is_moved_aside() {
    let folder = Folder::new();
    folder.write("r.csv", "named").write("r.svg", "logo").write("r-1.svg", "other");
    folder.write("r.csv.runs", "no line break");
    let told = folder.notes(&format!("{SWEEP} --out r.csv"));
    assert!(told.contains(r#""r.svg" to "r-2.svg""#) && told.contains("r.csv-1.runs"), "{told}");
    assert_eq!(folder.names(), ["r-1.svg", "r-2.svg", "r.csv", "r.csv-1.runs", "r.svg"]);
    let kept = ["r-1.svg", "r-2.svg", "r.csv-1.runs"].map(|name| folder.read(name));
    assert_eq!(kept, ["other", "logo", "no line break"]);

    let folder = Folder::new();
    folder.write("mine.svg", "mine").run(SWEEP);
    let first = folder.read("sweep.csv");
    fs::remove_file(folder.path("sweep.svg")).unwrap();
    symlink("mine.svg", folder.path("sweep.svg")).unwrap();
    assert!(folder.notes(&format!("{SWEEP},3")).contains("sweep-1.csv"));
    assert_eq!((folder.read("sweep-1.csv"), folder.read("mine.svg")), (first, "mine".into()));
    assert_eq!(folder.rows("sweep.csv").len(), 3);
}

#[test]
fn a_sweep_to_a_stream_keeps_its_other_files_in_the_working_folder() {
    let folder = Folder::new();
    succeeds(&folder, &format!("$throng {SWEEP} --out /dev/stdout | cat > t.csv"));
    assert_eq!(
        (folder.names(), folder.rows("t.csv").len()),
        (vec!["sweep.svg".into(), "t.csv".into()], 2)
    );
}

#[test]
fn every_command_reads_a_table_or_a_map_once() {
    let folder = Folder::new();
    folder.write("table.toml", "kind.a = {}\nspawn.file = '/dev/stdin'");
    folder.write("map.toml", "world.map = '/dev/stdin'\nkind.a = {}\nspawn.count = 1");
    // A second reading of a pipe would find it empty.
    for (scenario, input) in
        [("table.toml", r"x,y\n1,2\n"), ("map.toml", r"height 1\nwidth 2\nmap\n..\n")]
    {
        for command in ["sweep --vary world.dt=1,2", "bench --repeats 2", "profile"] {
            succeeds(
                &folder,
                &format!("printf '{input}' | $throng {command} {scenario} --steps 2"),
            );
        }
    }
}

#[test]
fn a_save_holds_no_path() {
    let folder = Folder::new();
    let scenario = "kind.a = {}\nspawn.file = 't.csv'\norder = { step = 5, move = [1, 1] }";
    let saves = ["secret", "other/place"].map(|place| {
        folder
            .write(&format!("{place}/s.toml"), scenario)
            .write(&format!("{place}/t.csv"), "x,y\n1,2");
        folder.run(&format!("run {}/s.toml --steps 1 --save s", folder.path(place).display()));
        fs::read(folder.path("s")).unwrap()
    });
    assert_eq!(saves[0], saves[1]);
    assert!(!String::from_utf8_lossy(&saves[0]).contains("/s.toml"));
}
