; Arguments in SGPRs, in VGPRs and on the stack, a copy that the callee changes, and a result in memory.
; RUN: wavelift run %s --mcpu gfx600 --verify --grid 8 --arg 'u32[8]' --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx803 --verify --grid 8 --arg 'u32[8]' --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx900 --verify --grid 8 --arg 'u32[8]' --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx1100 --mattr=+wavefrontsize64 --verify --grid 8 --arg 'u32[8]' --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx942 --verify --grid 8 --arg 'u32[8]' --print 0 | FileCheck %s

; 1000 - 3 + 2 + 5 * lane + 40 + 7
; CHECK: arg0[0] = 1046 1051 1056 1061 1066 1071 1076 1081
define internal <40 x i32> @gather(i32 inreg %base, i8 signext %small, <2 x half> %halves, <32 x i32> %many, i1 %adds,
                                   ptr addrspace(5) byval(i32) %copy) noinline {
  %wide = sext i8 %small to i32
  %half = extractelement <2 x half> %halves, i32 1
  %whole = fptosi half %half to i32
  %last = extractelement <32 x i32> %many, i32 31
  %copied = load i32, ptr addrspace(5) %copy
  store volatile i32 0, ptr addrspace(5) %copy
  %extra = select i1 %adds, i32 %copied, i32 0
  %a = add i32 %base, %wide
  %b = add i32 %a, %whole
  %c = add i32 %b, %last
  %d = add i32 %c, %extra
  %result = insertelement <40 x i32> zeroinitializer, i32 %d, i32 39
  ret <40 x i32> %result
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %original = alloca i32, addrspace(5)
  store i32 40, ptr addrspace(5) %original
  %scaled = mul i32 %lane, 5
  %many = insertelement <32 x i32> zeroinitializer, i32 %scaled, i32 31
  %all = call <40 x i32> @gather(i32 inreg 1000, i8 signext -3, <2 x half> <half 1.0, half 2.0>, <32 x i32> %many, i1 true,
                                 ptr addrspace(5) byval(i32) %original)
  %sum = extractelement <40 x i32> %all, i32 39
  %kept = load volatile i32, ptr addrspace(5) %original
  %seven = sub i32 %kept, 33
  %result = add i32 %sum, %seven
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %at
  ret void
}
