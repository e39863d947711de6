; EXEC and its halves, read by name in the 40 lanes from 8 to 47.
;
; RUN: wavelift run %s --verify --mcpu gfx700 --grid 48 --arg u64[1] --arg u32[2] --print 0 --print 1 | FileCheck %s
; RUN: wavelift run %s --verify --mcpu gfx942 --grid 48 --arg u64[1] --arg u32[2] --print 0 --print 1 | FileCheck %s
; CHECK: arg0[0] = 281474976710400
; CHECK: arg1[0] = 4294967040 65535

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %whole.at, ptr addrspace(1) %low.at) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %plays = icmp uge i32 %lane, 8
  br i1 %plays, label %some, label %done

some:
  %1 = call i64 @llvm.read_register.i64(metadata !0) convergent
  %2 = call i32 @llvm.read_register.i32(metadata !1) convergent
  %3 = call i32 @llvm.read_register.i32(metadata !{!"exec_hi"}) convergent
  %high.at = getelementptr i32, ptr addrspace(1) %low.at, i32 1
  store i64 %1, ptr addrspace(1) %whole.at
  store i32 %2, ptr addrspace(1) %low.at
  store i32 %3, ptr addrspace(1) %high.at
  br label %done

done:
  ret void
}

!0 = !{!"exec"}
!1 = !{!"exec_lo"}
