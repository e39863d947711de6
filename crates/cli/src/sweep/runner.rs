//! Runs the variants of one file, and holds each to the results of the first code that it was given.

use std::collections::HashMap;
use std::path::Path;

use wavelift::{Kernel, ParameterKind};
use wavelift_emu::{Argument, Error, Launch};
use wavelift_object::CodeObject;

use crate::Failure;
use crate::run::{LaunchFlags, failure};

/// Summed over the waves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cost {
    pub instructions: u64,
    /// Modelled.
    pub cycles: u64,
}

pub struct Runner {
    launch: Launch,
    arguments: Vec<Argument>,
    expected: Vec<Argument>,
    /// By code object, since many targets give the same one.
    known: HashMap<Vec<u8>, Result<Cost, String>>,
}

fn execute(code: &[u8], launch: &Launch, arguments: &[Argument]) -> Result<(Vec<Argument>, Cost), Error> {
    let mut arguments = arguments.to_vec();
    let outcome = wavelift_emu::run(&CodeObject::parse(code)?, launch, &mut arguments)?;
    Ok((arguments, Cost { instructions: outcome.instructions, cycles: outcome.cycles }))
}

impl Runner {
    pub fn new(flags: &LaunchFlags, path: &Path, code: &[u8]) -> Result<Self, Failure> {
        let (launch, (arguments, _)) = (flags.launch(), flags.arguments()?);
        let (expected, cost) = execute(code, &launch, &arguments).map_err(|error| failure(path, error))?;
        Ok(Self { launch, arguments, expected, known: HashMap::from([(code.to_vec(), Ok(cost))]) })
    }

    /// The LDS that the launch adds to the kernel's own: `--dynamic-lds`, and then each `local=` argument.
    pub fn dynamic_lds(&self, kernel: &Kernel) -> u32 {
        // The first run has shown that all of it fits.
        let mut end = kernel.resources.lds_bytes + self.launch.dynamic_lds;
        for (parameter, argument) in kernel.parameters.iter().zip(&self.arguments) {
            if let (ParameterKind::Local { align, .. }, Argument::Local(bytes)) = (parameter.kind, argument) {
                end = u64::from(end).next_multiple_of(align) as u32 + bytes;
            }
        }
        end - kernel.resources.lds_bytes
    }

    /// What the code costs, if it gives the expected results.
    pub fn confirm(&mut self, code: &[u8]) -> Result<Cost, String> {
        let run = || {
            let (found, cost) = execute(code, &self.launch, &self.arguments).map_err(|error| error.to_string())?;
            first_difference(&self.expected, &found).map_or(Ok(cost), |(argument, byte)| {
                Err(format!(
                    "its results differ from the default variant's, first at byte {byte} of argument {argument}"
                ))
            })
        };
        self.known.entry(code.to_vec()).or_insert_with(run).clone()
    }
}

fn first_difference(expected: &[Argument], found: &[Argument]) -> Option<(usize, usize)> {
    expected.iter().zip(found).enumerate().find_map(|(index, pair)| {
        let (Argument::Buffer(expected), Argument::Buffer(found)) = pair else { return None };
        Some((index, expected.iter().zip(found).position(|(expected, found)| expected != found)?))
    })
}
