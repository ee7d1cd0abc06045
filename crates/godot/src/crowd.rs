//! A node's world: starting it, pacing it, and the way that calls take to it.

use std::time::Duration;

use godot::classes::{Engine, ProjectSettings};
use godot::prelude::*;
use throng::formats::Scenario;
use throng::host::{AnyRun, Capture, Run};
use throng::{
    Axes, Clock, Command, Dim, Dimension, Execution, Obstacle, Settings, World, either,
    in_dimensions,
};

use crate::failure::{Result, cast, whole};
use crate::level::Level;
use crate::space::parts_of;
use crate::tables::{Reader, get, named_kind};

/// What a node's properties ask for.
pub struct Plan {
    pub axes: Axes,
    pub settings: Variant,
    pub kinds: Vec<Variant>,
    pub level: Option<Level>,
    pub scenario: GString,
}

impl Plan {
    fn int(&self, name: &str, default: usize) -> Result<usize> {
        get(&self.settings, name).map_or(Ok(default), |it| whole(name, cast(&it, "an int")?))
    }

    pub fn execution(&self) -> Result<Execution> {
        Ok(Execution::new().threads(self.int("threads", 0)?))
    }

    fn world<const D: usize>(&self) -> Result<World<D>>
    where
        Dim<D>: Dimension<D>,
    {
        let tick = 1.0 / Engine::singleton().get_physics_ticks_per_second() as f32;
        let mut settings = Settings::new().dt(tick);
        let blank = World::with_execution(Settings::new(), Execution::new().threads(1))?;
        Reader { world: &blank, axes: self.axes }.fill(&self.settings, &mut settings)?;
        // The box starts at the node and lies along its axes, of which the world's may be the reverse.
        if let Some(size) = get(&self.settings, "size").filter(|_| settings.size.is_some()) {
            let size: [f32; D] = self.axes.to_engine(parts_of(&size)?);
            settings.size = Some(size.map(f32::abs));
            settings.origin = size.map(|part| if part < 0.0 { part.into() } else { 0.0 });
        }
        if let Some(corner) = self.level.as_ref().and_then(Level::origin) {
            settings.origin[..2].copy_from_slice(&corner.map(f64::from));
        }
        let mut world = World::with_execution(settings, self.execution()?)?;
        // All have their names first, since a kind may name a later one.
        for resource in &self.kinds {
            world.add_kind(named_kind(resource)?)?;
        }
        for (index, resource) in self.kinds.iter().enumerate() {
            let kind = Reader { world: &world, axes: self.axes }.kind(resource)?;
            let name = kind.name.clone();
            let replaced = world.replace_kind(world.kind_id(index)?, kind);
            replaced.map_err(|cause| format!("kind {name:?}: {cause}"))?;
        }
        Ok(world)
    }
}

pub struct Crowd {
    pub run: AnyRun,
    pub capture: Capture,
    clock: Clock,
    /// The part of a step that the last physics frame was.
    frame: f32,
}

/// Evaluates `$body` with a crowd's `&World<D>`.
macro_rules! reading {
    ($crowd:expr, $world:ident => $body:expr) => {
        throng::either!(&$crowd.run, run => {
            let $world = run.world();
            $body
        })
    };
}

/// Makes or keeps the call that `$command` builds from a `&World<D>`. Gives the id that it returns, or -1.
macro_rules! commanding {
    ($crowd:expr, $world:ident => $command:expr) => {{
        let $crate::crowd::Crowd { run, capture, .. } = $crowd;
        throng::either!(run, run => {
            let $world = run.world_mut();
            let command: throng::Command<D> = $command;
            capture.give($world, &command)?.number().map_or(-1, |number| number as i64)
        })
    }};
}

pub(crate) use {commanding, reading};

impl Crowd {
    pub fn start(plan: Plan) -> Result<Self> {
        if !plan.scenario.is_empty() {
            if !plan.kinds.is_empty() || plan.level.is_some() {
                return Err("a `scenario` has its own kinds and level, so give it neither".into());
            }
            let path = ProjectSettings::singleton().globalize_path(&plan.scenario).to_string();
            return Ok(Scenario::open(path)?.start_any(plan.execution()?)?.into());
        }
        let dimensions = Some(plan.int("dimensions", 2)?).filter(|it| (2..=3).contains(it));
        let dimensions = dimensions.ok_or("`dimensions` must be 2 or 3")?;
        let mut crowd = Self::from(in_dimensions!(dimensions, Run::from(plan.world::<D>()?)));
        plan.level.into_iter().try_for_each(|level| crowd.set_level(level))?;
        Ok(crowd)
    }

    pub fn set_level(&mut self, level: Level) -> Result {
        let (world, capture) = (self.run.flat_mut()?, &mut self.capture);
        match level {
            Level::Tiles { corner, .. } if world.settings().origin != corner.map(f64::from) => {
                return Err(
                    "the top left corner of the level's tiles has moved, so call `start`".into()
                );
            }
            Level::Tiles { map, .. } => drop(capture.give(world, &Command::SetMap { map })?),
            Level::Ground(polygons) => {
                capture.check_off()?;
                let is_ground =
                    |(id, shape)| matches!(shape, Obstacle::Outside { .. }).then_some(id);
                let old = Vec::from_iter(world.obstacles().filter_map(is_ground));
                let corners = polygons.iter().flatten();
                let corners =
                    Vec::from_iter(corners.map(|it| world.settings().relative(it.map(f64::from))));
                let mut places = 0..;
                let polygons =
                    polygons.iter().map(|it| Vec::from_iter(places.by_ref().take(it.len())));
                // The old one goes last, so that it stays if the new one is refused.
                world.add_obstacle(Obstacle::outside(&corners, polygons)?)?;
                old.into_iter().try_for_each(|id| world.remove_obstacle(id))?;
            }
        }
        Ok(())
    }

    /// The run, for a change that no command stands for.
    pub fn changing(&mut self) -> Result<&mut AnyRun> {
        self.capture.check_off()?;
        Ok(&mut self.run)
    }

    /// How many steps a physics frame of so many `seconds` makes due.
    pub fn advance(&mut self, seconds: f32) -> u32 {
        self.frame = seconds / reading!(self, world => world.settings().dt);
        self.clock.advance(Duration::try_from_secs_f32(seconds).unwrap_or_default())
    }

    /// How far it is into the next step.
    pub fn blend(&self) -> f32 {
        let into_frame = Engine::singleton().get_physics_interpolation_fraction() as f32;
        (self.clock.blend() + into_frame * self.frame).min(1.0)
    }
}

impl From<AnyRun> for Crowd {
    fn from(run: AnyRun) -> Self {
        let clock = either!(&run, run => Clock::new(run.world()));
        Self { run, capture: Capture::default(), clock, frame: 1.0 }
    }
}
