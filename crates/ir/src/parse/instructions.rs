//! The operations other than calls, phis and terminators.

use smallvec::SmallVec;

use super::constants::cast_keyword;
use super::lexer::{Kind, Token};
use super::{Parser, Result};
use crate::{
    AddressSpace, Align, Atomic, AtomicOp, BinaryOp, CastOp, Const, ConstKind, ErrorKind, Flags, FloatPredicate,
    IntPredicate, List, Op, Operand, Ordering, SyncScope, Type, UNDEFINED_LANE,
};

/// An operation before its result is named and its metadata read.
pub(super) struct ParsedOp {
    /// Absent for a call that is dropped.
    pub op: Option<Op>,
    pub ty: Type,
    pub flags: Flags,
    /// Whether the comma before the first attachment has been taken.
    pub comma_taken: bool,
}

impl ParsedOp {
    pub fn new(op: Op, ty: Type, flags: Flags) -> Self {
        Self { op: Some(op), ty, flags, comma_taken: false }
    }
}

impl Parser<'_> {
    #[inline]
    pub(super) fn operation(&mut self) -> Result<ParsedOp> {
        if self.lex.token.kind != Kind::Word {
            return Err(self.lex.expected("an instruction"));
        }
        let opcode = self.lex.take();
        if let Some(op) = BinaryOp::from_keyword(opcode.text) {
            let flags = self.flags(op.allowed_flags())?;
            let (ty, lhs, rhs) = self.operand_pair()?;
            return Ok(ParsedOp::new(Op::Binary { op, lhs, rhs }, ty, flags));
        }
        match opcode.text {
            "load" => self.load(),
            "store" => self.store(),
            "getelementptr" => self.get_element_ptr(),
            "call" => self.call(Flags::empty()),
            "tail" | "musttail" => self.lex.expect_word("call").and_then(|()| self.call(Flags::TAIL)),
            "notail" => self.lex.expect_word("call").and_then(|()| self.call(Flags::empty())),
            "icmp" | "fcmp" => self.compare(opcode.text == "fcmp"),
            "select" => self.select(),
            "alloca" => self.alloca(),
            "atomicrmw" => self.atomic_rmw(),
            "cmpxchg" => self.cmpxchg(),
            "fence" => Ok(ParsedOp::new(Op::Fence(self.atomic()?), Type::VOID, Flags::empty())),
            "fneg" => self.unary(Flags::FAST, Op::FNeg),
            "freeze" => self.unary(Flags::empty(), Op::Freeze),
            "extractelement" | "insertelement" | "shufflevector" => self.vector_operation(opcode),
            "extractvalue" | "insertvalue" => self.aggregate_operation(opcode),
            "va_arg" => {
                self.typed_operand_and_comma()?;
                Ok(ParsedOp::new(Op::Unsupported("`va_arg`".into()), self.ty()?, Flags::empty()))
            }
            "invoke" | "callbr" => {
                self.refuse_keyword(opcode);
                self.call(Flags::empty())
            }
            "landingpad" | "bitextract" | "bitinsert" => self.refused_operation(opcode),
            "catchswitch" | "catchpad" | "catchret" | "cleanuppad" | "cleanupret" => {
                Err(opcode.error(ErrorKind::Unsupported, format!("`{}` is not supported", opcode.text)))
            }
            word => match cast_keyword(word) {
                Some(op) => self.cast(op),
                None => Err(opcode.error(ErrorKind::Syntax, format!("`{word}` is not an instruction"))),
            },
        }
    }

    #[inline]
    pub(super) fn flags(&mut self, allowed: Flags) -> Result<Flags> {
        let mut flags = Flags::empty();
        while let Some(flag) = Flags::from_keyword(self.lex.word()) {
            let token = self.lex.take();
            if !allowed.contains(flag) {
                return Err(token.error(ErrorKind::Syntax, format!("`{}` is not allowed here", token.text)));
            }
            flags |= flag;
        }
        Ok(flags)
    }

    #[inline]
    pub(super) fn typed_operand(&mut self) -> Result<Operand> {
        let ty = self.ty()?;
        self.operand(ty)
    }

    #[inline]
    pub(super) fn typed_operand_and_comma(&mut self) -> Result<Operand> {
        let operand = self.typed_operand()?;
        self.lex.expect(b',')?;
        Ok(operand)
    }

    #[inline]
    fn operand_pair(&mut self) -> Result<(Type, Operand, Operand)> {
        let ty = self.ty()?;
        let lhs = self.operand(ty)?;
        self.lex.expect(b',')?;
        Ok((ty, lhs, self.operand(ty)?))
    }

    #[inline]
    pub(super) fn type_of(&self, operand: Operand) -> Type {
        self.body.type_of(&self.module.constants, operand)
    }

    /// Completes an operation whose operands determine its type.
    fn inferred(&mut self, op: Op, flags: Flags, comma_taken: bool) -> ParsedOp {
        let ty = self.body.infer_type(&mut self.module.types, &self.module.constants, &op);
        ParsedOp { op: Some(op), ty, flags, comma_taken }
    }

    fn unary(&mut self, allowed: Flags, op: fn(Operand) -> Op) -> Result<ParsedOp> {
        let flags = self.flags(allowed)?;
        let value = self.typed_operand()?;
        Ok(self.inferred(op(value), flags, false))
    }

    fn cast(&mut self, op: CastOp) -> Result<ParsedOp> {
        let flags = self.flags(op.allowed_flags() | op.ignored_flags())? & op.allowed_flags();
        if op == CastOp::AddrSpaceCast {
            self.lex.eat_word("nonnull");
        }
        let value = self.typed_operand()?;
        self.lex.expect_word("to")?;
        let ty = self.ty()?;
        let op = self.cast_of_bytes(op, self.type_of(value), ty);
        Ok(ParsedOp::new(Op::Cast { op, value }, ty, flags))
    }

    fn compare(&mut self, is_float: bool) -> Result<ParsedOp> {
        let flags = self.flags(if is_float { Flags::FAST } else { Flags::SAMESIGN })?;
        let op = if is_float {
            let predicate = self.lex.expect_keyword("a predicate such as `olt`", FloatPredicate::from_keyword)?;
            let (_, lhs, rhs) = self.operand_pair()?;
            Op::FCmp { predicate, lhs, rhs }
        } else {
            let predicate = self.lex.expect_keyword("a predicate such as `slt`", IntPredicate::from_keyword)?;
            let (_, lhs, rhs) = self.operand_pair()?;
            Op::ICmp { predicate, lhs, rhs }
        };
        Ok(self.inferred(op, flags, false))
    }

    fn select(&mut self) -> Result<ParsedOp> {
        let flags = self.flags(Flags::FAST)?;
        let condition = self.typed_operand_and_comma()?;
        let if_true = self.typed_operand_and_comma()?;
        let op = Op::Select { condition, if_true, if_false: self.typed_operand()? };
        Ok(self.inferred(op, flags, false))
    }

    fn get_element_ptr(&mut self) -> Result<ParsedOp> {
        let flags = self.flags(Flags::ADDRESSING)?;
        let element = self.ty()?;
        self.lex.expect(b',')?;
        let base = self.typed_operand()?;
        let (indices, comma_taken) = self.trailing_items(Self::typed_operand)?;
        let indices = List::append(&mut self.body.operands, &indices);
        Ok(self.inferred(Op::GetElementPtr { element, base, indices }, flags, comma_taken))
    }

    /// Items that each follow a comma, and whether one more comma leads on to metadata.
    #[inline]
    pub(super) fn trailing_items<T>(
        &mut self,
        item: impl Fn(&mut Self) -> Result<T>,
    ) -> Result<(SmallVec<[T; 4]>, bool)> {
        let mut items = SmallVec::new();
        while self.lex.eat(b',') {
            if self.lex.token.kind == Kind::Meta {
                return Ok((items, true));
            }
            items.push(item(self)?);
        }
        Ok((items, false))
    }

    fn vector_operation(&mut self, opcode: Token) -> Result<ParsedOp> {
        let vector = self.typed_operand_and_comma()?;
        let op = match opcode.text {
            "extractelement" => Op::ExtractElement { vector, index: self.typed_operand()? },
            "insertelement" => {
                Op::InsertElement { vector, element: self.typed_operand_and_comma()?, index: self.typed_operand()? }
            }
            _ => Op::ShuffleVector { first: vector, second: self.typed_operand_and_comma()?, mask: self.mask()? },
        };
        Ok(self.inferred(op, Flags::empty(), false))
    }

    fn mask(&mut self) -> Result<List<u32>> {
        let start = self.lex.token;
        let mask = self.typed_constant()?;
        let lanes = self.mask_lanes(mask);
        let lanes = lanes.ok_or_else(|| start.error(ErrorKind::Type, "a mask must be a vector of i32 numbers"))?;
        Ok(List::append(&mut self.body.indices, &lanes))
    }

    fn mask_lanes(&self, mask: Const) -> Option<SmallVec<[u32; 16]>> {
        let types = &self.module.types;
        let constants = &self.module.constants;
        let ty = constants.ty(mask);
        let length = types.vector_length(ty).filter(|_| types.scalar(ty) == Type::I32)? as usize;
        let lane = |constant| match *constants.kind(constant) {
            ConstKind::Int(lane) => u32::try_from(lane).ok().filter(|&lane| lane != UNDEFINED_LANE),
            ConstKind::Zero => Some(0),
            ConstKind::Undef | ConstKind::Poison => Some(UNDEFINED_LANE),
            _ => None,
        };
        match constants.kind(mask) {
            ConstKind::Aggregate(lanes) if lanes.len() == length => lanes.iter().copied().map(lane).collect(),
            &ConstKind::Splat(each) => Some(SmallVec::from_elem(lane(each)?, length)),
            _ => Some(SmallVec::from_elem(lane(mask)?, length)),
        }
    }

    fn aggregate_operation(&mut self, opcode: Token) -> Result<ParsedOp> {
        let aggregate = self.typed_operand()?;
        let value = match opcode.text {
            "insertvalue" => self.lex.expect(b',').and_then(|()| self.typed_operand()).map(Some)?,
            _ => None,
        };
        let (indices, comma_taken) = self.trailing_items(|parser| parser.lex.expect_number::<u32>())?;
        let indices = List::append(&mut self.body.indices, &indices);
        let op = match value {
            Some(value) => Op::InsertValue { aggregate, value, indices },
            None => Op::ExtractValue { aggregate, indices },
        };
        Ok(self.inferred(op, Flags::empty(), comma_taken))
    }

    /// An optional `, align N`, and whether a further comma has been taken.
    #[inline]
    fn trailing_alignment(&mut self, default: Align) -> Result<(Align, bool)> {
        if !self.lex.eat(b',') {
            Ok((default, false))
        } else if self.lex.eat_word("align") {
            Ok((self.alignment()?, false))
        } else {
            Ok((default, true))
        }
    }

    fn atomic(&mut self) -> Result<Atomic> {
        let mut sync = SyncScope::default();
        if self.lex.eat_word("syncscope") {
            self.lex.expect(b'(')?;
            let name = self.lex.expect_kind(Kind::String, "a string")?;
            match SyncScope::from_name(name.text) {
                Some(known) => sync = known,
                None => self.refusals.note(name.position(), format!("unknown scope \"{}\"", name.text)),
            }
            self.lex.expect(b')')?;
        }
        Ok(Atomic { sync, ordering: self.ordering()? })
    }

    fn ordering(&mut self) -> Result<Ordering> {
        self.lex.expect_keyword("an ordering such as `monotonic`", Ordering::from_keyword)
    }

    /// The words that start a `load`, a `store` or an `atomicrmw`.
    #[inline]
    fn access_flags(&mut self) -> Result<Flags> {
        let flags = self.flags(Flags::VOLATILE)?;
        if self.lex.word() == "elementwise" {
            self.refuse_token("`elementwise` atomics are not supported; access each element on its own");
            self.is_statement_refused = true;
        }
        Ok(flags)
    }

    fn load(&mut self) -> Result<ParsedOp> {
        let is_atomic = self.lex.eat_word("atomic");
        let flags = self.access_flags()?;
        let ty = self.ty()?;
        self.lex.expect(b',')?;
        let pointer = self.typed_operand()?;
        let atomic = is_atomic.then(|| self.atomic()).transpose()?;
        let (align, comma_taken) = self.trailing_alignment(self.module.types.align(ty))?;
        Ok(ParsedOp { op: Some(Op::Load { pointer, align, atomic }), ty, flags, comma_taken })
    }

    fn store(&mut self) -> Result<ParsedOp> {
        let is_atomic = self.lex.eat_word("atomic");
        let flags = self.access_flags()?;
        let value = self.typed_operand_and_comma()?;
        let pointer = self.typed_operand()?;
        let atomic = is_atomic.then(|| self.atomic()).transpose()?;
        let (align, comma_taken) = self.trailing_alignment(self.module.types.align(self.type_of(value)))?;
        Ok(ParsedOp { op: Some(Op::Store { pointer, value, align, atomic }), ty: Type::VOID, flags, comma_taken })
    }

    fn atomic_alignment(&mut self, value: Operand) -> Result<(Align, bool)> {
        self.trailing_alignment(Align::covering(self.module.types.store_size(self.type_of(value))))
    }

    fn atomic_rmw(&mut self) -> Result<ParsedOp> {
        let flags = self.access_flags()?;
        let op = if let word @ ("fmaximumnum" | "fminimumnum") = self.lex.word() {
            self.refuse_token(format!("`atomicrmw {word}` is not supported; use `fmax` or `fmin`"));
            AtomicOp::FMax
        } else {
            self.lex.expect_keyword("an atomic operation such as `add`", AtomicOp::from_keyword)?
        };
        let pointer = self.typed_operand_and_comma()?;
        let value = self.typed_operand()?;
        let atomic = self.atomic()?;
        let (align, comma_taken) = self.atomic_alignment(value)?;
        Ok(self.inferred(Op::AtomicRmw { op, pointer, value, align, atomic }, flags, comma_taken))
    }

    fn cmpxchg(&mut self) -> Result<ParsedOp> {
        let flags = self.flags(Flags::WEAK | Flags::VOLATILE)?;
        let pointer = self.typed_operand_and_comma()?;
        let expected = self.typed_operand_and_comma()?;
        let new = self.typed_operand()?;
        let atomic = self.atomic()?;
        let failure = self.ordering()?;
        let (align, comma_taken) = self.atomic_alignment(new)?;
        Ok(self.inferred(Op::CmpXchg { pointer, expected, new, align, atomic, failure }, flags, comma_taken))
    }

    fn alloca(&mut self) -> Result<ParsedOp> {
        let element = self.ty()?;
        let mut count = None;
        let mut align = self.module.types.align(element);
        let mut space = AddressSpace::FLAT;
        let mut comma_taken = false;
        while !comma_taken && self.lex.eat(b',') {
            match self.lex.word() {
                "align" => align = self.lex.expect_word("align").and_then(|()| self.alignment())?,
                "addrspace" => space = self.address_space()?,
                _ if self.lex.token.kind == Kind::Meta => comma_taken = true,
                _ => count = Some(self.typed_operand()?),
            }
        }
        let count = count.unwrap_or_else(|| self.module.constants.scalar(&self.module.types, Type::I32, 1).into());
        let op = match space {
            AddressSpace::PRIVATE | AddressSpace::FLAT => Op::Alloca { element, count, align },
            _ => Op::Unsupported("an `alloca` without `addrspace(5)`".into()),
        };
        Ok(ParsedOp { op: Some(op), ty: self.module.types.pointer(space), flags: Flags::empty(), comma_taken })
    }
}
