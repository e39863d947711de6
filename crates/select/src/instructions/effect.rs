//! Instructions that the wave runs once, for their effect or to read its state. Assumes scalar arguments.

use smallvec::SmallVec;
use wavelift_abi::ScheduleHint;
use wavelift_isa::{self as isa, Format, Implicit, Opcode, Reg, Type, Waits};
use wavelift_lir::{CACHE_CONTROL_SCOPES, InstData, Value};
use wavelift_mir::{self as mir, Arg, File};

use super::cache;
use crate::emitter::Emitter;

pub fn select(out: &mut Emitter, data: InstData, opcode: Opcode, immediate: u16, args: &[Value]) {
    let row = opcode.row();
    if row.memory.is_some_and(|memory| memory.access == isa::Access::CacheControl) {
        let mods = cache::control_bits(out.context.target, opcode, CACHE_CONTROL_SCOPES[usize::from(immediate)]);
        out.push(mir::Inst::new(opcode, &[]).with(mods).ordered());
    } else if row.names_barrier {
        let barrier = Arg::dword(i32::from(Opcode::WORK_GROUP_BARRIER).cast_unsigned());
        out.push(mir::Inst::new(opcode, &[barrier]).ordered());
    } else if row.format == Format::Ds {
        // An LDS instruction gives its result to every lane.
        let vector = out.function.new_var(File::Vector).into();
        emit(out, opcode, Some(vector), immediate, args);
        let scalar = out.register(data.result(0));
        out.emit(Opcode::v_readfirstlane_b32, &[scalar, vector]);
    } else if opcode == Opcode::s_trap && !args.is_empty() {
        // The wave does not come back from a trap, so the queue's address may overwrite any register.
        let queue = out.tuple_in(File::Scalar, args);
        out.push(mir::Inst::new(Opcode::s_mov_b64, &[Arg::Reg(Reg::sgpr(0)), queue]).ordered());
        emit(out, opcode, None, immediate, &[]);
    } else {
        let result = (row.result_count > 0).then(|| out.define(data.results()));
        emit(out, opcode, result, immediate, args);
    }
}

fn emit(out: &mut Emitter, opcode: Opcode, result: Option<Arg>, immediate: u16, args: &[Value]) {
    let row = opcode.row();
    let mut operands = SmallVec::<[Arg; 3]>::new();
    operands.extend(result);
    if row.operands().iter().any(|info| info.ty == Type::Imm16) {
        operands.push(Arg::dword(immediate.into()));
    }
    let inst = match args {
        [] => mir::Inst::new(opcode, &operands),
        &[m0] if row.always_reads().contains(Implicit::M0) => {
            operands.push(out.operand(m0));
            mir::Inst::pseudo(mir::Op::WithM0(opcode), row.result_count, &operands)
        }
        _ => {
            operands.push(out.tuple_in(File::Scalar, args));
            mir::Inst::new(opcode, &operands)
        }
    };
    out.push(inst.ordered());
}

pub fn wait(out: &mut Emitter, counts: Waits) {
    out.push(mir::Inst::pseudo(mir::Op::Wait(counts), 0, &[]).ordered());
}

pub fn hint(out: &mut Emitter, hint: ScheduleHint) {
    out.push(mir::Inst::pseudo(mir::Op::Hint(hint), 0, &[]).ordered());
}

pub fn fence(out: &mut Emitter, kept_alive: Option<Value>) {
    let operand = kept_alive.map(|value| out.operand(value));
    out.push(mir::Inst::pseudo(mir::Op::Fence, 0, operand.as_slice()).ordered());
}
