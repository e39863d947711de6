//! A function's finished code.

use std::fmt;

use crate::print::Names;
use crate::{Illegal, Inst, Label, Operand, Processor, SymbolRef};

/// Instructions in their final order, with every branch in range.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Listing {
    pub insts: Vec<Inst>,
    /// For each label, the index of the instruction that it stands before; `insts.len()` is the end.
    pub labels: Vec<u32>,
    /// Lines that start with `;` or `//`, each printed where its label stands. They are in the order of the code.
    pub comments: Vec<(Label, String)>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Encoded {
    pub bytes: Vec<u8>,
    /// In rising order of offset.
    pub fixups: Vec<Fixup>,
}

/// Four zero bytes that stand for a symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fixup {
    /// Where the literal is in [`Encoded::bytes`].
    pub offset: u32,
    pub target: SymbolRef,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cannot encode `{text}` (instruction {index}): {cause}")]
pub struct EncodeError {
    pub index: usize,
    pub text: String,
    pub cause: Illegal,
}

/// The operand of a branch that ends at byte `next` and goes to byte `target`, if that is in range.
#[inline]
pub fn branch_distance(next: u32, target: u32) -> Option<i16> {
    i16::try_from((i64::from(target) - i64::from(next)) / 4).ok()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PlacedLabel {
    /// The index of the instruction that follows the label.
    pub before: usize,
    pub label: Label,
}

impl Listing {
    /// Checks and encodes every instruction.
    pub fn encode(&self, processor: &Processor) -> Result<Encoded, EncodeError> {
        let error = |index: usize, cause| {
            let text = self.insts[index].display(processor).to_string();
            EncodeError { index, text, cause }
        };
        let capacity = self.insts.len() * 2 * size_of::<u32>();
        let mut encoded = Encoded { bytes: Vec::with_capacity(capacity), fixups: Vec::new() };
        let mut offsets = Vec::with_capacity(self.insts.len() + 1);
        let mut branches = Vec::new();
        for (index, inst) in self.insts.iter().enumerate() {
            offsets.push(encoded.bytes.len() as u32);
            let symbol = inst.encode(processor, &mut encoded.bytes).map_err(|cause| error(index, cause))?;
            if let Some(target) = symbol {
                // The literal is the instruction's last dword.
                encoded.fixups.push(Fixup { offset: encoded.bytes.len() as u32 - 4, target });
            }
            branches.extend(inst.target().map(|label| (index, label)));
        }
        offsets.push(encoded.bytes.len() as u32);
        for (index, label) in branches {
            let target = self.labels.get(label.index()).and_then(|&at| offsets.get(at as usize));
            let distance = target.and_then(|&target| branch_distance(offsets[index + 1], target));
            let distance = distance.ok_or_else(|| error(index, Illegal::BranchRange))?;
            encoded.bytes[offsets[index] as usize..][..2].copy_from_slice(&distance.to_le_bytes());
        }
        Ok(encoded)
    }

    fn place(&self, label: Label) -> Option<PlacedLabel> {
        Some(PlacedLabel { before: *self.labels.get(label.index())? as usize, label })
    }

    /// The labels that a branch goes to, each once and in the order of the code.
    pub fn used_labels(&self) -> Vec<PlacedLabel> {
        let targets = self.insts.iter().filter_map(Inst::target);
        let mut used: Vec<_> = targets.filter_map(|label| self.place(label)).collect();
        used.sort_unstable();
        used.dedup();
        used
    }

    /// The code as lines of assembly. A label is printed as `label_prefix` and its number, and only if it is used.
    /// `symbols` holds each symbol's name as the assembly spells it, so quoted where it needs to be.
    pub fn display<'a>(
        &'a self,
        processor: &'a Processor,
        label_prefix: &'a str,
        symbols: &'a [String],
    ) -> impl fmt::Display + 'a {
        fmt::from_fn(move |f| {
            let mut used = self.used_labels().into_iter().peekable();
            let mut comments =
                self.comments.iter().filter_map(|(label, text)| Some((self.place(*label)?, text))).peekable();
            for index in 0..=self.insts.len() {
                while let Some(placed) = used.next_if(|placed| placed.before == index) {
                    while let Some((_, text)) = comments.next_if(|(place, _)| *place < placed) {
                        writeln!(f, "\t{text}")?;
                    }
                    writeln!(f, "{label_prefix}{}:", placed.label.0)?;
                }
                while let Some((_, text)) = comments.next_if(|(place, _)| place.before == index) {
                    writeln!(f, "\t{text}")?;
                }
                if let Some(inst) = self.insts.get(index) {
                    writeln!(f, "\t{}", inst.display_with(processor, Names { label_prefix, symbols }))?;
                }
            }
            Ok(())
        })
    }

    /// The symbols that the code refers to, with repeats.
    pub fn symbols(&self) -> impl Iterator<Item = SymbolRef> {
        let operands = self.insts.iter().flat_map(|inst| &inst.operands);
        operands.filter_map(|operand| if let Operand::Symbol(symbol) = operand { Some(*symbol) } else { None })
    }
}
