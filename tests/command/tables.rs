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
    assert!(clean.ends_with(
        "0,0,1.5,2.0,0.0,0.0,0.0,bird,0,0.0,0.0\n0,1,-3.0,4.25,0.0,0.0,0.0,bird,0,0.0,0.0\n"
    ));
    for table in [
        "\u{feff}x,y\r\n1.5,2\r\n-3,4.25",
        "X;Y\n1,5;2\n;\n-3;4,25\n",
        "x\ty\n1.5\t2\n\n-3\t4.25\n",
        "\"x\",\"y\"\n\"1,5\",\"2\"\n\"-3\",\"4,25\"\n",
        " x , y ,\n 1.5 , \"2\" ,\n -3 , 4.25 ,\n",
        "Birds of 2020, x and y\n\n,y (m),note,X/m\n0,2,\"a,\nb\",1.5\n1,4.25,,-3\n",
        "# rate: 25\n# id frame x/m y/m z/m\n1 8 9 9 1.7\n1 7 1.5 2 1.7\n# gap\n2\t7\t-3\t4.25\t1.7\n",
        "x,y\r1.5,2\r-3,4.25\r",
        "t,x,y,heading\ns,-,-,-\n0,1.5,2,0\n0,-3,4.25,0\n",
        "colour,x,y\n#ff0000,1.5,2\n#000000,-3,4.25\n",
        "# name x y\n#1 1.5 2\n#2 -3 4.25\n",
        "x,y\n# x and y in metres\n1.5,2\n-3,4.25\n",
        "x and y by hand\n25 a second\n# x y\n# y, x\n1.5 2\n-3 4.25\n",
        "\"n\",\"x\",\"y\"\n\"\",\"m\",\"metres\"\n1,1.5,2\nn,x,y\n,m,metres\n2,-3,4.25\n",
        "x (east),y (north),pos_x,vx,vy\n1.5,2,7,nan,nan\n-3,4.25,7,,\n",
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
fn digits_may_come_in_groups() {
    let clean = start_of("x,y\n1204.5,-1000000\n980.25,4000\n");
    for table in [
        "x,y\n\"1,204.5\",\"-1,000,000\"\n980.25,\"4,000\"\n",
        "x;y\n1.204,5;-1.000.000\n980,25;4.000\n",
        "x;y\n1 204,5;−1\u{a0}000\u{a0}000\n980,25;4\u{202f}000\n",
        "x,y\n1'204.5,\"-10,00,000\"\n980.25,4e3\n",
    ] {
        assert_eq!(start_of(table), clean, "{table:?}");
    }
}

#[test]
fn a_unit_of_angle_is_honoured() {
    for columns in [
        "heading (rad)\n0,0,1.5707964",
        "Heading [radians]\n0,0,1.5707964",
        "heading_rad\n0,0,1.5707964",
        "heading\nm,m,rad\n0,0,1.5707964",
        "heading/°,heading/rad\n0,0,90,1.571",
        "heading (turns)\n0,0,0.25",
    ] {
        assert!(
            start_of(format!("x,y,{columns}")).ends_with(",90.0,bird,0,0.0,0.0\n"),
            "{columns}"
        );
    }
}

#[test]
fn a_table_on_its_own_is_3d_if_its_heights_vary() {
    let heights = "x,y,z\n1,1,0\n1,1,50\n";
    assert!(start_of(heights).ends_with("0,1,1.0,1.0,50.0,0.0,0.0,0.0,0.0,bird,0,0.0,0.0,0.0\n"));
    let flat = start_of("x,y\n1,1\n1,1\n");
    assert_eq!(start_of("x,y,z\n1,1,1.8\n1,1,1.80\n"), flat);

    let folder = Folder::new();
    folder.write("t.csv", heights).run("run t.csv --steps 0 --out o.csv --set world.dimensions=2");
    assert_eq!(folder.read("o.csv"), flat);
}

#[test]
fn whatever_out_writes_reads_back() {
    let names = [
        "", " ", "a", "A", " a", "a ", "\"a\"", "'a", "=1+1", "#a", "nan", "a,b;c", "a\r\n#b",
        "x.y", "Bird", "é",
    ];
    for at in ["[[1, 2]]", "[[1, 2, 0]]"] {
        let dimensions = at.split(',').count();
        let mut scenario = format!("world.dimensions = {dimensions}\n");
        for (team, name) in names.iter().enumerate() {
            scenario +=
                &format!("[kind.{name:?}]\n[[spawn]]\nkind = {name:?}\nat = {at}\nteam = {team}\n");
        }
        let folder = Folder::new();
        folder.write("s.toml", scenario).run("run s.toml --steps 0 --out a.csv");
        assert_eq!(start_of(folder.read("a.csv")), folder.read("a.csv"));
    }
    for name in throng::formats::Scenario::built_in_names() {
        let folder = Folder::new();
        folder.notes(&format!("run {name} --agents 30 --steps 2 --out a.csv"));
        folder.run("run a.csv --steps 0 --out b.csv");
        // A heading is rounded on its way to a direction and back.
        // The values are left out too, since a table alone makes kinds that have none.
        let len = folder.rows("b.csv")[0].len();
        let others = |row: &Vec<String>| {
            let heading = if len == 11 { 6 } else { 8 };
            [&row[..heading], &row[heading + 1..len]].concat()
        };
        let [a, b] =
            ["a.csv", "b.csv"].map(|file| Vec::from_iter(folder.rows(file).iter().map(others)));
        assert_eq!(a[..30], b, "{name}");
    }
}

#[test]
fn doubtful_tables_are_refused_at_their_line() {
    for (table, parts) in [
        ("1,2\n3,4\n", &["t.csv:1", "header"][..]),
        ("x,y\n", &["t.csv:1", "no rows"]),
        ("x,y\n1,2\n\n\n3,four\n", &["t.csv:5", "`y`", "`four`"]),
        ("x,y\n1,NaN\n", &["t.csv:2", "finite"]),
        ("x,y,vx,vy\n1,2,3,\n", &["t.csv:2", "`vy` is empty"]),
        ("x,y\nfour,five\n1,2\n", &["t.csv:2", "`four`"]),
        ("x,y\r1,2\r\r3,four\r", &["t.csv:4", "`four`"]),
        ("x,y\r\n1,2\r\n\r\n3,four\r\n", &["t.csv:4", "`four`"]),
        ("c,x,y\n#f00,1,four\n", &["t.csv:2", "`four`"]),
        ("x/cm,y/m\n100,1\n", &["t.csv:1", "in cm", "in m"]),
        ("x,y\nmm,pixels\n100,1\n", &["t.csv:1", "in mm", "in px"]),
        ("x (m),y (m),vx (km/h),vy (km/h)\n1,1,1,1\n", &["t.csv:1", "in m", "in km"]),
        ("x,y,heading (hours)\n1,1,1\n", &["t.csv:1", "`hours`"]),
        ("x;y\n1,234;5.678\n", &["t.csv:2", "thousands"]),
        ("x,y\n1,2\n# a,\"b\n3,4\n# c\"\n", &["t.csv:3", "quote"]),
        ("x,y\n1,5,2,5\n", &["t.csv:2", "4 cells"]),
        ("x,y,X\n1,2,3\n", &["t.csv:2", "mean the same"]),
        ("x,y,vx\n1,2,3\n", &["t.csv:1", "`vy`"]),
        ("x\ty\n1,234\t5\n", &["t.csv:2", "thousands"]),
        ("x;y\n1.5;2\n3,5;4\n", &["t.csv:3", "line 2"]),
        ("x,y,team\n1,2,1.5\n", &["t.csv:2", "whole number"]),
        ("x,y\n1,2\n1e20,2\n", &["t.csv:3", "`position`"]),
        ("x,y,note\n1,2,\"open\n3,4,b\n", &["t.csv:2", "never closed"]),
    ] {
        Folder::new().write("t.csv", table).refuses("run t.csv", parts);
    }
}
