//! The functions of the input as they are translated, which is with their local variables promoted.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;
use wavelift_ir::{self as ir, Func, Function, Module, promote_variables};

use crate::context::{Context, OptLevel};

/// Promotes the variables of each function when it is first asked for.
pub struct Functions<'a> {
    module: &'a Module,
    /// By function. Empty if nothing is to be promoted.
    promoted: Vec<OnceCell<Option<Box<Function>>>>,
}

impl<'a> Functions<'a> {
    pub fn new(context: Context<'a>) -> Self {
        let count = if context.level == OptLevel::O0 { 0 } else { context.module.functions.len() };
        Self { module: context.module, promoted: vec![OnceCell::new(); count] }
    }

    pub fn get(&self, id: Func) -> &Function {
        let original = &self.module.functions[id];
        let promote = || promote_variables(self.module, original).map(Box::new);
        let promoted = self.promoted.get(id.as_u32() as usize).and_then(|cell| cell.get_or_init(promote).as_deref());
        promoted.unwrap_or(original)
    }
}

/// Whether a function, or any that it calls, has an instruction that passes the test.
pub fn reaches(module: &Module, entry: Func, test: impl Fn(&Function, &ir::Instruction) -> bool) -> bool {
    let mut visited = FxHashSet::from_iter([entry]);
    let mut worklist = vec![entry];
    while let Some(id) = worklist.pop() {
        let function = &module.functions[id];
        for instruction in function.instructions() {
            match instruction.op {
                ir::Op::Call { callee, .. } if visited.insert(callee) => worklist.push(callee),
                _ if test(function, instruction) => return true,
                _ => {}
            }
        }
    }
    false
}
