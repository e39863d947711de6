//! Following one wave, instruction by instruction.

use wavelift_isa::RegRange;

use crate::Registers;

/// Which wave to follow, and whom to tell.
pub struct Trace<'a> {
    pub work_group: [u32; 3],
    /// The wave's number within its work-group.
    pub wave: u32,
    /// Called after each instruction that does not fault.
    pub observer: &'a mut dyn FnMut(&Executed),
}

/// An instruction that has just been executed. A load has its result at once.
pub struct Executed<'a> {
    /// Its address in the code object.
    pub address: u64,
    /// The instruction in assembly syntax.
    pub instruction: String,
    /// The lanes that were active when it began.
    pub exec: u64,
    /// The registers that it wrote, implicit ones included.
    pub written: Vec<RegRange>,
    /// The registers that a store sent to memory.
    pub stored: Vec<RegRange>,
    pub registers: &'a Registers,
}
