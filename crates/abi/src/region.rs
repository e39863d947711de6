//! The parts of memory that a kernel can tell apart.

/// What an access is known to stay within.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Region {
    Unknown,
    /// Memory that is given to the kernel, perhaps more than once.
    Given,
    /// One variable, or the memory of one `noalias` argument.
    Own(u8),
}

impl Region {
    #[inline]
    pub fn may_overlap(self, other: Self) -> bool {
        self == other || self == Self::Unknown || other == Self::Unknown
    }
}
