//! Reads one instruction in LLVM's syntax, as the printer, llc or a person writes it.
//!
//! Spacing, commas, the base of integers and the order of modifiers are free. Without a suffix, the shortest encoding
//! that fits is chosen. A [`Scope`] reads expressions. Whatever is returned passes [`Inst::check`].

mod constants;
mod cursor;
mod dual;
mod error;
mod immediates;
mod modifiers;
mod operands;
mod registers;
mod scope;

use cursor::Cursor;
pub use cursor::is_name_character;
pub use error::{ParseError, ParseErrorKind};
use operands::WrittenOperand;
pub use registers::is_register_name;
pub use scope::{Role, Scope, ScopeError, Term};

use crate::{
    Dpp, Dpp8, DppControl, Feature, Field, Form, Format, Generation, Illegal, Inst, Opcode, PROCESSORS, Processor,
    Sdwa, Unused, WaveSize, syntax,
};

/// The modifiers must replace the control of each.
const DPP: Dpp =
    Dpp { control: DppControl::RowMirror, row_mask: 0xF, bank_mask: 0xF, bound_ctrl: false, fetch_inactive: false };
const DPP8: Dpp8 = Dpp8::from_bits(0, false);

impl Inst {
    /// [`Inst::parse_as`] in a wave of the processor's default size.
    pub fn parse(text: &str, processor: &Processor) -> Result<Inst, ParseError> {
        Self::parse_as(text, processor, WaveSize::default_on(processor))
    }

    /// The inverse of [`Inst::display`]. Modifiers that are not encoded get their defaults.
    pub fn parse_as(text: &str, processor: &Processor, wave_size: WaveSize) -> Result<Inst, ParseError> {
        Self::parse_in(text, processor, wave_size, &mut scope::Numbered)
    }

    /// As [`Inst::parse_as`], with the expressions, labels and symbols that `scope` knows.
    pub fn parse_in(
        text: &str,
        processor: &Processor,
        wave_size: WaveSize,
        scope: &mut dyn Scope,
    ) -> Result<Inst, ParseError> {
        read(&mut Cursor::new(text, scope), processor, wave_size).map_err(|error| {
            let before = text.char_indices().take_while(|&(offset, _)| offset + 1 < error.column);
            ParseError { column: before.count() + 1, ..error }
        })
    }

    /// The processors that have an instruction of this name, which may end in the suffix of an encoding.
    pub fn processors_with(word: &str) -> impl Iterator<Item = &'static Processor> {
        let word = word.to_ascii_lowercase();
        PROCESSORS.iter().filter(move |processor| {
            if word.starts_with(syntax::DUAL_PREFIX) {
                return dual::find_half(&word, processor).is_some() && processor.supports(Opcode::v_dual);
            }
            let (mnemonic, suffix) = split_suffix(&word);
            find_opcode(mnemonic, processor).is_some_and(|opcode| named_form(opcode, suffix, processor).is_some())
        })
    }
}

fn read(cursor: &mut Cursor, processor: &Processor, wave_size: WaveSize) -> Result<Inst, ParseError> {
    if dual::is_next(cursor) {
        return dual::read(cursor, processor, wave_size);
    }
    let column = cursor.column();
    let written = cursor.word("an instruction")?;
    let word = written.to_ascii_lowercase();
    let (mnemonic, suffix) = split_suffix(&word);
    let opcode = find_opcode(mnemonic, processor)
        .ok_or_else(|| ParseErrorKind::UnknownInstruction(written.to_owned()).at(column))?;
    let has_lds_bit = opcode.row().format.is_vmem() && cursor.has_word(|word| word == syntax::LDS_BIT);
    let opcode = if has_lds_bit { opcode.with_lds_bit().unwrap_or(opcode) } else { opcode };
    if !processor.supports(opcode) {
        return Err(ParseErrorKind::Illegal(Illegal::Opcode).at(column));
    }
    let lacks_form = ParseErrorKind::Illegal(Illegal::Form).at(column + mnemonic.len());
    let has_suffix = !suffix.is_empty();
    let suffix = if has_suffix { suffix } else { suffix_of_modifiers(cursor, opcode, processor) };
    let form = named_form(opcode, suffix, processor).ok_or(lacks_form)?;
    let form = match form {
        Form::Dpp(_) if cursor.has_word(|word| word == syntax::DPP8) => Form::Dpp8(DPP8),
        Form::Vop3Dpp(_) if cursor.has_word(|word| word == syntax::DPP8) => Form::Vop3Dpp8(DPP8),
        form => form,
    };

    let start = cursor.mark();
    let blank = |form| Inst { form, wave_size, ..Inst::new(opcode, &[]) };
    let first = read_as(blank(form), cursor, column, processor);
    let long_form = match form {
        Form::Native if !has_suffix => Form::Vop3,
        Form::Dpp(dpp) => Form::Vop3Dpp(dpp),
        Form::Dpp8(dpp8) => Form::Vop3Dpp8(dpp8),
        _ => return first,
    };
    let Some(short_error) = first.as_ref().err().filter(|_| blank(long_form).encoding(processor).is_ok()) else {
        return first;
    };
    cursor.go_back(start);
    read_as(blank(long_form), cursor, column, processor).map_err(|error| match error.cause {
        // Only the short form lets VCC be left out.
        ParseErrorKind::OperandCount { .. } => short_error.clone(),
        _ => error,
    })
}

/// Reads what follows the mnemonic. `inst` has its opcode and its form, and nothing else.
fn read_as(mut inst: Inst, cursor: &mut Cursor, column: usize, processor: &Processor) -> Result<Inst, ParseError> {
    let operands = operands::read(cursor, &mut inst, processor)?;
    let modifiers_column = cursor.column();
    modifiers::read(cursor, &mut inst, processor)?;
    // The width of an address, or of an `f8f6f4` factor, depends on the modifiers.
    operands::check_widths(&operands, &inst)?;

    let inst = inst.in_hardware_order(processor);
    let Err(illegal) = inst.check(processor) else { return Ok(inst) };
    let column = match illegal {
        Illegal::OperandKind(index) | Illegal::Register(index) | Illegal::Constant(index) => {
            operands.get(index).map_or(column, WrittenOperand::column)
        }
        Illegal::Modifier | Illegal::Offset if modifiers_column < cursor.column() => modifiers_column,
        _ => column,
    };
    Err(ParseErrorKind::Illegal(illegal).at(column))
}

fn split_suffix(word: &str) -> (&str, &'static str) {
    let suffixes =
        [syntax::SHORT_SUFFIX, syntax::VOP3_SUFFIX, syntax::VOP3_DPP_SUFFIX, syntax::SDWA_SUFFIX, syntax::DPP_SUFFIX];
    suffixes.into_iter().find_map(|suffix| Some((word.strip_suffix(suffix)?, suffix))).unwrap_or((word, ""))
}

/// The processor may lack it.
fn find_opcode(mnemonic: &str, processor: &Processor) -> Option<Opcode> {
    let opcode = Opcode::from_mnemonic(mnemonic, processor.generation)
        .or_else(|| find_renamed(mnemonic, processor))
        .or(syntax::meaning(&syntax::ALIASES, mnemonic))?;
    Some(opcode.row().matrix.and_then(|_| processor.same_product(opcode)).unwrap_or(opcode))
}

/// Assemblers keep the names that an earlier generation of RDNA had, unless the operands have changed their order.
fn find_renamed(mnemonic: &str, processor: &Processor) -> Option<Opcode> {
    let earlier = [Generation::Gfx11, Generation::Gfx10].into_iter().filter(|&earlier| earlier < processor.generation);
    let mut opcodes = earlier.filter_map(|generation| Opcode::from_mnemonic(mnemonic, generation));
    opcodes.find(|opcode| opcode.row().position(Field::Data1).is_none() || opcode.row().is_lds_pair())
}

/// The suffix that goes with modifiers that only SDWA or DPP has.
fn suffix_of_modifiers(cursor: &Cursor, opcode: Opcode, processor: &Processor) -> &'static str {
    let row = opcode.row();
    let is_dpp = |word: &str| {
        word == syntax::DPP8 || word.contains('_') && modifiers::dpp_control_named(word, processor).is_some()
    };
    if !(row.has_extended_forms || row.takes_dpp && processor.has(Feature::Dpp8)) {
        ""
    } else if cursor.has_word(|word| word == "sext" || syntax::SDWA_MODIFIERS.contains(&word)) {
        syntax::SDWA_SUFFIX
    } else if cursor.has_word(is_dpp) {
        syntax::DPP_SUFFIX
    } else {
        ""
    }
}

/// The form that a suffix names, or the shortest if there is none. `None` if the processor lacks it.
fn named_form(opcode: Opcode, suffix: &str, processor: &Processor) -> Option<Form> {
    let row = opcode.row();
    let (format, _) = row.encoding(processor)?;
    let is_short = format.is_short_valu();
    let form = match suffix {
        "" | syntax::VOP3_SUFFIX if format == Format::Vop3 => Form::Vop3,
        "" => Form::Native,
        syntax::SHORT_SUFFIX if is_short => Form::Native,
        syntax::VOP3_SUFFIX if is_short => Form::Vop3,
        syntax::VOP3_SUFFIX if format.is_valu() => Form::Native,
        syntax::SDWA_SUFFIX if syntax::has_result_select(row) => {
            Form::Sdwa(Sdwa { dst_unused: Unused::Preserve, ..Sdwa::default() })
        }
        syntax::SDWA_SUFFIX => Form::Sdwa(Sdwa::default()),
        syntax::DPP_SUFFIX if is_short => Form::Dpp(DPP),
        syntax::DPP_SUFFIX | syntax::VOP3_DPP_SUFFIX => Form::Vop3Dpp(DPP),
        _ => return None,
    };
    Inst { form, ..Inst::new(opcode, &[]) }.encoding(processor).ok().map(|_| form)
}
