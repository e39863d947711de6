//! Accesses of the elements that a mask chooses. Each element is a load or store of its own, under a branch.

use wavelift_ir::Intrinsic::*;
use wavelift_ir::{Align, BinaryOp, Flags, Intrinsic, Operand, Type};

use super::Translator;
use super::intrinsic::Call;
use crate::Error;
use crate::expand::{Pointer, Words};
use wavelift_lir::{Edge, Terminator, Value};

impl Translator<'_> {
    pub(super) fn masked_access(&mut self, call: Call) -> Result<Words, Error> {
        let is_load = matches!(call.intrinsic, MaskedLoad | Gather | ExpandLoad);
        let is_store = matches!(call.intrinsic, MaskedStore | Scatter | CompressStore);
        let (pointer, mask, data) = match *call.operands {
            [pointer, mask, fallback] if is_load => (pointer, mask, fallback),
            [stored, pointer, mask] if is_store => (pointer, mask, stored),
            [pointers, amount, mask] => (pointers, mask, amount),
            _ => return Err(self.refuse_intrinsic(call.intrinsic, "")),
        };
        let element = self.module.types.scalar(self.type_of(data));
        let align =
            if is_load || is_store { call.aligns[usize::from(is_store)] } else { self.module.types.align(element) };
        let mask = self.get(mask)?;
        let data = self.get_lanes(data, mask.len())?;
        let pointers = self.element_pointers(call.intrinsic, pointer, align, element, &mask)?;

        let mut loaded = Words::new();
        for ((pointer, &is_chosen), own) in pointers.into_iter().zip(&mask).zip(data.chunks(data.len() / mask.len())) {
            self.spend(1)?;
            if is_load {
                loaded.extend(self.when(is_chosen, own, |this| this.load(pointer, element))?);
                continue;
            }
            self.when(is_chosen, &[], |this| {
                let new = if is_store { own.into() } else { this.bump(call.intrinsic, pointer, own, element)? };
                this.store(pointer, &new, element).map(|()| Words::new())
            })?;
        }
        Ok(loaded)
    }

    /// Where each element lies.
    fn element_pointers(
        &mut self,
        intrinsic: Intrinsic,
        operand: Operand,
        align: Align,
        element: Type,
        mask: &[Value],
    ) -> Result<Vec<Pointer>, Error> {
        let ty = self.type_of(operand);
        if self.module.types.vector_length(ty).is_some() {
            let words = self.get(operand)?;
            let addresses = words.chunks(words.len() / mask.len());
            return addresses.map(|address| self.plain_pointer(ty, address, align)).collect();
        }
        let first = match intrinsic {
            MaskedLoad | ExpandLoad => self.pointer(operand, align, Flags::empty())?,
            _ => self.destination(operand, align, Flags::empty())?,
        };
        if matches!(intrinsic, MaskedLoad | MaskedStore) {
            let bits = self.width(element);
            if !bits.is_multiple_of(8) {
                return Err(self.refuse_intrinsic(intrinsic, " on elements that are not whole bytes"));
            }
            return Ok((0..mask.len() as u32).map(|lane| first.plus(lane * bits / 8)).collect());
        }
        // Only the chosen elements take room.
        let stride = self.module.types.alloc_size(element) as u32;
        let mut offset = Value::ZERO;
        let next = |&is_chosen: &Value| {
            let pointer = self.memory().advance(first, &[offset], stride);
            let step = self.builder.select(is_chosen, stride, 0);
            offset = self.builder.add(offset, step);
            pointer
        };
        Ok(mask.iter().map(next).collect())
    }

    /// The new value of a histogram's bucket.
    fn bump(&mut self, intrinsic: Intrinsic, bucket: Pointer, amount: &[Value], ty: Type) -> Result<Words, Error> {
        let old = self.load(bucket, ty)?;
        match intrinsic {
            HistogramAddSat => self.integer_intrinsic(UAddSat, &[&old, amount], ty, ty),
            HistogramMax => self.integer_intrinsic(UMax, &[&old, amount], ty, ty),
            HistogramMin => self.integer_intrinsic(UMin, &[&old, amount], ty, ty),
            _ => Ok(self.integer_binary(BinaryOp::Add, &old, amount, self.width(ty))),
        }
    }

    /// Runs `body` only if the condition holds. Gives what it gives, or else `otherwise`.
    fn when(
        &mut self,
        condition: Value,
        otherwise: &[Value],
        body: impl FnOnce(&mut Self) -> Result<Words, Error>,
    ) -> Result<Words, Error> {
        let then = self.builder.function.new_block();
        let join = self.builder.block_like(otherwise);
        let skip = Edge { to: join, args: otherwise.to_vec() };
        self.builder.terminate(Terminator::Branch(condition, [Edge::plain(then), skip]));
        self.builder.block = then;
        let results = body(self)?;
        self.builder.jump(join, &results);
        Ok(self.builder.enter(join).into())
    }
}
