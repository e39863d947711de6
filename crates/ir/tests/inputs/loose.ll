; Typed pointers, unnamed values, uses before definitions, debug information and other things that are read and dropped.
source_filename = "loose.cl"
target datalayout = "e-p:64:64-A5"

$inline = comdat any
%node = type { %node addrspace(1)*, %pair, void (i32)* }
%image = type opaque

@0 = private unnamed_addr addrspace(4) constant %pair { i8 1, float 1.500000e+00 }
@same = internal alias i8, i8 addrspace(4)* getelementptr (%pair, %pair addrspace(4)* @0, i32 0, i32 0)
@llvm.compiler.used = appending global [1 x i8*] [i8* bitcast (i32 (i32)* @inline to i8*)], section "llvm.metadata"

declare i32 @llvm.r600.read.tidig.x() nounwind readnone
declare !dbg !3 i32 @printf(i8 addrspace(4)*, ...) #7

define spir_kernel void @old(%node addrspace(1)* nocapture noundef, %image addrspace(4)* %picture, i32)
    local_unnamed_addr nounwind "own"="1" #0 !dbg !3 !kernel_arg_name !2 !work_group_size_hint !1 {
  tail call range(i32 0, 256) i32 @llvm.r600.read.tidig.x() nounwind readnone
  call void @llvm.dbg.value(metadata i32 %3, metadata !3, metadata !DIExpression(DW_OP_deref)), !dbg !3
    #dbg_value(i32 %3, !3, !DIExpression(), !3)
  br label %first
second:
  %field = getelementptr %node, %node addrspace(1)* %0, i32 %late, i32 1, i32 0, !dbg !3
  call void @llvm.memcpy.p1i8.p4i8.i32(i8 addrspace(1)* %field, i8 addrspace(4)* @same, i32 4, i32 2, i1 0)
  %count = bitcast i8 addrspace(1)* %field to i32 addrspace(1)*
  call i32 @llvm.amdgcn.atomic.inc.i32.p1i32(i32 addrspace(1)* %count, i32 9, i32 0, i32 0, i1 false)
  store i32 %4, i32 addrspace(1)* %count, !tbaa !3
  call void @llvm.assume(i1 true) [ "align"(i32 addrspace(1)* %count, i64 4) ]
  ret void
first:
  %late = call fastcc noundef i32 @inline(i32 noundef signext %3) #0
  br label %second, !llvm.loop !4
}

define linkonce_odr dso_local fastcc i32 @inline(i32 %x) comdat { ret i32 %x }

define void @unsupported(void ()* %f) {
  call void asm sideeffect "s_nop 0 ; )", ""()
  %n = call i32 (i8 addrspace(4)*, ...) @printf(i8 addrspace(4)* @same, i32 1)
  %t = call <4 x float> @llvm.amdgcn.image.load.1d.v4f32.i32(i32 15, i32 %n, <8 x i32> undef, i32 0, i32 0)
  %r = call float @llvm.amdgcn.rcp.unheard(float 1.0)
  ret void
}

%pair = type { i8, float }
attributes #0 = { nounwind memory(argmem: read) alignstack=4 "target-cpu"="gfx803" "flag" }
!llvm.printf.fmts = !{!2}
!1 = !{i32 8, i32 4, i32 2}
!2 = !{!"list", !"picture", !"n"}
!3 = distinct !DISubprogram(name: "a ) b", scope: !1, flags: DIFlagPrototyped | DIFlagArtificial)
!4 = distinct !{!4, !{!"llvm.loop.unroll.disable"}}
