//! Prints the 16-bit immediates, by their parts where they have any, such as `vmcnt(0)`.

use std::fmt::{self, Formatter};

use super::Printer;
use crate::syntax;
use crate::{AluCounter, AluDelay, AluDependency, Format, Opcode, Type, Waitcnt};

impl Printer<'_> {
    pub(super) fn immediate(&self, bits: u64, ty: Type, f: &mut Formatter) -> fmt::Result {
        let generation = self.processor.generation;
        match self.inst.as_waitcnt(generation) {
            Some(wait) if wait != Waitcnt::NONE && u64::from(wait.to_bits(generation)) == bits => counters(wait, f),
            _ if self.inst.opcode == Opcode::s_waitcnt_depctr => alu_counters(bits as u16, f),
            _ if self.inst.opcode == Opcode::s_delay_alu => alu_delay(bits as u16, f),
            _ if ty == Type::Target || self.inst.opcode == Opcode::s_barrier_wait => write!(f, "{}", bits as i16),
            _ if self.inst.row().format == Format::Sopp && self.inst.opcode != Opcode::s_waitcnt => write!(f, "{bits}"),
            _ => write!(f, "{bits:#x}"),
        }
    }
}

fn counters(mut wait: Waitcnt, f: &mut Formatter) -> fmt::Result {
    let mut separator = "";
    for counter in &syntax::COUNTERS {
        if let Some(count) = (counter.field)(&mut wait) {
            write!(f, "{separator}{}({count})", counter.name)?;
            separator = " ";
        }
    }
    Ok(())
}

fn alu_counters(bits: u16, f: &mut Formatter) -> fmt::Result {
    if bits == AluCounter::NO_WAIT || bits & !AluCounter::NO_WAIT != 0 {
        return write!(f, "{bits:#x}");
    }
    let mut separator = "";
    for counter in AluCounter::ALL.iter().filter(|counter| counter.get(bits) < counter.limit) {
        write!(f, "{separator}{}({})", counter.name, counter.get(bits))?;
        separator = " ";
    }
    Ok(())
}

fn alu_delay(bits: u16, f: &mut Formatter) -> fmt::Result {
    let Some(delay) = AluDelay::from_bits(bits).filter(|_| bits != 0) else { return write!(f, "{bits}") };
    let dependency = |own| syntax::spelling(&AluDependency::ALL, own).filter(|_| own != AluDependency::None);
    let distance = (delay.distance != 0).then(|| AluDelay::DISTANCES[usize::from(delay.distance)]);
    let parts = [
        (syntax::DELAY_FIRST, dependency(delay.first)),
        (syntax::DELAY_DISTANCE, distance),
        (syntax::DELAY_SECOND, dependency(delay.second)),
    ];
    let mut separator = "";
    for (name, value) in parts.into_iter().filter_map(|(name, value)| Some((name, value?))) {
        write!(f, "{separator}{name}({value})")?;
        separator = " | ";
    }
    Ok(())
}
