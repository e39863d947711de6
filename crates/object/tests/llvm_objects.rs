//! Holds the three outputs against LLVM's assembler, linker and ELF reader. LLVM 14 judges versions 2 and 3.

mod sample;

use std::fs;
use std::path::Path;
use std::process::Command;

use wavelift_abi::{Interface, Resources, Usage};
use wavelift_object::CodeObject;

/// Runs a tool in a folder. It must succeed without a complaint.
fn run(folder: &Path, command: &str) {
    let mut words = command.split_whitespace();
    let output = Command::new(words.next().unwrap()).args(words).current_dir(folder).output().expect(command);
    assert!(
        output.status.success() && output.stderr.is_empty(),
        "{command}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
}

/// llvm-mc's flags for a target.
fn flags((triple, id, version): (&str, &str, u32)) -> String {
    let (processor, settings) = id.split_once(':').unwrap_or((id, ""));
    let features: Vec<_> = settings
        .split_terminator(':')
        .map(|setting| setting.split_at(setting.len() - 1))
        .map(|(name, sign)| [sign, name].concat())
        .collect();
    let old_version = if version < 4 { format!("--amdhsa-code-object-version={version}") } else { String::new() };
    format!("-triple={triple} -mcpu={processor} -mattr={} {old_version} -filetype=obj", features.join(","))
}

/// Everything that a linker or a runtime would act on, in an order that does not depend on the file's.
fn facts(file: &[u8]) -> Vec<String> {
    let object = CodeObject::parse(file).unwrap();
    let section_name = |index: Option<usize>| index.map(|index| &object.sections[index].name);
    let mut facts = vec![format!(
        "{:?} {:#x} {:?}",
        object.target,
        object.elf_flags,
        object.metadata().map(|metadata| metadata.to_string())
    )];
    for section in object
        .sections
        .iter()
        .filter(|section| [".text", ".rodata", ".data", ".bss", ".AMDGPU.config"].contains(&&*section.name))
    {
        facts.push(format!(
            "{} {:?} {} {} {:x?}",
            section.name, section.flags, section.align, section.size, section.bytes
        ));
    }
    for symbol in &object.symbols {
        let place = (section_name(symbol.section), symbol.value, symbol.size);
        facts.push(format!("{} {:?} {:?} {:?} {place:?}", symbol.name, symbol.kind, symbol.binding, symbol.visibility));
    }
    for row in &object.relocations {
        let symbol = &row.symbol.as_ref().unwrap().name;
        facts.push(format!("{:?} {} {} {symbol} {}", section_name(Some(row.table)), row.offset, row.kind, row.addend));
    }
    // An assembler prints YAML again in its own way, and the document has been compared already.
    facts.extend(object.notes.iter().filter(|note| note.kind != 10).map(|note| format!("{note:?}")));
    facts.sort();
    facts
}

#[test]
fn the_assembler_makes_our_object_from_our_assembly() {
    for target in sample::TARGETS {
        let mut program = sample::with_every_linkage(target);
        sample::add_undefined_references(&mut program);
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("k.s"), program.assembly().unwrap()).unwrap();
        run(folder.path(), &format!("llvm-mc-{} {} k.s -o k.o", if target.2 < 4 { 14 } else { 22 }, flags(target)));
        let ours = facts(&program.relocatable().unwrap());
        let theirs = facts(&fs::read(folder.path().join("k.o")).unwrap());
        let only = |these: &[String], those: &[String]| {
            these.iter().filter(|fact| !those.contains(fact)).cloned().collect::<Vec<_>>()
        };
        assert_eq!(only(&ours, &theirs), only(&theirs, &ours), "{target:?}");
    }
}

#[test]
fn the_linker_makes_our_code_object_from_our_object() {
    for target in sample::TARGETS {
        let program = sample::with_every_linkage(target);
        let folder = tempfile::tempdir().unwrap();
        let ours = program.loadable().unwrap();
        fs::write(folder.path().join("k.o"), program.relocatable().unwrap()).unwrap();
        fs::write(folder.path().join("ours"), &ours).unwrap();
        run(folder.path(), "llvm-readelf-22 --all k.o ours");
        if !target.0.contains("amdhsa") {
            // Other systems keep addends in place, where ld.lld cannot read those of code.
            continue;
        }
        run(folder.path(), "ld.lld-22 -shared --no-undefined k.o -o theirs");
        let theirs = fs::read(folder.path().join("theirs")).unwrap();
        sample::check_loaded_addresses(&theirs);
        sample::check_exports(&program, &theirs);

        let ours = CodeObject::parse(&ours).unwrap();
        let theirs = CodeObject::parse(&theirs).unwrap();
        assert_eq!((&ours.target, ours.entries.len()), (&theirs.target, theirs.entries.len()));
        for (ours, theirs) in ours.entries.iter().zip(&theirs.entries) {
            assert_eq!(
                (&ours.name, &ours.info, ours.code_size, ours.address % 256),
                (&theirs.name, &theirs.info, theirs.code_size, 0)
            );
            assert_eq!(ours.descriptor.encode()[24..], theirs.descriptor.encode()[24..]);
        }
    }
}

#[test]
fn old_versions_have_the_notes_that_llc_14_writes() {
    // llc 14 drops the implicit block unless it is read, and lists three of its arguments only where they are needed.
    let text = r#"
        define amdgpu_kernel void @k(i8 %a, i32 addrspace(1)* %b, <3 x i16> %c, i32 addrspace(3)* align 4 %d) #0 {
          %implicit = call i8 addrspace(4)* @llvm.amdgcn.implicitarg.ptr()
          %byte = load volatile i8, i8 addrspace(4)* %implicit
          ret void
        }
        declare i8 addrspace(4)* @llvm.amdgcn.implicitarg.ptr()
        attributes #0 = { "amdgpu-no-hostcall-ptr" "amdgpu-no-default-queue" "amdgpu-no-completion-action" }"#;
    let module = wavelift_ir::parse(text).unwrap();
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("k.ll"), text).unwrap();
    for (processor, version) in [("gfx700", 2), ("gfx802", 2), ("gfx900", 2), ("gfx803", 3), ("gfx906", 3)] {
        let flags = format!("-mtriple=amdgcn-amd-amdhsa -mcpu={processor} --amdhsa-code-object-version={version}");
        run(folder.path(), &format!("llc-14 {flags} -filetype=obj k.ll -o k.o"));
        let theirs = fs::read(folder.path().join("k.o")).unwrap();
        let theirs = CodeObject::parse(&theirs).unwrap();
        let counts = theirs.entries[0].info.as_ref().unwrap();

        let mut program = sample::program(("amdgcn-amd-amdhsa", processor, version));
        program.entries.truncate(1);
        let entry = &mut program.entries[0];
        let function = module.entry_points().next().unwrap().1;
        let sgprs = counts.sgpr_count as u16 - program.target.special_sgprs(false, false);
        let usage = Usage { sgprs, vgprs: counts.vgpr_count as u16, ..Usage::default() };
        entry.symbol.name = function.name.clone();
        entry.interface = Interface::new(&module, function, &program.target).unwrap();
        entry.resources = Resources::new(&program.target, &entry.interface, usage).unwrap();
        let ours = program.relocatable().unwrap();
        let ours = CodeObject::parse(&ours).unwrap();

        let notes = |object: &CodeObject| {
            object
                .notes
                .iter()
                .map(|note| format!("{} {:?}", note.kind, String::from_utf8_lossy(note.bytes)))
                .collect::<Vec<_>>()
        };
        assert_eq!((ours.elf_flags, notes(&ours)), (theirs.elf_flags, notes(&theirs)), "{processor}");
        assert_eq!(ours.entries[0].descriptor.rsrc1, theirs.entries[0].descriptor.rsrc1, "{processor}");
    }
}
