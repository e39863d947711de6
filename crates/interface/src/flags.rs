//! The flags that choose the target and the code. Each has its name, its values and its default here alone.

mod allocation;

use std::num::NonZeroUsize;

use clap::{Args, ValueEnum};
use wavelift::{Abi, Format, FpContract, Inline, OptLevel, Options};

pub use self::allocation::{AllocationFlags, SpillName};

#[derive(Clone, Copy, ValueEnum)]
pub enum Emit {
    /// Assembly in LLVM's syntax (.s)
    Asm,
    /// A relocatable ELF file (.o)
    Obj,
    /// A loadable code object (.hsaco)
    Hsaco,
}

impl From<Emit> for Format {
    fn from(emit: Emit) -> Self {
        match emit {
            Emit::Asm => Format::Assembly,
            Emit::Obj => Format::Object,
            Emit::Hsaco => Format::CodeObject,
        }
    }
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum AbiName {
    #[default]
    Llvm22,
    Classic,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum FpContractName {
    /// Only where both instructions have the flag `contract`
    Off,
    /// In llvm.fmuladd too
    #[default]
    On,
    /// Anywhere
    Fast,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum LevelName {
    /// Leave loops and memory accesses as they are written
    #[value(name = "0")]
    Zero,
    /// Optimise without making the code longer
    #[value(name = "1")]
    One,
    /// Unroll loops too; 3 means the same
    #[default]
    #[value(name = "2", alias = "3")]
    Two,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum InlineName {
    /// Those of functions that are alwaysinline, small, or called just once, unless they are noinline
    #[default]
    Auto,
    /// All that are not recursive and whose callee is known
    All,
}

#[derive(Args)]
pub struct CodeFlags {
    /// gfx900, an alias such as fiji, or a target id such as gfx906:xnack- [default: the module's target-cpu]
    #[arg(long, value_name = "NAME")]
    mcpu: Option<String>,
    /// The system to compile for [default: the module's triple, else amdgcn-amd-amdhsa]
    #[arg(long, value_name = "TRIPLE")]
    mtriple: Option<String>,
    /// Target features to turn on or off
    #[arg(long, value_name = "+A,-B", allow_hyphen_values = true)]
    mattr: Vec<String>,
    /// From 2 to 6 [default: the module's flag, else 6]
    #[arg(long, value_name = "N")]
    code_object_version: Option<u32>,
    /// Whose rules decide implicit arguments and register budgets
    #[arg(long, value_enum, default_value_t)]
    abi: AbiName,
    /// Where a multiply and an add may be fused, so that the product is not rounded
    #[arg(long, value_enum, default_value_t, value_name = "MODE")]
    fp_contract: FpContractName,
    /// How much to optimise
    #[arg(short = 'O', long, value_enum, default_value_t, value_name = "LEVEL", overrides_with = "opt_level")]
    opt_level: LevelName,
    /// Which calls to inline
    #[arg(long, value_enum, default_value_t, value_name = "CALLS")]
    inline: InlineName,
    /// The most threads to use; the output is the same for every N [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Check the result of each pass, register allocation included
    #[arg(long)]
    verify: bool,
}

impl CodeFlags {
    /// The name in `--mcpu`, without the features of a target id.
    pub fn processor(&self) -> Option<&str> {
        self.mcpu.as_deref()?.split(':').next()
    }

    pub fn apply(&self, options: &mut Options) {
        options.processor = self.mcpu.clone();
        options.triple = self.mtriple.clone();
        options.features = self.mattr.join(",");
        options.code_object_version = self.code_object_version;
        options.abi = match self.abi {
            AbiName::Llvm22 => Abi::Llvm22,
            AbiName::Classic => Abi::Classic,
        };
        options.fp_contract = match self.fp_contract {
            FpContractName::Off => FpContract::Off,
            FpContractName::On => FpContract::On,
            FpContractName::Fast => FpContract::Fast,
        };
        options.inline = match self.inline {
            InlineName::Auto => Inline::Auto,
            InlineName::All => Inline::All,
        };
        options.opt_level = match self.opt_level {
            LevelName::Zero => OptLevel::O0,
            LevelName::One => OptLevel::O1,
            LevelName::Two => OptLevel::O2,
        };
        options.threads = self.threads;
        options.verify = self.verify;
    }
}
