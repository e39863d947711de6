//! The arithmetic of atomics, which is the same in every memory.

use half::f16;
use wavelift_abi::Denormals;
use wavelift_isa::Atomic;

use crate::float::{self, Float, Nans};

pub(super) struct AtomicInputs {
    /// What is in memory.
    pub old: u64,
    pub data: u64,
    /// What a compare-and-swap expects to find.
    pub expected: u64,
}

/// The value that an atomic of `size` bytes leaves in memory.
pub(super) fn atomic(operation: Atomic, inputs: AtomicInputs, size: usize, denormals: Denormals, nans: Nans) -> u64 {
    let AtomicInputs { old, data, expected } = inputs;
    let signed = |bits: &u64| (*bits as i64) << (64 - 8 * size);
    match operation {
        Atomic::Swap => data,
        Atomic::CompareSwap if old == expected => data,
        Atomic::CompareSwap => old,
        Atomic::Add => old.wrapping_add(data),
        Atomic::Sub => old.wrapping_sub(data),
        Atomic::ReverseSub => data.wrapping_sub(old),
        Atomic::ClampedSub => old.saturating_sub(data),
        Atomic::ConditionalSub => old.checked_sub(data).unwrap_or(old),
        Atomic::SignedMin => std::cmp::min_by_key(old, data, signed),
        Atomic::SignedMax => std::cmp::max_by_key(old, data, signed),
        Atomic::UnsignedMin => old.min(data),
        Atomic::UnsignedMax => old.max(data),
        Atomic::And => old & data,
        Atomic::Or => old | data,
        Atomic::Xor => old ^ data,
        Atomic::Inc if old >= data => 0,
        Atomic::Inc => old + 1,
        Atomic::Dec if old == 0 || old > data => data,
        Atomic::Dec => old - 1,
        Atomic::PackedHalfAdd => {
            let sum =
                |shift: u32| float_atomic::<f16>(operation, old >> shift, data >> shift, denormals, nans) << shift;
            sum(0) | sum(16)
        }
        _ if size == 4 => float_atomic::<f32>(operation, old, data, denormals, nans),
        _ => float_atomic::<f64>(operation, old, data, denormals, nans),
    }
}

fn float_atomic<F: Float>(operation: Atomic, old: u64, data: u64, denormals: Denormals, nans: Nans) -> u64 {
    let flush = |value: F, flushes: bool| if flushes { value.flushed() } else { value };
    let old = flush(F::with_bits(old), denormals.flush_inputs);
    let data = flush(F::with_bits(data), denormals.flush_inputs);
    let value = match operation {
        Atomic::FloatMin => float::min(old, data, nans),
        Atomic::FloatMax => float::max(old, data, nans),
        _ => F::nearest(old.widen() + data.widen()),
    };
    flush(value, denormals.flush_results).bits()
}
