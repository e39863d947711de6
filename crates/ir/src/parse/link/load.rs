//! Parses the symbols that a link needs: the roots, and then whatever a parsed symbol mentions.
//!
//! It assumes that the resolution has no clash. It ensures that every mention is bound to a definition or a
//! declaration in the module, and that local symbols have names of their own.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::inputs::{Entity, FileId, Inputs};
use super::reader::Reader;
use super::resolve::Resolution;
use crate::parse::Result;
use crate::parse::index::Role;
use crate::parse::symbols::{Definition, Symbol, symbol_name};
use crate::{Const, ConstKind, Error, ErrorKind, Global, GlobalVariable, Linkage, Module, Position, Type};

/// What becomes of the first file's functions and aliases that are not local, if nothing refers to them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Exports {
    Kept,
    Dropped,
}

struct Loader<'r, 'i, 'a> {
    reader: &'r mut Reader<'i, 'a>,
    inputs: &'i Inputs<'a>,
    resolution: &'r Resolution<'a>,
    /// Each entity with the declaration through which it was first reached.
    queue: VecDeque<(Entity, Entity)>,
    queued: FxHashSet<Entity>,
    loaded: FxHashMap<Entity, Definition>,
    /// What each of the parser's symbols so far stands for.
    targets: Vec<(Symbol, Entity)>,
    local_names: FxHashSet<String>,
    /// The last number that was added to a name.
    suffix: u32,
}

pub(super) fn load<'a>(
    reader: &mut Reader<'_, 'a>,
    resolution: &Resolution<'a>,
    keep: &[&str],
    exports: Exports,
) -> Result<()> {
    let mut loader = Loader {
        inputs: reader.inputs,
        reader,
        resolution,
        queue: VecDeque::new(),
        queued: FxHashSet::default(),
        loaded: FxHashMap::default(),
        targets: Vec::new(),
        local_names: FxHashSet::default(),
        suffix: 0,
    };
    loader.queue_roots(keep)?;
    loader.parse_queued()?;
    // These come last, so that they change neither the order nor the names of what the roots reach.
    if exports == Exports::Kept {
        loader.queue_exports();
        loader.parse_queued()?;
    }
    for (symbol, target) in loader.targets {
        loader.reader.parser.symbols.bind(symbol, loader.loaded[&target]);
    }
    Ok(())
}

impl Loader<'_, '_, '_> {
    fn queue_roots(&mut self, keep: &[&str]) -> Result<()> {
        let inputs = self.inputs;
        // An alias keeps a local kernel alive. Otherwise one counts only where it is used.
        let local_entries = inputs.entities().filter(|(_, symbol)| symbol.role == Role::EntryPoint && symbol.is_local);
        let keeps_aliases: FxHashSet<FileId> = local_entries.map(|(entity, _)| entity.file).collect();
        for (entity, symbol) in inputs.entities().filter(|(_, symbol)| symbol.is_definition) {
            let is_root = match symbol.role {
                Role::EntryPoint => true,
                Role::Function => false,
                Role::Variable => !is_discardable(symbol.linkage),
                Role::Alias => keeps_aliases.contains(&entity.file),
            };
            if is_root && (symbol.linkage == Linkage::Appending || self.resolution.target(inputs, entity) == entity) {
                self.enqueue(entity, entity);
            }
        }
        for name in keep {
            let chosen = self.resolution.named(name).map(|shared| shared.chosen);
            let Some(entity) = chosen.filter(|&entity| inputs.symbol(entity).is_definition) else {
                let message = format!("`@{name}` is to be kept, but no input defines it for others to use");
                return Err(Error::new(ErrorKind::Name, Position::default(), message));
            };
            self.enqueue(entity, entity);
        }
        Ok(())
    }

    fn queue_exports(&mut self) {
        let inputs = self.inputs;
        let first = inputs.ids().next();
        for (entity, symbol) in inputs.entities().take_while(|(entity, _)| Some(entity.file) == first) {
            let is_exported =
                symbol.is_definition && !symbol.is_local && symbol.linkage != Linkage::AvailableExternally;
            if is_exported && matches!(symbol.role, Role::Function | Role::Alias) {
                self.enqueue(self.resolution.target(inputs, entity), entity);
            }
        }
    }

    fn parse_queued(&mut self) -> Result<()> {
        while let Some((entity, mentioned)) = self.queue.pop_front() {
            self.parse(entity, mentioned)?;
        }
        Ok(())
    }

    fn enqueue(&mut self, entity: Entity, mentioned: Entity) {
        if self.queued.insert(entity) {
            self.queue.push_back((entity, mentioned));
        }
    }

    fn parse(&mut self, entity: Entity, mentioned: Entity) -> Result<()> {
        let symbol = self.inputs.symbol(entity);
        let parser = self.reader.seek_entity(entity);
        let alias_count = parser.module.aliases.len();
        let first_new = self.targets.len();
        parser.entity()?;
        let definition = parser.symbols.definition_of(&symbol.name).expect("the scan found this symbol here");
        self.follow_mentions(entity.file, first_new)?;

        let target = self.resolution.target(self.inputs, entity);
        if target != entity {
            // Only a list is parsed although another has its name.
            if let (Some(&Definition::Global(list)), Definition::Global(_)) = (self.loaded.get(&target), definition) {
                append_last_global(&mut self.reader.parser.module, list)?;
            }
            return Ok(());
        }
        self.loaded.insert(entity, definition);

        let shared = self.resolution.named(&symbol.name).filter(|_| !symbol.is_local);
        let new_name = if symbol.is_local { self.name_for_local(&symbol.name) } else { symbol.name.to_string() };
        let module = &mut self.reader.parser.module;
        let (name, visibility, position) = match definition {
            Definition::Function(func) => {
                let function = &mut module.functions[func];
                (&mut function.name, &mut function.visibility, &mut function.position)
            }
            Definition::Global(global) => {
                let variable = &mut module.globals[global];
                variable.align = shared.and_then(|shared| shared.align).or(variable.align);
                (&mut variable.name, &mut variable.visibility, &mut variable.position)
            }
            Definition::Alias(_) => {
                // An `ifunc` is refused, and leaves no alias.
                let Some(alias) = module.aliases.get_mut(alias_count) else { return Ok(()) };
                (&mut alias.name, &mut alias.visibility, &mut alias.position)
            }
        };
        *name = new_name;
        *visibility = shared.map_or(*visibility, |shared| shared.visibility);
        // An error about a missing symbol should name the declaration in a file that uses it.
        if !symbol.is_definition {
            *position = self.inputs.position(mentioned);
        }
        Ok(())
    }

    /// Queues what the parser's symbols from `first` on stand for. All of them are of `file`.
    fn follow_mentions(&mut self, file: FileId, first: usize) -> Result<()> {
        for (symbol, name) in self.reader.parser.symbols.first_mentions(first) {
            let undefined = || name.error(ErrorKind::Name, format!("`@{}` is not defined", name.text));
            let mentioned = self.inputs.find(file, &symbol_name(name)?).ok_or_else(undefined)?;
            let target = self.resolution.target(self.inputs, mentioned);
            self.targets.push((symbol, target));
            self.enqueue(target, mentioned);
        }
        Ok(())
    }

    /// Its own name if that is free, or else the same with a number.
    fn name_for_local(&mut self, own: &str) -> String {
        let mut name = own.to_owned();
        while self.resolution.named(&name).is_some() || !self.local_names.insert(name.clone()) {
            self.suffix += 1;
            name = format!("{own}.{}", self.suffix);
        }
        name
    }
}

/// Whether a definition may be dropped if nothing refers to it.
fn is_discardable(linkage: Linkage) -> bool {
    linkage.is_local() || matches!(linkage, Linkage::LinkOnce | Linkage::LinkOnceOdr | Linkage::AvailableExternally)
}

/// Moves the elements of the variable that was parsed last to the end of `list`.
fn append_last_global(module: &mut Module, list: Global) -> Result<()> {
    let Some((_, last)) = module.globals.last() else { return Ok(()) };
    let (element, mut members) = list_members(module, &module.globals[list])?;
    members.extend(list_members(module, last)?.1);
    module.truncate(module.functions.len(), module.globals.len() - 1);
    let ty = module.types.array(element, members.len() as u64);
    module.globals[list].ty = ty;
    module.globals[list].initializer = Some(module.constants.intern(ty, ConstKind::Aggregate(members.into())));
    Ok(())
}

/// The type of a list's elements, and the elements.
fn list_members(module: &Module, list: &GlobalVariable) -> Result<(Type, Vec<Const>)> {
    let kind = list.initializer.map(|initializer| module.constants.kind(initializer));
    match (module.types.array_element(list.ty), kind) {
        (Some(element), Some(ConstKind::Aggregate(members))) => Ok((element, members.to_vec())),
        (Some(element), _) if module.types.member_count(list.ty) == Some(0) => Ok((element, Vec::new())),
        _ => {
            let message = "an `appending` variable can be linked only if it is an array that lists its elements";
            Err(Error::new(ErrorKind::Unsupported, list.position, message))
        }
    }
}
