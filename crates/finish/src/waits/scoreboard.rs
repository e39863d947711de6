//! Follows the wait counters through one block.
//!
//! Accesses on a counter are numbered as they issue, and each register remembers the last one that made it busy.
//! The numbers run on from block to block, so that entering a block need not clear the table.

use wavelift_abi::call::boundary_waits;
use wavelift_isa::{Counter, Event, Feature, Field, Flow, Format, Inst, Opcode, Processor, Reg, RegRange, Waits};

use super::counters::{Counters, Events, PerCounter, Row, Slot, counters_of};
use super::pending::{BusyRegister, Flags, Pending, RegisterOnCounter};
use crate::code::Machine;

/// Counts the accesses on one counter from 1, in the order in which they issue.
type AccessNumber = u32;

/// Stands for the contents of LDS among the busy registers. No access can write this one.
const LDS: Reg = Reg::SHARED_BASE;

const FLAT: Events = Events::of(&[Event::FlatLoad, Event::FlatStore]);
const SCALAR: Events = Events::of(&[Event::ScalarLoad, Event::Message]);
/// These get no number. That can only make a later load's wait longer, and spares it a wait for zero.
const UNNUMBERED: Events = Events::of(&[Event::Invalidate]);

pub struct Scoreboard {
    processor: &'static Processor,
    counters: Counters,
    /// The registers that VCC takes.
    vcc: RegRange,
    last_issued: PerCounter<AccessNumber>,
    /// This access and all before it are known to be complete.
    last_complete: PerCounter<AccessNumber>,
    /// As in [`Pending`]. A wait for zero clears it.
    kinds: PerCounter<Events>,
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
        Self {
            processor: machine.processor,
            counters: counters_of(machine.processor.generation),
            vcc: Reg::VCC.tuple(machine.wave_size.mask_dwords()),
            last_issued: PerCounter::default(),
            last_complete: PerCounter::default(),
            kinds: PerCounter::default(),
            last_access: [PerCounter::default(); Reg::COUNT],
            touched: Vec::new(),
            flags: Flags::NONE,
            has_loaded_special_register: false,
            has_loaded_into_lds: false,
        }
    }

    pub fn pending_at_start(&self, machine: Machine) -> Pending {
        let outstanding = if machine.is_callable { self.left_by_other_functions() } else { PerCounter::default() };
        Pending { outstanding, ..Pending::default() }
    }

    /// The most accesses that a caller or a callee can leave outstanding.
    fn left_by_other_functions(&self) -> PerCounter<u8> {
        let waits = boundary_waits(self.processor);
        let mut outstanding = PerCounter::default();
        for row in &self.counters {
            outstanding[row.slot] = waits[row.counter].unwrap_or(u8::MAX);
        }
        outstanding
    }

    pub fn enter_block(&mut self, pending: &Pending) {
        self.flags = pending.flags;
        self.kinds = pending.kinds;
        self.last_complete = self.last_issued;
        self.add_unknown_accesses(pending.outstanding);
        self.touched.clear();
        for &BusyRegister { key, issued_since } in &pending.busy {
            let access = self.last_issued[key.slot] - u32::from(issued_since);
            self.last_access[usize::from(key.register)][key.slot] = access;
            self.touched.push(key);
        }
    }

    fn add_unknown_accesses(&mut self, counts: PerCounter<u8>) {
        for slot in Slot::ALL {
            self.last_issued[slot] += u32::from(counts[slot]);
        }
    }

    pub fn leave_block(&self) -> Pending {
        let mut max_counts = PerCounter::default();
        self.counters.iter().for_each(|row| max_counts[row.slot] = row.max_count);
        let still_busy = |&key: &RegisterOnCounter| {
            let access = self.last_access[usize::from(key.register)][key.slot];
            Some(BusyRegister { key, issued_since: self.issued_since(key.slot, access, max_counts[key.slot])? })
        };
        let mut busy: Vec<BusyRegister> = self.touched.iter().filter_map(still_busy).collect();
        busy.sort_unstable();
        busy.dedup();
        let outstanding = PerCounter::from_fn(|slot| u8::try_from(self.outstanding(slot)).unwrap_or(u8::MAX));
        Pending { outstanding, kinds: self.kinds, flags: self.flags, busy }
    }

    /// Whether nothing is outstanding.
    #[inline]
    pub fn is_idle(&self) -> bool {
        self.last_issued == self.last_complete && self.kinds == PerCounter::default()
    }

    fn outstanding(&self, slot: Slot) -> u32 {
        self.last_issued[slot] - self.last_complete[slot]
    }

    /// The accesses since this one, up to `max_count`. `None` if it is complete.
    fn issued_since(&self, slot: Slot, access: AccessNumber, max_count: u8) -> Option<u8> {
        (access > self.last_complete[slot]).then(|| (self.last_issued[slot] - access).min(max_count.into()) as u8)
    }

    /// Whether the outstanding accesses finish in the order in which they were issued. No order is relied on for the
    /// reading of stores' data.
    fn is_in_order(&self, row: &Row) -> bool {
        row.counter != Counter::Export && !self.kinds[row.slot].intersects(row.unordered.without(UNNUMBERED))
    }

    /// The wait after which each of these accesses is sure to be complete.
    fn waits_for(&self, accesses: PerCounter<AccessNumber>) -> Waits {
        let mut waits = Waits::NONE;
        for row in &self.counters {
            let since = self.issued_since(row.slot, accesses[row.slot], row.max_count);
            waits[row.counter] = since.map(|since| if self.is_in_order(row) { since } else { 0 });
        }
        waits
    }

    /// The wait that must come before an instruction.
    pub fn needed_by(&self, inst: &Inst) -> Waits {
        let row = inst.row();
        let generation = self.processor.generation;
        if inst.opcode == Opcode::s_barrier && self.processor.has(Feature::BarrierNeedsWait) {
            return Waits::all(generation);
        }
        if matches!(row.flow, Flow::Call | Flow::IndirectJump) {
            return boundary_waits(self.processor);
        }
        let mut wait = if self.may_use_busy_register(inst) { self.needed_by_registers(inst) } else { Waits::NONE };
        if self.has_loaded_into_lds && may_expose_lds(inst) {
            wait = wait.stricter(self.waits_for(self.last_access[LDS.index()]));
        }
        let is_vector_store = row.format.is_vmem() && inst.writes_memory();
        let may_overtake_scalar_load = is_vector_store && self.flags.intersects(Flags::SCALAR_MAY_BE_OVERWRITTEN);
        if may_overtake_scalar_load || tests_vccz(inst) && self.scalar_load_corrupts_vccz() {
            wait = wait.stricter(Waits::for_events([Event::ScalarLoad], generation));
        }
        wait
    }

    /// A quick test that rules out most instructions.
    fn may_use_busy_register(&self, inst: &Inst) -> bool {
        // The row does not have the widths of a matrix instruction's operands in every size of wave.
        if self.has_loaded_special_register || inst.mods.reach != [0; 2] || inst.row().format == Format::Wmma {
            return true;
        }
        let is_busy = |register: usize| {
            let accesses = self.last_access[register % Reg::COUNT];
            // Comparing them all without a branch is quicker than stopping early.
            Slot::ALL.into_iter().fold(false, |is_busy, slot| is_busy | (accesses[slot] > self.last_complete[slot]))
        };
        let mut operands = inst.row().operands().iter().zip(&inst.operands);
        operands.any(|(info, operand)| operand.reg().is_some_and(|reg| reg.tuple(info.dwords).indices().any(is_busy)))
    }

    fn needed_by_registers(&self, inst: &Inst) -> Waits {
        let mut newest = PerCounter::<AccessNumber>::default();
        let mut depend_on = |range: RegRange, ignored: Option<Slot>| {
            for accesses in self.last_access.get(range.indices()).unwrap_or_default() {
                for slot in Slot::ALL {
                    if Some(slot) != ignored {
                        newest[slot] = newest[slot].max(accesses[slot]);
                    }
                }
            }
        };
        // A store that still needs its data does not keep others from reading it.
        let store_data = self.slot_of(Event::StoreData);
        for range in inst.reads(self.processor) {
            depend_on(range, store_data);
        }
        let own_queue = self.in_order_queue(inst);
        for range in inst.writes() {
            depend_on(range, own_queue);
        }
        self.waits_for(newest)
    }

    /// The first counter that counts an event.
    fn slot_of(&self, event: Event) -> Option<Slot> {
        self.counters.iter().find(|row| row.counts(event)).map(|row| row.slot)
    }

    /// The counter on which a load lands after every earlier load into VGPRs, so that it may overwrite their results.
    fn in_order_queue(&self, inst: &Inst) -> Option<Slot> {
        let event = inst.event()?;
        let writes_in_order = match event {
            Event::Lds => true,
            Event::VectorLoad => !self.processor.has(Feature::LoadsWriteOutOfOrder),
            _ => false,
        };
        self.slot_of(event).filter(|&slot| writes_in_order && !self.kinds[slot].intersects(FLAT))
    }

    fn scalar_load_corrupts_vccz(&self) -> bool {
        self.processor.has(Feature::ScalarLoadCorruptsVccz)
            && Slot::ALL.into_iter().any(|slot| self.kinds[slot].intersects(SCALAR))
    }

    pub fn tests_stale_vccz(&self, inst: &Inst) -> bool {
        self.flags.intersects(Flags::STALE_VCCZ) && tests_vccz(inst)
    }

    /// Applies a wait, and gives the part of it that was not already met.
    pub fn wait(&mut self, wait: Waits) -> Waits {
        let mut unmet = Waits::NONE;
        for index in 0..self.counters.len() {
            let row = self.counters[index];
            unmet[row.counter] = wait[row.counter].and_then(|count| self.wait_on(&row, count));
        }
        unmet
    }

    /// Gives the count back, unless it is already met.
    fn wait_on(&mut self, row: &Row, count: u8) -> Option<u8> {
        let slot = row.slot;
        let unnumbered = u32::from(count == 0 && self.kinds[slot].intersects(UNNUMBERED));
        if self.outstanding(slot) + unnumbered <= count.into() {
            return None;
        }
        if count == 0 {
            self.kinds[slot] = Events::NONE;
            if row.counts(Event::ScalarLoad) {
                self.flags.remove(Flags::SCALAR_MAY_BE_OVERWRITTEN);
            }
        }
        if count == 0 || self.is_in_order(row) {
            self.last_complete[slot] = self.last_issued[slot] - u32::from(count);
        }
        Some(count)
    }

    /// Records what an instruction leaves pending.
    #[inline]
    pub fn issue(&mut self, inst: &Inst) {
        if let Some(event) = inst.event() {
            self.issue_access(inst, event);
        } else if inst.row().flow == Flow::Call {
            self.add_unknown_accesses(self.left_by_other_functions());
        }
        self.track_vccz(inst);
    }

    fn issue_access(&mut self, inst: &Inst, event: Event) {
        if inst.row().loads_into_lds() && !inst.mods.is_async {
            self.has_loaded_into_lds = true;
            return self.add_access(event, || std::iter::once(LDS.tuple(1)));
        }
        self.add_access(event, || inst.writes());
        if SCALAR.intersects(Events::of(&[event])) {
            self.has_loaded_special_register |= inst.writes().any(|range| range.first.as_sgpr().is_none());
            if inst.mods.may_be_overwritten {
                self.flags.insert(Flags::SCALAR_MAY_BE_OVERWRITTEN);
            }
            if self.scalar_load_corrupts_vccz() {
                self.flags.insert(Flags::STALE_VCCZ);
            }
        } else if self.processor.has(Feature::StoreHoldsData) && inst.row().format.is_vmem() && inst.writes_memory() {
            self.add_access(Event::StoreData, || inst.range_of(Field::Data0).into_iter());
        }
    }

    /// Only an ALU write is sure to update VCCZ, and on some processors only one of the whole of VCC.
    fn track_vccz(&mut self, inst: &Inst) {
        // Only the first two operands are ever written.
        if !inst.operands[..2].iter().any(|operand| matches!(operand.reg(), Some(Reg::VCC | Reg::VCC_HI))) {
            return;
        }
        let vcc = self.vcc;
        for range in inst.writes().filter(|range| range.overlaps(vcc)) {
            let is_partial = range.dwords < vcc.dwords && !self.processor.has(Feature::HalfVccUpdatesVccz);
            if is_partial || inst.event().is_some() || self.scalar_load_corrupts_vccz() {
                self.flags.insert(Flags::STALE_VCCZ);
            } else {
                self.flags.remove(Flags::STALE_VCCZ);
            }
        }
    }

    /// Counts one more access on each of its counters. It keeps these registers busy until it is complete.
    fn add_access<I: Iterator<Item = RegRange>>(&mut self, event: Event, busy: impl Fn() -> I) {
        let kind = Events::of(&[event]);
        for &Row { slot, unordered, .. } in self.counters.iter().filter(|row| row.counts(event)) {
            if unordered.union(FLAT).intersects(kind) {
                self.kinds[slot] = self.kinds[slot].union(kind);
            }
            self.last_issued[slot] += u32::from(!UNNUMBERED.intersects(kind));
            for register in busy().flat_map(RegRange::indices).filter(|&register| register < Reg::COUNT) {
                self.last_access[register][slot] = self.last_issued[slot];
                self.touched.push(RegisterOnCounter { slot, register: register as u16 });
            }
        }
    }
}

/// Whether this is a flat access that may go to LDS.
fn is_generic_flat(inst: &Inst) -> bool {
    inst.row().format == Format::Flat && !inst.mods.known_global
}

/// Whether this may access LDS, or tell another wave that it can.
fn may_expose_lds(inst: &Inst) -> bool {
    let accesses_lds = inst.row().format == Format::Ds && inst.access().is_some() || is_generic_flat(inst);
    accesses_lds || inst.opcode.is_barrier() || inst.writes_memory()
}

fn tests_vccz(inst: &Inst) -> bool {
    matches!(inst.opcode, Opcode::s_cbranch_vccz | Opcode::s_cbranch_vccnz)
}
