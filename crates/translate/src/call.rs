//! Inlines calls.

use std::rc::Rc;

use wavelift_ir::{self as ir, Align, Operand, PointeeKind};

use super::plan::Plan;
use super::{Frame, MOST_INSTS, Origin, Translator};
use crate::Error;
use crate::expand::{Pointer, Words};
use wavelift_lir::{ObjectData, Space};

/// The deepest that calls may nest.
const MOST_NESTED_CALLS: usize = 100;

impl Translator<'_> {
    pub(super) fn call(&mut self, id: ir::Func, args: &[Operand]) -> Result<Words, Error> {
        let callee = &self.module.functions[id];
        let name = &callee.name;
        if callee.is_declaration() {
            return Err(self.unsupported(format_args!(
                "a call to '{name}', which the module does not define; link its definition in first"
            )));
        } else if callee.convention.is_shader() {
            return Err(self.unsupported(format_args!("a call to '{name}', which is a shader")));
        } else if id == self.frame.id || self.callers.contains(&id) {
            return Err(
                self.unsupported(format_args!("recursion through '{name}', as every call is inlined; use a loop"))
            );
        } else if self.callers.len() >= MOST_NESTED_CALLS {
            return Err(Error::limit(self.position, format!("calls nest more than {MOST_NESTED_CALLS} deep")));
        }
        let size = self.inlined_size(id, MOST_NESTED_CALLS);
        if size > MOST_INSTS {
            self.spend(size)?;
        }
        let mut values = Vec::with_capacity(args.len());
        for (index, (&arg, param)) in args.iter().zip(&callee.params).enumerate() {
            values.push(match param.pointee {
                Some(pointee) if pointee.kind == PointeeKind::ByVal => {
                    self.private_copy(arg, pointee.ty, param.align, Origin::ByValue(id, index))?
                }
                _ => self.get(arg)?,
            });
        }
        let exit = self.builder.block_like(&self.zero(callee.return_type));
        let plan = self.plans.entry(id).or_insert_with(|| Rc::new(Plan::new(self.module, callee))).clone();
        let caller = std::mem::replace(&mut self.frame, Frame::new(self.module, id, plan));
        let words_in_use = self.words.len();
        self.callers.push(caller.id);
        let outcome = self.body(&values, Some(exit));
        self.callers.pop();
        self.words.truncate(words_in_use);
        self.frame = caller;
        outcome?;
        Ok(self.builder.enter(exit).into())
    }

    /// A function's instructions with its calls inlined, so that too many are refused before the work is done. Calls
    /// that recurse or nest past `depth` count as nothing, since they are refused on their own.
    fn inlined_size(&mut self, id: ir::Func, depth: usize) -> usize {
        if let Some(&size) = self.inlined_sizes.get(&id).or((depth == 0).then_some(&0)) {
            return size;
        }
        self.inlined_sizes.insert(id, 0);
        let size = self.module.functions[id].instructions().fold(0, |size, instruction| {
            let callee =
                if let ir::Op::Call { callee, .. } = instruction.op { self.inlined_size(callee, depth - 1) } else { 0 };
            (size + 1 + callee).min(2 * MOST_INSTS)
        });
        self.inlined_sizes.insert(id, size);
        size
    }

    /// The pointer that a callee gets for a `byval` argument.
    fn private_copy(
        &mut self,
        arg: Operand,
        ty: ir::Type,
        align: Option<Align>,
        origin: Origin,
    ) -> Result<Words, Error> {
        let (size, align) = (self.module.types.alloc_size(ty), align.unwrap_or(self.module.types.align(ty)));
        let from = self.pointer(arg, align, ir::Flags::empty())?;
        let copy = [self.object(origin, ObjectData { space: Space::Private, size: Some(size), align })];
        let length = self.builder.constant_words(size.into(), 2);
        self.memory().copy(Pointer::new(Space::Private, &copy, align), from, &length);
        match from.space {
            Space::Private => Ok(Words::from_slice(&copy)),
            Space::Flat => self.flatten(&copy, Space::Private),
            _ => Err(self.unsupported("a byval argument outside address space 5")),
        }
    }
}
