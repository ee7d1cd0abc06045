//! Lines and rings in the world's own coordinates, for all that is not an agent or the map.

use eframe::egui::Color32;
use throng::glam::Vec3;
use throng::{Agent, Dim, Dimension, World};

use super::Camera;
use crate::space::{Bounds, plain, solid};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Figure {
    Line(Vec3, Vec3),
    Arrow(Vec3, Vec3),
    /// A centre and a radius. It faces the camera, and is never too small to see.
    Ring(Vec3, f32),
    /// A disc or a sphere, at its true size.
    Ball(Vec3, f32),
    Cross(Vec3),
    /// A filled triangle.
    Triangle([Vec3; 3]),
    /// The edges of a box.
    Frame(Bounds),
    /// A filled box.
    Block(Bounds),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Mark {
    pub figure: Figure,
    pub colour: Color32,
    /// Of its lines, in screen points.
    pub width: f32,
}

impl Figure {
    pub fn thin(self, colour: Color32) -> Mark {
        Mark { figure: self, colour, width: 1.0 }
    }

    pub fn bold(self, colour: Color32) -> Mark {
        Mark { figure: self, colour, width: 2.0 }
    }
}

/// A world as one frame sees it.
#[derive(Clone, Copy)]
pub struct Sight<'a, const D: usize> {
    pub world: &'a World<D>,
    pub camera: &'a Camera,
    /// How far the frame is between the last two steps.
    pub blend: f32,
}

impl<const D: usize> Sight<'_, D>
where
    Dim<D>: Dimension<D>,
{
    /// Where an agent is drawn.
    pub fn place(self, agent: Agent<'_, D>) -> Vec3 {
        solid(agent.blended_position(self.blend))
    }

    /// Where `point` is by the shortest way from `from`, which may be past a wrap seam.
    pub fn beside(self, from: Vec3, point: Vec3) -> Vec3 {
        from + solid(self.world.between(plain(from), plain(point)))
    }
}
