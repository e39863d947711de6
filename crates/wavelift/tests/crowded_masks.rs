//! Functions in which lanes wait for more blocks at once than get masks.

use std::fmt::Write;

use wavelift::{Argument, Launch, Options};

const DEPTH: u32 = 90;
const ITEMS: u32 = 100;

/// A kernel that stores what `@work` makes of each work-item's id.
fn check(work: &str, expected: impl Fn(u32) -> u32) {
    let builds =
        [("gfx803", "noinline"), ("gfx942", "alwaysinline"), ("gfx1100", "noinline"), ("gfx1201", "alwaysinline")];
    for (processor, inlining) in builds {
        let text = format!(
            "define internal i32 @triple(i32 %x) noinline {{
               call void asm sideeffect \"v_mov_b32 v16, 170\", \"~{{v16}}\"()
               %triple = mul i32 %x, 3
               ret i32 %triple
             }}
             define internal i32 @work(i32 %id) {inlining} {{ {work} }}
             define amdgpu_kernel void @k(ptr addrspace(1) %out) {{
               %id = call i32 @llvm.amdgcn.workitem.id.x()
               %result = call i32 @work(i32 %id)
               %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
               store i32 %result, ptr addrspace(1) %at
               ret void
             }}"
        );
        let mut options = Options::default();
        options.processor = Some(processor.into());
        options.verify = true;
        let code = wavelift::compile(&text, &options).unwrap_or_else(|error| panic!("{error}")).bytes;
        let mut found = vec![0; 4 * ITEMS as usize];
        wavelift::run(&code, &Launch::new(&[ITEMS], &[ITEMS]), &mut [Argument::Buffer(&mut found)]).unwrap();
        let expected: Vec<u8> = (0..ITEMS).flat_map(|id| expected(id).to_le_bytes()).collect();
        assert_eq!(found, expected, "{processor}");
    }
}

#[test]
fn nested_branches_bring_every_lane_back() {
    let mut work = String::from("b0: %v0 = add i32 %id, 1\n");
    for level in 1..=DEPTH {
        let outer = level - 1;
        writeln!(
            work,
            "%c{level} = icmp uge i32 %id, {level}
             br i1 %c{level}, label %b{level}, label %join{level}
             b{level}: %v{level} = call i32 @triple(i32 %v{outer})"
        )
        .unwrap();
    }
    let mut inner = format!("%v{DEPTH}, %b{DEPTH}");
    for level in (1..=DEPTH).rev() {
        let outer = level - 1;
        writeln!(
            work,
            "br label %join{level}
             join{level}: %r{level} = phi i32 [ {inner} ], [ %v{outer}, %b{outer} ]
             %s{level} = add i32 %r{level}, 1"
        )
        .unwrap();
        inner = format!("%s{level}, %join{level}");
    }
    work.push_str("ret i32 %s1");
    check(&work, |id| (id + 1).wrapping_mul(3u32.wrapping_pow(id.min(DEPTH))).wrapping_add(DEPTH.min(id + 1)));
}

#[test]
fn lanes_leave_a_loop_by_many_exits() {
    let mut work = format!("entry: br label %t0\nt0: %left = phi i32 [ %id, %entry ], [ %less, %t{DEPTH} ]\n");
    for exit in 0..DEPTH {
        let next = exit + 1;
        writeln!(
            work,
            "%half{exit} = sub i32 %left, {exit}
             %scaled{exit} = mul i32 %half{exit}, 5
             %c{exit} = icmp eq i32 %scaled{exit}, 0
             br i1 %c{exit}, label %exit{exit}, label %t{next}
             exit{exit}: %r{exit} = call i32 @triple(i32 {exit})
             ret i32 %r{exit}
             t{next}:"
        )
        .unwrap();
    }
    work.push_str("%less = sub i32 %left, 7\nbr label %t0");
    check(&work, |id| 3 * (0..=id).rev().step_by(7).find(|&left| left < DEPTH).unwrap());
}
