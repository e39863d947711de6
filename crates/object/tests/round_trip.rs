//! What is written is read back, and damaged files are refused without a panic.

mod sample;

use wavelift_abi::{Field, KernelDescriptor, Os};
use wavelift_object::{CodeObject, Contents, Data, Program, ReadError};

fn files(program: &Program) -> [Vec<u8>; 2] {
    [program.relocatable().unwrap(), program.loadable().unwrap()]
}

#[test]
fn references_lead_to_their_symbols_once_loaded() {
    for target in sample::TARGETS {
        for file in files(&sample::program(target)) {
            sample::check_loaded_addresses(&file);
        }
    }
}

#[test]
fn entries_come_back_with_their_descriptors_and_arguments() {
    for program in sample::TARGETS.map(sample::program) {
        for file in files(&program) {
            let object = CodeObject::parse(&file).unwrap();
            assert_eq!(object.target.elf_flags(), program.target.elf_flags());
            // PAL describes one of the two kernels.
            let written = &program.entries[usize::from(program.target.os() == Os::Pal)..];
            assert_eq!(object.entries.len(), written.len());
            for (read, written) in object.entries.iter().zip(written) {
                let descriptor = written.resources.descriptor;
                assert_eq!((&read.name, read.stage), (&written.symbol.name, written.interface.kind().stage()));
                assert_eq!(
                    read.code_size,
                    written.listing.encode(program.target.processor).unwrap().bytes.len() as u64
                );
                assert_eq!(
                    (read.descriptor.granted_vgprs(&program.target), read.descriptor.scratch_bytes),
                    (descriptor.granted_vgprs(&program.target), descriptor.scratch_bytes)
                );
                let Some(kernarg) = written.interface.kernarg() else { continue };
                let layout = written.interface.input_layout(&program.target, written.resources.usage.inputs);
                assert_eq!(read.descriptor.input_layout(&object.target), layout);
                if program.target.os() == Os::Hsa {
                    assert_eq!(KernelDescriptor { entry_offset: 0, ..read.descriptor }, descriptor);
                    let explicit =
                        kernarg.arguments.iter().map(|argument| (argument.offset, argument.qualifiers.name.clone()));
                    let expected: Vec<_> =
                        explicit.chain(kernarg.hidden_arguments(false).map(|hidden| (hidden.offset, None))).collect();
                    let arguments = read.info.as_ref().unwrap().arguments.iter();
                    assert_eq!(
                        arguments.map(|argument| (argument.offset, argument.name.clone())).collect::<Vec<_>>(),
                        expected
                    );
                }
            }
        }
    }
}

#[test]
fn every_kernel_in_the_metadata_has_its_symbols_in_dynsym() {
    for program in sample::TARGETS.map(sample::with_every_linkage) {
        sample::check_exports(&program, &program.loadable().unwrap());
    }
}

#[test]
fn the_metadata_tells_of_a_dynamic_stack() {
    for (version, line) in [(5, ".uses_dynamic_stack: true"), (2, "IsDynamicCallStack: true")] {
        let mut program = sample::program(("amdgcn-amd-amdhsa", "gfx900", version));
        assert!(!program.assembly().unwrap().contains(line));
        program.entries[0].resources.descriptor.set(Field::DYNAMIC_STACK, 1);
        assert!(program.assembly().unwrap().contains(line), "{line}");
    }
}

#[test]
fn an_undefined_symbol_is_named() {
    let mut program = sample::program(("amdgcn--", "gfx600", 6));
    let file = program.loadable().unwrap();
    let loaded = CodeObject::parse(&file).unwrap().load(0, |_| None);
    assert_eq!(loaded, Err(ReadError::Undefined("SCRATCH_RSRC_DWORD0".to_owned())));

    let mut through_table = program.clone();
    sample::add_undefined_references(&mut through_table);
    assert!(through_table.relocatable().is_ok());
    // The weak symbol before it is null, as a linker makes it.
    assert!(through_table.loadable().unwrap_err().to_string().starts_with("the symbol \"elsewhere\" is undefined"));

    program.data[1] = Data::undefined("s0");
    assert!(program.relocatable().is_ok());
    assert!(program.loadable().unwrap_err().to_string().starts_with("the symbol \"s0\" is undefined"));
}

#[test]
fn symbols_that_a_file_cannot_hold_are_refused() {
    let refusal = |change: &dyn Fn(&mut Data)| {
        let mut program = sample::program(sample::TARGETS[0]);
        change(&mut program.data[0]);
        program.assembly().unwrap_err().to_string()
    };
    for (name, problem) in
        [("first.kd", "defined twice"), ("a\nb", "control character"), (".LBB0_1", "assemblers keep")]
    {
        assert!(refusal(&|data| data.symbol.name = name.to_owned()).contains(problem), "{name}");
    }
    assert!(refusal(&|data| data.contents = Contents::Zeros(1 << 40)).contains("limit of 1 GiB"));
    for (target, offset, problem) in [(0, 0, "not defined"), (8, 0, "not defined"), (1, 6, "outside its aliasee")] {
        assert!(refusal(&|data| data.contents = Contents::Alias { target, offset }).contains(problem), "{target}");
    }

    let mut program = sample::program(sample::TARGETS[0]);
    program.entries[0].symbol.name = "a\"b".to_owned();
    assert!(program.loadable().is_ok() && program.assembly().unwrap_err().to_string().contains("has a quote"));
}

#[test]
fn damaged_files_give_errors_and_no_panic() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut refused = 0;
    for file in sample::TARGETS.map(sample::program).iter().flat_map(files) {
        assert!(CodeObject::parse(&file[..rng.usize(..file.len())]).is_err());
        for _ in 0..300 {
            let mut damaged = file.clone();
            for _ in 0..rng.u32(1..6) {
                let at = rng.usize(..damaged.len() - 8);
                damaged[at..at + rng.usize(1..=8)].fill(rng.choice([0, 1, 0x7F, 0x80, 0x91, 0xDD, 0xFF]).unwrap());
            }
            let used = CodeObject::parse(&damaged).and_then(|object| {
                for entry in &object.entries {
                    entry.descriptor.input_layout(&object.target);
                }
                object.load(1 << 40, |_| Some(0)).map(|_| object.metadata().map(|metadata| metadata.to_string()))
            });
            refused += u32::from(used.is_err());
        }
    }
    assert!(refused > 1000, "{refused}");
}
