//! Holds the printer and the table of intrinsics against LLVM 22.

use std::io::Write;
use std::process::{Command, Stdio};

use wavelift_ir::{Class, Intrinsic, Slot, Types, parse};

/// What `opt-22` prints after reading and verifying `text`.
fn through_llvm(text: &str) -> String {
    let mut opt = Command::new("opt-22");
    opt.args(["-S", "-passes=verify", "-mtriple=amdgcn-amd-amdhsa"]);
    let mut opt = opt.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("opt-22 should be installed");
    opt.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
    let output = opt.wait_with_output().unwrap();
    assert!(output.status.success(), "opt-22 refuses\n{text}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn llvm_reads_what_is_printed_and_the_reverse() {
    for source in [include_str!("inputs/canonical.ll"), include_str!("inputs/loose.ll")] {
        let module = parse(source).unwrap();
        let again = parse(through_llvm(&module.to_string())).unwrap();
        assert_eq!(again.globals.len(), module.globals.len());
        assert_eq!(again.functions.len(), module.functions.len());
    }
}

/// A call of the intrinsic with the first types that suit its signature, in a function of its own.
fn example(intrinsic: Intrinsic) -> String {
    let signature = intrinsic.signature();
    let overloads: Vec<&str> = (signature.overloads.iter())
        .map(|class| match class {
            Class::Ints | Class::Int | Class::Any if intrinsic == Intrinsic::PtrMask => "i64",
            Class::Ints | Class::Int | Class::Any => "i32",
            Class::Floats | Class::Float => "float",
            Class::IntVector => "<2 x i32>",
            Class::FloatVector => "<2 x float>",
            Class::Pointer => "ptr",
        })
        .collect();
    let args = signature.params.iter().map(|&slot| format!("{} zeroinitializer", spell(slot, &overloads)));
    let (result, name, args) =
        (spell(signature.result, &overloads), intrinsic.name(), args.collect::<Vec<_>>().join(", "));
    format!("define void @{intrinsic:?}() {{\n call {result} @{name}({args})\n ret void\n}}\n")
}

fn spell(slot: Slot, overloads: &[&str]) -> String {
    let types = Types::default();
    match slot {
        Slot::Fixed(ty) | Slot::Immediate(ty) => types.display(ty).to_string(),
        Slot::Overload(index) => overloads[index].into(),
        Slot::Element => overloads[0].trim_start_matches("<2 x ").trim_end_matches('>').into(),
        Slot::Bools => "i1".into(),
        Slot::Vector(element, length) => format!("<{length} x {}>", types.display(element)),
        Slot::Pair(&first, &second) => format!("{{ {}, {} }}", spell(first, overloads), spell(second, overloads)),
    }
}

/// LLVM refuses a wrong signature, mends a wrong suffix, and gives attributes only to intrinsics that it knows.
#[test]
fn llvm_knows_every_intrinsic_by_the_printed_name() {
    let printed = parse(Intrinsic::ALL.iter().copied().map(example).collect::<String>()).unwrap().to_string();
    let theirs = through_llvm(&printed);
    for declaration in printed.lines().filter(|line| line.starts_with("declare")) {
        let name = &declaration[declaration.find('@').unwrap()..];
        let name = &name[..=name.find('(').unwrap()];
        let known =
            theirs.lines().any(|line| line.starts_with("declare") && line.contains(name) && line.contains(") #"));
        // LLVM drops a lifetime marker on anything but an `alloca`.
        assert!(known || name.starts_with("@llvm.lifetime"), "LLVM does not know {declaration}");
    }
}
