//! Loads, stores and atomics. The instruction is looked up in the table by what it does.
//!
//! Assumes that the processor has an instruction for each access. No lookup falls back on a similar instruction.

use smallvec::SmallVec;
use wavelift_isa::{self as isa, Atomic, Format, Opcode, Processor};
use wavelift_lir::{Access, BufferKind, InstData, Space, Stability, Value};
use wavelift_mir::{self as mir, Arg, File};

use super::address::{self, Address};
use super::cache;
use crate::emitter::Emitter;

const NO_INSTRUCTION: &str = "only accesses that the hardware has reach selection";

/// The instruction for an access. `needs_result` matters only for an atomic in LDS.
fn find_opcode(
    processor: &Processor,
    kind: isa::Access,
    access: Access,
    address: &Address,
    needs_result: bool,
) -> Opcode {
    let bytes = if address.pair_stride.is_some() { access.bytes / 2 } else { access.bytes };
    let memory = isa::Memory {
        pair_stride: address.pair_stride,
        is_formatted: access.buffer_kind == BufferKind::Formatted,
        ..isa::Memory::new(kind, bytes)
    };
    let mut candidates = processor.memory_opcodes(address.format, memory);
    // In two cases, several rows describe the same access.
    let found = match (address.format, kind) {
        // Only the load through a resource checks the range.
        (Format::Smem, _) => {
            candidates.find(|opcode| opcode.row().reads_scalar_buffer() == (access.space == Space::Buffer))
        }
        // LDS atomics come with and without a result, except for the swap, which always has one.
        (Format::Ds, isa::Access::Atomic(operation)) => {
            let has_result = needs_result || operation == Atomic::Swap;
            candidates.find(|opcode| (opcode.row().result_count > 0) == has_result)
        }
        _ => candidates.next(),
    };
    found.expect(NO_INSTRUCTION)
}

/// Puts the operands in the format's order. `result` is absent for an instruction that has no such operand.
fn build(opcode: Opcode, access: Access, address: &Address, result: Option<Arg>, data: &[Arg]) -> mir::Inst {
    let mut args = SmallVec::<[Arg; 5]>::new();
    args.extend(result);
    match address.format {
        Format::Smem => args.extend([address.scalar, address.scalar_offset]),
        // One operand holds either the result or the data.
        Format::Mubuf => {
            args.extend_from_slice(data);
            args.extend([address.vector, address.scalar, address.scalar_offset]);
        }
        _ => {
            args.push(address.vector);
            args.extend_from_slice(data);
            args.push(address.scalar);
        }
    }
    mir::Inst {
        is_ordered: access.stability == Stability::Ordered,
        is_invariant: access.stability == Stability::Invariant,
        region: access.region,
        ..mir::Inst::new(opcode, &args).with(address.mods)
    }
}

pub fn load(out: &mut Emitter, data: InstData, access: Access, args: &[Value]) {
    let context = out.context;
    let result = out.define(data.results());
    let is_scalar = context.is_scalar(data.result(0));
    let address = if is_scalar { address::scalar(out, access, args) } else { address::vector(out, access, args, true) };
    let opcode = find_opcode(context.processor, isa::Access::Load, access, &address, true);
    let mut inst = build(opcode, access, &address, Some(result), &[]);
    if is_scalar {
        // A load that is replayed after a page fault reads its address again.
        inst.clobbers_early = context.target.xnack_may_be_on();
    }
    if access.bytes < 4 {
        out.narrow_loads.insert(data.result(0), out.insts.len());
    }
    out.push(inst);
}

pub fn load_transposed(out: &mut Emitter, data: InstData, access: Access, element_bits: u8, args: &[Value]) {
    let result = out.define(data.results());
    let address = address::vector(out, access, args, true);
    let memory =
        isa::Memory { transposed_bits: Some(element_bits), ..isa::Memory::new(isa::Access::Load, access.bytes) };
    let opcode = out.context.processor.memory_opcodes(address.format, memory).next().expect(NO_INSTRUCTION);
    out.push(build(opcode, access, &address, Some(result), &[]));
}

pub fn load_into_lds(out: &mut Emitter, access: Access, is_async: bool, args: &[Value]) {
    let (words, destination) = args.split_at(access.address_len());
    let mut address = address::vector(out, access, words, true);
    address.mods.is_async = is_async;
    let memory = isa::Memory { is_into_lds: true, ..isa::Memory::new(isa::Access::Load, access.bytes) };
    let opcode = out.context.processor.memory_opcodes(address.format, memory).next().expect(NO_INSTRUCTION);
    let mut inst = mir::Inst { op: mir::Op::WithM0(opcode), ..build(opcode, access, &address, None, &[]) };
    inst.args[opcode.row().operands().len()] = out.operand(destination[0]);
    out.push(inst);
}

/// Makes the load of `loaded` extend its sign and give `result`, if it has `width` bits and no other use.
pub fn try_extend_load(out: &mut Emitter, result: Value, loaded: Value, width: u8) -> bool {
    let Some(&position) = out.narrow_loads.get(&loaded).filter(|_| out.context.use_counts[loaded] == 1) else {
        return false;
    };
    let load = &mut out.insts[position];
    let Some(signed) = load.opcode().and_then(|opcode| sign_extending(out.context.processor, opcode, width)) else {
        return false;
    };
    load.op = mir::Op::Machine(signed);
    // `loaded` keeps the register too, as an operand that reads only the low bits may look through the extension.
    let register = out.register(loaded);
    out.assign(result, register);
    true
}

/// The signed form of a load, if it loads `width` bits.
fn sign_extending(processor: &Processor, load: Opcode, width: u8) -> Option<Opcode> {
    let row = load.row();
    let memory = row.memory.filter(|memory| 8 * memory.bytes == width)?;
    processor.memory_opcodes(row.format, isa::Memory { sign_extends: true, ..memory }).next()
}

pub fn store(out: &mut Emitter, access: Access, args: &[Value]) {
    let (words, stored) = args.split_at(access.address_len());
    let address = address::vector(out, access, words, false);
    let part_len = if address.pair_stride.is_some() { stored.len() / 2 } else { stored.len() };
    let data: SmallVec<[Arg; 2]> = stored.chunks(part_len).map(|part| out.tuple_in(File::Vector, part)).collect();
    let opcode = find_opcode(out.context.processor, isa::Access::Store, access, &address, false);
    out.push(build(opcode, access, &address, None, &data));
}

pub fn atomic(out: &mut Emitter, data: InstData, access: Access, operation: Atomic, args: &[Value]) {
    let context = out.context;
    let (words, sent) = args.split_at(access.address_len());
    let is_used = data.results().any(|result| context.use_counts[result] > 0);
    let mut address = address::vector(out, access, words, false);
    if address.format != Format::Ds {
        cache::make_atomic(&mut address.mods, context.target, access, operation, is_used);
    }
    let opcode = find_opcode(context.processor, isa::Access::Atomic(operation), access, &address, is_used);
    let inst = match address.format {
        Format::Ds => {
            let old = out.define(data.results());
            // Here the expected value of a compare-and-swap comes first.
            let parts = sent.rchunks(access.dwords().into());
            let sent: SmallVec<[Arg; 2]> = parts.map(|part| out.tuple_in(File::Vector, part)).collect();
            build(opcode, access, &address, (opcode.row().result_count > 0).then_some(old), &sent)
        }
        Format::Mubuf if is_used => {
            // The old value comes back in the registers that were sent.
            let old = out.define_padded(data.results(), sent.len() as u8);
            let sent = out.tuple_in(File::Vector, sent);
            build(opcode, access, &address, Some(old), &[]).tied_to(sent)
        }
        format => {
            let old = out.define(data.results());
            let sent = out.tuple_in(File::Vector, sent);
            let result = (format != Format::Mubuf).then_some(if is_used { old } else { Arg::Off });
            build(opcode, access, &address, result, &[sent])
        }
    };
    out.push(inst);
}
