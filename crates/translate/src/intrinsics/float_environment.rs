//! Intrinsics that read and write the rounding mode, the denormal modes and the exception flags.

use smallvec::smallvec;
use wavelift_abi::{StateField, rounding_number};
use wavelift_ir::Intrinsic::*;
use wavelift_ir::Type;
use wavelift_isa::Opcode::{s_getreg_b32, s_setreg_b32};
use wavelift_lir::{Builder, Relation, Sign, Value, Words};

use super::call::Call;
use super::control::run_once_for_wave;
use crate::emitter::Emitter;
use crate::error::Error;

/// LLVM's numbers for rounding modes skip the four from here on. With that gap closed, each fits in four bits.
const GAP: u32 = 4;
/// How many values the hardware's rounding field has.
const FIELD_VALUES: u32 = 16;

pub fn translate(out: &mut Emitter, call: &Call) -> Result<Words, Error> {
    let ty = if call.operands.is_empty() { call.result } else { call.type_of(0) };
    let environment = StateField::environment(out.builder.processor.generation);
    Ok(match (call.intrinsic, ty) {
        (GetRounding, _) => smallvec![get_rounding(&mut out.builder)],
        (SetRounding, _) => {
            set_rounding(out, call)?;
            Words::new()
        }
        (GetFpMode, Type::I32) => {
            let mode = read_field(&mut out.builder, StateField::FLOAT_MODE);
            smallvec![out.builder.and(mode, StateField::MODE_MASK)]
        }
        (GetFpEnv, Type::I64) => environment.into_iter().map(|field| read_field(&mut out.builder, field)).collect(),
        (SetFpEnv, Type::I64) => {
            for (field, word) in environment.into_iter().zip(call.get(out, 0)?) {
                write_field(&mut out.builder, field, word);
            }
            Words::new()
        }
        _ => return Err(call.refuse_type(out, ty)),
    })
}

/// Builds code that must round to nearest, whatever mode the function may have set.
pub fn rounding_to_nearest<T>(out: &mut Emitter, build: impl FnOnce(&mut Emitter) -> T) -> T {
    if !out.may_change_rounding() {
        return build(out);
    }
    let saved = read_field(&mut out.builder, StateField::ROUNDING);
    write_field(&mut out.builder, StateField::ROUNDING, Value::ZERO);
    let outcome = build(out);
    write_field(&mut out.builder, StateField::ROUNDING, saved);
    outcome
}

fn read_field(builder: &mut Builder, field: StateField) -> Value {
    run_once_for_wave(builder, s_getreg_b32, field.0, &[])[0]
}

fn write_field(builder: &mut Builder, field: StateField, value: Value) {
    run_once_for_wave(builder, s_setreg_b32, field.0, &[value]);
}

/// LLVM's number for a value of the rounding field, with the gap closed.
fn dense_number(field: u32) -> u32 {
    let number = rounding_number(field);
    if number < GAP { number } else { number - GAP }
}

fn get_rounding(builder: &mut Builder) -> Value {
    let field = read_field(builder, StateField::ROUNDING);
    let table = (0..FIELD_VALUES).map(|field| nibble(field, dense_number(field))).sum();
    let dense = look_up_nibble(builder, table, field);
    let is_below_gap = builder.compare(Relation::Less(Sign::Unsigned), dense, GAP);
    let above_gap = builder.add(dense, GAP);
    builder.select(is_below_gap, dense, above_gap)
}

fn set_rounding(out: &mut Emitter, call: &Call) -> Result<(), Error> {
    let number = call.get(out, 0)?[0];
    if let Some(number) = out.builder.function.as_constant(number)
        && (0..FIELD_VALUES).all(|field| rounding_number(field) != number)
    {
        return Err(call.refuse_lacking(out, format_args!("rounding mode {number}")));
    }
    // Below the gap the subtraction wraps, so the minimum is the number itself.
    let builder = &mut out.builder;
    let lowered = builder.sub(number, GAP);
    let dense = builder.umin(number, lowered);
    let table = (0..FIELD_VALUES).map(|field| nibble(dense_number(field), field)).sum();
    let field = look_up_nibble(builder, table, dense);
    write_field(builder, StateField::ROUNDING, field);
    Ok(())
}

/// An entry at its place in a table of sixteen four-bit numbers.
fn nibble(index: u32, entry: u32) -> u64 {
    u64::from(entry) << (4 * index)
}

fn look_up_nibble(builder: &mut Builder, table: u64, index: Value) -> Value {
    let table = builder.constant64(table);
    let shift = builder.shl(index, 2);
    let shifted = builder.shift_down(Sign::Unsigned, &table, shift);
    builder.extend(Sign::Unsigned, shifted[0], 4)
}
