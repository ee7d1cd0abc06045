//! `profile`, `bench` and `compare`. Times differ from run to run, so these check only how they fit together.

use serde_json::{Value, json};

use crate::support::Folder;

fn sum<'a>(values: impl IntoIterator<Item = &'a Value>) -> f64 {
    values.into_iter().map(|value| value.as_f64().unwrap()).sum()
}

fn list<'a>(value: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> {
    value[key].as_array().unwrap().iter()
}

#[test]
#[ignore = "long"]
fn a_profile_adds_up_and_does_not_change_the_run() {
    let folder = Folder::new();
    for (scenario, rule) in [
        ("two-species", "goal"),
        ("field --agents 4000", "avoidance"),
        ("flock-3d --agents 500", "drag"),
    ] {
        let profile = folder.json(&format!("profile {scenario} --steps 30 --threads 2"));
        assert_eq!(profile["hash"], folder.json(&format!("run {scenario} --steps 30"))["hash"]);
        let step = profile["step_ms"]["mean"].as_f64().unwrap();
        let passes =
            sum(profile["pass_ms"].as_object().unwrap().values().map(|pass| &pass["mean"]));
        assert!(
            list(&profile, "kinds")
                .all(|kind| (0.0..=step).contains(&kind["ms"].as_f64().unwrap()))
        );
        let places = sum(list(&profile["cost_map"], "ms").flat_map(|row| row.as_array().unwrap()));
        assert!(
            [passes, places].iter().all(|total| (total / step - 1.0).abs() < 1e-3),
            "{passes} {places} of {step}"
        );
        assert!((sum(list(&profile["neighbour_histogram"], "shares")) - 1.0).abs() < 1e-9);
        assert!(
            list(&profile, "rules").any(|cost| cost["name"] == rule)
                && list(&profile, "thread_load").count() == 2
        );
    }
    assert_eq!(folder.json("profile flock --steps 0")["rules"], json!([]));
}

#[test]
fn a_world_too_small_to_share_is_all_serial() {
    let share = |agents| {
        let profile = Folder::new().json(&format!("profile flock-2d --agents {agents} --steps 3"));
        profile["serial_share"].as_f64().unwrap()
    };
    assert_eq!(share(2000), 1.0);
    assert!((0.0..1.0).contains(&share(4000)));
}

#[test]
fn the_map_has_the_cost_where_the_crowd_is_whatever_strays() {
    let folder = Folder::new();
    let text = "world = { size = [640, 320], origin = [1000, 2000] }\nkind.a.boids.range = 4\nspawn = [\
        { count = 2000, min = [1101, 2051], max = [1109, 2059] }, { count = 60 }, { at = [[1e6, 0]] }]";
    let map =
        &folder.write("s.toml", text).json("profile s.toml --steps 3 --threads 1")["cost_map"];
    let [x, y, cell] =
        [&map["origin"][0], &map["origin"][1], &map["cell"]].map(|value| value.as_f64().unwrap());
    let row = |y: f64| sum(map["ms"][(y / cell) as usize].as_array().unwrap());
    let total = sum(list(map, "ms").flat_map(|row| row.as_array().unwrap()));
    assert!(cell < 30.0 && x == 1000.0, "{x} {cell}");
    assert!(row(2051.0 - y).max(row(2059.0 - y)) > 0.4 * total);
}

#[test]
fn a_save_is_profiled_from_where_it_is_and_every_result_says_how_to_repeat_it() {
    let folder = Folder::new();
    let work = "flock --agents 200 --seed 9 --set kind.bird.drag=0.2 --steps 4";
    for command in ["run", "profile", "bench --warmup 0 --repeats 1"] {
        let result = folder.json(&format!("{command} {work}"));
        assert_eq!(
            [&result["scenario"], &result["set"][0], &result["seed"]],
            [&json!("flock"), &json!("kind.bird.drag=0.2"), &json!(9)]
        );
        assert!(
            result["version"] == env!("CARGO_PKG_VERSION") && result["machine"]["cores"].is_u64()
        );
        assert!(result["cpu_ms"].is_f64() || result["cases"][0]["cpu_ms"].is_f64());
    }
    folder.run(&format!("run {work} --save s.save"));
    let profile = folder.json("profile s.save --warmup 6 --steps 5 --set kind.bird.drag=0");
    assert_eq!(
        profile["hash"],
        folder.json("run --resume s.save --steps 11 --set kind.bird.drag=0")["hash"]
    );
    assert_eq!((&profile["first_step"], &profile["steps"]), (&json!(10), &json!(5)));
    folder.refuses("profile s.save --seed 2", &["only a kind's settings"]);
    folder.refuses("profile s.save --patience soon", &["seconds"]);
}

#[test]
fn a_bench_waits_for_a_flock_to_form() {
    let folder = Folder::new();
    let bench = |options: &str| {
        folder.json(&format!("bench {options} --agents 500 --threads 1 --repeats 1"))
    };
    let neighbours = |results: &Value| results["cases"][0]["neighbours"].as_f64().unwrap();
    let formed = bench("flock-3d");
    assert!(neighbours(&formed) > 2.0 * neighbours(&bench("flock-3d --warmup 5")));
    let steps = formed["warmup"].as_u64().unwrap() + 60;
    assert_eq!(
        formed["cases"][0]["hash"],
        folder.json(&format!("run flock-3d --agents 500 --steps {steps}"))["hash"]
    );
    folder
        .write("calm.toml", "world.size = [9, 9]\nkind.a = {}\nspawn = [{ count = 9, speed = 1 }]");
    assert_eq!(bench("calm.toml")["warmup"], 5);
}

#[test]
fn the_report_is_self_contained_and_names_stay_text() {
    let folder = Folder::new();
    // Windows allows no angle brackets in the name of a file.
    let name = if cfg!(windows) { "&b.toml" } else { "<b>.toml" };
    folder.write(
        name,
        "[kind.\"<script>&\\u001b\".boids]\nrange = 4\n[[spawn]]\ncount = 4000\nmax = [90, 90]",
    );
    let table =
        folder.run(&format!("profile {name} --steps 5 --threads 2 --html r.html --trace t.json"));
    assert!(table.contains("leaving it out") && !table.contains('\u{1b}'));
    let page = folder.read("r.html");
    assert!(page.contains("&lt;script&gt;&amp;") && page.matches("<svg").count() == 3);
    assert!(["<script", "<b>", "src=", "url("].iter().all(|live| !page.contains(live)));
    assert_eq!(
        (page.matches("href=").count(), page.matches("href='data:image/png").count()),
        (1, 1)
    );
    assert!(
        page.find("class=verdict") < page.find("<h1")
            && page.contains(throng::Pass::Index.description())
    );

    let trace: Value = serde_json::from_str(&folder.read("t.json")).unwrap();
    let named =
        |name: &'static str| list(&trace, "traceEvents").filter(move |event| event["name"] == name);
    assert_eq!(
        (
            named("step").count(),
            named("flock").filter(|event| event["tid"].as_u64() > Some(2)).count()
        ),
        (5, 5 * 4)
    );
}

#[test]
fn a_bench_crosses_its_lists_and_every_means_gives_one_hash() {
    let folder = Folder::new();
    let results = folder.json("bench --agents 300,600 --threads 1,2 --index tiles,kiddo --steps 3 --repeats 2 --out b.json --out b.csv --plot b.svg");
    let cases: Vec<_> = list(&results, "cases").collect();
    assert_eq!(cases.len(), 8);
    for (place, case) in cases.iter().enumerate() {
        assert_eq!(
            (&case["agents"], &case["hash"]),
            (&json!([300, 600][place % 2]), &cases[place % 2]["hash"])
        );
        assert!(
            list(case, "repeats_ms").count() == 2 && case["peak_bytes"].as_u64() > Some(300 * 48)
        );
    }
    let plot = folder.read("b.svg");
    assert_eq!(plot.matches("<circle").count(), 8);
    assert!(
        ["\n200\n", "\n500\n", "\n1,000\n", "linear growth", "flock-2d, seed", "cores"]
            .iter()
            .all(|text| plot.contains(text))
    );
    assert_eq!(
        Vec::from_iter(folder.rows("b.csv").iter().map(|row| &row[0][..])),
        ["300", "600"].repeat(4)
    );
    assert_eq!(folder.json("compare b.json b.json")["cases"].as_array().unwrap().len(), 8);
    folder.refuses("bench --budget nan", &["--budget"]);
    folder.refuses("bench --plot b.png", &[".svg"]);
}

/// The exit code and the text of comparing a result with one that has some `changes`: to its own fields,
/// and to those of its first case.
fn compare(own: Value, case: Value, options: &str) -> (i32, String) {
    let first = json!({"agents": 900, "threads": 1, "ms": 1, "repeats_ms": [0.98, 1, 1.02], "cpu_ms": 1, "neighbours": 20});
    let mut a = json!({"scenario": "s", "checksum": "1", "steps": 60, "cases": [first, {"threads": 2, "ms": 1}]});
    if own.get("budget_ms").is_some() {
        a["budget_ms"] = json!(1);
    }
    let mut b = a.clone();
    b["cases"][0].as_object_mut().unwrap().extend(case.as_object().unwrap().clone());
    b.as_object_mut().unwrap().extend(own.as_object().unwrap().clone());
    let folder = Folder::new();
    folder.write("a.json", a.to_string()).write("b.json", b.to_string());
    let output = folder.command(&format!("compare a.json b.json{options}")).get_output().clone();
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

#[test]
fn compare_fails_for_a_real_loss_and_for_other_work_and_for_nothing_else() {
    let slow = json!({"ms": 1.2, "repeats_ms": [1.19, 1.2, 1.22]});
    for (own, case, code, text) in [
        (json!({}), slow.clone(), 1, "slower by 20%"),
        (json!({}), json!({"ms": 0.8, "repeats_ms": [0.8, 0.8, 0.8]}), 0, "faster"),
        (json!({}), json!({"ms": 1.2, "repeats_ms": [0.9, 1.2, 1.5]}), 0, "within noise"),
        (json!({}), json!({"ms": 1.2, "repeats_ms": []}), 0, "within noise"),
        (
            json!({}),
            json!({"ms": 3, "repeats_ms": [], "cpu_ms": 1.3, "disturbed": true}),
            0,
            "no verdict",
        ),
        (
            json!({}),
            json!({"ms": 3, "repeats_ms": [], "cpu_ms": 2, "disturbed": true}),
            1,
            "slower by 100%",
        ),
        (json!({}), json!({"agents": 800}), 1, "a case has vanished: 900 agents"),
        (json!({}), json!({"neighbours": 21.1}), 1, "20.0 neighbours against 21.1"),
        (json!({}), json!({"neighbours": 20.9, "hash": "other"}), 0, "the hashes differ"),
        (json!({"budget_ms": 1}), json!({"agents": 300}), 1, "fewer agents fit"),
        (json!({"budget_ms": 1}), json!({"agents": 880}), 0, "within noise"),
        (json!({"budget_ms": 2}), json!({}), 1, "a budget of 2 ms"),
        (json!({"steps": 30}), json!({}), 1, "steps 1 to 60 against steps 1 to 30"),
        (json!({"checksum": "2"}), json!({}), 1, "other contents"),
        (json!({"checksum": null, "scenario": "t"}), json!({}), 1, "s against t"),
        (
            json!({"scenario": "moved/s", "machine": {"cores": 9}}),
            json!({}),
            0,
            "the machine differs",
        ),
    ] {
        let found = compare(own, case, "");
        assert!(found.0 == code && found.1.contains(text), "{text}: {found:?}");
    }
    assert_eq!(compare(json!({}), slow, " --threshold 25").0, 0);
}

#[test]
fn compare_reads_runs_and_refuses_other_files() {
    let folder = Folder::new();
    folder.write("a.json", folder.run("run flock --agents 200 --steps 3 --json"));
    for (other, cause) in [
        ("--agents 201", "200 agents against 201"),
        ("--agents 200 --set kind.bird.drag=0", "--set"),
    ] {
        folder.write("b.json", folder.run(&format!("run flock {other} --steps 3 --json")));
        let failure = folder.command("compare a.json b.json").code(1);
        assert!(String::from_utf8_lossy(&failure.get_output().stderr).contains(cause));
    }
    folder.run("compare a.json a.json");
    folder
        .write("cut.json", "{\n\"cases\": [")
        .refuses("compare a.json cut.json", &["cut.json", "line 2"]);
    folder
        .write("other.json", "{}")
        .refuses("compare a.json other.json", &["other.json", "step times"]);
}

#[test]
#[ignore = "long"]
fn every_built_in_scenario_can_be_profiled() {
    let folder = Folder::new();
    for name in throng::formats::Scenario::built_in_names() {
        let profile =
            folder.json(&format!("profile {name} --agents 300 --steps 2 --threads 1 --advise"));
        let has_goal = list(&profile, "rules").any(|cost| cost["name"] == "goal");
        assert!(has_goal || name != "predator");
    }
}
