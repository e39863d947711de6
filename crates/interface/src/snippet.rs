//! Shows a diagnostic with its line of source.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use wavelift::{Diagnostic, Location, Source};

/// The message, and under it the line of source that it is about.
pub fn annotated(renderer: &Renderer, level: Level, diagnostic: &Diagnostic, sources: &[Source]) -> String {
    let render = |group: Group| renderer.render(&[group]);
    let group = Group::with_title(level.primary_title(&diagnostic.message));
    let file = diagnostic.file.as_deref().unwrap_or_default();
    let source = sources.iter().find(|source| source.name() == file).map(Source::text).unwrap_or_default();
    // A binary file has no lines to show.
    let Some(Location { line, column, .. }) = diagnostic.location.filter(|_| !source.contains(&0)) else {
        return render(group.element(Origin::path(file)));
    };
    let text = String::from_utf8_lossy(source.split(|byte| *byte == b'\n').nth(line as usize - 1).unwrap_or_default());
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\r');
    let start = text.char_indices().nth(column.saturating_sub(1) as usize).map_or(text.len(), |(at, _)| at);
    let word_length =
        text[start..].find(|c: char| c.is_whitespace() || ",()".contains(c)).unwrap_or(text.len() - start);
    let snippet = Snippet::source(text).line_start(line as usize).path(file);
    render(group.element(snippet.annotation(AnnotationKind::Primary.span(start..start + word_length))))
}
