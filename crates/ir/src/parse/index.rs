//! The index of a file: where each symbol, type, attribute group and metadata node is, so that a link can read just
//! those that it needs.
//!
//! The scan checks the syntax at the top level, and that no name is defined twice. It passes over parameters, bodies,
//! attribute groups and initialisers by their brackets. An index does not depend on the other files of a link, so one
//! serves for many links. Its lines are the file's own.

use cranelift_entity::{PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;

use super::attributes::id;
use super::lexer::{Kind, Mark, Token};
use super::symbols::symbol_name;
use super::{Parser, Result, decode};
use crate::layout::DataLayout;
use crate::{ErrorKind, Linkage, Position, Visibility, Warning};

/// A symbol of one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Slot(u32);
entity_impl!(Slot);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// A kernel or a shader.
    EntryPoint,
    Function,
    Variable,
    Alias,
}

#[derive(Debug)]
pub(super) struct IndexedSymbol {
    pub name: Box<str>,
    /// The start of its declaration or definition.
    pub mark: Mark,
    pub role: Role,
    pub linkage: Linkage,
    pub visibility: Visibility,
    pub is_definition: bool,
    /// Whether other files cannot name it: by its linkage, or because it has only a number.
    pub is_local: bool,
}

/// What one scan of a file has found.
#[derive(Debug, Default)]
pub struct Index {
    pub(super) symbols: PrimaryMap<Slot, IndexedSymbol>,
    pub(super) slots: FxHashMap<Box<str>, Slot>,
    /// Each marks the contents of the type.
    pub(super) types: FxHashMap<Box<str>, Mark>,
    /// Each marks the word `attributes`.
    pub(super) groups: FxHashMap<u32, Mark>,
    /// Each marks the node.
    pub(super) metadata: FxHashMap<u32, Mark>,
    /// Named metadata and module assembly, which count whether or not any symbol of the file is used.
    pub(super) properties: Vec<Mark>,
    pub(super) layout: DataLayout,
    /// Absent if the file states no layout.
    pub(super) layout_position: Option<Position>,
    pub(super) triple: Option<(String, Position)>,
    /// Those of the `target` lines, which a link does not read again.
    pub(super) warnings: Vec<Warning>,
    pub(super) line_count: u32,
    pub(super) is_ascii: bool,
}

impl Index {
    pub fn scan(source: &[u8]) -> Result<Self> {
        // Nothing that this parser puts in its module is kept.
        let mut parser = Parser::new(decode(source)?);
        let mut index = Self::default();
        while parser.lex.token.kind != Kind::End {
            parser.scan_entity(&mut index)?;
        }
        Ok(Self {
            metadata: parser.metadata.definitions,
            layout: parser.module.types.layout().clone(),
            layout_position: parser.layout_string.map(|string| string.position()),
            triple: parser.module.triple.map(|triple| (triple, parser.module.triple_position)),
            line_count: parser.lex.token.position().line,
            is_ascii: parser.lex.is_ascii(),
            ..index
        })
    }

    fn add(&mut self, name: Token, symbol: IndexedSymbol) -> Result<()> {
        match self.slots.insert(symbol.name.clone(), self.symbols.push(symbol)) {
            Some(_) => Err(name.error(ErrorKind::Name, format!("`@{}` is defined twice", name.text))),
            None => Ok(()),
        }
    }
}

impl IndexedSymbol {
    /// A definition.
    fn new(name: Token, mark: Mark, role: Role, linkage: Option<Linkage>, visibility: Visibility) -> Result<Self> {
        let linkage = linkage.unwrap_or_default();
        let is_local = linkage.is_local() || name.kind == Kind::GlobalId;
        Ok(Self { name: symbol_name(name)?.into(), mark, role, linkage, visibility, is_definition: true, is_local })
    }
}

impl Parser<'_> {
    fn scan_entity(&mut self, index: &mut Index) -> Result<()> {
        match (self.lex.token.kind, self.lex.word()) {
            (Kind::Global | Kind::GlobalId, _) => self.scan_global(index),
            (Kind::Local | Kind::LocalId, _) => self.scan_type(index),
            (_, "define" | "declare") => self.scan_function(index),
            (_, "attributes") => self.scan_group(index),
            (_, "target") => self.scan_target(index),
            (Kind::Meta, _) | (_, "module") => {
                index.properties.push(self.lex.token.mark);
                self.entity()
            }
            _ => self.entity(),
        }
    }

    fn scan_global(&mut self, index: &mut Index) -> Result<()> {
        let name = self.lex.take();
        self.lex.expect(b'=')?;
        let (linkage, visibility) = self.symbol_prefix()?;
        if self.lex.eat_word("alias") || self.lex.eat_word("ifunc") {
            self.aliasee()?;
            return index.add(name, IndexedSymbol::new(name, name.mark, Role::Alias, linkage, visibility)?);
        }
        let (mut variable, _) = self.variable_head()?;
        let is_definition = !matches!(linkage, Some(Linkage::External | Linkage::ExternWeak));
        if is_definition {
            self.skip_constant(variable.ty)?;
        }
        self.global_properties(&mut variable)?;
        let symbol = IndexedSymbol::new(name, name.mark, Role::Variable, linkage, visibility)?;
        index.add(name, IndexedSymbol { is_definition, ..symbol })
    }

    fn scan_function(&mut self, index: &mut Index) -> Result<()> {
        let head = self.function_head()?;
        self.lex.skip_brackets()?;
        self.function_suffix(head.is_definition, None)?;
        if head.is_intrinsic() {
            return Ok(());
        }
        if head.is_definition {
            if !self.lex.at(b'{') {
                return Err(self.lex.expected("`{`"));
            }
            self.lex.skip_block()?;
        }
        let role = if head.convention.is_entry() { Role::EntryPoint } else { Role::Function };
        let symbol = IndexedSymbol::new(head.name, head.keyword.mark, role, head.linkage, head.visibility)?;
        index.add(head.name, IndexedSymbol { is_definition: head.is_definition, ..symbol })
    }

    fn scan_type(&mut self, index: &mut Index) -> Result<()> {
        let mut ahead = self.lex;
        let name = ahead.take();
        ahead.expect(b'=')?;
        ahead.expect_word("type")?;
        index.types.insert(name.text.into(), ahead.token.mark);
        self.type_definition()
    }

    fn scan_group(&mut self, index: &mut Index) -> Result<()> {
        let keyword = self.lex.take();
        let name = self.lex.expect_kind(Kind::Group, "`#` and a number")?;
        self.lex.expect(b'=')?;
        if !self.lex.at(b'{') {
            return Err(self.lex.expected("`{`"));
        }
        if index.groups.insert(id(name)?, keyword.mark).is_some() {
            return Err(name.error(ErrorKind::Name, format!("`#{}` is defined twice", name.text)));
        }
        self.lex.skip_block()
    }

    fn scan_target(&mut self, index: &mut Index) -> Result<()> {
        let layout_before = self.layout_string.map(|string| string.mark);
        self.module.warnings.clear();
        self.target_property()?;
        index.warnings.append(&mut self.module.warnings);
        // A new layout has sent the parser back to the top.
        if self.layout_string.map(|string| string.mark) != layout_before {
            *index = Index::default();
        }
        Ok(())
    }
}
