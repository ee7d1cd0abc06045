//! Drawing marks through the camera.

use eframe::egui::{Color32, Mesh, Painter, Pos2, Rect, Shape, Stroke, StrokeKind};
use throng::glam::{Vec2, Vec3};

use crate::space::Bounds;
use crate::view::{Camera, Figure, Mark};

/// The least radius of a ring, and the arm of a cross, in screen points.
const SMALL: f32 = 6.0;

/// The corners of each face of a box. The first is all that there is in 2D.
const FACES: [[u32; 4]; 6] =
    [[0, 1, 2, 3], [4, 5, 6, 7], [0, 1, 4, 5], [2, 3, 6, 7], [0, 2, 4, 6], [1, 3, 5, 7]];

#[derive(Clone, Copy)]
pub struct Sketch<'a> {
    pub painter: &'a Painter,
    pub camera: &'a Camera,
}

impl Sketch<'_> {
    /// A point of the scene as a point of the window.
    pub fn pos(self, point: Vec2) -> Pos2 {
        self.painter.clip_rect().min + point.to_array().into()
    }

    /// Where a box of a 2D world is in the window.
    pub fn rect(self, bounds: Bounds) -> Option<Rect> {
        let [from, to] = self.camera.project_line(bounds.min, bounds.max)?;
        Some(Rect::from_two_pos(self.pos(from), self.pos(to)))
    }

    pub fn draw(self, marks: &[Mark]) {
        let mut shapes = Vec::with_capacity(marks.len());
        for &mark in marks {
            self.add(mark, &mut shapes);
        }
        self.painter.extend(shapes);
    }

    fn mesh(self, corners: &[Vec3], indices: Vec<u32>, colour: Color32) -> Option<Shape> {
        let mut mesh = Mesh::default();
        for &corner in corners {
            mesh.colored_vertex(self.pos(self.camera.project(corner)?), colour);
        }
        Some(Mesh { indices, ..mesh }.into())
    }

    /// Adds nothing for a mark that is behind the eye.
    fn add(self, Mark { figure, colour, width }: Mark, shapes: &mut Vec<Shape>) -> Option<()> {
        let (camera, stroke) = (self.camera, Stroke::new(width, colour));
        let line = |ends: [Vec2; 2]| Shape::line_segment(ends.map(|end| self.pos(end)), stroke);
        let circle = |centre: Vec3, radius: f32| {
            Some((self.pos(camera.project(centre)?), (radius * camera.scale_at(centre)).max(SMALL)))
        };
        match figure {
            Figure::Line(from, to) => shapes.push(line(camera.project_line(from, to)?)),
            Figure::Arrow(from, to) => {
                let [tail, tip] = camera.project_line(from, to)?;
                let back = ((tail - tip) * 0.35).clamp_length_max(4.0 + 2.0 * width);
                let barbs = [0.55, -0.55].map(|side| tip + back + back.perp() * side);
                shapes.extend([tail, barbs[0], barbs[1]].map(|end| line([end, tip])));
            }
            Figure::Ring(centre, radius) => {
                let (centre, radius) = circle(centre, radius)?;
                shapes.push(Shape::circle_stroke(centre, radius, stroke));
            }
            Figure::Ball(centre, radius) => {
                let centre_at = self.pos(camera.project(centre)?);
                shapes.push(Shape::circle_filled(
                    centre_at,
                    radius * camera.scale_at(centre),
                    colour,
                ));
            }
            Figure::Cross(centre) => {
                let centre = camera.project(centre)?;
                let arms = [Vec2::ONE, Vec2::ONE.perp()].map(|arm| arm * 0.7 * SMALL);
                shapes.extend(arms.map(|arm| line([centre - arm, centre + arm])));
            }
            Figure::Triangle(corners) => shapes.push(self.mesh(&corners, vec![0, 1, 2], colour)?),
            Figure::Frame(bounds) if camera.is_flat() => {
                shapes.push(Shape::rect_stroke(
                    self.rect(bounds)?,
                    0.0,
                    stroke,
                    StrokeKind::Middle,
                ));
            }
            Figure::Frame(bounds) => {
                let corners = bounds.corners();
                let edges = (0..8).flat_map(|corner| [1, 2, 4].map(|axis| (corner, corner | axis)));
                let edges = edges.filter(|(from, to)| from != to);
                let edges =
                    edges.filter_map(|(from, to)| camera.project_line(corners[from], corners[to]));
                shapes.extend(edges.map(line));
            }
            Figure::Block(bounds) => {
                let faces = &FACES[..if camera.is_flat() { 1 } else { 6 }];
                let indices = faces.iter().flat_map(|&[a, b, c, d]| [a, b, c, b, c, d]);
                shapes.push(self.mesh(&bounds.corners(), indices.collect(), colour)?);
                self.add(Figure::Frame(bounds).thin(colour.to_opaque()), shapes);
            }
        }
        Some(())
    }
}
