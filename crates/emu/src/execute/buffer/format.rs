//! Converts between an element of a formatted buffer and up to four registers.

use half::f16;
use wavelift_isa::BufferFormat;

use super::Descriptor;
use crate::fault::Cause;

#[derive(Clone, Copy, PartialEq, Eq)]
enum NumberFormat {
    Unorm,
    Snorm,
    Uscaled,
    Sscaled,
    Uint,
    Sint,
    Reserved,
    Float,
}

const NUMBER_FORMATS: [(&str, NumberFormat); 8] = [
    ("UNORM", NumberFormat::Unorm),
    ("SNORM", NumberFormat::Snorm),
    ("USCALED", NumberFormat::Uscaled),
    ("SSCALED", NumberFormat::Sscaled),
    ("UINT", NumberFormat::Uint),
    ("SINT", NumberFormat::Sint),
    ("RESERVED", NumberFormat::Reserved),
    ("FLOAT", NumberFormat::Float),
];

pub(super) struct Format {
    data_name: &'static str,
    number_name: &'static str,
    widths: &'static [u32],
    number: NumberFormat,
    selects: [u32; 4],
}

impl Format {
    pub(super) fn of(buffer: &Descriptor) -> Self {
        let format = buffer.format();
        let (data_name, widths) = format.channels();
        let (number_name, number) = NUMBER_FORMATS[usize::from(format.number)];
        Self { data_name, number_name, widths, number, selects: buffer.selects() }
    }

    /// The size of an element.
    pub(super) fn bytes(&self) -> usize {
        self.widths.iter().sum::<u32>() as usize / 8
    }

    pub(super) fn alignment(&self) -> usize {
        self.bytes().clamp(1, 4)
    }

    /// The value of one register after a load. `element` is `None` out of range.
    pub(super) fn load(&self, component: usize, element: Option<&[u8]>) -> Result<u32, Cause> {
        let channel = match self.selects[component] {
            BufferFormat::SELECT_ZERO => return Ok(0),
            BufferFormat::SELECT_ONE => return Ok(self.one()),
            select => channel_of(select)?,
        };
        let Some(element) = element else { return Ok(0) };
        self.check_modelled()?;
        let Some(&width) = self.widths.get(channel) else { return Ok(0) };
        let whole = element.iter().rfold(0, |bits, &byte| bits << 8 | u128::from(byte));
        let bits = (whole >> self.widths[..channel].iter().sum::<u32>()) as u32;
        Ok(self.widen(bits, width))
    }

    /// The bytes of an element that is stored from these registers.
    pub(super) fn store(&self, registers: [u32; 4]) -> Result<[u8; 16], Cause> {
        self.check_modelled()?;
        let mut element = 0u128;
        for (channel, &width) in self.widths.iter().enumerate().rev() {
            let value = match self.selects[channel] {
                BufferFormat::SELECT_ZERO => 0,
                BufferFormat::SELECT_ONE => self.one(),
                select => {
                    // The manuals do not say whether a store applies `dst_sel` or undoes it.
                    let source = channel_of(select)?;
                    if channel_of(self.selects[source]) != Ok(channel) {
                        return Err(Cause::Unsupported("a format store whose dst_sel is not its own inverse"));
                    }
                    registers[source]
                }
            };
            element = element << width | u128::from(self.narrow(value, width) & u32::MAX >> (32 - width));
        }
        Ok(element.to_le_bytes())
    }

    fn check_modelled(&self) -> Result<(), Cause> {
        let is_modelled = match (self.number, self.widths) {
            (NumberFormat::Reserved, _) | (_, [] | [_, 11, _]) => false,
            (NumberFormat::Uint | NumberFormat::Sint, _) => true,
            (NumberFormat::Float, [width, ..]) => *width >= 16,
            (_, [width, ..]) => *width < 32,
        };
        if is_modelled {
            Ok(())
        } else {
            Err(Cause::UnsupportedFormat { data: self.data_name, number: self.number_name })
        }
    }

    fn one(&self) -> u32 {
        if matches!(self.number, NumberFormat::Uint | NumberFormat::Sint) { 1 } else { 1f32.to_bits() }
    }

    fn is_signed(&self) -> bool {
        matches!(self.number, NumberFormat::Snorm | NumberFormat::Sscaled | NumberFormat::Sint)
    }

    /// The least and greatest integers that a channel holds.
    fn range(&self, width: u32) -> (i64, i64) {
        if self.is_signed() { (-1 << (width - 1), (1 << (width - 1)) - 1) } else { (0, (1 << width) - 1) }
    }

    /// A register's value for a channel in the low `width` of these bits.
    fn widen(&self, bits: u32, width: u32) -> u32 {
        let unused = 32 - width;
        let integer =
            if self.is_signed() { ((bits as i32) << unused >> unused) as u32 } else { bits << unused >> unused };
        let (_, greatest) = self.range(width);
        match self.number {
            NumberFormat::Unorm | NumberFormat::Snorm => (integer as i32 as f32 / greatest as f32).max(-1.0).to_bits(),
            NumberFormat::Uscaled | NumberFormat::Sscaled => (integer as i32 as f32).to_bits(),
            NumberFormat::Float if width == 16 => f16::from_bits(bits as u16).to_f32().to_bits(),
            _ => integer,
        }
    }

    /// A channel's bits for a register's value. What is out of range saturates, and a NaN becomes integer 0.
    fn narrow(&self, value: u32, width: u32) -> u32 {
        let float = f64::from(f32::from_bits(value));
        let (least, greatest) = self.range(width);
        let integer = match self.number {
            NumberFormat::Unorm | NumberFormat::Snorm => {
                (float.clamp(-1.0, 1.0) * greatest as f64).round_ties_even() as i64
            }
            NumberFormat::Uscaled | NumberFormat::Sscaled => float as i64,
            NumberFormat::Sint => (value as i32).into(),
            NumberFormat::Float if width == 16 => f16::from_f32(f32::from_bits(value)).to_bits().into(),
            _ => value.into(),
        };
        integer.clamp(least, greatest) as u32
    }
}

fn channel_of(select: u32) -> Result<usize, Cause> {
    let channel = select.checked_sub(BufferFormat::SELECT_FIRST_CHANNEL);
    channel.map(|channel| channel as usize).ok_or(Cause::BadDescriptor("a dst_sel field has a reserved value"))
}
