//! Which modifiers an instruction has a place for.

use crate::{
    Access, CacheScope, Feature, Field, Form, Format, Generation, Inst, Modifiers, Omod, OperandInfo, Processor,
    TemporalHint,
};

impl Inst {
    /// The instruction's modifiers, less those that its row and form have no place for.
    pub(super) fn usable_modifiers(&self, processor: &Processor) -> Modifiers {
        let row = self.row();
        let mods = self.mods;
        if row.matrix.is_some() {
            return self.usable_matrix_modifiers(processor);
        } else if let Some(wmma) = row.wmma {
            return self.usable_wmma_modifiers(wmma);
        } else if row.format.is_valu() {
            return self.usable_vector_modifiers(processor);
        }
        let has_address = row.operands().iter().any(|info| matches!(info.field, Field::Address | Field::Base));
        let addressed = has_address || row.format == Format::Ds;
        let is_addressed = |format| addressed && row.format == format;
        let is_vector_access = addressed && row.format.is_vmem();
        let has_scope = row.format.is_vmem() && processor.has(Feature::ScopeBits);
        let is_cached = is_vector_access || is_addressed(Format::Smem) && processor.generation >= Generation::Gfx8;
        let has_hints = processor.has(Feature::TemporalHints);
        Modifiers {
            offset: if addressed { mods.offset } else { 0 },
            offset1: if row.is_lds_pair() { mods.offset1 } else { 0 },
            glc: mods.glc && if has_hints { is_cached && self.is_atomic() } else { is_cached || has_scope },
            slc: mods.slc && is_vector_access && !has_hints,
            dlc: mods.dlc
                && is_cached
                && processor.has(Feature::DlcBit)
                && !(self.is_atomic() && processor.generation == Generation::Gfx10),
            scope: if has_hints && (is_cached || row.format.is_vmem()) { mods.scope } else { CacheScope::default() },
            temporal_hint: if has_hints && is_cached && self.takes_its_hint() {
                mods.temporal_hint
            } else {
                TemporalHint::Regular
            },
            sc1: mods.sc1 && has_scope,
            offen: mods.offen && is_addressed(Format::Mubuf),
            idxen: mods.idxen && is_addressed(Format::Mubuf),
            addr64: mods.addr64 && is_addressed(Format::Mubuf) && processor.has(Feature::BufferAddr64),
            keep_literal: mods.keep_literal,
            known_global: mods.known_global,
            may_be_overwritten: mods.may_be_overwritten,
            is_async: mods.is_async && row.loads_into_lds(),
            ..Modifiers::default()
        }
    }

    fn takes_its_hint(&self) -> bool {
        let hint = self.mods.temporal_hint;
        hint.bits(self.access().unwrap_or(Access::CacheControl)).is_some()
            && (self.row().format != Format::Smem || hint.suits_scalar_load())
            && !(hint == TemporalHint::Cascade && self.mods.glc)
    }

    fn usable_vector_modifiers(&self, processor: &Processor) -> Modifiers {
        let row = self.row();
        let mods = self.mods;
        let is_vop3p = row.format == Format::Vop3p;
        let is_packed = is_vop3p && !row.mixes_precision;
        let has_source_modifiers = is_vop3p || !matches!(self.form, Form::Native | Form::Dpp8(_));
        let is_sdwa = matches!(self.form, Form::Sdwa(_));
        let has_clamp = is_vop3p || self.form.is_vop3() || is_sdwa;
        let has_omod = self.form.is_vop3() || is_sdwa && processor.has(Feature::SdwaScalars);
        let floats = if has_source_modifiers { self.sources(|info| info.ty.is_float()) } else { 0 };
        let takes_op_sel = row.takes_op_sel && !(row.is_dot && processor.has(Feature::DotsLackOpSel));
        let selectable = match row.result_select | row.source_select {
            0 if row.swaps_rows && self.form == Form::Vop3 => Modifiers::FETCH_INACTIVE | Modifiers::BOUND_CTRL,
            0 if row.permutes_lanes => Modifiers::FETCH_INACTIVE | Modifiers::BOUND_CTRL,
            0 if !is_vop3p && processor.has(Feature::True16) => self.selectable_halves(),
            // gfx10 gave `op_sel` to the 16-bit instructions that it moved out of VOP2.
            0 if row.format == Format::Vop2
                && row.encoding(processor).is_some_and(|(format, _)| format == Format::Vop3) =>
            {
                row.half_operands
            }
            0 if takes_op_sel && is_vop3p => self.sources(|_| true),
            0 if takes_op_sel => self.sources(|_| true) | Modifiers::OP_SEL_RESULT,
            bits => bits,
        };
        let can_clamp = |info: &OperandInfo| info.ty.is_float() || processor.has(Feature::IntegerClamp);
        Modifiers {
            neg: mods.neg & if row.signs_factors { Modifiers::SIGNED_FACTORS } else { floats },
            // A second result takes the place of the `abs` bits.
            abs: if is_packed || row.result_count == 2 { 0 } else { mods.abs & floats },
            neg_hi: if is_packed { mods.neg_hi & floats } else { 0 },
            op_sel: mods.op_sel & selectable,
            op_sel_hi: mods.op_sel_hi.filter(|_| is_vop3p && takes_op_sel).map(|bits| bits & selectable),
            clamp: mods.clamp && has_clamp && row.takes_clamp && can_clamp(&row.operands()[0]),
            reach: mods.reach,
            truth_table: if row.takes_truth_table { mods.truth_table } else { 0 },
            omod: if has_omod && row.takes_omod { mods.omod } else { Omod::None },
            keep_literal: mods.keep_literal,
            ..Modifiers::default()
        }
    }
}
