//! Checks an output against the `CHECK` lines of a file, in the language of LLVM's FileCheck.

mod directive;
mod matcher;
mod pattern;

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use clap::{ArgAction, Parser, ValueEnum};

pub use self::directive::is_check_line;
use self::directive::{Directive, Kind};
use self::matcher::{Matcher, Mismatch};
use self::pattern::{Pattern, Style, Variables};

const CONTEXT_LINES: usize = 4;

#[derive(Parser)]
#[command(name = "FileCheck", args_override_self = true)]
pub struct FileCheck {
    check_file: PathBuf,
    #[arg(long, alias = "check-prefix", value_delimiter = ',', default_value = "CHECK")]
    check_prefixes: Vec<String>,
    #[arg(long, action = ArgAction::Set, num_args = 0..=1, require_equals = true)]
    #[arg(default_value = "false", default_missing_value = "true")]
    allow_unused_prefixes: bool,
    /// Let the matches of DAG checks overlap
    #[arg(long)]
    allow_deprecated_dag_overlap: bool,
    /// When to show the whole output [default: some lines round a failure]
    #[arg(long, value_name = "WHEN")]
    pub dump_input: Option<DumpInput>,
    /// How many lines to show on each side of a failure
    #[arg(long, value_name = "N")]
    dump_input_context: Option<usize>,
    #[arg(long)]
    input_file: Option<PathBuf>,
    #[arg(long)]
    allow_empty: bool,
    #[arg(long)]
    match_full_lines: bool,
    /// The checks match every line, and `wavelift test --bless` writes them
    #[arg(long)]
    full_output: bool,
    #[arg(long)]
    strict_whitespace: bool,
    #[arg(long, allow_hyphen_values = true)]
    implicit_check_not: Vec<String>,
    /// Forget variables without a leading $ at each LABEL
    #[arg(long)]
    enable_var_scope: bool,
    #[arg(short = 'D', value_name = "NAME=VALUE")]
    defines: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum DumpInput {
    Always,
    Fail,
    Never,
}

/// What a FileCheck was given, for blessing.
pub struct Checked {
    pub prefixes: Vec<String>,
    pub output: String,
    pub is_full_output: bool,
    /// It stands after `not`.
    pub is_negated: bool,
}

pub enum Verdict {
    Holds,
    Fails(String),
}

/// Reads a file of RUN lines or checks.
pub fn read_text(path: &Path) -> Result<String, String> {
    let bytes = fs::read(path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    // UTF-16 without a byte-order mark can be valid UTF-8, in which nothing would be found.
    let text = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
    text.ok_or_else(|| format!("{} is not UTF-8 text; save it as UTF-8", path.display()))
}

/// The lines that a full-output check covers: all but blank ones at either end.
pub fn full_lines(output: &str) -> impl Iterator<Item = &str> {
    output.trim_end().lines().map(str::trim_end).skip_while(|line| line.is_empty())
}

impl FileCheck {
    pub fn new(words: &[String]) -> Result<FileCheck, String> {
        // LLVM's tools take a long option after one dash as well.
        let long = |word: &str| word.len() > 2 && word.starts_with('-') && word[1..].starts_with(char::is_lowercase);
        let words = words.iter().map(|word| if long(word) { format!("-{word}") } else { word.clone() });
        FileCheck::try_parse_from(words).map_err(|error| error.to_string())
    }

    pub fn for_blessing(self, output: String, is_negated: bool) -> Checked {
        Checked { prefixes: self.check_prefixes, output, is_full_output: self.full_output, is_negated }
    }

    /// The text to check.
    pub fn input(&self, folder: &Path, piped: &[u8]) -> Result<String, String> {
        let read = |name: &PathBuf| {
            fs::read(folder.join(name)).map_err(|error| format!("cannot read {}: {error}", name.display()))
        };
        let file = self.input_file.as_ref().map(read).transpose()?;
        Ok(String::from_utf8_lossy(file.as_deref().unwrap_or(piped)).into_owned())
    }

    /// An error means that the checks themselves are wrong, which `not` does not excuse.
    pub fn run(&self, folder: &Path, output: &str) -> Result<Verdict, String> {
        let full_lines_only = self.match_full_lines || self.full_output;
        let style = Style { strict_whitespace: self.strict_whitespace, full_lines: full_lines_only };
        let name = self.check_file.display();
        let directives = directive::parse(&read_text(&folder.join(&self.check_file))?, &self.check_prefixes, style);
        let directives = directives.map_err(|(line, cause)| format!("{name}:{line}: {cause}"))?;
        self.require_checks(&directives)?;
        if output.is_empty() && !self.allow_empty {
            return Err("there is no output to check".to_owned());
        }
        let forbidden = self.implicit_check_not.iter().map(|text| {
            let pattern = Pattern::parse(text, 0, Style { full_lines: false, ..style })?;
            Ok(Directive {
                kind: Kind::Not,
                pattern,
                prefix: String::new(),
                line: 0,
                text: format!("--implicit-check-not {text}"),
            })
        });
        let forbidden = forbidden.collect::<Result<Vec<_>, String>>()?;

        let lines: Vec<_> = if self.full_output { full_lines(output).collect() } else { output.lines().collect() };
        let input: String = lines.iter().map(|line| style.canonical(line) + "\n").collect();
        let mut matcher = Matcher {
            input: &input,
            variables: self.variables()?,
            forbidden: &forbidden,
            scoped: self.enable_var_scope,
            whole: self.full_output,
            overlaps: self.allow_deprecated_dag_overlap,
        };
        match matcher.run(&directives) {
            Ok(()) => Ok(Verdict::Holds),
            Err(mismatch) if mismatch.malformed => Err(self.report(&mismatch, &input, &lines)),
            Err(mismatch) => Ok(Verdict::Fails(self.report(&mismatch, &input, &lines))),
        }
    }

    fn require_checks(&self, directives: &[Directive]) -> Result<(), String> {
        let unused = |prefix: &&String| directives.iter().all(|directive| directive.prefix != **prefix);
        match self.check_prefixes.iter().find(unused) {
            Some(prefix) if directives.is_empty() || !self.allow_unused_prefixes => Err(format!(
                "{} has no checks with the prefix {prefix}; write some, or use FileCheck --full-output and --bless",
                self.check_file.display()
            )),
            _ => Ok(()),
        }
    }

    fn variables(&self) -> Result<Variables, String> {
        let define = |define: &String| {
            let (name, value) = define.split_once('=').ok_or(format!("-D{define} has no ="))?;
            Ok((name.trim_start_matches('#').to_owned(), value.to_owned()))
        };
        self.defines.iter().map(define).collect()
    }

    /// The check that failed, and the output round the place that it is most likely about.
    fn report(&self, mismatch: &Mismatch, input: &str, lines: &[&str]) -> String {
        let Mismatch { directive, problem, region, found, .. } = mismatch;
        let line_at = |offset: usize| input[..offset].matches('\n').count();
        let start = line_at(region.start);
        let similarity = |line: &str| strsim::sorensen_dice(line, &directive.pattern.literal_text());
        let nearest = || {
            let candidates =
                input[region.clone()].lines().enumerate().map(|(index, line)| (start + index, similarity(line)));
            candidates.min_by(|a, b| b.1.total_cmp(&a.1)).map_or(start, |(line, _)| line)
        };
        let (marked, label) = found.map_or_else(|| (nearest(), "the nearest line"), |at| (line_at(at), "here"));

        let mut report =
            format!("{}:{}: {problem}\n    {}\n", self.check_file.display(), directive.line, directive.text);
        let context =
            self.dump_input_context.unwrap_or(if self.dump_input.is_some() { usize::MAX } else { CONTEXT_LINES });
        if self.dump_input == Some(DumpInput::Never) {
            return report;
        }
        report += "in the output:\n";
        let shown = |index: usize| index.abs_diff(marked) <= context || index == start;
        for (index, line) in lines.iter().enumerate().filter(|(index, _)| shown(*index)) {
            let (sign, note) = match index {
                _ if index == marked => ('>', format!("    <- {label}")),
                _ if index == start => (' ', "    <- the search began here".to_owned()),
                _ => (' ', String::new()),
            };
            let _ = writeln!(report, "{sign}{:>5} | {line}{note}", index + 1);
        }
        report
    }
}
