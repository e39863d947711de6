//! Intrinsics that work across the lanes of a wave.
//!
//! Each becomes operations that are not repeatable, so they stay in their block and run with its lanes.

use smallvec::smallvec;
use wavelift_ir::Intrinsic::{self, *};
use wavelift_ir::{FloatPredicate, IntPredicate, Operand, Type};
use wavelift_isa::Opcode::*;
use wavelift_isa::{Dpp, DppControl, Feature};

use super::Translator;
use super::intrinsic::Call;
use crate::Error;
use crate::expand::Words;
use wavelift_lir::{Op, Sign, Value, Wave};

/// LLVM numbers the float predicates from 0, and the integer ones from here, each in our order.
const FIRST_INTEGER_PREDICATE: u32 = 32;
/// A DPP mask with every row, or every bank.
const ALL_FOUR: u8 = 0xF;

/// The most dwords that share one stretch of whole-wave code.
const MOST_WHOLE_WAVE_DWORDS: usize = 32;

impl Translator<'_> {
    pub(super) fn wave_intrinsic(&mut self, call: Call) -> Result<Words, Error> {
        let Call { intrinsic, operands, result: ty, .. } = call;
        match intrinsic {
            Ballot | InverseBallot | WaveICmp | WaveFCmp => self.vote(intrinsic, operands, ty),
            ReadFirstLane | ReadLane | WriteLane => self.lane_access(intrinsic, operands, ty),
            MovDpp | UpdateDpp => self.move_between_lanes(intrinsic, operands, ty),
            WaveShuffle => {
                let shuffle = Op::Wave(Wave::Shuffle(self.require(intrinsic, ds_bpermute_b32)?, 0));
                let lane = self.get(operands[1])?[0];
                let address = self.builder.shl(lane, 2);
                let words = self.get_packed(operands[0])?;
                let words: Words = words.iter().map(|&word| self.builder.op(shuffle, &[address, word])).collect();
                Ok(self.unpack(&words, ty))
            }
            SetInactive => {
                let active = self.get_packed(operands[0])?;
                let inactive = self.get_packed(operands[1])?;
                let words = self.builder.bitwise(Op::SetInactive, &active, &inactive);
                Ok(self.unpack(&words, ty))
            }
            WholeWave => {
                let words = self.get_packed(operands[0])?;
                let whole_wave = |part: &[Value]| self.builder.push_for_results(Op::WholeWave(part.len() as u8), part);
                let words: Words = words.chunks(MOST_WHOLE_WAVE_DWORDS).flat_map(whole_wave).collect();
                Ok(self.unpack(&words, ty))
            }
            _ => self.wave_instruction(intrinsic, operands),
        }
    }

    fn read_lane(&mut self, word: Value, lane: Value) -> Value {
        let read = self.builder.op(Op::ReadLane, &[word, lane]);
        // This is the one way to see an inactive lane's value without asking for the whole wave.
        match self.builder.function.source(word) {
            Some((Op::SetInactive, _)) => self.builder.op(Op::WholeWave(1), &[read]),
            _ => read,
        }
    }

    /// Turns a boolean of each lane into a mask, or back.
    fn vote(&mut self, intrinsic: Intrinsic, operands: &[Operand], ty: Type) -> Result<Words, Error> {
        let mask_type = if intrinsic == InverseBallot { self.type_of(operands[0]) } else { ty };
        if mask_type != Type::I64 && (mask_type != Type::I32 || intrinsic == InverseBallot) {
            return Err(self.refuse_intrinsic(intrinsic, " with a mask of this width; a wave has 64 lanes"));
        }
        let code = operands.get(2).map_or(0, |&code| self.immediate(code));
        let boolean = match intrinsic {
            InverseBallot => {
                let (mask, lane) = (self.get(operands[0])?, self.builder.op(Op::LaneId, &[]));
                let shifted = self.builder.shift_down(Sign::Unsigned, &mask, lane);
                return Ok(self.of_integers(smallvec![shifted[0]], 1));
            }
            Ballot => self.get(operands[0])?,
            WaveICmp
                if let Some(&test) = IntPredicate::ALL.get(code.wrapping_sub(FIRST_INTEGER_PREDICATE) as usize) =>
            {
                self.compare_integers(test, operands[0], operands[1])?
            }
            WaveFCmp if let Some(&test) = FloatPredicate::ALL.get(code as usize) => {
                self.compare_floats(test, operands[0], operands[1])?
            }
            _ => return Err(self.refuse_intrinsic(intrinsic, &format!(" with predicate {code}"))),
        };
        let mask = self.builder.op64(Op::Wave(Wave::Ballot), &boolean);
        Ok(Words::from_slice(&mask[..self.word_count(ty)]))
    }

    /// Reads or writes one lane, a dword at a time.
    fn lane_access(&mut self, intrinsic: Intrinsic, operands: &[Operand], ty: Type) -> Result<Words, Error> {
        let mut words = self.get_packed(operands[0])?;
        if intrinsic == ReadLane {
            let lane = self.get(operands[1])?[0];
            words.iter_mut().for_each(|word| *word = self.read_lane(*word, lane));
        } else {
            words = self.builder.first_lane_of(&words);
        }
        // `v_writelane_b32` would write its lane even if that is inactive, when the register may hold another value.
        if intrinsic == WriteLane {
            let (lane, old) = (self.get(operands[1])?, self.get_packed(operands[2])?);
            let (lane, own) = (self.builder.first_lane_of(&lane)[0], self.builder.op(Op::LaneId, &[]));
            let lane = self.builder.and(lane, self.context.interface.wave_size.lanes() - 1);
            let is_chosen = self.builder.equal(own, lane);
            words = self.builder.select_words(is_chosen, &words, &old);
        }
        Ok(self.unpack(&words, ty))
    }

    /// `update.dpp`, and `mov.dpp`, which is the same without an old value.
    fn move_between_lanes(&mut self, intrinsic: Intrinsic, operands: &[Operand], ty: Type) -> Result<Words, Error> {
        let (values, immediates) = operands.split_at(operands.len() - 4);
        let dpp = self.dpp(intrinsic, std::array::from_fn(|index| self.immediate(immediates[index])))?;
        let mut words = self.get_packed(values[values.len() - 1])?;
        let old =
            if intrinsic == UpdateDpp { self.get_packed(values[0])? } else { smallvec![Value::ZERO; words.len()] };
        for (word, old) in words.iter_mut().zip(old) {
            let writes_all = dpp.row_mask & dpp.bank_mask == ALL_FOUR && (dpp.bound_ctrl || old == Value::ZERO);
            *word = if writes_all {
                self.builder.op(Op::Wave(Wave::Dpp(Dpp { bound_ctrl: true, ..dpp })), &[*word])
            } else {
                self.builder.op(Op::Wave(Wave::Dpp(dpp)), &[*word, old])
            };
        }
        Ok(self.unpack(&words, ty))
    }

    fn dpp(&self, intrinsic: Intrinsic, [code, rows, banks, bound_ctrl]: [u32; 4]) -> Result<Dpp, Error> {
        let control = u16::try_from(code).ok().and_then(DppControl::from_bits);
        match control.filter(|control| control.exists_on(self.builder.processor)) {
            _ if !self.builder.processor.has(Feature::Dpp) => Err(self.refuse_lacking(intrinsic, "DPP")),
            None => Err(self.refuse_lacking(intrinsic, &format!("the DPP control {code:#x}"))),
            Some(control) => {
                let [row_mask, bank_mask] = [rows, banks].map(|mask| mask as u8 & ALL_FOUR);
                Ok(Dpp { control, row_mask, bank_mask, bound_ctrl: bound_ctrl != 0 })
            }
        }
    }

    /// The intrinsics that are one instruction on dwords.
    fn wave_instruction(&mut self, intrinsic: Intrinsic, operands: &[Operand]) -> Result<Words, Error> {
        let (operation, sources) = match intrinsic {
            MbcntLo => (Wave::CountBelow(v_mbcnt_lo_u32_b32), operands),
            MbcntHi => (Wave::CountBelow(v_mbcnt_hi_u32_b32), operands),
            DsSwizzle => (Wave::Shuffle(ds_swizzle_b32, self.immediate(operands[1]) as u16), &operands[..1]),
            DsPermute => (Wave::Shuffle(self.require(intrinsic, ds_permute_b32)?, 0), operands),
            _ => (Wave::Shuffle(self.require(intrinsic, ds_bpermute_b32)?, 0), operands),
        };
        let args = self.get_dwords(sources)?;
        Ok(smallvec![self.builder.op(Op::Wave(operation), &args)])
    }
}
