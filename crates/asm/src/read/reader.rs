//! Reads statements. It deals with labels, assignments, conditions, macros and repeats itself, and hands on the
//! instructions and the other directives.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use wavelift_abi::Target;
use wavelift_isa::{Inst, Reg};
use wavelift_object::unit::Place;

use super::conditions::Conditions;
use super::cursor::Cursor;
use super::expression::Expression;
use super::input::{COUNTER, Expansion, Input, Rounds};
use super::instruction::{self, Instruction};
use super::lines::Line;
use super::macros::{self, Bindings, Macro};
use super::parse::Parser;
use super::symbols::{Definition, Symbol, Symbols};
use crate::error::{Position, Result, Warning};
use crate::limits;

const REPEATS: [&str; 4] = [".rept", ".rep", ".irp", ".irpc"];
const MACRO_ENDS: [&str; 2] = [".endm", ".endmacro"];
/// Each is one more than the highest register that an instruction has named, or what the text has set it to since.
const NEXT_FREE_VGPR: &str = ".amdgcn.next_free_vgpr";
const NEXT_FREE_SGPR: &str = ".amdgcn.next_free_sgpr";
/// The two sets of names for the parts of the processor's version.
const VERSION_SYMBOLS: [[&str; 3]; 2] = [
    [".amdgcn.gfx_generation_number", ".amdgcn.gfx_generation_minor", ".amdgcn.gfx_generation_stepping"],
    [".option.machine_version_major", ".option.machine_version_minor", ".option.machine_version_stepping"],
];

pub enum Statement {
    Instruction(Instruction),
    Directive(Directive),
}

pub struct Directive {
    /// In lower case, with its dot.
    pub name: String,
    pub position: Position,
    /// It stands after the name.
    pub cursor: Cursor,
}

/// The macros and constants that one text has defined, for another to use.
#[derive(Default)]
pub struct Definitions {
    macros: FxHashMap<String, Macro>,
    constants: Vec<(String, i64)>,
}

pub struct Reader {
    pub symbols: Symbols,
    pub warnings: Vec<Warning>,
    /// Where the next statement goes. The caller keeps it up to date.
    pub here: Place,
    input: Input,
    conditions: Conditions,
    macros: FxHashMap<String, Macro>,
    macro_calls: u64,
}

impl Reader {
    pub fn new(lines: Vec<Line>, target: Target, here: Place) -> Result<Self> {
        let version = target.processor.version;
        let mut symbols = Symbols::new(target);
        let versions = VERSION_SYMBOLS.into_iter().flat_map(|names| names.into_iter().zip(version));
        for (name, value) in versions.chain([(NEXT_FREE_VGPR, 0), (NEXT_FREE_SGPR, 0)]) {
            let id = symbols.named(name, Position::default())?;
            symbols[id].definition = Definition::Constant(value.into());
            // It stays out of the object file.
            symbols[id].is_anonymous = true;
        }
        let input = Input::new(lines);
        let conditions = Conditions::default();
        Ok(Self { symbols, warnings: Vec::new(), here, input, conditions, macros: <_>::default(), macro_calls: 0 })
    }

    pub fn into_definitions(self) -> Definitions {
        let constant = |id| match &self.symbols[id] {
            Symbol { name, definition: Definition::Constant(value), is_anonymous: false, .. } => {
                Some((name.clone(), *value))
            }
            _ => None,
        };
        Definitions { constants: self.symbols.ids().filter_map(constant).collect(), macros: self.macros }
    }

    pub fn define(&mut self, definitions: &Definitions) -> Result<()> {
        self.macros.clone_from(&definitions.macros);
        for (name, value) in &definitions.constants {
            self.symbols.assign(name, Definition::Constant(*value), Position::default())?;
        }
        Ok(())
    }

    /// At the end of the text, the symbols are complete.
    pub fn next(&mut self) -> Result<Option<Statement>> {
        while let Some(line) = self.input.next_line()? {
            if let Some(statement) = self.read_line(Cursor::new(line))? {
                return Ok(Some(statement));
            }
        }
        self.conditions.check_closed()?;
        self.symbols.complete();
        Ok(None)
    }

    /// The next line that no condition leaves out, for a block that has a syntax of its own.
    pub fn next_raw(&mut self) -> Result<Option<Cursor>> {
        while let Some(line) = self.input.next_line()? {
            let mut cursor = Cursor::new(line);
            if !self.is_left_out(&mut cursor)? {
                return Ok(Some(cursor));
            }
        }
        Ok(None)
    }

    pub fn expression(&mut self, cursor: &mut Cursor) -> Result<Expression> {
        Parser { cursor, symbols: &mut self.symbols, here: self.here }.expression()
    }

    /// An expression that must have a value by now.
    pub fn number(&mut self, cursor: &mut Cursor) -> Result<i64> {
        let expression = self.expression(cursor)?;
        self.symbols.number(&expression)
    }

    pub fn count(&mut self, cursor: &mut Cursor) -> Result<u64> {
        let position = cursor.position();
        let number = self.number(cursor)?;
        number.try_into().map_err(|_| position.error(format!("this is {number}, and cannot be negative")))
    }

    pub fn warn(&mut self, position: Position, message: impl std::fmt::Display) {
        if self.warnings.len() < limits::WARNINGS {
            self.warnings.push(position.warning(message));
        }
    }

    /// Whether the line is a condition's directive, which is then followed, or lies in a branch that is not taken.
    fn is_left_out(&mut self, cursor: &mut Cursor) -> Result<bool> {
        if cursor.rest().starts_with('.') {
            let name = cursor.peek_word().to_ascii_lowercase();
            if Conditions::handles(&name) {
                let position = cursor.position();
                cursor.advance(name.len());
                self.conditions.follow(
                    &name,
                    position,
                    Parser { cursor, symbols: &mut self.symbols, here: self.here },
                )?;
                return Ok(true);
            }
        }
        Ok(self.conditions.is_skipping())
    }

    fn read_line(&mut self, mut cursor: Cursor) -> Result<Option<Statement>> {
        loop {
            if cursor.is_at_end() || self.is_left_out(&mut cursor)? {
                return Ok(None);
            } else if !self.read_label(&mut cursor)? {
                break;
            }
        }
        let position = cursor.position();
        let mut after_name = cursor.clone();
        if let Ok(name) = after_name.name()
            && after_name.eat("=")
        {
            return self.assign(&name, position, &mut after_name).map(|()| None);
        }
        if self.macros.contains_key(cursor.peek_word()) {
            return self.call(&mut cursor).map(|()| None);
        }
        if !cursor.rest().starts_with('.') {
            let instruction = instruction::read(&cursor, &mut self.symbols, self.here)?;
            self.count_registers(&instruction.inst, position)?;
            return Ok(Some(Statement::Instruction(instruction)));
        }
        let mut directive = Directive { name: cursor.take_word().to_ascii_lowercase(), position, cursor };
        Ok(if self.follow(&mut directive)? { None } else { Some(Statement::Directive(directive)) })
    }

    fn read_label(&mut self, cursor: &mut Cursor) -> Result<bool> {
        let position = cursor.position();
        let mut after = cursor.clone();
        let number = after.peek_word().parse().ok();
        let name = if number.is_some() { Ok(after.take_word()) } else { after.name() };
        let Some(name) = name.ok().filter(|_| after.eat(":")) else { return Ok(false) };
        match number {
            Some(number) => self.symbols.define_numbered(number, self.here, position)?,
            None => {
                let id = self.symbols.named(&name, position)?;
                self.symbols.define(id, Definition::Label(self.here), position)?;
            }
        }
        *cursor = after;
        Ok(true)
    }

    fn assign(&mut self, name: &str, position: Position, cursor: &mut Cursor) -> Result<()> {
        let expression = self.expression(cursor)?;
        cursor.expect_end()?;
        let known = self.symbols.evaluate(&expression)?.ok().filter(|value| !value.is_from_labels);
        let number = known.and_then(|value| value.as_number());
        self.symbols.assign(
            name,
            number.map_or(Definition::Variable(expression.into()), Definition::Constant),
            position,
        )
    }

    fn count_registers(&mut self, inst: &Inst, position: Position) -> Result<()> {
        for (name, number) in [(NEXT_FREE_VGPR, Reg::as_vgpr as fn(Reg) -> _), (NEXT_FREE_SGPR, Reg::as_sgpr)] {
            let ends = inst.ranges().filter_map(|range| Some(number(range.first)? + u16::from(range.dwords)));
            let Some(end) = ends.max().map(i64::from) else { continue };
            let id = self.symbols.named(name, position)?;
            match &mut self.symbols[id].definition {
                Definition::Constant(count) => *count = end.max(*count),
                _ => return Err(position.error(format!("`{name}` must be a number"))),
            }
        }
        Ok(())
    }

    fn call(&mut self, cursor: &mut Cursor) -> Result<()> {
        let position = cursor.position();
        let Some(called) = self.macros.get_mut(&cursor.take_word()) else { return Ok(()) };
        let mut bindings = called.bind(cursor)?;
        bindings.insert(COUNTER.to_owned(), called.calls.to_string());
        bindings.insert("@".to_owned(), self.macro_calls.to_string());
        called.calls += 1;
        self.macro_calls += 1;
        let body = Rc::clone(&called.body);
        let open_conditions = self.conditions.depth();
        self.input.expand(Expansion { body, bindings, rounds: Rounds::Call, position, open_conditions })
    }

    /// Returns false if the directive is not one of those that shape the text.
    fn follow(&mut self, Directive { name, position, cursor }: &mut Directive) -> Result<bool> {
        let position = *position;
        match name.as_str() {
            ".set" | ".equ" | ".equiv" => {
                let position = cursor.position();
                let symbol = cursor.name()?;
                if name == ".equiv" && self.symbols.find(&symbol).is_some_and(|id| self.symbols[id].is_defined()) {
                    return Err(position.error(format!("`{symbol}` is already defined")));
                }
                cursor.expect(",")?;
                self.assign(&symbol, position, cursor)?;
            }
            ".macro" => {
                let name = cursor.word("the macro's name")?;
                let body = self.input.block(&[".macro"], &MACRO_ENDS, position)?;
                if self.macros.insert(name.clone(), Macro::new(cursor, body.into())?).is_some() {
                    return Err(position.error(format!("the macro `{name}` is already defined")));
                }
            }
            ".purgem" => {
                let name = cursor.word("the macro's name")?;
                self.macros.remove(&name).ok_or_else(|| position.error(format!("there is no macro `{name}`")))?;
            }
            ".exitm" => {
                let depth = self.input.exit().ok_or_else(|| position.error("`.exitm` is outside any macro"))?;
                self.conditions.truncate(depth);
            }
            name if REPEATS.contains(&name) => self.repeat(name, position, cursor)?,
            ".endr" | ".endm" | ".endmacro" => return Err(position.error(format!("`{name}` ends no block"))),
            ".end" => {
                self.input.end();
                self.conditions.truncate(0);
            }
            ".err" | ".error" | ".warning" | ".print" => {
                let message = if cursor.is_at_end() { format!("`{name}` is reached") } else { cursor.text()? };
                if name.starts_with(".err") {
                    return Err(position.error(message));
                }
                self.warn(position, message);
            }
            ".include" | ".incbin" => {
                return Err(position.unsupported(format!("`{name}` is not supported: the assembler opens no files")));
            }
            ".altmacro" => return Err(position.unsupported("`.altmacro` is not supported")),
            ".noaltmacro" => {}
            _ => return Ok(false),
        }
        cursor.expect_end().map(|()| true)
    }

    fn repeat(&mut self, directive: &str, position: Position, cursor: &mut Cursor) -> Result<()> {
        let rounds = if directive.starts_with(".rep") {
            Rounds::Count(self.count(cursor)?)
        } else {
            let name = cursor.word("the name of a parameter")?;
            cursor.eat(",");
            let mut values = vec![macros::argument(cursor)];
            while directive == ".irp" && !cursor.is_at_end() {
                cursor.eat(",");
                values.push(macros::argument(cursor));
            }
            if directive == ".irpc" {
                values = values[0].chars().map(String::from).collect();
            }
            Rounds::Each(name, values)
        };
        let body = self.input.block(&REPEATS, &[".endr"], position)?.into();
        let open_conditions = self.conditions.depth();
        self.input.expand(Expansion { body, bindings: Bindings::default(), rounds, position, open_conditions })
    }
}
