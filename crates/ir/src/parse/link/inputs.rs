//! The files of one link, each with its place in the numbering of lines, and the symbols that they hold.

use cranelift_entity::{EntityRef, Keys, PrimaryMap, entity_impl};

use crate::parse::index::{Index, IndexedSymbol, Role, Slot};
use crate::parse::lexer::Mark;
use crate::parse::{Result, decode};
use crate::{Error, ErrorKind, File, Files, Position, limits};

/// A file to link.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub name: &'a str,
    pub source: &'a [u8],
    /// The scan of `source`.
    pub index: &'a Index,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct FileId(u32);
entity_impl!(FileId);

/// One file's declaration or definition of a symbol.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Entity {
    pub file: FileId,
    pub slot: Slot,
}

#[derive(Clone, Copy)]
pub(in crate::parse) struct PlacedFile<'a> {
    pub text: &'a str,
    pub index: &'a Index,
    pub lines_before: u32,
}

impl PlacedFile<'_> {
    /// A position of the index, as the module numbers it.
    pub fn position(&self, own: Position) -> Position {
        Position { line: own.line + self.lines_before, ..own }
    }

    /// A mark of the index, as the parser of a link needs it.
    pub fn mark(&self, own: Mark) -> Mark {
        own.after_lines(self.lines_before)
    }

    pub fn defines_entry_point(&self) -> bool {
        self.index.symbols.values().any(|symbol| symbol.role == Role::EntryPoint && symbol.is_definition)
    }
}

pub(super) struct Inputs<'a> {
    pub placed: PrimaryMap<FileId, PlacedFile<'a>>,
    pub files: Files,
}

impl<'a> Inputs<'a> {
    pub fn new(inputs: &[Input<'a>]) -> Result<Self> {
        // The limit on one text also keeps the lines and the module's tables within 32 bits.
        if inputs.iter().map(|input| input.source.len() as u64).sum::<u64>() > limits::SOURCE_BYTES as u64 {
            let message = format!("the texts together are longer than {} bytes", limits::SOURCE_BYTES);
            return Err(Error::new(ErrorKind::Limit, Position::default(), message));
        }
        let mut linked = Self { placed: PrimaryMap::new(), files: Files::default() };
        let mut lines_before = 0;
        for &Input { name, source, index } in inputs {
            let file = PlacedFile { text: decode(source)?, index, lines_before };
            let triple = index.triple.clone().map(|(triple, own)| (triple, file.position(own)));
            linked.placed.push(file);
            linked.files.0.push(File { name: name.to_owned(), lines_before, triple });
            lines_before += index.line_count;
        }
        Ok(linked)
    }

    pub fn ids(&self) -> Keys<FileId> {
        self.placed.keys()
    }

    pub fn name(&self, file: FileId) -> &str {
        &self.files.0[file.index()].name
    }

    /// In the order of the files and of their text.
    pub fn entities(&self) -> impl Iterator<Item = (Entity, &'a IndexedSymbol)> {
        self.placed.iter().flat_map(|(file, placed)| {
            placed.index.symbols.iter().map(move |(slot, symbol)| (Entity { file, slot }, symbol))
        })
    }

    pub fn symbol(&self, entity: Entity) -> &'a IndexedSymbol {
        &self.placed[entity.file].index.symbols[entity.slot]
    }

    pub fn find(&self, file: FileId, name: &str) -> Option<Entity> {
        self.placed[file].index.slots.get(name).map(|&slot| Entity { file, slot })
    }

    pub fn position(&self, entity: Entity) -> Position {
        self.placed[entity.file].position(self.symbol(entity).mark.position())
    }

    /// `name:line`.
    pub fn place(&self, position: Position) -> String {
        self.files.place(position).unwrap_or_default()
    }
}
