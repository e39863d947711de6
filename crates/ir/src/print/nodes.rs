//! The metadata nodes that the hints of a module need, while it is printed.

use std::fmt::{self, Display, Formatter};

use super::commas;
use crate::{AliasScopes, Unroll};

/// The numbers below this are for the module's own flags and version.
const FIRST: usize = 16;

#[derive(Default)]
pub(super) struct Nodes {
    definitions: Vec<String>,
    /// The number of the first of the current function's alias scopes, once it has any.
    first_scope: Option<usize>,
}

impl Nodes {
    /// Gives the node's number.
    fn add(&mut self, definition: String) -> usize {
        self.definitions.push(definition);
        FIRST + self.definitions.len() - 1
    }

    /// A node that is told from others by having itself as its first item.
    fn add_distinct(&mut self, further_items: impl Display) -> usize {
        self.add(format!("distinct !{{!{}{further_items}}}", FIRST + self.definitions.len()))
    }

    pub fn start_function(&mut self) {
        self.first_scope = None;
    }

    /// The node for `!llvm.loop`, if the hint needs one.
    pub fn add_loop(&mut self, hint: Unroll) -> Option<usize> {
        let property = match hint {
            Unroll::Count(count) => format!("count\", i32 {count}"),
            _ => format!("{}\"", Unroll::WORDS.iter().find(|(known, _)| *known == hint)?.1),
        };
        Some(self.add_distinct(format_args!(", !{{!\"llvm.loop.unroll.{property}}}")))
    }

    /// The list of the scopes that have their bits set.
    pub fn add_scopes(&mut self, bits: u8) -> usize {
        let first = self.first_scope.unwrap_or_else(|| {
            let domain = self.add_distinct("");
            for _ in 0..AliasScopes::MOST {
                self.add_distinct(format_args!(", !{domain}"));
            }
            domain + 1
        });
        self.first_scope = Some(first);
        let scopes = (0..AliasScopes::MOST).filter(|bit| bits >> bit & 1 == 1);
        self.add(format!("!{{{}}}", commas(scopes.map(|bit| format!("!{}", first + bit)))))
    }
}

impl Display for Nodes {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        (FIRST..).zip(&self.definitions).try_for_each(|(number, node)| writeln!(f, "!{number} = {node}"))
    }
}
