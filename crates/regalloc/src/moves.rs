//! Orders moves that must seem to happen at once.

use rustc_hash::FxHashMap;
use wavelift_isa::Reg;
use wavelift_mir::{Arg, Inst, Op};

/// A register and a slot that hold no value, for code that has spilled.
pub struct Spares {
    register: Reg,
    slot: u32,
    slot_is_used: bool,
}

impl Spares {
    pub fn new(register: Reg, slot: u32) -> Self {
        Self { register, slot, slot_is_used: false }
    }

    /// The size of the spill area, in which the spare slot comes last.
    pub fn slots_used(&self) -> u32 {
        self.slot + u32::from(self.slot_is_used)
    }
}

/// Appends instructions with the effect of all `(to, from)` moves together. Only a register is ever moved to a slot.
pub fn sequence(mut moves: Vec<(Arg, Arg)>, mut spares: Option<&mut Spares>, insts: &mut Vec<Inst>) {
    moves.retain(|(to, from)| to != from);
    let spare_register = spares.as_ref().map(|spares| Arg::Reg(spares.register));
    let copy = |insts: &mut Vec<Inst>, to: Arg, from: Arg| match (to, spare_register) {
        (Arg::Slot(_), Some(spare)) if !matches!(from, Arg::Reg(_)) => {
            insts.extend([Inst::copy(spare, from), Inst::copy(to, spare)]);
        }
        _ => insts.push(Inst::copy(to, from)),
    };
    let mut sources: FxHashMap<Arg, Arg> = moves.iter().copied().collect();
    let mut readers = FxHashMap::<Arg, u32>::default();
    moves.iter().for_each(|&(_, from)| *readers.entry(from).or_default() += 1);

    // A place that nothing reads can be written, which may set its source free in turn.
    for &(mut to, _) in &moves {
        while readers.get(&to).is_none_or(|&count| count == 0) {
            let Some(from) = sources.remove(&to) else { break };
            copy(insts, to, from);
            readers.entry(from).and_modify(|count| *count -= 1);
            to = from;
        }
    }
    // Only cycles are left.
    for &(start, _) in &moves {
        let mut next = start;
        let cycle: Vec<Arg> =
            std::iter::from_fn(|| sources.remove(&next).map(|from| std::mem::replace(&mut next, from))).collect();
        match (&mut spares, cycle.last()) {
            (Some(spares), Some(&last)) if cycle.iter().any(|place| matches!(place, Arg::Slot(_))) => {
                spares.slot_is_used = true;
                copy(insts, Arg::Slot(spares.slot), start);
                cycle.windows(2).for_each(|pair| copy(insts, pair[0], pair[1]));
                copy(insts, last, Arg::Slot(spares.slot));
            }
            _ => insts.extend(cycle.windows(2).map(|pair| Inst::pseudo(Op::Swap, 2, pair))),
        }
    }
}
