//! The vector ALU.
//!
//! An instruction's sources are copied into the [`Alu`] with their modifiers applied, its operation runs over all
//! lanes, and the active lanes' results go back. So an operation is written once, whatever the encoding.

mod alu;
mod floating;
mod integer;

pub(crate) use alu::Alu;
use alu::Column;
use half::f16;
use wavelift_abi::Denormals;
use wavelift_isa::{
    Field, Form, Format, Generation, Implicit, Inst, Omod, Opcode, Operand, OperandInfo, Reg, Sdwa, Select, Type,
    Unused,
};

use super::{Machine, cross_lane};
use crate::fault::{Cause, Step};
use crate::float::{self, Float};
use crate::wave::{LANES, Lanes, expand};

/// Applies a function that is generic over [`Float`] to every number in a column of the given type.
macro_rules! update_floats {
    ($column:expr, $ty:expr, $function:expr) => {
        match $ty {
            Type::F16 => $column.update::<f16>($function),
            Type::F16x2 => $column.update(|pair: [f16; 2]| pair.map($function)),
            Type::F32 => $column.update::<f32>($function),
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
    match sign_extend {
        true => column.update(|value: i32| value << (unused - shift) >> unused),
        false => column.update(|value: u32| value << (unused - shift) >> unused),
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

/// The part of its register that a result goes to, unless that is all of it.
fn result_part(inst: &Inst, ty: Type, generation: Generation) -> Option<(Select, Unused)> {
    let half = |high| Some((if high { Select::Word1 } else { Select::Word0 }, Unused::Preserve));
    match (inst.form, ty) {
        (Form::Sdwa(Sdwa { dst_sel, dst_unused, .. }), _) => Some((dst_sel, dst_unused)),
        (_, Type::F16) if inst.row().mixes_precision => {
            half(matches!(inst.opcode, Opcode::v_mad_mixhi_f16 | Opcode::v_fma_mixhi_f16))
        }
        (_, Type::F16 | Type::B16) if inst.row().takes_op_sel => half(inst.mods.op_sel & 8 != 0),
        _ if matches!(inst.opcode, Opcode::v_mac_f16 | Opcode::v_madak_f16 | Opcode::v_madmk_f16)
            && generation >= Generation::Gfx9 =>
        {
            half(false)
        }
        _ => None,
    }
}

impl Machine<'_> {
    pub(super) fn vector(&mut self, inst: &Inst) -> Step {
        if self.lane_move(inst) {
            return Ok(());
        }
        let row = inst.row();
        let mut lanes = self.wave.registers.exec();
        let (first, mods) = (usize::from(row.result_count), &inst.mods);
        let is_modified =
            mods.abs | mods.neg | mods.op_sel != 0 || row.format == Format::Vop3p || matches!(inst.form, Form::Sdwa(_));
        for (slot, info) in row.operands()[first..].iter().enumerate() {
            self.load(slot, inst.operands[first + slot], info.ty);
            if let (Form::Dpp(dpp), 0) = (inst.form, slot) {
                lanes = cross_lane::apply_dpp(dpp, &mut self.alu.sources[0].low, lanes);
            }
            let ty = if is_modified { self.modify_source(inst, slot, info) } else { info.ty };
            self.flush_source(inst, slot, ty);
        }
        let result = &row.operands()[0];
        if result.is_read && !row.mixes_precision {
            self.load(2, inst.operands[0], result.ty);
            self.flush_source(inst, 2, result.ty);
        }
        (self.alu.saturates, self.alu.mode) = (inst.mods.clamp, self.wave.mode);
        self.alu.vcc = self.wave.registers.pair(Reg::VCC);
        self.alu.operate(inst.opcode, self.target.processor).ok_or(Cause::Unsupported("this instruction"))?;
        self.modify_result(inst, result.ty);
        self.write_results(inst, lanes);
        Ok(())
    }

    fn load(&mut self, slot: usize, operand: Operand, ty: Type) {
        let (registers, column) = (&self.wave.registers, &mut self.alu.sources[slot]);
        let is_wide = ty.dwords() == 2;
        match operand {
            Operand::Reg(reg) if reg.is_vgpr() => {
                column.low = *registers.vgpr(reg);
                if is_wide {
                    column.high = *registers.vgpr(reg.plus(1));
                }
            }
            _ if ty == Type::Mask => column.low = expand(registers.scalar(operand, 2)),
            _ => {
                let value = registers.scalar(operand, ty.dwords());
                column.low = [value as u32; LANES];
                if is_wide {
                    column.high = [(value >> 32) as u32; LANES];
                }
            }
        }
    }

    /// Picks the part of a source that the instruction wants, and applies `abs` and `neg`. Gives its type after that.
    fn modify_source(&mut self, inst: &Inst, slot: usize, info: &OperandInfo) -> Type {
        let (row, mods, column) = (inst.row(), &inst.mods, &mut self.alu.sources[slot]);
        let number = info.field.source_number();
        let has = |bits: u8| number.is_some_and(|number| bits >> number & 1 != 0);
        let (mut ty, mut abs, mut flipped) = (info.ty, has(mods.abs), 0);
        if let (Form::Sdwa(sdwa), Field::Src0 | Field::Src1) = (inst.form, info.field) {
            select(column, sdwa.src_sel[slot], has(sdwa.sext));
        } else if row.mixes_precision {
            (ty, abs) = (Type::F32, abs || has(mods.neg_hi));
            if has(inst.op_sel_hi()) {
                let half = usize::from(has(mods.op_sel));
                let flush = self.wave.mode.denormals_16_64().flush_inputs;
                column.update(|bits: u32| {
                    let value = f16::from_bits((bits >> (16 * half)) as u16);
                    if flush { value.flushed() } else { value }.to_f32().to_bits()
                });
            }
        } else if matches!(ty, Type::B16x2 | Type::F16x2) {
            let halves = [has(mods.op_sel), has(inst.op_sel_hi())].map(usize::from);
            column.update(|pair: [u16; 2]| halves.map(|half| pair[half]));
            flipped = u32::from(has(mods.neg_hi)) << 31;
        } else if row.format != Format::Vop3p && matches!(ty, Type::B16 | Type::F16) && has(mods.op_sel) {
            select(column, Select::Word1, false);
        }
        let sign = if matches!(ty, Type::F32 | Type::F64) { 1 << 31 } else { 1 << 15 };
        let cleared = if abs { sign } else { 0 };
        flipped |= if has(mods.neg) { sign } else { 0 };
        if cleared | flipped != 0 {
            let signed_word = if ty == Type::F64 { &mut column.high } else { &mut column.low };
            signed_word.iter_mut().for_each(|word| *word = *word & !cleared ^ flipped);
        }
        ty
    }

    fn denormals(&self, inst: &Inst, ty: Type) -> Denormals {
        let mode = if ty == Type::F32 { self.wave.mode.denormals_32() } else { self.wave.mode.denormals_16_64() };
        floating::denormals(inst, ty, mode, self.target.processor)
    }

    #[inline]
    fn flush_source(&mut self, inst: &Inst, slot: usize, ty: Type) {
        if ty.is_float() && self.denormals(inst, ty).flush_inputs {
            update_floats!(self.alu.sources[slot], ty, Float::flushed);
        }
    }

    fn modify_result(&mut self, inst: &Inst, ty: Type) {
        if !ty.is_float() {
            return;
        }
        let (mode, flushes) = (self.wave.mode, self.denormals(inst, ty).flush_results);
        let factor = match inst.mods.omod {
            Omod::None => None,
            Omod::Mul2 => Some(2.0),
            Omod::Mul4 => Some(4.0),
            Omod::Div2 => Some(0.5),
        };
        // Hardware ignores `omod` in IEEE mode and where denormals are kept. Otherwise it also turns -0 into +0.
        if let Some(factor) = factor.filter(|_| flushes && !mode.ieee()) {
            update_floats!(self.alu.result, ty, |value| float::via_f64(value, |value| value * factor + 0.0));
        }
        if flushes {
            update_floats!(self.alu.result, ty, Float::flushed);
        }
        if inst.mods.clamp {
            update_floats!(self.alu.result, ty, |value| float::clamp(value, mode.dx10_clamp()));
        }
    }

    fn write_results(&mut self, inst: &Inst, lanes: u64) {
        let (row, registers) = (inst.row(), &mut self.wave.registers);
        for (info, operand) in row.operands().iter().zip(&inst.operands[..row.result_count.into()]) {
            let Operand::Reg(reg) = *operand else { continue };
            if info.ty == Type::Mask {
                let mask = self.alu.mask() & lanes;
                registers.set_pair(reg, mask);
                if row.implicit_writes.contains(Implicit::EXEC) {
                    registers.set_pair(Reg::EXEC, mask);
                }
                continue;
            }
            let result = &mut self.alu.result;
            if let Some((select, unused)) = result_part(inst, info.ty, self.target.processor.generation) {
                place(&mut result.low, registers.vgpr(reg), select, unused);
            }
            registers.write_lanes(reg, &result.low, lanes);
            if info.dwords == 2 {
                registers.write_lanes(reg.plus(1), &result.high, lanes);
            }
        }
    }
}
