//! Constants. The verifier checks that the members of each suit its type.

use super::lexer::{Kind, Token};
use super::{Parser, Result};
use crate::{BinaryOp, CastOp, Const, ConstKind, Error, ErrorKind, Flags, IntPredicate, Type, TypeKind};

impl Parser<'_> {
    pub(super) fn typed_constant(&mut self) -> Result<Const> {
        let ty = self.ty()?;
        self.constant(ty)
    }

    pub(super) fn constant(&mut self, ty: Type) -> Result<Const> {
        let token = self.lex.token;
        match (token.kind, self.lex.word()) {
            (Kind::Int, _) => self.integer(ty),
            (Kind::Float, _) => self.float(ty),
            (Kind::Global | Kind::GlobalId, _) => self.symbol_address(ty),
            (_, word @ ("true" | "false")) if ty == Type::I1 => {
                self.lex.advance();
                Ok(self.module.constants.scalar(&self.module.types, ty, (word == "true").into()))
            }
            (_, "true" | "false") => Err(self.mismatch(token, "a boolean", ty)),
            (_, "null") if self.module.types.address_space(ty).is_none() => Err(self.mismatch(token, "`null`", ty)),
            (_, "null" | "zeroinitializer") => {
                self.lex.advance();
                if self.has_wide_floats && self.refuse_wide_float(token.position(), ty) {
                    return Ok(self.poison(ty));
                }
                Ok(self.module.constants.zero(&self.module.types, ty))
            }
            (_, word) if word.starts_with("u0x") || word.starts_with("s0x") => self.integer(ty),
            (_, word) if word.starts_with("f0x") => self.float(ty),
            _ => {
                let kind = self.nested(|parser| parser.composite(ty))?;
                Ok(self.module.constants.intern(ty, kind))
            }
        }
    }

    /// Moves past a constant, without reading the members of an aggregate.
    pub(super) fn skip_constant(&mut self, ty: Type) -> Result<()> {
        match self.lex.token.kind {
            Kind::Punct(b'[' | b'{') => self.lex.skip_block(),
            Kind::Punct(b'<') => self.lex.skip_brackets(),
            _ => self.constant(ty).map(drop),
        }
    }

    #[cold]
    pub(super) fn mismatch(&self, token: Token, what: &str, ty: Type) -> Error {
        token.error(ErrorKind::Type, format!("{what} cannot have type {}", self.module.types.display(ty)))
    }

    fn composite(&mut self, ty: Type) -> Result<ConstKind> {
        let token = self.lex.token;
        if let Kind::Punct(bracket @ (b'<' | b'[' | b'{')) = token.kind {
            self.lex.advance();
            return self.aggregate(bracket);
        }
        if self.lex.eat_word("undef") {
            Ok(ConstKind::Undef)
        } else if self.lex.eat_word("poison") {
            Ok(ConstKind::Poison)
        } else if self.lex.eat_word("c") {
            Ok(ConstKind::Bytes(self.lex.expect_kind(Kind::String, "a string")?.bytes().into()))
        } else {
            self.expression(ty)
        }
    }

    fn aggregate(&mut self, bracket: u8) -> Result<ConstKind> {
        let packed = bracket == b'<' && self.lex.eat(b'{');
        let close = match bracket {
            b'[' => b']',
            b'<' if !packed => b'>',
            _ => b'}',
        };
        let mut members = Vec::new();
        self.list(close, |parser| {
            members.push(parser.typed_constant()?);
            Ok(())
        })?;
        if packed {
            self.lex.expect(b'>')?;
        }
        Ok(ConstKind::Aggregate(members.into()))
    }

    fn expression(&mut self, ty: Type) -> Result<ConstKind> {
        let token = self.lex.token;
        let kind = if self.lex.eat_word("splat") {
            self.lex.expect(b'(')?;
            ConstKind::Splat(self.typed_constant()?)
        } else if self.lex.eat_word("getelementptr") {
            self.constant_address()?
        } else if let Some(op) = self.lex.eat_keyword(cast_keyword) {
            self.lex.expect(b'(')?;
            let value = self.typed_constant()?;
            self.lex.expect_word("to")?;
            if self.ty()? != ty {
                return Err(self.mismatch(token, "this cast", ty));
            }
            ConstKind::Cast(self.cast_of_bytes(op, self.module.constants.ty(value), ty), value)
        } else if let Some(op) = self.lex.eat_keyword(BinaryOp::from_keyword) {
            self.flags(op.allowed_flags())?;
            ConstKind::Binary(op, self.constant_after(b'(')?, self.constant_after(b',')?)
        } else if self.lex.eat_word("icmp") {
            let predicate = self.lex.expect_keyword("a predicate such as `slt`", IntPredicate::from_keyword)?;
            ConstKind::ICmp(predicate, self.constant_after(b'(')?, self.constant_after(b',')?)
        } else if self.lex.eat_word("select") {
            ConstKind::Select(self.constant_after(b'(')?, self.constant_after(b',')?, self.constant_after(b',')?)
        } else if is_unsupported_expression(self.lex.word()) {
            return self.refused_expression();
        } else {
            return Err(self.lex.expected("a value"));
        };
        self.lex.expect(b')')?;
        Ok(kind)
    }

    /// A byte type reads as an integer, so a `bitcast` between one and a pointer reads as the cast for integers.
    pub(super) fn cast_of_bytes(&self, op: CastOp, from: Type, to: Type) -> CastOp {
        let types = &self.module.types;
        if op != CastOp::Bitcast || !self.has_byte_types || types.bits(from) != types.bits(to) {
            return op;
        }
        match (types.kind(types.scalar(from)), types.kind(types.scalar(to))) {
            (TypeKind::Int(_), TypeKind::Pointer(_)) => CastOp::IntToPtr,
            (TypeKind::Pointer(_), TypeKind::Int(_)) => CastOp::PtrToInt,
            _ => op,
        }
    }

    fn constant_after(&mut self, punctuation: u8) -> Result<Const> {
        self.lex.expect(punctuation)?;
        self.typed_constant()
    }

    fn constant_address(&mut self) -> Result<ConstKind> {
        let flags = self.flags(Flags::ADDRESSING)?;
        if self.lex.eat_word("inrange") {
            self.lex.skip_brackets()?;
        }
        self.lex.expect(b'(')?;
        let element = self.ty()?;
        self.lex.expect(b',')?;
        let base = self.typed_constant()?;
        let mut indices = Vec::new();
        while self.lex.eat(b',') {
            self.lex.eat_word("inrange");
            indices.push(self.typed_constant()?);
        }
        Ok(ConstKind::GetElementPtr { flags, element, base, indices: indices.into() })
    }
}

pub(super) fn cast_keyword(word: &str) -> Option<CastOp> {
    CastOp::from_keyword(word).or_else(|| (word == "ptrtoaddr").then_some(CastOp::PtrToInt))
}

pub(super) fn starts_constant(word: &str) -> bool {
    matches!(word, "true" | "false" | "null" | "none" | "zeroinitializer" | "undef" | "poison" | "c")
        || matches!(word, "splat" | "getelementptr" | "icmp" | "select")
        || matches!(word.as_bytes(), [b'u' | b's' | b'f', b'0', b'x', ..])
        || cast_keyword(word).is_some()
        || BinaryOp::from_keyword(word).is_some()
        || is_unsupported_expression(word)
}

fn is_unsupported_expression(word: &str) -> bool {
    matches!(word, "fcmp" | "extractelement" | "insertelement" | "shufflevector")
        || matches!(word, "blockaddress" | "dso_local_equivalent" | "no_cfi" | "ptrauth")
}
