//! Example kernels with a launch for each, and what the other tests ask of their reports.

use wavelift::report::{MoveKind, Registers, Report};
use wavelift::{Argument, Launch, Options};

pub struct Kernel {
    pub source: &'static str,
    /// The length in dwords of each buffer. They are the first arguments.
    buffers: &'static [u32],
    /// The arguments after those.
    values: &'static [u32],
    work_items: u32,
}

/// A loop with wide phis and tuples.
pub const TILE: Kernel = Kernel {
    source: include_str!("../../../../examples/tile.ll"),
    buffers: &[512, 128, 128],
    values: &[2],
    work_items: 8,
};
/// A loop that lanes leave at different times.
pub const COLLATZ: Kernel =
    Kernel { source: include_str!("../../../../examples/collatz.ll"), buffers: &[8], values: &[], work_items: 8 };
/// Whole-wave code.
pub const WAVE_SCAN: Kernel =
    Kernel { source: include_str!("../../../../examples/wave_scan.ll"), buffers: &[128], values: &[], work_items: 128 };

/// Nested loops and a divergent branch, with scalars and vectors that live through them, and a read of an idle lane.
pub const NEST: Kernel = Kernel {
    source: "define amdgpu_kernel void @k(ptr addrspace(1) %data, i32 %rounds, i32 %seed) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr <12 x i32>, ptr addrspace(1) %data, i32 %lane
  %given = load <12 x i32>, ptr addrspace(1) %at, align 4
  %kept = mul i32 %lane, %lane
  %seeds = insertelement <12 x i32> splat (i32 1001), i32 %seed, i32 3
  br label %outer
outer:
  %round = phi i32 [ 0, %entry ], [ %next.round, %join ]
  %vectors = phi <12 x i32> [ %given, %entry ], [ %joined, %join ]
  %scalars = phi <12 x i32> [ %seeds, %entry ], [ %next.scalars, %join ]
  %is.low = icmp ult i32 %lane, 5
  br i1 %is.low, label %low, label %join
low:
  %far = call i32 @llvm.amdgcn.readlane.i32(i32 %kept, i32 7)
  %first = insertelement <12 x i32> %vectors, i32 %far, i32 0
  br label %inner
inner:
  %turn = phi i32 [ 0, %low ], [ %next.turn, %inner ]
  %sums = phi <12 x i32> [ %first, %low ], [ %next.sums, %inner ]
  %next.sums = add <12 x i32> %sums, %scalars
  %next.turn = add i32 %turn, 1
  %goes.on = icmp ult i32 %turn, %lane
  br i1 %goes.on, label %inner, label %join
join:
  %joined = phi <12 x i32> [ %vectors, %outer ], [ %next.sums, %inner ]
  %next.scalars = mul <12 x i32> %scalars, %scalars
  %next.round = add i32 %round, 1
  %more = icmp ult i32 %next.round, %rounds
  br i1 %more, label %outer, label %done
done:
  %result = xor <12 x i32> %joined, %given
  store <12 x i32> %result, ptr addrspace(1) %at, align 4
  ret void
}",
    buffers: &[128],
    values: &[3, 77],
    work_items: 8,
};

impl Kernel {
    /// Compiles it and runs it. Gives the buffers, and the report that `options` must ask for.
    pub fn run(&self, options: &Options) -> (Vec<Vec<u8>>, Report) {
        let mut compiled = wavelift::compile(self.source, options).unwrap();
        // The first buffer holds integers, and the others floats.
        let word = |buffer: usize, index: u32| if buffer == 0 { index + 1 } else { (index as f32 + 1.0).to_bits() };
        let fill = |(buffer, &length)| (0..length).flat_map(|index| word(buffer, index).to_le_bytes()).collect();
        let mut buffers: Vec<Vec<u8>> = self.buffers.iter().enumerate().map(fill).collect();
        let values: Vec<_> = self.values.iter().map(|value| value.to_le_bytes()).collect();
        let mut arguments: Vec<_> = buffers.iter_mut().map(|bytes| Argument::Buffer(bytes)).collect();
        arguments.extend(values.iter().map(|bytes| Argument::Value(bytes)));
        wavelift::run(&compiled.bytes, &Launch::new(&[self.work_items], &[]), &mut arguments).unwrap();
        (buffers, compiled.reports.remove(0))
    }

    pub fn report(&self, options: &Options) -> Report {
        wavelift::compile(self.source, options).unwrap().reports.remove(0)
    }
}

/// For gfx900, with a report.
pub fn options(max_vgprs: Option<u32>) -> Options {
    let mut options = Options::default();
    options.processor = Some("gfx900".into());
    options.max_vgprs = max_vgprs;
    options.report = true;
    options
}

pub fn count_of_kind(registers: &Registers, kind: MoveKind) -> u32 {
    registers.moves.iter().filter(|moves| moves.kind == kind).map(|moves| moves.count).sum()
}

pub fn count_of_cause(registers: &Registers, cause: &str) -> u32 {
    registers.moves.iter().filter(|moves| moves.cause.key == cause).map(|moves| moves.count).sum()
}
