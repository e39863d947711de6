//! Puts `s_clause` before each run of accesses to one place, so that no other wave's accesses come between them.
//!
//! Runs last among the passes that add instructions to a run, since a clause may hold only accesses of one kind.
//! Ensures that this is so of every clause of accesses. Inline assembly gets none, and loses any that a wait now interrupts.

use wavelift_isa::{Access, Feature, Field, Format, Inst, Opcode, Operand, Processor};

use crate::code::{Code, Insertion, Machine, insert_all};
use crate::inst_index::InstIndex;

pub fn form_clauses(code: &mut Code, machine: Machine) {
    let processor = machine.processor;
    let Some(longest) = processor.longest_clause() else { return };
    let mut clauses = Vec::new();
    for (block, insts) in &mut code.blocks {
        if code.assembly.contains(&block) {
            remove_broken_clauses(insts, machine);
            continue;
        }
        insts.retain(|inst| inst.opcode != Opcode::s_clause);
        clauses.clear();
        let mut start = 0;
        let runs = insts.chunk_by(|a, b| place(a, processor).is_some_and(|own| place(b, processor) == Some(own)));
        for run in runs.flat_map(|run| run.chunks(longest.into())) {
            if run.len() > 1 {
                let inst = Inst::new(Opcode::s_clause, &[Operand::Const(run.len() as u64 - 1)]);
                clauses.push(Insertion { before: InstIndex::from_u32(start), inst });
            }
            start += run.len() as u32;
        }
        insert_all(insts, &clauses);
    }
}

/// The kind of an access and the registers of its base address, if it can be in a clause. LDS has no cache to gain from one.
#[inline]
fn place(inst: &Inst, processor: &Processor) -> Option<(Format, Access, Operand)> {
    let format = inst.row().format;
    let access = inst.access().filter(|_| format != Format::Ds)?;
    let base = match inst.operand(Field::Base) {
        Operand::Off => inst.operand(Field::Address),
        scalar => scalar,
    };
    (access == Access::Load || access == Access::Store && processor.has(Feature::StoreClauses))
        .then_some((format, access, base))
}

fn remove_broken_clauses(insts: &mut Vec<Inst>, machine: Machine) {
    let is_wait =
        |inst: &Inst| inst.opcode == Opcode::s_waitcnt_depctr || inst.waits(machine.processor.generation).is_some();
    let is_broken = |(index, inst): (usize, &Inst)| insts[index + 1..].iter().take(inst.clause_length()).any(is_wait);
    let is_broken: Vec<bool> = insts.iter().enumerate().map(is_broken).collect();
    let mut is_broken = is_broken.into_iter();
    insts.retain(|_| is_broken.next() == Some(false));
}
