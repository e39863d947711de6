//! The text of dumps.

use std::fmt::{self, Display};

use cranelift_entity::EntityRef;

use super::{Edge, Function, Op, Terminator, Value, Variance};

impl Function {
    /// A constant shows its bits. Any other value shows as scalar, uniform or divergent.
    fn display_values(&self, values: impl Iterator<Item = Value>) -> String {
        let name = |value: Value| match (value, self.as_constant(value), self.facts(value).variance) {
            (Value::FALSE | Value::TRUE, ..) => (value == Value::TRUE).to_string(),
            (_, Some(bits), _) => format!("{bits:#x}"),
            (_, _, Variance::Scalar) => format!("%s{}", value.index()),
            (_, _, Variance::Uniform) => format!("%u{}", value.index()),
            (_, _, Variance::Divergent) => format!("%d{}", value.index()),
        };
        values.map(name).collect::<Vec<_>>().join(", ")
    }
}

impl Display for Op {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Machine(opcode) => f.write_str(opcode.name())?,
            Self::Load(_) => f.write_str("Load")?,
            Self::Store(_) => f.write_str("Store")?,
            Self::Atomic(_, operation) => write!(f, "Atomic({operation:?})")?,
            _ => write!(f, "{self:?}")?,
        }
        let Some(access) = self.access() else { return Ok(()) };
        write!(f, " {:?} {:?} bytes:{} offset:{}", access.space, access.stability, access.bytes, access.offset)
    }
}

impl Display for Function {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let list = |values: &[Value]| self.display_values(values.iter().copied());
        let edge = |edge: &Edge| format!("{}({})", edge.to, list(&edge.args));
        for (block, data) in &self.blocks {
            writeln!(f, "{block}({}):", list(&data.params))?;
            for &inst in &data.insts {
                let results = self.display_values(self.insts[inst].results());
                let equals = if results.is_empty() { "" } else { " = " };
                writeln!(f, "  {results}{equals}{} {}", self.insts[inst].op, list(self.args(inst)))?;
            }
            let operands = list(data.terminator.operands());
            match &data.terminator {
                Terminator::Jump(to) => writeln!(f, "  jump {}", edge(to))?,
                Terminator::Branch(_, [a, b]) => writeln!(f, "  branch {operands}, {}, {}", edge(a), edge(b))?,
                Terminator::Return(_) => writeln!(f, "  return {operands}")?,
            }
        }
        Ok(())
    }
}
