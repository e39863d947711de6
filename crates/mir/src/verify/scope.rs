//! What a function is checked against.

use wavelift_abi::{Interface, Target};
use wavelift_isa::Reg;

use crate::register::File;

/// How far a function has come. Each stage keeps the rules of those before it, unless it says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// The graph is the one that a single lane follows, and is structured. Definitions dominate their uses. No SGPR is
    /// a parameter where lanes meet again, or is used after a divergent loop that defines it. Nothing writes EXEC.
    Selected,
    /// The D and C of a matrix instruction are in a class that it takes. Until now, VGPRs could stand in for AGPRs.
    AccumulatorsPlaced,
    /// No virtual AGPR is left.
    AgprsAllocated,
    /// No virtual VGPR is left.
    VgprsAllocated,
    /// Whole-wave code is spelt out, with the writes to EXEC that it takes.
    LanesProtected,
    /// The graph is the one that the wave follows, with no branch on a mask. A definition need only come earlier in the
    /// layout than its uses, as the wave skips blocks that no lane needs.
    Linear,
    /// Everything that the wave starts with is a parameter of the entry block.
    PrologueAdded,
    /// No virtual register is left.
    Allocated,
    /// The size of the frame is settled, and what belongs to the caller is saved.
    Framed,
}

impl Stage {
    /// Whether no virtual register of this file is left.
    pub fn has_allocated(self, file: File) -> bool {
        match file {
            File::Accumulator => self >= Self::AgprsAllocated,
            File::Vector => self >= Self::VgprsAllocated,
            File::Scalar => self >= Self::Allocated,
            // Slots never outlive the allocator.
            File::Slot => true,
        }
    }
}

/// The file whose allocation gives out this register. Special registers, such as VCC, have none.
pub fn file_of(reg: Reg) -> Option<File> {
    match reg {
        _ if reg.is_vgpr() => Some(File::Vector),
        _ if reg.is_agpr() => Some(File::Accumulator),
        _ => reg.as_sgpr().map(|_| File::Scalar),
    }
}

/// What lies outside the function.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub target: &'a Target,
    pub interface: &'a Interface,
    /// How many symbols the program has.
    pub symbol_count: u32,
}
