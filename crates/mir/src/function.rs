//! A function: its blocks, its virtual registers, and how it meets the wave's start and end.
//!
//! The methods for each of its tables are in `vregs.rs`, `tuples.rs`, `constraint.rs` and `inputs.rs`.

use cranelift_entity::PrimaryMap;
use smallvec::SmallVec;
use wavelift_abi::{Input, Inputs, RegisterFile, WaveSize};
use wavelift_cfg::{Block, BlockMap, Graph};
use wavelift_isa::Reg;

use crate::assembly::TextId;
use crate::block::BlockData;
use crate::fixed::{FixedId, FixedRegisters};
use crate::register::{Var, VarData};

/// Something that is in registers when the wave starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Preload {
    Input(Input),
    /// One register of a shader's arguments.
    Argument {
        file: RegisterFile,
        index: u16,
    },
}

#[derive(Clone, Debug, Default)]
pub struct Function {
    pub blocks: BlockMap<BlockData>,
    pub wave_size: WaveSize,
    /// The inputs that the hardware is asked for. Where each arrives depends on the whole set.
    pub enabled_inputs: Inputs,
    /// Values of the wave's start whose registers are not yet known. [`Function::bind_preloads`] settles them.
    pub preloads: Vec<(Preload, SmallVec<[Var; 4]>)>,
    /// The register in which each parameter of the entry block arrives.
    pub inputs: Vec<Reg>,
    /// The register in which each argument of an exit must be left.
    pub outputs: Vec<Reg>,
    /// For an ordinary function, the pair of outputs with the address at which its exits go on.
    pub returns_through: Option<Reg>,
    /// The resource through which scratch memory is reached, once something uses it. The prologue defines it.
    pub scratch_descriptor: Option<[Var; 4]>,
    /// Likewise the resource with a base of zero, through which `addr64` instructions reach all of memory.
    pub addr64_descriptor: Option<[Var; 4]>,
    /// Of its inline assembly.
    pub texts: PrimaryMap<TextId, String>,
    /// By [`File`](crate::File).
    pub(crate) vars: [Vec<VarData>; 4],
    /// The dwords of each [`Arg::Tuple`](crate::Arg::Tuple).
    pub(crate) tuples: Vec<Var>,
    pub(crate) fixed: PrimaryMap<FixedId, FixedRegisters>,
}

impl Function {
    pub fn new(wave_size: WaveSize) -> Self {
        Self { wave_size, ..Self::default() }
    }

    /// The same registers and interface, with no blocks.
    pub fn without_blocks(&self) -> Self {
        Self {
            blocks: BlockMap::with_capacity(self.blocks.len()),
            preloads: self.preloads.clone(),
            inputs: self.inputs.clone(),
            outputs: self.outputs.clone(),
            texts: self.texts.clone(),
            vars: self.vars.clone(),
            tuples: self.tuples.clone(),
            fixed: self.fixed.clone(),
            ..*self
        }
    }
}

impl Graph for Function {
    fn block_count(&self) -> usize {
        self.blocks.len()
    }

    #[inline]
    fn successors(&self, block: Block) -> impl Iterator<Item = Block> {
        self.blocks[block].terminator.successors()
    }
}
