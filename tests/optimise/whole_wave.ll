; Inactive lanes repeat arithmetic only as far back as a block parameter, so a loop around it keeps its shape.
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel in_body --grid 64 --arg 'u32[4]' --arg u32=4 --print 0 | FileCheck %s --check-prefix BODY
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel after_loop --grid 64 --arg 'u32[8]' --arg u32=7 --print 0 | FileCheck %s --check-prefix AFTER

; Lane 20 gives 100 + 20 * i.
; BODY: arg0[0] = 0 120 140 160
define amdgpu_kernel void @in_body(ptr addrspace(1) %out, i32 %n) {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %on = icmp ult i32 %t, 4
  br i1 %on, label %h, label %e
h:
  %i = phi i32 [1, %entry], [%i1, %b]
  %lo = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %lane = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %lo)
  %x = mul i32 %lane, %i
  %c = icmp slt i32 %i, %n
  br i1 %c, label %b, label %e
b:
  %s = call i32 @llvm.amdgcn.set.inactive.i32(i32 %t, i32 100)
  %y = add i32 %s, %x
  %r = call i32 @llvm.amdgcn.readlane.i32(i32 %y, i32 20)
  %w = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %r)
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 %w, ptr addrspace(1) %p
  %i1 = add i32 %i, 1
  br label %h
e:
  ret void
}

; AFTER: arg0[0] = 220 0 0 0
define amdgpu_kernel void @after_loop(ptr addrspace(1) %out, i32 %n) {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %lo = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %lane = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %lo)
  %on = icmp ult i32 %t, 4
  br i1 %on, label %h, label %e
h:
  %i = phi i32 [1, %entry], [%i1, %h]
  %x = mul i32 %lane, %i
  %q = getelementptr i32, ptr addrspace(1) %out, i32 %i
  %v = load i32, ptr addrspace(1) %q
  store i32 %v, ptr addrspace(1) %out
  %i1 = add i32 %i, 1
  %c = icmp slt i32 %i1, %n
  br i1 %c, label %h, label %b
b:
  %s = call i32 @llvm.amdgcn.set.inactive.i32(i32 %t, i32 100)
  %y = add i32 %s, %x
  %r = call i32 @llvm.amdgcn.readlane.i32(i32 %y, i32 20)
  %w = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %r)
  store i32 %w, ptr addrspace(1) %out
  br label %e
e:
  ret void
}
