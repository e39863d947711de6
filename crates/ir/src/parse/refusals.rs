//! Valid LLVM that this IR cannot hold, and how the parser goes on after it, so that one run can list it all.
//!
//! The parser notes a refusal and puts a stand-in in its place: poison for a value, a `switch` for a branch, a default
//! for a keyword. A module with stand-ins does not mean what its text does, so it leaves the parser only inside a
//! [`Rejection`].

use std::collections::BTreeMap;

use super::instructions::ParsedOp;
use super::lexer::{Kind, Token};
use super::{Parser, Result};
use crate::verify::wide_float_message;
use crate::{Case, Const, ConstKind, Error, ErrorKind, Flags, Module, Op, Position, Target, Terminator, Type};

/// All that the parser has against a text.
#[derive(Debug)]
pub struct Rejection {
    pub error: Error,
    /// If `error` is [`ErrorKind::Unsupported`], what else is: each message once, in the order of the text.
    pub further: Vec<Error>,
    /// The module with stand-ins for what is unsupported, if that passes the verifier. It serves only to find out what
    /// later passes would refuse.
    pub remainder: Option<Module>,
}

impl From<Error> for Box<Rejection> {
    fn from(error: Error) -> Self {
        Box::new(Rejection { error, further: Vec::new(), remainder: None })
    }
}

/// The first position of each message.
#[derive(Default)]
pub(super) struct Refusals(BTreeMap<String, Position>);

impl Refusals {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[cold]
    pub fn note(&mut self, position: Position, message: impl Into<String>) {
        let first = self.0.entry(message.into()).or_insert(position);
        *first = position.min(*first);
    }

    /// Gives the verdict on a text, from the module or the error that parsing and verifying ended with. Once there is
    /// a refusal, errors of other kinds are dropped, because a stand-in may have caused them.
    pub fn conclude(mut self, outcome: Result<Module>) -> std::result::Result<Module, Box<Rejection>> {
        if self.is_empty() {
            return Ok(outcome?);
        }
        if let Err(error) = &outcome
            && error.kind() == ErrorKind::Unsupported
        {
            self.note(error.position(), error.message());
        }
        let as_error = |(message, position)| Error::new(ErrorKind::Unsupported, position, message);
        let mut errors: Vec<Error> = self.0.into_iter().map(as_error).collect();
        errors.sort_by_key(Error::position);
        let error = errors.remove(0);
        Err(Box::new(Rejection { error, further: errors, remainder: outcome.ok() }))
    }
}

impl Parser<'_> {
    /// Refuses the current token and moves past it.
    #[cold]
    pub(super) fn refuse_token(&mut self, message: impl Into<String>) {
        let token = self.lex.take();
        self.refusals.note(token.position(), message);
    }

    #[cold]
    pub(super) fn refuse_keyword(&mut self, keyword: Token) {
        self.refusals.note(keyword.position(), format!("`{}` is not supported", keyword.text));
    }

    pub(super) fn poison(&mut self, ty: Type) -> Const {
        self.module.constants.intern(ty, ConstKind::Poison)
    }

    /// Skips a constant expression such as `blockaddress(@f, %b)`, `fcmp oeq (...)` or `no_cfi @f`.
    pub(super) fn refused_expression(&mut self) -> Result<ConstKind> {
        self.refuse_token(format!("`{}` is not supported in a constant", self.lex.word()));
        if matches!(self.lex.token.kind, Kind::Global | Kind::GlobalId) {
            self.lex.advance();
            return Ok(ConstKind::Poison);
        }
        if self.lex.token.kind == Kind::Word {
            self.lex.advance();
        }
        self.lex.skip_brackets()?;
        Ok(ConstKind::Poison)
    }

    /// Refuses `ty` if it holds a float wider than `double`, and says whether it does.
    #[cold]
    pub(super) fn refuse_wide_float(&mut self, position: Position, ty: Type) -> bool {
        let Some(float) = self.module.types.wide_float_in(ty) else { return false };
        self.refusals.note(position, wide_float_message(&self.module.types, float));
        true
    }

    /// The float wider than `double` that an operation needs the size or the value of. Passing one on needs neither.
    #[cold]
    pub(super) fn wide_float_needed(&self, op: &Op, result: Type) -> Option<Type> {
        let types = &self.module.types;
        match *op {
            Op::Freeze(_) | Op::Select { .. } | Op::ExtractValue { .. } | Op::InsertValue { .. } => None,
            Op::Call { .. } | Op::IndirectCall { .. } | Op::Unsupported(_) => None,
            Op::Alloca { element, .. } | Op::GetElementPtr { element, .. } => types.wide_float_in(element),
            _ => {
                let mut found = types.wide_float_in(result);
                op.visit_operands(&self.body.operands, |operand| {
                    found = found.or(types.wide_float_in(self.type_of(operand)));
                });
                found
            }
        }
    }

    /// Puts a stand-in for the operation that was just read, if it is refused.
    #[cold]
    pub(super) fn replace_if_refused(&mut self, parsed: &mut ParsedOp) {
        let mut is_refused = std::mem::take(&mut self.is_statement_refused);
        if let Some(float) = parsed.op.as_ref().and_then(|op| self.wide_float_needed(op, parsed.ty)) {
            is_refused |= self.refuse_wide_float(self.statement_position, float);
        }
        if is_refused {
            *parsed = self.stand_in(parsed.ty, parsed.comma_taken);
        }
    }

    fn stand_in(&mut self, ty: Type, comma_taken: bool) -> ParsedOp {
        let op = (ty != Type::VOID).then(|| Op::Freeze(self.poison(ty).into()));
        ParsedOp { op, ty, flags: Flags::empty(), comma_taken }
    }

    /// Reads `bitextract`, `bitinsert` or `landingpad` after its opcode. Each starts with the type of its result.
    #[cold]
    pub(super) fn refused_operation(&mut self, opcode: Token) -> Result<ParsedOp> {
        self.refuse_keyword(opcode);
        let ty = self.ty()?;
        if opcode.text == "bitinsert" {
            self.operand(ty)?;
        }
        if opcode.text == "landingpad" {
            self.lex.eat_word("cleanup");
            while self.lex.eat_word("catch") || self.lex.eat_word("filter") {
                self.typed_constant()?;
            }
        }
        let (_, comma_taken) = self.trailing_items(Self::typed_operand)?;
        Ok(self.stand_in(ty, comma_taken))
    }

    /// Reads `resume` or `indirectbr`.
    #[cold]
    pub(super) fn refused_terminator(&mut self) -> Result<Terminator> {
        let opcode = self.lex.take();
        self.refuse_keyword(opcode);
        self.typed_operand()?;
        let mut targets = Vec::new();
        if opcode.text == "indirectbr" {
            self.lex.expect(b',')?;
            self.target_list(&mut targets)?;
        }
        Ok(self.branch_to_any(&targets))
    }

    /// Reads what follows the call in an `invoke` or a `callbr`.
    #[cold]
    pub(super) fn targets_of_call(&mut self) -> Result<Terminator> {
        self.lex.expect_word("to")?;
        let mut targets = vec![self.target()?];
        if self.lex.eat_word("unwind") {
            targets.push(self.target()?);
        } else {
            self.target_list(&mut targets)?;
        }
        Ok(self.branch_to_any(&targets))
    }

    /// Reads `[label %a, label %b]`.
    fn target_list(&mut self, targets: &mut Vec<Target>) -> Result<()> {
        self.lex.expect(b'[')?;
        self.list(b']', |parser| {
            targets.push(parser.target()?);
            Ok(())
        })
    }

    /// A stand-in that keeps the edges, so that phis and dominance stay right.
    fn branch_to_any(&mut self, targets: &[Target]) -> Terminator {
        let [default, ref others @ ..] = *targets else { return Terminator::Unreachable };
        let mut cases = Vec::new();
        for (number, &target) in (1..).zip(others) {
            let value = self.module.constants.scalar(&self.module.types, Type::I32, number);
            cases.push(Case { value, target });
        }
        Terminator::Switch { value: self.poison(Type::I32).into(), default, cases: cases.into() }
    }
}
