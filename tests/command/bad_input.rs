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
    folder.refuses("run flock --out gone/o.csv", &["--out", "gone/o.csv"]);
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
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error_and_not_a_panic() {
    Folder::new().command("run flock --agents 100 --steps 1 --out /dev/full").code(1);
}

#[test]
fn an_empty_scenario_and_a_spreadsheet_error_are_not_passed_over() {
    let folder = Folder::new();
    folder.write("s.toml", "# nothing\n").refuses("run s.toml", &["s.toml", "empty"]);
    folder.write("a.csv", "x,y\n1,2\n#DIV/0!,3\n").refuses("run a.csv", &["a.csv:3", "#DIV/0!"]);
}
