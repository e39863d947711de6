//! Checks the hazards of RDNA's ALUs, along the path that a wave really takes.
//!
//! It asks for no more than LLVM leaves. LLVM tells the halves of a VGPR apart, and follows only the hazard of exposed
//! pairs into another function.

use wavelift_isa::{
    AluCounter, Authority, Exposure, FORWARDING_HAZARD, Flow, Inst, Presence, Processor, Reg, ScalarHazard, ScalarSet,
    ScalarUse, VECTOR_HAZARDS, VectorHazard, VectorPair,
};

use crate::fault::Cause;
use crate::program::Decoded;

/// The parts that one instruction can play, on a processor that has any such hazard.
pub(crate) struct AluRoles {
    is_valu: bool,
    /// By row of [`VECTOR_HAZARDS`].
    starts: [bool; VECTOR_HAZARDS.len()],
    /// Whether it is the change to EXEC of [`FORWARDING_HAZARD`].
    splits_writes: bool,
    scalar: Option<(&'static ScalarHazard, ScalarUse)>,
}

impl AluRoles {
    pub(crate) fn new(inst: &Inst, processor: &Processor) -> Option<Box<Self>> {
        let is_checked = |presence: &Presence| presence.on(processor, inst.wave_size) == Some(Authority::ManualAndLlvm);
        let scalar = ScalarHazard::of(processor, inst.wave_size);
        let mut presences = VECTOR_HAZARDS.iter().map(|hazard| &hazard.presence).chain([&FORWARDING_HAZARD.presence]);
        (scalar.is_some() || presences.any(is_checked)).then(|| {
            let starts = |hazard: &VectorHazard| is_checked(&hazard.presence) && inst.starts(hazard).is_some();
            Box::new(Self {
                is_valu: inst.row().format.is_valu(),
                starts: std::array::from_fn(|row| starts(&VECTOR_HAZARDS[row])),
                splits_writes: is_checked(&FORWARDING_HAZARD.presence) && inst.salu_writes_exec(),
                scalar: scalar.map(|hazard| (hazard, inst.scalar_use(hazard, processor))),
            })
        })
    }
}

/// The hazards that one wave is exposed to.
#[derive(Default)]
pub(crate) struct AluHazards {
    /// For how many more VALU instructions each row of [`VECTOR_HAZARDS`] may be open.
    vector: [u8; VECTOR_HAZARDS.len()],
    /// The same for [`FORWARDING_HAZARD`].
    forwarding: u8,
    exposed: ScalarSet,
    /// By [`ScalarHazard::COUNTERS`], the exposed registers that were written since the last wait.
    written: [ScalarSet; 3],
}

impl AluHazards {
    /// Checks the next instruction against the `earlier` ones, newest first.
    pub(crate) fn step<'a>(
        &mut self,
        next: &Inst,
        roles: &AluRoles,
        earlier: impl Iterator<Item = &'a Decoded> + Clone,
    ) -> Result<(), Cause> {
        if let Some((hazard, own)) = &roles.scalar {
            self.step_scalars(next, hazard, own)?;
        }
        if roles.splits_writes {
            self.forwarding = FORWARDING_HAZARD.valus_between_writes + FORWARDING_HAZARD.valus_before_read;
        }
        if !roles.is_valu {
            return Ok(());
        }
        let earlier = earlier.map(|decoded| &decoded.inst).take_while(|inst| !leaves_function(inst));
        if self.forwarding > 0 {
            self.forwarding -= 1;
            require(!completes_forwarding(next, earlier.clone()), FORWARDING_HAZARD.description)?;
        }
        for ((hazard, open_for), starts) in VECTOR_HAZARDS.iter().zip(&mut self.vector).zip(roles.starts) {
            if *open_for > 0 {
                *open_for -= u8::from(next.separates(hazard));
                require(!completes(next, hazard, earlier.clone()), hazard.description)?;
            }
            if starts {
                *open_for = hazard.valus;
            }
        }
        Ok(())
    }

    fn step_scalars(&mut self, next: &Inst, hazard: &ScalarHazard, own: &ScalarUse) -> Result<(), Cause> {
        for (written, _) in self.written.iter_mut().zip(own.waits).filter(|&(_, waits)| waits) {
            *written = ScalarSet::EMPTY;
        }
        if hazard.exposure == Exposure::Pair && !own.is_valu {
            // LLVM takes a read by the SALU to wait for every VALU's write of such a register. For VCC it then forgets
            // the SALU's write on any other path too.
            let reads_group_id =
                [Reg::TTMP7, Reg::TTMP8, Reg::TTMP9].iter().any(|&reg| next.operands.contains(&reg.into()));
            if reads_group_id || own.reads.without(ScalarSet::VCC) != ScalarSet::EMPTY {
                let [_, sgprs_by_valu, _] = &mut self.written;
                *sgprs_by_valu = ScalarSet::EMPTY;
            }
            if own.reads.intersects(ScalarSet::VCC) {
                self.forget(ScalarSet::VCC);
            }
        }
        let [by_salu, sgprs_by_valu, vcc_by_valu] = self.written;
        let endangered = if own.is_valu { by_salu.union(sgprs_by_valu).union(vcc_by_valu) } else { by_salu };
        require(!endangered.intersects(own.reads), hazard.description)?;
        if leaves_function(next) {
            if hazard.exposure == Exposure::Mask {
                self.exposed = ScalarSet::EMPTY;
            }
            return Ok(());
        }
        if own.writes.iter().any(|writes| writes.intersects(ScalarSet::VCC)) {
            self.forget(ScalarSet::VCC);
        }
        for (written, writes) in self.written.iter_mut().zip(own.write(&mut self.exposed)) {
            *written = written.union(writes);
        }
        Ok(())
    }

    fn forget(&mut self, registers: ScalarSet) {
        self.written = self.written.map(|written| written.without(registers));
    }
}

fn require(holds: bool, hazard: &'static str) -> Result<(), Cause> {
    if holds { Ok(()) } else { Err(Cause::UnguardedHazard { hazard }) }
}

fn leaves_function(inst: &Inst) -> bool {
    matches!(inst.row().flow, Flow::Call | Flow::IndirectJump)
}

fn completes<'a>(second: &Inst, hazard: &VectorHazard, earlier: impl Iterator<Item = &'a Inst>) -> bool {
    let mut valus = 0;
    let mut transcendentals = 0;
    for first in earlier.take_while(|inst| !inst.remedies(hazard)).filter(|inst| inst.separates(hazard)) {
        if first.starts(hazard).is_some_and(|result| second.completes(hazard, result))
            && (hazard.pair != VectorPair::TranscendentalAndUse || fed_sources(first, second) != 0)
        {
            return true;
        }
        valus += 1;
        transcendentals += u8::from(first.is_transcendental());
        if valus == hazard.valus || transcendentals == hazard.transcendentals {
            break;
        }
    }
    false
}

/// Only the latest write of each source counts, and the second write of the hazard is the latest of those.
fn completes_forwarding<'a>(reader: &Inst, earlier: impl Iterator<Item = &'a Inst>) -> bool {
    let mut found_sources = 0;
    let mut has_exec_changed = false;
    let mut valus_left = FORWARDING_HAZARD.valus_before_read;
    for inst in earlier.take_while(|inst| !inst.drains(AluCounter::VALU_VGPR_WRITES)) {
        if !inst.row().format.is_valu() {
            has_exec_changed |= found_sources != 0 && inst.salu_writes_exec();
            continue;
        }
        let new_sources = fed_sources(inst, reader) & !found_sources;
        if new_sources != 0 && has_exec_changed {
            return true;
        }
        let is_second_write = new_sources != 0 && found_sources == 0;
        valus_left = if is_second_write { FORWARDING_HAZARD.valus_between_writes } else { valus_left - 1 };
        found_sources |= new_sources;
        if valus_left == 0 {
            break;
        }
    }
    false
}

/// A bit for each operand through which `reader` takes a VGPR, or a half of one, that `writer` has written.
fn fed_sources(writer: &Inst, reader: &Inst) -> u8 {
    let row = reader.row();
    // A result that is only partly kept is no source.
    let keeps_half = row.mixes_precision || reader.is_high_half(0).is_some();
    let is_source = |index: usize| index >= row.result_count.into() || row.operands()[index].is_read && !keeps_half;
    let mut fed = 0;
    for (index, source) in reader.vgpr_sources().filter(|&(index, _)| is_source(index)) {
        let is_other_half = writer.is_high_half(0).zip(reader.is_high_half(index)).is_some_and(|(a, b)| a != b);
        fed |= u8::from(!is_other_half && writer.writes().any(|result| result.overlaps(source))) << index;
    }
    fed
}
