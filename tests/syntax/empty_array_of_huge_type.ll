; An empty array holds nothing, though a walk over its element would meet 8^14 members.
; RUN: wavelift run %s --mcpu gfx900 --verify --grid 1 --arg u32[1] --print 0 | FileCheck %s
; CHECK: arg0[0] = 7{{$}}

%t0 = type {}
%t1 = type { %t0, %t0, %t0, %t0, %t0, %t0, %t0, %t0 }
%t2 = type { %t1, %t1, %t1, %t1, %t1, %t1, %t1, %t1 }
%t3 = type { %t2, %t2, %t2, %t2, %t2, %t2, %t2, %t2 }
%t4 = type { %t3, %t3, %t3, %t3, %t3, %t3, %t3, %t3 }
%t5 = type { %t4, %t4, %t4, %t4, %t4, %t4, %t4, %t4 }
%t6 = type { %t5, %t5, %t5, %t5, %t5, %t5, %t5, %t5 }
%t7 = type { %t6, %t6, %t6, %t6, %t6, %t6, %t6, %t6 }
%t8 = type { %t7, %t7, %t7, %t7, %t7, %t7, %t7, %t7 }
%t9 = type { %t8, %t8, %t8, %t8, %t8, %t8, %t8, %t8 }
%t10 = type { %t9, %t9, %t9, %t9, %t9, %t9, %t9, %t9 }
%t11 = type { %t10, %t10, %t10, %t10, %t10, %t10, %t10, %t10 }
%t12 = type { %t11, %t11, %t11, %t11, %t11, %t11, %t11, %t11 }
%t13 = type { %t12, %t12, %t12, %t12, %t12, %t12, %t12, %t12 }
%t14 = type { %t13, %t13, %t13, %t13, %t13, %t13, %t13, %t13 }

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %pair = insertvalue { [0 x %t14], i32 } poison, i32 7, 1
  store { [0 x %t14], i32 } %pair, ptr addrspace(1) %out
  ret void
}
