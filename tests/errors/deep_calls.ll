; RUN: not wavelift compile %s --mcpu gfx803 2>&1 | FileCheck %s
; RUN: not wavelift compile %s --mcpu gfx900 2>&1 | FileCheck %s

define amdgpu_kernel void @k() {
  call void @0()
  ret void
}

define void @0() { call void @1() ret void }
define void @1() { call void @2() ret void }
define void @2() { call void @3() ret void }
define void @3() { call void @4() ret void }
define void @4() { call void @5() ret void }
define void @5() { call void @6() ret void }
define void @6() { call void @7() ret void }
define void @7() { call void @8() ret void }
define void @8() { call void @9() ret void }
define void @9() { call void @10() ret void }
define void @10() { call void @11() ret void }
define void @11() { call void @12() ret void }
define void @12() { call void @13() ret void }
define void @13() { call void @14() ret void }
define void @14() { call void @15() ret void }
define void @15() { call void @16() ret void }
define void @16() { call void @17() ret void }
define void @17() { call void @18() ret void }
define void @18() { call void @19() ret void }
define void @19() { call void @20() ret void }
define void @20() { call void @21() ret void }
define void @21() { call void @22() ret void }
define void @22() { call void @23() ret void }
define void @23() { call void @24() ret void }
define void @24() { call void @25() ret void }
define void @25() { call void @26() ret void }
define void @26() { call void @27() ret void }
define void @27() { call void @28() ret void }
define void @28() { call void @29() ret void }
define void @29() { call void @30() ret void }
define void @30() { call void @31() ret void }
define void @31() { call void @32() ret void }
define void @32() { call void @33() ret void }
define void @33() { call void @34() ret void }
define void @34() { call void @35() ret void }
define void @35() { call void @36() ret void }
define void @36() { call void @37() ret void }
define void @37() { call void @38() ret void }
define void @38() { call void @39() ret void }
define void @39() { call void @40() ret void }
define void @40() { call void @41() ret void }
define void @41() { call void @42() ret void }
define void @42() { call void @43() ret void }
define void @43() { call void @44() ret void }
define void @44() { call void @45() ret void }
define void @45() { call void @46() ret void }
define void @46() { call void @47() ret void }
define void @47() { call void @48() ret void }
define void @48() { call void @49() ret void }
define void @49() { call void @50() ret void }
define void @50() { call void @51() ret void }
define void @51() { call void @52() ret void }
define void @52() { call void @53() ret void }
define void @53() { call void @54() ret void }
define void @54() { call void @55() ret void }
define void @55() { call void @56() ret void }
define void @56() { call void @57() ret void }
define void @57() { call void @58() ret void }
define void @58() { call void @59() ret void }
define void @59() { call void @60() ret void }
define void @60() { call void @61() ret void }
define void @61() { call void @62() ret void }
define void @62() { call void @63() ret void }
define void @63() { call void @64() ret void }
define void @64() { call void @65() ret void }
define void @65() { call void @66() ret void }
define void @66() { call void @67() ret void }
define void @67() { call void @68() ret void }
define void @68() { call void @69() ret void }
define void @69() { call void @70() ret void }
define void @70() { call void @71() ret void }
define void @71() { call void @72() ret void }
define void @72() { call void @73() ret void }
define void @73() { call void @74() ret void }
define void @74() { call void @75() ret void }
define void @75() { call void @76() ret void }
define void @76() { call void @77() ret void }
define void @77() { call void @78() ret void }
define void @78() { call void @79() ret void }
define void @79() { call void @80() ret void }
define void @80() { call void @81() ret void }
define void @81() { call void @82() ret void }
define void @82() { call void @83() ret void }
define void @83() { call void @84() ret void }
define void @84() { call void @85() ret void }
define void @85() { call void @86() ret void }
define void @86() { call void @87() ret void }
define void @87() { call void @88() ret void }
define void @88() { call void @89() ret void }
define void @89() { call void @90() ret void }
define void @90() { call void @91() ret void }
define void @91() { call void @92() ret void }
define void @92() { call void @93() ret void }
define void @93() { call void @94() ret void }
define void @94() { call void @95() ret void }
define void @95() { call void @96() ret void }
define void @96() { call void @97() ret void }
define void @97() { call void @98() ret void }
define void @98() { call void @99() ret void }
; CHECK: error: calls nest more than 100 deep{{$}}
; CHECK-NEXT: --> {{.*}}deep_calls.ll:[[@LINE+1]]:21{{$}}
define void @99() { call void @100() ret void }
define void @100() { ret void }
