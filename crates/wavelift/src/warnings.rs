//! Gathers the warnings of a compile: those of the target, the parser and the passes, and those about the result.

use std::collections::HashSet;

use wavelift_abi::{Os, Warning};
use wavelift_codegen as codegen;
use wavelift_ir::{self as ir, Module, Position};
use wavelift_object::{Entry, Program};

use crate::{Diagnostic, Options};

impl Options {
    /// `output` is what the whole module compiled to.
    pub(crate) fn warnings(
        &self,
        module: &Module,
        target_warnings: &[Warning],
        output: &codegen::Output,
    ) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        warnings.extend(target_warnings.iter().map(|warning| self.diagnostic(Position::default(), warning)));
        warnings.extend(module.warnings.iter().map(|warning| self.diagnostic(warning.position, &warning.message)));
        warnings.extend(self.ignored_attributes(module));
        warnings.extend(output.warnings.iter().map(|(position, warning)| self.diagnostic(*position, warning)));
        warnings.extend(lack_of_code(module).map(|message| self.diagnostic(Position::default(), message)));
        warnings.extend(self.dead_entries(module));
        warnings.extend(self.undescribed_entries(module, &output.program));
        warnings.extend(self.unlaunchable_entries(module, &output.program));
        warnings
    }

    fn dead_entries(&self, module: &Module) -> impl Iterator<Item = Diagnostic> {
        let live = codegen::live_entries(module);
        module.entry_points().filter(move |(id, _)| live.binary_search(id).is_err()).map(|(_, function)| {
            let message =
                format!("'{}' is left out: it is {}, and nothing refers to it", function.name, function.linkage);
            self.diagnostic(function.position, message)
        })
    }

    /// Each message comes once, at the first function that gives cause for it.
    fn ignored_attributes(&self, module: &Module) -> Vec<Diagnostic> {
        let mut seen = HashSet::new();
        let mut diagnostics = Vec::new();
        for (_, function) in module.entry_points() {
            let warnings = wavelift_abi::ignored_attributes(function);
            let new = warnings.iter().filter(|warning| seen.insert(warning.to_string()));
            diagnostics.extend(new.map(|warning| self.diagnostic(function.position, warning)));
        }
        diagnostics
    }

    fn undescribed_entries(&self, module: &Module, program: &Program) -> impl Iterator<Item = Diagnostic> {
        let entries = compiled_entries(module, program).filter(|_| program.target.os() == Os::Pal);
        entries.filter_map(|(function, entry)| {
            let stage = entry.interface.kind().stage();
            let described = program.pal_entry(stage).filter(|last| last.symbol.name != entry.symbol.name)?;
            let message = format!(
                "PAL's metadata has room for one {} function, and describes '{}'",
                stage.name(),
                described.symbol.name
            );
            Some(self.diagnostic(function.position, message))
        })
    }

    fn unlaunchable_entries(&self, module: &Module, program: &Program) -> impl Iterator<Item = Diagnostic> {
        compiled_entries(module, program).filter_map(|(function, entry)| {
            let group = &entry.interface.work_group;
            let items = group.required_size?.into_iter().fold(1, u32::saturating_mul);
            let most = *group.flat_size.end();
            let message = || {
                format!(
                    "'{}' cannot be launched: it requires groups of {items} work-items, and allows at most {most}",
                    function.name
                )
            };
            (items > most).then(|| self.diagnostic(function.position, message()))
        })
    }
}

/// Each entry of the program, with the function that it was made from.
fn compiled_entries<'m, 'p>(
    module: &'m Module,
    program: &'p Program,
) -> impl Iterator<Item = (&'m ir::Function, &'p Entry)> {
    codegen::live_entries(module).into_iter().map(|id| &module.functions[id]).zip(&program.entries)
}

/// Why no code came out, unless the module is there for its variables.
fn lack_of_code(module: &Module) -> Option<&'static str> {
    let defined = || module.functions.values().filter(|function| !function.is_declaration());
    let exports_code = defined().any(|function| !function.linkage.is_local())
        || defined().next().is_some() && module.globals.values().any(|variable| !variable.linkage.is_local());
    if module.entry_points().next().is_some() || exports_code {
        None
    } else if defined().next().is_some() || module.files.is_linked() && module.globals.is_empty() {
        Some("the module has no kernel or shader, and no function that another can call")
    } else {
        module.globals.is_empty().then_some("the module defines nothing")
    }
}
