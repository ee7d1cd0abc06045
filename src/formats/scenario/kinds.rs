//! The `[kind.NAME]` tables.

use super::Stretch;
use crate::formats::FileError;
use crate::formats::document::Node;
use crate::formats::section::Section;
use crate::{Boids, Class, Kind, LockOn, Priority, Solver, Terrain, World, Yields};

const KIND_KEYS: &[&str] = &[
    "max_speed",
    "min_speed",
    "max_accel",
    "max_brake",
    "drag",
    "turn_rate",
    "turn_radius",
    "radius",
    "mass",
    "layers",
    "yields",
    "foresight",
    "class",
    "costs",
    "boids",
    "lock",
];
const LOCK_KEYS: &[&str] = &["range", "half_angle", "keep_angle", "grace", "priority"];
const PRIORITIES: &[(&str, Priority)] =
    &[("ahead", Priority::Ahead), ("nearest", Priority::Nearest)];
const YIELDS: &[(&str, Yields)] =
    &[("to_friends", Yields::ToFriends), ("to_all", Yields::ToAll), ("never", Yields::Never)];
const BOIDS_KEYS: &[&str] = &[
    "range",
    "separation_range",
    "cohesion",
    "separation",
    "alignment",
    "goal",
    "goal_weight",
    "coast",
    "horizon",
    "solver",
];
const SOLVERS: &[(&str, Solver)] =
    &[("kinematic", Solver::Kinematic), ("literal", Solver::Literal)];

/// The kinds' names, in the order that they are added.
pub(super) fn names(root: &Node) -> Vec<&str> {
    root.get("kind").map_or(&[][..], Node::entries).iter().map(|(name, _)| name.as_str()).collect()
}

pub(super) fn add<const D: usize>(
    root: Section<'_>,
    stretch: Stretch,
    world: &mut World<D>,
) -> Result<(), FileError> {
    let Some(kinds) = root.node("kind") else { return Ok(()) };
    Section::of_any_keys("kind", kinds)?;
    for (name, node) in kinds.entries() {
        let section = Section::new(name, node, KIND_KEYS)?;
        world
            .add_kind(read_kind(section, stretch)?.name(name))
            .map_err(|error| section.refused(error))?;
    }
    Ok(())
}

fn read_kind<const D: usize>(section: Section<'_>, stretch: Stretch) -> Result<Kind<D>, FileError> {
    let mut kind = Kind::new();
    section.fill("max_speed", &mut kind.max_speed)?;
    section.fill("min_speed", &mut kind.min_speed)?;
    section.fill("max_accel", &mut kind.max_accel)?;
    section.fill("drag", &mut kind.drag)?;
    section.fill_degrees("turn_rate", &mut kind.turn_rate)?;
    section.fill("turn_radius", &mut kind.turn_radius)?;
    section.fill("radius", &mut kind.radius)?;
    section.fill("mass", &mut kind.mass)?;
    section.fill("layers", &mut kind.layers)?;
    kind.max_brake = section.get("max_brake")?;
    kind.foresight = section.get("foresight")?;
    kind.yields = section.choice("yields", YIELDS)?.unwrap_or_default();
    kind.class = read_class(section)?;
    kind.lock = section.section("lock", LOCK_KEYS)?.map(read_lock).transpose()?;
    kind.boids = section
        .section("boids", BOIDS_KEYS)?
        .map(|boids| read_boids(boids, stretch))
        .transpose()?;
    Ok(kind)
}

fn read_boids<const D: usize>(
    section: Section<'_>,
    stretch: Stretch,
) -> Result<Boids<D>, FileError> {
    let mut boids = Boids::new(section.require("range")?);
    section.fill("separation_range", &mut boids.separation_range)?;
    section.fill("cohesion", &mut boids.cohesion)?;
    section.fill("separation", &mut boids.separation)?;
    section.fill("alignment", &mut boids.alignment)?;
    section.fill("goal_weight", &mut boids.goal_weight)?;
    section.fill("coast", &mut boids.coast)?;
    section.fill("horizon", &mut boids.horizon)?;
    boids.goal = section.get("goal")?.map(|goal| stretch.apply(goal));
    boids.solver = section.choice("solver", SOLVERS)?.unwrap_or_default();
    Ok(boids)
}

fn read_lock(section: Section<'_>) -> Result<LockOn, FileError> {
    let mut lock = LockOn::new(section.require("range")?, std::f32::consts::PI);
    section.fill_degrees("half_angle", &mut lock.half_angle)?;
    section.fill_degrees("keep_angle", &mut lock.keep_angle)?;
    section.fill("grace", &mut lock.grace)?;
    lock.priority = section.choice("priority", PRIORITIES)?.unwrap_or_default();
    Ok(lock)
}

fn read_class(section: Section<'_>) -> Result<Class, FileError> {
    const TERRAINS: [(&str, Terrain); 7] = [
        ("ground", Terrain::GROUND),
        ("grass", Terrain::GRASS),
        ("swamp", Terrain::SWAMP),
        ("water", Terrain::WATER),
        ("trees", Terrain::TREES),
        ("wall", Terrain::WALL),
        ("void", Terrain::VOID),
    ];
    let classes = [("ground", Class::ground()), ("boat", Class::boat()), ("flier", Class::flier())];
    let mut class = section.choice("class", &classes)?.unwrap_or_default();
    if let Some(costs) = section.section("costs", &TERRAINS.map(|(name, _)| name))? {
        for (name, terrain) in TERRAINS {
            if let Some(cost) = costs.get(name)? {
                class = class.cost(terrain, cost);
            }
        }
    }
    Ok(class)
}
