//! Calls: of functions, of intrinsics in their present and older forms, and of what cannot be compiled.

use smallvec::SmallVec;

use super::attributes::FunctionAttributes;
use super::instructions::Parsed;
use super::lexer::Kind;
use super::symbols::Symbol;
use super::{Parser, Result};
use crate::{
    AddressSpace, Align, Atomic, AtomicOp, Flags, Func, Inst, Intrinsic, List, Op, Operand, Ordering, Param, Scope,
    SyncScope, Type,
};

const INDIRECT_CALL: &str = "an indirect call; use a switch over direct calls";
const ASSEMBLY: &str = "inline assembly; use the llvm.amdgcn intrinsics";

enum Callee {
    Function(Symbol),
    Intrinsic(Intrinsic),
    /// An intrinsic that LLVM has since replaced by `atomicrmw`.
    OldAtomic(AtomicOp),
    ReadRegister,
    /// Assembly without instructions, whose result is tied to its one operand.
    Identity,
    Dropped,
    Unsupported(String),
}

#[derive(Default)]
struct Arguments {
    values: SmallVec<[Operand; 8]>,
    aligns: [Align; 2],
}

impl Parser<'_> {
    pub(super) fn call(&mut self) -> Result<Parsed> {
        let flags = self.flags(Flags::FAST)?;
        self.convention()?;
        let range = self.param_attributes(&mut Param::new(Type::VOID))?;
        self.address_space()?;
        let ty = self.ty()?;
        let inst = self.body.insts.next_key();
        let op = match self.callee()? {
            Callee::Function(symbol) => {
                let args = self.arguments()?.values;
                let caller = self.module.functions.next_key();
                self.symbols.calls.push((caller, inst, symbol));
                Some(Op::Call { callee: caller, args: List::append(&mut self.body.operands, &args) })
            }
            Callee::Intrinsic(intrinsic) => Some(self.intrinsic(intrinsic)?),
            Callee::OldAtomic(op) => Some(self.old_atomic(op, ty)?),
            Callee::ReadRegister => {
                return self.read_register(ty).and_then(|parsed| self.call_suffix().map(|()| parsed));
            }
            Callee::Identity => match self.arguments()?.values[..] {
                [value] => Some(Op::Freeze(value)),
                _ => Some(Op::Unsupported(ASSEMBLY.into())),
            },
            Callee::Dropped => self.lex.skip_brackets().map(|()| None)?,
            Callee::Unsupported(what) => self.lex.skip_brackets().map(|()| Some(Op::Unsupported(what.into())))?,
        };
        if let Some(range) = range.filter(|_| op.is_some() && self.module.types.is_int(ty)) {
            self.body.ranges.insert(inst, range);
        }
        self.call_suffix()?;
        Ok(Parsed { op, ty, flags, comma: false })
    }

    fn callee(&mut self) -> Result<Callee> {
        let token = self.lex.token;
        match token.kind {
            Kind::Global | Kind::GlobalId => {
                self.lex.advance();
                match token.text.strip_prefix("llvm.") {
                    Some(stem) => Ok(classify_intrinsic(token.text, stem)),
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
                Ok(if is_blank && constraints == "=v,0" {
                    Callee::Identity
                } else {
                    Callee::Unsupported(ASSEMBLY.into())
                })
            }
            _ => {
                let ty = self.module.types.pointer(AddressSpace::FLAT);
                self.operand(ty).map(|_| Callee::Unsupported(INDIRECT_CALL.into()))
            }
        }
    }

    fn arguments(&mut self) -> Result<Arguments> {
        let mut args = Arguments::default();
        self.lex.expect(b'(')?;
        self.list(b')', |p| {
            let mut param = Param::new(p.ty()?);
            p.param_attributes(&mut param)?;
            if let Some(align) = args.aligns.get_mut(args.values.len()) {
                *align = param.align.unwrap_or_default();
            }
            p.operand(param.ty).map(|value| args.values.push(value))
        })?;
        Ok(args)
    }

    /// Skips attributes and operand bundles. Bare words are attributes up to the end of the line or a terminator.
    fn call_suffix(&mut self) -> Result<()> {
        while self.lex.token.kind != Kind::Word || (self.lex.on_same_line() && !starts_statement(self.lex.word())) {
            if !self.function_attribute(&mut FunctionAttributes::default())? {
                break;
            }
        }
        self.operand_bundles()
    }

    fn intrinsic(&mut self, intrinsic: Intrinsic) -> Result<Op> {
        use Intrinsic::*;
        let Arguments { mut values, mut aligns } = self.arguments()?;
        match (intrinsic, values.len()) {
            (LifetimeStart | LifetimeEnd, 2) => {
                values.remove(0);
                aligns = Default::default();
            }
            // The probability of `expect.with.probability`, and the code of `ubsantrap`.
            (Expect, 3) | (Trap, 1) => drop(values.pop()),
            // Before LLVM 7 the alignment was an argument.
            (Memcpy | Memmove | Memset, 5) => {
                let bytes = self.module.as_int(values.remove(3)).and_then(|bytes| u64::try_from(bytes).ok());
                aligns = [bytes.and_then(Align::new).unwrap_or_default(); 2];
            }
            _ => {}
        }
        Ok(Op::Intrinsic { intrinsic, args: List::append(&mut self.body.operands, &values), aligns })
    }

    /// The strongest ordering serves for any that the further arguments could ask for.
    fn old_atomic(&mut self, op: AtomicOp, ty: Type) -> Result<Op> {
        let [pointer, value, ..] = self.arguments()?.values[..] else {
            return Ok(Op::Unsupported("an atomic intrinsic without its arguments".into()));
        };
        let sync = SyncScope { scope: Scope::Agent, one_address_space: false };
        let align = Align::covering(self.module.types.store_size(ty));
        Ok(Op::AtomicRmw { op, pointer, value, align, atomic: Atomic { ordering: Ordering::SeqCst, sync } })
    }

    pub(super) fn resolve_calls(&mut self) {
        for (caller, inst, symbol) in std::mem::take(&mut self.symbols.calls) {
            let resolved = self.direct_callee(caller, inst, symbol);
            match (&mut self.module.functions[caller].body.insts[inst].op, resolved) {
                (Op::Call { callee, .. }, Ok(func)) => *callee = func,
                (op, resolved) => *op = Op::Unsupported(resolved.err().unwrap_or_default().into()),
            }
        }
    }

    /// The function that is called, or a description of why the call cannot be compiled.
    fn direct_callee(&self, caller: Func, inst: Inst, symbol: Symbol) -> std::result::Result<Func, String> {
        let func = self.function_of(symbol).ok_or(INDIRECT_CALL)?;
        let (caller, callee) = (&self.module.functions[caller], &self.module.functions[func]);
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

fn starts_statement(word: &str) -> bool {
    matches!(word, "ret" | "br" | "switch" | "unreachable" | "store" | "fence" | "call" | "tail")
}

fn classify_intrinsic(name: &str, stem: &str) -> Callee {
    /// These only inform optimisers, debuggers or LLVM's scheduler.
    const DROPPED: &[&str] = &[
        "dbg",
        "experimental.noalias.scope.decl",
        "experimental.convergence",
        "invariant.start",
        "invariant.end",
        "donothing",
        "sideeffect",
        "fake.use",
        "pseudoprobe",
        "prefetch",
        "var.annotation",
        "amdgcn.sched.group.barrier",
        "amdgcn.iglp.opt",
    ];
    const OLD_ATOMICS: &[(&str, AtomicOp)] = &[
        ("amdgcn.atomic.inc", AtomicOp::UIncWrap),
        ("amdgcn.atomic.dec", AtomicOp::UDecWrap),
        ("amdgcn.ds.fadd", AtomicOp::FAdd),
        ("amdgcn.ds.fmin", AtomicOp::FMin),
        ("amdgcn.ds.fmax", AtomicOp::FMax),
        ("amdgcn.global.atomic.fadd", AtomicOp::FAdd),
        ("amdgcn.flat.atomic.fadd", AtomicOp::FAdd),
    ];
    let is_in = |family: &str| stem.strip_prefix(family).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
    if let Some(intrinsic) = Intrinsic::from_name(name) {
        Callee::Intrinsic(intrinsic)
    } else if DROPPED.iter().copied().any(is_in) {
        Callee::Dropped
    } else if let Some(&(_, op)) = OLD_ATOMICS.iter().find(|(family, _)| is_in(family)) {
        Callee::OldAtomic(op)
    } else if is_in("read_register") {
        Callee::ReadRegister
    } else if is_in("amdgcn.image") {
        Callee::Unsupported(format!("the image intrinsic `{name}`; keep the pixels in a buffer"))
    } else if is_in("amdgcn.mfma") || is_in("amdgcn.smfmac") {
        Callee::Unsupported(format!("the matrix (MFMA) intrinsic `{name}`"))
    } else {
        Callee::Unsupported(format!("the intrinsic `{name}`"))
    }
}
