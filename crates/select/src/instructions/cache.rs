//! Chooses the cache bits of accesses and of cache controls, in the four ways in which processors name them.

use wavelift_abi::Target;
use wavelift_ir::Scope;
use wavelift_isa::{self as isa, CacheScope, Feature, Format, Generation, Modifiers, Opcode, TemporalHint};
use wavelift_lir::Access;

/// The cache bits of a load or store by the vector unit.
pub fn vector_bits(target: &Target, access: Access, is_load: bool) -> Modifiers {
    let processor = target.processor;
    let named = access.cache_policy;
    if processor.has(Feature::TemporalHints) {
        return scope_and_hint(target, access, if is_load { isa::Access::Load } else { isa::Access::Store });
    }
    let is_beyond_work_group = access.coherence > Scope::Workgroup;
    let is_nontemporal = access.is_nontemporal;
    // The first cache is written through, so only a load has to pass it by to be coherent.
    let passes_by = is_load && target.cache_scope(access.coherence) > CacheScope::ComputeUnit;
    let mut mods = Modifiers { glc: named.glc(), slc: named.slc() || is_nontemporal, ..Modifiers::default() };
    if processor.has(Feature::ScopeBits) {
        mods.glc |= matches!(access.coherence, Scope::Workgroup | Scope::System);
        mods.sc1 = named.sc1() || is_beyond_work_group;
    } else if processor.has(Feature::DlcBit) {
        let bypasses_array = processor.has(Feature::DlcBypassesArrayCache);
        mods.glc |= passes_by || is_nontemporal && !is_load;
        mods.dlc = named.dlc() || if bypasses_array { is_load && is_beyond_work_group } else { is_nontemporal };
    } else {
        mods.glc |= passes_by || is_nontemporal;
    }
    mods
}

/// Turns the bits of a store outside LDS into those of an atomic, whose `glc` asks for the old value.
pub fn make_atomic(mods: &mut Modifiers, target: &Target, access: Access, operation: isa::Atomic, returns: bool) {
    mods.glc = returns;
    // `sc1` alone says that the scope is the system.
    mods.sc1 &= access.coherence == Scope::System || access.cache_policy.sc1();
    mods.dlc &= !target.processor.has(Feature::DlcBypassesArrayCache);
    if target.processor.has(Feature::TemporalHints) {
        mods.temporal_hint = match access.cache_policy.temporal_hint(isa::Access::Atomic(operation)) {
            TemporalHint::Cascade if returns || mods.scope < CacheScope::Device => TemporalHint::Regular,
            hint => hint,
        };
    }
}

/// The cache bits of a load by the scalar unit.
pub fn scalar_bits(target: &Target, access: Access) -> Modifiers {
    let processor = target.processor;
    let named = access.cache_policy;
    if processor.has(Feature::TemporalHints) {
        let hint = Some(named.temporal_hint(isa::Access::Load)).filter(|hint| hint.suits_scalar_load());
        return Modifiers { scope: named.scope(), temporal_hint: hint.unwrap_or_default(), ..Modifiers::default() };
    }
    // Scalar loads have had `glc` only since gfx8.
    Modifiers { glc: named.glc() && processor.generation >= Generation::Gfx8, dlc: named.dlc(), ..Modifiers::default() }
}

/// The bits with which a write-back or an invalidation reaches the caches of a scope.
pub fn control_bits(target: &Target, opcode: Opcode, scope: Scope) -> Modifiers {
    let processor = target.processor;
    match opcode.row().format {
        Format::Mubuf if processor.has(Feature::ScopeBits) => {
            Modifiers { glc: scope == Scope::System, sc1: true, ..Modifiers::default() }
        }
        Format::Global => Modifiers { scope: target.cache_scope(scope), ..Modifiers::default() },
        _ => Modifiers::default(),
    }
}

fn scope_and_hint(target: &Target, access: Access, kind: isa::Access) -> Modifiers {
    let named = access.cache_policy;
    Modifiers {
        scope: target.cache_scope(access.coherence).max(named.scope()),
        temporal_hint: if access.is_nontemporal { TemporalHint::NonTemporal } else { named.temporal_hint(kind) },
        ..Modifiers::default()
    }
}
