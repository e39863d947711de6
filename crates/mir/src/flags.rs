//! The liveness of SCC, VCC and M0, which instructions name outright. None of them is live across blocks.

use wavelift_isa::{Implicit, Reg};

use crate::block::{Condition, Terminator};
use crate::inst::Inst;
use crate::operand::Arg;

const M0: Arg = Arg::Reg(Reg::M0);

/// Which of SCC, VCC and M0 are live at a point in a block.
#[derive(Clone, Copy)]
pub struct LiveFlags {
    scc: bool,
    vcc: bool,
    m0: bool,
}

impl LiveFlags {
    pub fn before(terminator: Terminator) -> Self {
        Self { scc: matches!(terminator, Terminator::Branch { condition: Condition::Scc, .. }), vcc: false, m0: false }
    }

    /// Goes from after an instruction to before it.
    #[inline]
    pub fn step_back(&mut self, inst: &Inst) {
        self.scc = self.scc && !inst.writes_scc() || inst.reads_implicitly(Implicit::SCC);
        self.vcc = self.vcc && !inst.results().contains(&Arg::VCC) || inst.reads_implicitly(Implicit::VCC);
        self.m0 = self.m0 && !inst.results().contains(&M0);
        for source in inst.sources() {
            if let &Arg::Reg(reg) = source {
                self.vcc |= reg == Reg::VCC;
                self.m0 |= reg == Reg::M0;
            }
        }
    }

    #[inline]
    pub fn any(self) -> bool {
        self.scc || self.vcc || self.m0
    }

    /// Whether an instruction writes one of the live registers.
    #[inline]
    pub fn come_from(self, inst: &Inst) -> bool {
        self.scc && inst.writes_scc()
            || self.vcc && inst.results().contains(&Arg::VCC)
            || self.m0 && inst.results().contains(&M0)
    }
}
