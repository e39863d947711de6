; RUN: wavelift report Inputs/second.ll %s Inputs/library.ll --mcpu gfx900 --kernel k 2>&1 | FileCheck %s
; CHECK: warning: the attribute `made_up` is unknown
; CHECK-NEXT: --> Inputs/library.ll:12:44
; CHECK: k ({{.*}}report.ll:[[@LINE+21]], gfx900)
; CHECK: Live at the VGPR peak, {{.*}}.ll:{{[0-9]+}}
; CHECK: 8 Inputs/library.ll:15 load %wide

; RUN: wavelift report %s Inputs/library.ll --mcpu gfx900 --json | FileCheck %s --check-prefix=JSON
; JSON: "name": "%wide",
; JSON-NEXT: "file": "Inputs/library.ll",
; JSON-NEXT: "line": 15,

; RUN: wavelift report %s Inputs/library.ll --mcpu gfx900 --html | FileCheck %s --check-prefix=PAGE
; PAGE: "place":"Inputs/library.ll:15","number":15,"text":"%wide = load

; RUN: wavelift sweep %s --link Inputs/library.ll --mcpu gfx900 --targets none --regalloc windows \
; RUN:   --grid 1 --arg u32[8]=iota --arg u32[8] --csv | FileCheck %s --check-prefix=SWEEP
; SWEEP: report.ll,k,gfx900,windows

; RUN: cp Inputs/library.ll %t.ll && not wavelift report %s %t.ll 2>&1 >> %t.ll | FileCheck %s --check-prefix=OVERWRITE
; OVERWRITE: would overwrite the input

declare <8 x i32> @mix(ptr addrspace(1))

define amdgpu_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %x = call <8 x i32> @mix(ptr addrspace(1) %in)
  store <8 x i32> %x, ptr addrspace(1) %out
  ret void
}
