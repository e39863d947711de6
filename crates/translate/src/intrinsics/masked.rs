//! Accesses of the elements that a mask chooses. Each element is a load or store of its own, under a branch.

use wavelift_ir::Intrinsic::{self, *};
use wavelift_ir::{Align, BinaryOp, Flags, Operand, Type};
use wavelift_lir::{Edge, Terminator, Value, Words};

use super::call::Call;
use super::integer;
use crate::emitter::Emitter;
use crate::error::Error;
use crate::expand::memory::Pointer;
use crate::operations::arithmetic::integer_binary;
use crate::operations::load_store::{load, store};
use crate::pointer_operand::{destination_pointer, plain_pointer, source_pointer};

/// The operands, which the intrinsics take in different orders.
struct Operands {
    /// One pointer, or a vector of them.
    pointer: Operand,
    align: Align,
    mask: Operand,
    /// What is stored, what a load gives for the elements that are off, or a histogram's amount.
    data: Operand,
}

pub fn translate(out: &mut Emitter, call: &Call) -> Result<Words, Error> {
    let is_load = matches!(call.intrinsic, MaskedLoad | Gather | ExpandLoad);
    let is_store = matches!(call.intrinsic, MaskedStore | Scatter | CompressStore);
    let operands = match *call.operands {
        [pointer, mask, data] if is_load => Operands { pointer, align: call.aligns[0], mask, data },
        [data, pointer, mask] if is_store => Operands { pointer, align: call.aligns[1], mask, data },
        [pointer, data, mask] => Operands { pointer, align: out.types.align(call.type_of(1)), mask, data },
        _ => return Err(call.refuse_unknown(out)),
    };
    let ty = out.types.scalar(call.frame.type_of(operands.data));
    let mask = call.frame.get(out, operands.mask)?;
    let data = call.frame.get_broadcast(out, operands.data, mask.len())?;
    let pointers = element_pointers(out, call, &operands, ty, &mask)?;

    let mut loaded = Words::new();
    for (index, element) in data.chunks(data.len() / mask.len()).enumerate() {
        let pointer = pointers[index];
        out.spend(1)?;
        if is_load {
            loaded.extend(when(out, mask[index], element, |out| load(out, pointer, ty))?);
        } else {
            when(out, mask[index], &[], |out| {
                let new =
                    if is_store { element.into() } else { new_bucket(out, call.intrinsic, pointer, element, ty)? };
                store(out, pointer, &new, ty)?;
                Ok(Words::new())
            })?;
        }
    }
    Ok(loaded)
}

/// Where each element of type `element` lies.
fn element_pointers(
    out: &mut Emitter,
    call: &Call,
    operands: &Operands,
    element: Type,
    mask: &[Value],
) -> Result<Vec<Pointer>, Error> {
    let Operands { pointer, align, .. } = *operands;
    let ty = call.frame.type_of(pointer);
    if out.types.vector_length(ty).is_some() {
        let words = call.frame.get(out, pointer)?;
        return words.chunks(words.len() / mask.len()).map(|address| plain_pointer(out, ty, address, align)).collect();
    }
    let first = match call.intrinsic {
        MaskedLoad | ExpandLoad => source_pointer(out, call.frame, pointer, align, Flags::empty())?,
        _ => destination_pointer(out, call.frame, pointer, align, Flags::empty())?,
    };
    if matches!(call.intrinsic, MaskedLoad | MaskedStore) {
        let bits = out.layout.width(element);
        if !bits.is_multiple_of(8) {
            return Err(call.refuse(out, "on elements that are not whole bytes"));
        }
        return Ok((0..mask.len() as u32).map(|index| first.plus(index * bits / 8)).collect());
    }
    // In an expanding load or a compressing store, only the chosen elements take room.
    let stride = out.types.alloc_size(element) as u32;
    let mut offset = Value::ZERO;
    let mut pointers = Vec::with_capacity(mask.len());
    for &is_chosen in mask {
        pointers.push(out.memory().advance(first, &[offset], stride));
        let step = out.builder.select(is_chosen, stride, 0);
        offset = out.builder.add(offset, step);
    }
    Ok(pointers)
}

/// The new value of a histogram's bucket.
fn new_bucket(
    out: &mut Emitter,
    intrinsic: Intrinsic,
    bucket: Pointer,
    amount: &[Value],
    ty: Type,
) -> Result<Words, Error> {
    let old = load(out, bucket, ty)?;
    let width = out.layout.width(ty);
    Ok(match intrinsic {
        HistogramAddSat => integer::combine(out, UAddSat, &old, amount, width),
        HistogramMax => integer::combine(out, UMax, &old, amount, width),
        HistogramMin => integer::combine(out, UMin, &old, amount, width),
        _ => integer_binary(&mut out.builder, BinaryOp::Add, &old, amount, width),
    })
}

/// Runs `body` only if the condition holds. Gives what it gives, or else `otherwise`.
fn when(
    out: &mut Emitter,
    condition: Value,
    otherwise: &[Value],
    body: impl FnOnce(&mut Emitter) -> Result<Words, Error>,
) -> Result<Words, Error> {
    let then = out.builder.function.new_block();
    let join = out.builder.block_like(otherwise);
    let skip = Edge { to: join, args: otherwise.to_vec() };
    out.builder.terminate(Terminator::Branch(condition, [Edge::plain(then), skip]));
    out.builder.block = then;
    let results = body(out)?;
    out.builder.jump(join, &results);
    Ok(out.builder.enter(join).into())
}
