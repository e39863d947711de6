//! Assembles inline assembly, now that its registers are known.
//!
//! Ensures that each statement has blocks of its own, in which branches stand last. The later passes then treat its
//! instructions like any others, and so give them their waits and padding.

use std::collections::BTreeSet;

use wavelift_abi::Target;
use wavelift_asm::{InlineAssembler, template};
use wavelift_isa::{Feature, Flow, Format, Label, Listing, MAX_OPERANDS, Operand, Reg};
use wavelift_mir::{Function, Inst, Op};

use crate::code::{Code, label_of};
use crate::prologue::restore_m0;

/// What marks a statement off in the listing. Tests that were written for llc look for these.
const START: &str = ";;#ASMSTART";
const END: &str = ";;#ASMEND";

pub struct AssemblyError {
    /// The `line` of the statement.
    pub line: u32,
    pub message: String,
}

pub struct Expander<'a> {
    function: &'a Function,
    target: &'a Target,
    module_text: &'a str,
    /// Made for the first statement.
    assembler: Option<InlineAssembler<'a>>,
}

impl<'a> Expander<'a> {
    pub fn new(function: &'a Function, target: &'a Target, module_text: &'a str) -> Self {
        Self { function, target, module_text, assembler: None }
    }

    /// Adds the blocks of a statement. Control falls out of them into the next block that is added.
    pub fn append(
        &mut self,
        inst: &Inst,
        code: &mut Code,
        comments: &mut Vec<(Label, String)>,
    ) -> Result<(), AssemblyError> {
        let Op::Assembly(assembly) = inst.op else { return Ok(()) };
        let error = |message| AssemblyError { line: inst.line, message };
        let operands: [_; MAX_OPERANDS] =
            std::array::from_fn(|index| inst.physical_registers(index, self.function.wave_size));
        let text = template::fill(&self.function.texts[assembly.text], &operands);
        let text = text.ok_or_else(|| error("a `$` names no part of an operand".to_owned()))?;
        let mut listing = self.parse(&text).map_err(error)?;
        if assembly.is_blank && !listing.insts.is_empty() {
            return Err(error("it is marked as blank, but has instructions".to_owned()));
        }
        for inst in listing.insts.iter_mut().filter(|inst| inst.row().format == Format::Smem) {
            inst.mods.may_be_overwritten = true;
        }
        let processor = self.target.processor;
        let writes_m0 = listing.insts.iter().flat_map(|inst| inst.writes()).any(|range| range.first == Reg::M0);
        if writes_m0 && processor.has(Feature::LdsNeedsM0) {
            listing.insts.push(restore_m0());
        }

        let start = label_of(code.blocks.next_key());
        let lines = text.split(['\n', '\r']).map(str::trim);
        let own_comments = lines.filter(|line| line.starts_with(';') || line.starts_with("//"));
        comments.extend([START].into_iter().chain(own_comments).map(|line| (start, line.to_owned())));
        append_blocks(listing, code);
        comments.push((label_of(code.blocks.next_key()), END.to_owned()));
        Ok(())
    }

    fn parse(&mut self, text: &str) -> Result<Listing, String> {
        let assembler = match &mut self.assembler {
            Some(assembler) => assembler,
            absent => absent.insert(
                InlineAssembler::new(self.target, self.module_text).map_err(|error| error.quoting(self.module_text))?,
            ),
        };
        assembler.parse(text).map_err(|error| error.quoting(text))
    }
}

/// A block starts at each label, and after each instruction that may not go on to the next.
fn append_blocks(mut listing: Listing, code: &mut Code) {
    let after_branches = (1..).zip(&listing.insts).filter(|(_, inst)| inst.row().flow != Flow::Next);
    let inner = after_branches.map(|(next, _)| next).chain(listing.labels.iter().copied());
    let borders: BTreeSet<u32> = inner.chain([0, listing.insts.len() as u32]).collect();
    let borders = Vec::from_iter(borders);
    let first = label_of(code.blocks.next_key());
    for inst in &mut listing.insts {
        if let Operand::Label(label) = &mut inst.operands[0] {
            let place = listing.labels[label.index()];
            *label = Label(first.0 + borders.partition_point(|&border| border < place) as u32);
        }
    }
    for bounds in borders.windows(2) {
        let block = code.blocks.push(listing.insts[bounds[0] as usize..bounds[1] as usize].to_vec());
        code.assembly.insert(block);
    }
}
