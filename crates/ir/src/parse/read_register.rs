//! `llvm.read_register` of EXEC or of one half, as AMD's device libraries have it. It becomes a ballot of true.
//!
//! The register's name is metadata, and so is known only at the end of the module. Each call is therefore preceded by
//! the mask and its high half, and takes what it needs of them then.

use cranelift_entity::EntityRef;

use super::instructions::Parsed;
use super::{Parser, Result};
use crate::{BinaryOp, CastOp, Flags, Func, Inst, Instruction, Intrinsic, List, Op, Operand, Position, Type, ValueDef};

impl Parser<'_> {
    /// Reads the call from its arguments on.
    pub(super) fn read_register(&mut self, ty: Type) -> Result<Parsed> {
        let position = self.lex.token.position();
        let [all, half] = [(Type::I1, 1), (Type::I64, 32)]
            .map(|(ty, bits)| Operand::Const(self.module.constants.scalar(&self.module.types, ty, bits)));
        let args = List::append(&mut self.body.operands, &[all]);
        let mask =
            self.add_mask(Op::Intrinsic { intrinsic: Intrinsic::Ballot, args, aligns: Default::default() }, position);
        self.add_mask(Op::Binary { op: BinaryOp::LShr, lhs: mask, rhs: half }, position);
        self.lex.expect(b'(')?;
        self.lex.expect_word("metadata")?;
        self.register_name(self.body.insts.next_key())?;
        self.lex.expect(b')')?;
        let op = Op::Unsupported("`llvm.read_register` of anything but `exec`, `exec_lo` or `exec_hi`".into());
        Ok(Parsed { op: Some(op), ty, flags: Flags::empty(), comma: false })
    }

    fn add_mask(&mut self, op: Op, position: Position) -> Operand {
        let value = self.body.values.push((Type::I64, ValueDef::Result(self.body.insts.next_key())));
        self.body.insts.push(Instruction { op, flags: Flags::empty(), result: Some(value), position });
        Operand::Value(value)
    }

    pub(super) fn resolve_register(&mut self, func: Func, call: Inst, name: &str) {
        let function = &mut self.module.functions[func];
        let [mask, high] = [2, 1].map(|back| function[Inst::new(call.index() - back)].result.map(Operand::Value));
        function.body.insts[call].op = match (name, function.result_type(call), mask, high) {
            ("exec", Type::I64, Some(value), _) => Op::Freeze(value),
            ("exec_lo", Type::I32, Some(value), _) | ("exec_hi", Type::I32, _, Some(value)) => {
                Op::Cast { op: CastOp::Trunc, value }
            }
            _ => return,
        };
    }
}
