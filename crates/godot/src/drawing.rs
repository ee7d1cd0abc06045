//! A crowd as the instances of one `MultiMesh`.

use godot::classes::base_material_3d::Flags;
use godot::classes::mesh::PrimitiveType;
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::{Mesh, MultiMesh, StandardMaterial3D, SurfaceTool};
use godot::prelude::*;
use throng::host::colours::distinct;
use throng::{Agent, Axes, Dim, Dimension, World};

use crate::space::{HostVector, Hosted, to_host};

/// What a node's properties say about drawing.
pub struct Look<'a> {
    pub team_colours: &'a [Color],
    pub highlighted: &'a [i64],
    pub highlight_colour: Color,
    pub point_radius: f32,
}

pub struct Drawing {
    /// The one that the node asked for.
    pub mesh: Option<Gd<Mesh>>,
    pub multimesh: Gd<MultiMesh>,
    buffer: PackedFloat32Array,
}

fn is_flat<V: HostVector>() -> bool {
    V::AXES == Axes::ZUp
}

impl Drawing {
    pub fn new<V: HostVector>(mesh: Option<Gd<Mesh>>) -> Self {
        let mut multimesh = MultiMesh::new_gd();
        multimesh.set_transform_format(match is_flat::<V>() {
            true => TransformFormat::TRANSFORM_2D,
            false => TransformFormat::TRANSFORM_3D,
        });
        multimesh.set_use_colors(true);
        multimesh.set_use_custom_data(true);
        multimesh.set_mesh(mesh.clone().or_else(dart::<V>).as_ref());
        Self { mesh, multimesh, buffer: PackedFloat32Array::new() }
    }

    pub fn draw<V: HostVector, const D: usize>(&mut self, world: &World<D>, blend: f32, look: &Look)
    where
        Dim<D>: Dimension<D>,
    {
        // Two or three rows of a matrix, a colour and the custom data.
        let rows = if is_flat::<V>() { 2 } else { 3 };
        let stride = 4 * (rows + 2);
        if world.len() * stride > self.buffer.len() {
            let room = world.len() + world.len() / 8;
            self.buffer.resize(room * stride);
            self.multimesh.set_instance_count(room as i32);
        }
        let mut highlighted = look.highlighted.to_vec();
        highlighted.sort_unstable();
        let instances = self.buffer.as_mut_slice().chunks_exact_mut(stride);
        for (agent, instance) in world.agents().zip(instances) {
            let place = world.point::<V>(agent.blended_position(blend)).parts();
            let size = if agent.radius() > 0.0 { agent.radius() } else { look.point_radius };
            let axes = basis::<V, D>(agent).map(|axis| axis * size);
            let (matrix, rest) = instance.as_chunks_mut().0.split_at_mut(rows);
            for (row, numbers) in matrix.iter_mut().enumerate() {
                let [x, y, z] = axes.map(|axis| axis.to_array()[row]);
                *numbers = [x, y, z, place[row]];
            }
            let Color { r, g, b, a } =
                match highlighted.binary_search(&(agent.id().number() as i64)) {
                    Ok(_) => look.highlight_colour,
                    Err(_) => colour_of(agent.team().into(), look.team_colours),
                };
            let (kind, id) = (agent.kind().index() as f32, agent.id().number() as f32);
            rest.copy_from_slice(&[[r, g, b, a], [kind, agent.team().into(), agent.speed(), id]]);
        }
        if !self.buffer.is_empty() {
            self.multimesh.set_buffer(&self.buffer);
        }
        self.multimesh.set_visible_instance_count(world.len() as i32);
    }
}

/// A model's x, y and z, which face it along +x on a canvas and along -z in space.
fn basis<V: HostVector, const D: usize>(agent: Agent<'_, D>) -> [Vector3; 3]
where
    Dim<D>: Dimension<D>,
{
    let ahead = Vector3::from_array(to_host::<V, D>(agent.direction()).parts());
    if is_flat::<V>() {
        return [ahead, Vector3::BACK.cross(ahead), Vector3::ZERO];
    }
    let right = ahead.cross(Vector3::UP).try_normalized().unwrap_or(Vector3::RIGHT);
    [right, right.cross(ahead), -ahead]
}

fn colour_of(team: usize, chosen: &[Color]) -> Color {
    chosen.get(team).copied().unwrap_or_else(|| {
        let [r, g, b] = (distinct(team) / 255.0).to_array();
        Color::from_rgb(r, g, b)
    })
}

/// The mesh that is drawn if none is given. It has a radius of 1, and shows where it faces.
fn dart<V: HostVector>() -> Option<Gd<Mesh>> {
    const RIM: [[f32; 3]; 5] =
        [[1.0, 0.0, 0.0], [0.0, -0.8, 0.0], [-0.8, -0.6, 0.0], [-0.8, 0.6, 0.0], [0.0, 0.8, 0.0]];
    let mut tool = SurfaceTool::new_gd();
    tool.begin(PrimitiveType::TRIANGLES);
    tool.set_smooth_group(u32::MAX);
    for (side, peak) in (0..RIM.len()).flat_map(|side| [(side, 1.0), (side, -0.2)]) {
        let edge = [RIM[side], RIM[(side + 1) % RIM.len()]];
        let [first, second] = if peak > 0.0 { edge } else { [edge[1], edge[0]] };
        for [ahead, left, up] in [first, second, [0.0, 0.0, peak]] {
            let flat = Vector3::new(ahead, left, 0.0);
            tool.add_vertex(if is_flat::<V>() { flat } else { Vector3::new(-left, up, -ahead) });
        }
    }
    if !is_flat::<V>() {
        let mut material = StandardMaterial3D::new_gd();
        material.set_flag(Flags::ALBEDO_FROM_VERTEX_COLOR, true);
        material.set_flag(Flags::SRGB_VERTEX_COLOR, true);
        tool.set_material(&material);
        tool.generate_normals();
    }
    tool.commit().map(Gd::upcast)
}
