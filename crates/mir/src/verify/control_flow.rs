//! The rules for blocks, edges and terminators.

use wavelift_cfg::{Block, Graph, Misshapen, Structure, check_structured};
use wavelift_text::Result;

use super::fault::{Checked, at_label, counted, ensure, in_terminator};
use super::scope::Stage;
use crate::block::{BlockData, Condition, Terminator};
use crate::function::Function;
use crate::operand::Arg;
use crate::register::File;

/// Gives the function's structure, at the stages where it has one.
pub fn check(function: &Function, stage: Stage) -> Result<Option<Structure>> {
    for (block, data) in &function.blocks {
        check_terminator(function, data, stage).map_err(in_terminator(function, block))?;
    }
    if stage >= Stage::Linear {
        check_linear_loops(function)?;
        check_reachable(function)?;
        return Ok(None);
    }

    check_structured(function).map_err(|Misshapen { block, message }| at_label(function, block)(message))?;
    let structure = Structure::of(function);
    for (block, data) in &function.blocks {
        if data.is_divergent_loop && !structure.is_header(block) {
            return Err(at_label(function, block)(format!("{block} starts no loop")));
        }
    }
    Ok(Some(structure))
}

fn check_terminator(function: &Function, data: &BlockData, stage: Stage) -> Checked {
    for to in data.terminator.successors() {
        ensure!(function.blocks.is_valid(to), "there is no block {to}");
    }
    // The file that each argument goes to.
    let files: Vec<File> = match data.terminator {
        Terminator::Jump(to) => function.blocks[to].params.iter().map(|param| param.file()).collect(),
        // Linearisation ends every function with an exit that passes nothing, even if no edge leads there.
        Terminator::Exit if stage >= Stage::Linear && data.args.is_empty() => Vec::new(),
        Terminator::Exit => {
            function.outputs.iter().map(|reg| if reg.is_vgpr() { File::Vector } else { File::Scalar }).collect()
        }
        Terminator::Branch { condition, taken, otherwise } => {
            let has_params = |to: Block| !function.blocks[to].params.is_empty();
            ensure!(!has_params(taken) && !has_params(otherwise), "only a jump can lead to a block with parameters");
            check_condition(function, condition, stage)?;
            Vec::new()
        }
    };
    ensure!(data.args.len() == files.len(), "it must pass {}, not {}", counted(files.len(), "dword"), data.args.len());
    for (&arg, file) in data.args.iter().zip(files) {
        let fits = match arg {
            Arg::Const(_, high) => high == 0,
            // Moves are made when the parameter's file is allocated, and a VGPR can be given an SGPR's value.
            Arg::Var(var) => var.file() == file || var.file() == File::Scalar,
            _ => false,
        };
        ensure!(fits, "{} cannot be passed there", function.display_arg(arg));
    }
    Ok(())
}

fn check_condition(function: &Function, condition: Condition, stage: Stage) -> Checked {
    match condition {
        Condition::Scc => {}
        Condition::NoLanes => ensure!(stage >= Stage::Linear, "only `linearise` makes a branch on EXEC"),
        Condition::Lanes { mask, .. } => {
            ensure!(stage < Stage::Linear, "no branch on a mask is left after `linearise`");
            let dwords = usize::from(function.wave_size.mask_dwords());
            let vars = function.vars(&mask);
            let is_mask = vars.len() == dwords && vars.iter().all(|var| var.file() == File::Scalar);
            ensure!(is_mask, "a mask is {}", counted(dwords, "virtual SGPR"));
        }
    }
    Ok(())
}

/// Checks that loops nest, and that each has one back edge and is entered only at its header. Liveness relies on it.
fn check_linear_loops(function: &Function) -> Result<()> {
    // The walk goes backwards. These are the headers of the loops around the current block, outermost first.
    let mut headers: Vec<Block> = Vec::new();
    let mut innermost_headers = function.block_map(None);
    for (block, data) in function.blocks.iter().rev() {
        let fault = in_terminator(function, block);
        while headers.pop_if(|header| *header > block).is_some() {}
        for to in function.successors(block) {
            if to > block {
                // The target has been passed, so the loops around it are known.
                if let Some(header) = innermost_headers[to].filter(|&header| header > block) {
                    return Err(fault(format!("it leads into the middle of the loop at {header}")));
                }
            } else if to == Block::ENTRY || headers.last().is_some_and(|&outer| to <= outer) {
                return Err(fault(format!("the edge back to {to} does not close a loop of its own")));
            } else if data.terminator != Terminator::Jump(to) {
                return Err(fault("only a jump can lead back".into()));
            } else {
                headers.push(to);
            }
        }
        // An edge to a header may enter its own loop, but not the next one out.
        innermost_headers[block] = headers.iter().rev().copied().find(|&header| header != block);
    }
    Ok(())
}

/// Checks that an earlier block leads to each one, but for the empty exit that linearisation leaves at the end.
fn check_reachable(function: &Function) -> Result<()> {
    let mut is_reached = function.block_map(false);
    is_reached[Block::ENTRY] = true;
    for (block, data) in &function.blocks {
        let is_empty = data.params.is_empty() && data.insts.is_empty() && data.args.is_empty();
        let is_empty_exit = is_empty && data.terminator == Terminator::Exit;
        if !is_reached[block] && !is_empty_exit {
            return Err(at_label(function, block)(format!("no earlier block leads to {block}")));
        }
        for to in function.successors(block) {
            is_reached[to] = true;
        }
    }
    Ok(())
}
