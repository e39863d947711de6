; Gives a + b in s0, and x * a in v0 by way of scratch. STAGE is filled in.
define amdgpu_STAGE { i32, float } @main(i32 inreg %table, i32 inreg %a, i32 inreg %b, i32 %x) {
  %stack = alloca [4 x i32], addrspace(5)
  %index = and i32 %x, 3
  %slot = getelementptr [4 x i32], ptr addrspace(5) %stack, i32 0, i32 %index
  %product = mul i32 %x, %a
  store volatile i32 %product, ptr addrspace(5) %slot
  %kept = load volatile i32, ptr addrspace(5) %slot
  %bits = bitcast i32 %kept to float
  %sum = add i32 %a, %b
  %partial = insertvalue { i32, float } poison, i32 %sum, 0
  %results = insertvalue { i32, float } %partial, float %bits, 1
  ret { i32, float } %results
}
