//! How a command fails, and how errors and warnings are shown.

use std::fmt::{self, Display};
use std::io::{self, IsTerminal, Write};

use annotate_snippets::{Group, Level, Renderer};
use wavelift::{Diagnostic, ErrorKind, Source};

const REFUSED: u8 = 1;
const WRONG_CALL: u8 = 2;

#[derive(Debug, PartialEq)]
pub struct Failure {
    /// Ready for standard error.
    text: String,
    status: u8,
}

impl Failure {
    /// Input that is refused, a file that cannot be read or written, or a kernel that faults.
    pub fn refused(message: impl Display) -> Failure {
        Failure { text: render(Group::with_title(Level::ERROR.primary_title(message.to_string()))), status: REFUSED }
    }

    /// A mistake on the command line.
    pub fn wrong_call(message: impl Display) -> Failure {
        Failure { status: WRONG_CALL, ..Failure::refused(message) }
    }

    pub fn compiling(error: &wavelift::Error, sources: &[Source]) -> Failure {
        match error.kind {
            ErrorKind::Options => Failure::wrong_call(&error.diagnostic.message),
            _ => {
                let all = [&error.diagnostic].into_iter().chain(&error.further);
                Failure { text: all.map(|each| annotated(Level::ERROR, each, sources)).collect(), status: REFUSED }
            }
        }
    }

    /// Writing to standard output failed. A closed pipe, as after `| head`, ends the command silently with status 0.
    pub fn printing(error: io::Error) -> Failure {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Failure { text: String::new(), status: 0 },
            _ => Failure::refused(format!("cannot write to standard output: {error}")),
        }
    }

    pub fn is_closed_pipe(&self) -> bool {
        self.status == 0
    }

    /// Adds a second error that followed from the first.
    pub fn and(mut self, message: impl Display) -> Failure {
        self.text += &Failure::refused(message).text;
        self
    }

    /// Adds the `known` names that `given` may have been meant as, unless it is one of them.
    pub fn suggesting<'a>(mut self, given: Option<&str>, known: impl Iterator<Item = &'a str>) -> Failure {
        let likely = given.map(|given| likely_names(given, known)).unwrap_or_default();
        if !likely.is_empty() {
            let question = format!("did you mean `{}`?", likely.join("` or `"));
            self.text += &render(Group::with_title(Level::HELP.primary_title(question)));
        }
        self
    }

    /// Sums up failures that have been reported. It is a wrong call if each of them was.
    pub fn summing_up(failures: &[Failure], message: impl Display) -> Failure {
        let status = failures.iter().map(|failure| failure.status).min().unwrap_or(REFUSED);
        Failure { status, ..Failure::refused(message) }
    }

    /// Prints it, and gives the exit status.
    pub fn report(&self) -> u8 {
        print_to_stderr(&self.text);
        self.status
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}

pub fn warn(warning: &Diagnostic, sources: &[Source]) {
    print_to_stderr(annotated(Level::WARNING, warning, sources));
}

pub fn warn_without_source(message: String) {
    print_to_stderr(render(Group::with_title(Level::WARNING.primary_title(message))));
}

/// Ignores a failure, since there is nowhere left to report it.
pub fn print_to_stderr(text: impl AsRef<[u8]>) {
    let _ = io::stderr().write_all(text.as_ref());
}

/// Up to three known names at the least edit distance from `given`, unless it is known itself or nothing is near.
/// A name that contains `given`, as a mangled one does, is at distance 1.
fn likely_names<'a>(given: &str, known: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let known: Vec<_> = known.collect();
    if known.contains(&given) {
        return Vec::new();
    }
    let wanted = given.to_lowercase();
    let distance = |name: &str| match strsim::damerau_levenshtein(&name.to_lowercase(), &wanted) {
        2.. if wanted.len() > 2 && name.contains(&wanted) => 1,
        distance => distance,
    };
    let tolerance = (wanted.len() / 4).max(1);
    let least = known.iter().map(|name| distance(name)).min().filter(|&least| least <= tolerance);
    known.into_iter().filter(|name| Some(distance(name)) == least).take(3).collect()
}

fn annotated(level: Level, diagnostic: &Diagnostic, sources: &[Source]) -> String {
    wavelift_interface::annotated(&renderer(), level, diagnostic, sources) + "\n"
}

fn render(group: Group) -> String {
    renderer().render(&[group]) + "\n"
}

fn renderer() -> Renderer {
    let coloured = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    if coloured { Renderer::styled() } else { Renderer::plain() }
}
