//! `llvm.read_register` of EXEC or of one half, as AMD's device libraries have it. It becomes a ballot of true.
//!
//! The register's name is metadata, and so is known only at the end of the module. Two instructions therefore go before
//! each call: the ballot, and its high half. When the name is known, the call becomes a copy or a truncation of one.

use cranelift_entity::EntityRef;

use super::{Parser, Result};
use crate::{BinaryOp, CastOp, Func, Inst, Intrinsic, Op, Operand, Type};

impl Parser<'_> {
    /// Reads the call from its arguments on.
    pub(super) fn read_register(&mut self) -> Result<Op> {
        let all = self.integer_constant(Type::I1, 1);
        let half = self.integer_constant(Type::I64, 32);
        let ballot = self.intrinsic_op(Intrinsic::Ballot, &[all]);
        let mask = self.add_step(ballot, Type::I64);
        self.add_step(Op::Binary { op: BinaryOp::LShr, lhs: mask, rhs: half }, Type::I64);
        self.lex.expect(b'(')?;
        self.lex.expect_word("metadata")?;
        self.register_name(self.body.insts.next_key())?;
        self.lex.expect(b')')?;
        Ok(Op::Unsupported("`llvm.read_register` of anything but `exec`, `exec_lo` or `exec_hi`".into()))
    }

    pub(super) fn resolve_register(&mut self, func: Func, call: Inst, name: &str) {
        let function = &mut self.module.functions[func];
        let result_before = |distance| function[Inst::new(call.index() - distance)].result.map(Operand::Value);
        let mask = result_before(2);
        let high = result_before(1);
        function.body.insts[call].op = match (name, function.result_type(call), mask, high) {
            ("exec", Type::I64, Some(value), _) => Op::Freeze(value),
            ("exec_lo", Type::I32, Some(value), _) | ("exec_hi", Type::I32, _, Some(value)) => {
                Op::Cast { op: CastOp::Trunc, value }
            }
            _ => return,
        };
    }
}
