//! All that there is to know about one agent.

use std::f32::consts::PI;

use throng::glam::{Vec2, Vec3};
use throng::{Agent, AgentId, Dim, Dimension, Kind, Neighbour, Neighbourhood, Order, World};

use super::{Figure, Mark, Sight, colours};
use crate::space::{coordinates, solid, stops};

/// A route is searched again after this many steps.
const ROUTE_STEPS: u64 = 10;

/// The most neighbours that get a line.
const MOST_LINES: usize = 500;

pub struct Inspection {
    pub id: AgentId,
    /// Names and values, for a table.
    pub facts: Vec<(&'static str, String)>,
    /// Those that its kind keeps.
    pub values: Vec<(String, f32)>,
    /// Its flockmates, or for a unit the bodies around it, nearest first.
    pub neighbours: Vec<Neighbour>,
    /// Each rule's offset in the next step.
    pub offsets: Vec<(String, Vec3)>,
    /// The order in hand, then those that wait.
    pub orders: Vec<String>,
    pub marks: Vec<Mark>,
}

/// The last route that was searched, since a search costs more than a frame should.
#[derive(Default)]
pub struct Routes {
    key: Option<(AgentId, u64, Vec<Vec3>)>,
    corners: Vec<Vec3>,
}

impl Routes {
    /// The corners of an agent's way through all its orders.
    pub fn of<const D: usize>(&mut self, world: &World<D>, agent: Agent<'_, D>) -> &[Vec3]
    where
        Dim<D>: Dimension<D>,
    {
        let key = Some((agent.id(), world.steps() / ROUTE_STEPS, stops(agent)));
        if key != self.key {
            self.key = key;
            self.corners = world.route_of(agent.id()).into_iter().flatten().map(solid).collect();
        }
        &self.corners
    }
}

impl Inspection {
    pub fn of<const D: usize>(sight: Sight<'_, D>, id: AgentId, routes: &mut Routes) -> Option<Self>
    where
        Dim<D>: Dimension<D>,
    {
        let (world, agent) = (sight.world, sight.world.agent(id).ok()?);
        let (kind, here) = (world.kind(agent.kind()).ok()?, sight.place(agent));
        let Neighbourhood { range, neighbours, .. } = world.neighbourhood(id).ok()?;
        let offsets = world.offsets(id).ok()?.into_iter();
        let offsets: Vec<_> = offsets.map(|each| (each.rule, solid(each.offset))).collect();

        let faint = colours::PLAIN.gamma_multiply(0.45);
        let place_of = |id| Some(sight.beside(here, sight.place(world.agent(id).ok()?)));
        let mut marks = vec![Figure::Ring(here, range).thin(faint)];
        let others = neighbours.iter().take(MOST_LINES).filter_map(|other| place_of(other.id));
        marks.extend(others.map(|other| Figure::Line(here, other).thin(faint)));

        let mut from = here;
        for &corner in routes.of(world, agent) {
            let to = sight.beside(from, corner);
            marks.push(Figure::Line(from, to).bold(colours::ROUTE.gamma_multiply(0.8)));
            from = to;
        }
        marks.extend(agent.explain().aim.map(|aim| Figure::Cross(solid(aim)).bold(colours::ROUTE)));

        if let Some(lock) = &kind.lock {
            marks.extend(cone(here, agent.heading(), lock.half_angle, lock.range));
        }
        marks.extend(
            offsets.iter().map(|(rule, offset)| {
                Figure::Arrow(here, here + offset).bold(colours::of_rule(rule))
            }),
        );
        marks.push(Figure::Ring(here, 1.5 * agent.radius()).bold(colours::PLAIN));

        let orders = agent.orders().map(|(_, order)| describe(world, &order)).collect();
        let values = agent.values().map(|(name, number)| (name.into(), number)).collect();
        Some(Self {
            id,
            facts: facts(world, agent, kind),
            values,
            neighbours,
            offsets,
            orders,
            marks,
        })
    }
}

/// A lock's cone, level with its tip.
fn cone(tip: Vec3, heading: f32, half_angle: f32, range: f32) -> impl Iterator<Item = Mark> {
    const PIECES: u8 = 48;
    let rim = move |piece: u8| {
        let angle = heading + half_angle * (2.0 * f32::from(piece) / f32::from(PIECES) - 1.0);
        tip + Vec2::from_angle(angle).extend(0.0) * range
    };
    let sides = [0, PIECES].into_iter().filter(move |_| half_angle < PI);
    let arc = (0..PIECES).map(move |piece| Figure::Line(rim(piece), rim(piece + 1)));
    let outline = arc.chain(sides.map(move |piece| Figure::Line(tip, rim(piece))));
    let fan = (0..PIECES).map(move |piece| Figure::Triangle([tip, rim(piece), rim(piece + 1)]));
    let fan = fan.map(|piece| piece.thin(colours::HOSTILE.gamma_multiply(0.07)));
    fan.chain(outline.map(|line| line.thin(colours::HOSTILE.gamma_multiply(0.8))))
}

fn facts<const D: usize>(
    world: &World<D>,
    agent: Agent<'_, D>,
    kind: &Kind<D>,
) -> Vec<(&'static str, String)>
where
    Dim<D>: Dimension<D>,
{
    let why = agent.explain();
    let length = |vector| Some(solid::<D>(vector).length()).filter(|&length| length > 0.0);
    let amount = |amount: f32| format!("{amount:.2}");
    let facts = [
        ("kind", Some(kind.name.clone())),
        ("team", Some(agent.team().to_string())),
        ("position", Some(coordinates(world, agent.position().into()))),
        ("speed", Some(amount(agent.speed()))),
        ("heading", Some(format!("{:.0}°", agent.heading().to_degrees()))),
        ("state", agent.is_asleep().then(|| "asleep".into())),
        ("target", agent.target().map(|target| format!("agent {target}"))),
        ("candidates", world.candidates(agent.id()).ok().map(|all| all.len().to_string())),
        ("wanted", length(why.wanted).map(amount)),
        ("avoidance", length(why.avoidance).map(amount)),
        ("limit", why.limit.map(|limit| limit.to_string())),
        ("route", why.awaits_route.then(|| "being searched".into())),
    ];
    facts.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
}

fn describe<const D: usize>(world: &World<D>, order: &Order<D>) -> String {
    match order {
        Order::Move { goal, .. } => format!("move to {}", coordinates(world, *goal)),
        Order::Waypoints { points, .. } => format!("waypoints: {} left", points.len()),
        Order::Brake { distance, .. } => format!("brake in {distance:.1}"),
        Order::Face { heading, .. } => format!("face {:.0}°", heading.to_degrees()),
        Order::Chase { range, .. } => format!("chase to within {range:.1}"),
        other => format!("{other:?}").to_lowercase(),
    }
}
