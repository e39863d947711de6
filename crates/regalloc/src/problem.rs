//! What a policy solves: give each web a first register, so that no two segments in one register overlap.

use std::ops::Range;

use cranelift_entity::PrimaryMap;

use crate::index::{RegNumber, WebId};
use crate::points::{Interval, Point};

/// A web's first register must be `phase` more than a multiple of `step`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Alignment {
    pub step: u8,
    pub phase: u8,
}

impl Alignment {
    pub const ANY: Self = Self { step: 1, phase: 0 };

    /// Whether the register with this number may be the first.
    pub fn allows(self, first: u32) -> bool {
        first % u32::from(self.step) == self.phase.into()
    }

    /// The same demand, made of the register that lies `distance` below the first.
    pub(crate) fn seen_from_below(self, distance: i32) -> Self {
        let phase = (i32::from(self.phase) - distance).rem_euclid(self.step.into());
        Self { phase: phase as u8, ..self }
    }

    /// Both demands, unless they contradict each other. Steps are powers of two.
    pub(crate) fn and(self, other: Self) -> Option<Self> {
        let (fine, coarse) = if self.step <= other.step { (self, other) } else { (other, self) };
        fine.allows(coarse.phase.into()).then_some(coarse)
    }
}

/// An interval during which a web occupies one of its registers.
#[derive(Clone, Copy, Debug)]
pub struct Segment {
    /// The register, counted from the web's first.
    pub offset: u32,
    pub interval: Interval,
}

/// Variables whose registers are fixed relative to each other.
#[derive(Clone, Debug)]
pub struct Web {
    /// Its part of the problem's list. It is never empty, and is sorted by offset and then by start.
    segments: Range<u32>,
    pub width: u8,
    pub alignment: Alignment,
    /// The first register that saves a move at the function's entry or exit.
    pub hint: Option<RegNumber>,
}

impl Web {
    /// The hinted first register if that fits, or else the lowest that does.
    #[inline]
    pub(crate) fn choose_register(&self, mut fits: impl FnMut(RegNumber) -> bool) -> RegNumber {
        if let Some(hint) = self.hint
            && fits(hint)
        {
            return hint;
        }
        let mut first = RegNumber(self.alignment.phase.into());
        while !fits(first) {
            first = first + u32::from(self.alignment.step);
        }
        first
    }
}

/// The first register of each web.
pub type Solution = PrimaryMap<WebId, RegNumber>;

#[derive(Debug)]
pub struct Problem {
    pub webs: PrimaryMap<WebId, Web>,
    /// A solution that needs more registers leads to more spilling.
    pub budget: u32,
    /// Those of each web, back to back.
    pub(crate) segments: Vec<Segment>,
    pub(crate) point_count: usize,
    /// The highest pressure, which no solution can beat.
    pub(crate) peak: u32,
}

impl Problem {
    /// Adds a web, given the intervals in which each of its registers is occupied.
    pub(crate) fn add_web<'a>(
        &mut self,
        registers: impl IntoIterator<Item = &'a [Interval]>,
        alignment: Alignment,
    ) -> WebId {
        let start = self.segments.len() as u32;
        let mut width = 0;
        for intervals in registers {
            self.segments.extend(intervals.iter().map(|&interval| Segment { offset: width, interval }));
            width += 1;
        }
        let segments = start..self.segments.len() as u32;
        self.webs.push(Web { segments, width: width as u8, alignment, hint: None })
    }

    #[inline]
    pub fn segments(&self, web: WebId) -> &[Segment] {
        let Range { start, end } = self.webs[web].segments;
        &self.segments[start as usize..end as usize]
    }

    /// From a web's first point to its last, holes included.
    #[inline]
    pub(crate) fn span(&self, web: WebId) -> Interval {
        let mut span = Interval { start: Point::MAX, end: Point::FIRST };
        for segment in self.segments(web) {
            span.start = span.start.min(segment.interval.start);
            span.end = span.end.max(segment.interval.end);
        }
        span
    }

    /// The one interval of a *simple* web: one that needs a single register, any will do, and it has no holes.
    #[inline]
    pub(crate) fn simple_interval(&self, web: WebId) -> Option<Interval> {
        let [only] = self.segments(web) else { return None };
        (self.webs[web].width == 1 && self.webs[web].hint.is_none()).then_some(only.interval)
    }

    /// A solution for a policy to fill in.
    pub(crate) fn blank_solution(&self) -> Solution {
        vec![RegNumber::FIRST; self.webs.len()].into()
    }

    /// The highest register that a solution uses, plus one.
    pub(crate) fn extent(&self, solution: &Solution) -> u32 {
        let extents = self.webs.values().zip(solution.values()).map(|(web, first)| first.extent(web.width.into()));
        extents.max().unwrap_or(0)
    }

    /// The better of a solution and another, which is only made if the first is over budget or clearly wasteful.
    pub(crate) fn better_of(&self, solution: Solution, other: impl FnOnce() -> Solution) -> Solution {
        let good_enough = self.budget.min(self.peak + self.peak / 32 + 1);
        if self.extent(&solution) <= good_enough {
            return solution;
        }
        std::cmp::min_by_key(solution, other(), |solution| self.extent(solution))
    }
}
