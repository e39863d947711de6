//! Gives VCC to short-lived lane masks, so that their instructions can take the short encodings.
//!
//! Runs before SGPRs are allocated. A mask qualifies if it lives within one block, is only ever named as a whole, and
//! no instruction names VCC during its life. Of those that overlap, the one that ends first wins.

use wavelift_isa::{Opcode, Type, WaveSize};
use wavelift_mir::{Arg, File, Function, Inst, MaskOps, Var};

/// Old candidates rarely win, and the list is searched for every instruction.
const MOST_CANDIDATES: usize = 8;

/// A mask whose uses are still being met.
struct Candidate {
    mask: Arg,
    defined_at: usize,
    mentions_left: u32,
}

/// What is known of the SGPR variables, by their indices.
struct Masks {
    wave_size: WaveSize,
    logic: [Opcode; 5],
    mentions: Vec<u32>,
    /// Whether a vector instruction takes it as its mask. In a wave of 32 lanes, nothing else tells one from an integer.
    selects_lanes: Vec<bool>,
}

pub fn assign_vcc(function: &mut Function) {
    let masks = Masks::of(function);
    let mut open: Vec<Candidate> = Vec::new();
    for data in function.blocks.values_mut() {
        open.clear();
        for index in 0..data.insts.len() {
            let inst = &data.insts[index];
            // The allocator must be the one to meet fixed registers.
            let new = masks.candidate(inst, index).filter(|_| !inst.names_fixed_registers());
            if open.is_empty() && new.is_none() {
                continue;
            }
            let writes_vcc = inst.results().contains(&Arg::VCC);
            for candidate in &mut open {
                candidate.mentions_left -= inst.sources().iter().filter(|&&arg| arg == candidate.mask).count() as u32;
            }
            if inst.reads_vcc() || inst.names_fixed_registers() || inst.is_assembly() {
                open.clear();
            }
            settle(&mut open, &mut data.insts[..=index]);
            if writes_vcc {
                open.clear();
            } else if let Some(candidate) = new {
                open.push(candidate);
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
    args.filter(|arg| **arg == winner.mask).for_each(|arg| *arg = Arg::VCC);
    open.clear();
}

impl Masks {
    fn of(function: &Function) -> Self {
        let ops = MaskOps::of(function.wave_size);
        let count = function.var_count(File::Scalar);
        let mut masks = Self {
            wave_size: function.wave_size,
            logic: [ops.and, ops.or, ops.xor, ops.and_not, ops.cselect],
            mentions: vec![0; count],
            selects_lanes: vec![false; count],
        };
        for data in function.blocks.values() {
            for args in data.insts.iter().map(Inst::sources).chain([&data.args[..]]) {
                function.visit_vars(File::Scalar, args, |var| masks.mentions[var.index()] += 1);
            }
            for inst in &data.insts {
                if let (Some(Opcode::v_cndmask_b32), Arg::Var(mask)) = (inst.opcode(), inst.args[3]) {
                    masks.selects_lanes[mask.index()] = true;
                }
            }
        }
        masks
    }

    /// The mask that an instruction writes, unless a half of it is used alone.
    fn candidate(&self, inst: &Inst, defined_at: usize) -> Option<Candidate> {
        // A mask is the last result.
        let mask = *inst.results().last()?;
        let [low, high]: [Var; 2] = match (mask, self.wave_size) {
            (Arg::Pair(pair), WaveSize::Wave64) => pair,
            (Arg::Var(var), WaveSize::Wave32) => [var; 2],
            _ => return None,
        };
        let opcode = inst.opcode().filter(|_| low.file() == File::Scalar)?;
        let is_logic = self.logic.contains(&opcode) && (low != high || self.selects_lanes[low.index()]);
        let is_mask = is_logic || opcode.row().operands()[inst.results().len() - 1].ty == Type::Mask;
        let mentions = self.mentions[low.index()];
        let is_whole = mentions == self.mentions[high.index()];
        (is_mask && is_whole).then_some(Candidate { mask, defined_at, mentions_left: mentions })
    }
}
