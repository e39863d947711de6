//! Makes the copy of the scratch descriptor through which spilled SGPRs reach scratch.
//!
//! The prologue's own descriptor cannot serve: it may itself be spilled, and so may inputs before it is made. So this one
//! is made first of all, from the registers in which the inputs arrive.
//!
//! Assumes that SGPRs are allocated, and that neither an input nor any code uses the descriptor's registers.

use wavelift_abi::{Input, InputLayout, ScratchSetup};
use wavelift_isa::Opcode::{s_add_u32, s_addc_u32, s_and_b32, s_getpc_b64, s_load_dwordx2, s_load_dwordx4, s_mov_b32};
use wavelift_isa::{Modifiers, Reg, Relocation, SymbolRef};
use wavelift_mir::{Arg, Inst};

pub struct SpillDescriptor<'a> {
    /// The first of its four SGPRs.
    pub first: Reg,
    /// The first of an aligned pair that is free at the function's start.
    pub spare_pair: Reg,
    pub setup: ScratchSetup,
    pub layout: &'a InputLayout,
    /// The index of the first of [`ScratchSetup::SYMBOLS`] among the program's data.
    pub scratch_symbols: u32,
}

impl SpillDescriptor<'_> {
    /// The instructions that fill it. Nothing if the layout lacks an input that they read.
    pub fn code(&self) -> Option<Vec<Inst>> {
        let word = |index| Arg::Reg(self.first.plus(index));
        let set = |to, from| Inst::new(s_mov_b32, &[to, from]);
        let mut insts = Vec::new();
        let constant_words = match self.setup {
            ScratchSetup::Architected => return Some(insts),
            ScratchSetup::Preloaded => {
                let preloaded = self.layout.register(Input::ScratchDescriptor)?;
                insts.extend((0..4).map(|index| set(word(index), Arg::Reg(preloaded.plus(index)))));
                None
            }
            ScratchSetup::LoadedBase { words_2_3 } => {
                let pointer = self.layout.register(Input::ImplicitBufferPtr)?;
                insts.push(Inst::new(s_load_dwordx2, &[word(0), Arg::Reg(pointer)]));
                Some(words_2_3)
            }
            ScratchSetup::PointerAsBase { words_2_3 } => {
                let pointer = self.layout.register(Input::ImplicitBufferPtr)?;
                insts.extend((0..2).map(|index| set(word(index), Arg::Reg(pointer.plus(index)))));
                Some(words_2_3)
            }
            ScratchSetup::RelocatedBase { words_2_3 } => {
                let value = |symbol| Arg::Symbol(SymbolRef { symbol, kind: Relocation::Abs32Lo, addend: 0 });
                insts.push(set(word(0), value(self.scratch_symbols)));
                insts.push(set(word(1), value(self.scratch_symbols + 1)));
                Some(words_2_3)
            }
            ScratchSetup::Table { offset, high_half, word_3_mask } => {
                let table = Arg::Reg(self.spare_pair);
                insts.push(match high_half {
                    Some(bits) => set(Arg::Reg(self.spare_pair.plus(1)), Arg::dword(bits)),
                    None => Inst::new(s_getpc_b64, &[table]),
                });
                insts.push(set(table, Arg::Reg(self.layout.register(Input::GlobalTable)?)));
                let mods = Modifiers { offset: offset as i32, ..Modifiers::default() };
                insts.push(Inst::new(s_load_dwordx4, &[word(0), table]).with(mods));
                insts.extend(word_3_mask.map(|mask| Inst::new(s_and_b32, &[word(3), word(3), Arg::dword(mask)])));
                None
            }
        };
        if let Some([third, fourth]) = constant_words {
            insts.push(set(word(2), Arg::dword(third)));
            insts.push(set(word(3), Arg::dword(fourth)));
        }
        let wave_offset = Arg::Reg(self.layout.register(Input::ScratchWaveOffset)?);
        insts.push(Inst::new(s_add_u32, &[word(0), word(0), wave_offset]));
        insts.push(Inst::new(s_addc_u32, &[word(1), word(1), Arg::ZERO]));
        Some(insts)
    }
}
