//! The data layout: the alignments from which every size and offset follows.
//!
//! A module without a layout has amdgcn's. A stated one starts from LLVM's defaults, which differ from amdgcn's: an
//! `i64` is aligned to 4 bytes. Any alignments can be honoured, but the hardware fixes the width of a pointer.

use std::collections::BTreeMap;

use crate::{AddressSpace, Align, limits};

/// What `target datalayout` says, as far as it bears on code.
#[derive(Clone, Debug)]
pub(crate) struct DataLayout {
    /// The layout string as written. Absent if it states no sizes or alignments, in which case amdgcn's apply.
    text: Option<Box<str>>,
    /// These three are keyed by the width in bits.
    integers: BTreeMap<u32, Align>,
    floats: BTreeMap<u32, Align>,
    vectors: BTreeMap<u32, Align>,
    /// A vector that is not listed is aligned as its elements are, and not to its size.
    vectors_align_as_elements: bool,
    /// The least alignment of a struct that is not packed.
    aggregates: Align,
    pointers: BTreeMap<AddressSpace, PointerSpec>,
    /// What `addrspace("name")` stands for. The last entry with a name counts.
    space_names: Vec<(Box<str>, AddressSpace)>,
}

#[derive(Clone, Copy, Debug)]
struct PointerSpec {
    bits: u32,
    index_bits: u32,
    align: Align,
    null_is_all_ones: bool,
}

/// How a layout's pointers into one address space differ from the hardware's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PointerConflict {
    /// The layout leaves them at the default of 64 bits, where they have 32. Only their size in memory shows that.
    Unstated,
    Width(u32),
    IndexWidth(u32),
    NullIsAllOnes,
}

impl Default for DataLayout {
    /// amdgcn's: everything is aligned to its size, but no integer to more than 8 bytes.
    fn default() -> Self {
        Self {
            text: None,
            integers: [8, 16, 32, 64].map(|bits| (bits, natural(bits.into()))).into(),
            floats: BTreeMap::new(),
            vectors: BTreeMap::new(),
            vectors_align_as_elements: false,
            aggregates: Align::ONE,
            pointers: BTreeMap::new(),
            space_names: Vec::new(),
        }
    }
}

impl DataLayout {
    /// Reads the string of `target datalayout`. An error is a sentence for the user.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut layout = Self::default();
        if text.is_empty() {
            return Ok(layout);
        }
        // Hand-written IR often says just "A5", and means the rest to be the target's.
        let only_names_spaces = text.split('-').all(|spec| spec.starts_with(['A', 'G', 'P']));
        if !only_names_spaces {
            layout.text = Some(text.into());
            layout.integers.insert(64, natural(32));
            layout.vectors.extend([64, 128].map(|bits| (bits, natural(bits.into()))));
            layout.space_names.push(("A".into(), AddressSpace::FLAT));
        }
        for spec in text.split('-') {
            if spec == "E" {
                return Err("the data layout is big-endian, and AMD GPUs are little-endian".to_owned());
            }
            layout.apply(spec).ok_or_else(|| format!("`{spec}` in the data layout is malformed or unknown"))?;
        }
        Ok(layout)
    }

    fn apply(&mut self, spec: &str) -> Option<()> {
        let (letter, rest) = spec.split_at_checked(1)?;
        let (head, tail) = rest.split_once(':').unwrap_or((rest, ""));
        match letter {
            "e" if rest.is_empty() => {}
            "v" if rest == "e" => self.vectors_align_as_elements = true,
            "i" if head == "8" && abi_alignment(tail)? != Align::ONE => return None,
            "i" => drop(self.integers.insert(width(head)?, abi_alignment(tail)?)),
            "f" => drop(self.floats.insert(width(head)?, abi_alignment(tail)?)),
            "v" => drop(self.vectors.insert(width(head)?, abi_alignment(tail)?)),
            "a" if tail.split(':').next() == Some("0") => self.aggregates = Align::ONE,
            "a" => self.aggregates = abi_alignment(tail)?,
            "p" => self.apply_pointer(head, tail)?,
            "A" | "G" | "P" => self.space_names.push((letter.into(), AddressSpace(rest.parse().ok()?))),
            // Mangling, native and non-integral types, and the alignment of stacks and functions change no result.
            "m" | "n" | "S" | "s" | "F" => {}
            _ => return None,
        }
        Some(())
    }

    /// `head` is the flags, the address space and a name in parentheses, each optional.
    fn apply_pointer(&mut self, head: &str, tail: &str) -> Option<()> {
        let (head, name) = match head.split_once('(') {
            Some((head, name)) => (head, Some(name.strip_suffix(')')?)),
            None => (head, None),
        };
        let number = head.trim_start_matches(['u', 'e', 'z', 'o']);
        let space = if number.is_empty() { AddressSpace::FLAT } else { AddressSpace(number.parse().ok()?) };
        let (bits, align, index_bits) = match tail.split(':').collect::<Vec<_>>()[..] {
            [bits, align] | [bits, align, _] => (bits, align, bits),
            [bits, align, _, index_bits] => (bits, align, index_bits),
            _ => return None,
        };
        let spec = PointerSpec {
            bits: width(bits).filter(|&bits| bits <= limits::INTEGER_BITS)?,
            index_bits: width(index_bits)?,
            align: alignment(align)?,
            null_is_all_ones: head.contains('o'),
        };
        self.pointers.insert(space, spec);
        self.space_names.extend(name.map(|name| (name.into(), space)));
        Some(())
    }

    /// The string that gives this layout, unless it is the one that a module has without saying so.
    pub fn text(&self) -> Option<&str> {
        self.text.as_deref()
    }

    pub fn space_named(&self, name: &str) -> Option<AddressSpace> {
        let stated = self.space_names.iter().rev().find(|(known, _)| **known == *name);
        stated.map(|&(_, space)| space).or(match name {
            "A" => Some(AddressSpace::PRIVATE),
            "G" => Some(AddressSpace::GLOBAL),
            "P" => Some(AddressSpace::FLAT),
            _ => None,
        })
    }

    /// The alignment of the narrowest listed integer that has at least `bits`, or else of the widest listed one.
    pub fn integer_align(&self, bits: u32) -> Align {
        let listed = self.integers.range(bits..).next().or(self.integers.last_key_value());
        listed.map_or(Align::ONE, |(_, &align)| align)
    }

    pub fn float_align(&self, bits: u32) -> Align {
        self.floats.get(&bits).copied().unwrap_or(natural(bits.into()))
    }

    pub fn vector_align(&self, bits: u64, element: Align) -> Align {
        let listed = u32::try_from(bits).ok().and_then(|bits| self.vectors.get(&bits));
        listed.copied().unwrap_or(if self.vectors_align_as_elements { element } else { natural(bits) })
    }

    pub fn aggregate_align(&self) -> Align {
        self.aggregates
    }

    /// The hardware fixes the width of pointers into its own address spaces. The layout decides for all others.
    pub fn pointer_bits(&self, space: AddressSpace) -> u32 {
        self.pointer_spec(space).filter(|_| !space.is_named()).map_or(space.pointer_bits(), |spec| spec.bits)
    }

    pub fn pointer_align(&self, space: AddressSpace) -> Align {
        self.pointer_spec(space).map_or(natural(space.pointer_bits().into()), |spec| spec.align)
    }

    pub fn pointer_conflict(&self, space: AddressSpace) -> Option<PointerConflict> {
        let Some(spec) = self.pointer_spec(space) else {
            return (self.text.is_some() && space.pointer_bits() == 32).then_some(PointerConflict::Unstated);
        };
        if spec.bits != space.pointer_bits() {
            Some(PointerConflict::Width(spec.bits))
        } else if spec.index_bits != space.index_bits() && space != AddressSpace::BUFFER_RESOURCE {
            // A resource cannot be indexed, and LLVM has changed what it says of that width.
            Some(PointerConflict::IndexWidth(spec.index_bits))
        } else {
            spec.null_is_all_ones.then_some(PointerConflict::NullIsAllOnes)
        }
    }

    /// The space's own entry, or else that of address space 0. Without one, the pointers are the hardware's.
    fn pointer_spec(&self, space: AddressSpace) -> Option<&PointerSpec> {
        let inherited = self.pointers.get(&AddressSpace::FLAT).filter(|flat| match space.pointer_bits() {
            32 => flat.bits != 64,
            64 => true,
            // Older layouts lack the buffer pointers, and LLVM adds them as it reads.
            _ => false,
        });
        self.pointers.get(&space).or(inherited)
    }
}

fn natural(bits: u64) -> Align {
    Align::covering(bits.div_ceil(8))
}

fn width(text: &str) -> Option<u32> {
    text.parse().ok().filter(|&bits| bits > 0)
}

fn alignment(bits: &str) -> Option<Align> {
    let bits = bits.parse::<u16>().ok().filter(|bits| bits.is_multiple_of(8))?;
    Align::new(u64::from(bits / 8))
}

/// Reads `abi` or `abi:preferred`. A preferred alignment changes no result, so it is checked and dropped.
fn abi_alignment(text: &str) -> Option<Align> {
    let (abi, preferred) = text.split_once(':').unwrap_or((text, text));
    let abi = alignment(abi)?;
    (alignment(preferred)? >= abi).then_some(abi)
}
