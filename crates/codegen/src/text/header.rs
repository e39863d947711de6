//! What a file says before its functions: its version, its target, how far it has come, and the rest of its module.

use std::fmt::{self, Display, Write};

use wavelift_abi::{Mode, TargetRequest};
use wavelift_ir::{Module, Position};
use wavelift_text::{Quoted, Scanner, Spellings};

use crate::body::Form;
use crate::error::{Error, ErrorKind};
use crate::passes::{Pass, Span};

const VERSION: u32 = 1;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Level {
    Low,
    Machine,
}

const LEVELS: Spellings<Level> =
    Spellings { what: "a representation", words: &[(Level::Low, "lir"), (Level::Machine, "mir")] };
const MODES: Spellings<Mode> =
    Spellings { what: "an ABI", words: &[(Mode::Llvm22, "llvm22"), (Mode::Classic, "classic")] };

impl Level {
    fn after(pass: Pass) -> Self {
        if pass.row().gives < Form::MachineIr(wavelift_mir::Stage::Selected) { Self::Low } else { Self::Machine }
    }

    fn name(self) -> &'static str {
        if self == Self::Low { "low IR" } else { "machine IR" }
    }
}

/// `request` must name a processor.
pub fn display_header(module: &Module, request: &TargetRequest, after: Pass) -> impl Display {
    fmt::from_fn(move |f| {
        writeln!(f, "wavelift {} {VERSION}", LEVELS.word(Level::after(after)))?;
        write!(f, "target {}", request.processor.unwrap_or_default())?;
        if let Some(triple) = request.triple {
            write!(f, " triple {}", Quoted(triple))?;
        }
        if !request.features.is_empty() {
            write!(f, " features {}", Quoted(request.features))?;
        }
        if let Some(version) = request.code_object_version {
            write!(f, " code-object-version {version}")?;
        }
        if request.mode != Mode::default() {
            write!(f, " abi {}", MODES.word(request.mode))?;
        }
        writeln!(f, "\nafter {}\n", after.name())?;
        writeln!(f, "module\n{}\nend-module", outline(module).trim())
    })
}

/// The module without its code. Reading that back drops the types that only the code used and renumbers the others,
/// so that it prints the same from then on.
fn outline(module: &Module) -> String {
    let text = module.outline().to_string();
    wavelift_ir::parse(&text).map_or(text, |read| read.outline().to_string())
}

/// A file whose header has been read.
pub struct Document<'a> {
    level: Level,
    processor: String,
    triple: Option<String>,
    features: String,
    code_object_version: Option<u32>,
    mode: Mode,
    pub target_position: Position,
    /// The last pass that the code has been through, if the file says.
    pub after: Option<Pass>,
    /// LLVM IR for the variables and for each function's interface. Its lines have the numbers that they have in the file.
    pub module_text: String,
    /// At the first function.
    pub(crate) functions: Scanner<'a>,
}

impl<'a> Document<'a> {
    /// Gives nothing if the text does not start with a version line, as LLVM IR never does.
    pub fn read(text: &'a str) -> Result<Option<Self>, Error> {
        let mut scanner = Scanner::new(text);
        if !scanner.eat("wavelift") {
            return Ok(None);
        }
        let level = scanner.keyword(&LEVELS)?;
        let unknown_version = scanner.error(format_args!("this release reads version {VERSION} of the format"));
        if scanner.number::<u32>()? != VERSION {
            return Err(Error { kind: ErrorKind::Unsupported, ..unknown_version.into() });
        }
        scanner.end_line()?;
        let mut document = Self {
            level,
            processor: String::new(),
            triple: None,
            features: String::new(),
            code_object_version: None,
            mode: Mode::default(),
            target_position: Position { line: scanner.line(), column: 1 },
            after: None,
            module_text: String::new(),
            functions: scanner,
        };
        document.read_target()?;
        document.read_after()?;
        document.read_module()?;
        Ok(Some(document))
    }

    pub fn target_request(&self) -> TargetRequest<'_> {
        TargetRequest {
            processor: Some(&self.processor),
            triple: self.triple.as_deref(),
            features: &self.features,
            code_object_version: self.code_object_version,
            mode: self.mode,
        }
    }

    /// Fails unless the code can be taken as having been through this pass. That may leave out or repeat optional ones.
    pub fn check_start(&self, start_after: Option<Pass>) -> Result<(), Error> {
        let refuse = |message| Err(Error::new(ErrorKind::Options, Position::default(), message));
        let Some(start_after) = start_after.filter(|&pass| Level::after(pass) == self.level) else {
            let wanted = start_after.map_or("LLVM IR", |pass| Level::after(pass).name());
            return refuse(format!("the file has {}, and the first pass to run takes {wanted}", self.level.name()));
        };
        let Some(after) = self.after else { return Ok(()) };
        let between = Span::between(Some(after.min(start_after)), Some(after.max(start_after)));
        let is_allowed = |pass: Pass| if pass > after { pass.row().may_be_left_out } else { pass.row().may_run_again };
        let Some(pass) = between.passes().find(|&pass| !is_allowed(pass)) else { return Ok(()) };
        let fault = if pass > after { "be left out" } else { "run again" };
        refuse(format!("the file says `after {}`, so {} would {fault}", after.name(), pass.name()))
    }

    fn read_target(&mut self) -> wavelift_text::Result<()> {
        let scanner = &mut self.functions;
        scanner.expect("target")?;
        self.processor = scanner.read("a processor", |word| (!word.is_empty()).then(|| word.to_owned()))?;
        while scanner.eat(":") {
            self.processor = format!("{}:{}", self.processor, scanner.take());
        }
        if scanner.eat("triple") {
            self.triple = Some(scanner.string()?);
        }
        if scanner.eat("features") {
            self.features = scanner.string()?;
        }
        if scanner.eat("code-object-version") {
            self.code_object_version = Some(scanner.number()?);
        }
        if scanner.eat("abi") {
            self.mode = scanner.keyword(&MODES)?;
        }
        if !scanner.is_at_line_end() {
            return Err(scanner.expected("triple, features, code-object-version or abi, in that order"));
        }
        scanner.end_line()
    }

    fn read_after(&mut self) -> wavelift_text::Result<()> {
        let scanner = &mut self.functions;
        if !scanner.eat("after") {
            return Ok(());
        }
        let own_pass = |name| Pass::named(name).filter(|&pass| Level::after(pass) == self.level);
        self.after = Some(scanner.read(format_args!("a pass that gives {}", self.level.name()), own_pass)?);
        scanner.end_line()
    }

    /// Without a `module`, each function is a kernel with no parameters.
    fn read_module(&mut self) -> wavelift_text::Result<()> {
        let scanner = &mut self.functions;
        if scanner.eat("module") {
            let lines_before = "\n".repeat(scanner.line() as usize);
            self.module_text = lines_before + &scanner.take_lines_until("end-module")?.join("\n");
            return Ok(());
        }
        let mut scanner = scanner.clone();
        let mut line = 1;
        while !scanner.is_finished() {
            if scanner.eat("function") {
                let lines_before = "\n".repeat((scanner.line() - line) as usize);
                let name = Quoted(&scanner.string()?).to_string();
                let _ = write!(self.module_text, "{lines_before}define amdgpu_kernel void @{name}() {{ ret void }}");
                line = scanner.line();
            }
            scanner.skip_line();
        }
        Ok(())
    }
}
