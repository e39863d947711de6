//! The metadata that only steers optimisations: `!llvm.loop`, `!alias.scope` and `!noalias`. Ignoring it is always
//! right, so a node that cannot be understood is no error.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Parser;
use super::attributes::id;
use super::metadata::{Item, Node};
use crate::{AliasScopes, Block, Func, Inst, Unroll};

#[derive(Default)]
pub(super) struct Hints<'a> {
    pub loops: Vec<(Func, Block, Node<'a>)>,
    /// In the order of their functions.
    pub scope_lists: Vec<ScopeList<'a>>,
    /// The functions that declare a scope after their first block. It may then hold for only one round of a loop.
    pub with_inner_scopes: FxHashSet<Func>,
}

pub(super) struct ScopeList<'a> {
    pub func: Func,
    pub inst: Inst,
    /// Whether it is a `!noalias`.
    pub is_apart: bool,
    pub node: Node<'a>,
}

/// The scopes of one list.
#[derive(Clone, Copy, Default)]
struct ScopeSet {
    bits: u8,
    /// Whether each of them has a bit.
    is_complete: bool,
}

impl<'a> Parser<'a> {
    pub(super) fn resolve_hints(&mut self, hints: Hints<'a>) {
        for (func, block, node) in hints.loops {
            let mut hint = Unroll::Auto;
            // The first item is the node itself.
            for property in self.items(node).unwrap_or_default().into_iter().skip(1) {
                hint = hint.and(self.unroll_hint(&property).unwrap_or_default());
            }
            self.module.functions[func].body.blocks[block].unroll = hint;
        }
        let functions = hints.scope_lists.chunk_by(|a, b| a.func == b.func);
        for lists in functions.filter(|lists| !hints.with_inner_scopes.contains(&lists[0].func)) {
            self.resolve_scopes(lists);
        }
    }

    fn unroll_hint(&mut self, property: &Item<'a>) -> Option<Unroll> {
        let &Item::Node(node) = property else { return None };
        let [Item::String(name), value @ ..] = &self.items(node).ok()?[..] else { return None };
        match name.text.strip_prefix("llvm.loop.unroll.")? {
            "count" => {
                self.integers(value).map(|[count]| if count > 1 { Unroll::Count(count) } else { Unroll::Disable })
            }
            word => Unroll::WORDS.iter().find(|(_, known)| *known == word).map(|&(hint, _)| hint),
        }
    }

    /// Takes the lists of one function.
    fn resolve_scopes(&mut self, lists: &[ScopeList<'a>]) {
        let mut scopes = Vec::new();
        let mut sets = FxHashMap::default();
        for list in lists {
            let Ok(number) = id(list.node) else { continue };
            let set = *sets.entry(number).or_insert_with(|| self.scope_set(list.node, &mut scopes));
            let known = self.module.functions[list.func].body.alias_scopes.entry(list.inst).or_default();
            if list.is_apart {
                known.apart_from = set.bits;
            } else if set.is_complete {
                known.within = set.bits;
            }
        }
    }

    /// `scopes` has the number of the node that each bit stands for.
    fn scope_set(&mut self, list: Node<'a>, scopes: &mut Vec<u32>) -> ScopeSet {
        let mut set = ScopeSet { bits: 0, is_complete: true };
        for item in self.items(list).unwrap_or_default() {
            let scope = if let Item::Node(node) = item { id(node).ok() } else { None };
            scopes.extend(scope.filter(|scope| scopes.len() < AliasScopes::MOST && !scopes.contains(scope)));
            match scopes.iter().position(|&known| Some(known) == scope) {
                Some(bit) => set.bits |= 1 << bit,
                None => set.is_complete = false,
            }
        }
        set
    }
}
