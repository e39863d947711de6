//! Expressions, and their arithmetic on integers, which wraps at 64 bits.

use wavelift_abi::{Setting, Target};
use wavelift_object::RelocationKind;
use wavelift_object::unit::SymbolId;

use crate::error::Position;

/// In postfix order, so that it is evaluated without recursion.
#[derive(Clone, Debug)]
pub struct Expression {
    pub steps: Vec<Step>,
    pub position: Position,
}

#[derive(Clone, Copy, Debug)]
pub enum Step {
    Integer(i64),
    Symbol(SymbolId),
    Binary(Operator),
    /// With its number of arguments.
    Call(Function, usize),
    /// Such as `@rel32@lo`.
    Specifier(RelocationKind),
}

impl Expression {
    pub fn number(value: i64, position: Position) -> Self {
        Self { steps: vec![Step::Integer(value)], position }
    }

    pub fn distance(from: SymbolId, to: Step, position: Position) -> Self {
        Self { steps: vec![to, Step::Symbol(from), Step::Binary(Subtract)], position }
    }

    pub fn symbols(&self) -> impl Iterator<Item = SymbolId> {
        self.steps.iter().filter_map(|step| if let Step::Symbol(id) = step { Some(*id) } else { None })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    LogicalOr,
    LogicalAnd,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Or,
    OrNot,
    Xor,
    And,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
}

use Operator::*;

/// Each spelling with its precedence, which is GNU's and not C's. A spelling comes before those that it starts with.
pub const OPERATORS: [(&str, Operator, u8); 20] = [
    ("||", LogicalOr, 1),
    ("&&", LogicalAnd, 2),
    ("<<", ShiftLeft, 6),
    (">>", ShiftRight, 6),
    ("==", Equal, 3),
    ("!=", NotEqual, 3),
    ("<>", NotEqual, 3),
    ("<=", LessOrEqual, 3),
    (">=", GreaterOrEqual, 3),
    ("<", Less, 3),
    (">", Greater, 3),
    ("+", Add, 4),
    ("-", Subtract, 4),
    ("|", Or, 5),
    ("!", OrNot, 5),
    ("^", Xor, 5),
    ("&", And, 5),
    ("*", Multiply, 6),
    ("/", Divide, 6),
    ("%", Remainder, 6),
];

impl Operator {
    /// A comparison that holds gives -1, and `>>` shifts zeros in.
    pub fn apply(self, left: i64, right: i64) -> Result<i64, &'static str> {
        let all_ones = |holds: bool| -i64::from(holds);
        Ok(match self {
            Divide | Remainder if right == 0 => return Err("division by zero"),
            ShiftLeft | ShiftRight if !(0..64).contains(&right) => return Err("a shift must be by 0 to 63 bits"),
            LogicalOr => (left != 0 || right != 0).into(),
            LogicalAnd => (left != 0 && right != 0).into(),
            Equal => all_ones(left == right),
            NotEqual => all_ones(left != right),
            Less => all_ones(left < right),
            LessOrEqual => all_ones(left <= right),
            Greater => all_ones(left > right),
            GreaterOrEqual => all_ones(left >= right),
            Add => left.wrapping_add(right),
            Subtract => left.wrapping_sub(right),
            Or => left | right,
            OrNot => left | !right,
            Xor => left ^ right,
            And => left & right,
            Multiply => left.wrapping_mul(right),
            Divide => left.wrapping_div(right),
            Remainder => left.wrapping_rem(right),
            ShiftLeft => left << right,
            ShiftRight => (left.cast_unsigned() >> right).cast_signed(),
        })
    }
}

/// The functions with which llc states a kernel's resources in terms of its callees'.
#[derive(Clone, Copy, Debug)]
pub enum Function {
    Max,
    Or,
    AlignTo,
    ExtraSgprs,
    TotalVgprs,
    Occupancy,
}

pub const FUNCTIONS: [(&str, Function); 6] = [
    ("max", Function::Max),
    ("or", Function::Or),
    ("alignto", Function::AlignTo),
    ("extrasgprs", Function::ExtraSgprs),
    ("totalnumvgprs", Function::TotalVgprs),
    ("occupancy", Function::Occupancy),
];

impl Function {
    pub fn apply(self, arguments: &[i64], target: &Target) -> Result<i64, &'static str> {
        let count = |value: i64| {
            let count = u16::try_from(value).ok().filter(|&count| count < 1 << 14);
            count.ok_or("a count of registers is out of range")
        };
        Ok(match (self, arguments) {
            (Self::Max, &[first, ref rest @ ..]) => rest.iter().copied().fold(first, i64::max),
            (Self::Or, _) => arguments.iter().fold(0, |all, value| all | value),
            (Self::AlignTo, &[value, align]) => {
                let aligned = value.cast_unsigned().checked_next_multiple_of(align.cast_unsigned());
                aligned.ok_or("`alignto` is given an alignment of zero, or overflows")?.cast_signed()
            }
            (Self::ExtraSgprs, &[vcc, flat_scratch, xnack]) => {
                let xnack = if xnack == 0 { Setting::Off } else { Setting::On };
                Target { xnack, ..target.clone() }.special_sgprs(vcc != 0, flat_scratch != 0).into()
            }
            (Self::TotalVgprs, &[agprs, vgprs]) => target.vector_count(count(vgprs)?, count(agprs)?).into(),
            // The first four describe the processor.
            (Self::Occupancy, &[_, _, _, _, waves, sgprs, vgprs]) => {
                waves.min(target.occupancy(count(sgprs)?, count(vgprs)?).into())
            }
            _ => return Err("a function has the wrong number of arguments"),
        })
    }
}
