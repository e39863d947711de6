//! The families of constructs that a program can have, how often it has each, and what each needs.

use wavelift_isa::{Opcode, Processor};

/// A family of constructs. Each program leaves out some at random, so that the rest occur more densely.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Feature {
    /// Integers whose width is not 1, 8, 16, 32 or 64
    OddWidths,
    /// Integers of 65 to 128 bits
    Wide,
    Half,
    Float,
    Double,
    Vectors,
    /// Vectors of integers of odd widths, which LLVM 22 often crashes on or gets wrong
    OddElements,
    Aggregates,
    /// Integer division and remainder
    Division,
    /// LDS and private arrays, stores to them, and copies
    Memory,
    /// Flat pointers, which gfx6 lacks
    Flat,
    Atomics,
    Barriers,
    Calls,
    Branches,
    Loops,
    Irreducible,
    /// Tight limits on the number of registers
    Budgets,
    /// Many vectors of two `half`, `i16` or `float`
    Pairs,
    /// Bytes and halves of registers, and multiply-adds
    Idioms,
    /// Neighbouring accesses, small arrays, short branches and counted loops
    Patterns,
    /// Dot products, which gfx906, CDNA and RDNA have
    Dots,
    /// Operations across the lanes of a wave
    Waves,
    /// Those of them that need gfx8: DPP, `ds.permute` and `ds.bpermute`
    Shuffles,
    /// What a front end emits before any optimisation: counted loops, index sums, repeated accesses and promises
    Raw,
    /// In raw programs, variables and counters that live in `alloca`s
    StackSlots,
    /// In raw programs, `alloca`s in address space 0, which LLVM 22 refuses
    FlatAllocas,
    /// In raw programs, flat pointers as the kernel's arguments
    FlatArguments,
    /// Calls that need not be inlined: `noinline`, tail calls, wide signatures, barriers and wave operations in callees
    RealCalls,
    /// With real calls, functions that call themselves and each other
    Recursion,
    /// With real calls, indirect ones
    FunctionPointers,
    /// With real calls, `inreg` arguments, which LLVM 22 often gets wrong
    ScalarArguments,
    /// With real calls, `alloca`s of run-time size, which LLVM 22 often gets wrong
    DynamicStack,
}

impl Feature {
    /// The features that LLVM 22 cannot be given.
    pub const LACKING_IN_LLVM: [Self; 4] =
        [Self::OddElements, Self::FlatAllocas, Self::ScalarArguments, Self::DynamicStack];

    /// In how many of a hundred programs it is on, if what it needs is.
    pub(super) fn share(self, is_raw: bool) -> u8 {
        match self {
            Self::Raw => 100 * u8::from(is_raw),
            Self::Memory | Self::Branches | Self::Loops if is_raw => 90,
            Self::Wide | Self::Budgets | Self::Pairs | Self::FlatArguments => 30,
            Self::FlatAllocas | Self::DynamicStack => 40,
            Self::RealCalls | Self::ScalarArguments => 50,
            _ => 70,
        }
    }

    /// The features that it needs, which all come before it.
    pub(super) fn needs(self) -> &'static [Self] {
        match self {
            Self::StackSlots => &[Self::Raw],
            Self::FlatAllocas => &[Self::Raw, Self::Flat],
            Self::FlatArguments => &[Self::Raw, Self::Flat, Self::Memory],
            Self::RealCalls => &[Self::Calls],
            Self::Recursion | Self::FunctionPointers | Self::ScalarArguments | Self::DynamicStack => &[Self::RealCalls],
            _ => &[],
        }
    }

    pub(super) fn lacking_on(processor: &Processor) -> Vec<Self> {
        let needs = [
            (Self::Flat, Opcode::flat_load_dword),
            (Self::Dots, Opcode::v_dot4_u32_u8),
            (Self::Shuffles, Opcode::ds_permute_b32),
        ];
        needs.into_iter().filter(|&(_, opcode)| !processor.supports(opcode)).map(|(feature, _)| feature).collect()
    }
}
