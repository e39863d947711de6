//! The attributes and operand bundles that LLVM 14 to 24 know and that can be skipped in silence, because they only
//! allow optimisations, steer passes that run before code generation, or belong to other targets.

#[rustfmt::skip]
pub(super) fn is_harmless_param_attribute(word: &str) -> bool {
    matches!(
        word,
        "noundef" | "nonnull" | "captures" | "nocapture" | "dereferenceable" | "dereferenceable_or_null" | "immarg"
            | "initializes" | "nofpclass" | "nofree" | "nofreeobj" | "returned" | "writable" | "dead_on_unwind"
            | "dead_on_return" | "elementtype" | "noext" | "nest" | "allocalign" | "allocptr" | "alignstack"
            | "swiftself" | "swiftasync" | "swifterror"
    )
}

/// `strictfp` is harmless because the constrained intrinsics say all that it implies. `null_pointer_is_valid` is
/// harmless because no pass assumes that `null` is invalid.
#[rustfmt::skip]
pub(super) fn is_harmless_function_attribute(word: &str) -> bool {
    matches!(
        word,
        // Promises about the function.
        "nounwind" | "willreturn" | "mustprogress" | "nofree" | "nosync" | "nocallback" | "norecurse" | "noreturn"
            | "memory" | "readnone" | "readonly" | "writeonly" | "argmemonly" | "inaccessiblememonly"
            | "inaccessiblemem_or_argmemonly" | "speculatable" | "nocreateundeforpoison" | "nodivergencesource"
            | "allockind" | "allocsize" | "vscale_range" | "unnamed_addr" | "local_unnamed_addr"
            // Limits on optimisers, and advice to them.
            | "convergent" | "noduplicate" | "nomerge" | "strictfp" | "null_pointer_is_valid" | "returns_twice"
            | "inlinehint" | "flatten" | "noipa" | "nooutline" | "builtin" | "nobuiltin"
            | "cold" | "hot" | "minsize" | "optsize" | "optnone" | "optdebug" | "optforfuzzing" | "prefalign"
            | "noimplicitfloat" | "presplitcoroutine" | "coro_elide_safe" | "coro_only_destroy_when_complete"
            // Instrumentation.
            | "noprofile" | "skipprofile" | "nosanitize_bounds" | "nosanitize_coverage"
            | "disable_sanitizer_instrumentation"
            // Unwinding, hardening and linking, which mean nothing on a GPU.
            | "uwtable" | "alignstack" | "noredzone" | "ssp" | "sspreq" | "sspstrong" | "safestack" | "shadowcallstack"
            | "nonlazybind" | "nocf_check" | "jumptable" | "fn_ret_thunk_extern" | "hybrid_patchable"
            | "speculative_load_hardening" | "addrspace" | "comdat"
    ) || is_sanitizer_attribute(word)
}

pub(super) fn is_harmless_global_property(word: &str) -> bool {
    word == "comdat" || is_sanitizer_attribute(word)
}

fn is_sanitizer_attribute(word: &str) -> bool {
    word.starts_with("sanitize_") || word.starts_with("no_sanitize_")
}

/// The bundles of `llvm.assume` are only hints. Convergence tokens are harmless because no wave operation is moved.
#[rustfmt::skip]
pub(super) fn is_harmless_bundle(tag: &str) -> bool {
    matches!(
        tag,
        "align" | "nonnull" | "dereferenceable" | "dereferenceable_or_null" | "noundef" | "cold" | "ignore"
            | "separate_storage" | "convergencectrl"
    )
}
