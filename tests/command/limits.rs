//! Past a limit, the refusal comes before the memory is taken.

#![cfg(target_os = "linux")]

use std::process::Command;

use crate::support::Folder;

/// The command, with 2 GB of memory.
fn capped(folder: &Folder, arguments: &str) -> Command {
    capped_at(2000, folder, arguments)
}

fn capped_at(megabytes: u32, folder: &Folder, arguments: &str) -> Command {
    folder.shell(&format!("ulimit -v {megabytes}000 && exec $throng {arguments}"))
}

#[test]
fn what_is_past_a_limit_is_refused_by_name_within_2_gb() {
    let folder = Folder::new();
    let world = "[world]\nsize = [9, 9]\n[kind.a]\n";
    let spawn = |count: u64| format!("[[spawn]]\ncount = {count}\n");
    folder.write("lie.map", "type octile\nheight 9\nwidth 4000000000\nmap\n");
    folder.write("wide.csv", format!("x,y\n{}", ",".repeat(2 << 20)));
    for (scenario, cause) in [
        (format!("{world}{}", spawn(4_000_000_000)), "`count`"),
        (format!("{world}{}{}", spawn(9_000_000), spawn(29_000_000)), "at most 30000000"),
        (format!("{world}{}", spawn(29_000_000)), "will not give"),
        (format!("{world}{}[[order]]\nmvoe = [1, 1]", spawn(29_000_000)), "`move`"),
        (format!("{world}[[spawn]]\nat = [[2e9, 0]]"), "1e9"),
        (format!("{world}[[spawn]]\nfile = 'wide.csv'"), "wide.csv:2"),
        (
            format!(
                "{world}{}{}",
                spawn(1),
                "[[order]]\nstop = true\nqueue = true\n".repeat(10_002)
            ),
            "`queue`",
        ),
        ((0..=65_536).map(|kind| format!("[kind.k{kind}]\n")).collect(), "65536 kinds"),
        ("[world]\nmap = 'lie.map'".into(), "lie.map:3"),
        (format!("a = {}", "[".repeat(100_000)), "recursion"),
        (" ".repeat(5 << 20), "4 MB"),
    ] {
        let ended =
            capped(folder.write("s.toml", scenario), "run s.toml --threads 1").output().unwrap();
        let message = String::from_utf8_lossy(&ended.stderr);
        assert!(ended.status.code() == Some(2) && message.contains(cause), "{cause}: {message}");
    }
    folder.refuses("run flock --render a.png --size 99999x9", &["`size`", "8192"]);
    folder.refuses("sweep flock --vary world.dt=1,2 --seeds 999999", &["1000000"]);
}

#[test]
#[ignore = "long"]
fn files_that_swell_as_they_are_read_are_refused_and_do_not_end_the_process() {
    let folder = Folder::new();
    let nest = format!("{{{}a=0}},", "a.".repeat(70));
    folder.write("rows.csv", format!("x,y\n{}", "0,0\n".repeat(3_000_000)));
    folder.write("binary.csv", [0xff, 0].repeat(40 << 20));
    folder.write("small.csv", [0xff, 0].repeat(99));
    folder.write("many.csv", format!("x,y\n{}", "0,0\n".repeat(30_000_001)));
    folder.write("nests.toml", format!("a=[{}]", nest.repeat((4 << 20) / nest.len() - 1)));
    folder.write("large.json", " ".repeat(9 << 20));
    for (megabytes, arguments, cause) in [
        (200, "run rows.csv", "more memory than the system will give"),
        (200, "run binary.csv", "out of memory"),
        (2000, "run small.csv", "not UTF-8 text"),
        // Read as agents, they would take 2 GB.
        (500, "run many.csv", "at most 30000000 rows"),
        (2000, "run nests.toml", "unknown key"),
        (2000, "compare large.json large.json", "8 MB"),
    ] {
        let ended = capped_at(megabytes, &folder, arguments).output().unwrap();
        let message = String::from_utf8_lossy(&ended.stderr);
        assert!(ended.status.code() == Some(2) && message.contains(cause), "{cause}: {message}");
    }
}
