//! A table means the same however it was saved, and a doubtful one is refused.

use crate::support::Folder;

fn start_of(table: impl AsRef<[u8]>) -> String {
    let folder = Folder::new();
    folder.write("t.csv", table).run("run t.csv --steps 0 --out o.csv");
    folder.read("o.csv")
}

#[test]
fn ways_of_saving_one_table() {
    let plain = "x,y\n1.5,2\n-3,4.25\n";
    let clean = start_of(plain);
    assert!(clean.ends_with("0,0,1.5,2.0,0.0,0.0,0.0,bird,0\n0,1,-3.0,4.25,0.0,0.0,0.0,bird,0\n"));
    for table in [
        "\u{feff}x,y\r\n1.5,2\r\n-3,4.25",
        "X;Y\n1,5;2\n;\n-3;4,25\n",
        "x\ty\n1.5\t2\n\n-3\t4.25\n",
        "\"x\",\"y\"\n\"1,5\",\"2\"\n\"-3\",\"4,25\"\n",
        " x , y ,\n 1.5 , \"2\" ,\n -3 , 4.25 ,\n",
        "Birds of 2020, x and y\n\n,y (m),note,X/m\n0,2,\"a,\nb\",1.5\n1,4.25,,-3\n",
        "# rate: 25\n# id frame x/m y/m z/m\n1 8 9 9 1.7\n1 7 1.5 2 1.7\n# gap\n2\t7\t-3\t4.25\t1.8\n",
    ] {
        assert_eq!(start_of(table), clean, "{table:?}");
    }
    let utf16: Vec<u8> =
        format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(start_of(utf16), clean);
}

#[test]
fn letter_case_counts_only_where_it_tells_kinds_apart() {
    let folder = Folder::new();
    folder.write("s.toml", "[kind.ant]\n[kind.Ant]\n[kind.bee]\n[[spawn]]\nfile = 't.csv'");
    let header = format!("x,y,kind{}", ",".repeat(999));
    folder.write("t.csv", format!("{header}\n0,0,Ant\n0,0,ant\n0,0,BEE\n"));
    folder.run("run s.toml --steps 0 --out o.csv");
    let rows = folder.read("o.csv");
    let kinds = Vec::from_iter(rows.lines().skip(1).map(|row| row.split(',').nth(7).unwrap()));
    assert_eq!(kinds, ["Ant", "ant", "bee"]);
    folder.write("t.csv", "x,y,kind\n0,0,ANT\n").refuses("run s.toml", &["t.csv:2", "`ANT`"]);
}

#[test]
fn heading_follows_the_velocity_unless_it_is_given() {
    let rows = start_of("x,y,vx,vy,heading\n0,0,0,3,\n0,0,0,3,-180\n0,0,,,\n");
    let headings: Vec<f32> =
        rows.lines().skip(1).map(|row| row.split(',').nth(6).unwrap().parse().unwrap()).collect();
    assert_eq!(headings, [90.0, 180.0, 0.0]);
}

#[test]
fn doubtful_tables_are_refused_at_their_line() {
    for (table, parts) in [
        ("1,2\n3,4\n", &["t.csv:1", "header"][..]),
        ("x,y\n", &["t.csv:1", "no rows"]),
        ("x,y\n1,2\n\n\n3,four\n", &["t.csv:5", "`y`", "`four`"]),
        ("x,y\n1,NaN\n", &["t.csv:2", "finite"]),
        ("x,y\n1,\n", &["t.csv:2", "`y` is empty"]),
        ("x,y\n1,5,2,5\n", &["t.csv:2", "4 cells"]),
        ("x,y,X\n1,2,3\n", &["t.csv:1", "mean the same"]),
        ("x,y,vx\n1,2,3\n", &["t.csv:1", "`vy`"]),
        ("x\ty\n1,234\t5\n", &["t.csv:2", "thousands"]),
        ("x;y\n1.5;2\n3,5;4\n", &["t.csv:3", "line 2"]),
        ("x,y,kind\n1,2,brid\n", &["t.csv:2", "`bird`"]),
        ("x,y,team\n1,2,1.5\n", &["t.csv:2", "whole number"]),
        ("x,y\n1,2\n1e20,2\n", &["t.csv:3", "`position`"]),
        ("x,y,note\n1,2,\"open\n3,4,b\n", &["t.csv:2", "never closed"]),
    ] {
        Folder::new().write("t.csv", table).refuses("run t.csv", parts);
    }
}
