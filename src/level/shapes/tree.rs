//! A tree of boxes. Copies share their branches, so an edit after a snapshot copies one path.
//! Its shape depends on the order of the edits, so nothing may depend on the order of a visit.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::Bounds;

const LEAF: usize = 6;

#[derive(Clone)]
pub(super) struct Tree<T> {
    pub bounds: Bounds,
    count: usize,
    contents: Contents<T>,
}

#[derive(Clone)]
enum Contents<T> {
    Items(Vec<(Bounds, T)>),
    Halves(Arc<[Tree<T>; 2]>),
}

impl<T> Default for Tree<T> {
    fn default() -> Self {
        Self { bounds: Bounds::EMPTY, count: 0, contents: Contents::Items(Vec::new()) }
    }
}

impl<T: Copy> Tree<T> {
    fn of(items: &mut [(Bounds, T)]) -> Self {
        let bounds = items.iter().map(|item| item.0).fold(Bounds::EMPTY, Bounds::union);
        let count = items.len();
        if count <= LEAF {
            return Self { bounds, count, contents: Contents::Items(items.to_vec()) };
        }
        let axis = Bounds::round(items.iter().map(|item| item.0.centre())).size().max_position();
        items.select_nth_unstable_by(count / 2, |a, b| {
            a.0.centre()[axis].total_cmp(&b.0.centre()[axis])
        });
        let (low, high) = items.split_at_mut(count / 2);
        Self {
            bounds,
            count,
            contents: Contents::Halves(Arc::new([Self::of(low), Self::of(high)])),
        }
    }

    /// Adds some items. A branch that they would unbalance is built afresh.
    pub fn insert(&mut self, new: &[(Bounds, T)]) {
        if new.len() > self.count / 4 {
            self.rebuild_with(new);
        } else {
            new.iter().for_each(|&item| self.insert_one(item));
        }
    }

    fn insert_one(&mut self, item: (Bounds, T)) {
        match &mut self.contents {
            Contents::Halves(halves)
                if halves.iter().all(|half| half.count <= self.count * 3 / 4) =>
            {
                let growth = |half: &Self| {
                    (half.bounds.union(item.0).size() - half.bounds.size()).element_sum()
                };
                let side = usize::from(growth(&halves[1]) < growth(&halves[0]));
                Arc::make_mut(halves)[side].insert_one(item);
                (self.bounds, self.count) = (self.bounds.union(item.0), self.count + 1);
            }
            _ => self.rebuild_with(&[item]),
        }
    }

    fn rebuild_with(&mut self, new: &[(Bounds, T)]) {
        let mut items = new.to_vec();
        let _ = self.visit(&|_| true, &mut |bounds, item| {
            items.push((bounds, item));
            ControlFlow::Continue(())
        });
        *self = Self::of(&mut items);
    }

    /// Takes out the items that are `gone`, all of which overlap `within`.
    pub fn remove(&mut self, within: Bounds, gone: &impl Fn(T) -> bool) {
        match &mut self.contents {
            _ if !self.bounds.overlaps(within) => {}
            Contents::Items(items) => {
                items.retain(|item| !gone(item.1));
                *self = Self::of(items);
            }
            Contents::Halves(halves) => {
                let halves = Arc::make_mut(halves);
                halves.iter_mut().for_each(|half| half.remove(within, gone));
                match halves.iter().position(|half| half.count == 0) {
                    Some(empty) => *self = std::mem::take(&mut halves[1 - empty]),
                    None => {
                        self.bounds = halves[0].bounds.union(halves[1].bounds);
                        self.count = halves[0].count + halves[1].count;
                    }
                }
            }
        }
    }

    /// Shows `meet` each item whose box is `wanted`, as every box round it must be too.
    pub fn visit(
        &self,
        wanted: &impl Fn(Bounds) -> bool,
        meet: &mut impl FnMut(Bounds, T) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        match &self.contents {
            Contents::Items(items) => {
                let mut found = items.iter().filter(|item| wanted(item.0));
                found.try_for_each(|&(bounds, item)| meet(bounds, item))
            }
            Contents::Halves(halves) => {
                let mut found = halves.iter().filter(|half| wanted(half.bounds));
                found.try_for_each(|half| half.visit(wanted, meet))
            }
        }
    }
}
