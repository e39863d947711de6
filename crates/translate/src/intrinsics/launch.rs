//! What the dispatch tells a kernel. The ABI knows where most of it is.

use smallvec::smallvec;
use wavelift_ir::Intrinsic::*;
use wavelift_isa::Feature;
use wavelift_lir::{Op, Space, Words};

use super::call::Call;
use crate::emitter::Emitter;
use crate::error::Error;
use crate::operations::address_space::aperture;
use crate::operations::inputs::launch_value;

pub fn translate(out: &mut Emitter, call: &Call) -> Result<Words, Error> {
    let source = out.context.interface.source(out.context.target, call.intrinsic);
    if let Some(source) = source.map_err(|error| Error::of_abi(out.position(), error))? {
        return Ok(launch_value(out, source));
    }
    let word = match call.intrinsic {
        WavefrontSize => out.builder.constant(out.wave_size()),
        WaveId if out.builder.processor.has(Feature::ArchitectedWorkGroupIds) => out.builder.op(Op::WaveId, &[]),
        WaveId => return Err(call.refuse_lacking(out, "a register with that number")),
        GroupStaticSize if out.context.interface.is_callable() => {
            return Err(call.refuse(out, "in a function that is not inlined"));
        }
        GroupStaticSize => out.builder.op(Op::StaticLdsSize, &[]),
        IsShared | IsPrivate => {
            let aperture = aperture(out, if call.intrinsic == IsShared { Space::Lds } else { Space::Private })?;
            let pointer = call.get(out, 0)?;
            out.builder.equal(pointer[1], aperture)
        }
        _ => return Err(call.refuse_unknown(out)),
    };
    Ok(smallvec![word])
}
