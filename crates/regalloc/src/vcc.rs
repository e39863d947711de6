//! Gives VCC to short-lived lane masks, so that their instructions can take the short encodings.
//!
//! Runs before SGPRs are allocated. A mask qualifies if it lives within one block, is only ever named as a whole, and
//! no instruction names VCC during its life. Of those that overlap, the one that ends first wins.

use wavelift_isa::{Opcode, Type};
use wavelift_mir::{Arg, File, Function, Inst, Var};

/// Old candidates rarely win, and the list is searched for every instruction.
const MOST_CANDIDATES: usize = 8;

/// A mask whose uses are still being met.
struct Candidate {
    pair: [Var; 2],
    defined_at: usize,
    mentions_left: u32,
}

pub fn assign_vcc(function: &mut Function) {
    let mut mentions = vec![0u32; function.var_count(File::Scalar)];
    for data in function.blocks.values() {
        let mut count = |args| function.visit_vars(File::Scalar, args, |var| mentions[var.index()] += 1);
        for inst in &data.insts {
            count(inst.sources());
        }
        count(&data.args);
    }
    let mut open: Vec<Candidate> = Vec::new();
    for data in function.blocks.values_mut() {
        open.clear();
        for index in 0..data.insts.len() {
            if open.is_empty() && mask_result(&data.insts[index]).is_none() {
                continue;
            }
            let inst = &data.insts[index];
            let writes_vcc = inst.results().contains(&Arg::VCC);
            // The allocator must be the one to meet fixed registers.
            let mask = mask_result(inst).filter(|_| !inst.names_fixed_registers());
            for candidate in &mut open {
                candidate.mentions_left -=
                    inst.sources().iter().filter(|&&arg| arg == Arg::Pair(candidate.pair)).count() as u32;
            }
            if inst.reads_vcc() || inst.names_fixed_registers() || inst.is_assembly() {
                open.clear();
            }
            settle(&mut open, &mut data.insts[..=index]);
            if writes_vcc {
                open.clear();
            } else if let Some(pair @ [low, high]) = mask
                && mentions[low.index()] == mentions[high.index()]
            {
                open.push(Candidate { pair, defined_at: index, mentions_left: mentions[low.index()] });
                settle(&mut open, &mut data.insts[..=index]);
                open.drain(..open.len().saturating_sub(MOST_CANDIDATES));
            }
        }
    }
}

/// Gives VCC to a candidate that has met its last use, which rules out all the others.
fn settle(open: &mut Vec<Candidate>, insts: &mut [Inst]) {
    let Some(winner) = open.iter().find(|candidate| candidate.mentions_left == 0) else { return };
    let args = insts[winner.defined_at..].iter_mut().flat_map(|inst| &mut inst.args);
    args.filter(|arg| **arg == Arg::Pair(winner.pair)).for_each(|arg| *arg = Arg::VCC);
    open.clear();
}

/// The pair that an instruction writes a lane mask to.
fn mask_result(inst: &Inst) -> Option<[Var; 2]> {
    let opcode = inst.opcode().filter(|_| inst.results().iter().any(|result| matches!(result, Arg::Pair(_))))?;
    let is_logic = matches!(
        opcode,
        Opcode::s_and_b64 | Opcode::s_or_b64 | Opcode::s_xor_b64 | Opcode::s_andn2_b64 | Opcode::s_cselect_b64
    );
    inst.results().iter().zip(opcode.row().operands()).find_map(|(arg, info)| match arg {
        Arg::Pair(pair) if is_logic || info.ty == Type::Mask => Some(*pair),
        _ => None,
    })
}
