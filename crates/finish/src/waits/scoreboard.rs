//! Follows the wait counters through one block.
//!
//! Accesses on a counter are numbered as they issue, and each register remembers the last one that made it busy.
//! The numbers run on from block to block, so that entering a block need not clear the table.

use wavelift_isa::{Access, Feature, Field, Flow, Format, Inst, Opcode, Processor, Reg, RegRange, WaitFields, Waitcnt};

use super::counters::{Counter, PerCounter, stricter};
use super::pending::{BusyRegister, Flags, Pending, RegisterOnCounter};
use crate::code::Machine;

/// Counts the accesses on one counter from 1, in the order in which they issue.
type AccessNumber = u32;

/// A message counts on `lgkmcnt`, though its format does not.
pub fn sends_message(inst: &Inst) -> bool {
    matches!(inst.opcode, Opcode::s_sendmsg | Opcode::s_sendmsghalt)
}

/// Stands for the contents of LDS among the busy registers. No access can write this one.
const LDS: Reg = Reg::SHARED_BASE;

pub struct Scoreboard {
    processor: &'static Processor,
    /// The registers that VCC takes.
    vcc: RegRange,
    /// The highest count that can be waited for.
    max_count: PerCounter<u8>,
    last_issued: PerCounter<AccessNumber>,
    /// This access and all before it are known to be complete.
    last_complete: PerCounter<AccessNumber>,
    /// By [`Reg::index`], the last access that made each register busy.
    last_access: [PerCounter<AccessNumber>; Reg::COUNT],
    /// The registers that have been busy in this block, perhaps with repeats.
    touched: Vec<RegisterOnCounter>,
    flags: Flags,
    /// Whether any scalar load so far went to a register, such as VCC, that instructions use implicitly.
    has_loaded_special_register: bool,
    /// Whether any load so far has made [`LDS`] busy.
    has_loaded_into_lds: bool,
}

impl Scoreboard {
    pub fn new(machine: Machine) -> Self {
        // A field at its limit stands for no wait.
        let limits = WaitFields::limits(machine.processor.generation);
        let max_count = PerCounter::from_fn(|counter| match counter {
            Counter::Vm => limits.vm - 1,
            Counter::Exp => limits.exp - 1,
            Counter::Lgkm => limits.lgkm - 1,
        });
        Self {
            processor: machine.processor,
            vcc: Reg::VCC.tuple(machine.wave_size.mask_dwords()),
            max_count,
            last_issued: PerCounter::default(),
            last_complete: PerCounter::default(),
            last_access: [PerCounter::default(); Reg::COUNT],
            touched: Vec::new(),
            flags: Flags::NONE,
            has_loaded_special_register: false,
            has_loaded_into_lds: false,
        }
    }

    pub fn enter_block(&mut self, pending: &Pending) {
        self.flags = pending.flags;
        self.last_complete = self.last_issued;
        for counter in Counter::ALL {
            self.last_issued[counter] += u32::from(pending.outstanding[counter]);
        }
        self.touched.clear();
        for &BusyRegister { key, issued_since } in &pending.busy {
            let access = self.last_issued[key.counter] - u32::from(issued_since);
            self.last_access[usize::from(key.register)][key.counter] = access;
            self.touched.push(key);
        }
    }

    pub fn leave_block(&self) -> Pending {
        let still_busy = |&key: &RegisterOnCounter| {
            let access = self.last_access[usize::from(key.register)][key.counter];
            Some(BusyRegister { key, issued_since: self.issued_since(key.counter, access)? })
        };
        let mut busy: Vec<BusyRegister> = self.touched.iter().filter_map(still_busy).collect();
        busy.sort_unstable();
        busy.dedup();
        let outstanding = PerCounter::from_fn(|counter| u8::try_from(self.outstanding(counter)).unwrap_or(u8::MAX));
        Pending { outstanding, flags: self.flags, busy }
    }

    /// Whether nothing is outstanding.
    pub fn is_idle(&self) -> bool {
        self.last_issued == self.last_complete
    }

    fn outstanding(&self, counter: Counter) -> u32 {
        self.last_issued[counter] - self.last_complete[counter]
    }

    /// The accesses since this one, up to the highest count that can be waited for. `None` if it is complete.
    fn issued_since(&self, counter: Counter, access: AccessNumber) -> Option<u8> {
        if access <= self.last_complete[counter] {
            return None;
        }
        let since = self.last_issued[counter] - access;
        Some(since.min(self.max_count[counter].into()) as u8)
    }

    /// Whether the outstanding accesses finish in the order in which they were issued.
    fn is_in_order(&self, counter: Counter) -> bool {
        counter != Counter::Exp && !self.flags.intersects(out_of_order_flags(counter))
    }

    /// The count at which an access is sure to be complete. `None` if it is already.
    fn count_for(&self, counter: Counter, access: AccessNumber) -> Option<u8> {
        let since = self.issued_since(counter, access)?;
        Some(if self.is_in_order(counter) { since } else { 0 })
    }

    /// The wait that must come before an instruction.
    pub fn needed_by(&self, inst: &Inst) -> Waitcnt {
        let row = inst.row();
        let is_draining_barrier = inst.opcode == Opcode::s_barrier && self.processor.has(Feature::BarrierNeedsWait);
        if is_draining_barrier || matches!(row.flow, Flow::Call | Flow::IndirectJump) {
            return Waitcnt::ALL;
        }
        let mut wait = if self.may_use_busy_register(inst) { self.needed_by_registers(inst) } else { Waitcnt::NONE };
        if self.has_loaded_into_lds && may_expose_lds(inst) {
            let vm = self.count_for(Counter::Vm, self.last_access[LDS.index()][Counter::Vm]);
            wait = stricter(wait, Waitcnt { vm, ..Waitcnt::NONE });
        }
        let is_vector_store = row.format.is_vmem() && inst.writes_memory();
        let may_overtake_scalar_load = is_vector_store && self.flags.intersects(Flags::SCALAR_MAY_BE_OVERWRITTEN);
        if may_overtake_scalar_load || tests_vccz(inst) && self.scalar_load_corrupts_vccz() {
            wait.lgkm = Some(0);
        }
        wait
    }

    /// A quick test that rules out most instructions.
    fn may_use_busy_register(&self, inst: &Inst) -> bool {
        if self.has_loaded_special_register || inst.mods.reach != [0; 2] {
            return true;
        }
        let is_busy = |register: usize| {
            let accesses = self.last_access[register % Reg::COUNT];
            // Comparing all three without a branch is quicker than stopping early.
            let is_busy_on = |counter| accesses[counter] > self.last_complete[counter];
            is_busy_on(Counter::Vm) | is_busy_on(Counter::Exp) | is_busy_on(Counter::Lgkm)
        };
        let mut operands = inst.row().operands().iter().zip(&inst.operands);
        operands.any(|(info, operand)| operand.reg().is_some_and(|reg| reg.tuple(info.dwords).indices().any(is_busy)))
    }

    fn needed_by_registers(&self, inst: &Inst) -> Waitcnt {
        let mut newest = PerCounter::<AccessNumber>::default();
        let mut depend_on = |range: RegRange, ignored: Option<Counter>| {
            for accesses in self.last_access.get(range.indices()).unwrap_or_default() {
                for counter in Counter::ALL {
                    if Some(counter) != ignored {
                        newest[counter] = newest[counter].max(accesses[counter]);
                    }
                }
            }
        };
        for range in inst.reads(self.processor) {
            // A store that still needs its data does not keep others from reading it.
            depend_on(range, Some(Counter::Exp));
        }
        let own_queue = self.in_order_queue(inst);
        for range in inst.writes() {
            depend_on(range, own_queue);
        }
        let count = |counter| self.count_for(counter, newest[counter]);
        Waitcnt { vm: count(Counter::Vm), exp: count(Counter::Exp), lgkm: count(Counter::Lgkm) }
    }

    /// The counter on which a load lands after every earlier load into VGPRs, so that it may overwrite their results.
    fn in_order_queue(&self, inst: &Inst) -> Option<Counter> {
        let format = inst.row().format;
        if format == Format::Ds && !self.flags.intersects(Flags::FLAT_ON_LGKM) {
            Some(Counter::Lgkm)
        } else if format.is_vmem() && !is_generic_flat(inst) && !self.flags.intersects(Flags::FLAT_ON_VM) {
            Some(Counter::Vm)
        } else {
            None
        }
    }

    fn scalar_load_corrupts_vccz(&self) -> bool {
        self.processor.has(Feature::ScalarLoadCorruptsVccz) && self.flags.intersects(Flags::SCALAR)
    }

    pub fn tests_stale_vccz(&self, inst: &Inst) -> bool {
        self.flags.intersects(Flags::STALE_VCCZ) && tests_vccz(inst)
    }

    /// Applies a wait, and gives the part of it that was not already met, if any.
    pub fn wait(&mut self, wait: Waitcnt) -> Option<Waitcnt> {
        let unmet = Waitcnt {
            vm: wait.vm.and_then(|count| self.wait_on(Counter::Vm, count)),
            exp: wait.exp.and_then(|count| self.wait_on(Counter::Exp, count)),
            lgkm: wait.lgkm.and_then(|count| self.wait_on(Counter::Lgkm, count)),
        };
        (unmet != Waitcnt::NONE).then_some(unmet)
    }

    /// Gives the count back, unless it is already met.
    fn wait_on(&mut self, counter: Counter, count: u8) -> Option<u8> {
        if self.outstanding(counter) <= count.into() {
            return None;
        }
        if count == 0 {
            self.flags.remove(out_of_order_flags(counter));
        }
        if count == 0 || self.is_in_order(counter) {
            self.last_complete[counter] = self.last_issued[counter] - u32::from(count);
        }
        Some(count)
    }

    /// Records what an instruction leaves pending.
    pub fn issue(&mut self, inst: &Inst) {
        let format = inst.row().format;
        if format == Format::Smem || sends_message(inst) {
            self.issue_scalar_access(inst);
        } else if format == Format::Ds {
            self.add_access(Counter::Lgkm, inst.writes());
        } else if inst.opcode == Opcode::buffer_wbl2 || format.is_vmem() && inst.access() != Some(Access::CacheControl)
        {
            self.issue_vector_access(inst);
        }
        self.track_vccz(inst);
    }

    fn issue_scalar_access(&mut self, inst: &Inst) {
        self.add_access(Counter::Lgkm, inst.writes());
        self.has_loaded_special_register |= inst.writes().any(|range| range.first.as_sgpr().is_none());
        self.flags.insert(Flags::SCALAR);
        if inst.mods.may_be_overwritten {
            self.flags.insert(Flags::SCALAR_MAY_BE_OVERWRITTEN);
        }
        if self.scalar_load_corrupts_vccz() {
            self.flags.insert(Flags::STALE_VCCZ);
        }
    }

    fn issue_vector_access(&mut self, inst: &Inst) {
        if inst.row().loads_into_lds() && !inst.mods.is_async {
            self.has_loaded_into_lds = true;
            return self.add_access(Counter::Vm, std::iter::once(LDS.tuple(1)));
        }
        self.add_access(Counter::Vm, inst.writes());
        if is_generic_flat(inst) {
            self.add_access(Counter::Lgkm, inst.writes());
            self.flags.insert(Flags::FLAT_ON_VM.union(Flags::FLAT_ON_LGKM));
        }
        if inst.writes_memory() && self.processor.has(Feature::StoreHoldsData) {
            self.add_access(Counter::Exp, inst.range_of(Field::Data0).into_iter());
        }
    }

    /// Only an ALU write of the whole of VCC is sure to update VCCZ.
    fn track_vccz(&mut self, inst: &Inst) {
        // Only the first two operands are ever written.
        if !inst.operands[..2].iter().any(|operand| matches!(operand.reg(), Some(Reg::VCC | Reg::VCC_HI))) {
            return;
        }
        let vcc = self.vcc;
        for range in inst.writes().filter(|range| range.overlaps(vcc)) {
            if range.dwords < vcc.dwords || inst.row().format == Format::Smem || self.scalar_load_corrupts_vccz() {
                self.flags.insert(Flags::STALE_VCCZ);
            } else {
                self.flags.remove(Flags::STALE_VCCZ);
            }
        }
    }

    /// Counts one more access, which keeps these registers busy until it is complete.
    fn add_access(&mut self, counter: Counter, busy: impl Iterator<Item = RegRange>) {
        self.last_issued[counter] += 1;
        for register in busy.flat_map(RegRange::indices).filter(|&register| register < Reg::COUNT) {
            self.last_access[register][counter] = self.last_issued[counter];
            self.touched.push(RegisterOnCounter { counter, register: register as u16 });
        }
    }
}

/// The flags that let a counter's accesses finish in any order. Waiting for zero clears them.
const fn out_of_order_flags(counter: Counter) -> Flags {
    match counter {
        Counter::Vm => Flags::FLAT_ON_VM,
        Counter::Exp => Flags::NONE,
        Counter::Lgkm => Flags::FLAT_ON_LGKM.union(Flags::SCALAR).union(Flags::SCALAR_MAY_BE_OVERWRITTEN),
    }
}

/// Whether this is a flat access that may go to LDS.
fn is_generic_flat(inst: &Inst) -> bool {
    inst.row().format == Format::Flat && !inst.mods.known_global
}

/// Whether this may access LDS, or tell another wave that it can.
fn may_expose_lds(inst: &Inst) -> bool {
    let accesses_lds = inst.row().format == Format::Ds && inst.access().is_some() || is_generic_flat(inst);
    accesses_lds || inst.opcode == Opcode::s_barrier || inst.writes_memory()
}

fn tests_vccz(inst: &Inst) -> bool {
    matches!(inst.opcode, Opcode::s_cbranch_vccz | Opcode::s_cbranch_vccnz)
}
