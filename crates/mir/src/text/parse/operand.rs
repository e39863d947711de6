//! Reads one operand.

use wavelift_isa::{RegRange, SymbolRef, Type};
use wavelift_text::Result;

use super::parser::Parser;
use super::registers::Vars;
use crate::operand::Arg;
use crate::register::VReg;
use crate::text::spelling::RELOCATIONS;

fn starts_constant(token: &str) -> bool {
    token.starts_with(|c: char| c.is_ascii_digit() || c == '-')
}

impl Parser<'_, '_> {
    /// No instruction and no attribute starts as an operand does.
    pub fn is_at_operand(&self) -> bool {
        let token = self.scanner.peek();
        matches!(token, "%" | "[" | "off" | "symbol") || starts_constant(token) || token.parse::<RegRange>().is_ok()
    }

    /// A result: a new virtual register, a physical one, or `off`.
    pub fn result(&mut self) -> Result<Arg> {
        if self.scanner.peek() == "%" {
            let vreg = self.definition()?;
            Ok(self.function.whole(vreg))
        } else if self.scanner.eat("off") {
            Ok(Arg::Off)
        } else {
            self.physical_register().map(Arg::Reg)
        }
    }

    /// A source in a place where a constant has 32 bits.
    pub fn dword_source(&mut self) -> Result<Arg> {
        self.source(Type::B32)
    }

    /// The type gives a negative constant its width.
    pub fn source(&mut self, ty: Type) -> Result<Arg> {
        let token = self.scanner.peek();
        if token == "%" || token == "[" {
            self.tuple()
        } else if starts_constant(token) {
            self.constant(ty)
        } else if self.scanner.eat("off") {
            Ok(Arg::Off)
        } else if self.scanner.eat("symbol") {
            self.symbol().map(Arg::Symbol)
        } else {
            self.physical_register().map(Arg::Reg).map_err(|_| self.scanner.expected("an operand"))
        }
    }

    /// A virtual register, one dword of it, or a list of those in square brackets.
    fn tuple(&mut self) -> Result<Arg> {
        let start = self.scanner.clone();
        let mut vars = Vars::new();
        if self.scanner.eat("[") {
            vars.extend(self.register_use()?);
            while self.scanner.eat(",") {
                vars.extend(self.register_use()?);
            }
            self.scanner.expect("]")?;
        } else {
            vars = self.register_use()?;
        }
        if vars.len() > VReg::MOST_DWORDS.into() {
            return Err(start.error(format_args!("an operand has at most {} dwords", VReg::MOST_DWORDS)));
        }
        Ok(self.function.tuple(&vars))
    }

    fn constant(&mut self, ty: Type) -> Result<Arg> {
        let bits = if self.scanner.peek().starts_with('-') {
            let start = self.scanner.clone();
            let number: i64 = self.scanner.number()?;
            let mask = ty.constant_mask();
            let width = mask.count_ones();
            if number < -1 << (width - 1) {
                return Err(start.error(format_args!("{number} does not fit in {width} bits")));
            }
            number.cast_unsigned() & mask
        } else {
            self.scanner.number()?
        };
        Ok(Arg::Const(bits as u32, (bits >> 32) as u32))
    }

    /// Reads what follows the word `symbol`.
    fn symbol(&mut self) -> Result<SymbolRef> {
        self.scanner.expect("(")?;
        let symbol = self.scanner.number()?;
        self.scanner.expect(",")?;
        let kind = self.scanner.keyword(&RELOCATIONS)?;
        self.scanner.expect(",")?;
        let addend = self.scanner.number()?;
        self.scanner.expect(")")?;
        Ok(SymbolRef { symbol, kind, addend })
    }
}
