//! Painting the world, from the ground up.

use std::sync::Arc;

use eframe::egui::{
    Color32, Painter, Rect, Stroke, StrokeKind, TextureFilter, TextureHandle, TextureOptions, pos2,
};
use throng::glam::Vec3;
use throng::{Dim, Dimension, Map};

use super::Gpu;
use super::sketch::Sketch;
use crate::controls::{Gesture, Input, Session, Tool};
use crate::space::{Bounds, solid, stops};
use crate::view::{Crowd, Figure, Inspection, Mark, Overlay, colours, scenery};

/// About this many of the selected show their orders and targets.
const MOST_ORDERED: usize = 200;

#[derive(Default)]
pub struct Scene {
    /// Shared with the GPU's callback until the frame is drawn.
    crowd: Arc<Crowd>,
    /// The map as it was last drawn.
    ground: Option<(Map, TextureHandle)>,
    buildings: scenery::Buildings,
    /// The room that each agent has, eased so that the arrows do not flicker in size.
    room: Option<f32>,
}

impl Scene {
    pub fn paint<const D: usize>(
        &mut self,
        painter: &Painter,
        session: &Session<D>,
        input: &Input,
        inspection: Option<&Inspection>,
        gpu: Option<Gpu>,
    ) where
        Dim<D>: Dimension<D>,
    {
        let (sight, world) = (session.sight(), session.world());
        let (sketch, shown) = (Sketch { painter, camera: &session.camera }, &session.overlays);
        let focus = input.pointer.map_or(session.camera.centre, |at| session.camera.point_at(at));
        let overlay = |overlay, marks: &dyn Fn() -> Vec<Mark>| {
            if shown.contains(&overlay) {
                sketch.draw(&marks());
            }
        };

        painter.rect_filled(painter.clip_rect(), 0.0, colours::BACKGROUND);
        world.map().into_iter().for_each(|map| self.paint_map(sketch, map));
        sketch.draw(&scenery::marks(sight, &session.survey));
        sketch.draw(self.buildings.marks(world));
        let goal = || {
            session.selection.agents(world).find_map(|agent| stops(agent).pop()).unwrap_or(focus)
        };
        overlay(Overlay::CrowdCosts, &|| sight.crowd_costs(goal()));
        overlay(Overlay::FlowFields, &|| sight.flow_fields(goal()));
        overlay(Overlay::Trails, &|| session.trails.marks(sight));
        sketch.draw(&orders(session));

        let crowd = Arc::make_mut(&mut self.crowd);
        crowd.fill(world, sight.blend, session.colouring);
        crowd.flag_selected(world, session.selection.ids());
        if shown.contains(&Overlay::Sleepers) {
            crowd.flag_sleepers(world);
        }
        let room = self.room.get_or_insert(session.survey.room);
        *room += (session.survey.room - *room) * if world.steps() == 0 { 1.0 } else { 0.05 };
        if let Some(gpu) = gpu {
            gpu.paint(painter, self.crowd.clone(), &session.camera, *room, session.survey.radius);
        }

        overlay(Overlay::Tiles, &|| sight.tiles(focus));
        overlay(Overlay::Contacts, &|| {
            // The lines lie on bright bodies, and would be lost there.
            painter.rect_filled(painter.clip_rect(), 0.0, colours::BACKGROUND.gamma_multiply(0.45));
            sight.contacts(focus)
        });
        sketch.draw(&scenery::goals(world));
        sketch.draw(&targets(session));
        inspection.into_iter().for_each(|inspection| sketch.draw(&inspection.marks));
        if session.follows_cursor && input.pointer.is_some() {
            sketch.draw(&[Figure::Ring(focus, 12.0 / session.camera.scale).bold(colours::PLAIN)]);
        }
        paint_drag(sketch, session, input);
    }

    fn paint_map(&mut self, sketch: Sketch<'_>, map: &Map) {
        // A scenario's own edits come with no notice, so the map is compared.
        self.ground.take_if(|(drawn, _)| drawn != map);
        let (_, texture) = self.ground.get_or_insert_with(|| {
            let sharp =
                TextureOptions { magnification: TextureFilter::Nearest, ..TextureOptions::LINEAR };
            (map.clone(), sketch.painter.ctx().load_texture("map", scenery::map_image(map), sharp))
        });
        let Some(rect) = sketch.rect(Bounds::new(Vec3::ZERO, solid(map.extent()))) else { return };
        let outside = colours::BACKGROUND.lerp_to_gamma(colours::WALL, 0.4);
        sketch.painter.rect_filled(sketch.painter.clip_rect(), 0.0, outside);
        let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
        sketch.painter.image(texture.id(), rect, whole, Color32::WHITE);
    }
}

/// Lines from the selected through their goals. A lone agent's inspection has its route instead.
fn orders<const D: usize>(session: &Session<D>) -> Vec<Mark>
where
    Dim<D>: Dimension<D>,
{
    let (sight, count, mut marks) = (session.sight(), session.selection.ids().len(), Vec::new());
    let colour = colours::SELECTED.gamma_multiply((count as f32).sqrt().recip().clamp(0.07, 1.0));
    let agents = session.selection.agents(sight.world).filter(|_| count > 1);
    for agent in agents.step_by((count / MOST_ORDERED) | 1) {
        let mut from = sight.place(agent);
        for goal in stops(agent).into_iter().take(32) {
            let to = sight.beside(from, goal);
            marks.push(Figure::Line(from, to).thin(colour));
            from = to;
        }
    }
    marks
}

/// A ring on each agent that the selected have locked on to.
fn targets<const D: usize>(session: &Session<D>) -> Vec<Mark>
where
    Dim<D>: Dimension<D>,
{
    let sight = session.sight();
    let targets = session.selection.agents(sight.world).filter_map(|agent| agent.target());
    let targets: std::collections::BTreeSet<_> = targets.collect();
    let targets =
        targets.into_iter().take(MOST_ORDERED).filter_map(|id| sight.world.agent(id).ok());
    let rings = targets.map(|target| Figure::Ring(sight.place(target), 1.5 * target.radius()));
    rings.map(|ring| ring.bold(colours::HOSTILE)).collect()
}

/// What the drag in hand would do.
fn paint_drag<const D: usize>(sketch: Sketch<'_>, session: &Session<D>, input: &Input)
where
    Dim<D>: Dimension<D>,
{
    let Some(drag) = input.drag else { return };
    match drag.gesture {
        Gesture::Use(Tool::Select) => {
            let rect = Rect::from_two_pos(sketch.pos(drag.from), sketch.pos(drag.to));
            let (fill, edge) =
                (colours::SELECTED.gamma_multiply(0.1), Stroke::new(1.0, colours::SELECTED));
            sketch.painter.rect(rect, 0.0, fill, edge, StrokeKind::Middle);
        }
        Gesture::Use(tool @ (Tool::Build | Tool::Clear)) => {
            let colour = if tool == Tool::Build { colours::PLAIN } else { colours::HOSTILE };
            let plot = session.plot([drag.from, drag.to]).map(Figure::Block);
            sketch.draw(plot.map(|plot| plot.thin(colour.gamma_multiply(0.25))).as_slice());
        }
        Gesture::Send => {
            let ground = |at| session.camera.ground_at(at);
            let facing =
                drag.toward().map(|toward| Figure::Arrow(ground(drag.from), ground(toward)));
            sketch.draw(facing.map(|arrow| arrow.bold(colours::SELECTED)).as_slice());
        }
        Gesture::Pan | Gesture::Orbit | Gesture::Use(Tool::Order(_)) => {}
    }
}
