//! Checking and compiling the formulas of a kind.

use std::sync::Arc;

use super::boids::check_range;
use super::{Formula, Kind};
use crate::described::check_ranges;
use crate::error::{Error, Result, check_between};
use crate::formula::{Compiler, Mistake, Program, Scope, Shape, check_name};
use crate::limits;
use crate::math::Space;
use crate::wording::{excerpt, suggest};

/// The columns that tables of agents have already.
const COLUMNS: &str = "step id x y z vx vy vz motion_x motion_y motion_z goal_x goal_y goal_z";

/// What a formula's result is for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Aim {
    Offset,
    Heading,
    Drift,
    /// By its place among the world's values.
    Value(usize),
}

/// One rule, or the first number of one value.
#[derive(Debug)]
pub(crate) struct Compiled {
    pub name: Arc<str>,
    /// Negative if it has no use for neighbours.
    pub range: f32,
    /// Zero when it takes all in range.
    pub nearest: usize,
    pub program: Program,
    /// For each of the program's results, its aim and its key under the kind.
    pub aims: Vec<(Aim, String)>,
}

impl Compiled {
    pub fn has(&self, aim: Aim) -> bool {
        self.aims.iter().any(|&(own, _)| own == aim)
    }
}

/// All that a kind has.
#[derive(Debug, Clone, Default)]
pub(crate) struct Formulas {
    pub rules: Vec<Arc<Compiled>>,
    /// Whether any of them moves its agent, and whether any does so with no velocity.
    pub steer: bool,
    pub drift: bool,
    /// In the order in which a new agent gets them.
    pub first_values: Vec<Arc<Compiled>>,
}

/// What formulas know of their world.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a, const D: usize> {
    pub space: &'a Space<D>,
    pub dt: f32,
    pub values: &'a [String],
    pub kinds: &'a [&'a str],
    /// See [`Scope::is_strict`].
    pub is_strict: bool,
}

impl Formulas {
    pub fn compile<const D: usize>(kind: &Kind<D>, context: Context<'_, D>) -> Result<Self> {
        let Context { space, dt, values, kinds, is_strict } = context;
        let (period, own_values) = (&space.period.0[..], &kind.values[..]);
        let scope = Scope {
            period,
            dt,
            params: &[],
            own_values,
            values,
            kinds,
            is_strict,
            why_no_neighbours: None,
        };
        check_between("rules", kind.formulas.len() as f32, 0.0, limits::RULES as f32)?;
        check_names("values", &kind.values, |name| {
            match COLUMNS.split(' ').any(|it| it == name) {
                true => Err(format!(
                    "tables of agents have a column `{name}` already: choose another name"
                )),
                false => check_name(name),
            }
        })?;
        check_names("rules", &kind.formulas, |name| match name.is_empty() || name.contains('.') {
            true => Err("a rule needs a name, with no `.` in it".into()),
            false => Ok(()),
        })?;

        let mut all = Self::default();
        for (place, (name, text)) in kind.values.iter().enumerate() {
            let why_no_neighbours = Some("a first value has none");
            let scope = Scope { own_values: &kind.values[..place], why_no_neighbours, ..scope };
            let key = format!("values.{name}");
            let aim = column(&key, name, &kind.values, values)?;
            all.first_values.push(compile(name, scope, vec![(aim, key, text)])?.into());
        }
        for (name, rule) in &kind.formulas {
            let rule = compile_rule(name, rule, scope, space)?;
            let is_taken =
                |aim| matches!(aim, Aim::Value(_)) && all.rules.iter().any(|it| it.has(aim));
            if let Some((_, key)) = rule.aims.iter().find(|&&(aim, _)| is_taken(aim)) {
                return Err(refusal(
                    key,
                    "another rule of this kind sets that value too: keep one",
                ));
            }
            all.steer |= rule.aims.iter().any(|(aim, _)| !matches!(aim, Aim::Value(_)));
            all.drift |= rule.has(Aim::Drift);
            all.rules.push(rule.into());
        }
        Ok(all)
    }

    /// The columns of the kind's values.
    pub fn columns(&self) -> impl Iterator<Item = usize> {
        let aims = self.first_values.iter().flat_map(|value| &value.aims);
        aims.filter_map(|(aim, _)| if let Aim::Value(column) = aim { Some(*column) } else { None })
    }
}

fn compile_rule<const D: usize>(
    name: &str,
    rule: &Formula,
    scope: Scope<'_>,
    space: &Space<D>,
) -> Result<Compiled> {
    let key = |part: &str| format!("rules.{name}.{part}");
    let placed = |error: Error| refusal(&key(error.setting().unwrap_or("range")), error);
    check_ranges::<D>(&mut rule.clone()).map_err(placed)?;
    if let (Some(range), None) = (rule.range, rule.nearest) {
        check_range("range", range, space).map_err(placed)?;
    }
    check_between("params", rule.params.len() as f32, 0.0, limits::VALUES as f32)
        .map_err(placed)?;
    check_names(&key("params"), &rule.params, |name| {
        match scope.own_values.iter().any(|it| it.0 == name) {
            true => Err("one of the kind's values has this name too: rename one".into()),
            false => check_name(name),
        }
    })?;
    if let Some((name, number)) = rule.params.iter().find(|(_, number)| !number.is_finite()) {
        return Err(refusal(
            &key(&format!("params.{name}")),
            format!("give a finite number, not {number}"),
        ));
    }
    check_names(&key("next"), &rule.next, |_| Ok(()))?;

    let vectors = [
        (Aim::Offset, "offset", &rule.offset),
        (Aim::Heading, "heading", &rule.heading),
        (Aim::Drift, "drift", &rule.drift),
    ];
    let mut texts = Vec::from_iter(
        vectors.into_iter().filter_map(|(aim, part, text)| Some((aim, key(part), text.as_ref()?))),
    );
    for (value, text) in &rule.next {
        let key = key(&format!("next.{value}"));
        texts.push((column(&key, value, scope.own_values, scope.values)?, key, text));
    }
    if texts.is_empty() {
        return Err(refusal(
            &format!("rules.{name}"),
            "give it an `offset`, a `heading`, a `drift` or `next`",
        ));
    }
    let range = rule.range.or(rule.nearest.map(|_| f32::INFINITY));
    let why_no_neighbours =
        range.is_none().then_some("this rule has none: give it a `range` or `nearest`");
    let compiled =
        compile(name, Scope { params: &rule.params, why_no_neighbours, ..scope }, texts)?;
    Ok(match range.filter(|_| !compiled.program.stages.is_empty()) {
        Some(range) => Compiled {
            range: range.min(limits::ANY_RANGE),
            nearest: rule.nearest.unwrap_or(0),
            ..compiled
        },
        None => compiled,
    })
}

fn compile(name: &str, scope: Scope<'_>, texts: Vec<(Aim, String, &String)>) -> Result<Compiled> {
    let mut compiler = Compiler::new(scope);
    for (aim, key, text) in &texts {
        let shape = if let Aim::Value(_) = aim { Shape::Number } else { Shape::Vector };
        compiler.add(text, shape).map_err(|Mistake { at, cause }| {
            let (line, before) = text[..at].split('\n').enumerate().last().unwrap_or_default();
            Error::Formula {
                key: key.clone(),
                place: Some((line + 1, before.chars().count() + 1)),
                cause,
            }
        })?;
    }
    let aims = texts.into_iter().map(|(aim, key, _)| (aim, key)).collect();
    Ok(Compiled { name: name.into(), range: -1.0, nearest: 0, program: compiler.finish(), aims })
}

/// The aim of a formula that gives one of its kind's `own` values.
fn column(key: &str, value: &str, own: &[(String, String)], all: &[String]) -> Result<Aim> {
    let names = own.iter().map(|(name, _)| name.as_str());
    let found =
        all.iter().position(|known| known == value && names.clone().any(|name| name == value));
    found.map(Aim::Value).ok_or_else(|| {
        refusal(
            key,
            format!("the kind's `values` have no {}: {}", excerpt(value), suggest(value, names)),
        )
    })
}

/// Accepts a list in which each name passes a `check`, and comes once.
fn check_names<T>(
    key: &str,
    list: &[(String, T)],
    check: impl Fn(&str) -> Result<(), String>,
) -> Result<()> {
    let mut seen = std::collections::BTreeSet::new();
    list.iter().try_for_each(|(name, _)| {
        let checked =
            if seen.insert(name) { check(name) } else { Err("the name comes twice".into()) };
        checked.map_err(|cause| refusal(&format!("{key}.{name}"), cause))
    })
}

fn refusal(key: &str, cause: impl ToString) -> Error {
    Error::Formula { key: key.into(), place: None, cause: cause.to_string() }
}
