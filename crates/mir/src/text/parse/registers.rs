//! Reads the names of registers: physical ones, and the definitions and uses of virtual ones.

use smallvec::{SmallVec, smallvec};
use wavelift_isa::{Reg, RegRange};
use wavelift_text::Result;

use super::parser::{Parser, decimal};
use crate::register::{Class, VReg, Var, VarData};
use crate::text::spelling::CLASSES;

const NAME_OF_A_REGISTER: &str = "the name of a register, such as v1";

/// While a function is read, this line marks the numbers that no register has.
const UNDEFINED: u32 = 0;

pub type Vars = SmallVec<[Var; 4]>;

/// The class and the number in a name such as `v12`.
fn split_name(name: &str) -> Option<(Class, usize)> {
    let (prefix, digits) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
    let class = CLASSES.value(prefix).filter(|&class| class != Class::Slot)?;
    Some((class, decimal(digits)?))
}

impl Parser<'_, '_> {
    /// For a register of several dwords, such as `vcc`, this gives the first.
    pub fn physical_register(&mut self) -> Result<Reg> {
        self.scanner.read("a register", |word| word.parse().ok().map(|range: RegRange| range.first))
    }

    /// The registers from `first` on, which must all be in one file.
    pub fn physical_range(&self, first: Reg, dwords: u8) -> Result<RegRange> {
        let room = match (first.as_sgpr(), first.as_vgpr(), first.as_agpr()) {
            (Some(number), ..) => Reg::SGPRS - number,
            (_, Some(number), _) => Reg::VGPRS - number,
            (.., Some(number)) => Reg::AGPRS - number,
            (None, None, None) => 0,
        };
        if !(1..=room).contains(&dwords.into()) {
            return Err(self.scanner.error(format_args!("{dwords} SGPRs or VGPRs cannot start at {first}")));
        }
        Ok(first.tuple(dwords))
    }

    /// Reads `%v4` or `%v4:2`, and makes that register.
    pub fn definition(&mut self) -> Result<VReg> {
        let start = self.scanner.clone();
        self.scanner.expect("%")?;
        let (class, number) = self.scanner.read(NAME_OF_A_REGISTER, split_name)?;
        let dwords = if self.scanner.eat(":") { self.scanner.number()? } else { 1 };
        if !(1..=VReg::MOST_DWORDS).contains(&dwords) {
            return Err(start.error(format_args!("a register has from 1 to {} dwords", VReg::MOST_DWORDS)));
        }
        if number >= self.number_limit {
            let limit = self.number_limit;
            return Err(start.error(format_args!("in a function of this length, registers are numbered below {limit}")));
        }

        let vreg = VReg { first: Var::new(class.file(), number), dwords, class };
        let table = &mut self.function.vars[class.file() as usize];
        let end = number + usize::from(dwords);
        if table.len() < end {
            table.resize(end, VarData { class, position: 0, dwords: 1, line: UNDEFINED });
        }
        for (position, var) in (0..dwords).zip(vreg.vars()) {
            let index = var.index();
            let line = table[index].line;
            if line != UNDEFINED {
                return Err(start.error(format_args!("{vreg} takes number {index}, as a register on line {line} does")));
            }
            table[index] = VarData { class, position, dwords, line: start.line() };
        }
        Ok(vreg)
    }

    /// Reads `%v4`, which stands for all its dwords, or `%v4.1`.
    pub fn register_use(&mut self) -> Result<Vars> {
        let start = self.scanner.clone();
        self.scanner.expect("%")?;
        let word = self.scanner.peek();
        let (name, dword) = match word.split_once('.') {
            Some((name, dword)) => (name, Some(dword)),
            None => (word, None),
        };
        let (class, number) = self.scanner.read(NAME_OF_A_REGISTER, |_| split_name(name))?;

        let data = self.function.vars[class.file() as usize].get(number);
        if data.is_none_or(|data| data.line == UNDEFINED) {
            return Err(start.error(format_args!("%{name} is not defined before this")));
        }
        let vreg = self.function.vreg_of(Var::new(class.file(), number));
        if vreg.first.index() != number || vreg.class != class {
            return Err(start.error(format_args!("there is no %{name}, as its number belongs to {vreg}")));
        }

        let Some(dword) = dword else { return Ok(vreg.vars().collect()) };
        match decimal::<u8>(dword) {
            Some(dword) if dword < vreg.dwords => Ok(smallvec![vreg.first.plus(dword)]),
            _ => Err(start.error(format_args!("%{word} is not one of the {} dwords of %{name}", vreg.dwords))),
        }
    }
}
