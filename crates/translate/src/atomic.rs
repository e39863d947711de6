//! Atomic loads, stores and updates, and the choice between the hardware's operation and compare-and-swap.

use smallvec::{SmallVec, smallvec};
use wavelift_abi::GlobalAccess;
use wavelift_ir::{self as ir, Align, AtomicOp, Flags, Operand, Ordering, Scope, Type};
use wavelift_isa::{self as isa, Atomic, Feature, Format};

use super::Translator;
use crate::Error;
use crate::expand::{Float, FloatOp, Floats, Memory, Overflowing, Pointer, Synchronisation, Update, Words};
use wavelift_lir::Sign::{Signed, Unsigned};
use wavelift_lir::{Builder, Op, Relation, Space, Stability, Value};

/// What decides whether an update can be left to the hardware.
#[derive(Clone, Copy)]
struct Request {
    inst: ir::Inst,
    operation: Atomic,
    bytes: u8,
    scope: Scope,
}

impl Translator<'_> {
    pub(super) fn atomic(&mut self, inst: ir::Inst) -> Result<Words, Error> {
        match self.frame.function[inst].op {
            ir::Op::Load { pointer, align, atomic: Some(sync) } => {
                let ty = self.frame.function.result_type(inst);
                let (pointer, bytes) = self.atomic_pointer(pointer, align, ty)?;
                let packed = self.atomically(pointer, [bytes, bytes.div_ceil(4)], false, |memory, pointer| {
                    memory.atomic_load(pointer, bytes, sync)
                })?;
                Ok(self.unpack(&packed, ty))
            }
            ir::Op::Store { pointer, value, align, atomic: Some(sync) } => {
                let (pointer, bytes) = self.atomic_pointer(pointer, align, self.type_of(value))?;
                let packed = self.get_packed(value)?;
                self.atomically(pointer, [bytes, 0], false, |memory, pointer| {
                    memory.atomic_store(pointer, &packed, bytes, sync);
                    Words::new()
                })
            }
            ir::Op::AtomicRmw { op, pointer, value, align, atomic } => {
                self.read_modify_write(inst, op, [pointer, value], align, atomic)
            }
            ir::Op::CmpXchg { pointer, expected, new, align, atomic, failure } => {
                // One instruction serves both outcomes, so it takes the stronger ordering of each kind.
                let ordering = match (atomic.ordering, failure) {
                    (_, Ordering::SeqCst) => Ordering::SeqCst,
                    (Ordering::Monotonic, Ordering::Acquire) => Ordering::Acquire,
                    (Ordering::Release, Ordering::Acquire) => Ordering::AcqRel,
                    (success, _) => success,
                };
                self.compare_exchange(pointer, [expected, new], align, Synchronisation { ordering, ..atomic })
            }
            _ => Ok(Words::new()),
        }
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
    /// that may lead there is tested first. With `needs_space`, it is tested for every memory that it may lead to.
    fn atomically(
        &mut self,
        pointer: Pointer,
        [bytes, dwords]: [u32; 2],
        needs_space: bool,
        access: impl Fn(&mut Memory, Pointer) -> Words,
    ) -> Result<Words, Error> {
        let (pointer, target) = (self.memory().resolve(pointer), self.context.target);
        let has_stack = || self.builder.function.objects.values().any(|object| object.space == Space::Private);
        let mut tested = SmallVec::<[Space; 2]>::new();
        if pointer.space == Space::Flat && target.processor.has(Feature::Flat) {
            tested.extend(((needs_space || bytes == 8) && has_stack()).then_some(Space::Private));
            tested.extend(needs_space.then_some(Space::Lds));
        }
        if tested.is_empty() {
            return Ok(access(&mut self.memory(), pointer));
        }
        let address = self.builder.offset64(pointer.base, pointer.offset.into());
        let (mut results, mut is_elsewhere) = (vec![Value::ZERO; dwords as usize], Value::TRUE);
        let mut side = |builder: &mut Builder, applies, pointer| {
            results =
                builder.when(applies, &results, |builder| access(&mut Memory { builder, target }, pointer).into_vec());
        };
        for space in tested {
            let aperture = self.aperture(space)?;
            let is_inside = self.builder.equal(address[1], aperture);
            let is_outside = self.builder.not(is_inside);
            is_elsewhere = self.builder.and(is_elsewhere, is_outside);
            side(&mut self.builder, is_inside, Pointer::new(space, &address[..1], pointer.align));
        }
        side(
            &mut self.builder,
            is_elsewhere,
            if needs_space { Pointer { space: Space::Global, ..pointer } } else { pointer },
        );
        Ok(results.into())
    }

    pub(super) fn get_packed(&mut self, operand: Operand) -> Result<Words, Error> {
        let words = self.get(operand)?;
        Ok(self.pack(&words, self.type_of(operand)))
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
        let compute = |builder: &mut Builder, old: &[Value], data: &[Value]| {
            let (new, expected) = data.split_at(old.len());
            let matches = builder.compare_integers(Relation::Equal, old, expected, 8 * bytes);
            builder.select_words(matches, new, old)
        };
        let data = [&new[..], &expected].concat();
        let update = Update { bytes, data: &data, native: Some(Atomic::CompareSwap), compute: &compute };
        let mut words = self.atomically(pointer, [bytes, bytes.div_ceil(4)], false, |memory, pointer| {
            memory.atomic_update(pointer, update, sync)
        })?;
        words.push(self.builder.compare_integers(Relation::Equal, &words, &expected, 8 * bytes));
        Ok(words)
    }

    fn read_modify_write(
        &mut self,
        inst: ir::Inst,
        op: AtomicOp,
        [pointer, value]: [Operand; 2],
        align: Align,
        sync: Synchronisation,
    ) -> Result<Words, Error> {
        let ty = self.type_of(value);
        let ((pointer, bytes), data) = (self.atomic_pointer(pointer, align, ty)?, self.get_packed(value)?);
        let (format, mode, width, lanes) =
            (self.format(ty), self.context.interface.float_mode, self.width(ty), self.lane_count(ty));
        let compute = |builder: &mut Builder, old: &[Value], data: &[Value]| {
            if !op.is_float() {
                return update_integer(builder, op, old, data, 8 * bytes);
            }
            let (old, data) = (builder.unpack(old, width, lanes as u32), builder.unpack(data, width, lanes as u32));
            let mut floats = Floats { builder, format, mode };
            let pairs = old.chunks(format.dwords()).zip(data.chunks(format.dwords()));
            let new: Words = pairs.flat_map(|(old, data)| update_float(&mut floats, op, old, data)).collect();
            builder.pack(&new, width)
        };
        let operation = hardware_operation(op, format, lanes);
        let request =
            operation.map(|operation| Request { inst, operation, bytes: bytes as u8, scope: sync.sync.scope });
        let [in_lds, in_global, in_flat, in_buffer] = [Space::Lds, Space::Global, Space::Flat, Space::Buffer]
            .map(|space| operation.filter(|_| request.is_some_and(|request| self.is_native(request, space))));
        let needs_space = in_flat.is_none() && in_global.is_some() && in_lds.is_some();
        let old = self.atomically(pointer, [bytes, bytes.div_ceil(4)], needs_space, |memory, pointer| {
            let native = match pointer.space {
                Space::Lds => in_lds,
                Space::Global => in_global,
                Space::Flat | Space::Private => in_flat,
                Space::Buffer => in_buffer,
            };
            memory.atomic_update(pointer, Update { bytes, data: &data, native, compute: &compute }, sync)
        })?;
        Ok(self.unpack(&old, ty))
    }

    fn is_native(&mut self, request: Request, space: Space) -> bool {
        let Request { inst, operation, bytes, scope } = request;
        let (processor, flags) = (self.builder.processor, self.frame.function[inst].flags);
        let is_float =
            matches!(operation, Atomic::FloatAdd | Atomic::PackedHalfAdd | Atomic::FloatMin | Atomic::FloatMax);
        // Fine-grained memory across PCIe takes only exchanges, additions and compare-and-swap.
        let is_near = flags.contains(Flags::NO_REMOTE_MEMORY);
        let reaches = space == Space::Lds
            || flags.contains(Flags::NO_FINE_GRAINED_MEMORY)
            || processor.has(Feature::FineGrainedAtomics) && (is_near || scope != Scope::System)
            || !is_float && (is_near || matches!(operation, Atomic::Swap | Atomic::Add));
        if !(reaches && is_float) {
            return reaches;
        }
        let flushes = (operation, bytes) == (Atomic::FloatAdd, 4)
            && space != Space::Lds
            && processor.has(Feature::GlobalFloatAddFlushes);
        let denormals = self.context.interface.float_mode.denormals_32;
        if flushes
            && !(flags.contains(Flags::IGNORE_DENORMAL_MODE) || denormals.flush_inputs && denormals.flush_results)
        {
            return false;
        }
        let format = match (space, self.context.target.global_access()) {
            (Space::Lds, _) => Format::Ds,
            (Space::Buffer, _) => Format::Mubuf,
            (Space::Flat, _) if processor.has(Feature::Flat) => Format::Flat,
            (_, GlobalAccess::Flat) => Format::Flat,
            (_, GlobalAccess::Global) => Format::Global,
            (_, GlobalAccess::Addr64 { .. }) => Format::Mubuf,
        };
        let mut opcodes = processor.memory_opcodes(format, isa::Memory::new(isa::Access::Atomic(operation), bytes));
        opcodes.next().is_some_and(|opcode| processor.atomic_returns(opcode) || !self.is_used(inst))
    }

    pub(super) fn is_used(&self, inst: ir::Inst) -> bool {
        self.frame.function[inst].result.is_some_and(|result| self.frame.plan.use_count(result) > 0)
    }
}

/// The operation that some processor has for an update. The format and lanes matter only for floats.
fn hardware_operation(op: AtomicOp, format: Float, lanes: usize) -> Option<Atomic> {
    let is_one_wide_float = lanes == 1 && matches!(format, Float::Single | Float::Double);
    Some(match op {
        AtomicOp::Xchg => Atomic::Swap,
        AtomicOp::Add => Atomic::Add,
        AtomicOp::Sub => Atomic::Sub,
        AtomicOp::And => Atomic::And,
        AtomicOp::Or => Atomic::Or,
        AtomicOp::Xor => Atomic::Xor,
        AtomicOp::Max => Atomic::SignedMax,
        AtomicOp::Min => Atomic::SignedMin,
        AtomicOp::UMax => Atomic::UnsignedMax,
        AtomicOp::UMin => Atomic::UnsignedMin,
        AtomicOp::UIncWrap => Atomic::Inc,
        AtomicOp::UDecWrap => Atomic::Dec,
        AtomicOp::FAdd if (format, lanes) == (Float::Half, 2) => Atomic::PackedHalfAdd,
        AtomicOp::FAdd if is_one_wide_float => Atomic::FloatAdd,
        AtomicOp::FMin if is_one_wide_float => Atomic::FloatMin,
        AtomicOp::FMax if is_one_wide_float => Atomic::FloatMax,
        _ => return None,
    })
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
