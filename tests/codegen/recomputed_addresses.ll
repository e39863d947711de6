; Addresses that differ by constants are made again after a loop rather than kept through it.
; RUN: wavelift compile %s --mcpu gfx900 --max-vgprs 32 --verify | FileCheck %s
; CHECK: ScratchSize: 0{{$}}
; RUN: wavelift run %s --mcpu gfx900 --verify --grid 1 --arg u32[32]=iota --arg u32=0 --print 0 \
; RUN:   | FileCheck %s --check-prefix=SUMS
; SUMS: arg0[0] = 276 276 276 276 276 276 276 276{{$}}
; SUMS: arg0[24] = 24 25 26 27 28 29 30 31{{$}}
define amdgpu_kernel void @there_and_back(ptr addrspace(1) %data, i32 %start) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %first = add i32 %id, %start
  %wide = insertelement <24 x i32> poison, i32 %first, i32 0
  %same = shufflevector <24 x i32> %wide, <24 x i32> poison, <24 x i32> zeroinitializer
  %indices = add <24 x i32> %same, <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15, i32 16, i32 17, i32 18, i32 19, i32 20, i32 21, i32 22, i32 23>
  %places = getelementptr i32, ptr addrspace(1) %data, <24 x i32> %indices
  %at0 = extractelement <24 x ptr addrspace(1)> %places, i32 0
  %x0 = load i32, ptr addrspace(1) %at0
  %sum0 = add i32 %x0, 0
  %at1 = extractelement <24 x ptr addrspace(1)> %places, i32 1
  %x1 = load i32, ptr addrspace(1) %at1
  %sum1 = add i32 %x1, %sum0
  %at2 = extractelement <24 x ptr addrspace(1)> %places, i32 2
  %x2 = load i32, ptr addrspace(1) %at2
  %sum2 = add i32 %x2, %sum1
  %at3 = extractelement <24 x ptr addrspace(1)> %places, i32 3
  %x3 = load i32, ptr addrspace(1) %at3
  %sum3 = add i32 %x3, %sum2
  %at4 = extractelement <24 x ptr addrspace(1)> %places, i32 4
  %x4 = load i32, ptr addrspace(1) %at4
  %sum4 = add i32 %x4, %sum3
  %at5 = extractelement <24 x ptr addrspace(1)> %places, i32 5
  %x5 = load i32, ptr addrspace(1) %at5
  %sum5 = add i32 %x5, %sum4
  %at6 = extractelement <24 x ptr addrspace(1)> %places, i32 6
  %x6 = load i32, ptr addrspace(1) %at6
  %sum6 = add i32 %x6, %sum5
  %at7 = extractelement <24 x ptr addrspace(1)> %places, i32 7
  %x7 = load i32, ptr addrspace(1) %at7
  %sum7 = add i32 %x7, %sum6
  %at8 = extractelement <24 x ptr addrspace(1)> %places, i32 8
  %x8 = load i32, ptr addrspace(1) %at8
  %sum8 = add i32 %x8, %sum7
  %at9 = extractelement <24 x ptr addrspace(1)> %places, i32 9
  %x9 = load i32, ptr addrspace(1) %at9
  %sum9 = add i32 %x9, %sum8
  %at10 = extractelement <24 x ptr addrspace(1)> %places, i32 10
  %x10 = load i32, ptr addrspace(1) %at10
  %sum10 = add i32 %x10, %sum9
  %at11 = extractelement <24 x ptr addrspace(1)> %places, i32 11
  %x11 = load i32, ptr addrspace(1) %at11
  %sum11 = add i32 %x11, %sum10
  %at12 = extractelement <24 x ptr addrspace(1)> %places, i32 12
  %x12 = load i32, ptr addrspace(1) %at12
  %sum12 = add i32 %x12, %sum11
  %at13 = extractelement <24 x ptr addrspace(1)> %places, i32 13
  %x13 = load i32, ptr addrspace(1) %at13
  %sum13 = add i32 %x13, %sum12
  %at14 = extractelement <24 x ptr addrspace(1)> %places, i32 14
  %x14 = load i32, ptr addrspace(1) %at14
  %sum14 = add i32 %x14, %sum13
  %at15 = extractelement <24 x ptr addrspace(1)> %places, i32 15
  %x15 = load i32, ptr addrspace(1) %at15
  %sum15 = add i32 %x15, %sum14
  %at16 = extractelement <24 x ptr addrspace(1)> %places, i32 16
  %x16 = load i32, ptr addrspace(1) %at16
  %sum16 = add i32 %x16, %sum15
  %at17 = extractelement <24 x ptr addrspace(1)> %places, i32 17
  %x17 = load i32, ptr addrspace(1) %at17
  %sum17 = add i32 %x17, %sum16
  %at18 = extractelement <24 x ptr addrspace(1)> %places, i32 18
  %x18 = load i32, ptr addrspace(1) %at18
  %sum18 = add i32 %x18, %sum17
  %at19 = extractelement <24 x ptr addrspace(1)> %places, i32 19
  %x19 = load i32, ptr addrspace(1) %at19
  %sum19 = add i32 %x19, %sum18
  %at20 = extractelement <24 x ptr addrspace(1)> %places, i32 20
  %x20 = load i32, ptr addrspace(1) %at20
  %sum20 = add i32 %x20, %sum19
  %at21 = extractelement <24 x ptr addrspace(1)> %places, i32 21
  %x21 = load i32, ptr addrspace(1) %at21
  %sum21 = add i32 %x21, %sum20
  %at22 = extractelement <24 x ptr addrspace(1)> %places, i32 22
  %x22 = load i32, ptr addrspace(1) %at22
  %sum22 = add i32 %x22, %sum21
  %at23 = extractelement <24 x ptr addrspace(1)> %places, i32 23
  %x23 = load i32, ptr addrspace(1) %at23
  %sum23 = add i32 %x23, %sum22
  br label %loop
loop:
  %count = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %count, 1
  %goes.on = icmp ult i32 %count, %id
  br i1 %goes.on, label %loop, label %done
done:
  store i32 %sum23, ptr addrspace(1) %at0
  store i32 %sum23, ptr addrspace(1) %at1
  store i32 %sum23, ptr addrspace(1) %at2
  store i32 %sum23, ptr addrspace(1) %at3
  store i32 %sum23, ptr addrspace(1) %at4
  store i32 %sum23, ptr addrspace(1) %at5
  store i32 %sum23, ptr addrspace(1) %at6
  store i32 %sum23, ptr addrspace(1) %at7
  store i32 %sum23, ptr addrspace(1) %at8
  store i32 %sum23, ptr addrspace(1) %at9
  store i32 %sum23, ptr addrspace(1) %at10
  store i32 %sum23, ptr addrspace(1) %at11
  store i32 %sum23, ptr addrspace(1) %at12
  store i32 %sum23, ptr addrspace(1) %at13
  store i32 %sum23, ptr addrspace(1) %at14
  store i32 %sum23, ptr addrspace(1) %at15
  store i32 %sum23, ptr addrspace(1) %at16
  store i32 %sum23, ptr addrspace(1) %at17
  store i32 %sum23, ptr addrspace(1) %at18
  store i32 %sum23, ptr addrspace(1) %at19
  store i32 %sum23, ptr addrspace(1) %at20
  store i32 %sum23, ptr addrspace(1) %at21
  store i32 %sum23, ptr addrspace(1) %at22
  store i32 %sum23, ptr addrspace(1) %at23
  ret void
}
