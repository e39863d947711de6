//! What the launch gives a wave, in registers or in constant memory.

use smallvec::smallvec;
use wavelift_abi::{Input, Source};
use wavelift_ir::Align;
use wavelift_lir::{Op, Space, Stability, Words};

use crate::emitter::Emitter;
use crate::expand::memory::{self, Pointer};

/// Constant memory at an offset from an input.
pub fn input_pointer(out: &mut Emitter, input: Input, offset: u32) -> Pointer {
    let base = out.builder.op64(Op::Input(input), &[]);
    let pointer = Pointer::new(Space::Global, &base, Align::covering(4)).plus(offset);
    Pointer { stability: Stability::Invariant, ..pointer }
}

pub fn launch_value(out: &mut Emitter, source: Source) -> Words {
    match source {
        Source::Input(input) if let Some(dimension) = Input::WORK_ITEM_IDS.iter().position(|&id| id == input) => {
            let max = out.context.interface.work_group.max_id(dimension) as u16;
            smallvec![out.builder.op(Op::WorkItemId { dimension: dimension as u8, max }, &[])]
        }
        Source::Input(input) => Words::from_slice(&out.builder.op64(Op::Input(input), &[])[..input.dwords().into()]),
        Source::KernargAddress(offset) => {
            let base = out.builder.op64(Op::Input(Input::KernargPtr), &[]);
            Words::from_slice(&out.builder.offset64(base, offset.into()))
        }
        Source::KernargWord(offset) => {
            let pointer = input_pointer(out, Input::KernargPtr, offset);
            memory::load(&mut out.memory(), pointer, 4)
        }
    }
}
