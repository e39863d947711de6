//! The matrix core.
//!
//! A, B and C are gathered from their lanes into plain matrices of f64, which holds every element type exactly. Their
//! product is then scattered to the lanes of D. EXEC plays no part.

pub(super) mod element;

use wavelift_isa::{Element, Factor, Feature, Field, Inst, Matrix, MatrixKind, Operand, Place, Processor, Reg, Type};

use super::Machine;
use crate::fault::{Cause, Step};
use crate::float::Float;
use crate::wave::{LANES, Mode, Registers};

impl Machine<'_> {
    pub(super) fn matrix(&mut self, inst: &Inst) -> Step {
        let processor = self.target.processor;
        let wave = &mut *self.wave;
        let (Some(matrix), Some(result)) = (inst.matrix(), inst.operands[0].reg()) else {
            return Err(Cause::Unsupported("this instruction").into());
        };
        let arithmetic = Arithmetic::new(matrix, wave.mode, processor);
        let sources = Sources { inst, matrix, arithmetic, registers: &wave.registers, processor };
        sources.check_broadcasts()?;
        let a = sources.factor(Factor::A);
        let b = sources.factor(Factor::B);
        let mut sums = sources.addend();
        arithmetic.accumulate(&a, &b, &mut sums);

        for (place, sum) in result_places(matrix).zip(sums) {
            let bits = arithmetic.result_bits(sum);
            let dwords = usize::from(matrix.result_type().dwords());
            for dword in 0..dwords {
                let register = result.plus((place.item * dwords + dword) as u16);
                wave.registers.vector_mut(register)[place.lane] = (bits >> (32 * dword)) as u32;
            }
        }
        Ok(())
    }
}

/// The places of the elements of C or D, block by block and row by row.
fn result_places(matrix: Matrix) -> impl Iterator<Item = Place> {
    let rows = (0..matrix.blocks.into()).flat_map(move |block| (0..matrix.m.into()).map(move |row| (block, row)));
    rows.flat_map(move |(block, row)| (0..matrix.n.into()).map(move |column| matrix.result_place(block, row, column)))
}

/// Reads the sources of one instruction.
struct Sources<'a> {
    inst: &'a Inst,
    matrix: Matrix,
    arithmetic: Arithmetic,
    registers: &'a Registers,
    processor: &'a Processor,
}

impl Sources<'_> {
    fn has_broadcasts(&self) -> bool {
        self.matrix.kind == MatrixKind::Dense && self.matrix.a != Element::F64
    }

    fn check_broadcasts(&self) -> Result<(), Cause> {
        let mods = self.inst.mods;
        let broadcast_blocks = 1 << mods.cbsz;
        if self.has_broadcasts() && broadcast_blocks > self.matrix.blocks {
            Err(Cause::UndefinedBroadcast("cbsz covers more blocks than the instruction has"))
        } else if self.has_broadcasts() && mods.abid >= broadcast_blocks {
            Err(Cause::UndefinedBroadcast("abid is not among the blocks that cbsz covers"))
        } else if self.matrix.a == Element::F64 && mods.blgp != 0 {
            Err(Cause::UndefinedBroadcast("f64 has no blgp"))
        } else {
            Ok(())
        }
    }

    /// A or B, block by block and row by row. A sparse A gets its zeros.
    fn factor(&self, factor: Factor) -> Vec<f64> {
        let matrix = self.matrix;
        let lines = matrix.lines(factor);
        let depth = usize::from(matrix.k);
        let mut values = vec![0.0; usize::from(matrix.blocks) * lines * depth];
        let (field, scale_field) = match factor {
            Factor::A => (Field::Src0, Field::ScaleA),
            Factor::B => (Field::Src1, Field::ScaleB),
        };
        let Some(first) = self.inst.operand(field).reg() else { return values };
        let scales = self.inst.operand(scale_field).reg();
        let indices = self.inst.operand(Field::Src2).reg().filter(|_| matrix.stored_depth(factor) < depth);
        let element = matrix.element(factor);
        let sign = self.sign(field);
        for (block, values) in values.chunks_mut(lines * depth).enumerate() {
            for line in 0..lines {
                for stored in 0..matrix.stored_depth(factor) {
                    let place = self.broadcast_place(factor, block, line, stored);
                    let bits = self.item(first, place, element.bits());
                    let value = element::value(element, bits, self.arithmetic.flushes_factors, self.processor);
                    let scale = scales.map_or(1.0, |scales| self.scale(scales, factor, line, stored));
                    let k = indices.map_or(stored, |indices| 4 * (stored / 2) + self.sparse_index(indices, place));
                    let position = if factor == Factor::A { line * depth + k } else { k * lines + line };
                    // The two indices of a sparse pair should differ. If they do not, both products count.
                    let old = if indices.is_some() { values[position] } else { -0.0 };
                    values[position] = old + sign * scale * value;
                }
            }
        }
        values
    }

    /// C, block by block and row by row.
    fn addend(&self) -> Vec<f64> {
        let registers = self.inst.addend();
        let constant = if let Operand::Const(bits) = self.inst.operand(Field::Src2) { bits } else { 0 };
        let width = 32 * self.matrix.result_type().dwords();
        let sign = self.sign(Field::Src2);
        let bits_at = |place| registers.map_or(constant, |range| self.item(range.first, place, width));
        result_places(self.matrix).map(|place| sign * self.arithmetic.addend(bits_at(place))).collect()
    }

    fn sign(&self, field: Field) -> f64 {
        if field.source_number().is_some_and(|source| self.inst.mods.neg >> source & 1 != 0) { -1.0 } else { 1.0 }
    }

    /// Where an element is read from, once `cbsz`, `abid` and `blgp` are applied.
    fn broadcast_place(&self, factor: Factor, block: usize, line: usize, k: usize) -> Place {
        let mods = &self.inst.mods;
        match factor {
            _ if !self.has_broadcasts() => self.matrix.factor_place(factor, block, line, k),
            Factor::A => {
                let chosen = (block >> mods.cbsz << mods.cbsz) + usize::from(mods.abid);
                self.matrix.factor_place(factor, chosen, line, k)
            }
            Factor::B => {
                let Place { lane, item } = self.matrix.factor_place(factor, block, line, k);
                let lane = match usize::from(mods.blgp) {
                    0 => lane,
                    half @ (1 | 2) => lane % 32 + 32 * (half - 1),
                    3 => (lane + 16) % LANES,
                    quarter => lane % 16 + 16 * (quarter - 4),
                };
                Place { lane, item }
            }
        }
    }

    /// The bits of one item. It may cross from one register into the next.
    #[inline]
    fn item(&self, first: Reg, place: Place, width: u8) -> u64 {
        let start = place.item * usize::from(width);
        let dword = |index: usize| u64::from(self.registers.vector(first.plus(index as u16))[place.lane]);
        let high = if start % 32 + usize::from(width) > 32 { dword(start / 32 + 1) } else { 0 };
        (high << 32 | dword(start / 32)) >> (start % 32) & u64::MAX >> (64 - width)
    }

    /// Which of its four columns the element of a sparse A at `place` belongs in.
    fn sparse_index(&self, indices: Reg, place: Place) -> usize {
        const INDEX_BITS: u8 = 2;
        let mods = &self.inst.mods;
        let items = self.matrix.factor_items(Factor::A);
        let sets = 32 / usize::from(INDEX_BITS) / items;
        let set = if mods.cbsz & 3 == 0 { usize::from(mods.abid) % sets } else { 0 };
        self.item(indices, Place { item: set * items + place.item, ..place }, INDEX_BITS) as usize
    }

    fn scale(&self, scales: Reg, factor: Factor, line: usize, k: usize) -> f64 {
        let place = Place { lane: self.matrix.scale_lane(factor, line, k), item: self.inst.scale_byte(factor).into() };
        element::scale(self.item(scales, place, 8) as u8)
    }
}

/// How one instruction rounds, flushes and overflows. Rounding is always to nearest even.
#[derive(Clone, Copy)]
struct Arithmetic {
    matrix: Matrix,
    flushes_factors: bool,
    flushes_addend: bool,
    flushes_result: bool,
    saturates: bool,
}

impl Arithmetic {
    fn new(matrix: Matrix, mode: Mode, processor: &Processor) -> Self {
        let is_since_gfx942 = processor.has(Feature::Cdna3Matrix);
        let (inputs, outputs) = match matrix.a {
            Element::F32 => (mode.denormals_32().flush_inputs, mode.denormals_32().flush_results),
            Element::F16 | Element::Bf16 if processor.has(Feature::MatrixFlushesHalves) => (true, true),
            _ => (false, false),
        };
        Self {
            matrix,
            flushes_factors: inputs,
            flushes_addend: inputs && !is_since_gfx942,
            flushes_result: outputs && !is_since_gfx942,
            saturates: is_since_gfx942 && mode.clamps_overflow(),
        }
    }

    fn addend(self, bits: u64) -> f64 {
        match self.matrix.result_type() {
            Type::F64 => f64::from_bits(bits),
            Type::F32 if self.flushes_addend => f32::with_bits(bits).flushed().into(),
            Type::F32 => f32::with_bits(bits).into(),
            _ => (bits as i32).into(),
        }
    }

    /// Adds A × B to `sums`, in the order of `k`.
    fn accumulate(self, a: &[f64], b: &[f64], sums: &mut [f64]) {
        match self.matrix.a {
            Element::F64 => self.for_each_product(a, b, sums, f64::mul_add),
            Element::F32 => self.for_each_product(a, b, sums, |a, b, c| (a as f32).mul_add(b as f32, c as f32).into()),
            _ => self.for_each_product(a, b, sums, |a, b, c| a * b + c),
        }
    }

    #[inline]
    fn for_each_product(self, a: &[f64], b: &[f64], sums: &mut [f64], multiply_add: impl Fn(f64, f64, f64) -> f64) {
        let rows = usize::from(self.matrix.m);
        let columns = usize::from(self.matrix.n);
        let depth = usize::from(self.matrix.k);
        for (row, (sums, a_row)) in sums.chunks_mut(columns).zip(a.chunks(depth)).enumerate() {
            let b_block = &b[row / rows * depth * columns..];
            for (&a, b_row) in a_row.iter().zip(b_block.chunks(columns)) {
                // The elements that a sparse A leaves out are not multiplied, so an infinity in B makes no NaN there.
                if a == 0.0 && self.matrix.kind == MatrixKind::Sparse {
                    continue;
                }
                for (sum, &b) in sums.iter_mut().zip(b_row) {
                    *sum = multiply_add(a, b, *sum);
                }
            }
        }
    }

    fn result_bits(self, sum: f64) -> u64 {
        match self.matrix.result_type() {
            Type::F64 => sum.to_bits(),
            Type::F32 if self.saturates && sum.is_finite() => (sum as f32).clamp(f32::MIN, f32::MAX).bits(),
            Type::F32 if self.flushes_result => (sum as f32).flushed().bits(),
            Type::F32 => (sum as f32).bits(),
            _ if self.saturates => sum as i32 as u64,
            _ => sum as i64 as u64,
        }
    }
}
