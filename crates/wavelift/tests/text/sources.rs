//! A few functions that use much of each IR, and their texts between passes.

use wavelift::{Options, compile};

pub const SOURCES: [&str; 3] = [CONTROL_FLOW, MEMORY, WAVE];
const PROCESSORS: [&str; 3] = ["gfx803", "gfx900", "gfx942"];

const CONTROL_FLOW: &str = "
define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %is_small = icmp ult i32 %n, 4
  br i1 %is_small, label %loop, label %body
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %is_done = icmp uge i32 %i, %id
  br i1 %is_done, label %exit, label %body
body:
  %j = phi i32 [ %n, %entry ], [ %i, %loop ]
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %j
  store i32 %id, ptr addrspace(1) %slot
  %next = add i32 %j, 3
  %is_far = icmp ugt i32 %next, 100
  br i1 %is_far, label %exit, label %loop
exit:
  %was_done = phi i1 [ %is_done, %loop ], [ %is_small, %body ]
  %float = uitofp i32 %id to float
  %ratio = fdiv float 3.0, %float
  %chosen = select i1 %was_done, float %ratio, float 1.0
  store float %chosen, ptr addrspace(1) %out
  ret void
}";

const MEMORY: &str = "
@tile = addrspace(3) global [64 x i32] poison
@table = addrspace(4) constant [2 x i16] [i16 1, i16 2]
define amdgpu_kernel void @k(ptr %flat, ptr addrspace(8) %resource, i32 %n) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %array = alloca [8 x i32], addrspace(5)
  %large = alloca [64 x i32], addrspace(5)
  store i32 %id, ptr addrspace(5) %array
  %element = getelementptr i32, ptr addrspace(5) %array, i32 %n
  %a = load i32, ptr addrspace(5) %element
  %place = getelementptr i32, ptr addrspace(5) %large, i32 %id
  store volatile i32 %a, ptr addrspace(5) %place
  %pair = load <2 x i32>, ptr addrspace(3) @tile, align 4
  call void @llvm.amdgcn.s.barrier()
  store <2 x i32> %pair, ptr %flat
  %old = atomicrmw add ptr %flat, i32 %a seq_cst
  %short = load i16, ptr addrspace(4) @table
  call void @llvm.amdgcn.raw.ptr.buffer.store.i16(i16 %short, ptr addrspace(8) %resource, i32 8, i32 %old, i32 0)
  ret void
}";

const WAVE: &str = r#"
target triple = "amdgcn-amd-amdpal"
define amdgpu_cs { i32, float } @s(i32 inreg %s, i32 %v) {
  %filled = call i32 @llvm.amdgcn.set.inactive.i32(i32 %v, i32 0)
  %moved = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %filled, i32 273, i32 15, i32 15, i1 false)
  %sum = add i32 %filled, %moved
  %all = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %sum)
  %last = call i32 @llvm.amdgcn.readlane.i32(i32 %all, i32 %s)
  %is_less = icmp slt i32 %all, %last
  %mask = call i64 @llvm.amdgcn.ballot.i64(i1 %is_less)
  %shifted = lshr i64 %mask, 7
  %bits = trunc i64 %shifted to i32
  %float = sitofp i32 %all to float
  %first = insertvalue { i32, float } poison, i32 %bits, 0
  %both = insertvalue { i32, float } %first, float %float, 1
  ret { i32, float } %both
}"#;

pub fn text_after(source: &str, processor: &str, pass: &str) -> String {
    let mut options = Options::default();
    options.processor = Some(processor.to_owned());
    options.stop_after = Some(pass.to_owned());
    options.verify = true;
    String::from_utf8(compile(source, &options).unwrap().bytes).unwrap()
}

/// Calls `test` with a text, its processor and the pass that it comes after.
pub fn for_each_text(passes: &[&str], mut test: impl FnMut(&str, &str, &str)) {
    for source in SOURCES {
        for processor in PROCESSORS {
            for pass in passes {
                test(&text_after(source, processor, pass), processor, pass);
            }
        }
    }
}
