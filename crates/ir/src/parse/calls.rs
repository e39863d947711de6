//! Calls: of functions, of intrinsics, and of what cannot be compiled.

use smallvec::SmallVec;

use super::attributes::FunctionAttributes;
use super::instructions::ParsedOp;
use super::intrinsics::Reading;
use super::lexer::Kind;
use super::symbols::{PendingCall, Symbol};
use super::{Parser, Result};
use crate::{AddressSpace, Align, Flags, Func, Inst, List, Op, Operand, Param, Type};

const INDIRECT_CALL: &str = "an indirect call; use a switch over direct calls";
const ASSEMBLY: &str = "inline assembly; use the llvm.amdgcn intrinsics";

enum Callee {
    Function(Symbol),
    Intrinsic(Reading),
    /// Assembly without instructions, whose result is tied to its one operand.
    Identity,
    Unsupported(&'static str),
}

#[derive(Default)]
pub(super) struct Arguments<'a> {
    pub values: SmallVec<[Operand; 8]>,
    /// The `align` attributes of the first two values.
    pub aligns: [Align; 2],
    /// The arguments that are metadata strings, which are not among the values.
    pub strings: SmallVec<[&'a str; 2]>,
}

impl<'a> Parser<'a> {
    pub(super) fn call(&mut self) -> Result<ParsedOp> {
        let mut flags = self.flags(Flags::FAST)?;
        self.convention()?;
        let range = self.param_attributes(&mut Param::new(Type::VOID))?;
        self.address_space()?;
        let ty = self.ty()?;
        let op = match self.callee()? {
            Callee::Function(symbol) => {
                let args = self.arguments()?.values;
                let caller = self.module.functions.next_key();
                self.symbols.calls.push(PendingCall { caller, inst: self.body.insts.next_key(), callee: symbol });
                // `resolve_calls` fills in the callee. Until then any function will do.
                Some(Op::Call { callee: caller, args: List::append(&mut self.body.operands, &args) })
            }
            Callee::Intrinsic(reading) => {
                self.intrinsic_call(reading, ty)?.map(|op| self.unless_on_wide_floats(op, ty))
            }
            Callee::Identity => match self.arguments()?.values[..] {
                [value] => Some(Op::Freeze(value)),
                _ => Some(Op::Unsupported(ASSEMBLY.into())),
            },
            Callee::Unsupported(what) => self.lex.skip_brackets().map(|()| Some(Op::Unsupported(what.into())))?,
        };
        if let Some(range) = range.filter(|_| op.is_some() && self.module.types.is_int(ty)) {
            self.body.ranges.insert(self.body.insts.next_key(), range);
        }
        // A call may have been read as an instruction that takes no fast-math flags.
        if !matches!(op, Some(Op::Call { .. } | Op::Intrinsic { .. } | Op::Binary { .. })) {
            flags = Flags::empty();
        }
        self.call_suffix()?;
        Ok(ParsedOp { op, ty, flags, comma_taken: false })
    }

    /// Like an unknown intrinsic, one on `fp128` is an error only where it is reached.
    #[inline]
    fn unless_on_wide_floats(&self, op: Op, result: Type) -> Op {
        if self.has_wide_floats
            && let Some(float) = self.wide_float_needed(&op, result)
        {
            return Op::Unsupported(format!("an intrinsic on {}", self.module.types.display(float)).into());
        }
        op
    }

    fn callee(&mut self) -> Result<Callee> {
        let token = self.lex.token;
        match token.kind {
            Kind::Global | Kind::GlobalId => {
                self.lex.advance();
                match token.text.strip_prefix("llvm.") {
                    Some(stem) => Ok(Callee::Intrinsic(Reading::of(stem))),
                    None => self.symbols.mention(token).map(Callee::Function),
                }
            }
            _ if self.lex.eat_word("asm") => {
                while self.lex.token.kind == Kind::Word {
                    self.lex.advance();
                }
                let text = self.lex.expect_kind(Kind::String, "the assembly text")?.text;
                self.lex.expect(b',')?;
                let constraints = self.lex.expect_kind(Kind::String, "the constraints")?.text;
                // AMD's device libraries hide a vote's operand from the optimiser behind a comment.
                let is_blank = text.is_empty() || text.starts_with(';') && !text.contains(['\\', '\n', '\r']);
                Ok(if is_blank && constraints == "=v,0" { Callee::Identity } else { Callee::Unsupported(ASSEMBLY) })
            }
            _ => {
                let ty = self.module.types.pointer(AddressSpace::FLAT);
                self.operand(ty).map(|_| Callee::Unsupported(INDIRECT_CALL))
            }
        }
    }

    pub(super) fn arguments(&mut self) -> Result<Arguments<'a>> {
        let mut args = Arguments::default();
        self.lex.expect(b'(')?;
        self.list(b')', |parser| {
            if parser.lex.eat_word("metadata") {
                parser.lex.expect(b'!')?;
                args.strings.push(parser.lex.expect_kind(Kind::String, "a string")?.text);
                return Ok(());
            }
            let mut param = Param::new(parser.ty()?);
            parser.param_attributes(&mut param)?;
            if let Some(align) = args.aligns.get_mut(args.values.len()) {
                *align = param.align.unwrap_or_default();
            }
            args.values.push(parser.operand(param.ty)?);
            Ok(())
        })?;
        Ok(args)
    }

    /// Skips attributes and operand bundles. Bare words are attributes up to the end of the line or the next statement.
    fn call_suffix(&mut self) -> Result<()> {
        while self.lex.token.kind != Kind::Word || (self.lex.on_same_line() && !ends_call(self.lex.word())) {
            if !self.function_attribute(&mut FunctionAttributes::default())? {
                break;
            }
        }
        self.operand_bundles()
    }

    pub(super) fn resolve_calls(&mut self) {
        for PendingCall { caller, inst, callee } in std::mem::take(&mut self.symbols.calls) {
            let resolved = self.direct_callee(caller, inst, callee);
            let op = &mut self.module.functions[caller].body.insts[inst].op;
            match (resolved, &mut *op) {
                (Ok(func), Op::Call { callee, .. }) => *callee = func,
                (Ok(_), _) => unreachable!("only calls of functions are pending"),
                (Err(what), _) => *op = Op::Unsupported(what.into()),
            }
        }
    }

    /// The function that is called, or a description of why the call cannot be compiled.
    fn direct_callee(&self, caller: Func, inst: Inst, symbol: Symbol) -> std::result::Result<Func, String> {
        let func = self.function_of(symbol).ok_or(INDIRECT_CALL)?;
        let caller = &self.module.functions[caller];
        let callee = &self.module.functions[func];
        if self.symbols.variadic.contains(&func) {
            return Err(format!("a call to the variadic function `{}`; pass the values in a buffer", callee.name));
        }
        let mut params = callee.params.iter();
        let mut matches = caller.result_type(inst) == callee.return_type;
        caller.visit_operands(inst, |arg| {
            matches &= params.next().is_some_and(|param| param.ty == self.module.type_of(caller, arg));
        });
        if matches && params.next().is_none() {
            Ok(func)
        } else {
            Err(format!("a call that does not match the signature of `{}`", callee.name))
        }
    }
}

/// Whether the word starts a statement, or the targets of an `invoke`.
fn ends_call(word: &str) -> bool {
    matches!(word, "ret" | "br" | "switch" | "unreachable" | "store" | "fence" | "call" | "tail" | "to")
}
