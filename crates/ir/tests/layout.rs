//! A stated data layout decides sizes and alignments, or is refused with its line.

use wavelift_ir::{Type, parse};

/// As clang 14 writes it, as clang 17 to 20 do, and as Triton's LLVM 24 does. rustc and Zig write their LLVM's.
const AMDGCN_POINTERS: [&str; 3] = [
    "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32",
    "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128-p9:192:256:256:32",
    "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-\
     p9:192:256:256:32-p10:32:32",
];
const AMDGCN_REST: &str = "i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-\
                           v2048:2048-n32:64-S32-A5-G1-ni:7:8:9";
const X86_64: &str = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128";

/// The distance between array elements, and the alignment.
fn measure(layout: &str, ty: &str) -> (u64, u64) {
    let module = parse(format!("target datalayout = \"{layout}\"\n@g = external global {ty}")).unwrap();
    let ty = module.globals.values().next().unwrap().ty;
    (module.types.alloc_size(ty), module.types.align(ty).bytes())
}

#[test]
fn every_spelling_of_the_targets_layout_is_the_default() {
    let stated = AMDGCN_POINTERS.map(|pointers| format!("{pointers}-{AMDGCN_REST}"));
    for layout in stated.iter().map(String::as_str).chain(["", "A5", "A5-G1"]) {
        for (ty, expected) in [
            ("i1", (1, 1)),
            ("i24", (4, 4)),
            ("{ i32, i64 }", (16, 8)),
            ("i128", (16, 8)),
            ("<3 x i8>", (4, 4)),
            ("<5 x float>", (32, 32)),
            ("{ i8, ptr addrspace(3) }", (8, 4)),
            ("[2 x ptr addrspace(7)]", (64, 32)),
            ("[2 x ptr addrspace(8)]", (32, 16)),
            ("[2 x ptr addrspace(9)]", (64, 32)),
        ] {
            assert_eq!(measure(layout, ty), expected, "{ty} under {layout:?}");
        }
    }
}

#[test]
fn stated_alignments_and_llvms_defaults_apply() {
    for (layout, ty, expected) in [
        ("e", "{ i32, i64 }", (12, 4)),
        ("e", "i128", (16, 4)),
        ("e", "double", (8, 8)),
        (X86_64, "{ i8, i128 }", (32, 16)),
        (X86_64, "i65", (16, 16)),
        (X86_64, "i256", (32, 16)),
        (X86_64, "ptr addrspace(270)", (4, 4)),
        ("i1:32", "[3 x i1]", (12, 4)),
        ("i32:16:32", "{ i8, i24 }", (6, 2)),
        ("f64:32:64", "{ i32, double }", (12, 4)),
        ("f16:32", "[2 x bfloat]", (8, 4)),
        ("v96:32", "[2 x <3 x float>]", (24, 4)),
        ("v96:32", "<3 x i16>", (8, 8)),
        ("ve", "<3 x i16>", (6, 2)),
        ("ve", "<4 x i16>", (8, 8)),
        ("a:64", "[2 x { i8 }]", (16, 8)),
        ("a:64", "<{ i8 }>", (1, 1)),
        ("a:64", "[3 x i8]", (3, 1)),
        ("a0:0:64", "{ i8 }", (1, 1)),
        ("p:64:32", "{ i32, ptr addrspace(1) }", (12, 4)),
        ("p3:32:64", "[2 x ptr addrspace(3)]", (16, 8)),
        ("pz3(lds):32:32", "ptr addrspace(\"lds\")", (4, 4)),
        ("A5", "ptr addrspace(\"A\")", (4, 4)),
    ] {
        assert_eq!(measure(layout, ty), expected, "{ty} under {layout:?}");
    }
}

#[test]
fn a_late_layout_holds_for_what_came_before_it() {
    let text = "define i64 @f(ptr %p) {\n%a = alloca i128\n%v = load i64, ptr %p\nret i64 %v\n}\n\
                target datalayout = \"e-i128:128\"";
    let printed = parse(text).unwrap().to_string();
    for part in ["target datalayout = \"e-i128:128\"", "alloca i128, i32 1, align 16", "load i64, ptr %p, align 4"] {
        assert!(printed.contains(part), "{part}\nis not in\n{printed}");
    }
}

#[test]
fn a_layout_that_cannot_be_honoured_is_refused() {
    let module = |layout: &str, param: &str| {
        parse(format!("\ntarget datalayout = \"{layout}\"\ndefine void @f({param} %x) {{ ret void }}"))
    };
    let gives = |rest: &str| format!("the data layout gives pointers into address space {rest}");
    let malformed = |spec: &str| format!("`{spec}` in the data layout is malformed or unknown");
    for (layout, param, message) in [
        ("E-i64:64", "i8", "the data layout is big-endian, and AMD GPUs are little-endian".to_owned()),
        ("p:32:32", "ptr addrspace(1)", gives("1 32 bits, but they have 64")),
        ("p3:64:64", "ptr addrspace(3)", gives("3 64 bits, but they have 32")),
        ("p1:64:64:64:32", "<2 x ptr addrspace(1)>", gives("1 an index of 32 bits, but theirs has 64")),
        ("po5:32:32", "ptr addrspace(5)", gives("5 a `null` of all ones, which is not supported")),
        (X86_64, "{ ptr addrspace(3) }", gives("3 64 bits by default, but they have 32; add `p3:32:32`")),
        ("e-i64:24", "i8", malformed("i64:24")),
        ("i64:64:32", "i8", malformed("i64:64:32")),
        ("i8:16", "i8", malformed("i8:16")),
        ("p1:64", "i8", malformed("p1:64")),
        ("e--A5", "i8", malformed("")),
        ("é", "i8", malformed("é")),
    ] {
        assert_eq!(module(layout, param).unwrap_err().to_string(), format!("2:21: {message}"));
    }
    for (layout, param) in [("p:32:32", "ptr addrspace(3)"), ("p3:64:64", "ptr"), (X86_64, "ptr addrspace(3)")] {
        assert!(module(layout, param).is_ok(), "{param} under {layout}");
    }
}

#[test]
fn the_last_of_several_layouts_holds() {
    let lines = ["e", "i64:128", "i64:16"].map(|layout| format!("target datalayout = \"{layout}\"\n"));
    let module = parse(lines.concat()).unwrap();
    assert_eq!(module.types.align(Type::I64).bytes(), 2);
    assert_eq!(module.warnings[0].position.line, 1);
    assert_eq!(module.warnings[0].message, "the data layout on line 3 replaces this one");
}
