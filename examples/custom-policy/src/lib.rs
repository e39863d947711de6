//! What the spiller and the splitter share: their command line, and the counting of moves.

use std::error::Error;

use wavelift::Options;
use wavelift::report::{MoveKind, Report};

/// The source that the command line names, and options that compile it with a report.
pub fn read_arguments(program: &str) -> Result<(Vec<u8>, Options), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [path, processor, max_vgprs] = &arguments[..] else {
        return Err(format!("usage: {program} FILE.ll PROCESSOR MAX_VGPRS").into());
    };
    let source = std::fs::read(path).map_err(|error| format!("cannot read {path}: {error}"))?;

    let mut options = Options::default();
    options.file_name = Some(path.clone());
    options.processor = Some(processor.clone());
    options.max_vgprs = Some(max_vgprs.parse()?);
    options.report = true;
    Ok((source, options))
}

/// The moves of one kind that a kernel's VGPRs take.
pub fn count(report: &Report, kind: MoveKind) -> u32 {
    report.vgprs.moves.iter().filter(|moves| moves.kind == kind).map(|moves| moves.count).sum()
}
