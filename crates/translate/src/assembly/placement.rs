//! Fits a statement's operands to a machine instruction, which has few of them and at most one tie.
//!
//! Most statements fit as they are, and the allocator chooses their registers. In any other, every operand is fixed to
//! registers of its own, which meets all ties and clobbers at once. Neighbours then merge until they are few enough.

use wavelift_asm::template::Hole;
use wavelift_isa::{MAX_OPERANDS, Processor, Reg, RegRange};
use wavelift_lir::{Statement, Value, WIDEST_OPERAND};

use super::operands::Register;
use super::survey::Survey;

#[derive(Default)]
pub struct Placement {
    /// With its operands and clobbers.
    pub statement: Statement,
    pub args: Vec<Value>,
    /// For each [`Register`], where it is among the statement's operands.
    pub holes: Vec<Hole>,
    /// For each output, the index of its first dword among the results.
    pub first_results: Vec<usize>,
}

impl Placement {
    /// Assumes that the outputs come first.
    pub fn new(
        processor: &Processor,
        operands: &[Register],
        clobbers: &[RegRange],
        survey: &Survey,
    ) -> Result<Self, String> {
        let clobbers =
            clobbers.iter().flat_map(|range| range.regs()).filter(|reg| processor.can_allocate(reg.tuple(1)));
        let clobbers: Vec<Reg> = clobbers.chain(survey.written.iter().flat_map(|range| range.regs())).collect();
        let writes_input = survey.written_operands.iter().any(|&index| !operands[index].is_output);
        if clobbers.is_empty()
            && !writes_input
            && let Some(free) = Self::free(operands, survey)
        {
            return Ok(free);
        }
        let registers = choose_registers(processor, operands, &clobbers, &survey.named)?;
        let written = survey.written_operands.iter().flat_map(|&index| registers[index].regs());
        Self::fixed(processor, operands, &registers, clobbers.iter().copied().chain(written).collect())
    }

    /// Nothing if the operands do not fit as they are.
    fn free(operands: &[Register], survey: &Survey) -> Option<Self> {
        let (outputs, inputs) = operands.split_at(operands.partition_point(|operand| operand.is_output));
        let is_tied = outputs.iter().any(|output| output.input.is_some());
        let clobbers_early = outputs.iter().any(|output| output.clobbers_early);
        let fits =
            operands.len() + usize::from(is_tied) <= MAX_OPERANDS && !operands.iter().any(|operand| operand.is_fixed);
        if !fits || is_tied && (outputs.len() > 1 || clobbers_early) {
            return None;
        }
        let sources = || inputs.iter().chain(outputs).filter(|operand| operand.input.is_some());
        let statement = Statement {
            results: outputs.iter().map(|output| output.shape).collect(),
            sources: sources().map(|source| source.shape).collect(),
            is_tied,
            // An access that faults is replayed, and must then find its address as it was.
            clobbers_early: clobbers_early || (survey.accesses_memory || survey.needs_own_result) && !is_tied,
            ..Statement::default()
        };
        let hole = |(operand, register): (u8, &Register)| Hole { operand, offset: 0, dwords: register.shape.dwords };
        Some(Self {
            args: sources().flat_map(|source| source.input.iter().flatten().copied()).collect(),
            holes: (0..).zip(operands).map(hole).collect(),
            first_results: (0..outputs.len()).map(|index| total_dwords(&statement.results[..index])).collect(),
            statement,
        })
    }

    fn fixed(
        processor: &Processor,
        operands: &[Register],
        registers: &[RegRange],
        mut clobbers: Vec<Reg>,
    ) -> Result<Self, String> {
        let those = |is_wanted: fn(&Register) -> bool| {
            let wanted = operands.iter().zip(registers).filter(|(operand, _)| is_wanted(operand));
            let mut ranges: Vec<RegRange> = wanted.map(|(_, &range)| range).collect();
            ranges.sort_by_key(|range| range.first);
            ranges
        };
        let mut results = those(|operand| operand.is_output);
        let mut sources = those(|operand| operand.input.is_some());
        while results.len() + sources.len() > MAX_OPERANDS {
            let candidates =
                [&mut results, &mut sources].into_iter().filter_map(|list| Some((closest(processor, list)?, list)));
            let best = candidates.min_by_key(|((_, merged), _)| merged.dwords);
            let ((index, merged), list) = best.ok_or("the operands are too many, or too far apart")?;
            list.splice(index..index + 2, [merged]);
        }

        let mut placement = Self { args: vec![Value::ZERO; total_dwords(&sources)], ..Self::default() };
        for (operand, &range) in operands.iter().zip(registers) {
            if let Some(words) = &operand.input {
                let (index, offset) = locate(&sources, range);
                let first = total_dwords(&sources[..index]) + usize::from(offset);
                placement.args[first..][..words.len()].copy_from_slice(words);
            }
            let (index, offset) = locate(if operand.is_output { &results } else { &sources }, range);
            if operand.is_output {
                placement.first_results.push(total_dwords(&results[..index]) + usize::from(offset));
            }
            let index = if operand.is_output { index } else { results.len() + index };
            placement.holes.push(Hole { operand: index as u8, offset, dwords: range.dwords });
        }
        clobbers.retain(|reg| !results.iter().any(|result| result.overlaps(reg.tuple(1))));
        clobbers.sort_unstable();
        clobbers.dedup();
        let clobbers = clobbers.into_iter().map(|reg| reg.tuple(1)).collect();
        placement.statement = Statement { results, sources, clobbers, is_fixed: true, ..Statement::default() };
        Ok(placement)
    }
}

fn total_dwords(ranges: &[RegRange]) -> usize {
    ranges.iter().map(|range| usize::from(range.dwords)).sum()
}

/// The index of the range that holds `part`, and how far into it that starts. Assumes that one does.
fn locate(ranges: &[RegRange], part: RegRange) -> (usize, u8) {
    let holds = |range: &RegRange| range.first <= part.first && part.indices().end <= range.indices().end;
    let index = ranges.iter().position(holds).unwrap_or_default();
    (index, (part.first.index() - ranges[index].first.index()) as u8)
}

/// Gives each free operand the lowest registers that nothing else in the statement has to do with.
fn choose_registers(
    processor: &Processor,
    operands: &[Register],
    clobbers: &[Reg],
    named: &[RegRange],
) -> Result<Vec<RegRange>, String> {
    let mut is_taken = [false; Reg::COUNT];
    let fixed = operands.iter().filter(|operand| operand.is_fixed).map(|operand| operand.shape);
    for reg in fixed.chain(named.iter().copied()).flat_map(RegRange::regs).chain(clobbers.iter().copied()) {
        is_taken[reg.index()] = true;
    }
    let mut chosen: Vec<RegRange> = Vec::new();
    for operand in operands {
        let shape = operand.shape;
        if operand.is_fixed && !processor.is_aligned(shape) {
            return Err(format!("{shape} is misaligned"));
        }
        let all = (0..Reg::VGPRS).map(|number| shape.first.plus(number).tuple(shape.dwords));
        let mut usable =
            all.take_while(|&range| processor.can_allocate(range)).filter(|&range| processor.is_aligned(range));
        let range = usable.find(|range| operand.is_fixed || !is_taken[range.indices()].contains(&true));
        let range = range.ok_or("the clobbers leave no registers for an operand")?;
        let shares_role =
            |other: &Register| other.is_output && operand.is_output || other.input.is_some() && operand.input.is_some();
        if operands.iter().zip(&chosen).any(|(other, taken)| shares_role(other) && taken.overlaps(range)) {
            return Err(format!("two inputs or two outputs are in {range}"));
        }
        is_taken[range.indices()].fill(true);
        chosen.push(range);
    }
    Ok(chosen)
}

/// Among sorted ranges, the index of the two neighbours that the narrowest aligned tuple covers, and that tuple.
fn closest(processor: &Processor, ranges: &[RegRange]) -> Option<(usize, RegRange)> {
    let merged = |index: usize| {
        let [low, high] = [ranges[index], ranges[index + 1]];
        let number = low.first.as_sgpr().or(low.first.as_vgpr()).or(low.first.as_agpr())?;
        let span = u8::try_from(high.indices().end - low.first.index()).ok().filter(|&span| span <= WIDEST_OPERAND)?;
        // Padding can make a pair longer, and so raise its alignment.
        let padded = (0..=number.min(3)).map(|padding| low.first.minus(padding).tuple(span + padding as u8));
        let tuple = padded.into_iter().find(|&tuple| processor.is_aligned(tuple))?;
        let is_clear = index == 0 || !ranges[index - 1].overlaps(tuple);
        (is_clear && tuple.dwords <= WIDEST_OPERAND && processor.can_allocate(tuple)).then_some((index, tuple))
    };
    (0..ranges.len().saturating_sub(1)).filter_map(merged).min_by_key(|(_, tuple)| tuple.dwords)
}
