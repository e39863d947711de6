//! Atomic operations and fences.
//!
//! A work-group shares one L1 cache, which is written through. So within a work-group only LDS has to be waited for.
//! Beyond it, a release waits for vector memory, an atomic load bypasses L1, and an acquire invalidates L1.
//! Where L2 is not coherent throughout the scope, a release first writes it back and an acquire invalidates it too.

use smallvec::smallvec;
use wavelift_abi::Os;
use wavelift_ir::{Align, Ordering, Scope};
use wavelift_isa::{Atomic, Feature, Opcode, Waitcnt};

use super::{Memory, Pointer, Words};
use wavelift_lir::{Access, Builder, Op, Relation, Sign, Space, Stability, Value, Variance, Wave};

pub type Synchronisation = wavelift_ir::Atomic;

/// Gives the new value from the old one and the data.
type Compute<'c> = &'c dyn Fn(&mut Builder, &[Value], &[Value]) -> Words;

/// How many operations are looked through to find that an address is the same in all lanes.
const SHARED_ADDRESS_BUDGET: u32 = 32;

/// A read-modify-write operation on up to 8 bytes.
#[derive(Clone, Copy)]
pub struct Update<'u> {
    pub bytes: u32,
    pub data: &'u [Value],
    /// The hardware's operation, if there is one for dwords.
    pub native: Option<Atomic>,
    pub compute: Compute<'u>,
}

/// The scope over which an access to this space has to be ordered.
fn reach(sync: Synchronisation, space: Space) -> Scope {
    match space {
        Space::Private => Scope::SingleThread,
        Space::Lds => sync.sync.scope.min(Scope::Workgroup),
        Space::Global | Space::Flat | Space::Buffer => sync.sync.scope,
    }
}

impl Memory<'_, '_> {
    /// Waits until earlier accesses are visible throughout the scope.
    fn drain(&mut self, sync: Synchronisation, space: Space, includes_lds: bool) {
        let scope = reach(sync, space);
        let orders_lds = includes_lds && scope >= Scope::Workgroup && !sync.sync.one_address_space;
        self.builder.push(Op::Fence, &[]);
        self.builder.wait(Waitcnt {
            vm: (scope > Scope::Workgroup).then_some(0),
            exp: None,
            lgkm: orders_lds.then_some(0),
        });
    }

    fn cache_control(&mut self, opcode: Opcode, scope: Scope) {
        self.builder.push(Op::Effect(opcode, (scope == Scope::System).into()), &[]);
    }

    /// With scope bits a device has several L2 caches. Otherwise it has one, which the host may not see.
    fn write_back(&mut self, scope: Scope) {
        let has = |feature| self.builder.processor.has(feature);
        let coherent = if has(Feature::ScopeBits) { Scope::Workgroup } else { Scope::Agent };
        if has(Feature::L2WriteBack) && scope > coherent {
            self.cache_control(Opcode::buffer_wbl2, scope);
        }
    }

    fn invalidate(&mut self, scope: Scope) {
        let processor = self.builder.processor;
        if scope <= Scope::Workgroup {
            return;
        } else if scope == Scope::System && processor.supports(Opcode::buffer_invl2) {
            self.cache_control(Opcode::buffer_invl2, scope);
        }
        let only_volatile =
            processor.supports(Opcode::buffer_wbinvl1_vol) && !matches!(self.target.os(), Os::Mesa | Os::Pal);
        let opcode = match only_volatile {
            _ if processor.has(Feature::ScopeBits) => Opcode::buffer_inv,
            true => Opcode::buffer_wbinvl1_vol,
            false => Opcode::buffer_wbinvl1,
        };
        self.cache_control(opcode, scope);
    }

    pub fn fence(&mut self, sync: Synchronisation) {
        if sync.ordering.releases() {
            self.write_back(sync.sync.scope);
        }
        self.drain(sync, Space::Flat, true);
        if sync.ordering.acquires() {
            self.invalidate(sync.sync.scope);
        }
    }

    fn release(&mut self, sync: Synchronisation, space: Space) {
        if sync.ordering.releases() {
            self.write_back(reach(sync, space));
            self.drain(sync, space, true);
        }
    }

    fn acquire(&mut self, sync: Synchronisation, space: Space) {
        if sync.ordering.acquires() {
            self.drain(sync, space, space.may_overlap(Space::Lds));
            self.invalidate(reach(sync, space));
        }
    }

    pub fn atomic_load(&mut self, pointer: Pointer, bytes: u32, sync: Synchronisation) -> Words {
        let pointer = self.resolve(pointer);
        if pointer.space == Space::Private {
            return self.load(pointer, bytes);
        }
        if sync.ordering == Ordering::SeqCst {
            self.drain(sync, pointer.space, true);
        }
        let words = self.single_access(Op::Load(ordered(pointer, bytes, sync)), pointer, &[]);
        self.acquire(sync, pointer.space);
        words
    }

    pub fn atomic_store(&mut self, pointer: Pointer, words: &[Value], bytes: u32, sync: Synchronisation) {
        let pointer = self.resolve(pointer);
        if pointer.space == Space::Private {
            return self.store(pointer, words, bytes);
        }
        self.release(sync, pointer.space);
        self.single_access(Op::Store(ordered(pointer, bytes, sync)), pointer, words);
    }

    /// Gives the old value.
    pub fn atomic_update(&mut self, pointer: Pointer, update: Update, sync: Synchronisation) -> Words {
        let pointer = self.resolve(pointer);
        self.release(sync, pointer.space);
        let old = match (pointer.space, update.native) {
            // No other work-item can see it.
            (Space::Private, _) => {
                let old = self.load(pointer, update.bytes);
                let new = (update.compute)(self.builder, &old, update.data);
                self.store(pointer, &new, update.bytes);
                old
            }
            _ if update.bytes < 4 => self.update_part(pointer, update, sync),
            (_, Some(operation)) => {
                self.single_access(Op::Atomic(ordered(pointer, update.bytes, sync), operation), pointer, update.data)
            }
            (_, None) => self.retry(pointer, update, sync),
        };
        self.acquire(sync, pointer.space);
        old
    }

    /// Updates one or two bytes by way of the dword around them.
    fn update_part(&mut self, pointer: Pointer, update: Update, sync: Synchronisation) -> Words {
        let builder = &mut *self.builder;
        let offset = builder.constant_words(i64::from(pointer.offset) as u128, pointer.space.pointer_dwords());
        let mut address = builder.add_words(pointer.address(), &offset);
        let skipped = builder.and(address[0], 3);
        let shift = builder.shl(skipped, 3);
        address[0] = builder.and(address[0], !3);
        let whole = Pointer { resource: pointer.resource, ..Pointer::new(pointer.space, &address, Align::covering(4)) };
        let compute: Compute = &|builder, old, data| {
            let part = builder.lshr(old[0], shift);
            let new = (update.compute)(builder, &[part], data)[0];
            let change = builder.xor(new, part);
            let change = builder.extend(Sign::Unsigned, change, 8 * update.bytes);
            let change = builder.shl(change, shift);
            smallvec![builder.xor(old[0], change)]
        };
        let old = self.retry(whole, Update { bytes: 4, compute, ..update }, sync);
        smallvec![self.builder.lshr(old[0], shift)]
    }

    /// Compares and swaps until the value that the new one was computed from is still there.
    fn retry(&mut self, pointer: Pointer, update: Update, sync: Synchronisation) -> Words {
        let first = self.atomic_load(pointer, update.bytes, Synchronisation { ordering: Ordering::Monotonic, ..sync });
        let (target, op) = (self.target, Op::Atomic(ordered(pointer, update.bytes, sync), Atomic::CompareSwap));
        let swap = |builder: &mut Builder, new: &[Value], seen: &[Value]| {
            Memory { builder, target }.single_access(op, pointer, &[new, seen].concat())
        };
        // One flat address can be each lane's own stack, and one offset into a buffer each lane's own record.
        if !matches!(pointer.space, Space::Flat | Space::Buffer) && is_plainly_uniform(self.builder, pointer.address())
        {
            return retry_as_wave(self.builder, &first, update, swap);
        }
        let old = self.builder.repeat(&first, |builder, seen| {
            let new = (update.compute)(builder, seen, update.data);
            let found = swap(builder, &new, seen);
            advance(builder, seen, &found)
        });
        Words::from_vec(old)
    }
}

/// Whether all lanes agree on these values, as far as can be told before variance is known.
fn is_plainly_uniform(builder: &Builder, words: &[Value]) -> bool {
    let mut waiting: Vec<Value> = words.to_vec();
    for _ in 0..SHARED_ADDRESS_BUDGET {
        let Some(value) = waiting.pop() else { return true };
        match builder.function.source(value) {
            _ if builder.function.facts(value).variance == Variance::Divergent => return false,
            Some((op, args)) if op.is_repeatable() => waiting.extend(args),
            _ if builder.function.as_constant(value).is_some() => {}
            _ => return false,
        }
    }
    false
}

/// Makes `found` the value that is expected next, and tells whether it differs from the last.
fn advance(builder: &mut Builder, seen: &mut [Value], found: &[Value]) -> Value {
    let has_changed = builder.compare_words(Relation::Unequal, found, seen);
    seen.copy_from_slice(found);
    has_changed
}

/// For lanes that share an address, of which only one could succeed in each round: applies their updates in turn,
/// and lets the last lane swap in the outcome. Each gets the value that it would have found in that order.
fn retry_as_wave(
    builder: &mut Builder,
    first: &[Value],
    update: Update,
    swap: impl Fn(&mut Builder, &[Value], &[Value]) -> Words,
) -> Words {
    let (lane, active) = (builder.op(Op::LaneId, &[]), builder.op64(Op::Wave(Wave::Ballot), &[Value::TRUE]));
    let inactive_above = builder.leading_zeros(&active, 64, false);
    let last = builder.xor(inactive_above, 63);
    let (is_last, first) = (builder.equal(lane, last), builder.first_lane_of(first));
    let mut old = Words::new();
    builder.repeat(&first, |builder, seen| {
        // Each turn is the first active lane's, which then leaves the loop with the values before and after it.
        let new = builder.repeat(seen, |builder, running| {
            let data = builder.first_lane_of(update.data);
            old = Words::from_slice(running);
            running.copy_from_slice(&(update.compute)(builder, &old, &data));
            let turn = builder.op(Op::FirstLane, &[lane]);
            builder.unequal(lane, turn)
        });
        let found = builder.when(is_last, &new, |builder| swap(builder, &new, seen).into_vec());
        let found: Words = found.into_iter().map(|word| builder.op(Op::ReadLane, &[word, last])).collect();
        advance(builder, seen, &found)
    });
    old
}

fn ordered(pointer: Pointer, bytes: u32, sync: Synchronisation) -> Access {
    let coherence = if sync.ordering == Ordering::Unordered { Scope::SingleThread } else { reach(sync, pointer.space) };
    Access { stability: Stability::Ordered, coherence, is_nontemporal: false, ..pointer.access(bytes) }
}
