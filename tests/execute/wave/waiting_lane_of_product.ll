; Lane 0 reads a waiting lane of a matrix product. On gfx908 that is in an AGPR, so its copy in a VGPR must be kept.
;
; RUN: wavelift run %s --verify --mcpu gfx908 --grid 64 --arg u32[128] --print 0 | FileCheck %s
; RUN: wavelift run %s --verify --mcpu gfx942 --grid 64 --arg u32[128] --print 0 | FileCheck %s
; RUN: wavelift compile %s --mcpu gfx908 --stop-after accumulators | FileCheck %s --check-prefix=COPY

target triple = "amdgcn-amd-amdhsa"

define internal void @put(ptr addrspace(1) %out, i32 %row, i32 %value) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr [64 x i32], ptr addrspace(1) %out, i32 %row, i32 %lane
  store i32 %value, ptr addrspace(1) %at
  ret void
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %number = add i32 %lane, 100
  %float = uitofp i32 %number to float
  %addend = insertelement <4 x float> zeroinitializer, float %float, i32 0
  %product = call <4 x float> @llvm.amdgcn.mfma.f32.4x4x1f32(float 0.0, float 0.0, <4 x float> %addend, i32 0, i32 0, i32 0)
  %element = extractelement <4 x float> %product, i32 0
  %value = bitcast float %element to i32
  %leads = icmp eq i32 %lane, 0
  br i1 %leads, label %join, label %others

others:
  %square = mul i32 %lane, %lane
  %cube = mul i32 %square, %lane
  %sum = add i32 %cube, %square
  call void @put(ptr addrspace(1) %out, i32 0, i32 %sum)
  %waits = icmp ne i32 %lane, 1
  br i1 %waits, label %done, label %join

join:
  %last = call i32 @llvm.amdgcn.readlane.i32(i32 %value, i32 7)
  %last.float = bitcast i32 %last to float
  %last.number = fptoui float %last.float to i32
  call void @put(ptr addrspace(1) %out, i32 1, i32 %last.number)
  br label %done

done:
  ret void
}

; CHECK: arg0[0] = 0 2 12 36 80 150 252 392
; CHECK: arg0[64] = 107 107 0 0 0 0 0 0

; COPY: v_readlane_b32 [[KEPT:%v[0-9]+]], 7
; COPY: fence [[KEPT]] ordered
