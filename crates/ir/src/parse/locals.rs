//! The `%` names of one function. Values and labels share them, and may be used before they are defined.

use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;

use super::lexer::{Kind, Token};
use super::{Parser, Result};
use crate::{Block, Error, ErrorKind, Operand, Type, Value, ValueDef};

/// A block as the text names it. Blocks are numbered in order of definition, labels in order of first mention.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Label(u32);
entity_impl!(Label);

#[derive(Clone, Copy, Default)]
enum Local {
    #[default]
    Unknown,
    Value(Value),
    /// A value that has been used but not yet defined, by its index in `Locals::early_uses`.
    EarlyUse(u32),
    Label(Label),
}

#[derive(Default)]
pub(super) struct Locals<'a> {
    /// Counts functions. An entry of `numbered` with an older count is stale, so the table is never cleared.
    generation: u32,
    numbered: Vec<(u32, Local)>,
    /// Numbers too large for `numbered`.
    sparse: FxHashMap<u64, Local>,
    named: FxHashMap<&'a str, Local>,
    next_number: u64,
    /// The token is gone once the value is defined.
    early_uses: Vec<(Value, Option<Token<'a>>)>,
    labels: PrimaryMap<Label, (Option<Block>, Token<'a>)>,
}

impl<'a> Locals<'a> {
    pub fn start_function(&mut self) {
        self.generation += 1;
        self.next_number = 0;
        self.sparse = FxHashMap::default();
        self.named = FxHashMap::default();
        self.early_uses.clear();
        self.labels.clear();
    }

    #[inline]
    fn numbered_slot(&mut self, number: u64, dense_limit: usize) -> &mut Local {
        if number >= dense_limit as u64 {
            return self.sparse.entry(number).or_default();
        }
        let index = number as usize;
        if index >= self.numbered.len() {
            self.numbered.resize((index + 1).next_power_of_two().max(64), (0, Local::Unknown));
        }
        let entry = &mut self.numbered[index];
        if entry.0 != self.generation {
            *entry = (self.generation, Local::Unknown);
        }
        &mut entry.1
    }

    /// The block that a label names, once the whole function is read.
    pub fn block(&self, label: Label) -> Result<Block> {
        let (block, token) = self.labels[label];
        block.ok_or_else(|| undefined(token))
    }

    pub fn name_of(&self, block: Block) -> &'a str {
        self.labels.values().find(|(named, _)| *named == Some(block)).map_or("", |(_, token)| token.text)
    }

    pub fn check_values_defined(&self) -> Result<()> {
        self.early_uses.iter().find_map(|(_, token)| *token).map_or(Ok(()), |token| Err(undefined(token)))
    }
}

#[inline]
fn number(token: Token) -> Option<u64> {
    let digits = matches!(token.kind, Kind::LocalId | Kind::LabelId) && token.text.len() < 19;
    digits.then(|| token.text.bytes().fold(0, |number, digit| number * 10 + u64::from(digit & 0xf)))
}

impl<'a> Parser<'a> {
    /// No text numbers its values densely beyond this.
    #[inline]
    fn dense_limit(&self) -> usize {
        self.lex.source_len() / 8
    }

    #[inline]
    fn slot(&mut self, name: Token<'a>) -> &mut Local {
        match number(name) {
            Some(number) => self.locals.numbered_slot(number, self.dense_limit()),
            None => self.locals.named.entry(name.text).or_default(),
        }
    }

    /// The slot that a definition fills: its name's, or else that of the next number.
    #[inline]
    fn defining_slot(&mut self, name: Option<Token<'a>>) -> &mut Local {
        let number = match name.map(|name| number(name).ok_or(name)) {
            Some(Err(name)) => return self.locals.named.entry(name.text).or_default(),
            Some(Ok(number)) => number,
            None => self.locals.next_number,
        };
        self.locals.next_number = number + 1;
        self.locals.numbered_slot(number, self.dense_limit())
    }

    /// Gives a dropped instruction's result its number, so that later unnamed values get theirs.
    pub(super) fn skip_definition(&mut self, name: Option<Token<'a>>) {
        self.defining_slot(name);
    }

    pub(super) fn define_value(&mut self, name: Option<Token<'a>>, ty: Type, def: ValueDef) -> Result<Value> {
        let new = self.body.values.next_key();
        let slot = self.defining_slot(name);
        let early = match std::mem::replace(slot, Local::Value(new)) {
            Local::Unknown => return Ok(self.body.values.push((ty, def))),
            Local::EarlyUse(index) => index as usize,
            Local::Value(_) | Local::Label(_) => return Err(self.redefinition(name)),
        };
        let (value, first_use) = (self.locals.early_uses[early].0, self.locals.early_uses[early].1.take());
        let (used_as, _) = std::mem::replace(&mut self.body.values[value], (ty, def));
        if let Some(token) = first_use {
            *self.slot(token) = Local::Value(value);
            if used_as != ty {
                return Err(self.type_conflict(token.position(), '%', token.text, ty, used_as));
            }
        }
        Ok(value)
    }

    #[cold]
    fn redefinition(&self, name: Option<Token>) -> Error {
        let (token, name) = match name {
            Some(name) => (name, name.text.to_owned()),
            None => (self.lex.token, (self.locals.next_number - 1).to_string()),
        };
        token.error(ErrorKind::Name, format!("`%{name}` is defined twice, or is both a value and a label"))
    }

    /// A value or constant of a known type.
    #[inline]
    pub(super) fn operand(&mut self, ty: Type) -> Result<Operand> {
        if !matches!(self.lex.token.kind, Kind::Local | Kind::LocalId) {
            return self.constant(ty).map(Operand::Const);
        }
        let name = self.lex.take();
        let value = match *self.slot(name) {
            Local::Value(value) => value,
            Local::EarlyUse(index) => self.locals.early_uses[index as usize].0,
            Local::Unknown => self.early_use(name, ty),
            Local::Label(_) => return Err(name.error(ErrorKind::Type, format!("`%{}` is a label", name.text))),
        };
        match self.body.values[value].0 {
            known if known == ty => Ok(value.into()),
            known => Err(self.type_conflict(name.position(), '%', name.text, known, ty)),
        }
    }

    fn early_use(&mut self, name: Token<'a>, ty: Type) -> Value {
        let value = self.body.values.push((ty, ValueDef::Param(Block::ENTRY)));
        *self.slot(name) = Local::EarlyUse(self.locals.early_uses.len() as u32);
        self.locals.early_uses.push((value, Some(name)));
        value
    }

    pub(super) fn label(&mut self) -> Result<Label> {
        if !matches!(self.lex.token.kind, Kind::Local | Kind::LocalId) {
            return Err(self.lex.expected("a label"));
        }
        let name = self.lex.take();
        let new = Label::new(self.locals.labels.len());
        let slot = self.slot(name);
        match *slot {
            Local::Label(label) => Ok(label),
            Local::Unknown => {
                *slot = Local::Label(new);
                Ok(self.locals.labels.push((None, name)))
            }
            _ => Err(name.error(ErrorKind::Type, format!("`%{}` is not a label", name.text))),
        }
    }

    pub(super) fn define_label(&mut self, name: Option<Token<'a>>, block: Block) -> Result<()> {
        let new = Label::new(self.locals.labels.len());
        let slot = self.defining_slot(name);
        let known = *slot;
        if let Local::Unknown = known {
            *slot = Local::Label(new);
        }
        match known {
            Local::Unknown => {
                self.locals.labels.push((Some(block), name.unwrap_or(Token { text: "", ..self.lex.token })));
            }
            Local::Label(label) if self.locals.labels[label].0.is_none() => self.locals.labels[label].0 = Some(block),
            _ => return Err(self.redefinition(name)),
        }
        Ok(())
    }
}

#[cold]
fn undefined(name: Token) -> Error {
    name.error(ErrorKind::Name, format!("`%{}` is not defined", name.text))
}
