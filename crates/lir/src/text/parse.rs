//! Reads a function's body.
//!
//! A name can be used above its definition, so there are three steps: read the statements, make the blocks and values,
//! and derive the facts of each result after those of its arguments. The parser ensures that every name is defined once
//! and that every operation has a valid signature. All else is for [`verify`](crate::verify).

use cranelift_entity::{EntityRef, EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;
use wavelift_cfg::{Block, BlockMap};
use wavelift_ir::{Align, Unroll};
use wavelift_isa::Processor;
use wavelift_text::{Error, Result, Scanner};

use super::assembly;
use super::parse_op::{Declared, parse_op};
use super::spelling::{SPACES, UNROLL_HINTS};
use super::syntax::{Definition, Name, Operand, alignment};
use crate::access::Space;
use crate::block::{Edge, Terminator};
use crate::data::{Def, ObjectData};
use crate::entities::{Inst, Value};
use crate::facts::Facts;
use crate::function::Function;
use crate::op::{NoWrap, Op};

struct BlockText<'a> {
    name: Name<'a>,
    line: u32,
    params: Vec<Definition<'a>>,
    is_divergent_loop: bool,
    unroll: Unroll,
    insts: Vec<InstText<'a>>,
    terminator: TerminatorText<'a>,
    terminator_line: u32,
}

struct InstText<'a> {
    line: u32,
    results: Vec<Definition<'a>>,
    op: Op,
    no_wrap: NoWrap,
    args: Vec<Operand<'a>>,
}

struct EdgeText<'a> {
    to: Name<'a>,
    args: Vec<Operand<'a>>,
}

enum TerminatorText<'a> {
    Jump(EdgeText<'a>),
    Branch(Operand<'a>, [EdgeText<'a>; 2]),
    Return(Vec<Operand<'a>>),
}

/// Reads statements until the next token is `}`, and leaves that.
pub fn parse(scanner: &mut Scanner, processor: &'static Processor) -> Result<Function> {
    let mut function = Function::with_capacity(processor, 0);
    function.is_unfolded = true;
    let mut declared = Declared::default();
    while !is_at_label(scanner) {
        if scanner.eat("changes-float-mode") {
            function.changes_float_mode = true;
        } else if scanner.eat("object") {
            let name = Name::parse(scanner, Some("@"))?;
            let object = function.objects.push(parse_object(scanner)?);
            define(&mut declared.objects, "@", name, object)?;
        } else if scanner.eat("assembly") {
            let name = Name::parse(scanner, Some("@"))?;
            let id = function.statements.push(assembly::parse(scanner, processor)?);
            define(&mut declared.assembly, "@", name, function.statements[id].summary(id))?;
        } else {
            return Err(scanner.expected("a block's label, such as `b0:`"));
        }
        scanner.end_line()?;
    }
    let mut blocks = BlockMap::new();
    while is_at_label(scanner) {
        blocks.push(parse_block(scanner, processor, &declared)?);
    }
    if scanner.peek() != "}" {
        return Err(scanner.expected("a block's label or `}`"));
    }
    Resolver { function, blocks: FxHashMap::default(), values: FxHashMap::default() }.resolve(&blocks)
}

fn define<'a, T>(table: &mut FxHashMap<&'a str, T>, sigil: &str, name: Name<'a>, entity: T) -> Result<()> {
    match table.insert(name.text, entity) {
        None => Ok(()),
        Some(_) => Err(name.error(format!("{sigil}{} is defined twice", name.text))),
    }
}

fn is_at_label(scanner: &Scanner) -> bool {
    let mut ahead = scanner.clone();
    ahead.take() != "%" && matches!(ahead.peek(), ":" | "(")
}

fn parse_object(scanner: &mut Scanner) -> Result<ObjectData> {
    let is_own = |space: &Space| matches!(space, Space::Lds | Space::Private);
    let space = scanner.read("`lds` or `private`", |word| SPACES.value(word).filter(is_own))?;
    let size = if space == Space::Lds && scanner.eat("dynamic") {
        None
    } else {
        scanner.expect("size")?;
        Some(scanner.number()?)
    };
    let align = if scanner.eat("align") { alignment(scanner)? } else { Align::covering(4) };
    Ok(ObjectData { space, size, align })
}

fn parse_block<'a>(scanner: &mut Scanner<'a>, processor: &Processor, declared: &Declared) -> Result<BlockText<'a>> {
    let line = scanner.line();
    let name = Name::parse(scanner, None)?;
    let params = if scanner.eat("(") { scanner.list(")", Definition::parse)? } else { Vec::new() };
    scanner.expect(":")?;
    let is_divergent_loop = scanner.eat("divergent-loop");
    let unroll = if scanner.eat("unroll") { parse_unroll_hint(scanner)? } else { Unroll::Auto };
    scanner.end_line()?;
    let mut insts = Vec::new();
    loop {
        let terminator_line = scanner.line();
        if let Some(terminator) = parse_terminator(scanner)? {
            scanner.end_line()?;
            return Ok(BlockText { name, line, params, is_divergent_loop, unroll, insts, terminator, terminator_line });
        } else if is_at_label(scanner) || scanner.peek() == "}" || scanner.is_finished() {
            return Err(scanner.error(format_args!("{} must end with `jump`, `branch` or `return`", name.text)));
        }
        insts.push(parse_inst(scanner, processor, declared)?);
        scanner.end_line()?;
    }
}

fn parse_unroll_hint(scanner: &mut Scanner) -> Result<Unroll> {
    let count = |word: &str| word.parse().ok().filter(|&count| count > 1).map(Unroll::Count);
    scanner.read(UNROLL_HINTS.what, |word| UNROLL_HINTS.value(word).or_else(|| count(word)))
}

fn parse_inst<'a>(scanner: &mut Scanner<'a>, processor: &Processor, declared: &Declared) -> Result<InstText<'a>> {
    let line = scanner.line();
    let results = if scanner.peek() == "%" { scanner.list("=", Definition::parse)? } else { Vec::new() };
    let start = scanner.clone();
    let (op, args, no_wrap) = parse_op(scanner, processor, declared)?;
    let count = op.result_count();
    if results.len() != count.into() {
        let plural = if count == 1 { "" } else { "s" };
        return Err(start.error(format_args!(
            "`{}` gives {count} result{plural}, not {}",
            start.peek(),
            results.len()
        )));
    }
    Ok(InstText { line, results, op, no_wrap, args })
}

fn parse_terminator<'a>(scanner: &mut Scanner<'a>) -> Result<Option<TerminatorText<'a>>> {
    Ok(if scanner.eat("jump") {
        Some(TerminatorText::Jump(parse_edge(scanner)?))
    } else if scanner.eat("branch") {
        let condition = Operand::parse(scanner)?;
        scanner.expect(",")?;
        let taken = parse_edge(scanner)?;
        scanner.expect(",")?;
        Some(TerminatorText::Branch(condition, [taken, parse_edge(scanner)?]))
    } else if scanner.eat("return") {
        Some(TerminatorText::Return(Operand::parse_list(scanner)?))
    } else {
        None
    })
}

fn parse_edge<'a>(scanner: &mut Scanner<'a>) -> Result<EdgeText<'a>> {
    let to = Name::parse(scanner, None)?;
    let args = if scanner.eat("(") { scanner.list(")", Operand::parse)? } else { Vec::new() };
    Ok(EdgeText { to, args })
}

/// A parameter or an instruction, with its place in its block's list.
struct Definer<'t, 'a> {
    block: Block,
    position: usize,
    text: DefinerText<'t, 'a>,
}

enum DefinerText<'t, 'a> {
    Param(&'t Definition<'a>),
    Inst(&'t InstText<'a>),
}

impl Definer<'_, '_> {
    /// The number that its first value has as a name.
    fn number(&self) -> Option<u32> {
        let first = match self.text {
            DefinerText::Param(param) => param,
            DefinerText::Inst(inst) => inst.results.first()?,
        };
        first.name.text.parse().ok()
    }
}

/// Turns statements into a function.
struct Resolver<'a> {
    function: Function,
    blocks: FxHashMap<&'a str, Block>,
    values: FxHashMap<&'a str, Value>,
}

impl<'a> Resolver<'a> {
    fn resolve(mut self, blocks: &BlockMap<BlockText<'a>>) -> Result<Function> {
        self.make_blocks(blocks)?;
        self.make_values(blocks)?;
        let mut results = SecondaryMap::<Inst, &[Definition]>::new();
        for (block, text) in blocks {
            for (position, inst_text) in text.insts.iter().enumerate() {
                let inst = self.function.blocks[block].insts[position];
                let args = self.operands(&inst_text.args)?;
                self.function.args_mut(inst).copy_from_slice(&args);
                results[inst] = &inst_text.results;
            }
            self.function.blocks[block].terminator = self.terminator(&text.terminator)?;
        }
        self.derive_facts(&results)?;
        Ok(self.function)
    }

    /// Their lists of parameters and instructions get the right length, and are filled in later.
    fn make_blocks(&mut self, blocks: &BlockMap<BlockText<'a>>) -> Result<()> {
        for (block, text) in blocks {
            define(&mut self.blocks, "", text.name, block)?;
            if block != Block::ENTRY {
                self.function.new_block();
            }
            let data = &mut self.function.blocks[block];
            data.params = vec![Value::ZERO; text.params.len()];
            data.insts = vec![Inst::new(0); text.insts.len()];
            data.is_divergent_loop = text.is_divergent_loop;
            data.unroll = text.unroll;
            data.line = text.line;
            data.terminator_line = text.terminator_line;
        }
        Ok(())
    }

    /// Numbered values are made last and by their numbers, which gives a printed function its old order of values.
    fn make_values(&mut self, blocks: &BlockMap<BlockText<'a>>) -> Result<()> {
        let mut definers = Vec::new();
        for (block, text) in blocks {
            let params = text.params.iter().map(DefinerText::Param).enumerate();
            let insts = text.insts.iter().map(DefinerText::Inst).enumerate();
            definers.extend(params.chain(insts).map(|(position, text)| Definer { block, position, text }));
        }
        definers.sort_by_cached_key(Definer::number);
        for Definer { block, position, text } in definers {
            match text {
                DefinerText::Param(definition) => {
                    self.function.line = blocks[block].line;
                    let param = self.function.new_param(false);
                    self.function.values[param].facts = definition.facts(Facts::UNKNOWN)?;
                    self.function.blocks[block].params[position] = param;
                    self.name_value(definition.name, param)?;
                }
                DefinerText::Inst(text) => {
                    self.function.line = text.line;
                    let inst = self.function.new_blank_inst(text.op, text.args.len());
                    self.function.insts[inst].no_wrap = text.no_wrap;
                    self.function.blocks[block].insts[position] = inst;
                    for (definition, result) in text.results.iter().zip(self.function.insts[inst].results()) {
                        self.name_value(definition.name, result)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn name_value(&mut self, name: Name<'a>, value: Value) -> Result<()> {
        self.function.names[value] = Some(name.text.into());
        define(&mut self.values, "%", name, value)
    }

    fn operand(&mut self, operand: Operand) -> Result<Value> {
        match operand {
            Operand::Dword(bits) => Ok(self.function.constant(bits)),
            Operand::Boolean(truth) => Ok(Value::boolean(truth)),
            Operand::Named(name) => {
                self.values.get(name.text).copied().ok_or_else(|| name.error(format!("%{} is not defined", name.text)))
            }
        }
    }

    fn operands(&mut self, operands: &[Operand]) -> Result<Vec<Value>> {
        operands.iter().map(|&operand| self.operand(operand)).collect()
    }

    fn edge(&mut self, text: &EdgeText) -> Result<Edge> {
        let Some(&to) = self.blocks.get(text.to.text) else {
            return Err(text.to.error(format!("no block is called {}", text.to.text)));
        };
        Ok(Edge { to, args: self.operands(&text.args)? })
    }

    fn terminator(&mut self, text: &TerminatorText) -> Result<Terminator> {
        Ok(match text {
            TerminatorText::Jump(edge) => Terminator::Jump(self.edge(edge)?),
            TerminatorText::Branch(condition, [taken, otherwise]) => {
                Terminator::Branch(self.operand(*condition)?, [self.edge(taken)?, self.edge(otherwise)?])
            }
            TerminatorText::Return(values) => Terminator::Return(self.operands(values)?),
        })
    }

    /// A depth-first search with a stack of its own, as a chain of instructions can be of any length.
    fn derive_facts(&mut self, results: &SecondaryMap<Inst, &[Definition]>) -> Result<()> {
        let function = &mut self.function;
        let mut started = EntitySet::<Inst>::new();
        let mut finished = EntitySet::<Inst>::new();
        let mut stack: Vec<Inst> = function.insts.keys().rev().collect();
        while let Some(&inst) = stack.last() {
            started.insert(inst);
            let unfinished_source = function.args(inst).iter().find_map(|&arg| match function.values[arg].def {
                Def::Result(source) if !finished.contains(source) => Some(source),
                _ => None,
            });
            match unfinished_source {
                Some(source) if started.contains(source) => {
                    return Err(Error::on_line(function.insts[inst].line, "the instruction depends on its own result"));
                }
                Some(source) => stack.push(source),
                None => {
                    function.update_facts(inst);
                    for (definition, result) in results[inst].iter().zip(function.insts[inst].results()) {
                        function.values[result].facts = definition.facts(function.facts(result))?;
                    }
                    finished.insert(inst);
                    stack.pop();
                }
            }
        }
        Ok(())
    }
}
