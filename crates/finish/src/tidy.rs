//! Removes the jumps and blocks that earlier passes left for simplicity's sake.
//!
//! 1. The branches are taken off each block, and kept as an [`Exit`] that does not depend on the layout.
//! 2. Jump threading points each exit past the blocks that only go on to another.
//! 3. Unreachable blocks are emptied, and the others get back the fewest branches that the layout allows.
//!
//! Ensures that no branch goes to the next instruction, to a block that only jumps on, or around an `s_branch`.
//! Labels keep their numbers: a block that is dropped stays behind, empty.

use wavelift_cfg::{Block, BlockMap, Graph};
use wavelift_isa::{Flow, Inst, Opcode};

use crate::code::{Code, branch_to, label_of, target_block};

/// The first round can empty a block or leave a lone `s_endpgm` unused, which gives the second more to do.
const ROUNDS: usize = 2;

pub fn tidy_branches(code: &mut Code) {
    for _ in 0..ROUNDS {
        let mut exits: BlockMap<Exit> = code.blocks.keys().map(|block| take_exit(code, block)).collect();
        thread_jumps(code, &mut exits);
        restore_branches(code, &exits);
    }
}

/// Where execution goes after a block.
#[derive(Clone, Copy)]
struct Exit {
    conditional: Option<Branch>,
    /// If there is no conditional branch, or it is not taken.
    otherwise: Continuation,
}

#[derive(Clone, Copy)]
struct Branch {
    opcode: Opcode,
    target: Block,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Continuation {
    Block(Block),
    EndProgram,
    /// Only the last block can.
    FallOffEnd,
}

/// Removes a block's branches and its `s_endpgm`.
fn take_exit(code: &mut Code, block: Block) -> Exit {
    let fallthrough = code.fallthrough(block);
    let insts = &mut code.blocks[block];
    let otherwise = if insts.pop_if(|inst| inst.opcode == Opcode::s_endpgm).is_some() {
        Continuation::EndProgram
    } else if let Some(jump) = take_branch(insts, Flow::Jump) {
        Continuation::Block(jump.target)
    } else {
        fallthrough.map_or(Continuation::FallOffEnd, Continuation::Block)
    };
    Exit { conditional: take_branch(insts, Flow::Branch), otherwise }
}

/// Removes the last instruction, if it is a branch of this kind.
fn take_branch(insts: &mut Vec<Inst>, flow: Flow) -> Option<Branch> {
    let last = insts.last().filter(|inst| inst.row().flow == flow)?;
    let branch = Branch { opcode: last.opcode, target: target_block(last)? };
    insts.pop();
    Some(branch)
}

fn thread_jumps(code: &Code, exits: &mut BlockMap<Exit>) {
    let destinations = find_destinations(code, exits);
    for exit in exits.values_mut() {
        if let Continuation::Block(target) = &mut exit.otherwise {
            *target = destinations[*target];
        }
        if let Some(branch) = &mut exit.conditional {
            branch.target = destinations[branch.target];
            if exit.otherwise == Continuation::Block(branch.target) {
                exit.conditional = None;
            }
        }
    }
}

/// For each block, the first from there on that does more than go to another.
fn find_destinations(code: &Code, exits: &BlockMap<Exit>) -> BlockMap<Block> {
    let mut destinations: BlockMap<Block> = exits.keys().collect();
    let mut is_visited = code.block_map(false);
    let mut path = Vec::new();
    for start in exits.keys() {
        let mut block = start;
        // In a cycle of empty blocks, the first that the walk meets again is still its own destination.
        while !is_visited[block] {
            is_visited[block] = true;
            if let Exit { conditional: None, otherwise: Continuation::Block(next) } = exits[block]
                && code.blocks[block].is_empty()
            {
                path.push(block);
                block = next;
            }
        }
        let destination = destinations[block];
        for passed in path.drain(..) {
            destinations[passed] = destination;
        }
    }
    destinations
}

fn find_reachable(code: &Code, exits: &BlockMap<Exit>) -> BlockMap<bool> {
    let mut is_reachable = code.block_map(false);
    let mut worklist = Vec::from_iter(exits.keys().next());
    while let Some(block) = worklist.pop() {
        if is_reachable[block] {
            continue;
        }
        is_reachable[block] = true;
        if let Some(branch) = exits[block].conditional {
            worklist.push(branch.target);
        }
        if let Continuation::Block(target) = exits[block].otherwise {
            worklist.push(target);
        }
    }
    is_reachable
}

fn restore_branches(code: &mut Code, exits: &BlockMap<Exit>) {
    let is_reachable = find_reachable(code, exits);
    let only_ends_program = |(block, exit): (Block, &Exit)| {
        code.blocks[block].is_empty() && exit.conditional.is_none() && exit.otherwise == Continuation::EndProgram
    };
    let only_ends_program: BlockMap<bool> = exits.iter().map(only_ends_program).collect();
    // The nearest reachable block after the current one, which is where that falls through to.
    let mut next = None;
    for (block, insts) in code.blocks.iter_mut().rev() {
        if !is_reachable[block] {
            insts.clear();
            continue;
        }
        let exit = invert_if_better(exits[block], block, next);
        if let Some(branch) = exit.conditional {
            insts.push(branch_to(branch.opcode, label_of(branch.target)));
        }
        match exit.otherwise {
            Continuation::FallOffEnd => {}
            Continuation::Block(target) if Some(target) == next => {}
            Continuation::Block(target) if !only_ends_program[target] => {
                insts.push(branch_to(Opcode::s_branch, label_of(target)));
            }
            Continuation::Block(_) | Continuation::EndProgram => insts.push(Inst::new(Opcode::s_endpgm, &[])),
        }
        next = Some(block);
    }
}

/// Exchanges the two targets of a block's exit, if that saves the jump or takes it out of a loop.
fn invert_if_better(exit: Exit, block: Block, next: Option<Block>) -> Exit {
    let Exit { conditional: Some(branch), otherwise: Continuation::Block(other) } = exit else { return exit };
    let saves_jump = Some(branch.target) == next;
    let loops_by_jump = other <= block && branch.target > block;
    match inverse(branch.opcode) {
        Some(opcode) if saves_jump || loops_by_jump => {
            Exit { conditional: Some(Branch { opcode, target: other }), otherwise: Continuation::Block(branch.target) }
        }
        _ => exit,
    }
}

fn inverse(branch: Opcode) -> Option<Opcode> {
    use Opcode::*;
    match branch {
        s_cbranch_scc0 => Some(s_cbranch_scc1),
        s_cbranch_scc1 => Some(s_cbranch_scc0),
        s_cbranch_vccz => Some(s_cbranch_vccnz),
        s_cbranch_vccnz => Some(s_cbranch_vccz),
        s_cbranch_execz => Some(s_cbranch_execnz),
        s_cbranch_execnz => Some(s_cbranch_execz),
        _ => None,
    }
}
