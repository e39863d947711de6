; Instructions that do more, or other, than AMD's manuals say.

; s_bfe writes SCC, so it may not come between a comparison and its select. The field is not zero and the test is false.
; RUN: wavelift run %s --mcpu gfx803 --verify --kernel field --grid 1 --arg u32[1] --arg u32=0x1234 --arg u32=5 \
; RUN:   --print 0 | FileCheck %s --check-prefix=FIELD
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel field --grid 1 --arg u32[1] --arg u32=0x1234 --arg u32=5 \
; RUN:   --print 0 | FileCheck %s --check-prefix=FIELD
; RUN: wavelift run %s --mcpu gfx1100 --verify --kernel field --grid 1 --arg u32[1] --arg u32=0x1234 --arg u32=5 \
; RUN:   --print 0 | FileCheck %s --check-prefix=FIELD
; FIELD: arg0[0] = 35{{$}}
define amdgpu_kernel void @field(ptr addrspace(1) %out, i32 %x, i32 %y) {
  %is.zero = icmp eq i32 %y, 0
  %shifted = lshr i32 %x, 4
  %field = and i32 %shifted, 255
  %result = select i1 %is.zero, i32 %y, i32 %field
  store i32 %result, ptr addrspace(1) %out
  ret void
}

; v_bcnt adds its second operand, and v_alignbyte reads two bits of its shift.
; RUN: wavelift run %s --mcpu gfx803 --verify --kernel lanes --grid 8 --arg u32[16] \
; RUN:   --arg u64[8]=0xf000000f00000101,0,0xffffffffffffffff --print 0 | FileCheck %s --check-prefix=LANES
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel lanes --grid 8 --arg u32[16] \
; RUN:   --arg u64[8]=0xf000000f00000101,0,0xffffffffffffffff --print 0 | FileCheck %s --check-prefix=LANES
; RUN: wavelift run %s --mcpu gfx1100 --verify --kernel lanes --grid 8 --arg u32[16] \
; RUN:   --arg u64[8]=0xf000000f00000101,0,0xffffffffffffffff --print 0 | FileCheck %s --check-prefix=LANES
; LANES: arg0[0] = 10 1 66 13 4 69 16 7{{$}}
; LANES: arg0[8] = 1144201745 1430532898 1716864051 2003195204 1144201745 1430532898 1716864051 2003195204{{$}}
define amdgpu_kernel void @lanes(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %x.at = getelementptr i64, ptr addrspace(1) %in, i32 %id
  %x = load i64, ptr addrspace(1) %x.at
  %ones = call i64 @llvm.ctpop.i64(i64 %x)
  %count = trunc i64 %ones to i32
  %sum = add i32 %count, %id
  %aligned = call i32 @llvm.amdgcn.alignbyte(i32 u0x88776655, i32 u0x44332211, i32 %id)
  %row0 = getelementptr [8 x i32], ptr addrspace(1) %out, i32 0, i32 %id
  store i32 %sum, ptr addrspace(1) %row0
  %row1 = getelementptr [8 x i32], ptr addrspace(1) %out, i32 1, i32 %id
  store i32 %aligned, ptr addrspace(1) %row1
  ret void
}
