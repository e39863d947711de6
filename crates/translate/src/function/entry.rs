//! The arguments and results of kernels and shaders.

use wavelift_abi::{Convention, Form, Input, Kernarg, RegisterFile, ShaderSignature, Source};
use wavelift_ir::{self as ir, Type};
use wavelift_lir::{Op, Terminator, Value, Words};

use super::body::{Exit, translate_body, translate_call};
use super::inlining::Inliner;
use crate::emitter::Emitter;
use crate::error::Error;
use crate::expand::float::FloatFormat;
use crate::frame::Frame;
use crate::functions::Functions;
use crate::operations::address_space::{mark_as_global, space_of};
use crate::operations::inputs::{input_pointer, launch_value};
use crate::operations::load_store::{access_size, load};
use crate::pointer_operand::argument_provenance;

pub fn translate_entry(out: &mut Emitter, id: ir::Func, expected_words: usize) -> Result<(), Error> {
    let functions = Functions::new(out.context);
    let mut inliner = Inliner::new(out.context.module, &functions);
    let mut frame = Frame::of_entry(out.context.module, id, inliner.plan(id), expected_words);
    let function = frame.function;
    frame.provenances = function.params.iter().enumerate().map(argument_provenance).collect();
    match &out.context.interface.convention {
        Convention::Kernel(kernarg) => {
            let mut args = kernel_arguments(out, function, kernarg)?;
            for (words, param) in args.iter_mut().zip(&function.params).filter(|(_, param)| param.pointee.is_none()) {
                mark_as_global(out, words, param.ty);
            }
            translate_body(out, &mut inliner, &mut frame, &args, &mut Exit::EndsKernel)
        }
        Convention::Shader(signature) => {
            let args = shader_arguments(out, function, signature);
            let words = translate_call(out, &mut inliner, &mut frame, &args)?;
            let results = shader_results(out, function.return_type, signature, &words);
            out.builder.terminate(Terminator::Return(results));
            Ok(())
        }
    }
}

/// Takes each argument from SGPRs if it is preloaded, or else from the kernarg segment. A `byref` argument is its address there.
fn kernel_arguments(out: &mut Emitter, function: &ir::Function, kernarg: &Kernarg) -> Result<Vec<Words>, Error> {
    let mut args = Vec::with_capacity(function.params.len());
    let register = |index| out.builder.op(Op::Argument { file: RegisterFile::Scalar, index }, &[]);
    let preloaded: Words = (0..kernarg.dwords_in_sgprs).map(register).collect();
    for (param, argument) in function.params.iter().zip(&kernarg.arguments) {
        let dwords = argument.offset as usize / 4..(argument.offset + argument.size).div_ceil(4) as usize;
        let is_scalar_or_vector = !argument.by_ref && !out.types.is_aggregate(param.ty);
        if is_scalar_or_vector && let Some(dwords) = preloaded.get(dwords) {
            let size = access_size(out, param.ty)?;
            // Only an argument of less than a dword can start inside one.
            let shift = |&dword: &Value| out.builder.lshr(dword, 8 * (argument.offset % 4));
            let packed: Words = dwords[..size.div_ceil(4) as usize].iter().map(shift).collect();
            args.push(out.unpack(&packed, param.ty));
        } else if !argument.by_ref {
            let pointer = input_pointer(out, Input::KernargPtr, argument.offset);
            args.push(load(out, pointer, param.ty)?);
        } else if space_of(out, param.ty)?.pointer_dwords() == 2 {
            args.push(launch_value(out, Source::KernargAddress(argument.offset)));
        } else {
            return Err(out.unsupported("a byref argument outside the constant address space"));
        }
    }
    Ok(args)
}

fn shader_arguments(out: &mut Emitter, function: &ir::Function, signature: &ShaderSignature) -> Vec<Words> {
    let layout = out.layout;
    let mut args = Vec::new();
    for (param, slots) in function.params.iter().zip(&signature.arguments) {
        let mut words = if slots.is_empty() { layout.zero(param.ty) } else { Words::new() };
        for (ty, &slot) in layout.scalars(param.ty).into_iter().zip(slots) {
            // A register is read once, however many elements it holds.
            if let (Form::HighHalf, Some(&dword)) = (slot.form, words.last()) {
                words.push(out.builder.lshr(dword, 16));
                continue;
            }
            let mut registers = Words::new();
            for dword in 0..layout.word_count(ty) as u16 {
                registers.push(out.builder.op(Op::Argument { file: slot.file, index: slot.index + dword }, &[]));
            }
            words.extend(match slot.form {
                Form::Bits { .. } | Form::HighHalf => out.booleans_from_integers(registers, layout.width(ty)),
                Form::AsFloat => out.floats(FloatFormat::Single).convert(&registers, layout.float_format(ty)),
            });
        }
        args.push(words);
    }
    args
}

/// A value for each of the shader's result registers.
fn shader_results(out: &mut Emitter, ty: Type, signature: &ShaderSignature, mut words: &[Value]) -> Vec<Value> {
    let layout = out.layout;
    let mut results: Vec<Value> = Vec::new();
    for (ty, slot) in layout.scalars(ty).into_iter().zip(&signature.results) {
        let (scalar, rest) = words.split_at(layout.word_count(ty));
        words = rest;
        match slot.form {
            Form::Bits { dwords } => {
                let mut integers = out.booleans_to_integers(scalar);
                integers.resize(dwords.into(), Value::ZERO);
                results.extend(integers);
            }
            Form::AsFloat => results.extend(out.floats(layout.float_format(ty)).convert(scalar, FloatFormat::Single)),
            Form::HighHalf => {
                let low = results.pop().unwrap_or(Value::ZERO);
                results.extend(out.builder.pack(&[low, scalar[0]], 16));
            }
        }
    }
    results
}
