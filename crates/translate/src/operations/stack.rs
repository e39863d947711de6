//! The stack beyond a function's own objects: its arguments there, those of its callees, and `alloca`s of run-time size.
//!
//! The lanes' stacks lie apart, so each lane keeps its own top for such `alloca`s, in a variable. A callee's frame
//! must clear the top of every lane, active or not, as it may write in all. So calls go by a mark that never falls.

use wavelift_abi::Input;
use wavelift_abi::call::{STACK_ALIGN, stack_pointer_shift};
use wavelift_ir::{Align, Type};
use wavelift_lir::{ObjectData, Op, Space, Value, Words};

use super::address_space::{space_of, to_flat};
use crate::emitter::{Emitter, Origin};
use crate::error::Error;
use crate::expand::memory::{self, Pointer};
use crate::expand::wave;

fn shift(out: &Emitter) -> u32 {
    stack_pointer_shift(out.builder.processor, out.context.interface.wave_size)
}

/// The stack pointer that the function started with.
pub fn own_stack_pointer(out: &mut Emitter) -> Value {
    if out.context.interface.is_callable() { out.builder.op(Op::Input(Input::StackPointer), &[]) } else { Value::ZERO }
}

fn end_of_frame(out: &mut Emitter) -> Value {
    let start = own_stack_pointer(out);
    let size = out.builder.op(Op::FrameSize, &[]);
    out.builder.add(start, size)
}

/// The stack pointer for a call that is made now.
pub fn callee_stack_pointer(out: &mut Emitter) -> Value {
    let end = end_of_frame(out);
    if out.has_stack_top { out.builder.op(Op::RaiseStack, &[end]) } else { end }
}

/// A place in each lane's stack, at an offset from a stack pointer.
pub fn stack_place(out: &mut Emitter, stack_pointer: Value, offset: u32) -> Pointer {
    let address = out.builder.lshr(stack_pointer, shift(out));
    Pointer::new(Space::Private, &[address], Align::covering(STACK_ALIGN.into())).plus(offset)
}

/// The pointer of this type to an address in the stack. `what` names it in a refusal.
pub fn pointer_to(out: &mut Emitter, address: Value, ty: Type, what: &str) -> Result<Words, Error> {
    match space_of(out, ty)? {
        Space::Private => Ok(Words::from_slice(&[address])),
        Space::Flat => to_flat(out, &[address], Space::Private),
        _ => Err(out.unsupported(format_args!("{what} outside address space 5"))),
    }
}

fn top_variable(out: &mut Emitter) -> Pointer {
    let align = Align::covering(4);
    let address = out.object_address(Origin::StackTop, ObjectData { space: Space::Private, size: Some(4), align });
    Pointer::new(Space::Private, &[address], align)
}

/// Starts the variable for the top, in a function that may need it.
pub fn start_top(out: &mut Emitter) {
    out.has_stack_top = true;
    let end = end_of_frame(out);
    let top = out.builder.lshr(end, shift(out));
    restore_top(out, top);
}

/// The first free address of each lane's stack. It is zero in a function in which that never moves.
pub fn save_top(out: &mut Emitter) -> Value {
    if !out.has_stack_top {
        return Value::ZERO;
    }
    let variable = top_variable(out);
    memory::load(&mut out.memory(), variable, 4)[0]
}

pub fn restore_top(out: &mut Emitter, top: Value) {
    if out.has_stack_top {
        let variable = top_variable(out);
        memory::store(&mut out.memory(), variable, &[top], 4);
    }
}

/// Takes so many bytes of each lane's stack, and gives their address.
pub fn allocate(out: &mut Emitter, bytes: Value, align: Align) -> Value {
    out.has_dynamic_stack = true;
    let top = save_top(out);
    let address = round_up(out, top, align.bytes().try_into().unwrap_or(1 << 31));
    let end = out.builder.add(address, bytes);
    let top = round_up(out, end, STACK_ALIGN);
    restore_top(out, top);
    if out.context.calls.makes_calls(out.entry) {
        let lanes = out.wave_size();
        let highest = wave::maximum(&mut out.builder, lanes, top);
        let stack_pointer = out.builder.shl(highest, shift(out));
        out.builder.push(Op::RaiseStack, &[stack_pointer]);
    }
    address
}

fn round_up(out: &mut Emitter, address: Value, align: u32) -> Value {
    let latest = out.builder.add(address, align - 1);
    out.builder.and(latest, align.wrapping_neg())
}
