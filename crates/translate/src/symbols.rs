//! Numbers all that code and data can refer to, as the program's table of data has it.
//!
//! ```text
//! | variables that are always kept | scratch symbols | other variables | functions | aliases |
//! ```
//!
//! Those after the scratch symbols are kept only if something needs them.

use cranelift_entity::{EntityRef, SecondaryMap};
use wavelift_abi::ScratchSetup;
use wavelift_ir::{AddressSpace, ConstKind, Func, Global, GlobalVariable, Linkage, Module};

pub struct Symbols {
    variables: SecondaryMap<Global, Option<u32>>,
    /// The variables, in the order of their symbols.
    pub(crate) kept_variables: Vec<Global>,
    pub(crate) other_variables: Vec<Global>,
    first_function: u32,
    first_alias: u32,
    pub count: u32,
    /// Whether a linker may still supply what the module only declares.
    pub allows_undefined: bool,
}

impl Symbols {
    pub fn new(module: &Module, allows_undefined: bool) -> Self {
        let is_table = function_tables(module);
        let in_memory = module.globals.keys().filter(|&global| is_in_global_memory(&module.globals[global]));
        let (kept_variables, other_variables): (Vec<Global>, Vec<Global>) =
            in_memory.partition(|&global| module.globals[global].initializer.is_some() && !is_table[global]);
        let first_other = (kept_variables.len() + ScratchSetup::SYMBOLS.len()) as u32;
        let mut variables = SecondaryMap::new();
        for (symbol, &global) in (0..).zip(&kept_variables).chain((first_other..).zip(&other_variables)) {
            variables[global] = Some(symbol);
        }
        let first_function = first_other + other_variables.len() as u32;
        let first_alias = first_function + module.functions.len() as u32;
        let count = first_alias + module.aliases.len() as u32;
        Self { variables, kept_variables, other_variables, first_function, first_alias, count, allows_undefined }
    }

    /// The first of [`ScratchSetup::SYMBOLS`], and so the number of variables that are always kept.
    pub fn scratch(&self) -> u32 {
        self.kept_variables.len() as u32
    }

    /// Nothing for a variable that is not in global memory, or that is undefined and must not be.
    pub fn of_variable(&self, module: &Module, global: Global) -> Option<u32> {
        self.variables[global].filter(|_| self.allows_undefined || module.globals[global].initializer.is_some())
    }

    pub fn of_function(&self, function: Func) -> u32 {
        self.first_function + function.as_u32()
    }

    /// Why a function's address cannot be taken, if it cannot.
    pub fn lack_of_address(&self, module: &Module, id: Func) -> Option<String> {
        let function = &module.functions[id];
        if function.convention.is_entry() {
            Some(format!("the address of '{}', which is a kernel or a shader", function.name))
        } else if function.is_declaration() && !self.allows_undefined {
            Some(format!("the address of {}", module.describe_missing(&function.name, function.position)))
        } else {
            None
        }
    }

    /// With the alias's index in the module.
    pub fn of_alias(&self, index: usize) -> u32 {
        self.first_alias + index as u32
    }

    pub fn function(&self, symbol: u32) -> Option<Func> {
        (self.first_function..self.first_alias)
            .contains(&symbol)
            .then(|| Func::new((symbol - self.first_function) as usize))
    }
}

fn is_in_global_memory(variable: &GlobalVariable) -> bool {
    matches!(variable.address_space, AddressSpace::FLAT | AddressSpace::GLOBAL | AddressSpace::CONSTANT)
        && variable.linkage != Linkage::Appending
        && variable.section.as_deref() != Some("llvm.metadata")
}

/// Marks the module's own variables that hold the address of a function, or of another such variable. A linked library
/// often has some that no kernel uses.
fn function_tables(module: &Module) -> SecondaryMap<Global, bool> {
    let mut holders = SecondaryMap::<Global, Vec<Global>>::new();
    let mut worklist = Vec::new();
    for (global, variable) in module.globals.iter().filter(|(_, variable)| variable.linkage.is_local()) {
        let mut parts = Vec::from_iter(variable.initializer);
        while let Some(part) = parts.pop() {
            match *module.constants.kind(part) {
                ConstKind::Function(_) => worklist.push(global),
                ConstKind::Global(held) => holders[held].push(global),
                ConstKind::Aggregate(ref members) => parts.extend(members),
                ConstKind::Cast(_, inner) | ConstKind::GetElementPtr { base: inner, .. } => parts.push(inner),
                _ => {}
            }
        }
    }
    let mut is_marked = SecondaryMap::<Global, bool>::new();
    while let Some(global) = worklist.pop() {
        is_marked[global] = true;
        worklist.append(&mut holders[global]);
    }
    is_marked
}
