//! When one register of a growing web is occupied.

use smallvec::SmallVec;

use crate::points::Interval;

/// Up to this many intervals are inserted one by one. For more, sorting is quicker.
const MOST_SINGLE_INSERTIONS: usize = 8;

/// Disjoint intervals in rising order.
#[derive(Clone, Default)]
pub struct IntervalSet(SmallVec<[Interval; 2]>);

impl IntervalSet {
    pub fn of(range: &[Interval]) -> Self {
        Self(SmallVec::from_slice(range))
    }

    #[inline]
    pub fn intervals(&self) -> &[Interval] {
        &self.0
    }

    /// Whether an interval lies between the set's first point and its last.
    pub fn spans(&self, interval: Interval) -> bool {
        self.0.first().is_some_and(|first| first.start <= interval.start)
            && self.0.last().is_some_and(|last| interval.end <= last.end)
    }

    #[inline]
    pub fn is_free(&self, interval: Interval) -> bool {
        self.0.get(self.count_before(interval)).is_none_or(|next| next.start >= interval.end)
    }

    /// Adds an interval that is free, and fuses it with those that it touches.
    pub fn insert(&mut self, interval: Interval) {
        let at = self.count_before(interval);
        let touches_previous = at > 0 && self.0[at - 1].end == interval.start;
        let touches_next = self.0.get(at).is_some_and(|next| next.start == interval.end);
        match (touches_previous, touches_next) {
            (true, true) => self.0[at - 1].end = self.0.remove(at).end,
            (true, false) => self.0[at - 1].end = interval.end,
            (false, true) => self.0[at].start = interval.start,
            (false, false) => self.0.insert(at, interval),
        }
    }

    /// Adds intervals that are free, and in rising order.
    pub fn insert_all(&mut self, intervals: &[Interval]) {
        if intervals.len() <= MOST_SINGLE_INSERTIONS {
            for &interval in intervals {
                self.insert(interval);
            }
            return;
        }
        self.0.extend_from_slice(intervals);
        // The sort finds the two runs and merges them.
        self.0.sort_by_key(|interval| interval.start);
        self.0.dedup_by(|next, previous| {
            let touches = previous.end == next.start;
            if touches {
                previous.end = next.end;
            }
            touches
        });
    }

    /// How many of the set's intervals have ended when this one starts.
    #[inline]
    fn count_before(&self, interval: Interval) -> usize {
        self.0.partition_point(|taken| taken.end <= interval.start)
    }
}
