//! Inline assembly. Its text is assembled here already, so that what it does is known rather than taken on trust.
//!
//! 1. `constraints` reads the string of that name, and `operands` joins it with the call's values.
//! 2. `text` finds the mentions of those operands.
//! 3. `survey` assembles the text with stand-in registers, to see its effects and what else it overwrites.
//! 4. `placement` leaves the registers to the allocator if it can, and else fixes them all.

mod constraints;
mod operands;
mod placement;
mod survey;
mod text;

use wavelift_asm::InlineAssembler;
use wavelift_ir::{self as ir, InlineAssembly, Type};
use wavelift_lir::{Op, Value, Words};

use self::constraints::Constraints;
use self::operands::{Operands, Output};
use self::placement::Placement;
use self::survey::Survey;
use self::text::Text;
use crate::emitter::Emitter;
use crate::error::Error;
use crate::frame::Frame;

/// Gives the words of the result, whose type is `ty`.
pub fn translate_assembly(
    out: &mut Emitter,
    frame: &Frame,
    source: &InlineAssembly,
    args: &[ir::Operand],
    ty: Type,
) -> Result<Words, Error> {
    let position = out.position();
    let refuse = |cause: String| Error::unsupported(position, format_args!("in inline assembly, {cause}"));
    let processor = out.context.target.processor;
    let constraints = Constraints::parse(&source.constraints).map_err(refuse)?;
    let mut inputs = Vec::new();
    for &arg in args {
        inputs.push((frame.type_of(arg), frame.get(out, arg)?));
    }
    let operands = Operands::bind(out, &constraints, ty, &inputs).map_err(refuse)?;
    let text = Text::parse(&source.text, &operands).map_err(refuse)?;
    let survey = Survey::of(assembler(out)?, processor, &text, &operands.registers).map_err(refuse)?;
    out.spend(survey.inst_count)?;
    out.builder.function.changes_float_mode |= survey.writes_hardware_register;

    let mut placement =
        Placement::new(processor, &operands.registers, &constraints.clobbers, &survey).map_err(refuse)?;
    let statement = &mut placement.statement;
    statement.text = text.template(&placement.holes);
    statement.is_blank = survey.inst_count == 0;
    statement.has_effect =
        source.has_side_effects || constraints.clobbers_memory || survey.has_effect || ty == Type::VOID;
    statement.check(processor).map_err(refuse)?;
    let id = out.builder.function.statements.push(statement.clone());
    let results = out.builder.push_for_results(Op::Assembly(statement.summary(id)), &placement.args);

    let mut words = Words::new();
    for &output in &operands.outputs {
        let first = placement.first_results[output.register];
        let dwords = &results[first..][..operands.registers[output.register].shape.dwords.into()];
        words.extend(output_words(out, output, operands.registers[output.register].is_scalar(), dwords));
    }
    Ok(words)
}

fn assembler<'s, 'a>(out: &'s mut Emitter<'a>) -> Result<&'s InlineAssembler<'a>, Error> {
    let module = out.context.module;
    match &mut out.assembler {
        Some(assembler) => Ok(assembler),
        absent => {
            let made = InlineAssembler::new(out.context.target, &module.assembly_text()).map_err(|error| {
                let cause = format_args!("in `module asm`, {}", error.message);
                Error::unsupported(module.assembly_position(error.position.line), cause)
            })?;
            Ok(absent.insert(made))
        }
    }
}

fn output_words(out: &mut Emitter, output: Output, is_scalar: bool, dwords: &[Value]) -> Words {
    // Beside a vector output, a scalar one counts as divergent until it is read back.
    let dwords = if is_scalar { out.builder.first_lane_of(dwords) } else { Words::from_slice(dwords) };
    if is_scalar && output.ty == Type::I1 { out.boolean_of_mask(&dwords) } else { out.unpack(&dwords, output.ty) }
}
