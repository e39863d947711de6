; The emulator faults on each of these unless the waits and registers are right.

; Scalar loads return in any order, so using the first of two needs a wait for both.
; RUN: wavelift run %s --mcpu gfx600 --verify --kernel order --grid 1 --arg u32[2] --arg u32[]=5 --arg u32[]=9 \
; RUN:   --print 0 | FileCheck %s --check-prefix=ORDER
; RUN: wavelift run %s --mcpu gfx803 --verify --kernel order --grid 1 --arg u32[2] --arg u32[]=5 --arg u32[]=9 \
; RUN:   --print 0 | FileCheck %s --check-prefix=ORDER
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel order --grid 1 --arg u32[2] --arg u32[]=5 --arg u32[]=9 \
; RUN:   --print 0 | FileCheck %s --check-prefix=ORDER
; RUN: wavelift run %s --mcpu gfx1201 --mattr=+wavefrontsize64 --verify --kernel order --grid 1 --arg u32[2] --arg u32[]=5 --arg u32[]=9 \
; RUN:   --print 0 | FileCheck %s --check-prefix=ORDER
; ORDER: arg0[0] = 5 9{{$}}
define amdgpu_kernel void @order(ptr addrspace(1) %out, ptr addrspace(4) %p, ptr addrspace(4) %q) {
  %first = load i32, ptr addrspace(4) %p
  %second = load i32, ptr addrspace(4) %q
  store volatile i32 %first, ptr addrspace(1) %out
  %next = getelementptr i32, ptr addrspace(1) %out, i32 1
  store volatile i32 %second, ptr addrspace(1) %next
  ret void
}

; With an index of 0, the store goes through another pointer to what the loads before and after it read.
; RUN: wavelift run %s --mcpu gfx600 --verify --kernel alias --grid 1 --arg u32[]=5,0,0 --arg u32=0 --print 0 \
; RUN:   | FileCheck %s --check-prefix=ALIAS
; RUN: wavelift run %s --mcpu gfx803 --verify --kernel alias --grid 1 --arg u32[]=5,0,0 --arg u32=0 --print 0 \
; RUN:   | FileCheck %s --check-prefix=ALIAS
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel alias --grid 1 --arg u32[]=5,0,0 --arg u32=0 --print 0 \
; RUN:   | FileCheck %s --check-prefix=ALIAS
; RUN: wavelift run %s --mcpu gfx1201 --mattr=+wavefrontsize64 --verify --kernel alias --grid 1 --arg u32[]=5,0,0 --arg u32=0 --print 0 \
; RUN:   | FileCheck %s --check-prefix=ALIAS
; ALIAS: arg0[0] = 77 5 77{{$}}
define amdgpu_kernel void @alias(ptr addrspace(1) %p, i32 %index) {
  %before = load i32, ptr addrspace(1) %p
  %q = getelementptr i32, ptr addrspace(1) %p, i32 %index
  store i32 77, ptr addrspace(1) %q
  %after = load i32, ptr addrspace(1) %p
  %second = getelementptr i32, ptr addrspace(1) %p, i32 1
  %third = getelementptr i32, ptr addrspace(1) %p, i32 2
  store i32 %before, ptr addrspace(1) %second
  store i32 %after, ptr addrspace(1) %third
  ret void
}

; The store reaches the load only by way of the back edge.
; RUN: wavelift run %s --mcpu gfx600 --verify --kernel carried --grid 1 --arg u32[]=1 --arg u32=4 --print 0 \
; RUN:   | FileCheck %s --check-prefix=CARRIED
; RUN: wavelift run %s --mcpu gfx803 --verify --kernel carried --grid 1 --arg u32[]=1 --arg u32=4 --print 0 \
; RUN:   | FileCheck %s --check-prefix=CARRIED
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel carried --grid 1 --arg u32[]=1 --arg u32=4 --print 0 \
; RUN:   | FileCheck %s --check-prefix=CARRIED
; RUN: wavelift run %s --mcpu gfx1201 --mattr=+wavefrontsize64 --verify --kernel carried --grid 1 --arg u32[]=1 --arg u32=4 --print 0 \
; RUN:   | FileCheck %s --check-prefix=CARRIED
; CARRIED: arg0[0] = 81{{$}}
define amdgpu_kernel void @carried(ptr addrspace(1) %p, i32 %rounds) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %old = load i32, ptr addrspace(1) %p
  %new = mul i32 %old, 3
  store i32 %new, ptr addrspace(1) %p
  %next = add i32 %i, 1
  %stays = icmp ult i32 %i, %rounds
  br i1 %stays, label %loop, label %done
done:
  ret void
}

; With XNACK a load may be replayed, so it must not overwrite its address, although this is the last use of it.
; RUN: wavelift run %s --mcpu gfx801 --verify --kernel replay --grid 1 --arg u32[4] --arg u32[8]=iota --print 0 \
; RUN:   | FileCheck %s --check-prefix=REPLAY
; RUN: wavelift run %s --mcpu gfx803 --verify --kernel replay --grid 1 --arg u32[4] --arg u32[8]=iota --print 0 \
; RUN:   | FileCheck %s --check-prefix=REPLAY
; RUN: wavelift run %s --mcpu gfx900:xnack+ --verify --kernel replay --grid 1 --arg u32[4] --arg u32[8]=iota \
; RUN:   --print 0 | FileCheck %s --check-prefix=REPLAY
; RUN: wavelift run %s --mcpu gfx1201 --mattr=+wavefrontsize64:xnack+ --verify --kernel replay --grid 1 --arg u32[4] --arg u32[8]=iota \
; RUN:   --print 0 | FileCheck %s --check-prefix=REPLAY
; REPLAY: arg0[0] = 1 2 3 4{{$}}
define amdgpu_kernel void @replay(ptr addrspace(1) %out, ptr addrspace(4) %p) {
  %at = getelementptr i32, ptr addrspace(4) %p, i32 1
  %four = load <4 x i32>, ptr addrspace(4) %at, align 4
  store <4 x i32> %four, ptr addrspace(1) %out
  ret void
}

; On gfx6 a pending scalar load spoils VCCZ, which a branch on a uniform float comparison may read.
; RUN: wavelift run %s --mcpu gfx600 --verify --kernel branch --grid 1 --arg u32[1] --arg u32[]=5 --arg f32=2 \
; RUN:   --print 0 | FileCheck %s --check-prefix=BRANCH
; RUN: wavelift run %s --mcpu gfx803 --verify --kernel branch --grid 1 --arg u32[1] --arg u32[]=5 --arg f32=2 \
; RUN:   --print 0 | FileCheck %s --check-prefix=BRANCH
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel branch --grid 1 --arg u32[1] --arg u32[]=5 --arg f32=2 \
; RUN:   --print 0 | FileCheck %s --check-prefix=BRANCH
; RUN: wavelift run %s --mcpu gfx1201 --mattr=+wavefrontsize64 --verify --kernel branch --grid 1 --arg u32[1] --arg u32[]=5 --arg f32=2 \
; RUN:   --print 0 | FileCheck %s --check-prefix=BRANCH
; BRANCH: arg0[0] = 6{{$}}
define amdgpu_kernel void @branch(ptr addrspace(1) %out, ptr addrspace(4) %p, float %x) {
entry:
  %loaded = load i32, ptr addrspace(4) %p
  %large = fcmp ogt float %x, 1.0
  br i1 %large, label %then, label %done
then:
  %more = add i32 %loaded, 1
  store i32 %more, ptr addrspace(1) %out
  br label %done
done:
  ret void
}
