//! The types that C reads. Only the library makes them, so a field can be added at the end; none may move or change.

use std::ffi::c_char;

/// Whether a text was compiled, or else why not.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It was.
    Ok = 0,
    /// A flag or a pointer is wrong, or nothing names the processor.
    WrongCall = 1,
    /// The text is not valid IR.
    Invalid = 2,
    /// The text uses something that wavelift or the target does not have.
    Unsupported = 3,
    /// The text, or the code made from it, is too large for wavelift or for the hardware.
    Limit = 4,
    /// A bug in wavelift. The library can still be used.
    Internal = 5,
}

/// An error or a warning.
#[repr(C)]
pub struct Diagnostic {
    /// The cause alone.
    pub message: *const c_char,
    /// The cause with its place and its line of text, for people.
    pub rendered: *const c_char,
    /// From 1, or 0 where the cause has no one place.
    pub line: u32,
    /// From 1, in characters, or 0 with `line`.
    pub column: u32,
}

/// What a host must know to launch a kernel.
#[repr(C)]
pub struct Kernel {
    /// From code object version 3, an HSA runtime knows it as this name followed by ".kd".
    pub name: *const c_char,
    /// The size of the argument segment.
    pub kernarg_bytes: u32,
    /// The alignment that the arguments need. HSA asks for at least 16 besides.
    pub kernarg_align: u32,
    /// The most work-items that a work-group may have.
    pub max_work_group_size: u32,
    /// The size that every work-group must have, or zeros.
    pub required_work_group_size: [u32; 3],
    /// LDS for each work-group, without what the launch adds: HSA's group segment.
    pub lds_bytes: u32,
    /// Scratch memory for each work-item: HSA's private segment.
    pub scratch_bytes: u32,
    /// Whether its stack can grow beyond that. The launch must then add as much as it means to allow.
    pub has_dynamic_stack: bool,
    /// Scalar registers for each wave.
    pub sgprs: u32,
    /// Vector registers for each work-item.
    pub vgprs: u32,
    /// How many waves fit on a SIMD at once.
    pub waves_per_simd: u32,
}

/// What a parameter holds.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum ParameterKind {
    /// A number, a vector or a struct, by value.
    Value = 0,
    /// The address of a buffer in global memory.
    Buffer = 1,
    /// An offset in LDS, at or after the kernel's `lds_bytes`, of room that the launch adds.
    Local = 2,
    /// OpenCL's image, sampler, pipe or queue, as `role` says.
    Handle = 3,
    /// Something about the launch, as `role` says.
    Hidden = 4,
}

/// A place in a kernel's argument segment.
#[repr(C)]
pub struct Parameter {
    /// Null if it is unnamed or hidden.
    pub name: *const c_char,
    /// For a handle or a hidden parameter, its kind in the metadata, such as "hidden_block_count_x". Otherwise null.
    pub role: *const c_char,
    /// For a local parameter, what its offset in LDS must be a multiple of. Otherwise 0.
    pub local_align: u64,
    /// What to put there.
    pub kind: ParameterKind,
    /// In bytes, from the start of the segment.
    pub offset: u32,
    /// In bytes.
    pub size: u32,
}
