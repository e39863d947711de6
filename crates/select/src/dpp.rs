//! Folds a DPP move into the one instruction that uses it, where every lane then gets the same result.
//!
//! Assumes SSA form with no dead code. The moves that it folds are left for `dead_code` to remove.

use rustc_hash::FxHashMap;
use wavelift_isa::Opcode::{self, *};
use wavelift_isa::{Dpp, Format, Modifiers, Processor};
use wavelift_mir::{Arg, File, Function, Inst, Op, Var, suits_dpp};

/// A DPP move whose result has one use.
#[derive(Clone, Copy)]
struct Move {
    dpp: Dpp,
    source: Arg,
    /// What a lane keeps if it gets nothing.
    old: Option<Arg>,
}

struct Folder<'a> {
    processor: &'a Processor,
    constants: FxHashMap<Var, u32>,
    /// The moves that have run with the lanes that are active now.
    moves: FxHashMap<Var, Move>,
}

pub fn fold_moves(function: &mut Function, processor: &Processor) {
    let use_counts = count_vgpr_uses(function);
    let constants = function.blocks.values().flat_map(|data| &data.insts).filter_map(Inst::as_constant).collect();
    let mut folder = Folder { processor, constants, moves: FxHashMap::default() };
    for data in function.blocks.values_mut() {
        folder.moves.clear();
        for inst in &mut data.insts {
            match (inst.op, inst.args) {
                (Op::EnterWholeWave | Op::LeaveWholeWave, _) => folder.moves.clear(),
                (Op::Dpp(v_mov_b32, dpp), [Arg::Var(result), source, ..]) if use_counts[result.index()] == 1 => {
                    let old = inst.is_tied.then_some(inst.args[Inst::TIED]);
                    folder.moves.insert(result, Move { dpp, source, old });
                }
                (Op::Machine(opcode), _) if !folder.moves.is_empty() => {
                    *inst = folder
                        .folded(inst, opcode)
                        .or_else(|| folder.commuted_and_folded(inst, opcode))
                        .unwrap_or(*inst);
                }
                _ => {}
            }
        }
    }
}

/// By the index of each VGPR variable.
fn count_vgpr_uses(function: &Function) -> Vec<u32> {
    let mut counts = vec![0; function.var_count(File::Vector)];
    let mut count = |var: Var| {
        if var.file() == File::Vector {
            counts[var.index()] += 1;
        }
    };
    for data in function.blocks.values() {
        for inst in &data.insts {
            function.visit_all_vars(inst.sources(), &mut count);
        }
        function.visit_all_vars(&data.args, &mut count);
    }
    counts
}

impl Folder<'_> {
    /// The instruction with DPP, if a move gives its first source.
    fn folded(&self, inst: &Inst, opcode: Opcode) -> Option<Inst> {
        let [_, Arg::Var(first), second, ..] = inst.args else { return None };
        let found = self.moves.get(&first)?;
        let is_second_encodable = second == Arg::Off || matches!(second, Arg::Var(var) if var.file() == File::Vector);
        let only_changes_signs =
            inst.mods == Modifiers { neg: inst.mods.neg, abs: inst.mods.abs, ..Modifiers::default() };
        if !(self.takes_dpp(opcode) && is_second_encodable && only_changes_signs && inst.sdwa.is_none()) {
            return None;
        }
        let mut folded = Inst { op: Op::Dpp(opcode, found.dpp), ..*inst };
        folded.args[1] = found.source;
        match found.old {
            None => Some(folded),
            // A lane that gets nothing is not written, so its result must be the second source as it is.
            Some(old) => self.gives_second(opcode, old, second).then(|| folded.tied_to(second)),
        }
    }

    fn commuted_and_folded(&self, inst: &Inst, opcode: Opcode) -> Option<Inst> {
        let exchange = |bits: u8| (bits & 1) << 1 | bits >> 1 & 1;
        let mut commuted =
            inst.with(Modifiers { neg: exchange(inst.mods.neg), abs: exchange(inst.mods.abs), ..inst.mods });
        commuted.args.swap(1, 2);
        self.folded(&commuted, opcode.row().commuted?)
    }

    fn takes_dpp(&self, opcode: Opcode) -> bool {
        let row = opcode.row();
        // The manuals do not say which source DPP moves in an instruction that reverses the two, such as `v_subrev_u32`.
        let is_doubtful = row.only_selects_source || row.operands().len() == 3 && opcode.name().contains("rev");
        let is_short = matches!(row.encoding(self.processor), Some((Format::Vop1 | Format::Vop2, _)));
        is_short && suits_dpp(opcode) && !is_doubtful
    }

    /// Whether the operation on these two always gives the second. No float one does, as it can change a NaN or a denormal.
    fn gives_second(&self, opcode: Opcode, first: Arg, second: Arg) -> bool {
        let (identity, is_idempotent) = match opcode {
            v_add_u32 | v_xor_b32 => (0, false),
            v_or_b32 | v_max_u32 => (0, true),
            v_and_b32 | v_min_u32 => (u32::MAX, true),
            v_max_i32 => (i32::MIN.cast_unsigned(), true),
            v_min_i32 => (i32::MAX.cast_unsigned(), true),
            _ => return false,
        };
        let is_identity = matches!(first, Arg::Var(var) if self.constants.get(&var) == Some(&identity));
        is_identity || is_idempotent && first == second
    }
}
