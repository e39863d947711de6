//! Turns moves that must seem to happen at once into a sequence of moves and swaps.

use rustc_hash::{FxBuildHasher, FxHashMap};
use wavelift_mir::{Arg, Inst, Op};

/// Each end is a register or a slot, and the source may also be a constant or a variable of the other file.
#[derive(Clone, Copy)]
pub struct Move {
    pub to: Arg,
    pub from: Arg,
}

impl Move {
    pub fn is_between_slots(&self) -> bool {
        matches!((self.to, self.from), (Arg::Slot(_), Arg::Slot(_)))
    }
}

/// A slot that holds no value, through which a cycle of moves can be broken.
pub struct SpareSlot {
    pub number: u32,
    pub is_used: bool,
}

/// Appends instructions with the effect of all the moves together. In them, only a register is moved to a slot.
///
/// No move may be from a place to itself. If one is to a slot, there must be an `idle` register. The last of those
/// carries single moves. Moves between slots go through the others, several at a time, so that the wave waits once for
/// their loads.
pub fn sequence(moves: &[Move], spare_slot: &mut SpareSlot, idle: &[Arg], insts: &mut Vec<Inst>) {
    let (carrier, idle) = idle.split_last().map_or((None, idle), |(&last, others)| (Some(last), others));
    let mut sequencer = Sequencer { carrier, spare_slot, insts };
    if let [only] = *moves {
        return sequencer.copy(only.to, only.from);
    }
    let mut sources: FxHashMap<Arg, Arg> = moves.iter().map(|step| (step.to, step.from)).collect();
    let acyclic = take_acyclic(moves, &mut sources);
    sequencer.copy_in_batches(&acyclic, idle);
    for step in moves {
        sequencer.rotate(&take_cycle(step.to, &mut sources));
    }
}

/// Takes the moves that are in no cycle out of `sources`, in an order in which they can run.
fn take_acyclic(moves: &[Move], sources: &mut FxHashMap<Arg, Arg>) -> Vec<Move> {
    let mut readers = FxHashMap::<Arg, u32>::with_capacity_and_hasher(moves.len(), FxBuildHasher);
    for step in moves {
        *readers.entry(step.from).or_default() += 1;
    }
    // A place that nothing reads can be written, which may set its source free in turn. Going breadth first keeps the
    // halves of a pair together.
    let mut ordered: Vec<Move> = moves.iter().copied().filter(|step| !readers.contains_key(&step.to)).collect();
    let mut next = 0;
    while let Some(&Move { to, from }) = ordered.get(next) {
        next += 1;
        sources.remove(&to);
        let readers_left = readers.entry(from).or_default();
        *readers_left -= 1;
        if *readers_left == 0 {
            ordered.extend(sources.get(&from).map(|&source| Move { to: from, from: source }));
        }
    }
    ordered
}

/// Takes the cycle through `start` out of `sources`, if it is still there. Each place must get what the next one has.
fn take_cycle(start: Arg, sources: &mut FxHashMap<Arg, Arg>) -> Vec<Arg> {
    let mut cycle = Vec::new();
    let mut place = start;
    while let Some(source) = sources.remove(&place) {
        cycle.push(place);
        place = source;
    }
    cycle
}

struct Sequencer<'a> {
    carrier: Option<Arg>,
    spare_slot: &'a mut SpareSlot,
    insts: &'a mut Vec<Inst>,
}

impl Sequencer<'_> {
    fn copy(&mut self, to: Arg, from: Arg) {
        match (to, self.carrier) {
            (Arg::Slot(_), Some(carrier)) if !matches!(from, Arg::Reg(_)) => {
                self.insts.extend([Inst::copy(carrier, from), Inst::copy(to, carrier)]);
            }
            _ => self.insts.push(Inst::copy(to, from)),
        }
    }

    /// Each batch has as many moves between slots as there are idle registers, and starts with their loads.
    fn copy_in_batches(&mut self, mut moves: &[Move], idle: &[Arg]) {
        while !moves.is_empty() {
            let mut between_slots = moves.iter().enumerate().filter(|(_, step)| step.is_between_slots());
            let end = match between_slots.nth(idle.len()) {
                Some((position, _)) if !idle.is_empty() => position,
                _ => moves.len(),
            };
            let (batch, rest) = moves.split_at(end);
            moves = rest;
            // Each place is written once, so a source that is intact at its turn is intact before then too.
            for (step, &register) in batch.iter().filter(|step| step.is_between_slots()).zip(idle) {
                self.insts.push(Inst::copy(register, step.from));
            }
            let mut loaded = idle.iter().copied();
            for step in batch {
                let register = if step.is_between_slots() { loaded.next() } else { None };
                self.copy(step.to, register.unwrap_or(step.from));
            }
        }
    }

    /// Registers are swapped. A cycle with a slot in it is broken through the spare slot.
    fn rotate(&mut self, cycle: &[Arg]) {
        let has_slot = cycle.iter().any(|place| matches!(place, Arg::Slot(_)));
        match *cycle {
            [first, .., last] if has_slot => {
                self.spare_slot.is_used = true;
                let spare = Arg::Slot(self.spare_slot.number);
                self.copy(spare, first);
                for &[to, from] in cycle.array_windows() {
                    self.copy(to, from);
                }
                self.copy(last, spare);
            }
            _ => self.insts.extend(cycle.windows(2).map(|pair| Inst::pseudo(Op::Swap, 2, pair))),
        }
    }
}
