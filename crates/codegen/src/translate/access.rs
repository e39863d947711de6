//! Loads, stores and atomic operations on values of any type.

use smallvec::smallvec;
use wavelift_ir::{
    self as ir, AddressSpace, Align, AtomicOp, Flags, Instruction, Operand, Ordering, ParamFlags, Type, ValueDef,
};
use wavelift_isa::{Atomic, Feature, Opcode};

use super::Translator;
use crate::Error;
use crate::expand::{Float, FloatOp, Floats, Memory, Overflowing, Pointer, Synchronisation, Update, Words};
use crate::lir::Sign::{Signed, Unsigned};
use crate::lir::{Builder, Op, Relation, Space, Stability, Value};

impl Translator<'_> {
    pub(super) fn pointer(&mut self, operand: Operand, align: Align, flags: Flags) -> Result<Pointer, Error> {
        let ty = self.type_of(operand);
        let stability = if flags.contains(Flags::VOLATILE) {
            Stability::Ordered
        } else if flags.contains(Flags::INVARIANT)
            || self.address_space(ty) == AddressSpace::CONSTANT
            || self.is_read_only(operand)
        {
            Stability::Invariant
        } else if flags.contains(Flags::NOCLOBBER) && self.callers.is_empty() {
            Stability::Unwritten
        } else {
            Stability::Plain
        };
        let pointer = Pointer::new(self.space(ty)?, &self.get(operand)?, align);
        let is_shared = matches!(pointer.space, Space::Global) || stability == Stability::Ordered;
        Ok(Pointer {
            stability: if is_shared { stability } else { Stability::Plain },
            is_nontemporal: flags.contains(Flags::NONTEMPORAL) && stability != Stability::Ordered,
            ..pointer
        })
    }

    /// Whether the pointer comes from a kernel's argument through which alone its memory is reached, and only read.
    fn is_read_only(&self, mut pointer: Operand) -> bool {
        let function = self.frame.function;
        for _ in 0..8 {
            let Operand::Value(value) = pointer else { break };
            match function.value_def(value) {
                ValueDef::Result(inst) if let ir::Op::GetElementPtr { base, .. } = function[inst].op => pointer = base,
                ValueDef::Param(ir::Block::ENTRY) if self.callers.is_empty() => {
                    let mut params = function.block_params(ir::Block::ENTRY).iter().zip(&function.params);
                    return params.any(|(&own, param)| {
                        own == value && param.flags.contains(ParamFlags::NOALIAS | ParamFlags::READONLY)
                    });
                }
                _ => break,
            }
        }
        false
    }

    fn checked_size(&mut self, ty: Type) -> Result<u32, Error> {
        let size = self.module.types.store_size(ty);
        self.spend(size as usize / 4)?;
        Ok(size as u32)
    }

    pub(super) fn load(&mut self, pointer: Pointer, ty: Type) -> Result<Words, Error> {
        let mut words = Words::new();
        for (leaf, offset) in self.leaves(ty) {
            let size = self.checked_size(leaf)?;
            let packed = self.memory().load(pointer.plus(offset as u32), size);
            words.extend(self.unpack(&packed, leaf));
        }
        Ok(words)
    }

    fn store(&mut self, pointer: Pointer, mut words: &[Value], ty: Type) -> Result<(), Error> {
        for (leaf, offset) in self.leaves(ty) {
            let (own, rest) = words.split_at(self.word_count(leaf));
            words = rest;
            let (mut packed, size, bits) =
                (self.pack(own, leaf), self.checked_size(leaf)?, self.module.types.bits(leaf));
            if !bits.is_multiple_of(8) {
                packed = self.builder.normalise(Unsigned, &packed, bits);
            }
            self.memory().store(pointer.plus(offset as u32), &packed, size);
        }
        Ok(())
    }

    /// The pointer and the size of an atomic access.
    fn atomic_pointer(&mut self, pointer: Operand, align: Align, ty: Type) -> Result<(Pointer, u32), Error> {
        let (bits, bytes) = (self.module.types.bits(ty), self.module.types.store_size(ty));
        if !matches!(bits, 8 | 16 | 32 | 64) {
            return Err(self.unsupported(format_args!("an atomic operation on {bits} bits")));
        } else if align.bytes() < bytes {
            return Err(self.unsupported("an atomic operation that is aligned below its size"));
        }
        Ok((Pointer { stability: Stability::Plain, ..self.pointer(pointer, align, Flags::empty())? }, bytes as u32))
    }

    /// Makes an atomic access that gives `dwords` words. One of 8 bytes does not work on the stack, so a flat pointer
    /// that may lead there is tested first.
    fn atomically(
        &mut self,
        pointer: Pointer,
        [bytes, dwords]: [u32; 2],
        access: impl Fn(&mut Memory, Pointer) -> Words,
    ) -> Result<Words, Error> {
        let (pointer, target) = (self.memory().resolve(pointer), self.context.target);
        let has_stack = self.builder.function.objects.values().any(|object| object.space == Space::Private);
        if pointer.space != Space::Flat || bytes < 8 || !has_stack || !target.processor.has(Feature::Flat) {
            return Ok(access(&mut self.memory(), pointer));
        }
        let (aperture, address) =
            (self.aperture(Space::Private)?, self.builder.offset64(pointer.base, pointer.offset.into()));
        let is_private = self.builder.equal(address[1], aperture);
        let is_shared = self.builder.not(is_private);
        let sides = [(is_private, Pointer::new(Space::Private, &address[..1], pointer.align)), (is_shared, pointer)];
        let results = sides.into_iter().fold(vec![Value::ZERO; dwords as usize], |otherwise, (applies, pointer)| {
            self.builder
                .when(applies, &otherwise, |builder| access(&mut Memory { builder, target }, pointer).into_vec())
        });
        Ok(results.into())
    }

    fn get_packed(&mut self, operand: Operand) -> Result<Words, Error> {
        let words = self.get(operand)?;
        Ok(self.pack(&words, self.type_of(operand)))
    }

    /// `ty` is the result's.
    pub(super) fn access(&mut self, instruction: &Instruction, ty: Type) -> Result<Words, Error> {
        match instruction.op {
            ir::Op::Load { pointer, align, atomic: None } => {
                let pointer = self.pointer(pointer, align, instruction.flags)?;
                return self.load(pointer, ty);
            }
            ir::Op::Load { pointer, align, atomic: Some(sync) } => {
                let (pointer, bytes) = self.atomic_pointer(pointer, align, ty)?;
                let packed =
                    self.atomically(pointer, [bytes, 2], |memory, pointer| memory.atomic_load(pointer, bytes, sync))?;
                return Ok(self.unpack(&packed, ty));
            }
            ir::Op::Store { pointer, value, align, atomic: None } => {
                let (pointer, words) = (self.destination(pointer, align, instruction.flags)?, self.get(value)?);
                self.store(pointer, &words, self.type_of(value))?;
            }
            ir::Op::Store { pointer, value, align, atomic: Some(sync) } => {
                let ((pointer, bytes), packed) =
                    (self.atomic_pointer(pointer, align, self.type_of(value))?, self.get_packed(value)?);
                return self.atomically(pointer, [bytes, 0], |memory, pointer| {
                    memory.atomic_store(pointer, &packed, bytes, sync);
                    Words::new()
                });
            }
            ir::Op::AtomicRmw { op, pointer, value, align, atomic } => {
                return self.read_modify_write(op, [pointer, value], align, atomic, instruction.flags);
            }
            ir::Op::CmpXchg { pointer, expected, new, align, atomic, failure } => {
                // One instruction serves both outcomes, so it takes the stronger ordering of each kind.
                let ordering = match (atomic.ordering, failure) {
                    (_, Ordering::SeqCst) => Ordering::SeqCst,
                    (Ordering::Monotonic, Ordering::Acquire) => Ordering::Acquire,
                    (Ordering::Release, Ordering::Acquire) => Ordering::AcqRel,
                    (success, _) => success,
                };
                return self.compare_exchange(pointer, [expected, new], align, Synchronisation { ordering, ..atomic });
            }
            _ => {}
        }
        Ok(Words::new())
    }

    /// A pointer to store through.
    pub(super) fn destination(&mut self, operand: Operand, align: Align, flags: Flags) -> Result<Pointer, Error> {
        let pointer = self.pointer(operand, align, flags)?;
        Ok(Pointer { stability: pointer.stability.max(Stability::Plain), ..pointer })
    }

    fn compare_exchange(
        &mut self,
        pointer: Operand,
        [expected, new]: [Operand; 2],
        align: Align,
        sync: Synchronisation,
    ) -> Result<Words, Error> {
        let (pointer, bytes) = self.atomic_pointer(pointer, align, self.type_of(new))?;
        let (expected, new) = (self.get_packed(expected)?, self.get_packed(new)?);
        let matches =
            |builder: &mut Builder, old: &[Value]| builder.compare_integers(Relation::Equal, old, &expected, 8 * bytes);
        let compute = |builder: &mut Builder, old: &[Value]| {
            let matches = matches(builder, old);
            builder.select_words(matches, &new, old)
        };
        let data = [&new[..], &expected].concat();
        let update = Update { bytes, native: Some((Atomic::CompareSwap, &data)), compute: &compute };
        let mut words =
            self.atomically(pointer, [bytes, 2], |memory, pointer| memory.atomic_update(pointer, &update, sync))?;
        words.push(matches(&mut self.builder, &words));
        Ok(words)
    }

    fn read_modify_write(
        &mut self,
        op: AtomicOp,
        [pointer, value]: [Operand; 2],
        align: Align,
        sync: Synchronisation,
        flags: Flags,
    ) -> Result<Words, Error> {
        let ty = self.type_of(value);
        let ((pointer, bytes), data) = (self.atomic_pointer(pointer, align, ty)?, self.get_packed(value)?);
        let (format, mode, width, lanes) =
            (self.format(ty), self.context.interface.float_mode, self.width(ty), self.lane_count(ty));
        let compute = |builder: &mut Builder, old: &[Value]| {
            if !op.is_float() {
                return update_integer(builder, op, old, &data, 8 * bytes);
            }
            let (old, data) = (builder.unpack(old, width, lanes as u32), builder.unpack(&data, width, lanes as u32));
            let mut floats = Floats { builder, format, mode };
            let pairs = old.chunks(format.dwords()).zip(data.chunks(format.dwords()));
            let new: Words = pairs.flat_map(|(old, data)| update_float(&mut floats, op, old, data)).collect();
            builder.pack(&new, width)
        };
        let adds_in_lds = pointer.space == Space::Lds
            && (format, lanes) == (Float::Single, 1)
            && self.builder.processor.supports(Opcode::ds_add_f32);
        // Fine-grained memory across PCIe takes only exchanges, additions and compare-and-swap.
        let is_near = self.memory().resolve(pointer).space == Space::Lds
            || flags.intersects(Flags::NO_REMOTE_MEMORY | Flags::NO_FINE_GRAINED_MEMORY);
        let native = match op {
            AtomicOp::Xchg => Some(Atomic::Swap),
            AtomicOp::Add => Some(Atomic::Add),
            _ if !is_near => None,
            AtomicOp::Sub => Some(Atomic::Sub),
            AtomicOp::And => Some(Atomic::And),
            AtomicOp::Or => Some(Atomic::Or),
            AtomicOp::Xor => Some(Atomic::Xor),
            AtomicOp::Max => Some(Atomic::SignedMax),
            AtomicOp::Min => Some(Atomic::SignedMin),
            AtomicOp::UMax => Some(Atomic::UnsignedMax),
            AtomicOp::UMin => Some(Atomic::UnsignedMin),
            AtomicOp::UIncWrap => Some(Atomic::Inc),
            AtomicOp::UDecWrap => Some(Atomic::Dec),
            AtomicOp::FAdd if adds_in_lds => Some(Atomic::FloatAdd),
            _ => None,
        };
        let update = Update { bytes, native: native.map(|operation| (operation, &data[..])), compute: &compute };
        let old =
            self.atomically(pointer, [bytes, 2], |memory, pointer| memory.atomic_update(pointer, &update, sync))?;
        Ok(self.unpack(&old, ty))
    }
}

fn update_float(floats: &mut Floats, op: AtomicOp, old: &[Value], data: &[Value]) -> Words {
    match op {
        AtomicOp::FAdd => floats.add(old, data),
        AtomicOp::FSub => floats.sub(old, data),
        AtomicOp::FMax => floats.apply(FloatOp::Max, &[old, data]),
        AtomicOp::FMin => floats.apply(FloatOp::Min, &[old, data]),
        AtomicOp::FMaximum => floats.extremum_or_nan(FloatOp::Max, old, data),
        _ => floats.extremum_or_nan(FloatOp::Min, old, data),
    }
}

fn update_integer(builder: &mut Builder, op: AtomicOp, old: &[Value], data: &[Value], width: u32) -> Words {
    let (zero, one): (Words, _) = (smallvec![Value::ZERO; old.len()], builder.constant_words(1, old.len()));
    match op {
        AtomicOp::Add => builder.add_words(old, data),
        AtomicOp::Sub => builder.sub_words(old, data),
        AtomicOp::And => builder.bitwise(Op::And, old, data),
        AtomicOp::Or => builder.bitwise(Op::Or, old, data),
        AtomicOp::Xor => builder.bitwise(Op::Xor, old, data),
        AtomicOp::Max => builder.extremum(Op::Max(Signed), old, data, width),
        AtomicOp::Min => builder.extremum(Op::Min(Signed), old, data, width),
        AtomicOp::UMax => builder.extremum(Op::Max(Unsigned), old, data, width),
        AtomicOp::UMin => builder.extremum(Op::Min(Unsigned), old, data, width),
        AtomicOp::USubSat => builder.saturating(Overflowing::Sub, Unsigned, old, data, width),
        AtomicOp::Nand => {
            let both = builder.bitwise(Op::And, old, data);
            builder.not_words(&both)
        }
        AtomicOp::UIncWrap => {
            let (wraps, more) =
                (builder.compare_integers(Relation::AtLeast(Unsigned), old, data, width), builder.add_words(old, &one));
            builder.select_words(wraps, &zero, &more)
        }
        // Zero less one is the highest value, so the minimum covers both reasons to wrap.
        AtomicOp::UDecWrap => {
            let less = builder.sub_words(old, &one);
            builder.extremum(Op::Min(Unsigned), &less, data, width)
        }
        AtomicOp::USubCond => {
            let (less, borrows) = builder.overflowing(Overflowing::Sub, Unsigned, old, data, width);
            builder.select_words(borrows, old, &less)
        }
        _ => Words::from_slice(data),
    }
}
