//! Intrinsics that read and write the rounding mode, the denormal modes and the exception flags.

use smallvec::smallvec;
use wavelift_abi::{StateField, rounding_number};
use wavelift_ir::Intrinsic::*;
use wavelift_ir::Type;
use wavelift_isa::Opcode::{s_getreg_b32, s_setreg_b32};

use super::Translator;
use super::intrinsic::Call;
use crate::Error;
use crate::expand::Words;
use wavelift_lir::{Relation, Sign, Value};

/// No rounding mode has one of the four numbers from here on. Without them, every number fits in four bits.
const GAP: u32 = 4;
const SETTINGS: u32 = 16;

fn without_gap(number: u32) -> u32 {
    if number < GAP { number } else { number - GAP }
}

impl Translator<'_> {
    pub(super) fn float_environment(&mut self, call: Call) -> Result<Words, Error> {
        let ty = call.operands.first().map_or(call.result, |&operand| self.type_of(operand));
        Ok(match (call.intrinsic, ty) {
            (GetRounding, _) => smallvec![self.get_rounding()],
            (SetRounding, _) => self.set_rounding(call)?,
            (GetFpMode, Type::I32) => {
                let mode = self.read_state(StateField::FLOAT_MODE);
                smallvec![self.builder.and(mode, StateField::MODE_MASK)]
            }
            (GetFpEnv, Type::I64) => StateField::ENVIRONMENT.into_iter().map(|field| self.read_state(field)).collect(),
            (SetFpEnv, Type::I64) => {
                for (field, word) in StateField::ENVIRONMENT.into_iter().zip(self.get(call.operands[0])?) {
                    self.effect(s_setreg_b32, field.0, &[word]);
                }
                Words::new()
            }
            _ => return Err(self.refuse_overload(call.intrinsic, ty)),
        })
    }

    fn read_state(&mut self, field: StateField) -> Value {
        self.effect(s_getreg_b32, field.0, &[])[0]
    }

    fn get_rounding(&mut self) -> Value {
        let field = self.read_state(StateField::ROUNDING);
        let entry = self.look_up(field, (0..SETTINGS).map(|field| (field, without_gap(rounding_number(field)))));
        let is_standard = self.builder.compare(Relation::Less(Sign::Unsigned), entry, GAP);
        let mixed = self.builder.add(entry, GAP);
        self.builder.select(is_standard, entry, mixed)
    }

    fn set_rounding(&mut self, call: Call) -> Result<Words, Error> {
        let number = self.get(call.operands[0])?[0];
        if let Some(number) = self.builder.function.as_constant(number)
            && (0..SETTINGS).all(|field| rounding_number(field) != number)
        {
            return Err(self.refuse_lacking(call.intrinsic, &format!("rounding mode {number}")));
        }
        let lowered = self.builder.sub(number, GAP);
        let index = self.builder.umin(number, lowered);
        let field = self.look_up(index, (0..SETTINGS).map(|field| (without_gap(rounding_number(field)), field)));
        Ok(self.effect(s_setreg_b32, StateField::ROUNDING.0, &[field]))
    }

    /// The entry for an index in a table of sixteen four-bit numbers, which is given as indices with their entries.
    fn look_up(&mut self, index: Value, entries: impl Iterator<Item = (u32, u32)>) -> Value {
        let table = entries.fold(0, |table, (index, entry)| table | u64::from(entry) << (4 * index));
        let table = self.builder.constant64(table);
        let start = self.builder.shl(index, 2);
        let shifted = self.builder.shift_down(Sign::Unsigned, &table, start);
        self.builder.extend(Sign::Unsigned, shifted[0], 4)
    }
}
