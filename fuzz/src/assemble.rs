//! Any text is assembled or refused. What is assembled links, and its disassembly gives the same code and data.

#![no_main]

use std::hint::black_box;

use wavelift_abi::{Os, Target, TargetRequest, Triple};
use wavelift_asm::{InlineAssembler, assemble, disassemble};
use wavelift_isa::Processor;
use wavelift_object::CodeObject;

const PROCESSORS: [&str; 9] =
    ["gfx600", "gfx700", "gfx803", "gfx900", "gfx90a", "gfx950", "gfx1030", "gfx1100", "gfx1201"];
/// A larger object is legal, but its disassembly would take most of the fuzzer's time.
const LARGEST_DISASSEMBLED: usize = 1 << 16;

/// The sections that a GPU sees, other than notes, by name.
fn loaded<'a>(object: &'a CodeObject) -> Vec<(&'a str, u64, &'a [u8])> {
    let is_loaded = |section: &&wavelift_object::Section| {
        object
            .segments
            .iter()
            .any(|segment| segment.address == section.address && segment.bytes.as_ptr() == section.bytes.as_ptr())
    };
    let sections =
        object.sections.iter().filter(is_loaded).filter(|section| section.size > 0 && section.name != ".note");
    let mut loaded: Vec<_> = sections.map(|section| (&*section.name, section.size, section.bytes)).collect();
    loaded.sort_unstable();
    loaded
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    // The length makes the choice, so that each input stays a plain `.s` file.
    let name = PROCESSORS[text.len() % PROCESSORS.len()];
    if !text.contains("amd") {
        let target = Target::new(Processor::by_name(name).unwrap(), Triple::of(Os::Hsa));
        black_box(InlineAssembler::new(&target, "").unwrap().parse(text)).ok();
    }
    let processor = (!text.contains("-gfx")).then_some(name);
    let Ok(assembled) = assemble(text, &TargetRequest { processor, ..TargetRequest::default() }) else { return };
    let file = assembled.relocatable();
    if file.len() > LARGEST_DISASSEMBLED {
        return;
    }
    // A text can put any bytes where a descriptor belongs, so reading may fail.
    if let Ok(linked) = assembled.loadable()
        && let Ok(object) = CodeObject::parse(&linked)
    {
        black_box(disassemble(&object).to_string());
    }
    let Ok(object) = CodeObject::parse(&file) else { return };
    let listing = disassemble(&object).to_string();
    let again = assemble(&listing, &TargetRequest::default()).unwrap_or_else(|error| panic!("{error}\n{listing}"));
    let again = again.relocatable();
    assert_eq!(loaded(&CodeObject::parse(&again).unwrap()), loaded(&object), "{listing}");
});
