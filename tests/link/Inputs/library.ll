@missing_variable = external addrspace(1) global i32

declare void @missing_function()

define void @incomplete() {
  call void @missing_function()
  store i32 0, ptr addrspace(1) @missing_variable
  call void asm "s_nothing", ""()
  ret void
}

define <8 x i32> @mix(ptr addrspace(1) %p) made_up {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr <8 x i32>, ptr addrspace(1) %p, i32 %id
  %wide = load <8 x i32>, ptr addrspace(1) %at
  ret <8 x i32> %wide
}

define i32 @backwards() {
  %a = add i32 %b, 1
  %b = add i32 %a, 1
  ret i32 %b
}
