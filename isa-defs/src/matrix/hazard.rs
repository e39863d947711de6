//! The hazards whose first instruction is a matrix instruction.
//!
//! They last for up to 20 wait states, by the passes of that instruction. They stand apart from the short ones in
//! [`HAZARDS`](crate::HAZARDS), so that code without matrix instructions never has to look back so far.

use crate::Pipeline::{self, Double, Single, Xdl};
use crate::hazard::{Authority, design, inherit};
use crate::processor::Design;
use crate::{Matrix, Processor};

/// No row needs more.
pub const LONGEST_MATRIX_HAZARD: u8 = 20;

/// What the second instruction does with the registers of the first. All but the last are about the first's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MatrixNeed {
    /// A matrix instruction has exactly those registers as C.
    Accumulates,
    /// A matrix instruction in this pipeline has some of them in C.
    OverlapsAddend(Pipeline),
    /// A matrix instruction has some of them in any other source.
    ReadsFactor,
    /// Here and below, the second is no matrix instruction.
    ValuReads,
    MemoryReads,
    /// A VALU instruction or a load writes them.
    Overwrites,
    /// A VALU instruction or a load writes the first's C.
    OverwritesAddend,
}

impl MatrixNeed {
    /// For messages: what the two instructions do.
    pub const fn description(self) -> &'static str {
        match self {
            Self::Accumulates => "a matrix instruction adds to the result of another",
            Self::OverlapsAddend(_) => "the C of a matrix instruction overlaps the result of another",
            Self::ReadsFactor => "a matrix instruction multiplies the result of another",
            Self::ValuReads => "a VALU reads the result of a matrix instruction",
            Self::MemoryReads => "a memory instruction reads the result of a matrix instruction",
            Self::Overwrites => "the result of a matrix instruction is overwritten",
            Self::OverwritesAddend => "the C of a matrix instruction is overwritten",
        }
    }
}

/// A row has a column for each of these passes of the first instruction.
const PASSES: [u8; 4] = [2, 4, 8, 16];

#[derive(Debug)]
pub struct MatrixHazard {
    /// That of the first instruction.
    pub pipeline: Pipeline,
    pub need: MatrixNeed,
    pub authority: Authority,
    by_design: [[u8; PASSES.len()]; Design::COUNT],
}

impl MatrixHazard {
    /// After an instruction of so many passes. Zero where the processor does not have the hazard.
    pub fn wait_states(&self, passes: u8, processor: &Processor) -> u8 {
        let column = PASSES.iter().position(|&listed| listed == passes);
        column.map_or(0, |column| self.by_design[processor.design as usize][column])
    }
}

impl Matrix {
    /// The most wait states that any row asks for between this product and an instruction with this need.
    pub fn wait_states(self, need: MatrixNeed, processor: &Processor) -> u8 {
        let rows = MATRIX_HAZARDS.iter().filter(|row| row.pipeline == self.pipeline(processor) && row.need == need);
        rows.map(|row| row.wait_states(self.passes(processor), processor)).max().unwrap_or(0)
    }
}

#[rustfmt::skip]
macro_rules! wait_states {
    (_) => { 0 };
    ($count:literal) => { $count };
}

macro_rules! matrix_hazards {
    ($($authority:ident {
        $($pipeline:ident $need:ident $(($second:ident))? [$($since:ident ($($count:tt)+)),+];)*
    })*) => {
        [$($(MatrixHazard {
            pipeline: $pipeline,
            need: MatrixNeed::$need $(($second))?,
            authority: Authority::$authority,
            by_design: inherit([0; _], &[$((design!($since), [$(wait_states!($count)),+])),+]),
        },)*)*]
    };
}

/// Wait states carry forward from design to design as in [`HAZARDS`](crate::HAZARDS). `_` stands where no instruction
/// has that many passes.
pub const MATRIX_HAZARDS: &[MatrixHazard] = &matrix_hazards! {
    ManualAndLlvm {
        Xdl    Accumulates            [cdna3 (2 0 0 0)];
        Xdl    OverlapsAddend(Xdl)    [cdna1 (2 _ 2 2), cdna2 (2 _ 8 16), cdna3 (3 5 9 17), cdna4 (4 6 10 18)];
        Xdl    OverlapsAddend(Single) [cdna3 (3 5 9 17), cdna4 (3 6 10 18)];
        Xdl    OverlapsAddend(Double) [cdna2 (3 5 9 17), cdna4 (3 6 10 18)];
        Xdl    ReadsFactor            [cdna1 (4 _ 4 4), cdna2 (5 7 11 19), cdna4 (5 8 12 20)];
        Xdl    ValuReads              [cdna1 (4 _ 10 18), cdna2 (5 7 11 19), cdna4 (5 8 12 20)];
        Xdl    MemoryReads            [cdna2 (5 7 11 19), cdna4 (5 8 12 20)];
        Xdl    Overwrites             [cdna1 (1 _ 7 15), cdna2 (5 7 11 19), cdna4 (5 8 12 20)];
        Xdl    OverwritesAddend       [cdna1 (0 _ 5 13), cdna2 (1 3 7 15)];

        Single Accumulates            [cdna3 (2 _ 0 0)];
        Single OverlapsAddend(Single) [cdna3 (2 _ 8 16)];
        Single OverlapsAddend(Double) [cdna3 (2 _ 8 16)];
        Single ReadsFactor            [cdna3 (4 _ 10 18)];
        Single ValuReads              [cdna3 (4 _ 10 18)];
        Single MemoryReads            [cdna3 (4 _ 10 18)];
        Single Overwrites             [cdna3 (4 _ 10 18)];

        Double Accumulates            [cdna2 (_ 4 0 0)];
        Double OverlapsAddend(Single) [cdna3 (_ 4 9 17)];
        Double OverlapsAddend(Double) [cdna2 (_ 4 9 17)];
        Double ReadsFactor            [cdna2 (_ 6 11 19)];
        Double ValuReads              [cdna2 (_ 6 11 19)];
        Double MemoryReads            [cdna2 (_ 9 18 18)];
        Double Overwrites             [cdna2 (_ 6 11 11)];
    }
    ManualOnly {
        Single OverlapsAddend(Xdl)    [cdna3 (2 _ 8 16), cdna4 (0 _ 0 0)];
        Double Overwrites             [cdna4 (_ 6 _ 19)];
    }
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_hazard_is_as_long_as_stated() {
        let all = MATRIX_HAZARDS.iter().flat_map(|row| row.by_design.as_flattened());
        assert_eq!(all.max(), Some(&LONGEST_MATRIX_HAZARD));
    }
}
