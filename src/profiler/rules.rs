//! The rules of a kind, each with the way to leave it out.

use std::f32::consts::TAU;

use super::census::Seen;
use super::change::Amendment;
use crate::{Boids, Kind};

/// An amendment of a kind's boids rules, if it has any.
pub(super) fn of_boids<const D: usize>(amend: impl Fn(&mut Boids<D>) + 'static) -> Amendment<D> {
    Box::new(move |kind| kind.boids.iter_mut().for_each(&amend))
}

/// Every rule that a kind was seen to have, by name. `all` the kinds give their names to reactions.
pub(super) fn of<const D: usize>(seen: &Seen<D>, all: &[Seen<D>]) -> Vec<(String, Amendment<D>)> {
    let mut rules: Vec<(String, Amendment<D>)> = Vec::new();
    for kind in &seen.settings {
        let built_in = built_in().into_iter().map(|(name, amend)| (name.to_owned(), amend));
        for (name, amend) in built_in.chain(named(kind, all)) {
            let mut without = kind.clone();
            amend(&mut without);
            if without != *kind && rules.iter().all(|(known, _)| *known != name) {
                rules.push((name, amend));
            }
        }
    }
    rules
}

/// Whether to leave out the rule of one name, `whole`, is to leave out another too.
pub(super) fn is_part(part: &str, whole: &str) -> bool {
    matches!(
        (part, whole),
        ("cohesion" | "alignment" | "view", "cohesion and alignment") | ("avoidance", "body")
    )
}

fn built_in<const D: usize>() -> [(&'static str, Amendment<D>); 16] {
    [
        ("cohesion", of_boids(|rules| rules.cohesion = 0.0)),
        ("alignment", of_boids(|rules| rules.alignment = 0.0)),
        ("cohesion and alignment", of_boids(|rules| (rules.range, rules.nearest) = (0.0, None))),
        ("separation", of_boids(|rules| rules.separation = 0.0)),
        ("goal", of_boids(|rules| (rules.goal, rules.goal_path) = (None, Vec::new()))),
        ("view", of_boids(|rules| rules.view = TAU)),
        ("wander", of_boids(|rules| rules.wander = 0.0)),
        ("cruise", of_boids(|rules| rules.cruise_speed = None)),
        ("margin", of_boids(|rules| rules.margin = 0.0)),
        ("vicsek", Box::new(|kind| kind.vicsek = None)),
        ("zones", Box::new(|kind| kind.zones = None)),
        ("drag", Box::new(|kind| kind.drag = 0.0)),
        ("turn limits", Box::new(|kind| (kind.turn_rate, kind.turn_radius) = (f32::INFINITY, 0.0))),
        (
            "avoidance",
            Box::new(|kind| kind.foresight = (kind.radius > 0.0).then_some(0.0).or(kind.foresight)),
        ),
        ("body", Box::new(|kind| kind.radius = 0.0)),
        ("lock", Box::new(|kind| kind.lock = None)),
    ]
}

/// The rules that go by a name of the user's, or by that of another kind.
fn named<const D: usize>(kind: &Kind<D>, all: &[Seen<D>]) -> Vec<(String, Amendment<D>)> {
    let mut rules: Vec<(String, Amendment<D>)> = Vec::new();
    for &reaction in kind.boids.iter().flat_map(|rules| &rules.reactions) {
        let other = all.get(reaction.kind.index()).map_or("", |seen| &seen.name);
        let name = format!("{} {other}", if reaction.flees { "flee" } else { "pursue" });
        let is_another = move |other: &crate::Reaction| {
            (other.kind, other.flees) != (reaction.kind, reaction.flees)
        };
        rules.push((name, of_boids(move |rules| rules.reactions.retain(is_another))));
    }
    for name in kind.formulas.iter().map(|(name, _)| name.clone()) {
        rules.push((
            name.clone(),
            Box::new(move |kind| kind.formulas.retain(|(other, _)| *other != name)),
        ));
    }
    for name in kind.rules.iter().map(|rule| rule.name.clone()) {
        rules.push((
            name.to_string(),
            Box::new(move |kind| kind.rules.retain(|other| other.name != name)),
        ));
    }
    rules
}
