//! Decides whether an instruction exists in hardware, as it stands.

mod form;
mod memory;
mod modifiers;
mod operands;

use crate::{Class, Feature, Form, Format, Inst, Modifiers, Operand, OperandInfo, Processor, Reg, SymbolRef};

/// Why an instruction cannot be encoded. Operands count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Illegal {
    #[error("the processor lacks this instruction")]
    Opcode,
    #[error("the instruction lacks this encoding")]
    Form,
    #[error("the instruction cannot run in a wave of this size")]
    WaveSize,
    #[error("operand {0} is of the wrong kind")]
    OperandKind(usize),
    #[error("operand {0} is misaligned, or names a register that the processor lacks")]
    Register(usize),
    #[error("operand {0} cannot hold this constant")]
    Constant(usize),
    #[error("the encoding has no room for this literal")]
    Literal,
    #[error("more scalar values are read than the constant bus carries")]
    ConstantBus,
    #[error("a result overlaps a source")]
    Overlap,
    #[error("the halves of the pair need the same bank of VGPRs")]
    Bank,
    #[error("the instruction lacks one of these modifiers")]
    Modifier,
    #[error("the offset is out of range")]
    Offset,
    #[error("the operands and modifiers disagree on how memory is accessed")]
    Addressing,
    #[error("the target is undefined or out of range")]
    BranchRange,
}

/// The contents of the dword after an instruction.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Literal {
    Bits(u32),
    Symbol(SymbolRef),
}

/// What checking finds out that encoding needs.
pub(crate) struct Checked {
    /// The format whose layout is used, and the opcode number in it.
    pub format: Format,
    pub number: u16,
    pub literal: Option<Literal>,
}

pub(crate) fn require(holds: bool, otherwise: Illegal) -> Result<(), Illegal> {
    if holds { Ok(()) } else { Err(otherwise) }
}

impl Inst {
    /// Whether the instruction can be encoded in its present form. A branch to any label passes.
    pub fn check(&self, processor: &Processor) -> Result<(), Illegal> {
        self.checked(processor).map(drop)
    }

    pub(crate) fn checked(&self, processor: &Processor) -> Result<Checked, Illegal> {
        let (format, number) = self.encoding(processor)?;
        require(self.wave_size.exists_on(processor), Illegal::WaveSize)?;
        if let Form::Dual(dual) = self.form {
            return self.checked_dual(dual, processor);
        }
        let infos = self.row().operands();
        let mut literal = None;
        let mut has_non_vgprs = false;
        for (index, (info, operand)) in infos.iter().zip(&self.operands).enumerate() {
            // A fast path: most operands are aligned VGPRs in a place that takes them.
            if let Some(first) = operand.reg().and_then(Reg::as_vgpr)
                && matches!(info.class, Class::Vgpr | Class::Any)
                && first + u16::from(info.dwords) <= Reg::VGPRS
                && (info.dwords == 1 || first % 2 == 0)
            {
                continue;
            }
            has_non_vgprs = true;
            if let Some(new) = self.check_operand(index, info, processor)? {
                // Operands can share the one literal.
                require(literal.is_none_or(|old| old == new), Illegal::Literal)?;
                literal = Some(new);
            }
        }
        if let Some(extra) = (infos.len()..self.operands.len()).find(|&i| !matches!(self.operands[i], Operand::Off)) {
            return Err(Illegal::OperandKind(extra));
        }
        let is_short = format.is_short_valu();
        let has_room = match self.form {
            _ if format.is_salu() => true,
            Form::Native if is_short => true,
            Form::Native | Form::Vop3 => {
                matches!(format, Format::Vop3 | Format::Vop3p) && processor.has(Feature::Vop3Literals)
            }
            _ => false,
        };
        require(literal.is_none() || has_room, Illegal::Literal)?;
        if is_short && has_non_vgprs {
            self.check_short_operands(processor)?;
        } else if has_non_vgprs && self.form.crosses_lanes() {
            self.check_vop3_dpp_operands(processor)?;
        }
        if is_short && processor.has(Feature::True16) {
            self.check_short_halves()?;
        }
        require(
            !self.has_implied_result(processor) || self.operands[0].reg() == Some(Reg::EXEC),
            Illegal::OperandKind(0),
        )?;
        if let Some(matrix) = self.row().matrix {
            self.check_accumulator(matrix, processor)?;
        } else if format.is_valu() && (has_non_vgprs || self.row().clobbers_early) {
            self.check_vector_sources(literal.is_some(), processor)?;
        } else if format.is_memory() {
            self.check_memory(format, processor)?;
        }
        require(self.mods == Modifiers::default() || self.mods == self.usable_modifiers(processor), Illegal::Modifier)?;
        Ok(Checked { format, number, literal })
    }

    /// The sources that pass a test, as a bit set.
    pub(crate) fn sources(&self, test: impl Fn(&OperandInfo) -> bool) -> u8 {
        let numbers =
            self.row().operands().iter().filter(|info| test(info)).filter_map(|info| info.field.source_number());
        numbers.fold(0, |set, number| set | 1 << number)
    }
}
