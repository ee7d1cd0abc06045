//! The two nodes, which differ only in their base and their vectors: their properties, their signals
//! and their frames.

#[macro_use]
mod macros;

mod kinds;
mod lockstep;
mod queries;
mod scenery;
mod targets;
mod units;

use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::notify::{CanvasItemNotification, Node3DNotification};
use godot::classes::{
    IMultiMeshInstance2D, IMultiMeshInstance3D, Mesh, MultiMeshInstance2D, MultiMeshInstance3D,
};
use godot::prelude::*;

use self::kinds::Kinds;
use crate::agents::signal_of;
use crate::crowd::{Crowd, Plan, reading};
use crate::drawing::{Drawing, Look};
use crate::failure::Result;
use crate::level::Level;
use crate::space::HostVector;

macro_rules! crowd_node {
    ($name:ident, $base:ident, $virtuals:ident, $notification:ident, $vector:ident) => {
        /// A crowd, which steps in the physics frame and is drawn as one MultiMesh. Points are in this
        /// node's own coordinates. A call that is refused prints why, sets `last_error`, and returns
        /// false, -1 or nothing.
        #[derive(GodotClass)]
        #[class(init, base = $base)]
        pub struct $name {
            /// The kinds of agent. A kind's id is its place here.
            #[var(hint = TYPE_STRING, hint_string = "24/17:ThrongKind", usage_flags = [EDITOR, STORAGE])]
            #[init(val = Kinds(VarArray::new().upcast_any_array()))]
            kinds: Kinds,
            /// A TileMapLayer or a navigation region. Without one, the ground is open and endless.
            #[export]
            #[var(get, set)]
            level: PhantomVar<Option<Gd<Node>>>,
            /// The pace and the shape of the world. Without these, a step is one physics frame.
            #[var(hint = RESOURCE_TYPE, hint_string = "ThrongSettings", usage_flags = [EDITOR, STORAGE])]
            settings: Option<Gd<Resource>>,
            /// A scenario, a save or a recording to start from, in place of the kinds and the level.
            #[export(file)]
            scenario: GString,
            /// Whether it steps by itself. A game in lockstep turns this off, and calls `step`.
            #[export]
            #[init(val = true)]
            auto_step: bool,

            /// What each agent looks like. It is scaled by the agent's radius.
            #[export_group(name = "Drawing")]
            #[export]
            mesh: Option<Gd<Mesh>>,
            /// The radius at which an agent without a body is drawn.
            #[export]
            #[init(val = 1.0)]
            point_radius: f32,
            /// The colour of each team. Teams beyond these get colours that are easy to tell apart.
            #[export]
            team_colours: PackedColorArray,
            /// The colour of the `highlighted` agents.
            #[export]
            #[init(val = Color::WHITE)]
            highlight_colour: Color,
            /// The agents to draw in `highlight_colour`, such as the player's selection.
            #[var]
            highlighted: PackedInt64Array,
            /// Without `auto_step`, where to draw agents: from 0, before the last step, to 1, after it.
            #[var]
            #[init(val = 1.0)]
            blend: f32,
            /// Why the last call that was refused was refused.
            #[var(no_set)]
            last_error: GString,

            level_id: Option<InstanceId>,
            crowd: Option<Crowd>,
            drawing: Option<Drawing>,
            base: Base<$base>,
        }

        #[godot_api]
        impl $virtuals for $name {
            // A script's own `_ready` or `_process` would take the place of ours, but not of this.
            fn on_notification(&mut self, what: $notification) {
                match what {
                    $notification::READY => {
                        let mut base = self.base_mut();
                        base.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
                        base.set_process_internal(true);
                        base.set_physics_process_internal(true);
                    }
                    $notification::INTERNAL_PHYSICS_PROCESS if self.auto_step => {
                        // A start that has failed is not tried, and reported, in every frame.
                        if self.crowd.is_none() && self.last_error.is_empty() {
                            self.start();
                        }
                        let seconds = self.base().get_physics_process_delta_time() as f32;
                        for _ in 0..self.crowd.as_mut().map_or(0, |crowd| crowd.advance(seconds)) {
                            self.step();
                        }
                    }
                    $notification::INTERNAL_PROCESS => self.draw_crowd(),
                    _ => {}
                }
            }
        }

        impl $name {
            fn read_level(&self) -> Result<Option<Level>> {
                self.get_level().map(|level| Level::of(level, self.to_gd().upcast())).transpose()
            }

            fn plan(&self, level: Option<Level>) -> Plan {
                Plan {
                    axes: $vector::AXES,
                    settings: self.settings.to_variant(),
                    kinds: self.kinds.0.iter_shared().collect(),
                    level,
                    scenario: self.scenario.clone(),
                }
            }

            fn new_crowd(&self) -> Result<Crowd> {
                Crowd::start(self.plan(self.read_level()?))
            }

            fn report<T>(&mut self, outcome: Result<T>) -> Option<T> {
                let cause = match outcome {
                    Ok(value) => return Some(value),
                    Err(cause) => cause.to_string(),
                };
                godot_error!("{}: {cause}", self.base().get_name());
                self.last_error = GString::from(&cause);
                None
            }

            /// Makes a call, on a world that is started if need be.
            fn attempt<T>(&mut self, call: impl FnOnce(&mut Crowd) -> Result<T>) -> Option<T> {
                let crowd = self.crowd.take().map_or_else(|| self.new_crowd(), Ok);
                let outcome = crowd.and_then(|crowd| call(self.crowd.insert(crowd)));
                self.report(outcome)
            }

            fn replace(&mut self, crowd: Result<Crowd>) -> bool {
                self.report(crowd).map(|crowd| self.crowd = Some(crowd)).is_some()
            }

            fn draw_crowd(&mut self) {
                if self.drawing.as_ref().is_none_or(|drawing| drawing.mesh != self.mesh) {
                    let drawing = self.drawing.insert(Drawing::new::<$vector>(self.mesh.clone()));
                    let multimesh = drawing.multimesh.clone();
                    self.base_mut().set_multimesh(&multimesh);
                }
                let (Some(crowd), Some(drawing)) = (&self.crowd, &mut self.drawing) else { return };
                let look = Look {
                    team_colours: self.team_colours.as_slice(),
                    highlighted: self.highlighted.as_slice(),
                    highlight_colour: self.highlight_colour,
                    point_radius: self.point_radius,
                };
                let blend = if self.auto_step { crowd.blend() } else { self.blend };
                reading!(crowd, world => drawing.draw::<$vector, D>(world, blend, &look));
                // A canvas item finds its bounds again only when it is drawn again.
                if let Ok(mut item) = self.to_gd().upcast::<Node>().try_cast::<Node2D>() {
                    let _reentry = self.base_mut();
                    item.queue_redraw();
                }
            }
        }

        #[godot_api]
        impl $name {
            /// The order is done.
            #[signal]
            fn arrived(agent: i64, order: i64);
            /// The spot is taken, and the unit has come as near as the others let it.
            #[signal]
            fn arrived_near(agent: i64, order: i64);
            /// There is no way to the goal, and the unit has come as near as it can.
            #[signal]
            fn unreachable(agent: i64, order: i64);
            /// The unit gave up after making no progress.
            #[signal]
            fn stuck(agent: i64, order: i64);
            /// The order was replaced, its target was lost, or the unit left the world.
            #[signal]
            fn cancelled(agent: i64, order: i64);
            /// The unit has a new target: the agent `other`, or else a `building`. The one that it is not is -1.
            #[signal]
            fn locked(agent: i64, other: i64, building: i64);
            /// Its target died, left or went out of view.
            #[signal]
            fn lost(agent: i64, other: i64, building: i64);
            /// Its target is in range with no wall between, so it can fire.
            #[signal]
            fn in_range(agent: i64, other: i64, building: i64);
            /// Its target is no longer in range.
            #[signal]
            fn out_of_range(agent: i64, other: i64, building: i64);
            /// It cannot get in range of its target, and waits as near as it can.
            #[signal]
            fn out_of_reach(agent: i64, other: i64, building: i64);
            /// It has come in range of a building that it means to breach.
            #[signal]
            fn blocked(agent: i64, other: i64, building: i64);

            /// The `level`, unless it has been freed.
            #[func]
            fn get_level(&self) -> Option<Gd<Node>> {
                Gd::try_from_instance_id(self.level_id?).ok()
            }

            /// Sets the `level`, which `start` and `update_level` read.
            #[func]
            fn set_level(&mut self, level: Option<Gd<Node>>) {
                self.level_id = level.map(|level| level.instance_id());
            }

            /// Makes a new, empty world from the node's properties. The first call or physics frame does that too.
            #[func]
            fn start(&mut self) -> bool {
                let crowd = self.new_crowd();
                self.replace(crowd)
            }

            /// Advances every agent by one step, and emits a signal for each event.
            #[func]
            fn step(&mut self) -> bool {
                let signals = self.attempt(|crowd| {
                    crowd.changing()?.step()?;
                    Ok(reading!(crowd, world => Vec::from_iter(world.events().iter().map(signal_of))))
                });
                for (name, arguments) in signals.iter().flatten() {
                    self.base_mut().emit_signal(*name, arguments);
                }
                signals.is_some()
            }

            /// How many steps have been taken.
            #[func]
            fn steps(&mut self) -> i64 {
                answer!(self, world => world.steps() as i64)
            }

            /// A hash of the whole world, as 16 digits. Peers in lockstep compare it.
            #[func]
            fn state_hash(&mut self) -> String {
                answer!(self, world => format!("{:016x}", world.state_hash()))
            }
        }
    };
}

crowd_node!(
    ThrongCrowd2D,
    MultiMeshInstance2D,
    IMultiMeshInstance2D,
    CanvasItemNotification,
    Vector2
);
crowd_node!(ThrongCrowd3D, MultiMeshInstance3D, IMultiMeshInstance3D, Node3DNotification, Vector3);
