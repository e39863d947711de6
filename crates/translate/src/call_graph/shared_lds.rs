//! Places the LDS variables that ordinary functions use. Their code is compiled once, so each variable has one address
//! in all the kernels that can come to it. Two that no kernel has both of may overlap.
//!
//! A kernel's own variables follow these. Dynamic LDS follows all, so where a function uses that, the kernel's own are
//! placed here too.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use wavelift_ir::{AddressSpace, ConstKind, Func, Global, Module, Operand};

#[derive(Default)]
pub struct SharedLds {
    variables: FxHashMap<Global, Placed>,
    kernels: FxHashMap<Func, Taken>,
}

struct Placed {
    address: u64,
    kernels: Vec<Func>,
}

/// The part of a kernel's LDS that is placed here.
#[derive(Clone, Copy, Default)]
pub struct Taken {
    pub bytes: u64,
    pub has_dynamic: bool,
}

impl SharedLds {
    /// `reached` has each kernel with the functions that it can call for real.
    pub(super) fn place<'a>(
        module: &Module,
        reached: &[(Func, Vec<Func>)],
        is_inlined: impl Fn(Func) -> bool,
        callees: impl Fn(Func) -> &'a Vec<Func>,
    ) -> Self {
        let mut shared = Self::default();
        if module.globals.values().all(|variable| variable.address_space != AddressSpace::LOCAL) {
            return shared;
        }
        let size = |global: Global| module.types.alloc_size(module.globals[global].ty);
        let is_dynamic = |global: Global| module.globals[global].initializer.is_none() && size(global) == 0;
        let align =
            |global: Global| module.globals[global].align.unwrap_or(module.types.align(module.globals[global].ty));
        let variables_of = |functions: &[Func]| variables_of(module, functions, &is_inlined, &callees);
        for (kernel, functions) in reached {
            let mut globals = variables_of(functions);
            if globals.iter().any(|&global| is_dynamic(global)) {
                globals.extend(variables_of(&[*kernel]));
            }
            for global in globals {
                shared
                    .variables
                    .entry(global)
                    .or_insert(Placed { address: 0, kernels: Vec::new() })
                    .kernels
                    .push(*kernel);
            }
        }

        let mut order: Vec<Global> = shared.variables.keys().copied().collect();
        // One that comes late lies above all that any of its kernels has, so those of many kernels go first.
        let kernel_count = |global: &Global| shared.variables[global].kernels.len();
        order
            .sort_unstable_by_key(|&global| (is_dynamic(global), Reverse(kernel_count(&global)), size(global), global));
        // All dynamic variables start at one address, so they are placed together.
        for group in order.chunk_by(|&a, &b| is_dynamic(a) && is_dynamic(b)) {
            let kernels: Vec<Func> = group.iter().flat_map(|global| shared.variables[global].kernels.clone()).collect();
            let end = kernels.iter().map(|&kernel| shared.taken(kernel).bytes).max().unwrap_or(0);
            let group_align = group.iter().copied().map(align).max().unwrap_or_default();
            let address = group_align.round_up(end);
            let taken = Taken { bytes: address.saturating_add(size(group[0])), has_dynamic: is_dynamic(group[0]) };
            shared.kernels.extend(kernels.into_iter().map(|kernel| (kernel, taken)));
            for global in group {
                shared.variables.entry(*global).and_modify(|placed| placed.address = address);
            }
        }
        shared
    }

    pub fn taken(&self, kernel: Func) -> Taken {
        self.kernels.get(&kernel).copied().unwrap_or_default()
    }

    /// The address that a variable has in a kernel or, without one, in an ordinary function.
    pub fn address(&self, variable: Global, kernel: Option<Func>) -> Option<u64> {
        let placed = self.variables.get(&variable)?;
        kernel.is_none_or(|kernel| placed.kernels.contains(&kernel)).then_some(placed.address)
    }
}

/// The LDS variables that these functions name, with those that they inline.
fn variables_of<'a>(
    module: &Module,
    functions: &[Func],
    is_inlined: impl Fn(Func) -> bool,
    callees: impl Fn(Func) -> &'a Vec<Func>,
) -> BTreeSet<Global> {
    let mut seen: FxHashSet<Func> = functions.iter().copied().collect();
    let mut worklist = functions.to_vec();
    let mut constants = Vec::new();
    while let Some(id) = worklist.pop() {
        let function = &module.functions[id];
        let mut note = |operand| {
            if let Operand::Const(constant) = operand {
                constants.push(constant);
            }
        };
        for block in function.blocks() {
            for &inst in function.block_insts(block) {
                function.visit_operands(inst, &mut note);
            }
            function.visit_terminator_operands(block, &mut note);
        }
        worklist.extend(callees(id).iter().filter(|&&callee| is_inlined(callee) && seen.insert(callee)));
    }
    let global_of =
        |constant| if let ConstKind::Global(global) = *module.constants.kind(constant) { Some(global) } else { None };
    let globals = module.constants.parts_of(constants).into_iter().filter_map(global_of);
    globals.filter(|&global| module.globals[global].address_space == AddressSpace::LOCAL).collect()
}
