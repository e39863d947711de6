//! Any bytes are read as an object file or refused. What is read can be listed and loaded.

#![no_main]

use std::hint::black_box;

use wavelift_object::CodeObject;

/// A larger image is legal, but would pass the fuzzer's limit on memory.
const LARGEST_LOADED: u64 = 1 << 24;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let Ok(object) = CodeObject::parse(file) else { return };
    black_box(object.metadata().map(|metadata| metadata.to_string()));
    black_box(object.config());
    black_box(wavelift_asm::disassemble(&object).to_string());
    for entry in &object.entries {
        black_box(object.bytes_at(entry.address, entry.code_size));
    }
    if object.image_size() <= LARGEST_LOADED
        && let Ok(image) = object.load(1 << 40, |_| Some(0))
    {
        assert_eq!(image.len() as u64, object.image_size());
    }
});
