//! Lets lanes wait by number: a spare VGPR holds, in each lane, the block that it waits for, or else zero.
//!
//! That takes a few more instructions than a mask. But one register serves any number of blocks, where thousands of
//! live masks would make the allocation of SGPRs quadratic.

use cranelift_entity::EntityRef;
use wavelift_isa::Opcode::{s_mov_b32, v_cmp_eq_u32, v_mov_b32};
use wavelift_mir::{Arg, Block, File, Function, Inst, MaskOps};

#[derive(Clone, Copy)]
pub struct Numbers {
    pub vgpr: Arg,
    pub ops: &'static MaskOps,
}

impl Numbers {
    /// Says that the active lanes wait for no block.
    pub fn clear(self) -> Inst {
        Inst::new(v_mov_b32, &[self.vgpr, Arg::ZERO])
    }

    /// Makes some or all of the active lanes wait for a block.
    pub fn mark(self, function: &mut Function, lanes: Arg, block: Block, insts: &mut Vec<Inst>) {
        let write = Inst::new(v_mov_b32, &[self.vgpr, number(block)]);
        if lanes == Arg::EXEC {
            return insts.push(write);
        }
        let active = function.new_mask();
        insts.extend([
            Inst::new(self.ops.mov, &[active, Arg::EXEC]),
            Inst::new(self.ops.mov, &[Arg::EXEC, lanes]),
            write,
            Inst::new(self.ops.mov, &[Arg::EXEC, active]),
        ]);
    }

    /// The code that makes EXEC those of `all_lanes` that wait for a block, with the active ones if it `keeps_exec`.
    pub fn wake(self, function: &mut Function, all_lanes: Arg, block: Block, keeps_exec: bool) -> Vec<Inst> {
        let active = keeps_exec.then(|| function.new_mask());
        let wanted = Arg::Var(function.new_var(File::Scalar));
        let woken = function.new_mask();
        let mut insts = Vec::from_iter(active.map(|active| Inst::new(self.ops.mov, &[active, Arg::EXEC])));
        insts.extend([
            Inst::new(self.ops.mov, &[Arg::EXEC, all_lanes]),
            Inst::new(s_mov_b32, &[wanted, number(block)]),
            Inst::new(v_cmp_eq_u32, &[woken, wanted, self.vgpr]),
            Inst::new(self.ops.mov, &[Arg::EXEC, woken]),
            self.clear(),
        ]);
        insts.extend(active.map(|active| Inst::new(self.ops.or, &[Arg::EXEC, Arg::EXEC, active])));
        insts
    }
}

/// It is never zero, as no lane waits for the entry.
fn number(block: Block) -> Arg {
    Arg::dword(block.index() as u32)
}
