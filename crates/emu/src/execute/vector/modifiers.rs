//! What happens to a source before the operation, and to the result after it: SDWA, `op_sel`, `abs`, `neg`, `omod`,
//! `clamp` and the flushing of denormals.

use half::f16;
use wavelift_abi::Denormals;
use wavelift_isa::{
    Feature, Field, Form, Format, Generation, Inst, Omod, Opcode, Processor, Sdwa, Select, Type, Unused,
};

use super::alu::Column;
use super::floating;
use crate::float::{self, Float};
use crate::wave::{Lanes, Mode};

/// Applies a function that is generic over [`Float`] to every number in a column of the given type.
macro_rules! update_floats {
    ($column:expr, $ty:expr, $function:expr) => {
        match $ty {
            Type::F16 => $column.update::<f16>($function),
            Type::F16x2 => $column.update(|pair: [f16; 2]| pair.map($function)),
            Type::F32 => $column.update::<f32>($function),
            Type::F32x2 => $column.update(|pair: [f32; 2]| pair.map($function)),
            Type::F64 => $column.update::<f64>($function),
            _ => {}
        }
    };
}

/// The position and width of the bits that SDWA selects.
fn selected_bits(select: Select) -> (u32, u32) {
    match select {
        Select::Byte0 => (0, 8),
        Select::Byte1 => (8, 8),
        Select::Byte2 => (16, 8),
        Select::Byte3 => (24, 8),
        Select::Word0 => (0, 16),
        Select::Word1 => (16, 16),
        Select::Dword => (0, 32),
    }
}

fn select(column: &mut Column, select: Select, sign_extend: bool) {
    let (shift, width) = selected_bits(select);
    let unused = 32 - width;
    if sign_extend {
        column.update(|value: i32| value << (unused - shift) >> unused);
    } else {
        column.update(|value: u32| value << (unused - shift) >> unused);
    }
}

/// Moves a result to the part of its register that it is meant for.
fn place(result: &mut Lanes, old: &Lanes, select: Select, unused: Unused) {
    let (shift, width) = selected_bits(select);
    let mask = u32::MAX >> (32 - width) << shift;
    for (value, old) in result.iter_mut().zip(old) {
        *value = match unused {
            Unused::Pad => *value << shift & mask,
            Unused::Sext => (((*value as i32) << (32 - width) >> (32 - width)) << shift) as u32,
            Unused::Preserve => *value << shift & mask | old & !mask,
        };
    }
}

fn change_signs(words: &mut Lanes, cleared: u32, flipped: u32) {
    if cleared | flipped != 0 {
        for word in words {
            *word = *word & !cleared ^ flipped;
        }
    }
}

/// The modifiers of one instruction in one mode.
pub(super) struct Modifiers<'a> {
    pub inst: &'a Inst,
    pub mode: Mode,
    pub processor: &'a Processor,
}

impl Modifiers<'_> {
    /// Whether the operation can read its sources and write its result just as they are.
    pub(super) fn change_nothing(&self) -> bool {
        let row = self.inst.row();
        let mods = &self.inst.mods;
        let keeps = |ty: Type| !ty.is_float() || self.denormals(ty) == Denormals::KEEP;
        let picks_halves = row.format == Format::Vop3p && (row.mixes_precision || mods.op_sel_hi.is_some());
        matches!(self.inst.form, Form::Native | Form::Vop3)
            && mods.abs | mods.neg | mods.neg_hi | mods.op_sel == 0
            && !(mods.clamp || mods.omod != Omod::None || picks_halves)
            && self.result_part().is_none()
            && row.operands().iter().all(|info| keeps(info.ty))
    }

    fn denormals(&self, ty: Type) -> Denormals {
        let is_single = matches!(ty, Type::F32 | Type::F32x2);
        let mode = if is_single { self.mode.denormals_32() } else { self.mode.denormals_16_64() };
        floating::denormals(self.inst, ty, mode, self.processor)
    }

    /// Picks the part of a source that the instruction wants, applies `abs` and `neg`, and flushes denormals.
    pub(super) fn apply_to_source(&self, column: &mut Column, field: Field, mut ty: Type) {
        let inst = self.inst;
        let row = self.inst.row();
        let mods = &self.inst.mods;
        let number = field.source_number();
        let has = |bits: u8| number.is_some_and(|number| bits >> number & 1 != 0);
        let mut abs = has(mods.abs);
        let mut neg = has(mods.neg) && !row.signs_factors;
        let is_half = matches!(ty, Type::B16 | Type::F16) || row.half_operands & field.op_sel_bit() != 0;
        // The half of the source that goes to each half of the operation.
        let for_low = usize::from(has(mods.op_sel));
        let for_high = usize::from(has(inst.op_sel_hi()));
        let is_packed = row.format == Format::Vop3p;
        match (inst.form, number, ty) {
            (Form::Sdwa(sdwa), Some(number @ ..2), _) => select(column, sdwa.src_sel[number as usize], has(sdwa.sext)),
            _ if row.mixes_precision => {
                ty = Type::F32;
                abs |= has(mods.neg_hi);
                if has(inst.op_sel_hi()) {
                    let flush = self.mode.denormals_16_64().flush_inputs;
                    column.update(|bits: u32| {
                        let value = f16::from_bits((bits >> (16 * for_low)) as u16);
                        if flush { value.flushed() } else { value }.to_f32().to_bits()
                    });
                }
            }
            (_, _, Type::B16x2 | Type::F16x2 | Type::Bf16x2) if is_packed => {
                column.update(|pair: u32| pair >> (16 * for_low) & 0xffff | pair >> (16 * for_high) << 16);
                change_signs(&mut column.low, 0, u32::from(has(mods.neg_hi)) << 31);
            }
            (_, _, Type::F32x2) => {
                match (for_low, for_high) {
                    (0, 0) => column.high = column.low,
                    (1, 0) => std::mem::swap(&mut column.low, &mut column.high),
                    (1, 1) => column.low = column.high,
                    _ => {}
                }
                change_signs(&mut column.high, 0, u32::from(has(mods.neg_hi)) << 31);
            }
            // Outside packed math, one bit negates both halves.
            (_, _, Type::F16x2 | Type::Bf16x2) if row.format == Format::Vop3 => {
                let signs_if = |is_set: bool| if is_set { 0x8000_8000 } else { 0 };
                change_signs(&mut column.low, signs_if(abs), signs_if(neg));
                abs = false;
                neg = false;
            }
            // In a dot product of 8-bit floats, this bit stands for `abs`.
            (_, _, Type::F32) if is_packed && row.operands()[1].ty == Type::B32 => abs = has(mods.neg_hi),
            _ if is_half && mods.op_sel & field.op_sel_bit() != 0 => select(column, Select::Word1, false),
            _ if row.only_selects_source => {
                let shift = 8 * inst.selected_byte(self.processor).unwrap_or(0);
                column.update(|bytes: u32| bytes >> shift);
            }
            _ => {}
        }
        let sign = if matches!(ty, Type::F32 | Type::F32x2 | Type::F64) { 31 } else { 15 };
        let signed_words = if ty == Type::F64 { &mut column.high } else { &mut column.low };
        change_signs(signed_words, u32::from(abs) << sign, u32::from(neg) << sign);
        if ty.is_float() && self.denormals(ty).flush_inputs {
            update_floats!(column, ty, Float::flushed);
        }
    }

    /// `old` is what the result's first register holds.
    pub(super) fn apply_to_result(&self, column: &mut Column, old: &Lanes) {
        let ty = self.inst.row().operands()[0].ty;
        let mods = &self.inst.mods;
        let forces_flush = mods.omod != Omod::None && self.processor.has(Feature::FixedNanModes);
        let flushes = ty.is_float() && (forces_flush || self.denormals(ty).flush_results);
        let factor = match mods.omod {
            Omod::None => None,
            Omod::Mul2 => Some(2.0),
            Omod::Mul4 => Some(4.0),
            Omod::Div2 => Some(0.5),
        };
        // Before gfx12, `omod` is ignored in IEEE mode and where denormals are kept. Otherwise it also turns -0 into +0.
        if let Some(factor) = factor.filter(|_| flushes && !self.mode.ieee()) {
            update_floats!(column, ty, |value| float::via_f64(value, |value| value * factor + 0.0));
        }
        if flushes {
            update_floats!(column, ty, Float::flushed);
        }
        if mods.clamp {
            let clamps_nan = self.mode.clamps_nan(self.processor);
            update_floats!(column, ty, |value| float::clamp(value, clamps_nan));
        }
        if let Some((select, unused)) = self.result_part() {
            place(&mut column.low, old, select, unused);
        }
    }

    /// The part of its register that the result goes to, unless that is all of it.
    fn result_part(&self) -> Option<(Select, Unused)> {
        let inst = self.inst;
        let row = self.inst.row();
        let half = |high| Some((if high { Select::Word1 } else { Select::Word0 }, Unused::Preserve));
        let is_half = row.half_operands & Field::Dst.op_sel_bit() != 0;
        match (inst.form, row.operands()[0].ty) {
            (Form::Sdwa(Sdwa { dst_sel, dst_unused, .. }), _) => Some((dst_sel, dst_unused)),
            (_, Type::F16) if row.mixes_precision => {
                half(matches!(inst.opcode, Opcode::v_mad_mixhi_f16 | Opcode::v_fma_mixhi_f16))
            }
            _ if is_half && (row.takes_op_sel || self.processor.has(Feature::KeepsOtherHalf)) => {
                half(inst.mods.op_sel & wavelift_isa::Modifiers::OP_SEL_RESULT != 0)
            }
            _ if matches!(inst.opcode, Opcode::v_mac_f16 | Opcode::v_madak_f16 | Opcode::v_madmk_f16)
                && self.processor.generation >= Generation::Gfx9 =>
            {
                half(false)
            }
            _ => None,
        }
    }
}
