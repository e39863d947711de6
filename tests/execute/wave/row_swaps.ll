; The first operand holds the number of the lane, and the second 100 more.

target triple = "amdgcn-amd-amdhsa"

; RUN: wavelift run %s --verify --mcpu gfx950 --kernel swap16 --grid 64 --arg u32[64] --arg u32[64] --print 0 --print 1 | FileCheck %s --check-prefix=SWAP16
; SWAP16: arg0[8] = 8 9 10 11 12 13 14 15
; SWAP16: arg0[16] = 100 101 102 103 104 105 106 107
; SWAP16: arg0[32] = 32 33 34 35 36 37 38 39
; SWAP16: arg0[56] = 140 141 142 143 144 145 146 147
; SWAP16: arg1[8] = 24 25 26 27 28 29 30 31
; SWAP16: arg1[16] = 116 117 118 119 120 121 122 123
; SWAP16: arg1[32] = 48 49 50 51 52 53 54 55
; SWAP16: arg1[56] = 156 157 158 159 160 161 162 163
define amdgpu_kernel void @swap16(ptr addrspace(1) %firsts, ptr addrspace(1) %seconds) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %more = add i32 %lane, 100
  %both = call { i32, i32 } @llvm.amdgcn.permlane16.swap(i32 %lane, i32 %more, i1 false, i1 false)
  %first = extractvalue { i32, i32 } %both, 0
  %second = extractvalue { i32, i32 } %both, 1
  %at.first = getelementptr i32, ptr addrspace(1) %firsts, i32 %lane
  store i32 %first, ptr addrspace(1) %at.first, align 4
  %at.second = getelementptr i32, ptr addrspace(1) %seconds, i32 %lane
  store i32 %second, ptr addrspace(1) %at.second, align 4
  ret void
}

; RUN: wavelift run %s --verify --mcpu gfx950 --kernel swap32 --grid 64 --arg u32[64] --arg u32[64] --print 0 --print 1 | FileCheck %s --check-prefix=SWAP32
; SWAP32: arg0[8] = 8 9 10 11 12 13 14 15
; SWAP32: arg0[16] = 16 17 18 19 20 21 22 23
; SWAP32: arg0[32] = 100 101 102 103 104 105 106 107
; SWAP32: arg0[56] = 124 125 126 127 128 129 130 131
; SWAP32: arg1[8] = 40 41 42 43 44 45 46 47
; SWAP32: arg1[16] = 48 49 50 51 52 53 54 55
; SWAP32: arg1[32] = 132 133 134 135 136 137 138 139
; SWAP32: arg1[56] = 156 157 158 159 160 161 162 163
define amdgpu_kernel void @swap32(ptr addrspace(1) %firsts, ptr addrspace(1) %seconds) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %more = add i32 %lane, 100
  %both = call { i32, i32 } @llvm.amdgcn.permlane32.swap(i32 %lane, i32 %more, i1 false, i1 false)
  %first = extractvalue { i32, i32 } %both, 0
  %second = extractvalue { i32, i32 } %both, 1
  %at.first = getelementptr i32, ptr addrspace(1) %firsts, i32 %lane
  store i32 %first, ptr addrspace(1) %at.first, align 4
  %at.second = getelementptr i32, ptr addrspace(1) %seconds, i32 %lane
  store i32 %second, ptr addrspace(1) %at.second, align 4
  ret void
}

; One value as both operands gives each lane its own and that of the other half. Lanes from 34 on are inactive, and
; `bound_ctrl` makes them count as zero.
; RUN: wavelift run %s --verify --mcpu gfx950 --kernel with_itself --grid 34 --block 34 --arg u32[34] --print 0 | FileCheck %s --check-prefix=ITSELF
; ITSELF: arg0[0] = 32 34 2 3 4 5 6 7
; ITSELF: arg0[32] = 32 34
; RUN: wavelift compile %s --mcpu gfx950 | FileCheck %s
; CHECK: v_permlane32_swap_b32_e64 v{{[0-9]+}}, v{{[0-9]+}} bound_ctrl:1
; RUN: not wavelift compile %s --mcpu gfx942 2>&1 | FileCheck %s --check-prefix=LACKS
; LACKS: the intrinsic llvm.amdgcn.permlane16.swap on gfx942, which lacks v_permlane16_swap_b32
define amdgpu_kernel void @with_itself(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %both = call { i32, i32 } @llvm.amdgcn.permlane32.swap(i32 %lane, i32 %lane, i1 false, i1 true)
  %first = extractvalue { i32, i32 } %both, 0
  %second = extractvalue { i32, i32 } %both, 1
  %sum = add i32 %first, %second
  %at.sum = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %sum, ptr addrspace(1) %at.sum, align 4
  ret void
}
