//! Level files give the walls that their editors show, or are refused by name. Scenarios name
//! buildings, and change them at any step.

use throng::formats::{LevelOptions, read_level};
use throng::{Obstacle, Terrain};

use crate::support::Folder;

const KEEP: &str = include_str!("../fixtures/levels/keep.tmx");
const YARD: &str = include_str!("../fixtures/levels/yard.mesh");
const UNIT: &str = "kind.u = { radius = 0.4, max_speed = 3, max_accel = 6 }\n";

fn keep(map: &str) -> Folder {
    let folder = Folder::new();
    folder
        .write("art/keep.tmx", map)
        .write("art/props.tsx", include_str!("../fixtures/levels/props.tsx"))
        .write("art/well.tx", include_str!("../fixtures/levels/well.tx"))
        .write("s.toml", format!("world = {{ map = 'art/keep.tmx', steps = 400 }}\n{UNIT}"));
    folder
}

fn picture(width: u32, pixels: &[[u8; 4]]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, pixels.len() as u32 / width);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(pixels.as_flattened()).unwrap();
    bytes
}

/// The step, the id and the name of each event.
fn events(folder: &Folder) -> Vec<(u32, String)> {
    let rows = folder.rows("e.csv").into_iter();
    rows.map(|row| (row[0].parse().unwrap(), format!("{} {}", row[1], row[2]))).collect()
}

#[test]
fn a_tiled_map_gives_its_tiles_shapes_templates_and_turned_objects() {
    let folder = keep(KEEP);
    let level =
        read_level(folder.path("art/keep.tmx"), &LevelOptions::new().tile_size(2.0)).unwrap();
    let map = level.map.unwrap();
    let tiles = (0..8).flat_map(|row| (0..12).map(move |column| [column, row]));
    let walls = Vec::from_iter(tiles.filter(|&tile| map.get(tile) == Some(Terrain::WALL)));
    assert_eq!((walls, map.tile_size, map.top_down), (vec![[0, 0], [11, 0], [7, 1]], 2.0, true));
    let expected = [
        // One tile's shape: as it is, mirrored, and mirrored along its diagonal.
        Obstacle::cuboid([2.0, 2.0], [2.5, 4.0]),
        Obstacle::cuboid([7.5, 2.0], [8.0, 4.0]),
        Obstacle::cuboid([10.0, 2.0], [12.0, 2.5]),
        Obstacle::cuboid([2.0, 6.0], [6.0, 8.0]),
        Obstacle::cuboid([11.0, 6.0], [12.0, 10.0]),
        Obstacle::ball([17.0, 7.0], 1.0),
        Obstacle::polygon([[2.0, 12.0], [6.0, 12.0], [2.0, 14.0]]),
        Obstacle::fence([[10.0, 13.0], [14.0, 13.0]]),
        Obstacle::cuboid([20.0, 10.0], [22.0, 14.0]),
    ];
    assert_eq!(level.obstacles, expected);
    assert_eq!(Vec::from_iter(level.names), [("depot".into(), 3), ("well".into(), 5)]);

    let turned = keep(&KEEP.replace("rotation=\"90\"", "rotation=\"30\""));
    let level = read_level(turned.path("art/keep.tmx"), &LevelOptions::new()).unwrap();
    let [min, max] = level.obstacles[4].bounds();
    let misses = [min[0] - 5.75, min[1] - 3.0, max[0] - 7.732, max[1] - 4.433];
    assert!(misses.iter().all(|miss| miss.abs() < 1e-3), "{min:?} to {max:?}");
}

#[test]
fn a_tiled_map_that_cannot_be_read_is_refused_by_name() {
    for (old, new, parts) in [
        ("orthogonal", "isometric", &["keep.tmx:2", "isometric"][..]),
        ("infinite=\"0\"", "infinite=\"1\"", &["infinite"]),
        ("props.tsx", "gone.tsx", &["gone.tsx", "tileset"]),
        ("well.tx", "gone.tx", &["gone.tx"]),
        ("zlib", "zstd", &["Collision", "CSV"]),
        ("1,1,1,1\n</data>", "1\n</data>", &["Floor", "96 tiles"]),
        ("width=\"12\" height=\"8\" tile", "width=\"5000\" height=\"8\" tile", &["4096"]),
        ("</map>", "", &["keep.tmx"]),
    ] {
        keep(&KEEP.replace(old, new)).refuses("run s.toml", parts);
    }
    let folder = keep(KEEP);
    folder.refuses("run s.toml --set world.walls=['Wals']", &["Wals", "Walls"]);
    folder.write("art/well.tx", "<template><object template='well.tx'/></template>");
    folder.refuses("run s.toml", &["well.tx", "without end"]);

    let bare = "<map version='1.10' orientation='orthogonal' width='3' height='3' tilewidth='8' \
                tileheight='8'><objectgroup name='Rocks'><object width='8' height='8'/></objectgroup></map>";
    let folder = keep(bare);
    folder.refuses("run s.toml", &["nothing in it is solid", "Rocks"]);
    folder.run("run s.toml --set world.walls=[]");
    folder.run("run s.toml --set world.walls=['rocks']");
}

#[test]
fn dark_pixels_are_walls_and_a_level_from_a_file_is_drawn_the_same_way_up() {
    let (black, white, clear) = ([20, 20, 20, 255], [255; 4], [0; 4]);
    let folder = Folder::new();
    folder
        .write("m.png", picture(2, &[black, black, white, clear]))
        .write("m.map", "type octile\nheight 2\nwidth 2\nmap\n@@\n.E\n")
        .write("cut.png", &picture(2, &[black; 4])[..40]);
    let read = |name| read_level(folder.path(name), &LevelOptions::new()).unwrap();
    assert_eq!(read("m.png"), read("m.map"));

    folder.write("s.toml", "world = { map = 'm.png', steps = 0 }").run("run s.toml --render o.png");
    let drawn = tiny_skia::Pixmap::load_png(folder.path("o.png")).unwrap();
    let light =
        |part: u32| drawn.pixel(drawn.width() / 2, drawn.height() * part / 4).unwrap().red();
    assert_eq!(f32::from(light(1)), throng::host::colours::WALL.x);
    assert_ne!(light(3), light(1));
    folder.refuses("run s.toml --set world.map='cut.png'", &["cut.png", "PNG"]);
}

#[test]
fn route_measures_a_mesh_at_any_angle_and_a_map_from_water_to_water() {
    let folder = Folder::new();
    let trips =
        "version 1\n0 m 9 9 9 2 9 9 0\n0 m 9 9 6 4.5 5 9 0\n0 m 9 9 9 2 1 5 0\n0 m 9 9 9 5 5 1 0\n";
    folder.write("m.mesh", YARD).write("m.scen", trips);
    let lengths = folder.run("route m.mesh m.scen");
    let lengths = Vec::from_iter(lengths.lines().map(|line| line.parse::<f32>().unwrap()));
    // The last face is walled off from the third, and the first is solid.
    assert_eq!(lengths, [7.0, 21.25_f32.sqrt(), f32::INFINITY, f32::INFINITY]);
    for (old, new, part) in
        [("\n3\n", "\n2\n", "mesh 3"), ("4 1 5", "4 1 6", "m.mesh:12"), ("5 4 ", "5 5 ", "ends")]
    {
        folder.write("m.mesh", YARD.replace(old, new)).refuses("route m.mesh m.scen", &[part]);
    }

    folder.write("w.map", "type octile\nheight 2\nwidth 3\nmap\nWWW\n..W\n");
    folder.write("w.scen", "version 1\n0 w 3 2 0 0 2 1 3\n0 w 3 2 0 0 0 1 0\n");
    assert_eq!(folder.run("route w.map w.scen"), "3.00000000\ninf\n");
}

#[test]
fn a_scenario_names_its_buildings_and_changes_them_across_a_save() {
    let scenario = format!(
        "world = {{ dt = 0.1, steps = 400 }}\n{UNIT}
        spawn = [{{ at = [[0, 0]], group = 'a' }}, {{ at = [[0, 1]], team = 1, group = 'b' }}]
        obstacle = [
          {{ name = 'pen', polygon = [[-3, -3], [3, -3], [3, 3], [-3, 3]], holes = [[[-2, -2], [2, -2], [2, 2], [-2, 2]]] }},
          {{ name = 'depot', step = 50, min = [10, -1], max = [12, 2] }},
          {{ fence = [[6, -2], [6, 4]] }},
        ]
        edit = [{{ step = 100, gate = 'pen', open_to = [0] }}, {{ step = 200, remove = 'pen' }}]
        order = [
          {{ step = 60, approach = 'depot', range = 0.5 }},
          {{ step = 100, approach = 'depot', range = 0.5, group = 'a' }},
          {{ step = 200, move_to_any = [[-30, 0], [2, 12]], within = 2, group = 'b' }},
        ]"
    );
    let folder = Folder::new();
    let whole = folder.write("s.toml", &scenario).json("run s.toml --events e.csv");
    let names = Vec::from_iter(events(&folder).into_iter().map(|(step, name)| (step / 100, name)));
    let expected = [(0, "0 unreachable"), (0, "1 unreachable"), (1, "0 arrived"), (2, "1 arrived")];
    assert!(expected.iter().all(|&(part, name)| names.contains(&(part, name.into()))), "{names:?}");
    folder.run("run s.toml --steps 55 --save half.save");
    assert_eq!(folder.json("run --resume half.save --steps 345")["hash"], whole["hash"]);

    for (old, new, parts) in [
        ("remove = 'pen'", "remove = 'pens'", &["pens", "did you mean `pen`"][..]),
        ("name = 'depot'", "name = 'pen'", &["another obstacle"]),
        ("step = 50", "step = 70", &["at step 60", "`depot`", "not been added"]),
        ("[[6, -2], [6, 4]]", "[[6, -2]]", &["fence", "2 different points"]),
    ] {
        folder.write("s.toml", scenario.replace(old, new)).refuses("run s.toml", parts);
    }
}

#[test]
fn a_scenario_approaches_a_named_object_of_its_tiled_map() {
    let folder = keep(KEEP);
    let more = "spawn = [{ at = [[10.5, 2.5]] }]\norder = [{ approach = 'depot', range = 0.2 }]";
    folder.write("s.toml", folder.read("s.toml") + more).run("run s.toml --events e.csv");
    assert_eq!(events(&folder)[0].1, "0 arrived");
}
