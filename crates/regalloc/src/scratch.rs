//! The instruction that moves a VGPR to or from a known address in scratch.

use wavelift_isa::Opcode::{buffer_load_dword, buffer_store_dword, scratch_load_dword, scratch_store_dword};
use wavelift_isa::{Format, Modifiers, Processor};
use wavelift_mir::{Arg, Inst};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Store,
    Reload,
}

#[derive(Clone, Copy)]
pub struct Scratch<'a> {
    pub processor: &'a Processor,
    /// Of a wave.
    pub lanes: u32,
    /// The resource through which scratch is reached, where the hardware needs one.
    pub descriptor: Option<Arg>,
    /// The stack pointer, in a function whose frame does not start at zero.
    pub frame: Option<Arg>,
}

impl Scratch<'_> {
    /// If `in_sgpr` is called, it is given the part of the address that is too large for the instruction. It must give
    /// an SGPR with the sum of that and the stack pointer.
    pub fn access(self, direction: Direction, data: Arg, address: u32, in_sgpr: impl FnOnce(u32) -> Arg) -> Inst {
        let is_buffer = self.descriptor.is_some();
        let format = if is_buffer { Format::Mubuf } else { Format::Scratch };
        let near = address % (*self.processor.offset_range(format).end() as u32 + 1);
        let base = match address - near {
            0 if let Some(frame) = self.frame => frame,
            0 if is_buffer => Arg::ZERO,
            0 => Arg::Off,
            // A buffer's scalar offset counts the bytes of all lanes.
            far if is_buffer => in_sgpr(far.wrapping_mul(self.lanes)),
            far => in_sgpr(far),
        };
        let access = match (self.descriptor, direction) {
            (Some(descriptor), Direction::Store) => Inst::new(buffer_store_dword, &[data, Arg::Off, descriptor, base]),
            (Some(descriptor), Direction::Reload) => Inst::new(buffer_load_dword, &[data, Arg::Off, descriptor, base]),
            (None, Direction::Store) => Inst::new(scratch_store_dword, &[Arg::Off, data, base]),
            (None, Direction::Reload) => Inst::new(scratch_load_dword, &[data, Arg::Off, base]),
        };
        access.with(Modifiers { offset: near as i32, ..Modifiers::default() })
    }
}
