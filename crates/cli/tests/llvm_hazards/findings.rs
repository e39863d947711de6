//! Runs LLVM's passes over functions, and lists what they added or changed.

use std::fmt;

use crate::counts::Counts;
use crate::listing::Function;
use crate::mir::{self, Flat, TAG};
use crate::tools::{self, Processor};

/// How many instructions a message shows before the place.
const CONTEXT: usize = 8;

pub struct Finding<'a> {
    pub function: &'a Function,
    /// The instruction that needs something before it, or the wait that is too weak.
    pub index: usize,
    pub wanted: Wanted,
}

pub enum Wanted {
    Wait(Counts),
    /// An `s_nop`, a wait of RDNA, or the work-around for a fault of the hardware, as MIR.
    Other(String),
}

impl Wanted {
    fn parse(code: &str, processor: Processor) -> Self {
        let code = code.trim_end_matches([',', ' ']);
        match code.strip_prefix("S_WAITCNT ").filter(|_| !processor.is_rdna()) {
            Some(bits) => Self::Wait(Counts::decode(bits.parse().unwrap())),
            None => Self::Other(code.to_owned()),
        }
    }
}

impl fmt::Display for Wanted {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Wait(Counts { vm, exp, lgkm }) => write!(f, "s_waitcnt vmcnt({vm}) expcnt({exp}) lgkmcnt({lgkm})"),
            Self::Other(code) => write!(f, "{}", code.to_lowercase()),
        }
    }
}

impl fmt::Display for Finding<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}, instruction {}:", self.function.title, self.index)?;
        let shown = self.index.saturating_sub(CONTEXT)..self.index + 2;
        for (index, instruction) in self.function.instructions.iter().enumerate().take(shown.end).skip(shown.start) {
            for (label, _) in self.function.labels.iter().filter(|&(_, &place)| place == index) {
                writeln!(f, "  {label}:")?;
            }
            if index == self.index {
                writeln!(f, "  + {}", self.wanted)?;
            }
            writeln!(f, "    {}", instruction.text)?;
        }
        Ok(())
    }
}

pub fn run_passes<'a>(functions: &[&'a Function], processor: Processor, flat: Flat) -> Vec<Finding<'a>> {
    let output = tools::insert_waits(&mir::module(functions, processor, flat), processor);
    let bodies: Vec<_> = output.split("\nbody:").skip(1).collect();
    assert_eq!(bodies.len(), functions.len());
    functions.iter().zip(bodies).flat_map(|(function, body)| compare(function, body, processor)).collect()
}

fn compare<'a>(function: &'a Function, body: &str, processor: Processor) -> Vec<Finding<'a>> {
    let lines = body.lines().skip(1).take_while(|&line| line != "...").map(str::trim);
    let is_instruction = |line: &&str| !line.is_empty() && !line.starts_with("bb.") && !line.starts_with("successors:");
    let mut findings = Vec::new();
    let mut next = 0;
    for line in lines.filter(is_instruction) {
        let Some((code, tag)) = line.split_once(TAG) else {
            findings.push(Finding { function, index: next, wanted: Wanted::parse(line, processor) });
            continue;
        };
        let index = tag.split(' ').next().unwrap().parse::<usize>().unwrap() - 1;
        assert_only_waits_are_dropped(function, next, index);
        if index == function.instructions.len() {
            return findings;
        }
        next = index + 1;
        if let Some(ours) = function.instructions[index].wait_bits()
            && code.trim_end_matches([',', ' ']).rsplit(' ').next().unwrap().parse::<i64>().unwrap() as u16 != ours
        {
            findings.push(Finding { function, index, wanted: Wanted::parse(code, processor) });
        }
    }
    panic!("{}: llc lost the function's end", function.title)
}

/// LLVM merges neighbouring waits. Anything else that does not come back has not been checked.
fn assert_only_waits_are_dropped(function: &Function, start: usize, end: usize) {
    for instruction in &function.instructions[start..end] {
        assert!(instruction.wait_bits().is_some(), "{}: llc lost `{}`", function.title, instruction.text);
    }
}
