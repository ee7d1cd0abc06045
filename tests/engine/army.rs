//! A world of units that remembers their events, and checks at each step that nobody is in a wall.

use std::ops::{Deref, DerefMut};

use throng::glam::Vec2;
use throng::{
    AgentId, Event, EventKind, Kind, KindId, Map, Order, Settings, Spawn, Terrain, World2,
};

pub fn soldier<const D: usize>() -> Kind<D> {
    Kind::new().radius(0.5).max_speed(3.0).max_accel(6.0)
}

/// Points in `columns` and `rows` round `centre`.
pub fn block(columns: usize, rows: usize, spacing: f32, centre: [f32; 2]) -> Vec<Vec2> {
    let corner =
        Vec2::from(centre) - Vec2::new(columns as f32 - 1.0, rows as f32 - 1.0) * spacing / 2.0;
    (0..columns * rows)
        .map(|n| corner + Vec2::new((n % columns) as f32, (n / columns) as f32) * spacing)
        .collect()
}

/// The worst `1 - distance / (sum of radii)` of any two bodies.
pub fn overlap(world: &World2) -> f32 {
    let mut bodies: Vec<_> =
        world.agents().map(|agent| (agent.position(), agent.radius())).collect();
    bodies.sort_by(|a, b| a.0.x.total_cmp(&b.0.x));
    let largest = bodies.iter().map(|body| body.1).fold(0.0, f32::max);
    let mut worst = 0_f32;
    for (place, (here, radius)) in bodies.iter().enumerate() {
        for (there, other) in
            bodies[place + 1..].iter().take_while(|other| other.0.x - here.x < radius + largest)
        {
            worst = worst.max(1.0 - here.distance(*there) / (radius + other));
        }
    }
    worst
}

pub struct Army {
    world: World2,
    pub log: Vec<Event>,
    /// The furthest that anybody has moved in one step.
    pub longest_step: f32,
}

impl Army {
    /// At 30 steps a second.
    pub fn new() -> Self {
        Self::with(Settings::new().dt(1.0 / 30.0))
    }

    pub fn on(map: Map) -> Self {
        let mut army = Self::new();
        army.set_map(map).unwrap();
        army
    }

    pub fn with(settings: Settings<2>) -> Self {
        Self { world: crate::support::world(settings), log: Vec::new(), longest_step: 0.0 }
    }

    pub fn add(
        &mut self,
        kind: Kind<2>,
        team: u16,
        points: impl IntoIterator<Item = impl Into<[f32; 2]>>,
    ) -> Vec<AgentId> {
        let kind: KindId = self.world.add_kind(kind).unwrap();
        points
            .into_iter()
            .map(|at| self.world.spawn(Spawn::new(kind, at).team(team)).unwrap())
            .collect()
    }

    pub fn one(&mut self, kind: Kind<2>, at: [f32; 2]) -> AgentId {
        self.add(kind, 0, [at])[0]
    }

    pub fn send(&mut self, ids: &[AgentId], goal: impl Into<[f32; 2]>) {
        self.world.order(ids, Order::move_to(goal)).unwrap();
    }

    pub fn at(&self, id: AgentId) -> Vec2 {
        self.world.agent(id).unwrap().position()
    }

    pub fn places(&self) -> Vec<Vec2> {
        self.world.agents().map(|agent| agent.position()).collect()
    }

    pub fn seconds(&self) -> f32 {
        self.world.steps() as f32 * self.world.settings().dt
    }

    pub fn step(&mut self) {
        self.world.step();
        self.log.extend(self.world.events());
        if self.world.map().is_some() {
            assert_nobody_in_a_wall(&self.world);
        }
        let steps =
            self.world.agents().map(|agent| agent.position().distance(agent.blended_position(0.0)));
        self.longest_step = steps.fold(self.longest_step, f32::max);
    }

    pub fn run(&mut self, seconds: f32) {
        self.watch(seconds, |_| ());
    }

    /// Runs, and shows `look` every step.
    pub fn watch(&mut self, seconds: f32, mut look: impl FnMut(&Self)) {
        for _ in 0..(seconds / self.world.settings().dt).round() as usize {
            self.step();
            look(self);
        }
    }

    /// Runs until nobody has an order left but to hold, and returns the seconds that took.
    #[track_caller]
    pub fn finish(&mut self, deadline: f32) -> f32 {
        let start = self.seconds();
        while let Some(busy) = self.busy() {
            assert!(self.seconds() - start < deadline, "after {deadline} s: {busy}");
            self.step();
        }
        self.seconds() - start
    }

    /// Describes one that has an order left other than to hold, if there is any.
    pub fn busy(&self) -> Option<String> {
        let agent =
            self.agents().find(|agent| agent.orders().any(|(_, order)| order != Order::Hold))?;
        Some(format!("{agent:?} is bound for {:?}: {:?}", agent.stops(), agent.explain()))
    }

    pub fn heard(&self, id: AgentId) -> Vec<EventKind> {
        self.log.iter().filter(|event| event.agent == id).map(|event| event.kind).collect()
    }

    pub fn count(&self, kind: EventKind) -> usize {
        self.log.iter().filter(|event| event.kind == kind).count()
    }

    pub fn arrivals(&self) -> usize {
        self.count(EventKind::Arrived) + self.count(EventKind::ArrivedNear)
    }
}

impl Deref for Army {
    type Target = World2;
    fn deref(&self) -> &World2 {
        &self.world
    }
}

impl DerefMut for Army {
    fn deref_mut(&mut self) -> &mut World2 {
        &mut self.world
    }
}

/// A map with these blocks of wall, each given by two corners.
pub fn walled(size: [u32; 2], walls: &[[u32; 4]]) -> Map {
    let mut map = Map::new(size[0], size[1]).unwrap();
    walls.iter().for_each(|&[x0, y0, x1, y1]| map.fill([x0, y0], [x1, y1], Terrain::WALL).unwrap());
    map
}

#[track_caller]
pub fn assert_nobody_in_a_wall(world: &World2) {
    let map = world.map().unwrap();
    for agent in world.agents() {
        let terrain = map.tile_at(agent.position()).and_then(|tile| map.get(tile));
        let class = &world.kind(agent.kind()).unwrap().class;
        assert!(
            terrain.and_then(|terrain| class.cost_of(terrain)).is_some(),
            "{agent:?} at step {}",
            world.steps()
        );
    }
}
