; What the allocator cannot take as it is gets fixed registers: several ties, many operands, and clobbers, whether they
; are declared or not.
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel ties --grid 4 --arg 'u32[4]' --arg u32=3 --print 0 | FileCheck %s --check-prefix TIES
; RUN: wavelift run %s --mcpu gfx942 --verify --kernel ties --grid 4 --arg 'u32[4]' --arg u32=3 --print 0 | FileCheck %s --check-prefix TIES
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel many --grid 4 --arg 'u32[4]' --print 0 | FileCheck %s --check-prefix MANY
; RUN: wavelift run %s --mcpu gfx942 --verify --kernel many --grid 4 --arg 'u32[4]' --print 0 | FileCheck %s --check-prefix MANY
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel careless --grid 4 --arg 'u32[4]' --print 0 | FileCheck %s --check-prefix CARELESS
; RUN: wavelift run %s --mcpu gfx900 --verify --kernel caller --grid 4 --arg 'u32[4]' --print 0 | FileCheck %s --check-prefix CALLER
; RUN: wavelift compile %s --mcpu gfx900 --stop-after structure | wavelift compile - --stop-after schedule \
; RUN:   | wavelift run - --kernel many --grid 4 --arg 'u32[4]' --print 0 | FileCheck %s --check-prefix MANY

define internal void @put(ptr addrspace(1) %out, i32 %value) alwaysinline {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %value, ptr addrspace(1) %at
  ret void
}

; The loop's label is in both copies of the statement.
; TIES: arg0[0] = 0 64 128 192
define internal i32 @double_often(i32 %value, i32 %rounds) alwaysinline {
  %both = call { i32, i32 } asm sideeffect
    ".Lagain${:uid}:\0A v_lshlrev_b32 $0, 1, $0\0A s_add_i32 $1, $1, -1\0A s_cmp_lg_u32 $1, 0\0A s_cbranch_scc1 .Lagain${:uid}",
    "=v,=s,0,1,~{scc}"(i32 %value, i32 %rounds)
  %doubled = extractvalue { i32, i32 } %both, 0
  %left = extractvalue { i32, i32 } %both, 1
  %sum = add i32 %doubled, %left
  ret i32 %sum
}

define amdgpu_kernel void @ties(ptr addrspace(1) %out, i32 %rounds) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %first = call i32 @double_often(i32 %id, i32 %rounds)
  %second = call i32 @double_often(i32 %first, i32 %rounds)
  call void @put(ptr addrspace(1) %out, i32 %second)
  ret void
}

; MANY: arg0[0] = 3157 3158 3159 3160
define amdgpu_kernel void @many(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %all = call { i32, i64, i32 } asm
    "v_add3_u32 $0, $3, $4, $5\0A v_lshlrev_b64 $1, 1, $6\0A v_add3_u32 $0, $0, $7, $8\0A s_add_u32 $2, $9, $10",
    "=v,=v,=s,v,v,v,v,v,{v9},s,{s7}"(i32 %id, i32 1, i32 2, i64 25, i32 4, i32 100, i32 1000, i32 2000)
  %vector = extractvalue { i32, i64, i32 } %all, 0
  %pair = extractvalue { i32, i64, i32 } %all, 1
  %scalar = extractvalue { i32, i64, i32 } %all, 2
  %low = trunc i64 %pair to i32
  %partial = add i32 %vector, %low
  %sum = add i32 %partial, %scalar
  call void @put(ptr addrspace(1) %out, i32 %sum)
  ret void
}

; The first statement overwrites registers that it does not declare, and the second its input.
; CARELESS: arg0[0] = 0 3 6 9
define amdgpu_kernel void @careless(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  call void asm sideeffect "v_mov_b32 v0, -1\0Av_mov_b32 v1, -1\0As_mov_b64 s[0:1], 0\0As_mov_b64 s[2:3], 0", ""()
  %twice = call i32 asm "v_lshlrev_b32 $1, 1, $1\0Av_mov_b32 $0, $1", "=v,v"(i32 %id)
  %sum = add i32 %twice, %id
  call void @put(ptr addrspace(1) %out, i32 %sum)
  ret void
}

; A function saves the callee-saved registers that its assembly overwrites.
; CALLER: arg0[0] = 7 8 9 10
define weak void @spoil() noinline {
  call void asm sideeffect "v_mov_b32 v40, 0\0Av_mov_b32 v41, 0\0As_mov_b64 s[34:35], 0", ""()
  ret void
}

define amdgpu_kernel void @caller(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %kept = call i32 asm sideeffect "v_add_u32 $0, 7, $1", "={v40},v"(i32 %id)
  call void @spoil()
  %back = call i32 asm sideeffect "v_mov_b32 $0, $1", "=v,{v40}"(i32 %kept)
  call void @put(ptr addrspace(1) %out, i32 %back)
  ret void
}
