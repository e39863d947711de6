//! Hands each instruction of the low IR to its family. The match is exhaustive, so a new operation must be given one.

use wavelift_isa::Relocation;
use wavelift_lir::{Inst, Op};

use super::{
    assembly, boolean, call, convert, effect, indexing, input, machine, matrix, memory, scalar, scalar_float, vector,
    vector64, wave, wmma,
};
use crate::emitter::Emitter;

pub fn select(out: &mut Emitter, inst: Inst) {
    use Op::*;
    let context = out.context;
    let data = context.source.insts[inst];
    let args = context.source.args(inst);
    let result = data.result(0);
    match data.op {
        Compare(_) | Compare64(_) => boolean::compare(out, result, data.op, args),
        And | Or | Xor if context.is_boolean(result) => boolean::logic(out, result, data.op, args),
        Halves if !context.is_scalar(result) && convert::try_pair(out, result, args[0], args[1]) => {}
        Add64 | Sub64 | Shl64 | Shr64(_) | MulWide(_) => {
            if context.is_scalar(result) {
                scalar::select(out, data, args);
            } else {
                vector64::select(out, data, args);
            }
        }
        Add
        | Sub
        | Mul
        | ShortMul
        | MulHigh(_)
        | And
        | Or
        | Xor
        | Shl
        | Shr(_)
        | Min(_)
        | Max(_)
        | Extract { .. }
        | FunnelRight
        | Halves
        | CountOnes
        | LeadingZeros
        | TrailingZeros
        | ReverseBits
        | Select => {
            if context.is_scalar(result) {
                scalar::select(out, data, args);
            } else {
                vector::select(out, result, data.op, args);
            }
        }
        Element => indexing::element(out, data, args),
        Replace(_) => indexing::replace(out, data, args),

        Machine(opcode) if context.is_scalar(result) && !context.is_boolean(result) => {
            scalar_float::select(out, result, opcode, args);
        }
        Machine(opcode) => machine::select(out, data, opcode, args),
        Saturating(opcode) => machine::saturating(out, result, opcode, args),
        Convert(opcode, op_sel) => convert::select(out, data, opcode, op_sel, args),
        BitOp3(table) => machine::bit_op3(out, result, table, args),
        Dot(dot) => machine::dot(out, result, dot, args),
        Matrix(product) if let Some(shape) = product.wmma() => wmma::select(out, inst, product, shape),
        Matrix(product) => matrix::select(out, inst, product),

        PreferScalar | PerLane | FirstLane => wave::change_file(out, result, args[0]),
        ReadLane => wave::read_lane(out, result, args[0], args[1]),
        Wave(operation) => wave::select(out, data, operation, args),
        LaneId => wave::lane_id(out, result),
        EnterWholeWave => wave::enter_whole_wave(out, result),
        LeaveWholeWave => wave::leave_whole_wave(out, args[0]),

        Input(which) => input::preloaded(out, data, which),
        WorkItemId { dimension, .. } => input::work_item_id(out, data, dimension),
        WaveId => input::wave_id(out, result),
        Argument { file, index } => input::argument(out, result, file, index),
        Aperture(register) => input::aperture(out, result, register),
        Symbol(symbol, _) => input::symbol(out, data, symbol, Relocation::Rel32Lo),
        GotEntry(symbol) => input::symbol(out, data, symbol, Relocation::GotPcRel32Lo),

        Assembly(summary) => assembly::select(out, data, summary, args),
        Call(call) => call::select(out, inst, call),
        FrameSize => call::frame_size(out, result),
        RaiseStack => call::raise_stack(out, result, args[0]),

        Load(access) => memory::load(out, data, access, args),
        LoadTransposed(access, bits) => memory::load_transposed(out, data, access, bits, args),
        LoadIntoLds { access, is_async } => memory::load_into_lds(out, access, is_async, args),
        Store(access) => memory::store(out, access, args),
        Atomic(access, operation) => memory::atomic(out, data, access, operation, args),
        Effect(opcode, immediate) => effect::select(out, data, opcode, immediate, args),
        Wait(counts) => effect::wait(out, counts),
        Hint(hint) => effect::hint(out, hint),
        Fence => effect::fence(out, args.first().copied()),

        Object(_) | StaticLdsSize | ToFlat(_) | SetInactive | WholeWave(_) => {
            unreachable!("the `Selectable` stage has no {:?}", data.op)
        }
    }
}
