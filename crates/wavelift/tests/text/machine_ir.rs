//! The text of machine IR and of finished code reads back as it was written, and no edit of it makes the compiler fail
//! in itself.

use wavelift::{Options, compile};

use crate::mutants::assert_mutants_are_compiled_or_refused;
use crate::sources::{SOURCES, for_each_text, text_after};

/// A pass for each stage, and for each form of finished code.
const PASSES: [&str; 8] =
    ["schedule", "allocate-vgprs", "inactive-lanes", "linearise", "prologue", "allocate-sgprs", "emit", "branches"];

/// Words that the texts may lack.
const EXTRA_WORDS: [&str; 20] = [
    "0",
    "-1",
    "33",
    "255",
    "0x80000000",
    "off",
    "vcc",
    "exec",
    "m0",
    "s101",
    "v255",
    "a0",
    "scc",
    "execz",
    "fence",
    "ordered",
    "invariant",
    "early-clobber",
    "glc",
    "divergent-loop",
];

#[test]
fn a_text_is_printed_back_as_it_stood() {
    for_each_text(&PASSES, |text, processor, pass| assert_eq!(text_after(text, processor, pass), text));
}

#[test]
fn a_compile_goes_on_from_a_text_to_the_same_code() {
    let mut options = Options::default();
    options.processor = Some("gfx900".to_owned());
    for source in SOURCES {
        let direct = compile(source, &options).unwrap().bytes;
        for pass in PASSES {
            assert_eq!(compile(text_after(source, "gfx900", pass), &options).unwrap().bytes, direct, "after {pass}");
        }
    }
}

#[test]
fn line_ends_tabs_and_a_byte_order_mark_change_nothing() {
    for source in SOURCES {
        for pass in PASSES {
            let text = text_after(source, "gfx900", pass);
            let untidy = format!("\u{feff}{}", text.replace('\n', "\r\n").replace(' ', "\t"));
            assert_eq!(text_after(&untidy, "gfx900", pass), text);
        }
    }
}

#[test]
fn a_mutated_text_is_compiled_or_refused_with_a_line() {
    assert_mutants_are_compiled_or_refused(&PASSES, &EXTRA_WORDS);
}
