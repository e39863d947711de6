; A flat pointer that is computed as an integer can lead to any memory, whichever pointers went into it.
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel offset_first --grid 4 --arg 'u32[4]' --arg 'u32[4]=iota' --print 0 | FileCheck %s --check-prefix SUM
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel into_lds --grid 4 --arg 'u32[4]' --arg 'u32[4]=iota' --print 0 | FileCheck %s --check-prefix LDS

@lds = addrspace(3) global [64 x i32] undef

; SUM: arg0[0] = 7 7 2 3
define amdgpu_kernel void @offset_first(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %lp = getelementptr i32, ptr addrspace(3) @lds, i32 %t
  store i32 7, ptr addrspace(3) %lp
  %lf = addrspacecast ptr addrspace(3) %lp to ptr
  %o = shl i32 %t, 2
  %oz = zext i32 %o to i64
  %gi = ptrtoint ptr addrspace(1) %in to i64
  %sum = add i64 %oz, %gi
  %gf = inttoptr i64 %sum to ptr
  %c = icmp ult i32 %t, 2
  %p = select i1 %c, ptr %lf, ptr %gf
  %v = load i32, ptr %p
  %op = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %v, ptr addrspace(1) %op
  ret void
}

; LDS: arg0[0] = 7 7 0 0
define amdgpu_kernel void @into_lds(ptr addrspace(1) %out, ptr %in) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %lp = getelementptr i32, ptr addrspace(3) @lds, i32 %t
  store i32 7, ptr addrspace(3) %lp
  %lf = addrspacecast ptr addrspace(3) %lp to ptr
  %li = ptrtoint ptr %lf to i64
  %gi = ptrtoint ptr %in to i64
  %d = sub i64 %li, %gi
  %c = icmp ult i32 %t, 2
  %o = select i1 %c, i64 %d, i64 0
  %sum = add i64 %gi, %o
  %p = inttoptr i64 %sum to ptr
  %v = load i32, ptr %p
  %op = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %v, ptr addrspace(1) %op
  ret void
}
