//! The functions that a formula can call. Most are themselves formulas.

use super::Mistake;
use super::graph::{Field, Folding, Id, Input, Node, ONE, Term, ZERO};
use super::names::usual_word;
use super::op::Op;
use super::parser::{Compiler, Shape};
use crate::wording::{excerpt, suggest};

type Build = fn(&mut Compiler<'_>, &[Term]) -> Term;

#[derive(Clone, Copy)]
enum Body {
    Op(Op),
    /// A formula in the arguments `a`, `b` and `c`.
    Text(&'static str),
    Built(Build),
    /// Over the neighbours. The last argument is a condition, which may be left out.
    Fold(Build),
}

/// Each name, its arguments as `n` for a number, `v` for a vector or `x` for either, and its body.
const FUNCTIONS: &[(&str, &str, Body)] = &[
    ("sum", "xn", Body::Fold(sum)),
    ("mean", "xn", Body::Fold(mean)),
    ("min_of", "nn", Body::Fold(least)),
    ("max_of", "nn", Body::Fold(greatest)),
    ("count", "n", Body::Fold(count)),
    ("if", "nxx", Body::Built(choose)),
    ("vec", "nn", Body::Built(vector)),
    ("vec", "nnn", Body::Built(vector)),
    ("dot", "vv", Body::Built(|compiler, given| vec![compiler.graph.dot(&given[0], &given[1])])),
    ("cross", "vv", Body::Built(cross)),
    ("toward", "v", Body::Built(toward)),
    ("length", "v", Body::Text("sqrt(dot(a, a))")),
    ("unit", "v", Body::Text("a * if(length(a) == 0, 0, 1 / length(a))")),
    ("angle", "v", Body::Text("atan2(a.y, a.x)")),
    (
        "rotate",
        "vn",
        Body::Text("vec(a.x * cos(b) - a.y * sin(b), a.x * sin(b) + a.y * cos(b), a.z)"),
    ),
    ("random", "", Body::Built(random)),
    ("random", "nn", Body::Text("a + (b - a) * random()")),
    ("normal", "", Body::Text("sqrt(-2 * log(1 - random())) * cos(tau * random())")),
    ("normal", "nn", Body::Text("a + b * normal()")),
    ("random_unit", "", Body::Text("unit(vec(normal(), normal(), normal()))")),
    ("abs", "n", Body::Op(Op::Abs)),
    ("sign", "n", Body::Text("if(a > 0, 1, if(a < 0, -1, a))")),
    ("floor", "n", Body::Op(Op::Floor)),
    ("ceil", "n", Body::Text("-floor(-a)")),
    ("round", "n", Body::Text("floor(a) + (a - floor(a) >= 0.5)")),
    ("mod", "nn", Body::Built(modulo)),
    ("min", "nn", Body::Op(Op::Min)),
    ("max", "nn", Body::Op(Op::Max)),
    ("clamp", "nnn", Body::Text("min(max(a, b), c)")),
    ("sqrt", "n", Body::Op(Op::Sqrt)),
    ("pow", "nn", Body::Built(power)),
    ("exp", "n", Body::Op(Op::Exp)),
    ("log", "n", Body::Op(Op::Ln)),
    ("ln", "n", Body::Op(Op::Ln)),
    ("log10", "n", Body::Text("log(a) / log(10)")),
    ("sin", "n", Body::Op(Op::Sin)),
    ("cos", "n", Body::Op(Op::Cos)),
    ("tan", "n", Body::Text("sin(a) / cos(a)")),
    // The dot product of two unit vectors may round to just over 1.
    ("asin", "n", Body::Text("atan2(a, sqrt(if(1 < abs(a) < 1.00001, 0, (1 - a) * (1 + a))))")),
    ("acos", "n", Body::Text("atan2(sqrt(if(1 < abs(a) < 1.00001, 0, (1 - a) * (1 + a))), a)")),
    ("atan", "n", Body::Text("atan2(a, 1)")),
    ("atan2", "nn", Body::Op(Op::Atan2)),
    ("tanh", "n", Body::Text("if(abs(a) < 0.04, a - a^3 / 3, 1 - 2 / (exp(2 * a) + 1))")),
];

impl Compiler<'_> {
    /// Whether a function runs over the neighbours. One that is unknown is refused.
    pub(super) fn is_fold(&self, at: usize, name: &str) -> Result<bool, Mistake> {
        match (FUNCTIONS.iter().find(|(known, ..)| *known == name), self.scope.why_no_neighbours) {
            (Some((.., Body::Fold(_))), Some(why)) => {
                Mistake::at(at, format!("`{name}` runs over neighbours, and {why}"))
            }
            (Some((.., body)), _) => Ok(matches!(body, Body::Fold(_))),
            (None, _) => {
                let hint = suggest(usual_word(name), FUNCTIONS.iter().map(|(name, ..)| *name));
                Mistake::at(at, format!("unknown function {}: {hint}", excerpt(name)))
            }
        }
    }

    /// Each argument comes with the byte that it starts at.
    pub(super) fn call(
        &mut self,
        at: usize,
        name: &str,
        mut given: Vec<(usize, Term)>,
    ) -> Result<Term, Mistake> {
        let dimensions = self.scope.period.len();
        let forms = FUNCTIONS.iter().filter(|(known, shapes, _)| {
            *known == name && (name != "vec" || shapes.len() <= dimensions)
        });
        let counts = |&(_, shapes, body): &(&str, &str, Body)| {
            shapes.len() - usize::from(matches!(body, Body::Fold(_)))..=shapes.len()
        };
        let Some(&(_, shapes, body)) =
            forms.clone().find(|form| counts(form).contains(&given.len()))
        else {
            let counts =
                Vec::from_iter(forms.flat_map(counts).map(|count| count.to_string())).join(" or ");
            let hint = match name {
                "min" | "max" => format!(": over the neighbours, use `{name}_of`"),
                _ => String::new(),
            };
            let noun = if counts == "1" { "argument" } else { "arguments" };
            return Mistake::at(
                at,
                format!("`{name}` takes {counts} {noun}, and has {}{hint}", given.len()),
            );
        };
        given.resize(shapes.len(), (at, vec![ONE]));
        // What may be either has one shape, but that a plain 0 passes for a vector too.
        let mut either = given.iter().zip(shapes.chars()).filter(|&(_, shape)| shape == 'x');
        let is_vector = either.any(|((_, term), _)| term.len() > 1);
        for ((at, term), shape) in given.iter_mut().zip(shapes.chars()) {
            if shape == 'x' && is_vector && *term == [ZERO] {
                term.resize(dimensions, ZERO);
            }
            let shape = if shape == 'v' || shape == 'x' && is_vector {
                Shape::Vector
            } else {
                Shape::Number
            };
            shape.check(term, *at, &format!("`{name}`"))?;
        }
        let given = Vec::from_iter(given.into_iter().map(|(_, term)| term));
        Ok(match body {
            Body::Op(op) => vec![self.graph.compute(op, &given.concat())],
            Body::Text(text) => self.expand(text, &given),
            Body::Built(build) | Body::Fold(build) => build(self, &given),
        })
    }

    fn expand(&mut self, definition: &str, arguments: &[Term]) -> Term {
        let term = self.parse(definition, Some(arguments));
        debug_assert!(term.is_ok(), "{definition}: {term:?}");
        term.unwrap_or(vec![ZERO])
    }
}

fn sum(compiler: &mut Compiler<'_>, given: &[Term]) -> Term {
    let condition = compiler.graph.truth(given[1][0]);
    let fold = |&term| Node::Fold { how: Folding::Sum, term, condition };
    given[0].iter().map(|term| compiler.graph.add(fold(term))).collect()
}

fn count(compiler: &mut Compiler<'_>, given: &[Term]) -> Term {
    sum(compiler, &[vec![ONE], given[0].clone()])
}

fn mean(compiler: &mut Compiler<'_>, given: &[Term]) -> Term {
    let totals = [sum(compiler, given), count(compiler, &given[1..])];
    compiler.expand("a / max(b, 1)", &totals)
}

fn least(compiler: &mut Compiler<'_>, given: &[Term]) -> Term {
    let condition = compiler.graph.truth(given[1][0]);
    let fold = Node::Fold { how: Folding::Least, term: given[0][0], condition };
    let totals = [vec![compiler.graph.add(fold)], count(compiler, &given[1..])];
    compiler.expand("if(b, a, 0)", &totals)
}

fn greatest(compiler: &mut Compiler<'_>, given: &[Term]) -> Term {
    let negated = [compiler.expand("-a", given), given[1].clone()];
    let least = least(compiler, &negated);
    compiler.expand("0 - a", &[least])
}

fn choose(compiler: &mut Compiler<'_>, given: &[Term]) -> Term {
    let part = |(&yes, &no)| compiler.graph.compute(Op::Choose, &[given[0][0], yes, no]);
    given[1].iter().zip(&given[2]).map(part).collect()
}

fn vector(compiler: &mut Compiler<'_>, given: &[Term]) -> Term {
    let mut parts = given.concat();
    parts.resize(compiler.scope.period.len(), ZERO);
    parts
}

fn cross(compiler: &mut Compiler<'_>, given: &[Term]) -> Term {
    let definition = match given[0].len() {
        2 => "a.x * b.y - a.y * b.x",
        _ => "vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)",
    };
    compiler.expand(definition, given)
}

/// The shortest vector to a point.
fn toward(compiler: &mut Compiler<'_>, given: &[Term]) -> Term {
    let (straight, period) =
        (compiler.expand("a - position", given).into_iter(), compiler.scope.period);
    let shortest = |(part, &period): (Id, &f32)| match period.is_finite() {
        true => {
            let period = compiler.graph.constant(period);
            compiler.expand("a - b * round(a / b)", &[vec![part], vec![period]])[0]
        }
        false => part,
    };
    straight.zip(period).map(shortest).collect()
}

/// A number of its own for each place that asks, each agent and, in a fold, each neighbour.
fn random(compiler: &mut Compiler<'_>, _: &[Term]) -> Term {
    let [first, second] = [0, 1].map(|half| Node::Input(Input::Key(2 * compiler.draws + half)));
    compiler.draws += 1;
    let words = [first, second, Node::Other(Field::Id), first];
    let (graph, count) = (&mut compiler.graph, if compiler.is_in_fold { 4 } else { 2 });
    let own = graph.add(Node::Input(Input::Own(Field::Id)));
    let bits = words[..count].iter().fold(own, |bits, &word| {
        let word = graph.add(word);
        graph.compute(Op::Hash, &[bits, word])
    });
    vec![graph.compute(Op::Uniform, &[bits])]
}

/// Rounding may leave the plain remainder just outside its range, or far outside for a huge number.
fn modulo(compiler: &mut Compiler<'_>, given: &[Term]) -> Term {
    const STEPS: [&str; 3] = [
        "a - b * floor(a / b)",
        "if(a * sign(b) < 0, a + b, if(abs(a) >= abs(b), a - b, a))",
        "if(a * sign(b) < 0 or abs(a) >= abs(b), 0, a)",
    ];
    STEPS
        .iter()
        .fold(given[0].clone(), |rest, step| compiler.expand(step, &[rest, given[1].clone()]))
}

fn power(compiler: &mut Compiler<'_>, given: &[Term]) -> Term {
    const ANY: &str = "if(b == 0, 1, exp(b * log(if(b == floor(b), abs(a), a)))) \
                       * if(a < 0 and mod(b, 2) == 1, -1, 1)";
    match compiler.graph.as_constant(given[1][0]) {
        Some(0.5) => compiler.expand("sqrt(a)", given),
        Some(whole @ -64.0..=64.0) if whole == libm::floorf(whole) => {
            let (mut square, mut factors) = (given[0][0], Vec::new());
            for bit in 0..7 {
                factors.extend((whole.abs() as u32 >> bit & 1 == 1).then_some(square));
                square = compiler.graph.compute(Op::Multiply, &[square, square]);
            }
            let product =
                factors.into_iter().reduce(|a, b| compiler.graph.compute(Op::Multiply, &[a, b]));
            compiler
                .expand(if whole < 0.0 { "1 / a" } else { "a" }, &[vec![product.unwrap_or(ONE)]])
        }
        Some(other) if other != libm::floorf(other) => compiler.expand("exp(b * log(a))", given),
        _ => compiler.expand(ANY, given),
    }
}
