//! The memory model: the waits and cache controls that make fences, releases and acquires.
//!
//! A work-group shares one L1 cache, which is written through. So within a work-group only LDS has to be waited for.
//! Beyond it, a release waits for vector memory, an atomic load bypasses L1, and an acquire invalidates L1.
//! Where L2 is not coherent throughout the scope, a release first writes it back and an acquire invalidates it too.

use wavelift_abi::Os;
use wavelift_ir::Scope;
use wavelift_isa::{Feature, Opcode, Waitcnt};
use wavelift_lir::{Op, Space};

use super::builder::MemoryBuilder;

/// An ordering with its scope.
pub type Synchronisation = wavelift_ir::Atomic;

/// The scope over which an access to this space has to be ordered: no wider than that of those who can see the space.
pub fn effective_scope(sync: Synchronisation, space: Space) -> Scope {
    match space {
        Space::Private => Scope::SingleThread,
        Space::Lds => sync.sync.scope.min(Scope::Workgroup),
        Space::Global | Space::Flat | Space::Buffer => sync.sync.scope,
    }
}

pub fn fence(memory: &mut MemoryBuilder, sync: Synchronisation) {
    if sync.ordering.releases() {
        write_back_caches(memory, sync.sync.scope);
    }
    wait_for_accesses(memory, sync, Space::Flat, true);
    if sync.ordering.acquires() {
        invalidate_caches(memory, sync.sync.scope);
    }
}

/// What comes before an atomic access to this space, if its ordering releases.
pub fn release(memory: &mut MemoryBuilder, sync: Synchronisation, space: Space) {
    if sync.ordering.releases() {
        write_back_caches(memory, effective_scope(sync, space));
        wait_for_accesses(memory, sync, space, true);
    }
}

/// What comes after an atomic access to this space, if its ordering acquires.
pub fn acquire(memory: &mut MemoryBuilder, sync: Synchronisation, space: Space) {
    if sync.ordering.acquires() {
        wait_for_accesses(memory, sync, space, space.may_overlap(Space::Lds));
        invalidate_caches(memory, effective_scope(sync, space));
    }
}

/// Waits until earlier accesses are visible throughout the scope.
pub fn wait_for_accesses(memory: &mut MemoryBuilder, sync: Synchronisation, space: Space, includes_lds: bool) {
    let scope = effective_scope(sync, space);
    let orders_lds = includes_lds && scope >= Scope::Workgroup && !sync.sync.one_address_space;
    memory.builder.push(Op::Fence, &[]);
    memory.builder.wait(Waitcnt {
        vm: (scope > Scope::Workgroup).then_some(0),
        exp: None,
        lgkm: orders_lds.then_some(0),
    });
}

/// With scope bits a device has several L2 caches. Otherwise it has one, which the host may not see.
fn write_back_caches(memory: &mut MemoryBuilder, scope: Scope) {
    let processor = memory.builder.processor;
    let coherent_scope = if processor.has(Feature::ScopeBits) { Scope::Workgroup } else { Scope::Agent };
    if processor.has(Feature::L2WriteBack) && scope > coherent_scope {
        cache_control(memory, Opcode::buffer_wbl2, scope);
    }
}

fn invalidate_caches(memory: &mut MemoryBuilder, scope: Scope) {
    if scope <= Scope::Workgroup {
        return;
    }
    let processor = memory.builder.processor;
    if scope == Scope::System && processor.supports(Opcode::buffer_invl2) {
        cache_control(memory, Opcode::buffer_invl2, scope);
    }
    let opcode = if processor.has(Feature::ScopeBits) {
        Opcode::buffer_inv
    } else if processor.supports(Opcode::buffer_wbinvl1_vol) && !matches!(memory.target.os(), Os::Mesa | Os::Pal) {
        Opcode::buffer_wbinvl1_vol
    } else {
        Opcode::buffer_wbinvl1
    };
    cache_control(memory, opcode, scope);
}

fn cache_control(memory: &mut MemoryBuilder, opcode: Opcode, scope: Scope) {
    memory.builder.push(Op::Effect(opcode, (scope == Scope::System).into()), &[]);
}
