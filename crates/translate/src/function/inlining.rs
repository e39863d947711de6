//! Which calls can be inlined, and what their callees get as arguments. `body` does the inlining.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use wavelift_abi::{EntryKind, Region};
use wavelift_ir::{self as ir, Align, Flags, Module, Operand, PointeeKind, Type};
use wavelift_lir::{ObjectData, Space, Words};

use crate::context::Context;
use crate::emitter::{Emitter, MAX_INSTS, Origin};
use crate::error::Error;
use crate::expand::memory::{self, Pointer};
use crate::frame::{Frame, Provenance};
use crate::functions::Functions;
use crate::operations::stack::pointer_to;
use crate::plan::Plan;
use crate::pointer_operand::{provenance, source_pointer};

const MAX_CALL_DEPTH: usize = 100;

/// The calls that are being inlined, and what has been worked out about the functions that are called.
pub struct Inliner<'a> {
    module: &'a Module,
    functions: &'a Functions<'a>,
    /// The functions whose calls led to the current one, outermost first.
    pub callers: Vec<ir::Func>,
    inlined_sizes: FxHashMap<ir::Func, usize>,
    plans: FxHashMap<ir::Func, Rc<Plan<'a>>>,
}

impl<'a> Inliner<'a> {
    pub fn new(module: &'a Module, functions: &'a Functions<'a>) -> Self {
        Self {
            module,
            functions,
            callers: Vec::new(),
            inlined_sizes: FxHashMap::default(),
            plans: FxHashMap::default(),
        }
    }

    pub fn plan(&mut self, id: ir::Func) -> Rc<Plan<'a>> {
        self.plans.entry(id).or_insert_with(|| Rc::new(Plan::new(self.module, self.functions.get(id)))).clone()
    }

    /// Whether a function, with what it inlines, has an `alloca` that may not be an object of a fixed size.
    pub fn may_move_stack_top(&self, out: &Emitter, entry: ir::Func) -> bool {
        let mut seen = FxHashSet::from_iter([entry]);
        let mut worklist = vec![entry];
        while let Some(id) = worklist.pop() {
            let function = &self.module.functions[id];
            for block in function.blocks() {
                for &inst in function.block_insts(block) {
                    match function[inst].op {
                        ir::Op::Alloca { count: Operand::Const(_), .. } if block == ir::Block::ENTRY => {}
                        ir::Op::Alloca { .. } => return true,
                        ir::Op::Call { callee, .. } if is_inlined(out, callee) && seen.insert(callee) => {
                            worklist.push(callee)
                        }
                        _ => {}
                    }
                }
            }
        }
        false
    }

    /// Refuses a call that cannot be inlined.
    pub fn check_call(&mut self, out: &Emitter, caller: ir::Func, id: ir::Func) -> Result<(), Error> {
        let callee = &self.module.functions[id];
        let name = &callee.name;
        if callee.is_declaration() {
            let missing = self.module.describe_missing(name, callee.position);
            Err(out.unsupported(format_args!("a call to {missing}; add the file that defines it to the inputs")))
        } else if callee.convention.is_shader() {
            Err(out.unsupported(format_args!("a call to '{name}', which is a shader")))
        } else if id == caller || self.callers.contains(&id) {
            Err(out.unsupported(format_args!("recursion through '{name}', which must be inlined here; use a loop")))
        } else if self.callers.len() >= MAX_CALL_DEPTH {
            Err(Error::limit(out.position(), format!("calls nest more than {MAX_CALL_DEPTH} deep")))
        } else if self.inlined_size(out, id, MAX_CALL_DEPTH) > MAX_INSTS {
            Err(out.too_large())
        } else {
            Ok(())
        }
    }

    /// A function's instructions with its calls inlined, so that too many are refused before the work is done. Calls
    /// that recurse or nest past `depth` count as nothing, since they are refused on their own.
    fn inlined_size(&mut self, out: &Emitter, id: ir::Func, depth: usize) -> usize {
        if let Some(&size) = self.inlined_sizes.get(&id) {
            return size;
        }
        if depth == 0 {
            return 0;
        }
        self.inlined_sizes.insert(id, 0);
        let mut size: usize = 0;
        for instruction in self.module.functions[id].instructions() {
            size = size.saturating_add(1);
            if let ir::Op::Call { callee, .. } = instruction.op
                && is_inlined(out, callee)
            {
                size = size.saturating_add(self.inlined_size(out, callee, depth - 1));
            }
        }
        self.inlined_sizes.insert(id, size);
        size
    }
}

/// False if a call is made for real. What can be neither is refused as a call to inline.
pub fn is_inlined(out: &Emitter, callee: ir::Func) -> bool {
    let Context { module, symbols, calls, interface, .. } = out.context;
    let function = &module.functions[callee];
    calls.is_inlined(callee)
        || interface.kind() != EntryKind::Kernel
        || function.convention.is_entry()
        || function.is_declaration() && !symbols.allows_undefined
}

/// The words of each of the callee's parameters.
pub fn call_arguments(
    out: &mut Emitter,
    frame: &Frame,
    callee: ir::Func,
    args: &[Operand],
) -> Result<Vec<Words>, Error> {
    let params = &frame.module.functions[callee].params;
    let mut values = Vec::with_capacity(args.len());
    for (index, (&arg, param)) in args.iter().zip(params).enumerate() {
        values.push(match param.pointee {
            Some(pointee) if pointee.kind == PointeeKind::ByVal => {
                let align = param.align.unwrap_or(out.types.align(pointee.ty));
                copy_to_stack(out, frame, arg, pointee.ty, align, Origin::ByValue { callee, param: index })?
            }
            _ => frame.get(out, arg)?,
        });
    }
    Ok(values)
}

/// What each of the callee's parameters is based on.
pub fn call_provenances(out: &Emitter, frame: &Frame, callee: ir::Func, args: &[Operand]) -> Vec<Provenance> {
    let of_param = |(&arg, param): (&Operand, &ir::Param)| {
        let is_copy = param.pointee.is_some_and(|pointee| pointee.kind == PointeeKind::ByVal);
        let is_pointer = out.types.address_space(param.ty).is_some();
        if is_pointer && !is_copy { provenance(out, frame, arg) } else { Provenance::writable(Region::Unknown) }
    };
    args.iter().zip(&frame.module.functions[callee].params).map(of_param).collect()
}

/// Copies what a `byval` argument points to, and gives a pointer to the copy.
fn copy_to_stack(
    out: &mut Emitter,
    frame: &Frame,
    arg: Operand,
    ty: Type,
    align: Align,
    origin: Origin,
) -> Result<Words, Error> {
    let size = out.types.alloc_size(ty);
    let from = source_pointer(out, frame, arg, align, Flags::empty())?;
    let copy = [out.object_address(origin, ObjectData { space: Space::Private, size: Some(size), align })];
    let length = out.builder.constant_words(size.into(), 2);
    memory::copy(&mut out.memory(), Pointer::new(Space::Private, &copy, align), from, &length);
    pointer_to(out, copy[0], frame.type_of(arg), "a byval argument")
}
