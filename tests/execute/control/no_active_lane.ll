; Scalar instructions ignore EXEC, so a region that no lane enters must be jumped over, however short it is.

; The load would fault.
; RUN: wavelift run %s --mcpu gfx803 --verify --kernel load --grid 8 --arg u32[8] --arg u64=16 --print 0 \
; RUN:   | FileCheck %s --check-prefix=LOAD
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel load --grid 8 --arg u32[8] --arg u64=16 --print 0 \
; RUN:   | FileCheck %s --check-prefix=LOAD
; RUN: wavelift run %s --mcpu gfx1100 --verify --kernel load --grid 8 --arg u32[8] --arg u64=16 --print 0 \
; RUN:   | FileCheck %s --check-prefix=LOAD
; LOAD: arg0[0] = 7 7 7 7 7 7 7 7{{$}}
define amdgpu_kernel void @load(ptr addrspace(1) %out, i64 %address) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %enters = icmp ugt i32 %id, 100
  br i1 %enters, label %then, label %join
then:
  %wild = inttoptr i64 %address to ptr addrspace(4)
  %loaded = load i32, ptr addrspace(4) %wild
  br label %join
join:
  %result = phi i32 [ 7, %entry ], [ %loaded, %then ]
  %out.to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %out.to
  ret void
}

; The index is uniform but computed on the vector unit, so with no lane active it would be noise.
; RUN: wavelift run %s --mcpu gfx803 --verify --kernel index --grid 8 --arg u32[8] --arg u32[]=5,6 --arg f32=1 \
; RUN:   --print 0 | FileCheck %s --check-prefix=INDEX
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel index --grid 8 --arg u32[8] --arg u32[]=5,6 --arg f32=1 \
; RUN:   --print 0 | FileCheck %s --check-prefix=INDEX
; RUN: wavelift run %s --mcpu gfx1100 --verify --kernel index --grid 8 --arg u32[8] --arg u32[]=5,6 --arg f32=1 \
; RUN:   --print 0 | FileCheck %s --check-prefix=INDEX
; INDEX: arg0[0] = 7 7 7 7 7 7 7 7{{$}}
define amdgpu_kernel void @index(ptr addrspace(1) %out, ptr addrspace(4) %table, float %place) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %enters = icmp ugt i32 %id, 100
  br i1 %enters, label %then, label %join
then:
  %index = fptoui float %place to i32
  %at = getelementptr i32, ptr addrspace(4) %table, i32 %index
  %loaded = load i32, ptr addrspace(4) %at
  br label %join
join:
  %result = phi i32 [ 7, %entry ], [ %loaded, %then ]
  %out.to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %out.to
  ret void
}

; The loop would never end.
; RUN: wavelift run %s --mcpu gfx803 --verify --kernel spin --grid 8 --max-steps 1000 --arg u32[8] --arg u32=1 \
; RUN:   --print 0 | FileCheck %s --check-prefix=SPIN
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel spin --grid 8 --max-steps 1000 --arg u32[8] --arg u32=1 \
; RUN:   --print 0 | FileCheck %s --check-prefix=SPIN
; RUN: wavelift run %s --mcpu gfx1100 --verify --kernel spin --grid 8 --max-steps 1000 --arg u32[8] --arg u32=1 \
; RUN:   --print 0 | FileCheck %s --check-prefix=SPIN
; SPIN: arg0[0] = 7 7 7 7 7 7 7 7{{$}}
define amdgpu_kernel void @spin(ptr addrspace(1) %out, i32 %odd) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %enters = icmp ugt i32 %id, 100
  br i1 %enters, label %loop, label %join
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 2
  %stays = icmp ne i32 %next, %odd
  br i1 %stays, label %loop, label %join
join:
  %result = phi i32 [ 7, %entry ], [ %i, %loop ]
  %out.to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %out.to
  ret void
}

; The trap would stop the wave.
; RUN: wavelift run %s --mcpu gfx803 --verify --kernel trap --grid 8 --arg u32[8] --print 0 \
; RUN:   | FileCheck %s --check-prefix=TRAP
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel trap --grid 8 --arg u32[8] --print 0 \
; RUN:   | FileCheck %s --check-prefix=TRAP
; RUN: wavelift run %s --mcpu gfx1100 --verify --kernel trap --grid 8 --arg u32[8] --print 0 \
; RUN:   | FileCheck %s --check-prefix=TRAP
; TRAP: arg0[0] = 0 1 2 3 4 5 6 7{{$}}
define amdgpu_kernel void @trap(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %enters = icmp ugt i32 %id, 100
  br i1 %enters, label %then, label %join
then:
  call void @llvm.trap()
  unreachable
join:
  %out.to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %id, ptr addrspace(1) %out.to
  ret void
}
