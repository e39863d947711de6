//! Walks a function's blocks in the order of its plan. This is the one recursive part of translation: a call is
//! inlined by walking the callee's body in a new frame.

use smallvec::SmallVec;
use wavelift_ir::{self as ir, Operand, Type};
use wavelift_lir::{Join, Terminator, Value, Words};

use super::blocks::{Blocks, EdgeArgs, edge_args, may_skip_blocks};
use super::calls::{Callee, make_call};
use super::inlining::{Inliner, call_arguments, call_provenances, is_inlined};
use super::switch::{chooses_block, translate_switch};
use crate::emitter::{Emitter, MAX_INSTS};
use crate::error::Error;
use crate::frame::Frame;
use crate::instructions::{alloca, apply_range, translate_dword_instruction, translate_instruction};
use crate::operations::stack::{restore_top, save_top};

/// The most words that values may hold at once. Copies of large values take memory, but make no instructions.
const MAX_WORDS: usize = 4 * MAX_INSTS;

/// What a return does.
pub enum Exit {
    EndsKernel,
    /// It jumps to this block, which the first return makes.
    Jumps(Option<Join>),
}

/// Translates the frame's function, starting in the current block, and goes on after it. Gives what it returns.
pub fn translate_call<'a>(
    out: &mut Emitter,
    inliner: &mut Inliner<'a>,
    frame: &mut Frame<'a>,
    args: &[Words],
) -> Result<Words, Error> {
    let mut exit = Exit::Jumps(None);
    translate_body(out, inliner, frame, args, &mut exit)?;
    let Exit::Jumps(Some(Join { block, values })) = exit else {
        // It never returns, so nothing leads to the code that follows.
        out.builder.block = out.builder.function.new_block();
        return Ok(out.layout.zero(frame.function.return_type));
    };
    out.builder.block = block;
    Ok(values.into())
}

/// Translates the frame's function, starting in the current block.
pub fn translate_body<'a>(
    out: &mut Emitter,
    inliner: &mut Inliner<'a>,
    frame: &mut Frame<'a>,
    args: &[Words],
    exit: &mut Exit,
) -> Result<(), Error> {
    let function = frame.function;
    let plan = frame.plan.clone();
    out.spend(function.value_count() + function.block_count())?;
    frame.set_params(ir::Block::ENTRY, args);
    for &value in function.undefined_values() {
        frame.set(value, &out.layout.zero(function.value_type(value)));
        check_words_held(out, frame)?;
    }
    let mut blocks = Blocks::new(frame);
    let mut is_live = true;
    for &block in &plan.order {
        if plan.starts_low_block(block) {
            is_live = blocks.enter(out, frame, block);
        }
        if !is_live {
            continue;
        }
        out.builder.reserve(2 * function.block_insts(block).len());
        translate_instructions(out, inliner, frame, block)?;
        out.move_to(function.terminator_position(block));
        let Some(join) = plan.joins[block] else {
            translate_terminator(out, frame, &mut blocks, block, exit)?;
            continue;
        };
        let args = flatten_branch(out, inliner, frame, block, join)?;
        if plan.starts_low_block(join) {
            let edge = blocks.edge_with_args(out, frame, join, &args)?;
            out.builder.terminate(Terminator::Jump(edge));
        } else {
            frame.set_params(join, &args);
            check_words_held(out, frame)?;
        }
    }
    Ok(())
}

/// Translates all of a block but its terminator.
fn translate_instructions<'a>(
    out: &mut Emitter,
    inliner: &mut Inliner<'a>,
    frame: &mut Frame<'a>,
    block: ir::Block,
) -> Result<(), Error> {
    let function = frame.function;
    for &inst in function.block_insts(block) {
        let instruction = &function[inst];
        let ty = function.result_type(inst);
        out.move_to(instruction.position);
        out.spend(1)?;
        if let (Some(result), Type::I32) = (instruction.result, ty)
            && let Some(word) = translate_dword_instruction(out, frame, instruction)
        {
            frame.set(result, &[word]);
            continue;
        }
        let first_new = out.builder.function.insts.next_key();
        let first_block = out.builder.block;
        let outcome = match instruction.op {
            ir::Op::Call { callee, args } if is_inlined(out, callee) => {
                inline_call(out, inliner, frame, callee, &function[args])
            }
            ir::Op::Call { callee, args } => make_call(out, frame, inst, Callee::Named(callee), &function[args]),
            ir::Op::IndirectCall { pointer, signature, args } => {
                let callee = Callee::Pointer(pointer, &frame.module.signatures[signature]);
                make_call(out, frame, inst, callee, &function[args])
            }
            ir::Op::Alloca { element, count, align } => alloca(out, frame, (block, inst), element, count, align),
            _ => translate_instruction(out, frame, inst, ty),
        };
        let mut words = outcome.or_else(|error| out.recover(first_block, error, ty))?;
        if let Some(result) = instruction.result {
            if matches!(instruction.op, ir::Op::Load { .. } | ir::Op::Intrinsic { .. }) {
                apply_range(out, frame, inst, first_new, &mut words);
            }
            frame.set(result, &words);
            check_words_held(out, frame)?;
        }
    }
    Ok(())
}

#[inline]
fn check_words_held(out: &Emitter, frame: &Frame) -> Result<(), Error> {
    if frame.words_held() <= MAX_WORDS { Ok(()) } else { Err(out.too_large()) }
}

fn inline_call<'a>(
    out: &mut Emitter,
    inliner: &mut Inliner<'a>,
    frame: &mut Frame<'a>,
    callee: ir::Func,
    args: &[Operand],
) -> Result<Words, Error> {
    inliner.check_call(out, frame.id, callee)?;
    let words = call_arguments(out, frame, callee, args)?;
    let provenances = call_provenances(out, frame, callee, args);
    let plan = inliner.plan(callee);
    let top = save_top(out);
    inliner.callers.push(frame.id);
    let outcome = frame.with_callee(callee, plan, |frame| {
        frame.provenances = provenances;
        translate_call(out, inliner, frame, &words)
    });
    inliner.callers.pop();
    restore_top(out, top);
    outcome
}

/// Runs every arm of a block's branch or switch, and selects what the chosen one passes to the join.
fn flatten_branch<'a>(
    out: &mut Emitter,
    inliner: &mut Inliner<'a>,
    frame: &mut Frame<'a>,
    block: ir::Block,
    join: ir::Block,
) -> Result<EdgeArgs, Error> {
    let function = frame.function;
    let mut arms = SmallVec::<[&ir::Target; 8]>::new();
    for target in frame.plan.targets(block) {
        if arms.iter().all(|arm| arm.block != target.block) {
            arms.push(target);
        }
    }
    let mut selected: Option<EdgeArgs> = None;
    for arm in arms {
        if arm.block != join {
            translate_instructions(out, inliner, frame, arm.block)?;
            out.move_to(function.terminator_position(block));
        }
        let mut args = edge_args(out, frame, frame.plan.edge_into_join(arm, join))?;
        if let Some(earlier) = selected {
            let is_taken = is_later_arm_taken(out, frame, function.terminator(block), arm.block)?;
            for (words, earlier) in args.iter_mut().zip(&earlier) {
                *words = out.builder.select_words(is_taken, words, earlier);
            }
        }
        selected = Some(args);
    }
    Ok(selected.unwrap_or_default())
}

/// Whether a terminator goes to this block, which is not its first target.
fn is_later_arm_taken(
    out: &mut Emitter,
    frame: &Frame,
    terminator: &ir::Terminator,
    arm: ir::Block,
) -> Result<Value, Error> {
    match terminator {
        ir::Terminator::Branch { condition, .. } => {
            let condition = frame.get(out, *condition)?[0];
            Ok(out.builder.not(condition))
        }
        ir::Terminator::Switch { value, cases, .. } => chooses_block(out, frame, *value, cases, arm),
        _ => Ok(Value::TRUE),
    }
}

fn translate_terminator(
    out: &mut Emitter,
    frame: &Frame,
    blocks: &mut Blocks,
    block: ir::Block,
    exit: &mut Exit,
) -> Result<(), Error> {
    // For a switch this is the default or, if that is never taken, a case that can stand in for it.
    let first_target = frame.plan.targets(block).next();
    let terminator = match (frame.function.terminator(block), exit) {
        (ir::Terminator::Branch { condition, if_true, if_false }, _) if first_target.is_some() => {
            let condition = frame.get(out, *condition)?[0];
            if matches!(condition, Value::TRUE | Value::FALSE) && may_skip_blocks(out, frame) {
                Terminator::Jump(blocks.edge(out, frame, if condition == Value::TRUE { if_true } else { if_false })?)
            } else {
                Terminator::Branch(condition, [blocks.edge(out, frame, if_true)?, blocks.edge(out, frame, if_false)?])
            }
        }
        (ir::Terminator::Switch { value, cases, .. }, _) if let Some(default) = first_target => {
            return translate_switch(out, frame, blocks, *value, default, cases);
        }
        (terminator, Exit::Jumps(join)) => {
            let words = match *terminator {
                ir::Terminator::Return(Some(value)) => frame.get(out, value)?,
                // `unreachable` leaves like a return, which keeps the lanes together at the end.
                _ => out.layout.zero(frame.function.return_type),
            };
            Terminator::Jump(Join::edge(join, out.builder.function, words.into_vec()))
        }
        (_, Exit::EndsKernel) => Terminator::default(),
    };
    out.builder.terminate(terminator);
    Ok(())
}
