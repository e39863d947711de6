//! Transposing reads of LDS, and loads from global memory into it.

use wavelift_abi::CachePolicy;
use wavelift_ir::Align;
use wavelift_ir::Intrinsic::*;
use wavelift_isa::Opcode::{self, *};
use wavelift_isa::{self as isa, Event, Format};
use wavelift_lir::{Access, Op, Space, Stability, Value, Words};

use super::call::Call;
use crate::emitter::Emitter;
use crate::error::Error;
use crate::operations::address_space::space_of;

pub fn translate(out: &mut Emitter, call: &Call) -> Result<Words, Error> {
    match call.intrinsic {
        ReadTransposed4 => return read_transposed(out, call, ds_read_b64_tr_b4),
        ReadTransposed6 => return read_transposed(out, call, ds_read_b96_tr_b6),
        ReadTransposed8 => return read_transposed(out, call, ds_read_b64_tr_b8),
        ReadTransposed16 => return read_transposed(out, call, ds_read_b64_tr_b16),
        LoadToLds | GlobalLoadLds | RawLoadLds | StructLoadLds => load_into_lds(out, call, false)?,
        AsyncLoadToLds | AsyncGlobalLoadLds | AsyncRawLoadLds | AsyncStructLoadLds => load_into_lds(out, call, true)?,
        // Marks are not counted, so a wait is for all the loads that have been issued.
        AsyncMark => {}
        WaitAsyncMark => out.memory().wait_for([Event::VectorLoad]),
        _ => return Err(call.refuse_unknown(out)),
    }
    Ok(Words::new())
}

fn read_transposed(out: &mut Emitter, call: &Call, opcode: Opcode) -> Result<Words, Error> {
    let Some(isa::Memory { bytes, transposed_bits: Some(bits), .. }) = call.require(out, opcode)?.row().memory else {
        return Err(call.refuse_unknown(out));
    };
    if out.types.bits(call.result) != 8 * u32::from(bytes) {
        return Err(call.refuse_type(out, call.result));
    }
    let mut access = Access::new(Space::Lds, bytes, Align::covering(bytes.next_power_of_two().into()));
    let pointer = call.get(out, 0)?;
    let [base, _] = out.builder.split_address(&mut access, &pointer);
    let packed = out.builder.push_for_results(Op::LoadTransposed(access, bits), &[base]);
    Ok(out.unpack(&packed, call.result))
}

fn load_into_lds(out: &mut Emitter, call: &Call, is_async: bool) -> Result<(), Error> {
    let last = call.operands.len() - 1;
    let policy = call.immediate(last);
    let Some((cache_policy, is_volatile)) = CachePolicy::from_argument(policy, out.builder.processor) else {
        return Err(call.refuse(out, format_args!("with the cache policy {policy:#x}")));
    };
    let offset = call.immediate(last - 1);
    let Source { space, mut words, is_indexed } = source(out, call, offset)?;
    let bytes = supported_size(out, call, space)?;
    let access = Access {
        is_indexed,
        stability: Stability::Ordered,
        cache_policy,
        ..Access::new(space, bytes, Align::covering(bytes.min(4).into()))
    };
    let destination = call.get(out, 1)?[0];
    let destination = out.builder.add(destination, offset);
    words.extend(out.builder.first_lane_of(&[destination]));
    out.builder.push(Op::LoadIntoLds { access, is_async }, &words);
    if is_volatile {
        out.memory().wait_for([Event::VectorLoad]);
    }
    Ok(())
}

/// The address that a load into LDS reads, as an [`Access`] takes it.
struct Source {
    space: Space,
    words: Words,
    is_indexed: bool,
}

fn source(out: &mut Emitter, call: &Call, offset: u32) -> Result<Source, Error> {
    let pointer = call.get(out, 0)?;
    let buffer_operands = call.get_dwords(out, &call.operands[3..call.operands.len() - 2])?;
    let (resource, index, lane_offset, scalar_offset) = match buffer_operands[..] {
        [lane_offset, scalar_offset] => (&pointer[..], None, lane_offset, scalar_offset),
        [index, lane_offset, scalar_offset] => (&pointer[..], Some(index), lane_offset, scalar_offset),
        _ => match space_of(out, call.type_of(0))? {
            Space::Buffer => (&pointer[1..], None, pointer[0], Value::ZERO),
            Space::Global => {
                let address = out.builder.offset64([pointer[0], pointer[1]], offset.cast_signed().into());
                return Ok(Source { space: Space::Global, words: Words::from_slice(&address), is_indexed: false });
            }
            _ => return Err(call.refuse(out, "from outside global memory")),
        },
    };
    let mut words = Words::new();
    words.push(out.builder.add(lane_offset, offset));
    words.extend_from_slice(resource);
    words.push(out.builder.prefer_scalar(scalar_offset));
    words.extend(index);
    Ok(Source { space: Space::Buffer, words, is_indexed: index.is_some() })
}

/// The bytes for each lane, if the processor can load so many.
fn supported_size(out: &Emitter, call: &Call, space: Space) -> Result<u8, Error> {
    let format = if space == Space::Buffer { Format::Mubuf } else { Format::Global };
    let has_instruction = |&bytes: &u8| {
        let memory = isa::Memory { is_into_lds: true, ..isa::Memory::new(isa::Access::Load, bytes) };
        out.builder.processor.memory_opcodes(format, memory).next().is_some()
    };
    let size = call.immediate(2);
    let bytes = u8::try_from(size).ok().filter(has_instruction);
    bytes.ok_or_else(|| call.refuse_lacking(out, format_args!("a load of {size} bytes into LDS")))
}
