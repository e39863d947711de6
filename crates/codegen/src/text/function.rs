//! The frame of a function in a file: its name, and what earlier passes have settled about it.

use std::fmt::{self, Display};

use wavelift_abi::{Interface, Target, Usage};
use wavelift_finish::{self as finish, Code};
use wavelift_ir::Position;
use wavelift_isa::Reg;
use wavelift_lir as lir;
use wavelift_mir::{self as mir, INPUTS, Scope};
use wavelift_text::{Error, Quoted, Result, Scanner, commas};

use crate::body::{Body, Form};
use crate::low_passes::LowFunction;

pub(crate) fn display_function(name: &str, usage: &Usage, body: impl Display) -> impl Display {
    fmt::from_fn(move |f| {
        writeln!(f, "function {} {{", Quoted(name))?;
        if *usage != Usage::default() {
            writeln!(f, "  usage{}", display_usage(usage))?;
        }
        writeln!(f, "{body}}}")
    })
}

fn display_usage(usage: &Usage) -> impl Display {
    fmt::from_fn(move |f| {
        let counts = [
            ("lds", usage.lds_bytes),
            ("scratch", usage.scratch_bytes),
            ("vgprs", usage.vgprs.into()),
            ("agprs", usage.agprs.into()),
            ("spilled-vgprs", usage.spilled_vgprs),
            ("spilled-sgprs", usage.spilled_sgprs),
        ];
        for (word, count) in counts.into_iter().filter(|&(_, count)| count > 0) {
            write!(f, " {word} {count}")?;
        }
        if usage.dynamic_lds {
            write!(f, " dynamic-lds")?;
        }
        if usage.flat_scratch {
            write!(f, " flat-scratch")?;
        }
        let inputs: Vec<&str> = usage.inputs.iter().map(|input| INPUTS.word(input)).collect();
        if !inputs.is_empty() {
            write!(f, " inputs ({})", commas(&inputs))?;
        }
        Ok(())
    })
}

pub(crate) struct ReadFunction {
    pub position: Position,
    pub usage: Usage,
    /// Verified.
    pub body: Body,
}

/// Reads one function for each of the module's entry points, and gives them in the order of `entries`. Each of those
/// comes with its interface and its number of symbols.
pub(crate) fn read_functions(
    mut scanner: Scanner,
    form: Form,
    target: &Target,
    entries: &[(&Interface, u32)],
) -> Result<Vec<ReadFunction>> {
    let mut functions: Vec<Option<ReadFunction>> = entries.iter().map(|_| None).collect();
    while !scanner.is_finished() {
        let line = scanner.line();
        scanner.expect("function")?;
        let name = scanner.string()?;
        let Some(index) = entries.iter().position(|(interface, _)| interface.name == name) else {
            return Err(Error::on_line(line, format_args!("the module has no kernel or shader '{name}'")));
        };
        let (interface, symbol_count) = entries[index];
        let function = read_function(&mut scanner, form, &Scope { target, interface, symbol_count })?;
        if functions[index].replace(function).is_some() {
            return Err(Error::on_line(line, format_args!("function '{name}' stands twice")));
        }
    }
    let missing = |name: &str| scanner.error(format_args!("the module has '{name}', but the file has no code for it"));
    let pairs = functions.into_iter().zip(entries);
    pairs.map(|(function, (interface, _))| function.ok_or_else(|| missing(&interface.name))).collect()
}

fn read_function(scanner: &mut Scanner, form: Form, scope: &Scope) -> Result<ReadFunction> {
    let line = scanner.line();
    scanner.expect("{")?;
    scanner.end_line()?;
    let mut usage = read_usage(scanner, form)?;

    let mut lines = Vec::new();
    let body = match form {
        Form::LowIr(_) => Body::LowIr(Box::new(LowFunction::new(lir::parse(scanner, scope.target.processor)?))),
        Form::MachineIr(_) => Body::MachineIr(Box::new(mir::parse(scanner, scope.interface.wave_size)?)),
        Form::Code | Form::Listing => {
            let read = finish::parse_listing(scanner, scope.target.processor)?;
            lines = read.lines;
            if form == Form::Listing {
                Body::Listing(read.listing)
            } else {
                let misplaced = || Error::on_line(line, "the code must start with .L0, and have its labels in order");
                Body::Code(Code::of_listing(&read.listing).ok_or_else(misplaced)?)
            }
        }
    };
    scanner.expect("}")?;
    scanner.end_line()?;
    // A fault of the whole function has no line of its own.
    body.verify(form, scope, &lines).map_err(|error| Error { line: error.line.max(line), ..error })?;

    // Later passes take the VGPRs above this count as free.
    if let Body::MachineIr(function) = &body
        && form >= Form::MachineIr(mir::Stage::VgprsAllocated)
    {
        usage.vgprs = usage.vgprs.max(function.physical_extent(Reg::as_vgpr));
    }
    // Likewise spilled VGPRs take the AGPRs above this count.
    if let Body::MachineIr(function) = &body
        && form == Form::MachineIr(mir::Stage::AgprsAllocated)
    {
        usage.agprs = usage.agprs.max(function.physical_extent(Reg::as_agpr));
    }
    Ok(ReadFunction { position: Position { line, column: 1 }, usage, body })
}

fn read_usage(scanner: &mut Scanner, form: Form) -> Result<Usage> {
    let mut usage = Usage::default();
    if !scanner.eat("usage") {
        return Ok(usage);
    }
    while !scanner.is_at_line_end() {
        let unknown =
            scanner.expected("lds, scratch, vgprs, agprs, spilled-vgprs, spilled-sgprs, dynamic-lds or flat-scratch");
        match scanner.take() {
            "lds" => usage.lds_bytes = scanner.number()?,
            "scratch" => usage.scratch_bytes = scanner.number()?,
            "vgprs" => {
                let count = |word: &str| word.parse().ok().filter(|&count| count <= Reg::VGPRS);
                usage.vgprs = scanner.read("a number of VGPRs", count)?;
            }
            "agprs" => {
                let count = |word: &str| word.parse().ok().filter(|&count| count <= Reg::AGPRS);
                usage.agprs = scanner.read("a number of AGPRs", count)?;
            }
            "spilled-vgprs" => usage.spilled_vgprs = scanner.number()?,
            "spilled-sgprs" => usage.spilled_sgprs = scanner.number()?,
            "dynamic-lds" => usage.dynamic_lds = true,
            "flat-scratch" => usage.flat_scratch = true,
            // Until then, the body has them.
            "inputs" if form >= Form::Code => {
                scanner.expect("(")?;
                usage.inputs = scanner.list(")", |scanner| scanner.keyword(&INPUTS))?.into_iter().collect();
            }
            _ => return Err(unknown),
        }
    }
    scanner.end_line()?;
    Ok(usage)
}
