//! What a compiler hands over to be written.

use wavelift_abi::{Interface, Resources, Target, Usage};
use wavelift_ir::{Align, Linkage, Visibility};
use wavelift_isa::{EncodeError, Listing};

#[derive(Clone, Debug)]
pub struct Program {
    pub target: Target,
    pub entries: Vec<Entry>,
    /// Variables, functions and aliases. Listings and [`DataPointer`]s name these by index.
    pub data: Vec<Data>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    pub name: String,
    pub linkage: Linkage,
    pub visibility: Visibility,
}

impl Program {
    /// The ordinary functions, each with its index in [`Program::data`].
    pub(crate) fn callables(&self) -> impl Iterator<Item = (usize, &Callable)> {
        self.data.iter().enumerate().filter_map(|(index, data)| match &data.contents {
            Contents::Code(callable) => Some((index, &**callable)),
            _ => None,
        })
    }
}

/// A kernel or a shader.
#[derive(Clone, Debug)]
pub struct Entry {
    pub symbol: Symbol,
    pub interface: Interface,
    pub resources: Resources,
    pub listing: Listing,
}

impl Entry {
    /// The symbol as the object file has it. The metadata names every entry, and a runtime that cannot find one
    /// rejects the whole file. So no entry may be local, nor hidden, because a linker makes hidden symbols local.
    pub(crate) fn exported_symbol(&self) -> Symbol {
        let linkage = match self.symbol.linkage {
            Linkage::Private | Linkage::Internal => Linkage::External,
            // It must give way to the definition that it is a copy of.
            Linkage::AvailableExternally => Linkage::WeakOdr,
            visible => visible,
        };
        let visibility = match self.symbol.visibility {
            Visibility::Default => Visibility::Default,
            Visibility::Hidden | Visibility::Protected => Visibility::Protected,
        };
        Symbol { name: self.symbol.name.clone(), linkage, visibility }
    }
}

/// An ordinary function.
#[derive(Clone, Debug)]
pub struct Callable {
    pub listing: Listing,
    pub usage: Usage,
}

/// A variable or a constant in global memory, a function or an alias. Code reaches a defined one relative to the
/// program counter, with no offset table, so default visibility is written as protected.
#[derive(Clone, Debug)]
pub struct Data {
    pub symbol: Symbol,
    pub align: Align,
    pub writable: bool,
    pub contents: Contents,
}

#[derive(Clone, Debug)]
pub enum Contents {
    /// The pointers are in rising order of offset, and their bytes are zero.
    Bytes {
        bytes: Vec<u8>,
        pointers: Vec<DataPointer>,
    },
    Zeros(u64),
    Code(Box<Callable>),
    /// A symbol at `offset` from [`Program::data`]`[target]`, which must be defined. It covers the rest of that item.
    Alias {
        target: u32,
        offset: u64,
    },
    /// A linker or a loader supplies the symbol, which is listed only if something refers to it. A loader can fill in
    /// only absolute references, so a way through the offset table needs a linker.
    Undefined,
}

/// Eight bytes that hold the address of [`Program::data`]`[target]` plus `addend`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DataPointer {
    pub offset: u64,
    pub target: u32,
    pub addend: i64,
}

impl Data {
    /// A symbol that is defined elsewhere, such as `SCRATCH_RSRC_DWORD0`.
    pub fn undefined(name: &str) -> Data {
        let symbol = Symbol { name: name.to_owned(), linkage: Linkage::External, visibility: Visibility::Default };
        Data { symbol, align: Align::ONE, writable: false, contents: Contents::Undefined }
    }

    /// The room that it takes outside the code.
    pub(crate) fn size(&self) -> u64 {
        match &self.contents {
            Contents::Bytes { bytes, .. } => bytes.len() as u64,
            Contents::Zeros(size) => *size,
            Contents::Code(_) | Contents::Alias { .. } | Contents::Undefined => 0,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WriteError {
    #[error("in function {function}: {cause}")]
    Encode { function: String, cause: EncodeError },
    #[error("the symbol {name:?} {problem}")]
    Symbol { name: String, problem: &'static str },
}
