//! Operations across the lanes of a wave, and moves between the two register files.
//!
//! VGPRs are allocated on the graph that one lane follows, so a register means nothing in a lane that is not active.
//! Everything here writes active lanes only, and all but `v_readlane_b32` and some `v_permlane*` read only those.

use wavelift_abi::WaveSize;
use wavelift_isa::Opcode::{self, *};
use wavelift_isa::{Class, Dpp, Modifiers};
use wavelift_lir::{InstData, Value, Wave};
use wavelift_mir::{self as mir, Arg, File};

use super::boolean;
use crate::emitter::Emitter;
use crate::valu;

pub fn select(out: &mut Emitter, data: InstData, operation: Wave, args: &[Value]) {
    match operation {
        Wave::Ballot => ballot(out, data, args[0]),
        Wave::CountBelow(opcode) => {
            let result = out.register(data.result(0));
            valu::emit(out, opcode, &[result], args);
        }
        Wave::Shuffle(opcode, offset) => shuffle(out, data.result(0), opcode, offset, args),
        Wave::SwapRows(opcode, op_sel) => {
            let results = out.define(data.results());
            let sources = out.tuple_in(File::Vector, args);
            let swap = mir::Inst::pseudo(mir::Op::SwapRows(opcode), 1, &[results]).tied_to(sources);
            out.push(swap.with(Modifiers { op_sel, ..Modifiers::default() }));
        }
        Wave::Gather(opcode, op_sel) => gather(out, data.result(0), opcode, op_sel, args),
        Wave::Dpp8(selectors) => {
            let operands = [out.register(data.result(0)), out.in_vgpr(args[0])];
            out.push(mir::Inst::pseudo(mir::Op::Dpp8(selectors), 1, &operands));
        }
        Wave::Dpp(control) => dpp(out, data.result(0), control, args),
    }
}

fn ballot(out: &mut Emitter, data: InstData, condition: Value) {
    let mask = out.operand(condition);
    let mask_dwords = usize::from(out.function.wave_size.mask_dwords());
    if boolean::is_exact(out, condition) {
        for (index, result) in data.results().take(mask_dwords).enumerate() {
            out.assign(result, out.function.vars(&mask)[index].into());
        }
    } else {
        let result = out.define(data.results().take(mask_dwords));
        out.emit(out.mask_ops.and, &[result, mask, Arg::EXEC]);
    }
    // The result is a pair even where a mask is one dword.
    for result in data.results().skip(mask_dwords) {
        let zero = out.in_sgpr(Value::ZERO);
        out.assign(result, zero);
    }
}

fn shuffle(out: &mut Emitter, result: Value, opcode: Opcode, offset: u16, args: &[Value]) {
    let mut inst = mir::Inst::new(opcode, &[out.register(result)]);
    for (operand, &arg) in inst.args[1..].iter_mut().zip(args) {
        *operand = out.in_vgpr(arg);
    }
    out.push(inst.with(Modifiers { offset: offset.into(), ..Modifiers::default() }));
}

fn gather(out: &mut Emitter, result: Value, opcode: Opcode, op_sel: u8, args: &[Value]) {
    let infos = opcode.row().operands();
    let mut inst = mir::Inst::new(opcode, &[out.register(result)]).with(Modifiers { op_sel, ..Modifiers::default() });
    let mut has_room_for_literal = true;
    for (index, (info, &arg)) in (1..).zip(infos[1..].iter().zip(args)) {
        inst.args[index] = match info.class {
            Class::Vgpr => out.in_vgpr(arg),
            _ if out.context.is_literal(arg) && !std::mem::take(&mut has_room_for_literal) => out.in_sgpr(arg),
            _ => out.first_lane(arg),
        };
    }
    if infos[0].is_read {
        let old = match args.get(infos.len() - 1) {
            Some(&old) => out.in_vgpr(old),
            None => out.undefined(File::Vector).into(),
        };
        inst = inst.tied_to(old);
    }
    out.push(inst);
}

fn dpp(out: &mut Emitter, result: Value, control: Dpp, args: &[Value]) {
    let result = out.register(result);
    out.has_dpp = true;
    let source = out.in_vgpr(args[0]);
    let mut inst = mir::Inst::pseudo(mir::Op::Dpp(v_mov_b32, control), 1, &[result, source]);
    if let Some(&old) = args.get(1) {
        inst = inst.tied_to(out.in_vgpr(old));
    }
    out.push(inst);
}

pub fn lane_id(out: &mut Emitter, value: Value) {
    let all_lanes = Arg::dword(u32::MAX);
    match out.function.wave_size {
        WaveSize::Wave32 => {
            let result = out.register(value);
            out.emit(v_mbcnt_lo_u32_b32, &[result, all_lanes, Arg::ZERO]);
        }
        WaveSize::Wave64 => {
            let low_count = out.new_var_for(File::Vector, value).into();
            let result = out.register(value);
            out.emit(v_mbcnt_lo_u32_b32, &[low_count, all_lanes, Arg::ZERO]);
            out.emit(v_mbcnt_hi_u32_b32, &[result, all_lanes, low_count]);
        }
    }
}

pub fn read_lane(out: &mut Emitter, result: Value, value: Value, lane: Value) {
    if out.context.is_scalar(value) {
        let register = out.in_sgpr(value);
        return out.assign(result, register);
    }
    let lane = match out.context.constant(lane) {
        Some(lane) => Arg::dword(lane % out.function.wave_size.lanes()),
        None => out.first_lane(lane),
    };
    let operands = [out.register(result), out.register(value), lane];
    out.emit(v_readlane_b32, &operands);
}

/// Copies a dword to the file of `result`. Within one file, the two share a register.
pub fn change_file(out: &mut Emitter, result: Value, arg: Value) {
    if out.context.is_scalar(result) {
        let register = out.first_lane(arg);
        out.assign(result, register);
    } else if out.context.is_scalar(arg) {
        let operands = [out.register(result), out.operand(arg)];
        out.emit(v_mov_b32, &operands);
    } else {
        let register = out.register(arg);
        out.assign(result, register);
    }
}

pub fn enter_whole_wave(out: &mut Emitter, was_active: Value) {
    out.set_whole_wave(true);
    let mask = out.register(was_active);
    out.push(mir::Inst::pseudo(mir::Op::EnterWholeWave, 1, &[mask]).ordered());
}

pub fn leave_whole_wave(out: &mut Emitter, was_active: Value) {
    out.set_whole_wave(false);
    let mask = out.register(was_active);
    out.push(mir::Inst::pseudo(mir::Op::LeaveWholeWave, 0, &[mask]).ordered());
}
