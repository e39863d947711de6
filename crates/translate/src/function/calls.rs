//! Both sides of a call that is not inlined: what the caller passes, and what an ordinary function finds and returns.

use wavelift_abi::call::{CallLayout, Location, Passing, Returning, launch_inputs};
use wavelift_abi::{EntryKind, Input, Inputs, RegisterFile};
use wavelift_ir::{self as ir, Align, Flags, Operand, Signature};
use wavelift_lir::{Call, ObjectData, Op, Space, Value, Words};

use crate::call_graph::all_launch_inputs;
use crate::constant::function_address;
use crate::emitter::{Emitter, Origin};
use crate::error::Error;
use crate::expand::memory::{self, Pointer};
use crate::frame::Frame;
use crate::operations::inputs::launch_value;
use crate::operations::load_store::{load, store};
use crate::operations::registers::{from_registers, to_registers};
use crate::operations::stack::{callee_stack_pointer, own_stack_pointer, pointer_to, stack_place};
use crate::pointer_operand::source_pointer;

#[derive(Clone, Copy)]
pub enum Callee<'a> {
    Named(ir::Func),
    Pointer(Operand, &'a Signature),
}

/// Gives the words of the result.
pub fn make_call(
    out: &mut Emitter,
    frame: &Frame,
    inst: ir::Inst,
    callee: Callee,
    operands: &[Operand],
) -> Result<Words, Error> {
    if out.context.interface.kind() != EntryKind::Kernel {
        return Err(out.unsupported("an indirect call in a shader"));
    }
    let mut call = Call::default();
    let mut args = Vec::new();
    let (signature, inputs) = match callee {
        Callee::Named(id) => {
            let function = &frame.module.functions[id];
            if function.is_declaration() {
                args.extend(function_address(out, id)?);
            } else {
                call.callee = Some(out.context.symbols.of_function(id));
            }
            (&function.signature(), out.context.calls.inputs(id))
        }
        Callee::Pointer(pointer, signature) => {
            args.extend(frame.get_unsigned(out, pointer, u64::BITS)?);
            (signature, all_launch_inputs())
        }
    };
    let layout = CallLayout::of(out.types, signature, out.context.target)
        .map_err(|cause| out.unsupported(format_args!("a call in which {cause}")))?;
    let stack_pointer = callee_stack_pointer(out);
    args.push(stack_pointer);
    call.inputs = pass_inputs(out, inputs, &mut args);

    let result_address = (layout.result == Returning::Memory).then(|| result_object(out, frame, inst, signature));
    let [scalars, vectors] = pass_arguments(out, frame, signature, &layout, operands, stack_pointer)?;
    args.extend(scalars.into_iter().chain(result_address).chain(vectors));
    call.sgprs = layout.sgprs;
    call.vgprs = layout.vgprs;
    call.results = layout.result_dwords();
    // The mark of an inlined call tells nothing of the objects of the function that it now stands in.
    let is_marked = frame.is_entry && frame.function[inst].flags.contains(Flags::TAIL);
    call.is_tail = is_marked && layout.stack_bytes == 0 && result_address.is_none();

    out.builder.function.changes_float_mode |= out.context.calls.changes_float_mode;
    let results = out.builder.push_for_results(Op::Call(call), &args);
    match (&layout.result, result_address) {
        (Returning::Registers(forms), _) => {
            Ok(from_registers(out, signature.return_type, forms.iter().copied(), &results))
        }
        (Returning::Memory, address) => load(out, result_place(address.unwrap_or(Value::ZERO)), signature.return_type),
    }
}

fn result_object(out: &mut Emitter, frame: &Frame, inst: ir::Inst, signature: &Signature) -> Value {
    let ty = signature.return_type;
    let object = ObjectData { space: Space::Private, size: Some(out.types.alloc_size(ty)), align: out.types.align(ty) };
    out.object_address(Origin::Alloca(frame.id, inst), object)
}

fn result_place(address: Value) -> Pointer {
    Pointer::new(Space::Private, &[address], Align::covering(4))
}

/// Appends those of the inputs that this function has itself, and gives the set that stands for them in a [`Call`].
fn pass_inputs(out: &mut Emitter, wanted: Inputs, args: &mut Vec<Value>) -> Inputs {
    let mut passed = Inputs::default();
    let mut packed_ids = Value::ZERO;
    for (input, _) in launch_inputs().filter(|&(input, _)| wanted.contains(input)) {
        let Ok(source) = out.context.interface.source_of(out.context.target, input) else { continue };
        let words = launch_value(out, source);
        if let Some(bits) = input.packed_bits() {
            let id = out.builder.shl(words[0], bits.start);
            packed_ids = out.builder.or(packed_ids, id);
            passed.insert(Input::WorkItemIdX);
        } else {
            args.extend(words);
            passed.insert(input);
        }
    }
    args.extend(passed.contains(Input::WorkItemIdX).then_some(packed_ids));
    passed
}

/// Stores what goes on the stack, and gives what goes in SGPRs and in VGPRs.
fn pass_arguments(
    out: &mut Emitter,
    frame: &Frame,
    signature: &Signature,
    layout: &CallLayout,
    operands: &[Operand],
    stack_pointer: Value,
) -> Result<[Vec<Value>; 2], Error> {
    let mut registers = [Vec::new(), Vec::new()];
    for ((param, passing), &operand) in signature.params.iter().zip(&layout.params).zip(operands) {
        match passing {
            &Passing::Copy { offset, bytes } => {
                let from = source_pointer(out, frame, operand, param.align.unwrap_or(Align::ONE), Flags::empty())?;
                let to = stack_place(out, stack_pointer, offset);
                let length = out.builder.constant_words(bytes.into(), 2);
                memory::copy(&mut out.memory(), to, from, &length);
            }
            Passing::Value { forms, locations } => {
                out.spend(locations.len())?;
                let words = frame.get(out, operand)?;
                let dwords = to_registers(out, param.ty, param.flags, forms.iter().copied(), &words);
                for (dword, &location) in dwords.into_iter().zip(locations) {
                    match location {
                        Location::Register(file, _) => registers[file as usize].push(dword),
                        Location::Stack { offset, .. } => {
                            let to = stack_place(out, stack_pointer, offset);
                            memory::store(&mut out.memory(), to, &[dword], 4);
                        }
                    }
                }
            }
        }
    }
    Ok(registers)
}

/// The words of each parameter of an ordinary function.
pub fn own_arguments(out: &mut Emitter, function: &ir::Function, layout: &CallLayout) -> Result<Vec<Words>, Error> {
    let stack_pointer = own_stack_pointer(out);
    let mut args = Vec::new();
    for (param, passing) in function.params.iter().zip(&layout.params) {
        args.push(match passing {
            &Passing::Copy { offset, .. } => {
                let place = stack_place(out, stack_pointer, 0);
                let address = out.builder.add(place.base[0], offset);
                pointer_to(out, address, param.ty, "a byval argument")?
            }
            Passing::Value { forms, locations } => {
                out.spend(locations.len())?;
                let dwords: Words = locations.iter().map(|&location| own_dword(out, location, stack_pointer)).collect();
                from_registers(out, param.ty, forms.iter().copied(), &dwords)
            }
        });
    }
    Ok(args)
}

fn own_dword(out: &mut Emitter, location: Location, stack_pointer: Value) -> Value {
    match location {
        Location::Register(file, index) => out.builder.op(Op::Argument { file, index: index.into() }, &[]),
        Location::Stack { offset, bytes } => {
            let place = stack_place(out, stack_pointer, offset);
            memory::load(&mut out.memory(), place, bytes.into())[0]
        }
    }
}

/// Where an ordinary function is to store its result, if that goes to memory. It must be asked at the start.
pub fn own_result_address(out: &mut Emitter, layout: &CallLayout) -> Option<Value> {
    let first = Op::Argument { file: RegisterFile::Vector, index: 0 };
    (layout.result == Returning::Memory).then(|| out.builder.op(first, &[]))
}

/// What an ordinary function leaves in its result registers, once it has stored a result that goes to memory.
pub fn own_results(
    out: &mut Emitter,
    function: &ir::Function,
    layout: &CallLayout,
    address: Option<Value>,
    words: &[Value],
) -> Result<Vec<Value>, Error> {
    let ty = function.return_type;
    match (&layout.result, address) {
        (Returning::Registers(forms), _) => {
            Ok(to_registers(out, ty, function.return_flags, forms.iter().copied(), words))
        }
        (Returning::Memory, address) => {
            store(out, result_place(address.unwrap_or(Value::ZERO)), words, ty).map(|()| Vec::new())
        }
    }
}
