//! Constants. The verifier checks that the members of each suit its type.

use half::{bf16, f16};
use num_bigint::BigInt;

use super::lexer::{Kind, Token};
use super::{Parser, Result};
use crate::{
    BinaryOp, CastOp, Const, ConstKind, Error, ErrorKind, Flags, IntPredicate, Module, Type, TypeKind, limits,
};

fn long_integer(token: Token, most_bits: u32) -> Result<BigInt> {
    let (digits, radix) = token.text.strip_prefix("u0x").map_or((token.text, 10), |hex| (hex, 16));
    // Reading takes quadratic time, so what is plainly too long is not read.
    let value = (digits.len() <= limits::INTEGER_BITS as usize).then(|| BigInt::parse_bytes(digits.as_bytes(), radix));
    let value = value.flatten().filter(|value| value.bits() <= most_bits.into());
    value.ok_or_else(|| token.error(ErrorKind::Limit, format!("this is not an integer of at most {most_bits} bits")))
}

impl Parser<'_> {
    pub(super) fn typed_constant(&mut self) -> Result<Const> {
        let ty = self.ty()?;
        self.constant(ty)
    }

    pub(super) fn constant(&mut self, ty: Type) -> Result<Const> {
        let token = self.lex.token;
        let bits = match (token.kind, self.lex.word()) {
            (Kind::Int, _) => return self.integer(token, ty),
            (Kind::Float, _) => self.float(token, ty)?.into(),
            (Kind::Global | Kind::GlobalId, _) => return self.symbol_address(ty),
            (_, word @ ("true" | "false")) if ty == Type::I1 => (word == "true").into(),
            (_, word) if word.starts_with("u0x") => return self.integer(token, ty),
            (_, "true" | "false") => return Err(self.mismatch(token, "a boolean", ty)),
            (_, "null") if self.module.types.address_space(ty).is_none() => {
                return Err(self.mismatch(token, "`null`", ty));
            }
            (_, "null" | "zeroinitializer") => {
                self.lex.advance();
                return Ok(self.module.constants.zero(&self.module.types, ty));
            }
            _ => {
                let kind = self.nested(|p| p.composite(ty))?;
                return Ok(self.module.constants.intern(ty, kind));
            }
        };
        self.lex.advance();
        Ok(self.module.constants.scalar(&self.module.types, ty, bits))
    }

    #[cold]
    fn mismatch(&self, token: Token, what: &str, ty: Type) -> Error {
        token.error(ErrorKind::Type, format!("{what} cannot have type {}", self.module.types.display(ty)))
    }

    fn integer(&mut self, token: Token, ty: Type) -> Result<Const> {
        let TypeKind::Int(bits) = *self.module.types.kind(ty) else {
            return Err(self.mismatch(token, "an integer", ty));
        };
        let Module { constants, types, .. } = &mut self.module;
        let constant = match token.text.parse::<i64>() {
            Ok(small) if bits <= u128::BITS => constants.scalar(types, ty, small as u128),
            _ => constants.integer(types, ty, long_integer(token, bits.max(u128::BITS))?),
        };
        self.lex.advance();
        Ok(constant)
    }

    fn float(&self, token: Token, ty: Type) -> Result<u64> {
        let malformed = || self.lex.expected("a number");
        if !self.module.types.is_float(ty) {
            return Err(self.mismatch(token, "a floating-point number", ty));
        }
        let Some(hex) = token.text.strip_prefix("0x") else {
            let value: f64 = token.text.parse().map_err(|_| malformed())?;
            return Ok(narrow(value, ty).0);
        };
        let bits = match (hex.split_at_checked(1), ty) {
            (Some(("H", digits)), Type::HALF) | (Some(("R", digits)), Type::BFLOAT) => {
                return u16::from_str_radix(digits, 16).map(u64::from).map_err(|_| malformed());
            }
            (Some(("H" | "R", _)), _) => return Err(self.mismatch(token, "this number", ty)),
            _ => u64::from_str_radix(hex, 16).map_err(|_| malformed())?,
        };
        match narrow(f64::from_bits(bits), ty) {
            (bits, true) => Ok(bits),
            (_, false) => Err(self.mismatch(token, "a number with these bits", ty)),
        }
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
        self.list(close, |p| p.typed_constant().map(|member| members.push(member)))?;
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
            ConstKind::Cast(op, value)
        } else if let Some(op) = self.lex.eat_keyword(BinaryOp::from_keyword) {
            self.flags(op.allowed_flags())?;
            ConstKind::Binary(op, self.constant_after(b'(')?, self.constant_after(b',')?)
        } else if self.lex.eat_word("icmp") {
            let predicate = self.lex.expect_keyword("a predicate such as `slt`", IntPredicate::from_keyword)?;
            ConstKind::ICmp(predicate, self.constant_after(b'(')?, self.constant_after(b',')?)
        } else if self.lex.eat_word("select") {
            ConstKind::Select(self.constant_after(b'(')?, self.constant_after(b',')?, self.constant_after(b',')?)
        } else if let word @ ("fcmp" | "extractelement" | "insertelement" | "shufflevector" | "blockaddress") =
            self.lex.word()
        {
            return Err(token.error(ErrorKind::Unsupported, format!("`{word}` is not supported in a constant")));
        } else {
            return Err(self.lex.expected("a value"));
        };
        self.lex.expect(b')')?;
        Ok(kind)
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

/// The bits of `value` rounded to `ty`, and whether that was exact. Every float is written as a double.
fn narrow(value: f64, ty: Type) -> (u64, bool) {
    let bits = value.to_bits();
    let (narrowed, widened) = match ty {
        // By hand, because a conversion may quieten a NaN.
        Type::FLOAT if value.is_nan() => {
            return (bits >> 63 << 31 | (bits >> 29) & 0x7fff_ffff, bits.trailing_zeros() >= 29);
        }
        Type::FLOAT => ((value as f32).to_bits().into(), f64::from(value as f32)),
        Type::HALF => (f16::from_f64(value).to_bits().into(), f16::from_f64(value).to_f64()),
        Type::BFLOAT => (bf16::from_f64(value).to_bits().into(), bf16::from_f64(value).to_f64()),
        _ => (bits, value),
    };
    (narrowed, widened.to_bits() == bits)
}
