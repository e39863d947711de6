//! Chooses, for each name that files share, the declaration or definition that all of them use.
//!
//! It ensures that no name has two strong definitions, and that every file's idea of a symbol suits the chosen one,
//! whether or not a kernel reaches it. Only the headers of names that occur in several files are read.

use cranelift_entity::{PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::inputs::{Entity, Inputs};
use super::reader::Reader;
use super::shape::Shape;
use crate::parse::Result;
use crate::parse::index::IndexedSymbol;
use crate::{Align, Error, ErrorKind, Linkage, Visibility, limits};

/// The strongest wins, and of equals the first. But of common variables and of declarations the largest does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Strength {
    Declaration,
    AvailableExternally,
    LinkOnce,
    Weak,
    Common,
    /// Lists do not compete, but are joined.
    Appending,
    Strong,
}

impl Strength {
    fn of(symbol: &IndexedSymbol) -> Self {
        match symbol.linkage {
            _ if !symbol.is_definition => Self::Declaration,
            Linkage::AvailableExternally => Self::AvailableExternally,
            Linkage::LinkOnce | Linkage::LinkOnceOdr => Self::LinkOnce,
            Linkage::Weak | Linkage::WeakOdr | Linkage::ExternWeak => Self::Weak,
            Linkage::Common => Self::Common,
            Linkage::Appending => Self::Appending,
            Linkage::External | Linkage::Private | Linkage::Internal => Self::Strong,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct SharedId(u32);
entity_impl!(SharedId);

/// A name that is not local.
pub(super) struct Shared {
    /// In the order of the files.
    members: SmallVec<[Entity; 2]>,
    pub chosen: Entity,
    /// The narrowest that any file asks for.
    pub visibility: Visibility,
    /// For a variable of several files, the largest that any of them relies on.
    pub align: Option<Align>,
}

#[derive(Default)]
pub(super) struct Resolution<'a> {
    ids: FxHashMap<&'a str, SharedId>,
    shared: PrimaryMap<SharedId, Shared>,
}

impl<'a> Resolution<'a> {
    pub fn new(inputs: &Inputs<'a>) -> Result<Self> {
        let mut resolution = Self::default();
        resolution.ids.reserve(inputs.placed.values().map(|file| file.index.symbols.len()).sum());
        for (entity, symbol) in inputs.entities().filter(|(_, symbol)| !symbol.is_local) {
            resolution.add(entity, symbol);
        }
        // A reader of its own keeps the types, warnings and refusals of unused symbols out of the module.
        let mut headers = Reader::new(inputs);
        for shared in resolution.shared.values_mut().filter(|shared| shared.members.len() > 1) {
            shared.choose(&mut headers)?;
        }
        for shared in resolution.shared.values().filter(|shared| shared.members.len() > 1) {
            resolution.check_shapes(shared, &mut headers)?;
        }
        Ok(resolution)
    }

    fn add(&mut self, entity: Entity, symbol: &'a IndexedSymbol) {
        let new = Shared { members: SmallVec::new(), chosen: entity, visibility: Visibility::Default, align: None };
        let id = *self.ids.entry(&symbol.name).or_insert_with(|| self.shared.push(new));
        let shared = &mut self.shared[id];
        shared.members.push(entity);
        if shared.visibility != Visibility::Hidden && symbol.visibility != Visibility::Default {
            shared.visibility = symbol.visibility;
        }
    }

    pub fn named(&self, name: &str) -> Option<&Shared> {
        self.ids.get(name).map(|&id| &self.shared[id])
    }

    /// What a use of `entity` in its own file comes to mean.
    pub fn target(&self, inputs: &Inputs, entity: Entity) -> Entity {
        let symbol = inputs.symbol(entity);
        if symbol.is_local { entity } else { self.named(&symbol.name).map_or(entity, |shared| shared.chosen) }
    }

    fn check_shapes(&self, shared: &Shared, headers: &mut Reader) -> Result<()> {
        let inputs = headers.inputs;
        let strength = |entity| Strength::of(inputs.symbol(entity));
        let Some(chosen) = self.shape_behind_aliases(shared.chosen, headers)? else { return Ok(()) };
        for &member in shared.members.iter().filter(|&&member| member != shared.chosen) {
            let Some(own) = self.shape_behind_aliases(member, headers)? else { continue };
            let types = &headers.parser.module.types;
            let is_accepted = match (strength(member), &own, &chosen) {
                (Strength::Appending, Shape::Variable(one), Shape::Variable(other)) => {
                    own.space() == chosen.space() && types.array_element(one.ty) == types.array_element(other.ty)
                }
                // A common variable asks only for room.
                (Strength::Common, Shape::Variable(one), Shape::Variable(other)) => {
                    own.space() == chosen.space() && types.alloc_size(one.ty) <= types.alloc_size(other.ty)
                }
                // A weak table is a default, which a longer one may replace.
                (Strength::Weak, Shape::Variable(one), Shape::Variable(other))
                    if types
                        .array_element(one.ty)
                        .is_some_and(|element| types.array_element(other.ty) == Some(element)) =>
                {
                    own.space() == chosen.space() && types.alloc_size(one.ty) <= types.alloc_size(other.ty)
                }
                _ => own.accepts(&chosen, types),
            };
            if !is_accepted {
                let verb = |entity| if inputs.symbol(entity).is_definition { "defined" } else { "declared" };
                let message = format!(
                    "`@{}` is {} here as {}, but is {} at {} as {}",
                    inputs.symbol(member).name,
                    verb(member),
                    own.describe(types),
                    verb(shared.chosen),
                    inputs.place(inputs.position(shared.chosen)),
                    chosen.describe(types),
                );
                return Err(Error::new(ErrorKind::Type, inputs.position(member), message));
            }
        }
        Ok(())
    }

    /// Gives nothing for a cycle of aliases, which the verifier reports if it is used.
    fn shape_behind_aliases(&self, mut entity: Entity, headers: &mut Reader) -> Result<Option<Shape>> {
        for _ in 0..=limits::NESTING {
            match Shape::read(headers, entity)? {
                Shape::Alias(aliasee) => entity = self.target(headers.inputs, aliasee),
                shape => return Ok(Some(shape)),
            }
        }
        Ok(None)
    }
}

impl Shared {
    fn choose(&mut self, headers: &mut Reader) -> Result<()> {
        let inputs = headers.inputs;
        let mut best = None;
        for (order, &member) in self.members.iter().enumerate() {
            let strength = Strength::of(inputs.symbol(member));
            let mut size = 0;
            if let Shape::Variable(variable) = Shape::read(headers, member)? {
                self.align = self.align.max(Some(variable.align));
                if matches!(strength, Strength::Common | Strength::Declaration) {
                    size = headers.parser.module.types.alloc_size(variable.ty);
                }
            }
            if order > 0 {
                check_clash(inputs, self.chosen, member)?;
            }
            let rank = Some((strength, size));
            if rank > best {
                best = rank;
                self.chosen = member;
            }
        }
        Ok(())
    }
}

fn check_clash(inputs: &Inputs, earlier: Entity, later: Entity) -> Result<()> {
    let fault = match [earlier, later].map(|entity| Strength::of(inputs.symbol(entity))) {
        [Strength::Strong, Strength::Strong] => "is defined twice: here, and at",
        [Strength::Appending, Strength::Appending] => return Ok(()),
        [Strength::Appending, _] => "is not `appending` here, but is at",
        [_, Strength::Appending] => "is `appending` here, but not at",
        _ => return Ok(()),
    };
    let message = format!("`@{}` {fault} {}", inputs.symbol(later).name, inputs.place(inputs.position(earlier)));
    Err(Error::new(ErrorKind::Name, inputs.position(later), message))
}
