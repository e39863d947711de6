//! Operations across the lanes of a wave, for the work-items that reach one together.

use wavelift_ir::Intrinsic;

use super::{Result, Scalars};

/// For each lane of the wave, its arguments if it is active.
pub(super) struct Wave(pub Vec<Option<Vec<Scalars>>>);

pub(super) fn is_wave_operation(intrinsic: Intrinsic) -> bool {
    use Intrinsic::*;
    matches!(intrinsic, Ballot | ReadLane | ReadFirstLane | WriteLane | MbcntLo | MbcntHi)
        || matches!(intrinsic, DsSwizzle | DsPermute | DsBpermute | UpdateDpp)
        || matches!(intrinsic, MovDpp8 | Permlane16 | PermlaneX16 | WaveShuffle)
}

impl Wave {
    fn active(&self) -> impl DoubleEndedIterator<Item = (usize, &Vec<Scalars>)> {
        self.0.iter().enumerate().filter_map(|(lane, args)| Some((lane, args.as_ref()?)))
    }

    /// An argument of another lane, if there is such a lane and it is active.
    fn of(&self, lane: usize, index: usize) -> Option<Scalars> {
        Some(self.0.get(lane)?.as_ref()?[index].clone())
    }

    fn uniform(&self, index: usize) -> Result<Scalars> {
        let mut values = self.active().map(|(_, args)| &args[index]);
        let first = values.next().filter(|first| values.all(|value| value == *first));
        first.cloned().ok_or_else(|| "an argument that must be uniform is not".into())
    }

    /// The result in an active lane, whose arguments are `args`.
    pub fn result(&self, intrinsic: Intrinsic, lane: usize, args: &[Scalars]) -> Result<Scalars> {
        use Intrinsic::*;
        let number = |index: usize| args[index][0] as usize;
        let scalar = |value: u128| Scalars::from_slice(&[value]);
        let count =
            |lower: u64| scalar((args[1][0] as u32).wrapping_add((number(0) as u64 & lower).count_ones()).into());
        let addressed = |address: &Scalars| address[0] as usize / 4 % self.0.len();
        Ok(match intrinsic {
            Ballot => scalar(self.active().map(|(lane, args)| args[0][0] << lane).sum()),
            ReadFirstLane => self.active().next().map_or(&args[0], |(_, args)| &args[0]).clone(),
            ReadLane => self.of(self.uniform(1)?[0] as usize, 0).ok_or("`readlane` of an inactive lane")?,
            WriteLane if self.uniform(1)?[0] == lane as u128 => self.uniform(0)?,
            WriteLane => args[2].clone(),
            MbcntLo => count((1 << lane) - 1),
            MbcntHi => count(((1 << lane) - 1) >> 32),
            DsSwizzle => self.of(swizzle_source(lane, number(1)), 0).unwrap_or(scalar(0)),
            DsBpermute => self.of(addressed(&args[0]), 1).unwrap_or(scalar(0)),
            WaveShuffle => self.of(number(1), 0).ok_or("`wave.shuffle` of an inactive lane")?,
            MovDpp8 => self.of(lane / 8 * 8 + (number(1) >> (3 * (lane % 8))) % 8, 0).unwrap_or(scalar(0)),
            Permlane16 | PermlaneX16 => {
                let selectors = self.uniform(2)?[0] | self.uniform(3)?[0] << 32;
                let row = (lane / 16) ^ usize::from(intrinsic == PermlaneX16);
                match self.of(16 * row + (selectors >> (4 * (lane % 16))) as usize % 16, 1) {
                    Some(value) => value,
                    None if number(5) == 1 => args[0].iter().map(|_| 0).collect(),
                    None => args[0].clone(),
                }
            }
            DsPermute => {
                let last_sender = self.active().rfind(|(_, args)| addressed(&args[0]) == lane);
                last_sender.map_or(scalar(0), |(_, args)| args[1].clone())
            }
            _ => {
                let old = &args[0];
                let control = number(2);
                let is_row_enabled = number(3) >> (lane / 16) & 1 == 1;
                let is_bank_enabled = number(4) >> (lane % 16 / 4) & 1 == 1;
                let bound_ctrl = number(5) == 1;
                if !is_row_enabled || !is_bank_enabled {
                    return Ok(old.clone());
                }
                match dpp_source(lane, control)?.and_then(|source| self.of(source, 1)) {
                    Some(value) => value,
                    None if bound_ctrl => old.iter().map(|_| 0).collect(),
                    None => old.clone(),
                }
            }
        })
    }
}

fn in_quad(lane: usize, pattern: usize) -> usize {
    lane / 4 * 4 + (pattern >> (2 * (lane % 4))) % 4
}

fn swizzle_source(lane: usize, pattern: usize) -> usize {
    if pattern >> 15 == 1 {
        return in_quad(lane, pattern);
    }
    let and = pattern % 32;
    let or = (pattern >> 5) % 32;
    let xor = (pattern >> 10) % 32;
    lane / 32 * 32 + ((lane & and | or) ^ xor)
}

fn dpp_source(lane: usize, control: usize) -> Result<Option<usize>> {
    let row = lane / 16 * 16;
    let amount = control % 16;
    let in_row = |source: usize| (source / 16 == lane / 16).then_some(source);
    Ok(match control {
        ..=0xff => Some(in_quad(lane, control)),
        0x101..=0x10f => in_row(lane + amount),
        0x111..=0x11f => in_row(lane.wrapping_sub(amount)),
        0x121..=0x12f => Some(row + lane.wrapping_sub(amount) % 16),
        0x130 => Some(lane + 1),
        0x134 => Some((lane + 1) % 64),
        0x138 => lane.checked_sub(1),
        0x13c => Some(lane.wrapping_sub(1) % 64),
        0x140 => Some(row + 15 - lane % 16),
        0x141 => Some(lane / 8 * 8 + 7 - lane % 8),
        0x150..=0x15f => Some(row + amount),
        0x160..=0x16f => Some(lane ^ amount),
        0x142 if lane >= 16 => Some(row - 1),
        0x143 if lane >= 32 => Some(31),
        _ => return Err(format!("DPP control {control:#x} is not defined for lane {lane}")),
    })
}
