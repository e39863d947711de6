//! `llvm.readcyclecounter` and `llvm.readsteadycounter`, from whichever clocks the processor has.

use smallvec::smallvec;
use wavelift_ir::Intrinsic::ReadCycleCounter;
use wavelift_isa::Opcode::{s_getreg_b32, s_memrealtime, s_memtime, s_sendmsg_rtn_b64};
use wavelift_isa::{Generation, HardwareField, HardwareRegister, Message};
use wavelift_lir::{Builder, Value, Words};

use super::call::Call;
use super::control::run_once_for_wave;
use crate::emitter::Emitter;
use crate::error::Error;

pub fn translate(out: &mut Emitter, call: &Call) -> Result<Words, Error> {
    Ok(if call.intrinsic == ReadCycleCounter { cycles(&mut out.builder) } else { real_time(&mut out.builder) })
}

fn cycles(builder: &mut Builder) -> Words {
    if builder.processor.supports(s_memtime) {
        return run_once_for_wave(builder, s_memtime, 0, &[]);
    }
    if builder.processor.generation < Generation::Gfx12 {
        let count = read(builder, HardwareRegister::SHADER_CYCLES, HardwareRegister::SHADER_CYCLES_BITS);
        return smallvec![count, Value::ZERO];
    }
    // If the low half wraps between the reads, the moment at which it did is the time.
    let earlier_high = read(builder, HardwareRegister::SHADER_CYCLES_HI, 32);
    let low = read(builder, HardwareRegister::SHADER_CYCLES, 32);
    let high = read(builder, HardwareRegister::SHADER_CYCLES_HI, 32);
    let is_consistent = builder.equal(earlier_high, high);
    smallvec![builder.select(is_consistent, low, 0), high]
}

fn read(builder: &mut Builder, register: HardwareRegister, bits: u16) -> Value {
    run_once_for_wave(builder, s_getreg_b32, HardwareField::new(register, 0, bits).0, &[])[0]
}

fn real_time(builder: &mut Builder) -> Words {
    if builder.processor.supports(s_memrealtime) {
        run_once_for_wave(builder, s_memrealtime, 0, &[])
    } else if builder.processor.supports(s_sendmsg_rtn_b64) {
        run_once_for_wave(builder, s_sendmsg_rtn_b64, Message::GET_REALTIME, &[])
    } else {
        // LLVM defines it as zero where there is no such clock.
        smallvec![Value::ZERO; 2]
    }
}
