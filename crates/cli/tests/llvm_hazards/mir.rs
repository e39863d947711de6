//! Writes functions as LLVM's MIR after register allocation. Each is a kernel, so nothing is in flight at its start.
//!
//! Every instruction carries its index as a tag that the passes keep, so whatever comes back without one is LLVM's.

use std::collections::BTreeSet;
use std::fmt::Write;

use crate::WAVE64;
use crate::listing::{Function, Instruction, Operand};
use crate::pseudo::Pseudo;
use crate::tools::Processor;

/// Stands before an instruction's index plus one, since 0 means no number.
pub const TAG: &str = "debug-instr-number ";

/// What LLVM is told of `flat_*` accesses.
#[derive(Clone, Copy, PartialEq)]
pub enum Flat {
    /// They may reach LDS, so they count on both counters and finish in any order.
    Generic,
    Global,
}

pub fn module(functions: &[&Function], processor: Processor, flat: Flat) -> String {
    let mut mir = String::from("--- |\n");
    for index in 0..functions.len() {
        writeln!(mir, "  define amdgpu_kernel void @f{index}() {{ ret void }}").unwrap();
    }
    for (index, function) in functions.iter().enumerate() {
        writeln!(mir, "...\n---\n# {}\nname: f{index}", function.title).unwrap();
        writeln!(mir, "machineFunctionInfo:\n  isEntryFunction: true\nbody: |").unwrap();
        write_body(&mut mir, function, processor, flat);
    }
    mir + "...\n"
}

/// A block is numbered by its first instruction. llc works out the successors, except those of a far branch.
fn write_body(mir: &mut String, function: &Function, processor: Processor, flat: Flat) {
    let pseudos: Vec<_> = function.instructions.iter().map(|inst| Pseudo::of(&inst.opcode, processor)).collect();
    let mut bounds = BTreeSet::from([0, pseudos.len()]);
    for (index, pseudo) in pseudos.iter().enumerate() {
        if pseudo.is_any(&["S_BRANCH", "S_CBRANCH_", "S_SETPC_", "S_ENDPGM"]) {
            bounds.insert(index + 1);
        }
    }
    let targets: BTreeSet<_> = function.instructions.iter().filter_map(|inst| branch_target(function, inst)).collect();
    bounds.extend(&targets);

    for (&start, &end) in bounds.iter().zip(bounds.iter().skip(1)) {
        writeln!(mir, "  bb.{start}:").unwrap();
        if pseudos[end - 1].is_any(&["S_SETPC_"]) {
            let target = function.instructions[start..end].iter().rev().find_map(|inst| branch_target(function, inst));
            // A jump that names no label leaves the function.
            if let Some(target) = target {
                writeln!(mir, "    successors: %bb.{target}").unwrap();
            }
        }
        for (index, pseudo) in (start..end).zip(&pseudos[start..end]) {
            writeln!(mir, "    {}", instruction(function, index, pseudo, processor, flat)).unwrap();
        }
    }

    // This marks the end of our code. A shader that returns values runs into it.
    let end = pseudos.len();
    writeln!(mir, "  bb.{end}:\n    S_ENDPGM 0, {TAG}{}", end + 1).unwrap();

    // To save time, LLVM may wait in a loop's preheader for loads that the loop uses. A second way into each
    // block, which nothing reaches, leaves no loop with a preheader.
    for target in targets {
        writeln!(mir, "  bb.{}:\n    S_BRANCH %bb.{target}", end + 1 + target).unwrap();
    }
}

/// The place that an instruction names: a branch's label, or the first one in the distance of a far branch.
fn branch_target(function: &Function, instruction: &Instruction) -> Option<usize> {
    instruction.operands.iter().find_map(|operand| {
        let Operand::Expression(expression) = operand else { return None };
        let label = expression.split(['(', ')', '-']).find(|term| term.starts_with(".L"))?;
        function.labels.get(label).copied()
    })
}

fn instruction(function: &Function, index: usize, pseudo: &Pseudo, processor: Processor, flat: Flat) -> String {
    let instruction = &function.instructions[index];
    let operand = |operand: &Operand| match operand {
        Operand::Register(name) => register(name),
        Operand::Immediate(value) if pseudo.has_signed_short_constant() => (*value as i16).to_string(),
        Operand::Immediate(value) => value.to_string(),
        Operand::Expression(label) if pseudo.is_any(&["S_BRANCH", "S_CBRANCH_"]) => {
            format!("%bb.{}", function.labels[label])
        }
        // The value of an address makes no difference.
        Operand::Expression(_) => "0".to_owned(),
    };
    let mut results: Vec<_> = instruction.operands.iter().map(operand).collect();
    let mut sources = results.split_off(pseudo.result_count());
    // `llvm-mc` has one name for `null` of any width. A vector instruction can drop only a mask there.
    if let Some(mask) = results.last_mut().filter(|last| *last == "$sgpr_null" && processor.features == WAVE64) {
        mask.push_str("64");
    }
    sources.extend(pseudo.implicit_operands().into_iter().map(str::to_owned));
    satisfy_verifier(instruction, pseudo, &mut sources);
    sources.push(format!("{TAG}{}", index + 1));

    let equals = if results.is_empty() { "" } else { " = " };
    let memory = memory_operand(pseudo, flat);
    format!("{}{equals}{} {}{memory}", results.join(", "), pseudo.name, sources.join(", "))
}

/// The places where MIR's operands are not those of the encoding.
fn satisfy_verifier(instruction: &Instruction, pseudo: &Pseudo, sources: &mut Vec<String>) {
    if pseudo.is_any(&["BUFFER_ATOMIC_"]) {
        // llvm-mc adds the swizzle flag of loads and stores, before the one implicit register.
        sources.remove(sources.len() - 2);
    } else if pseudo.is_any(&["V_MOVRELS_"]) {
        sources.push(format!("implicit {}", array_from(&sources[0])));
    } else if pseudo.is_any(&["V_MOVRELD_"]) {
        let array = array_from(&sources[0]);
        let tie = format!("implicit {array}(tied-def {})", sources.len());
        sources.extend([format!("implicit-def {array}"), tie]);
    } else if pseudo.name.contains("_sdwa") && instruction.text.contains("src1_sel:") {
        // gfx9 takes a constant here, but MIR does not. To read the other source twice changes no hazard.
        // Each source follows its modifiers.
        let is_register = |source: &String| source.starts_with('$');
        if !is_register(&sources[1]) {
            sources[1] = sources[3].clone();
        } else if !is_register(&sources[3]) {
            sources[3] = sources[1].clone();
        }
    }
}

/// An indexed move names its whole array in MIR. The assembly shows only where that starts, so this is the shortest.
fn array_from(first: &str) -> String {
    let number: u32 = first.strip_prefix("$vgpr").unwrap().parse().unwrap();
    format!("{first}_vgpr{}", number + 1)
}

fn register(name: &str) -> String {
    // Some registers have a name for each of their encodings.
    let name = ["_ci", "_vi", "_gfxpre11", "_gfx11plus", "_gfx9plus"]
        .iter()
        .find_map(|encoding| name.strip_suffix(encoding))
        .unwrap_or(name);
    format!("${}", name.to_lowercase())
}

/// With no memory operand, LLVM takes an access of these three families to reach every address space.
fn memory_operand(pseudo: &Pseudo, flat: Flat) -> &'static str {
    let is_global = pseudo.is_any(&["GLOBAL_"]) || pseudo.is_any(&["FLAT_"]) && flat == Flat::Global;
    let is_private = pseudo.is_any(&["SCRATCH_"]);
    let loads = !pseudo.name.contains("_STORE_");
    let stores = !pseudo.name.contains("_LOAD_");
    match (loads, stores) {
        _ if pseudo.is_any(&["GLOBAL_INV", "GLOBAL_WB"]) => "",
        // LLVM waits for a load into LDS only before an access that is known to reach LDS.
        _ if pseudo.is_any(&["DS_READ"]) => " :: (load (s32), addrspace 3)",
        _ if pseudo.is_any(&["DS_WRITE"]) => " :: (store (s32), addrspace 3)",
        (true, false) if is_global => " :: (load (s32), addrspace 1)",
        (false, true) if is_global => " :: (store (s32), addrspace 1)",
        (true, true) if is_global => " :: (load store (s32), addrspace 1)",
        (true, false) if is_private => " :: (load (s32), addrspace 5)",
        (false, true) if is_private => " :: (store (s32), addrspace 5)",
        _ => "",
    }
}
