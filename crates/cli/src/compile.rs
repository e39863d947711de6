//! `wavelift compile`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use wavelift::Format;

use crate::files::Output;
use crate::{CompileFlags, Failure, files};

const EXAMPLES: &str = "\
Examples:
  wavelift compile saxpy.ll --mcpu gfx900 -o saxpy.hsaco   Make a loadable code object
  wavelift compile saxpy.ll --mcpu fiji                    Print assembly

llc's spellings -mcpu=, -mtriple=, -mattr=, -fp-contract= and -filetype= work too.";

#[derive(Args)]
#[command(after_help = EXAMPLES, args_override_self = true)]
pub struct Arguments {
    /// LLVM IR text, or - for standard input
    #[arg(value_name = "IN.ll")]
    input: PathBuf,
    /// The file to write, or - for standard output
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
    /// What to write [default: by OUT's extension]
    #[arg(long, value_name = "KIND")]
    emit: Option<Emit>,
    #[command(flatten)]
    flags: CompileFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Emit {
    /// Assembly in LLVM's syntax (.s)
    Asm,
    /// A relocatable ELF file (.o)
    Obj,
    /// A loadable code object (.hsaco)
    Hsaco,
}

impl Arguments {
    fn format(&self) -> Result<Format, Failure> {
        let extension = self.output.extension().map(|extension| extension.to_ascii_lowercase());
        match (self.emit, extension.as_ref().and_then(|extension| extension.to_str())) {
            (Some(Emit::Asm), _) | (None, None | Some("s" | "asm")) => Ok(Format::Assembly),
            (Some(Emit::Obj), _) | (None, Some("o" | "obj")) => Ok(Format::Object),
            (Some(Emit::Hsaco), _) | (None, Some("hsaco" | "co" | "so")) => Ok(Format::CodeObject),
            (None, Some(_)) => Err(Failure::wrong_call(format!(
                "{} does not end in .s, .o or .hsaco; say what to write with --emit",
                self.output.display()
            ))),
        }
    }
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let format = arguments.format()?;
    let output = Output::new(&arguments.output)?;
    if format != Format::Assembly && output.is_terminal() {
        return Err(Failure::wrong_call("an ELF file would garble the terminal; name a file with -o"));
    }
    output.check_spares(&arguments.input)?;
    let source = files::read(&arguments.input)?;
    let bytes = arguments.flags.compile(&arguments.input, &source, format)?;
    files::write_all(&[(&output, bytes)])
}
