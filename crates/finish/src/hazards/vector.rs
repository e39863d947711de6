//! Follows the [`VectorHazard`]s whose first instruction is recent.

use smallvec::SmallVec;
use wavelift_isa::{Field, Form, Inst, Opcode, Reg, RegRange, Remedy, VECTOR_HAZARDS, VectorHazard};

/// Those that the code is exposed to.
pub type Hazards = SmallVec<[&'static VectorHazard; VECTOR_HAZARDS.len()]>;

#[derive(Clone, Copy)]
struct Open {
    hazard: &'static VectorHazard,
    /// What the first instruction wrote.
    result: RegRange,
    /// How many more of either end it.
    valus: u8,
    transcendentals: u8,
}

#[derive(Clone, Default)]
pub struct Vectors(Vec<Open>);

impl Vectors {
    /// Adds what another path brings, and tells whether that changed anything.
    pub fn join(&mut self, other: &Self) -> bool {
        other.0.iter().fold(false, |has_changed, &open| self.add(open) | has_changed)
    }

    /// Tells whether that changed anything.
    fn add(&mut self, new: Open) -> bool {
        let Some(old) = self.0.iter_mut().find(|old| old.hazard.pair == new.hazard.pair && old.result == new.result)
        else {
            self.0.push(new);
            return true;
        };
        let lasts_longer = new.valus > old.valus || new.transcendentals > old.transcendentals;
        old.valus = old.valus.max(new.valus);
        old.transcendentals = old.transcendentals.max(new.transcendentals);
        lasts_longer
    }

    /// What the hazards need that an instruction completes. With `leaves`, any code may follow it.
    #[inline]
    fn remedies(&self, inst: &Inst, leaves: bool) -> impl Iterator<Item = Remedy> {
        self.0
            .iter()
            .filter(move |open| leaves || inst.completes(open.hazard, open.result))
            .map(|open| open.hazard.remedy)
    }

    #[inline]
    pub fn needs_wait(&self, inst: &Inst, leaves: bool) -> bool {
        self.remedies(inst, leaves).any(|remedy| remedy == Remedy::Wait)
    }

    /// A VALU instruction that changes nothing, if one must come first.
    #[inline]
    pub fn filler_before(&self, inst: &Inst, leaves: bool) -> Option<Inst> {
        let filler = match self.remedies(inst, leaves).find(|&remedy| remedy != Remedy::Wait)? {
            Remedy::Nop => Inst::new(Opcode::v_nop, &[]),
            _ => {
                // No load into this register is pending: the instruction reads it, or else has waited for all loads.
                let vgpr = Some(inst.operand(Field::Src0)).filter(|source| source.is_vgpr());
                Inst::new(Opcode::v_mov_b32, &[vgpr.unwrap_or(Reg::vgpr(0).into()); 2])
            }
        };
        Some(Inst { form: Form::Native, ..filler })
    }

    #[inline]
    pub fn step(&mut self, inst: &Inst, hazards: &Hazards) {
        self.0.retain_mut(|open| {
            if inst.separates(open.hazard) {
                open.valus -= 1;
                open.transcendentals -= u8::from(inst.is_transcendental());
            }
            open.valus > 0 && open.transcendentals > 0 && !inst.remedies(open.hazard)
        });
        for &hazard in hazards {
            if let Some(result) = inst.starts(hazard) {
                self.add(Open { hazard, result, valus: hazard.valus, transcendentals: hazard.transcendentals });
            }
        }
    }
}
