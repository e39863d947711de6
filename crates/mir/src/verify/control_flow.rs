//! The rules for blocks, edges and terminators.

use wavelift_cfg::{Block, Graph, Misshapen, Structure, check_structured};
use wavelift_text::{Error, Result};

use super::scope::{Stage, ensure};
use crate::flags::LiveFlags;
use crate::function::{BlockData, Condition, Function, Terminator};
use crate::inst::Op;
use crate::operand::Arg;
use crate::register::File;

/// Gives the function's structure, at the stages where it has one.
pub fn check(function: &Function, stage: Stage) -> Result<Option<Structure>> {
    for (block, data) in &function.blocks {
        check_terminator(function, data, stage).map_err(|fault| {
            Error::on_line(data.lines[1], format_args!("in `{}`: {fault}", function.display_terminator(block)))
        })?;
        check_block(data).map_err(|fault| Error::on_line(data.lines[0], format_args!("in {block}: {fault}")))?;
    }
    let at_label = |Misshapen { block, message }| Error::on_line(function.blocks[block].lines[0], message);
    if stage >= Stage::Linear {
        return check_loops_nest(function).map(|()| None).map_err(at_label);
    }
    check_structured(function).map_err(at_label)?;
    let structure = Structure::of(function);
    match function.blocks.iter().find(|&(block, data)| data.is_divergent_loop && !structure.is_header(block)) {
        Some((block, _)) => Err(at_label(Misshapen { block, message: format!("{block} starts no loop") })),
        None => Ok(Some(structure)),
    }
}

fn check_terminator(function: &Function, data: &BlockData, stage: Stage) -> std::result::Result<(), String> {
    for to in data.terminator.successors() {
        ensure!(function.blocks.is_valid(to), "there is no block {to}");
    }
    let files: Vec<File> = match data.terminator {
        Terminator::Jump(to) => function.blocks[to].params.iter().map(|param| param.file()).collect(),
        // On the wave's path, the exit of a shader with results is followed by an empty one for lanes that have none.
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
    ensure!(data.args.len() == files.len(), "it must pass {} dwords, not {}", files.len(), data.args.len());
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

fn check_condition(function: &Function, condition: Condition, stage: Stage) -> std::result::Result<(), String> {
    match condition {
        Condition::Scc => {}
        Condition::NoLanes => ensure!(stage >= Stage::Linear, "a lane's graph has no branch on EXEC"),
        Condition::Lanes { mask, .. } => {
            ensure!(stage < Stage::Linear, "the wave's path has no branch on a mask");
            let dwords = usize::from(function.wave_size.mask_dwords());
            let vars = function.vars(&mask);
            let is_mask = vars.len() == dwords && vars.iter().all(|var| var.file() == File::Scalar);
            ensure!(is_mask, "a mask is {dwords} virtual SGPRs");
        }
    }
    Ok(())
}

fn check_block(data: &BlockData) -> std::result::Result<(), String> {
    let mut flags = LiveFlags::before(data.terminator);
    // Going backwards: the mask of the stretch of whole-wave code that has been entered from its end.
    let mut whole_wave = None;
    for inst in data.insts.iter().rev() {
        flags.step_back(inst);
        match inst.op {
            Op::LeaveWholeWave => ensure!(whole_wave.replace(inst.args[0]).is_none(), "whole-wave code is nested"),
            Op::EnterWholeWave => ensure!(whole_wave.take() == Some(inst.args[0]), "whole-wave code is never left"),
            _ => continue,
        }
        ensure!(!flags.any(), "SCC, VCC or M0 is live into or out of whole-wave code");
    }
    ensure!(whole_wave.is_none(), "whole-wave code is left, but never entered");
    ensure!(!flags.any(), "SCC, VCC or M0 is read before it is written");
    Ok(())
}

/// Checks that each loop is a run of blocks with one back edge, and lies wholly inside or outside every other.
fn check_loops_nest(function: &Function) -> std::result::Result<(), Misshapen> {
    // Going backwards: the headers of the loops whose latches have been passed.
    let mut open: Vec<Block> = Vec::new();
    for block in function.blocks.keys().rev() {
        while open.pop_if(|header| *header > block).is_some() {}
        for header in function.successors(block).filter(|&to| to <= block) {
            if header == Block::ENTRY || open.last().is_some_and(|&outer| header <= outer) {
                let message = format!("the edge from {block} back to {header} does not close a loop of its own");
                return Err(Misshapen { block, message });
            }
            open.push(header);
        }
    }
    Ok(())
}
