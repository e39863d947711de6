//! The `%` names of one function. Values and labels share them, and may be used before they are defined.

use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;

use super::lexer::{Kind, Token};
use super::{Parser, Result};
use crate::body::ValueData;
use crate::{Block, Error, ErrorKind, Operand, Type, Value, ValueDef};

/// A block as the text names it. Blocks are numbered in order of definition, labels in order of first mention.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Label(u32);
entity_impl!(Label);

/// A value that was used before its definition.
#[derive(Clone, Copy, PartialEq, Eq)]
struct ForwardRef(u32);
entity_impl!(ForwardRef);

struct ForwardRefData<'a> {
    value: Value,
    /// Taken away when the value is defined.
    first_use: Option<Token<'a>>,
}

struct LabelData<'a> {
    /// Absent until the label is defined.
    block: Option<Block>,
    first_mention: Token<'a>,
}

/// What a name stands for.
#[derive(Clone, Copy, Default)]
enum Local {
    #[default]
    Unknown,
    Value(Value),
    ForwardRef(ForwardRef),
    Label(Label),
}

#[derive(Clone, Copy, Default)]
struct NumberedSlot {
    /// The function in which `local` was set.
    generation: u32,
    local: Local,
}

#[derive(Default)]
pub(super) struct Locals<'a> {
    /// Counts functions. A slot of `numbered` with an older count is stale, so the table is never cleared.
    generation: u32,
    numbered: Vec<NumberedSlot>,
    /// Numbers too large for `numbered`.
    sparse: FxHashMap<u64, Local>,
    named: FxHashMap<&'a str, Local>,
    next_number: u64,
    forward_refs: PrimaryMap<ForwardRef, ForwardRefData<'a>>,
    labels: PrimaryMap<Label, LabelData<'a>>,
}

impl<'a> Locals<'a> {
    pub fn start_function(&mut self) {
        self.generation += 1;
        self.next_number = 0;
        self.sparse = FxHashMap::default();
        self.named = FxHashMap::default();
        self.forward_refs.clear();
        self.labels.clear();
    }

    #[inline]
    fn numbered_slot(&mut self, number: u64, dense_limit: usize) -> &mut Local {
        if number >= dense_limit as u64 {
            return self.sparse_slot(number);
        }
        let index = number as usize;
        if index >= self.numbered.len() {
            self.grow_numbered(index);
        }
        let slot = &mut self.numbered[index];
        if slot.generation != self.generation {
            *slot = NumberedSlot { generation: self.generation, local: Local::Unknown };
        }
        &mut slot.local
    }

    #[cold]
    fn sparse_slot(&mut self, number: u64) -> &mut Local {
        self.sparse.entry(number).or_default()
    }

    #[cold]
    fn grow_numbered(&mut self, index: usize) {
        self.numbered.resize((index + 1).next_power_of_two().max(64), NumberedSlot::default());
    }

    /// The block that a label names, once the whole function is read.
    pub fn block(&self, label: Label) -> Result<Block> {
        let label = &self.labels[label];
        label.block.ok_or_else(|| undefined(label.first_mention))
    }

    pub fn name_of(&self, block: Block) -> &'a str {
        self.labels.values().find(|label| label.block == Some(block)).map_or("", |label| label.first_mention.text)
    }

    pub fn check_values_defined(&self) -> Result<()> {
        match self.forward_refs.values().find_map(|reference| reference.first_use) {
            Some(name) => Err(undefined(name)),
            None => Ok(()),
        }
    }
}

#[inline]
fn number(token: Token) -> Option<u64> {
    let digits = matches!(token.kind, Kind::LocalId | Kind::LabelId) && token.text.len() < 19;
    digits.then(|| token.text.bytes().fold(0, |number, digit| number * 10 + u64::from(digit & 0xf)))
}

impl<'a> Parser<'a> {
    /// A definition takes at least 8 bytes, so larger numbers must be sparse, and get no room in the dense table.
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
        let number = match name {
            Some(name) => match number(name) {
                Some(number) => number,
                None => return self.locals.named.entry(name.text).or_default(),
            },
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
        let reference = match std::mem::replace(slot, Local::Value(new)) {
            Local::Unknown => return Ok(self.body.add_value(ty, def)),
            Local::ForwardRef(reference) => &mut self.locals.forward_refs[reference],
            Local::Value(_) | Local::Label(_) => return Err(self.redefinition(name)),
        };
        let value = reference.value;
        let used_as = self.body.values[value].ty;
        self.body.values[value] = ValueData { ty, def };
        if let Some(token) = reference.first_use.take() {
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
            Local::ForwardRef(reference) => self.locals.forward_refs[reference].value,
            Local::Unknown => self.add_forward_ref(name, ty),
            Local::Label(_) => return Err(name.error(ErrorKind::Type, format!("`%{}` is a label", name.text))),
        };
        match self.body.values[value].ty {
            known if known == ty => Ok(value.into()),
            known => Err(self.type_conflict(name.position(), '%', name.text, known, ty)),
        }
    }

    fn add_forward_ref(&mut self, name: Token<'a>, ty: Type) -> Value {
        // `define_value` replaces this definition.
        let value = self.body.add_value(ty, ValueDef::Param(Block::ENTRY));
        let reference = self.locals.forward_refs.push(ForwardRefData { value, first_use: Some(name) });
        *self.slot(name) = Local::ForwardRef(reference);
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
                Ok(self.locals.labels.push(LabelData { block: None, first_mention: name }))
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
                let first_mention = name.unwrap_or(Token { text: "", ..self.lex.token });
                self.locals.labels.push(LabelData { block: Some(block), first_mention });
            }
            Local::Label(label) if self.locals.labels[label].block.is_none() => {
                self.locals.labels[label].block = Some(block);
            }
            _ => return Err(self.redefinition(name)),
        }
        Ok(())
    }
}

#[cold]
fn undefined(name: Token) -> Error {
    name.error(ErrorKind::Name, format!("`%{}` is not defined", name.text))
}
