//! How calls, and what functions say of being called, are read and printed.

use wavelift_ir::{Index, Inlining, Input, Module, Op, link, parse};

const CALLEES: &str = "
declare signext i8 @declared(i32 inreg, i8)
declare amdgpu_gfx void @foreign()
define amdgpu_gfx void @inlined() { ret void }
define i32 @defined(i32 %x) { ret i32 %x }
@variable = global i32 0
";

/// The printed form of a call, or why it is unsupported. The printed module must read as the same.
fn reading(call: &str) -> String {
    let module = parse(format!("define void @caller(ptr %p, ptr addrspace(5) %s) {{\n{call}\nret void\n}}{CALLEES}"));
    let module = module.unwrap();
    let caller = module.functions.values().next().unwrap();
    if let Op::Unsupported(what) = &caller.instructions().next().unwrap().op {
        return what.to_string();
    }
    let printed = module.to_string();
    assert_eq!(parse(&printed).unwrap().to_string(), printed);
    let kind = if module.signatures.is_empty() { "direct" } else { "indirect" };
    format!("{kind}: {}", printed.lines().find(|line| line.contains("call ")).unwrap().trim())
}

#[test]
fn a_call_is_direct_if_its_signature_is_the_callees() {
    for (call, expected) in [
        ("tail call fastcc i32 @defined(i32 noundef 1)", "direct: %1 = tail call i32 @defined(i32 1)"),
        ("musttail call void %p()", "indirect: tail call void %p()"),
        ("notail call coldcc void %p()", "indirect: call void %p()"),
        ("call void @defined(i64 1)", "indirect: call void @defined(i64 1)"),
        ("call amdgpu_gfx void @inlined()", "direct: call amdgpu_gfx void @inlined()"),
        ("call i8 @declared(i32 1, i8 2)", "direct: %1 = call signext i8 @declared(i32 inreg 1, i8 2)"),
        (
            "call i8 @declared(i32 1, i8 zeroext 2)",
            "indirect: %1 = call signext i8 @declared(i32 inreg 1, i8 zeroext 2)",
        ),
        (
            "call zeroext i1 %p(ptr addrspace(5) noalias byval(i64) align 16 %s, i16 inreg signext 3)",
            "indirect: %1 = call zeroext i1 %p(ptr addrspace(5) byval(i64) align 16 %s, i16 inreg signext 3)",
        ),
        ("call void (ptr (...)*) %p(ptr null)", "indirect: call void %p(ptr null)"),
    ] {
        assert_eq!(reading(call), expected);
    }
}

#[test]
fn calls_that_would_use_other_registers_are_unsupported() {
    for (call, expected) in [
        ("call amdgpu_gfx void %p()", "the convention `amdgpu_gfx`"),
        ("call amdgpu_cs void %p()", "the convention `amdgpu_cs`"),
        ("call preserve_mostcc i8 @declared(i32 1, i8 2)", "the convention `preserve_mostcc`"),
        ("call void @foreign()", "a convention other than `ccc`"),
        ("call void @inlined(i32 1)", "a convention other than `ccc`"),
        ("call void (i32, ...) %p(i32 1, i32 2)", "a variadic call"),
        ("call void (...) @defined()", "a variadic call"),
        ("call void @variable()", "a call of a variable"),
        ("call addrspace(5) void %s()", "an address that is not flat"),
        ("call ptr addrspace(3) @llvm.stacksave.p3()", "a stack pointer outside"),
    ] {
        assert!(reading(call).contains(expected), "{call}: {}", reading(call));
    }
}

#[test]
fn stack_pointers_are_saved_and_restored() {
    let save = "call ptr addrspace(5) @llvm.stacksave.p5()";
    assert_eq!(reading(save), format!("direct: %1 = {save}"));
    assert_eq!(reading("call void @llvm.stackrestore(ptr %p)"), "direct: call void @llvm.stackrestore.p0(ptr %p)");
}

#[test]
fn inlining_comes_from_attributes_and_groups() {
    let source = "define void @a() { ret void }
        define void @b() alwaysinline { ret void }
        define void @c() #0 { ret void }
        attributes #0 = { nounwind noinline }";
    let module = parse(source).unwrap();
    for module in [parse(module.to_string()).unwrap(), module] {
        let inlining: Vec<_> = module.functions.values().map(|function| function.inlining).collect();
        assert_eq!(inlining, [Inlining::Default, Inlining::Always, Inlining::Never]);
    }
}

fn linked(sources: [&str; 2]) -> Module {
    let indices = sources.map(|source| Index::scan(source.as_bytes()).unwrap());
    let inputs = [0, 1].map(|file| Input { name: "file", source: sources[file].as_bytes(), index: &indices[file] });
    link(&inputs, &[]).0.unwrap()
}

fn defined_names(module: &Module) -> Vec<&str> {
    module.functions.values().filter(|function| !function.is_declaration()).map(|function| &*function.name).collect()
}

const LIBRARY: &str = "
@table = addrspace(4) constant ptr @in_table
define internal void @in_table() { ret void }
define void @pointed_to() { ret void }
define void @unused() { ret void }";

#[test]
fn a_link_keeps_the_first_files_exports_and_what_has_its_address_taken() {
    let first = "declare void @pointed_to()
        define ptr @exported() { ret ptr @pointed_to }
        define internal void @private() { ret void }
        define amdgpu_kernel void @kernel() { ret void }";
    let module = linked([first, LIBRARY]);
    assert_eq!(defined_names(&module), ["kernel", "in_table", "exported", "pointed_to"]);
    assert!(module.warnings.is_empty());
}

#[test]
fn a_fault_in_an_unused_export_is_a_warning() {
    let first = "define amdgpu_kernel void @kernel() { ret void }
        define fp128 @exported(fp128 %x) { %y = fneg fp128 %x ret fp128 %y }";
    let module = linked([first, LIBRARY]);
    assert_eq!(defined_names(&module), ["kernel", "in_table"]);
    assert_eq!(module.warnings.iter().map(|warning| warning.position.line).collect::<Vec<_>>(), [2]);
}
