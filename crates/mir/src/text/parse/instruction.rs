//! Reads one instruction: `RESULTS = OP SOURCES tied SOURCE clobbers(REGISTERS) ATTRIBUTES`.

use wavelift_abi::{KindMask, ScheduleHint};
use wavelift_isa::{Counter, Dpp, Dpp8, DppControl, MAX_OPERANDS, Opcode, Reg, RegRange, Type, Waits};
use wavelift_text::{Error, Result, commas};

use super::parser::Parser;
use crate::assembly::Assembly;
use crate::fixed::FixedRegisters;
use crate::inst::{Inst, Op};
use crate::operand::Arg;
use crate::text::attributes;
use crate::text::spelling::PSEUDO_OPS;

/// An operand, and the register that it is fixed to.
#[derive(Clone, Copy, Default)]
struct Operand {
    arg: Arg,
    fixed: Option<Reg>,
}

/// The type of an operand, as far as it matters to a constant.
fn operand_type(op: Op, index: usize) -> Type {
    match op {
        Op::Machine(opcode) | Op::WithM0(opcode) => {
            opcode.row().operands().get(index).map_or(Type::B32, |info| info.ty)
        }
        _ => Type::B32,
    }
}

impl Parser<'_, '_> {
    pub fn instruction(&mut self) -> Result<Inst> {
        let line = self.scanner.line();
        let mut operands = Vec::new();
        if self.is_at_operand() {
            self.operands(&mut operands, |parser, _| parser.result())?;
            self.scanner.expect("=")?;
        }
        let result_count = operands.len();
        let op = self.op()?;
        if self.is_at_operand() {
            self.operands(&mut operands, |parser, index| parser.source(operand_type(op, index)))?;
        }
        let is_tied = self.scanner.eat("tied");
        if operands.len() + usize::from(is_tied) > MAX_OPERANDS {
            return Err(Error::on_line(line, format_args!("an instruction has at most {MAX_OPERANDS} operands")));
        }
        if is_tied {
            operands.resize(Inst::TIED, Operand::default());
            operands.push(Operand { arg: self.dword_source()?, fixed: self.fixed_register()? });
        }

        let mut inst = Inst { is_tied, line, ..Inst::pseudo(op, result_count as u8, &[]) };
        let mut fixed = FixedRegisters::default();
        for (index, operand) in operands.into_iter().enumerate() {
            inst.args[index] = operand.arg;
            fixed.operands[index] = operand.fixed;
        }
        if self.scanner.eat("clobbers") {
            fixed.clobbers = self.list(Self::clobber)?;
        }
        inst.clobbers_early = inst.opcode().is_some_and(|opcode| opcode.row().clobbers_early);
        attributes::read(self.scanner, &mut inst)?;
        Ok(self.function.with_fixed_registers(inst, fixed))
    }

    /// Appends operands that have commas between them. `read` is given the index of each.
    fn operands(&mut self, all: &mut Vec<Operand>, read: impl Fn(&mut Self, usize) -> Result<Arg>) -> Result<()> {
        loop {
            let arg = read(self, all.len())?;
            all.push(Operand { arg, fixed: self.fixed_register()? });
            if !self.scanner.eat(",") {
                return Ok(());
            }
        }
    }

    fn fixed_register(&mut self) -> Result<Option<Reg>> {
        if self.scanner.eat("in") { self.physical_register().map(Some) } else { Ok(None) }
    }

    /// Reads `v4` or `v4:2`.
    fn clobber(&mut self) -> Result<RegRange> {
        let first = self.physical_register()?;
        let dwords = if self.scanner.eat(":") { self.scanner.number()? } else { 1 };
        self.physical_range(first, dwords)
    }

    fn op(&mut self) -> Result<Op> {
        let unknown = self.scanner.expected("an instruction");
        let name = self.scanner.take();
        if let Some(op) = PSEUDO_OPS.value(name).or_else(|| Opcode::from_name(name).map(Op::Machine)) {
            return Ok(op);
        }
        if !self.scanner.eat("(") {
            return Err(unknown);
        }
        let op = match name {
            "wait" => Op::Wait(self.counters()?),
            "with_m0" => Op::WithM0(self.scanner.read("an instruction", Opcode::from_name)?),
            "read_indexed" => Op::ReadIndexed { dwords: self.scanner.number()? },
            "write_indexed" => Op::WriteIndexed { dwords: self.scanner.number()? },
            "swap_rows" => Op::SwapRows(self.scanner.read("an instruction", Opcode::from_name)?),
            "schedule_barrier" => Op::Hint(ScheduleHint::Barrier(KindMask(self.scanner.number()?))),
            "schedule_group" => Op::Hint(self.schedule_group()?),
            "interleave" => Op::Hint(ScheduleHint::Interleave(self.scanner.number()?)),
            "dpp" => self.dpp()?,
            "dpp8" => self.dpp8()?,
            "assembly" | "blank_assembly" => self.assembly(name == "blank_assembly")?,
            _ => return Err(unknown),
        };
        self.scanner.expect(")")?;
        Ok(op)
    }

    /// Reads what stands between the brackets of `assembly`: its text, and the width of each operand.
    fn assembly(&mut self, is_blank: bool) -> Result<Op> {
        let text = self.function.texts.push(self.scanner.string()?);
        let mut dwords = [0; MAX_OPERANDS];
        for width in &mut dwords {
            self.scanner.expect(",")?;
            *width = self.scanner.number()?;
        }
        Ok(Op::Assembly(Assembly { text, dwords, is_blank }))
    }

    /// Reads what stands between the brackets of `schedule_group`.
    fn schedule_group(&mut self) -> Result<ScheduleHint> {
        let kinds = KindMask(self.scanner.number()?);
        self.scanner.expect(",")?;
        let size = self.scanner.number()?;
        self.scanner.expect(",")?;
        Ok(ScheduleHint::Group { kinds, size, pipeline: self.scanner.number()? })
    }

    /// Reads what stands between the brackets of `wait`.
    fn counters(&mut self) -> Result<Waits> {
        let mut wait = Waits::NONE;
        while self.scanner.peek() != ")" {
            if wait != Waits::NONE {
                self.scanner.expect(",")?;
            }
            let name = self.scanner.peek();
            let Some(counter) = Counter::by_short_name(name).map(|counter| &mut wait[counter]) else {
                let names = Counter::ALL.map(Counter::short_name);
                return Err(self.scanner.expected(format_args!("a counter ({})", commas(names))));
            };
            if counter.is_some() {
                return Err(self.scanner.error(format_args!("`{name}` is given twice")));
            }
            self.scanner.take();
            *counter = Some(self.scanner.number()?);
        }
        Ok(wait)
    }

    fn dpp8(&mut self) -> Result<Op> {
        let too_wide = self.scanner.expected("24 bits");
        let bits = self.scanner.number()?;
        Some(Dpp8::from_bits(bits, false)).filter(|dpp8| dpp8.to_bits() == bits).map(Op::Dpp8).ok_or(too_wide)
    }

    /// Reads what stands between the brackets of `dpp`.
    fn dpp(&mut self) -> Result<Op> {
        let unknown = self.scanner.expected("a DPP control");
        let control = DppControl::from_bits(self.scanner.number()?).ok_or(unknown)?;
        self.scanner.expect(",")?;
        let row_mask = self.scanner.number()?;
        self.scanner.expect(",")?;
        let bank_mask = self.scanner.number()?;
        self.scanner.expect(",")?;
        let bound_ctrl = self.scanner.read("0 or 1", |word| matches!(word, "0" | "1").then_some(word == "1"))?;
        let opcode = if self.scanner.eat(",") {
            self.scanner.read("an instruction", Opcode::from_name)?
        } else {
            Opcode::v_mov_b32
        };
        Ok(Op::Dpp(opcode, Dpp { control, row_mask, bank_mask, bound_ctrl, fetch_inactive: false }))
    }
}
