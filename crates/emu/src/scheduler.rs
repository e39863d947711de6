//! Runs the waves of a work-group in time slices, from barrier to barrier.

use std::sync::atomic::{AtomicBool, Ordering};

use wavelift_abi::{Os, Target};
use wavelift_isa::Field;
use wavelift_object::EntryPoint;

use crate::barrier::Barrier;
use crate::checks::{RegSet, RegisterBounds};
use crate::dispatch::Image;
use crate::execute::{Machine, Staging};
use crate::fault::{Access, Cause, Step, Violation};
use crate::memory::{GlobalMemory, Lds};
use crate::noise::Noise;
use crate::program::Program;
use crate::wave::{Mode, State, Wave};
use crate::{Executed, Fault, Launch, Trace};

/// The most instructions in one time slice, so that a wave which spins on a flag lets the others run.
const TIME_SLICE: u64 = 4096;

/// What the waves of a work-group have in common.
struct GroupState {
    lds: Lds,
    barrier: Barrier,
    steps_left: u64,
    /// The number of a wave that is at a barrier.
    waiting: Option<u32>,
}

pub(crate) struct Scheduler<'a> {
    target: &'a Target,
    entry: &'a EntryPoint,
    global: &'a mut GlobalMemory,
    program: Program<'a>,
    staging: Staging,
    image: &'a Image,
    perturb: bool,
    max_steps: u64,
    stop: Option<&'a AtomicBool>,
    /// Where a shader that returns values ends, since it has no `s_endpgm`.
    exit: Option<u64>,
}

impl<'a> Scheduler<'a> {
    pub(crate) fn new(
        target: &'a Target,
        entry: &'a EntryPoint,
        image: &'a Image,
        global: &'a mut GlobalMemory,
        launch: &'a Launch,
        mode: Mode,
    ) -> Self {
        let end = entry.address.wrapping_add(entry.code_size);
        // Where a function starts right after the entry point, a call leads there.
        let may_run_on = target.os() != Os::Hsa && entry.kernel_code.is_none() && image.callable_at(end).is_none();
        Self {
            target,
            entry,
            global,
            program: Program::new(target, image, RegisterBounds::new(target, &entry.descriptor), mode),
            staging: Staging::EMPTY,
            image,
            perturb: launch.perturb,
            max_steps: launch.max_steps,
            stop: launch.stop.as_deref(),
            exit: (may_run_on && entry.code_size > 0).then(|| image.base.wrapping_add(end)),
        }
    }

    pub(crate) fn run(
        &mut self,
        group: [u32; 3],
        waves: &mut [Wave],
        lds_bytes: u32,
        noise: &mut Noise,
        mut trace: Option<&mut Trace>,
    ) -> Result<(), Box<Fault>> {
        let lds = Lds::new(lds_bytes as usize, noise);
        let mut shared =
            GroupState { lds, barrier: Barrier::new(waves.len()), steps_left: self.max_steps, waiting: None };
        loop {
            shared.waiting = waves.iter().find(|wave| wave.state == State::AtBarrier).map(|wave| wave.number);
            for wave in waves.iter_mut().filter(|wave| wave.state == State::Running) {
                if self.stop.is_some_and(|stop| stop.load(Ordering::Relaxed)) {
                    return Err(self.fault(group, wave, Violation { cause: Cause::Stopped, lane: None }));
                }
                let outcome = match trace.as_mut().filter(|trace| trace.wave == wave.number) {
                    Some(trace) => self.run_traced_slice(wave, &mut shared, trace),
                    None => self.run_slice(wave, &mut shared, TIME_SLICE),
                };
                outcome.map_err(|violation| self.fault(group, wave, *violation))?;
            }
            if waves.iter().all(|wave| wave.state == State::Ended) {
                return Ok(());
            }
            shared.barrier.try_to_complete(waves, &mut shared.lds);
        }
    }

    /// A time slice that stops after each instruction, so that other waves pay nothing for tracing.
    fn run_traced_slice(&mut self, wave: &mut Wave, shared: &mut GroupState, trace: &mut Trace) -> Step {
        for _ in 0..TIME_SLICE {
            let address = self.program.address(wave.pc);
            let exec = wave.registers.exec();
            let steps = wave.steps;
            self.run_slice(wave, shared, 1)?;
            if let Some(last) = wave.history.newest_first(&self.program).next().filter(|_| wave.steps > steps) {
                let data = [Field::Data0, Field::Data1].into_iter().filter_map(|field| last.inst.range_of(field));
                (trace.observer)(&Executed {
                    address,
                    instruction: self.program.disassemble(address).unwrap_or_default(),
                    exec,
                    written: last.inst.writes().collect(),
                    stored: data.filter(|_| last.inst.access() == Some(wavelift_isa::Access::Store)).collect(),
                    registers: &wave.registers,
                });
            }
            if wave.state != State::Running {
                break;
            }
        }
        Ok(())
    }

    /// Executes up to `length` instructions. After a fault, the wave's program counter is at the one that caused it.
    #[inline(never)]
    fn run_slice(&mut self, wave: &mut Wave, shared: &mut GroupState, length: u64) -> Step {
        let GroupState { lds, barrier, steps_left, waiting } = shared;
        let Self { target, perturb, .. } = *self;
        let code_base = self.image.base;
        let mut machine =
            Machine { target, wave, lds, barrier, global: self.global, staging: &mut self.staging, code_base, perturb };
        for _ in 0..length {
            let pc = machine.wave.pc;
            if Some(pc) == self.exit {
                // Whatever follows a shader reads its results at once.
                machine.wave.waits.check(&RegSet::ALL, Access::Read, None)?;
                machine.wave.state = State::Ended;
                break;
            }
            if *steps_left == 0 {
                let limit = self.max_steps;
                let blocked = waiting.map(|waiting| Cause::BarrierNeverCompletes { waiting, limit });
                return Err(blocked.unwrap_or(Cause::TooManySteps { limit }).into());
            }
            *steps_left -= 1;
            let id = self.program.fetch(machine.wave)?;
            machine.step(&self.program, id).inspect_err(|_| machine.wave.pc = pc)?;
            if machine.wave.state != State::Running {
                break;
            }
        }
        Ok(())
    }

    fn fault(&self, work_group: [u32; 3], wave: &Wave, violation: Violation) -> Box<Fault> {
        let pc = wave.pc;
        let address = self.program.address(pc);
        let Violation { cause, lane } = violation;
        let instruction = self.program.disassemble(address).filter(|_| Some(pc) != self.exit);
        Box::new(Fault {
            kernel: self.entry.name.clone(),
            function: self.image.callable_at(address).map(str::to_owned),
            address,
            instruction,
            work_group,
            wave: wave.number,
            lane,
            cause,
        })
    }
}
