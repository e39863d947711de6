//! Intrinsics that work across the lanes of a wave.
//!
//! Each becomes operations that are not repeatable, so they stay in their block and run with its lanes.

use smallvec::smallvec;
use wavelift_ir::Intrinsic::*;
use wavelift_ir::{FloatPredicate, IntPredicate, Type};
use wavelift_isa::Opcode::{self, *};
use wavelift_isa::{Dpp, Dpp8, DppControl, Feature, Modifiers};
use wavelift_lir::{FULL_DPP_MASK, MOST_DWORDS, Op, Value, Wave, Words};

use super::call::Call;
use crate::emitter::Emitter;
use crate::error::Error;
use crate::operations::arithmetic::{compare_floats, compare_integers};

/// LLVM numbers the float predicates from 0, and the integer ones from here, each in our order.
const FIRST_INTEGER_PREDICATE: u32 = 32;

/// Values of any type move between lanes as packed dwords.
pub fn translate(out: &mut Emitter, call: &Call) -> Result<Words, Error> {
    let packed = match call.intrinsic {
        Ballot | WaveICmp | WaveFCmp => return ballot(out, call),
        InverseBallot => return inverse_ballot(out, call),
        Permlane16Swap => return swap_rows(out, call, v_permlane16_swap_b32),
        Permlane32Swap => return swap_rows(out, call, v_permlane32_swap_b32),
        ReadFirstLane => {
            let words = call.get_packed(out, 0)?;
            out.builder.first_lane_of(&words)
        }
        ReadLane => read_lane(out, call)?,
        WriteLane => write_lane(out, call)?,
        MovDpp | UpdateDpp => move_with_dpp(out, call)?,
        MbcntLo => one_instruction(out, call, Wave::CountBelow(v_mbcnt_lo_u32_b32), 2)?,
        MbcntHi if out.wave_size() == 32 => call.get(out, 1)?,
        MbcntHi => one_instruction(out, call, Wave::CountBelow(v_mbcnt_hi_u32_b32), 2)?,
        DsSwizzle => one_instruction(out, call, Wave::Shuffle(ds_swizzle_b32, call.immediate(1) as u16), 1)?,
        DsPermute => one_instruction(out, call, Wave::Shuffle(call.require(out, ds_permute_b32)?, 0), 2)?,
        DsBpermute => one_instruction(out, call, Wave::Shuffle(call.require(out, ds_bpermute_b32)?, 0), 2)?,
        WaveShuffle => shuffle(out, call)?,
        MovDpp8 => move_with_dpp8(out, call)?,
        Permlane16 => gather(out, call, v_permlane16_b32)?,
        PermlaneX16 => gather(out, call, v_permlanex16_b32)?,
        Permlane16Variable => gather(out, call, v_permlane16_var_b32)?,
        PermlaneX16Variable => gather(out, call, v_permlanex16_var_b32)?,
        Permlane64 => {
            let swap = Op::Wave(Wave::Gather(call.require(out, v_permlane64_b32)?, 0));
            let words = call.get_packed(out, 0)?;
            // In a wave of one half, the instruction does nothing.
            if out.wave_size() == 32 {
                words
            } else {
                words.iter().map(|&word| out.builder.op(swap, &[word])).collect()
            }
        }
        SetInactive => {
            let active = call.get_packed(out, 0)?;
            let inactive = call.get_packed(out, 1)?;
            out.builder.bitwise(Op::SetInactive, &active, &inactive)
        }
        WholeWave => {
            let words = call.get_packed(out, 0)?;
            let stretch = |part: &[Value]| out.builder.push_for_results(Op::WholeWave(part.len() as u8), part);
            words.chunks(MOST_DWORDS).flat_map(stretch).collect()
        }
        _ => return Err(call.refuse_unknown(out)),
    };
    Ok(out.unpack(&packed, call.result))
}

/// An instruction whose sources are the first `source_count` operands.
fn one_instruction(out: &mut Emitter, call: &Call, operation: Wave, source_count: usize) -> Result<Words, Error> {
    let args = call.get_dwords(out, &call.operands[..source_count])?;
    Ok(smallvec![out.builder.op(Op::Wave(operation), &args)])
}

/// Each lane reads any other that is active.
fn shuffle(out: &mut Emitter, call: &Call) -> Result<Words, Error> {
    let permute = Op::Wave(Wave::Shuffle(call.require(out, ds_bpermute_b32)?, 0));
    let lane = call.get(out, 1)?[0];
    let address = out.builder.shl(lane, 2);
    let words = call.get_packed(out, 0)?;
    let near: Words = words.iter().map(|&word| out.builder.op(permute, &[address, word])).collect();
    if out.wave_size() == 32 || !out.builder.processor.has(Feature::PermutesWithinHalves) {
        return Ok(near);
    }
    // What comes from the other half passes through a lane of this one, which may be inactive.
    let swap_halves = Op::Wave(Wave::Gather(call.require(out, v_permlane64_b32)?, 0));
    let builder = &mut out.builder;
    let address = builder.op(Op::SetInactive, &[address, Value::ZERO]);
    let mut far = Words::new();
    for word in words {
        let word = builder.op(Op::SetInactive, &[word, Value::ZERO]);
        let swapped = builder.op(swap_halves, &[word]);
        let permuted = builder.op(permute, &[address, swapped]);
        far.push(builder.op(Op::WholeWave(1), &[permuted]));
    }
    let own_lane = builder.op(Op::LaneId, &[]);
    let difference = builder.xor(lane, own_lane);
    let half = builder.and(difference, 32);
    let is_near = builder.equal(half, 0);
    Ok(builder.select_words(is_near, &near, &far))
}

/// The bits of `op_sel` for the last two operands of a `permlane` intrinsic.
fn lane_flags(call: &Call) -> u8 {
    let count = call.operands.len();
    let flag = |index: usize, bit: u8| if call.immediate(index) == 0 { 0 } else { bit };
    flag(count - 2, Modifiers::FETCH_INACTIVE) | flag(count - 1, Modifiers::BOUND_CTRL)
}

/// The `permlane` intrinsics that take the old value, the source and its selectors.
fn gather(out: &mut Emitter, call: &Call, opcode: Opcode) -> Result<Words, Error> {
    let op_sel = lane_flags(call);
    let op = Op::Wave(Wave::Gather(call.require(out, opcode)?, op_sel));
    let selectors = call.get_dwords(out, &call.operands[2..call.operands.len() - 2])?;
    let mut words = call.get_packed(out, 1)?;
    for (word, old) in words.iter_mut().zip(call.get_packed(out, 0)?) {
        // With either flag, every active lane gets something.
        let old = (op_sel == 0).then_some(old);
        *word = out.builder.op(op, &[&[*word], &selectors[..], old.as_slice()].concat());
    }
    Ok(words)
}

fn move_with_dpp8(out: &mut Emitter, call: &Call) -> Result<Words, Error> {
    if !out.builder.processor.has(Feature::Dpp8) {
        return Err(call.refuse_lacking(out, "DPP8"));
    }
    let op = Op::Wave(Wave::Dpp8(Dpp8::from_bits(call.immediate(1), false)));
    Ok(call.get_packed(out, 0)?.iter().map(|&word| out.builder.op(op, &[word])).collect())
}

fn swap_rows(out: &mut Emitter, call: &Call, opcode: Opcode) -> Result<Words, Error> {
    let opcode = call.require(out, opcode)?;
    let op_sel = lane_flags(call);
    let args = call.get_dwords(out, &call.operands[..2])?;
    Ok(out.builder.push_for_results(Op::Wave(Wave::SwapRows(opcode, op_sel)), &args))
}

fn refuse_mask_width(out: &Emitter, call: &Call) -> Error {
    call.refuse(out, format_args!("with a mask of this width; a wave has {} lanes", out.wave_size()))
}

/// Turns a boolean of each lane, or a comparison, into a mask.
fn ballot(out: &mut Emitter, call: &Call) -> Result<Words, Error> {
    if !matches!(call.result, Type::I32 | Type::I64) {
        return Err(refuse_mask_width(out, call));
    }
    let boolean = if call.intrinsic == Ballot { call.get(out, 0)? } else { comparison(out, call)? };
    let mask = out.builder.op64(Op::Wave(Wave::Ballot), &boolean);
    Ok(Words::from_slice(&mask[..out.layout.word_count(call.result)]))
}

/// The boolean of `amdgcn.icmp` or `amdgcn.fcmp`.
fn comparison(out: &mut Emitter, call: &Call) -> Result<Words, Error> {
    let ty = call.type_of(0);
    let a = call.get(out, 0)?;
    let b = call.get(out, 1)?;
    let code = call.immediate(2);
    let integer_predicate = IntPredicate::ALL.get(code.wrapping_sub(FIRST_INTEGER_PREDICATE) as usize);
    let float_predicate = FloatPredicate::ALL.get(code as usize);
    match call.intrinsic {
        WaveICmp if let Some(&predicate) = integer_predicate => compare_integers(out, predicate, ty, &a, &b),
        WaveFCmp if let Some(&predicate) = float_predicate => compare_floats(out, predicate, ty, &a, &b),
        // LLVM takes any other number, and gives poison.
        _ => Ok(smallvec![Value::FALSE]),
    }
}

/// Gives each lane its own bit of a mask.
fn inverse_ballot(out: &mut Emitter, call: &Call) -> Result<Words, Error> {
    if out.layout.width(call.type_of(0)) != out.wave_size() {
        return Err(refuse_mask_width(out, call));
    }
    let mask = call.get(out, 0)?;
    Ok(out.boolean_of_mask(&mask))
}

fn read_lane(out: &mut Emitter, call: &Call) -> Result<Words, Error> {
    let mut words = call.get_packed(out, 0)?;
    let lane = call.get(out, 1)?[0];
    for word in &mut words {
        let read = out.builder.op(Op::ReadLane, &[*word, lane]);
        // Reading `set.inactive` directly is the one way to see an inactive lane without asking for the whole wave.
        let sees_inactive_lanes = matches!(out.builder.function.source(*word), Some((Op::SetInactive, _)));
        *word = if sees_inactive_lanes { out.builder.op(Op::WholeWave(1), &[read]) } else { read };
    }
    Ok(words)
}

/// This is a select. `v_writelane_b32` would write even an inactive lane, whose register may hold another value.
fn write_lane(out: &mut Emitter, call: &Call) -> Result<Words, Error> {
    let new = call.get_packed(out, 0)?;
    let new = out.builder.first_lane_of(&new);
    let lane = call.get(out, 1)?;
    let old = call.get_packed(out, 2)?;
    let lane = out.builder.first_lane_of(&lane)[0];
    let own_lane = out.builder.op(Op::LaneId, &[]);
    let lane = out.builder.and(lane, out.wave_size() - 1);
    let is_chosen = out.builder.equal(own_lane, lane);
    Ok(out.builder.select_words(is_chosen, &new, &old))
}

/// `update.dpp`, and `mov.dpp`, which is the same without the old value as its first operand.
fn move_with_dpp(out: &mut Emitter, call: &Call) -> Result<Words, Error> {
    let has_old = call.intrinsic == UpdateDpp;
    let source = usize::from(has_old);
    let dpp = dpp_modifiers(out, call, source + 1)?;
    let mut words = call.get_packed(out, source)?;
    let old = if has_old { call.get_packed(out, 0)? } else { smallvec![Value::ZERO; words.len()] };
    for (word, old) in words.iter_mut().zip(old) {
        let writes_all_lanes = dpp.row_mask & dpp.bank_mask == FULL_DPP_MASK && (dpp.bound_ctrl || old == Value::ZERO);
        *word = if writes_all_lanes {
            out.builder.op(Op::Wave(Wave::Dpp(Dpp { bound_ctrl: true, ..dpp })), &[*word])
        } else {
            out.builder.op(Op::Wave(Wave::Dpp(dpp)), &[*word, old])
        };
    }
    Ok(words)
}

/// Reads the four immediates from the operand `first` on.
fn dpp_modifiers(out: &Emitter, call: &Call, first: usize) -> Result<Dpp, Error> {
    let processor = out.builder.processor;
    if !processor.has(Feature::Dpp) {
        return Err(call.refuse_lacking(out, "DPP"));
    }
    let code = call.immediate(first);
    let control = u16::try_from(code).ok().and_then(DppControl::from_bits);
    let Some(control) = control.filter(|control| control.exists_on(processor)) else {
        return Err(call.refuse_lacking(out, format_args!("the DPP control {code:#x}")));
    };
    Ok(Dpp {
        control,
        row_mask: call.immediate(first + 1) as u8 & FULL_DPP_MASK,
        bank_mask: call.immediate(first + 2) as u8 & FULL_DPP_MASK,
        bound_ctrl: call.immediate(first + 3) != 0,
        fetch_inactive: false,
    })
}
