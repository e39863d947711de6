; Only the inputs that the code reads are enabled, whatever the attributes say, and they arrive in a fixed order.
; RUN: wavelift compile %s --mcpu gfx900 --emit obj | wavelift inspect - --descriptors | FileCheck %s --implicit-check-not=input

; CHECK-LABEL: nothing:
; CHECK:      user-sgprs 0
; CHECK-NEXT: input v0 WorkItemIdX
define amdgpu_kernel void @nothing(i32) { ret void }

; CHECK-LABEL: ids:
; CHECK:      user-sgprs 0
; CHECK-NEXT: input s0 WorkGroupIdZ
; CHECK-NEXT: input v0 WorkItemIdX
; CHECK-NEXT: input v1 WorkItemIdY
define amdgpu_kernel void @ids() "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" {
  %group = call i32 @llvm.amdgcn.workgroup.id.z()
  %item = call i32 @llvm.amdgcn.workitem.id.y()
  %sum = add i32 %group, %item
  store volatile i32 %sum, ptr addrspace(3) null
  ret void
}

; CHECK-LABEL: everything:
; CHECK:      user-sgprs 14
; CHECK-NEXT: input s[0:3] ScratchDescriptor
; CHECK-NEXT: input s[4:5] DispatchPtr
; CHECK-NEXT: input s[6:7] QueuePtr
; CHECK-NEXT: input s[8:9] KernargPtr
; CHECK-NEXT: input s[10:11] DispatchId
; CHECK-NEXT: input s[12:13] FlatScratchInit
; CHECK-NEXT: input s14 WorkGroupIdX
; CHECK-NEXT: input s15 WorkGroupIdY
; CHECK-NEXT: input s16 ScratchWaveOffset
; CHECK-NEXT: input v0 WorkItemIdX
define amdgpu_kernel void @everything(ptr addrspace(1) %out) {
  %private = alloca i32, addrspace(5)
  %dispatch = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  %queue = call ptr addrspace(4) @llvm.amdgcn.queue.ptr()
  %id = call i64 @llvm.amdgcn.dispatch.id()
  %x = call i32 @llvm.amdgcn.workgroup.id.x()
  %y = call i32 @llvm.amdgcn.workgroup.id.y()
  store volatile ptr addrspace(4) %dispatch, ptr addrspace(1) %out
  store volatile ptr addrspace(4) %queue, ptr addrspace(1) %out
  store volatile i64 %id, ptr addrspace(1) %out
  store volatile i32 %x, ptr addrspace(5) %private
  %flat = addrspacecast ptr addrspace(5) %private to ptr
  store volatile ptr %flat, ptr addrspace(1) %out
  %again = load volatile ptr, ptr addrspace(1) %out
  store volatile i32 %y, ptr %again
  ret void
}
