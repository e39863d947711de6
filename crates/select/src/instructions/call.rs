//! Calls and returns: what the convention passes becomes fixed operands and outputs, and the rest clobbers.
//!
//! The return address, the stack pointer and the scratch descriptor are values like any other. A function gets them
//! as inputs and gives them back as outputs, so no register is set aside for them.

use smallvec::SmallVec;
use wavelift_abi::Input;
use wavelift_abi::call::{self, RETURN_ADDRESS, SCRATCH_DESCRIPTOR, STACK_POINTER};
use wavelift_isa::{Feature, Opcode, Reg, Relocation};
use wavelift_lir::{self as lir, Call, InstData, Op, Value};
use wavelift_mir::{self as mir, Arg, File, FixedRegisters, Var};

use super::input::symbol_address;
use crate::emitter::Emitter;

/// The operands of a [`mir::Op::Call`], of which any but the address may be absent.
#[derive(Clone, Copy)]
enum Operand {
    Results,
    Address,
    Scalars,
    StackPointer,
    Vectors,
    WorkItemIds,
}

/// The values that a call passes, each with its register.
type Passed = Vec<(Reg, Value)>;

pub fn select(out: &mut Emitter, inst: lir::Inst, call: Call) {
    if out.context.tail_call == Some(inst) {
        return;
    }
    let source = out.context.source;
    let data = source.insts[inst];
    let args = source.args(inst);
    let passed = passed_values(out, call, args);
    let mut operands = [Arg::Off; 6];
    let mut fixed = FixedRegisters::default();
    let mut fix = |operand: Operand, first: Reg, arg: Arg| {
        operands[operand as usize] = arg;
        fixed.operands[operand as usize] = (arg != Arg::Off).then_some(first);
    };

    let mut scalars = descriptor_words(out);
    for &(reg, value) in passed.iter().filter(|(reg, _)| !reg.is_vgpr()) {
        scalars.push((reg, scalar_var(out, value, &scalars)));
    }
    if let Some((first, tuple)) = padded_tuple(out, scalars) {
        fix(Operand::Scalars, first, tuple);
    }
    let stack_pointer = scalar_var(out, args[call.args().stack_pointer], &[]);
    fix(Operand::StackPointer, STACK_POINTER, stack_pointer.into());
    fix(Operand::Vectors, Reg::vgpr(0), out.tuple_in(File::Vector, &args[call.args().vgprs]));
    if let Some(&(reg, ids)) = passed.iter().find(|(reg, _)| reg.is_vgpr()) {
        fix(Operand::WorkItemIds, reg, out.in_vgpr(ids));
    }
    let address = callee_address(out, call, args);
    fix(Operand::Results, Reg::vgpr(0), results(out, data));
    operands[Operand::Address as usize] = Arg::Pair(address);

    let is_result = |reg: &Reg| reg.as_vgpr().is_some_and(|number| number < call.results.into());
    fixed.clobber((out.context.clobbers_of)(call.callee).into_iter().filter(|reg| !is_result(reg)));
    let inst = mir::Inst::pseudo(mir::Op::Call, 1, &operands).ordered();
    let inst = out.function.with_fixed_registers(inst, fixed);
    out.push(inst);
}

fn results(out: &mut Emitter, data: InstData) -> Arg {
    if data.results().len() == 0 { Arg::Off } else { out.define(data.results()) }
}

/// The inputs and the arguments in SGPRs, and the work-item ids.
fn passed_values(out: &Emitter, call: Call, args: &[Value]) -> Passed {
    let inputs = call::launch_inputs().filter(|&(input, _)| call.inputs.contains(input));
    let input_registers =
        inputs.flat_map(|(input, first)| first.tuple(input.dwords()).regs().map(move |reg| (input, reg)));
    // The callee finds an architected input where the caller does.
    let inputs = input_registers.zip(&args[call.args().inputs]).filter_map(|((input, reg), &value)| {
        out.context.target.architected_register(input).is_none().then_some((reg, value))
    });
    inputs.chain(call::argument_sgprs(out.context.processor).zip(args[call.args().sgprs].iter().copied())).collect()
}

fn descriptor_words(out: &mut Emitter) -> Vec<(Reg, Var)> {
    if out.context.processor.has(Feature::ArchitectedScratch) {
        return Vec::new();
    }
    let descriptor = out.function.use_scratch_descriptor();
    SCRATCH_DESCRIPTOR.tuple(4).regs().zip(out.function.vars(&descriptor).iter().copied()).collect()
}

/// A value in an SGPR that none of the `others` is in. One that differs between lanes gives that of the first.
pub fn scalar_var(out: &mut Emitter, value: Value, others: &[(Reg, Var)]) -> Var {
    match out.first_lane(value) {
        Arg::Var(var) if others.iter().all(|&(_, other)| other != var) => var,
        operand => {
            let copy = out.function.new_var(File::Scalar);
            out.emit(Opcode::s_mov_b32, &[copy.into(), operand]);
            copy
        }
    }
}

/// One aligned tuple with all these SGPRs, and its first register. The gaps hold undefined values.
fn padded_tuple(out: &mut Emitter, words: Vec<(Reg, Var)>) -> Option<(Reg, Arg)> {
    let numbers = || words.iter().filter_map(|(reg, _)| reg.as_sgpr());
    let first = numbers().min()? / 4 * 4;
    let mut vars = SmallVec::<[Var; 16]>::new();
    for reg in (first..=numbers().max()?).map(Reg::sgpr) {
        vars.push(words.iter().find(|(own, _)| *own == reg).map_or_else(|| undefined_sgpr(out), |&(_, var)| var));
    }
    Some((Reg::sgpr(first), out.function.tuple(&vars)))
}

fn undefined_sgpr(out: &mut Emitter) -> Var {
    let var = out.function.new_var(File::Scalar);
    out.push(mir::Inst::pseudo(mir::Op::Fence, 1, &[var.into()]).ordered());
    var
}

/// A symbol's address is made anew for each call, which is cheaper than keeping it across one.
fn callee_address(out: &mut Emitter, call: Call, args: &[Value]) -> [Var; 2] {
    let Some(symbol) = call.callee else {
        let low = scalar_var(out, args[0], &[]);
        return [low, scalar_var(out, args[1], &[(Reg::sgpr(0), low)])];
    };
    let address = out.function.new_pair(File::Scalar);
    out.push(symbol_address(Arg::Pair(address), symbol, Relocation::Rel32Lo).ordered());
    address
}

/// Sets the outputs of an ordinary function that returns these values, and gives the arguments of its exit.
pub fn exit_args(out: &mut Emitter, values: &[Value]) -> Vec<Arg> {
    let source = out.context.source;
    let mut outputs: Vec<(Reg, Arg)> = Vec::new();
    let mut vectors = values;
    let mut target = RETURN_ADDRESS;
    if let Some(inst) = out.context.tail_call
        && let Op::Call(call) = source.insts[inst].op
        && let Some(pair) = call::spare_sgpr_pair(out.context.processor, call.sgprs.into())
    {
        let args = source.args(inst);
        for (reg, value) in passed_values(out, call, args) {
            outputs.push((reg, if reg.is_vgpr() { out.operand(value) } else { out.first_lane(value) }));
        }
        outputs.extend(pair.tuple(2).regs().zip(callee_address(out, call, args).map(Arg::Var)));
        vectors = &args[call.args().vgprs];
        target = pair;
    }
    for (number, &value) in (0..).zip(vectors) {
        outputs.push((Reg::vgpr(number), out.operand(value)));
    }
    outputs.extend(descriptor_words(out).into_iter().map(|(reg, var)| (reg, var.into())));
    for (input, first) in [(Input::ReturnAddress, RETURN_ADDRESS), (Input::StackPointer, STACK_POINTER)] {
        outputs.extend(first.tuple(input.dwords()).regs().zip(out.function.input(input).into_iter().map(Arg::Var)));
    }
    out.function.returns_through = Some(target);
    out.function.outputs = outputs.iter().map(|&(reg, _)| reg).collect();
    outputs.into_iter().map(|(_, arg)| arg).collect()
}

pub fn frame_size(out: &mut Emitter, result: Value) {
    let result = out.register(result);
    out.push(mir::Inst::pseudo(mir::Op::FrameSize, 1, &[result]));
}

pub fn raise_stack(out: &mut Emitter, result: Value, least: Value) {
    let least = out.first_lane(least);
    let result = out.register(result);
    out.push(mir::Inst::pseudo(mir::Op::RaiseStack, 1, &[result, least]).ordered());
}
