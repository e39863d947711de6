//! The symbols of a text, and the values of expressions over them.
//!
//! An expression means a variable's value at its own line, or the first that it gets if it has none yet. So a
//! [`SymbolId`] that an expression holds never changes its definition: assigning again makes a new symbol.

use std::ops::{Index, IndexMut};
use std::rc::Rc;

use cranelift_entity::PrimaryMap;
use object::elf;
use rustc_hash::FxHashMap;
use wavelift_abi::Target;
use wavelift_object::unit::{Home, Place, SymbolId};

use super::expression::{Expression, Operator, Step};
use super::value::Value;
use crate::error::{Position, Result};
use crate::limits;

/// Starts the names that an object file leaves out.
const TEMPORARY_PREFIX: &str = ".L";

#[derive(Clone)]
pub enum Definition {
    None,
    Label(Place),
    Constant(i64),
    Variable(Rc<Expression>),
    /// A common symbol or one in LDS, which a linker places.
    Unplaced(Home),
}

#[derive(Clone)]
pub struct Symbol {
    pub name: String,
    pub definition: Definition,
    /// Of its definition, or else of its first mention.
    pub position: Position,
    pub binding: Option<elf::SymbolBind>,
    pub visibility: elf::SymbolVisibility,
    pub kind: elf::SymbolType,
    pub size: Option<Rc<Expression>>,
    /// Whether the text cannot name it: it is `.`, a numbered label, or a variable that was assigned again.
    pub is_anonymous: bool,
    /// Whether an expression holds it.
    is_captured: bool,
    evaluation: Evaluation,
}

#[derive(Clone, Copy, PartialEq)]
enum Evaluation {
    NotBegun,
    Begun,
    Done(Value),
}

impl Symbol {
    pub fn is_temporary(&self) -> bool {
        self.is_anonymous || self.name.starts_with(TEMPORARY_PREFIX) && !self.is_exported()
    }

    pub fn is_exported(&self) -> bool {
        self.binding.is_some_and(|binding| binding != elf::STB_LOCAL)
    }

    pub fn is_defined(&self) -> bool {
        !matches!(self.definition, Definition::None)
    }
}

/// The labels that `1b` and `1f` mean.
#[derive(Default)]
struct Numbered {
    last: Option<SymbolId>,
    next: Option<SymbolId>,
}

pub struct Symbols {
    pub target: Target,
    table: PrimaryMap<SymbolId, Symbol>,
    by_name: FxHashMap<String, SymbolId>,
    numbered: FxHashMap<u64, Numbered>,
    /// Whether the whole text has been read, so that what is undefined stays so.
    is_complete: bool,
    steps_taken: u64,
}

impl Index<SymbolId> for Symbols {
    type Output = Symbol;

    fn index(&self, id: SymbolId) -> &Symbol {
        &self.table[id]
    }
}

impl IndexMut<SymbolId> for Symbols {
    fn index_mut(&mut self, id: SymbolId) -> &mut Symbol {
        &mut self.table[id]
    }
}

impl Symbols {
    pub fn new(target: Target) -> Self {
        let table = PrimaryMap::new();
        Self { target, table, by_name: <_>::default(), numbered: <_>::default(), is_complete: false, steps_taken: 0 }
    }

    pub fn ids(&self) -> impl Iterator<Item = SymbolId> + use<> {
        self.table.keys()
    }

    pub fn find(&self, name: &str) -> Option<SymbolId> {
        self.by_name.get(name).copied()
    }

    pub fn named(&mut self, name: &str, position: Position) -> Result<SymbolId> {
        if let Some(id) = self.find(name) {
            return Ok(id);
        }
        let id = self.anonymous(name, position)?;
        self[id].is_anonymous = false;
        self.by_name.insert(name.to_owned(), id);
        Ok(id)
    }

    /// `name` is only for messages.
    pub fn anonymous(&mut self, name: &str, position: Position) -> Result<SymbolId> {
        if self.table.len() == limits::ENTRIES {
            return Err(position.limit(format!("there are more than {} symbols", limits::ENTRIES)));
        }
        Ok(self.table.push(Symbol {
            name: name.to_owned(),
            definition: Definition::None,
            position,
            binding: None,
            visibility: elf::STV_DEFAULT,
            kind: elf::STT_NOTYPE,
            size: None,
            is_anonymous: true,
            is_captured: false,
            evaluation: Evaluation::NotBegun,
        }))
    }

    /// How an expression refers to a symbol.
    pub fn step(&mut self, id: SymbolId) -> Step {
        if let Definition::Constant(value) = self[id].definition {
            return Step::Integer(value);
        }
        self[id].is_captured = true;
        Step::Symbol(id)
    }

    pub fn define(&mut self, id: SymbolId, definition: Definition, position: Position) -> Result<()> {
        let symbol = &mut self[id];
        if symbol.is_defined() {
            return Err(
                position.error(format!("`{}` is already defined, at line {}", symbol.name, symbol.position.line))
            );
        }
        symbol.definition = definition;
        symbol.position = position;
        Ok(())
    }

    /// As [`Self::define`], but a variable may have a value already.
    pub fn assign(&mut self, name: &str, definition: Definition, position: Position) -> Result<()> {
        let mut id = self.named(name, position)?;
        if matches!(self[id].definition, Definition::Constant(_) | Definition::Variable(_)) {
            if self[id].is_captured {
                let old = id;
                id = self.anonymous(name, position)?;
                self[id] = Symbol { is_captured: false, ..self[old].clone() };
                self[old].is_anonymous = true;
                self[old].binding = None;
                self.by_name.insert(name.to_owned(), id);
            }
            self[id].definition = Definition::None;
            self[id].evaluation = Evaluation::NotBegun;
        }
        self.define(id, definition, position)
    }

    pub fn last_numbered(&self, number: u64) -> Option<SymbolId> {
        self.numbered.get(&number)?.last
    }

    pub fn next_numbered(&mut self, number: u64, position: Position) -> Result<SymbolId> {
        if let Some(next) = self.numbered.get(&number).and_then(|labels| labels.next) {
            return Ok(next);
        }
        let next = self.anonymous(&format!("{number}f"), position)?;
        self.numbered.entry(number).or_default().next = Some(next);
        Ok(next)
    }

    pub fn define_numbered(&mut self, number: u64, place: Place, position: Position) -> Result<()> {
        let id = self.next_numbered(number, position)?;
        self.numbered.insert(number, Numbered { last: Some(id), next: None });
        self.define(id, Definition::Label(place), position)
    }

    /// Notes that the text has ended.
    pub fn complete(&mut self) {
        self.is_complete = true;
        // An alias may have been exported since it was evaluated.
        self.table.values_mut().for_each(|symbol| symbol.evaluation = Evaluation::NotBegun);
    }

    /// The value, or else a symbol that must be defined first. Once the text has ended there is always a value.
    pub fn evaluate(&mut self, expression: &Expression) -> Result<Result<Value, SymbolId>> {
        let mut path = Vec::new();
        let missing = self.evaluate_variables(expression, &mut path);
        path.into_iter().for_each(|(id, _)| self[id].evaluation = Evaluation::NotBegun);
        Ok(match missing? {
            Some(id) => Err(id),
            None => Ok(self.combine(expression)?),
        })
    }

    /// The value, once the text has ended.
    pub fn value(&mut self, expression: &Expression) -> Result<Value> {
        let value = self.evaluate(expression)?;
        value.map_err(|id| expression.position.error(format!("`{}` must be defined before this line", self[id].name)))
    }

    /// The value of an expression that must be a number by now.
    pub fn number(&mut self, expression: &Expression) -> Result<i64> {
        let value = self.value(expression)?;
        value.as_number().ok_or_else(|| {
            let undefined = value.plus.or(value.minus).filter(|base| !self[base.symbol].is_defined());
            expression.position.error(match undefined {
                Some(base) => format!("`{}` is undefined", self[base.symbol].name),
                None => "expected a number, and this is an address".to_owned(),
            })
        })
    }

    /// Evaluates the variables that an expression needs, depth first. `path` has those that are begun, each with its
    /// next step. Returns the first symbol that is still to be defined.
    fn evaluate_variables(&mut self, root: &Expression, path: &mut Vec<(SymbolId, usize)>) -> Result<Option<SymbolId>> {
        for id in root.symbols() {
            if !self.begin(id, path)? {
                return Ok(Some(id));
            }
            while let Some((variable, next)) = path.last_mut() {
                self.steps_taken += 1;
                if self.steps_taken > limits::EVALUATION_STEPS {
                    return Err(root.position.limit("the symbols take too many steps to evaluate"));
                }
                let Definition::Variable(expression) = self.table[*variable].definition.clone() else { break };
                *next += 1;
                match expression.steps.get(*next - 1) {
                    Some(&Step::Symbol(needed)) if !self.begin(needed, path)? => return Ok(Some(needed)),
                    Some(_) => {}
                    None => {
                        let value = self.combine(&expression)?;
                        path.pop().into_iter().for_each(|(id, _)| self[id].evaluation = Evaluation::Done(value));
                    }
                }
            }
        }
        Ok(None)
    }

    /// Puts a variable on the path unless its value is known. Returns false if the symbol is still to be defined.
    fn begin(&mut self, id: SymbolId, path: &mut Vec<(SymbolId, usize)>) -> Result<bool> {
        let symbol = &mut self.table[id];
        match (&symbol.definition, symbol.evaluation) {
            (Definition::None, _) => return Ok(self.is_complete),
            (Definition::Variable(_), Evaluation::NotBegun) => {
                symbol.evaluation = Evaluation::Begun;
                path.push((id, 0));
            }
            (Definition::Variable(_), Evaluation::Begun) => {
                return Err(symbol.position.error(format!("`{}` is defined in terms of itself", symbol.name)));
            }
            _ => {}
        }
        Ok(true)
    }

    fn value_of(&self, id: SymbolId) -> Value {
        let symbol = &self[id];
        match (&symbol.definition, symbol.evaluation) {
            (Definition::Label(place), _) => Value::address(id, Some(*place)),
            (Definition::Constant(value), _) => Value::number(*value),
            // Another object may replace an exported alias, so relocations must name it.
            (_, Evaluation::Done(value)) if symbol.is_exported() && value.as_place().is_some() => {
                Value::address(id, value.as_place())
            }
            (_, Evaluation::Done(value)) => value,
            _ => Value::address(id, None),
        }
    }

    /// Assumes that its variables are evaluated.
    fn combine(&self, expression: &Expression) -> Result<Value> {
        let mut stack = Vec::new();
        for &step in &expression.steps {
            let taken = match step {
                Step::Integer(_) | Step::Symbol(_) => 0,
                Step::Specifier(_) => 1,
                Step::Binary(_) => 2,
                Step::Call(_, count) => count,
            };
            let first = stack.len() - taken;
            let value = self.apply(step, &stack[first..]).map_err(|problem| {
                let mut bases = stack[first..].iter().filter_map(|value| value.plus);
                expression.position.error(match bases.find(|base| !self[base.symbol].is_defined()) {
                    Some(base) => format!("`{}` is undefined", self[base.symbol].name),
                    None => problem.to_owned(),
                })
            })?;
            stack.truncate(first);
            stack.push(value);
        }
        Ok(stack[0])
    }

    fn apply(&self, step: Step, operands: &[Value]) -> Result<Value, &'static str> {
        let number = match step {
            Step::Integer(number) => number,
            Step::Symbol(id) => return Ok(self.value_of(id)),
            Step::Specifier(kind) => return operands[0].specified(kind),
            Step::Binary(Operator::Add) => return operands[0].sum(operands[1]),
            Step::Binary(Operator::Subtract) => return operands[0].sum(operands[1].negated()?),
            Step::Binary(operator) => operator.apply(operands[0].operand()?, operands[1].operand()?)?,
            Step::Call(function, _) => {
                function.apply(&operands.iter().map(Value::operand).collect::<Result<Vec<_>, _>>()?, &self.target)?
            }
        };
        Ok(Value { is_from_labels: operands.iter().any(|operand| operand.is_from_labels), ..Value::number(number) })
    }
}
