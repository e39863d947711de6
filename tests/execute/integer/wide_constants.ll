; Constants of over 128 bits, such as the masks that clang makes for a long run of bit-fields.
; RUN: wavelift run %s --mcpu gfx803 --verify --grid 1 --arg u64[24] \
; RUN:   --arg u64[]=9770178637424943600,1089357896855742840,18364758544493064720,81985529216486895 --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx900 --verify --grid 1 --arg u64[24] \
; RUN:   --arg u64[]=9770178637424943600,1089357896855742840,18364758544493064720,81985529216486895 --print 0 | FileCheck %s
; RUN: wavelift run %s --mcpu gfx1201 --mattr=+wavefrontsize64 --verify --grid 1 --arg u64[24] \
; RUN:   --arg u64[]=9770178637424943600,1089357896855742840,18364758544493064720,81985529216486895 --print 0 | FileCheck %s

@whole_bytes = addrspace(1) global i144 11151053163999153447694785885539044289413127
@part_of_a_byte = addrspace(1) global i130 -2

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %x = load i256, ptr addrspace(1) %in

  ; CHECK: arg0[0] = 9770178637424943600 1080863910625175928 12816 0
  %narrow = trunc i256 %x to i144
  %masked = and i144 %narrow, -166153496997234405542215332736794625
  %0 = zext i144 %masked to i256
  store i256 %0, ptr addrspace(1) %out

  ; CHECK-SAME: 9770178637424943605 1089357896855742840 18364758544493064724 81985529216487151{{$}}
  %sum = add i256 %x, 1606938044258990275543323221808846356376056492212519908147205
  %1 = getelementptr i256, ptr addrspace(1) %out, i32 1
  store i256 %sum, ptr addrspace(1) %1

  ; CHECK: arg0[8] = 9770178637424943601 1089357896855742840 18364758520136122896 9305357566071262703
  %flipped = xor i256 %x, u0x80000000000000000000000abcdef00000000000000000000000000000000001
  %2 = getelementptr i256, ptr addrspace(1) %out, i32 2
  store i256 %flipped, ptr addrspace(1) %2

  ; CHECK-SAME: 9770178637424943599 1089357896855742840 18364758544493064720 81985529216486895{{$}}
  %less = add i256 %x, -1
  %3 = getelementptr i256, ptr addrspace(1) %out, i32 3
  store i256 %less, ptr addrspace(1) %3

  ; CHECK: arg0[16] = 7 0 32770 0
  %whole = load volatile i144, ptr addrspace(1) @whole_bytes
  %4 = zext i144 %whole to i256
  %5 = getelementptr i256, ptr addrspace(1) %out, i32 4
  store i256 %4, ptr addrspace(1) %5

  ; CHECK-SAME: 18446744073709551614 18446744073709551615 3 0{{$}}
  %part = load volatile i130, ptr addrspace(1) @part_of_a_byte
  %6 = zext i130 %part to i256
  %7 = getelementptr i256, ptr addrspace(1) %out, i32 5
  store i256 %6, ptr addrspace(1) %7
  ret void
}
