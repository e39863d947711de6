//! Reads a function's body: the statements before its blocks, the labels and the terminators.
//!
//! The parser checks syntax, and that each register is defined once and above its uses. The rest is the verifier's job.
//! Every `line` in the function is a line of this text.

mod instruction;
mod operand;
mod parser;
mod registers;

use wavelift_abi::WaveSize;
use wavelift_cfg::Block;
use wavelift_text::{Result, Scanner};

use self::parser::{Parser, decimal};
use super::spelling::{ARGUMENT_FILES, INPUTS, WAVE_SIZES};
use crate::block::{BlockData, Condition, Terminator};
use crate::function::{Function, Preload};
use crate::operand::Arg;
use crate::register::{Class, VReg, Var};

/// The statements before the blocks that a function may have only once.
const SINGLE_STATEMENTS: [&str; 5] =
    ["wave-size", "scratch-descriptor", "addr64-descriptor", "outputs", "returns-through"];

/// Reads up to the `}` that closes the function. `wave_size` holds unless the text states another.
pub fn parse(scanner: &mut Scanner, wave_size: WaveSize) -> Result<Function> {
    let mut parser = Parser::new(scanner, wave_size);
    parser.interface()?;
    parser.block()?;
    while parser.scanner.peek() != "}" {
        parser.block()?;
    }
    Ok(parser.function)
}

impl Parser<'_, '_> {
    /// Reads the statements before the first block.
    fn interface(&mut self) -> Result<()> {
        let mut seen = Vec::new();
        loop {
            let word = self.scanner.peek();
            if seen.contains(&word) {
                return Err(self.scanner.error(format_args!("`{word}` is given twice")));
            } else if SINGLE_STATEMENTS.contains(&word) {
                seen.push(word);
            }

            if self.scanner.eat("wave-size") {
                self.function.wave_size = self.scanner.keyword(&WAVE_SIZES)?;
            } else if self.scanner.eat("enable") {
                self.function.enabled_inputs.insert(self.scanner.keyword(&INPUTS)?);
            } else if self.scanner.eat("preload") {
                self.preload()?;
            } else if self.scanner.eat("scratch-descriptor") {
                self.function.scratch_descriptor = Some(self.descriptor()?);
            } else if self.scanner.eat("addr64-descriptor") {
                self.function.addr64_descriptor = Some(self.descriptor()?);
            } else if self.scanner.eat("outputs") {
                self.function.outputs = self.list(Self::physical_register)?;
            } else if self.scanner.eat("returns-through") {
                self.function.returns_through = Some(self.physical_register()?);
            } else {
                return Ok(());
            }
            self.scanner.end_line()?;
        }
    }

    fn preload(&mut self) -> Result<()> {
        let vreg = self.definition()?;
        self.scanner.expect("=")?;
        let preload = if let Some(file) = ARGUMENT_FILES.value(self.scanner.peek()) {
            self.scanner.take();
            Preload::Argument { file, index: self.scanner.number()? }
        } else {
            let input = self.scanner.keyword(&INPUTS)?;
            self.function.enabled_inputs.insert(input);
            Preload::Input(input)
        };
        self.function.preloads.push((preload, vreg.vars().collect()));
        Ok(())
    }

    fn descriptor(&mut self) -> Result<[Var; 4]> {
        let wrong = self.scanner.error("a descriptor is four SGPRs of one dword each");
        let is_one_sgpr = |word: &VReg| word.class == Class::Sgpr && word.dwords == 1;
        match <[VReg; 4]>::try_from(self.list(Self::definition)?) {
            Ok(words) if words.iter().all(is_one_sgpr) => Ok(words.map(|word| word.first)),
            _ => Err(wrong),
        }
    }

    fn block(&mut self) -> Result<()> {
        let block = self.function.blocks.next_key();
        let mut data = BlockData::default();
        let label_line = self.scanner.line();
        self.scanner.expect(&block.to_string())?;
        let params = self.optional_list(|parser| parser.parameter(block))?;
        data.params = params.into_iter().flat_map(VReg::vars).collect();
        data.is_divergent_loop = self.scanner.eat("divergent-loop");
        self.scanner.expect(":")?;
        self.scanner.end_line()?;

        while !matches!(self.scanner.peek(), "jump" | "branch" | "exit") {
            if self.scanner.peek() == "}" || block_named(self.scanner.peek()).is_some() {
                return Err(self.scanner.error(format_args!("{block} must end in `jump`, `branch` or `exit`")));
            }
            data.insts.push(self.instruction()?);
            self.scanner.end_line()?;
        }

        data.lines = [label_line, self.scanner.line()];
        data.terminator = match self.scanner.take() {
            "jump" => Terminator::Jump(self.target()?),
            "branch" => self.branch()?,
            _ => Terminator::Exit,
        };
        if !matches!(data.terminator, Terminator::Branch { .. }) {
            data.args = self.optional_list(Self::argument)?.concat();
        }
        self.function.blocks.push(data);
        self.scanner.end_line()
    }

    /// A parameter of the entry block also says where it arrives.
    fn parameter(&mut self, block: Block) -> Result<VReg> {
        let vreg = self.definition()?;
        if block == Block::ENTRY {
            self.scanner.expect("in")?;
            let first = self.physical_register()?;
            let range = self.physical_range(first, vreg.dwords)?;
            self.function.inputs.extend(range.regs());
        }
        Ok(vreg)
    }

    /// An argument of a jump or an exit, split into its dwords.
    fn argument(&mut self) -> Result<Vec<Arg>> {
        let arg = self.dword_source()?;
        let vars = self.function.vars(&arg);
        Ok(if vars.is_empty() { vec![arg] } else { vars.iter().map(|&var| var.into()).collect() })
    }

    /// Reads what follows the word `branch`.
    fn branch(&mut self) -> Result<Terminator> {
        let condition = if self.scanner.eat("scc") {
            Condition::Scc
        } else if self.scanner.eat("execz") {
            Condition::NoLanes
        } else {
            let is_exact = self.scanner.eat("exact");
            Condition::Lanes { mask: self.dword_source()?, is_exact }
        };
        self.scanner.expect(",")?;
        let taken = self.target()?;
        self.scanner.expect(",")?;
        let otherwise = self.target()?;
        Ok(Terminator::Branch { condition, taken, otherwise })
    }

    fn target(&mut self) -> Result<Block> {
        self.scanner.read("a block", block_named)
    }
}

fn block_named(word: &str) -> Option<Block> {
    let number: u32 = decimal(word.strip_prefix('b')?)?;
    // The highest number is reserved to mean no block.
    (number < u32::MAX).then(|| Block::from_u32(number))
}
