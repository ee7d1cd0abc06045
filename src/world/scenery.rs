//! Changing the level: its map, its obstacles and its gates.

use glam::Vec3;

use super::{Command, World};
use crate::agents::{Terrain, point_at};
use crate::error::{Error, Result, check_vector};
use crate::exec::Call;
use crate::level::{Bounds, Building, Map, Obstacle, ObstacleId, Wall};
use crate::math::{Boundary, Point, Vector};

/// Rows are tested against an edit's box this many at a time.
const RUN: usize = 64;

impl World<2> {
    /// Lays a map over an open world, in place of any other. From now on walls are hard and moves
    /// find their own way. Agents that it puts in a wall go to the nearest free spot.
    pub fn set_map(&mut self, map: Map) -> Result<()> {
        let _call = self.begin(Call::Edits);
        let state = &mut self.state;
        if state.space.boundary != Boundary::Open {
            return Err(Error::invalid(
                "boundary",
                "not open",
                "a map has edges of its own, so use it in an open world",
            ));
        }
        let invalidation = state.level.set_map(map.clone(), &state.kinds, &state.space)?;
        state.agents.add_units();
        state.invalidate(invalidation);
        (0..self.len()).for_each(|row| self.evict_row(row, None));
        self.note(|_| Command::SetMap { map });
        Ok(())
    }

    /// Sets the tiles between two opposite corners, both included: a building, a gate or a felled
    /// wood. Agents that it puts in a wall go out at once, by the nearest side that is free.
    pub fn set_tiles(
        &mut self,
        corner: [u32; 2],
        opposite: [u32; 2],
        terrain: Terrain,
    ) -> Result<()> {
        let _call = self.begin(Call::Edits);
        let (change, invalidation) = self.state.level.set_tiles([corner, opposite], terrain)?;
        self.state.invalidate(invalidation);
        for row in self.rows_near(change.bounds) {
            let class = self.state.kinds[self.state.agents.rows.kind[row] as usize].class.clone();
            let stood = |wall| match wall {
                Wall::Tile(middle) => {
                    change.before(middle).is_none_or(|old| class.cost_of(old).is_none())
                }
                Wall::Obstacle(_) => true,
            };
            self.evict_row(row, Some(&stood));
        }
        self.note(|_| Command::SetTiles { corner, opposite, terrain });
        Ok(())
    }
}

impl<const D: usize> World<D> {
    /// The map, with its edits.
    pub fn map(&self) -> Option<&Map> {
        self.state.level.map()
    }

    /// Adds an obstacle or a gate. Agents that it covers go out at once, by the nearest side that
    /// is free.
    ///
    /// ```
    /// use throng::{Obstacle, Settings, World2};
    ///
    /// let mut world = World2::new(Settings::new())?;
    /// let keep = world.add_obstacle(Obstacle::polygon([[0.0, 0.0], [9.0, 0.0], [4.0, 7.0]]))?;
    /// world.add_obstacle(Obstacle::cuboid([9.0, 0.0], [12.0, 1.0]).open_to([0, 2]))?;
    /// assert!(!world.line_of_sight([-1.0, 1.0], [8.0, 5.0])?);
    /// world.remove_obstacle(keep)?;
    /// # Ok::<(), throng::Error>(())
    /// ```
    pub fn add_obstacle(&mut self, obstacle: impl Into<Building<D>>) -> Result<ObstacleId> {
        self.add_obstacles([obstacle]).map(|ids| ids[0])
    }

    /// Adds all of these obstacles or, if one is refused, none. That is quicker than one by one.
    pub fn add_obstacles(
        &mut self,
        obstacles: impl IntoIterator<Item = impl Into<Building<D>>>,
    ) -> Result<Vec<ObstacleId>> {
        self.build(obstacles.into_iter().map(Into::into).collect())
    }

    fn build(&mut self, obstacles: Vec<Building<D>>) -> Result<Vec<ObstacleId>> {
        let _call = self.begin(Call::Edits);
        let state = &mut self.state;
        let (ids, invalidation) = state.level.add(&obstacles, &state.kinds, &state.space)?;
        if let Some(&first) = ids.first() {
            state.agents.add_units();
            state.invalidate(invalidation);
            self.evict_from(
                obstacles.iter().map(|new| new.shape.reach()).fold(Bounds::EMPTY, Bounds::union),
                |id| id >= first,
            );
        }
        self.note(|_| Command::AddObstacles { obstacles });
        Ok(ids)
    }

    /// Removes an obstacle.
    pub fn remove_obstacle(&mut self, id: ObstacleId) -> Result<()> {
        self.remove_obstacles(&[id])
    }

    /// Removes all of these obstacles or, if one is not there, none. An id may be given twice.
    pub fn remove_obstacles(&mut self, ids: &[ObstacleId]) -> Result<()> {
        let _call = self.begin(Call::Edits);
        let invalidation = self.state.level.remove(ids, &self.state.kinds, &self.state.space)?;
        self.state.invalidate(invalidation);
        self.note(|_| Command::RemoveObstacles { ids: ids.into() });
        Ok(())
    }

    /// Opens an obstacle to these teams, and shuts it to all others. Those that it shuts on go out.
    pub fn set_gate(&mut self, id: ObstacleId, open_to: &[u16]) -> Result<()> {
        let _call = self.begin(Call::Edits);
        let invalidation = self.state.level.set_gate(id, open_to)?;
        self.state.invalidate(invalidation);
        self.evict_from(self.building(id)?.shape.reach(), |other| other == id);
        self.note(|_| Command::SetGate { id, open_to: open_to.into() });
        Ok(())
    }

    /// The id of the obstacle with this [`number`](ObstacleId::number), unless it has been removed.
    pub fn obstacle_id(&self, number: u64) -> Result<ObstacleId> {
        self.building(ObstacleId(number)).map(|_| ObstacleId(number))
    }

    /// An obstacle's shape, and the teams that it is open to.
    pub fn building(&self, id: ObstacleId) -> Result<&Building<D>> {
        self.state.level.obstacles.get(id)
    }

    /// The newest obstacle that covers a point, such as the building that a player has clicked on.
    pub fn obstacle_at(&self, point: impl Into<[f32; D]>) -> Result<Option<ObstacleId>> {
        let _call = self.begin(Call::Queries);
        let point = point.into();
        check_vector("point", &point)?;
        Ok(self.state.level.opaque().obstacle_at(self.state.space.wrapped(Vector(point)).solid()))
    }

    /// Every obstacle, in the order they were added.
    pub fn obstacles(&self) -> impl ExactSizeIterator<Item = (ObstacleId, Obstacle<D>)> {
        self.state.level.obstacles.all.iter().map(|(&id, building)| (id, building.shape.clone()))
    }

    /// The lowest and the highest corner of the map or, without one, of the box round the obstacles.
    pub fn level_bounds(&self) -> Option<[[f32; D]; 2]> {
        self.state
            .level
            .bounds()
            .map(|Bounds { min, max }| [min, max].map(|corner| Point::of_solid(corner).0))
    }

    /// This world if it has 2 dimensions, for the calls that only such a world has.
    #[doc(hidden)]
    pub fn flat(&self) -> Option<&World<2>> {
        (self as &dyn std::any::Any).downcast_ref()
    }

    /// As [`flat`](Self::flat), to be changed.
    #[doc(hidden)]
    pub fn flat_mut(&mut self) -> Option<&mut World<2>> {
        (self as &mut dyn std::any::Any).downcast_mut()
    }

    /// Gets agents out of the obstacles within `bounds` that are `new`.
    fn evict_from(&mut self, bounds: Bounds, new: impl Fn(ObstacleId) -> bool) {
        let stood = |wall| !matches!(wall, Wall::Obstacle(id) if new(id));
        for row in self.rows_near(bounds) {
            let rows = &self.state.agents.rows;
            let walls = self.state.level.walls(rows.kind[row], rows.team[row]);
            if walls.is_touching(rows.position.get(row).solid(), &|wall| !stood(wall)) {
                self.evict_row(row, Some(&stood));
            }
        }
    }

    /// The rows of the agents whose bodies may touch a box.
    fn rows_near(&self, bounds: Bounds) -> Vec<usize> {
        let (state, len) = (&self.state, self.len());
        let positions = state.agents.rows.position.axes();
        let skin = 1e-3 + 1e-5 * bounds.min.abs().max(bounds.max.abs()).max_element();
        let middle = state.space.wrapped(Point::<D>::of_solid(bounds.centre()));
        let half: Vec3 = 0.5 * bounds.size() + skin;
        let is_near = |row: &usize| {
            let apart = state.space.between(middle, point_at(&positions, *row));
            let radius = state.level.radius(state.agents.rows.kind[*row]);
            (0..D).all(|axis| apart[axis].abs() <= half[axis] + 1.1 * radius)
        };
        let reach =
            if state.space.wraps() { f32::INFINITY } else { half.x + 1.1 * state.level.widest() };
        let may_be_near =
            |run: &[f32]| run.iter().fold(false, |any, x| any | ((x - middle[0]).abs() <= reach));
        let runs = positions[0][..len]
            .chunks(RUN)
            .zip((0..).step_by(RUN))
            .filter(|(run, _)| may_be_near(run));
        runs.flat_map(|(run, first)| first..first + run.len()).filter(is_near).collect()
    }

    /// Wakes an agent, and gets it out of any wall without crossing one that `stood` before.
    pub(super) fn evict_row(&mut self, row: usize, stood: Option<&dyn Fn(Wall) -> bool>) {
        let state = &mut self.state;
        let rows = &state.agents.rows;
        let here = rows.position.get(row);
        let refuge =
            state.level.refuge([rows.kind[row], rows.team[row]], here, stood, &state.space);
        if let Some(refuge) = refuge.filter(|&refuge| refuge != here) {
            self.relocate(row, refuge);
        } else if state.agents.has_units() || state.tuning(row).body.radius > 0.0 {
            state.wake(row);
        }
    }
}
