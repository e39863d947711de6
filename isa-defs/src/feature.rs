//! What sets processors apart, by name.

/// Something that only some processors have. Whether one instruction exists is [`Processor::supports`](crate::Processor::supports).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    /// Memory instructions can be replayed after a page fault.
    Xnack,
    /// Registers can have error correction. While it is on, a load into half a register clears the other half.
    Sramecc,
    /// A kernel must declare a fixed number of SGPRs.
    SgprInitBug,
    /// `v_fma_f32` is as fast as `v_mad_f32`.
    FastFmaF32,
    /// Buffer instructions take a 64-bit address in VGPRs.
    BufferAddr64,
    /// `flat_*` instructions and the `flat_scratch` register.
    Flat,
    /// `flat_scratch` is no operand, but a pair of [`HardwareRegister`](crate::HardwareRegister)s.
    FlatScratchInHardwareRegisters,
    /// `global_*` and `scratch_*` instructions.
    GlobalAndScratch,
    /// `src_shared_base` and its like can be read as operands.
    ApertureRegisters,
    /// M0 bounds every LDS access, so it must be set first.
    LdsNeedsM0,
    /// An LDS access is bounds-checked before its immediate offset is added, so the base must not be negative.
    LdsChecksBaseAlone,
    /// A scalar load can add both an SGPR and an immediate to its base.
    ScalarOffsetSum,
    /// Arithmetic on 16-bit integers and floats.
    Insts16Bit,
    /// `v_pk_*` instructions, and `op_sel` on some others.
    PackedMath,
    /// Loads and stores of half a register.
    D16,
    /// `v_add_u32` and `v_sub_u32`, which write no carry.
    AddWithoutCarry,
    /// `clamp` saturates integer results.
    IntegerClamp,
    /// 1/(2π) is an inline constant.
    InlineInvTwoPi,
    Sdwa,
    /// SDWA takes SGPRs, inline constants and `omod`, and its comparisons write any SGPR pair.
    SdwaScalars,
    Dpp,
    /// DPP can shift a whole wave, and give the last lane of a row to later rows.
    DppAcrossRows,
    /// DPP8, `row_xmask`, and the bit that lets DPP read inactive lanes.
    Dpp8,
    /// Comparisons and VOP3 instructions can have DPP.
    Vop3Dpp,
    /// The second source of a VOP3 instruction with DPP can be scalar.
    DppScalarSecondSource,
    /// `v_mad_mix*`.
    MadMix,
    /// `v_fma_mix*`.
    FmaMix,
    /// `v_fmac_f32`, `v_xnor_b32` and the dot products.
    DeepLearning,
    /// A vector store reads its data after it issues, and holds `expcnt` until then.
    StoreHoldsData,
    /// `v_frexp_mant` and `v_frexp_exp` give wrong results for infinity and NaN.
    FrexpNeedsFinite,
    /// The mask that `v_div_scale_f64` gives cannot be used.
    DivScaleMaskIsWrong,
    /// The trap handler finds the queue only through its address in `s[0:1]`.
    TrapNeedsQueue,
    /// A scalar load that returns can corrupt VCCZ.
    ScalarLoadCorruptsVccz,
    /// The hardware does not wait for memory at `s_barrier`, and cannot replay an access from there.
    BarrierNeedsWait,
    /// A second set of vector registers, which only `v_accvgpr_*` reaches unless the file is unified.
    Agprs,
    /// A wave's VGPRs and AGPRs share one allocation, and the data of a memory instruction can be in either.
    UnifiedVectorFile,
    /// A tuple of vector registers starts at an even one.
    AlignedVectorTuples,
    /// The three work-item ids arrive together in `v0`.
    PackedWorkItemIds,
    /// The hardware sets `flat_scratch`, and gives neither a scratch descriptor nor a wave offset.
    /// A `scratch_*` instruction can have both an address and a base, or neither.
    ArchitectedScratch,
    /// `v_dot*c_*` and `v_pk_fmac_f16`, which add to their result.
    AccumulatingDots,
    /// `v_dot*c_*` have no VOP3 form.
    ShortDotsOnly,
    /// Dot products cannot choose halves with `op_sel`.
    DotsLackOpSel,
    /// `v_fmac_f64`, which takes the VOP2 number of `v_mul_legacy_f32`.
    FmacF64,
    /// `v_fmaak_f32` and `v_fmamk_f32` exist, and `v_mad_f32` and its variants do not.
    FmaReplacesMad,
    /// `v_pk_*` instructions on pairs of dwords.
    PackedF32,
    /// `v_mov_b64` and `v_lshl_add_u64`.
    MoveAndAdd64,
    /// DPP can give one lane of each row to that whole row.
    DppRowBroadcast,
    /// `global_atomic_add_f32` and `global_atomic_pk_add_f16`, and their `buffer_*` forms.
    GlobalFloatAdd,
    /// Those can return the old value.
    GlobalFloatAddReturns,
    /// Atomic addition of f64 in every memory, and its minimum and maximum in global memory.
    DoubleAtomics,
    /// Atomic addition of f32 through a flat pointer, and of two f16 through a flat pointer or in LDS.
    FlatFloatAdd,
    /// Atomic addition of f32 in global memory flushes denormals, whatever the mode.
    GlobalFloatAddFlushes,
    /// Every atomic works on fine-grained memory, unless it has system scope and the memory is remote.
    FineGrainedAtomics,
    /// The L2 cache is not coherent with the host, and `buffer_wbl2` writes it back.
    L2WriteBack,
    /// Vector memory instructions name a scope with `sc0` and `sc1`, and `buffer_inv` invalidates caches.
    ScopeBits,
    /// A 64-bit shift goes wrong if its amount is in the last VGPR that the wave was given.
    ShiftAmountBug,
    /// Instructions are fetched far ahead, so valid ones must follow the last function.
    PrefetchesCode,
    /// Conversions between f32 and the 8-bit floats E4M3 (`fp8`) and E5M2 (`bf8`).
    Float8,
    /// The 8-bit floats are those that OCP defines. Otherwise they have one NaN, and no -0 or infinity.
    OcpFloat8,
    /// Loads from global memory into LDS have opcodes of their own, in place of an `lds` bit.
    GlobalLoadLdsOpcodes,
    /// What gfx950 adds beside matrix instructions: conversions, transposing reads, wide loads into LDS and more.
    Cdna4Insts,
    /// The first dwords of a kernel's arguments can arrive in SGPRs.
    KernargPreload,
    /// The matrix instructions of gfx908, under their first names.
    Cdna1Matrix,
    /// Those that gfx90a adds: f64, and bf16 at the full rate.
    Cdna2Matrix,
    /// The matrix instructions that gfx942 and gfx950 share, apart from those on 8-bit floats.
    Cdna3Matrix,
    /// Those that gfx950 adds.
    Cdna4Matrix,
    Xf32Matrix,
    Float8Matrix,
    /// The C of a matrix instruction cannot be a constant.
    MatrixConstantBug,
    /// Matrix instructions on f16 and bf16 flush denormals in their sources and results, whatever the mode.
    MatrixFlushesHalves,
    /// `v_minimum3_f32` and `v_maximum3_f32`.
    Minimum3,
    /// `v_dot2_f32_bf16`.
    Bf16Dot,
    /// Waves can have 32 lanes, and do unless they ask for 64.
    Wave32,
    /// Two compute units make a work-group processor. A work-group can spread over both, which share LDS but no cache.
    WorkGroupProcessors,
    /// Every wave gets all the SGPRs, so they never limit how many run.
    FixedSgprs,
    /// A SIMD has half as many VGPRs again, and gives them out in blocks that are as much larger.
    LargeVectorFile,
    /// The scalar operand `null`, which reads as zero and drops what is written. It also stands for no base or offset.
    NullRegister,
    /// VOP3 and VOP3P instructions can have a literal.
    Vop3Literals,
    /// `v_cmpx_*` writes EXEC and nothing else.
    CmpxWritesOnlyExec,
    /// Memory instructions have the cache bit `dlc`.
    DlcBit,
    /// A load needs `dlc` to pass by the cache of its shader array. Otherwise `glc` does that too, and `dlc` keeps data
    /// out of the last-level cache.
    DlcBypassesArrayCache,
    /// A store of system scope that is not atomic must wait for all earlier accesses but those to LDS.
    SystemStoresNeedWaits,
    /// A dual-issue pair may not wait for a VALU to write a source, if the same source of its other half is a VGPR of
    /// the same parity.
    DualInterlockBug,
    /// A clause can hold stores.
    StoreClauses,
    /// A wave can give up its VGPRs and its scratch while its last stores are still under way.
    ReleasesVgprs,
    /// Memory instructions have a [`CacheScope`](crate::CacheScope) and a [`TemporalHint`](crate::TemporalHint), in
    /// place of cache bits.
    TemporalHints,
    /// The scalar offset of a buffer instruction cannot be a constant.
    BufferOffsetIsRegister,
    /// A 16-bit operand can be either half of a VGPR. In the short encodings, only those of `v0` to `v127`.
    True16,
    /// LLVM writes such operands as `v0.l` and `v0.h`. Otherwise it reads them only with `+real-true16`.
    True16Syntax,
    /// The compare-and-swap of LDS has the new value in its first data field, and the expected one in its second.
    LdsSwapTakesNewFirst,
    /// A multiply-add with a 64-bit result goes wrong if that result overlaps a source.
    WideMadOverlapBug,
    /// In a wave of 64 lanes, `ds_permute_b32` and `ds_bpermute_b32` work within each half.
    PermutesWithinHalves,
    /// `s_getpc_b64` fills the bits above an address's 48 with zeros, where an address has its sign.
    UnsignedProgramCounter,
    /// The scalar unit computes with f32 and f16.
    ScalarFloats,
    /// A wave of 32 lanes starts wrongly unless at least 16 SGPRs are initialised.
    InputSgprPaddingBug,
    /// `s_trap 2` does nothing in a privileged wave, so code that traps must then halt the wave itself.
    PrivilegedTrapBug,
    /// The work-group ids arrive in `ttmp9` and `ttmp7`, and take no SGPRs.
    ArchitectedWorkGroupIds,
    /// There are no IEEE and DX10 modes: `clamp` turns NaN into 0, signalling NaNs are quieted and `omod` always works.
    FixedNanModes,
    /// In a dual-issue pair of two moves, the second reads through the port of third sources.
    DualMovesUseTwoPorts,
    /// The halves of a dual-issue pair can read the same VGPR through one port.
    DualHalvesShareVgprs,
    /// The manual forbids the first half of a dual-issue pair to write what the second reads.
    DualHalvesAreOrdered,
    /// Every result of 16 bits keeps the other half of its VGPR.
    KeepsOtherHalf,
    /// VCCZ follows a write to half of VCC.
    HalfVccUpdatesVccz,
    /// A `scratch_*` access with both an address and a base goes wrong if their two lowest bits carry, with the
    /// immediate offset counting as part of the base.
    ScratchCarryBug,
    /// The address and the base of a `scratch_*` access may be negative.
    SignedScratchOffsets,
    /// Vector loads count in order, but may write their results in any order.
    LoadsWriteOutOfOrder,
    /// A scalar load drops the low bits of its base and of each offset before it adds them.
    ScalarLoadAlignsParts,
    /// Float atomics keep denormals whatever the mode, except in `ds_*`.
    AtomicsKeepDenormals,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Features(u128);

impl Features {
    pub const NONE: Self = Self(0);

    pub const fn with(mut self, mut more: &[Feature]) -> Self {
        while let [first, rest @ ..] = more {
            self.0 |= 1 << *first as u32;
            more = rest;
        }
        self
    }

    #[inline]
    pub const fn contains(self, feature: Feature) -> bool {
        self.0 >> feature as u32 & 1 != 0
    }
}
