//! The text of dumps and of the checker's messages.

use std::fmt::{self, Display};

use crate::{Arg, Condition, File, Function, Inst, Op, Terminator, Var};

impl Display for Var {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let prefix = match self.file() {
            File::Scalar => "%s",
            File::Vector => "%v",
            File::Slot => "%slot",
        };
        write!(f, "{prefix}{}", self.index())
    }
}

fn joined<T: Display>(items: impl Iterator<Item = T> + Clone) -> impl Display {
    fmt::from_fn(move |f| {
        items.clone().enumerate().try_for_each(|(i, item)| write!(f, "{}{item}", if i == 0 { "" } else { ", " }))
    })
}

impl Function {
    pub fn display_arg(&self, arg: Arg) -> impl Display {
        fmt::from_fn(move |f| match arg {
            Arg::Off => f.write_str("off"),
            Arg::Var(var) => var.fmt(f),
            Arg::Pair(_) | Arg::Tuple { .. } => write!(f, "[{}]", joined(self.vars(&arg).iter())),
            Arg::Reg(reg) => reg.fmt(f),
            Arg::Slot(slot) => write!(f, "slot{slot}"),
            Arg::Const(low, high) => write!(f, "{:#x}", u64::from(high) << 32 | u64::from(low)),
            Arg::Symbol(symbol) => write!(f, "symbol{}{:+}", symbol.symbol, symbol.addend),
        })
    }

    pub fn display_inst(&self, inst: &Inst) -> impl Display {
        fmt::from_fn(move |f| {
            let name = match inst.op {
                Op::Machine(opcode) => opcode.name(),
                Op::Dpp(_) => "dpp",
                Op::ReadIndexed { .. } => "read_indexed",
                Op::WriteIndexed { .. } => "write_indexed",
                Op::WithM0(opcode) => opcode.name(),
                Op::EnterWholeWave => "enter_whole_wave",
                Op::LeaveWholeWave => "leave_whole_wave",
                Op::Address => "address",
                Op::Fence => "fence",
                Op::Move => "move",
                Op::Swap => "swap",
            };
            let args = inst.args.iter().filter(|&&arg| arg != Arg::Off).map(|&arg| self.display_arg(arg));
            write!(f, "{name} {}", joined(args))?;
            let mods = inst.mods;
            [("offset", mods.offset), ("neg", mods.neg.into()), ("abs", mods.abs.into()), ("glc", mods.glc.into())]
                .iter()
                .filter(|(_, value)| *value != 0)
                .try_for_each(|(name, value)| write!(f, " {name}:{value}"))
        })
    }
}

impl Display for Function {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (block, data) in &self.blocks {
            writeln!(f, "{block}({}):", joined(data.params.iter()))?;
            data.insts.iter().try_for_each(|inst| writeln!(f, "  {}", self.display_inst(inst)))?;
            let args = joined(data.args.iter().map(|&arg| self.display_arg(arg)));
            match data.terminator {
                Terminator::Jump(to) => writeln!(f, "  jump {to}({args})")?,
                Terminator::Exit => writeln!(f, "  exit({args})")?,
                Terminator::Branch { condition, taken, otherwise } => {
                    match condition {
                        Condition::Scc => f.write_str("  branch scc")?,
                        Condition::NoLanes => f.write_str("  branch execz")?,
                        Condition::Lanes { mask, .. } => write!(f, "  branch {}", self.display_arg(mask))?,
                    }
                    writeln!(f, ", {taken}, {otherwise}")?;
                }
            }
        }
        Ok(())
    }
}
