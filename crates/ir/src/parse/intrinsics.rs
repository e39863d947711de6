//! Calls of intrinsics.
//!
//! Most have a row in the table. An older form is brought to the present one, and an intrinsic that other instructions
//! can express is read as those. A call with the wrong arguments is passed on as it is, for the verifier to name.

use super::calls::Arguments;
use super::predicated::{Plain, Predicated};
use super::{Parser, Result};
use crate::intrinsic::stems;
use crate::{
    AddressSpace, Align, Atomic, AtomicOp, CastOp, Flags, Instruction, Intrinsic, List, Op, Operand, Ordering,
    Rounding, Scope, Slot, SyncScope, Type, ValueDef,
};

const OFF_STACK: &str = "a stack pointer outside address spaces 5 and 0";

/// What a call of an intrinsic is read as.
pub(super) enum Reading {
    Row(Intrinsic),
    /// A buffer access in the spelling whose resource is a `<4 x i32>`.
    VectorResource(Intrinsic),
    /// The `vector.splice` whose offset has a sign.
    SignedSplice,
    /// An intrinsic that LLVM has since replaced by `atomicrmw`.
    OldAtomic(AtomicOp),
    Predicated(Predicated),
    /// Constrained arithmetic. Its metadata only says what an optimiser may assume.
    Constrained(Plain),
    ReadRegister,
    FromHalfBits,
    ToHalfBits,
    LoadRelative,
    /// An `addrspacecast` with the promise that the pointer is not null.
    NonNullCast,
    FirstArgument,
    True,
    Zero,
    /// It only informs optimisers or debuggers.
    Dropped,
    /// It starts an alias scope.
    ScopeDeclaration,
    Unsupported(String),
}

impl Reading {
    /// `name` is what follows `llvm.`.
    pub(super) fn of(name: &str) -> Self {
        stems(name)
            .find_map(Self::of_stem)
            .or_else(|| Self::of_prefix(name))
            .unwrap_or_else(|| Self::Unsupported(format!("the intrinsic `llvm.{name}`")))
    }

    fn of_stem(stem: &str) -> Option<Self> {
        if let Some(intrinsic) = Intrinsic::from_stem(stem) {
            return Some(Self::Row(intrinsic));
        }
        Some(match stem {
            "amdgcn.atomic.inc" => Self::OldAtomic(AtomicOp::UIncWrap),
            "amdgcn.atomic.dec" => Self::OldAtomic(AtomicOp::UDecWrap),
            "amdgcn.ds.fadd" | "amdgcn.global.atomic.fadd" | "amdgcn.flat.atomic.fadd" => {
                Self::OldAtomic(AtomicOp::FAdd)
            }
            "amdgcn.ds.fmin" | "amdgcn.global.atomic.fmin" | "amdgcn.flat.atomic.fmin" => {
                Self::OldAtomic(AtomicOp::FMin)
            }
            "amdgcn.ds.fmax" | "amdgcn.global.atomic.fmax" | "amdgcn.flat.atomic.fmax" => {
                Self::OldAtomic(AtomicOp::FMax)
            }
            "amdgcn.global.atomic.csub" => Self::OldAtomic(AtomicOp::USubSat),
            "amdgcn.atomic.cond.sub.u32" => Self::OldAtomic(AtomicOp::USubCond),
            "amdgcn.global.atomic.fmin.num" | "amdgcn.flat.atomic.fmin.num" => Self::OldAtomic(AtomicOp::FMin),
            "amdgcn.global.atomic.fmax.num" | "amdgcn.flat.atomic.fmax.num" => Self::OldAtomic(AtomicOp::FMax),
            "vector.splice" | "experimental.vector.splice" => Self::SignedSplice,
            "read_register" | "read_volatile_register" => Self::ReadRegister,
            "convert.from.fp16" => Self::FromHalfBits,
            "convert.to.fp16" => Self::ToHalfBits,
            "amdgcn.addrspacecast.nonnull" => Self::NonNullCast,
            "load.relative" => Self::LoadRelative,
            "annotation" | "ptr.annotation" | "ssa.copy" | "preserve.static.offset" => Self::FirstArgument,
            "allow.runtime.check" | "allow.ubsan.check" | "experimental.widenable.condition" => Self::True,
            // No lane is ever a helper for derivatives, or killed.
            "amdgcn.live.mask" | "amdgcn.ps.live" => Self::True,
            // LLVM allows zero for an unknown return address, and an `alloca` starts at the stack pointer.
            "returnaddress" | "get.dynamic.area.offset" => Self::Zero,
            // Its result only names it for `invariant.end`.
            "invariant.start" => Self::Zero,
            // Any value will do for it.
            "amdgcn.dead" => Self::Zero,
            _ if let Some(rest) = stem.strip_prefix("vp.") => Self::Predicated(Predicated::of(rest)?),
            _ if let Some(rest) = stem.strip_prefix("experimental.constrained.") => Self::Constrained(Plain::of(rest)?),
            _ => {
                let (kind, rest) = stem
                    .strip_prefix("amdgcn.")?
                    .split_once('.')
                    .filter(|(kind, _)| matches!(*kind, "raw" | "struct"))?;
                Self::VectorResource(Intrinsic::from_stem(&format!("amdgcn.{kind}.ptr.{rest}"))?)
            }
        })
    }

    /// The intrinsics that are known by how their names start.
    fn of_prefix(name: &str) -> Option<Self> {
        const DROPPED: &[&str] = &[
            "dbg",
            "experimental.convergence",
            "invariant.end",
            "donothing",
            "sideeffect",
            "fake.use",
            "pseudoprobe",
            "prefetch",
            "reloc.none",
            "var.annotation",
            "codeview.annotation",
            "amdgcn.unreachable",
        ];
        let is_in = |group: &str| name.strip_prefix(group).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
        let refusal = if DROPPED.iter().copied().any(is_in) {
            return Some(Self::Dropped);
        } else if is_in("experimental.noalias.scope.decl") {
            return Some(Self::ScopeDeclaration);
        } else if is_in("amdgcn.image") {
            format!("the image intrinsic `llvm.{name}`; keep the pixels in a buffer")
        } else if is_in("amdgcn.ds.gws") || is_in("amdgcn.ds.ordered") {
            format!("the intrinsic `llvm.{name}`, which needs the global data share; use atomics on global memory")
        } else {
            return None;
        };
        Some(Self::Unsupported(refusal))
    }
}

impl Parser<'_> {
    /// Reads a call from its arguments on. `ty` is its result's type. Gives nothing for a call that is dropped.
    pub(super) fn intrinsic_call(&mut self, reading: Reading, ty: Type) -> Result<Option<Op>> {
        let op = match reading {
            Reading::Dropped => return self.lex.skip_brackets().map(|()| None),
            Reading::ScopeDeclaration => {
                self.declare_scope();
                return self.lex.skip_brackets().map(|()| None);
            }
            Reading::Unsupported(what) => {
                self.lex.skip_brackets()?;
                Some(Op::Unsupported(what.into()))
            }
            Reading::True | Reading::Zero => {
                self.lex.skip_brackets()?;
                self.fixed_result(ty, matches!(reading, Reading::True))
            }
            Reading::ReadRegister => Some(self.read_register()?),
            _ => {
                let args = self.arguments()?;
                self.rewrite(reading, args, ty)
            }
        };
        Ok(Some(op.unwrap_or_else(|| Op::Unsupported("a call of an intrinsic with the wrong arguments".into()))))
    }

    fn fixed_result(&mut self, ty: Type, is_true: bool) -> Option<Op> {
        if is_true {
            return Some(Op::Freeze(self.integer_constant(Type::I1, 1)));
        }
        self.module.types.is_sized(ty).then(|| Op::Freeze(self.module.constants.zero(&self.module.types, ty).into()))
    }

    fn rewrite(&mut self, reading: Reading, mut args: Arguments, ty: Type) -> Option<Op> {
        Some(match (reading, &args.values[..]) {
            (Reading::Row(Intrinsic::StackSave), []) if self.is_off_stack(ty) => Op::Unsupported(OFF_STACK.into()),
            (Reading::Row(Intrinsic::StackRestore), &[saved]) if self.is_off_stack(self.type_of(saved)) => {
                Op::Unsupported(OFF_STACK.into())
            }
            (Reading::Row(intrinsic), _) => self.present_form(intrinsic, args)?,
            (Reading::VectorResource(intrinsic), _) => {
                let params = intrinsic.signature().params;
                let place = params.iter().position(|slot| matches!(slot, Slot::Fixed(_)))?;
                args.values[place] = self.resource_of_vector(*args.values.get(place)?);
                self.intrinsic_op(intrinsic, &args.values)
            }
            (Reading::SignedSplice, &[first, second, offset]) => {
                let offset = self.module.as_int(offset)? as i32;
                let intrinsic = if offset < 0 { Intrinsic::SpliceRight } else { Intrinsic::SpliceLeft };
                let distance = self.integer_constant(Type::I32, offset.unsigned_abs().into());
                self.intrinsic_op(intrinsic, &[first, second, distance])
            }
            // The strongest ordering serves for any that the further arguments could ask for.
            (Reading::OldAtomic(op), &[pointer, value, ..]) => {
                let sync = SyncScope { scope: Scope::Agent, one_address_space: false };
                let align = Align::covering(self.module.types.store_size(ty));
                Op::AtomicRmw { op, pointer, value, align, atomic: Atomic { ordering: Ordering::SeqCst, sync } }
            }
            (Reading::Predicated(predicated), _) => self.predicated(predicated, &args, ty)?,
            (Reading::Constrained(plain), values) => self.plain(plain, values, &args.strings)?,
            (Reading::FromHalfBits, &[bits]) => {
                let half = self.add_step(Op::Cast { op: CastOp::Bitcast, value: bits }, Type::HALF);
                Op::Cast { op: CastOp::FpExt, value: half }
            }
            (Reading::ToHalfBits, &[value]) => {
                let half = self.add_step(Op::Cast { op: CastOp::FpTrunc, value }, Type::HALF);
                Op::Cast { op: CastOp::Bitcast, value: half }
            }
            (Reading::LoadRelative, &[base, offset]) => {
                let entry = self.byte_offset(base, offset);
                let pointer = self.add_step(entry, ty);
                let distance = self.add_step(Op::Load { pointer, align: Align::covering(4), atomic: None }, Type::I32);
                self.byte_offset(base, distance)
            }
            (Reading::NonNullCast, &[value]) => Op::Cast { op: CastOp::AddrSpaceCast, value },
            (Reading::FirstArgument, &[value, ..]) => Op::Freeze(value),
            _ => return None,
        })
    }

    /// Whether `ty` is a pointer that cannot lead to the stack.
    fn is_off_stack(&self, ty: Type) -> bool {
        let stack_spaces = [AddressSpace::PRIVATE, AddressSpace::FLAT];
        self.module.types.address_space(ty).is_some_and(|space| !stack_spaces.contains(&space))
    }

    /// The call as LLVM 22 has it.
    fn present_form(&mut self, intrinsic: Intrinsic, args: Arguments) -> Option<Op> {
        use Intrinsic::*;
        let Arguments { mut values, mut aligns, strings, .. } = args;
        let as_align = |bytes: Operand| {
            let bytes = self.module.as_int(bytes).and_then(|bytes| u64::try_from(bytes).ok());
            bytes.and_then(Align::new).unwrap_or_default()
        };
        match (intrinsic, values.len(), &strings[..]) {
            (FpTruncRound, _, &[rounding]) => {
                values.push(self.integer_constant(Type::I32, Rounding::from_keyword(rounding)? as u128));
            }
            (_, _, [_, ..]) => return None,
            (LifetimeStart | LifetimeEnd, 2, _) => {
                values.remove(0);
                aligns = Default::default();
            }
            // The probability of `expect.with.probability`, and the code of `ubsantrap`.
            (Expect, 3, _) | (Trap, 1, _) => drop(values.pop()),
            // The alignment used to be an argument.
            (Memcpy | Memmove | Memset, 5, _) => aligns = [as_align(values.remove(3)); 2],
            (MaskedLoad | Gather, 4, _) => aligns[0] = as_align(values.remove(1)),
            (MaskedStore | Scatter, 4, _) => aligns[1] = as_align(values.remove(2)),
            _ => {}
        }
        Some(Op::Intrinsic { intrinsic, args: List::append(&mut self.body.operands, &values), aligns })
    }

    fn resource_of_vector(&mut self, vector: Operand) -> Operand {
        let space = AddressSpace::BUFFER_RESOURCE;
        let integer = self.module.types.int(space.pointer_bits());
        let pointer = self.module.types.pointer(space);
        let bits = self.add_step(Op::Cast { op: CastOp::Bitcast, value: vector }, integer);
        self.add_step(Op::Cast { op: CastOp::IntToPtr, value: bits }, pointer)
    }

    fn byte_offset(&mut self, base: Operand, offset: Operand) -> Op {
        Op::GetElementPtr { element: Type::I8, base, indices: List::append(&mut self.body.operands, &[offset]) }
    }

    pub(super) fn intrinsic_op(&mut self, intrinsic: Intrinsic, args: &[Operand]) -> Op {
        Op::Intrinsic { intrinsic, args: List::append(&mut self.body.operands, args), aligns: Default::default() }
    }

    pub(super) fn integer_constant(&mut self, ty: Type, bits: u128) -> Operand {
        self.module.constants.scalar(&self.module.types, ty, bits).into()
    }

    /// Adds an instruction before the one that the call is read as, and gives its result.
    pub(super) fn add_step(&mut self, op: Op, ty: Type) -> Operand {
        let value = self.body.add_value(ty, ValueDef::Result(self.body.insts.next_key()));
        let position = self.statement_position;
        self.body.insts.push(Instruction { op, flags: Flags::empty(), result: Some(value), position });
        Operand::Value(value)
    }
}
