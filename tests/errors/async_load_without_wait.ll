; The compiler adds no wait for an asynchronous load into LDS, and the emulator faults without one.

target triple = "amdgcn-amd-amdhsa"

@tile = addrspace(3) global [64 x i32] poison, align 4

; RUN: not wavelift run %s --mcpu gfx950 --kernel no_wait --grid 64 --arg u32[64] 2>&1 | FileCheck %s --check-prefix=NO-WAIT
; NO-WAIT: access to LDS byte 0 without waiting for the load into it
define amdgpu_kernel void @no_wait(ptr addrspace(1) %data) {
  call void @llvm.amdgcn.global.load.async.lds(ptr addrspace(1) %data, ptr addrspace(3) @tile, i32 4, i32 0, i32 0)
  %value = load i32, ptr addrspace(3) @tile
  store i32 %value, ptr addrspace(1) %data
  ret void
}
