//! Atomic operations and fences.
//!
//! A work-group shares one L1 cache, which is written through. So within a work-group only LDS has to be waited for.
//! Beyond it, a release waits for vector memory, an atomic load bypasses L1, and an acquire invalidates L1.

use smallvec::smallvec;
use wavelift_abi::Os;
use wavelift_ir::{Align, Ordering, Scope};
use wavelift_isa::{Atomic, Opcode, Waitcnt};

use super::{Memory, Pointer, Words};
use crate::lir::{Access, Builder, Op, Relation, Sign, Space, Stability, Value};

pub type Synchronisation = wavelift_ir::Atomic;

/// A read-modify-write operation on up to 8 bytes.
pub struct Update<'u> {
    pub bytes: u32,
    /// The hardware's operation with its data, if there is one for dwords.
    pub native: Option<(Atomic, &'u [Value])>,
    /// The new value, given the old.
    pub compute: &'u dyn Fn(&mut Builder, &[Value]) -> Words,
}

/// The scope over which an access to this space has to be ordered.
fn reach(sync: Synchronisation, space: Space) -> Scope {
    match space {
        Space::Private => Scope::SingleThread,
        Space::Lds => sync.sync.scope.min(Scope::Workgroup),
        Space::Global | Space::Flat => sync.sync.scope,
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

    fn invalidate(&mut self, sync: Synchronisation, space: Space) {
        let only_volatile = self.builder.processor.supports(Opcode::buffer_wbinvl1_vol)
            && !matches!(self.target.os(), Os::Mesa | Os::Pal);
        if reach(sync, space) > Scope::Workgroup {
            let opcode = if only_volatile { Opcode::buffer_wbinvl1_vol } else { Opcode::buffer_wbinvl1 };
            self.builder.push(Op::Effect(opcode, 0), &[]);
        }
    }

    pub fn fence(&mut self, sync: Synchronisation) {
        self.drain(sync, Space::Flat, true);
        if sync.ordering.acquires() {
            self.invalidate(sync, Space::Flat);
        }
    }

    /// Surrounds an access with what its ordering asks for.
    fn synchronised<T>(
        &mut self,
        sync: Synchronisation,
        space: Space,
        [releases, acquires]: [bool; 2],
        access: impl FnOnce(&mut Self) -> T,
    ) -> T {
        if releases {
            self.drain(sync, space, true);
        }
        let result = access(self);
        if acquires {
            self.drain(sync, space, space != Space::Global);
            self.invalidate(sync, space);
        }
        result
    }

    pub fn atomic_load(&mut self, pointer: Pointer, bytes: u32, sync: Synchronisation) -> Words {
        let pointer = self.resolve(pointer);
        if pointer.space == Space::Private {
            return self.load(pointer, bytes);
        }
        let glc = reach(sync, pointer.space) > Scope::Workgroup && sync.ordering != Ordering::Unordered;
        let access = Access { glc, ..ordered(pointer, bytes) };
        let order = [sync.ordering == Ordering::SeqCst, sync.ordering.acquires()];
        self.synchronised(sync, pointer.space, order, |memory| memory.single_access(Op::Load(access), pointer, &[]))
    }

    pub fn atomic_store(&mut self, pointer: Pointer, words: &[Value], bytes: u32, sync: Synchronisation) {
        let pointer = self.resolve(pointer);
        if pointer.space == Space::Private {
            return self.store(pointer, words, bytes);
        }
        let store = |memory: &mut Self| memory.single_access(Op::Store(ordered(pointer, bytes)), pointer, words);
        self.synchronised(sync, pointer.space, [sync.ordering.releases(), false], store);
    }

    /// Gives the old value.
    pub fn atomic_update(&mut self, pointer: Pointer, update: &Update, sync: Synchronisation) -> Words {
        let pointer = self.resolve(pointer);
        let order = [sync.ordering.releases(), sync.ordering.acquires()];
        self.synchronised(sync, pointer.space, order, |memory| match (pointer.space, update.native) {
            // No other work-item can see it.
            (Space::Private, _) => {
                let old = memory.load(pointer, update.bytes);
                let new = (update.compute)(memory.builder, &old);
                memory.store(pointer, &new, update.bytes);
                old
            }
            (_, Some((operation, data))) if update.bytes >= 4 => {
                memory.single_access(Op::Atomic(ordered(pointer, update.bytes), operation), pointer, data)
            }
            _ if update.bytes >= 4 => memory.retry(pointer, update.bytes, sync, update.compute),
            _ => memory.update_part(pointer, update, sync),
        })
    }

    /// Updates one or two bytes by way of the dword around them.
    fn update_part(&mut self, pointer: Pointer, update: &Update, sync: Synchronisation) -> Words {
        let builder = &mut *self.builder;
        let offset = builder.constant_words(i64::from(pointer.offset) as u128, pointer.space.pointer_dwords());
        let mut address = builder.add_words(pointer.address(), &offset);
        let skipped = builder.and(address[0], 3);
        let shift = builder.shl(skipped, 3);
        address[0] = builder.and(address[0], !3);
        let whole = Pointer::new(pointer.space, &address, Align::covering(4));
        let old = self.retry(whole, 4, sync, &|builder, old| {
            let part = builder.lshr(old[0], shift);
            let new = (update.compute)(builder, &[part])[0];
            let change = builder.xor(new, part);
            let change = builder.extend(Sign::Unsigned, change, 8 * update.bytes);
            let change = builder.shl(change, shift);
            smallvec![builder.xor(old[0], change)]
        });
        smallvec![self.builder.lshr(old[0], shift)]
    }

    /// Compares and swaps until the value that the new one was computed from is still there.
    fn retry(
        &mut self,
        pointer: Pointer,
        bytes: u32,
        sync: Synchronisation,
        compute: &dyn Fn(&mut Builder, &[Value]) -> Words,
    ) -> Words {
        let first = self.atomic_load(pointer, bytes, Synchronisation { ordering: Ordering::Monotonic, ..sync });
        let target = self.target;
        let old = self.builder.repeat(&first, |builder, seen| {
            let data = [&compute(builder, seen), &*seen].concat();
            let swap = Op::Atomic(ordered(pointer, bytes), Atomic::CompareSwap);
            let found = Memory { builder, target }.single_access(swap, pointer, &data);
            let has_changed = builder.compare_words(Relation::Unequal, &found, seen);
            seen.copy_from_slice(&found);
            has_changed
        });
        Words::from_vec(old)
    }
}

fn ordered(pointer: Pointer, bytes: u32) -> Access {
    Access { stability: Stability::Ordered, glc: false, slc: false, ..pointer.access(bytes) }
}
