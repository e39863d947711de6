//! Holds the printer and the table of intrinsics against LLVM 22.

use std::io::Write;
use std::process::{Command, Stdio};

use wavelift_ir::{Class, Intrinsic, Slot, Type, Types, parse};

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
    let name = intrinsic.name();
    let factor = name.split_once("interleave").map(|(_, factor)| factor.parse::<usize>().unwrap());
    let mut overloads: Vec<String> = signature.overloads.iter().map(|&class| first_type(class, factor)).collect();
    match intrinsic {
        Intrinsic::PtrMask => overloads[1] = "i64".into(),
        Intrinsic::FpTruncRound => overloads[0] = "half".into(),
        Intrinsic::MakeResource => overloads[0] = "ptr addrspace(8)".into(),
        Intrinsic::Mfma(_) => overloads.fill("<8 x i32>".into()),
        _ if name.ends_with(".format") => overloads[0] = "float".into(),
        _ => {}
    }
    let arg = |&slot: &Slot| match slot {
        Slot::Rounding => "metadata !\"round.upward\"".to_owned(),
        Slot::Immediate(Type::I64) if name.contains("dependence") => "i64 4".to_owned(),
        Slot::Immediate(Type::I32) if intrinsic == Intrinsic::GetVectorLength => "i32 4".to_owned(),
        _ => format!("{} zeroinitializer", spell(slot, &overloads, factor)),
    };
    let args = signature.params.iter().map(arg).collect::<Vec<_>>().join(", ");
    let result = spell(signature.result, &overloads, factor);
    format!("define void @\"{intrinsic:?}\"() {{\n call {result} @{name}({args})\n ret void\n}}\n")
}

/// `factor` is the number of parts that an interleaved vector has.
fn first_type(class: Class, factor: Option<usize>) -> String {
    match class {
        Class::Ints | Class::IntOrVector | Class::Int | Class::Any => "i32".into(),
        Class::Floats | Class::Float => "float".into(),
        Class::IntVector | Class::Vector => format!("<{} x i32>", 2 * factor.unwrap_or(1)),
        Class::FloatVector => "<2 x float>".into(),
        Class::BoolVector => "<2 x i1>".into(),
        Class::PointerVector => "<2 x ptr>".into(),
        Class::Pointer | Class::Pointers => "ptr".into(),
        Class::Struct => format!("{{ {} }}", vec!["<2 x i32>"; factor.unwrap()].join(", ")),
    }
}

fn spell(slot: Slot, overloads: &[String], factor: Option<usize>) -> String {
    let types = Types::default();
    match slot {
        Slot::Fixed(ty) | Slot::Immediate(ty) => types.display(ty).to_string(),
        Slot::Overload(index) => overloads[index].clone(),
        Slot::Unnamed(Class::Int) => "i64".into(),
        Slot::Unnamed(Class::Vector) => first_type(Class::Vector, None),
        Slot::Unnamed(class) => first_type(class, factor),
        Slot::Rounding => "metadata".into(),
        Slot::Element => overloads[0].trim_start_matches("<2 x ").trim_end_matches('>').into(),
        Slot::Bools if overloads[0].starts_with('<') => "<2 x i1>".into(),
        Slot::Bools => "i1".into(),
        Slot::Vector(element, length) => format!("<{length} x {}>", types.display(element)),
        Slot::Pair(&first, &second) => {
            format!("{{ {}, {} }}", spell(first, overloads, factor), spell(second, overloads, factor))
        }
    }
}

/// LLVM refuses a wrong signature, mends a wrong suffix, and gives attributes only to intrinsics that it knows.
#[test]
fn llvm_knows_every_intrinsic_by_the_printed_name() {
    // The asynchronous loads and their marks are newer than LLVM 22.
    let intrinsics = Intrinsic::all().filter(|intrinsic| !intrinsic.name().contains("async"));
    let printed = parse(intrinsics.map(example).collect::<String>()).unwrap().to_string();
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
