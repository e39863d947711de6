//! What the parser makes of sound text, and what the printer makes of that.

use wavelift_ir::{
    AddressSpace, Block, CallingConvention, ConstKind, Function, Intrinsic, Module, Op, Operand, Position, Terminator,
    ValueRange, parse,
};

const CANONICAL: &str = include_str!("inputs/canonical.ll");
const LOOSE: &str = include_str!("inputs/loose.ll");

fn function<'m>(module: &'m Module, name: &str) -> &'m Function {
    module.functions.values().find(|function| function.name == name).unwrap()
}

#[test]
fn canonical_text_prints_as_it_reads() {
    assert_eq!(parse(CANONICAL).unwrap().to_string(), CANONICAL.replace("\r\n", "\n"));
}

#[test]
fn old_constant_comparisons_and_selections_are_read_and_checked() {
    let module = |value| format!("@g = addrspace(3) global i8 undef\ndefine i32 @f() {{ ret i32 {value} }}");
    let value = "select (i1 icmp eq (ptr addrspace(3) @g, ptr addrspace(3) null), i32 1, i32 2)";
    assert!(parse(module(value)).unwrap().to_string().contains(value));
    for wrong in ["icmp eq (i32 1, i32 2)", "select (i8 1, i32 1, i32 2)", "select (i1 true, i8 1, i32 2)"] {
        assert!(parse(module(wrong)).is_err(), "{wrong}");
    }
}

#[test]
fn line_ends_tabs_and_a_byte_order_mark_change_nothing() {
    for text in [CANONICAL, LOOSE] {
        let saved = format!("\u{feff}{}", text.replace('\n', "\r\n").replace("  ", "\t"));
        assert_eq!(parse(saved).unwrap().to_string(), parse(text).unwrap().to_string());
    }
}

#[test]
fn non_ascii_names_read_alike_in_every_spelling() {
    for name in ["größe", "\"größe\"", "\"gr\\C3\\B6\\C3\\9Fe\""] {
        let module = parse(format!("define void @{name}(i32 %{name}) {{ ret void }}")).unwrap();
        assert_eq!(function(&module, "größe").params[0].name.as_deref(), Some("größe"));
    }
}

#[test]
fn an_attribute_may_hold_any_bytes() {
    let module =
        parse(r#"define void @f() #0 { ret void } attributes #0 = { "note"="\FF" "target-cpu"="gfx900" }"#).unwrap();
    assert_eq!(function(&module, "f").attribute("target-cpu"), Some("gfx900"));
}

#[test]
fn a_target_flag_with_another_value_is_ignored_with_a_warning() {
    let module = parse(r#"!llvm.module.flags = !{!0} !0 = !{i32 1, !"amdgpu.xnack", !"any"}"#).unwrap();
    assert_eq!(module.xnack, None);
    assert_eq!(module.warnings[0].message, "the module flag `amdgpu.xnack` is neither 0 nor 1, and is ignored");
}

#[test]
fn old_and_loose_text_is_understood() {
    let module = parse(LOOSE).unwrap();
    let kernel = function(&module, "old");
    assert_eq!(kernel.convention, CallingConvention::Kernel);
    assert_eq!(
        ["own", "target-cpu", "flag", "nounwind"].map(|key| kernel.attribute(key)),
        [Some("1"), Some("gfx803"), Some(""), None]
    );
    assert_eq!(kernel.metadata.work_group_size_hint, Some([8, 4, 2]));
    assert_eq!(kernel.metadata.args[2].name.as_deref(), Some("n"));
    assert!(module.has_printf_formats);

    let &[id] = kernel.block_insts(Block::ENTRY) else { panic!("the debug calls should be dropped") };
    assert!(matches!(kernel[id].op, Op::Intrinsic { intrinsic: Intrinsic::WorkitemIdX, .. }));
    assert_eq!(kernel.range(id), Some(ValueRange { start: 0, end: 256 }));
    assert_eq!(kernel[id].position, Position { line: 18, column: 3 });

    let printed = module.to_string();
    for line in [
        "type { ptr addrspace(1), { i8, float }, ptr }",
        "@llvm.memcpy.p1.p4.i32(ptr addrspace(1) align 2 %5, ptr addrspace(4) align 2 getelementptr ({ i8, float }, \
         ptr addrspace(4) @__unnamed_0, i32 0, i32 0), i32 4, i1 false)",
        "%7 = atomicrmw uinc_wrap ptr addrspace(1) %6, i32 9 syncscope(\"agent\") seq_cst, align 4",
        "store i32 %7, ptr addrspace(1) %6, align 4",
    ] {
        assert!(printed.contains(line), "{line}\nis not in\n{printed}");
    }
}

#[test]
fn what_cannot_be_compiled_is_described() {
    let module = parse(LOOSE).unwrap();
    let descriptions =
        function(&module, "unsupported").instructions().filter_map(|instruction| match &instruction.op {
            Op::Unsupported(what) => Some(&**what),
            Op::Assembly { .. } => None,
            op => panic!("{op:?}"),
        });
    let expected = [
        "a call to the variadic function `printf`; pass the values in a buffer",
        "the image intrinsic `llvm.amdgcn.image.load.1d.v4f32.i32`; keep the pixels in a buffer",
        "the intrinsic `llvm.amdgcn.rcp.unheard`",
    ];
    assert_eq!(descriptions.collect::<Vec<_>>(), expected);
}

#[test]
fn constants_have_the_bits_that_llvm_gives_them() {
    for (ty, text, expected) in [
        ("i8", "-1", ConstKind::Int(255)),
        ("i1", "true", ConstKind::Int(1)),
        ("i65", "-1", ConstKind::Int((1 << 65) - 1)),
        ("i130", "-1", ConstKind::WideInt(u128::MAX * num_bigint::BigUint::from(4u8) + 3u8)),
        ("i200", "u0xff", ConstKind::Int(255)),
        ("i64", "18446744073709551615", ConstKind::Int(u64::MAX.into())),
        ("i32", "u0xff", ConstKind::Int(255)),
        ("i32", "zeroinitializer", ConstKind::Int(0)),
        ("float", "-2.500000e-01", ConstKind::Float(0xbe80_0000)),
        ("float", "0x36A0000000000000", ConstKind::Float(1)),
        ("float", "0xFFF4000000000000", ConstKind::Float(0xffa0_0000)),
        ("half", "1.0", ConstKind::Float(0x3c00)),
        ("bfloat", "1.0", ConstKind::Float(0x3f80)),
        ("double", "0x1", ConstKind::Float(1)),
        ("ptr", "zeroinitializer", ConstKind::Zero),
    ] {
        let module = parse(format!("define {ty} @f() {{ ret {ty} {text} }}")).unwrap();
        let Terminator::Return(Some(Operand::Const(constant))) = *function(&module, "f").terminator(Block::ENTRY)
        else {
            panic!("{text} is not a constant");
        };
        assert_eq!(*module.constants.kind(constant), expected, "{ty} {text}");
    }
}

#[test]
fn types_follow_the_data_layout() {
    for (text, store_size, alloc_size, align) in [
        ("i1", 1, 1, 1),
        ("i24", 3, 4, 4),
        ("i48", 6, 8, 8),
        ("i65", 9, 16, 8),
        ("i128", 16, 16, 8),
        ("ptr addrspace(3)", 4, 4, 4),
        ("ptr addrspace(4)", 8, 8, 8),
        ("<3 x i8>", 3, 4, 4),
        ("<5 x i32>", 20, 32, 32),
        ("<9 x i1>", 2, 2, 2),
        ("<16 x i64>", 128, 128, 128),
        ("[3 x i16]", 6, 6, 2),
        ("[2 x <3 x float>]", 32, 32, 16),
        ("{ i64, i8 }", 16, 16, 8),
        ("<{ i8, i64 }>", 9, 9, 1),
        ("{}", 0, 0, 1),
    ] {
        let module = parse(format!("@g = external addrspace(1) global {text}")).unwrap();
        let global = module.globals.values().next().unwrap();
        let types = &module.types;
        let ty = global.ty;
        assert_eq!(global.address_space, AddressSpace::GLOBAL);
        assert_eq!(
            (types.store_size(ty), types.alloc_size(ty), types.align(ty).bytes()),
            (store_size, alloc_size, align),
            "{text}"
        );
    }
}

#[test]
fn every_intrinsic_is_found_by_its_name() {
    for intrinsic in Intrinsic::all() {
        assert_eq!(Intrinsic::from_name(intrinsic.name()), Some(intrinsic));
        assert_eq!(Intrinsic::from_name(&format!("{}.v2bf16.p1i8", intrinsic.name())), Some(intrinsic));
    }
}

#[test]
fn a_comment_ends_at_a_carriage_return() {
    let module = wavelift_ir::parse(b"; a comment\rdefine amdgpu_kernel void @k() {\r  ret void\r}\r").unwrap();
    assert_eq!(module.entry_points().count(), 1);
}
