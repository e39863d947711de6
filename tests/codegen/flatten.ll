; Short choices become selects, unless an arm could fault.
; RUN: wavelift compile %s --mcpu gfx900 --verify | FileCheck %s

; CHECK-LABEL: {{^}}short_switch:
; CHECK-NOT: {{exec|branch}}
; CHECK-COUNT-2: v_cndmask_b32
; CHECK-NOT: {{exec|branch}}
; CHECK: s_endpgm
define amdgpu_kernel void @short_switch(ptr addrspace(1) %out, i32 %x) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  switch i32 %id, label %never [ i32 0, label %join  i32 1, label %shift  i32 2, label %flip ]
shift:
  %shifted = shl i32 %x, %id
  br label %join
flip:
  %flipped = xor i32 %x, %id
  br label %join
never:
  unreachable
join:
  %result = phi i32 [ %id, %entry ], [ %shifted, %shift ], [ %flipped, %flip ]
  store i32 %result, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: {{^}}guarded_load:
; CHECK: s_cbranch_execz
; CHECK: global_load_dword
define amdgpu_kernel void @guarded_load(ptr addrspace(1) %data, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %data, i32 %id
  %is.inside = icmp ult i32 %id, %n
  br i1 %is.inside, label %read, label %join
read:
  %loaded = load i32, ptr addrspace(1) %at
  br label %join
join:
  %result = phi i32 [ 0, %entry ], [ %loaded, %read ]
  store i32 %result, ptr addrspace(1) %data
  ret void
}
