//! The parts of memory that a kernel can tell apart.

use wavelift_ir::AliasScopes;

/// What an access is known to stay within.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Region {
    Unknown,
    /// Memory that is given to the kernel, perhaps more than once.
    Given,
    /// One variable, or the memory of one `noalias` argument.
    Own(u8),
    /// Any memory, but for what the alias scopes rule out.
    Scoped(AliasScopes),
}

impl Region {
    #[inline]
    pub fn may_overlap(self, other: Self) -> bool {
        match (self, other) {
            (Self::Scoped(a), Self::Scoped(b)) => a.may_overlap(b),
            (Self::Unknown | Self::Scoped(_), _) | (_, Self::Unknown | Self::Scoped(_)) => true,
            _ => self == other,
        }
    }
}
