//! Operations across the lanes of a wave. The plan puts them only where it is clear which lanes take part.

use wavelift_ir::{BinaryOp, Intrinsic, Operand, Type};

use super::Lowerer;
use crate::Feature;
use crate::plan::Level;

impl Lowerer<'_, '_> {
    pub(super) fn wave_operation(&mut self, depth: u32) -> Operand {
        use Intrinsic::*;
        let ty = self.lane_type();
        match self.rng.u8(..if self.plan.has(Feature::Shuffles) { 12 } else { 7 }) {
            0 | 1 => self.ballot(depth),
            2 => self.first_lane(ty, depth),
            3 => {
                let (value, lane) = (self.expression(ty, depth), self.active_lane(depth));
                self.b.intrinsic(ReadLane, &[value, lane], ty)
            }
            4 => {
                let (value, old) = (self.first_lane(ty, depth), self.expression(ty, depth));
                let lane =
                    if self.chance(50) { self.active_lane(depth) } else { self.in_group(|s| s.index_below(64, 1)) };
                self.b.intrinsic(WriteLane, &[value, lane, old], ty)
            }
            5 => self.rank(depth),
            6 => {
                let pattern = if self.chance(30) { 0x8000 | self.rng.u128(..0x100) } else { self.rng.u128(..0x8000) };
                let args = [self.expression(Type::I32, depth), self.number(Type::I32, pattern)];
                self.b.intrinsic(DsSwizzle, &args, Type::I32)
            }
            7 | 8 => {
                let (intrinsic, lane) = (self.pick(&[DsPermute, DsBpermute]), self.index_below(64, depth));
                let (address, offset) = (self.with_number(BinaryOp::Shl, lane, 2), self.pick(&[0, 4, 128, 260]));
                let args = [self.with_number(BinaryOp::Add, address, offset), self.expression(Type::I32, depth)];
                self.b.intrinsic(intrinsic, &args, Type::I32)
            }
            _ => self.dpp(depth),
        }
    }

    fn lane_type(&mut self) -> Type {
        let pair = self.types().vector(Type::I16, 2);
        self.pick(&[Type::I32, Type::I32, Type::I32, Type::I64, Type::FLOAT, Type::DOUBLE, Type::I16, pair])
    }

    fn in_group(&mut self, make: impl FnOnce(&mut Self) -> Operand) -> Operand {
        let rng = self.rng.fork();
        self.scoped(rng, Level::Group, make)
    }

    fn ballot(&mut self, depth: u32) -> Operand {
        let condition = if self.chance(20) { self.number(Type::I1, 1) } else { self.condition(depth) };
        self.b.intrinsic(Intrinsic::Ballot, &[condition], Type::I64)
    }

    fn first_lane(&mut self, ty: Type, depth: u32) -> Operand {
        let value = self.expression(ty, depth);
        self.b.intrinsic(Intrinsic::ReadFirstLane, &[value], ty)
    }

    /// The number of an active lane: the last in which a condition holds, or else the first.
    fn active_lane(&mut self, depth: u32) -> Operand {
        let [no, yes] = [0, 1].map(|bit| self.number(Type::I1, bit));
        let (active, chosen) = (self.b.intrinsic(Intrinsic::Ballot, &[yes], Type::I64), self.ballot(depth));
        let [zero, top] = [0, 63].map(|number| self.number(Type::I64, number));
        let negated = self.b.binary(BinaryOp::Sub, zero, active);
        let first = self.b.binary(BinaryOp::And, active, negated);
        let candidates = self.b.binary(BinaryOp::Or, first, chosen);
        let above = self.b.intrinsic(Intrinsic::Ctlz, &[candidates, no], Type::I64);
        let lane = self.b.binary(BinaryOp::Sub, top, above);
        self.resize(lane, Type::I32, false)
    }

    /// A number, plus how many lower lanes are in a mask.
    fn rank(&mut self, depth: u32) -> Operand {
        let mask = if self.chance(60) { self.ballot(depth) } else { self.expression(Type::I64, depth) };
        let high = self.with_number(BinaryOp::LShr, mask, 32);
        let [low, high] = [mask, high].map(|half| self.resize(half, Type::I32, false));
        let start = if self.chance(60) { self.number(Type::I32, 0) } else { self.expression(Type::I32, depth) };
        let lower = self.b.intrinsic(Intrinsic::MbcntLo, &[low, start], Type::I32);
        self.b.intrinsic(Intrinsic::MbcntHi, &[high, lower], Type::I32)
    }

    /// Often a step of a scan, which a compiler may make into one instruction.
    fn dpp(&mut self, depth: u32) -> Operand {
        let ty = self.pick(&[Type::I32, Type::I32, Type::I32, Type::I64]);
        // A broadcast is not defined for the rows that have none before them.
        let (control, rows) = match self.rng.u8(..6) {
            0 => (self.rng.u128(..0x100), 15),
            1..4 => (self.pick(&[0x100, 0x110, 0x120]) + self.rng.u128(1..16), 15),
            4 => (self.pick(&[0x130, 0x134, 0x138, 0x13c, 0x140, 0x141]), 15),
            _ => self.pick(&[(0x142, 0b1110), (0x143, 0b1100)]),
        };
        let [row_mask, bank_mask] =
            [rows, 15].map(|most| if self.chance(60) { most } else { most & self.rng.u128(..) });
        let value = self.expression(ty, depth);
        let old = match self.rng.u8(..3) {
            0 => self.number(ty, 0),
            1 => value,
            _ => self.expression(ty, depth),
        };
        let [control, row_mask, bank_mask] = [control, row_mask, bank_mask].map(|bits| self.number(Type::I32, bits));
        let bound_ctrl = self.rng.u128(..2);
        let args = [old, value, control, row_mask, bank_mask, self.number(Type::I1, bound_ctrl)];
        let (moved, op) =
            (self.b.intrinsic(Intrinsic::UpdateDpp, &args, ty), self.pick(&[BinaryOp::Add, BinaryOp::Or]));
        if self.chance(50) { self.b.binary(op, moved, value) } else { moved }
    }
}
