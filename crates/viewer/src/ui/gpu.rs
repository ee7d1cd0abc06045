//! The whole crowd in one draw call. The engine's instances go to the GPU as they are.
#![expect(unsafe_code, reason = "every OpenGL call is unsafe")]

use std::mem::offset_of;
use std::sync::Arc;

use eframe::egui::{PaintCallback, PaintCallbackInfo, Painter};
use eframe::egui_glow::{CallbackFn, ShaderVersion};
use eframe::glow::{self, Context, HasContext};
use throng::Instance;
use throng::bytemuck::cast_slice;

use crate::view::{Camera, Crowd, colours};

/// Bodies up to this radius in pixels are point sprites, which cost one vertex each. Larger ones
/// are instanced quads, since drivers limit the size of a point.
const LARGEST_SPRITE: f32 = 16.0;

/// The shaders' inputs, by location.
const ATTRIBUTES: [&str; 4] = ["position", "radius", "direction", "look"];

/// Objects of the window's OpenGL context, which end with it.
#[derive(Debug, Clone, Copy)]
pub struct Gpu {
    program: glow::Program,
    layout: glow::VertexArray,
    instances: glow::Buffer,
    looks: glow::Buffer,
}

impl Gpu {
    pub(crate) fn new(gl: &Context) -> Result<Self, String> {
        let program = link(gl)?;
        // SAFETY: the context is current, and the offsets are those of `Instance`.
        unsafe {
            let layout = gl.create_vertex_array()?;
            let (instances, looks) = (gl.create_buffer()?, gl.create_buffer()?);
            gl.bind_vertex_array(Some(layout));
            gl.bind_buffer(glow::ARRAY_BUFFER, Some(instances));
            let fields = [
                (3, offset_of!(Instance, position)),
                (1, offset_of!(Instance, radius)),
                (3, offset_of!(Instance, direction)),
            ];
            for (location, (floats, offset)) in (0..).zip(fields) {
                let stride = size_of::<Instance>() as i32;
                gl.vertex_attrib_pointer_f32(
                    location,
                    floats,
                    glow::FLOAT,
                    false,
                    stride,
                    offset as i32,
                );
            }
            gl.bind_buffer(glow::ARRAY_BUFFER, Some(looks));
            gl.vertex_attrib_pointer_f32(3, 4, glow::UNSIGNED_BYTE, true, 4, 0);
            (0..ATTRIBUTES.len() as u32)
                .for_each(|location| gl.enable_vertex_attrib_array(location));
            gl.bind_vertex_array(None);
            Ok(Self { program, layout, instances, looks })
        }
    }

    /// Has the crowd drawn at this place among the painter's shapes. Each agent has a square of
    /// side `room` to itself, and all are within `depth` of the camera's centre.
    pub(super) fn paint(
        self,
        painter: &Painter,
        crowd: Arc<Crowd>,
        camera: &Camera,
        room: f32,
        depth: f32,
    ) {
        let camera = camera.clone();
        let callback = CallbackFn::new(move |info, painter| {
            self.set_uniforms(painter.gl(), &info, &camera, room, depth);
            let largest = crowd.largest * camera.scale * info.pixels_per_point;
            let sprites = crowd.largest == 0.0 || (camera.is_flat() && largest <= LARGEST_SPRITE);
            self.draw(painter.gl(), &crowd, sprites, camera.is_flat());
        });
        painter.add(PaintCallback { rect: painter.clip_rect(), callback: Arc::new(callback) });
    }

    fn set_uniforms(
        self,
        gl: &Context,
        info: &PaintCallbackInfo,
        camera: &Camera,
        room: f32,
        depth: f32,
    ) {
        let pixels = info.viewport_in_pixels();
        let viewport = [pixels.left_px, pixels.from_bottom_px, pixels.width_px, pixels.height_px];
        let numbers = [
            ("scale", camera.scale),
            ("perspective", camera.perspective()),
            ("pixels_per_point", info.pixels_per_point),
            ("room", room),
            ("depth", depth),
        ];
        let background = colours::BACKGROUND.to_normalized_gamma_f32();
        let selected = colours::SELECTED.to_normalized_gamma_f32();
        let vectors = [
            ("viewport", viewport.map(|part| part as f32)),
            ("centre", camera.centre.extend(0.0).to_array()),
            ("background", background),
            ("selected", selected),
        ];
        // SAFETY: the context is current in a paint callback, and each slice has its uniform's length.
        unsafe {
            gl.use_program(Some(self.program));
            let place = |name| gl.get_uniform_location(self.program, name);
            numbers.iter().for_each(|(name, value)| gl.uniform_1_f32(place(name).as_ref(), *value));
            vectors
                .iter()
                .for_each(|(name, value)| gl.uniform_4_f32_slice(place(name).as_ref(), value));
            gl.uniform_matrix_3_f32_slice(
                place("turn").as_ref(),
                false,
                &camera.turn.to_cols_array(),
            );
        }
    }

    fn draw(self, gl: &Context, crowd: &Crowd, sprites: bool, flat: bool) {
        let count = crowd.instances.len().min(crowd.looks.len()) as i32;
        // SAFETY: both buffers hold `count` elements. egui restores its own state afterwards.
        unsafe {
            gl.uniform_1_i32(
                gl.get_uniform_location(self.program, "sprites").as_ref(),
                sprites.into(),
            );
            gl.bind_vertex_array(Some(self.layout));
            for (buffer, bytes) in [
                (self.instances, cast_slice(&crowd.instances)),
                (self.looks, cast_slice(&crowd.looks)),
            ] {
                gl.bind_buffer(glow::ARRAY_BUFFER, Some(buffer));
                gl.buffer_data_u8_slice(glow::ARRAY_BUFFER, bytes, glow::STREAM_DRAW);
            }
            for location in 0..ATTRIBUTES.len() as u32 {
                gl.vertex_attrib_divisor(location, (!sprites).into());
            }
            if !gl.version().is_embedded {
                gl.enable(glow::PROGRAM_POINT_SIZE);
            }
            if !flat {
                gl.clear(glow::DEPTH_BUFFER_BIT);
                gl.enable(glow::DEPTH_TEST);
                gl.depth_func(glow::LEQUAL);
            }
            match sprites {
                true => gl.draw_arrays(glow::POINTS, 0, count),
                false => gl.draw_arrays_instanced(glow::TRIANGLE_STRIP, 0, 4, count),
            }
        }
    }
}

fn link(gl: &Context) -> Result<glow::Program, String> {
    let version = match ShaderVersion::get(gl).is_embedded() {
        true => "#version 300 es\nprecision highp float;\n",
        false => "#version 330 core\n",
    };
    let stages = [
        (glow::VERTEX_SHADER, include_str!("crowd.vert")),
        (glow::FRAGMENT_SHADER, include_str!("crowd.frag")),
    ];
    // SAFETY: the context is current, and every object is one that it has just made.
    unsafe {
        let program = gl.create_program()?;
        for (stage, source) in stages {
            let shader = gl.create_shader(stage)?;
            gl.shader_source(shader, &[version, source].concat());
            gl.compile_shader(shader);
            if !gl.get_shader_compile_status(shader) {
                return Err(gl.get_shader_info_log(shader));
            }
            gl.attach_shader(program, shader);
        }
        (0..)
            .zip(ATTRIBUTES)
            .for_each(|(location, name)| gl.bind_attrib_location(program, location, name));
        gl.link_program(program);
        if gl.get_program_link_status(program) {
            Ok(program)
        } else {
            Err(gl.get_program_info_log(program))
        }
    }
}
