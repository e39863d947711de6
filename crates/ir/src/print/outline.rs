//! The *outline* of a module: its text without any code. It still gives the same variables, and the same interface to
//! every function.

use std::fmt::{self, Display};

use super::function;
use crate::{Block, Function, Module, Operand};

impl Module {
    pub fn outline(&self) -> impl Display {
        fmt::from_fn(move |f| {
            self.write_data(f)?;
            for function in self.functions.values() {
                function::write_outline(f, self, function)?;
            }
            self.write_metadata(f)
        })
    }
}

impl Function {
    /// For each parameter, whether the body uses it. A pixel shader's inputs depend on that.
    pub fn used_params(&self) -> impl Iterator<Item = bool> {
        let mut used = vec![false; self.value_count()];
        let mut mark = |operand| {
            if let Operand::Value(value) = operand {
                used[value.as_u32() as usize] = true;
            }
        };
        for block in self.blocks() {
            self.block_insts(block).iter().for_each(|inst| self.visit_operands(*inst, &mut mark));
            let terminator = self.terminator(block);
            let passed = terminator.targets().flat_map(|target| &self[target.args]).copied();
            passed.chain(terminator.operand()).for_each(&mut mark);
        }
        self.block_params(Block::ENTRY).iter().map(move |value| used[value.as_u32() as usize])
    }
}
