//! Parses and verifies bodies. In these tests `|` ends a line, and `!` marks the line that is at fault.

use wavelift_abi::{Interface, Os, Target, Triple};
use wavelift_isa::Processor;
use wavelift_lir::{Function, Scope, Stage};
use wavelift_text::{Error, Result, Scanner};

pub struct Setting {
    target: Target,
    interface: Interface,
}

impl Setting {
    pub fn kernel(processor: &str) -> Self {
        Self::new(processor, Os::Hsa, "define amdgpu_kernel void @f() { unreachable }")
    }

    /// It has one argument in each file, and one result.
    pub fn shader() -> Self {
        Self::new("gfx900", Os::Pal, "define amdgpu_cs float @f(i32 inreg %s, i32 %v) { unreachable }")
    }

    fn new(processor: &str, os: Os, definition: &str) -> Self {
        let target = Target::new(Processor::by_name(processor).unwrap(), Triple::of(os));
        let module = wavelift_ir::parse(definition).unwrap();
        let interface = Interface::new(&module, module.functions.values().next().unwrap(), &target).unwrap();
        Self { target, interface }
    }

    pub fn parse(&self, body: &str) -> Result<Function> {
        let text = body.replace('|', "\n").replace('!', "") + "\n}";
        wavelift_lir::parse(&mut Scanner::new(&text), self.target.processor)
    }

    pub fn verify(&self, function: &Function, stage: Stage) -> Result<()> {
        let scope = Scope { target: &self.target, interface: &self.interface, symbol_count: 1 };
        wavelift_lir::verify(function, stage, &scope)
    }
}

/// Asserts that the error is on the marked line of the body, and has this in its message.
#[track_caller]
pub fn assert_fault(body: &str, error: Option<Error>, message: &str) {
    let error = error.unwrap_or_else(|| panic!("no error in {body}"));
    let line = body.split('|').position(|line| line.contains('!')).expect("a line is marked") + 1;
    assert!(error.message.contains(message) && error.line as usize == line, "{body} gives {error:?}");
}
