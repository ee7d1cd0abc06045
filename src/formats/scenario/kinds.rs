//! The `[kind.NAME]` tables.

use super::Stretch;
use crate::formats::FileError;
use crate::formats::document::{Node, Value};
use crate::formats::section::{FromNode, Names, Section};
use crate::{Boids, Class, Kind, KindId, LockOn, Terrain, Vicsek, World, Zones};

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
    "vicsek",
    "zones",
    "lock",
];
const LOCK_KEYS: &[&str] = &["range", "half_angle", "keep_angle", "grace", "priority"];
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
    "view",
    "nearest",
    "cruise_speed",
    "cruise_weight",
    "wander",
    "flee",
    "pursue",
    "goal_path",
    "goal_speed",
    "margin",
    "margin_weight",
];

/// The kinds' names, in the order that they are added.
pub(super) fn names(root: &Node) -> Vec<&str> {
    root.get("kind").map_or(&[][..], Node::entries).iter().map(|(name, _)| name.as_str()).collect()
}

/// The longest distance at which any kind looks for others.
pub(super) fn longest_range(node: &Node) -> f32 {
    let of_entry = |(key, value): &(String, Node)| {
        let own = f32::from_node(value).filter(|_| key.ends_with("range") || key == "attraction");
        own.filter(|range| range.is_finite()).unwrap_or_else(|| longest_range(value))
    };
    match &node.value {
        Value::List(items) => items.iter().map(longest_range).fold(0.0, f32::max),
        _ => node.entries().iter().map(of_entry).fold(0.0, f32::max),
    }
}

pub(super) fn add<const D: usize>(
    root: Section<'_>,
    stretch: Stretch,
    world: &mut World<D>,
) -> Result<(), FileError> {
    let Some(kinds) = root.node("kind") else { return Ok(()) };
    Section::of_any_keys("kind", kinds)?;
    // A kind may flee one that comes later in the file, so all have ids before any has settings.
    let mut ids = Names::new();
    for (name, node) in kinds.entries() {
        ids.insert(name, world.add_kind(Kind::new()).map_err(|error| node.error(error))?);
    }
    for (name, node) in kinds.entries() {
        let section = Section::new(name, node, KIND_KEYS)?;
        world
            .replace_kind(ids[name.as_str()], read_kind(section, stretch, &ids)?.name(name))
            .map_err(|error| section.refused(error))?;
    }
    Ok(())
}

fn read_kind<const D: usize>(
    section: Section<'_>,
    stretch: Stretch,
    ids: &Names<'_, KindId>,
) -> Result<Kind<D>, FileError> {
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
    kind.yields = section.named("yields")?;
    kind.class = read_class(section)?;
    kind.lock = section.section("lock", LOCK_KEYS)?.map(read_lock).transpose()?;
    if let Some(section) = section.section("vicsek", &["range", "noise"])? {
        let model = kind.vicsek.insert(Vicsek::new(section.require("range")?));
        section.fill_degrees("noise", &mut model.noise)?;
    }
    if let Some(section) =
        section.section("zones", &["repulsion", "orientation", "attraction", "view", "noise"])?
    {
        let model = kind.zones.insert(Zones::new(
            section.require("repulsion")?,
            section.require("orientation")?,
            section.require("attraction")?,
        ));
        section.fill_degrees("view", &mut model.view)?;
        section.fill_degrees("noise", &mut model.noise)?;
    }
    kind.boids = section
        .section("boids", BOIDS_KEYS)?
        .map(|boids| read_boids(boids, stretch, ids))
        .transpose()?;
    Ok(kind)
}

fn read_boids<const D: usize>(
    section: Section<'_>,
    stretch: Stretch,
    ids: &Names<'_, KindId>,
) -> Result<Boids<D>, FileError> {
    let nearest = section.get::<u32>("nearest")?;
    let mut boids = Boids::new(if nearest.is_some() {
        section.get("range")?.unwrap_or(f32::INFINITY)
    } else {
        section.require("range")?
    });
    boids.nearest = nearest.map(|count| count as usize);
    boids.cruise_speed = section.get("cruise_speed")?;
    section.fill_degrees("view", &mut boids.view)?;
    section.fill("cruise_weight", &mut boids.cruise_weight)?;
    section.fill("wander", &mut boids.wander)?;
    section.fill("goal_speed", &mut boids.goal_speed)?;
    section.fill("margin", &mut boids.margin)?;
    section.fill("margin_weight", &mut boids.margin_weight)?;
    boids.goal_path = section
        .get::<Vec<_>>("goal_path")?
        .into_iter()
        .flatten()
        .map(|point| stretch.apply(point))
        .collect();
    for (key, react) in [("flee", Boids::flee as fn(_, _, _, _) -> _), ("pursue", Boids::pursue)] {
        for reaction in section.sections(key, &["kind", "range", "weight"])? {
            let kind =
                reaction.lookup("kind", ids)?.ok_or_else(|| reaction.missing_name("kind"))?;
            boids = react(
                boids,
                kind,
                reaction.require("range")?,
                reaction.get("weight")?.unwrap_or(1.0),
            );
        }
    }
    section.fill("separation_range", &mut boids.separation_range)?;
    section.fill("cohesion", &mut boids.cohesion)?;
    section.fill("separation", &mut boids.separation)?;
    section.fill("alignment", &mut boids.alignment)?;
    section.fill("goal_weight", &mut boids.goal_weight)?;
    section.fill("coast", &mut boids.coast)?;
    section.fill("horizon", &mut boids.horizon)?;
    boids.goal = section.get("goal")?.map(|goal| stretch.apply(goal));
    boids.solver = section.named("solver")?;
    Ok(boids)
}

fn read_lock(section: Section<'_>) -> Result<LockOn, FileError> {
    let mut lock = LockOn::new(section.require("range")?, std::f32::consts::PI);
    section.fill_degrees("half_angle", &mut lock.half_angle)?;
    section.fill_degrees("keep_angle", &mut lock.keep_angle)?;
    section.fill("grace", &mut lock.grace)?;
    lock.priority = section.named("priority")?;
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
