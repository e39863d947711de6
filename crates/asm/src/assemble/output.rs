//! The sections as they fill, and the places in them that wait for a value. Ensures that they stay within their limits.

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;
use wavelift_abi::Target;
use wavelift_object::unit::{Group, Place, Section, SectionId};

use crate::error::{Position, Result};
use crate::limits;
use crate::read::Expression;

pub type Sections = PrimaryMap<SectionId, Section>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FixupKind {
    /// So many bytes.
    Data(u8),
    /// The dword after an instruction.
    Literal,
    /// The low half of a branch.
    Branch,
}

pub struct Fixup {
    pub place: Place,
    pub kind: FixupKind,
    pub expression: Expression,
}

/// What tells one section from another.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct SectionKey {
    pub name: String,
    pub group: Option<Group>,
    pub unique: Option<i64>,
}

impl SectionKey {
    pub fn plain(name: &str) -> Self {
        Self { name: name.to_owned(), group: None, unique: None }
    }
}

/// The section that is being filled, and the one that `.previous` goes back to.
#[derive(Clone, Copy)]
pub struct Selection {
    pub current: SectionId,
    pub previous: Option<SectionId>,
}

pub struct Output {
    pub selection: Selection,
    /// What `.pushsection` has put aside.
    pub pushed: Vec<Selection>,
    /// What pads code.
    pub filler: [u8; 4],
    sections: Sections,
    by_key: FxHashMap<SectionKey, SectionId>,
    fixups: Vec<Fixup>,
    total_bytes: u64,
}

impl Output {
    pub fn new(target: &Target) -> Self {
        let mut sections = Sections::new();
        let text = sections.push(Section::named(".text"));
        sections[text].contents.align = 4;
        Self {
            selection: Selection { current: text, previous: None },
            pushed: Vec::new(),
            filler: wavelift_object::filler(target),
            sections,
            by_key: [(SectionKey::plain(".text"), text)].into_iter().collect(),
            fixups: Vec::new(),
            total_bytes: 0,
        }
    }

    pub fn into_parts(self) -> (Sections, Vec<Fixup>) {
        (self.sections, self.fixups)
    }

    pub fn section(&self) -> &Section {
        &self.sections[self.selection.current]
    }

    pub fn here(&self) -> Place {
        Place { section: self.selection.current, offset: self.section().contents.size }
    }

    /// Whether a place will lie at a multiple of `align` in memory.
    pub fn is_aligned(&self, place: Place, align: u64) -> bool {
        place.offset.is_multiple_of(align) && self.sections[place.section].contents.align >= align
    }

    /// Goes on in the section with this key. `new` is what it starts as, if there is none yet.
    pub fn select(&mut self, key: SectionKey, new: Section, position: Position) -> Result<()> {
        if self.sections.len() == limits::SECTIONS && !self.by_key.contains_key(&key) {
            return Err(position.limit(format!("there are more than {} sections", limits::SECTIONS)));
        }
        let current = *self.by_key.entry(key).or_insert_with(|| self.sections.push(new));
        self.selection = Selection { current, previous: Some(self.selection.current) };
        Ok(())
    }

    /// Counts bytes that the output will take.
    pub fn charge(&mut self, bytes: u64, position: Position) -> Result<()> {
        self.total_bytes = self.total_bytes.saturating_add(bytes);
        if self.total_bytes > limits::OUTPUT_BYTES {
            return Err(position.limit(format!("the sections take more than {} MiB", limits::OUTPUT_BYTES >> 20)));
        }
        Ok(())
    }

    pub fn raise_alignment(&mut self, align: u64, position: Position) -> Result<()> {
        let contents = &mut self.sections[self.selection.current].contents;
        let growth = align.saturating_sub(contents.align);
        contents.align += growth;
        self.charge(growth, position)
    }

    pub fn append(&mut self, bytes: &[u8], position: Position) -> Result<()> {
        self.repeat(bytes, 1, position)
    }

    pub fn repeat(&mut self, pattern: &[u8], count: u64, position: Position) -> Result<()> {
        let length = count.saturating_mul(pattern.len() as u64);
        self.charge(length, position)?;
        let section = &mut self.sections[self.selection.current];
        section.contents.size += length;
        if !section.is_zero_fill() {
            let bytes = &mut section.contents.bytes;
            if count == 1 {
                bytes.extend_from_slice(pattern)
            } else {
                bytes.append(&mut pattern.repeat(count as usize))
            }
        } else if length > 0 && pattern.iter().any(|&byte| byte != 0) {
            return Err(position.error(format!("`{}` can hold only zeros", section.name)));
        }
        Ok(())
    }

    /// The bytes from a place on. The section is not one of zeros.
    pub fn bytes_mut(&mut self, place: Place) -> &mut [u8] {
        &mut self.sections[place.section].contents.bytes[place.offset as usize..]
    }

    pub fn require_contents(&self, position: Position) -> Result<()> {
        let section = self.section();
        if section.is_zero_fill() {
            Err(position.error(format!("`{}` can hold only zeros", section.name)))
        } else {
            Ok(())
        }
    }

    /// `offset` lies in the present section, whose bytes for it have been added.
    pub fn add_fixup(&mut self, offset: u64, kind: FixupKind, expression: Expression) -> Result<()> {
        self.require_contents(expression.position)?;
        if self.fixups.len() == limits::ENTRIES {
            return Err(expression.position.limit(format!("more than {} places refer to symbols", limits::ENTRIES)));
        }
        self.fixups.push(Fixup { place: Place { offset, ..self.here() }, kind, expression });
        Ok(())
    }
}

/// The low bytes of a value that fits in them, with or without a sign.
pub fn little_endian(value: i64, size: u8, position: Position) -> Result<Vec<u8>> {
    let bits = 8 * u32::from(size);
    if bits < 64 && !(-(1 << bits) / 2..1 << bits).contains(&value) {
        return Err(position.error(format!("{value} does not fit in {bits} bits")));
    }
    Ok(value.to_le_bytes()[..size.into()].to_vec())
}
