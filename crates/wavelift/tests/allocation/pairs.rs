//! Aligned pairs of VGPRs, which regalloc2 places itself where there are many.

use std::fmt::Write;

use wavelift::{Argument, Launch};

use crate::kernels::options;

const ROUNDS: u32 = 200;
const ROUND_WITH_CALL: u32 = 100;

/// Each round mixes the last two values, so one pair lives across the call.
fn source() -> String {
    let mut text = String::from(
        "define internal i64 @triple(i64 %x) noinline {
  %y = mul i64 %x, 3
  ret i64 %y
}
define amdgpu_kernel void @k(ptr addrspace(1) %data) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i64, ptr addrspace(1) %data, i32 %lane
  %v0 = load i64, ptr addrspace(1) %at
  %v1 = shl i64 %v0, 9
",
    );
    for round in 2..=ROUNDS {
        let last = round - 1;
        if round == ROUND_WITH_CALL {
            writeln!(text, "  %t{round} = call i64 @triple(i64 %v{last})").unwrap();
        } else {
            writeln!(text, "  %t{round} = lshr i64 %v{last}, 3").unwrap();
        }
        writeln!(text, "  %v{round} = add i64 %t{round}, %v{}", round - 2).unwrap();
    }
    text + &format!("  store i64 %v{ROUNDS}, ptr addrspace(1) %at\n  ret void\n}}")
}

fn expected(first: u64) -> u64 {
    let mut values = [first, first << 9];
    for round in 2..=ROUNDS {
        let mixed = if round == ROUND_WITH_CALL { values[1].wrapping_mul(3) } else { values[1] >> 3 };
        values = [values[1], mixed.wrapping_add(values[0])];
    }
    values[1]
}

#[test]
fn a_rare_call_leaves_the_pairs_to_regalloc2() {
    let mut options = options(None);
    options.processor = Some("gfx942".into());
    options.verify = true;
    let compiled = wavelift::compile(source(), &options).unwrap();
    let vgprs = &compiled.reports.iter().find(|report| report.name == "k").unwrap().vgprs;
    assert!(10 * vgprs.values_by_regalloc2 >= 9 * vgprs.values, "{} of {}", vgprs.values_by_regalloc2, vgprs.values);

    let inputs = [1, 0x0123_4567_89ab_cdef, u64::MAX];
    let mut data = inputs.map(u64::to_le_bytes).concat();
    wavelift::run(&compiled.bytes, &Launch::new(&[3], &[]), &mut [Argument::Buffer(&mut data)]).unwrap();
    assert_eq!(data, inputs.map(|input| expected(input).to_le_bytes()).concat());
}
