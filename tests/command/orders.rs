//! Orders, maps and events in scenario files.

use crate::support::Folder;

const UNITS: &str =
    "[world]\ndt = 0.1\nsteps = 200\n[kind.unit]\nradius = 0.4\nmax_speed = 3\nmax_accel = 6\n";
const MAP: &str = "type octile\nheight 4\nwidth 6\nmap\n..@..T\n..@...\n..@.WW\n....W.\n";

#[test]
fn orders_are_given_at_their_steps_and_events_name_them() {
    let folder = Folder::new();
    let scenario = "[kind.unit.lock]\nrange = 9\nhalf_angle = 45
        [[spawn]]\ngroup = 'red'\nat = [[0, 0]]\n[[spawn]]\ngroup = 'blue'\nteam = 1\nat = [[9, 0]]
        [[order]]\ngroup = 'red'\nmove = [3, 0]\n[[order]]\ngroup = 'red'\nchase = 1\nqueue = true
        [[order]]\nstep = 5\ngroup = 'red'\nlock = 'best'\n[[order]]\nstep = 90\ngroup = 'blue'\ndespawn = true";
    folder.write("s.toml", format!("{UNITS}{scenario}")).run("run s.toml --events e.csv");
    assert_eq!(
        folder.read("e.csv"),
        "step,id,event,other,order\n6,0,locked,1,\n15,0,arrived,,0\n35,0,in_range,1,\n91,0,lost,1,\n91,0,out_of_range,1,\n91,0,cancelled,,1\n"
    );
}

#[test]
fn a_table_gives_goals_and_a_map_gives_walls() {
    let folder = Folder::new();
    folder
        .write("maps/m.map", MAP)
        .write("maps/a.csv", "x,y,goal_x,goal_y\n0.5,0.5,4.5,0.5\n0.5,3.5,,\n");
    folder.write(
        "maps/s.toml",
        UNITS.replace("[kind", "map = 'm.map'\n[kind")
            + "[[spawn]]\nfile = 'a.csv'\n[[edit]]\nstep = 900\nblock = [[0, 0], [1, 1]]",
    );
    folder.run("run maps/s.toml --out o.csv --every 1000 --events e.csv");
    assert_eq!(folder.rows("o.csv")[2][2..4], ["4.5", "0.5"]);
    assert_eq!(
        folder.rows("e.csv").iter().map(|row| row[1..3].join(" ")).collect::<Vec<_>>(),
        ["0 arrived"]
    );
}

#[test]
fn route_prints_one_length_a_row() {
    let folder = Folder::new();
    let trips =
        "version 1\n0\tm.map\t6\t4\t0\t0\t4\t0\t0\n\n0 my m.map 6 4 0 0 5 3 0\r\n0 m 6 4 1 1 1 1 0";
    assert_eq!(
        folder.write("m.map", MAP).write("m.scen", trips).run("route m.map m.scen"),
        "8.82842712\ninf\n0.00000000\n"
    );
}

#[test]
fn a_bad_map_is_refused_with_its_line_and_column() {
    let folder = Folder::new();
    folder.write("m.scen", "version 1\n0 m 6 4 0 0 6 0 1");
    for (map, parts) in [
        (MAP.replace("....W.\n", ""), &["m.map:7", "cut off"][..]),
        (MAP.replace("..@...", "..@.."), &["m.map:6", "column 6"]),
        (MAP.replace("WW", "W?"), &["m.map:7", "column 6", "`?`"]),
        (MAP.replace("height 4", "height 4000000000"), &["m.map:2", "4096"]),
        (format!("{MAP}......"), &["m.map:9", "more rows"]),
        (MAP.into(), &["m.scen:2", "[6, 0]"]),
    ] {
        folder.write("m.map", map).refuses("route m.map m.scen", parts);
    }
}

#[test]
fn a_bad_order_is_refused_at_its_line() {
    let folder = Folder::new();
    for (order, parts) in [
        ("move = [nan, 0]", &["s.toml:12", "`goal`"][..]),
        ("brake = 0.1", &["s.toml:12", "needs 0.75"]),
        ("stop = true\ngroup = 'rad'", &["s.toml:13", "did you mean `red`"]),
        ("stop = true\nformation = 'box'", &["s.toml:13", "does not go with"]),
        ("lock = 'best'", &["s.toml:12", "lock-on"]),
    ] {
        let spawn = "[[spawn]]\ngroup = 'red'\nat = [[0, 0]]\n";
        let scenario = format!("{UNITS}{spawn}[[order]]\n{order}");
        folder.write("s.toml", scenario).refuses("run s.toml --set spawn.velocity=[3,0]", parts);
    }
}

#[test]
fn a_siege_names_its_building_also_after_a_save() {
    let folder = Folder::new();
    let scenario = "[kind.unit.lock]\nrange = 3\ntargets = ['unit']
        [[obstacle]]\nname = '=wall, west'\nmin = [9, -90]\nmax = [10, 90]\nteam = 1\nbreach = 2
        [[spawn]]\ngroup = 'red'\nat = [[0, 0]]\n[[spawn]]\nteam = 1\nat = [[20, 9]]
        [[order]]\ngroup = 'red'\nattack_move = [20, 0]\nrange = 0.2";
    let rows = |name| {
        Vec::from_iter(
            folder
                .read(name)
                .lines()
                .skip(1)
                .map(|row| row.split_once(",0,").unwrap().1.to_owned()),
        )
    };
    folder.write("s.toml", format!("{UNITS}{scenario}")).run("run s.toml --steps 5 --save s.save");
    folder.run("run --resume s.save --steps 60 --events e.csv");
    assert_eq!(rows("e.csv"), ["blocked,\"'=wall, west\","]);

    let sequel = "\n[[edit]]\nstep = 70\nremove = '=wall, west'\n[[order]]\ngroup = 'red'\nattack = 1\nqueue = true";
    folder.write("s.toml", format!("{UNITS}{scenario}{sequel}")).run("run s.toml --events e.csv");
    assert_eq!(rows("e.csv")[1..], ["arrived,,0", "locked,1,", "in_range,1,"]);
}
