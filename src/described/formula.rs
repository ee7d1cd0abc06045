//! Rules that are written as formulas. A rule is a table of settings, and a setting may hold rules.

use super::{LIMIT, as_field, settings};
use crate::limits;

settings! {
    /// A rule that is written as formulas. Each is checked when its kind is given to a world.
    ///
    /// ```
    /// use throng::{Formula, Kind};
    ///
    /// let school = Formula::new()
    ///     .range(4.0)
    ///     .param("k", 0.5)
    ///     .offset("k * mean(d) + mean(other.velocity - velocity)")
    ///     .next("phase", "phase + dt * mean(sin(other.phase - phase))");
    /// let fish: Kind<2> = Kind::new().value("phase", "tau * random()").formula("school", school);
    /// ```
    #[derive(Debug, Clone, PartialEq)]
    pub struct Formula {
        /// Agents of any kind within this distance are its neighbours. Default: none.
        range: Option<f32> = None => Length, LIMIT;
        /// Only so many of the nearest are its neighbours. Default: none.
        nearest: Option<usize> = None => Plain, 1.0..=limits::NEAREST as f32;
        /// Numbers that its formulas name. Default: none.
        params: Vec<(String, f32)> = Vec::new() => Plain;
        /// A distance to cover, which is added to the offsets of the other rules. Default: none.
        offset: Option<String> = None => Plain;
        /// A direction to turn to within the turn limits, and to fly along at top speed. Default: none.
        heading: Option<String> = None => Plain;
        /// A velocity that carries the agent without turning it, as wind does. Default: none.
        drift: Option<String> = None => Plain;
        /// What each of these values of the agent is after the step. Default: none.
        next: Vec<(String, String)> = Vec::new() => Plain;
    }
}

as_field!(Vec<(String, Formula)> => Formulas);

impl Default for Formula {
    fn default() -> Self {
        Self::blank()
    }
}

impl Formula {
    /// A rule with no neighbours and no formulas yet.
    pub fn new() -> Self {
        Self::default()
    }

    setters! { range: f32, nearest: usize }

    /// Sets one of the [`params`](field@Self::params).
    #[must_use]
    pub fn param(mut self, name: &str, number: f32) -> Self {
        *entry(&mut self.params, name) = number;
        self
    }

    /// Sets [`offset`](field@Self::offset).
    #[must_use]
    pub fn offset(self, formula: &str) -> Self {
        Self { offset: Some(formula.into()), ..self }
    }

    /// Sets [`heading`](field@Self::heading).
    #[must_use]
    pub fn heading(self, formula: &str) -> Self {
        Self { heading: Some(formula.into()), ..self }
    }

    /// Sets [`drift`](field@Self::drift).
    #[must_use]
    pub fn drift(self, formula: &str) -> Self {
        Self { drift: Some(formula.into()), ..self }
    }

    /// Sets the formula of one value in [`next`](field@Self::next).
    #[must_use]
    pub fn next(mut self, value: &str, formula: &str) -> Self {
        *entry(&mut self.next, value) = formula.into();
        self
    }
}

/// What a list has under a `name`, which is added at its end if it is new.
pub(crate) fn entry<'a, T: Default>(list: &'a mut Vec<(String, T)>, name: &str) -> &'a mut T {
    let place = list.iter().position(|(known, _)| known == name).unwrap_or_else(|| {
        list.push((name.into(), T::default()));
        list.len() - 1
    });
    &mut list[place].1
}
