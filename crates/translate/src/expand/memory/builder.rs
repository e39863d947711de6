//! What all the expansions of memory accesses share.

use wavelift_abi::Target;
use wavelift_ir::Scope;
use wavelift_isa::{CacheScope, Event, Feature, Waits};
use wavelift_lir::{Access, Builder, Op, Sign, Space, Stability, Value, Words};

use super::pointer::Pointer;

/// Builds memory operations for one target.
pub struct MemoryBuilder<'b, 'a> {
    pub builder: &'b mut Builder<'a>,
    pub target: &'b Target,
}

/// The part of a longer access that one operation makes.
#[derive(Clone, Copy)]
pub struct Piece {
    pub offset: u32,
    pub bytes: u32,
}

impl Piece {
    /// The dword of the data in which it starts.
    pub fn word(self) -> usize {
        self.offset as usize / 4
    }

    /// The bit of that dword at which it starts.
    pub fn shift(self) -> u32 {
        8 * (self.offset % 4)
    }
}

impl MemoryBuilder<'_, '_> {
    /// The same pointer, in the space that it came from and with its constant part as the offset.
    pub fn resolve(&mut self, pointer: Pointer) -> Pointer {
        let mut access = pointer.access(1);
        let base = self.builder.split_address(&mut access, pointer.address());
        Pointer { space: access.space, base, offset: access.offset, align: access.align, ..pointer }
    }

    /// The bytes of the widest access that the pointer's alignment allows, up to a dword.
    pub fn widest_access(&self, pointer: Pointer) -> u32 {
        if pointer.space.allows_unaligned(self.target) { 4 } else { pointer.align.bytes().min(4) as u32 }
    }

    /// Waits until every access of these kinds is complete.
    pub fn wait_for(&mut self, events: impl IntoIterator<Item = Event>) {
        self.builder.wait(Waits::for_events(events, self.target.processor.generation));
    }

    /// A volatile access must reach memory before the wave goes on.
    pub fn wait_if_volatile(&mut self, pointer: Pointer, event: Event) {
        if pointer.stability == Stability::Ordered && pointer.space != Space::Lds {
            self.wait_for([event]);
        }
    }

    /// One store that is not atomic.
    pub fn plain_store(&mut self, access: Access, args: &[Value]) {
        if self.target.processor.has(Feature::SystemStoresNeedWaits)
            && access.space != Space::Lds
            && (access.coherence == Scope::System || access.cache_policy.scope() == CacheScope::System)
        {
            self.wait_for([Event::VectorLoad, Event::VectorStore, Event::ScalarLoad]);
        }
        self.builder.push(Op::Store(access), args);
    }

    /// One load, store or atomic operation, as it is.
    pub fn single_access(&mut self, op: Op, pointer: Pointer, data: &[Value]) -> Words {
        self.builder.push_for_results(op, &[&pointer.operands(), data].concat())
    }

    /// The pointer moved on by a number of bytes that is a multiple of `step`.
    pub fn advance(&mut self, pointer: Pointer, bytes: &[Value], step: u32) -> Pointer {
        let offset = self.in_pointer_width(bytes, pointer);
        let address = self.builder.add_words(pointer.address(), &offset);
        pointer.at(&address, pointer.align.at_offset(step.into()))
    }

    /// An unsigned length with as many words as the pointer's address.
    pub fn in_pointer_width(&mut self, length: &[Value], pointer: Pointer) -> Words {
        self.builder.resize(Sign::Unsigned, length, 32 * length.len() as u32, pointer.space.pointer_dwords())
    }
}
