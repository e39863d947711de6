//! The hazards of RDNA's ALUs. No number of wait states ends one: it takes other vector instructions, or a wait on an
//! [`AluCounter`].
//!
//! The manuals have those of `v_permlane*`, of matrices and of gfx12's SGPRs. The others are known from LLVM's code.

use crate::hazard::{design, inherit};
use crate::processor::Design;
use crate::{AluCounter, Authority, Processor, WaveSize};

/// Which code a hazard applies to.
#[derive(Clone, Copy, Debug)]
pub struct Presence {
    by_design: [Option<Authority>; Design::COUNT],
    only_in: Option<WaveSize>,
}

impl Presence {
    /// Who asks for the remedy, if such waves have the hazard.
    #[inline]
    pub fn on(&self, processor: &Processor, wave_size: WaveSize) -> Option<Authority> {
        self.by_design[processor.design as usize].filter(|_| self.only_in.is_none_or(|only| only == wave_size))
    }
}

/// An entry holds for its design and those derived from it, until another changes it.
macro_rules! presence {
    ([$($since:ident $authority:expr),+]) => { presence!([$($since $authority),+] in None) };
    ([$($since:ident $authority:expr),+] in $only_in:expr) => {
        Presence { by_design: inherit(None, &[$((design!($since), $authority)),+]), only_in: $only_in }
    };
}

const PRESENT: Option<Authority> = Some(Authority::ManualAndLlvm);
const MANUAL_ONLY: Option<Authority> = Some(Authority::ManualOnly);
const ABSENT: Option<Authority> = None;

/// The two VALU instructions of a [`VectorHazard`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VectorPair {
    /// A transcendental instruction, and any that reads its result.
    TranscendentalAndUse,
    /// A `v_cmpx_*`, and a `v_permlane*`.
    ExecCompareAndPermute,
    /// A matrix instruction, and one that has its result in A, in B or in the indices.
    ProductAndFactor,
}

/// What ends a [`VectorHazard`] at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remedy {
    /// A wait for [`AluCounter::VALU_VGPR_WRITES`], which every vector memory or LDS instruction makes by itself.
    Wait,
    /// `v_nop`.
    Nop,
    /// A move of a VGPR to itself. `v_nop` never reaches the ALU, and so does not count.
    Move,
}

#[derive(Clone, Copy, Debug)]
pub struct VectorHazard {
    /// For messages: what the two instructions do.
    pub description: &'static str,
    pub pair: VectorPair,
    /// So many VALU instructions between the two end it.
    pub valus: u8,
    /// And so do so many transcendental ones.
    pub transcendentals: u8,
    pub remedy: Remedy,
    pub presence: Presence,
}

pub const VECTOR_HAZARDS: &[VectorHazard] = &[
    VectorHazard {
        description: "a VALU reads a transcendental result",
        pair: VectorPair::TranscendentalAndUse,
        valus: 6,
        transcendentals: 2,
        remedy: Remedy::Wait,
        presence: presence!([rdna3 PRESENT, rdna3_5 ABSENT]),
    },
    VectorHazard {
        description: "v_permlane follows v_cmpx",
        pair: VectorPair::ExecCompareAndPermute,
        valus: 1,
        transcendentals: 1,
        remedy: Remedy::Move,
        presence: presence!([rdna2 MANUAL_ONLY, rdna3 PRESENT, rdna4 PRESENT]),
    },
    VectorHazard {
        description: "a matrix instruction multiplies the result of the one before",
        pair: VectorPair::ProductAndFactor,
        valus: 1,
        transcendentals: 1,
        remedy: Remedy::Nop,
        presence: presence!([rdna3 PRESENT, rdna4 PRESENT]),
    },
];

/// A VALU writes a VGPR, the SALU writes EXEC, a VALU writes another VGPR, and a third reads both. Its remedy is
/// [`Remedy::Wait`].
#[derive(Clone, Copy, Debug)]
pub struct ForwardingHazard {
    pub description: &'static str,
    /// So many VALU instructions between the two writes end it.
    pub valus_between_writes: u8,
    /// And so do so many between the second write and the read.
    pub valus_before_read: u8,
    pub presence: Presence,
}

pub const FORWARDING_HAZARD: ForwardingHazard = ForwardingHazard {
    description: "a VALU reads two VGPRs that were written on either side of a change to EXEC",
    valus_between_writes: 3,
    valus_before_read: 5,
    presence: presence!([rdna3 PRESENT] in Some(WaveSize::Wave64)),
};

/// How a VALU instruction exposes SGPRs or VCC to a [`ScalarHazard`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exposure {
    /// It reads them as a mask or a carry. They are exposed until a later instruction writes them.
    Mask,
    /// It reads either register of an aligned pair. Both are exposed for good. Every scalar memory or buffer
    /// instruction waits for the writes by itself.
    Pair,
}

/// After an ALU writes an exposed register, the register must not be read without a wait on one of
/// [`ScalarHazard::COUNTERS`]. No processor has more than one such hazard.
#[derive(Clone, Copy, Debug)]
pub struct ScalarHazard {
    pub description: &'static str,
    pub exposure: Exposure,
    pub presence: Presence,
}

impl ScalarHazard {
    /// For a write by the SALU, a write of SGPRs by a VALU, and one of VCC.
    pub const COUNTERS: [AluCounter; 3] =
        [AluCounter::SALU_WRITES, AluCounter::VALU_SGPR_WRITES, AluCounter::VALU_VCC_WRITES];

    pub fn of(processor: &Processor, wave_size: WaveSize) -> Option<&'static Self> {
        SCALAR_HAZARDS.iter().find(|hazard| hazard.presence.on(processor, wave_size).is_some())
    }
}

const SCALAR_HAZARDS: &[ScalarHazard] = &[
    ScalarHazard {
        description: "an SGPR that a VALU has read as a mask is written and read again",
        exposure: Exposure::Mask,
        presence: presence!([rdna3 PRESENT] in Some(WaveSize::Wave64)),
    },
    ScalarHazard {
        description: "an SGPR of a pair that a VALU has read is written and read again",
        exposure: Exposure::Pair,
        presence: presence!([rdna4 PRESENT]),
    },
];
