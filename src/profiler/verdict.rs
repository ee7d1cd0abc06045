//! The largest cost, whose it is, and where.

use std::fmt;

use serde::Serialize;

use super::cost_map::Place;
use super::costs::{Cost, Costs};
use super::rules::is_part;
use super::slowest::SlowStep;
use super::spread::brief;
use super::summary::Summary;
use crate::Call;

/// A kind stands out if it costs this part of the step.
const LEAST_SHARE: f64 = 0.15;

/// A rule or an order is named if it costs this part of what its kind does.
const LEAST_PART: f64 = 0.4;

/// A step is named if it takes this many times the median.
const SPIKE: f64 = 5.0;

/// The largest cost of a run. It prints as its `text`.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// A few sentences that say all of this.
    pub text: String,
    /// The sort of [`Call`], if the host's calls are the largest cost.
    pub call: Option<&'static str>,
    /// Otherwise the kind, if one stands out.
    pub kind: Option<String>,
    /// The pass in which most of that cost falls.
    pub pass: Option<&'static str>,
    /// The rule of that kind that causes much of it, if one does.
    pub rule: Option<String>,
    /// The order that does.
    pub order: Option<String>,
    /// Where it lies, unless it is spread out.
    pub place: Option<Place>,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

impl Verdict {
    /// `place` finds the hot spot of a kind, or of all.
    pub(super) fn reach(
        summary: &Summary,
        costs: &Costs,
        slowest: &[SlowStep],
        place: impl Fn(Option<&Cost>) -> Option<Place>,
    ) -> Option<Self> {
        if summary.disturbed {
            return None;
        }
        let mut verdict =
            Self::of_calls(summary, costs).or_else(|| Self::of_step(summary, costs, place))?;
        // The first step sets the world up.
        let spike =
            slowest.iter().find(|slow| slow.step > 0).filter(|slow| slow.times_median >= SPIKE);
        if let Some(SlowStep { step, ms, times_median, cause }) = spike {
            verdict.text += &format!(
                " Step {step} takes {} ms, {times_median:.0} times the median: {cause}.",
                brief(*ms)
            );
        }
        Some(verdict)
    }

    /// For a run that spends most of its time on one sort of call, and on what that causes.
    fn of_calls(summary: &Summary, costs: &Costs) -> Option<Self> {
        let caused = |call: &str| {
            let edits = costs
                .edits
                .iter()
                .filter(|cost| call == Call::Edits.name() && !cost.saving.is_noise);
            edits.map(|cost| cost.saving).next().filter(|saving| saving.ms > 0.0)
        };
        let whole =
            |&(call, time): &(&str, f64)| time + caused(call).map_or(0.0, |saving| saving.ms);
        let dearest = summary.calls_ms.iter().max_by(|a, b| whole(a).total_cmp(&whole(b)))?;
        let (&(call, own), time, total) = (dearest, whole(dearest), summary.total_ms());
        let pass = caused(call).and_then(|saving| saving.pass);
        let parts = pass.map_or(String::new(), |pass| {
            format!(
                " The calls take {} ms, and the rest is work that they cause, mainly in `{pass}`.",
                brief(own)
            )
        });
        let text = format!(
            "The host's {call} are the largest cost: {} of the time, or {} of {} ms a step.{parts}",
            percent(time / total),
            brief(time),
            brief(total)
        );
        (time > 0.5 * total).then(|| Self { text, call: Some(call), pass, ..Self::default() })
    }

    fn of_step(
        summary: &Summary,
        costs: &Costs,
        place: impl Fn(Option<&Cost>) -> Option<Place>,
    ) -> Option<Self> {
        let &(largest, time) = summary.passes.iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
        let (kind, step) = (culprit(costs), brief(summary.step_ms.mean));
        let pass = kind.and_then(|kind| kind.saving.pass).unwrap_or(largest);
        let mut text = match kind {
            Some(Cost { name, .. }) if costs.kinds.len() == 1 => format!(
                "The largest cost is the `{pass}` pass of `{}`: {} of the step, or {} of {step} ms.",
                name.escape_debug(),
                percent(time / summary.step_ms.mean),
                brief(time)
            ),
            Some(Cost { name, saving, .. }) => format!(
                "The largest cost is the kind `{}`: {} of the step, or {} of {step} ms, mainly in `{pass}`.",
                name.escape_debug(),
                percent(saving.share),
                brief(saving.ms)
            ),
            None => format!(
                "No kind stands out. The largest cost is the `{pass}` pass: {} of {step} ms.",
                brief(time)
            ),
        };

        let least = LEAST_PART * kind.map_or(1.0, |kind| kind.saving.share);
        let matters = |cost: &&Cost| !cost.saving.is_noise && cost.saving.share >= least;
        let own = costs.rules.iter().filter(|rule| kind.is_some_and(|kind| kind.ids == rule.ids));
        let rule = narrowest(own.filter(matters));
        let order = costs.orders.iter().find(matters);
        for (cost, what) in
            rule.map(|cost| (cost, "rule")).into_iter().chain(order.map(|cost| (cost, "order")))
        {
            let (name, share) = (cost.name.escape_debug(), percent(cost.saving.share));
            text += &format!(" Without the {what} `{name}`, the step is {share} shorter.");
        }
        let place = place(kind);
        text += &match place {
            Some(Place { centre: [x, y], width, .. }) => {
                let digits = (1.0 - libm::log10(width)).clamp(0.0, 6.0) as usize;
                format!(
                    " Half of the cost lies in a square {} wide around ({x:.digits$}, {y:.digits$}).",
                    brief(width)
                )
            }
            None => " The cost is spread over the whole crowd.".into(),
        };
        let name = |cost: &Cost| cost.name.clone();
        Some(Self {
            text,
            call: None,
            kind: kind.map(name),
            pass: Some(pass),
            rule: rule.map(name),
            order: order.map(name),
            place,
        })
    }
}

/// The dearest kind. Two that each save over half of the step share their cost, as a hawk and the birds
/// that it watches do, and then it is put on the one with the dearer rule.
fn culprit(Costs { kinds, rules, .. }: &Costs) -> Option<&Cost> {
    let mut named = kinds.iter().filter(|cost| cost.ids.len() == 1 && !cost.saving.is_noise);
    let dear = named.clone().filter(|cost| cost.saving.share > 0.5);
    let rank =
        |kind: &&Cost| rules.iter().position(|rule| rule.ids == kind.ids).unwrap_or(usize::MAX);
    dear.min_by_key(rank).or_else(|| named.find(|cost| cost.saving.share >= LEAST_SHARE))
}

/// Of some `rules`, the dearest first, the one to name. A part says more than the whole, if it is most of that.
fn narrowest<'a>(mut rules: impl Iterator<Item = &'a Cost>) -> Option<&'a Cost> {
    let dearest = rules.next()?;
    let part = rules.find(|rule| is_part(&rule.name, &dearest.name));
    part.filter(|part| part.saving.share >= 0.6 * dearest.saving.share).or(Some(dearest))
}
