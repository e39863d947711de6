; What `set.inactive` gives the active lanes is computed in those alone. Three lanes vote, and not the whole wave.
;
; RUN: wavelift run %s --verify --mcpu gfx900 --grid 3 --arg u32[3] --print 0 | FileCheck %s
; RUN: wavelift run %s --verify --mcpu gfx1100 --grid 3 --arg u32[3] --print 0 | FileCheck %s
; CHECK: arg0[0] = 7 7 100{{$}}

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @test(ptr addrspace(1) %out) {
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %votes = call i64 @llvm.amdgcn.ballot.i64(i1 true)
  %low = trunc i64 %votes to i32
  %everywhere = call i32 @llvm.amdgcn.set.inactive.i32(i32 %low, i32 100)
  ; Each lane reads the next one.
  %next = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %everywhere, i32 u0x101, i32 15, i32 15, i1 false)
  %result = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %next)
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %item
  store i32 %result, ptr addrspace(1) %at
  ret void
}
