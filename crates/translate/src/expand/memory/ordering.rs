//! The memory model: the waits and cache controls that make fences, releases and acquires.
//!
//! The caches of a compute unit are written through. So a release waits for earlier accesses, an atomic load passes by
//! the caches that its scope does not share, and an acquire invalidates those. Where L2 is not coherent throughout the
//! scope, a release first writes it back and an acquire invalidates it too. [`Target::cache_scope`] says what is shared.
//!
//! [`Target::cache_scope`]: wavelift_abi::Target::cache_scope

use wavelift_abi::Os;
use wavelift_ir::Scope;
use wavelift_isa::{CacheScope, Event, Feature, Opcode};
use wavelift_lir::{CACHE_CONTROL_SCOPES, Op, Space};

use super::builder::MemoryBuilder;

/// An ordering with its scope.
pub type Synchronisation = wavelift_ir::Atomic;

/// The scope over which an access to this space has to be ordered: no wider than that of those who can see the space.
pub fn effective_scope(sync: Synchronisation, space: Space) -> Scope {
    match space {
        Space::Private => Scope::SingleThread,
        Space::Lds => sync.sync.scope.min(Scope::Workgroup),
        // No processor here has a cache for a cluster of work-groups, which may be anywhere on the device.
        _ if sync.sync.scope == Scope::Cluster => Scope::Agent,
        Space::Global | Space::Flat | Space::Buffer => sync.sync.scope,
    }
}

/// The vector memory accesses that a wait must cover.
pub const LOADS: &[Event] = &[Event::VectorLoad];
pub const LOADS_AND_STORES: &[Event] = &[Event::VectorLoad, Event::VectorStore];

pub fn fence(memory: &mut MemoryBuilder, sync: Synchronisation) {
    let scope = effective_scope(sync, Space::Flat);
    if sync.ordering.releases() {
        write_back_caches(memory, scope);
    }
    wait_for_earlier_accesses(memory, sync, Space::Flat);
    if sync.ordering.acquires() {
        invalidate_caches(memory, scope);
    }
}

/// What comes before an atomic access to this space, if its ordering releases.
pub fn release(memory: &mut MemoryBuilder, sync: Synchronisation, space: Space) {
    if sync.ordering.releases() {
        write_back_caches(memory, effective_scope(sync, space));
        wait_for_earlier_accesses(memory, sync, space);
    }
}

/// What comes after an atomic access to this space, if its ordering acquires. Outside LDS, the access is one of
/// `events`. An update counts as a store if its result turns out to be unused.
pub fn acquire(memory: &mut MemoryBuilder, sync: Synchronisation, space: Space, events: &[Event]) {
    if sync.ordering.acquires() {
        wait(memory, sync, space, if space == Space::Lds { &[] } else { events }, space.may_overlap(Space::Lds));
        if orders_global_memory(sync, space) {
            invalidate_caches(memory, effective_scope(sync, space));
        }
    }
}

/// Waits until earlier accesses are visible throughout the scope.
pub fn wait_for_earlier_accesses(memory: &mut MemoryBuilder, sync: Synchronisation, space: Space) {
    wait(memory, sync, space, if orders_global_memory(sync, space) { LOADS_AND_STORES } else { &[] }, true);
}

fn orders_global_memory(sync: Synchronisation, space: Space) -> bool {
    space != Space::Lds || !sync.sync.one_address_space
}

fn wait(memory: &mut MemoryBuilder, sync: Synchronisation, space: Space, vector: &[Event], includes_lds: bool) {
    let scope = effective_scope(sync, space);
    let orders_lds = includes_lds && scope >= Scope::Workgroup && !sync.sync.one_address_space;
    let orders_vector_memory = memory.target.cache_scope(scope) > CacheScope::ComputeUnit
        || sync.ordering.releases() && memory.target.release_waits_for_vector_memory(scope);
    let vector = vector.iter().copied().filter(|_| orders_vector_memory);
    memory.builder.push(Op::Fence, &[]);
    memory.wait_for(vector.chain(orders_lds.then_some(Event::Lds)));
}

/// With scope bits a device has several L2 caches. Otherwise it has one, which the host may not see.
fn write_back_caches(memory: &mut MemoryBuilder, scope: Scope) {
    let processor = memory.builder.processor;
    let coherent_scope = if processor.has(Feature::ScopeBits) { Scope::Workgroup } else { Scope::Agent };
    if scope > coherent_scope {
        cache_controls(memory, &[Opcode::buffer_wbl2, Opcode::global_wb], scope);
    }
}

fn invalidate_caches(memory: &mut MemoryBuilder, scope: Scope) {
    use Opcode::*;
    let level = memory.target.cache_scope(scope);
    // From the farthest cache to the nearest, so that none is filled again from one that is still stale.
    if level >= CacheScope::System {
        cache_controls(memory, &[buffer_invl2], scope);
    }
    if level >= CacheScope::Device {
        let keeps_plain_lines =
            memory.builder.processor.supports(buffer_wbinvl1_vol) && !matches!(memory.target.os(), Os::Mesa | Os::Pal);
        let of_gcn = if keeps_plain_lines { buffer_wbinvl1_vol } else { buffer_wbinvl1 };
        cache_controls(memory, &[of_gcn, buffer_inv, buffer_gl1_inv], scope);
    }
    if level >= CacheScope::ShaderEngine {
        if memory.builder.processor.supports(buffer_gl0_inv) {
            // Even after an atomic in LDS: a load that is still under way could bring a stale line back.
            memory.wait_for([Event::VectorLoad]);
        }
        cache_controls(memory, &[buffer_gl0_inv, global_inv], scope);
    }
}

/// Adds those that the processor has.
fn cache_controls(memory: &mut MemoryBuilder, opcodes: &[Opcode], scope: Scope) {
    let processor = memory.builder.processor;
    let immediate =
        CACHE_CONTROL_SCOPES.iter().position(|&known| known == scope).expect("narrower scopes share a cache");
    for &opcode in opcodes.iter().filter(|&&opcode| processor.supports(opcode)) {
        memory.builder.push(Op::Effect(opcode, immediate as u16), &[]);
    }
}
