//! Reads a crate's tree of modules, and follows a path to the module that defines what it names.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use syn::{Item, UseTree};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ModuleId(usize);

const ROOT: ModuleId = ModuleId(0);

#[derive(Default)]
pub struct Module {
    /// Relative to the folder of the crate's root. An inline module has its parent's file.
    pub file: String,
    /// All but the modules.
    pub items: Vec<Item>,
    parent: Option<ModuleId>,
    children: BTreeMap<String, ModuleId>,
    definitions: BTreeSet<String>,
    imports: Vec<Import>,
}

/// One leaf of a `use` declaration.
pub struct Import {
    pub path: Vec<String>,
    /// The name that it brings in. A glob has none.
    name: Option<String>,
}

/// What a path leads to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Module(ModuleId),
    DefinedIn(ModuleId),
    OtherCrate,
}

pub struct Modules(Vec<Module>);

impl std::ops::Index<ModuleId> for Modules {
    type Output = Module;

    fn index(&self, id: ModuleId) -> &Module {
        &self.0[id.0]
    }
}

/// The lookups that are under way. Imports can lead back to themselves, as `use smallvec::smallvec` seems to.
type Pending = Vec<(ModuleId, String)>;

impl Modules {
    pub fn read(root: &Path) -> Result<Self, String> {
        let (Some(source), Some(file)) = (root.parent(), root.file_name()) else {
            return Err(format!("{} is no file", root.display()));
        };
        let mut modules = Self(Vec::new());
        modules.add(source, None, file.to_string_lossy().into(), "", parse(root)?)?;
        Ok(modules)
    }

    /// Adds a module and all below it. `folder` is where its children's files are, within `source`.
    fn add(
        &mut self,
        source: &Path,
        parent: Option<ModuleId>,
        file: String,
        folder: &str,
        items: Vec<Item>,
    ) -> Result<ModuleId, String> {
        let id = ModuleId(self.0.len());
        self.0.push(Module::default());
        let mut module = Module { file, parent, ..Module::default() };
        for item in items {
            let Item::Mod(child) = item else {
                module.definitions.extend(defined_name(&item));
                if let Item::Use(declaration) = &item {
                    module.imports.extend(imports(&declaration.tree));
                }
                module.items.push(item);
                continue;
            };
            if child.attrs.iter().any(is_test_only) {
                continue;
            }
            let stem = format!("{folder}{}", child.ident);
            let (file, items) = match child.content {
                Some((_, items)) => (module.file.clone(), items),
                None => {
                    let in_folder = format!("{stem}/mod.rs");
                    let file = if source.join(&in_folder).exists() { in_folder } else { format!("{stem}.rs") };
                    let items = parse(&source.join(&file))?;
                    (file, items)
                }
            };
            let child_id = self.add(source, Some(id), file, &format!("{stem}/"), items)?;
            module.children.insert(child.ident.to_string(), child_id);
        }
        self.0[id.0] = module;
        Ok(id)
    }

    pub fn ids(&self) -> impl Iterator<Item = ModuleId> + use<> {
        (0..self.0.len()).map(ModuleId)
    }

    /// Gives nothing for a path whose first name the module does not know, such as a local variable's.
    pub fn resolve(&self, from: ModuleId, path: &[String]) -> Option<Target> {
        self.follow(from, path, &mut Pending::new())
    }

    fn follow(&self, from: ModuleId, path: &[String], pending: &mut Pending) -> Option<Target> {
        let mut module = from;
        for (index, name) in path.iter().enumerate() {
            let is_last = index + 1 == path.len();
            let target = match name.as_str() {
                "crate" => Target::Module(ROOT),
                "self" => Target::Module(module),
                "super" => Target::Module(self[module].parent?),
                _ if let Some(target) = self.look_up(module, name, is_last, pending) => target,
                _ if index == 0 => return None,
                // The module has no such item or import, so one of its macros defines the name.
                _ => Target::DefinedIn(module),
            };
            match target {
                Target::Module(next) => module = next,
                _ => return Some(target),
            }
        }
        Some(Target::Module(module))
    }

    /// A function and a module can share a name. At the end of a path it means the function.
    fn look_up(&self, id: ModuleId, name: &str, is_last: bool, pending: &mut Pending) -> Option<Target> {
        let module = &self[id];
        let child = module.children.get(name).map(|&child| Target::Module(child));
        if child.is_some() && !is_last {
            return child;
        }
        if module.definitions.contains(name) {
            return Some(Target::DefinedIn(id));
        }
        let key = (id, name.to_owned());
        if pending.contains(&key) {
            return None;
        }
        pending.push(key);
        let target = match module.imports.iter().find(|import| import.name.as_deref() == Some(name)) {
            Some(import) => Some(self.follow(id, &import.path, pending).unwrap_or(Target::OtherCrate)),
            None => child.or_else(|| self.look_up_in_globs(id, name, is_last, pending)),
        };
        pending.pop();
        target
    }

    fn look_up_in_globs(&self, id: ModuleId, name: &str, is_last: bool, pending: &mut Pending) -> Option<Target> {
        let mut globs = self[id].imports.iter().filter(|import| import.name.is_none());
        globs.find_map(|glob| match self.follow(id, &glob.path, pending)? {
            Target::Module(source) => self.look_up(source, name, is_last, pending),
            _ => None,
        })
    }
}

fn parse(path: &Path) -> Result<Vec<Item>, String> {
    let text = std::fs::read_to_string(path).map_err(|error| format!("{}: {error}", path.display()))?;
    Ok(syn::parse_file(&text).map_err(|error| format!("{}: {error}", path.display()))?.items)
}

fn is_test_only(attribute: &syn::Attribute) -> bool {
    attribute.path().is_ident("cfg") && attribute.parse_args::<syn::Ident>().is_ok_and(|condition| condition == "test")
}

fn defined_name(item: &Item) -> Option<String> {
    let name = match item {
        Item::Const(item) => &item.ident,
        Item::Enum(item) => &item.ident,
        Item::Fn(item) => &item.sig.ident,
        Item::Macro(item) => item.ident.as_ref()?,
        Item::Static(item) => &item.ident,
        Item::Struct(item) => &item.ident,
        Item::Trait(item) => &item.ident,
        Item::Type(item) => &item.ident,
        _ => return None,
    };
    Some(name.to_string())
}

/// The leaves of a `use` declaration.
pub fn imports(tree: &UseTree) -> Vec<Import> {
    let leaf = |original: &syn::Ident, name: &syn::Ident| {
        vec![Import { path: vec![original.to_string()], name: Some(name.to_string()) }]
    };
    match tree {
        UseTree::Name(name) => leaf(&name.ident, &name.ident),
        UseTree::Rename(rename) => leaf(&rename.ident, &rename.rename),
        UseTree::Glob(_) => vec![Import { path: Vec::new(), name: None }],
        UseTree::Group(group) => group.items.iter().flat_map(imports).collect(),
        UseTree::Path(prefix) => {
            let mut leaves = imports(&prefix.tree);
            for leaf in &mut leaves {
                leaf.path.insert(0, prefix.ident.to_string());
                if leaf.name.as_deref() == Some("self") {
                    leaf.name = Some(prefix.ident.to_string());
                }
            }
            leaves
        }
    }
}
