//! The instructions that restrict what may follow them: `s_clause`, and the message that gives up a wave's VGPRs.

use wavelift_isa::{Access, Format, Generation, Opcode};

use crate::fault::Cause;
use crate::program::{Decoded, Unit};

/// What the instructions of one clause have in common.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    VectorAlu,
    ScalarMemory,
    Lds,
    VectorLoad { is_flat: bool },
    VectorStore { is_flat: bool },
    VectorAtomic { is_flat: bool },
}

impl Kind {
    fn of(next: &Decoded, generation: Generation) -> Option<Self> {
        let format = next.inst.row().format;
        let is_flat = format == Format::Flat;
        Some(match (format, next.inst.access()) {
            (_, Some(Access::CacheControl)) => return None,
            (Format::Smem, _) => Self::ScalarMemory,
            (Format::Ds, _) => Self::Lds,
            (_, Some(Access::Load)) => Self::VectorLoad { is_flat },
            (_, Some(Access::Store)) => Self::VectorStore { is_flat },
            // See "Clauses on gfx10.3" in docs/errata.md.
            (_, Some(Access::Atomic(_))) if generation == Generation::Gfx10 => Self::VectorLoad { is_flat },
            (_, Some(Access::Atomic(_))) => Self::VectorAtomic { is_flat },
            (_, None) if format.is_valu() => Self::VectorAlu,
            (_, None) => return None,
        })
    }
}

/// Whether an instruction goes to no unit, so that it can stand in a clause of any kind.
fn is_internal(next: &Decoded) -> bool {
    use Opcode::*;
    matches!(next.unit, Unit::Wait(_)) || matches!(next.inst.opcode, s_nop | s_sleep | s_delay_alu | s_waitcnt_depctr)
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Clause(Option<Restriction>);

#[derive(Clone, Copy)]
enum Restriction {
    /// The first instruction of a clause decides its kind.
    SameKind {
        kind: Option<Kind>,
        remaining: u8,
    },
    OnlyEnd,
}

impl Clause {
    /// Carries out an `s_clause` for so many instructions.
    pub(crate) fn open(&mut self, length: usize) -> Result<(), Cause> {
        if !(2..=63).contains(&length) {
            return Err(Cause::BadClause("it must have 2 to 63 instructions"));
        }
        self.0 = Some(Restriction::SameKind { kind: None, remaining: length as u8 });
        Ok(())
    }

    /// Notes that the wave has given up its VGPRs.
    pub(crate) fn deallocate(&mut self) {
        self.0 = Some(Restriction::OnlyEnd);
    }

    #[inline]
    pub(crate) fn step(&mut self, next: &Decoded, generation: Generation) -> Result<(), Cause> {
        self.0.map_or(Ok(()), |restriction| self.check(restriction, next, generation))
    }

    #[inline(never)]
    fn check(&mut self, restriction: Restriction, next: &Decoded, generation: Generation) -> Result<(), Cause> {
        let Restriction::SameKind { kind, remaining } = restriction else {
            let is_allowed = is_internal(next) || next.inst.opcode == Opcode::s_endpgm;
            return if is_allowed { Ok(()) } else { Err(Cause::AfterDeallocation) };
        };
        let kind = match (kind, Kind::of(next, generation)) {
            (None, None) => return Err(Cause::BadClause("it cannot start with this instruction")),
            (None, Some(first)) => first,
            (Some(kind), own) if own == Some(kind) || is_internal(next) => kind,
            (Some(_), _) => return Err(Cause::BadClause("this instruction is of another kind than its first")),
        };
        self.0 = (remaining > 1).then_some(Restriction::SameKind { kind: Some(kind), remaining: remaining - 1 });
        Ok(())
    }
}
