//! What an instruction adds to the wave's counters, and what it waits for, by the tables of each generation.

use crate::{Access, Counter, Event, Field, Format, Generation, Inst, Opcode, Operand, Reg, WaitForm, Waitcnt, Waits};

/// The instructions that wait for a counter in their high byte, and for [`Counter::Lds`] in their low one.
const WITH_LDS: [(Counter, Opcode); 2] =
    [(Counter::Load, Opcode::s_wait_loadcnt_dscnt), (Counter::Store, Opcode::s_wait_storecnt_dscnt)];

/// The instructions that do the work of one field of `s_waitcnt`.
const SINGLE_FIELDS: [(Counter, Opcode); 3] = [
    (Counter::Load, Opcode::s_waitcnt_vmcnt),
    (Counter::Export, Opcode::s_waitcnt_expcnt),
    (Counter::LdsAndScalar, Opcode::s_waitcnt_lgkmcnt),
];

impl Inst {
    /// What it leaves outstanding. [`Generation::counters_of`] says which counters that increments, if any.
    ///
    /// [`Event::StoreData`] is never given, as it comes beside another.
    #[inline]
    pub fn event(&self) -> Option<Event> {
        use Opcode::*;
        let format = self.row().format;
        let is_flat = format == Format::Flat && !self.mods.known_global;
        let returns = match (self.opcode, self.access()) {
            (s_sendmsg | s_sendmsghalt, _) => return Some(Event::Message),
            (s_sendmsg_rtn_b32 | s_sendmsg_rtn_b64 | s_barrier_signal_isfirst, _) => return Some(Event::ScalarLoad),
            _ if format == Format::Smem => return Some(Event::ScalarLoad),
            _ if format == Format::Ds => return Some(Event::Lds),
            (buffer_wbl2 | global_wb | global_wbinv, _) => return Some(Event::WriteBack),
            (_, Some(Access::CacheControl)) => return Some(Event::Invalidate),
            (_, Some(Access::Load)) => true,
            (_, Some(Access::Store)) => false,
            (_, Some(Access::Atomic(_))) => self.mods.glc,
            (_, None) => return None,
        };
        Some(match (is_flat, returns) {
            (true, true) => Event::FlatLoad,
            (true, false) => Event::FlatStore,
            (false, true) => Event::VectorLoad,
            (false, false) => Event::VectorStore,
        })
    }

    /// What it waits for, if it is a wait of any kind. A count at its counter's limit is left out.
    #[inline]
    pub fn waits(&self, generation: Generation) -> Option<Waits> {
        if matches!(self.row().format, Format::Sopp | Format::Sopk) { self.decode_waits(generation) } else { None }
    }

    fn decode_waits(&self, generation: Generation) -> Option<Waits> {
        let is = |&&(_, opcode): &&(Counter, Opcode)| opcode == self.opcode;
        let ignores_fields = generation.counters().iter().all(|info| info.wait != WaitForm::Field);
        if self.opcode == Opcode::s_wait_idle || self.opcode == Opcode::s_waitcnt && ignores_fields {
            return Some(Waits::all(generation));
        }
        let mut waits = Waits::NONE;
        if let Some(Waitcnt { vm, exp, lgkm }) = self.as_waitcnt(generation) {
            waits[Counter::Load] = vm;
            waits[Counter::Export] = exp;
            waits[Counter::LdsAndScalar] = lgkm;
            return Some(waits);
        }
        let Operand::Const(bits) = self.operand(Field::Imm16) else { return None };
        let mut set = |counter: Counter, bits: u64| {
            let limit = counter.info(generation)?.limit;
            waits[counter] = Some(bits as u8 & limit).filter(|&count| count < limit);
            Some(())
        };
        if let Some(&(counter, _)) = WITH_LDS.iter().find(is) {
            set(counter, bits >> u8::BITS)?;
            set(Counter::Lds, bits)?;
        } else {
            let own = generation.counters().iter().find(|info| info.wait == WaitForm::Instruction(self.opcode));
            set(own.map(|info| info.counter).or(SINGLE_FIELDS.iter().find(is).map(|&(counter, _)| counter))?, bits)?;
        }
        Some(waits)
    }

    /// Gives the fewest instructions that wait for all of `waits`. The generation must have each of their counters.
    pub fn for_waits(mut waits: Waits, generation: Generation, mut emit: impl FnMut(Inst)) {
        let immediate = |opcode: Opcode, bits: u64| match opcode.row().format {
            Format::Sopk => Inst::new(opcode, &[Reg::NULL.into(), Operand::Const(bits)]),
            _ => Inst::new(opcode, &[Operand::Const(bits)]),
        };
        for counter in Counter::ALL {
            waits[counter].take_if(|count| *count >= counter.info(generation).expect("the counter exists").limit);
        }
        for (counter, opcode) in WITH_LDS {
            if let (Some(count), Some(lds)) = (waits[counter], waits[Counter::Lds]) {
                emit(immediate(opcode, u64::from(count) << u8::BITS | u64::from(lds)));
                waits[counter] = None;
                waits[Counter::Lds] = None;
            }
        }
        let mut field = |counter: Counter| {
            waits[counter].take_if(|_| counter.info(generation).is_some_and(|info| info.wait == WaitForm::Field))
        };
        let fields =
            Waitcnt { vm: field(Counter::Load), exp: field(Counter::Export), lgkm: field(Counter::LdsAndScalar) };
        if fields != Waitcnt::NONE {
            emit(Inst::waitcnt(fields, generation));
        }
        for info in generation.counters() {
            if let (Some(count), WaitForm::Instruction(opcode)) = (waits[info.counter], info.wait) {
                emit(immediate(opcode, count.into()));
            }
        }
    }
}
