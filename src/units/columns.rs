//! The state that agents have once some take orders, lock on or have bodies.

use super::messages::{Change, Felt};
use super::{Crowd, Lock, Shared, avoidance, contacts, locomotion, navigation, order};
use crate::agents::{Column, Columnar, Rows, Scale, Status, Tuning, columns, set_point};
use crate::codec::{Fault, require};
use crate::math::Point;

columns! {
    /// Each stage's own columns, and the flags that they share.
    struct Units, UnitsPart {
        status: Column<Status>,
        lock: Vec<Option<Box<Lock<D>>>>,
        order: order::Columns<D>,
        navigation: navigation::Columns<D>,
        avoidance: avoidance::Columns<D>,
        locomotion: locomotion::Columns<D>,
        contacts: contacts::Columns<D>,
    }
    derived {
        /// That of its kind's body.
        radius: Column<f32>,
        /// The range at which its order has it fight, or -1.
        reach: Column<f32>,
    }
}

impl<const D: usize> Units<D> {
    pub fn crowd<'a>(&'a self, shared: Shared<'a, D>, rows: &'a Rows<D>) -> Crowd<'a, D> {
        let Self { status, radius, reach, order, navigation, contacts, .. } = self;
        Crowd::new(shared, rows, status, [radius, reach], order, navigation, contacts)
    }

    /// The factors on a row's limits. A plain flock has none.
    pub fn scale(&self, row: usize) -> Scale {
        self.locomotion.effects.get(row).map_or_else(Scale::default, locomotion::scale_of)
    }

    /// Has a unit take up an edit, or a change to its `kind`, in the next step.
    pub fn wake(&mut self, row: usize, kind: &Tuning<D>) {
        let (agenda, body) = (&self.order.agenda[row], &kind.body);
        let stale = Status::OF_DUTY | Status::OF_KIND | Status::CRUISING | Status::ASLEEP;
        let fresh = agenda.status() | body.status | Status::MOVED | Status::DISTURBED;
        self.status[row] = self.status[row].with(stale, false) | fresh;
        self.order.site[row] = agenda.site();
        (self.radius[row], self.reach[row]) = (body.radius, agenda.reach(kind));
        self.contacts.felt[row] = Felt::NONE;
        if !(fresh.has(Status::LAYERS) && fresh.has(Status::GOING)) {
            self.avoidance.swerve.set(row, Point::ZERO);
            let avoidance::Columns { slowing, chosen, turn, queue, .. } = &mut self.avoidance;
            (slowing[row], chosen[row], turn[row], queue[row]) = (0.0, 0.0, 0.0, 0.0);
        }
    }

    /// Has the stages forget what they knew of a unit's last task.
    pub fn redirect(&mut self, row: usize) {
        self.part().follow(row, Change::Task);
    }

    /// Checks the invariants of one row, apart from those of its orders.
    pub fn validate(&self, row: usize, kind: &Tuning<D>) -> Result<(), Fault> {
        let (status, body) = (self.status[row], &kind.body);
        require(
            self.reach[row] == self.order.agenda[row].reach(kind),
            "its range is not its order's",
        )?;
        require(status.only(Status::OF_KIND) == body.status, "its body is not its kind's")?;
        require(self.radius[row] == body.radius, "its radius is not its kind's")?;
        let has_target = self.lock[row].as_ref().is_some_and(|lock| lock.target.is_some());
        require(status.has(Status::LOCKED) == has_target, "its flags and its lock disagree")?;
        require(!status.has(Status::LOST), "it has a flag that lasts only within a step")?;
        let cruises = status.has(Status::CRUISING);
        require(status.has(Status::GOING) || !cruises, "it cruises with nowhere to go")?;
        self.order.validate(row, status)?;
        self.navigation.validate(row)?;
        self.avoidance.validate(row)?;
        self.contacts.validate(row)
    }
}

impl<const D: usize> UnitsPart<'_, D> {
    /// Passes a change of a unit's order on to the later stages.
    pub(super) fn follow(&mut self, row: usize, change: Change) {
        let status = &mut self.status[row];
        match change {
            Change::Stalled => self.navigation.shorten_cruise(row),
            Change::Destination => self.navigation.redirect(row, false, status),
            Change::Task => {
                (self.order.hindered[row], self.order.wait[row]) = (0.0, 0.0);
                let goes_on = self.order.agenda[row].duty().keeps_its_way();
                self.navigation.redirect(row, goes_on, status);
                *status = status.with(Status::CLEARING, false);
                if !self.order.agenda[row].status().has(Status::LED) {
                    set_point(&mut self.navigation.wanted, row, Point::ZERO);
                    self.locomotion.limit[row] = None;
                }
            }
        }
    }
}
