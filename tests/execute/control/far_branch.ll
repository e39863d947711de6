; A loop of over 128 KiB, beyond the reach of one branch: the first wave goes back over it, and the second skips it.
; RUN: wavelift run %s --mcpu gfx803 --verify --inline all --grid 72 --block 72 --arg u32[72] --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx900 --verify --inline all --grid 72 --block 72 --arg u32[72] --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx1030 --verify --inline all --grid 72 --block 72 --arg u32[72] --print 0 | FileCheck %s
; CHECK: arg0[0] = 0 3622075820 2 3380957936 4 2072128659 6 547968658{{$}}
; CHECK: arg0[64] = 64 65 66 67 68 69 70 71{{$}}
; RUN: wavelift compile %s --mcpu gfx900 --inline all --emit obj | wavelift inspect - --disassembly \
; RUN:   | FileCheck %s --check-prefix=SIZE
; SIZE: s_endpgm ; {{[2-9][0-9a-f]{4}:}}
define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %bits = and i32 %id, -7
  %enters = icmp eq i32 %bits, 1
  br i1 %enters, label %loop, label %done
loop:
  %x = phi i32 [ %id, %entry ], [ %mixed, %loop ]
  %again = phi i1 [ true, %entry ], [ false, %loop ]
  %mixed = call i32 @times4096(i32 %x)
  br i1 %again, label %loop, label %done
done:
  %result = phi i32 [ %id, %entry ], [ %mixed, %loop ]
  %out.to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %out.to
  ret void
}

; Five instructions of 8 bytes.
define internal i32 @mix(i32 %x) {
  %a = add i32 %x, u0x12345678
  %b = xor i32 %a, u0x5bd1e995
  %c = call i32 @llvm.fshl.i32(i32 %b, i32 %b, i32 5)
  %d = add i32 %c, u0x0badf00d
  %e = xor i32 %d, u0x7f4a7c15
  ret i32 %e
}

define internal i32 @times8(i32 %0) {
  %2 = call i32 @mix(i32 %0)
  %3 = call i32 @mix(i32 %2)
  %4 = call i32 @mix(i32 %3)
  %5 = call i32 @mix(i32 %4)
  %6 = call i32 @mix(i32 %5)
  %7 = call i32 @mix(i32 %6)
  %8 = call i32 @mix(i32 %7)
  %9 = call i32 @mix(i32 %8)
  ret i32 %9
}

define internal i32 @times64(i32 %0) {
  %2 = call i32 @times8(i32 %0)
  %3 = call i32 @times8(i32 %2)
  %4 = call i32 @times8(i32 %3)
  %5 = call i32 @times8(i32 %4)
  %6 = call i32 @times8(i32 %5)
  %7 = call i32 @times8(i32 %6)
  %8 = call i32 @times8(i32 %7)
  %9 = call i32 @times8(i32 %8)
  ret i32 %9
}

define internal i32 @times512(i32 %0) {
  %2 = call i32 @times64(i32 %0)
  %3 = call i32 @times64(i32 %2)
  %4 = call i32 @times64(i32 %3)
  %5 = call i32 @times64(i32 %4)
  %6 = call i32 @times64(i32 %5)
  %7 = call i32 @times64(i32 %6)
  %8 = call i32 @times64(i32 %7)
  %9 = call i32 @times64(i32 %8)
  ret i32 %9
}

define internal i32 @times4096(i32 %0) {
  %2 = call i32 @times512(i32 %0)
  %3 = call i32 @times512(i32 %2)
  %4 = call i32 @times512(i32 %3)
  %5 = call i32 @times512(i32 %4)
  %6 = call i32 @times512(i32 %5)
  %7 = call i32 @times512(i32 %6)
  %8 = call i32 @times512(i32 %7)
  %9 = call i32 @times512(i32 %8)
  ret i32 %9
}
