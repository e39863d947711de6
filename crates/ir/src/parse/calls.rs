//! Calls: of functions, of intrinsics, of inline assembly, and of what cannot be compiled.

use smallvec::SmallVec;

use super::attributes::{FunctionAttributes, is_foreign_convention};
use super::instructions::ParsedOp;
use super::intrinsics::Reading;
use super::lexer::{Kind, Lexer};
use super::symbols::Symbol;
use super::{Parser, Result};
use crate::{
    AddressSpace, Align, Flags, Func, Function, InlineAssembly, Inst, List, Module, Op, Operand, Param, ParamFlags,
    Signature, Type,
};

const NOT_CODE: &str = "a call of a variable, or of an address that is not flat";

enum Callee {
    Function(Symbol),
    Pointer(Operand),
    Intrinsic(Reading),
    Assembly(InlineAssembly),
    Unsupported(&'static str),
}

/// The index and the attributes of each argument that has some which decide how it is passed.
type Passing = Vec<(usize, Param)>;

/// What a call says of its callee, apart from types.
struct Site<'a> {
    /// Its keyword, unless the convention uses the registers of `ccc`.
    foreign_convention: Option<&'a str>,
    is_variadic: bool,
    return_flags: ParamFlags,
    passing: Passing,
}

/// A call of a symbol, whose callee is filled in at the end of the module.
pub(super) struct PendingCall<'a> {
    caller: Func,
    inst: Inst,
    callee: Symbol,
    args: List<Operand>,
    site: Site<'a>,
}

impl Site<'_> {
    fn signature(&self, args: impl Iterator<Item = Type>, return_type: Type) -> Signature {
        let mut params: Vec<_> = args.map(Param::new).collect();
        for (index, param) in &self.passing {
            params[*index] = param.clone();
        }
        Signature { params, return_type, return_flags: self.return_flags }
    }

    /// The callee's signature, with the attributes of this call added. The types must be the same.
    fn added_to(&self, callee: &Function) -> Signature {
        let mut signature = callee.signature();
        signature.return_flags |= self.return_flags;
        for (index, stated) in &self.passing {
            let param = &mut signature.params[*index];
            param.flags |= stated.flags;
            param.pointee = stated.pointee.or(param.pointee);
            // On any other pointer, an alignment is only a promise.
            if param.pointee.is_some() {
                param.align = stated.align.or(param.align);
            }
        }
        signature
    }

    /// A call through `pointer`, or what keeps it from being compiled.
    fn indirect_call(&self, module: &mut Module, pointer: Operand, signature: Signature, args: List<Operand>) -> Op {
        match self.foreign_convention {
            Some(convention) => Op::Unsupported(format!("a call by the convention `{convention}`; use `ccc`").into()),
            None if self.is_variadic => Op::Unsupported("a variadic call; pass the values in a buffer".into()),
            None => Op::IndirectCall { pointer, signature: module.signatures.push(signature), args },
        }
    }
}

#[derive(Default)]
pub(super) struct Arguments<'a> {
    pub values: SmallVec<[Operand; 8]>,
    /// The `align` attributes of the first two values.
    pub aligns: [Align; 2],
    passing: Passing,
    /// The arguments that are metadata strings, which are not among the values.
    pub strings: SmallVec<[&'a str; 2]>,
}

impl<'a> Parser<'a> {
    /// `tail` is the flag of the marker before `call`, if any.
    pub(super) fn call(&mut self, tail: Flags) -> Result<ParsedOp> {
        let mut flags = self.flags(Flags::FAST)?;
        let keyword = self.lex.word();
        let is_foreign = self.convention()?.is_entry() || is_foreign_convention(keyword);
        let mut result = Param::new(Type::VOID);
        let range = self.param_attributes(&mut result)?;
        let space = self.address_space()?;
        let type_start = self.lex;
        let ty = self.ty()?;
        let type_end = self.lex;
        let site = |passing| Site {
            foreign_convention: is_foreign.then_some(keyword),
            is_variadic: is_variadic_type(type_start, &type_end),
            return_flags: result.passing().flags,
            passing,
        };
        let op = match self.callee(space)? {
            Callee::Function(callee) => {
                let Arguments { values, passing, .. } = self.arguments()?;
                let args = List::append(&mut self.body.operands, &values);
                let caller = self.module.functions.next_key();
                let inst = self.body.insts.next_key();
                self.symbols.calls.push(PendingCall { caller, inst, callee, args, site: site(passing) });
                // `resolve_calls` fills in the callee. Until then any function will do.
                Some(Op::Call { callee: caller, args })
            }
            Callee::Pointer(pointer) => {
                let Arguments { values, passing, .. } = self.arguments()?;
                let args = List::append(&mut self.body.operands, &values);
                let site = site(passing);
                let signature = site.signature(values.iter().map(|&value| self.type_of(value)), ty);
                Some(site.indirect_call(&mut self.module, pointer, signature, args))
            }
            Callee::Intrinsic(reading) => {
                self.intrinsic_call(reading, ty)?.map(|op| self.unless_on_wide_floats(op, ty))
            }
            Callee::Assembly(statement) => Some(self.assembly_call(statement, ty)?),
            Callee::Unsupported(what) => self.lex.skip_brackets().map(|()| Some(Op::Unsupported(what.into())))?,
        };
        if let Some(range) = range.filter(|_| op.is_some() && self.module.types.is_int(ty)) {
            self.body.ranges.insert(self.body.insts.next_key(), range);
        }
        match op {
            Some(Op::Call { .. } | Op::IndirectCall { .. }) => flags |= tail,
            Some(Op::Intrinsic { .. } | Op::Binary { .. }) => {}
            // A call may have been read as an instruction that takes no fast-math flags.
            _ => flags = Flags::empty(),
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

    fn callee(&mut self, space: AddressSpace) -> Result<Callee> {
        let token = self.lex.token;
        match token.kind {
            Kind::Global | Kind::GlobalId => {
                self.lex.advance();
                match token.text.strip_prefix("llvm.") {
                    Some(stem) => Ok(Callee::Intrinsic(Reading::of(stem))),
                    None => self.symbols.mention(token).map(Callee::Function),
                }
            }
            _ if self.lex.eat_word("asm") => self.inline_assembly().map(Callee::Assembly),
            _ => {
                let ty = self.module.types.pointer(space);
                let pointer = self.operand(ty)?;
                Ok(if space == AddressSpace::FLAT { Callee::Pointer(pointer) } else { Callee::Unsupported(NOT_CODE) })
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
            if param.passing() != Param::new(param.ty) {
                args.passing.push((args.values.len(), param.passing()));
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
        for call in std::mem::take(&mut self.symbols.calls) {
            let op = self.resolved_call(&call);
            self.module.functions[call.caller].body.insts[call.inst].op = op;
        }
    }

    fn resolved_call(&mut self, call: &PendingCall) -> Op {
        let PendingCall { args, ref site, .. } = *call;
        let caller = &self.module.functions[call.caller];
        let arg_types = caller[args].iter().map(|&arg| self.module.type_of(caller, arg));
        let result = caller.result_type(call.inst);
        let Some(func) = self.function_of(call.callee) else {
            return self.call_of_address(call, site.signature(arg_types, result));
        };
        let callee = &self.module.functions[func];
        let refusal = |what: String| Op::Unsupported(what.into());
        if self.symbols.variadic.contains(&func) {
            return refusal(format!("a call to the variadic function `{}`; pass the values in a buffer", callee.name));
        }
        let matches = result == callee.return_type && arg_types.clone().eq(callee.params.iter().map(|param| param.ty));
        if matches && (!callee.is_declaration() || callee.convention.is_entry()) {
            return Op::Call { callee: func, args };
        }
        if callee.has_foreign_convention || callee.convention.is_entry() {
            return refusal(format!(
                "a call to `{}` that cannot be inlined, by a convention other than `ccc`",
                callee.name
            ));
        }
        // As in llc, an attribute counts whether the call has it or the declaration.
        let signature = if matches { site.added_to(callee) } else { site.signature(arg_types, result) };
        if signature == callee.signature() && site.foreign_convention.is_none() && !site.is_variadic {
            return Op::Call { callee: func, args };
        }
        self.call_of_address(call, signature)
    }

    fn call_of_address(&mut self, call: &PendingCall, signature: Signature) -> Op {
        match self.callee_address(call.callee) {
            Some(address) if self.module.constants.ty(address) == Type::known_pointer(AddressSpace::FLAT) => {
                call.site.indirect_call(&mut self.module, address.into(), signature, call.args)
            }
            _ => Op::Unsupported(NOT_CODE.into()),
        }
    }
}

/// Whether the type that was read between two places ends with `...)`.
fn is_variadic_type(mut lex: Lexer, end: &Lexer) -> bool {
    while lex.token.mark != end.token.mark && lex.token.kind != Kind::End {
        if lex.take().text == "..." && lex.eat(b')') && lex.token.mark == end.token.mark {
            return true;
        }
    }
    false
}

/// Whether the word starts a statement, or the targets of an `invoke`.
fn ends_call(word: &str) -> bool {
    matches!(word, "ret" | "br" | "switch" | "unreachable" | "store" | "fence" | "call" | "tail" | "to")
}
