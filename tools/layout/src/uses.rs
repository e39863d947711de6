//! Finds what each file uses: its imports, the paths in its code, and the methods that it calls on `self`.

use std::collections::BTreeMap;

use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};

use crate::graph::Graph;
use crate::modules::{ModuleId, Modules, Target, imports};

/// A type of this crate.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct TypeName {
    module: ModuleId,
    name: String,
}

/// For each type, the module of each of its inherent methods.
type Methods = BTreeMap<TypeName, BTreeMap<String, ModuleId>>;

pub fn collect(modules: &Modules) -> Graph {
    let methods = find_methods(modules);
    let mut graph = Graph::default();
    for module in modules.ids() {
        let mut collector = Collector { modules, methods: &methods, graph: &mut graph, module, self_type: None };
        for item in &modules[module].items {
            collector.visit_item(item);
        }
    }
    graph
}

fn find_methods(modules: &Modules) -> Methods {
    let mut methods = Methods::new();
    for module in modules.ids() {
        for item in &modules[module].items {
            let syn::Item::Impl(block @ syn::ItemImpl { trait_: None, .. }) = item else { continue };
            let Some(ty) = implemented_type(modules, module, block) else { continue };
            let of_type = methods.entry(ty).or_default();
            for member in &block.items {
                if let syn::ImplItem::Fn(method) = member {
                    of_type.insert(method.sig.ident.to_string(), module);
                }
            }
        }
    }
    methods
}

fn names(path: &syn::Path) -> Vec<String> {
    path.segments.iter().map(|segment| segment.ident.to_string()).collect()
}

fn type_named(modules: &Modules, from: ModuleId, path: &[String]) -> Option<TypeName> {
    let Target::DefinedIn(module) = modules.resolve(from, path)? else { return None };
    Some(TypeName { module, name: path.last()?.clone() })
}

fn implemented_type(modules: &Modules, from: ModuleId, block: &syn::ItemImpl) -> Option<TypeName> {
    let syn::Type::Path(ty) = &*block.self_ty else { return None };
    type_named(modules, from, &names(&ty.path))
}

/// Adds the uses of one module to the graph.
struct Collector<'a> {
    modules: &'a Modules,
    methods: &'a Methods,
    graph: &'a mut Graph,
    module: ModuleId,
    /// The type of the enclosing `impl` block.
    self_type: Option<TypeName>,
}

impl Collector<'_> {
    fn add(&mut self, used: ModuleId, name: &str) {
        self.graph.add(&self.modules[self.module].file, &self.modules[used].file, name);
    }

    fn add_path(&mut self, path: &[String]) {
        let Some((last, prefix)) = path.split_last() else { return };
        if let Some(Target::DefinedIn(used)) = self.modules.resolve(self.module, path) {
            self.add(used, last);
        }
        let ty =
            if prefix == ["Self"] { self.self_type.clone() } else { type_named(self.modules, self.module, prefix) };
        self.add_method(ty, last);
    }

    fn add_method(&mut self, ty: Option<TypeName>, name: &str) {
        if let Some(&used) = ty.and_then(|ty| self.methods.get(&ty)?.get(name)) {
            self.add(used, name);
        }
    }

    /// A macro's arguments have no fixed syntax, so this looks for `a::b` and `self.name(..)` among their tokens.
    fn scan_tokens(&mut self, tokens: TokenStream) {
        use TokenTree::{Group, Ident, Punct};
        let tokens: Vec<TokenTree> = tokens.into_iter().collect();
        let mut path: Vec<String> = Vec::new();
        for end in 1..=tokens.len() {
            match &tokens[..end] {
                [.., Punct(first), Punct(second), Ident(name)] if first.as_char() == ':' && second.as_char() == ':' => {
                    path.push(name.to_string());
                    self.add_path(&path);
                }
                [.., Ident(name)] => path = vec![name.to_string()],
                [before @ .., Group(group)] => {
                    if let [.., Ident(receiver), Punct(dot), Ident(name)] = before
                        && receiver == "self"
                        && dot.as_char() == '.'
                    {
                        self.add_method(self.self_type.clone(), &name.to_string());
                    }
                    self.scan_tokens(group.stream());
                }
                _ => {}
            }
        }
    }
}

impl Visit<'_> for Collector<'_> {
    fn visit_item_use(&mut self, declaration: &syn::ItemUse) {
        let is_reexport = !matches!(declaration.vis, syn::Visibility::Inherited);
        if !is_reexport {
            for import in imports(&declaration.tree) {
                self.add_path(&import.path);
            }
        }
    }

    fn visit_item_impl(&mut self, block: &syn::ItemImpl) {
        let outer = std::mem::replace(&mut self.self_type, implemented_type(self.modules, self.module, block));
        visit::visit_item_impl(self, block);
        self.self_type = outer;
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.add_path(&names(path));
        visit::visit_path(self, path);
    }

    fn visit_expr_method_call(&mut self, call: &syn::ExprMethodCall) {
        if matches!(&*call.receiver, syn::Expr::Path(receiver) if receiver.path.is_ident("self")) {
            self.add_method(self.self_type.clone(), &call.method.to_string());
        }
        visit::visit_expr_method_call(self, call);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.scan_tokens(call.tokens.clone());
        visit::visit_macro(self, call);
    }
}
