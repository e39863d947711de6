//! `--trace`: a line for each instruction of one wave, with its address, EXEC, its text and the values that it made.

use clap::Args;
use wavelift_emu::{Executed, LANES};
use wavelift_isa::RegRange;

use crate::Failure;

/// The most lanes that are listed where their values follow no rule.
const LISTED_LANES: usize = 4;

#[derive(Args)]
#[command(next_help_heading = "Tracing")]
pub struct TraceFlags {
    /// Print each instruction of one wave, with EXEC and what it wrote; the other tracing flags imply it
    #[arg(long)]
    trace: bool,
    /// The work-group to trace [default: the first]
    #[arg(long, value_name = "X[,Y[,Z]]", value_delimiter = ',', action = clap::ArgAction::Set)]
    trace_group: Vec<u32>,
    /// The wave to trace, counted within its work-group [default: 0]
    #[arg(long, value_name = "N")]
    trace_wave: Option<u32>,
    /// Show vector registers in this lane only [default: a summary of the active lanes]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(..LANES as i64))]
    trace_lane: Option<u8>,
}

impl TraceFlags {
    /// The work-group and the wave to follow, if any flag asks for a trace.
    pub fn wave(&self) -> Result<Option<([u32; 3], u32)>, Failure> {
        if self.trace_group.len() > 3 {
            return Err(Failure::wrong_call("--trace-group takes three numbers at most"));
        }
        let group = [0, 1, 2].map(|axis| self.trace_group.get(axis).copied().unwrap_or(0));
        let is_on =
            self.trace || !self.trace_group.is_empty() || self.trace_wave.is_some() || self.trace_lane.is_some();
        Ok(is_on.then_some((group, self.trace_wave.unwrap_or(0))))
    }

    pub fn line(&self, executed: &Executed) -> String {
        let show = |ranges: &[RegRange], prefix: &str| {
            let values = ranges.iter().copied().flat_map(pairs_or_dwords);
            values.map(|range| format!("{prefix}{range} = {}", self.value(executed, range))).collect::<Vec<_>>()
        };
        let effects = [show(&executed.written, ""), show(&executed.stored, "stores ")].concat().join("; ");
        let Executed { address, exec, instruction, .. } = executed;
        format!("{address:#06x}  {exec:016x}  {instruction:<48} {effects}").trim_end().to_owned() + "\n"
    }

    fn value(&self, executed: &Executed, range: RegRange) -> String {
        let dwords: Vec<_> = range.regs().filter_map(|reg| executed.registers.values(reg)).collect();
        let in_lane = |lane: usize| dwords.iter().rfold(0, |bits, dword| bits << 32 | u64::from(dword[lane]));
        let is_active = |lane: &usize| executed.exec >> lane & 1 != 0;
        match self.trace_lane.map(usize::from) {
            _ if !range.first.is_vector() => format!("{:#x}", in_lane(0)),
            Some(lane) if lane >= executed.registers.lanes() => "no such lane".to_owned(),
            Some(lane) => format!("{:#x}{}", in_lane(lane), if is_active(&lane) { "" } else { " (inactive)" }),
            None => {
                summary(&(0..LANES).filter(is_active).map(|lane| (lane as i128, in_lane(lane))).collect::<Vec<_>>())
            }
        }
    }
}

/// A pair is shown as one number, and a wider tuple register by register.
fn pairs_or_dwords(range: RegRange) -> Vec<RegRange> {
    if range.dwords == 2 { vec![range] } else { range.regs().map(|reg| reg.tuple(1)).collect() }
}

/// The values of some lanes: as one, as a linear function of the lane, or by the first few.
fn summary(lanes: &[(i128, u64)]) -> String {
    let [(first_lane, first), .., (last_lane, last)] = *lanes else {
        return lanes.first().map_or_else(|| "no lanes".to_owned(), |(_, only)| format!("{only:#x}"));
    };
    let step = (i128::from(last) - i128::from(first)) / (last_lane - first_lane);
    let start = i128::from(first) - step * first_lane;
    let is_linear = lanes.iter().all(|&(lane, value)| start + step * lane == value.into());
    if is_linear && step == 0 {
        format!("{first:#x}")
    } else if is_linear && start >= 0 && lanes.len() > LISTED_LANES {
        format!("{start:#x} {} {} * lane", if step < 0 { '-' } else { '+' }, step.abs())
    } else {
        let listed: Vec<_> = lanes.iter().take(LISTED_LANES).map(|(_, value)| format!("{value:#x}")).collect();
        listed.join(" ") + if lanes.len() > LISTED_LANES { " ..." } else { "" }
    }
}
