//! wavelift pads each matrix instruction, before and after each kind of neighbour, exactly as LLVM does.
//!
//! LLVM is given each padded sequence, to which it must add nothing, and the same without its `s_nop`, to which it must
//! add as many wait states as were taken out. The instructions come from LLVM's disassembler.

use std::collections::BTreeMap;
use std::fmt::Write;

use rayon::prelude::*;

use crate::findings::run_passes;
use crate::listing::{self, Function, Operand};
use crate::mir::Flat;
use crate::tools::{self, Processor};

/// The first instruction's registers.
const A: u32 = 0;
const D: u32 = 32;
const C: u32 = 64;
/// Registers that it does not touch.
const OTHER_FACTOR: u32 = 16;
const OTHER_RESULT: u32 = 96;

/// A matrix instruction, whose registers are yet to be chosen.
struct Product {
    mnemonic: String,
    /// Those of D, A, B and the rest.
    widths: Vec<u32>,
    modifiers: &'static str,
    /// `a` or `v`, for C and D.
    file: char,
}

fn tuple(file: char, first: u32, width: u32) -> String {
    if width == 1 { format!("{file}{first}") } else { format!("{file}[{first}:{}]", first + width - 1) }
}

impl Product {
    fn parse(line: &str, file: char) -> Self {
        let (mnemonic, operands) = line.split_once(' ').unwrap();
        let width = |operand: &str| match operand[1..].trim_matches(['[', ']']).split_once(':') {
            Some((first, last)) => last.parse::<u32>().unwrap() - first.parse::<u32>().unwrap() + 1,
            None => 1,
        };
        Self { mnemonic: mnemonic.to_owned(), widths: operands.split(", ").map(width).collect(), modifiers: "", file }
    }

    /// A sparse instruction has no C, and adds to `result`.
    fn on(&self, result: u32, (factor_file, factor): (char, u32), addend: u32) -> String {
        let is_sparse = self.mnemonic.starts_with("v_smfmac");
        let mut operands = vec![
            tuple(self.file, result, self.widths[0]),
            tuple(factor_file, factor, self.widths[1]),
            tuple('v', 8, self.widths[2]),
            if is_sparse { "v24".to_owned() } else { tuple(self.file, addend, self.widths[0]) },
        ];
        operands.resize(self.widths.len(), "v25".to_owned());
        format!("{} {} {}", self.mnemonic, operands.join(", "), self.modifiers)
    }
}

fn products(processor: Processor, file: char) -> Vec<Product> {
    let encodings: String = (0x80..=0xff).map(|number| format!("[0x40,0,{number},0xd3,0,0x11,0x02,0x05]\n")).collect();
    let text = tools::disassemble(&encodings, processor);
    let lines = text.lines().map(str::trim).filter(|line| line.starts_with("v_mfma") || line.starts_with("v_smfmac"));
    let mut products: Vec<_> = lines.map(|line| Product::parse(line, file)).collect();
    let mixed = products.iter().filter(|product| product.mnemonic.ends_with("f8f6f4"));
    let variants = mixed.flat_map(|product| {
        let result = product.widths[0];
        let scaled = product.mnemonic.replace("mfma", "mfma_scale");
        [
            (product.mnemonic.clone(), vec![result, 6, 4, result], "cbsz:2 blgp:4"),
            (scaled.clone(), vec![result, 4, 4, result, 1, 1], "cbsz:4 blgp:4"),
            (scaled, vec![result, 4, 8, result, 1, 1], "cbsz:4"),
        ]
    });
    let variants: Vec<_> =
        variants.map(|(mnemonic, widths, modifiers)| Product { mnemonic, widths, modifiers, file }).collect();
    products.extend(variants);
    products
}

/// Named sequences of instructions with `product` in them.
fn sequences(product: &Product, partners: &[&Product], processor: Processor) -> Vec<(&'static str, Vec<String>)> {
    let file = product.file;
    let first = product.on(D, ('v', A), C);
    let before = |text: &str| vec![text.to_owned(), first.clone()];
    let after = |text: &str| vec![first.clone(), text.to_owned()];
    let (read, write) = match file {
        'a' => ("v_accvgpr_read_b32", "v_accvgpr_write_b32"),
        _ => ("v_mov_b32_e32", "v_mov_b32_e32"),
    };
    let mut all = vec![
        ("write A", before(&format!("v_mov_b32_e32 v{A}, 0"))),
        ("write A in AGPRs", vec![format!("v_accvgpr_write_b32 a{A}, v30"), product.on(D, ('a', A), C)]),
        ("write C", before(&format!("{write} {file}{C}, v30"))),
        ("write D", before(&format!("{write} {file}{D}, v30"))),
        ("write indices", before("v_mov_b32_e32 v24, 0")),
        ("write scales", before("v_mov_b32_e32 v25, 0")),
        ("write EXEC", before("v_cmpx_eq_u32_e64 s[0:1], v30, v30")),
        ("dot", before(&format!("v_dot4_i32_i8 v{A}, v30, v30, v30"))),
        ("read", after(&format!("{read} v30, {file}{D}"))),
        ("overwrite", after(&format!("{write} {file}{D}, v30"))),
        ("overwrite C", after(&format!("{write} {file}{C}, v30"))),
        ("overwrite A", after(&format!("v_mov_b32_e32 v{A}, 0"))),
        ("chain", after(&product.on(D, ('v', OTHER_FACTOR), D))),
    ];
    if processor.name != "gfx908" {
        let store_other = "ds_write_b32 v30, v31".to_owned();
        all.extend([
            ("store", after(&format!("ds_write_b32 v30, {file}{D}"))),
            ("overwrite by load", after(&format!("ds_read_b32 {file}{D}, v30"))),
            ("overwrite C by load", after(&format!("ds_read_b32 {file}{C}, v30"))),
            ("store across", vec!["v_mov_b32_e32 v31, 0".to_owned(), first.clone(), store_other]),
        ]);
    }
    for partner in partners {
        let straddling = D - 2;
        all.push(("overlap", after(&partner.on(straddling, ('v', OTHER_FACTOR), straddling))));
        all.push(("multiply", after(&partner.on(OTHER_RESULT, (file, D), OTHER_RESULT))));
    }
    all
}

/// The places where the manuals ask for more than LLVM gives; see docs/errata.md.
fn follows_manual(kind: &str, code: &[String], processor: Processor) -> bool {
    let is_f32 = |text: &str| text.split(' ').next().unwrap().ends_with("_f32");
    match (kind, processor.name) {
        ("dot", name) => name != "gfx908",
        ("overlap", "gfx942") => is_f32(&code[0]) && !is_f32(&code[1]) && !code[1].contains("f64"),
        ("overwrite" | "overwrite by load", "gfx950") => code[0].starts_with("v_mfma_f64_16x16x4"),
        _ => false,
    }
}

/// Takes out the `s_nop`, and gives the wait states that they gave.
fn strip_nops(function: &mut Function) -> i64 {
    let nops = function.instructions.extract_if(.., |instruction| instruction.opcode.starts_with("S_NOP"));
    nops.map(|nop| if let Operand::Immediate(count) = nop.operands[0] { count + 1 } else { panic!("{}", nop.text) })
        .sum()
}

fn check(processor: Processor, file: char, expected_products: usize) -> Vec<String> {
    let products = products(processor, file);
    assert_eq!(products.len(), expected_products, "{processor}");
    // One for each pipeline, and a sparse one.
    let kinds = ["16x16x4f32", "16x16x16f16", "16x16x4f64", "smfmacf3216x16x32f16"];
    let is_partner = |product: &&Product| kinds.iter().any(|kind| product.mnemonic.replace('_', "").ends_with(kind));
    let partners: Vec<_> = products.iter().filter(is_partner).collect();
    let sequences: Vec<_> = products.iter().flat_map(|product| sequences(product, &partners, processor)).collect();

    let mut code = String::new();
    for (index, (_, lines)) in sequences.iter().enumerate() {
        writeln!(code, "function \"f{index}\" {{\n.L0:\n{}\ns_endpgm\n}}", lines.join("\n")).unwrap();
    }
    let assembly = tools::pad_hazards(&code, processor);
    let mut functions = listing::parse(&tools::show_instructions(&assembly, processor), processor.name);
    assert_eq!(functions.len(), sequences.len());
    let findings = run_passes(&functions.iter().collect::<Vec<_>>(), processor, Flat::Global);
    let mut failures: Vec<_> = findings.iter().map(ToString::to_string).collect();

    let ours: Vec<_> = functions.iter_mut().map(strip_nops).collect();
    let mut theirs = BTreeMap::<_, i64>::new();
    for finding in run_passes(&functions.iter().collect::<Vec<_>>(), processor, Flat::Global) {
        let count: i64 = finding.wanted.to_string().strip_prefix("s_nop ").unwrap().parse().unwrap();
        *theirs.entry(&finding.function.title).or_default() += count + 1;
    }
    for (((kind, lines), function), ours) in sequences.iter().zip(&functions).zip(ours) {
        let theirs = theirs.get(&function.title).copied().unwrap_or(0);
        let is_expected = if follows_manual(kind, lines, processor) { ours > theirs } else { ours == theirs };
        if !is_expected {
            failures.push(format!("{processor}, {kind}: {ours} wait states, LLVM {theirs}: {}", lines.join("; ")));
        }
    }
    failures
}

#[test]
fn matrix_instructions_are_padded_as_llvm_pads_them() {
    let runs = [("gfx908", 'a', 20), ("gfx90a", 'v', 27), ("gfx942", 'a', 46), ("gfx950", 'v', 72)];
    let failures: Vec<_> =
        runs.into_par_iter().flat_map(|(name, file, count)| check(Processor::new(name), file, count)).collect();
    assert!(failures.is_empty(), "{} failures:\n{}", failures.len(), failures.join("\n"));
}
