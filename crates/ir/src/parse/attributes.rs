//! Attributes of parameters, results, functions and calls, and operand bundles.
//!
//! A function keeps its string attributes. A keyword is read, or skipped in silence if it is known to be harmless, or
//! else skipped with a warning.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::constants::starts_constant;
use super::known_words::{is_harmless_bundle, is_harmless_function_attribute, is_harmless_param_attribute};
use super::lexer::{Kind, Token};
use super::types::starts_type;
use super::{Parser, Result};
use crate::{
    Align, CallingConvention, ErrorKind, Func, Inlining, Param, ParamFlags, Pointee, PointeeKind, Position, ValueRange,
};

type Strings = Vec<(String, String)>;

#[derive(Default)]
pub(super) struct Groups {
    definitions: FxHashMap<u32, Group>,
    uses: Vec<(Func, GroupIds)>,
    /// In a link, the groups that functions and calls have named, which are all that it reads.
    mentioned: BTreeSet<u32>,
}

struct Group {
    strings: Arc<[(String, String)]>,
    inlining: Inlining,
}

type GroupIds = SmallVec<[u32; 1]>;

/// What follows the parameter list of a function.
#[derive(Default)]
pub(super) struct FunctionAttributes {
    pub strings: Strings,
    pub groups: GroupIds,
    pub align: Option<Align>,
    pub inlining: Inlining,
}

/// Whether the word is a convention for calls that uses other registers than `ccc`.
pub(super) fn is_foreign_convention(word: &str) -> bool {
    matches!(word, "amdgpu_gfx" | "preserve_mostcc" | "preserve_allcc" | "tailcc")
}

impl Groups {
    pub fn record_use(&mut self, func: Func, ids: GroupIds) {
        if !ids.is_empty() {
            self.uses.push((func, ids));
        }
    }
}

/// The number in `#12` or `!12`.
pub(super) fn id(token: Token) -> Result<u32> {
    token.text.parse().map_err(|_| token.error(ErrorKind::Limit, "this number is out of range"))
}

impl Parser<'_> {
    pub(super) fn alignment(&mut self) -> Result<Align> {
        let position = self.lex.token.position();
        Align::new(self.lex.expect_number()?).ok_or_else(|| bad_alignment(position))
    }

    /// Reads the attributes of a parameter, an argument or a result into `param`, and returns its range, if any.
    pub(super) fn param_attributes(&mut self, param: &mut Param) -> Result<Option<ValueRange>> {
        let mut range = None;
        loop {
            if self.lex.token.kind == Kind::String {
                self.string_attribute()?;
            } else if self.lex.token.kind != Kind::Word || starts_type(self.lex.word()) {
                return Ok(range);
            } else if self.lex.eat_keyword(|word| is_harmless_param_attribute(word).then_some(())).is_some() {
                self.lex.skip_argument()?;
            } else if let Some(flag) = self.lex.eat_keyword(ParamFlags::from_keyword) {
                param.flags |= flag;
            } else if self.lex.eat_word("align") {
                let parenthesised = self.lex.eat(b'(');
                param.align = Some(self.alignment()?);
                if parenthesised {
                    self.lex.expect(b')')?;
                }
            } else if let Some(kind) = self.lex.eat_keyword(PointeeKind::from_keyword) {
                self.lex.expect(b'(')?;
                param.pointee = Some(Pointee { kind, ty: self.ty()? });
                self.lex.expect(b')')?;
            } else if self.lex.eat_word("range") {
                range = self.range_attribute()?;
            } else if self.at_unknown_attribute() {
                self.skip_unknown_attribute()?;
            } else {
                return Ok(range);
            }
        }
    }

    /// Whether the current word is an attribute that is not known. A word that ends an argument, or stands just before
    /// a callee, is taken for a misspelt value or type instead, so that it gets an error.
    fn at_unknown_attribute(&self) -> bool {
        let word = self.lex.word();
        if starts_constant(word) || word == "addrspace" {
            return false;
        }
        let mut ahead = self.lex;
        ahead.advance();
        if matches!(ahead.token.kind, Kind::Global | Kind::GlobalId) {
            ahead.advance();
            return !ahead.at(b'(');
        }
        !ahead.at(b',') && !ahead.at(b')')
    }

    #[cold]
    pub(super) fn skip_unknown_attribute(&mut self) -> Result<()> {
        let name = self.lex.take();
        self.warn(name, format!("the attribute `{}` is unknown or not supported, and is ignored", name.text));
        self.skip_attribute_value()
    }

    /// Skips `(...)`, or in a group `=8`.
    fn skip_attribute_value(&mut self) -> Result<()> {
        if self.lex.eat(b'=') {
            self.lex.advance();
            return Ok(());
        }
        self.lex.skip_argument()
    }

    fn range_attribute(&mut self) -> Result<Option<ValueRange>> {
        self.lex.expect(b'(')?;
        let ty = self.ty()?;
        let start = self.constant(ty)?;
        self.lex.expect(b',')?;
        let end = self.constant(ty)?;
        self.lex.expect(b')')?;
        Ok(self.value_range(start, end))
    }

    /// Reads `"key"` or `"key"="value"`.
    fn string_attribute(&mut self) -> Result<(String, String)> {
        let key = self.attribute_text()?;
        let value = if self.lex.eat(b'=') { self.attribute_text()? } else { String::new() };
        Ok((key, value))
    }

    /// LLVM allows any bytes here. Every attribute that has a meaning is ASCII, so bytes that are not UTF-8 may be lost.
    fn attribute_text(&mut self) -> Result<String> {
        let string = self.lex.expect_kind(Kind::String, "a string")?;
        Ok(String::from_utf8_lossy(&string.bytes()).into_owned())
    }

    /// An optional calling convention.
    pub(super) fn convention(&mut self) -> Result<CallingConvention> {
        let word = self.lex.word();
        let convention = match word {
            "spir_kernel" => CallingConvention::Kernel,
            "spir_func" | "fastcc" | "coldcc" => CallingConvention::Callable,
            _ if is_foreign_convention(word) => CallingConvention::Callable,
            _ => match CallingConvention::from_keyword(word) {
                Some(convention) => convention,
                None if word.ends_with("cc") || word.starts_with("amdgpu_") || word.starts_with("ptx_") => {
                    self.refuse_token(format!("the calling convention `{word}` is not supported"));
                    if word == "cc" {
                        self.lex.expect_kind(Kind::Int, "a number")?;
                    }
                    // As a kernel, the function is searched for what else is unsupported.
                    return Ok(if word == "ptx_kernel" {
                        CallingConvention::Kernel
                    } else {
                        CallingConvention::Callable
                    });
                }
                None => return Ok(CallingConvention::Callable),
            },
        };
        self.lex.advance();
        Ok(convention)
    }

    /// Reads one attribute of a function or a call, if one is next. Any word counts, so the caller must know where the
    /// list ends.
    pub(super) fn function_attribute(&mut self, attributes: &mut FunctionAttributes) -> Result<bool> {
        match self.lex.token.kind {
            Kind::Group => {
                let id = id(self.lex.take())?;
                attributes.groups.push(id);
                if self.file.is_some() {
                    self.groups.mentioned.insert(id);
                }
            }
            Kind::String => attributes.strings.push(self.string_attribute()?),
            Kind::Word => self.keyword_attribute(attributes)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn keyword_attribute(&mut self, attributes: &mut FunctionAttributes) -> Result<()> {
        let keyword = self.lex.token;
        if self.lex.eat_word("align") {
            self.lex.eat(b'=');
            attributes.align = Some(self.alignment()?);
        } else if let Some(inlining) = self.lex.eat_keyword(Inlining::from_keyword) {
            attributes.inlining = attributes.inlining.max(inlining);
        } else if self.lex.eat_word("denormal_fpenv") {
            self.denormal_environment(&mut attributes.strings)?;
        } else if self.lex.eat_word("section") {
            self.section(keyword)?;
        } else if self.lex.eat_word("partition") || self.lex.eat_word("gc") {
            self.lex.expect_string()?;
        } else if self.lex.eat_word("personality") {
            self.typed_constant()?;
        } else if self.lex.eat_word("prefix") || self.lex.eat_word("prologue") {
            self.typed_constant()?;
            self.warn(keyword, format!("`{}` data is not supported, and is left out", keyword.text));
        } else if is_harmless_function_attribute(keyword.text) {
            self.lex.advance();
            self.skip_attribute_value()?;
        } else {
            self.skip_unknown_attribute()?;
        }
        Ok(())
    }

    /// Reads the name after `section`.
    pub(super) fn section(&mut self, keyword: Token) -> Result<String> {
        let name = self.lex.expect_string()?;
        // Linkers merge `.text.name` and its like into the usual sections anyway.
        let is_usual = [".text", ".rodata", ".data", ".bss"].iter().any(|usual| name.starts_with(usual));
        if !is_usual && name != "llvm.metadata" {
            self.warn(keyword, format!("the section {name:?} is not made; its symbols go into the usual sections"));
        }
        Ok(name)
    }

    /// Reads `(modes)`, `(float: modes)` or `(modes, float: modes)` as the string attributes that it replaced.
    fn denormal_environment(&mut self, strings: &mut Strings) -> Result<()> {
        self.lex.expect(b'(')?;
        let starts_with_float = self.lex.token.text == "float";
        let general = if starts_with_float { "ieee,ieee".to_owned() } else { self.denormal_modes()? };
        strings.push(("denormal-fp-math".to_owned(), general));
        if starts_with_float || self.lex.eat(b',') {
            if self.lex.token.kind == Kind::Label && self.lex.token.text == "float" {
                self.lex.advance();
            } else {
                self.lex.expect_word("float")?;
                self.lex.expect(b':')?;
            }
            strings.push(("denormal-fp-math-f32".to_owned(), self.denormal_modes()?));
        }
        self.lex.expect(b')')
    }

    /// Reads the mode of results, and after `|` that of inputs if it differs.
    fn denormal_modes(&mut self) -> Result<String> {
        let results = self.denormal_mode()?;
        let inputs = if self.lex.eat(b'|') { self.denormal_mode()? } else { results };
        Ok(format!("{results},{inputs}"))
    }

    fn denormal_mode(&mut self) -> Result<&'static str> {
        self.lex.expect_keyword("`ieee`, `preservesign`, `positivezero` or `dynamic`", |word| match word {
            "ieee" => Some("ieee"),
            "preservesign" => Some("preserve-sign"),
            "positivezero" => Some("positive-zero"),
            "dynamic" => Some("dynamic"),
            _ => None,
        })
    }

    /// Skips `[ "tag"(operands), ... ]` after a call, if it is there.
    pub(super) fn operand_bundles(&mut self) -> Result<()> {
        if !self.lex.eat(b'[') {
            return Ok(());
        }
        self.list(b']', |parser| {
            let tag = parser.lex.expect_kind(Kind::String, "the tag of an operand bundle")?;
            if !is_harmless_bundle(tag.text) {
                parser.warn(tag, format!("the operand bundle {:?} is not supported, and is ignored", tag.text));
            }
            parser.lex.skip_brackets()
        })
    }

    pub(super) fn attribute_group(&mut self) -> Result<()> {
        self.lex.advance();
        let name = self.lex.expect_kind(Kind::Group, "`#` and a number")?;
        self.lex.expect(b'=')?;
        self.lex.expect(b'{')?;
        let mut attributes = FunctionAttributes::default();
        while self.function_attribute(&mut attributes)? {}
        self.lex.expect(b'}')?;
        let group = Group { strings: attributes.strings.into(), inlining: attributes.inlining };
        match self.groups.definitions.insert(id(name)?, group) {
            Some(_) => Err(name.error(ErrorKind::Name, format!("`#{}` is defined twice", name.text))),
            None => Ok(()),
        }
    }

    pub(super) fn read_mentioned_groups(&mut self) -> Result<()> {
        let Some(file) = self.file else { return Ok(()) };
        for id in std::mem::take(&mut self.groups.mentioned) {
            if let Some(&mark) = file.index.groups.get(&id) {
                self.at_mark(file.mark(mark), Self::attribute_group)?;
            }
        }
        Ok(())
    }

    /// As in LLVM, a group that is never defined is empty.
    pub(super) fn resolve_attribute_groups(&mut self) {
        for (func, mut ids) in std::mem::take(&mut self.groups.uses) {
            ids.dedup();
            let groups: SmallVec<[_; 2]> = ids.iter().filter_map(|id| self.groups.definitions.get(id)).collect();
            let function = &mut self.module.functions[func];
            function.inlining = groups.iter().map(|group| group.inlining).fold(function.inlining, Inlining::max);
            let own = &mut function.attributes;
            *own = match groups[..] {
                [only] if own.is_empty() => only.strings.clone(),
                _ => own.iter().chain(groups.iter().flat_map(|group| group.strings.iter())).cloned().collect(),
            };
        }
    }
}

#[cold]
fn bad_alignment(position: Position) -> crate::Error {
    crate::Error::new(ErrorKind::Syntax, position, "an alignment must be a power of two, at most 2^32")
}
