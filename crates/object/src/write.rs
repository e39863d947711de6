//! The three ways to write a [`Program`](crate::Program).

use object::elf;

pub(crate) const CONFIG_SECTION: &str = ".AMDGPU.config";
/// The type of a symbol that covers an `amd_kernel_code_t` and its code.
pub(crate) const KERNEL_CODE_SYMBOL: elf::SymbolType = elf::SymbolType(10);
