//! Counts the divisors of each number.

#![no_std]
#![feature(abi_gpu_kernel, stdarch_amdgpu)]

use core::arch::amdgpu::{endpgm, workitem_id_x};

/// # Safety
/// `numbers` must have an element for each work-item of the only work-group.
#[unsafe(no_mangle)]
pub unsafe extern "gpu-kernel" fn divisors(numbers: *mut u32) {
    let number = unsafe { &mut *numbers.add(workitem_id_x() as usize) };
    *number = (1..=*number).filter(|divisor| *number % divisor == 0).count() as u32;
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    endpgm()
}
