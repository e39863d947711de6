//! Calls, and the objects on a function's stack, which end with it.

use cranelift_entity::SecondaryMap;
use smallvec::smallvec;
use wavelift_ir::{Func, Inst, Instruction, Module, Op, Operand, PointeeKind, Type, Value};

use super::waves::is_wave_operation;
use super::{Frame, Machine, Result};

/// For each function, whether it has a wave operation, or reaches one by direct calls.
pub(super) fn taking_turns(module: &Module) -> SecondaryMap<Func, bool> {
    let mut marks = SecondaryMap::new();
    loop {
        let needs_wave = |instruction: &Instruction| match instruction.op {
            Op::Intrinsic { intrinsic, .. } => is_wave_operation(intrinsic),
            Op::Call { callee, .. } => marks[callee],
            _ => false,
        };
        match module.functions.iter().find(|&(func, function)| !marks[func] && function.instructions().any(needs_wave))
        {
            Some((func, _)) => marks[func] = true,
            None => return marks,
        }
    }
}

impl<'m> Machine<'m> {
    /// The frame of the function that `inst` calls.
    pub(super) fn call(&mut self, caller: &Frame, inst: Inst) -> Result<Frame<'m>> {
        let (func, args, takes_turns) = match caller.function[inst].op {
            Op::Call { callee, args } => (callee, args, caller.takes_turns && self.takes_turns[callee]),
            Op::IndirectCall { pointer, signature, args } => {
                let address = self.scalar(caller, pointer)?;
                let found = self.functions.iter().find(|&(_, &known)| known == address);
                let (func, _) = found.ok_or("a call of something that is no function")?;
                if self.module.functions[func].signature() != self.module.signatures[signature] {
                    return Err("an indirect call with another signature than its callee's".into());
                }
                (func, args, false)
            }
            _ => return Err("this is no call".into()),
        };
        let callee = &self.module.functions[func];
        if callee.is_declaration() {
            return Err(format!("`{}` is not defined", callee.name));
        }
        let mut args = self.operands(caller, &caller.function[args])?;
        let mut objects = Vec::new();
        for (param, arg) in callee.params.iter().zip(&mut args) {
            if let Some(pointee) = param.pointee.filter(|pointee| pointee.kind == PointeeKind::ByVal) {
                let bytes = self.memory.read(arg[0], self.module.types.alloc_size(pointee.ty) as usize)?;
                arg[0] = self.memory.allocate_with(&bytes);
                objects.push(arg[0]);
            }
        }
        Ok(Frame { objects, ..Frame::new(callee, args, caller.function[inst].result, takes_turns) })
    }

    pub(super) fn alloca(
        &mut self,
        frame: &mut Frame,
        element: Type,
        count: Operand,
        result: Option<Value>,
    ) -> Result<()> {
        let size = self.module.types.alloc_size(element) * self.scalar(frame, count)? as u64;
        let address = self.memory.allocate(size);
        frame.objects.push(address);
        frame.set(result, smallvec![address]);
        Ok(())
    }

    /// Ends all the frame's objects but the oldest `kept`.
    pub(super) fn free_objects(&mut self, frame: &mut Frame, kept: usize) {
        for address in frame.objects.drain(kept.min(frame.objects.len())..) {
            self.memory.free(address);
        }
    }
}
