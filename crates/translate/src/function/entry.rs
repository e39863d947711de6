//! The arguments and results of the function that is compiled: a kernel, a shader or an ordinary function.

use wavelift_abi::{Convention, Input, Kernarg, Region, RegisterFile, ShaderSignature, Source};
use wavelift_ir::{self as ir, ParamFlags};
use wavelift_lir::{Op, Terminator, Value, Words};

use super::body::{Exit, translate_body, translate_call};
use super::calls::{own_arguments, own_result_address, own_results};
use super::inlining::Inliner;
use crate::emitter::Emitter;
use crate::error::Error;
use crate::frame::{Frame, Provenance};
use crate::functions::Functions;
use crate::operations::address_space::{mark_as_global, space_of};
use crate::operations::inputs::{input_pointer, launch_value};
use crate::operations::load_store::{access_size, load};
use crate::operations::registers::{from_registers, to_registers};
use crate::operations::stack::start_top;
use crate::pointer_operand::argument_provenance;

pub fn translate_entry(out: &mut Emitter, id: ir::Func, expected_words: usize) -> Result<(), Error> {
    let functions = Functions::new(out.context);
    let mut inliner = Inliner::new(out.context.module, &functions);
    let mut frame = Frame::of_entry(out.context.module, id, inliner.plan(id), expected_words);
    let function = frame.function;
    frame.provenances = function.params.iter().enumerate().map(argument_provenance).collect();
    if inliner.may_move_stack_top(out, id) {
        start_top(out);
    }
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
            let forms = signature.results.iter().map(|slot| slot.form);
            let results = to_registers(out, function.return_type, ParamFlags::empty(), forms, &words);
            out.builder.terminate(Terminator::Return(results));
            Ok(())
        }
        Convention::Callable(layout) => {
            // Its pointers may lead anywhere, and its caller may have written there.
            frame.provenances.fill(Provenance::writable(Region::Unknown));
            let result_address = own_result_address(out, layout);
            let args = own_arguments(out, function, layout)?;
            let words = translate_call(out, &mut inliner, &mut frame, &args)?;
            let results = own_results(out, function, layout, result_address, &words)?;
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
    let mut args = Vec::new();
    for (param, slots) in function.params.iter().zip(&signature.arguments) {
        let mut dwords = Words::new();
        for slot in slots {
            for index in slot.index..slot.index + u16::from(slot.form.dwords()) {
                dwords.push(out.builder.op(Op::Argument { file: slot.file, index }, &[]));
            }
        }
        let forms = slots.iter().map(|slot| slot.form);
        args.push(if slots.is_empty() {
            out.layout.zero(param.ty)
        } else {
            from_registers(out, param.ty, forms, &dwords)
        });
    }
    args
}
