//! RDNA's matrix instructions, and the loads that transpose a matrix for them.
//!
//! A, B and C are gathered from their lanes into plain matrices of f64, which holds every element type exactly. The sum
//! is rounded to nearest even once, and keeps denormals. EXEC plays no part.

use wavelift_isa::{Element, Factor, Field, Inst, Operand, Place, Processor, RegRange, Type, WaveSize, Wmma};

use super::Machine;
use super::bits::Bits;
use super::matrix::element;
use crate::fault::{Cause, Step};
use crate::float::small::{Round, SmallFloat};
use crate::program::Decoded;
use crate::wave::Registers;

const SIDE: usize = Wmma::SIDE as usize;

/// The bits of one index of a sparse A.
const INDEX_BITS: u32 = 2;

/// What each lane holds in a tuple of VGPRs.
struct Tuple(Vec<Bits>);

impl Tuple {
    fn of(registers: &Registers, range: RegRange) -> Self {
        Self((0..registers.lanes()).map(|lane| Bits::of_lane(registers, range, lane)).collect())
    }

    fn get(&self, place: Place, width: u32) -> u32 {
        self.0[place.lane].get(place.item as u32 * width, width)
    }

    fn set(&mut self, place: Place, width: u32, value: u32) {
        self.0[place.lane].set(place.item as u32 * width, width, value & u32::MAX >> (32 - width));
    }

    fn write(&self, registers: &mut Registers, range: RegRange) {
        for (lane, bits) in self.0.iter().enumerate() {
            bits.write_to_lane(registers, range, lane);
        }
    }
}

/// One instruction, with the registers that it reads.
struct Product<'a> {
    inst: &'a Inst,
    wmma: Wmma,
    registers: &'a Registers,
    processor: &'a Processor,
}

impl Product<'_> {
    fn tuple(&self, field: Field) -> Option<Tuple> {
        self.inst.range_of(field).map(|range| Tuple::of(self.registers, range))
    }

    /// The stored elements of each row of A or each column of B.
    fn factor(&self, factor: Factor) -> Result<Vec<f64>, Cause> {
        let field = if factor == Factor::A { Field::Src0 } else { Field::Src1 };
        let tuple = self.tuple(field).ok_or(Cause::Unsupported("this instruction"))?;
        if self.wmma.repeats_factors && tuple.0[SIDE..] != tuple.0[..tuple.0.len() - SIDE] {
            return Err(Cause::Undefined("every row of 16 lanes must hold the same A and B"));
        }
        let element = self.wmma.element(factor);
        let width = u32::from(element.bits());
        let [neg, neg_hi] = [self.inst.mods.neg, self.inst.mods.neg_hi].map(|bits| bits & field.op_sel_bit() != 0);
        let value = |(line, k)| {
            let place = self.wmma.factor_place(factor, line, k, self.inst.wave_size);
            let bits = tuple.get(place, width);
            match element {
                Element::I8 | Element::I4 if neg => f64::from((bits << (32 - width)).cast_signed() >> (32 - width)),
                Element::I8 | Element::I4 => f64::from(bits),
                _ => {
                    let value = element::value(element, bits.into(), false, self.processor);
                    if [neg, neg_hi][place.item % 2] { -value } else { value }
                }
            }
        };
        Ok(pairs(SIDE, self.wmma.stored_depth(factor)).map(value).collect())
    }

    /// For each stored element of A, its column.
    fn columns_of_a(&self) -> Result<Vec<usize>, Cause> {
        let wave_size = self.inst.wave_size;
        let elements = pairs(SIDE, self.wmma.stored_depth(Factor::A));
        let Some(indices) = self.tuple(Field::Src2).filter(|_| self.wmma.is_sparse) else {
            return Ok(elements.map(|(_, k)| k).collect());
        };
        let set_items = (u32::BITS / INDEX_BITS) as usize / usize::from(self.wmma.index_sets(wave_size));
        let column = |(row, stored): (usize, usize)| {
            let place = self.wmma.factor_place(Factor::A, row, stored, wave_size);
            let item = usize::from(self.inst.mods.op_sel) * set_items + place.item;
            4 * (stored / 2) + indices.get(Place { item, ..place }, INDEX_BITS) as usize
        };
        let columns: Vec<usize> = elements.map(column).collect();
        if columns.as_chunks().0.iter().any(|[first, second]| first >= second) {
            return Err(Cause::Undefined("the first index of each sparse pair must be below the second"));
        }
        Ok(columns)
    }

    /// The type of C and D, unless they are integers.
    fn result_element(&self) -> Option<Element> {
        match self.wmma.result {
            Type::F32 => Some(Element::F32),
            Type::F16 => Some(Element::F16),
            Type::Bf16 => Some(Element::Bf16),
            _ => None,
        }
    }

    fn result_bits(&self) -> u32 {
        self.result_element().map_or(u32::BITS, |element| element.bits().into())
    }

    /// The place of an element of C or D, in items of [`Self::result_bits`].
    fn result_place(&self, row: usize, column: usize) -> Place {
        let place = self.wmma.result_place(row, column, self.inst.wave_size);
        let has_own_dword = self.wmma.repeats_factors && self.result_bits() == 16;
        let half = usize::from(self.inst.mods.op_sel & Field::Src2.op_sel_bit() != 0);
        if has_own_dword { Place { item: 2 * place.item + half, ..place } } else { place }
    }

    /// C, row by row.
    fn addend(&self) -> Vec<f64> {
        let tuple = self.tuple(if self.wmma.is_sparse { Field::Dst } else { Field::Src2 });
        let constant = if let Operand::Const(bits) = self.inst.operand(Field::Src2) { bits as u32 } else { 0 };
        let [neg, abs] = [self.inst.mods.neg, self.inst.mods.neg_hi].map(|bits| bits & Field::Src2.op_sel_bit() != 0);
        let value = |(row, column)| {
            let place = self.result_place(row, column);
            let bits = tuple.as_ref().map_or(constant, |tuple| tuple.get(place, self.result_bits()));
            let Some(element) = self.result_element() else { return bits.cast_signed().into() };
            let value = element::value(element, bits.into(), false, self.processor);
            let value = if abs { value.abs() } else { value };
            if neg { -value } else { value }
        };
        pairs(SIDE, SIDE).map(value).collect()
    }

    /// D, in the registers that `result` has before.
    fn compute(&self, result: RegRange) -> Result<Tuple, Cause> {
        let a = self.factor(Factor::A)?;
        let b = self.factor(Factor::B)?;
        let columns_of_a = self.columns_of_a()?;
        let stored = self.wmma.stored_depth(Factor::A);
        let depth = self.wmma.stored_depth(Factor::B);
        let format = self.result_element().and_then(|element| SmallFloat::of(element, self.processor));
        let mut tuple = Tuple::of(self.registers, result);
        for ((row, column), addend) in pairs(SIDE, SIDE).zip(self.addend()) {
            let terms = (row * stored..(row + 1) * stored).map(|at| a[at] * b[column * depth + columns_of_a[at]]);
            let sum = terms.fold(addend, |sum, term| sum + term);
            let bits = match format {
                _ if self.wmma.result == Type::F32 => (sum as f32).to_bits(),
                Some(format) => format.encode(sum, Round::NearestEven, false),
                None if self.inst.mods.clamp => (sum as i32).cast_unsigned(),
                None => sum as i64 as u32,
            };
            tuple.set(self.result_place(row, column), self.result_bits(), bits);
        }
        Ok(tuple)
    }
}

/// Every pair of indices below these bounds, with the second running faster.
fn pairs(outer: usize, inner: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..outer).flat_map(move |first| (0..inner).map(move |second| (first, second)))
}

impl Machine<'_> {
    #[inline(never)]
    pub(super) fn wmma(&mut self, inst: &Inst) -> Step {
        let (Some(wmma), Some(result)) = (inst.row().wmma, inst.range(0)) else {
            return Err(Cause::Unsupported("this instruction").into());
        };
        if [Field::Src0, Field::Src1].into_iter().flat_map(|field| inst.range_of(field)).any(|of| of.overlaps(result)) {
            return Err(Cause::Undefined("D overlaps A or B").into());
        }
        if wmma.result == Type::F16 && self.wave.mode.clamps_overflow() {
            return Err(Cause::UnsupportedRounding("clamp f16 overflows").into());
        }
        let product = Product { inst, wmma, registers: &self.wave.registers, processor: self.target.processor };
        product.compute(result)?.write(&mut self.wave.registers, result);
        Ok(())
    }

    /// `global_load_tr_*`, in which each of the first 32 lanes reads `size` bytes.
    #[inline(never)]
    pub(super) fn load_transposed(&mut self, next: &Decoded, size: usize, element_bits: u32) -> Step {
        let inst = &next.inst;
        let Some(result) = next.loaded.filter(|_| self.wave.registers.exec() != 0) else { return Ok(()) };
        if !self.wave.registers.is_every_lane_active() {
            return Err(Cause::Undefined("a transposing load needs every lane to be active, or none").into());
        }
        let base = self.scalar_operand(inst, Field::Base).wrapping_add_signed(inst.mods.offset.into());
        let addresses = self.vector_addresses(inst);
        let mut tuple = Tuple::of(&self.wave.registers, result);
        for (lane, address) in addresses.into_iter().take(WaveSize::Wave32.lanes() as usize).enumerate() {
            let address = base.wrapping_add(address);
            if !self.target.unaligned_global_access() && !address.is_multiple_of(4) {
                return Err(Cause::Misaligned { address, alignment: 4 }.in_lane(lane));
            }
            let bytes = self.global.read(address, size).map_err(|cause| cause.in_lane(lane))?;
            for (index, element) in bytes.chunks(element_bits as usize / 8).enumerate() {
                let value = element.iter().rfold(0, |bits, &byte| bits << 8 | u32::from(byte));
                tuple.set(Wmma::transposed_place(lane, index, inst.wave_size), element_bits, value);
            }
            if let Some(timeline) = &mut self.wave.timeline {
                timeline.touch_global(address, size as u64);
            }
        }
        tuple.write(&mut self.wave.registers, result);
        Ok(())
    }
}
