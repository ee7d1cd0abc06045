//! Giving orders, and hearing how they ended.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec2;

use super::World;
use super::population::distinct;
use crate::agents::{AgentId, check_position};
use crate::error::{Error, Result, check_vector};
use crate::level::Group;
use crate::limits;
use crate::math::{Point, Vector, motion};
use crate::orders::{Event, Formation, Mode, Order, OrderId, Path, Shape, Task, Trip, site_of};
use crate::units::Gait;

/// The part of the ground that the bodies of a gathered group cover.
const PACKING: f64 = 0.75;

/// The width at which a group rounds a corner, as a part of the radius that its bodies would fill.
const STREAM: f32 = 1.0;

impl<const D: usize> World<D> {
    /// Gives one order to these agents, in place of those that they have in hand. Each agent
    /// reports its end with one [`Event`] that carries the returned id.
    ///
    /// ```
    /// use throng::{EventKind, Kind, Order, Settings, Spawn, World2, glam::vec2};
    ///
    /// let mut world = World2::new(Settings::new())?;
    /// let tank = world.add_kind(Kind::new().max_speed(3.0).max_accel(6.0))?;
    /// let id = world.spawn(Spawn::new(tank, [0.0, 0.0]))?;
    /// world.order(&[id], Order::move_to([4.0, 3.0]))?;
    /// while world.events().is_empty() {
    ///     world.step();
    /// }
    /// assert_eq!(world.events()[0].kind, EventKind::Arrived);
    /// assert_eq!(world.agent(id)?.position(), vec2(4.0, 3.0));
    /// # Ok::<(), throng::Error>(())
    /// ```
    pub fn order(&mut self, agents: &[AgentId], order: Order<D>) -> Result<OrderId> {
        self.give(agents, &order, false)
    }

    /// As [`order`](Self::order), but each agent first finishes the orders that it has in hand.
    pub fn queue(&mut self, agents: &[AgentId], order: Order<D>) -> Result<OrderId> {
        self.give(agents, &order, true)
    }

    /// Has an agent follow a wanted velocity within its limits, as from a stick, until it is given
    /// another or an order. This cancels its orders. Others avoid it and do not push it.
    pub fn drive(&mut self, agent: AgentId, velocity: impl Into<[f32; D]>) -> Result<()> {
        let (row, velocity) = (self.state.registry.row(agent)?, velocity.into());
        check_vector("velocity", &velocity)?;
        self.state.edit(row, |unit, _, events| {
            unit.cancel_all(agent, events);
            unit.enter(Mode::Driven(Vector(velocity)));
        });
        Ok(())
    }

    /// What happened in the last step and in the calls just before it: by agent id, and for one
    /// agent in the order that it happened. The next step replaces them.
    pub fn events(&self) -> &[Event] {
        &self.state.events
    }

    fn give(&mut self, agents: &[AgentId], order: &Order<D>, queued: bool) -> Result<OrderId> {
        order.check()?;
        let agents = distinct(agents);
        let rows = agents
            .iter()
            .map(|&agent| self.state.registry.row(agent))
            .collect::<Result<Vec<_>>>()?;
        rows.iter().try_for_each(|&row| self.check_able(row, order, queued))?;
        let mut tasks = self.tasks(&rows, order, queued)?;
        self.fit_goals(&rows, order, &mut tasks);
        self.share_goals(&rows, &mut tasks);

        let id = OrderId(self.state.orders);
        self.state.orders += 1;
        for ((agent, row), task) in agents.into_iter().zip(rows).zip(tasks) {
            self.state.edit(row, |unit, _, events| {
                if !queued {
                    unit.cancel_all(agent, events);
                }
                unit.take_on(id, task);
            });
        }
        Ok(id)
    }

    fn check_able(&self, row: usize, order: &Order<D>, queued: bool) -> Result<()> {
        let state = &self.state;
        let (kind, unit, id) =
            (state.tuning(row), state.units.get(row), state.registry.id(state.rows.slot[row]));
        if queued && unit.is_some_and(|unit| unit.waiting() >= limits::QUEUE) {
            let remedy =
                format!("agent {id} already has the limit of {} orders waiting", limits::QUEUE);
            return Err(Error::invalid("queue", "full", remedy));
        }
        if let Some(name) = order.needs_rest().filter(|_| kind.min_speed > 0.0) {
            let remedy =
                format!("agent {id} has a `min_speed` of {} and cannot rest", kind.min_speed);
            return Err(Error::invalid(name, "impossible", remedy));
        }
        let waits = queued && unit.is_some_and(|unit| unit.tasks().next().is_some());
        match *order {
            Order::Chase { .. } if kind.lock.is_none() => Err(super::lock_on::no_settings(id)),
            Order::Brake { distance } if !waits => {
                let pace =
                    Gait::new(kind, unit.map(|unit| unit.scale()).unwrap_or_default(), state.dt)
                        .pace;
                let speed = state.rows.velocity.get(row).length();
                if pace.can_stop(speed.into(), distance.into()) {
                    return Ok(());
                }
                let needed = motion::stopping_distance(speed, pace.brake as f32);
                let remedy = format!(
                    "agent {id} needs {needed} to stop from speed {speed}: give that or more, or raise `max_brake`"
                );
                Err(Error::invalid("brake", distance, remedy))
            }
            _ => Ok(()),
        }
    }

    /// Each row's part of an order.
    fn tasks(&self, rows: &[usize], order: &Order<D>, queued: bool) -> Result<Vec<Task<D>>> {
        let space = &self.state.space;
        let task = match *order {
            Order::Move { goal, formation } => {
                return Ok(self.trips(
                    rows,
                    check_position("goal", Vector(goal), space)?,
                    formation,
                    queued,
                ));
            }
            Order::Waypoints { ref points } => {
                let points =
                    points.iter().map(|&point| check_position("waypoints", Vector(point), space));
                let points = points.collect::<Result<Vec<_>>>()?;
                let path = Some(Arc::new(Path::new(&points, space)));
                Task::Move(Trip { path, ..Trip::to(points[points.len() - 1]) })
            }
            Order::Brake { distance } => Task::Brake { distance: distance.into() },
            Order::Face { heading, turn } => Task::Face { heading, turn, left: None },
            Order::Chase { range } => Task::Chase { range, quarry: None },
            Order::Stop => Task::Stop(crate::EventKind::Arrived),
            Order::Hold => Task::Hold,
            Order::Resume => Task::Resume,
        };
        Ok(vec![task; rows.len()])
    }

    fn trips(
        &self,
        rows: &[usize],
        goal: Point<D>,
        formation: Formation,
        queued: bool,
    ) -> Vec<Task<D>> {
        let state = &self.state;
        let mut trip = Trip { facing: formation.facing, ..Trip::to(goal) };
        if formation.match_speed {
            let top_speed = |&row: &usize| {
                state.tuning(row).max_speed
                    * state.units.get(row).map_or(1.0, |unit| unit.scale().speed)
            };
            trip.top_speed = rows
                .iter()
                .map(top_speed)
                .filter(|&speed| speed > 0.0)
                .fold(f32::INFINITY, f32::min);
        }
        if formation.shape == Shape::Gather {
            return vec![Task::Move(trip); rows.len()];
        }
        // A queued move starts where the moves before it end.
        let start = |row: usize| {
            let last_goal = state.units.get(row).filter(|_| queued).and_then(|unit| {
                unit.tasks().rev().find_map(|(_, task)| {
                    if let Task::Move(trip) = task { Some(trip.goal) } else { None }
                })
            });
            last_goal.unwrap_or(state.rows.position.get(row))
        };
        let Some(&first) = rows.first() else { return Vec::new() };
        // Measured from one member, a group that straddles a wrap seam stays in one piece.
        let (anchor, lead) = (start(first), state.space.between(goal, start(first)));
        let starts: Vec<Vec2> = rows
            .iter()
            .map(|&row| lead + state.space.between(anchor, start(row)))
            .map(|start| Vec2::new(start[0], start[1]))
            .collect();
        let largest = rows.iter().map(|&row| state.tuning(row).body.radius).fold(0.0, f32::max);
        let slots = formation.slots(&starts, largest).into_iter();
        slots
            .map(|slot| {
                Task::Move(Trip {
                    goal: state.space.nearest_inside(goal + Point::flat(slot.x, slot.y)),
                    ..trip.clone()
                })
            })
            .collect()
    }

    /// Moves each goal to where its unit has room, and has a group share one route.
    fn fit_goals(&self, rows: &[usize], order: &Order<D>, tasks: &mut [Task<D>]) {
        let state = &self.state;
        let squares = rows
            .iter()
            .map(|&row| state.tuning(row).body.radius)
            .map(|radius| f64::from(radius * radius));
        let (breadth, mut groups) = (squares.sum::<f64>().sqrt() as f32 * STREAM, BTreeMap::new());
        let (places, share) =
            (rows.iter().map(|&row| state.rows.position.get(row)), 1.0 / rows.len() as f32);
        let middle = places.clone().fold(Point::ZERO, |sum, place| sum + place * share);
        let spread = places.map(|place| (place - middle).length() * share).sum();
        for (&row, task) in rows.iter().zip(tasks) {
            let Task::Move(trip) = task else { return };
            let kind = state.rows.kind[row];
            let near = |point| {
                state.level.goal_near(kind, state.tuning(row).body.radius, point, &state.space)
            };
            let hub = if let Order::Move { goal, .. } = order {
                state.space.wrapped(Vector(*goal))
            } else {
                trip.goal
            };
            let group: &Arc<Group<D>> = groups
                .entry(kind)
                .or_insert_with(|| Arc::new(Group { hub: near(hub), breadth, middle, spread }));
            trip.goal = if trip.goal == hub { group.hub } else { near(trip.goal) };
            (trip.party, trip.group) = (site_of(hub), (rows.len() > 1).then(|| group.clone()));
        }
    }

    /// Tells each body how near it must get to a goal that it shares: within the crowd of all who
    /// start nearer, or were sent there earlier since the last step. Each then pushes in until the
    /// crowd is round its goal.
    fn share_goals(&mut self, rows: &[usize], tasks: &mut [Task<D>]) {
        let state = &mut self.state;
        let mut trips: Vec<_> = rows
            .iter()
            .zip(tasks)
            .filter_map(|(&row, task)| match task {
                Task::Move(trip) if state.tuning(row).body.radius > 0.0 => {
                    let first = trip.waypoint().map_or(trip.goal, |(point, _)| point);
                    Some((
                        state.space.between(state.rows.position.get(row), first).length(),
                        row,
                        trip,
                    ))
                }
                _ => None,
            })
            .collect();
        trips.sort_by(|a, b| a.0.total_cmp(&b.0));
        let shared = trips.len() > 1 && trips[0].2.goal == trips[1].2.goal;
        for (_, row, trip) in trips {
            let (radius, id) =
                (f64::from(state.tuning(row).body.radius), state.registry.id(state.rows.slot[row]));
            let (last, volume) =
                state.converging.entry(trip.goal.0.map(f32::to_bits)).or_insert((id, 0.0));
            // A unit that is sent to one place twice does not crowd itself.
            let joins = std::mem::replace(last, id) != id;
            if joins || *volume == 0.0 {
                *volume += if D == 2 {
                    radius * radius / PACKING
                } else {
                    radius * radius * radius / (PACKING * PACKING)
                };
            }
            if shared || joins {
                trip.crowd = libm::pow(*volume, 1.0 / D as f64) as f32;
            }
        }
    }
}
