//! One job's rows as the unit passes see them, and what those passes hand to each other.

use crate::agents::{JOB, Status};
use crate::exec::{Isa, vectorised};
use crate::math::Point;
use crate::math::lanes::*;

/// Rows here count from `first`, unless they are another body's.
#[derive(Default)]
pub(super) struct Squad<const D: usize> {
    pub first: usize,
    /// The rows that need work, in order.
    pub awake: Vec<u16>,
    /// Each row with each body that it may touch during the step.
    pub nearby: Vec<(u16, u32)>,
    /// Those that do touch, or nearly, once everybody has moved.
    pub contacts: Vec<Contact<D>>,
    /// The rows that contacts may move.
    pub pressed: Vec<Pressed>,
    /// What rows have learnt from their contacts.
    pub felt: Vec<(u16, Status)>,
    /// The sleepers that they have disturbed.
    pub disturbed: Vec<u32>,
}

/// One side of a contact.
pub(super) struct Contact<const D: usize> {
    pub row: u16,
    /// The row's place in [`Squad::pressed`].
    pub place: u16,
    pub other: u32,
    /// From this body to the other, before any push.
    pub apart: Point<D>,
    /// The distance between the centres below which they are pushed apart.
    pub reach: f32,
    /// The part of the overlap that this body gives up.
    pub share: f32,
}

pub(super) struct Pressed {
    pub row: u16,
    pub radius: f32,
    pub most_push: f32,
}

impl<const D: usize> Squad<D> {
    pub fn is_awake(&self) -> bool {
        !self.awake.is_empty()
    }

    pub fn forget_contacts(&mut self) {
        self.contacts.clear();
        self.pressed.clear();
        self.felt.clear();
        self.disturbed.clear();
    }

    pub fn muster(&mut self, first: usize, status: &[Status], rows: usize, isa: Isa) {
        const NEEDY: i32 = (Status::LED.0 | Status::LAYERS.0 | Status::KNOCKED.0) as i32;
        self.first = first;
        self.awake.clear();
        self.nearby.clear();
        let len = JOB.min(rows - first);
        vectorised!(isa, simd => for row in (0..len).step_by(width_of(simd)) {
            let status = load_ints(simd, bytemuck::cast_slice(status), first + row);
            let awake = (status & Status::ASLEEP.0 as i32).simd_eq(0) & !(status & NEEDY).simd_eq(0);
            let lanes = (awake & first_lanes(simd, len - row)).to_bitmask();
            self.awake.extend(set_lanes(lanes as u16).map(|lane| (row + lane) as u16));
        });
    }
}
