; A byval argument is a copy that the callee may change, and an sret one is where it puts its result.

%triple = type { i8, i32, [3 x i16] }

define internal void @bump(ptr addrspace(5) sret(%triple) %result, ptr addrspace(5) byval(%triple) %copy,
    i32 %index) noinline {
  %at = getelementptr %triple, ptr addrspace(5) %copy, i32 0, i32 2, i32 %index
  %old = load i16, ptr addrspace(5) %at
  %new = add i16 %old, 100
  store i16 %new, ptr addrspace(5) %at
  %whole = load %triple, ptr addrspace(5) %copy
  store %triple %whole, ptr addrspace(5) %result
  ret void
}

define internal i32 @digits(ptr addrspace(5) byval(%triple) %t) {
  %at = getelementptr %triple, ptr addrspace(5) %t, i32 0, i32 2
  %shorts = load <3 x i16>, ptr addrspace(5) %at, align 4
  %wide = zext <3 x i16> %shorts to <3 x i32>
  %placed = mul <3 x i32> %wide, <i32 1000000, i32 1000, i32 1>
  %sum = call i32 @llvm.vector.reduce.add.v3i32(<3 x i32> %placed)
  ret i32 %sum
}

; The second call has one object as both its result and its argument.
; RUN: wavelift run %s --mcpu gfx803 --verify --grid 8 --arg u32[16] --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx900 --verify --grid 8 --arg u32[16] --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx1150 --verify --grid 8 --arg u32[16] --print 0 | FileCheck %s
; CHECK: arg0[0] = 1002003 1002003 1002003 1002003 1002003 1002003 1002003 1002003{{$}}
; CHECK: arg0[8] = 201002003 1202003 1002203 201002003 1202003 1002203 201002003 1202003{{$}}
define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %original = alloca %triple, addrspace(5)
  %changed = alloca %triple, addrspace(5)
  store %triple { i8 9, i32 8, [3 x i16] [i16 1, i16 2, i16 3] }, ptr addrspace(5) %original
  %index = urem i32 %id, 3
  call void @bump(ptr addrspace(5) sret(%triple) %changed, ptr addrspace(5) byval(%triple) %original, i32 %index)
  call void @bump(ptr addrspace(5) sret(%triple) %changed, ptr addrspace(5) byval(%triple) %changed, i32 %index)
  %a = call i32 @digits(ptr addrspace(5) byval(%triple) %original)
  %b = call i32 @digits(ptr addrspace(5) byval(%triple) %changed)
  %row0 = getelementptr [8 x i32], ptr addrspace(1) %out, i32 0, i32 %id
  store i32 %a, ptr addrspace(1) %row0
  %row1 = getelementptr [8 x i32], ptr addrspace(1) %out, i32 1, i32 %id
  store i32 %b, ptr addrspace(1) %row1
  ret void
}
