//! Atomic loads, stores and updates. An update that the hardware lacks becomes a compare-and-swap loop.

use smallvec::smallvec;
use wavelift_ir::{Align, Ordering, Scope};
use wavelift_isa::Atomic;
use wavelift_lir::{Access, Builder, Op, Relation, Sign, Space, Stability, Value, Variance, Wave, Words};

use super::access::{load, store};
use super::builder::MemoryBuilder;
use super::ordering::{
    LOADS, LOADS_AND_STORES, Synchronisation, acquire, effective_scope, release, wait_for_earlier_accesses,
};
use super::pointer::Pointer;

/// Gives the new value from the old one and the data.
type Compute<'c> = &'c dyn Fn(&mut Builder, &[Value], &[Value]) -> Words;

/// How many operations are looked through to find that an address is the same in all lanes.
const UNIFORM_SEARCH_BUDGET: u32 = 32;

/// A read-modify-write operation on up to 8 bytes.
#[derive(Clone, Copy)]
pub struct Update<'u> {
    pub bytes: u32,
    pub data: &'u [Value],
    /// The hardware's operation, if there is one for dwords.
    pub native: Option<Atomic>,
    pub compute: Compute<'u>,
}

pub fn atomic_load(memory: &mut MemoryBuilder, pointer: Pointer, bytes: u32, sync: Synchronisation) -> Words {
    let pointer = memory.resolve(pointer);
    if pointer.space == Space::Private {
        return load(memory, pointer, bytes);
    }
    if sync.ordering == Ordering::SeqCst {
        wait_for_earlier_accesses(memory, sync, pointer.space);
    }
    let words = memory.single_access(Op::Load(atomic_access(pointer, bytes, sync)), pointer, &[]);
    acquire(memory, sync, pointer.space, LOADS);
    words
}

pub fn atomic_store(memory: &mut MemoryBuilder, pointer: Pointer, words: &[Value], bytes: u32, sync: Synchronisation) {
    let pointer = memory.resolve(pointer);
    if pointer.space == Space::Private {
        return store(memory, pointer, words, bytes);
    }
    release(memory, sync, pointer.space);
    memory.single_access(Op::Store(atomic_access(pointer, bytes, sync)), pointer, words);
}

/// Gives the old value.
pub fn atomic_update(memory: &mut MemoryBuilder, pointer: Pointer, update: Update, sync: Synchronisation) -> Words {
    let pointer = memory.resolve(pointer);
    release(memory, sync, pointer.space);
    let old = if pointer.space == Space::Private {
        // No other work-item can see the stack.
        let old = load(memory, pointer, update.bytes);
        let new = (update.compute)(memory.builder, &old, update.data);
        store(memory, pointer, &new, update.bytes);
        old
    } else if update.bytes < 4 {
        update_part_of_dword(memory, pointer, update, sync)
    } else if let Some(operation) = update.native {
        memory.single_access(Op::Atomic(atomic_access(pointer, update.bytes, sync), operation), pointer, update.data)
    } else {
        compare_and_swap_loop(memory, pointer, update, sync)
    };
    acquire(memory, sync, pointer.space, LOADS_AND_STORES);
    old
}

fn atomic_access(pointer: Pointer, bytes: u32, sync: Synchronisation) -> Access {
    let coherence = match sync.ordering {
        Ordering::Unordered => Scope::SingleThread,
        _ => effective_scope(sync, pointer.space),
    };
    Access { stability: Stability::Ordered, coherence, is_nontemporal: false, ..pointer.access(bytes) }
}

/// Updates one or two bytes by way of the dword around them.
fn update_part_of_dword(memory: &mut MemoryBuilder, pointer: Pointer, update: Update, sync: Synchronisation) -> Words {
    let builder = &mut *memory.builder;
    let offset = builder.constant_words(i64::from(pointer.offset) as u128, pointer.space.pointer_dwords());
    let mut address = builder.add_words(pointer.address(), &offset);
    let skipped_bytes = builder.and(address[0], 3);
    let shift = builder.shl(skipped_bytes, 3);
    address[0] = builder.and(address[0], !3);
    let dword = Pointer { resource: pointer.resource, ..Pointer::new(pointer.space, &address, Align::covering(4)) };
    let compute: Compute = &|builder, old, data| {
        let part = builder.lshr(old[0], shift);
        let new = (update.compute)(builder, &[part], data)[0];
        let change = builder.xor(new, part);
        let change = builder.extend(Sign::Unsigned, change, 8 * update.bytes);
        let change = builder.shl(change, shift);
        smallvec![builder.xor(old[0], change)]
    };
    let old = compare_and_swap_loop(memory, dword, Update { bytes: 4, compute, ..update }, sync);
    smallvec![memory.builder.lshr(old[0], shift)]
}

/// Tries until memory still holds the value that the new one was computed from.
fn compare_and_swap_loop(memory: &mut MemoryBuilder, pointer: Pointer, update: Update, sync: Synchronisation) -> Words {
    let first = atomic_load(memory, pointer, update.bytes, Synchronisation { ordering: Ordering::Monotonic, ..sync });
    let target = memory.target;
    let op = Op::Atomic(atomic_access(pointer, update.bytes, sync), Atomic::CompareSwap);
    let swap = |builder: &mut Builder, new: &[Value], expected: &[Value]| {
        MemoryBuilder { builder, target }.single_access(op, pointer, &[new, expected].concat())
    };
    // One flat address can be each lane's own stack, and one offset into a buffer each lane's own record.
    let address_is_place = !matches!(pointer.space, Space::Flat | Space::Buffer);
    if address_is_place && is_plainly_uniform(memory.builder, pointer.address()) {
        return swap_once_for_wave(memory.builder, &first, update, swap);
    }
    let old = memory.builder.repeat(&first, |builder, expected| {
        let new = (update.compute)(builder, expected, update.data);
        let found = swap(builder, &new, expected);
        must_retry(builder, expected, &found)
    });
    Words::from_vec(old)
}

/// Whether all lanes agree on these values, as far as can be told before variance is known.
fn is_plainly_uniform(builder: &Builder, words: &[Value]) -> bool {
    let mut worklist: Vec<Value> = words.to_vec();
    for _ in 0..UNIFORM_SEARCH_BUDGET {
        let Some(value) = worklist.pop() else { return true };
        match builder.function.source(value) {
            _ if builder.function.facts(value).variance == Variance::Divergent => return false,
            Some((op, args)) if op.is_repeatable() => worklist.extend(args),
            _ if builder.function.as_constant(value).is_some() => {}
            _ => return false,
        }
    }
    false
}

/// Whether a swap has failed. What it found is expected next.
fn must_retry(builder: &mut Builder, expected: &mut [Value], found: &[Value]) -> Value {
    let has_changed = builder.compare_words(Relation::Unequal, found, expected);
    expected.copy_from_slice(found);
    has_changed
}

/// The loop for lanes that share an address, of which only one could succeed in each iteration.
///
/// It applies their updates in turn, and lets the last lane swap in the outcome. Each lane gets the value that it would
/// have found in that order.
fn swap_once_for_wave(
    builder: &mut Builder,
    first: &[Value],
    update: Update,
    swap: impl Fn(&mut Builder, &[Value], &[Value]) -> Words,
) -> Words {
    let lane = builder.op(Op::LaneId, &[]);
    let active = builder.op64(Op::Wave(Wave::Ballot), &[Value::TRUE]);
    let inactive_above = builder.leading_zeros(&active, 64, false);
    let last_lane = builder.xor(inactive_above, 63);
    let is_last = builder.equal(lane, last_lane);
    let first = builder.first_lane_of(first);
    let mut old = Words::new();
    builder.repeat(&first, |builder, expected| {
        // Each turn is the first active lane's, which then leaves the loop with the values before and after it.
        let new = builder.repeat(expected, |builder, running| {
            let data = builder.first_lane_of(update.data);
            old = Words::from_slice(running);
            running.copy_from_slice(&(update.compute)(builder, &old, &data));
            let turn = builder.op(Op::FirstLane, &[lane]);
            builder.unequal(lane, turn)
        });
        let found = builder.when(is_last, &new, |builder| swap(builder, &new, expected).into_vec());
        let found: Words = found.into_iter().map(|word| builder.op(Op::ReadLane, &[word, last_lane])).collect();
        must_retry(builder, expected, &found)
    });
    old
}
