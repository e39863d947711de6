//! Matches checks against an output, in order. LABEL checks first cut both into parts that are matched apart.

use std::ops::Range;

use super::directive::{Directive, Kind};
use super::pattern::Variables;

pub struct Mismatch<'a> {
    pub directive: &'a Directive,
    pub problem: String,
    /// The part of the output that was searched.
    pub region: Range<usize>,
    /// Where something stands that should not.
    pub found: Option<usize>,
    /// The check is at fault, whatever the output.
    pub malformed: bool,
}

pub struct Matcher<'a> {
    pub input: &'a str,
    pub variables: Variables,
    /// NOT checks that stand between any two others.
    pub forbidden: &'a [Directive],
    /// Whether each LABEL forgets the variables that do not start with `$`.
    pub scoped: bool,
    /// The checks must cover the output from its first line to its last.
    pub whole: bool,
    /// The matches of DAG checks may overlap.
    pub overlaps: bool,
}

type Outcome<'a, T> = Result<T, Mismatch<'a>>;

fn mismatch<'a, T>(
    directive: &'a Directive,
    problem: &str,
    region: Range<usize>,
    found: Option<usize>,
) -> Outcome<'a, T> {
    Err(Mismatch { directive, problem: problem.to_owned(), region, found, malformed: false })
}

impl<'a> Matcher<'a> {
    pub fn run(&mut self, directives: &'a [Directive]) -> Outcome<'a, ()> {
        let mut position = 0;
        let length = self.input.len();
        let mut ends_in_label = false;
        for part in directives.split_inclusive(|directive| directive.kind == Kind::Label) {
            let label = part.last().filter(|last| last.kind == Kind::Label);
            let end = match label {
                Some(label) => self.require(label, position..length)?.end,
                None => length,
            };
            position = self.part(part, position..end, label.is_none())?;
            ends_in_label = label.is_some();
            if ends_in_label {
                position = end;
                self.variables.retain(|name, _| !self.scoped || name.starts_with('$'));
            }
        }
        if ends_in_label {
            self.part(&[], position..length, true)?;
        }
        match directives.last() {
            Some(last) if self.whole && position + 1 < length => {
                mismatch(last, "the output goes on after the last check", position..length, Some(position + 1))
            }
            _ => Ok(()),
        }
    }

    /// Returns where the last match ends.
    fn part(&mut self, directives: &'a [Directive], region: Range<usize>, last: bool) -> Outcome<'a, usize> {
        let Range { start: mut position, end } = region;
        let mut excluded: Vec<&Directive> = self.forbidden.iter().collect();
        for group in directives.chunk_by(|a, b| a.kind == Kind::Dag && b.kind == Kind::Dag) {
            let directive = &group[0];
            if directive.kind == Kind::Not {
                excluded.push(directive);
                continue;
            }
            let found = match directive.kind {
                Kind::Dag => self.in_any_order(group, position..end)?,
                _ => self.in_order(directive, position..end)?,
            };
            self.exclude(&excluded, position..found.start)?;
            excluded.truncate(self.forbidden.len());
            position = found.end;
        }
        if last {
            self.exclude(&excluded, position..end)?;
        }
        Ok(position)
    }

    fn in_order(&mut self, directive: &'a Directive, region: Range<usize>) -> Outcome<'a, Range<usize>> {
        let line_end = self.input[region.clone()].find('\n').map_or(region.end, |at| region.start + at);
        let next_line = (line_end + 1).min(region.end);
        if directive.kind == Kind::Empty {
            return match self.input[next_line..].starts_with('\n') || next_line == self.input.len() {
                true => Ok(next_line..next_line),
                false => mismatch(directive, "the next line is not empty", region, Some(next_line)),
            };
        }
        let Some(mut found) = self.find(directive, region.clone())? else {
            let expected = (directive.kind == Kind::Next).then_some(next_line);
            return mismatch(directive, "nothing matches this check", region, expected);
        };
        let lines_passed = self.input[region.start..found.start].matches('\n').count();
        match directive.kind {
            Kind::Next if lines_passed != 1 => {
                return mismatch(directive, "its match is not on the next line", region, Some(next_line));
            }
            Kind::Same if lines_passed != 0 => {
                return mismatch(directive, "its match is not on the same line", region, Some(found.start));
            }
            _ if self.whole && lines_passed > usize::from(region.start > 0) => {
                return mismatch(directive, "no check covers the line before its match", region, Some(found.start - 1));
            }
            Kind::Plain(count) => {
                for _ in 1..count {
                    found.end = self.require(directive, found.end..region.end)?.end;
                }
            }
            _ => {}
        }
        Ok(found)
    }

    /// Matches DAG checks without overlap, and returns the range from the first match to the last.
    fn in_any_order(&mut self, group: &'a [Directive], region: Range<usize>) -> Outcome<'a, Range<usize>> {
        let mut taken: Vec<Range<usize>> = Vec::new();
        for directive in group {
            let mut found = self.require(directive, region.clone())?;
            while !self.overlaps
                && let Some(other) = taken.iter().find(|other| other.start < found.end && found.start < other.end)
            {
                found = self.require(directive, other.end..region.end)?;
            }
            taken.push(found);
        }
        Ok(taken.iter().fold(region.end..region.start, |all, one| all.start.min(one.start)..all.end.max(one.end)))
    }

    fn exclude(&mut self, excluded: &[&'a Directive], region: Range<usize>) -> Outcome<'a, ()> {
        for directive in excluded {
            if let Some(found) = self.find(directive, region.clone())? {
                return mismatch(directive, "this check excludes what the output has", region, Some(found.start));
            }
        }
        Ok(())
    }

    fn require(&mut self, directive: &'a Directive, region: Range<usize>) -> Outcome<'a, Range<usize>> {
        match self.find(directive, region.clone())? {
            Some(found) => Ok(found),
            None => mismatch(directive, "nothing matches this check", region, None),
        }
    }

    fn find(&mut self, directive: &'a Directive, region: Range<usize>) -> Outcome<'a, Option<Range<usize>>> {
        let found = directive.pattern.find(self.input, region.clone(), &mut self.variables);
        found.map_err(|problem| Mismatch { directive, problem, region, found: None, malformed: true })
    }
}
