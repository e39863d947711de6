//! Between the words of a value and the registers in which a calling convention passes it.

use wavelift_abi::Form;
use wavelift_ir::{ParamFlags, Type};
use wavelift_lir::{Sign, Value, Words};

use crate::emitter::Emitter;
use crate::expand::float::FloatFormat;

/// There is a form for each scalar of the type.
pub fn from_registers(out: &mut Emitter, ty: Type, forms: impl Iterator<Item = Form>, mut dwords: &[Value]) -> Words {
    let layout = out.layout;
    let mut words = Words::new();
    for (ty, form) in layout.scalars(ty).into_iter().zip(forms) {
        let (registers, rest) = dwords.split_at(form.dwords().into());
        dwords = rest;
        let scalar = match (form, words.last()) {
            (Form::HighHalf, Some(&dword)) => Words::from_slice(&[out.builder.lshr(dword, 16)]),
            (Form::AsFloat, _) => out.floats(FloatFormat::Single).convert(registers, layout.float_format(ty)),
            _ => out.booleans_from_integers(Words::from_slice(registers), layout.width(ty)),
        };
        words.extend(scalar);
    }
    words
}

/// `flags` tell whether an integer must fill its registers.
pub fn to_registers(
    out: &mut Emitter,
    ty: Type,
    flags: ParamFlags,
    forms: impl Iterator<Item = Form>,
    mut words: &[Value],
) -> Vec<Value> {
    let layout = out.layout;
    let sign = if flags.contains(ParamFlags::SIGNEXT) { Sign::Signed } else { Sign::Unsigned };
    let is_extended = flags.intersects(ParamFlags::SIGNEXT | ParamFlags::ZEROEXT);
    let mut registers = Vec::new();
    for (ty, form) in layout.scalars(ty).into_iter().zip(forms) {
        let (scalar, rest) = words.split_at(layout.word_count(ty));
        words = rest;
        match form {
            Form::Bits { dwords } if is_extended => {
                registers.extend(out.resize(sign, scalar, layout.width(ty), 32 * u32::from(dwords)));
            }
            Form::Bits { dwords } => {
                let mut integers = out.booleans_to_integers(scalar);
                integers.resize(dwords.into(), Value::ZERO);
                registers.extend(integers);
            }
            Form::AsFloat => registers.extend(out.floats(layout.float_format(ty)).convert(scalar, FloatFormat::Single)),
            Form::HighHalf => {
                let low = registers.pop().unwrap_or(Value::ZERO);
                registers.extend(out.builder.pack(&[low, scalar[0]], 16));
            }
        }
    }
    registers
}
