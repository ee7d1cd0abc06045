//! What the name of a column means.

use super::units;

/// A column that means something. Those of a vector carry its axis.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Field {
    Position(usize),
    Velocity(usize),
    Goal(usize),
    Heading,
    Kind,
    Team,
    Id,
    Frame,
    Time,
}

const AXES: [char; 3] = ['x', 'y', 'z'];

/// What may stand before or after an axis. In every list, the names in an earlier group win, so
/// that a `pos_x` beside an `x` is only another column.
type Groups = &'static [&'static [&'static str]];
const POSITION: Groups = &[&[""], &["pos", "position"], &["center", "centre", "centroid", "coord"]];
const VELOCITY: Groups = &[&["v"], &["vel", "velocity"]];
const GOAL: Groups = &[&["goal"]];

const SCALARS: &[(Field, Groups)] = &[
    (Field::Heading, &[&["heading"]]),
    (Field::Kind, &[&["kind"]]),
    (Field::Team, &[&["team"]]),
    (Field::Frame, &[&["frame", "step"], &["fr", "timestep", "tick", "iteration", "slice"]]),
    (
        Field::Time,
        &[&["time"], &["t", "positiont"], &["seconds", "sec"], &["timestamp", "datetime"]],
    ),
];

/// What a table may call the things that it follows.
const SUBJECTS: &[&str] = &[
    "track",
    "trajectory",
    "individual",
    "particle",
    "identity",
    "agent",
    "pers",
    "person",
    "ped",
    "pedestrian",
    "animal",
    "fish",
    "bird",
    "boid",
    "vehicle",
    "object",
    "blob",
];
/// Alone, the others may as well name a sort of thing.
const SUBJECTS_THAT_STAND_ALONE: usize = 5;

/// What may follow a subject or a frame.
const NUMBERINGS: &[&str] = &["id", "idx", "index", "number", "num", "nr", "no"];

impl Field {
    pub fn name(self) -> String {
        match self {
            Self::Position(axis) => AXES[axis].into(),
            Self::Velocity(axis) => format!("v{}", AXES[axis]),
            Self::Goal(axis) => format!("goal_{}", AXES[axis]),
            Self::Heading => "heading".into(),
            Self::Kind => "kind".into(),
            Self::Team => "team".into(),
            Self::Id => "id".into(),
            Self::Frame => "frame".into(),
            Self::Time => "time".into(),
        }
    }

    /// The axis of a vector's column.
    pub fn axis(self) -> Option<usize> {
        match self {
            Self::Position(axis) | Self::Velocity(axis) | Self::Goal(axis) => Some(axis),
            _ => None,
        }
    }

    /// The field with this name in lower case and without word breaks, and the name's rank.
    fn named(name: &str) -> Option<(Self, usize)> {
        let rank =
            |groups: Groups, name: &str| groups.iter().position(|group| group.contains(&name));
        let vectors = [
            (Self::Position as fn(_) -> _, POSITION),
            (Self::Velocity, VELOCITY),
            (Self::Goal, GOAL),
        ];
        for (axis, letter) in AXES.into_iter().enumerate() {
            for (field, groups) in vectors {
                let after = name.strip_suffix(letter).and_then(|rest| rank(groups, rest));
                let before = name.strip_prefix(letter).and_then(|rest| rank(groups, rest));
                if let Some(rank) = after.or(before.map(|rank| rank + groups.len())) {
                    return Some((field(axis), rank));
                }
            }
        }
        let numbered =
            |stem: &str| name.strip_prefix(stem).is_some_and(|end| NUMBERINGS.contains(&end));
        let subject = |count: usize, test: &dyn Fn(&str) -> bool| {
            SUBJECTS[..count].iter().position(|it| test(it))
        };
        // A tracker's plain `id` may count its detections, beside a `track_id`.
        let id = subject(SUBJECTS.len(), &numbered)
            .or((name == "id").then_some(SUBJECTS.len()))
            .or_else(|| {
                Some(SUBJECTS.len() + 1 + subject(SUBJECTS_THAT_STAND_ALONE, &|it| it == name)?)
            });
        SCALARS
            .iter()
            .find_map(|&(field, groups)| Some((field, rank(groups, name)?)))
            .or(["frame", "step", "image"]
                .into_iter()
                .any(numbered)
                .then_some((Self::Frame, usize::MAX)))
            .or(id.map(|rank| (Self::Id, rank)))
    }
}

/// Which agent a column is about, in a table with columns for each: `("fish", 2)` for `fish2_x`.
pub(super) type Label = (String, u64);

/// A cell of a header, understood.
pub(super) struct Name {
    pub field: Field,
    /// Of several names for one field, those of the least rank count.
    pub rank: usize,
    pub label: Option<Label>,
    /// Empty if it gives none.
    pub unit: String,
}

impl Name {
    /// Letter case and word breaks make no difference. A unit is written as in `x/m`, `x (m)` or `x_m`.
    pub fn read(cell: &str) -> Option<Self> {
        const LONGEST: usize = 100;
        let (name, unit) = cell.split_once(['/', '(', '[']).unwrap_or((cell, ""));
        let words = words(Some(name).filter(|name| name.len() <= LONGEST)?);
        Self::of_words(&words, units::bare(unit)).or_else(|| {
            let (last, others) = words.split_last().filter(|(last, _)| units::is_known(last))?;
            Self::of_words(others.strip_suffix(&["in".into()]).unwrap_or(others), last)
        })
    }

    fn of_words(words: &[String], unit: &str) -> Option<Self> {
        let name = |(field, rank), label| Self { field, rank, label, unit: unit.into() };
        if let Some(found) = Field::named(&words.concat()) {
            return Some(name(found, None));
        }
        // The agent's number may have one word that goes with it.
        let (place, number) =
            words.iter().enumerate().find_map(|(place, word)| Some((place, word.parse().ok()?)))?;
        [place, place.saturating_sub(1), 0].into_iter().find_map(|stem| {
            let others = words.iter().enumerate().filter(|&(at, _)| at != place && at != stem);
            let found = Field::named(&others.map(|(_, word)| word.as_str()).collect::<String>())?;
            let stem = if stem == place { String::new() } else { words[stem].clone() };
            (found.0 <= Field::Heading).then(|| name(found, Some((stem, number))))
        })
    }
}

/// The words and numbers of a name, in lower case.
fn words(name: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut before = ' ';
    let is_break = |letter: char| "_-.".contains(letter) || letter.is_whitespace();
    for letter in name.chars() {
        let starts = is_break(before)
            || before.is_ascii_digit() != letter.is_ascii_digit()
            || before.is_lowercase() && letter.is_uppercase();
        match words.last_mut() {
            _ if is_break(letter) => {}
            Some(word) if !starts => word.extend(letter.to_lowercase()),
            _ => words.push(letter.to_lowercase().collect()),
        }
        before = letter;
    }
    words
}
