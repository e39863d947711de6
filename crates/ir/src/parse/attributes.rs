//! Attributes of parameters, results, functions and calls. Those that do not bear on code generation are skipped.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::lexer::{Kind, Mark, Token};
use super::{Parser, Result};
use crate::{Align, CallingConvention, ErrorKind, Func, Param, ParamFlags, Pointee, PointeeKind, Position, ValueRange};

type Strings = Vec<(String, String)>;

#[derive(Default)]
pub(super) struct Groups {
    definitions: FxHashMap<u32, Mark>,
    uses: Vec<(Func, GroupIds)>,
}

type GroupIds = SmallVec<[u32; 1]>;

/// What follows the parameter list of a function.
#[derive(Default)]
pub(super) struct FunctionAttributes {
    pub strings: Strings,
    pub groups: GroupIds,
    pub align: Option<Align>,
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
            } else if self.lex.token.kind != Kind::Word {
                return Ok(range);
            } else if self.lex.eat_keyword(|word| is_ignored_param_attribute(word).then_some(())).is_some() {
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
            } else {
                return Ok(range);
            }
        }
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

    fn string_attribute(&mut self) -> Result<(String, String)> {
        let key = self.lex.expect_string()?;
        Ok((key, if self.lex.eat(b'=') { self.lex.expect_string()? } else { String::new() }))
    }

    /// An optional calling convention.
    pub(super) fn convention(&mut self) -> Result<CallingConvention> {
        let word = self.lex.word();
        let convention = match word {
            "spir_kernel" => CallingConvention::Kernel,
            "spir_func" | "amdgpu_gfx" | "fastcc" | "coldcc" | "preserve_mostcc" | "preserve_allcc" | "tailcc" => {
                CallingConvention::Callable
            }
            _ => match CallingConvention::from_keyword(word) {
                Some(convention) => convention,
                None if word.ends_with("cc") || word.starts_with("amdgpu_") || word.starts_with("ptx_") => {
                    let message = format!("the calling convention `{word}` is not supported");
                    return Err(self.lex.token.error(ErrorKind::Unsupported, message));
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
            Kind::Group => attributes.groups.push(id(self.lex.take())?),
            Kind::String => attributes.strings.push(self.string_attribute()?),
            Kind::Word => match self.lex.take().text {
                "align" => {
                    self.lex.eat(b'=');
                    attributes.align = Some(self.alignment()?);
                }
                "section" | "partition" | "gc" => drop(self.lex.expect_string()?),
                "prefix" | "prologue" | "personality" => drop(self.typed_constant()?),
                _ if self.lex.eat(b'=') => self.lex.advance(),
                _ => self.lex.skip_argument()?,
            },
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub(super) fn attribute_group(&mut self) -> Result<()> {
        self.lex.advance();
        let name = self.lex.expect_kind(Kind::Group, "`#` and a number")?;
        self.lex.expect(b'=')?;
        if self.groups.definitions.insert(id(name)?, self.lex.token.mark).is_some() {
            return Err(name.error(ErrorKind::Name, format!("`#{}` is defined twice", name.text)));
        }
        self.lex.skip_brackets()
    }

    /// As in LLVM, a group that is never defined is empty.
    pub(super) fn resolve_attribute_groups(&mut self) -> Result<()> {
        let mut read = FxHashMap::<u32, Arc<[(String, String)]>>::default();
        for (func, mut ids) in std::mem::take(&mut self.groups.uses) {
            ids.dedup();
            let mut groups = SmallVec::<[_; 2]>::new();
            for id in ids {
                let Some(&mark) = self.groups.definitions.get(&id) else { continue };
                groups.push(match read.entry(id) {
                    Entry::Occupied(known) => known.get().clone(),
                    Entry::Vacant(new) => new.insert(self.at_mark(mark, Self::group_strings)?.into()).clone(),
                });
            }
            let own = &mut self.module.functions[func].attributes;
            *own = match &groups[..] {
                [only] if own.is_empty() => only.clone(),
                _ => own.iter().chain(groups.iter().flat_map(|group| group.iter())).cloned().collect(),
            };
        }
        Ok(())
    }

    fn group_strings(&mut self) -> Result<Strings> {
        let mut attributes = FunctionAttributes::default();
        self.lex.expect(b'{')?;
        while self.function_attribute(&mut attributes)? {}
        self.lex.expect(b'}')?;
        Ok(attributes.strings)
    }
}

#[cold]
fn bad_alignment(position: Position) -> crate::Error {
    crate::Error::new(ErrorKind::Syntax, position, "an alignment must be a power of two, at most 2^32")
}

#[rustfmt::skip]
fn is_ignored_param_attribute(word: &str) -> bool {
    matches!(
        word,
        "noundef" | "nonnull" | "captures" | "nocapture" | "dereferenceable" | "dereferenceable_or_null" | "immarg"
            | "initializes" | "nofpclass" | "nofree" | "returned" | "writable" | "dead_on_unwind" | "dead_on_return"
            | "elementtype" | "noext" | "nest" | "allocalign" | "allocptr" | "alignstack" | "swiftself" | "swiftasync"
            | "nofreeobj"
    )
}
