//! A parser that moves between the files of a link.
//!
//! Types, constants and the table of symbols are shared, and so is the module that it fills. Names of symbols and of
//! types, attribute groups and metadata numbers belong to a file, and are swapped as the parser enters it.

use std::mem::swap;

use cranelift_entity::PrimaryMap;

use super::inputs::{Entity, FileId, Inputs};
use crate::Types;
use crate::parse::Parser;
use crate::parse::attributes::Groups;
use crate::parse::lexer::{Lexer, Mark};
use crate::parse::metadata::Metadata;
use crate::parse::refusals::Refusals;
use crate::parse::symbols::Names;
use crate::parse::types::NamedTypes;

/// The part of a parser that belongs to one file.
struct Scope<'a> {
    lex: Lexer<'a>,
    named_types: NamedTypes<'a>,
    names: Names<'a>,
    groups: Groups,
    metadata: Metadata<'a>,
}

pub(super) struct Reader<'i, 'a> {
    pub inputs: &'i Inputs<'a>,
    pub parser: Parser<'a>,
    /// The scope of the current file is in the parser, and an unused one holds its place here.
    scopes: PrimaryMap<FileId, Scope<'a>>,
    current: Option<FileId>,
}

impl<'i, 'a> Reader<'i, 'a> {
    /// Its types have the data layout of the first file.
    pub fn new(inputs: &'i Inputs<'a>) -> Self {
        let mut parser = Parser::new("");
        if let Some(first) = inputs.placed.values().next() {
            parser.module.types = Types::new(first.index.layout.clone());
        }
        let scopes = inputs.placed.values().map(|file| Scope {
            lex: Lexer::of_scanned(file.text, file.index.is_ascii),
            named_types: NamedTypes::default(),
            names: Names::default(),
            groups: Groups::default(),
            metadata: Metadata::default(),
        });
        Self { inputs, parser, scopes: scopes.collect(), current: None }
    }

    pub fn enter(&mut self, file: FileId) -> &mut Parser<'a> {
        if let Some(left) = self.current.replace(file) {
            self.swap_scope(left);
        }
        self.swap_scope(file);
        self.parser.file = Some(self.inputs.placed[file]);
        &mut self.parser
    }

    /// `mark` is from the file's index.
    pub fn seek(&mut self, file: FileId, mark: Mark) -> &mut Parser<'a> {
        let mark = self.inputs.placed[file].mark(mark);
        let parser = self.enter(file);
        parser.lex.seek(mark);
        parser
    }

    pub fn seek_entity(&mut self, entity: Entity) -> &mut Parser<'a> {
        self.seek(entity.file, self.inputs.symbol(entity).mark)
    }

    pub fn into_refusals(self) -> Refusals {
        self.parser.refusals
    }

    fn swap_scope(&mut self, file: FileId) {
        let Scope { lex, named_types, names, groups, metadata } = &mut self.scopes[file];
        swap(lex, &mut self.parser.lex);
        swap(named_types, &mut self.parser.named_types);
        swap(names, &mut self.parser.symbols.names);
        swap(groups, &mut self.parser.groups);
        swap(metadata, &mut self.parser.metadata);
    }
}
