//! Globals, aliases and function headers, and the `@` names that refer to them from anywhere in the text.

use std::borrow::Cow;

use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;

use super::attributes::{FunctionAttributes, is_foreign_convention};
use super::calls::PendingCall;
use super::known_words::is_harmless_global_property;
use super::lexer::{Kind, Token};
use super::types::starts_type;
use super::{Parser, Result};
use crate::{
    AddressSpace, Alias, CallingConvention, CastOp, Const, ConstKind, Error, ErrorKind, Func, Function, GlobalVariable,
    Linkage, Param, ParamFlags, Position, Type, Visibility, limits,
};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Symbol(u32);
entity_impl!(Symbol);

struct SymbolData<'a> {
    first_mention: Token<'a>,
    /// The constant that stands for the address, and where it was first needed.
    address: Option<(Const, Position)>,
    definition: Option<Definition>,
}

#[derive(Clone, Copy)]
pub(super) enum Definition {
    Global(crate::Global),
    Function(Func),
    Alias(Const),
}

/// A function's header, up to its parameters.
pub(super) struct FunctionHead<'a> {
    /// `define` or `declare`.
    pub keyword: Token<'a>,
    pub is_definition: bool,
    pub linkage: Option<Linkage>,
    pub visibility: Visibility,
    pub convention: CallingConvention,
    pub has_foreign_convention: bool,
    pub return_type: Type,
    pub return_flags: ParamFlags,
    pub name: Token<'a>,
}

impl FunctionHead<'_> {
    pub fn is_intrinsic(&self) -> bool {
        self.name.text.starts_with("llvm.")
    }
}

/// The `@` names of one file.
pub(super) type Names<'a> = FxHashMap<Cow<'a, str>, Symbol>;

#[derive(Default)]
pub(super) struct Symbols<'a> {
    pub names: Names<'a>,
    table: PrimaryMap<Symbol, SymbolData<'a>>,
    pub calls: Vec<PendingCall<'a>>,
    pub variadic: rustc_hash::FxHashSet<Func>,
}

impl<'a> Symbols<'a> {
    pub fn mention(&mut self, token: Token<'a>) -> Result<Symbol> {
        let new = || self.table.push(SymbolData { first_mention: token, address: None, definition: None });
        Ok(*self.names.entry(symbol_name(token)?).or_insert_with(new))
    }

    fn define(&mut self, token: Token<'a>, definition: Definition) -> Result<()> {
        let symbol = self.mention(token)?;
        match self.table[symbol].definition.replace(definition) {
            Some(_) => Err(token.error(ErrorKind::Name, format!("`@{}` is defined twice", token.text))),
            None => Ok(()),
        }
    }

    pub fn definition_of(&self, name: &str) -> Option<Definition> {
        self.table[*self.names.get(name)?].definition
    }

    /// Each symbol but the first `skipped`, with its first mention.
    pub fn first_mentions(&self, skipped: usize) -> Vec<(Symbol, Token<'a>)> {
        (skipped..self.table.len()).map(Symbol::new).map(|symbol| (symbol, self.table[symbol].first_mention)).collect()
    }

    /// Makes a symbol stand for what a link has chosen, whatever its own file says.
    pub fn bind(&mut self, symbol: Symbol, definition: Definition) {
        self.table[symbol].definition = Some(definition);
    }
}

/// The name in the object file. A leading `\01` only asks LLVM not to decorate it.
pub(super) fn symbol_name(token: Token<'_>) -> Result<Cow<'_, str>> {
    if token.kind == Kind::GlobalId {
        return Ok(format!("__unnamed_{}", token.text).into());
    }
    Token { text: token.text.strip_prefix("\\01").unwrap_or(token.text), ..token }.string()
}

/// Promises that wavelift does not use, and storage classes, which mean nothing in ELF.
fn is_ignored_symbol_prefix(word: &str) -> bool {
    matches!(word, "dso_local" | "dso_preemptable" | "unnamed_addr" | "local_unnamed_addr" | "dllexport" | "dllimport")
}

impl<'a> Parser<'a> {
    pub(super) fn symbol_address(&mut self, ty: Type) -> Result<Const> {
        let token = self.lex.take();
        let symbol = self.symbols.mention(token)?;
        let reserve = || (self.module.constants.reserve(ty), token.position());
        let (address, _) = *self.symbols.table[symbol].address.get_or_insert_with(reserve);
        match self.module.constants.ty(address) {
            known if known == ty => Ok(address),
            known => Err(self.type_conflict(token.position(), '@', token.text, known, ty)),
        }
    }

    #[cold]
    pub(super) fn type_conflict(&self, position: Position, sigil: char, name: &str, has: Type, used_as: Type) -> Error {
        let has = self.module.types.display(has);
        let used_as = self.module.types.display(used_as);
        Error::new(ErrorKind::Type, position, format!("`{sigil}{name}` has type {has}, but is used as {used_as}"))
    }

    /// Linkage, visibility and the words around them. The linkage is absent if it is not written.
    pub(super) fn symbol_prefix(&mut self) -> Result<(Option<Linkage>, Visibility)> {
        let mut linkage = None;
        let mut visibility = Visibility::Default;
        loop {
            if let Some(found) = self.lex.eat_keyword(Linkage::from_keyword) {
                linkage = Some(found);
            } else if let Some(found) = self.lex.eat_keyword(Visibility::from_keyword) {
                visibility = found;
            } else if is_ignored_symbol_prefix(self.lex.word()) {
                self.lex.advance();
            } else if self.lex.word() == "thread_local" {
                self.refuse_token("thread-local variables are not supported");
                self.lex.skip_argument()?;
            } else {
                return Ok((linkage, visibility));
            }
        }
    }

    pub(super) fn global(&mut self) -> Result<()> {
        let token = self.lex.take();
        let name = symbol_name(token)?.into_owned();
        let position = token.position();
        self.lex.expect(b'=')?;
        let (written_linkage, visibility) = self.symbol_prefix()?;
        let linkage = written_linkage.unwrap_or_default();
        if self.lex.eat_word("alias") {
            let aliasee = self.aliasee()?;
            self.module.aliases.push(Alias { name, position, linkage, visibility, aliasee });
            return self.symbols.define(token, Definition::Alias(aliasee));
        }
        if self.lex.word() == "ifunc" {
            self.refuse_token("`ifunc` is not supported");
            self.aliasee()?;
            let stand_in = self.poison(Type::known_pointer(AddressSpace::FLAT));
            return self.symbols.define(token, Definition::Alias(stand_in));
        }
        let (head, _) = self.variable_head()?;
        let initializer = match written_linkage {
            Some(Linkage::External | Linkage::ExternWeak) => None,
            _ => Some(self.constant(head.ty)?),
        };
        let mut global = GlobalVariable { name, position, linkage, visibility, initializer, ..head };
        self.global_properties(&mut global)?;
        self.symbols.define(token, Definition::Global(self.module.globals.push(global)))
    }

    /// Reads from a variable's address space to its type. Gives a declaration without a name, and the type's first token.
    pub(super) fn variable_head(&mut self) -> Result<(GlobalVariable, Token<'a>)> {
        let address_space = self.address_space()?;
        let externally_initialized = self.lex.eat_word("externally_initialized");
        let is_constant = self.lex.eat_word("constant");
        if !is_constant && !self.lex.eat_word("global") {
            return Err(self.lex.expected("`global`, `constant` or `alias`"));
        }
        let type_start = self.lex.token;
        let base = GlobalVariable::new("", address_space, self.ty()?);
        Ok((GlobalVariable { is_constant, externally_initialized, ..base }, type_start))
    }

    pub(super) fn aliasee(&mut self) -> Result<Const> {
        self.ty()?;
        self.lex.expect(b',')?;
        if !matches!(self.lex.word(), "bitcast" | "addrspacecast" | "getelementptr" | "inttoptr") {
            return self.typed_constant();
        }
        // Only in an alias does an expression stand without its type. So look ahead for the type: a cast names it after
        // `to`, and a `getelementptr` has that of its base.
        let ty = self.at_mark(self.lex.token.mark, |parser| {
            let is_cast = parser.lex.take().text != "getelementptr";
            while !parser.lex.eat(b'(') {
                parser.lex.expect_kind(Kind::Word, "`(`")?;
            }
            if is_cast {
                parser.typed_constant()?;
                parser.lex.expect_word("to")?;
            } else {
                parser.ty()?;
                parser.lex.expect(b',')?;
            }
            parser.ty()
        })?;
        self.constant(ty)
    }

    pub(super) fn global_properties(&mut self, global: &mut GlobalVariable) -> Result<()> {
        while self.lex.eat(b',') {
            if self.lex.token.kind == Kind::Meta {
                self.symbol_attachment(None)?;
                continue;
            }
            let keyword = self.lex.expect_kind(Kind::Word, "a property of the global")?;
            match keyword.text {
                "align" => global.align = Some(self.alignment()?),
                "section" => global.section = Some(self.section(keyword)?),
                "partition" | "code_model" => drop(self.lex.expect_string()?),
                word if is_harmless_global_property(word) => self.lex.skip_argument()?,
                _ => {
                    self.lex.seek(keyword.mark);
                    self.skip_unknown_attribute()?;
                }
            }
        }
        while self.lex.on_same_line() && matches!(self.lex.token.kind, Kind::Group | Kind::String) {
            self.function_attribute(&mut FunctionAttributes::default())?;
        }
        Ok(())
    }

    pub(super) fn function_head(&mut self) -> Result<FunctionHead<'a>> {
        let keyword = self.lex.take();
        let is_definition = keyword.text == "define";
        while self.lex.token.kind == Kind::Meta {
            self.symbol_attachment(None)?;
        }
        let (linkage, visibility) = self.symbol_prefix()?;
        let has_foreign_convention = is_foreign_convention(self.lex.word());
        let convention = self.convention()?;
        let mut result = Param::new(Type::VOID);
        self.param_attributes(&mut result)?;
        let return_flags = result.passing().flags;
        let return_type = self.ty()?;
        if !matches!(self.lex.token.kind, Kind::Global | Kind::GlobalId) {
            return Err(self.lex.expected("the function's name"));
        }
        let name = self.lex.take();
        let head = FunctionHead {
            keyword,
            is_definition,
            linkage,
            visibility,
            convention,
            has_foreign_convention,
            return_type,
            return_flags,
            name,
        };
        if head.is_intrinsic() && is_definition {
            return Err(name.error(ErrorKind::Name, "names that start with `llvm.` are reserved for intrinsics"));
        }
        Ok(head)
    }

    pub(super) fn function(&mut self) -> Result<()> {
        let head = self.function_head()?;
        let FunctionHead { keyword, is_definition, linkage, visibility, convention, return_type, name, .. } = head;
        if head.is_intrinsic() {
            self.lex.skip_brackets()?;
            return self.function_suffix(false, None).map(drop);
        }
        let func = self.module.functions.next_key();
        self.symbols.define(name, Definition::Function(func))?;
        let params = self.params(func, is_definition)?;
        let is_optimised = is_definition && self.lex.word() == "local_unnamed_addr";
        let attributes = self.function_suffix(is_definition, convention.is_entry().then_some(func))?;
        self.groups.record_use(func, attributes.groups);
        let mut function = Function::new(symbol_name(name)?, convention, params, return_type);
        function.linkage = linkage.unwrap_or_default();
        function.visibility = visibility;
        function.has_foreign_convention = head.has_foreign_convention;
        function.return_flags = head.return_flags;
        function.inlining = attributes.inlining;
        function.position = keyword.position();
        function.align = attributes.align;
        function.is_optimised = is_optimised;
        if !attributes.strings.is_empty() {
            function.attributes = attributes.strings.into();
        }
        if is_definition {
            function.body = self.function_body()?;
        }
        self.module.functions.push(function);
        Ok(())
    }

    pub(super) fn params(&mut self, func: Func, is_definition: bool) -> Result<Vec<Param>> {
        let mut params = Vec::new();
        if is_definition {
            self.start_body();
        }
        self.lex.expect(b'(')?;
        self.list(b')', |parser| {
            if parser.lex.eat_word("...") {
                parser.symbols.variadic.insert(func);
                return Ok(());
            }
            let mut param = Param::new(parser.ty()?);
            parser.param_attributes(&mut param)?;
            // No value can follow a parameter's attributes, so a word that `param_attributes` left is one too.
            if parser.lex.token.kind == Kind::Word && !starts_type(parser.lex.word()) {
                parser.skip_unknown_attribute()?;
            }
            let name = matches!(parser.lex.token.kind, Kind::Local | Kind::LocalId).then(|| parser.lex.take());
            if let Some(name) = name.filter(|name| name.kind == Kind::Local) {
                param.name = Some(name.string()?.into_owned());
            }
            if is_definition {
                parser.block_param(crate::Block::ENTRY, name, param.ty)?;
            }
            params.push(param);
            Ok(())
        })?;
        Ok(params)
    }

    /// A definition's attributes end at its body, and a declaration's with its line.
    pub(super) fn function_suffix(&mut self, is_definition: bool, kernel: Option<Func>) -> Result<FunctionAttributes> {
        let mut attributes = FunctionAttributes::default();
        while is_definition || (self.lex.on_same_line() && !matches!(self.lex.word(), "define" | "declare")) {
            if self.lex.token.kind == Kind::Meta {
                self.symbol_attachment(kernel)?;
            } else if !self.function_attribute(&mut attributes)? {
                break;
            }
        }
        Ok(attributes)
    }

    pub(super) fn resolve_symbols(&mut self) -> Result<()> {
        let mut aliases = Vec::new();
        for symbol in self.symbols.table.values() {
            let name = symbol.first_mention;
            let undefined = || name.error(ErrorKind::Name, format!("`@{}` is not defined", name.text));
            let definition = symbol.definition.ok_or_else(undefined)?;
            let Some((address, position)) = symbol.address else { continue };
            let ty = match definition {
                Definition::Global(global) => {
                    self.module.constants.define(address, ConstKind::Global(global));
                    self.module.types.pointer(self.module.globals[global].address_space)
                }
                Definition::Function(func) => {
                    self.module.constants.define(address, ConstKind::Function(func));
                    self.module.types.pointer(AddressSpace::FLAT)
                }
                Definition::Alias(aliasee) => {
                    aliases.push((address, aliasee));
                    self.module.constants.ty(aliasee)
                }
            };
            if ty != self.module.constants.ty(address) {
                return Err(self.type_conflict(position, '@', name.text, ty, self.module.constants.ty(address)));
            }
        }
        self.resolve_aliases(aliases.into_iter().collect());
        self.resolve_calls();
        Ok(())
    }

    /// Makes each alias's address a copy of its aliasee. A cycle is left as one, for the verifier to report.
    fn resolve_aliases(&mut self, aliasees: FxHashMap<Const, Const>) {
        for (&address, &aliasee) in &aliasees {
            let chain = std::iter::successors(Some(aliasee), |link| aliasees.get(link).copied());
            let kind = match chain.take(limits::NESTING as usize).find(|link| !aliasees.contains_key(link)) {
                Some(end) => self.module.constants.kind(end).clone(),
                None => ConstKind::Cast(CastOp::Bitcast, address),
            };
            self.module.constants.define(address, kind);
        }
    }

    /// The address that a symbol stands for, once aliases are resolved, unless it is a variable's.
    pub(super) fn callee_address(&mut self, symbol: Symbol) -> Option<Const> {
        match self.symbols.table[symbol].definition? {
            Definition::Function(func) => {
                let ty = self.module.types.pointer(AddressSpace::FLAT);
                Some(self.module.constants.intern(ty, ConstKind::Function(func)))
            }
            Definition::Alias(aliasee) => Some(aliasee),
            Definition::Global(_) => None,
        }
    }

    /// The function that a symbol names, directly or as an alias.
    pub(super) fn function_of(&self, symbol: Symbol) -> Option<Func> {
        match self.symbols.table[symbol].definition? {
            Definition::Function(func) => Some(func),
            Definition::Alias(aliasee) => match *self.module.constants.kind(aliasee) {
                ConstKind::Function(func) => Some(func),
                _ => None,
            },
            Definition::Global(_) => None,
        }
    }
}
