; A flat atomic of 8 bytes does not work on the stack, so lanes that point there take another path, as in llc's code.
; RUN: wavelift run %s --mcpu gfx803 --verify --grid 4 --arg u64[4]=0xffffffff --arg u64[4] --print 0 --print 1 \
; RUN:   | FileCheck %s
; RUN: wavelift run %s --mcpu gfx900 --verify --grid 4 --arg u64[4]=0xffffffff --arg u64[4] --print 0 --print 1 \
; RUN:   | FileCheck %s
; RUN: wavelift run %s --mcpu gfx1030 --verify --grid 4 --arg u64[4]=0xffffffff --arg u64[4] --print 0 --print 1 \
; RUN:   | FileCheck %s
; CHECK: arg0[0] = 4294967296 4294967295 4294967296 4294967295{{$}}
; CHECK: arg1[0] = 8589934591 17179869183 8589934591 17179869183{{$}}
; RUN: wavelift compile %s --mcpu gfx900 | FileCheck %s --check-prefix=ASM
; ASM-DAG: flat_atomic_add_x2
; ASM-DAG: exec
define amdgpu_kernel void @k(ptr addrspace(1) %cells, ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = alloca i64, addrspace(5)
  store i64 u0x1ffffffff, ptr addrspace(5) %own
  %cell = getelementptr i64, ptr addrspace(1) %cells, i32 %id
  %global = addrspacecast ptr addrspace(1) %cell to ptr
  %stack = addrspacecast ptr addrspace(5) %own to ptr
  %odd = trunc i32 %id to i1
  %p = select i1 %odd, ptr %stack, ptr %global
  %old = atomicrmw add ptr %p, i64 1 monotonic
  %new = load i64, ptr %p
  %sum = add i64 %old, %new
  %out.to = getelementptr i64, ptr addrspace(1) %out, i32 %id
  store i64 %sum, ptr addrspace(1) %out.to
  ret void
}
