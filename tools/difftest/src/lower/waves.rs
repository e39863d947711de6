//! Operations across the lanes of a wave. The plan puts them only where it is clear which lanes take part.

use wavelift_ir::{BinaryOp, Intrinsic, Operand, Type};
use wavelift_isa::{self as isa, WaveSize};

use super::Lowerer;
use crate::Feature;
use crate::plan::Uniformity;

impl Lowerer<'_, '_> {
    pub(super) fn wave_operation(&mut self, depth: u32) -> Operand {
        use Intrinsic::*;
        let ty = self.lane_type();
        let choices = match self.plan.has(Feature::Shuffles) {
            true if self.plan.hardware.processor.has(isa::Feature::Dpp8) => 16,
            true => 12,
            false => 7,
        };
        let lanes = self.plan.hardware.wave_size.lanes() as usize;
        match self.rng.u8(..choices) {
            0 | 1 => self.ballot(depth),
            2 => self.first_lane(ty, depth),
            3 => {
                let value = self.expression(ty, depth);
                let lane = self.active_lane(depth);
                self.builder.intrinsic(ReadLane, &[value, lane], ty)
            }
            4 => {
                let value = self.first_lane(ty, depth);
                let old = self.expression(ty, depth);
                let lane = if self.chance(50) {
                    self.active_lane(depth)
                } else {
                    self.in_group(|this| this.index_below(lanes, 1))
                };
                self.builder.intrinsic(WriteLane, &[value, lane, old], ty)
            }
            5 => self.rank(depth),
            6 => {
                let pattern = if self.chance(30) { 0x8000 | self.rng.u128(..0x100) } else { self.rng.u128(..0x8000) };
                let args = [self.expression(Type::I32, depth), self.number(Type::I32, pattern)];
                self.builder.intrinsic(DsSwizzle, &args, Type::I32)
            }
            7 | 8 => {
                let intrinsic = self.pick(&[DsPermute, DsBpermute]);
                let lane = self.index_below(64, depth);
                let address = self.with_number(BinaryOp::Shl, lane, 2);
                let offset = self.pick(&[0, 4, 128, 260]);
                let address = self.with_number(BinaryOp::Add, address, offset);
                let args = [self.within_reach(address), self.expression(Type::I32, depth)];
                self.builder.intrinsic(intrinsic, &args, Type::I32)
            }
            9..12 => self.dpp(depth),
            12 => {
                let selectors = self.rng.u128(..1 << 24);
                let args = [self.expression(Type::I32, depth), self.number(Type::I32, selectors)];
                self.builder.intrinsic(MovDpp8, &args, Type::I32)
            }
            13 => {
                let args = [self.expression(Type::I32, depth), self.active_lane(depth)];
                let has_shuffle = self.plan.hardware.processor.supports(isa::Opcode::v_permlane64_b32) || lanes == 32;
                self.builder.intrinsic(if has_shuffle { WaveShuffle } else { ReadLane }, &args, Type::I32)
            }
            _ => self.permlane(ty, depth),
        }
    }

    /// Moves a permutation's address to the lane's own half of the wave, where the other is out of reach.
    fn within_reach(&mut self, address: Operand) -> Operand {
        let hardware = self.plan.hardware;
        if hardware.wave_size == WaveSize::Wave32 || !hardware.processor.has(isa::Feature::PermutesWithinHalves) {
            return address;
        }
        let args = [self.number(Type::I32, u32::MAX.into()), self.number(Type::I32, 0)];
        let lower = self.builder.intrinsic(Intrinsic::MbcntLo, &args, Type::I32);
        let half = self.with_number(BinaryOp::And, lower, 32);
        let start = self.with_number(BinaryOp::Shl, half, 2);
        let within = self.with_number(BinaryOp::And, address, 127);
        self.builder.binary(BinaryOp::Or, start, within)
    }

    /// It never fetches inactive lanes, whose values are not defined.
    fn permlane(&mut self, ty: Type, depth: u32) -> Operand {
        let intrinsic = self.pick(&[Intrinsic::Permlane16, Intrinsic::PermlaneX16]);
        let [old, value] = self.expressions(ty, depth);
        let [low, high] = [(); 2].map(|()| self.in_group(|this| this.expression(Type::I32, 1)));
        let bound_ctrl = self.rng.u128(..2);
        let args = [old, value, low, high, self.number(Type::I1, 0), self.number(Type::I1, bound_ctrl)];
        self.builder.intrinsic(intrinsic, &args, ty)
    }

    fn lane_type(&mut self) -> Type {
        let pair = self.types().vector(Type::I16, 2);
        self.pick(&[Type::I32, Type::I32, Type::I32, Type::I64, Type::FLOAT, Type::DOUBLE, Type::I16, pair])
    }

    fn in_group(&mut self, make: impl FnOnce(&mut Self) -> Operand) -> Operand {
        let rng = self.rng.fork();
        self.scoped(rng, Uniformity::Group, make)
    }

    fn ballot(&mut self, depth: u32) -> Operand {
        let condition = if self.chance(20) { self.number(Type::I1, 1) } else { self.condition(depth) };
        self.builder.intrinsic(Intrinsic::Ballot, &[condition], Type::I64)
    }

    fn first_lane(&mut self, ty: Type, depth: u32) -> Operand {
        let value = self.expression(ty, depth);
        self.builder.intrinsic(Intrinsic::ReadFirstLane, &[value], ty)
    }

    /// The number of an active lane: the last in which a condition holds, or else the first.
    fn active_lane(&mut self, depth: u32) -> Operand {
        let no = self.number(Type::I1, 0);
        let yes = self.number(Type::I1, 1);
        let active = self.builder.intrinsic(Intrinsic::Ballot, &[yes], Type::I64);
        let chosen = self.ballot(depth);
        let zero = self.number(Type::I64, 0);
        let top = self.number(Type::I64, 63);
        let negated = self.builder.binary(BinaryOp::Sub, zero, active);
        let first = self.builder.binary(BinaryOp::And, active, negated);
        let candidates = self.builder.binary(BinaryOp::Or, first, chosen);
        let above = self.builder.intrinsic(Intrinsic::Ctlz, &[candidates, no], Type::I64);
        let lane = self.builder.binary(BinaryOp::Sub, top, above);
        self.resize(lane, Type::I32, false)
    }

    /// A number, plus how many lower lanes are in a mask.
    fn rank(&mut self, depth: u32) -> Operand {
        let mask = if self.chance(60) { self.ballot(depth) } else { self.expression(Type::I64, depth) };
        let high = self.with_number(BinaryOp::LShr, mask, 32);
        let low = self.resize(mask, Type::I32, false);
        let high = self.resize(high, Type::I32, false);
        let start = if self.chance(60) { self.number(Type::I32, 0) } else { self.expression(Type::I32, depth) };
        let lower = self.builder.intrinsic(Intrinsic::MbcntLo, &[low, start], Type::I32);
        self.builder.intrinsic(Intrinsic::MbcntHi, &[high, lower], Type::I32)
    }

    /// Often a step of a scan, which a compiler may make into one instruction.
    fn dpp(&mut self, depth: u32) -> Operand {
        let ty = self.pick(&[Type::I32, Type::I32, Type::I32, Type::I64]);
        // A broadcast is not defined for the rows that have none before them.
        let crosses_rows = self.plan.hardware.processor.has(isa::Feature::DppAcrossRows);
        let (control, rows) = match self.rng.u8(..6) {
            0 => (self.rng.u128(..0x100), 15),
            1..4 => (self.pick(&[0x100, 0x110, 0x120]) + self.rng.u128(1..16), 15),
            4 if !crosses_rows => (self.pick(&[0x140, 0x141]), 15),
            _ if !crosses_rows => (self.pick(&[0x150, 0x160]) + self.rng.u128(..16), 15),
            4 => (self.pick(&[0x130, 0x134, 0x138, 0x13c, 0x140, 0x141]), 15),
            _ => self.pick(&[(0x142, 0b1110), (0x143, 0b1100)]),
        };
        let mut subset = |most: u128| if self.chance(60) { most } else { most & self.rng.u128(..) };
        let row_mask = subset(rows);
        let bank_mask = subset(15);
        let value = self.expression(ty, depth);
        let old = match self.rng.u8(..4) {
            0 => self.number(ty, 0),
            1 => value,
            2 => self.number(ty, u32::MAX.into()),
            _ => self.expression(ty, depth),
        };
        let control = self.number(Type::I32, control);
        let row_mask = self.number(Type::I32, row_mask);
        let bank_mask = self.number(Type::I32, bank_mask);
        let bound_ctrl = self.rng.u128(..2);
        let args = [old, value, control, row_mask, bank_mask, self.number(Type::I1, bound_ctrl)];
        let moved = self.builder.intrinsic(Intrinsic::UpdateDpp, &args, ty);
        let op = self.pick(&[BinaryOp::Add, BinaryOp::Sub, BinaryOp::And, BinaryOp::Or, BinaryOp::Xor]);
        let other = if self.chance(70) { value } else { self.expression(ty, depth) };
        match self.rng.u8(..3) {
            0 => self.builder.binary(op, moved, other),
            1 => self.builder.binary(op, other, moved),
            _ => moved,
        }
    }
}
