//! Runs the waves of a work-group in turns, from barrier to barrier.

use wavelift_abi::{Os, Target};
use wavelift_object::EntryPoint;

use crate::checks::{Grant, RegSet};
use crate::dispatch::Image;
use crate::execute::{Alu, Machine};
use crate::fault::{Access, Cause, Step, Stop};
use crate::memory::{GlobalMemory, Lds};
use crate::noise::Noise;
use crate::program::Program;
use crate::wave::{Mode, State, Wave};
use crate::{Fault, Launch};

/// The most instructions in one turn, so that a wave which spins on a flag lets the others run.
const TURN: u64 = 4096;

pub(crate) struct Scheduler<'a> {
    target: &'a Target,
    entry: &'a EntryPoint,
    global: &'a mut GlobalMemory,
    program: Program<'a>,
    grant: Grant<'a>,
    alu: Alu,
    max_steps: u64,
    /// Where a shader that returns values ends, since it has no `s_endpgm`.
    exit: Option<u64>,
}

impl<'a> Scheduler<'a> {
    pub(crate) fn new(
        target: &'a Target,
        entry: &'a EntryPoint,
        image: &'a Image,
        global: &'a mut GlobalMemory,
        launch: &Launch,
        mode: Mode,
    ) -> Self {
        let exit = image.base.wrapping_add(entry.address).wrapping_add(entry.code_size);
        Self {
            target,
            entry,
            global,
            program: Program::new(target.processor, &image.bytes, image.code.clone(), image.base),
            grant: Grant::new(target, &entry.descriptor),
            alu: Alu::new(mode, launch.perturb),
            max_steps: launch.max_steps,
            exit: (target.os() != Os::Hsa && entry.kernel_code.is_none() && entry.code_size > 0).then_some(exit),
        }
    }

    pub(crate) fn run(
        &mut self,
        group: [u32; 3],
        waves: &mut [Wave],
        lds_bytes: u32,
        noise: &mut Noise,
    ) -> Result<(), Box<Fault>> {
        let mut lds = Lds::new(lds_bytes as usize, noise);
        let mut steps_left = self.max_steps;
        loop {
            let waiting = waves.iter().find(|wave| wave.state == State::AtBarrier).map(|wave| wave.number);
            for wave in waves.iter_mut().filter(|wave| wave.state == State::Running) {
                self.turn(wave, waiting, &mut lds, &mut steps_left).map_err(|stop| self.fault(group, wave, stop))?;
            }
            if waves.iter().all(|wave| wave.state == State::Ended) {
                return Ok(());
            }
            // As on hardware, a barrier does not wait for a wave that has ended, whose accesses have all finished.
            if waves.iter().all(|wave| wave.state != State::Running) {
                let is_waiting = |wave: &&mut Wave| wave.state == State::AtBarrier;
                let in_flight = |wave: &mut Wave| Some((wave.number, wave.waits.oldest_lds_step()?..wave.steps));
                lds.pass_barrier(waves.iter_mut().filter(is_waiting).filter_map(in_flight));
                waves.iter_mut().filter(is_waiting).for_each(|wave| wave.state = State::Running);
            }
        }
    }

    /// After a fault, the wave's program counter is at the instruction that caused it.
    /// `waiting` is the number of a wave that is at a barrier.
    fn turn(&mut self, wave: &mut Wave, waiting: Option<u32>, lds: &mut Lds, steps_left: &mut u64) -> Step {
        let mut machine = Machine { target: self.target, wave, lds, global: self.global, alu: &mut self.alu };
        for _ in 0..TURN {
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
            let next = self.program.fetch(pc, &mut self.grant)?;
            let outcome = if next.is_indexed(machine.wave) {
                machine.step(&next.indexed(machine.wave, &mut self.grant, self.target.processor)?)
            } else {
                machine.step(next)
            };
            outcome.inspect_err(|_| machine.wave.pc = pc)?;
            if machine.wave.state != State::Running {
                break;
            }
        }
        Ok(())
    }

    fn fault(&self, work_group: [u32; 3], wave: &Wave, stop: Stop) -> Box<Fault> {
        let pc = wave.pc;
        let (address, (cause, lane)) = (self.program.address(pc), *stop.0);
        let instruction = self.program.decode(address).ok().filter(|_| Some(pc) != self.exit);
        let instruction = instruction.map(|(inst, _)| inst.display(self.target.processor).to_string());
        Box::new(Fault {
            kernel: self.entry.name.clone(),
            address,
            instruction,
            work_group,
            wave: wave.number,
            lane,
            cause,
        })
    }
}
