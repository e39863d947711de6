//! What an instruction demands of the register allocator.

use wavelift_isa::Reg;

use crate::fixed::FixedRegisters;
use crate::function::Function;
use crate::inst::Inst;

/// Where an operand's registers may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constraint {
    /// Anywhere in its class, at the alignment that the processor asks of such a tuple.
    Any,
    /// From this register on.
    Fixed(Reg),
    /// A result in the registers of the source with this index.
    Tied(usize),
    /// A result that is written before the sources are read, and so shares no register with them.
    EarlyClobber,
}

impl Function {
    /// The constraint on the operand of an instruction with this index.
    pub fn constraint(&self, inst: &Inst, operand: usize) -> Constraint {
        match self.fixed_registers(inst).and_then(|fixed| fixed.operands[operand]) {
            Some(reg) => Constraint::Fixed(reg),
            None if inst.is_tied && operand == 0 => Constraint::Tied(Inst::TIED),
            None if inst.clobbers_early && operand < inst.result_count.into() => Constraint::EarlyClobber,
            None => Constraint::Any,
        }
    }

    /// False if no instruction has a fixed operand or a clobber, which saves a search.
    pub fn may_have_fixed_registers(&self) -> bool {
        !self.fixed.is_empty()
    }

    #[inline]
    pub fn fixed_registers(&self, inst: &Inst) -> Option<&FixedRegisters> {
        inst.fixed.expand().map(|id| &self.fixed[id])
    }

    /// The physical registers that it names, in rising order.
    pub fn physical_registers(&self) -> impl Iterator<Item = Reg> + use<> {
        let mut named = [None; Reg::COUNT];
        let mut note = |reg: Reg| {
            // Only a text that fails verification names one beyond the last.
            if let Some(entry) = named.get_mut(reg.index()) {
                *entry = Some(reg);
            }
        };
        for inst in self.blocks.values().flat_map(|data| &data.insts) {
            inst.visit_physical_registers(self.wave_size, |range| range.regs().for_each(&mut note));
            if let Some(fixed) = self.fixed_registers(inst).filter(|_| !self.texts.is_empty() && inst.writes_clobbers())
            {
                fixed.clobbers.iter().flat_map(|range| range.regs()).for_each(&mut note);
            }
        }
        self.inputs.iter().chain(&self.outputs).copied().for_each(note);
        named.into_iter().flatten()
    }

    /// The highest physical register that the function names, plus one, among those to which `number` gives one.
    pub fn physical_extent(&self, number: fn(Reg) -> Option<u16>) -> u16 {
        self.physical_registers().filter_map(number).map(|number| number + 1).max().unwrap_or(0)
    }

    /// The VGPRs from this number on that no instruction clobbers. Blank assembly overwrites none.
    pub fn unclobbered_vgprs(&self, first: u16) -> impl Iterator<Item = Reg> + use<> {
        let mut is_clobbered = [false; Reg::VGPRS as usize];
        let insts = self.blocks.values().filter(|_| self.may_have_fixed_registers()).flat_map(|data| &data.insts);
        let fixed = insts.filter(|inst| !inst.is_blank()).filter_map(|inst| self.fixed_registers(inst));
        let clobbers = fixed.flat_map(|fixed| &fixed.clobbers).flat_map(|range| range.regs());
        for number in clobbers.filter_map(Reg::as_vgpr) {
            is_clobbered[usize::from(number)] = true;
        }
        (first..Reg::VGPRS).filter(move |&number| !is_clobbered[usize::from(number)]).map(Reg::vgpr)
    }

    /// The instruction with these fixed operands and clobbers.
    pub fn with_fixed_registers(&mut self, inst: Inst, fixed: FixedRegisters) -> Inst {
        let id = (fixed != FixedRegisters::default()).then(|| self.fixed.push(fixed));
        Inst { fixed: id.into(), ..inst }
    }
}
