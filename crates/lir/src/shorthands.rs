//! Short names for operations that the folder itself never makes.

use wavelift_isa::Opcode;

use crate::builder::Builder;
use crate::entities::{Value, Words};
use crate::op::Op;

impl Builder<'_> {
    pub fn machine(&mut self, opcode: Opcode, args: &[Value]) -> Value {
        self.op(Op::Machine(opcode), args)
    }

    /// The bits of `a` where the mask is set, and those of `b` elsewhere.
    pub fn blend(&mut self, mask: u32, a: Value, b: Value) -> Value {
        let a = self.and(a, mask);
        let b = self.and(b, !mask);
        self.or(a, b)
    }

    pub fn first_lane_of(&mut self, words: &[Value]) -> Words {
        words.iter().map(|&word| self.op(Op::FirstLane, &[word])).collect()
    }

    /// Asks for a value in an SGPR, which it gets unless it is divergent.
    pub fn prefer_scalar(&mut self, value: Value) -> Value {
        self.op(Op::PreferScalar, &[value])
    }
}
