//! Runs the variants of one source, and holds each to the results of the reference code.

use std::collections::HashMap;

use wavelift_emu as emu;

use crate::run::{parse_object, run_error};
use crate::{Argument, Launch, RunError, RunStats};

pub(super) struct Runner {
    /// It always names its kernel, since a baseline may have more kernels than the reference.
    launch: emu::Launch,
    arguments: Vec<emu::Argument>,
    /// The arguments as the reference code left them.
    expected: Vec<emu::Argument>,
    /// The LDS that the launch adds to the kernel's own.
    pub added_lds_bytes: u32,
    /// The outcome of each code object so far, since many variants give the same one.
    cache: HashMap<Vec<u8>, Result<RunStats, String>>,
}

impl Runner {
    pub(super) fn new(reference: &[u8], launch: &Launch, arguments: &[Argument]) -> Result<Self, RunError> {
        let object = parse_object(reference)?;
        let mut launch = emu::Launch { measure_elapsed: true, ..launch.for_emulator() };
        if let (None, [only]) = (&launch.kernel, &object.entries[..]) {
            launch.kernel = Some(only.name.clone());
        }
        let arguments: Vec<_> = arguments.iter().map(Argument::for_emulator).collect();
        let mut expected = arguments.clone();
        let outcome = emu::run(&object, &launch, &mut expected).map_err(run_error)?;
        let cache = HashMap::from([(reference.to_vec(), Ok(RunStats::of(&outcome)))]);
        Ok(Self { launch, arguments, expected, added_lds_bytes: outcome.added_lds_bytes, cache })
    }

    pub(super) fn launches(&self, kernel: &str) -> bool {
        self.launch.kernel.as_deref() == Some(kernel)
    }

    /// What the code costs, if it gives the expected results.
    pub(super) fn confirm(&mut self, code: &[u8]) -> Result<RunStats, String> {
        if let Some(known) = self.cache.get(code) {
            return known.clone();
        }
        let outcome = self.run_and_compare(code);
        self.cache.insert(code.to_vec(), outcome.clone());
        outcome
    }

    fn run_and_compare(&self, code: &[u8]) -> Result<RunStats, String> {
        let object = parse_object(code).map_err(|error| error.message)?;
        let mut found = self.arguments.clone();
        let outcome = emu::run(&object, &self.launch, &mut found).map_err(|error| error.to_string())?;
        for (argument, (expected, found)) in self.expected.iter().zip(&found).enumerate() {
            if let Some(byte) = first_difference(expected, found) {
                return Err(format!(
                    "its results differ from the default variant's, first at byte {byte} of argument {argument}"
                ));
            }
        }
        Ok(RunStats::of(&outcome))
    }
}

fn first_difference(expected: &emu::Argument, found: &emu::Argument) -> Option<usize> {
    let (emu::Argument::Buffer(expected), emu::Argument::Buffer(found)) = (expected, found) else { return None };
    expected.iter().zip(found).position(|(expected, found)| expected != found)
}
