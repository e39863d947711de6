//! What a compilation gives, and that threads can share one module.

use std::num::NonZeroUsize;

use wavelift::{ErrorKind, Module, Options, ParameterKind, build, policy};

const SOURCE: &str = r#"
@shared = internal addrspace(3) global [100 x i32] poison
define amdgpu_kernel void @first(i8 %flag, ptr addrspace(1) %out, ptr addrspace(3) align 8 %0, <3 x float> %v)
    "amdgpu-flat-work-group-size"="1,128" {
  store volatile i8 %flag, ptr addrspace(3) @shared
  store <3 x float> %v, ptr addrspace(1) %out
  ret void
}
define amdgpu_kernel void @second() "amdgpu-no-implicitarg-ptr" !reqd_work_group_size !{i32 8, i32 4, i32 2} { ret void }
"#;

fn options() -> Options {
    let mut options = Options::default();
    options.processor = Some("gfx900".into());
    options
}

#[test]
fn kernels_have_their_layout_and_resources() {
    let [first, second] = wavelift::compile(SOURCE, &options()).unwrap().kernels.try_into().unwrap();
    let layout: Vec<_> = first.parameters.iter().map(|it| (it.name.as_deref(), it.kind, it.offset, it.size)).collect();
    let local = first.parameters[2].kind;
    assert!(matches!(local, ParameterKind::Local { align: 8, .. }), "{local:?}");
    let expected = [
        (Some("flag"), ParameterKind::Value, 0, 1),
        (Some("out"), ParameterKind::Buffer, 8, 8),
        (None, local, 16, 4),
        (Some("v"), ParameterKind::Value, 32, 16),
        (None, ParameterKind::Hidden("hidden_block_count_x"), 48, 4),
    ];
    assert_eq!(layout[..5], expected);
    assert_eq!((first.kernarg_bytes, first.kernarg_align, first.max_work_group_size), (48 + 256, 16, 128));
    assert_eq!((first.resources.lds_bytes, first.resources.scratch_bytes), (400, 0));
    assert!((3..10).contains(&first.resources.vgprs), "{first:?}");
    assert_eq!((second.name.as_str(), second.kernarg_bytes), ("second", 0));
    assert_eq!(second.required_work_group_size, Some([8, 4, 2]));
}

#[test]
fn every_thread_gets_the_same_bytes() {
    let module = Module::parse(SOURCE).unwrap();
    let expected = wavelift::compile(SOURCE, &options()).unwrap().bytes;
    std::thread::scope(|scope| {
        for threads in 0..4 {
            let mut options = options();
            let module = &module;
            let expected = &expected;
            options.threads = NonZeroUsize::new(threads);
            scope.spawn(move || assert!(module.compile(&options).unwrap().bytes == *expected));
        }
    });
}

#[test]
fn an_empty_source_gets_a_warning() {
    assert_eq!(wavelift::compile("", &options()).unwrap().warnings[0].message, "the module defines nothing");
}

#[test]
fn a_mistyped_os_gets_a_warning() {
    for (triple, warnings) in
        [("amdgcn-amd-amdhas", 1), ("amdgcn--mesa3d", 0), ("amdgcn", 0), ("amdgcn--", 0), ("amdgcn--linux", 0)]
    {
        let mut options = options();
        options.triple = Some(triple.into());
        let found = wavelift::compile(SOURCE, &options).unwrap().warnings;
        assert!(found.len() == warnings && found.iter().all(|it| it.message.contains("'amdhas'")), "{found:?}");
    }
}

#[test]
fn sizes_that_no_work_group_can_meet_get_a_warning() {
    let warnings = |most: u32| {
        let attribute = format!(r#""amdgpu-flat-work-group-size"="1,{most}" !reqd"#);
        wavelift::compile(SOURCE.replace("!reqd", &attribute), &options()).unwrap().warnings
    };
    let [warning] = warnings(63).try_into().unwrap();
    assert!(warning.message.starts_with("'second' cannot be launched") && warnings(64).is_empty(), "{warning}");
}

#[test]
fn a_parse_error_has_its_place() {
    let error = Module::parse("define void @f() {\n  ret i32 %x\n}").unwrap_err();
    assert_eq!((error.kind, error.to_string().as_str()), (ErrorKind::Invalid, "2:11: `%x` is not defined"));
}

/// Checked by the compiler.
const _: () = {
    const fn shareable<T: Send + Sync>() {}
    shareable::<(Module, Options, wavelift::Compilation, wavelift::Error)>();
    shareable::<(build::Builder, build::Value, build::Block, build::BuildError)>();
    shareable::<(policy::Problem, policy::Web)>();
    #[cfg(feature = "emulator")]
    shareable::<(wavelift::Argument, wavelift::Launch, wavelift::RunError)>();
};
