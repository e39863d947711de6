; Narrow stores that cover a dword become one, whatever their order.
; RUN: wavelift compile %s --mcpu gfx900 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx900 --verify --arg 'u16[2]=0' --arg u32=0x10007 --arg u32=9 --print 0 | FileCheck %s --check-prefix=RAN
; RUN: wavelift run %s --mcpu gfx700 --verify --arg 'u16[2]=0' --arg u32=0x10007 --arg u32=9 --print 0 | FileCheck %s --check-prefix=RAN

; CHECK-NOT: store_short
; CHECK:     global_store_dword v
; RAN: arg0[0] = 7 9
define amdgpu_kernel void @halves(ptr addrspace(1) %out, i32 %a, i32 %b) {
  %low = trunc i32 %a to i16
  %high = trunc i32 %b to i16
  %second = getelementptr i16, ptr addrspace(1) %out, i32 1
  store i16 %high, ptr addrspace(1) %second
  store i16 %low, ptr addrspace(1) %out, align 4
  ret void
}
