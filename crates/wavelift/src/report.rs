//! Where a kernel's registers go, why it spills, and what holds back its occupancy.
//!
//! [`Options::report`](crate::Options::report) asks for a [`Report`] on each kernel and shader. Lines are those of the
//! source, from 1. A value is named by the line that defines it: an argument has its function's line, and what the
//! compiler needs for itself, such as a constant or a lane mask, has none. The lines of linked sources are numbered
//! through all of them, and [`Compilation::locate`](crate::Compilation::locate) gives the source and its own line.
//!
//! ```
//! let mut options = wavelift::Options::default();
//! options.processor = Some("gfx900".to_owned());
//! options.report = true;
//! let source = "define amdgpu_kernel void @k(ptr addrspace(1) %p) {\n store i32 7, ptr addrspace(1) %p\n ret void\n}";
//! let report = &wavelift::compile(source, &options)?.reports[0];
//! assert!(report.vgprs.peak <= report.vgprs.budget && report.vgprs.spilled.is_empty());
//! # Ok::<(), wavelift::Error>(())
//! ```

mod calls;
mod occupancy;
mod registers;

use std::ops::Range;

use wavelift_abi::ArgumentKind;
use wavelift_codegen::{Output, Trace};
use wavelift_isa::{Inst, Listing, Names, PlacedLabel, Processor};
use wavelift_object::{Entry, label_prefix};

pub use self::calls::{CallGraph, CallNode};
use crate::Resources;

/// One kernel or shader, as it was compiled.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// Its symbol.
    pub name: String,
    /// The line of its definition.
    pub line: Option<u32>,
    /// The processor, such as `gfx900`.
    pub processor: &'static str,
    /// The size of its instructions.
    pub code_bytes: u32,
    /// What it takes from the GPU, and its occupancy with [`dynamic_lds_bytes`](Self::dynamic_lds_bytes) counted.
    /// That is 0 waves if a work-group would need more LDS than the processor has.
    pub resources: Resources,
    /// The LDS that the launch adds to [`Resources::lds_bytes`]: [`Options::dynamic_lds`](crate::Options::dynamic_lds).
    pub dynamic_lds_bytes: u32,
    /// Whether it expects the launch to add LDS, for a variable without a size or for a local pointer.
    pub uses_dynamic_lds: bool,
    /// What each resource would allow by itself. The lowest decides the occupancy.
    pub limits: Vec<Limit>,
    /// The vector registers.
    pub vgprs: Registers,
    /// The scalar registers.
    pub sgprs: Registers,
    /// The final instructions.
    pub code: Vec<Instruction>,
    /// Absent if it makes no call that is not inlined. The registers and the code above are those of the kernel alone,
    /// apart from the counts that the code object declares.
    pub call_graph: Option<CallGraph>,
}

/// Something that bounds occupancy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Resource {
    /// Vector registers.
    Vgprs,
    /// Scalar registers.
    Sgprs,
    /// Bytes of LDS, static and dynamic together.
    Lds,
    /// A compute unit holds only whole work-groups, and has only so many barriers.
    WorkGroup,
    /// The maximum in `amdgpu-waves-per-eu`.
    Attribute,
    /// The most waves that a SIMD ever holds.
    Processor,
}

/// The bound that one resource puts on occupancy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limit {
    /// Which one.
    pub resource: Resource,
    /// The waves per SIMD that it leaves room for.
    pub waves: u32,
    /// The registers or bytes that must go before it leaves room for more, where using less can do that.
    pub excess: Option<u32>,
}

/// The use of one register file. Every count is of 32-bit registers.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Registers {
    /// The count that the code object declares, with the reserved ones.
    pub used: u32,
    /// The part of [`used`](Self::used) that is not for values.
    pub reserved: Vec<Reserved>,
    /// The most numbered registers that the code was allowed.
    pub budget: u32,
    /// The rule that set the budget.
    pub budget_rule: Reason,
    /// The name of the policy that chose the registers, or `custom`.
    pub policy: &'static str,
    /// Why the policy or the spill heuristic is not the one that was asked for.
    pub substitution: Option<Reason>,
    /// The values that got a register. Each dword counts, and each reload is a value of its own.
    pub values: u32,
    /// Those whose register regalloc2 chose. The others are parts of tuples, or stay where they arrive.
    pub values_by_regalloc2: u32,
    /// Each occupancy that this file can cause, in rising order.
    pub thresholds: Vec<Threshold>,
    /// The most that values need at once, before any is spilled.
    pub peak: u32,
    /// The first place where they do, as an index into [`Report::code`].
    pub peak_instruction: usize,
    /// The line of that place, or else of the nearest instruction that has one.
    pub peak_line: Option<u32>,
    /// What is live there, in order of line.
    pub live: Vec<Value>,
    /// What spends some of its life in a spill slot, in order of line.
    pub spilled: Vec<Value>,
    /// What the allocator added.
    pub moves: Vec<Moves>,
    /// For each of [`Report::code`], the registers that values need there before any is spilled.
    pub pressure: Vec<u32>,
    /// For each of [`Report::code`], its purpose if the allocator added it for this file.
    pub added: Vec<Option<MoveKind>>,
    /// Which value holds which register, in order of register and then of place.
    pub holdings: Vec<Holding>,
}

/// Registers that are kept for one purpose.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reserved {
    /// The purpose.
    pub cause: Reason,
    /// How many.
    pub count: u32,
}

/// A step of the occupancy that one register file allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Threshold {
    /// Per SIMD.
    pub waves: u32,
    /// The highest [`Registers::used`] that leaves room for them.
    pub registers: u32,
}

/// Why something is so.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reason {
    /// A short name for programs, such as `vcc`. A name keeps its meaning, and new ones can appear.
    pub key: &'static str,
    /// A phrase for people. It can change in any release.
    pub text: String,
}

/// The registers that stand for one line's result, or for steps on the way to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Value {
    /// The line that defines it.
    pub line: Option<u32>,
    /// How many.
    pub registers: u32,
}

/// What a move that the allocator added does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MoveKind {
    /// From a register to a spill slot.
    Store,
    /// From a spill slot to a register.
    Reload,
    /// Puts a constant in a register.
    Constant,
    /// From one register to another.
    Copy,
}

/// The moves of one kind that have one cause.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Moves {
    /// What they do.
    pub kind: MoveKind,
    /// Why they are there.
    pub cause: Reason,
    /// How many stand in the code, however often each runs.
    pub count: u32,
}

/// A stretch of the code over which a register holds one value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Holding {
    /// The register's number.
    pub register: u32,
    /// Indices into [`Report::code`], from the instruction that writes it up to but excluding the last that reads it.
    pub instructions: Range<usize>,
    /// The line that defines the value.
    pub line: Option<u32>,
}

/// One of the final instructions.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Instruction {
    /// The labels that stand before it.
    pub labels: Vec<String>,
    /// As the assembly has it.
    pub text: String,
    /// The line that it comes from or serves.
    pub line: Option<u32>,
}

impl Resource {
    /// A short name for programs, such as `work_group`. It is the same in every release.
    pub fn key(self) -> &'static str {
        match self {
            Self::Vgprs => "vgprs",
            Self::Sgprs => "sgprs",
            Self::Lds => "lds",
            Self::WorkGroup => "work_group",
            Self::Attribute => "attribute",
            Self::Processor => "processor",
        }
    }
}

impl MoveKind {
    /// A short name for programs, such as `reload`. It is the same in every release.
    pub fn key(self) -> &'static str {
        match self {
            Self::Store => "store",
            Self::Reload => "reload",
            Self::Constant => "constant",
            Self::Copy => "copy",
        }
    }
}

impl Reason {
    fn new(key: &'static str, text: impl Into<String>) -> Self {
        Self { key, text: text.into() }
    }
}

/// The compiler writes 0 for no line.
fn known(line: u32) -> Option<u32> {
    (line > 0).then_some(line)
}

/// A report for each entry that has a trace.
pub(crate) fn reports(output: &Output, dynamic_lds_bytes: u32) -> Vec<Report> {
    let Output { program, traces, reaches, .. } = output;
    let data = program.data.iter().filter(|_| !traces.is_empty());
    let symbols: Vec<_> = data.map(|data| data.symbol.name.escape_debug().to_string()).collect();
    let report = |(number, (entry, trace)): (usize, (&Entry, &Trace))| {
        let Entry { listing, resources, .. } = entry;
        let target = &entry.interface.target(&program.target);
        let names = Names { label_prefix: &label_prefix(number), symbols: &symbols };
        let lds_bytes = resources.usage.lds_bytes.saturating_add(dynamic_lds_bytes);
        let waves = resources.resident_waves.min(occupancy::waves_with_lds(target, entry, lds_bytes));
        let mut arguments = entry.interface.kernarg().into_iter().flat_map(|kernarg| &kernarg.arguments);
        let has_local_pointer = arguments.any(|argument| argument.kind == ArgumentKind::DynamicSharedPointer);
        Report {
            name: entry.symbol.name.clone(),
            line: known(trace.line),
            processor: target.processor.name,
            code_bytes: listing.insts.iter().map(|inst| inst.size(target.processor)).sum(),
            resources: Resources { waves_per_simd: waves.into(), ..Resources::of(resources) },
            dynamic_lds_bytes,
            uses_dynamic_lds: resources.usage.dynamic_lds || has_local_pointer,
            limits: occupancy::limits(target, entry, lds_bytes),
            vgprs: registers::vector(target, entry, trace),
            sgprs: registers::scalar(target, entry, trace),
            code: instructions(listing, &trace.lines, target.processor, names),
            call_graph: reaches[number].as_ref().map(|reach| calls::call_graph(program, entry, reach)),
        }
    };
    program.entries.iter().zip(traces).enumerate().map(report).collect()
}

/// `lines` has the line of each instruction. A label at the very end stands before none, and is left out.
fn instructions(listing: &Listing, lines: &[u32], processor: &Processor, names: Names) -> Vec<Instruction> {
    let instruction = |(inst, &line): (&Inst, &u32)| Instruction {
        labels: Vec::new(),
        text: inst.display_with(processor, names).to_string(),
        line: known(line),
    };
    let mut code: Vec<_> = listing.insts.iter().zip(lines).map(instruction).collect();
    for PlacedLabel { before, label } in listing.used_labels() {
        if let Some(instruction) = code.get_mut(before) {
            instruction.labels.push(format!("{}{}", names.label_prefix, label.0));
        }
    }
    code
}
