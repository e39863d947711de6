//! The choices of one compilation.

use std::num::NonZeroUsize;
use std::sync::Arc;

use wavelift_codegen::{self as codegen, regalloc};

use crate::policy::{self, Policy, Spiller, Splitter};

/// What to make.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Text in the syntax of LLVM's assembler.
    Assembly,
    /// A relocatable ELF file, for a linker.
    Object,
    /// A loadable ELF file, for a runtime.
    #[default]
    CodeObject,
}

/// Whose rules decide implicit arguments and register budgets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Abi {
    /// Those of LLVM 22.
    #[default]
    Llvm22,
    /// Those of LLVM between 2013 and 2020.
    Classic,
}

/// Which products may be fused into a sum, and so not be rounded, as with llc's `-fp-contract`. Where both instructions
/// have the flag `contract` they always may, and `llvm.fma` is always fused.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FpContract {
    /// No others: `llvm.fmuladd` rounds its product.
    Off,
    /// Those of `llvm.fmuladd`.
    #[default]
    On,
    /// Any, with or without the flag.
    Fast,
}

/// How much the code is optimised, as with `-O0` to `-O2`. A kernel gives the same results at each level, apart from
/// what its fast-math flags leave open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum OptLevel {
    /// Only as a code generator does: loops and memory accesses stay as they are written.
    O0,
    /// Also in the ways that do not make the code longer.
    O1,
    /// Also by unrolling loops.
    #[default]
    O2,
}

/// Which calls are inlined. Recursive calls, calls through pointers and calls of other objects' functions never are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Inline {
    /// Those of functions that are `alwaysinline`, small, or called just once, unless they are `noinline`.
    #[default]
    Auto,
    /// All others.
    All,
}

impl Inline {
    pub(crate) fn for_codegen(self) -> codegen::Inline {
        match self {
            Self::Auto => codegen::Inline::Auto,
            Self::All => codegen::Inline::All,
        }
    }
}

/// Which value leaves its register when there is no room.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Spill {
    /// The one whose next use is furthest away.
    #[default]
    Furthest,
    /// The one with the fewest uses for the length of its life. Uses in loops count for more.
    Rarest,
    /// Those that regalloc2 leaves without a register. It goes with the policy `ion`, which takes the place of any other.
    Ion,
}

/// Whether a constant that must leave its register is made again, or stored and reloaded like any other value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rematerialisation {
    /// It is made again.
    #[default]
    On,
    /// It is stored and reloaded.
    Off,
}

/// How many registers the scheduler may spend on hiding latency.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Schedule {
    /// None.
    Pressure,
    /// Those that cost no wave, or gain more than it does.
    #[default]
    Occupancy,
    /// The whole budget.
    Latency,
}

/// Start from [`Options::default`], which makes a code object for the target that the module names.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// What to make.
    pub format: Format,
    /// A name such as `gfx900`, an alias such as `fiji`, or a target id such as `gfx906:xnack-`.
    /// The default is the module's `target-cpu`.
    pub processor: Option<String>,
    /// The default is the module's triple, or else `amdgcn-amd-amdhsa`.
    pub triple: Option<String>,
    /// Target features, such as `+xnack,-trap-handler`.
    pub features: String,
    /// From 2 to 6. The default is the module's flag, or else 6.
    pub code_object_version: Option<u32>,
    /// Whose rules decide implicit arguments and register budgets.
    pub abi: Abi,
    /// Which products may be fused into a sum.
    pub fp_contract: FpContract,
    /// How much the code is optimised.
    pub opt_level: OptLevel,
    /// Which calls are inlined.
    pub inline: Inline,
    /// The name of a [built-in](crate::policy::builtins) register allocation policy.
    pub regalloc: Option<String>,
    /// Your own policy, which takes the place of [`regalloc`](Self::regalloc).
    pub custom_policy: Option<Arc<dyn Policy>>,
    /// The most VGPRs that a kernel may take. Like the next two, it can only lower the budget that the hardware and
    /// the kernel's attributes give. If it is too low, the error names the least that works.
    pub max_vgprs: Option<u32>,
    /// The most SGPRs that a kernel may take, VCC and the other reserved ones included.
    pub max_sgprs: Option<u32>,
    /// The waves per SIMD to leave registers for. A kernel that can never have so many gets a warning.
    pub waves: Option<u32>,
    /// Which value leaves its register when there is no room.
    pub spill: Spill,
    /// Your own choice of that value. It takes the place of [`spill`](Self::spill), even of [`Spill::Ion`].
    pub custom_spiller: Option<Arc<dyn Spiller>>,
    /// Your own choice of live ranges to split, before any is spilled.
    pub custom_splitter: Option<Arc<dyn Splitter>>,
    /// Whether constants are made again rather than spilled.
    pub rematerialisation: Rematerialisation,
    /// How many registers the scheduler may spend on hiding latency.
    pub schedule: Schedule,
    /// The most threads to compile functions on. The default is one for each core if the module is large.
    /// The output does not depend on it.
    pub threads: Option<NonZeroUsize>,
    /// Whether to check the result of each pass, register allocation included.
    pub verify: bool,
    /// The passes whose results are to be kept as text in [`Compilation::dumps`](crate::Compilation::dumps). The
    /// error for a wrong name lists them.
    pub dump_after: Vec<String>,
    /// The pass after which to stop. The output is then the code as text, whatever the [`format`](Self::format):
    /// low IR, machine IR, or after `parse` LLVM IR. [`compile`](crate::compile()) takes each as a source.
    pub stop_after: Option<String>,
    /// The pass that a source in low IR or machine IR has been through. The default is the one that its text names.
    pub start_after: Option<String>,
    /// The only pass to run. It stands for both [`start_after`](Self::start_after) and [`stop_after`](Self::stop_after).
    pub run_pass: Option<String>,
    /// Whether to fill in [`Compilation::reports`](crate::Compilation::reports). The output does not depend on it.
    pub report: bool,
    /// The bytes of LDS that a launch will add for each work-group, which reports count in their occupancy. Neither
    /// the output nor [`Compilation::kernels`](crate::Compilation::kernels) depends on it.
    pub dynamic_lds: u32,
    /// The name that errors and warnings give to the source.
    pub file_name: Option<String>,
}

impl Options {
    pub(crate) fn strategy(&self) -> Result<regalloc::Strategy, String> {
        let builtins = &regalloc::BUILTIN_POLICIES;
        let name = self.regalloc.as_deref().unwrap_or(builtins[0].name);
        let builtin = regalloc::Policy::named(name).ok_or_else(|| {
            let names = builtins.each_ref().map(|policy| policy.name).join(", ");
            format!("'{name}' is not an allocation policy; these are: {names}")
        })?;
        Ok(regalloc::Strategy {
            policy: self.custom_policy.clone().map_or(builtin, policy::adapt),
            spill: match self.spill {
                _ if self.custom_spiller.is_some() => regalloc::SpillHeuristic::Furthest,
                Spill::Furthest => regalloc::SpillHeuristic::Furthest,
                Spill::Rarest => regalloc::SpillHeuristic::Rarest,
                Spill::Ion => regalloc::SpillHeuristic::Ion,
            },
            rematerialises: self.rematerialisation == Rematerialisation::On,
            spiller: self.custom_spiller.clone().map(policy::adapt_spiller),
            splitter: self.custom_splitter.clone().map(policy::adapt_splitter),
        })
    }

    pub(crate) fn limits(&self) -> codegen::Limits {
        let narrow = |limit: Option<u32>| limit.map(|limit| u16::try_from(limit).unwrap_or(u16::MAX));
        codegen::Limits { vgprs: narrow(self.max_vgprs), sgprs: narrow(self.max_sgprs), waves: narrow(self.waves) }
    }
}

impl FpContract {
    pub(crate) fn for_codegen(self) -> codegen::FpContract {
        match self {
            Self::Off => codegen::FpContract::Off,
            Self::On => codegen::FpContract::On,
            Self::Fast => codegen::FpContract::Fast,
        }
    }
}

impl OptLevel {
    pub(crate) fn for_codegen(self) -> codegen::OptLevel {
        match self {
            Self::O0 => codegen::OptLevel::O0,
            Self::O1 => codegen::OptLevel::O1,
            Self::O2 => codegen::OptLevel::O2,
        }
    }
}

impl Schedule {
    pub(crate) fn for_codegen(self) -> codegen::Schedule {
        match self {
            Self::Pressure => codegen::Schedule::Pressure,
            Self::Occupancy => codegen::Schedule::Occupancy,
            Self::Latency => codegen::Schedule::Latency,
        }
    }
}
