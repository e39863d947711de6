//! Finds out what a statement does, before its operands have registers.
//!
//! The text is assembled twice, with other stand-ins for the free operands each time. A register that is the same in
//! both is one that the text names itself.

use wavelift_asm::InlineAssembler;
use wavelift_isa::{Feature, Flow, Format, Inst, Processor, Reg, RegRange};

use super::operands::Register;
use super::text::Text;

/// How far apart the two sets of stand-ins start. It keeps every alignment.
const SHIFT: u16 = 4;

#[derive(Default)]
pub struct Survey {
    pub inst_count: usize,
    /// Whether it does more than compute registers from registers.
    pub has_effect: bool,
    pub accesses_memory: bool,
    pub writes_hardware_register: bool,
    /// Whether it has an instruction that goes wrong if its result overlaps a source.
    pub needs_own_result: bool,
    /// The SGPRs, VGPRs and AGPRs that the text names, and those of them that it writes. Fixed operands count too.
    pub named: Vec<RegRange>,
    pub written: Vec<RegRange>,
    /// The indices of the free operands that it writes.
    pub written_operands: Vec<usize>,
}

impl Survey {
    pub fn of(
        assembler: &InlineAssembler,
        processor: &Processor,
        text: &Text,
        operands: &[Register],
    ) -> Result<Self, String> {
        let assemble = |registers: &[RegRange]| {
            let text = text.with_registers(registers);
            assembler.parse(&text).map(|listing| listing.insts).map_err(|error| error.quoting(&text))
        };
        let registers = stand_ins(processor, operands, 0)?;
        let insts = assemble(&registers)?;
        let mut survey = Self { inst_count: insts.len(), ..Self::default() };
        if insts.is_empty() {
            return Ok(survey);
        }
        for (inst, twin) in insts.iter().zip(assemble(&stand_ins(processor, operands, SHIFT)?)?) {
            let row = inst.row();
            survey.has_effect |= has_effect(inst);
            survey.accesses_memory |= inst.access().is_some();
            survey.writes_hardware_register |= row.writes_hardware_register;
            survey.needs_own_result |= row.clobbers_early
                || row.wmma.is_some()
                || row.matrix.is_some_and(|matrix| matrix.writes_early())
                || row.has_bug(Feature::WideMadOverlapBug, processor);
            for index in 0..row.operands().len() {
                let Some(range) = inst.range(index).filter(|&range| processor.can_allocate(range)) else { continue };
                let is_written = inst.is_written(index);
                if inst.operands[index] == twin.operands[index] {
                    survey.named.push(range);
                    survey.written.extend(is_written.then_some(range));
                } else if is_written {
                    let is_it = |&operand: &usize| !operands[operand].is_fixed && registers[operand] == range;
                    survey.written_operands.extend((0..operands.len()).find(is_it));
                }
            }
        }
        Ok(survey)
    }
}

/// Registers for the operands. The free ones of each file lie one after the other, from `first` on.
fn stand_ins(processor: &Processor, operands: &[Register], first: u16) -> Result<Vec<RegRange>, String> {
    let mut next = [first; 3];
    let stand_in = |operand: &Register| {
        let RegRange { first: file, dwords } = operand.shape;
        if operand.is_fixed {
            return Ok(operand.shape);
        }
        let next = &mut next[usize::from(file.is_vector()) + usize::from(file.is_agpr())];
        let number = next.next_multiple_of(processor.tuple_alignment(operand.shape).into());
        *next = number + u16::from(dwords);
        let size = if operand.is_scalar() { processor.addressable_sgprs } else { Reg::VGPRS };
        if *next <= size {
            Ok(file.plus(number).tuple(dwords))
        } else {
            Err("the operands take too many registers".into())
        }
    };
    operands.iter().map(stand_in).collect()
}

fn has_effect(inst: &Inst) -> bool {
    let row = inst.row();
    // Among the instructions with a 16-bit immediate are those for hardware registers.
    let is_arithmetic =
        row.format.is_valu() && row.matrix.is_none() || row.format.is_salu() && row.format != Format::Sopk;
    let writes_exec = inst.writes().any(|range| range.overlaps(Reg::EXEC.tuple(2)));
    !is_arithmetic || writes_exec || row.flow != Flow::Next
}
