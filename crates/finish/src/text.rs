//! The text form of code whose registers are all allocated: assembly, with every label.
//!
//! What the encoding does not hold follows an instruction after a `!`.

use std::fmt::{self, Display};

use wavelift_isa::{Inst, Listing, Processor, WaveSize};
use wavelift_text::{Error, Result, Scanner};

const LABEL_PREFIX: &str = ".L";

pub fn display_listing(listing: &Listing, processor: &Processor) -> impl Display {
    fmt::from_fn(move |f| {
        let place = |label: usize| listing.labels[label] as usize;
        let mut labels: Vec<usize> = (0..listing.labels.len()).collect();
        labels.sort_by_key(|&label| place(label));
        let mut labels = labels.into_iter().peekable();
        for index in 0..=listing.insts.len() {
            while let Some(label) = labels.next_if(|&label| place(label) == index) {
                writeln!(f, "{LABEL_PREFIX}{label}:")?;
            }
            if let Some(inst) = listing.insts.get(index) {
                writeln!(f, "  {}{}", inst.display(processor), notes(inst))?;
            }
        }
        Ok(())
    })
}

fn notes(inst: &Inst) -> impl Display {
    let mods = inst.mods;
    fmt::from_fn(move |f| {
        if mods.known_global {
            write!(f, " !known-global")?;
        }
        if mods.may_be_overwritten {
            write!(f, " !may-be-overwritten")?;
        }
        match mods.reach {
            [0, 0] => Ok(()),
            [result, source] => write!(f, " !reach {result} {source}"),
        }
    })
}

pub struct ReadListing {
    pub listing: Listing,
    /// For each instruction, its line in the text.
    pub lines: Vec<u32>,
}

struct ReadLabel {
    number: u32,
    /// The index of the instruction that it stands before.
    place: u32,
    line: u32,
}

/// Reads up to the `}` that closes the function. The labels must be numbered from 0 without a gap, in any order.
pub fn parse_listing(scanner: &mut Scanner, processor: &Processor, wave_size: WaveSize) -> Result<ReadListing> {
    let mut insts = Vec::new();
    let mut lines = Vec::new();
    let mut labels = Vec::new();
    while scanner.peek() != "}" {
        let line = scanner.line();
        if scanner.is_finished() {
            return Err(scanner.expected("`}`"));
        } else if scanner.peek().starts_with(LABEL_PREFIX) {
            let number = scanner.numbered(LABEL_PREFIX, "a label")?;
            labels.push(ReadLabel { number, place: insts.len() as u32, line });
            scanner.expect(":")?;
        } else {
            insts.push(parse_inst(scanner, processor, wave_size)?);
            lines.push(line);
        }
        scanner.end_line()?;
    }
    Ok(ReadListing { listing: Listing { insts, labels: places_by_number(labels)?, ..Listing::default() }, lines })
}

fn places_by_number(mut labels: Vec<ReadLabel>) -> Result<Vec<u32>> {
    labels.sort_by_key(|label| label.number);
    for (wanted, &ReadLabel { number, line, .. }) in (0..).zip(&labels) {
        if number < wanted {
            return Err(Error::on_line(line, format_args!("{LABEL_PREFIX}{number} stands twice")));
        } else if number > wanted {
            return Err(Error::on_line(line, format_args!("there is no {LABEL_PREFIX}{wanted}")));
        }
    }
    Ok(labels.iter().map(|label| label.place).collect())
}

fn parse_inst(scanner: &mut Scanner, processor: &Processor, wave_size: WaveSize) -> Result<Inst> {
    let start = scanner.error("");
    let mut inst = Inst::parse_as(scanner.take_until("!"), processor, wave_size).map_err(|error| Error {
        column: start.column + error.column as u32 - 1,
        message: error.cause.to_string(),
        ..start
    })?;
    while scanner.eat("!") {
        if scanner.eat("known-global") {
            inst.mods.known_global = true;
        } else if scanner.eat("may-be-overwritten") {
            inst.mods.may_be_overwritten = true;
        } else if scanner.eat("reach") {
            if inst.mods.reach != [0, 0] {
                return Err(scanner.error("`reach` is given twice"));
            }
            inst.mods.reach = [scanner.number()?, scanner.number()?];
        } else {
            return Err(scanner.expected("a note (known-global, may-be-overwritten, reach)"));
        }
    }
    Ok(inst)
}
