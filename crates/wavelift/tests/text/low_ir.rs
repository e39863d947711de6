//! The text of the low IR reads back as it was written, and no edit of it makes the compiler fail in itself.

use wavelift::{Options, compile};

use crate::mutants::assert_mutants_are_compiled_or_refused;
use crate::sources::{SOURCES, for_each_text, text_after};

/// The last pass of each stage, and the first where it has several.
const PASSES: [&str; 9] =
    ["translate", "promote", "place", "structure", "waterfall", "uniformity", "merge", "memory", "whole-wave"];

/// Words that the texts may lack.
const EXTRA_WORDS: [&str; 16] = [
    "true",
    "false",
    "0",
    "-1",
    "33",
    "255",
    "4096",
    "0x80000000",
    "indexed",
    "invariant",
    "ordered",
    "scalar",
    "uniform",
    "divergent",
    "bool",
    "divergent-loop",
];

#[test]
fn a_text_is_printed_back_as_it_stood() {
    for_each_text(&PASSES, |text, processor, pass| assert_eq!(text_after(text, processor, pass), text));
}

#[test]
fn a_compile_goes_on_from_a_text_to_the_same_code() {
    for source in SOURCES {
        let mut options = Options::default();
        options.processor = Some("gfx900".to_owned());
        let direct = compile(source, &options).unwrap().bytes;
        for pass in ["simplify", "uniformity", "merge", "memory", "whole-wave"] {
            assert_eq!(compile(text_after(source, "gfx900", pass), &options).unwrap().bytes, direct, "after {pass}");
        }
    }
}

#[test]
fn a_mutated_text_is_compiled_or_refused_with_a_line() {
    assert_mutants_are_compiled_or_refused(&PASSES, &EXTRA_WORDS);
}
