//! Writes a function's body. It also prints code that the verifier would refuse, for the messages that say so.

use std::fmt::{self, Display, Formatter};

use wavelift_abi::ScheduleHint;
use wavelift_cfg::Block;
use wavelift_isa::{Dpp, Opcode, Reg};
use wavelift_text::{Quoted, commas};

use super::attributes;
use super::spelling::{ARGUMENT_FILES, CLASSES, INPUTS, PSEUDO_OPS, RELOCATIONS, WAVE_SIZES, op_name};
use crate::block::{Condition, Terminator};
use crate::function::{Function, Preload};
use crate::inst::{Inst, Op};
use crate::operand::Arg;
use crate::register::{VReg, Var};

/// The constants up to this are written in decimal.
const MOST_DECIMAL: u64 = 4096;

/// The name without the width, as a use has it.
impl Display for VReg {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "%{}{}", CLASSES.word(self.class), self.first.index())
    }
}

impl Function {
    /// The statements before the blocks, and then the blocks.
    pub fn display(&self) -> impl Display {
        fmt::from_fn(move |f| {
            self.write_interface(f)?;
            for (block, data) in &self.blocks {
                self.write_label(f, block)?;
                for inst in &data.insts {
                    writeln!(f, "  {}", self.display_inst(inst))?;
                }
                writeln!(f, "  {}", self.display_terminator(block))?;
            }
            Ok(())
        })
    }

    /// An operand as it is written among the sources.
    pub fn display_arg(&self, arg: Arg) -> impl Display {
        fmt::from_fn(move |f| match arg {
            Arg::Off => f.write_str("off"),
            Arg::Var(_) | Arg::Pair(_) | Arg::Tuple { .. } => match self.display_dwords(self.vars(&arg))[..] {
                [ref only] => f.write_str(only),
                ref parts => write!(f, "[{}]", commas(parts)),
            },
            Arg::Reg(reg) => reg.fmt(f),
            Arg::Slot(slot) => write!(f, "slot{slot}"),
            Arg::Const(low, high) => match u64::from(high) << 32 | u64::from(low) {
                small @ ..=MOST_DECIMAL => small.fmt(f),
                bits => write!(f, "{bits:#x}"),
            },
            Arg::Symbol(symbol) => {
                write!(f, "symbol({}, {}, {})", symbol.symbol, RELOCATIONS.word(symbol.kind), symbol.addend)
            }
        })
    }

    pub fn display_inst(&self, inst: &Inst) -> impl Display {
        fmt::from_fn(move |f| {
            let fixed = self.fixed_registers(inst);
            let operand = |index: usize| {
                let arg = inst.args[index];
                let is_result = index < inst.result_count.into();
                let name = if is_result { self.definition(arg) } else { self.display_arg(arg).to_string() };
                with_register(name, fixed.and_then(|fixed| fixed.operands[index]))
            };
            let results = 0..usize::from(inst.result_count);
            if !results.is_empty() {
                write!(f, "{} = ", commas(results.clone().map(&operand)))?;
            }
            write_op(f, self, inst.op)?;
            // Sources that are `off` are left out at the end.
            let last_given = inst.untied_args().iter().rposition(|&arg| arg != Arg::Off);
            if let Some(last) = last_given.filter(|&last| last >= results.end) {
                write!(f, " {}", commas((results.end..=last).map(&operand)))?;
            }
            if inst.is_tied {
                write!(f, " tied {}", operand(Inst::TIED))?;
            }
            if let Some(fixed) = fixed.filter(|fixed| !fixed.clobbers.is_empty()) {
                let ranges = fixed.clobbers.iter().map(|range| with_width(range.first, range.dwords));
                write!(f, " clobbers({})", commas(ranges))?;
            }
            attributes::write(f, *inst)
        })
    }

    pub fn display_terminator(&self, block: Block) -> impl Display {
        let data = &self.blocks[block];
        fmt::from_fn(move |f| {
            let args = commas(data.args.iter().map(|&arg| self.display_arg(arg).to_string()));
            let args = if data.args.is_empty() { String::new() } else { format!("({args})") };
            match data.terminator {
                Terminator::Jump(to) => write!(f, "jump {to}{args}"),
                Terminator::Exit => write!(f, "exit{args}"),
                Terminator::Branch { condition, taken, otherwise } => {
                    f.write_str("branch ")?;
                    match condition {
                        Condition::Scc => f.write_str("scc")?,
                        Condition::NoLanes => f.write_str("execz")?,
                        Condition::Lanes { mask, is_exact: true } => write!(f, "exact {}", self.display_arg(mask))?,
                        Condition::Lanes { mask, is_exact: false } => self.display_arg(mask).fmt(f)?,
                    }
                    write!(f, ", {taken}, {otherwise}")
                }
            }
        })
    }

    fn write_interface(&self, f: &mut Formatter) -> fmt::Result {
        writeln!(f, "  wave-size {}", WAVE_SIZES.word(self.wave_size))?;
        let is_preloaded = |input| self.preloads.iter().any(|(preload, _)| *preload == Preload::Input(input));
        for input in self.enabled_inputs.iter().filter(|&input| !is_preloaded(input)) {
            writeln!(f, "  enable {}", INPUTS.word(input))?;
        }
        for (preload, vars) in &self.preloads {
            write!(f, "  preload {} = ", commas(self.definitions(vars, &[])))?;
            match *preload {
                Preload::Input(input) => writeln!(f, "{}", INPUTS.word(input))?,
                Preload::Argument { file, index } => writeln!(f, "{} {index}", ARGUMENT_FILES.word(file))?,
            }
        }
        if let Some(words) = self.scratch_descriptor {
            writeln!(f, "  scratch-descriptor({})", commas(self.definitions(&words, &[])))?;
        }
        if let Some(words) = self.addr64_descriptor {
            writeln!(f, "  addr64-descriptor({})", commas(self.definitions(&words, &[])))?;
        }
        if !self.outputs.is_empty() {
            writeln!(f, "  outputs({})", commas(&self.outputs))?;
        }
        if let Some(pair) = self.returns_through {
            writeln!(f, "  returns-through {pair}")?;
        }
        Ok(())
    }

    fn write_label(&self, f: &mut Formatter, block: Block) -> fmt::Result {
        let data = &self.blocks[block];
        write!(f, "{block}")?;
        if !data.params.is_empty() {
            let arrivals = if block == Block::ENTRY { &self.inputs[..] } else { &[] };
            write!(f, "({})", commas(self.definitions(&data.params, arrivals)))?;
        }
        writeln!(f, "{}:", if data.is_divergent_loop { " divergent-loop" } else { "" })
    }

    /// The register that these dwords start with, if they hold all of it.
    fn leading_vreg(&self, vars: &[Var]) -> Option<VReg> {
        let vreg = self.vreg_of(vars[0]);
        vars.iter().copied().take(vreg.dwords.into()).eq(vreg.vars()).then_some(vreg)
    }

    /// A name for each whole register among the dwords, and for each other dword.
    fn display_dwords(&self, mut vars: &[Var]) -> Vec<String> {
        let mut names = Vec::new();
        while let Some(&var) = vars.first() {
            let vreg = self.vreg_of(var);
            if self.leading_vreg(vars).is_some() {
                names.push(vreg.to_string());
                vars = &vars[vreg.dwords.into()..];
            } else {
                names.push(format!("{vreg}.{}", var.index() - vreg.first.index()));
                vars = &vars[1..];
            }
        }
        names
    }

    /// The definition of each register that starts among these dwords. `arrivals` may have a register for each dword.
    fn definitions(&self, vars: &[Var], arrivals: &[Reg]) -> Vec<String> {
        let mut names = Vec::new();
        for (index, &var) in vars.iter().enumerate() {
            let vreg = self.vreg_of(var);
            if vreg.first == var {
                names.push(with_register(with_width(vreg, vreg.dwords), arrivals.get(index).copied()));
            }
        }
        names
    }

    /// An operand as it is written among the results.
    fn definition(&self, result: Arg) -> String {
        let vars = self.vars(&result);
        match vars.first().and_then(|_| self.leading_vreg(vars)) {
            Some(vreg) if vars.len() == vreg.dwords.into() => with_width(vreg, vreg.dwords),
            _ => self.display_arg(result).to_string(),
        }
    }
}

fn with_width(name: impl Display, dwords: u8) -> String {
    if dwords == 1 { name.to_string() } else { format!("{name}:{dwords}") }
}

fn with_register(name: String, register: Option<Reg>) -> String {
    match register {
        Some(register) => format!("{name} in {register}"),
        None => name,
    }
}

fn write_op(f: &mut Formatter, function: &Function, op: Op) -> fmt::Result {
    match op {
        Op::Assembly(assembly) => {
            write!(f, "{}({}, {})", op_name(op), Quoted(&function.texts[assembly.text]), commas(assembly.dwords))
        }
        Op::Machine(opcode) => f.write_str(opcode.name()),
        Op::SwapRows(opcode) => write!(f, "swap_rows({})", opcode.name()),
        Op::Dpp8(dpp8) => write!(f, "dpp8({:#x})", dpp8.to_bits()),
        Op::WithM0(opcode) => write!(f, "with_m0({})", opcode.name()),
        Op::ReadIndexed { dwords } => write!(f, "read_indexed({dwords})"),
        Op::WriteIndexed { dwords } => write!(f, "write_indexed({dwords})"),
        Op::Dpp(opcode, Dpp { control, row_mask, bank_mask, bound_ctrl, .. }) => {
            let control = control.to_bits().unwrap_or(u16::MAX);
            write!(f, "dpp({control:#x}, {row_mask:#x}, {bank_mask:#x}, {}", u8::from(bound_ctrl))?;
            if opcode == Opcode::v_mov_b32 { f.write_str(")") } else { write!(f, ", {})", opcode.name()) }
        }
        Op::Wait(wait) => {
            write!(
                f,
                "wait({})",
                commas(wait.iter().map(|(counter, count)| format!("{} {count}", counter.short_name())))
            )
        }
        Op::Hint(ScheduleHint::Barrier(kinds)) => write!(f, "schedule_barrier({:#x})", kinds.0),
        Op::Hint(ScheduleHint::Group { kinds, size, pipeline }) => {
            write!(f, "schedule_group({:#x}, {size}, {pipeline})", kinds.0)
        }
        Op::Hint(ScheduleHint::Interleave(strategy)) => write!(f, "interleave({strategy})"),
        _ => f.write_str(PSEUDO_OPS.word(op)),
    }
}
