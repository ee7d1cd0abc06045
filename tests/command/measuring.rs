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
        let kinds = sum(list(&profile, "kinds").map(|kind| &kind["ms"]));
        let places = sum(list(&profile["cost_map"], "ms").flat_map(|row| row.as_array().unwrap()));
        assert!(
            [passes, kinds, places].iter().all(|total| (total / step - 1.0).abs() < 1e-3),
            "{passes} {kinds} {places} of {step}"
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
fn the_cost_is_put_on_the_crowded_kind_and_place() {
    let folder = Folder::new();
    let spawn = |kind, max| {
        format!(
            "[kind.{kind}.boids]\nrange = 4\n[[spawn]]\nkind = '{kind}'\ncount = 2000\nmax = [{max}, {max}]\n"
        )
    };
    let profile = folder
        .write("s.toml", spawn("dense", 10) + &spawn("sparse", 2000))
        .json("profile s.toml --steps 9 --threads 1");
    assert!(profile["kinds"][0]["ms"].as_f64() > profile["kinds"][1]["ms"].as_f64());
    assert!(
        profile["cost_map"]["ms"][0][0].as_f64().unwrap()
            > 0.5 * profile["step_ms"]["mean"].as_f64().unwrap()
    );
}

#[test]
fn the_report_is_self_contained_and_names_stay_text() {
    let folder = Folder::new();
    folder.write(
        "<b>.toml",
        "[kind.\"<script>&\\u001b\".boids]\nrange = 4\n[[spawn]]\ncount = 4000\nmax = [90, 90]",
    );
    let table = folder.run("profile <b>.toml --steps 5 --threads 2 --html r.html --trace t.json");
    assert!(table.contains("leaving it out") && !table.contains('\u{1b}'));
    let page = folder.read("r.html");
    assert!(page.contains("&lt;script&gt;&amp;") && page.matches("<svg").count() == 3);
    assert!(["<script", "<b>", "src=", "href=", "url("].iter().all(|live| !page.contains(live)));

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
    let results = folder.json("bench --agents 300,600 --threads 1,2 --index tiles,kiddo --steps 3 --repeats 2 --out b.json --plot b.svg");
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
    assert_eq!(folder.read("b.svg").matches("<circle").count(), 8);
    assert_eq!(folder.run("compare b.json b.json").matches("within noise").count(), 8);
    folder.refuses("bench --budget nan", &["--budget"]);
    folder.refuses("bench --plot b.png", &[".svg"]);
}

#[test]
fn compare_tells_a_change_from_noise_and_warns_of_unlike_work() {
    let folder = Folder::new();
    let save = |name: &str, repeats: [f64; 3], neighbours: f64, cores: u32| {
        let case = json!({"agents": 9, "threads": 1, "index": "tiles", "ms": repeats[1], "repeats_ms": repeats, "neighbours": neighbours});
        folder.write(name, json!({"machine": {"cores": cores}, "cases": [case]}).to_string());
    };
    save("a.json", [0.98, 1.0, 1.02], 20.0, 2);
    save("noisy.json", [0.9, 1.2, 1.5], 20.0, 2);
    save("slow.json", [1.19, 1.2, 1.22], 25.0, 4);
    let same = folder.run("compare a.json noisy.json");
    assert!(same.contains("within noise") && !same.contains("warning"));
    let faster = folder.run("compare slow.json a.json");
    assert!(
        ["0.833", "faster", "the machine differs", "the work differs"]
            .iter()
            .all(|part| faster.contains(part)),
        "{faster}"
    );
    folder.command("compare a.json slow.json").code(1);
    folder.command("compare a.json slow.json --threshold 25").success();

    folder
        .write("run.json", folder.run("run flock --agents 200 --steps 3 --json"))
        .run("compare run.json run.json");
    folder
        .write("cut.json", "{\n\"cases\": [")
        .refuses("compare a.json cut.json", &["cut.json", "line 2"]);
    folder
        .write("other.json", "{}")
        .refuses("compare a.json other.json", &["other.json", "step times"]);
}

#[test]
fn every_built_in_scenario_can_be_profiled() {
    let folder = Folder::new();
    for name in throng::formats::Scenario::built_in_names() {
        let profile = folder.json(&format!("profile {name} --agents 300 --steps 2 --threads 1"));
        let has_goal = list(&profile, "rules").any(|cost| cost["name"] == "goal");
        assert!(has_goal || name != "predator");
    }
}
