//! A world far from zero, as on a map grid, keeps its precision from file to file.

use crate::support::Folder;

fn places(folder: &Folder, name: &str) -> Vec<[f64; 2]> {
    folder.rows(name).iter().map(|row| [2, 3].map(|column| row[column].parse().unwrap())).collect()
}

#[test]
fn a_table_on_a_map_grid_is_written_back_as_given() {
    let folder = Folder::new();
    folder.write("grid.csv", "x,y\n500000.10,5649776.10\n500000.11,5649776.20\n");
    folder.run("run grid.csv --steps 0 --out a.csv --save s");
    assert_eq!(places(&folder, "a.csv"), [[500_000.1, 5_649_776.1], [500_000.11, 5_649_776.2]]);
    folder.run("run --resume s --steps 0 --out b.csv");
    folder.run("run a.csv --steps 0 --out c.csv");
    assert_eq!(
        [folder.read("b.csv"), folder.read("c.csv")],
        [folder.read("a.csv"), folder.read("a.csv")]
    );

    folder.run("run grid.csv --steps 0 --out a.npy");
    let array = std::fs::read(folder.path("a.npy")).unwrap();
    assert!(String::from_utf8_lossy(&array).contains("('y','<f8'),('vx','<f4')"));
    assert!((f64::from_le_bytes(array[344..352].try_into().unwrap()) - 5_649_776.1).abs() < 1e-6);
}

#[test]
fn a_table_that_reaches_to_zero_keeps_its_small_numbers() {
    let folder = Folder::new();
    folder.write("wide.csv", "x,y\n500000,0\n0.001,0\n").run("run wide.csv --steps 0 --out a.csv");
    assert_eq!(places(&folder, "a.csv"), [[500_000.0, 0.0], [0.001, 0.0]]);
}

#[test]
fn every_place_in_a_scenario_is_measured_from_the_zero_of_files() {
    let folder = Folder::new();
    for (name, [x, y]) in [("near", [0.0, 0.0]), ("far", [5e6, -7e8])] {
        let at = |dx: f64, dy: f64| format!("[{:?}, {:?}]", x + dx, y + dy);
        let scenario = format!(
            "world = {{ origin = {}, size = [20, 20], steps = 300 }}
             kind.unit = {{ max_speed = 3, radius = 0.5 }}
             kind.bird = {{ max_speed = 3, boids = {{ range = 1, goal = {}, goal_path = [{}], goal_speed = 1 }} }}
             obstacle = [{{ centre = {}, radius = 1 }}]
             spawn = [{{ kind = 'unit', group = 'a', at = [{}] }}, {{ kind = 'bird', count = 3, min = {}, max = {} }}]
             order = [{{ group = 'a', waypoints = [{}] }}, {{ group = 'a', queue = true, move = {} }}]",
            at(0.0, 0.0), at(9.0, 9.0), at(2.0, 9.0), at(4.0, 1.5), at(1.25, 1.0), at(12.0, 12.0), at(14.0, 14.0), at(7.0, 1.0), at(8.5, 2.25),
        );
        let view = format!("{},{},{},{}", x, y, x + 20.0, y + 20.0);
        folder
            .write("s.toml", scenario)
            .run(&format!("run s.toml --out {name}.csv --render {name}.png --view {view}"));
    }
    for ([x, y], far) in places(&folder, "near.csv").into_iter().zip(places(&folder, "far.csv")) {
        assert!((far[0] - 5e6 - x).abs() < 1e-6 && (far[1] + 7e8 - y).abs() < 1e-6);
    }
    assert_eq!(places(&folder, "far.csv")[1200], [5e6 + 8.5, -7e8 + 2.25]);
    let [near, far] = ["near.png", "far.png"].map(|name| std::fs::read(folder.path(name)).unwrap());
    assert!(near == far);
}
