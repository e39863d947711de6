//! Chooses the kernels and shaders to compile.
//!
//! As in llc, one that no other module can name is dead, unless a variable such as `llvm.used` or an alias refers to
//! it. Where that would leave nothing to launch, all are kept. Whatever is compiled is also exported.

use rustc_hash::FxHashSet;
use wavelift_ir::{ConstKind, Func, Linkage, Module};

/// In the order of the module, which is also that of the program's entries.
pub fn live_entries(module: &Module) -> Vec<Func> {
    let all: Vec<Func> = module.entry_points().map(|(id, _)| id).collect();
    let is_visible = |id: &Func| {
        let linkage = module.functions[*id].linkage;
        !linkage.is_local() && linkage != Linkage::AvailableExternally
    };
    if all.iter().all(is_visible) {
        return all;
    }
    let referenced = referenced_functions(module);
    let live: Vec<Func> = all.iter().copied().filter(|id| is_visible(id) || referenced.contains(id)).collect();
    if live.is_empty() { all } else { live }
}

fn referenced_functions(module: &Module) -> FxHashSet<Func> {
    let initializers = module.globals.values().filter_map(|variable| variable.initializer);
    let mut waiting: Vec<_> = initializers.chain(module.aliases.iter().map(|alias| alias.aliasee)).collect();
    let mut functions = FxHashSet::default();
    while let Some(constant) = waiting.pop() {
        match *module.constants.kind(constant) {
            ConstKind::Function(id) => _ = functions.insert(id),
            ConstKind::Aggregate(ref members) => waiting.extend(members),
            ConstKind::Cast(_, inner) | ConstKind::GetElementPtr { base: inner, .. } => waiting.push(inner),
            _ => {}
        }
    }
    functions
}
