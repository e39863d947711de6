//! Removes the jumps and blocks that earlier steps left for simplicity's sake.
//!
//! Ensures that no branch goes to the next instruction, to a block that only jumps on, or around an `s_branch`.
//! Labels keep their numbers: a block that is dropped stays behind, empty.

use wavelift_isa::{Flow, Inst, Opcode};

use crate::code::{Code, falls_through, jump};

pub fn tidy_branches(code: &mut Code) {
    // The first round can empty a block or leave a lone `s_endpgm` unused, which gives the second more to do.
    for _ in 0..2 {
        let mut exits: Vec<Exit> = (0..code.blocks.len()).map(|index| take_exit(code, index)).collect();
        thread(code, &mut exits);
        restore(code, &exits);
    }
}

/// Where a block goes, apart from its layout.
#[derive(Clone, Copy)]
struct Exit {
    conditional: Option<(Opcode, usize)>,
    /// `None` if the block ends the program or falls off the end.
    otherwise: Option<usize>,
    ends: bool,
}

/// Removes a block's branches and its `s_endpgm`.
fn take_exit(code: &mut Code, index: usize) -> Exit {
    let next = (index + 1 < code.blocks.len()).then_some(index + 1);
    let block = &mut code.blocks[index];
    let next = next.filter(|_| falls_through(block));
    let ends = block.pop_if(|inst| inst.opcode == Opcode::s_endpgm).is_some();
    let mut take = |flow| {
        let inst = block.pop_if(|inst| inst.row().flow == flow && inst.target().is_some())?;
        Some((inst.opcode, inst.target()?.index()))
    };
    let otherwise = take(Flow::Jump).map(|(_, target)| target).or(next);
    Exit { conditional: take(Flow::Branch), otherwise, ends }
}

/// Points every exit past the blocks that do nothing but go on.
fn thread(code: &Code, exits: &mut [Exit]) {
    let mut destinations: Vec<Option<usize>> = vec![None; exits.len()];
    let mut path = Vec::new();
    for start in 0..exits.len() {
        let mut at = start;
        let destination = loop {
            if let Some(known) = destinations[at] {
                break known;
            }
            // This also stops the walk if it comes round to the block again.
            destinations[at] = Some(at);
            path.push(at);
            match exits[at] {
                Exit { conditional: None, otherwise: Some(next), .. } if code.blocks[at].is_empty() => at = next,
                _ => break at,
            }
        };
        path.drain(..).for_each(|block| destinations[block] = Some(destination));
    }
    for exit in exits {
        exit.otherwise = exit.otherwise.and_then(|target| destinations[target]);
        let conditional = exit.conditional.and_then(|(opcode, target)| Some((opcode, destinations[target]?)));
        exit.conditional = conditional.filter(|&(_, target)| Some(target) != exit.otherwise);
    }
}

fn reachable(exits: &[Exit]) -> Vec<bool> {
    let mut reached = vec![false; exits.len()];
    let mut stack = Vec::from_iter((!exits.is_empty()).then_some(0));
    while let Some(block) = stack.pop() {
        if !std::mem::replace(&mut reached[block], true) {
            stack.extend(exits[block].conditional.map(|(_, target)| target));
            stack.extend(exits[block].otherwise);
        }
    }
    reached
}

/// Empties the unreachable blocks, and gives the others the fewest branches that their layout allows.
fn restore(code: &mut Code, exits: &[Exit]) {
    let reached = reachable(exits);
    let only_ends: Vec<bool> = code
        .blocks
        .iter()
        .zip(exits)
        .map(|(block, exit)| block.is_empty() && exit.ends && exit.conditional.is_none())
        .collect();
    let mut next = None;
    for (index, block) in code.blocks.iter_mut().enumerate().rev() {
        if !reached[index] {
            block.clear();
            continue;
        }
        let Exit { mut conditional, mut otherwise, ends } = exits[index];
        // A loop goes round by the conditional branch, even if a jump must then follow.
        if let (Some((opcode, target)), Some(other)) = (conditional, otherwise)
            && (Some(target) == next || other <= index && target > index)
            && let Some(inverse) = inverse(opcode)
        {
            (conditional, otherwise) = (Some((inverse, other)), Some(target));
        }
        block.extend(conditional.map(|(opcode, target)| jump(opcode, target)));
        let jumps_to = otherwise.filter(|_| otherwise != next);
        if ends || jumps_to.is_some_and(|target| only_ends[target]) {
            block.push(Inst::new(Opcode::s_endpgm, &[]));
        } else {
            block.extend(jumps_to.map(|target| jump(Opcode::s_branch, target)));
        }
        next = Some(index);
    }
}

fn inverse(branch: Opcode) -> Option<Opcode> {
    use Opcode::*;
    let pairs =
        [[s_cbranch_scc0, s_cbranch_scc1], [s_cbranch_vccz, s_cbranch_vccnz], [s_cbranch_execz, s_cbranch_execnz]];
    pairs.into_iter().find(|pair| pair.contains(&branch)).map(|[a, b]| if a == branch { b } else { a })
}
