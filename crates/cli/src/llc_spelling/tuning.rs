//! llc's options that choose among its own algorithms, permit an optimisation, check it or make it talk.
//!
//! Code is right without them. An option that changes what a program means, such as `-denormal-fp-math`, is not here.

/// Those whose value, if any, follows `=`.
const SWITCHES: &str = "\
    amdgpu-attributor-enable amdgpu-bypass-slow-div amdgpu-codegenprepare-break-large-phis \
    amdgpu-codegenprepare-disable-fdiv-expansion amdgpu-codegenprepare-disable-idiv-expansion \
    amdgpu-codegenprepare-expand-div64 amdgpu-codegenprepare-force-break-large-phis amdgpu-codegenprepare-mul24 \
    amdgpu-codegenprepare-widen-16-bit-ops amdgpu-codegenprepare-widen-constant-loads amdgpu-atomic-optimizations \
    amdgpu-dce-in-ra amdgpu-disable-clustered-low-occupancy-reschedule amdgpu-disable-loop-alignment \
    amdgpu-disable-unclustered-high-rp-reschedule amdgpu-dpp-combine amdgpu-dump-hsa-metadata amdgpu-early-ifcvt \
    amdgpu-early-inline-all amdgpu-enable-delay-alu amdgpu-enable-lower-module-lds amdgpu-enable-merge-m0 \
    amdgpu-enable-pre-ra-optimizations amdgpu-enable-promote-kernel-arguments amdgpu-enable-rewrite-partial-reg-uses \
    amdgpu-enable-uniform-intrinsic-combine amdgpu-enable-vopd amdgpu-function-calls \
    amdgpu-igrouplp-exact-solver amdgpu-igrouplp-exact-solver-cost-heur amdgpu-ir-lower-kernel-arguments \
    amdgpu-kernarg-preload amdgpu-late-codegenprepare-widen-constant-loads amdgpu-load-store-vectorizer \
    amdgpu-loop-prefetch amdgpu-mfma-vgpr-form amdgpu-opt-exec-mask-pre-ra amdgpu-opt-vgpr-liverange \
    amdgpu-prealloc-sgpr-spill-vgprs amdgpu-reassign-regs amdgpu-remove-redundant-endcf amdgpu-scalar-ir-passes \
    amdgpu-scalarize-global-loads amdgpu-schedule-relaxed-occupancy amdgpu-sdwa-peephole amdgpu-set-wave-priority \
    amdgpu-simplify-libcall amdgpu-spill-sgpr-to-vgpr amdgpu-spill-vgpr-to-agpr amdgpu-sroa \
    amdgpu-stress-function-calls amdgpu-super-align-lds-globals amdgpu-use-aa-in-codegen amdgpu-use-amdgpu-trackers \
    amdgpu-use-divergent-register-indexing amdgpu-verify-hsa-metadata amdgpu-vgpr-index-mode \
    amdgpu-waitcnt-forcezero amdgpu-waitcnt-load-forcezero \
    asm-verbose combiner-alias-analysis combiner-global-alias-analysis data-sections debug debug-entry-values \
    disable-block-placement disable-branch-fold disable-cgp disable-cgp-branch-opts disable-complex-addr-modes \
    disable-copyprop disable-early-taildup disable-gisel-legality-check disable-lsr disable-machine-cse \
    disable-machine-dce disable-machine-licm disable-machine-sink disable-peephole disable-post-ra \
    disable-postra-machine-licm disable-promote-alloca-to-lds disable-promote-alloca-to-vector \
    disable-separate-const-offset-from-gep disable-tail-calls disable-tail-duplicate disable-verify \
    early-live-intervals enable-amdgpu-aa enable-approx-func-fp-math enable-ipra enable-misched enable-new-pm \
    enable-no-infs-fp-math enable-no-nans-fp-math enable-no-signed-zeros-fp-math enable-no-trapping-fp-math \
    enable-post-misched enable-subreg-liveness enable-tail-merge enable-unsafe-fp-math \
    experimental-debug-variable-locations fast-isel function-sections global-isel join-liveintervals \
    machine-sink-split misched-cluster misched-postra new-reg-bank-select opaque-pointers optimize-regalloc \
    post-RA-scheduler print-after-all print-before-all show-mc-encoding simplify-mir \
    simplifycfg-require-and-preserve-domtree sink-insts-to-avoid-spills stats structurizecfg-skip-uniform-regions \
    verify-coalescing verify-dom-info verify-each verify-loop-info verify-machine-dom-info verify-misched \
    verify-regalloc";

/// Those whose value may also be the next word.
const WITH_VALUES: &str = "\
    amdgpu-assume-dynamic-stack-object-size amdgpu-assume-external-call-stack-size amdgpu-atomic-optimizer-strategy \
    amdgpu-codegenprepare-break-large-phis-threshold amdgpu-hard-clause-length-limit \
    amdgpu-igrouplp-exact-solver-cutoff amdgpu-igrouplp-exact-solver-max-branches amdgpu-inline-max-bb \
    amdgpu-kernarg-preload-count amdgpu-limit-wave-threshold amdgpu-long-branch-factor \
    amdgpu-lower-module-lds-strategy amdgpu-max-memory-clause amdgpu-membound-threshold amdgpu-memcpy-loop-unroll \
    amdgpu-mfma-padding-ratio amdgpu-nsa-threshold amdgpu-promote-alloca-to-vector-limit \
    amdgpu-promote-alloca-to-vector-max-regs amdgpu-promote-alloca-to-vector-vgpr-ratio amdgpu-s-branch-bits \
    amdgpu-sched-strategy amdgpu-schedule-metric-bias amdgpu-set-wave-priority-valu-insts-threshold \
    amdgpu-skip-threshold amdgpu-snop-padding amdgpu-unroll-threshold-if amdgpu-unroll-threshold-local \
    amdgpu-unroll-threshold-private \
    code-model debug-only debug-pass frame-pointer global-isel-abort machine-sink-split-probability-threshold \
    mem-intrinsic-expand-size misched misched-postra-direction misched-prera-direction pass-remarks \
    pass-remarks-analysis pass-remarks-missed pre-RA-sched print-after print-before relocation-model sgpr-regalloc \
    stress-regalloc tail-dup-placement-threshold tail-dup-size vgpr-regalloc wwm-regalloc";

pub fn names() -> impl Iterator<Item = &'static str> {
    SWITCHES.split(' ').chain(WITH_VALUES.split(' '))
}

/// Whether the option needs a value, if it is one of these.
pub fn takes_value(name: &str) -> Option<bool> {
    // Every argument is asked about, and splitting the lists for each would take a tenth of a small compile.
    let is_in = |list: &str| name.len() > 1 && list.contains(name) && list.split(' ').any(|known| known == name);
    if is_in(WITH_VALUES) { Some(true) } else { is_in(SWITCHES).then_some(false) }
}
