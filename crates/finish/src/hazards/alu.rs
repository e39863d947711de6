//! Inserts the waits and the filling instructions that the hazards of RDNA's ALUs need.
//!
//! Some of them last for any number of instructions, so forward dataflow finds what may be open on entry to each block.
//! Entry states only ever grow, so it ends. `scalar`, `vector` and `forwarding` each follow one kind of hazard.
//!
//! Assumes that a caller or a callee leaves no hazard open, though it may have exposed any SGPR. Ensures the same.

use std::collections::BTreeSet;

use wavelift_cfg::{Block, BlockMap, Graph};
use wavelift_isa::{AluCounter, FORWARDING_HAZARD, Flow, Inst, Opcode, Operand, ScalarHazard, VECTOR_HAZARDS};

use super::forwarding::Forwarding;
use super::scalar::Scalars;
use super::vector::{Hazards, Vectors};
use crate::code::{Code, Insertion, Machine, falls_through, insert_all};
use crate::inst_index::{InstIndex, indexed};

pub fn guard_alus(code: &mut Code, machine: Machine) {
    let Machine { processor, wave_size, .. } = machine;
    let vector_hazards: Hazards =
        VECTOR_HAZARDS.iter().filter(|hazard| hazard.presence.on(processor, wave_size).is_some()).collect();
    let start = State {
        scalars: ScalarHazard::of(processor, wave_size).map(|hazard| Scalars::new(hazard, machine.is_callable)),
        vectors: Vectors::default(),
        forwarding: FORWARDING_HAZARD.presence.on(processor, wave_size).map(|_| Box::default()),
    };
    if vector_hazards.is_empty() && start.scalars.is_none() && start.forwarding.is_none() {
        return;
    }
    let plans = plan_function(code, start, machine, &vector_hazards);
    for (block, insts) in code.blocks.iter_mut().filter(|&(block, _)| !plans[block].is_empty()) {
        move_relative_symbols(insts, &plans[block], machine);
        insert_all(insts, &plans[block]);
    }
}

/// What may be open at one place.
#[derive(Clone)]
struct State {
    scalars: Option<Scalars>,
    vectors: Vectors,
    forwarding: Option<Box<Forwarding>>,
}

impl State {
    /// Adds what another path brings, and tells whether that changed anything.
    fn join(&mut self, other: &Self) -> bool {
        let scalars = self.scalars.as_mut().zip(other.scalars.as_ref()).is_some_and(|(own, other)| own.join(other));
        let forwarding =
            self.forwarding.as_mut().zip(other.forwarding.as_ref()).is_some_and(|(own, other)| own.join(other));
        self.vectors.join(&other.vectors) | scalars | forwarding
    }
}

fn plan_function(code: &Code, start: State, machine: Machine, vector_hazards: &Hazards) -> BlockMap<Vec<Insertion>> {
    let last_block = code.blocks.keys().next_back();
    let mut plans = code.block_map(Vec::new());
    let mut entry_states: BlockMap<Option<State>> = code.block_map(None);
    let mut worklist: BTreeSet<Block> = code.blocks.keys().take(1).collect();
    while let Some(block) = worklist.pop_first() {
        let insts = &code.blocks[block];
        let state = entry_states[block].get_or_insert_with(|| start.clone()).clone();
        plans[block].clear();
        let mut planner = Planner { machine, vector_hazards, state, plan: &mut plans[block] };
        for (index, inst) in indexed(insts) {
            planner.guard(index, inst);
        }
        if Some(block) == last_block && falls_through(insts) && insts.last().is_none_or(|last| last.target().is_none())
        {
            // Any code may follow, as it does a jump.
            planner.guard(InstIndex::end_of(insts), &Inst::new(Opcode::s_setpc_b64, &[]));
        }
        for successor in code.successors(block) {
            let has_changed = match &mut entry_states[successor] {
                Some(entry_state) => entry_state.join(&planner.state),
                unvisited => {
                    *unvisited = Some(planner.state.clone());
                    true
                }
            };
            if has_changed {
                worklist.insert(successor);
            }
        }
    }
    plans
}

struct Planner<'a> {
    machine: Machine,
    vector_hazards: &'a Hazards,
    state: State,
    plan: &'a mut Vec<Insertion>,
}

impl Planner<'_> {
    /// Plans what must come before an instruction, and moves past it.
    #[inline]
    fn guard(&mut self, before: InstIndex, inst: &Inst) {
        let leaves = matches!(inst.row().flow, Flow::Call | Flow::IndirectJump);
        let scalar_waits = self.state.scalars.as_mut().map(|own| own.step(inst, leaves, self.machine.processor));
        let waits = ScalarHazard::COUNTERS.into_iter().zip(scalar_waits.unwrap_or_default());
        let mut counters = waits.filter_map(|(counter, is_needed)| is_needed.then_some(counter)).peekable();
        let waits_for_vgprs = self.needs_vgpr_wait(inst, leaves);
        if waits_for_vgprs || counters.peek().is_some() {
            self.insert(
                before,
                Inst::alu_wait(counters.chain(waits_for_vgprs.then_some(AluCounter::VALU_VGPR_WRITES))),
            );
        }
        while let Some(filler) = self.state.vectors.filler_before(inst, leaves) {
            self.insert(before, filler);
            if self.needs_vgpr_wait(inst, leaves) {
                self.insert(before, Inst::alu_wait([AluCounter::VALU_VGPR_WRITES]));
            }
        }
        self.step_vectors(inst);
    }

    #[inline]
    fn needs_vgpr_wait(&self, inst: &Inst, leaves: bool) -> bool {
        self.state.vectors.needs_wait(inst, leaves)
            || self.state.forwarding.as_ref().is_some_and(|forwarding| forwarding.needs_wait(inst, leaves))
    }

    fn insert(&mut self, before: InstIndex, inst: Inst) {
        let inst = inst.in_wave(self.machine.wave_size);
        self.step_vectors(&inst);
        self.plan.push(Insertion { before, inst });
    }

    #[inline]
    fn step_vectors(&mut self, inst: &Inst) {
        self.state.vectors.step(inst, self.vector_hazards);
        if let Some(forwarding) = &mut self.state.forwarding {
            forwarding.step(inst);
        }
    }
}

/// A relative symbol's addend counts the bytes since its `s_getpc_b64`, and so the waits that come between.
fn move_relative_symbols(insts: &mut [Inst], plan: &[Insertion], machine: Machine) {
    let mut plan = plan.iter().peekable();
    let mut added = 0;
    for (index, inst) in insts.iter_mut().enumerate() {
        while let Some(insertion) = plan.next_if(|insertion| insertion.before.as_u32() as usize == index) {
            added += insertion.inst.size(machine.processor);
        }
        if inst.opcode == Opcode::s_getpc_b64 {
            added = 0;
        }
        for operand in &mut inst.operands {
            if let Operand::Symbol(symbol) = operand
                && symbol.kind.is_relative()
            {
                symbol.addend = symbol.addend.wrapping_add_unsigned(added);
            }
        }
    }
}
