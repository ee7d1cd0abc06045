//! Scenarios with a cost planted in each, and what a verdict must say of it.

use serde_json::{Value, json};

pub struct Planted {
    pub name: &'static str,
    pub scenario: String,
    /// Fields that the verdict must have. A `place` is a point that must lie in the verdict's square.
    pub verdict: Value,
    /// For some costs, the table and the name in the profile, and the options that take them out of a run.
    pub removals: &'static [(&'static str, &'static str, &'static str)],
}

const SKY: &str =
    "world = { size = [300, 300], boundary = 'wrap', dt = 0.033333333, steps = 150 }\n";
const LAND: &str = "world = { dt = 0.033333333, steps = 150, map = { size = [384, 384], rocks = 0.3, rock_size = 16 } }\n";
const RULES: &str = "separation_range = 1.5, cohesion = 0.5, separation = 3, alignment = 1";

fn flock(kind: &str, count: u32, boids: &str, more: &str) -> String {
    format!(
        "[kind.{kind}]\nmin_speed = 4\nmax_speed = 8\nmax_accel = 30\nboids = {{ {boids} }}\n{more}\n\
         [[spawn]]\nkind = '{kind}'\ncount = {count}\nspeed = 6\n"
    )
}

fn units(kind: &str, count: u32, settings: &str, spawn: &str) -> String {
    format!(
        "[kind.{kind}]\nradius = 0.4\nmax_speed = 3\nmax_accel = 6\n{settings}\n\
         [[spawn]]\nkind = '{kind}'\ngroup = '{kind}'\ncount = {count}\n{spawn}\n"
    )
}

/// Some text for each step.
fn every_step(text: impl Fn(usize) -> String) -> String {
    (0..150).map(text).collect()
}

pub fn all() -> [Planted; 10] {
    let birds = |count| flock("bird", count, &format!("range = 4, {RULES}"), "");
    let with_birds = |count, more: String| format!("{SKY}{}{more}", birds(count));
    let formulas = "rules.lean = { offset = 'vec(0.1, 0)' }\n\
        rules.gossip = { range = 7, offset = 'mean(d * sin(r) * exp(-r / 4) * cos(dot(d, other.velocity)))' }";
    let edit = |step: usize, number: usize| {
        let (place, what) = (step / 2 * 40 + number, ["block", "clear"][step % 2]);
        let [x, y] = [place * 37 % 370, place * 101 % 367];
        format!("[[edit]]\nstep = {step}\n{what} = [[{x}, {y}], [{}, {}]]\n", x + 5, y + 5)
    };
    [
        Planted {
            name: "a long range",
            scenario: with_birds(
                20_000,
                flock("scout", 3000, "range = 70, view = 270, alignment = 1", ""),
            ),
            verdict: json!({"kind": "scout"}),
            removals: &[
                ("kinds", "scout", "--set spawn.1.count=0"),
                ("kinds", "bird", "--set spawn.0.count=0"),
            ],
        },
        Planted {
            name: "a jam",
            scenario: with_birds(
                20_000,
                units("soldier", 2000, "", "layout = 'lattice'\nspacing = 1\ncentre = [210, 90]"),
            ) + "[[order]]\ngroup = 'soldier'\nmove = [210, 90]\n",
            verdict: json!({"kind": "soldier", "place": [210, 90]}),
            removals: &[
                ("kinds", "soldier", "--set spawn.1.count=0"),
                ("kinds", "bird", "--set spawn.0.count=0"),
            ],
        },
        Planted {
            name: "a dear formula",
            scenario: with_birds(
                20_000,
                flock("fish", 10_000, &format!("range = 4, {RULES}"), formulas),
            ),
            verdict: json!({"kind": "fish", "pass": "custom", "rule": "gossip"}),
            removals: &[
                ("rules", "gossip", "--set kind.fish.rules.gossip=false"),
                ("rules", "lean", "--set kind.fish.rules.lean=false"),
            ],
        },
        Planted {
            name: "a storm of edits",
            scenario: format!("{LAND}{}", units("worker", 300, "", ""))
                + "[[order]]\nmove = [190, 190]\n"
                + &every_step(|step| (0..40).map(|number| edit(step, number)).collect()),
            verdict: json!({"call": "edits"}),
            removals: &[],
        },
        Planted {
            name: "an order in every step",
            scenario: format!("{SKY}{}", units("soldier", 3000, "", ""))
                + &every_step(|step| {
                    format!(
                        "[[order]]\nstep = {step}\nmove = [{}, 150]\nformation = 'box'\n",
                        100 + step
                    )
                }),
            verdict: json!({"call": "orders"}),
            removals: &[],
        },
        Planted {
            name: "many nearest",
            scenario: with_birds(
                20_000,
                flock("starling", 8000, &format!("nearest = 24, {RULES}"), ""),
            ),
            verdict: json!({"kind": "starling", "pass": "nearest"}),
            removals: &[("kinds", "starling", "--set spawn.1.count=0")],
        },
        Planted {
            name: "a clump",
            scenario: with_birds(
                10_000,
                flock(
                    "midge",
                    5000,
                    "range = 3, alignment = 1, view = 270, goal = [60, 220], goal_weight = 3",
                    "",
                ),
            ) + "min = [50, 210]\nmax = [70, 230]\n",
            verdict: json!({"kind": "midge", "place": [60, 220]}),
            removals: &[("kinds", "midge", "--set spawn.1.count=0")],
        },
        Planted {
            name: "a long foresight",
            scenario: with_birds(
                10_000,
                units("tank", 5000, "foresight = 25", "")
                    + "[[order]]\ngroup = 'tank'\nmove = [150, 150]\n",
            ),
            verdict: json!({"kind": "tank", "pass": "avoidance", "rule": "avoidance"}),
            removals: &[
                ("rules", "avoidance", "--set kind.tank.foresight=0"),
                ("kinds", "tank", "--set spawn.1.count=0"),
            ],
        },
        Planted {
            name: "fleeing from afar",
            scenario: with_birds(
                5000,
                flock(
                    "finch",
                    15_000,
                    &format!(
                        "range = 4, {RULES}, flee = {{ kind = 'bird', range = 40, weight = 0.01 }}"
                    ),
                    "",
                ),
            ),
            verdict: json!({"kind": "finch", "rule": "flee bird"}),
            removals: &[("rules", "flee bird", "--set kind.finch.boids.flee=[]")],
        },
        Planted {
            name: "far goals on a map",
            scenario: format!(
                "{LAND}{}{}",
                units("guard", 2000, "", ""),
                units("trader", 60, "", "")
            ) + &every_step(|step| {
                format!(
                    "[[order]]\nstep = {step}\ngroup = 'trader'\nmove = [{}, {}]\n",
                    10 + step * 53 % 360,
                    10 + step * 97 % 360
                )
            }),
            verdict: json!({"kind": "trader", "pass": "routes", "order": "move"}),
            removals: &[],
        },
    ]
}
