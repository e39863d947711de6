//! Finds where a memory clause must end for XNACK.
//!
//! A clause is a run of scalar memory instructions, or of vector memory ones. After a page fault the whole clause is
//! replayed. So in a clause of two or more, none may write a register that any of them reads, and no store may follow a
//! load. A clause goes on into the next block. A jump into its middle only shortens it, so the layout alone matters.

use wavelift_isa::{Access, Format, Inst, Processor};

use crate::reg_set::RegSet;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Scalar,
    Vector,
}

/// The clause that ends at the previous instruction.
#[derive(Default)]
pub struct Clause {
    /// `None` if that instruction is no memory access. The other fields then mean nothing.
    kind: Option<Kind>,
    reads: RegSet,
    writes: RegSet,
    has_load: bool,
}

impl Clause {
    /// Moves past an instruction, and tells whether it needs an `s_nop` to start a new clause. `is_padded` says that it
    /// gets one anyway.
    #[inline]
    pub fn must_end_before(&mut self, inst: &Inst, is_padded: bool, processor: &Processor) -> bool {
        let kind = match inst.row().format {
            Format::Smem => Kind::Scalar,
            format if format.is_vmem() => Kind::Vector,
            _ => {
                self.kind = None;
                return false;
            }
        };
        let alone = Clause {
            kind: Some(kind),
            reads: inst.reads(processor).collect(),
            writes: inst.writes().collect(),
            has_load: inst.access() != Some(Access::Store),
        };
        if self.kind != alone.kind || is_padded {
            *self = alone;
            return false;
        }
        let joined = Clause {
            kind: alone.kind,
            reads: self.reads.union(alone.reads),
            writes: self.writes.union(alone.writes),
            has_load: self.has_load || alone.has_load,
        };
        let stores_after_load = self.has_load && inst.access() != Some(Access::Load);
        let must_end = stores_after_load || joined.reads.intersects(joined.writes);
        *self = if must_end { alone } else { joined };
        must_end
    }
}
