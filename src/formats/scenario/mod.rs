//! Scenarios: a world, its kinds and its agents, in one TOML file.

mod arrivals;
mod built_in;
mod changes;
mod for_table;
mod inputs;
mod kinds;
mod layouts;
mod orders;
mod rocks;
mod scenery;
mod settings;
mod spawns;
mod stored;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{fmt, io};

pub use self::changes::change_kinds;
use self::inputs::{Inputs, Texts};
use self::scenery::Scenery;
use self::settings::Reading;
use self::spawns::Batch;
use self::stored::Stored;
use super::atomic::{self, AtomicFile};
use super::document::{Node, Value};
use super::section::{Names, Section};
use super::{FileError, table, text, toml_text};
use crate::exec::StandardFloats;
use crate::host::{AnyRun, Run};
use crate::script::{Cast, Cue, Script};
use crate::wording::suggest;
use crate::{Boundary, Dim, Dimension, Execution, Settings, World, in_dimensions};

/// A parsed document can take 300 times the memory of its text.
const MOST_MEGABYTES: u64 = 4;
const TABLES: &[&str] = &["world", "kind", "spawn", "order", "edit", "obstacle", "change"];
/// The keys of `[world]` beside those of its [`Settings`].
const WORLD_KEYS: &[&str] =
    &["dimensions", "steps", "agents", "map", "tile_size", "route_budget", "walls"];

/// A scenario that has been read, and can still be changed before it starts. It and its clones read
/// each table and map once, so every start sees the same files.
///
/// ```
/// use throng::{Execution, formats::Scenario};
///
/// let mut scenario = Scenario::open("flock-2d")?;
/// scenario.set("kind.bird.boids.range", "6")?;
/// scenario.scale_to(1000);
/// let mut run = scenario.start::<2>(Execution::new())?;
/// run.step()?;
/// assert_eq!(run.world().len(), 1000);
/// # Ok::<(), throng::formats::FileError>(())
/// ```
#[derive(Debug, Clone)]
pub struct Scenario {
    root: Node,
    /// The file that it was read from.
    path: Option<PathBuf>,
    texts: Texts,
    /// What it goes on from or plays, in place of a document.
    stored: Option<Stored>,
    name: String,
    /// Each key that has been set, with its value.
    overrides: Vec<(String, String)>,
}

impl Scenario {
    /// Opens a scenario file or, if there is no such file, the built-in scenario of that name.
    /// A `.csv`, `.tsv` or `.txt` file is taken for a table of agents, which fly as a flock.
    /// A [`Save`](crate::Save) is a scenario too, of which only the kinds can be changed, and so is
    /// a [`Recording`](crate::Recording), which cannot be changed at all.
    pub fn open(path_or_name: impl AsRef<Path>) -> Result<Self, FileError> {
        let path = path_or_name.as_ref();
        let name = path.display().to_string();
        let extension = path.extension().map(|extension| extension.to_ascii_lowercase());
        if extension.is_none() && (path.is_dir() || !path.exists()) {
            return Self::parse(&name, Self::built_in_text(&name)?);
        }
        if let Some(stored) = Stored::read(path)? {
            let blank = Self::of(&name, Node::parse(&name, "")?);
            return Ok(Self { path: Some(path.into()), stored: Some(stored), ..blank });
        }
        if extension.is_some_and(|found| ["csv", "tsv", "txt"].iter().any(|&table| found == table))
        {
            let texts = Texts::default();
            let root = for_table::document(path, &texts.get(path, table::load)?)?;
            return Ok(Self { texts, ..Self::of(&name, root) });
        }
        // TOML refuses a lone CR, with which old Macs end their lines.
        let text = text::read(path, MOST_MEGABYTES)?.replace("\r\n", "\n").replace('\r', "\n");
        let scenario = Self::parse(&name, &text)?;
        Ok(Self { path: Some(path.into()), ..scenario })
    }

    /// Reads a scenario from its text. Errors call it `name`, and paths in it are relative to the
    /// working directory.
    pub fn parse(name: &str, text: &str) -> Result<Self, FileError> {
        let root = Node::parse(name, text)?;
        if root.entries().is_empty() {
            return Err(
                root.error("it is empty: `throng scenarios flock` prints a scenario to start from")
            );
        }
        Ok(Self::of(name, root))
    }

    fn of(name: &str, root: Node) -> Self {
        let (texts, overrides) = Default::default();
        Self { root, path: None, texts, stored: None, name: name.into(), overrides }
    }

    /// The names of the built-in scenarios.
    pub fn built_in_names() -> impl Iterator<Item = &'static str> {
        built_in::SCENARIOS.iter().map(|&(name, _)| name)
    }

    /// The text of a built-in scenario. Its first line is a comment that describes it.
    pub fn built_in_text(name: &str) -> Result<&'static str, FileError> {
        let found = built_in::SCENARIOS.iter().find(|(known, _)| *known == name);
        found.map(|&(_, text)| text).ok_or_else(|| {
            let hint = suggest(name, Self::built_in_names());
            FileError::new(
                name,
                None,
                format!("no file or built-in scenario has this name: {hint}"),
            )
        })
    }

    /// Overrides a dotted key, such as `kind.bird.max_speed` or `spawn.0.count`, with a TOML
    /// value. The key and the value are checked when the scenario starts.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), FileError> {
        if self.stored.is_none() {
            self.set_in_document(key, value)?;
        }
        self.overrides.push((key.into(), value.into()));
        Ok(())
    }

    fn set_in_document(&mut self, key: &str, value: &str) -> Result<(), FileError> {
        let new = Node::of_override(key, value);
        // A misspelt name would otherwise make a new kind with no agents, and change nothing.
        if let Some(name) = key.trim().strip_prefix("kind.").and_then(|rest| rest.split('.').next())
        {
            let kinds = kinds::names(&self.root);
            if !kinds.contains(&name) {
                return Err(new.unknown("kind", name, kinds));
            }
        }
        self.root.set(key, new)
    }

    /// Sets `world.agents`, which scales every `count` so that there are this many agents in all,
    /// and stretches the world with them so that the density stays.
    pub fn scale_to(&mut self, agents: usize) {
        // If `world` is not a table, starting says so.
        let _ = self.set("world.agents", &agents.to_string());
    }

    /// Writes it as a scenario file, with its changes and without its comments. The files that it
    /// names are still found from there, and an old file is replaced only by a whole one.
    pub fn write(&self, path: impl AsRef<Path>) -> io::Result<()> {
        if self.stored.is_some() {
            return Err(io::Error::other("a save or a recording cannot be written as a scenario"));
        }
        let (target, mut copy) = (atomic::resolve(path.as_ref())?, self.clone());
        for (table, key) in [("world", "map"), ("spawn", "file")] {
            for node in
                copy.root.tables_mut(table).iter_mut().filter_map(|table| table.get_mut(key))
            {
                if let Value::Text(name) = &mut node.value {
                    let file = atomic::resolve(&self.folder().join(&name))?;
                    let beside = target.parent().and_then(|folder| file.strip_prefix(folder).ok());
                    *name = beside
                        .unwrap_or(&file)
                        .to_str()
                        .ok_or(io::ErrorKind::InvalidFilename)?
                        .into();
                }
            }
        }
        AtomicFile::replace(path.as_ref(), copy.to_string().as_bytes())
    }

    /// 2 or 3: the `D` to [`start`](Self::start) it with.
    pub fn dimensions(&self) -> Result<usize, FileError> {
        if let Some(stored) = &self.stored {
            return Ok(stored.dimensions());
        }
        let Some(world) = self.world_section()? else { return Ok(2) };
        match world.get::<u32>("dimensions") {
            Ok(None | Some(2)) => Ok(2),
            Ok(Some(3)) => Ok(3),
            _ => Err(world.at("dimensions").error("`dimensions` must be 2 or 3")),
        }
    }

    /// Checks the whole scenario, and builds its world.
    pub fn start<const D: usize>(&self, execution: Execution) -> Result<Run<D>, FileError>
    where
        Dim<D>: Dimension<D>,
    {
        let _floats = StandardFloats::set();
        let dimensions = self.dimensions()?;
        if dimensions != D {
            return Err(self
                .root
                .error(format!("it has {dimensions} dimensions, and cannot start with {D}")));
        }
        let Some(stored) = &self.stored else { return self.build(execution) };
        let mut run = stored.start(&self.name, &self.overrides, execution)?;
        run.inputs.extend(self.path.clone());
        Ok(run)
    }

    /// As [`start`](Self::start), in whatever dimensions it has.
    #[doc(hidden)]
    pub fn start_any(&self, execution: Execution) -> Result<AnyRun, FileError> {
        Ok(in_dimensions!(self.dimensions()?, self.start::<D>(execution)?))
    }

    /// Where its runs come from, for a profile or a summary. Ask after it has started, when it has
    /// read its files.
    #[cfg(feature = "profiler")]
    #[doc(hidden)]
    pub fn source(&self) -> crate::profiler::Source {
        let (scalings, set): (Vec<_>, _) =
            self.overrides.iter().partition(|(key, _)| key == "world.agents");
        crate::profiler::Source {
            scenario: self.name.clone(),
            set: set.iter().map(|(key, value)| format!("{key}={value}")).collect(),
            scaled_to: scalings.last().and_then(|(_, agents)| agents.parse().ok()),
            checksum: self.stored.is_none().then(|| format!("{:08x}", self.checksum())),
        }
    }

    #[cfg(feature = "profiler")]
    fn checksum(&self) -> u32 {
        let mut plain = self.clone();
        if let Some(Node { value: Value::Table(entries), .. }) = plain.root.get_mut("world") {
            entries.retain(|(key, _)| !["seed", "steps", "agents"].contains(&key.as_str()));
        }
        if let Value::Table(tables) = &mut plain.root.value {
            tables.retain(|(name, table)| name != "world" || !table.entries().is_empty());
        }
        let mut sum = crc32fast::Hasher::new();
        sum.update(plain.to_string().as_bytes());
        self.texts.all().iter().for_each(|text| sum.update(text.as_bytes()));
        sum.finalize()
    }

    fn build<const D: usize>(&self, execution: Execution) -> Result<Run<D>, FileError>
    where
        Dim<D>: Dimension<D>,
    {
        let (root, section) = (self.root_section()?, self.world_section()?);
        let paths = self.path.iter().cloned().collect();
        let mut inputs =
            Inputs { folder: self.folder(), texts: &self.texts, paths, notes: Vec::new() };
        let mut spawns = spawns::read::<D>(
            root,
            &kinds::names(&self.root),
            &kinds::values(&self.root),
            &mut inputs,
        )?;

        let mut reading = Reading {
            placing: Placing { origin: [0.0; D], stretch: 1.0 },
            kinds: &Names::new(),
            obstacles: &Names::new(),
            amends: false,
        };
        let (mut settings, mut steps) = (Settings::new(), 600);
        if let Some(section) = section {
            reading.fill(section, &mut settings, None)?;
            steps = section.get("steps")?.unwrap_or(steps);
            reading.placing = Placing {
                origin: settings.origin,
                stretch: self.scale(section, &settings, &mut spawns, &mut inputs.notes)?,
            };
            settings.size = settings.size.map(|size| reading.placing.stretched(size));
        }
        let refused = |error| section.unwrap_or(root).refused(error);
        let mut world = World::with_execution(settings, execution).map_err(refused)?;
        let mut scenery = Scenery::default();
        if let Some(section) = section {
            scenery.add_map(section, &mut inputs, &mut world)?;
        }
        scenery.add_obstacles(root, reading.placing, &mut world)?;
        kinds::add(root, reading.placing, &mut world)?;

        let groups =
            spawns.iter().filter_map(|batch| batch.group).map(|name| (name, name)).collect();
        scenery.read_edits(root, world.map())?;
        let Scenery { named, mut cues } = scenery;
        let orders =
            orders::read(root, &groups, Reading { obstacles: &scenery::names(&named), ..reading })?;
        spawns::check_orders(&spawns, &orders)?;
        let cast = spawns::add(&spawns, reading.placing, &mut world)?;
        cues.extend(rehearse(root, &spawns, reading.placing, &mut world)?);
        cues.extend(orders);
        cues.sort_by_key(|cue| cue.step);
        // Only orders need to know who is in which group.
        let cast = if cues.is_empty() { Cast::new() } else { cast };
        let mut run = Run::new(world, steps, Script { cues, cast, named });
        (run.inputs, run.notes) = (inputs.paths, inputs.notes);
        Ok(run)
    }

    /// A hash of its text and of the files that it has read so far, which holds within one build.
    #[doc(hidden)]
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self.to_string(), &self.texts).hash(&mut hasher);
        hasher.finish()
    }

    /// Its text and the folder that its paths start from, for another process.
    #[doc(hidden)]
    pub fn pack(&self) -> io::Result<(String, PathBuf)> {
        Ok((self.to_string(), std::path::absolute(self.folder().join("."))?))
    }

    /// The scenario that [`pack`](Self::pack) gave those for.
    #[doc(hidden)]
    pub fn unpack(text: &str, folder: &Path) -> Result<Self, FileError> {
        Ok(Self { path: Some(folder.join("scenario")), ..Self::parse("scenario", text)? })
    }

    fn folder(&self) -> &Path {
        self.path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""))
    }

    /// Scales the counts to `world.agents`, and returns the stretch that keeps their density.
    fn scale<const D: usize>(
        &self,
        world: Section<'_>,
        settings: &Settings<D>,
        spawns: &mut [Batch<'_, D>],
        notes: &mut Vec<String>,
    ) -> Result<f32, FileError> {
        let Some(agents) = world.get::<u64>("agents")? else { return Ok(1.0) };
        let even = spawns::scale(spawns, agents.try_into().unwrap_or(usize::MAX))
            .map_err(|cause| world.at("agents").error(cause))?;
        // A map cannot be stretched, and a wrapped world must stay more than two ranges wide.
        Ok(match (settings.size, settings.boundary) {
            _ if world.node("map").is_some() => 1.0,
            (Some(size), Boundary::Wrap) => {
                let range = self.root.get("kind").map_or(0.0, kinds::longest_range);
                let least =
                    (2.01 * range / size.into_iter().fold(f32::INFINITY, f32::min)).min(1.0);
                notes.extend((even < least).then(|| {
                    format!("{agents} agents are sparser than the scenario's, since a wrapped world must stay over two ranges wide")
                }));
                even.max(least)
            }
            _ => even,
        })
    }

    fn root_section(&self) -> Result<Section<'_>, FileError> {
        Section::new("", &self.root, TABLES)
    }

    fn world_section(&self) -> Result<Option<Section<'_>>, FileError> {
        self.root_section()?.section(
            "world",
            &[&settings::keys::<2>(&mut Settings::new(), None), WORLD_KEYS].concat(),
        )
    }
}

/// The cues of the changes and of the later spawns. They are tried out on a copy of the world, so that
/// a mistake is refused before the run.
fn rehearse<const D: usize>(
    root: Section<'_>,
    spawns: &[Batch<'_, D>],
    placing: Placing<D>,
    world: &mut World<D>,
) -> Result<Vec<Cue<D>>, FileError> {
    let mut later = Vec::from_iter(spawns.iter().filter(|batch| batch.step > 0));
    if later.is_empty() && root.node("change").is_none() {
        return Ok(Vec::new());
    }
    later.sort_by_key(|batch| batch.step);
    let mut trial = world.fork(Execution::new().threads(1)).map_err(|error| root.refused(error))?;
    let arrivals: Result<Vec<_>, _> =
        later.into_iter().map(|batch| arrivals::cue(batch, placing, &mut trial)).collect();
    let mut cues = changes::read(root, placing, &mut trial)?;
    cues.extend(arrivals?);
    world.expect_values(trial.value_names().into());
    Ok(cues)
}

/// Its text, as TOML. The paths in it are as its own file had them.
impl fmt::Display for Scenario {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        toml_text::write_table(&mut text, &self.root, "")?;
        f.write_str(text.trim_start())
    }
}

/// How the places in a scenario become those of its world.
#[derive(Clone, Copy)]
struct Placing<const D: usize> {
    origin: [f64; D],
    /// The factor on every distance from the origin, in a scenario that has been scaled.
    stretch: f32,
}

impl<const D: usize> Placing<D> {
    fn place(self, given: [f64; D]) -> [f32; D] {
        self.stretched(std::array::from_fn(|axis| (given[axis] - self.origin[axis]) as f32))
    }

    fn stretched(self, vector: [f32; D]) -> [f32; D] {
        vector.map(|part| part * self.stretch)
    }
}
