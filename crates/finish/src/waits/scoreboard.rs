//! Follows the wait counters through one block.
//!
//! Accesses on a counter are numbered as they issue, and each register remembers the last one that made it busy.
//! The numbers run on from block to block, so that entering a block need not clear the table.

use wavelift_isa::{Access, Feature, Field, Flow, Format, Inst, Opcode, Processor, Reg, RegRange, Waitcnt};

use super::pending::{Busy, COUNTERS, EXP, Facts, LGKM, Pending, VM};

/// Waits for both.
pub(super) fn stricter(a: Waitcnt, b: Waitcnt) -> Waitcnt {
    let least = |a: Option<u8>, b: Option<u8>| a.zip(b).map(|(a, b)| a.min(b)).or(a).or(b);
    Waitcnt { vm: least(a.vm, b.vm), exp: least(a.exp, b.exp), lgkm: least(a.lgkm, b.lgkm) }
}

/// The facts that make each counter's accesses finish in any order, and that waiting for zero ends.
const DISORDER: [Facts; COUNTERS] =
    [Facts::FLAT_ON_VM, Facts::NONE, Facts::FLAT_ON_LGKM.and(Facts::SCALAR).and(Facts::SCALAR_MAY_BE_OVERWRITTEN)];

pub(super) struct Scoreboard {
    processor: &'static Processor,
    limits: [u8; COUNTERS],
    /// For each counter, the number of the last access issued, and of the last known to be complete.
    issued: [u32; COUNTERS],
    complete: [u32; COUNTERS],
    last_access: [[u32; COUNTERS]; Reg::COUNT],
    /// The counters and registers that have been busy in this block, perhaps with repeats.
    touched: Vec<(u8, u16)>,
    facts: Facts,
    /// Whether any scalar load so far went to a register, such as VCC, that instructions use implicitly.
    loads_special: bool,
}

impl Scoreboard {
    pub fn new(processor: &'static Processor) -> Self {
        Self {
            processor,
            limits: Waitcnt::limits(processor.generation),
            issued: [0; COUNTERS],
            complete: [0; COUNTERS],
            last_access: [[0; COUNTERS]; Reg::COUNT],
            touched: Vec::new(),
            facts: Facts::NONE,
            loads_special: false,
        }
    }

    pub fn enter(&mut self, pending: &Pending) {
        self.facts = pending.facts;
        for counter in 0..COUNTERS {
            self.complete[counter] = self.issued[counter];
            self.issued[counter] += u32::from(pending.outstanding[counter]);
        }
        self.touched.clear();
        for &Busy { counter, register, later } in &pending.busy {
            self.last_access[usize::from(register)][usize::from(counter)] =
                self.issued[usize::from(counter)] - u32::from(later);
            self.touched.push((counter, register));
        }
    }

    pub fn leave(&self) -> Pending {
        let still_busy = |&(counter, register): &(u8, u16)| {
            let access = self.last_access[usize::from(register)][usize::from(counter)];
            Some(Busy { counter, register, later: self.issued_since(counter.into(), access)? })
        };
        let mut busy: Vec<Busy> = self.touched.iter().filter_map(still_busy).collect();
        busy.sort_unstable();
        busy.dedup();
        let outstanding = std::array::from_fn(|counter| self.outstanding(counter).min(u8::MAX.into()) as u8);
        Pending { outstanding, facts: self.facts, busy }
    }

    pub fn is_idle(&self) -> bool {
        self.issued == self.complete
    }

    fn outstanding(&self, counter: usize) -> u32 {
        self.issued[counter] - self.complete[counter]
    }

    /// The accesses since this one, up to the highest count that can be waited for. `None` if it is complete.
    fn issued_since(&self, counter: usize, access: u32) -> Option<u8> {
        let since = || (self.issued[counter] - access).min(u32::from(self.limits[counter]) - 1) as u8;
        (access > self.complete[counter]).then(since)
    }

    fn is_in_order(&self, counter: usize) -> bool {
        counter != EXP && !self.facts.any_of(DISORDER[counter])
    }

    /// The wait that must come before an instruction.
    pub fn needed_by(&self, inst: &Inst) -> Waitcnt {
        let row = inst.row();
        let drains = inst.opcode == Opcode::s_barrier && self.processor.has(Feature::BarrierNeedsWait);
        if drains || matches!(row.flow, Flow::Call | Flow::IndirectJump) {
            return Waitcnt::ALL;
        }
        let is_vmem_write = row.format.is_vmem() && inst.writes_memory();
        let overtakes = is_vmem_write && self.facts.any_of(Facts::SCALAR_MAY_BE_OVERWRITTEN);
        let corrupts = tests_vccz(inst) && self.scalar_load_corrupts_vccz();
        let wait = if self.may_use_busy_register(inst) { self.needed_by_registers(inst) } else { Waitcnt::NONE };
        if overtakes || corrupts { Waitcnt { lgkm: Some(0), ..wait } } else { wait }
    }

    /// A quick test that rules out most instructions.
    fn may_use_busy_register(&self, inst: &Inst) -> bool {
        let is_busy = |index: usize| {
            let accesses = self.last_access[index % Reg::COUNT];
            (0..COUNTERS).fold(false, |busy, counter| busy | (accesses[counter] > self.complete[counter]))
        };
        let mut operands = inst.row().operands().iter().zip(&inst.operands);
        self.loads_special
            || inst.mods.reach != [0; 2]
            || operands
                .any(|(info, operand)| operand.reg().is_some_and(|reg| reg.tuple(info.dwords).indices().any(is_busy)))
    }

    fn needed_by_registers(&self, inst: &Inst) -> Waitcnt {
        let mut newest = [0; COUNTERS];
        let mut depend = |range: RegRange, exempt: Option<usize>| {
            for accesses in self.last_access.get(range.indices()).unwrap_or_default() {
                for counter in (0..COUNTERS).filter(|&counter| Some(counter) != exempt) {
                    newest[counter] = newest[counter].max(accesses[counter]);
                }
            }
        };
        // A store's data may be read again at once.
        inst.reads(self.processor).for_each(|range| depend(range, Some(EXP)));
        let queue = self.in_order_queue(inst);
        inst.writes().for_each(|range| depend(range, queue));

        let [vm, exp, lgkm] = std::array::from_fn(|counter| {
            self.issued_since(counter, newest[counter]).map(|since| if self.is_in_order(counter) { since } else { 0 })
        });
        Waitcnt { vm, exp, lgkm }
    }

    /// The counter on which a load lands after every earlier load into VGPRs, so that it may overwrite their results.
    fn in_order_queue(&self, inst: &Inst) -> Option<usize> {
        let (counter, disorder) = match inst.row().format {
            Format::Ds => (LGKM, Facts::FLAT_ON_LGKM),
            format if format.is_vmem() && !is_generic(inst) => (VM, Facts::FLAT_ON_VM),
            _ => return None,
        };
        (!self.facts.any_of(disorder)).then_some(counter)
    }

    fn scalar_load_corrupts_vccz(&self) -> bool {
        self.processor.has(Feature::ScalarLoadCorruptsVccz) && self.facts.any_of(Facts::SCALAR)
    }

    pub fn tests_stale_vccz(&self, inst: &Inst) -> bool {
        self.facts.any_of(Facts::STALE_VCCZ) && tests_vccz(inst)
    }

    /// Applies a wait, and returns the part of it that is not already met, if any.
    pub fn wait(&mut self, wait: Waitcnt) -> Option<Waitcnt> {
        let wait = Waitcnt {
            vm: wait.vm.and_then(|count| self.wait_on(VM, count)),
            exp: wait.exp.and_then(|count| self.wait_on(EXP, count)),
            lgkm: wait.lgkm.and_then(|count| self.wait_on(LGKM, count)),
        };
        (wait != Waitcnt::NONE).then_some(wait)
    }

    fn wait_on(&mut self, counter: usize, count: u8) -> Option<u8> {
        if self.outstanding(counter) <= count.into() {
            return None;
        }
        if count == 0 {
            self.facts = self.facts.without(DISORDER[counter]);
        }
        if count == 0 || self.is_in_order(counter) {
            self.complete[counter] = self.issued[counter] - u32::from(count);
        }
        Some(count)
    }

    /// Records what an instruction leaves pending.
    pub fn issue(&mut self, inst: &Inst) {
        let format = inst.row().format;
        if format == Format::Smem || matches!(inst.opcode, Opcode::s_sendmsg | Opcode::s_sendmsghalt) {
            self.count(LGKM, inst.writes());
            self.loads_special |= inst.writes().any(|range| range.first.as_sgpr().is_none());
            self.note(Facts::SCALAR, true);
            self.note(Facts::SCALAR_MAY_BE_OVERWRITTEN, inst.mods.may_be_overwritten);
            self.note(Facts::STALE_VCCZ, self.scalar_load_corrupts_vccz());
        } else if format == Format::Ds {
            self.count(LGKM, inst.writes());
        } else if inst.opcode == Opcode::buffer_wbl2 || format.is_vmem() && inst.access() != Some(Access::CacheControl)
        {
            self.count(VM, inst.writes());
            if is_generic(inst) {
                self.count(LGKM, inst.writes());
                self.note(Facts::FLAT_ON_VM.and(Facts::FLAT_ON_LGKM), true);
            }
            if inst.writes_memory() && self.processor.has(Feature::StoreHoldsData) {
                self.count(EXP, inst.range_of(Field::Data0).into_iter());
            }
        }
        self.follow_vccz(inst);
    }

    /// Only an ALU write of the whole of VCC is sure to update VCCZ.
    fn follow_vccz(&mut self, inst: &Inst) {
        if !inst.operands[..2].iter().any(|operand| matches!(operand.reg(), Some(Reg::VCC | Reg::VCC_HI))) {
            return;
        }
        for range in inst.writes().filter(|range| range.overlaps(Reg::VCC.tuple(2))) {
            let is_stale = range.dwords == 1 || inst.row().format == Format::Smem || self.scalar_load_corrupts_vccz();
            self.facts = self.facts.without(Facts::STALE_VCCZ);
            self.note(Facts::STALE_VCCZ, is_stale);
        }
    }

    fn note(&mut self, facts: Facts, hold: bool) {
        if hold {
            self.facts = self.facts.and(facts);
        }
    }

    fn count(&mut self, counter: usize, busy: impl Iterator<Item = RegRange>) {
        self.issued[counter] += 1;
        for register in busy.flat_map(RegRange::indices).filter(|&register| register < Reg::COUNT) {
            self.last_access[register][counter] = self.issued[counter];
            self.touched.push((counter as u8, register as u16));
        }
    }
}

/// Whether this is a flat access that may go to LDS.
fn is_generic(inst: &Inst) -> bool {
    inst.row().format == Format::Flat && !inst.mods.known_global
}

fn tests_vccz(inst: &Inst) -> bool {
    matches!(inst.opcode, Opcode::s_cbranch_vccz | Opcode::s_cbranch_vccnz)
}
