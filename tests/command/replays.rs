//! `--record` and `throng replay`, and a recording in the place of a scenario.

use crate::support::Folder;

fn recorded() -> Folder {
    let folder = Folder::new();
    folder.write("s.toml", include_str!("../fixtures/format-1.toml"));
    folder.run("run s.toml --steps 200 --record r --out a.csv --events a-events.csv --save a");
    folder
}

#[test]
fn a_replay_writes_what_the_run_wrote() {
    let folder = recorded();
    let said = folder
        .notes("replay r --out b.csv --events b-events.csv --save b --render b.png --threads 1");
    assert!(said.contains("every hash agrees with the recording, up to step 200"), "{said}");
    assert_eq!(folder.read("a.csv"), folder.read("b.csv"));
    assert_eq!(folder.read("a-events.csv"), folder.read("b-events.csv"));
    folder.run("diff a b");
    folder.refuses("replay r --save r", &["r"]);
    folder.refuses("replay s.toml", &["not a throng recording"]);
}

#[test]
fn a_recording_is_profiled_and_benched_as_it_stands() {
    let folder = recorded();
    assert_eq!(folder.json("profile r")["hash"], folder.json("run s.toml --steps 200")["hash"]);
    assert!(folder.run("bench r --threads 1 --steps 20").contains("tiles"));
    folder.refuses("profile r --agents 50", &["cannot be changed"]);
}

#[test]
fn a_cut_recording_plays_up_to_the_cut() {
    let folder = recorded();
    let bytes = std::fs::read(folder.path("r")).unwrap();
    let said = folder.write("cut", &bytes[..bytes.len() - 1000]).notes("replay cut");
    assert!(said.contains("cut off") && said.contains("every hash agrees"), "{said}");
}

#[test]
fn a_replay_that_differs_exits_with_1() {
    let folder = recorded();
    let mut bytes = std::fs::read(folder.path("r")).unwrap();
    // The last step is taken twice.
    let step = bytes.windows(5).rposition(|found| found == b"\x64step").unwrap();
    let frame = step - b"\xbf\x67command\xbf\x64call\xbf".len() - 12;
    let again = bytes[frame..frame + 12 + usize::from(bytes[frame])].to_vec();
    bytes.splice(frame..frame, again);
    let failed = folder.write("r", bytes).command("replay r").code(1);
    let said = String::from_utf8_lossy(&failed.get_output().stderr);
    assert!(
        said.contains("first differs from the recording at step 201, and agreed at step 190"),
        "{said}"
    );
}
