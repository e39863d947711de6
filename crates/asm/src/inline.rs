//! Inline assembly: a piece of a function, as instructions and labels that the compiler can go on with.
//!
//! A piece may have instructions, labels, assignments, conditions, macros and repeats, but no data or sections. The
//! compiler must see all that it does, and may put waits between its instructions. So this ensures that
//! - every instruction is legal, and touches only the registers that it names;
//! - control stays within the piece, or ends the program;
//! - no operand is a symbol's address or a distance between labels.

use cranelift_entity::EntityRef;
use wavelift_abi::Target;
use wavelift_isa::{Flow, Label, Listing, Operand};
use wavelift_object::unit::{Place, SectionId};

use crate::assemble::definitions_in;
use crate::error::Result;
use crate::read::{Definitions, Expression, Instruction, Reader, Statement, Symbols, split};

/// Reads the pieces of one module.
pub struct InlineAssembler<'a> {
    target: &'a Target,
    definitions: Definitions,
}

impl<'a> InlineAssembler<'a> {
    /// Each piece can use the macros and constants of `module_text`.
    pub fn new(target: &'a Target, module_text: &str) -> Result<Self> {
        Ok(Self { target, definitions: definitions_in(module_text, target)? })
    }

    /// The listing has a label for each branch. Labels belong to their piece, so copies of it do not clash.
    pub fn parse(&self, text: &str) -> Result<Listing> {
        let start = Place { section: SectionId::new(0), offset: 0 };
        // A file may mix wave sizes, but a statement has that of its function.
        let mut target = self.target.clone();
        target.wave_options.wave_size = Some(target.wave_size);
        let mut reader = Reader::new(split(text)?, target, start)?;
        reader.define(&self.definitions)?;
        let mut listing = Listing::default();
        let mut offsets = vec![0];
        let mut pending = Vec::new();
        while let Some(statement) = reader.next()? {
            let instruction = match statement {
                Statement::Instruction(instruction) => instruction,
                Statement::Directive(directive) => {
                    return Err(directive.position.unsupported(format!("`{}` cannot stand here", directive.name)));
                }
            };
            check(&instruction)?;
            pending.extend(instruction.pending.map(|expression| (listing.insts.len(), expression)));
            listing.insts.push(instruction.inst);
            reader.here.offset += u64::from(instruction.inst.size(self.target.processor));
            offsets.push(reader.here.offset);
        }
        for (index, expression) in pending {
            for operand in &mut listing.insts[index].operands {
                match operand {
                    Operand::Label(label) => {
                        *label = Label(listing.labels.len() as u32);
                        listing.labels.push(target_index(&expression, &mut reader.symbols, &offsets)?);
                    }
                    Operand::Symbol(_) => *operand = literal(&expression, &mut reader.symbols)?,
                    _ => {}
                }
            }
        }
        Ok(listing)
    }
}

fn check(Instruction { inst, position, .. }: &Instruction) -> Result<()> {
    let fault = match inst.row().flow {
        Flow::Call | Flow::IndirectJump => "the code at that address could overwrite any register",
        Flow::Jump | Flow::Branch if inst.target().is_none() => "a branch must go to a label",
        _ if inst.row().indexes_registers => "the registers that an index reaches cannot be known",
        _ => return Ok(()),
    };
    Err(position.unsupported(format!("`{}` cannot stand here: {fault}", inst.opcode.name())))
}

/// The index of the instruction that a branch goes to. `offsets` has each instruction's, and then the end's.
fn target_index(target: &Expression, symbols: &mut Symbols, offsets: &[u64]) -> Result<u32> {
    let place = symbols.value(target)?.as_place();
    let index = place.and_then(|place| offsets.binary_search(&place.offset).ok());
    index
        .map(|index| index as u32)
        .ok_or_else(|| target.position.error("a branch must go to a label of this statement"))
}

/// A literal whose value was set only after its use.
fn literal(expression: &Expression, symbols: &mut Symbols) -> Result<Operand> {
    let value = symbols.value(expression)?;
    let position = expression.position;
    let number = value.as_number().filter(|_| !value.is_from_labels);
    let number = number.ok_or_else(|| position.unsupported("this is no constant; pass an address as an operand"))?;
    let bits = u32::try_from(number).or(i32::try_from(number).map(i32::cast_unsigned));
    bits.map(|bits| Operand::Const(bits.into()))
        .map_err(|_| position.error(format!("{number} does not fit in 32 bits")))
}
