//! What metadata tells an optimiser about loops and about memory.

/// What `llvm.loop.unroll.*` asks of a loop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unroll {
    /// The compiler decides.
    #[default]
    Auto,
    /// The compiler decides, but only if the number of rounds is a constant.
    NotAtRunTime,
    /// Fully if that can be done, and else in part.
    Enable,
    Full,
    /// So many rounds are to become one.
    Count(u32),
    Disable,
}

impl Unroll {
    /// The hints that take no number, by what follows `llvm.loop.unroll.` in their names.
    pub const WORDS: [(Self, &str); 4] = [
        (Self::NotAtRunTime, "runtime.disable"),
        (Self::Enable, "enable"),
        (Self::Full, "full"),
        (Self::Disable, "disable"),
    ];

    /// Of two hints on one loop, the one that counts.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        let rank = |hint: &Self| match hint {
            Self::Auto => 0,
            Self::NotAtRunTime => 1,
            Self::Enable => 2,
            Self::Full => 3,
            Self::Count(_) => 4,
            Self::Disable => 5,
        };
        std::cmp::max_by_key(self, other, rank)
    }
}

/// The `!alias.scope` and `!noalias` of an access, with a bit for each of the first scopes of its function.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct AliasScopes {
    pub within: u8,
    pub apart_from: u8,
}

impl AliasScopes {
    pub const MOST: usize = u8::BITS as usize;

    pub fn may_overlap(self, other: Self) -> bool {
        let excludes = |a: Self, b: Self| b.within != 0 && b.within & !a.apart_from == 0;
        !excludes(self, other) && !excludes(other, self)
    }
}
