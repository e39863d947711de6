//! A program with every kind of symbol, section and reference.

use wavelift_abi::{Input, Inputs, Interface, Os, Resources, Target, TargetRequest, Usage};
use wavelift_ir::{Align, Linkage, Visibility};
use wavelift_isa::{Inst, Listing, Opcode, Operand, Reg, Relocation, SymbolRef};
use wavelift_object::{Callable, Contents, Data, DataPointer, Entry, Program, Symbol};

/// Triple, processor and code object version.
pub const TARGETS: [(&str, &str, u32); 15] = [
    ("amdgcn-amd-amdhsa", "gfx900", 5),
    ("amdgcn-amd-amdhsa", "gfx906:sramecc+:xnack-", 6),
    ("amdgcn-amd-amdhsa-opencl", "gfx803", 4),
    ("amdgcn-amd-amdhsa", "gfx802", 5),
    ("amdgcn-amd-amdhsa", "gfx700", 5),
    ("amdgcn-amd-amdhsa", "gfx600", 5),
    ("amdgcn-amd-amdhsa", "gfx906", 3),
    ("amdgcn-amd-amdhsa", "gfx900", 2),
    ("amdgcn-amd-amdhsa", "gfx803", 2),
    ("amdgcn-mesa-mesa3d", "gfx900", 6),
    ("amdgcn-amd-amdpal", "gfx803", 6),
    ("amdgcn--", "gfx600", 6),
    ("amdgcn-amd-amdhsa", "gfx1030", 5),
    ("amdgcn-amd-amdhsa", "gfx1100", 6),
    ("amdgcn-amd-amdhsa", "gfx12-generic", 6),
];

const KERNELS: &str = r#"
define amdgpu_kernel void @first(ptr addrspace(1) noalias readonly %true, ptr addrspace(3) align 8 %"12", i8 %"a;b#c'é") {
  ret void
}
define weak protected amdgpu_kernel void @nan(<3 x i64> %n, i32 %"1e3") "amdgpu-waves-per-eu"="4,4" { ret void }
"#;
const SHADERS: &str = "
define amdgpu_ps float @pixel(i32 inreg %s, float %a, float %b) { ret float %b }
define amdgpu_vs void @vertex(<3 x float> %a) { ret void }
";
/// The items that the first kernel and the functions take the addresses of, in order.
pub const REACHED: [&str; 8] = ["table", "s0", "vcc list", "counter", "helper", "exported", "twin", "tail"];

pub fn program((triple, processor, version): (&str, &str, u32)) -> Program {
    let module = wavelift_ir::parse([KERNELS, if triple.contains("amdhsa") { "" } else { SHADERS }].concat()).unwrap();
    let request = TargetRequest {
        triple: Some(triple),
        processor: Some(processor),
        code_object_version: Some(version),
        ..TargetRequest::default()
    };
    let (target, _) = Target::resolve(&module, &request).unwrap();
    let entry = |function: &wavelift_ir::Function| {
        let interface = Interface::new(&module, function, &target).unwrap();
        let mut usage = Usage { sgprs: 14, vgprs: 5, ..Usage::default() };
        if function.name == "first" {
            let inputs = Inputs::from_iter([Input::KernargPtr, Input::WorkGroupIdY, Input::WorkItemIdY]);
            let inputs = inputs | interface.scratch_setup(&target).inputs();
            usage = Usage { inputs, vcc: true, lds_bytes: 1000, scratch_bytes: 48, spilled_vgprs: 3, ..usage };
        }
        Entry {
            symbol: Symbol { name: function.name.clone(), linkage: function.linkage, visibility: function.visibility },
            resources: Resources::new(&target, &interface, usage).unwrap(),
            listing: listing(function.name == "first", target.os() == Os::None),
            interface,
        }
    };
    let entries = module.functions.values().map(entry).collect();
    Program { target, entries, data: data() }
}

fn data() -> Vec<Data> {
    let object = |name: &str, linkage, align, writable, contents| Data {
        symbol: Symbol { name: name.to_owned(), linkage, visibility: Visibility::Default },
        align: Align::new(align).unwrap(),
        writable,
        contents,
    };
    let plain = |bytes: Vec<u8>| Contents::Bytes { bytes, pointers: Vec::new() };
    let code = || Contents::Code(Box::new(Callable { listing: listing(true, false), usage: Usage::default() }));
    let pointers = [(0, 0, 3), (12, 1, -1), (20, 4, 0)];
    let pointers = pointers.map(|(offset, target, addend)| DataPointer { offset, target, addend }).into();
    vec![
        object(REACHED[0], Linkage::External, 4, false, plain((1..=43).collect())),
        object(REACHED[1], Linkage::Internal, 128, false, plain(vec![7; 5])),
        object(REACHED[2], Linkage::WeakOdr, 8, false, Contents::Bytes { bytes: vec![0; 30], pointers }),
        object(REACHED[3], Linkage::External, 16, true, Contents::Zeros(5000)),
        object(REACHED[4], Linkage::Internal, 1, false, code()),
        object(REACHED[5], Linkage::External, 64, false, code()),
        object(REACHED[6], Linkage::Weak, 1, false, Contents::Alias { target: 4, offset: 0 }),
        object(REACHED[7], Linkage::Internal, 1, false, Contents::Alias { target: 0, offset: 40 }),
        Data::undefined("SCRATCH_RSRC_DWORD0"),
        object("unreferenced", Linkage::ExternWeak, 1, false, Contents::Undefined),
    ]
}

fn listing(reaches_data: bool, reaches_undefined: bool) -> Listing {
    let low = Operand::Reg(Reg::sgpr(12));
    let high = Operand::Reg(Reg::sgpr(13));
    let symbol = |symbol, kind, addend| Operand::Symbol(SymbolRef { symbol, kind, addend });
    let mut insts = Vec::new();
    for index in (0..REACHED.len() as u32).filter(|_| reaches_data) {
        insts.push(Inst::new(Opcode::s_getpc_b64, &[low]));
        insts.push(Inst::new(Opcode::s_add_u32, &[low, low, symbol(index, Relocation::Rel32Lo, 4)]));
        insts.push(Inst::new(Opcode::s_addc_u32, &[high, high, symbol(index, Relocation::Rel32Hi, 12)]));
    }
    if reaches_undefined {
        insts.push(Inst::new(Opcode::s_mov_b32, &[low, symbol(REACHED.len() as u32, Relocation::Abs32Lo, 0)]));
    }
    insts.push(Inst::new(Opcode::s_endpgm, &[]));
    Listing { insts, ..Listing::default() }
}

/// Loads a file, and checks that the code and the pointers in its data lead to the right symbols.
pub fn check_loaded_addresses(file: &[u8]) {
    const BASE: u64 = 0x7_FFFF_F000;
    let object = wavelift_object::CodeObject::parse(file).unwrap();
    let image = object.load(BASE, |name| (name == "SCRATCH_RSRC_DWORD0").then_some(0x1234)).unwrap();
    let address = |name: &str| object.symbols.iter().find(|symbol| symbol.name == name).unwrap().address;
    let word = |at: u64| u64::from(u32::from_le_bytes(*image[at as usize..].first_chunk().unwrap()));

    let kernel = address("first") + if object.target.has_kernel_code_headers() { 256 } else { 0 };
    for start in [kernel, address("helper"), address("exported")] {
        for (code, name) in (start..).step_by(20).zip(REACHED) {
            assert_eq!((code + 4).wrapping_add(word(code + 8) | word(code + 16) << 32), address(name), "{name}");
        }
    }
    assert_eq!([address("twin"), address("tail")], [address("helper"), address("table") + 40]);
    assert_eq!(address("exported") % 64, 0);
    let callables: Vec<u64> = object.callables().iter().map(|symbol| symbol.address).collect();
    assert!(callables.ends_with(&[address("helper"), address("exported")]));
    assert!(object.symbols.iter().all(|symbol| symbol.name != "unreferenced"));
    if object.target.os() == Os::None {
        assert_eq!(word(kernel + 20 * REACHED.len() as u64 + 4), 0x1234);
    }
    let pointer = |offset| word(address("vcc list") + offset) | word(address("vcc list") + offset + 4) << 32;
    assert_eq!([pointer(0), pointer(12)], [BASE + address("table") + 3, BASE + address("s0") - 1]);
    assert_eq!(pointer(20), BASE + address("helper"));
    assert_eq!((word(address("table")), address("s0") % 128), (0x0403_0201, 0));
    assert_eq!(image[address("counter") as usize..][..5000], [0; 5000]);
}

/// The program with a copy of its first kernel for each linkage and visibility that a definition can have.
pub fn with_every_linkage(target: (&str, &str, u32)) -> Program {
    use Linkage::*;
    let mut program = program(target);
    for linkage in [External, Private, Internal, AvailableExternally, LinkOnce, LinkOnceOdr, Weak, WeakOdr] {
        for visibility in [Visibility::Default, Visibility::Hidden, Visibility::Protected] {
            let symbol = Symbol { name: format!("{linkage:?}{visibility:?}"), linkage, visibility };
            program.entries.push(Entry { symbol, ..program.entries[0].clone() });
        }
    }
    program
}

/// Makes the function `helper` reach a weak and a hidden undefined symbol through the offset table.
pub fn add_undefined_references(program: &mut Program) {
    let low = Operand::Reg(Reg::sgpr(12));
    for (name, linkage, visibility, kind) in [
        ("optional", Linkage::ExternWeak, Visibility::Default, Relocation::GotPcRel32Lo),
        ("elsewhere", Linkage::External, Visibility::Hidden, Relocation::GotPcRel32Hi),
    ] {
        let reference = Operand::Symbol(SymbolRef { symbol: program.data.len() as u32, kind, addend: 4 });
        program
            .data
            .push(Data { symbol: Symbol { name: name.to_owned(), linkage, visibility }, ..Data::undefined(name) });
        let Contents::Code(helper) = &mut program.data[4].contents else { panic!("`helper` is a function") };
        helper.listing.insts.push(Inst::new(Opcode::s_add_u32, &[low, low, reference]));
    }
}

/// Checks that a code object describes the program's entries, and that a loader finds each in `.dynsym`.
pub fn check_exports(program: &Program, file: &[u8]) {
    use object::{Object, ObjectSymbol};
    let elf = object::read::elf::ElfFile64::<object::Endianness>::parse(file).unwrap();
    let defined = elf.dynamic_symbols().filter(|symbol| !symbol.is_undefined() && symbol.is_global());
    let exported: Vec<&str> = defined.map(|symbol| symbol.name().unwrap()).collect();
    let described = wavelift_object::CodeObject::parse(file).unwrap().entries;
    for name in program.entries.iter().map(|entry| entry.symbol.name.as_str()) {
        assert!(exported.contains(&name), "{name} for {}", program.target);
        assert_eq!(exported.contains(&format!("{name}.kd").as_str()), program.target.has_descriptors(), "{name}");
        if program.target.os() == Os::Hsa {
            assert!(described.iter().any(|entry| entry.name == name && entry.info.is_some()), "{name}");
        }
    }
}
