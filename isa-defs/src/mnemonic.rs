//! The names of instructions, and how each generation's assembly spells them.

use std::cmp::min_by_key;
use std::collections::HashMap;
use std::sync::{LazyLock, OnceLock};

use crate::table::NAMES;
use crate::table::spellings::{MNEMONICS, SPELLINGS};
use crate::{Generation, Opcode};

/// Ends the name of each row that stands for another with its `lds` bit set.
const LDS_SUFFIX: &str = "_lds";

/// Words that each end in a space, and where each ends. Unlike a table of pointers, it needs no relocation at start-up.
struct Words<const COUNT: usize> {
    text: &'static str,
    ends: [u16; COUNT],
}

impl<const COUNT: usize> Words<COUNT> {
    const fn new(text: &'static str) -> Self {
        assert!(text.len() <= u16::MAX as usize);
        let mut ends = [0; COUNT];
        let mut words_passed = 0;
        let mut position = 0;
        while position < text.len() {
            if text.as_bytes()[position] == b' ' {
                ends[words_passed] = position as u16;
                words_passed += 1;
            }
            position += 1;
        }
        Self { text, ends }
    }

    fn get(&self, index: usize) -> &'static str {
        let start = index.checked_sub(1).map_or(0, |previous| self.ends[previous] + 1);
        &self.text[start.into()..self.ends[index].into()]
    }
}

static NAME_WORDS: Words<{ Opcode::ALL.len() }> = Words::new(NAMES);
static MNEMONIC_WORDS: Words<{ SPELLINGS.len() }> = Words::new(MNEMONICS);

/// By generation and opcode, which of [`SPELLINGS`] holds.
static SPELLING_INDICES: [[Option<u16>; Opcode::ALL.len()]; Generation::COUNT] = {
    let mut indices = [[None; _]; _];
    let mut index = 0;
    while index < SPELLINGS.len() {
        let mut generation = SPELLINGS[index].since as usize;
        while generation < Generation::COUNT {
            indices[generation][SPELLINGS[index].opcode as usize] = Some(index as u16);
            generation += 1;
        }
        index += 1;
    }
    indices
};

impl Opcode {
    /// The variant's name, which is also the mnemonic unless the instruction was renamed.
    pub fn name(self) -> &'static str {
        NAME_WORDS.get(self as usize)
    }

    fn respelling(self, generation: Generation) -> Option<&'static str> {
        SPELLING_INDICES[generation as usize][self as usize].map(|index| MNEMONIC_WORDS.get(index.into()))
    }

    /// How a generation's assembly spells the instruction, without any suffix for the encoding or for [`Opcode::has_lds_bit`].
    pub fn mnemonic(self, generation: Generation) -> &'static str {
        self.respelling(generation).unwrap_or_else(|| self.name().strip_suffix(LDS_SUFFIX).unwrap_or(self.name()))
    }

    /// Whether this is another load with its `lds` bit set, which the assembly writes as that load's last modifier.
    pub fn has_lds_bit(self) -> bool {
        self.name().ends_with(LDS_SUFFIX)
    }

    /// The same load with its `lds` bit set.
    pub fn with_lds_bit(self) -> Option<Opcode> {
        Self::from_name(&format!("{}{LDS_SUFFIX}", self.name()))
    }

    /// The inverse of [`Opcode::name`].
    pub fn from_name(name: &str) -> Option<Opcode> {
        static BY_NAME: LazyLock<Vec<Opcode>> = LazyLock::new(|| {
            let mut opcodes = Opcode::ALL.to_vec();
            opcodes.sort_unstable_by_key(|opcode| opcode.name());
            opcodes
        });
        let index = BY_NAME.binary_search_by_key(&name, |opcode| opcode.name()).ok()?;
        Some(BY_NAME[index])
    }

    /// The inverse of [`Opcode::mnemonic`]. Where rows share a spelling, one that the generation has wins, and then a
    /// renamed one.
    pub fn from_mnemonic(mnemonic: &str, generation: Generation) -> Option<Opcode> {
        static BY_MNEMONIC: [OnceLock<HashMap<&str, Opcode>>; Generation::COUNT] = [const { OnceLock::new() }; _];
        let table = BY_MNEMONIC[generation as usize].get_or_init(|| {
            let rank = |opcode: &Opcode| {
                (opcode.row().encoding_in(generation).is_none(), opcode.respelling(generation).is_none())
            };
            let mut table = HashMap::with_capacity(Opcode::ALL.len());
            for &opcode in Opcode::ALL.iter().filter(|opcode| !opcode.has_lds_bit()) {
                let entry = table.entry(opcode.mnemonic(generation));
                entry.and_modify(|known| *known = min_by_key(*known, opcode, rank)).or_insert(opcode);
            }
            table
        });
        table.get(mnemonic).copied()
    }
}
