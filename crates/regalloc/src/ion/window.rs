//! The part of a register file that one run of Ion is offered, and what Ion may do in it.

use regalloc2::{MachineEnv, PReg, PRegSet, RegClass};

use crate::index::RegNumber;
use crate::request::Request;

/// The only class in which all 64 registers are valid.
pub const CLASS: RegClass = RegClass::Float;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Operands may be anywhere, so Ion splits nothing. A value gets one register, or goes to the stack as a whole.
    Whole,
    /// Operands need registers, so Ion splits, evicts and spills.
    Split,
}

/// Adjacent registers, of which Ion tries the lower ones first.
#[derive(Clone, Copy)]
pub struct Window {
    first: RegNumber,
    preferred: u32,
    size: u32,
}

impl Window {
    pub const MOST_REGISTERS: u32 = 64;

    /// As many of the registers from `first` to below `limit` as a window holds.
    pub fn up_to(first: RegNumber, limit: u32) -> Self {
        let size = (limit - first.0).min(Self::MOST_REGISTERS);
        Self { first, preferred: size, size }
    }

    /// The registers that values need at their peak, and a few more for those that fit in no gap.
    pub fn for_demand(first: RegNumber, demand: u32) -> Self {
        let preferred = demand.clamp(1, Self::MOST_REGISTERS);
        let slack = 2 + preferred / 16;
        Self { first, preferred, size: (preferred + slack).min(Self::MOST_REGISTERS) }
    }

    pub fn is_empty(self) -> bool {
        self.size == 0
    }

    /// The register after its last.
    pub fn end(self) -> RegNumber {
        self.first + self.size
    }

    /// Nothing for a register outside it.
    #[inline]
    pub fn preg(self, number: RegNumber) -> Option<PReg> {
        let offset = number.0.checked_sub(self.first.0).filter(|&offset| offset < self.size)?;
        Some(PReg::new(offset as usize, CLASS))
    }

    #[inline]
    pub fn number(self, preg: PReg) -> RegNumber {
        self.first + preg.hw_enc() as u32
    }

    pub fn machine(self, request: &Request) -> MachineEnv {
        let saved = request.callee_saved.iter().filter_map(|&reg| self.preg(RegNumber::of(reg, request.file)?));
        let saved: PRegSet = saved.collect();
        let is_preferred = |preg: PReg| (preg.hw_enc() as u32) < self.preferred && !saved.contains(preg);
        let by_class = |preferred: bool| {
            let pregs = (0..self.size as usize).map(|offset| PReg::new(offset, CLASS));
            let mut sets = [PRegSet::empty(); 3];
            sets[CLASS as usize] = pregs.filter(|&preg| is_preferred(preg) == preferred).collect();
            sets
        };
        MachineEnv {
            preferred_regs_by_class: by_class(true),
            non_preferred_regs_by_class: by_class(false),
            scratch_by_class: [None; 3],
            fixed_stack_slots: Vec::new(),
        }
    }
}
