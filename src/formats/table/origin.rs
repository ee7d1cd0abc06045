//! Choosing an origin for a table whose agents are all far from zero, as on a map grid.

/// Beyond this, single precision is coarser than a thousandth.
const FAR: f64 = 8192.0;

/// The least and the greatest of one coordinate.
#[derive(Clone, Copy)]
pub(super) struct Span {
    low: f64,
    high: f64,
}

impl Span {
    pub const EMPTY: Self = Self { low: f64::INFINITY, high: f64::NEG_INFINITY };

    pub fn add(&mut self, value: f64) {
        (self.low, self.high) = (self.low.min(value), self.high.max(value));
    }

    /// Whether further values could still leave it in need of an origin.
    pub fn may_be_far(self) -> bool {
        self.low > FAR / 2.0 || self.high < -FAR / 2.0
    }

    /// A whole number near its middle, if every value is nearer to that than to zero. Otherwise zero.
    pub fn origin(self) -> f64 {
        let middle = f64::midpoint(self.low, self.high);
        if self.may_be_far() && middle.abs() > FAR.max(self.high - self.low) {
            middle.round()
        } else {
            0.0
        }
    }
}
