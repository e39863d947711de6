//! Any text is compiled or refused, and never fails one of the compiler's own checks.

#![no_main]

use std::num::NonZeroUsize;

use wavelift::{ErrorKind, Format, Options};

/// Their number shares no factor with that of the formats, so that every pair is reached.
const PROCESSORS: [&str; 8] = ["gfx600", "gfx700", "gfx803", "gfx900", "gfx906", "gfx908", "gfx90a", "gfx942"];
const FORMATS: [Format; 3] = [Format::Assembly, Format::Object, Format::CodeObject];

libfuzzer_sys::fuzz_target!(|source: &[u8]| {
    // The length makes the choices, so that each input stays a plain `.ll` file.
    let mut options = Options::default();
    options.processor = Some(PROCESSORS[source.len() % PROCESSORS.len()].to_owned());
    options.format = FORMATS[source.len() % FORMATS.len()];
    options.threads = Some(NonZeroUsize::MIN);
    options.verify = true;
    if let Err(error) = wavelift::compile(source, &options) {
        let message = error.to_string();
        assert_ne!(error.kind, ErrorKind::Internal, "with {options:?}: {message}");
    }
});
