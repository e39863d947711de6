//! What RDNA adds. These programs are written in assembly, with `;` between instructions.

mod control;
mod hazards;
mod lanes;
mod matrix;
mod memory;
mod operations;
mod timing;

use wavelift_isa::WaveSize::{self, Wave32, Wave64};

use super::*;

/// One processor of each generation.
const GENERATIONS: [&str; 3] = ["gfx1030", "gfx1100", "gfx1201"];

impl TestKernel {
    /// A work-group of one wave, with at least 64 VGPRs, that spreads over a work-group processor.
    fn rdna(processor: &str, wave_size: WaveSize) -> Self {
        let mut kernel = Self::new(processor);
        let descriptor = &mut kernel.entry.descriptor;
        descriptor.set(Field::WAVE32, (wave_size == Wave32).into());
        descriptor.set(Field::WGP_MODE, 1);
        descriptor.set(Field::VGPR_BLOCKS, 15);
        kernel.launch.block = vec![wave_size.lanes()];
        kernel
    }

    fn with_waves(mut self, count: u32) -> Self {
        self.launch.block[0] *= count;
        self
    }

    #[track_caller]
    fn parse(&self, text: &str) -> Vec<Inst> {
        let wave_size = self.entry.descriptor.wave_size(&self.target);
        let parse = |line| {
            Inst::parse_as(line, self.target.processor, wave_size).unwrap_or_else(|error| panic!("{line}: {error}"))
        };
        text.split(';').map(str::trim).filter(|line| !line.is_empty()).map(parse).collect()
    }

    /// What a program leaves in a register, lane by lane.
    #[track_caller]
    fn after(&mut self, register: Operand, text: &str) -> Vec<u32> {
        self.values(register, &self.parse(text))
    }

    /// Why a program faults, if it does.
    #[track_caller]
    fn cause(&mut self, text: &str) -> Option<Cause> {
        match self.run(&self.parse(text)) {
            Ok(_) => None,
            Err(Error::Fault(fault)) => Some(fault.cause),
            Err(error) => panic!("{error}"),
        }
    }

    /// Checks that a program passes with `right` in place of its `@`, and gives the cause of its fault with `wrong`.
    #[track_caller]
    fn cause_with(&mut self, text: &str, right: &str, wrong: &str) -> Cause {
        assert_eq!(self.cause(&text.replace('@', right)), None);
        self.cause(&text.replace('@', wrong)).expect("the wrong program faults")
    }
}

fn by_lane(wave_size: WaveSize, value: impl Fn(u32) -> u32) -> Vec<u32> {
    (0..wave_size.lanes()).map(value).collect()
}
