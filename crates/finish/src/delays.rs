//! Puts `s_delay_alu` before each VALU instruction that would stall the ALU for an earlier one's result. The SIMD can
//! then issue for other waves meanwhile. These are hints, and never change a result.
//!
//! It follows the time at which each register is ready, through one block. One `s_delay_alu` can serve two instructions
//! that are near each other. Results of the SALU get none, as they are one cycle late at most.
//!
//! Assumes that no later pass adds instructions, except rarely. Leaves inline assembly as it is written.

use wavelift_isa::{AluCounter, AluDelay, AluDependency, Cost, Inst, Opcode, Operand, Processor, Reg};

use crate::code::{Code, Insertion, Machine, insert_all};
use crate::inst_index::{InstIndex, indexed};

pub fn insert_delays(code: &mut Code, machine: Machine) {
    if !machine.processor.supports(Opcode::s_delay_alu) {
        return;
    }
    let mut pipeline = Pipeline::new(machine);
    let mut delays: Vec<(InstIndex, AluDelay)> = Vec::new();
    let mut insertions = Vec::new();
    for insts in code.compiled_blocks_mut() {
        insts.retain(|inst| inst.opcode != Opcode::s_delay_alu);
        pipeline.drain();
        for (index, inst) in indexed(insts) {
            let (first, second) = match pipeline.issue(inst) {
                [None, None] => continue,
                [Some(first), Some(second)] => (first, second),
                [Some(only), None] | [None, Some(only)] => (only, AluDependency::None),
            };
            if let Some((earlier, delay)) = delays.last_mut()
                && (delay.second, second) == (AluDependency::None, AluDependency::None)
                && let distance = index.as_u32() - earlier.as_u32()
                && distance < AluDelay::DISTANCES.len() as u32
            {
                *delay = AluDelay { distance: distance as u8, second: first, ..*delay };
            } else {
                delays.push((index, AluDelay { first, distance: 0, second }));
            }
        }
        insertions.clear();
        insertions.extend(delays.drain(..).map(|(before, delay)| {
            let bits = delay.to_bits().expect("only what is in range is planned");
            Insertion { before, inst: Inst::new(Opcode::s_delay_alu, &[Operand::Const(bits.into())]) }
        }));
        insert_all(insts, &insertions);
    }
}

/// Transcendental instructions have a unit of their own, and are counted apart.
#[derive(Clone, Copy, Default)]
enum Unit {
    #[default]
    Main,
    Transcendental,
}

/// The last write of a register by a VALU instruction.
#[derive(Clone, Copy, Default)]
struct Write {
    unit: Unit,
    /// How many instructions its unit had issued before.
    number: u32,
    /// The cycle from which it can be read.
    ready: u32,
}

struct Pipeline {
    processor: &'static Processor,
    /// The cycles for which a VALU instruction issues.
    passes: u32,
    now: u32,
    /// By [`Unit`].
    issued: [u32; 2],
    /// By [`Reg::index`].
    writes: [Write; Reg::COUNT],
    /// When the last write of a scalar register is ready.
    scalars_ready: u32,
}

impl Pipeline {
    fn new(machine: Machine) -> Self {
        Self {
            processor: machine.processor,
            passes: machine.wave_size.mask_dwords().into(),
            now: 0,
            issued: [0; _],
            writes: [Write::default(); _],
            scalars_ready: 0,
        }
    }

    /// Goes on to when every result is ready.
    fn drain(&mut self) {
        self.now += self.latency(Cost::Transcendental);
    }

    /// The cycles from the issue of a VALU instruction until another can use the first lanes of its result.
    fn latency(&self, cost: Cost) -> u32 {
        let unit = self.processor.compute_unit();
        u32::from(
            if cost == Cost::Simple { unit.full_rate_cycles } else { unit.quarter_rate_cycles }
                + unit.vector_result_delay,
        )
    }

    /// Moves past an instruction, and gives what it has to wait for on each [`Unit`].
    #[inline]
    fn issue(&mut self, inst: &Inst) -> [Option<AluDependency>; 2] {
        if !inst.row().format.is_valu() {
            if inst.drains(AluCounter::VALU_VGPR_WRITES) {
                self.drain();
            } else if inst.drains(AluCounter::VALU_SGPR_WRITES) || inst.drains(AluCounter::VALU_VCC_WRITES) {
                self.now = self.now.max(self.scalars_ready);
            }
            self.now += 1;
            return [None; _];
        }
        let mut nearest = [u32::MAX; 2];
        let mut start = self.now;
        for range in inst.reads(self.processor).filter(|range| range.first != Reg::EXEC) {
            for write in
                self.writes.get(range.indices()).unwrap_or_default().iter().filter(|write| write.ready > self.now)
            {
                let unit = write.unit as usize;
                nearest[unit] = nearest[unit].min(self.issued[unit] - write.number);
                start = start.max(write.ready);
            }
        }
        let unit = if inst.is_transcendental() && inst.dwords(0) == 1 { Unit::Transcendental } else { Unit::Main };
        let write = Write { unit, number: self.issued[unit as usize], ready: start + self.latency(inst.row().cost) };
        for range in inst.writes() {
            self.writes.get_mut(range.indices()).unwrap_or_default().fill(write);
            if !range.first.is_vector() {
                self.scalars_ready = write.ready;
            }
        }
        self.issued[unit as usize] += 1;
        self.now = start + self.passes;
        let within =
            |unit: Unit, farthest: u8| u8::try_from(nearest[unit as usize]).ok().filter(|&back| back <= farthest);
        [
            within(Unit::Main, AluDelay::FARTHEST_VALU).map(AluDependency::Valu),
            within(Unit::Transcendental, AluDelay::FARTHEST_TRANSCENDENTAL).map(AluDependency::Transcendental),
        ]
    }
}
