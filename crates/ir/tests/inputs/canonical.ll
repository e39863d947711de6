target triple = "amdgcn-amd-amdhsa"
@table = internal addrspace(4) constant [3 x i16] [i16 1, i16 -2, i16 3], align 2
@text = private addrspace(4) constant [5 x i8] c"a\22\5C\0A\00"
@"gr\C3\B6\C3\9Fe" = protected addrspace(1) externally_initialized global <{ i8, double }> <{ i8 1, double 0x3FB999999999999A }>, section ".data.x"
@dynamic = external addrspace(3) global [0 x i32], align 16
@lds = internal addrspace(3) global [64 x float] poison
@links = weak_odr hidden addrspace(1) global { ptr addrspace(4), ptr, i64 } { ptr addrspace(4) getelementptr inbounds nuw (i8, ptr addrspace(4) @table, i64 2), ptr @helper, i64 add (i64 ptrtoint (ptr addrspace(4) @text to i64), i64 1) }
@floats = addrspace(1) global { half, bfloat, float, float, <2 x float> } { half 0xH3C00, bfloat 0xR3F80, float 0x7FF4000000000000, float -0.0, <2 x float> splat (float 2.5) }
@other = alias i8, ptr @helper

define amdgpu_kernel void @kernel(ptr addrspace(1) noalias writeonly align 4 %out, ptr addrspace(4) byref({ i8, i64 }) align 8 %"a b", i8 signext %0, <3 x half> %1) "amdgpu-flat-work-group-size"="1,64" "plain"="" !reqd_work_group_size !{i32 64, i32 1, i32 1} !vec_type_hint !{<4 x i32> poison, i32 1} !kernel_arg_type !{!"int*", !"pair", !"char", !"half3"} {
  %3 = alloca [4 x i32], i32 1, align 16, addrspace(5)
  %4 = call i32 @llvm.amdgcn.workitem.id.x(), !range !{i32 0, i32 64}
  %5 = icmp samesign ult i32 %4, 7
  br i1 %5, label %6, label %13
6:
  %7 = phi i32 [ 0, %2 ], [ %9, %6 ], [ %9, %6 ]
  %8 = phi i1 [ true, %2 ], [ false, %6 ], [ false, %6 ]
  %9 = add nuw nsw i32 %7, 1
  %10 = zext nneg i32 %9 to i128
  %11 = or disjoint i128 %10, -170141183460469231731687303715884105728
  %12 = select i1 %8, i32 %9, i32 %4
  switch i32 %12, label %13 [
    i32 -1, label %6
    i32 3, label %6
    i32 4, label %31
  ]
13:
  %14 = getelementptr inbounds [4 x i32], ptr addrspace(5) %3, i32 0, i32 %4
  %15 = load volatile i32, ptr addrspace(5) %14, align 4, !nontemporal !{i32 1}
  %16 = load atomic i32, ptr addrspace(1) %out syncscope("agent-one-as") acquire, align 4
  %17 = atomicrmw volatile uinc_wrap ptr addrspace(1) %out, i32 %16 syncscope("one-as") monotonic, align 4, !amdgpu.no.remote.memory !{}
  %18 = cmpxchg weak ptr addrspace(3) @dynamic, i32 %15, i32 %17 seq_cst monotonic, align 4
  %19 = extractvalue { i32, i1 } %18, 0
  %20 = insertvalue [2 x { i32, i1 }] undef, i32 %19, 1, 0
  fence syncscope("workgroup") release
  %21 = shufflevector <3 x half> %1, <3 x half> zeroinitializer, <2 x i32> <i32 5, i32 poison>
  %22 = extractelement <2 x half> %21, i8 %0
  %23 = fpext half %22 to float
  %24 = fdiv nnan arcp float 1.0, %23, !fpmath !{float 2.5}
  %25 = call fast float @helper(float %24, ptr addrspace(5) byval([4 x i32]) %3)
  %26 = insertelement <2 x float> poison, float %25, i64 1
  %27 = fcmp nsz une <2 x float> %26, <float 0.0, float 0x3FB99999A0000000>
  %28 = freeze <2 x i1> %27
  %29 = getelementptr i8, ptr addrspace(1) null, <2 x i64> <i64 1, i64 2>
  %30 = load i64, ptr addrspace(4) %"a b", align 8, !invariant.load !{}, !amdgpu.noclobber !{}
  call void @llvm.memcpy.p1.p5.i64(ptr addrspace(1) align 4 %out, ptr addrspace(5) align 16 %3, i64 %30, i1 false)
  call void @llvm.lifetime.end.p5(i64 -1, ptr addrspace(5) %3)
  store atomic i32 %19, ptr addrspacecast (ptr addrspace(3) @lds to ptr) release, align 4
  ret void
31:
  unreachable
}

define linkonce_odr hidden float @helper(float %0, ptr addrspace(5) byval([4 x i32]) %1) align 512 {
  %3 = fneg float %0
  %4 = call { float, i32 } @llvm.frexp.f32.i32(float %3)
  ret float %3
}

define amdgpu_ps <2 x float> @shader(i32 inreg %0) {
  ret <2 x float> undef
}

declare extern_weak void @elsewhere(i32 zeroext)

declare i32 @llvm.amdgcn.workitem.id.x()
declare void @llvm.lifetime.end.p5(i64, ptr addrspace(5))
declare void @llvm.memcpy.p1.p5.i64(ptr addrspace(1), ptr addrspace(5), i64, i1)
declare { float, i32 } @llvm.frexp.f32.i32(float)

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}

!opencl.ocl.version = !{!1}
!1 = !{i32 2, i32 0}
