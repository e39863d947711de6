; For each kind of target, the compiler's assembly gives the compiler's files, and so does the disassembly of those.
; DEFINE: %{flags} =
; DEFINE: %{list} = wavelift inspect - --disassembly
; DEFINE: %{check} = wavelift compile %s %{flags} --emit obj | %{list} > %t.o.s \
; DEFINE:   && wavelift compile %s %{flags} | wavelift compile %{flags} --emit obj | %{list} | diff %t.o.s - \
; DEFINE:   && wavelift compile %t.o.s --emit obj | %{list} | diff %t.o.s - \
; DEFINE:   && wavelift compile %s %{flags} --emit hsaco | %{list} > %t.linked.s \
; DEFINE:   && wavelift compile %t.linked.s --emit hsaco | %{list} | diff %t.linked.s -

; REDEFINE: %{flags} = --mcpu gfx600
; RUN: %{check}
; REDEFINE: %{flags} = --mcpu gfx802 --code-object-version 4
; RUN: %{check}
; REDEFINE: %{flags} = --mcpu gfx906:xnack- --code-object-version 3
; RUN: %{check}
; REDEFINE: %{flags} = --mcpu gfx900 --code-object-version 2
; RUN: %{check}
; REDEFINE: %{flags} = --mcpu gfx942:sramecc+
; RUN: %{check}
; REDEFINE: %{flags} = --mcpu gfx803 --mtriple amdgcn-mesa-mesa3d
; RUN: %{check}
; REDEFINE: %{flags} = --mcpu gfx900 --mtriple amdgcn--amdpal
; RUN: %{check}
; REDEFINE: %{flags} = --mcpu gfx700 --mtriple amdgcn--
; RUN: %{check}

@primes = addrspace(4) constant [4 x i32] [i32 2, i32 3, i32 5, i32 7]
@"where to" = addrspace(1) global ptr addrspace(4) @primes
@v1 = addrspace(1) global i32 0

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 inreg %y) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %is_small = icmp ult i32 %id, %y
  br i1 %is_small, label %small, label %done
small:
  %table = load ptr addrspace(4), ptr addrspace(1) @"where to"
  %at = getelementptr i32, ptr addrspace(4) %table, i32 %id
  %prime = load i32, ptr addrspace(4) %at
  store i32 %prime, ptr addrspace(1) %out
  store i32 %prime, ptr addrspace(1) @v1
  br label %done
done:
  ret void
}
