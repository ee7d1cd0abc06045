//! Formulas, values, changes and later spawns in scenarios, and the files of measures.

use crate::support::Folder;

/// Each agent drifts along x at `k` times its value `pace`.
const DRIFTING: &str = "
world = { dt = 1, steps = 6 }
kind.a.values = { pace = 1 }
kind.a.rules.wind = { params = { k = 1, j = 0 }, drift = 'vec(k * pace, j)' }
";

fn column(folder: &Folder, file: &str, name: &str) -> Vec<String> {
    let place = folder.read(file).lines().next().unwrap().split(',').position(|it| it == name);
    folder.rows(file).iter().map(|row| row[place.unwrap()].clone()).collect()
}

#[test]
fn a_tables_column_overrides_a_value_and_out_writes_it() {
    let folder = Folder::new();
    let scenario = format!("{DRIFTING}kind.b.values.t = 'id + 10'\nspawn = [{{ file = 't.csv' }}]");
    // Alone, a column `t` would be taken for the time.
    folder
        .write("s.toml", scenario)
        .write("t.csv", "x;y;kind;Pace (m/s);t\n0;0;a;2,5;1\n0;0;a;;2\n0;0;b;3;TRUE\n0;0;b;;\n");
    folder.run("run s.toml --every 6 --out o.csv");
    assert_eq!(column(&folder, "o.csv", "x")[4..], ["15.0", "6.0", "0.0", "0.0"]);
    assert_eq!(column(&folder, "o.csv", "pace")[4..], ["2.5", "1.0", "", ""]);
    assert_eq!(column(&folder, "o.csv", "t")[4..], ["", "", "1.0", "13.0"]);

    folder.run("run s.toml --steps 0 --out o.npy");
    let bytes = std::fs::read(folder.path("o.npy")).unwrap();
    assert!(String::from_utf8_lossy(&bytes).contains("('pace','<f4'),('t','<f4')]"));
    assert_eq!(bytes[bytes.len() - 4..], 13_f32.to_le_bytes());
    folder
        .write("t.csv", "x,y,kind,pace\n0,0,a,fast\n")
        .refuses("run s.toml", &["t.csv:2", "`pace`"]);
}

#[test]
fn a_change_keeps_what_a_resumed_run_has_set() {
    let folder = Folder::new();
    let rest = "spawn = [{ at = [[0, 0]] }]\n[[change]]\nstep = 4\n\
                set = { 'kind.a.rules.wind.params.k' = 10, kind.a.values.age = 7 }";
    folder.write("s.toml", format!("{DRIFTING}{rest}")).run("run s.toml --steps 2 --save s.save");
    assert_eq!(folder.json("run --resume s.save")["hash"], folder.json("run s.toml")["hash"]);
    folder.run("run --resume s.save --set kind.a.rules.wind.params.j=1 --every 6 --out o.csv");
    let cells = ["x", "y", "age"].map(|name| column(&folder, "o.csv", name));
    assert_eq!(cells, [["2.0", "24.0"], ["0.0", "4.0"], ["", "7.0"]]);
    folder.refuses("run --resume s.save --set world.dt=2", &["only a kind's settings"]);
    folder.refuses("run --resume s.save --set kind.a.max_sped=2", &["`max_speed`"]);
    folder.refuses("run s.toml --set change.set.kind.a.min_speed=-1", &["`min_speed`"]);
}

#[test]
fn a_change_at_the_start_does_what_an_override_does_for_every_sort_of_key() {
    let (folder, predator) =
        (Folder::new(), throng::formats::Scenario::built_in_text("predator").unwrap());
    let prey = predator
        .lines()
        .find_map(|line| line.strip_prefix("[kind.")?.strip_suffix(".boids]"))
        .unwrap();
    for (key, value) in [
        ("turn_rate", "20"),
        ("max_brake", "3"),
        ("layers", "2"),
        ("boids", "false"),
        ("boids.cruise_speed", "false"),
        ("yields", "'never'"),
        ("speeds.swamp", "0.5"),
        ("lock.range", "3"),
        ("boids.nearest", "3"),
        ("boids.goal", "[5,5]"),
        ("boids.flee.weight", "0.25"),
        ("boids.pursue", &format!("[{{kind='{prey}',range=2}}]")),
        ("boids.flocks_with", &format!("['{prey}']")),
        ("rules.wind.drift", "'vec(1,0)'"),
    ] {
        let key = format!("kind.{prey}.{key}");
        folder.write("s.toml", format!("{predator}\n[[change]]\nset = {{ '{key}' = {value} }}"));
        let [changed, set] = ["s.toml".into(), format!("predator --set {key}={value}")]
            .map(|scenario| folder.json(&format!("run {scenario} --steps 2 --agents 40")));
        assert_eq!(changed["hash"], set["hash"], "{key}");
    }
}

#[test]
fn a_later_spawn_appears_at_its_step_takes_orders_and_waits_in_a_save() {
    let folder = Folder::new();
    let rest = "kind.a.max_speed = 1\norder = [{ step = 4, group = 'late', despawn = true }]\nspawn = [\n\
                { step = 3, group = 'late', count = 2, max = [9, 9] },\n\
                { step = 2, file = 't.csv' },\n{ at = [[0, 0]] }]";
    folder
        .write("s.toml", format!("{DRIFTING}{rest}"))
        .write("t.csv", "x,y,pace,heading,goal_x,goal_y\n5,5,3,90,5,7");
    let whole = folder.json("run s.toml --out o.csv --events e.csv");
    assert_eq!(column(&folder, "o.csv", "id").concat(), "0 0 01 0123 0123 01 01".replace(' ', ""));
    assert_eq!(folder.rows("o.csv")[3][2..].join(" "), "5.0 5.0 0.0 0.0 90.0 a 0 0.0 0.0 3.0");
    assert_eq!(column(&folder, "e.csv", "event"), ["arrived"]);
    folder.run("run s.toml --steps 2 --save s.save");
    assert_eq!(folder.json("run --resume s.save")["hash"], whole["hash"]);
    folder.refuses("run s.toml --set order.step=2", &["appear at step 3"]);
}

#[test]
fn a_mistake_has_its_line_and_a_result_that_is_not_finite_has_a_warning() {
    let folder = Folder::new();
    let scenario = format!("{DRIFTING}spawn = [{{ at = [[0, 0], [1, 1]] }}]");
    folder.write("s.toml", scenario.replace("k * pace", "k * pase"));
    folder.refuses("run s.toml", &["s.toml:4", "rules.wind.drift", "column 9", "`pace`"]);
    folder.write("s.toml", scenario.replace("k * pace", "1 / (step + id != 3)"));
    let warning = folder.notes("run s.toml");
    assert!(
        warning.lines().count() == 1
            && warning.contains("wind.drift` is not finite for agent 1 at step 3")
    );
    assert!(
        folder
            .notes("sweep s.toml --vary world.dt=1 --seeds 1")
            .contains("with world.dt=1, seed 1: ")
    );
}

#[test]
fn a_profile_names_each_rule() {
    let profile = Folder::new().json("profile flock-formula --agents 300 --steps 4");
    assert_eq!(profile["custom_rules"]["boids"], profile["passes"]["custom"]);
}

#[test]
fn one_tight_flock_is_one_group_and_a_sweep_keeps_one_range() {
    let folder = Folder::new();
    folder.write("s.toml", "kind.b.boids = { nearest = 6, alignment = 1 }\nspawn = [{ count = 100, layout = 'ball', radius = 1 }]");
    folder.run("run s.toml --steps 1 --metrics m.csv");
    assert_eq!(column(&folder, "m.csv", "groups"), ["1", "1"]);
    let printed =
        folder.run("sweep vicsek --steps 1 --seeds 1 --vary kind.particle.vicsek.range=0.01,2");
    assert!(printed.contains("group range 2 in every run"));
    assert_eq!(column(&folder, "sweep.csv", "groups"), ["1", "1"]);
}

#[test]
fn a_sweep_gives_the_variance_and_the_binder_cumulant_of_each_kind() {
    let folder = Folder::new();
    // Two agents of `a` face the same way in every other step, and opposite ways in between.
    let scenario = "kind.a = { max_speed = 1, rules.flip.heading = 'vec(1 - 2 * (id * step % flip), 0)', rules.flip.params.flip = 2 }\n\
                    kind.b = {}\nspawn = [{ kind = 'a', at = [[0, 0], [0, 1]] }, { kind = 'b', at = [[5, 5]] }]";
    folder.write("s.toml", scenario).run("sweep s.toml --steps 8 --every 1 --seeds 1 --by-kind --show a.binder --vary kind.a.rules.flip.params.flip=1,2");
    let figures = ["a.polarisation", "a.polarisation_variance", "a.binder", "b.direction_x"];
    assert_eq!(
        figures.map(|name| column(&folder, "sweep.csv", name)),
        [["1", "0.5"], ["0", "0.25"], ["0.6666667", "0.33333334"], ["1", "1"]]
    );
    folder.run("run s.toml --steps 0 --by-kind --metrics m.csv --density d.csv --axis y --bins 2 --correlation c.csv");
    assert_eq!(column(&folder, "m.csv", "a.centroid_y"), ["0.5"]);
    assert_eq!(folder.read("d.csv"), "step,y,density\n0,1.25,0.16\n0,3.75,0.08\n");
    assert_eq!(folder.read("c.csv"), "step,distance,correlation,length\n0,1.25,,\n0,3.75,,\n");
}

#[test]
fn the_manuals_scenario_and_its_recipes_run() {
    let (folder, manual) = (Folder::new(), include_str!("../../docs/formulas.md"));
    let scenario = manual.split("```toml\n").nth(1).unwrap().split("```").next().unwrap();
    folder.write("fish.toml", scenario).run("run fish.toml --steps 2");
    let message = manual.lines().find(|line| line.starts_with("fish.toml:")).unwrap();
    folder
        .write("fish.toml", scenario.replace("other.velocity", "other.velocty"))
        .refuses("run fish.toml", &[message]);

    let recipes = manual.split("## Recipes").nth(1).unwrap().split("##").next().unwrap();
    for recipe in recipes.lines().filter(|line| line.contains(" = \"")) {
        let mut scenario =
            "spawn = [{ count = 9, max = [2, 2] }]\nkind.a.rules.b.range = 1\n".to_string();
        for key in recipe.split('`').skip(1).step_by(2) {
            let is_of_rule =
                ["offset", "heading", "drift", "next"].iter().any(|it| key.starts_with(it));
            scenario +=
                &format!("kind.a.{}.{key}\n", if is_of_rule { "rules.b" } else { "values" });
        }
        folder.write("s.toml", scenario).run("run s.toml --steps 2");
    }
}

#[test]
fn a_misspelt_parameter_or_value_is_refused_wherever_it_is_set() {
    let folder = Folder::new();
    folder.write("s.toml", DRIFTING).run("run s.toml --save s.save");
    for start in ["run s.toml --set", "run --resume s.save --set", "sweep s.toml --vary"] {
        folder.refuses(&format!("{start} kind.a.rules.wind.params.K=1"), &["did you mean `k`"]);
        folder.refuses(&format!("{start} kind.a.values.pase=1"), &["did you mean `pace`"]);
    }
    folder.write("s.toml", format!("{DRIFTING}[[change]]\nset = {{ 'kind.b.drag' = 1 }}"));
    folder.refuses("run s.toml", &["s.toml:6", "unknown kind"]);
}

#[test]
fn a_kind_that_has_not_appeared_is_left_out_of_the_measures() {
    let folder = Folder::new();
    folder.write("s.toml", "kind.a = {}\nspawn = [{ step = 3, at = [[0, 0]], velocity = [2, 0] }]");
    folder.run("sweep s.toml --steps 4 --every 1 --burn-in 0 --seeds 1 --vary spawn.step=3,9");
    assert_eq!(column(&folder, "sweep.csv", "mean_speed"), ["2", ""]);
    folder.run("run s.toml --steps 3 --every 3 --metrics m.csv");
    assert_eq!(column(&folder, "m.csv", "mean_speed"), ["", "2"]);
}

#[test]
fn values_with_awkward_names_read_back_or_are_refused() {
    let folder = Folder::new();
    let kind = "kind.a.values = { frame = 'id', X = 7, 'größe' = 1 }\n";
    folder
        .write("s.toml", format!("{kind}spawn = [{{ at = [[1, 2], [3, 4]] }}]"))
        .run("run s.toml --steps 0 --out t.csv");
    assert_eq!(folder.json("run t.csv --steps 0")["agents"], 2);
    folder
        .write("s.toml", format!("{kind}spawn = [{{ file = 't.csv' }}]"))
        .run("run s.toml --steps 0 --out u.csv");
    assert_eq!(folder.read("t.csv"), folder.read("u.csv"));
    folder
        .write("t.csv", b"x;y;gr\xf6\xdfe\n1;2;3\n")
        .refuses("run s.toml", &["t.csv:1", "not UTF-8"]);
}
