//! Inserts the instructions that hazards and XNACK replay need.
//!
//! First `alu` deals with the hazards that wait states do not end. The others get `s_nop`. For each instruction:
//! 1. `window` lists the hazards that it may complete, going by opcodes alone. Usually there are none.
//! 2. `search` looks back along every path for the first instruction of each, and counts the missing wait states.
//! 3. `matrix` does the same for the long hazards that matrix instructions start, in functions that have any.
//! 4. `clause` asks for one wait state if the instruction must not join the memory accesses before it.
//!
//! Assumes that waits are already inserted, since they give wait states and end clauses too. So does any `s_nop` in the
//! input. Ensures that on every path the two instructions of each hazard are far enough apart, and that every memory
//! clause can be replayed. Later passes may add instructions that touch no register, but must remove none.

mod alu;
mod clause;
mod forwarding;
mod matrix;
mod scalar;
mod search;
mod vector;
mod window;

use wavelift_isa::{Flow, HAZARD_ACROSS_AGPR_COPY, Inst, Opcode, Operand, Processor};

use self::clause::Clause;
use self::matrix::MatrixWindow;
use self::search::{IncomingEdges, Search};
use self::window::Window;
use crate::code::{Code, Insertion, Machine, insert_all};
use crate::inst_index::{InstIndex, indexed};

pub fn pad_hazards(code: &mut Code, machine: Machine) {
    alu::guard_alus(code, machine);
    let processor = machine.processor;
    let edges = IncomingEdges::of(code);
    let has_agpr_copy_hazard = HAZARD_ACROSS_AGPR_COPY.wait_states(processor) > 0;
    let mut window = Window::new(processor.longest_hazard(), |hazard| hazard.wait_states(processor));
    let mut matrix_window = MatrixWindow::if_needed(code, processor);
    let mut clause = Clause::default();
    let mut padding = Vec::new();
    let mut nops = Vec::new();
    for block in code.blocks.keys() {
        padding.clear();
        nops.clear();
        window.start_block();
        for (index, inst) in indexed(&code.blocks[block]) {
            let search = Search { code, edges: &edges, processor, block, padding: &padding };
            let mut missing = 0;
            if matches!(inst.row().flow, Flow::Call | Flow::IndirectJump) {
                // Any instruction may follow. The jump is one wait state, and so is the wait with which a callee starts.
                let after_matrix = matrix_window.as_ref().map_or(0, |window| window.open_for(&search));
                missing =
                    window.open_for().max(after_matrix).saturating_sub(1 + u8::from(inst.row().flow == Flow::Call));
            }
            for hazard in window.step(inst.hazard_roles()).iter() {
                missing = missing.max(search.missing_wait_states(hazard.row(), inst));
            }
            if has_agpr_copy_hazard && inst.has_need(HAZARD_ACROSS_AGPR_COPY.need) && search.may_follow_agpr_copy() {
                missing = missing.max(search.missing_wait_states(HAZARD_ACROSS_AGPR_COPY, inst));
            }
            if let Some(matrix_window) = &mut matrix_window {
                missing = missing.max(matrix_window.step(&search, inst));
            }
            if machine.xnack && clause.must_end_before(inst, missing > 0, processor) {
                missing = 1;
            }
            padding.push(missing);
            plan_nops(index, missing, processor, &mut nops);
        }
        insert_all(&mut code.blocks[block], &nops);
    }
}

#[inline]
fn plan_nops(before: InstIndex, mut wait_states: u8, processor: &Processor, nops: &mut Vec<Insertion>) {
    while wait_states > 0 {
        let given = wait_states.min(processor.longest_nop());
        // `s_nop 0` gives one wait state.
        let inst = Inst::new(Opcode::s_nop, &[Operand::Const(u64::from(given) - 1)]);
        nops.push(Insertion { before, inst });
        wait_states -= given;
    }
}
