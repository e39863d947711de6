//! Alias analysis for the low IR: whether two accesses may touch the same bytes.

use wavelift_lir::{Access, Function, Inst, Op, Pair, Space, Stability, Value};

/// The bytes that a plain load or store covers.
#[derive(Clone, Copy)]
pub struct Location {
    pub base: Pair,
    pub access: Access,
}

/// What an instruction does to memory.
#[derive(Clone, Copy)]
pub enum Touch {
    Nothing,
    Reads(Location),
    Writes(Location),
    /// An atomic or volatile access. If it also orders other memory, a fence stands beside it.
    AllOf(Space),
    /// It may read or write anything, or let other work-items do so.
    Anything,
}

impl Touch {
    #[inline]
    pub fn of(function: &Function, inst: Inst) -> Self {
        let location = |access: Access| {
            let args = function.args(inst);
            Location { base: [args[0], if access.address_len() == 2 { args[1] } else { Value::ZERO }], access }
        };
        match function.insts[inst].op {
            Op::Load(access) | Op::LoadTransposed(access, _) if access.stability != Stability::Ordered => {
                Self::Reads(location(access))
            }
            Op::Store(access) if access.stability != Stability::Ordered => Self::Writes(location(access)),
            Op::Load(access) | Op::Store(access) | Op::Atomic(access, _) => Self::AllOf(access.space),
            op if op.has_effect() => Self::Anything,
            _ => Self::Nothing,
        }
    }

    #[inline]
    pub fn may_write(&self, location: &Location) -> bool {
        location.access.stability != Stability::Invariant
            && match self {
                Self::Nothing | Self::Reads(_) => false,
                Self::Writes(written) => written.may_overlap(location),
                Self::AllOf(space) => space.may_overlap(location.access.space),
                Self::Anything => true,
            }
    }
}

impl Location {
    /// Whether its base, offset and size say all about which bytes it covers. A buffer's resource has a say too.
    pub fn is_simple(&self) -> bool {
        self.access.space != Space::Buffer && self.access.second_offset.is_none() && !self.access.is_indexed
    }

    #[inline]
    pub fn may_overlap(&self, other: &Self) -> bool {
        let a = self.access;
        let b = other.access;
        let end = |access: Access| i64::from(access.offset) + i64::from(access.bytes);
        let lie_apart = end(a) <= b.offset.into() || end(b) <= a.offset.into();
        let shares_base = self.base == other.base && a.space == b.space && self.is_simple() && other.is_simple();
        a.space.may_overlap(b.space) && a.region.may_overlap(b.region) && !(shares_base && lie_apart)
    }

    /// What two simple locations have in common if they are the same.
    pub fn key(&self) -> Key {
        (self.base, self.access.offset, self.access.space, self.access.bytes)
    }
}

pub type Key = (Pair, i32, Space, u8);
