//! The settings that agents of one kind share.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::ptr::null;

use throng::{Command, Kind, Terrain, World, Yields};

use crate::formulas::{ThrongFormula, ThrongValue};
use crate::handle::{ThrongWorld, kind_id};
use crate::lock_on::ThrongLockOn;
use crate::models::{ThrongBoids, ThrongVicsek, ThrongZones};
use crate::raw::{self, put};
use crate::status::{Failure, Result, ThrongStatus};
use crate::values::{THRONG_UNSET, ThrongKindId, given, unknown};

/// Whom a body gives way to, unless it is holding or driven.
#[derive(Debug, Clone, Copy, PartialEq)]
#[repr(transparent)]
pub struct ThrongYields(u32);

impl ThrongYields {
    /// To its own team and its allies, by mass.
    pub const TO_FRIENDS: Self = Self(0);
    /// To enemies too.
    pub const TO_ALL: Self = Self(1);
    /// To nobody.
    pub const NEVER: Self = Self(2);
}

/// How a kind of agent moves.
#[derive(Debug, Clone, Copy)]
#[repr(C)]
pub struct ThrongKind {
    /// Set by `throng_default_kind`.
    pub struct_size: usize,
    /// What reports and `throng_world_find_kind` call it. Default: null.
    pub name: *const c_char,
    /// The top speed. Default: infinity.
    pub max_speed: f32,
    /// The lowest speed. An agent with one can never rest. Default: 0.
    pub min_speed: f32,
    /// The greatest acceleration. Default: infinity.
    pub max_accel: f32,
    /// The hardest braking under orders. Default: unset, which is `max_accel`.
    pub max_brake: f32,
    /// Outside orders, speed decays by `exp(-drag)` each second. Default: 0.
    pub drag: f32,
    /// The fastest turn, in radians a second. Default: infinity.
    pub turn_rate: f32,
    /// The tightest circle. Default: 0, which turns on the spot.
    pub turn_radius: f32,
    /// The radius of its body. Default: 0, which is no body, so no avoidance and no contacts.
    pub radius: f32,
    /// Of two bodies that give way to each other, the lighter moves more. Default: 1.
    pub mass: f32,
    /// One bit for each collision layer. Two bodies meet if they share one. Default: 1.
    pub layers: u32,
    /// Default: to friends.
    pub yields: ThrongYields,
    /// How far from its edge it looks for bodies to avoid. Default: unset, which is a few radii.
    pub foresight: f32,
    /// The flock rules. Default: null, so the agent coasts.
    pub boids: *const ThrongBoids,
    /// Vicsek's model, in place of the boids rules. Default: null.
    pub vicsek: *const ThrongVicsek,
    /// Couzin's zones, in place of the boids rules. Default: null.
    pub zones: *const ThrongZones,
    /// What it can lock on to. Default: null.
    pub lock: *const ThrongLockOn,
    /// Its movement class: how many tiles of the way each terrain counts as, or 0 if it blocks.
    /// Default: 1 for '.', 'G' and 'S', and 0 for the rest.
    pub costs: [u8; 256],
    /// The factor on its speeds on each terrain, from 0.01 to 100. Default: 1 for all.
    pub speeds: [f32; 256],
    /// With a `turn_radius`, its top speed in reverse. Default: 0, so it has no reverse gear.
    pub reverse_speed: f32,
    /// Numbers that each agent keeps, each with the formula of its first value.
    pub values: *const ThrongValue,
    /// Default: 0.
    pub value_count: usize,
    /// Rules that are written as formulas.
    pub rules: *const ThrongFormula,
    /// Default: 0.
    pub rule_count: usize,
}

impl Default for ThrongKind {
    fn default() -> Self {
        let kind = Kind::<2>::new();
        Self {
            struct_size: size_of::<Self>(),
            name: null(),
            max_speed: kind.max_speed,
            min_speed: kind.min_speed,
            max_accel: kind.max_accel,
            max_brake: THRONG_UNSET,
            drag: kind.drag,
            turn_rate: kind.turn_rate,
            turn_radius: kind.turn_radius,
            radius: kind.radius,
            mass: kind.mass,
            layers: kind.layers,
            yields: ThrongYields::TO_FRIENDS,
            foresight: THRONG_UNSET,
            boids: null(),
            vicsek: null(),
            zones: null(),
            lock: null(),
            costs: std::array::from_fn(|byte| kind.class.cost_of(Terrain(byte as u8)).unwrap_or(0)),
            speeds: [1.0; 256],
            reverse_speed: kind.reverse_speed,
            values: null(),
            value_count: 0,
            rules: null(),
            rule_count: 0,
        }
    }
}

impl ThrongKind {
    /// # Safety
    /// `definition` is null or a definition, whose own pointers are null or what their types say.
    unsafe fn read<const D: usize>(definition: *const Self, world: &World<D>) -> Result<Kind<D>> {
        // SAFETY: the caller's promise.
        unsafe {
            let this = raw::definition("kind", definition)?;
            let name = raw::optional_text("name", this.name)?;
            let mut kind = this.numbers()?.name(name.unwrap_or_default());
            let boids = raw::optional("boids", this.boids)?;
            kind.boids = boids.map(|boids| boids.to_boids(world)).transpose()?;
            kind.vicsek = raw::optional("vicsek", this.vicsek)?
                .map(|model| model.to_vicsek(world))
                .transpose()?;
            kind.zones = raw::optional("zones", this.zones)?
                .map(|model| model.to_zones(world))
                .transpose()?;
            kind.values = ThrongValue::read("values", this.values, this.value_count)?;
            for rule in raw::definitions("rules", this.rules, this.rule_count)? {
                kind.formulas.push(rule.to_formula()?);
            }
            kind.lock =
                raw::optional("lock", this.lock)?.map(|lock| lock.to_lock(world)).transpose()?;
            Ok(kind)
        }
    }

    /// The settings that lie behind no pointer.
    fn numbers<const D: usize>(self) -> Result<Kind<D>> {
        let mut kind = Kind::new()
            .max_speed(self.max_speed)
            .min_speed(self.min_speed)
            .max_accel(self.max_accel)
            .drag(self.drag)
            .turn_rate(self.turn_rate)
            .turn_radius(self.turn_radius)
            .reverse_speed(self.reverse_speed)
            .radius(self.radius)
            .mass(self.mass)
            .layers(self.layers);
        (kind.max_brake, kind.foresight) = (given(self.max_brake), given(self.foresight));
        kind.yields = match self.yields {
            ThrongYields::TO_FRIENDS => Yields::ToFriends,
            ThrongYields::TO_ALL => Yields::ToAll,
            ThrongYields::NEVER => Yields::Never,
            ThrongYields(other) => return Err(unknown("yields", other, "THRONG_YIELDS")),
        };
        for (byte, cost) in (0..=u8::MAX).zip(self.costs) {
            kind.class = kind
                .class
                .cost(Terrain(byte), cost)
                .speed(Terrain(byte), self.speeds[usize::from(byte)]);
        }
        Ok(kind)
    }
}

/// Adds a kind of agent. `id` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_world_add_kind(
    world: Option<&mut ThrongWorld>,
    kind: *const ThrongKind,
    id: Option<&mut MaybeUninit<ThrongKindId>>,
) -> ThrongStatus {
    commanding!(world, id => {
        // SAFETY: the header asks for a definition.
        let kind = unsafe { ThrongKind::read(kind, world) }?;
        Command::AddKind { kind: kind.into() }
    })
}

/// Replaces the settings of a kind. Its agents follow them from the next step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_world_replace_kind(
    world: Option<&mut ThrongWorld>,
    id: ThrongKindId,
    kind: *const ThrongKind,
) -> ThrongStatus {
    commanding!(world => {
        // SAFETY: the header asks for a definition.
        let kind = unsafe { ThrongKind::read(kind, world) }?;
        Command::ReplaceKind { id: kind_id(world, id)?, kind: kind.into() }
    })
}

/// The first kind with this name, as in a scenario or a save.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_world_find_kind(
    world: Option<&ThrongWorld>,
    name: *const c_char,
    id: Option<&mut MaybeUninit<ThrongKindId>>,
) -> ThrongStatus {
    reading!(world => {
        // SAFETY: the header asks for a string.
        let name = unsafe { raw::text("name", name) }?;
        let missing = || Failure::invalid("name", format_args!("{name:?}"), "no kind has it");
        let (found, _) = world.kinds().find(|(_, kind)| kind.name == name).ok_or_else(missing)?;
        put("id", id, found.index() as u32)
    })
}
