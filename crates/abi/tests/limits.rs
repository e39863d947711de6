//! The rules that generated code cannot show: limits that the allocator never passes, and encodings.

use wavelift_abi::{
    CodeObjectVersion, Field, Input, Inputs, Interface, KernelCode, KernelDescriptor, Needs, Resources, Setting,
    Target, TargetRequest, Usage,
};

fn kernel(processor: &str, attributes: &str) -> (Target, Interface) {
    let module = wavelift_ir::parse(format!("define amdgpu_kernel void @k() {attributes} {{ ret void }}")).unwrap();
    let (target, _) =
        Target::resolve(&module, &TargetRequest { processor: Some(processor), ..Default::default() }).unwrap();
    let interface = Interface::new(&module, module.entry_points().next().unwrap().1, &target).unwrap();
    (target, interface)
}

#[test]
fn register_limits_are_exact_and_in_llvms_words() {
    for (processor, most, flat_scratch, message) in [
        ("gfx803", 102, true, "addressable scalar registers (103) exceeds limit (102) in function 'k'"),
        ("gfx700", 102, false, "scalar registers (105) exceeds limit (104) in function 'k'"),
        ("gfx700", 100, true, "scalar registers (105) exceeds limit (104) in function 'k'"),
        ("gfx802", 94, false, "scalar registers (97) exceeds limit (96) in function 'k'"),
        ("gfx600", 100, false, "addressable scalar registers (101) exceeds limit (100) in function 'k'"),
    ] {
        let (target, interface) = kernel(processor, "");
        let using =
            |sgprs| Resources::new(&target, &interface, Usage { sgprs, vcc: true, flat_scratch, ..Usage::default() });
        assert_eq!(using(most).unwrap().budget.sgprs, most, "{processor}");
        assert_eq!(using(most + 1).unwrap_err().to_string(), message);
    }
}

#[test]
fn memory_limits_are_exact() {
    let (target, interface) = kernel("gfx900", "");
    let fits = |lds_bytes, scratch_bytes| {
        Resources::new(&target, &interface, Usage { lds_bytes, scratch_bytes, ..Usage::default() }).is_ok()
    };
    assert_eq!([fits(65536, 131056), fits(65537, 0), fits(0, 131057)], [true, false, false]);
}

#[test]
fn a_request_for_sgprs_is_raised_to_the_inputs() {
    let (target, interface) = kernel("gfx803", r#""amdgpu-num-sgpr"="4""#);
    let inputs = Inputs::from_iter([Input::ScratchDescriptor, Input::KernargPtr, Input::WorkGroupIdX]);
    assert_eq!(interface.budget(&target, Needs::default()).sgprs, 2);
    assert_eq!(interface.budget(&target, Needs { inputs, ..Needs::default() }).sgprs, 7);
}

#[test]
fn a_budget_shrinks_for_more_waves_and_never_grows() {
    let (target, interface) = kernel("gfx900", "");
    let budget = interface.budget(&target, Needs::default());
    let counts = |waves| {
        let part = budget.for_waves(&target, waves);
        (part.sgprs, part.vgprs)
    };
    assert_eq!([counts(1), counts(8), counts(11)], [(102, 64), (76, 32), (60, 24)]);
}

#[test]
fn descriptors_and_headers_decode_to_what_was_encoded() {
    let (target, interface) = kernel("gfx900", "");
    let inputs = Inputs::from_iter(Input::USER.into_iter().chain(Input::SYSTEM).chain([Input::WorkItemIdZ]));
    let usage = Usage { inputs, sgprs: 30, vgprs: 256, lds_bytes: 12, scratch_bytes: 34, ..Usage::default() };
    let resources = Resources::new(&target, &interface, usage).unwrap();
    let descriptor = resources.descriptor;
    assert_eq!((descriptor.rsrc1, descriptor.rsrc2, descriptor.properties), (0xAF_013F, 0x179F, 0x7F));
    assert_eq!((descriptor.get(Field::USER_SGPRS), descriptor.granted_vgprs(&target)), (15, 256));
    assert_eq!(KernelDescriptor::decode(&descriptor.encode()), descriptor);
    assert_eq!(descriptor.input_layout(&target), interface.input_layout(&target, inputs));

    let mut header = resources.kernel_code(&target, &interface);
    header.descriptor.entry_offset = 256;
    assert_eq!(KernelCode::decode(&header.encode()), header);
}

#[test]
fn an_elf_header_gives_its_target_back() {
    let (mut target, _) = kernel("gfx906:xnack-", "");
    let reread =
        |target: &Target| Target::from_elf(target.os().elf_abi(), target.elf_abi_version(), target.elf_flags());
    assert_eq!(reread(&target).as_ref(), Some(&target));
    target.version = CodeObjectVersion::V3;
    assert_eq!(reread(&target), Some(Target { sramecc: Setting::On, ..target }));
}
