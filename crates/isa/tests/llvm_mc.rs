//! Compares the tables with LLVM 22's assembler, which must be installed as `llvm-mc-22`.

mod samples;

use std::io::Write;
use std::process::{Command, Output, Stdio};

use wavelift_isa::*;

fn llvm_mc(cpu: &str, flags: &[&str], text: &str) -> Output {
    let mut child = Command::new("llvm-mc-22")
        .args(["-triple=amdgcn-amd-amdhsa", "-mcpu", cpu])
        .args(flags)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .expect("llvm-mc-22 is installed");
    // It reads all of its input before it writes anything.
    child.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
    child.wait_with_output().unwrap()
}

/// The bytes of each line, or the assembler's complaint.
fn assemble(processor: &Processor, features: &str, lines: &[String]) -> Vec<Result<Vec<u8>, String>> {
    let output = llvm_mc(processor.name, &["-show-encoding", &format!("-mattr={features}")], &lines.join("\n"));
    let mut errors = vec![None; lines.len()];
    for line in String::from_utf8(output.stderr).unwrap().lines() {
        if let Some((place, message)) = line.split_once(": error: ") {
            errors[place.split(':').nth(1).unwrap().parse::<usize>().unwrap() - 1] = Some(message.to_owned());
        }
    }
    let stdout = String::from_utf8(output.stdout).unwrap();
    let mut encodings = stdout.lines().filter_map(|line| line.split_once("encoding: [")).map(|(_, list)| {
        list.trim_end_matches(']').split(',').map(|byte| u8::from_str_radix(&byte[2..], 16).unwrap()).collect()
    });
    errors.into_iter().map(|error| error.map_or_else(|| Ok(encodings.next().unwrap()), Err)).collect()
}

/// Where LLVM's bytes for our text are not ours.
fn differences(processor: &Processor, insts: Vec<Inst>) -> Vec<String> {
    let wave_size = insts[0].wave_size;
    let texts = insts.into_iter().map(|inst| (inst, inst.display(processor).to_string()));
    let names_half = |(_, text): &(Inst, String)| text.contains(".l") || text.contains(".h");
    let (with_halves, others): (Vec<_>, _) = texts.partition(names_half);
    let mut differences = Vec::new();
    for (group, feature) in [(with_halves, ",+real-true16"), (others, "")] {
        let (insts, lines): (Vec<_>, Vec<_>) = group.into_iter().unzip();
        let features = format!("+wavefrontsize{}{feature}", wave_size.lanes());
        for ((inst, line), theirs) in insts.iter().zip(&lines).zip(assemble(processor, &features, &lines)) {
            let mut ours = Vec::new();
            inst.encode(processor, &mut ours).unwrap();
            if theirs.as_ref() != Ok(&ours) {
                differences
                    .push(format!("{} {wave_size:?}: {line}: ours {ours:02x?}, theirs {theirs:02x?}", processor.name));
            }
        }
    }
    differences
}

#[test]
fn our_text_assembles_to_our_bytes() {
    let mut all = Vec::new();
    for processor in PROCESSORS {
        let default = WaveSize::default_on(processor);
        let is_representative = samples::REPRESENTATIVES.contains(&processor.name);
        all.extend(differences(
            processor,
            samples::legal_instructions(processor, if is_representative { 24 } else { 1 }),
        ));
        if is_representative && default != WaveSize::Wave64 {
            all.extend(differences(processor, samples::legal_instructions_in(processor, WaveSize::Wave64, 4)));
        }
    }
    assert!(all.is_empty(), "{}", all.join("\n"));
}

#[test]
fn what_a_processor_lacks_is_refused() {
    for processor in PROCESSORS {
        let (present, absent): (Vec<Opcode>, _) = Opcode::ALL.iter().partition(|&&opcode| processor.supports(opcode));
        let spelt: Vec<_> = present.iter().map(|opcode| opcode.mnemonic(processor.generation)).collect();
        // From gfx942, LLVM takes most of gfx90a's names of matrix instructions for newer ones.
        let gfx90a = Processor::by_name("gfx90a").unwrap();
        let is_older_name = |opcode: Opcode| opcode.row().matrix.is_some() && gfx90a.supports(opcode);
        let absent = absent.iter().filter(|&&opcode| !(processor.has(Feature::Cdna3Matrix) && is_older_name(opcode)));
        // A load with the `lds` bit has no mnemonic of its own.
        let absent = absent.filter(|opcode| !opcode.has_lds_bit() && **opcode != Opcode::v_dual);
        // LLVM takes the names of the signed dot products for the mixed ones that replace them.
        let is_replaced = |opcode| matches!(opcode, Opcode::v_dot4_i32_i8 | Opcode::v_dot8_i32_i4);
        let absent = absent.filter(|&&opcode| !(is_replaced(opcode) && processor.supports(Opcode::v_dot4_i32_iu8)));
        let names = absent.map(|opcode| opcode.name().trim_end_matches("_gfx11")).filter(|name| !spelt.contains(name));
        let lines: Vec<_> = names.map(str::to_owned).collect();
        for (line, result) in lines.iter().zip(assemble(processor, "", &lines)) {
            assert!(
                result.as_ref().is_err_and(|e| e.contains("not supported")),
                "{}: {line}: {result:?}",
                processor.name
            );
        }
    }
}

#[test]
fn a_listing_assembles_to_the_same_code() {
    use Opcode::*;
    let processor = Processor::by_name("gfx900").unwrap();
    let s0 = Operand::Reg(Reg::sgpr(0));
    let symbol = |kind, addend| Operand::Symbol(SymbolRef { symbol: 0, kind, addend });
    let insts = vec![
        Inst::new(s_cbranch_scc0, &[Label(1).into()]),
        Inst::new(s_add_u32, &[s0, s0, symbol(Relocation::Rel32Lo, 4)]),
        Inst::new(s_addc_u32, &[s0, s0, symbol(Relocation::Rel32Hi, -12)]),
        Inst::new(s_add_u32, &[s0, s0, symbol(Relocation::GotPcRel32Lo, 4)]),
        Inst::new(s_addc_u32, &[s0, s0, symbol(Relocation::GotPcRel32Hi, 12)]),
        Inst::new(s_mov_b32, &[s0, symbol(Relocation::Abs32Lo, 0)]),
        Inst::new(s_mov_b32, &[s0, symbol(Relocation::Abs32Hi, 0)]),
        Inst::new(s_branch, &[Label(0).into()]),
    ];
    let listing = Listing { insts, labels: vec![1, 8], ..Listing::default() };
    let output =
        llvm_mc(processor.name, &["-filetype=obj"], &listing.display(processor, ".L", &["table".into()]).to_string());
    let ours = listing.encode(processor).unwrap().bytes;
    assert!(output.stdout.windows(ours.len()).any(|theirs| theirs == ours), "{output:?}");
}

#[test]
fn processors_have_llvms_elf_flags() {
    for processor in PROCESSORS {
        for name in std::iter::once(&processor.name).chain(processor.aliases) {
            let elf = llvm_mc(name, &["-filetype=obj"], "").stdout;
            let features = u8::from(processor.has(Feature::Xnack)) | u8::from(processor.has(Feature::Sramecc)) << 2;
            assert_eq!(
                elf[48..52],
                [processor.elf_mach, features, 0, processor.generic_version.unwrap_or(0)],
                "{name}"
            );
        }
    }
}
