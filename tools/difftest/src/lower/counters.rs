//! The counters of counted loops.
//!
//! A counter is drawn at random and then run for every value that it may depend on. That shows whether the loop ends
//! soon enough, which values its body sees, and which of `nsw` and `nuw` are true.

use std::ops::RangeInclusive;

use fastrand::Rng;
use wavelift_ir::{BinaryOp, Flags, IntPredicate};

use crate::interpret::Int;
use crate::plan::pick;

/// `base + scale * choice`, where the choice is a small number that is known only at run time.
#[derive(Clone, Copy)]
pub(super) struct Affine {
    pub base: i128,
    pub scale: i128,
}

impl Affine {
    fn constant(base: i128) -> Self {
        Self { base, scale: 0 }
    }

    fn at(self, choice: u32, int: Int) -> u128 {
        int.wrap((self.base + self.scale * i128::from(choice)) as u128)
    }
}

/// Where a loop tests its counter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Test {
    Top,
    /// Before the loop and after each step, as in a loop that has been rotated.
    Guarded,
    AfterStep,
    /// At the bottom, but on the value from before the step.
    BeforeStep,
}

/// `for (i = start; i predicate bound; i = i op step)`
pub(super) struct Counter {
    pub bits: u32,
    pub start: Affine,
    pub predicate: IntPredicate,
    pub bound: Affine,
    pub op: BinaryOp,
    pub step: Affine,
    pub test: Test,
    /// The choice is below this.
    pub choices: u32,
}

/// What holds of a counter, whatever the choice.
pub(super) struct Facts {
    /// Those that the step may have.
    pub flags: Flags,
    /// The values that the body sees, read as signed or unsigned, whichever makes the range shorter.
    pub values: RangeInclusive<i128>,
    pub is_signed: bool,
    most_trips: u32,
}

impl Counter {
    /// A counter that mostly makes `trips` trips at the most, and never more than one above that.
    pub fn generate(rng: &mut Rng, trips: u32) -> (Self, Facts) {
        let is_constant = rng.u8(..100) < 55;
        loop {
            let mut counter = Self::linear(rng, trips, is_constant);
            match rng.u8(..10) {
                0 => counter.make_geometric(rng, trips),
                1..4 => counter.make_arbitrary(rng),
                _ => {}
            }
            if let Some(facts) = counter.run(trips + 1).filter(|facts| facts.most_trips >= trips.min(3)) {
                return (counter, facts);
            }
        }
    }

    fn linear(rng: &mut Rng, trips: u32, is_constant: bool) -> Self {
        use IntPredicate::*;
        let bits = pick(rng, &[8, 16, 32, 32, 32, 64]);
        let direction = pick(rng, &[1, 1, -1]);
        let magnitude = pick(rng, &[1, 1, 1, 1, 1, 2, 2, 3, 4, 7, 16, 64]);
        let step = direction * magnitude;
        let length = step * i128::from(trips);
        let anchor = if rng.bool() { 0 } else { near_an_edge(rng, bits) };
        let is_anchor_first = rng.u8(..4) < if direction > 0 { 3 } else { 1 };
        let first = if is_anchor_first { anchor } else { anchor - length - pick(rng, &[0, 0, 0, -step]) };
        let predicate =
            pick(rng, if direction > 0 { &[Slt, Slt, Ult, Ne, Sle, Ule] } else { &[Sgt, Sgt, Ugt, Ne, Sge, Uge] });
        // How far the last step takes the counter past the bound.
        let overshoot = match predicate {
            Ne => 0,
            Sle | Ule | Sge | Uge => direction * rng.i128(1..=magnitude),
            _ => direction * rng.i128(0..magnitude),
        };
        let (op, sign) = if direction < 0 && rng.bool() { (BinaryOp::Sub, -1) } else { (BinaryOp::Add, 1) };
        let mut counter = Self {
            bits,
            start: Affine::constant(first),
            predicate,
            bound: Affine::constant(first + length - overshoot),
            op,
            step: Affine::constant(sign * step),
            test: pick(rng, &[Test::Top, Test::Top, Test::Top, Test::Guarded, Test::AfterStep, Test::BeforeStep]),
            choices: trips + 1,
        };
        match rng.u8(..8) {
            _ if is_constant => counter.choices = 1,
            0..4 => counter.bound = Affine { base: first - overshoot, scale: step },
            4 => counter.start = Affine { base: first + length, scale: -step },
            5 => counter.start.scale = direction,
            6 => counter.step.scale = sign * direction,
            _ => {
                counter.start.scale = 1;
                counter.bound.scale = 1;
            }
        }
        counter
    }

    /// Any predicate, between the edges of the range, so that some loops end only because the counter wraps.
    fn make_arbitrary(&mut self, rng: &mut Rng) {
        self.predicate = pick(rng, IntPredicate::ALL);
        self.start.base = near_an_edge(rng, self.bits) - self.step.base * rng.i128(0..8);
        self.bound.base = if rng.bool() { self.start.base + rng.i128(-2..=2) } else { near_an_edge(rng, self.bits) };
        self.choices = self.choices.min(4);
    }

    /// Doubles or halves, as the stride of a reduction does.
    fn make_geometric(&mut self, rng: &mut Rng, trips: u32) {
        use BinaryOp::*;
        use IntPredicate::*;
        let power = 1 << trips.min(self.bits);
        let scale = i128::from(self.choices > 1);
        self.op = pick(rng, &[Shl, Mul, LShr, AShr]);
        self.step = Affine::constant(if self.op == Mul { rng.i128(2..4) } else { 1 });
        self.choices = self.choices.min(4);
        if matches!(self.op, Shl | Mul) {
            self.start = Affine { base: 1, scale };
            self.predicate = pick(rng, &[Slt, Ult, Ne]);
            self.bound = Affine::constant(power);
        } else {
            self.start = Affine { base: power / 2, scale };
            self.predicate = pick(rng, &[Sgt, Ugt, Ne]);
            self.bound = Affine::constant(0);
        }
    }

    /// Gives nothing if the loop may make more than `limit` trips.
    fn run(&self, limit: u32) -> Option<Facts> {
        let int = Int(self.bits);
        let mut flags = if matches!(self.op, BinaryOp::LShr | BinaryOp::AShr) { Flags::empty() } else { WRAP_FLAGS };
        let mut seen = Vec::new();
        let mut most_trips = 0;
        for choice in 0..self.choices {
            let bound = self.bound.at(choice, int);
            let step = self.step.at(choice, int);
            let holds = |value| int.compare(self.predicate, value, bound);
            let mut value = self.start.at(choice, int);
            let mut goes_on = matches!(self.test, Test::AfterStep | Test::BeforeStep) || holds(value);
            let mut trips = 0;
            while goes_on {
                trips += 1;
                if trips > limit {
                    return None;
                }
                seen.push(value);
                for (flag, is_signed) in [(Flags::NSW, true), (Flags::NUW, false)] {
                    if int.overflows(self.op, is_signed, value, step) {
                        flags.remove(flag);
                    }
                }
                let next = int.binary(self.op, Flags::empty(), value, step).ok()?;
                goes_on = holds(if self.test == Test::BeforeStep { value } else { next });
                value = next;
            }
            most_trips = most_trips.max(trips);
        }
        let signed = hull(seen.iter().map(|&value| int.signed(value)));
        let unsigned = hull(seen.iter().map(|&value| value as i128));
        let is_signed = signed.end() - signed.start() <= unsigned.end() - unsigned.start();
        Some(Facts { flags, values: if is_signed { signed } else { unsigned }, is_signed, most_trips })
    }
}

const WRAP_FLAGS: Flags = Flags::NSW.union(Flags::NUW);

fn hull(values: impl Iterator<Item = i128> + Clone) -> RangeInclusive<i128> {
    values.clone().min().unwrap_or(0)..=values.max().unwrap_or(0)
}

/// A number near one at which signed or unsigned arithmetic wraps, at this width or in the low dword.
fn near_an_edge(rng: &mut Rng, bits: u32) -> i128 {
    let edge = pick(rng, &[0, 0, 1 << (bits - 1), 1 << (bits - 1), 1 << 31, 1 << 32]);
    edge + pick(rng, &[-5, -2, -1, -1, 0, 0, 1, 3])
}
