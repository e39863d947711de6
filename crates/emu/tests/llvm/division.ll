declare i32 @llvm.amdgcn.workitem.id.x()

; Replaces the first of each pair by the quotient of the two. TYPE and DIVIDE are filled in.
define amdgpu_kernel void @divide(ptr addrspace(1) %pairs) #0 {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %first = getelementptr [2 x TYPE], ptr addrspace(1) %pairs, i32 %id
  %second = getelementptr TYPE, ptr addrspace(1) %first, i32 1
  %a = load TYPE, ptr addrspace(1) %first
  %b = load TYPE, ptr addrspace(1) %second
  %quotient = DIVIDE TYPE %a, %b
  store TYPE %quotient, ptr addrspace(1) %first
  ret void
}

attributes #0 = { "denormal-fp-math-f32"="DENORMALS" }
