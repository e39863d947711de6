//! `wavelift compile`.

mod llc;

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use clap::builder::PossibleValue;
use clap::{Args, ValueEnum};
use wavelift::Format;
use wavelift_interface::Emit;

use self::llc::LlcFlags;
use crate::files::Output;
use crate::{CompileFlags, Failure, files};

const EXAMPLES: &str = "\
Examples:
  wavelift compile saxpy.ll --mcpu gfx900 -o saxpy.hsaco   Make a loadable code object
  wavelift compile saxpy.ll --mcpu fiji                    Print assembly
  wavelift compile edited.s -o saxpy.hsaco                 Assemble
  wavelift compile sine.ll ocml.ll oclc_*.ll -o sine.co    Link a library in
  wavelift compile saxpy.ll --stop-after select -o a.mir   Write the machine IR after a pass
  wavelift compile a.mir --run-pass schedule               Print it after one more

llc's spellings, such as -mcpu= and -filetype=, work too. Its options that only tune LLVM get a warning.";

#[derive(Args)]
#[command(after_help = EXAMPLES, args_override_self = true)]
pub struct Arguments {
    /// LLVM IR text, assembly (.s), low IR (.lir) or machine IR (.mir); several LLVM IR files are linked
    /// [default: -, standard input]
    #[arg(value_name = "IN.ll")]
    inputs: Vec<PathBuf>,
    /// The file to write, or - for standard output
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
    /// What to write [default: by OUT's extension]
    #[arg(long, value_name = "KIND")]
    emit: Option<Emitted>,
    /// Stop after a pass, and write the code as low IR or machine IR; a wrong name lists the passes
    #[arg(long, value_name = "PASS", conflicts_with = "emit")]
    stop_after: Option<String>,
    /// Run only this pass on low IR or machine IR, and write the result
    #[arg(long, value_name = "PASS", conflicts_with_all = ["emit", "stop_after", "start_after"])]
    run_pass: Option<String>,
    #[command(flatten)]
    llc: LlcFlags,
    #[command(flatten)]
    flags: CompileFlags,
}

/// What is written, if anything is.
#[derive(Clone, Copy)]
struct Emitted(Option<Emit>);

impl ValueEnum for Emitted {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self(Some(Emit::Asm)), Self(Some(Emit::Obj)), Self(Some(Emit::Hsaco)), Self(None)]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        match self.0 {
            Some(emit) => emit.to_possible_value(),
            None => Some(PossibleValue::new("null").help("Nothing: only see whether it compiles")),
        }
    }
}

impl Arguments {
    fn format(&self) -> Result<Format, Failure> {
        let extension = self.output.extension().map(|extension| extension.to_ascii_lowercase());
        let extension = extension.as_ref().and_then(|extension| extension.to_str());
        let stops_early = self.stop_after.is_some() || self.run_pass.is_some();
        let wrong_name = |fault: &str| Err(Failure::wrong_call(format!("{} {fault}", self.output.display())));
        match (self.emit, extension) {
            (Some(Emitted(None)), _) => Ok(Format::Object),
            (None, _) if self.llc.as_llc => Ok(Format::Assembly),
            (None, Some("s" | "asm" | "o" | "obj" | "hsaco" | "co" | "so")) if stops_early => {
                wrong_name("is named like finished code, but will hold the code after a pass; use .lir or .mir")
            }
            // The library then writes text, whatever the format.
            (None, _) if stops_early => Ok(Format::Assembly),
            (None, Some("lir" | "mir")) => wrong_name("is for the code after a pass; say which with --stop-after"),
            (Some(Emitted(Some(emit))), _) => Ok(emit.into()),
            (None, None | Some("s" | "asm")) => Ok(Format::Assembly),
            (None, Some("o" | "obj")) => Ok(Format::Object),
            (None, Some("hsaco" | "co" | "so")) => Ok(Format::CodeObject),
            (None, Some(_)) => wrong_name("does not end in .s, .o or .hsaco; say what to write with --emit"),
        }
    }
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let format = arguments.format()?;
    let writes = !matches!(arguments.emit, Some(Emitted(None)));
    let output = Output::new(&arguments.output)?;
    if writes && format != Format::Assembly && output.is_terminal() {
        return Err(Failure::wrong_call("an ELF file would garble the terminal; name a file with -o"));
    }
    if arguments.inputs.is_empty() && io::stdin().is_terminal() {
        return Err(Failure::wrong_call("name a file to compile, or - to type one"));
    }
    let standard_input = [PathBuf::from("-")];
    let inputs = if arguments.inputs.is_empty() { &standard_input[..] } else { &arguments.inputs };
    inputs.iter().try_for_each(|input| output.check_not_input(input))?;
    let sources = files::read_sources(inputs)?;
    let mut options = arguments.flags.options(format);
    options.stop_after = arguments.stop_after.clone();
    options.run_pass = arguments.run_pass.clone();
    arguments.llc.apply(&mut options, &sources);
    let bytes = arguments.flags.compile_with(&sources, &options)?.bytes;
    if writes { files::write_all(&[(&output, bytes)]) } else { Ok(()) }
}
