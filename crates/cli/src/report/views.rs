//! A compilation's reports as text, as JSON and as a page.

use std::cell::OnceCell;

use wavelift::report::Report;
use wavelift::{Compilation, Options};

use super::sections::sections;
use super::source::Source;
use super::summary::{self, Trials};
use super::{json, page};
use crate::html;
use crate::prose::{printable, wrap};

pub struct Views<'a> {
    compilation: &'a Compilation,
    sources: &'a [wavelift::Source],
    options: &'a Options,
    /// The paragraphs of each report. Their trials take time, which JSON alone has no need of.
    summaries: OnceCell<Vec<Vec<String>>>,
}

impl<'a> Views<'a> {
    /// `compilation` must be what `sources` and `options` give, with [`Options::report`] set.
    pub fn new(compilation: &'a Compilation, sources: &'a [wavelift::Source], options: &'a Options) -> Self {
        Self { compilation, sources, options, summaries: OnceCell::new() }
    }

    pub fn text(&self) -> String {
        self.with_source(|source| {
            let reports = self.compilation.reports.iter().zip(self.summaries(source));
            Vec::from_iter(reports.map(|(report, summary)| text(report, summary, source))).join("\n")
        })
    }

    pub fn json(&self) -> String {
        self.with_source(|source| format!("{:#}\n", json::document(&self.compilation.reports, source)))
    }

    pub fn html(&self) -> String {
        let data = self.with_source(|source| page::data(&self.compilation.reports, self.summaries(source), source));
        html::page(html::REPORT, &data)
    }

    fn summaries(&self, source: &Source) -> &[Vec<String>] {
        self.summaries.get_or_init(|| {
            let mut trials = Trials::new(self.sources, self.options.clone());
            self.compilation.reports.iter().map(|report| summary::paragraphs(report, source, &mut trials)).collect()
        })
    }

    fn with_source<T>(&self, view: impl FnOnce(&Source) -> T) -> T {
        let texts = Vec::from_iter(self.sources.iter().map(|input| String::from_utf8_lossy(input.text())));
        let named_texts = self.sources.iter().zip(&texts).map(|(input, text)| (input.name(), &**text));
        let locate = |line| {
            let place = self.compilation.locate(line);
            (place.source, place.line)
        };
        view(&Source::new(named_texts, &locate))
    }
}

fn text(report: &Report, summary: &[String], source: &Source) -> String {
    let mut text = printable(&format!("{} ({})", report.name, source.place(report))) + "\n";
    text.extend(summary.iter().map(|paragraph| format!("\n{}\n", wrap(paragraph, 0))));
    text.extend(sections(report, source).iter().map(|(title, table)| format!("\n{title}\n{}", table.text())));
    text
}
