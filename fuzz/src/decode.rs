//! Any bytes are decoded or refused. What is decoded can be printed, and survives encoding and decoding again.

#![no_main]

use std::hint::black_box;

use wavelift_isa::{Inst, PROCESSORS};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [choice, bytes @ ..] = input else { return };
    let processor = &PROCESSORS[usize::from(*choice) % PROCESSORS.len()];
    let Ok((inst, size)) = Inst::decode(bytes, processor) else { return };
    let text = inst.display(processor).to_string();
    black_box((inst.reads(processor).count(), inst.writes().count()));
    assert_eq!(inst.size(processor), size, "{text}");

    let mut encoded = Vec::new();
    inst.encode(processor, &mut encoded).expect("a decoded instruction is legal");
    assert_eq!(Inst::decode(&encoded, processor), Ok((inst, size)), "{text}");
});
