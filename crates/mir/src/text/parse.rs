//! Reads a function's body.
//!
//! It checks syntax, and that each register is defined once and before its uses. The rest is the verifier's job. Every
//! `line` in the function is a line of this text.

use cranelift_entity::EntityRef;
use smallvec::SmallVec;
use wavelift_abi::WaveSize;
use wavelift_cfg::Block;
use wavelift_isa::{Dpp, DppControl, MAX_OPERANDS, Opcode, Reg, RegRange, SymbolRef, Waitcnt};
use wavelift_text::{Error, Result, Scanner};

use super::attributes;
use super::spelling::{ARGUMENT_FILES, CLASSES, INPUTS, PSEUDO_OPS, RELOCATIONS, WAVE_SIZES};
use crate::function::{BlockData, Condition, FixedRegisters, Function, Preload, Terminator};
use crate::inst::{Inst, Op};
use crate::operand::Arg;
use crate::register::{Class, VReg, Var, VarData};

/// Registers keep their numbers, and tables are as long as the highest.
const NUMBER_LIMIT: usize = 1 << 23;

type Vars = SmallVec<[Var; 4]>;

struct Parser<'s, 'a> {
    scanner: &'s mut Scanner<'a>,
    function: Function,
}

/// Reads up to the `}` that closes the function. `wave_size` holds unless the text states another.
pub fn parse(scanner: &mut Scanner, wave_size: WaveSize) -> Result<Function> {
    let mut parser = Parser { scanner, function: Function::new(wave_size) };
    while parser.interface_statement()? {
        parser.scanner.end_line()?;
    }
    parser.block()?;
    while parser.scanner.peek() != "}" {
        parser.block()?;
    }
    Ok(parser.function)
}

/// The class and the number in a name such as `v12`.
fn split_name(name: &str) -> Option<(Class, usize)> {
    let (prefix, digits) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
    let class = CLASSES.value(prefix).filter(|&class| class != Class::Slot)?;
    Some((class, digits.parse().ok()?))
}

impl Parser<'_, '_> {
    /// Reads one of the statements before the first block, if one comes next.
    fn interface_statement(&mut self) -> Result<bool> {
        if self.scanner.eat("wave-size") {
            self.function.wave_size = self.scanner.keyword(&WAVE_SIZES)?;
        } else if self.scanner.eat("enable") {
            self.function.enabled_inputs.insert(self.scanner.keyword(&INPUTS)?);
        } else if self.scanner.eat("preload") {
            self.preload()?;
        } else if self.scanner.eat("scratch-descriptor") {
            self.function.scratch_descriptor = Some(self.descriptor()?);
        } else if self.scanner.eat("addr64-descriptor") {
            self.function.addr64_descriptor = Some(self.descriptor()?);
        } else if self.scanner.eat("outputs") {
            self.function.outputs = self.list(Self::register)?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn preload(&mut self) -> Result<()> {
        let vreg = self.definition()?;
        self.scanner.expect("=")?;
        let preload = if let Some(file) = ARGUMENT_FILES.value(self.scanner.peek()) {
            self.scanner.take();
            Preload::Argument { file, index: self.scanner.number()? }
        } else {
            let input = self.scanner.keyword(&INPUTS)?;
            self.function.enabled_inputs.insert(input);
            Preload::Input(input)
        };
        self.function.preloads.push((preload, vreg.vars().collect()));
        Ok(())
    }

    fn descriptor(&mut self) -> Result<[Var; 4]> {
        let wrong = self.scanner.error("a descriptor is four SGPRs of one dword each");
        let words = self.list(Self::definition)?;
        let words: [VReg; 4] = words.try_into().map_err(|_| wrong.clone())?;
        let is_plain = words.iter().all(|word| word.class == Class::Sgpr && word.dwords == 1);
        if is_plain { Ok(words.map(|word| word.first)) } else { Err(wrong) }
    }

    /// Items in round brackets.
    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.scanner.expect("(")?;
        let mut items = Vec::new();
        while !self.scanner.eat(")") {
            if !items.is_empty() {
                self.scanner.expect(",")?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Like [`Self::list`], where no brackets stand for no items.
    fn optional_list<T>(&mut self, item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        if self.scanner.peek() == "(" { self.list(item) } else { Ok(Vec::new()) }
    }

    fn block(&mut self) -> Result<()> {
        let block = self.function.blocks.next_key();
        let mut data = BlockData::default();
        let label_line = self.scanner.line();
        self.scanner.expect(&block.to_string())?;
        let params = self.optional_list(|this| this.parameter(block))?;
        data.params = params.into_iter().flat_map(VReg::vars).collect();
        data.is_divergent_loop = self.scanner.eat("divergent-loop");
        self.scanner.expect(":")?;
        self.scanner.end_line()?;
        while !matches!(self.scanner.peek(), "jump" | "branch" | "exit") {
            data.insts.push(self.instruction()?);
            self.scanner.end_line()?;
        }
        data.lines = [label_line, self.scanner.line()];
        data.terminator = self.terminator()?;
        data.args = self.optional_list(Self::passed)?.concat();
        self.function.blocks.push(data);
        self.scanner.end_line()
    }

    fn parameter(&mut self, block: Block) -> Result<VReg> {
        let vreg = self.definition()?;
        if block == Block::ENTRY {
            self.scanner.expect("in")?;
            let first = self.register()?;
            let range = self.range(first, vreg.dwords)?;
            self.function.inputs.extend(range.regs());
        }
        Ok(vreg)
    }

    /// An argument of a jump or an exit, dword by dword.
    fn passed(&mut self) -> Result<Vec<Arg>> {
        let arg = self.source()?;
        let vars = self.function.vars(&arg);
        Ok(if vars.is_empty() { vec![arg] } else { vars.iter().map(|&var| var.into()).collect() })
    }

    fn terminator(&mut self) -> Result<Terminator> {
        Ok(match self.scanner.take() {
            "jump" => Terminator::Jump(self.target()?),
            "exit" => Terminator::Exit,
            _ => {
                let condition = if self.scanner.eat("scc") {
                    Condition::Scc
                } else if self.scanner.eat("execz") {
                    Condition::NoLanes
                } else {
                    let is_exact = self.scanner.eat("exact");
                    Condition::Lanes { mask: self.source()?, is_exact }
                };
                self.scanner.expect(",")?;
                let taken = self.target()?;
                self.scanner.expect(",")?;
                Terminator::Branch { condition, taken, otherwise: self.target()? }
            }
        })
    }

    fn target(&mut self) -> Result<Block> {
        let number = |word: &str| word.strip_prefix('b')?.parse().ok().filter(|&number| number < NUMBER_LIMIT);
        self.scanner.read("a block", number).map(Block::new)
    }

    fn instruction(&mut self) -> Result<Inst> {
        let line = self.scanner.line();
        let mut operands: Vec<(Arg, Option<Reg>)> = Vec::new();
        // No instruction has the name of an operand.
        if self.is_at_operand() {
            self.operands(&mut operands, Self::result)?;
            self.scanner.expect("=")?;
        }
        let result_count = operands.len() as u8;
        let op = self.op()?;
        if self.is_at_operand() {
            self.operands(&mut operands, Self::source)?;
        }
        let is_tied = self.scanner.eat("tied");
        if operands.len() + usize::from(is_tied) > MAX_OPERANDS {
            return Err(Error::on_line(line, format_args!("an instruction has at most {MAX_OPERANDS} operands")));
        } else if is_tied {
            operands.resize(Inst::TIED, (Arg::Off, None));
            operands.push((self.source()?, self.fixed_register()?));
        }
        let (args, registers): (Vec<Arg>, Vec<Option<Reg>>) = operands.into_iter().unzip();
        let mut fixed = FixedRegisters::default();
        fixed.operands[..registers.len()].copy_from_slice(&registers);
        if self.scanner.eat("clobbers") {
            fixed.clobbers = self.list(Self::clobber)?;
        }
        let mut inst = Inst { is_tied, line, ..Inst::pseudo(op, result_count, &args) };
        inst.clobbers_early = inst.opcode().is_some_and(|opcode| opcode.row().clobbers_early);
        while !self.scanner.is_at_line_end() {
            attributes::read(self.scanner, &mut inst)?;
        }
        Ok(self.function.with_fixed_registers(inst, fixed))
    }

    /// Appends operands that have commas between them, each with any register that it is fixed to.
    fn operands(&mut self, all: &mut Vec<(Arg, Option<Reg>)>, read: fn(&mut Self) -> Result<Arg>) -> Result<()> {
        loop {
            all.push((read(self)?, self.fixed_register()?));
            if !self.scanner.eat(",") {
                return Ok(());
            }
        }
    }

    fn fixed_register(&mut self) -> Result<Option<Reg>> {
        self.scanner.eat("in").then(|| self.register()).transpose()
    }

    fn clobber(&mut self) -> Result<RegRange> {
        let first = self.register()?;
        let dwords = if self.scanner.eat(":") { self.scanner.number()? } else { 1 };
        self.range(first, dwords)
    }

    fn op(&mut self) -> Result<Op> {
        let unknown = self.scanner.expected("an instruction");
        let name = self.scanner.take();
        if let Some(op) = PSEUDO_OPS.value(name).or_else(|| Opcode::from_name(name).map(Op::Machine)) {
            return Ok(op);
        } else if !self.scanner.eat("(") {
            return Err(unknown);
        }
        let op = match name {
            "wait" => return self.counters().map(Op::Wait),
            "with_m0" => Op::WithM0(self.scanner.read("an instruction", Opcode::from_name)?),
            "read_indexed" => Op::ReadIndexed { dwords: self.scanner.number()? },
            "write_indexed" => Op::WriteIndexed { dwords: self.scanner.number()? },
            "dpp" => Op::Dpp(self.dpp()?),
            _ => return Err(unknown),
        };
        self.scanner.expect(")").map(|()| op)
    }

    fn counters(&mut self) -> Result<Waitcnt> {
        let mut wait = Waitcnt::NONE;
        self.scanner.list(")", |scanner| {
            let counter = match scanner.peek() {
                "vm" => &mut wait.vm,
                "exp" => &mut wait.exp,
                "lgkm" => &mut wait.lgkm,
                _ => return Err(scanner.expected("a counter (vm, exp, lgkm)")),
            };
            scanner.take();
            *counter = Some(scanner.number()?);
            Ok(())
        })?;
        Ok(wait)
    }

    fn dpp(&mut self) -> Result<Dpp> {
        let unknown = self.scanner.expected("a DPP control");
        let control = DppControl::from_bits(self.scanner.number()?).ok_or(unknown)?;
        let mut next = || self.scanner.expect(",").and_then(|()| self.scanner.number::<u8>());
        Ok(Dpp { control, row_mask: next()?, bank_mask: next()?, bound_ctrl: next()? != 0 })
    }

    fn is_at_operand(&self) -> bool {
        let token = self.scanner.peek();
        matches!(token, "%" | "[" | "off" | "symbol")
            || token.starts_with(|c: char| c.is_ascii_digit() || c == '-')
            || token.parse::<RegRange>().is_ok()
    }

    /// For a register of several dwords, such as `vcc`, the first.
    fn register(&mut self) -> Result<Reg> {
        self.scanner.read("a register", |word| word.parse().ok().map(|range: RegRange| range.first))
    }

    /// The registers from `first` on, which must be numbered ones that exist.
    fn range(&self, first: Reg, dwords: u8) -> Result<RegRange> {
        let spelled =
            |letter: char, number: u16| format!("{letter}[{number}:{}]", number + u16::from(dwords.max(1)) - 1);
        let name =
            first.as_sgpr().map(|number| spelled('s', number)).or(first.as_vgpr().map(|number| spelled('v', number)));
        let range = name.and_then(|name| name.parse::<RegRange>().ok()).filter(|range| range.dwords == dwords);
        range.ok_or_else(|| self.scanner.error(format_args!("{dwords} SGPRs or VGPRs cannot start at {first}")))
    }

    fn result(&mut self) -> Result<Arg> {
        if self.scanner.peek() != "%" {
            return self.source();
        }
        let vreg = self.definition()?;
        Ok(self.function.whole(vreg))
    }

    fn source(&mut self) -> Result<Arg> {
        let token = self.scanner.peek();
        if token == "%" || token == "[" {
            let too_wide = self.scanner.error(format_args!("an operand has from 1 to {} dwords", VReg::MOST_DWORDS));
            let vars = self.dwords()?;
            let fits = (1..=VReg::MOST_DWORDS.into()).contains(&vars.len());
            if fits { Ok(self.function.tuple(&vars)) } else { Err(too_wide) }
        } else if self.scanner.eat("off") {
            Ok(Arg::Off)
        } else if self.scanner.eat("symbol") {
            self.symbol().map(Arg::Symbol)
        } else if token.starts_with('-') {
            Ok(Arg::dword(self.scanner.number::<i32>()? as u32))
        } else if token.starts_with(|c: char| c.is_ascii_digit()) {
            let bits: u64 = self.scanner.number()?;
            Ok(Arg::Const(bits as u32, (bits >> 32) as u32))
        } else {
            self.register().map(Arg::Reg).map_err(|_| self.scanner.expected("an operand"))
        }
    }

    fn symbol(&mut self) -> Result<SymbolRef> {
        self.scanner.expect("(")?;
        let symbol = self.scanner.number()?;
        self.scanner.expect(",")?;
        let kind = self.scanner.keyword(&RELOCATIONS)?;
        self.scanner.expect(",")?;
        let addend = self.scanner.number()?;
        self.scanner.expect(")")?;
        Ok(SymbolRef { symbol, kind, addend })
    }

    /// A register, one dword of it, or a list of those in square brackets.
    fn dwords(&mut self) -> Result<Vars> {
        let function = &self.function;
        if self.scanner.eat("[") {
            Ok(self.scanner.list("]", |scanner| use_of(function, scanner))?.into_iter().flatten().collect())
        } else {
            use_of(function, self.scanner)
        }
    }

    /// Reads `%v4` or `%v4:2`, and makes that register.
    fn definition(&mut self) -> Result<VReg> {
        let place = self.scanner.clone();
        self.scanner.expect("%")?;
        let (class, number) = self.scanner.read("the name of a register, such as v1", split_name)?;
        let dwords = if self.scanner.eat(":") { self.scanner.number()? } else { 1 };
        if !(1..=VReg::MOST_DWORDS).contains(&dwords) {
            return Err(place.error(format_args!("a register has from 1 to {} dwords", VReg::MOST_DWORDS)));
        } else if number >= NUMBER_LIMIT {
            return Err(place.error(format_args!("a register's number must be below {NUMBER_LIMIT}")));
        }
        let vreg = VReg { first: Var::new(class.file(), number), dwords, class };
        let table = &mut self.function.vars[class.file() as usize];
        // A line of zero marks the numbers that no register has.
        let unused = VarData { class, position: 0, dwords: 1, line: 0 };
        table.resize(table.len().max(number + usize::from(dwords)), unused);
        for (position, data) in (0..dwords).zip(&mut table[number..]) {
            if data.line != 0 {
                let message = format!(
                    "{vreg} takes number {}, as a register on line {} does",
                    number + usize::from(position),
                    data.line
                );
                return Err(place.error(message));
            }
            *data = VarData { class, position, dwords, line: place.line() };
        }
        Ok(vreg)
    }
}

/// Reads `%v4` or `%v4.1`.
fn use_of(function: &Function, scanner: &mut Scanner) -> Result<Vars> {
    let place = scanner.clone();
    scanner.expect("%")?;
    let word = scanner.peek();
    let (name, dword) = word.split_once('.').map_or((word, None), |(name, dword)| (name, Some(dword)));
    let (class, number) = scanner.read("the name of a register, such as v1", |_| split_name(name))?;
    let data = function.vars[class.file() as usize].get(number);
    if !data.is_some_and(|data| data.line != 0 && data.position == 0 && data.class == class) {
        return Err(place.error(format_args!("%{name} is not defined before this")));
    }
    let vreg = function.vreg_of(Var::new(class.file(), number));
    match dword.map(str::parse::<u8>) {
        None => Ok(vreg.vars().collect()),
        Some(Ok(dword)) if dword < vreg.dwords => Ok([vreg.first.plus(dword)].into_iter().collect()),
        Some(_) => Err(place.error(format_args!("%{word} is not one of the {} dwords of %{name}", vreg.dwords))),
    }
}
