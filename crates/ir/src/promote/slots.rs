//! Finds the `alloca`s that are only loaded and stored at constant offsets, with one type at each. Each such offset is
//! a *slot*, and becomes a variable.

use std::collections::BTreeMap;

use cranelift_entity::{PrimaryMap, SecondaryMap};
use wavelift_cfg::{self as cfg, Reachable, Variable, VariableUses};

use crate::{Block, CastOp, Flags, Function, Inst, Intrinsic, Module, Op, Operand, Type, TypeKind, Value};

#[derive(Clone, Copy, Default)]
pub enum Role {
    #[default]
    Unrelated,
    /// It only gives an address in a promoted `alloca`, or marks its lifetime.
    Address,
    Access(Variable),
}

pub struct Slots {
    pub roles: SecondaryMap<Inst, Role>,
    pub types: PrimaryMap<Variable, Type>,
    pub uses: PrimaryMap<Variable, VariableUses>,
}

/// A byte in an `alloca`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    alloca: Inst,
    offset: u64,
}

/// An instruction that has to do with an `alloca`.
struct Mention {
    inst: Inst,
    block: cfg::Block,
    place: Place,
    /// The type that it loads or stores, if it does.
    accessed: Option<Type>,
}

struct Search<'a> {
    module: &'a Module,
    function: &'a Function,
    places: SecondaryMap<Value, Option<Place>>,
    mentions: Vec<Mention>,
    /// By `alloca`.
    needs_memory: SecondaryMap<Inst, bool>,
}

impl Slots {
    /// Gives nothing if every `alloca` needs memory.
    pub fn find(module: &Module, function: &Function, graph: &Reachable<Block>) -> Option<Self> {
        let mut search = Search {
            module,
            function,
            places: SecondaryMap::new(),
            mentions: Vec::new(),
            needs_memory: SecondaryMap::new(),
        };
        for (block, &node) in &graph.nodes {
            for &inst in function.block_insts(node) {
                search.visit(block, inst);
            }
            function.visit_terminator_operands(node, |operand| search.escape(operand));
        }
        let types = search.slot_types();

        let mut slots = Self { roles: SecondaryMap::new(), types: PrimaryMap::new(), uses: PrimaryMap::new() };
        let mut variables = BTreeMap::new();
        for (place, ty) in types.into_iter().filter(|(place, _)| !search.needs_memory[place.alloca]) {
            variables.insert(place, slots.types.push(ty));
            slots.uses.push(VariableUses::default());
        }
        for mention in search.mentions.iter().filter(|mention| !search.needs_memory[mention.place.alloca]) {
            let variable = mention.accessed.map(|_| variables[&mention.place]);
            slots.roles[mention.inst] = variable.map_or(Role::Address, Role::Access);
            match (variable, &function[mention.inst].op) {
                (Some(variable), Op::Load { .. }) => slots.uses[variable].note_read(mention.block),
                (Some(variable), _) => slots.uses[variable].note_write(mention.block),
                (None, _) => {}
            }
        }
        (!variables.is_empty()).then_some(slots)
    }
}

impl Search<'_> {
    fn place_of(&self, operand: Operand) -> Option<Place> {
        let Operand::Value(value) = operand else { return None };
        self.places[value]
    }

    /// Notes a use of an operand that needs a real address, if it is one.
    fn escape(&mut self, operand: Operand) {
        if let Some(place) = self.place_of(operand) {
            self.needs_memory[place.alloca] = true;
        }
    }

    fn visit(&mut self, block: cfg::Block, inst: Inst) {
        let function = self.function;
        let instruction = &function[inst];
        let ty = function.result_type(inst);
        let is_plain = !instruction.flags.contains(Flags::VOLATILE);
        let gives_pointer = || matches!(self.module.types.kind(ty), TypeKind::Pointer(_));
        let (place, accessed) = match instruction.op {
            Op::Alloca { count, .. } if block == cfg::Block::ENTRY && self.module.as_int(count) == Some(1) => {
                (Some(Place { alloca: inst, offset: 0 }), None)
            }
            Op::Cast { op: CastOp::Bitcast | CastOp::AddrSpaceCast, value } if gives_pointer() => {
                (self.place_of(value), None)
            }
            Op::GetElementPtr { element, base, indices } if gives_pointer() => {
                (self.place_of(base).and_then(|place| self.element_place(place, element, &function[indices])), None)
            }
            Op::Intrinsic { intrinsic: Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd, args, .. } => {
                (function[args].last().and_then(|&pointer| self.place_of(pointer)), None)
            }
            Op::Load { pointer, atomic: None, .. } if is_plain => (self.place_of(pointer), Some(ty)),
            Op::Store { pointer, value, atomic: None, .. } if is_plain => {
                self.escape(value);
                (self.place_of(pointer), Some(self.module.type_of(function, value)))
            }
            _ => (None, None),
        };
        let Some(place) = place else {
            return function.visit_operands(inst, |operand| self.escape(operand));
        };
        if let (Some(result), None) = (instruction.result, accessed) {
            self.places[result] = Some(place);
        }
        self.mentions.push(Mention { inst, block, place, accessed });
    }

    /// Where a `getelementptr` leads, if its indices are constants that lead forwards through arrays and structs.
    fn element_place(&self, base: Place, element: Type, indices: &[Operand]) -> Option<Place> {
        let types = &self.module.types;
        let mut offset = base.offset;
        let mut outer = None;
        for &operand in indices {
            let bits = types.bits(self.module.type_of(self.function, operand));
            let index = u64::try_from(self.module.as_int(operand)?)
                .ok()
                .filter(|index| u64::BITS - index.leading_zeros() < bits)?;
            let (inner, bytes) = match outer.map(|ty| (ty, types.kind(ty))) {
                None => (element, index.checked_mul(types.alloc_size(element))?),
                Some((_, &TypeKind::Array { element, .. })) => (element, index.checked_mul(types.alloc_size(element))?),
                Some((ty, _)) if types.is_aggregate(ty) => {
                    (types.nested_member(ty, &[index as u32])?, types.field_offsets(ty)[index as usize])
                }
                Some(_) => return None,
            };
            offset = offset.checked_add(bytes)?;
            outer = Some(inner);
        }
        Some(Place { offset, ..base })
    }

    /// The type of each slot. An `alloca` whose slots overlap, differ in type or pass its end needs memory.
    fn slot_types(&mut self) -> BTreeMap<Place, Type> {
        let types = &self.module.types;
        let mut slots = BTreeMap::new();
        for mention in &self.mentions {
            if let Some(ty) = mention.accessed {
                self.needs_memory[mention.place.alloca] |= *slots.entry(mention.place).or_insert(ty) != ty;
            }
        }
        let mut free_from: Option<Place> = None;
        for (&place, &ty) in &slots {
            let end = Place { offset: place.offset.saturating_add(types.store_size(ty)), ..place };
            let is_inside = matches!(
                self.function[place.alloca].op,
                Op::Alloca { element, .. } if end.offset <= types.alloc_size(element)
            );
            self.needs_memory[place.alloca] |= Some(place) < free_from || !is_inside;
            free_from = Some(end);
        }
        slots
    }
}
