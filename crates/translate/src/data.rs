//! Turns the module's variables in global and constant memory, and its aliases, into the program's table of data.

mod initialiser;

use wavelift_abi::ScratchSetup;
use wavelift_ir::{Align, Const, ConstKind, GlobalVariable, Linkage, Module, Position};
use wavelift_object::{Contents, Data, Symbol};

use self::initialiser::{alias_contents, variable_contents};
use crate::error::{Error, Refusals};
use crate::symbols::Symbols;

/// The most bytes that the initialisers of one module may spell out. Variables that are all zero do not count.
const MAX_BYTES: u64 = 1 << 28;

/// An item for each of the [`Symbols`]. The functions have no code yet.
pub struct Definitions {
    pub data: Vec<Data>,
    /// Why an item has no contents. That matters only if something needs it.
    pub faults: Vec<(u32, Error)>,
}

pub fn define_symbols(module: &Module, symbols: &Symbols, refusals: &mut Refusals) -> Result<Definitions, Error> {
    if let Some(list) = module.globals.values().find(|variable| lists_constructors(module, variable)) {
        refusals
            .note(Error::unsupported(list.position, "global constructors and destructors; call them from a kernel"))?;
    }
    let mut definitions = Definitions { data: Vec::with_capacity(symbols.count as usize), faults: Vec::new() };
    let mut bytes_left = MAX_BYTES;
    for &global in &symbols.kept_variables {
        definitions.add_variable(module, symbols, &module.globals[global], &mut bytes_left)?;
    }
    for (_, fault) in definitions.faults.drain(..) {
        refusals.note(fault)?;
    }
    definitions.data.extend(ScratchSetup::SYMBOLS.map(Data::undefined));
    for &global in &symbols.other_variables {
        definitions.add_variable(module, symbols, &module.globals[global], &mut bytes_left)?;
    }
    for function in module.functions.values() {
        let symbol = Symbol { name: function.name.clone(), linkage: function.linkage, visibility: function.visibility };
        let align = function.align.unwrap_or(Align::ONE);
        let contents = if function.is_declaration() {
            undefined(module, symbols, &function.name, function.position)
        } else {
            Ok(Contents::Undefined)
        };
        definitions.add(symbol, align, false, contents);
    }
    for alias in &module.aliases {
        let refusal = || Error::unsupported(alias.position, "an alias of a kernel, or of what is not in global memory");
        let contents = alias_contents(module, symbols, alias.aliasee).ok_or_else(refusal);
        let symbol = Symbol { name: alias.name.clone(), linkage: alias.linkage, visibility: alias.visibility };
        definitions.add(symbol, Align::ONE, false, contents);
    }
    Ok(definitions)
}

impl Definitions {
    fn add(&mut self, symbol: Symbol, align: Align, writable: bool, contents: Result<Contents, Error>) {
        let contents = contents.unwrap_or_else(|fault| {
            self.faults.push((self.data.len() as u32, fault));
            Contents::Undefined
        });
        self.data.push(Data { symbol, align, writable, contents });
    }

    fn add_variable(
        &mut self,
        module: &Module,
        symbols: &Symbols,
        variable: &GlobalVariable,
        bytes_left: &mut u64,
    ) -> Result<(), Error> {
        let size = module.types.alloc_size(variable.ty);
        let writable = !variable.is_constant || variable.externally_initialized;
        let contents = match variable.initializer {
            None => undefined(module, symbols, &variable.name, variable.position),
            Some(constant) if writable && is_blank(module, constant) => Ok(Contents::Zeros(size)),
            Some(constant) => {
                let too_large =
                    || Error::limit(variable.position, format!("the initialisers exceed {MAX_BYTES} bytes"));
                *bytes_left = bytes_left.checked_sub(size).ok_or_else(too_large)?;
                variable_contents(module, symbols, constant, size)
                    .map_err(|what| Error::unsupported(variable.position, what))
            }
        };
        let symbol = Symbol { name: variable.name.clone(), linkage: variable.linkage, visibility: variable.visibility };
        self.add(symbol, variable.align.unwrap_or(module.types.align(variable.ty)), writable, contents);
        Ok(())
    }
}

/// Translation refuses what must not be undefined, but code that was read as text has been past that.
fn undefined(module: &Module, symbols: &Symbols, name: &str, position: Position) -> Result<Contents, Error> {
    if symbols.allows_undefined {
        Ok(Contents::Undefined)
    } else {
        Err(Error::unsupported(position, format_args!("a use of {}", module.describe_missing(name, position))))
    }
}

/// The bytes that an object holds all through every run. None if the host, a linker or a loader can change any.
pub fn constant_bytes(data: &Data) -> &[u8] {
    let may_be_replaced = matches!(data.symbol.linkage, Linkage::Weak | Linkage::LinkOnce | Linkage::Common);
    match &data.contents {
        Contents::Bytes { bytes, pointers } if pointers.is_empty() && !data.writable && !may_be_replaced => bytes,
        _ => &[],
    }
}

fn lists_constructors(module: &Module, variable: &GlobalVariable) -> bool {
    matches!(variable.name.as_str(), "llvm.global_ctors" | "llvm.global_dtors")
        && module.types.alloc_size(variable.ty) > 0
}

fn is_blank(module: &Module, constant: Const) -> bool {
    matches!(module.constants.kind(constant), ConstKind::Zero | ConstKind::Undef | ConstKind::Poison)
}
