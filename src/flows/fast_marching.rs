//! Fast marching: the least time from each node of a window to some seeds, along lines at any angle.

use glam::Vec2;

use crate::level::Window;

/// Nodes are taken in buckets of this much time, where a cell of plain ground takes 1.
const BUCKET: f32 = 0.5;

const NONE: u32 = u32::MAX;

/// What the march knows of one node.
#[derive(Clone, Copy)]
struct Mark {
    time: f32,
    /// What its cell costs: zero until it is reached, and negative once it is settled.
    cost: f32,
}

/// A node whose time is final, and the way on from it.
#[derive(Clone, Copy)]
pub(super) struct Settled {
    pub node: u32,
    pub time: f32,
    /// The one or two nodes that it leads to, and the part that goes to the first. A seed that no
    /// other is better than leads to itself.
    pub onward: [u32; 2],
    pub share: f32,
    /// The unit vector along which it is left, or zero.
    pub direction: Vec2,
    /// How many cells further it is than the mean of those that it leads to.
    pub length: f32,
    /// Whether its way on is one exact line, and not a slope.
    pub is_linked: bool,
}

impl Settled {
    /// The node that most of those who leave it go to.
    #[inline]
    pub fn main(&self) -> usize {
        self.onward[usize::from(self.share < 0.5)] as usize
    }
}

pub(super) struct FastMarching<'a> {
    window: &'a Window,
    marks: Vec<Mark>,
    /// The last entry of each bucket. An entry is a node and the entry before it.
    buckets: Vec<u32>,
    entries: Vec<[u32; 2]>,
    bucket: usize,
    /// How each of the window's moves changes a cell's number.
    strides: [isize; 8],
}

impl<'a> FastMarching<'a> {
    /// Each seed is a node and its time, which is not negative.
    pub fn new(window: &'a Window, seeds: impl IntoIterator<Item = (usize, f32)>) -> Self {
        let mut march = Self {
            window,
            marks: vec![Mark { time: f32::INFINITY, cost: 0.0 }; window.len()],
            buckets: Vec::new(),
            entries: Vec::new(),
            bucket: 0,
            strides: Window::MOVES.map(|step| (step.y * window.grid.size.x + step.x) as isize),
        };
        seeds.into_iter().for_each(|(node, time)| march.offer(node, time));
        march
    }

    /// Settles the next node. `cost` says what a node costs, for one who crosses it in a direction
    /// with a time still to go. It is asked once for each.
    #[inline]
    pub fn next(&mut self, mut cost: impl FnMut(usize, Vec2, f32) -> f32) -> Option<Settled> {
        let node = self.pop()?;
        if self.marks[node].cost == 0.0 {
            self.marks[node].cost = cost(node, Vec2::ZERO, 0.0);
        }
        let settled = self.settle(node);
        let mut cost_of = |march: &mut Self, next: usize| {
            let mark = &mut march.marks[next];
            if mark.cost == 0.0 {
                mark.cost = cost(next, settled.direction, settled.time);
            }
            mark.cost
        };
        let moves = self.moves(node);
        for number in 0..4 {
            let next = node.wrapping_add_signed(self.strides[number]);
            if moves >> number & 1 == 1 && self.marks[next].cost >= 0.0 && self.moves(next) != 0 {
                let (cost, across) = (cost_of(self, next), self.lowest(next, 1 - number / 2).1);
                self.offer(next, slope(settled.time, across, cost));
            }
        }
        if self.has_lines(node) {
            for (next, length) in lines(self.window, self.strides, node) {
                let cost = cost_of(self, next);
                if cost > 0.0 {
                    self.offer(next, settled.time + length * cost);
                }
            }
        }
        Some(settled)
    }

    #[inline]
    fn moves(&self, node: usize) -> u8 {
        self.window.moves.get(node).copied().unwrap_or(0)
    }

    #[inline]
    fn has_lines(&self, node: usize) -> bool {
        self.window.has_links(node)
            || (!self.window.tight.is_empty() && self.moves(node) != u8::MAX)
    }

    /// Of a cell's two neighbours along an axis, the one with the lesser time, and that time.
    #[inline]
    fn lowest(&self, cell: usize, axis: usize) -> (usize, f32) {
        let side = |number: usize| match self.moves(cell) >> number & 1 {
            1 => {
                let next = cell.wrapping_add_signed(self.strides[number]);
                (next, self.marks[next].time)
            }
            _ => (cell, f32::INFINITY),
        };
        let (ahead, behind) = (side(2 * axis), side(2 * axis + 1));
        if behind.1 < ahead.1 { behind } else { ahead }
    }

    #[inline]
    fn settle(&mut self, node: usize) -> Settled {
        let Mark { time: offered, cost } = self.marks[node];
        let ((x, along_x), (y, along_y)) = (self.lowest(node, 0), self.lowest(node, 1));
        // Others of its bucket may have got better times since it was offered this one.
        let sloped = slope(along_x, along_y, cost);
        let time = if sloped < offered { sloped } else { offered };
        self.marks[node] = Mark { time, cost: -cost };
        let mut settled = Settled {
            node: node as u32,
            time,
            onward: [node as u32; 2],
            share: 1.0,
            direction: Vec2::ZERO,
            length: 0.0,
            is_linked: false,
        };
        if sloped <= offered + 1e-3 * cost {
            let fall = (Vec2::splat(time) - Vec2::new(along_x, along_y)).max(Vec2::ZERO);
            let (steepness, sum) = (fall.length(), fall.x + fall.y);
            if sum > 0.0 {
                let sign = |next: usize| if next > node { 1.0 } else { -1.0 };
                settled.direction = fall * Vec2::new(sign(x), sign(y)) * (1.0 / steepness);
                (settled.onward, settled.share) = ([x as u32, y as u32], fall.x / sum);
                settled.length = steepness / sum;
            }
        } else if self.has_lines(node) {
            let is_the_way = |&(next, length): &(usize, f32)| {
                self.marks[next].cost < 0.0 && self.marks[next].time + length * cost == time
            };
            if let Some((next, length)) = lines(self.window, self.strides, node).find(is_the_way) {
                let apart = self.window.point(next) - self.window.point(node);
                (settled.onward, settled.direction) = ([next as u32; 2], apart.normalize_or_zero());
                (settled.length, settled.is_linked) = (length, true);
            }
        }
        settled
    }

    #[inline]
    fn offer(&mut self, node: usize, time: f32) {
        let bucket_of = |time: f32| ((time * (1.0 / BUCKET)) as u32 as usize).max(self.bucket);
        let old = self.marks[node].time;
        if time < old {
            self.marks[node].time = time;
            let bucket = bucket_of(time);
            if bucket != bucket_of(old) {
                if bucket >= self.buckets.len() {
                    self.buckets.resize(bucket + 64, NONE);
                }
                self.entries.push([node as u32, self.buckets[bucket]]);
                self.buckets[bucket] = self.entries.len() as u32 - 1;
            }
        }
    }

    #[inline]
    fn pop(&mut self) -> Option<usize> {
        loop {
            let last = self.buckets.get_mut(self.bucket)?;
            let Some(&[node, before]) = self.entries.get(*last as usize) else {
                self.bucket += 1;
                continue;
            };
            *last = before;
            if self.marks[node as usize].cost >= 0.0 {
                return Some(node as usize);
            }
        }
    }
}

/// The time at a cell that costs `cost`, from those of its best neighbours along each axis.
#[inline]
fn slope(a: f32, b: f32, cost: f32) -> f32 {
    let apart = (a - b).abs();
    match apart < cost {
        true => 0.5 * (a + b + (2.0 * cost * cost - apart * apart).sqrt()),
        false => cost + if a < b { a } else { b },
    }
}

/// The ways out of a node that no slope can take, each with its length in cells: its links, and
/// the diagonal moves that two straight ones cannot make.
fn lines(window: &Window, strides: [isize; 8], node: usize) -> impl Iterator<Item = (usize, f32)> {
    let moves = move |node: usize| window.moves.get(node).copied().unwrap_or(0);
    let goes = move |node: usize, [first, second]: [usize; 2]| {
        moves(node) >> first & 1 == 1
            && moves(node.wrapping_add_signed(strides[first])) >> second & 1 == 1
    };
    let diagonals = (4..8).filter(move |&number| {
        let step = Window::MOVES[number];
        let (x, y) = (usize::from(step.x < 0), 2 + usize::from(step.y < 0));
        moves(node) >> number & 1 == 1 && !goes(node, [x, y]) && !goes(node, [y, x])
    });
    let diagonals = diagonals.map(move |number| node.wrapping_add_signed(strides[number]));
    diagonals
        .chain(window.linked(node))
        .map(move |next| (next, window.point(node).distance(window.point(next)) / window.grid.cell))
}
