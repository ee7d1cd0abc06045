//! An app whose frames are as long as a test says.

use std::time::Duration;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::components::Transform;
use throng::{Axes, Dim, Dimension, Kind, KindId, LockOn, Settings};
use throng_bevy::{Crowd, Join, Refusal, Refused, ThrongPlugin};

pub struct Game<const D: usize>(pub App);

/// A world with one kind, a tank.
pub fn tanks<const D: usize>() -> throng::World<D>
where
    Dim<D>: Dimension<D>,
{
    let mut world = throng::World::new(Settings::new().dt(0.125)).unwrap();
    let tank = Kind::new().radius(0.4).max_speed(4.0).turn_rate(2.0).lock(LockOn::new(30.0, 3.0));
    world.add_kind(tank).unwrap();
    world
}

impl<const D: usize> Game<D>
where
    Dim<D>: Dimension<D>,
{
    pub fn new(crowd: Crowd<D>) -> Self {
        let mut app = App::new();
        app.add_plugins((TimePlugin, ThrongPlugin::<D>::default())).insert_resource(crowd);
        // Time starts with the first frame, which takes no step.
        app.update();
        Self(app)
    }

    pub fn of_tanks() -> Self {
        Self::new(Crowd::new(tanks(), Axes::YUpRightHanded))
    }

    pub fn world(&mut self) -> &mut World {
        self.0.world_mut()
    }

    pub fn crowd(&mut self) -> Mut<'_, Crowd<D>> {
        self.world().resource_mut()
    }

    pub fn tank(&mut self) -> KindId {
        self.crowd().kind_id(0).unwrap()
    }

    /// A tank on the x axis, whose tag is its x.
    pub fn spawn(&mut self, x: u16, team: u16) -> Entity {
        let join = Join::new(self.tank()).team(team).tag(x.into());
        self.world().spawn((join, Transform::from_xyz(x.into(), 0.0, 0.0))).id()
    }

    pub fn transform(&mut self, entity: Entity) -> Transform {
        *self.world().get(entity).unwrap()
    }

    /// One frame, this many steps long.
    pub fn frame(&mut self, steps: f64) {
        let dt = Duration::from_secs_f32(self.crowd().settings().dt);
        self.0.insert_resource(TimeUpdateStrategy::ManualDuration(dt.mul_f64(steps))).update();
    }

    /// Takes steps, and returns the messages of one type that have come.
    pub fn run<M: Message>(&mut self, steps: u32) -> Vec<M> {
        let mut messages = self.take();
        for _ in 0..steps {
            self.frame(1.0);
            messages.extend(self.take());
        }
        messages
    }

    pub fn take<M: Message>(&mut self) -> Vec<M> {
        self.world().resource_mut::<Messages<M>>().drain().collect()
    }

    pub fn refusals(&mut self) -> Vec<(Vec<Entity>, Refusal)> {
        self.take::<Refused>().into_iter().map(|it| (it.entities, it.cause)).collect()
    }
}
