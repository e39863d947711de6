//! The state of one wave.

mod lanes;
mod mode;
mod registers;

pub use lanes::LANES;
pub(crate) use lanes::{Lanes, expand, set_bits};
pub(crate) use mode::Mode;
pub(crate) use registers::M0_LDS_LIMIT;
pub use registers::Registers;
use wavelift_isa::Processor;

use crate::barrier::Arrival;
use crate::checks::{Calls, Clause, Hazards, History, MatrixHazards, Waits};
use crate::memory::{Scratch, Stamp, StoredBytes};
use crate::timing::{Scoreboard, Timeline};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum State {
    Running,
    AtBarrier,
    Ended,
}

pub(crate) struct Wave {
    /// Its number within the work-group.
    pub number: u32,
    pub state: State,
    pub arrival: Arrival,
    pub pc: u64,
    pub registers: Registers,
    pub mode: Mode,
    /// The bits of TRAPSTS that are modelled. Only `s_setreg` changes them, since no exception is ever raised.
    pub trap_status: u32,
    pub scratch: Scratch,
    /// How many instructions it has executed.
    pub steps: u64,
    /// Its modelled time, if it ran alone.
    pub cycles: u64,
    /// In that time, when the matrix core can take its next instruction.
    pub matrix_free: u64,
    /// Only kept where an instruction can issue before the result of the one before is ready.
    pub scoreboard: Option<Scoreboard>,
    /// Only kept if the launch asks for `elapsed_cycles`.
    pub timeline: Option<Timeline>,
    /// Only kept if the launch asks for calls to be checked.
    pub calls: Option<Calls>,
    pub waits: Waits,
    pub hazards: Hazards,
    pub matrix_hazards: MatrixHazards,
    pub history: History,
    pub clause: Clause,
    pub stored: StoredBytes,
    /// What it has stored since it last waited for stores or signalled the barrier. Only kept where the waves of a
    /// work-group do not all share a cache.
    pub unfinished_stores: StoredBytes,
}

impl Wave {
    pub(crate) fn new(
        number: u32,
        pc: u64,
        registers: Registers,
        mode: Mode,
        scratch: Scratch,
        processor: &Processor,
    ) -> Self {
        Self {
            number,
            state: State::Running,
            arrival: Arrival::Absent,
            pc,
            registers,
            mode,
            trap_status: 0,
            scratch,
            steps: 0,
            cycles: 0,
            matrix_free: 0,
            scoreboard: Scoreboard::new(processor.compute_unit()),
            timeline: None,
            calls: None,
            waits: Waits::new(processor),
            hazards: Hazards::default(),
            matrix_hazards: MatrixHazards::default(),
            history: History::new(processor),
            clause: Clause::default(),
            stored: StoredBytes::default(),
            unfinished_stores: StoredBytes::default(),
        }
    }

    pub(crate) fn stamp(&self) -> Stamp {
        Stamp::new(self.number, self.steps)
    }
}
