//! Reads one instruction. `isa` has the grammar; this gives it the values of expressions, and words its errors.

use wavelift_isa::{
    Illegal, Inst, Label, Operand, ParseError, ParseErrorKind, Processor, Relocation, Role, Scope, ScopeError,
    SymbolRef, Term, WaveSize,
};
use wavelift_object::unit::Place;

use super::cursor::{Cursor, expectation};
use super::expression::Expression;
use super::parse::Parser;
use super::symbols::Symbols;
use crate::error::{Error, Position, Result};

/// The starts of mnemonics that exist, and that the tables leave out.
const UNSUPPORTED: [(&str, &str); 10] = [
    ("image_", "image instructions"),
    ("v_interp_", "interpolation instructions"),
    ("tbuffer_", "typed buffer instructions"),
    ("s_store_", "scalar stores"),
    ("s_buffer_store_", "scalar stores"),
    ("s_atomic_", "scalar atomics"),
    ("s_buffer_atomic_", "scalar atomics"),
    ("ds_gws_", "GDS instructions"),
    ("s_prefetch_", "prefetches"),
    ("s_buffer_prefetch_", "prefetches"),
];

pub struct Instruction {
    /// It is legal. Its label or symbol, if it has one, is only a stand-in for `pending`.
    pub inst: Inst,
    /// A branch's target, or a literal that is an address or has no value yet.
    pub pending: Option<Expression>,
    pub position: Position,
}

struct Operands<'a> {
    cursor: &'a Cursor,
    symbols: &'a mut Symbols,
    here: Place,
    /// Numbered as the stand-ins are.
    pending: Vec<Expression>,
    /// The last error of an expression, which has its own position.
    error: Option<Error>,
}

impl Operands<'_> {
    fn term(&mut self, cursor: &mut Cursor, role: Role) -> Result<Term> {
        let parser = Parser { cursor, symbols: self.symbols, here: self.here };
        let expression = if role == Role::IntegerInBars { parser.operand()? } else { parser.expression()? };
        if matches!(role, Role::Integer | Role::IntegerInBars) {
            return self.symbols.number(&expression).map(Term::Integer);
        }
        let known = self.symbols.evaluate(&expression)?.ok().filter(|value| !value.is_from_labels);
        if let Some(number) = known.and_then(|value| value.as_number()) {
            return Ok(Term::Integer(number));
        }
        let index = self.pending.len() as u32;
        self.pending.push(expression);
        Ok(match role {
            Role::Target => Term::Label(Label(index)),
            _ => Term::Symbol(SymbolRef { symbol: index, kind: Relocation::Abs32Lo, addend: 0 }),
        })
    }

    fn explain(&mut self, error: ParseError, processor: &Processor) -> Error {
        let text = self.cursor.rest();
        let rest = text.char_indices().nth(error.column - 1).map_or("", |(offset, _)| &text[offset..]);
        let position = self.cursor.with_rest(rest.len()).position();
        let message = match error.cause {
            ParseErrorKind::Expression(_) if let Some(error) = self.error.take() => return error,
            ParseErrorKind::UnknownInstruction(_) | ParseErrorKind::Illegal(Illegal::Opcode | Illegal::Form)
                if let Some(error) = self.lacking(processor) =>
            {
                return error;
            }
            ParseErrorKind::UnsupportedRegister(_) => return position.unsupported(error.cause),
            ParseErrorKind::Expected(what) => expectation(what, rest),
            ParseErrorKind::ExpectedCharacter(character) => expectation(&format!("`{character}`"), rest),
            ParseErrorKind::Illegal(Illegal::OperandKind(_) | Illegal::Literal) if let Some(name) = self.unknown() => {
                format!("`{name}` is no register and has no value yet, and only a 32-bit literal can wait for one")
            }
            ParseErrorKind::Illegal(Illegal::OperandKind(_)) => "the instruction cannot take this operand here".into(),
            ParseErrorKind::Illegal(Illegal::Register(_)) => {
                format!("this register is misaligned, or {} lacks it", processor.name)
            }
            ParseErrorKind::Illegal(Illegal::Constant(_)) => "the operand cannot hold this constant".into(),
            cause => cause.to_string(),
        };
        position.error(message)
    }

    fn unknown(&self) -> Option<&str> {
        let mut symbols = self.pending.iter().flat_map(Expression::symbols).map(|id| &self.symbols[id]);
        symbols.find(|symbol| !symbol.is_defined()).map(|symbol| symbol.name.as_str())
    }

    /// The error for an instruction that exists, but not here.
    fn lacking(&self, processor: &Processor) -> Option<Error> {
        let word = self.cursor.peek_word();
        let position = self.cursor.position();
        if let Some((_, family)) = UNSUPPORTED.iter().find(|(start, _)| word.starts_with(start)) {
            return Some(position.unsupported(format!("`{word}`: {family} are not supported")));
        }
        let others: Vec<_> = Inst::processors_with(word).map(|other| other.name).collect();
        let message = format!("{} lacks `{word}`; these have it: {}", processor.name, others.join(", "));
        (!others.is_empty() && !others.contains(&processor.name)).then(|| position.unsupported(message))
    }
}

impl Scope for Operands<'_> {
    fn read(&mut self, text: &str, role: Role) -> Result<(Term, usize), ScopeError> {
        let mut cursor = self.cursor.with_rest(text.len());
        let term = self.term(&mut cursor, role).map_err(|error| {
            let cause = ParseErrorKind::Expression(error.message.clone());
            self.error = Some(error);
            ScopeError { offset: 0, cause }
        })?;
        Ok((term, text.len() - cursor.rest().len()))
    }
}

/// Reads the rest of the line.
pub fn read(cursor: &Cursor, symbols: &mut Symbols, here: Place) -> Result<Instruction> {
    let position = cursor.position();
    let processor = symbols.target.processor;
    let wave_size = symbols.target.wave_size;
    // Unless an option gives the size, a text can have functions of both. Their encodings are the same.
    let is_other = |other: &WaveSize| *other != wave_size && other.exists_on(processor);
    let other_size =
        WaveSize::ALL.into_iter().find(is_other).filter(|_| symbols.target.wave_options.wave_size.is_none());
    let mut operands = Operands { cursor, symbols, here, pending: Vec::new(), error: None };
    let mut parse = |wave_size| Inst::parse_in(cursor.rest(), processor, wave_size, &mut operands);
    let inst = parse(wave_size).or_else(|error| other_size.and_then(|size| parse(size).ok()).ok_or(error));
    let inst = inst.map_err(|error| operands.explain(error, processor))?;
    let stand_in = inst.operands.iter().find_map(|operand| match operand {
        Operand::Label(label) => Some(label.index()),
        Operand::Symbol(symbol) => Some(symbol.symbol as usize),
        _ => None,
    });
    Ok(Instruction { inst, pending: stand_in.map(|index| operands.pending.swap_remove(index)), position })
}
