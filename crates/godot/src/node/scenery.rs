//! Changing the level.

use godot::prelude::*;
use throng::{Command, Obstacle};

use super::{ThrongCrowd2D, ThrongCrowd3D};
use crate::crowd::commanding;
use crate::failure::{teams, whole};
use crate::space::Hosted;

functions! {
    /// Reads the `level` again, after its tiles or its polygons have changed.
    #[func]
    fn update_level(&mut self) -> bool {
        let level = self.read_level();
        self.attempt(|crowd| crowd.set_level(level?.ok_or("there is no `level`")?)).is_some()
    }

    /// Adds a building with these corners, and returns its id. With a `team` and `breach`, enemies on an
    /// attack-move plan to break through it in so many seconds.
    #[func]
    fn add_polygon(
        &mut self,
        corners: Vectors,
        #[opt(default = -1)] team: i64,
        #[opt(default = -1.0)] breach: f32,
    ) -> i64 {
        id_of!(self, world => {
            let corners = corners.as_slice().iter().map(|&corner| world.place(corner));
            let mut building = Obstacle::polygon(corners.map(|it| [it[0], it[1]])).open_to([]);
            building.team = (team != -1).then(|| whole("team", team)).transpose()?;
            building.breach = Some(breach).filter(|&seconds| seconds != -1.0);
            Command::AddObstacles { obstacles: vec![building] }
        })
    }

    /// Adds a solid disc, or a sphere in a world of 3 dimensions, and returns its id.
    #[func]
    fn add_ball(&mut self, centre: Vector, radius: f32) -> i64 {
        id_of!(self, world => Command::AddObstacles { obstacles: vec![Obstacle::ball(world.place(centre), radius).into()] })
    }

    /// Removes an obstacle.
    #[func]
    fn remove_obstacle(&mut self, id: i64) -> bool {
        accepted!(self, world => Command::RemoveObstacles { ids: vec![world.obstacle_id(whole("id", id)?)?] })
    }

    /// Opens an obstacle to these teams, and shuts it to all others.
    #[func]
    fn set_gate(&mut self, id: i64, open_to: PackedInt32Array) -> bool {
        accepted!(self, world => Command::SetGate { id: world.obstacle_id(whole("id", id)?)?, open_to: teams(&open_to)? })
    }
}
