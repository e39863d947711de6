; A uniform choice between two stack addresses, one beyond 4095. Making either must leave the comparison's SCC alone.
; RUN: wavelift run %s --mcpu gfx803 --verify --grid 4 --arg u32[4] --arg u32=0 --print 0 \
; RUN:   | FileCheck %s --check-prefix=FAR
; RUN: wavelift run %s --mcpu gfx900 --verify --grid 4 --arg u32[4] --arg u32=0 --print 0 \
; RUN:   | FileCheck %s --check-prefix=FAR
; RUN: wavelift run %s --mcpu gfx1030 --verify --grid 4 --arg u32[4] --arg u32=0 --print 0 \
; RUN:   | FileCheck %s --check-prefix=FAR
; FAR: arg0[0] = 200 201 202 203{{$}}
; RUN: wavelift run %s --mcpu gfx803 --verify --grid 4 --arg u32[4] --arg u32=1 --print 0 \
; RUN:   | FileCheck %s --check-prefix=NEAR
; RUN: wavelift run %s --mcpu gfx900 --verify --grid 4 --arg u32[4] --arg u32=1 --print 0 \
; RUN:   | FileCheck %s --check-prefix=NEAR
; RUN: wavelift run %s --mcpu gfx1030 --verify --grid 4 --arg u32[4] --arg u32=1 --print 0 \
; RUN:   | FileCheck %s --check-prefix=NEAR
; NEAR: arg0[0] = 100 101 102 103{{$}}
define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %which) "amdgpu-num-sgpr"="24" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %first = alloca [1100 x i32], addrspace(5)
  %second = alloca [1100 x i32], addrspace(5)
  %near = getelementptr i32, ptr addrspace(5) %first, i32 3
  %far = getelementptr i32, ptr addrspace(5) %second, i32 1099
  %a = add i32 %id, 100
  %b = add i32 %id, 200
  store volatile i32 %a, ptr addrspace(5) %near
  store volatile i32 %b, ptr addrspace(5) %far
  %is.near = icmp eq i32 %which, 1
  %chosen = select i1 %is.near, ptr addrspace(5) %near, ptr addrspace(5) %far
  %result = load volatile i32, ptr addrspace(5) %chosen
  %out.to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %out.to
  ret void
}
