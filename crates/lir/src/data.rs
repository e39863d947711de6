//! What a function's tables hold for each value, instruction and object.

use wavelift_ir::Align;

use crate::access::Space;
use crate::entities::{Inst, Value};
use crate::facts::Facts;
use crate::op::{NoWrap, Op};

#[derive(Clone, Copy, Debug)]
pub struct ObjectData {
    pub space: Space,
    /// Absent for LDS whose size the launch decides.
    pub size: Option<u64>,
    pub align: Align,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Def {
    /// A boolean constant is 0 or all ones.
    Const(u32),
    Param,
    Result(Inst),
}

#[derive(Clone, Copy, Debug)]
pub struct ValueData {
    pub def: Def,
    pub facts: Facts,
    /// The line of the input that it comes from.
    pub line: u32,
    /// Another value that its uses are to take instead, or itself.
    pub(crate) replacement: Value,
}

#[derive(Clone, Copy, Debug)]
pub struct InstData {
    pub op: Op,
    pub no_wrap: NoWrap,
    pub line: u32,
    pub(crate) first_arg: u32,
    pub(crate) arg_count: u8,
    pub(crate) result_count: u8,
    pub(crate) first_result: Value,
}

impl InstData {
    #[inline]
    pub fn results(&self) -> impl ExactSizeIterator<Item = Value> + DoubleEndedIterator + use<> {
        let first = self.first_result.as_u32();
        (first..first + u32::from(self.result_count)).map(Value::from_bits)
    }

    #[inline]
    pub fn result(&self, index: u32) -> Value {
        Value::from_bits(self.first_result.as_u32() + index)
    }
}
