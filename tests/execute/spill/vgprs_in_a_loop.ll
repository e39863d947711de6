; More phis than registers, which pass their values round in a cycle, in a loop that lanes leave one by one.
; RUN: wavelift run %s --mcpu gfx803 --verify --grid 3 --arg u32[96]=iota --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx900 --verify --grid 3 --arg u32[96]=iota --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx1201 --mattr=+wavefrontsize64 --verify --grid 3 --arg u32[96]=iota --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx900 --regalloc first-fit --verify --grid 3 --arg u32[96]=iota --print 0 \
; RUN:   | FileCheck %s
; RUN: wavelift run %s --mcpu gfx1201 --mattr=+wavefrontsize64 --regalloc first-fit --verify --grid 3 --arg u32[96]=iota --print 0 \
; RUN:   | FileCheck %s
; CHECK: arg0[0] = 4 7 10 13 16 19 22 25{{$}}
; CHECK: arg0[8] = 28 31 34 37 40 43 46 49{{$}}
; CHECK: arg0[16] = 52 55 58 61 64 67 70 73{{$}}
; CHECK: arg0[24] = 76 79 82 85 88 91 94 1{{$}}
; CHECK: arg0[32] = 310 319 328 337 346 355 364 373{{$}}
; CHECK: arg0[40] = 382 391 400 409 418 427 436 445{{$}}
; CHECK: arg0[48] = 454 463 472 481 490 499 508 517{{$}}
; CHECK: arg0[56] = 526 535 544 553 562 571 292 301{{$}}
; CHECK: arg0[64] = 1822 1849 1876 1903 1930 1957 1984 2011{{$}}
; CHECK: arg0[72] = 2038 2065 2092 2119 2146 2173 2200 2227{{$}}
; CHECK: arg0[80] = 2254 2281 2308 2335 2362 2389 2416 2443{{$}}
; CHECK: arg0[88] = 2470 2497 2524 2551 2578 1741 1768 1795{{$}}
; RUN: wavelift compile %s --mcpu gfx900 | FileCheck %s --check-prefix=ASM
; ASM: .vgpr_spill_count: {{[1-9]}}
define amdgpu_kernel void @k(ptr addrspace(1) %data) "amdgpu-num-vgpr"="24" {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %start.at = getelementptr <32 x i32>, ptr addrspace(1) %data, i32 %id
  %start = load <32 x i32>, ptr addrspace(1) %start.at
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi <32 x i32> [ %start, %entry ], [ %y, %loop ]
  %rotated = shufflevector <32 x i32> %x, <32 x i32> poison,
    <32 x i32> <i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13,
    i32 14, i32 15, i32 16, i32 17, i32 18, i32 19, i32 20, i32 21, i32 22, i32 23, i32 24, i32 25, i32 26,
    i32 27, i32 28, i32 29, i32 30, i32 31, i32 0>
  %tripled = mul <32 x i32> %rotated, splat (i32 3)
  %y = add <32 x i32> %tripled, splat (i32 1)
  %next = add i32 %i, 1
  %stays = icmp ult i32 %i, %id
  br i1 %stays, label %loop, label %done
done:
  store <32 x i32> %y, ptr addrspace(1) %start.at
  ret void
}
