//! Orders moves that must seem to happen at once.

use rustc_hash::{FxBuildHasher, FxHashMap};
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
///
/// No move may be from a place to itself. Moves between slots go through the `idle` registers, several at a time.
pub fn sequence(moves: &[(Arg, Arg)], mut spares: Option<&mut Spares>, idle: &[Arg], insts: &mut Vec<Inst>) {
    let spare_register = spares.as_ref().map(|spares| Arg::Reg(spares.register));
    let copy = |insts: &mut Vec<Inst>, to: Arg, from: Arg| match (to, spare_register) {
        (Arg::Slot(_), Some(spare)) if !matches!(from, Arg::Reg(_)) => {
            insts.extend([Inst::copy(spare, from), Inst::copy(to, spare)]);
        }
        _ => insts.push(Inst::copy(to, from)),
    };
    if let [(to, from)] = *moves {
        return copy(insts, to, from);
    }
    let mut sources: FxHashMap<Arg, Arg> = moves.iter().copied().collect();
    let ordered = take_chains(moves, &mut sources);
    let mut rest = ordered.as_slice();
    while !rest.is_empty() {
        let mut between_slots = rest.iter().enumerate().filter(|&(_, &step)| is_between_slots(step));
        let end = between_slots.nth(idle.len()).filter(|_| !idle.is_empty()).map_or(rest.len(), |(at, _)| at);
        let batch;
        (batch, rest) = rest.split_at(end);
        // Each place is written once, so a source that is whole at its turn is whole before then too.
        let loads = batch.iter().filter(|&&step| is_between_slots(step)).zip(idle);
        insts.extend(loads.map(|(&(_, from), &register)| Inst::copy(register, from)));
        let mut loaded = idle.iter().copied();
        for &(to, from) in batch {
            copy(insts, to, is_between_slots((to, from)).then(|| loaded.next()).flatten().unwrap_or(from));
        }
    }
    // Only cycles are left.
    for &(start, _) in moves {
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

pub fn is_between_slots(step: (Arg, Arg)) -> bool {
    matches!(step, (Arg::Slot(_), Arg::Slot(_)))
}

/// Takes the moves that are in no cycle out of `sources`, in an order in which they can run.
fn take_chains(moves: &[(Arg, Arg)], sources: &mut FxHashMap<Arg, Arg>) -> Vec<(Arg, Arg)> {
    let mut readers = FxHashMap::<Arg, u32>::with_capacity_and_hasher(moves.len(), FxBuildHasher);
    moves.iter().for_each(|&(_, from)| *readers.entry(from).or_default() += 1);
    // A place that nothing reads can be written, which may set its source free in turn. Going in waves keeps the
    // halves of a pair together.
    let mut ordered: Vec<_> = moves.iter().copied().filter(|(to, _)| !readers.contains_key(to)).collect();
    let mut next = 0;
    while let Some(&(to, from)) = ordered.get(next) {
        next += 1;
        sources.remove(&to);
        if *readers.entry(from).and_modify(|count| *count -= 1).or_default() == 0 {
            ordered.extend(sources.get(&from).map(|&source| (from, source)));
        }
    }
    ordered
}
