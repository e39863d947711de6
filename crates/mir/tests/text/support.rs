//! Parses and verifies bodies. In these tests `|` ends a line, and `!` marks the line that is at fault.

use wavelift_abi::{Interface, Os, Target, Triple, WaveSize};
use wavelift_isa::Processor;
use wavelift_mir::{Function, Scope, Stage};
use wavelift_text::{Result, Scanner};

/// A body, and a part of the message that it must get.
pub type Case<'a> = (&'a str, &'a str);

pub struct Setting {
    target: Target,
    interface: Interface,
}

impl Setting {
    pub fn kernel(processor: &str) -> Self {
        Self::new(processor, Os::Hsa, "define amdgpu_kernel void @f() { unreachable }")
    }

    /// It has one argument in each file.
    pub fn shader() -> Self {
        Self::new("gfx900", Os::Pal, "define amdgpu_cs float @f(i32 inreg %s, i32 %v) { unreachable }")
    }

    fn new(processor: &str, os: Os, definition: &str) -> Self {
        let target = Target::new(Processor::by_name(processor).unwrap(), Triple::of(os));
        let module = wavelift_ir::parse(definition).unwrap();
        let interface = Interface::new(&module, module.functions.values().next().unwrap(), &target).unwrap();
        Self { target, interface }
    }

    pub fn verify(&self, function: &Function, stage: Stage) -> Result<()> {
        let scope = Scope { target: &self.target, interface: &self.interface, symbol_count: 1 };
        wavelift_mir::verify(function, stage, &scope)
    }
}

pub fn parse(body: &str) -> Result<Function> {
    let text = body.replace('|', "\n").replace('!', "") + "\n}";
    wavelift_mir::parse(&mut Scanner::new(&text), WaveSize::Wave64)
}

/// Asserts that `check` refuses each case on its marked line and with its message. `frame` makes the body of a case.
#[track_caller]
pub fn assert_faults(cases: &[Case], frame: impl Fn(&str) -> String, check: impl Fn(&str) -> Result<()>) {
    let mut report = String::new();
    for (case, message) in cases {
        let body = frame(case);
        let line = body.split('|').position(|line| line.contains('!')).expect("a line is marked") + 1;
        match check(&body) {
            Err(error) if error.message.contains(message) && error.line as usize == line => {}
            outcome => report += &format!("\n{case}\n  gives {outcome:?}\n  not line {line}: {message}"),
        }
    }
    assert!(report.is_empty(), "{report}");
}
