//! The frame of a function in a file: its name, and what earlier passes have settled about it.

use std::fmt::{self, Display};

use wavelift_abi::{Calls, Interface, Target, Usage};
use wavelift_finish::{self as finish, Code};
use wavelift_ir::{Func, Position};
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
            ("allocated-vgprs", usage.allocated_vgprs.into()),
            ("first-lane-vgpr", usage.first_lane_vgpr.into()),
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
        if usage.dynamic_stack {
            write!(f, " dynamic-stack")?;
        }
        match usage.calls {
            Calls::None => {}
            Calls::Direct => write!(f, " calls")?,
            Calls::Indirect => write!(f, " indirect-calls")?,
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

/// Reads code for each of the `candidates` that is an entry point, and for any of the others. Gives the others in the
/// order of the file, and then the entry points in the order of the candidates.
pub(crate) fn read_functions(
    mut scanner: Scanner,
    form: Form,
    target: &Target,
    candidates: &[(Func, Interface)],
    symbol_count: u32,
) -> Result<Vec<(Func, ReadFunction)>> {
    let mut functions = Vec::new();
    let mut is_read = vec![false; candidates.len()];
    while !scanner.is_finished() {
        let line = scanner.line();
        scanner.expect("function")?;
        let name = scanner.string()?;
        let Some(index) = candidates.iter().position(|(_, interface)| interface.name == name) else {
            return Err(Error::on_line(line, format_args!("the module defines no function '{name}'")));
        };
        let interface = &candidates[index].1;
        functions.push((index, read_function(&mut scanner, form, &Scope { target, interface, symbol_count })?));
        if std::mem::replace(&mut is_read[index], true) {
            return Err(Error::on_line(line, format_args!("function '{name}' stands twice")));
        }
    }
    let mut unread =
        candidates.iter().zip(is_read).filter(|((_, interface), is_read)| !is_read && !interface.is_callable());
    if let Some(((_, Interface { name, .. }), _)) = unread.next() {
        return Err(scanner.error(format_args!("the module has '{name}', but the file has no code for it")));
    }
    functions.sort_by_key(|&(index, _)| (!candidates[index].1.is_callable()).then_some(index));
    Ok(functions.into_iter().map(|(index, function)| (candidates[index].0, function)).collect())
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
            let read = finish::parse_listing(scanner, scope.target.processor, scope.interface.wave_size)?;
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
    let vgpr_count = |word: &str| word.parse().ok().filter(|&count| count <= Reg::VGPRS);
    while !scanner.is_at_line_end() {
        let unknown =
            scanner.expected("lds, scratch, vgprs, agprs, spilled-vgprs, spilled-sgprs, dynamic-lds or flat-scratch");
        match scanner.take() {
            "lds" => usage.lds_bytes = scanner.number()?,
            "scratch" => usage.scratch_bytes = scanner.number()?,
            "vgprs" => usage.vgprs = scanner.read("a number of VGPRs", vgpr_count)?,
            "allocated-vgprs" => usage.allocated_vgprs = scanner.read("a number of VGPRs", vgpr_count)?,
            "first-lane-vgpr" => usage.first_lane_vgpr = scanner.read("a number of VGPRs", vgpr_count)?,
            "agprs" => {
                let count = |word: &str| word.parse().ok().filter(|&count| count <= Reg::AGPRS);
                usage.agprs = scanner.read("a number of AGPRs", count)?;
            }
            "spilled-vgprs" => usage.spilled_vgprs = scanner.number()?,
            "spilled-sgprs" => usage.spilled_sgprs = scanner.number()?,
            "dynamic-lds" => usage.dynamic_lds = true,
            "flat-scratch" => usage.flat_scratch = true,
            "dynamic-stack" => usage.dynamic_stack = true,
            "calls" => usage.calls = Calls::Direct,
            "indirect-calls" => usage.calls = Calls::Indirect,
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
