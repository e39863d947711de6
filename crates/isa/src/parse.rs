//! Reads one instruction in the syntax that the printer writes.
//!
//! Spacing, the base of integers and the order of modifiers are free. Whatever is returned passes [`Inst::check`].

mod cursor;
mod error;
mod modifiers;
mod operands;

use cursor::Cursor;
pub use error::{ParseError, ParseErrorKind};
use operands::WrittenOperand;

use crate::{Dpp, DppControl, Form, Format, Illegal, Inst, Opcode, Processor, Sdwa, syntax};

impl Inst {
    /// The inverse of [`Inst::display`]. Modifiers that are not encoded get their defaults.
    pub fn parse(text: &str, processor: &Processor) -> Result<Inst, ParseError> {
        let mut cursor = Cursor::new(text);
        let mnemonic_column = cursor.column();
        let mut inst = read_mnemonic(&mut cursor, processor)?;
        let operands = operands::read(&mut cursor, &mut inst, processor)?;
        let modifiers_column = cursor.column();
        modifiers::read(&mut cursor, &mut inst, processor)?;
        // The width of an address, or of an `f8f6f4` factor, depends on the modifiers.
        operands::check_widths(&operands, &inst)?;

        let Err(illegal) = inst.check(processor) else { return Ok(inst) };
        let column = match illegal {
            Illegal::OperandKind(index) | Illegal::Register(index) | Illegal::Constant(index) => {
                operands.get(index).map_or(mnemonic_column, WrittenOperand::column)
            }
            Illegal::Modifier | Illegal::Offset if modifiers_column < cursor.column() => modifiers_column,
            _ => mnemonic_column,
        };
        Err(ParseErrorKind::Illegal(illegal).at(column))
    }
}

/// Returns an instruction with its opcode and form, and nothing else.
fn read_mnemonic(cursor: &mut Cursor, processor: &Processor) -> Result<Inst, ParseError> {
    let column = cursor.column();
    let word = cursor.word("an instruction")?;
    // The modifiers must replace the control.
    let dpp = Dpp { control: DppControl::RowMirror, row_mask: 0xF, bank_mask: 0xF, bound_ctrl: false };
    let suffixes = [
        (syntax::SHORT_SUFFIX, Form::Native),
        (syntax::VOP3_SUFFIX, Form::Vop3),
        (syntax::SDWA_SUFFIX, Form::Sdwa(Sdwa::default())),
        (syntax::DPP_SUFFIX, Form::Dpp(dpp)),
    ];
    let named_form = suffixes.into_iter().find(|(suffix, _)| word.ends_with(suffix));
    let suffix = named_form.map_or("", |(suffix, _)| suffix);
    let mnemonic = &word[..word.len() - suffix.len()];

    let opcode = Opcode::from_mnemonic(mnemonic, processor.generation)
        .ok_or_else(|| ParseErrorKind::UnknownInstruction(word.to_owned()).at(column))?;
    let opcode = processor.same_product(opcode).unwrap_or(opcode);
    let has_lds_bit = cursor.rest().split_whitespace().any(|word| word == syntax::LDS_BIT);
    let opcode = if has_lds_bit { opcode.with_lds_bit().unwrap_or(opcode) } else { opcode };
    let (format, _) = opcode.row().encoding(processor).ok_or(ParseErrorKind::Illegal(Illegal::Opcode).at(column))?;
    let form = match named_form {
        Some((_, form)) => form,
        None if format == Format::Vop3 => Form::Vop3,
        None => Form::Native,
    };
    let inst = Inst { form, ..Inst::new(opcode, &[]) };
    if syntax::suffix(&inst, processor) == suffix {
        Ok(inst)
    } else if suffix.is_empty() {
        Err(ParseErrorKind::Expected("`_e32` or `_e64` after the mnemonic").at(column + mnemonic.len()))
    } else {
        Err(ParseErrorKind::Illegal(Illegal::Form).at(column + mnemonic.len()))
    }
}
