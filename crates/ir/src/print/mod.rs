//! The printer. It writes a verified module in LLVM 22's syntax, with values and blocks numbered in order.
//!
//! Parsing the text gives the same module again, but for the numbering of its tables. But an unsupported
//! instruction is printed as a variadic call under a comment, and every
//! foreign convention is printed as `amdgpu_gfx`.

mod function;
mod nodes;
mod outline;
mod values;

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter};

use self::nodes::Nodes;
use crate::{Alias, GlobalVariable, Linkage, Module, Visibility};
use values::{Name, Quoted, is_named};

impl Display for Module {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.write_data(f)?;
        let mut declarations = BTreeSet::new();
        let mut nodes = Nodes::default();
        for function in self.functions.values() {
            writeln!(f)?;
            function::write(f, self, function, &mut declarations, &mut nodes)?;
        }
        if !declarations.is_empty() {
            writeln!(f)?;
        }
        for declaration in declarations {
            writeln!(f, "{declaration}")?;
        }
        self.write_metadata(f)?;
        nodes.fmt(f)
    }
}

impl Module {
    /// All that comes before the functions.
    fn write_data(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if let Some(layout) = self.types.layout().text() {
            writeln!(f, "target datalayout = {}", Quoted(layout.as_bytes()))?;
        }
        if let Some(triple) = &self.triple {
            writeln!(f, "target triple = {}", Quoted(triple.as_bytes()))?;
        }
        for part in &self.assembly {
            writeln!(f, "module asm {}", Quoted(part.text.as_bytes()))?;
        }
        for ty in self.types.iter().filter(|&ty| is_named(&self.types, ty)) {
            writeln!(f, "{} = type {}", self.types.reference(ty), self.types.contents(ty))?;
        }
        for global in self.globals.values() {
            self.write_global(f, global)?;
        }
        for alias in &self.aliases {
            self.write_alias(f, alias)?;
        }
        Ok(())
    }

    fn write_global(&self, f: &mut Formatter<'_>, global: &GlobalVariable) -> fmt::Result {
        write!(f, "@{} = ", Name(&global.name))?;
        if global.initializer.is_none() && global.linkage != Linkage::ExternWeak {
            f.write_str("external ")?;
        }
        write_linkage(f, global.linkage, global.visibility, global.initializer.is_some())?;
        write!(f, "addrspace({}) ", global.address_space.0)?;
        if global.externally_initialized {
            f.write_str("externally_initialized ")?;
        }
        write!(f, "{} {}", if global.is_constant { "constant" } else { "global" }, self.types.reference(global.ty))?;
        if let Some(initializer) = global.initializer {
            write!(f, " {}", self.constant(initializer))?;
        }
        if let Some(section) = &global.section {
            write!(f, ", section {}", Quoted(section.as_bytes()))?;
        }
        if let Some(align) = global.align {
            write!(f, ", align {}", align.bytes())?;
        }
        writeln!(f)
    }

    fn write_alias(&self, f: &mut Formatter<'_>, alias: &Alias) -> fmt::Result {
        write!(f, "@{} = ", Name(&alias.name))?;
        write_linkage(f, alias.linkage, alias.visibility, true)?;
        writeln!(f, "alias i8, {}", self.typed_constant(alias.aliasee))
    }

    fn write_metadata(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let flags = [
            ("amdhsa_code_object_version", self.code_object_version),
            ("amdgpu.xnack", self.xnack.map(u32::from)),
            ("amdgpu.sramecc", self.sramecc.map(u32::from)),
        ];
        let flags: Vec<_> = flags.into_iter().filter_map(|(name, value)| Some((name, value?))).collect();
        if !flags.is_empty() {
            writeln!(f, "\n!llvm.module.flags = !{{{}}}", commas((0..flags.len()).map(|id| format!("!{id}"))))?;
        }
        for (id, (name, value)) in flags.iter().enumerate() {
            writeln!(f, "!{id} = !{{i32 1, !\"{name}\", i32 {value}}}")?;
        }
        if let Some([major, minor]) = self.opencl_version {
            let id = flags.len();
            writeln!(f, "\n!opencl.ocl.version = !{{!{id}}}\n!{id} = !{{i32 {major}, i32 {minor}}}")?;
        }
        if self.has_printf_formats {
            writeln!(f, "\n!llvm.printf.fmts = !{{}}")?;
        }
        Ok(())
    }
}

/// Writes the linkage and the visibility unless they are the defaults, each with a space after it. A declaration can
/// have no linkage but `extern_weak`, and a definition any other.
fn write_linkage(f: &mut Formatter<'_>, linkage: Linkage, visibility: Visibility, is_definition: bool) -> fmt::Result {
    if linkage != Linkage::External && is_definition != (linkage == Linkage::ExternWeak) {
        write!(f, "{linkage} ")?;
    }
    if visibility != Visibility::Default && !linkage.is_local() {
        write!(f, "{visibility} ")?;
    }
    Ok(())
}

/// The items with commas between them.
fn commas<I: Iterator<Item: Display> + Clone>(items: I) -> impl Display {
    fmt::from_fn(move |f| {
        for (index, item) in items.clone().enumerate() {
            write!(f, "{}{item}", if index > 0 { ", " } else { "" })?;
        }
        Ok(())
    })
}
