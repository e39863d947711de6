//! Prints the modifiers that follow an instruction's operands, each after a space and in LLVM's order.

use std::fmt::{self, Formatter};

use super::{Printer, spelt};
use crate::syntax::{self, Flag};
use crate::{
    CacheScope, Dpp, Dpp8, DppControl, Feature, Field, Form, Format, Inst, Modifiers, Operand, Processor, Row, Sdwa,
};

impl Printer<'_> {
    pub(super) fn modifiers(&self, f: &mut Formatter) -> fmt::Result {
        match self.inst.row().format {
            Format::Mfma | Format::ScaledMfma => matrix_modifiers(self.inst, f),
            format if format.is_valu() => self.vector_modifiers(f),
            _ => self.memory_modifiers(f),
        }
    }

    fn memory_modifiers(&self, f: &mut Formatter) -> fmt::Result {
        let row = self.inst.row();
        let mods = self.inst.mods;
        flags(syntax::ADDRESSING_FLAGS, mods, f)?;
        if row.format == Format::Smem {
            if self.inst.operand(Field::Offset) != Operand::Off && (mods.offset != 0 || mods.keep_literal) {
                f.write_str(" offset:")?;
                self.scalar_offset(f)?;
            }
        } else {
            if mods.offset != 0 {
                let name = if row.is_lds_pair() { "offset0" } else { "offset" };
                write!(f, " {name}:{}", mods.offset)?;
            }
            if mods.offset1 != 0 {
                write!(f, " offset1:{}", mods.offset1)?;
            }
        }
        flags(syntax::cache_flags(row.format, self.processor), mods, f)?;
        if self.processor.has(Feature::TemporalHints)
            && let Some(hint) = self.inst.access().and_then(|access| syntax::temporal_hint(access, &mods))
        {
            write!(f, " th:{hint}")?;
        }
        if mods.scope != CacheScope::default() {
            spelt(" scope:", &syntax::CACHE_SCOPES, mods.scope, f)?;
        }
        if self.inst.opcode.has_lds_bit() { write!(f, " {}", syntax::LDS_BIT) } else { Ok(()) }
    }

    fn vector_modifiers(&self, f: &mut Formatter) -> fmt::Result {
        let inst = self.inst;
        let mods = &inst.mods;
        let sources = syntax::listed_source_bits(inst);
        if mods.truth_table != 0 {
            write!(f, " bitop3:{:#x}", mods.truth_table)?;
        }
        if inst.row().swaps_rows {
            for (_, name) in syntax::ROW_SWAP_FLAGS.iter().filter(|(bit, _)| mods.op_sel & bit != 0) {
                write!(f, " {name}:1")?;
            }
        } else if mods.op_sel & !syntax::suffixed_halves(inst, self.processor) != 0 {
            self.op_sel(f)?;
        }
        if inst.op_sel_hi() != inst.usual_op_sel_hi() {
            bit_list("op_sel_hi", inst.op_sel_hi(), sources, f)?;
        }
        if mods.neg & inst.usual_op_sel_hi() != 0 {
            bit_list("neg_lo", mods.neg, sources, f)?;
        }
        if mods.neg_hi != 0 {
            bit_list("neg_hi", mods.neg_hi, sources, f)?;
        }
        if mods.clamp {
            f.write_str(" clamp")?;
        }
        spelt(" ", &syntax::OMODS, mods.omod, f)?;
        match inst.form {
            Form::Native | Form::Vop3 | Form::Dual(_) => Ok(()),
            Form::Sdwa(sdwa) => sdwa_modifiers(sdwa, inst.row(), f),
            Form::Dpp(dpp) | Form::Vop3Dpp(dpp) => dpp_modifiers(dpp, self.processor, f),
            Form::Dpp8(dpp8) | Form::Vop3Dpp8(dpp8) => dpp8_modifiers(dpp8, f),
        }
    }

    fn op_sel(&self, f: &mut Formatter) -> fmt::Result {
        let inst = self.inst;
        let op_sel = inst.mods.op_sel;
        if let Some(byte) = inst.selected_byte(self.processor) {
            return write!(f, " {}:{byte}", syntax::BYTE_SEL);
        } else if inst.row().wmma.is_some_and(|wmma| wmma.is_sparse) {
            return write!(f, " {}:{op_sel}", syntax::INDEX_KEY);
        }
        let has_high_addend = syntax::lists_addend(inst.row()) && op_sel & Modifiers::OP_SEL_RESULT != 0;
        let addend = if has_high_addend { syntax::ADDEND_BIT } else { 0 };
        bit_list("op_sel", op_sel | addend, syntax::listed_op_sel_bits(inst), f)
    }
}

fn flags(flags: &[Flag], mut mods: Modifiers, f: &mut Formatter) -> fmt::Result {
    for flag in flags {
        if *(flag.field)(&mut mods) {
            write!(f, " {}", flag.name)?;
        }
    }
    Ok(())
}

/// Writes those of `bits` that are in the mask `listed`.
fn bit_list(name: &str, bits: u8, listed: u8, f: &mut Formatter) -> fmt::Result {
    write!(f, " {name}:[")?;
    let mut separator = "";
    for bit in syntax::set_bits(listed) {
        write!(f, "{separator}{}", bits >> bit & 1)?;
        separator = ",";
    }
    f.write_str("]")
}

fn matrix_modifiers(inst: &Inst, f: &mut Formatter) -> fmt::Result {
    let mut mods = inst.mods;
    if mods.op_sel != 0 {
        bit_list("op_sel", mods.op_sel, syntax::MATRIX_LIST_BITS, f)?;
    }
    if inst.op_sel_hi() != 0 {
        bit_list("op_sel_hi", inst.op_sel_hi(), syntax::MATRIX_LIST_BITS, f)?;
    }
    for control in &syntax::MATRIX_CONTROLS {
        let value = *(control.field)(&mut mods);
        if value != 0 {
            write!(f, " {}:{value}", control.name)?;
        }
    }
    if mods.neg == 0 { Ok(()) } else { bit_list("neg", mods.neg, syntax::MATRIX_LIST_BITS, f) }
}

fn sdwa_modifiers(sdwa: Sdwa, row: &Row, f: &mut Formatter) -> fmt::Result {
    if syntax::has_result_select(row) {
        spelt(" dst_sel:", &syntax::SELECTS, sdwa.dst_sel, f)?;
        spelt(" dst_unused:", &syntax::UNUSED_BITS, sdwa.dst_unused, f)?;
    }
    spelt(" src0_sel:", &syntax::SELECTS, sdwa.src_sel[0], f)?;
    if row.format != Format::Vop1 {
        spelt(" src1_sel:", &syntax::SELECTS, sdwa.src_sel[1], f)?;
    }
    Ok(())
}

fn dpp_modifiers(dpp: Dpp, processor: &Processor, f: &mut Formatter) -> fmt::Result {
    let (name, number) = syntax::dpp_control(dpp.control, processor);
    write!(f, " {name}")?;
    if let DppControl::QuadPerm(lanes) = dpp.control {
        write!(f, ":[{},{},{},{}]", lanes & 3, lanes >> 2 & 3, lanes >> 4 & 3, lanes >> 6)?;
    } else if let Some(number) = number {
        write!(f, ":{number}")?;
    }
    write!(f, " row_mask:{:#x} bank_mask:{:#x}", dpp.row_mask, dpp.bank_mask)?;
    if dpp.bound_ctrl {
        f.write_str(" bound_ctrl:1")?;
    }
    fetch_inactive(dpp.fetch_inactive, f)
}

fn dpp8_modifiers(dpp8: Dpp8, f: &mut Formatter) -> fmt::Result {
    write!(f, " {}:", syntax::DPP8)?;
    for lane in 0..Dpp8::GROUP {
        write!(f, "{}{}", if lane == 0 { '[' } else { ',' }, dpp8.source_lane(lane))?;
    }
    f.write_str("]")?;
    fetch_inactive(dpp8.fetch_inactive, f)
}

fn fetch_inactive(is_on: bool, f: &mut Formatter) -> fmt::Result {
    if is_on { write!(f, " {}:1", syntax::FETCH_INACTIVE) } else { Ok(()) }
}
