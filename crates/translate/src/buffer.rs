//! The intrinsics that make a buffer resource, or access memory through one.

use wavelift_abi::CachePolicy;
use wavelift_ir::Intrinsic::{self, *};
use wavelift_ir::{AddressSpace, Align, Operand, Type};
use wavelift_isa::{self as isa, Atomic, Format};

use super::Translator;
use super::intrinsic::Call;
use crate::Error;
use crate::expand::{BufferPlace, Float, Pointer, Words, make_resource};
use wavelift_lir::{BufferKind, Sign, Space, Stability, Value};

fn atomic_operation(intrinsic: Intrinsic) -> Option<Atomic> {
    Some(match intrinsic {
        RawSwap | StructSwap => Atomic::Swap,
        RawCmpSwap | StructCmpSwap => Atomic::CompareSwap,
        RawAdd | StructAdd => Atomic::Add,
        RawSub | StructSub => Atomic::Sub,
        RawSMin | StructSMin => Atomic::SignedMin,
        RawUMin | StructUMin => Atomic::UnsignedMin,
        RawSMax | StructSMax => Atomic::SignedMax,
        RawUMax | StructUMax => Atomic::UnsignedMax,
        RawAnd | StructAnd => Atomic::And,
        RawOr | StructOr => Atomic::Or,
        RawXor | StructXor => Atomic::Xor,
        RawInc | StructInc => Atomic::Inc,
        RawDec | StructDec => Atomic::Dec,
        RawFAdd | StructFAdd => Atomic::FloatAdd,
        RawFMin | StructFMin => Atomic::FloatMin,
        RawFMax | StructFMax => Atomic::FloatMax,
        _ => return None,
    })
}

impl Translator<'_> {
    pub(super) fn buffer_intrinsic(&mut self, call: Call) -> Result<Words, Error> {
        match call.intrinsic {
            MakeResource => self.make_resource(call),
            _ if let Some(operation) = atomic_operation(call.intrinsic) => self.buffer_atomic(call, operation),
            RawStore | RawStoreFormat | StructStore | StructStoreFormat => {
                let ty = self.type_of(call.operands[0]);
                let place = self.buffer_place(call.intrinsic, &call.operands[1..], ty)?;
                let words = self.get(call.operands[0])?;
                let packed = self.pack_for_memory(&words, ty);
                let size = self.checked_size(ty)?;
                self.memory().store_buffer(place, &packed, size);
                Ok(Words::new())
            }
            _ => {
                let place = self.buffer_place(call.intrinsic, call.operands, call.result)?;
                let size = self.checked_size(call.result)?;
                let packed = self.memory().load_buffer(place, size);
                Ok(self.unpack(&packed, call.result))
            }
        }
    }

    fn make_resource(&mut self, call: Call) -> Result<Words, Error> {
        let &[base, stride, records, flags] = call.operands else {
            return Err(self.refuse_intrinsic(MakeResource, ""));
        };
        if !matches!(self.space(self.type_of(base))?, Space::Global | Space::Flat) {
            return Err(self.refuse_intrinsic(MakeResource, " with a base outside global memory"));
        }
        let base = self.get(base)?;
        let stride = self.get(stride)?[0];
        let width = self.width(self.type_of(records));
        let records = self.get(records)?;
        let records = self.resize(Sign::Unsigned, &records, width, 32)[0];
        let flags = self.get(flags)?[0];
        let mut words =
            Words::from_slice(&make_resource(&mut self.builder, [base[0], base[1]], stride, records, flags));
        if self.address_space(call.result) == AddressSpace::BUFFER_FAT_POINTER {
            words.insert(0, Value::ZERO);
        }
        Ok(words)
    }

    /// The place that these operands name, from the resource to the cache policy. `ty` is the type of the data.
    fn buffer_place(&mut self, intrinsic: Intrinsic, operands: &[Operand], ty: Type) -> Result<BufferPlace, Error> {
        let (address, policy) = operands.split_at(operands.len() - 1);
        let policy = self.immediate(policy[0]);
        let Some((cache_policy, is_volatile)) = CachePolicy::from_argument(policy) else {
            return Err(self.refuse_intrinsic(intrinsic, &format!(" with the cache policy {policy:#x}")));
        };
        let words = self.get_dwords(address)?;
        let (resource, offsets) = words.split_at(4);
        let (index, offset, scalar_offset) = match *offsets {
            [index, offset, scalar_offset] => (Some(index), offset, scalar_offset),
            [offset, scalar_offset] => (None, offset, scalar_offset),
            _ => (None, offsets[0], Value::ZERO),
        };
        let kind = match intrinsic {
            ScalarBufferLoad => BufferKind::Scalar,
            RawLoadFormat | RawStoreFormat | StructLoadFormat | StructStoreFormat => BufferKind::Formatted,
            _ => BufferKind::Bytes,
        };
        if kind == BufferKind::Formatted && (self.width(ty) != 32 || self.lane_count(ty) > 4) {
            return Err(self.refuse_overload(intrinsic, ty));
        }
        let stability = match kind {
            _ if is_volatile => Stability::Ordered,
            BufferKind::Scalar => Stability::Invariant,
            _ => Stability::Plain,
        };
        let pointer = self.buffer_pointer(offset, resource, Align::covering(4));
        Ok(BufferPlace {
            pointer: Pointer { stability, ..pointer },
            scalar_offset: self.builder.prefer_scalar(scalar_offset),
            index,
            kind,
            cache_policy,
            is_atomic: matches!(intrinsic, RawAtomicLoad | StructAtomicLoad) || atomic_operation(intrinsic).is_some(),
            is_aligned: true,
        })
    }

    /// The pointer for an access that is made here.
    pub(super) fn buffer_pointer(&mut self, offset: Value, resource: &[Value], align: Align) -> Pointer {
        let resource = resource.iter().map(|&word| self.builder.prefer_scalar(word));
        let words: Words = [offset].into_iter().chain(resource).collect();
        Pointer::new(Space::Buffer, &words, align)
    }

    fn buffer_atomic(&mut self, call: Call, mut operation: Atomic) -> Result<Words, Error> {
        let Call { intrinsic, result: ty, .. } = call;
        let bits = self.module.types.bits(ty);
        let is_float = matches!(operation, Atomic::FloatAdd | Atomic::FloatMin | Atomic::FloatMax);
        match (operation, self.format(ty), self.lane_count(ty)) {
            (Atomic::FloatAdd, Float::Half, 2) => operation = Atomic::PackedHalfAdd,
            (_, Float::Single | Float::Double, 1) if matches!(bits, 32 | 64) => {}
            _ if matches!(bits, 32 | 64) && !is_float => {}
            _ => return Err(self.refuse_overload(intrinsic, ty)),
        }
        let processor = self.builder.processor;
        let wanted = isa::Memory::new(isa::Access::Atomic(operation), (bits / 8) as u8);
        match processor.memory_opcodes(Format::Mubuf, wanted).next() {
            None => return Err(self.refuse_lacking(intrinsic, &format!("it for {}", self.module.types.display(ty)))),
            Some(opcode) if !processor.atomic_returns(opcode) && self.is_used(call.inst) => {
                return Err(self.refuse_lacking(intrinsic, &format!("a {} that gives the old value", opcode.name())));
            }
            Some(_) => {}
        }
        let (data, address) = call.operands.split_at(if operation == Atomic::CompareSwap { 2 } else { 1 });
        let data = self.get_dwords(data)?;
        let mut place = self.buffer_place(intrinsic, address, ty)?;
        // An atomic's scope is in its cache bits alone, volatile or not.
        place.pointer.stability = Stability::Plain;
        let old = self.memory().update_buffer(place, operation, &data, bits / 8);
        Ok(self.unpack(&old, ty))
    }
}
