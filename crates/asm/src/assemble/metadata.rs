//! The blocks of YAML that become notes.

use wavelift_object::{Dialect, metadata_note};

use crate::error::{Position, Result};
use crate::read::{Directive, Line, Reader};

/// Returns false if the directive is of another kind.
pub fn follow(Directive { name, position, .. }: &Directive, reader: &mut Reader, notes: &mut Vec<u8>) -> Result<bool> {
    let Some(dialect) = Dialect::ALL.into_iter().find(|dialect| dialect.directive() == &name[1..]) else {
        return Ok(false);
    };
    if Dialect::of(&reader.symbols.target) != Some(dialect) {
        return Err(position.error(format!("`{name}` is for another OS or code object version than this text's")));
    }
    let end = format!(".end_{}", dialect.directive());
    let mut lines: Vec<Line> = Vec::new();
    loop {
        let cursor = reader.next_raw()?.ok_or_else(|| position.error(format!("this block has no `{end}`")))?;
        if cursor.rest() == end {
            break;
        }
        lines.push(cursor.line().clone());
    }
    // The whole block may be indented, as in a macro, but YAML wants its markers in the first column.
    let text: Vec<_> = lines.iter().map(|line| unindent_marker(&line.text)).collect();
    let note = metadata_note(dialect, &text.join("\n")).map_err(|error| {
        let line = lines.get(error.line.saturating_sub(1)).or(lines.last());
        let place = |line: &Line| Position { line: line.number, column: error.column as u32, call: line.call };
        line.map_or(*position, place).error(format!("in the metadata: {}", error.message))
    })?;
    notes.extend(note);
    Ok(true)
}

fn unindent_marker(line: &str) -> &str {
    Some(line.trim_ascii()).filter(|marker| ["---", "..."].contains(marker)).unwrap_or(line)
}
