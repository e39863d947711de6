//! Picks the shortest encoding that has exactly the same effect.

use crate::Opcode::*;
use crate::{
    Class, Condition, Feature, Field, Form, Format, Generation, Inst, Modifiers, Opcode, Operand, Processor, Reg, Type,
};

impl Inst {
    /// Rewrites the instruction in its shortest form, exchanging sources or changing the opcode if that helps.
    ///
    /// A legal instruction stays legal. A VALU instruction with a literal, which GCN's general form cannot hold,
    /// becomes legal if any short form takes it; [`Inst::check`] then tells.
    pub fn shorten(&mut self, processor: &Processor) {
        let Some((format, _)) = self.row().encoding(processor) else { return };
        let has_halves = self.row().half_operands != 0 && processor.has(Feature::True16);
        if self.form.is_vop3() && format.is_short_valu() && (has_halves || self.form.crosses_lanes()) {
            return self.shorten_by_trial(processor);
        }
        if !(format.is_salu() || self.form == Form::Vop3) || self.mods != Modifiers::default() {
            return;
        }
        let wave_size = self.wave_size;
        match format {
            Format::Vop1 | Format::Vop2 | Format::Vopc => self.shorten_vector(processor),
            Format::Vop3 => self.shorten_multiply_add(processor),
            Format::Sop2 => self.shorten_scalar_arithmetic(processor),
            Format::Sopc => self.shorten_scalar_comparison(processor),
            _ => {}
        }
        if matches!(self.opcode, s_mov_b32 | v_mov_b32) {
            self.shorten_move(processor);
        }
        self.wave_size = wave_size;
    }

    /// The same operation with its first two sources exchanged, if the processor has that.
    pub fn commuted(&self, processor: &Processor) -> Option<Inst> {
        let opcode = self.row().commuted.filter(|&opcode| processor.supports(opcode))?;
        if !matches!(self.form, Form::Native | Form::Vop3) {
            return None;
        }
        let exchange = |bits: u8| bits & !3 | (bits & 1) << 1 | bits >> 1 & 1;
        let mut inst = Inst { opcode, ..*self };
        let first = usize::from(self.row().result_count);
        inst.operands.swap(first, first + 1);
        inst.mods.neg = exchange(self.mods.neg);
        inst.mods.abs = exchange(self.mods.abs);
        inst.mods.op_sel = exchange(self.mods.op_sel);
        Some(inst)
    }

    /// For halves and DPP, whose short forms take some modifiers, and not every register.
    fn shorten_by_trial(&mut self, processor: &Processor) {
        let form = match self.form {
            Form::Vop3Dpp(dpp) => Form::Dpp(dpp),
            Form::Vop3Dpp8(dpp8) => Form::Dpp8(dpp8),
            _ => Form::Native,
        };
        let mut candidates =
            [Some(*self), self.commuted(processor)].into_iter().flatten().map(|inst| Inst { form, ..inst });
        *self = candidates.find(|inst| inst.check(processor).is_ok()).unwrap_or(*self);
    }

    fn shorten_vector(&mut self, processor: &Processor) {
        let short_mask = if self.has_implied_result(processor) { Reg::EXEC } else { Reg::VCC };
        let mut second_fits = true;
        for (info, operand) in self.row().operands().iter().zip(&self.operands) {
            if info.ty == Type::Mask && operand.reg() != Some(short_mask) {
                return;
            }
            second_fits &= info.field != Field::Src1 || info.class != Class::Any || operand.is_vgpr();
        }
        if !second_fits {
            match self.commuted(processor) {
                Some(commuted) if self.operand(Field::Src0).is_vgpr() => *self = commuted,
                _ => return,
            }
        }
        self.form = Form::Native;
    }

    fn shorten_multiply_add(&mut self, processor: &Processor) {
        let [result, a, b, addend, ..] = self.operands;
        let Some(short) = ShortMultiplyAdds::of(self.opcode, processor) else { return };
        let ty = self.row().operands()[0].ty;
        let is_literal = |operand| literal(operand, ty, processor).is_some();
        // The factor that needs the wide source field goes first.
        let (a, b) = if is_literal(b) || !is_literal(a) && !b.is_vgpr() { (b, a) } else { (a, b) };
        let shorter = if result == addend && b.is_vgpr() {
            Some(Inst::new(short.accumulate, &[result, a, b]))
        } else if is_literal(addend) {
            short.add_literal.map(|opcode| Inst::new(opcode, &[result, a, b, addend]))
        } else if is_literal(a) {
            short.multiply_literal.map(|opcode| Inst::new(opcode, &[result, b, a, addend]))
        } else {
            None
        };
        let shorter = shorter.map(|inst| Inst { form: Form::Native, ..inst });
        if let Some(shorter) = shorter.filter(|inst| inst.check(processor).is_ok()) {
            *self = shorter;
        }
    }

    fn shorten_move(&mut self, processor: &Processor) {
        let [result, source, ..] = self.operands;
        let Some(bits) = literal(source, Type::B32, processor) else { return };
        let is_inline = |bits: u32| Type::B32.is_inline(bits.into(), processor);
        // There is no case for `s_not_b32`, because it would change SCC.
        let (opcode, bits) = match self.opcode {
            s_mov_b32 if fits_signed(bits) => (s_movk_i32, bits & 0xFFFF),
            s_mov_b32 if is_inline(bits.reverse_bits()) => (s_brev_b32, bits.reverse_bits()),
            v_mov_b32 if is_inline(bits.reverse_bits()) => (v_bfrev_b32, bits.reverse_bits()),
            v_mov_b32 if is_inline(!bits) => (v_not_b32, !bits),
            _ => return,
        };
        *self = Inst { form: Form::Native, ..Inst::new(opcode, &[result, Operand::Const(bits.into())]) };
    }

    fn shorten_scalar_arithmetic(&mut self, processor: &Processor) {
        let opcode = match self.opcode {
            s_add_i32 => s_addk_i32,
            s_mul_i32 => s_mulk_i32,
            _ => return,
        };
        let [result, a, b, ..] = self.operands;
        let (register, constant) = if a == result { (a, b) } else { (b, a) };
        if let Some(bits) = literal(constant, Type::B32, processor).filter(|&bits| fits_signed(bits))
            && register == result
        {
            *self = Inst::new(opcode, &[result, Operand::Const((bits & 0xFFFF).into())]);
        }
    }

    fn shorten_scalar_comparison(&mut self, processor: &Processor) {
        let constant_first = matches!(self.operands[0], Operand::Const(_));
        let Some(inst) = (if constant_first { self.commuted(processor) } else { Some(*self) }) else { return };
        let [register, constant, ..] = inst.operands;
        let Some(condition) = inst.row().condition else { return };
        let Some(bits) = literal(constant, Type::B32, processor) else { return };
        if inst.row().operands()[0].ty != Type::B32 || register.reg().is_none_or(Reg::is_read_only) {
            return;
        }
        // Equality does not depend on signedness, so either extension of the immediate will do.
        let signed = if condition.less == condition.greater { fits_signed(bits) } else { condition.signed };
        let fits = if signed { fits_signed(bits) } else { bits <= 0xFFFF };
        let wanted = Some(Condition { signed, ..condition });
        if fits
            && let Some(&opcode) = IMMEDIATE_COMPARISONS.iter().find(|opcode| opcode.row().condition == wanted)
            && processor.supports(opcode)
        {
            *self = Inst::new(opcode, &[register, Operand::Const((bits & 0xFFFF).into())]);
        }
    }
}

/// The VOP2 instructions that do the work of a VOP3 multiply-add.
struct ShortMultiplyAdds {
    /// Adds to its result.
    accumulate: Opcode,
    add_literal: Option<Opcode>,
    multiply_literal: Option<Opcode>,
}

impl ShortMultiplyAdds {
    fn of(opcode: Opcode, processor: &Processor) -> Option<Self> {
        Some(match opcode {
            v_mad_f32 => {
                Self { accumulate: v_mac_f32, add_literal: Some(v_madak_f32), multiply_literal: Some(v_madmk_f32) }
            }
            // On gfx9 the short forms keep the high half of the result, which this opcode clears.
            v_mad_legacy_f16 if processor.generation == Generation::Gfx8 => {
                Self { accumulate: v_mac_f16, add_literal: Some(v_madak_f16), multiply_literal: Some(v_madmk_f16) }
            }
            v_fma_f32 => {
                Self { accumulate: v_fmac_f32, add_literal: Some(v_fmaak_f32), multiply_literal: Some(v_fmamk_f32) }
            }
            v_fma_f16 => {
                Self { accumulate: v_fmac_f16, add_literal: Some(v_fmaak_f16), multiply_literal: Some(v_fmamk_f16) }
            }
            v_fma_f64 => Self { accumulate: v_fmac_f64, add_literal: None, multiply_literal: None },
            _ => return None,
        })
    }
}

#[rustfmt::skip]
const IMMEDIATE_COMPARISONS: [Opcode; 12] = [
    s_cmpk_eq_i32, s_cmpk_lg_i32, s_cmpk_gt_i32, s_cmpk_ge_i32, s_cmpk_lt_i32, s_cmpk_le_i32,
    s_cmpk_eq_u32, s_cmpk_lg_u32, s_cmpk_gt_u32, s_cmpk_ge_u32, s_cmpk_lt_u32, s_cmpk_le_u32,
];

/// The operand's bits, if it is a constant that needs a literal.
fn literal(operand: Operand, ty: Type, processor: &Processor) -> Option<u32> {
    match operand {
        Operand::Const(bits) if !ty.is_inline(bits, processor) => ty.literal_for(bits),
        _ => None,
    }
}

fn fits_signed(bits: u32) -> bool {
    i16::try_from(bits as i32).is_ok()
}
