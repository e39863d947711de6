; A wave reduction covers the active lanes only. In each kernel the second lane stays out.

target triple = "amdgcn-amd-amdhsa"

; RUN: wavelift run %s --verify --mcpu gfx803 --kernel integers --grid 4 --arg i32[]=3,90,-5,11 --arg i32[9] --print 1 | FileCheck %s --check-prefix=INTEGERS
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel integers --grid 4 --arg i32[]=3,90,-5,11 --arg i32[9] --print 1 | FileCheck %s --check-prefix=INTEGERS
; INTEGERS: arg1[0] = 9 -9 -5 11 3 -5 3 -5
; INTEGERS: arg1[8] = -13
define amdgpu_kernel void @integers(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  %value = load i32, ptr addrspace(1) %own
  %is.active = icmp ne i32 %lane, 1
  br i1 %is.active, label %reduce, label %done
reduce:
  %add = call i32 @llvm.amdgcn.wave.reduce.add(i32 %value, i32 0)
  %sub = call i32 @llvm.amdgcn.wave.reduce.sub(i32 %value, i32 0)
  %min = call i32 @llvm.amdgcn.wave.reduce.min(i32 %value, i32 0)
  %max = call i32 @llvm.amdgcn.wave.reduce.max(i32 %value, i32 0)
  %umin = call i32 @llvm.amdgcn.wave.reduce.umin(i32 %value, i32 0)
  %umax = call i32 @llvm.amdgcn.wave.reduce.umax(i32 %value, i32 0)
  %and = call i32 @llvm.amdgcn.wave.reduce.and(i32 %value, i32 0)
  %or = call i32 @llvm.amdgcn.wave.reduce.or(i32 %value, i32 0)
  %xor = call i32 @llvm.amdgcn.wave.reduce.xor(i32 %value, i32 0)
  %at.add = getelementptr i32, ptr addrspace(1) %out, i32 0
  store i32 %add, ptr addrspace(1) %at.add, align 4
  %at.sub = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %sub, ptr addrspace(1) %at.sub, align 4
  %at.min = getelementptr i32, ptr addrspace(1) %out, i32 2
  store i32 %min, ptr addrspace(1) %at.min, align 4
  %at.max = getelementptr i32, ptr addrspace(1) %out, i32 3
  store i32 %max, ptr addrspace(1) %at.max, align 4
  %at.umin = getelementptr i32, ptr addrspace(1) %out, i32 4
  store i32 %umin, ptr addrspace(1) %at.umin, align 4
  %at.umax = getelementptr i32, ptr addrspace(1) %out, i32 5
  store i32 %umax, ptr addrspace(1) %at.umax, align 4
  %at.and = getelementptr i32, ptr addrspace(1) %out, i32 6
  store i32 %and, ptr addrspace(1) %at.and, align 4
  %at.or = getelementptr i32, ptr addrspace(1) %out, i32 7
  store i32 %or, ptr addrspace(1) %at.or, align 4
  %at.xor = getelementptr i32, ptr addrspace(1) %out, i32 8
  store i32 %xor, ptr addrspace(1) %at.xor, align 4
  br label %done
done:
  ret void
}

; RUN: wavelift run %s --verify --mcpu gfx803 --kernel wide --grid 3 --arg i64[]=4294967295,7,-8589934592 --arg i64[3] --print 1 | FileCheck %s --check-prefix=WIDE
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel wide --grid 3 --arg i64[]=4294967295,7,-8589934592 --arg i64[3] --print 1 | FileCheck %s --check-prefix=WIDE
; WIDE: arg1[0] = -4294967297 -8589934592 4294967295
define amdgpu_kernel void @wide(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i64, ptr addrspace(1) %in, i32 %lane
  %value = load i64, ptr addrspace(1) %own
  %is.active = icmp ne i32 %lane, 1
  br i1 %is.active, label %reduce, label %done
reduce:
  %add = call i64 @llvm.amdgcn.wave.reduce.add(i64 %value, i32 0)
  %min = call i64 @llvm.amdgcn.wave.reduce.min(i64 %value, i32 0)
  %umin = call i64 @llvm.amdgcn.wave.reduce.umin(i64 %value, i32 0)
  %at.add = getelementptr i64, ptr addrspace(1) %out, i32 0
  store i64 %add, ptr addrspace(1) %at.add, align 4
  %at.min = getelementptr i64, ptr addrspace(1) %out, i32 1
  store i64 %min, ptr addrspace(1) %at.min, align 4
  %at.umin = getelementptr i64, ptr addrspace(1) %out, i32 2
  store i64 %umin, ptr addrspace(1) %at.umin, align 4
  br label %done
done:
  ret void
}

; RUN: wavelift run %s --verify --mcpu gfx803 --kernel floats --grid 4 --arg f32[]=1.5,100,-4,0.25 --arg f32[4] --print 1 | FileCheck %s --check-prefix=FLOATS
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel floats --grid 4 --arg f32[]=1.5,100,-4,0.25 --arg f32[4] --print 1 | FileCheck %s --check-prefix=FLOATS
; FLOATS: arg1[0] = -2.25 2.25 -4.0 1.5
define amdgpu_kernel void @floats(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr float, ptr addrspace(1) %in, i32 %lane
  %value = load float, ptr addrspace(1) %own
  %is.active = icmp ne i32 %lane, 1
  br i1 %is.active, label %reduce, label %done
reduce:
  %fadd = call float @llvm.amdgcn.wave.reduce.fadd(float %value, i32 0)
  %fsub = call float @llvm.amdgcn.wave.reduce.fsub(float %value, i32 0)
  %fmin = call float @llvm.amdgcn.wave.reduce.fmin(float %value, i32 0)
  %fmax = call float @llvm.amdgcn.wave.reduce.fmax(float %value, i32 0)
  %at.fadd = getelementptr float, ptr addrspace(1) %out, i32 0
  store float %fadd, ptr addrspace(1) %at.fadd, align 4
  %at.fsub = getelementptr float, ptr addrspace(1) %out, i32 1
  store float %fsub, ptr addrspace(1) %at.fsub, align 4
  %at.fmin = getelementptr float, ptr addrspace(1) %out, i32 2
  store float %fmin, ptr addrspace(1) %at.fmin, align 4
  %at.fmax = getelementptr float, ptr addrspace(1) %out, i32 3
  store float %fmax, ptr addrspace(1) %at.fmax, align 4
  br label %done
done:
  ret void
}

; Every lane of the upper half too.
; RUN: wavelift run %s --verify --mcpu gfx803 --kernel all_lanes --grid 64 --arg u32[64]=iota --arg u32[1] --print 1 | FileCheck %s --check-prefix=ALL-LANES
; RUN: wavelift run %s --verify --mcpu gfx900 --kernel all_lanes --grid 64 --arg u32[64]=iota --arg u32[1] --print 1 | FileCheck %s --check-prefix=ALL-LANES
; ALL-LANES: arg1[0] = 2015
define amdgpu_kernel void @all_lanes(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  %value = load i32, ptr addrspace(1) %own
  %is.active = icmp ne i32 %lane, 1
  br i1 %is.active, label %reduce, label %done
reduce:
  %add = call i32 @llvm.amdgcn.wave.reduce.add(i32 %value, i32 0)
  %at.add = getelementptr i32, ptr addrspace(1) %out, i32 0
  store i32 %add, ptr addrspace(1) %at.add, align 4
  br label %done
done:
  ret void
}
