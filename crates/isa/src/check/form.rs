//! Which encodings an instruction has on a processor: its own, VOP3, SDWA and DPP.

use super::{Illegal, require};
use crate::{Feature, Form, Format, Generation, Inst, OperandInfo, Processor, Sdwa, Select, Type, Unused};

impl Inst {
    /// The format and opcode number of the instruction in its present form.
    pub(crate) fn encoding(&self, processor: &Processor) -> Result<(Format, u16), Illegal> {
        let row = self.row();
        let (format, number) = row.encoding(processor).ok_or(Illegal::Opcode)?;
        let exists = match self.form {
            Form::Vop3 => {
                require(format == Format::Vop3 || row.has_vop3_form_on(processor), Illegal::Form)?;
                return Ok((Format::Vop3, number + format.vop3_base(processor.generation)));
            }
            Form::Vop3Dpp(_) | Form::Vop3Dpp8(_) => {
                let has_control = self.form.dpp().is_none_or(|dpp| dpp.exists_on(processor));
                let is_long = !format.is_short_valu() || row.has_vop3_form_on(processor);
                require(processor.has(Feature::Vop3Dpp) && row.takes_dpp && is_long && has_control, Illegal::Form)?;
                let long_format = if format == Format::Vop3p { format } else { Format::Vop3 };
                return Ok((long_format, number + format.vop3_base(processor.generation)));
            }
            Form::Dual(_) => format == Format::Vopd,
            Form::Native => !matches!(format, Format::Vop3 | Format::Vopd),
            _ if !format.is_short_valu() => false,
            Form::Sdwa(sdwa) => (row.has_extended_forms || row.takes_dpp) && self.takes_sdwa(sdwa, processor),
            Form::Dpp(dpp) => self.takes_short_dpp(processor) && dpp.exists_on(processor),
            Form::Dpp8(_) => self.takes_short_dpp(processor) && processor.has(Feature::Dpp8),
        };
        require(exists, Illegal::Form).map(|()| (format, number))
    }

    fn takes_short_dpp(&self, processor: &Processor) -> bool {
        let row = self.row();
        row.has_dpp_form() || row.takes_dpp && (row.format != Format::Vopc || processor.has(Feature::Vop3Dpp))
    }

    fn takes_sdwa(&self, sdwa: Sdwa, processor: &Processor) -> bool {
        let row = self.row();
        let is_register = |info: &OperandInfo| self.operand(info.field).reg().is_some();
        let whole_result = sdwa.dst_sel == Select::Dword;
        if !processor.has(Feature::Sdwa) {
            return false;
        } else if row.only_selects_source {
            let selects_word = matches!(sdwa.src_sel[0], Select::Word0 | Select::Word1);
            let width_fits = sdwa.src_sel[0] == Select::Dword || selects_word == (row.operands()[0].dwords == 2);
            return width_fits && sdwa == Sdwa { src_sel: [sdwa.src_sel[0], Select::Dword], ..Sdwa::default() };
        }
        sdwa.sext & !self.sources(|info| !info.ty.is_float() && info.ty != Type::Mask && is_register(info)) == 0
            && (row.format != Format::Vop1 || sdwa.src_sel[1] == Select::Dword)
            && (row.format != Format::Vopc || whole_result && sdwa.dst_unused == Unused::Pad)
            && (!row.operands()[0].is_read || whole_result && processor.generation == Generation::Gfx8)
    }
}
