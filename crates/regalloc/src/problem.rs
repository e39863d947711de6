//! What a policy solves: give each web a first register, so that no two pieces in one register overlap.

use crate::liveness::Range;

/// A web's first register must be `phase` more than a multiple of `step`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Alignment {
    pub step: u8,
    pub phase: u8,
}

impl Alignment {
    pub const ANY: Self = Self { step: 1, phase: 0 };

    pub fn allows(self, first: u32) -> bool {
        first % u32::from(self.step) == self.phase.into()
    }

    /// The same demand, for a first register that lies `columns` lower.
    pub fn lowered(self, columns: i32) -> Self {
        Self { phase: (i32::from(self.phase) - columns).rem_euclid(self.step.into()) as u8, ..self }
    }

    /// Both demands, unless they contradict each other.
    pub fn and(self, other: Self) -> Option<Self> {
        let (fine, coarse) = if self.step <= other.step { (self, other) } else { (other, self) };
        fine.allows(coarse.phase.into()).then_some(coarse)
    }
}

/// A time during which a web occupies its register number `column`.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    pub column: u32,
    pub range: Range,
}

/// Variables whose registers are fixed relative to each other.
#[derive(Clone, Debug)]
pub struct Web {
    pub pieces: std::ops::Range<u32>,
    pub width: u8,
    pub alignment: Alignment,
    /// The first register that saves a move at the function's entry or exit.
    pub hint: Option<u16>,
}

impl Web {
    /// The hinted first register if that fits, or else the lowest that does.
    #[inline]
    pub(crate) fn choose(&self, mut fits: impl FnMut(u32) -> bool) -> u32 {
        self.hint.map(u32::from).filter(|&first| fits(first)).unwrap_or_else(|| {
            let mut first = self.alignment.phase.into();
            while !fits(first) {
                first += u32::from(self.alignment.step);
            }
            first
        })
    }
}

#[derive(Debug, Default)]
pub struct Problem {
    pub webs: Vec<Web>,
    pub pieces: Vec<Piece>,
    pub point_count: usize,
    /// The most variables that are live at once.
    pub peak: u32,
    /// An answer that needs more registers leads to more spilling.
    pub budget: u32,
}

impl Problem {
    /// Adds a web with these ranges in each column, and gives its index.
    pub(crate) fn add_web<'a>(&mut self, columns: impl IntoIterator<Item = &'a [Range]>, alignment: Alignment) -> u32 {
        let (start, mut width) = (self.pieces.len() as u32, 0);
        for ranges in columns {
            self.pieces.extend(ranges.iter().map(|&range| Piece { column: width, range }));
            width += 1;
        }
        self.webs.push(Web { pieces: start..self.pieces.len() as u32, width: width as u8, alignment, hint: None });
        self.webs.len() as u32 - 1
    }

    /// The life of a web that is one interval in any one register.
    #[inline]
    pub(crate) fn interval(&self, web: usize) -> Option<Range> {
        let [only] = self.pieces(web) else { return None };
        (self.webs[web].width == 1 && self.webs[web].hint.is_none()).then_some(only.range)
    }

    /// The highest register that these first registers lead to, plus one.
    pub(crate) fn extent(&self, firsts: &[u32]) -> u32 {
        self.webs.iter().zip(firsts).map(|(web, first)| first + u32::from(web.width)).max().unwrap_or(0)
    }

    /// The better of this answer and another, which is only made if this one is over budget or clearly wasteful.
    pub(crate) fn improve(&self, firsts: Vec<u32>, other: impl FnOnce() -> Vec<u32>) -> Vec<u32> {
        if self.extent(&firsts) <= self.budget.min(self.peak + self.peak / 32 + 1) {
            return firsts;
        }
        std::cmp::min_by_key(firsts, other(), |firsts| self.extent(firsts))
    }

    #[inline]
    pub fn pieces(&self, web: usize) -> &[Piece] {
        let pieces = &self.webs[web].pieces;
        &self.pieces[pieces.start as usize..pieces.end as usize]
    }
}
