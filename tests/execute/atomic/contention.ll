; Two waves update the same cells, so no update may be lost, and each lane gets an old value of its own.
; RUN: wavelift run %s --mcpu gfx803 --verify --grid 96 --block 96 --arg u8[4]=1,2,3,4 --arg f32[1] --arg f16[2] \
; RUN:   --arg u16[2] --arg u32[2] --arg u8[96] --print 0 --print 1 --print 2 --print 3 --print 4 --print 5 \
; RUN:   | FileCheck %s
; RUN: wavelift run %s --mcpu gfx900 --verify --grid 96 --block 96 --arg u8[4]=1,2,3,4 --arg f32[1] --arg f16[2] \
; RUN:   --arg u16[2] --arg u32[2] --arg u8[96] --print 0 --print 1 --print 2 --print 3 --print 4 --print 5 \
; RUN:   | FileCheck %s
; RUN: wavelift run %s --mcpu gfx1201 --verify --grid 96 --block 96 --arg u8[4]=1,2,3,4 --arg f32[1] --arg f16[2] \
; RUN:   --arg u16[2] --arg u32[2] --arg u8[96] --print 0 --print 1 --print 2 --print 3 --print 4 --print 5 \
; RUN:   | FileCheck %s
; CHECK: arg0[0] = 1 98 3 4{{$}}
; CHECK: arg1[0] = 4560.0{{$}}
; CHECK: arg2[0] = 96.0 -48.0{{$}}
; CHECK: arg3[0] = 0 17088{{$}}
; CHECK: arg4[0] = 1 1000{{$}}
; CHECK: arg5[0] = 1 1 1 1 1 1 1 1{{$}}
; CHECK: arg5[88] = 1 1 1 1 1 1 1 1{{$}}
define amdgpu_kernel void @k(ptr addrspace(1) %bytes, ptr addrspace(1) %float, ptr addrspace(1) %halves,
                             ptr addrspace(1) %bfloats, ptr addrspace(1) %race, ptr addrspace(1) %tickets) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %byte.at = getelementptr i8, ptr addrspace(1) %bytes, i32 1
  %ticket = atomicrmw add ptr addrspace(1) %byte.at, i8 1 syncscope("agent") seq_cst
  %index = sub i8 %ticket, 2
  %ticket.at = getelementptr i8, ptr addrspace(1) %tickets, i8 %index
  store i8 1, ptr addrspace(1) %ticket.at
  %number = uitofp i32 %id to float
  %1 = atomicrmw fadd ptr addrspace(1) %float, float %number syncscope("workgroup") acq_rel
  %2 = atomicrmw fadd ptr addrspace(1) %halves, <2 x half> <half 1.0, half -0.5> monotonic
  %bfloat.at = getelementptr bfloat, ptr addrspace(1) %bfloats, i32 1
  %3 = atomicrmw fadd ptr addrspace(1) %bfloat.at, bfloat 1.0 monotonic
  ; One lane wins, and the winners are counted.
  %flag.at = getelementptr i32, ptr addrspace(1) %race, i32 1
  %pair = cmpxchg ptr addrspace(1) %flag.at, i16 0, i16 1000 acq_rel acquire
  %won = extractvalue { i16, i1 } %pair, 1
  %count = zext i1 %won to i32
  %4 = atomicrmw add ptr addrspace(1) %race, i32 %count monotonic
  ret void
}
