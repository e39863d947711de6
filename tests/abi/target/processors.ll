; Each processor, by an alias where it has one. XNACK (0x100) and SRAMECC (0x400) are "any" where they exist.
; RUN: wavelift compile %s --emit obj --mcpu tahiti | wavelift inspect - | FileCheck %s -DNAME=gfx600 -DFLAGS=0x20
; RUN: wavelift compile %s --emit obj --mcpu verde | wavelift inspect - | FileCheck %s -DNAME=gfx601 -DFLAGS=0x21
; RUN: wavelift compile %s --emit obj --mcpu oland | wavelift inspect - | FileCheck %s -DNAME=gfx602 -DFLAGS=0x3a
; RUN: wavelift compile %s --emit obj --mcpu kaveri | wavelift inspect - | FileCheck %s -DNAME=gfx700 -DFLAGS=0x22
; RUN: wavelift compile %s --emit obj --mcpu hawaii | wavelift inspect - | FileCheck %s -DNAME=gfx701 -DFLAGS=0x23
; RUN: wavelift compile %s --emit obj --mcpu gfx702 | wavelift inspect - | FileCheck %s -DNAME=gfx702 -DFLAGS=0x24
; RUN: wavelift compile %s --emit obj --mcpu kabini | wavelift inspect - | FileCheck %s -DNAME=gfx703 -DFLAGS=0x25
; RUN: wavelift compile %s --emit obj --mcpu bonaire | wavelift inspect - | FileCheck %s -DNAME=gfx704 -DFLAGS=0x26
; RUN: wavelift compile %s --emit obj --mcpu gfx705 | wavelift inspect - | FileCheck %s -DNAME=gfx705 -DFLAGS=0x3b
; RUN: wavelift compile %s --emit obj --mcpu carrizo | wavelift inspect - | FileCheck %s -DNAME=gfx801 -DFLAGS=0x128
; RUN: wavelift compile %s --emit obj --mcpu tonga | wavelift inspect - | FileCheck %s -DNAME=gfx802 -DFLAGS=0x29
; RUN: wavelift compile %s --emit obj --mcpu fiji | wavelift inspect - | FileCheck %s -DNAME=gfx803 -DFLAGS=0x2a
; RUN: wavelift compile %s --emit obj --mcpu tongapro | wavelift inspect - | FileCheck %s -DNAME=gfx805 -DFLAGS=0x3c
; RUN: wavelift compile %s --emit obj --mcpu stoney | wavelift inspect - | FileCheck %s -DNAME=gfx810 -DFLAGS=0x12b
; RUN: wavelift compile %s --emit obj --mcpu gfx900 | wavelift inspect - | FileCheck %s -DNAME=gfx900 -DFLAGS=0x12c
; RUN: wavelift compile %s --emit obj --mcpu gfx902 | wavelift inspect - | FileCheck %s -DNAME=gfx902 -DFLAGS=0x12d
; RUN: wavelift compile %s --emit obj --mcpu gfx904 | wavelift inspect - | FileCheck %s -DNAME=gfx904 -DFLAGS=0x12e
; RUN: wavelift compile %s --emit obj --mcpu gfx906 | wavelift inspect - | FileCheck %s -DNAME=gfx906 -DFLAGS=0x52f
; RUN: wavelift compile %s --emit obj --mcpu gfx909 | wavelift inspect - | FileCheck %s -DNAME=gfx909 -DFLAGS=0x131
; RUN: wavelift compile %s --emit obj --mcpu gfx90c | wavelift inspect - | FileCheck %s -DNAME=gfx90c -DFLAGS=0x132
; RUN: wavelift compile %s --emit obj --mcpu gfx950 | wavelift inspect - | FileCheck %s -DNAME=gfx950 -DFLAGS=0x54f

; CHECK: target amdgcn-amd-amdhsa--[[NAME]]{{$}}
; CHECK: flags [[FLAGS]]{{$}}
define amdgpu_kernel void @k() { ret void }
