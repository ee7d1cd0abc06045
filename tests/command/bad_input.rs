//! Bad input exits with 2, names the file, the line and the cause, and damages nothing.

use crate::support::Folder;

#[test]
fn scenario_errors_point_at_their_line() {
    let folder = Folder::new();
    for (text, parts) in [
        ("[world]\ndt = ", &["s.toml:2"][..]),
        ("[wrold]", &["s.toml:1", "`world`"]),
        ("[kind.a]\n\nmax_sped = 3", &["s.toml:3", "`max_sped`", "did you mean `max_speed`"]),
        ("[kind.a]\ndrag = 0\nmax_speed = -3", &["s.toml:3", "`max_speed` is -3"]),
        ("[kind.a]\nturn_rate = -90", &["s.toml:2", "-90"]),
        ("[kind.a]\ndrag = 'high'", &["s.toml:2", "must be a number"]),
        ("[kind.a]\ndrag = 8_aax", &["s.toml:2", "as a number"]),
        ("[kind.a]\ndrag = 0x1000000000000000000000000000000e1", &["s.toml:2", "as a number"]),
        ("[kind.a.boids]\nrange = 1\ncohesion = nan", &["s.toml:3", "`cohesion` is NaN"]),
        ("[kind.a.boids]\ncohesion = 1", &["s.toml:1", "`range` is missing"]),
        ("[world]\ndt = 2\n[kind.a.boids]\nrange = 1", &["s.toml:3", "unstable"]),
        (
            "[world]\nsize = [9, 9]\nboundary = 'wrap'\n[kind.a.boids]\nrange = 5",
            &["s.toml:5", "too large"],
        ),
        ("\n[world]\nboundary = 'wrap'", &["s.toml:2", "`size` is missing"]),
        ("[world]\nsize = [9, 9, 9]", &["s.toml:2", "a list of 2"]),
        ("[world]\ndimensions = 4", &["s.toml:2", "2 or 3"]),
        ("[kind.bird]\n[[spawn]]\nkind = 'brid'\ncount = 1", &["s.toml:3", "`bird`"]),
        ("[kind.a]\n[[spawn]]\ncount = 1", &["s.toml:2", "`size`"]),
        ("[kind.a]\n[[spawn]]\nmax = [1, 1]\ncount = 4000000000", &["s.toml:4", "at most"]),
        ("[kind.a]\n[[spawn]]\ncount = 1\nat = [[0, 0]]", &["s.toml:4", "exclude each other"]),
        ("[kind.a]\n[[spawn]]\nat = [[0, inf]]", &["s.toml:3", "inf"]),
        ("[kind.a]\n[[spawn]]\nfile = 'gone.csv'", &["gone.csv", "cannot read"]),
        ("\"\\u001b[2J\" = 1", &["\\u{1b}[2J"]),
    ] {
        folder.write("s.toml", text).refuses("run s.toml", parts);
    }
}

#[test]
fn option_errors_name_the_option() {
    let folder = Folder::new();
    folder.refuses("run flok", &["did you mean `flock`"]);
    folder.refuses("scenarios flok", &["did you mean `flock`"]);
    folder
        .refuses("run flock --set kind.bird.boids.rang=6", &["kind.bird.boids.rang=6", "`range`"]);
    folder.refuses("run flock --set kind.brid.drag=1", &["did you mean `bird`"]);
    folder.refuses("run flock --set spawn.3.count=1", &["list of 1"]);
    folder.refuses("run flock --set drag", &["KEY=VALUE"]);
    folder.refuses("run flock --every 0", &["--every"]);
    folder.refuses("run flock --index grid", &["tiles, kiddo or brute"]);
    folder.refuses("run flock --simd mmx", &["auto, off"]);
    folder.refuses("run flock --agents 99999999999", &["30000000"]);
    folder.refuses("run flock --out o.xlsx", &[".csv"]);
}

#[test]
fn earlier_files_survive() {
    let folder = Folder::new();
    folder.write("in.csv", "x,y\n1,2\n").write("old.csv", "precious");
    folder.refuses("run in.csv --out ./in.csv", &["already reads"]);
    folder.refuses("run in.csv --set world.dt=-1 --out old.csv", &["`dt`"]);
    assert_eq!(
        (folder.read("in.csv"), folder.read("old.csv")),
        ("x,y\n1,2\n".into(), "precious".into())
    );
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 2);
}

#[test]
fn a_name_that_did_not_decode_is_refused_and_other_such_bytes_are_harmless() {
    let folder = Folder::new();
    for (name, bytes, line) in [
        ("s.toml", &b"kind.a = {}\nspawn = { group = '\xf1\xe5', at = [[0, 0]] }"[..], "s.toml:2"),
        ("s.toml", b"[kind.'\xf1\xe5']", "s.toml:1"),
        ("s.toml", b"k\0i\0n\0d\0", "s.toml:1"),
        ("t.csv", b"x,y,kind\n1,2,\xf1\xe5\n", "t.csv:2"),
        ("t.csv", b"id,x,y\n\xf1,1,2\n\xe7,3,4\n", "t.csv:3"),
    ] {
        folder.write(name, bytes).refuses(&format!("run {name}"), &[line, "not UTF-8"]);
    }
    folder.write("t.csv", b"x,y,heading (\xb0),n\xf6te\n1,2,90,\xf1\xe5\n");
    folder.write("s.toml", b"# \xf1\xe5\nkind.a = {}\nspawn.file = 't.csv'");
    folder.run("run s.toml --steps 0 --out o.csv");
    assert_eq!(folder.rows("o.csv")[0][6], "90.0");
}

#[test]
fn an_option_that_would_cancel_a_varied_key_is_refused() {
    let folder = Folder::new();
    for (options, rival) in [
        ("world.steps=4,6 --steps 2", "--steps"),
        ("world={steps=4},{steps=6} --steps 2", "--steps"),
        ("world.agents=4,6 --agents 9", "--agents"),
        ("spawn.0.count=4,6 --agents 9", "--agents"),
        ("spawn.speed=4,6 --set spawn.0.speed=5", "--set"),
        ("world.seed=4,6", "--seeds"),
        ("spawn.speed=4,6 --vary spawn.0.speed=1,2", "another --vary"),
        ("kind.bird.boids.range=4,6 --vary kind.bird.boids={range=1}", "another --vary"),
    ] {
        folder.refuses(&format!("sweep flock --vary {options}"), &[&format!("{rival} decides")]);
    }
    assert_eq!(folder.names(), [""; 0]);
    folder.run("sweep two-species --agents 9 --vary world.steps=2,4 --vary spawn.0.speed=1,2 --set spawn.1.speed=5");
    assert_eq!(folder.rows("sweep.csv").len(), 20);
}

#[test]
fn an_empty_scenario_and_a_spreadsheet_error_are_not_passed_over() {
    let folder = Folder::new();
    folder.write("s.toml", "# nothing\n").refuses("run s.toml", &["s.toml", "empty"]);
    folder.write("a.csv", "x,y\n1,2\n#DIV/0!,3\n").refuses("run a.csv", &["a.csv:3", "#DIV/0!"]);
}
