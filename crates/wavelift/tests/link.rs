//! Linking through the library. `tests/link` has the rules of resolution, run on the emulator.

use wavelift::build::{AddressSpace, Type};
use wavelift::{Compilation, Error, ErrorKind, Module, Options, Source, compile_linked};

const KERNEL: &str = "define amdgpu_kernel void @k() { ret void }";

/// Named `a.ll`, `b.ll` and so on.
fn sources(texts: &[&str]) -> Vec<Source> {
    ('a'..).zip(texts).map(|(letter, text)| Source::new(format!("{letter}.ll"), *text)).collect()
}

fn gfx900() -> Options {
    let mut options = Options::default();
    options.processor = Some("gfx900".into());
    options
}

fn link(texts: &[&str]) -> Result<Compilation, Error> {
    compile_linked(&sources(texts), &gfx900())
}

#[track_caller]
fn refused(texts: &[&str], expected: &str) {
    let error = link(texts).unwrap_err();
    assert_eq!((error.kind, error.to_string().as_str()), (ErrorKind::Invalid, expected));
}

#[test]
fn a_clash_names_both_places() {
    let function = "\ndefine float @f(float %x) { ret float %x }";
    let variable = "\n@f = addrspace(1) global i32 0";
    refused(&[function, KERNEL, variable], "c.ll:2:1: `@f` is defined twice: here, and at a.ll:2");

    let as_function = "but is defined at b.ll:2 as a function of type float (float)";
    let as_variable = "but is defined at b.ll:2 as a variable of type i32 in address space 1";
    let alias = "\n@f = alias float (float), ptr @g\ndefine internal float @g(float %x) { ret float %x }";
    for (declaration, definition, own, other) in [
        ("declare double @f(float)", function, "a function of type double (float)", as_function),
        ("declare float @f(float, ...)", function, "a function of type float (float, ...)", as_function),
        ("declare float @f()", alias, "a function of type float ()", as_function),
        ("@f = external global i32", function, "a variable of type i32 in address space 0", as_function),
        ("@f = external addrspace(4) global i32", variable, "a variable of type i32 in address space 4", as_variable),
        ("@f = external addrspace(1) global i64", variable, "a variable of type i64 in address space 1", as_variable),
        ("declare void @f()", variable, "a function of type void ()", as_variable),
    ] {
        refused(&[declaration, definition], &format!("a.ll:1:1: `@f` is declared here as {own}, {other}"));
    }
    refused(
        &["@l = appending global [0 x i8] []", "@l = global [0 x i8] []"],
        "b.ll:1:1: `@l` is not `appending` here, but is at a.ll:1",
    );
    let by_value = "define void @f(ptr addrspace(5) byval(i32) %p) { ret void }";
    assert!(link(&["declare void @f(ptr addrspace(5))", by_value]).is_err());
}

#[test]
fn the_types_that_clang_gives_one_variable_agree() {
    let definition = "@v = addrspace(1) global <{ i32, [3 x i32] }> <{ i32 1, [3 x i32] zeroinitializer }>";
    for ty in ["[4 x i32]", "[0 x i32]", "%opaque"] {
        link(&[&format!("%opaque = type opaque\n@v = external addrspace(1) global {ty}"), definition]).unwrap();
    }
    assert!(link(&["@v = external addrspace(1) global [5 x i32]", definition]).is_err());
}

#[test]
fn module_flags_must_agree() {
    let flag = |name, value| format!("\n!llvm.module.flags = !{{!0}}\n!0 = !{{i32 1, !\"{name}\", i32 {value}}}");
    for (name, one, other) in [("amdhsa_code_object_version", 400, 500), ("amdgpu.xnack", 0, 1)] {
        link(&[&flag(name, one), KERNEL, &flag(name, one)]).unwrap();
        refused(
            &[&flag(name, one), KERNEL, &flag(name, other)],
            &format!("c.ll:2:1: the module flag `{name}` is {other} here, but {one} at a.ll:2"),
        );
    }
    let linked = Module::link(&sources(&[KERNEL, &flag("amdgpu.xnack", 1)]), &[]).unwrap();
    assert!(linked.to_string().contains("!\"amdgpu.xnack\", i32 1"));
}

#[test]
fn data_layouts_must_agree_on_the_types_in_use() {
    let wide = "target datalayout = \"e-i64:64-i128:128\"";
    link(&[KERNEL, wide]).unwrap();
    let expected = "this data layout gives i128 16 bytes aligned to 16, but the default one of";
    let variable = "@v = addrspace(1) global i128 0";
    refused(&[variable, wide], &format!("b.ll:1:21: {expected} a.ll gives it 16 aligned to 8"));
    refused(&[wide, variable], &format!("a.ll:1:21: {expected} b.ll gives it 16 aligned to 8"));
}

#[test]
fn triples_and_processors_must_agree_unless_an_option_replaces_them() {
    let kernel = "target triple = \"amdgcn-amd-amdhsa\"\ndeclare void @f()
        define amdgpu_kernel void @k() \"target-cpu\"=\"gfx803\" { call void @f()  ret void }";
    let library = |triple, processor| {
        format!("target triple = \"{triple}\"\ndefine void @f() \"target-cpu\"=\"{processor}\" {{ ret void }}")
    };
    let compile = |library: &str, options: &Options| compile_linked(&sources(&[library, kernel]), options);
    let mut options = Options::default();
    assert_eq!(compile(&library("amdgcn--amdhsa", "fiji"), &options).unwrap().warnings, []);
    for triple in ["amdgcn-amd-amdpal", "x86_64-unknown-linux-gnu", "amdgpu9.42-amd-amdhsa"] {
        let error = compile(&library(triple, "gfx803"), &options).unwrap_err();
        assert_eq!(
            error.to_string(),
            format!("a.ll:1:17: the triple is '{triple}' here, but 'amdgcn-amd-amdhsa' at b.ll:1")
        );
    }
    let error = compile(&library("amdgcn-amd-amdhsa", "gfx900"), &options).unwrap_err();
    assert_eq!(error.to_string(), "a.ll:2:1: 'f' is for gfx900, but 'k' at b.ll:3 is for gfx803");

    options.processor = Some("gfx906".into());
    options.triple = Some("amdgcn-amd-amdhsa".into());
    assert_eq!(compile(&library("amdgcn-amd-amdpal", "gfx900"), &options).unwrap().warnings.len(), 2);
}

#[test]
fn places_survive_line_endings_marks_and_wide_characters() {
    let caller = "\u{feff}declare void @f()\r\ndefine amdgpu_kernel void @k() { call void @f()  ret void }\r\n";
    let callee = "\u{feff}; é\r\ndefine void @é() { ; }\r ret void\r\n call @\"é\n}é\" } define void @f() { oops }";
    let error = compile_linked(&[Source::new("ядро.ll", caller), Source::new("库.ll", callee)], &gfx900()).unwrap_err();
    assert!(error.to_string().starts_with("库.ll:4:26: "), "{error}");
    refused(&[KERNEL, "\ndefine void @f() {\n ret void"], "b.ll:2:18: this bracket is never closed");
    refused(&["define amdgpu_kernel void @j() { call void @k()  ret void }", KERNEL], "a.ll:1:44: `@k` is not defined");
}

#[test]
fn one_source_is_checked_whole() {
    let text = format!("{KERNEL}\ndefine void @f() {{ ret i32 0 }}");
    assert_eq!(link(&[&text]).unwrap_err().diagnostic.file.as_deref(), Some("a.ll"));
    link(&[&text, ""]).unwrap();
    assert_eq!(link(&[]).unwrap().warnings.len(), 1);
}

#[test]
fn a_line_of_a_report_leads_to_its_source() {
    let mut options = gfx900();
    options.report = true;
    let compilation = compile_linked(&sources(&["\n\n", "", &format!("\n{KERNEL}")]), &options).unwrap();
    let place = compilation.locate(compilation.reports[0].line.unwrap());
    assert_eq!((place.source, place.line), (2, 2));
}

#[test]
fn a_built_kernel_calls_what_was_kept() -> Result<(), Box<dyn std::error::Error>> {
    let library = sources(&[
        "declare i32 @six()\ndefine i32 @seven() { %x = call i32 @six()  %y = add i32 %x, 1  ret i32 %y }",
        "define i32 @six() { ret i32 6 }\ndefine void @other() { ret void }",
    ]);
    assert_eq!(Module::link(&library, &["eight"]).unwrap_err().kind, ErrorKind::Invalid);
    let mut module = Module::link(&library, &["seven"])?;
    let mut b = module.build_kernel("k")?;
    let out = b.param("out", Type::pointer(AddressSpace::Global))?;
    assert!(b.call("other", &[]).is_err());
    let seven = b.call("seven", &[])?.unwrap();
    b.store(out, seven)?;
    b.ret(None)?;
    b.finish()?;
    let _bytes = module.compile(&gfx900())?.bytes;
    #[cfg(feature = "emulator")]
    {
        let mut result = [0; 4];
        wavelift::run(&_bytes, &Default::default(), &mut [wavelift::Argument::Buffer(&mut result)])?;
        assert_eq!(u32::from_le_bytes(result), 7);
    }
    Ok(())
}

#[test]
fn cycles_across_files_end() {
    let one =
        "@a = alias void (), ptr @b\ndeclare void @b()\ndefine amdgpu_kernel void @k() { call void @a()  ret void }";
    let other = "@b = alias void (), ptr @a\ndeclare void @a()";
    assert!(link(&[one, other]).is_err());
    let points_to = |own, other| {
        format!(
            "@{own} = addrspace(1) global ptr addrspace(1) @{other}\n@{other} = external addrspace(1) global ptr addrspace(1)"
        )
    };
    link(&[&points_to("p", "q"), &points_to("q", "p")]).unwrap();
}

#[test]
fn damaged_files_never_panic() {
    let texts = [
        include_str!("../../../tests/link/resolution.ll"),
        include_str!("../../../tests/link/Inputs/first.ll"),
        include_str!("../../../tests/link/Inputs/second.ll"),
    ];
    let words: Vec<&str> = texts.iter().flat_map(|text| text.split_inclusive([' ', '\n'])).collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..3000 {
        let mut damaged = texts.map(|text| Vec::from_iter(text.split_inclusive([' ', '\n'])));
        for _ in 0..random.usize(1..4) {
            let text = &mut damaged[random.usize(..texts.len())];
            let at = random.usize(..text.len());
            text[at] = if random.u8(..4) == 0 { "" } else { words[random.usize(..words.len())] };
        }
        let damaged = damaged.map(|words| words.concat());
        if let Err(error) = link(&damaged.each_ref().map(String::as_str)) {
            assert_ne!(error.kind, ErrorKind::Internal, "{error}");
        }
    }
}
