//! Families of functions with one signature, which between them try every way to call and to pass a value.
//!
//! Every scalar of every argument and result counts towards a checksum. A member calls an earlier one, or itself, only
//! while its last argument, the fuel, is not zero.

use wavelift_ir::{
    AddressSpace, Align, BinaryOp, CastOp, Const, ConstKind, Flags, Func, GlobalVariable, IntPredicate, Linkage,
    Operand, Param, ParamFlags, Pointee, PointeeKind, Signature, Terminator, Type,
};

use super::Lowerer;
use super::control::Choice;
use super::types::{Palette, extension};
use crate::Feature;
use crate::plan::Uniformity;

/// The fuel of a first call is below this.
pub(super) const FUEL: usize = 4;

struct Family {
    signature: Signature,
    members: Vec<Func>,
}

impl Lowerer<'_, '_> {
    /// Makes a family and calls it. Gives a checksum of the result, and of the memory that it was given.
    pub(super) fn call_family(&mut self) -> Operand {
        let signature = self.random_signature();
        let count = self.rng.usize(1..=3);
        let members = (0..count).map(|_| self.declare_helper(signature.clone())).collect();
        let family = Family { signature, members };
        for (index, &member) in family.members.iter().enumerate() {
            self.define_helper(member, |this| this.member_body(&family, index));
        }

        let (_, params) = family.signature.params.split_last().expect("the fuel is a parameter");
        let mut args: Vec<_> = params.iter().map(|param| self.argument_for(param)).collect();
        args.push(self.index_below(FUEL, 0));
        self.uniformity = self.pick(&[Uniformity::Group, Uniformity::Divergent]);
        let selector = self.expression(Type::I32, 1);
        let result = self.call_any(&family.signature, &family.members, selector, &args, Flags::empty());

        let mut checksum = result.map_or(selector, |result| self.digest(selector, result));
        for (param, &arg) in params.iter().zip(&args) {
            if let Some(ty) = self.pointee_of(param) {
                let contents = self.builder.load(ty, arg, self.builder.module.types.align(ty), None);
                checksum = self.digest(checksum, contents);
            }
        }
        checksum
    }

    fn random_signature(&mut self) -> Signature {
        let most = self.pick(&[3, 3, 8, 8, 36]);
        let count = self.rng.usize(most / 2..=most);
        let mut params: Vec<_> = (0..count).map(|_| self.random_param()).collect();
        params.push(Param::new(Type::I32));
        let return_type = match self.rng.u8(..10) {
            0 => {
                params.insert(0, self.memory_param(PointeeKind::StructReturn));
                Type::VOID
            }
            1 => self.large_type(),
            _ => self.random_type(Palette::any),
        };
        let return_flags = self.random_type(|_, rng, types| extension(rng, types, return_type));
        Signature { params, return_type, return_flags }
    }

    fn random_param(&mut self) -> Param {
        let ty = match self.rng.u8(..40) {
            0 | 1 => return self.memory_param(PointeeKind::ByVal),
            2 => self.types().pointer(AddressSpace::PRIVATE),
            3 if self.plan.has(Feature::Flat) => self.types().pointer(AddressSpace::FLAT),
            4 => self.large_type(),
            5..12 => self.pick(&[Type::I1, Type::I8, Type::I16]),
            _ => self.random_type(Palette::any),
        };
        let mut flags = self.random_type(|_, rng, types| extension(rng, types, ty));
        if self.plan.has(Feature::ScalarArguments) && self.types().address_space(ty).is_none() && self.chance(25) {
            flags |= ParamFlags::INREG;
        }
        Param { flags, ..Param::new(ty) }
    }

    /// A pointer to an array, which has no padding.
    fn memory_param(&mut self, kind: PointeeKind) -> Param {
        let element = self.pick(&[Type::I8, Type::I16, Type::I32, Type::I64]);
        let length = self.rng.u64(1..6);
        let ty = self.types().array(element, length);
        let align = self.types().align(ty).max(Align::covering(1 << self.rng.u32(..5)));
        let pointer = self.types().pointer(AddressSpace::PRIVATE);
        Param { pointee: Some(Pointee { kind, ty }), align: Some(align), ..Param::new(pointer) }
    }

    /// A type that takes about as many registers as there are for arguments or results.
    fn large_type(&mut self) -> Type {
        let (element, length) = self.pick(&[(Type::I32, 31), (Type::I32, 32), (Type::I32, 33), (Type::I64, 17)]);
        let array = self.types().array(element, length);
        if self.chance(30) { self.types().structure(&[Type::I8, array], false) } else { array }
    }

    /// What a pointer parameter leads to, which is in the first caller's stack.
    fn pointee_of(&self, param: &Param) -> Option<Type> {
        self.builder.module.types.address_space(param.ty)?;
        Some(param.pointee.map_or(Type::I32, |pointee| pointee.ty))
    }

    fn argument_for(&mut self, param: &Param) -> Operand {
        let Some(ty) = self.pointee_of(param) else {
            let uniformity = if param.flags.contains(ParamFlags::INREG) { Uniformity::Group } else { self.uniformity };
            let rng = self.rng.fork();
            return self.scoped(rng, uniformity, |this| this.varied_value(param.ty));
        };
        let align = param.align.unwrap_or(Align::covering(4));
        let address = self.alloca_in(AddressSpace::PRIVATE, ty, align);
        let contents = self.varied_value(ty);
        self.builder.store(contents, address, align, None);
        if self.builder.type_of(address) == param.ty { address } else { self.flatten(address) }
    }

    fn varied_value(&mut self, ty: Type) -> Operand {
        if !self.types().is_aggregate(ty) {
            return self.expression(ty, 0);
        }
        let seed = self.expression(Type::I32, 0);
        self.derive(seed, ty)
    }

    /// Calls one of the candidates: a fixed one, or the one that `selector` chooses.
    fn call_any(
        &mut self,
        signature: &Signature,
        candidates: &[Func],
        selector: Operand,
        args: &[Operand],
        flags: Flags,
    ) -> Option<Operand> {
        if !self.plan.has(Feature::FunctionPointers) || self.chance(40) {
            let callee = self.pick(candidates);
            return self.builder.with_flags(flags).call(callee, args);
        }
        let pointer = self.chosen_function(candidates, selector);
        if self.chance(75) {
            return self.builder.with_flags(flags).indirect_call(pointer, signature.clone(), args);
        }
        let mut with_pointer = signature.clone();
        with_pointer.params.push(Param::new(self.builder.type_of(pointer)));
        let dispatcher = self.declare_helper(with_pointer);
        self.define_helper(dispatcher, |this| {
            let passed: Vec<_> = (0..args.len()).map(|index| this.builder.param(index)).collect();
            let callee = this.builder.param(args.len());
            let flags = this.pick(&[Flags::empty(), Flags::TAIL]);
            this.builder.with_flags(flags).indirect_call(callee, signature.clone(), &passed)
        });
        self.builder.with_flags(flags).call(dispatcher, &[args, &[pointer]].concat())
    }

    /// The address of one of the candidates, from a `select` or a constant table.
    fn chosen_function(&mut self, candidates: &[Func], selector: Operand) -> Operand {
        let pointer = self.types().pointer(AddressSpace::FLAT);
        let first = self.rng.usize(..candidates.len());
        let functions = candidates.iter().cycle().skip(first).take(4);
        let addresses: Box<[Const]> =
            functions.map(|&func| self.builder.module.constants.intern(pointer, ConstKind::Function(func))).collect();
        let index = self.reduce_below(selector, addresses.len() as u128);
        if self.chance(50) {
            let is_first = self.compare_with(IntPredicate::Ult, index, 2);
            return self.builder.select(is_first, addresses[0].into(), addresses[1].into());
        }
        let space = self.pick(&[AddressSpace::CONSTANT, AddressSpace::GLOBAL]);
        let module = &mut *self.builder.module;
        let ty = module.types.array(pointer, addresses.len() as u64);
        let global = module.globals.push(GlobalVariable {
            linkage: Linkage::Internal,
            is_constant: true,
            initializer: Some(module.constants.intern(ty, ConstKind::Aggregate(addresses))),
            ..GlobalVariable::new(format!("functions{}", module.globals.len()), space, ty)
        });
        let table = module.constants.intern(module.types.pointer(space), ConstKind::Global(global));
        let entry = self.builder.get_element_ptr(pointer, table.into(), &[index]);
        self.builder.load(pointer, entry, Align::covering(8), None)
    }

    fn member_body(&mut self, family: &Family, index: usize) -> Option<Operand> {
        let signature = &family.signature;
        let fuel = self.builder.param(signature.params.len() - 1);
        let later = &family.members[index + 1..];
        if !later.is_empty() && self.chance(50) {
            return self.pass_on(signature, later, fuel);
        }
        if self.plan.has(Feature::Recursion) && self.chance(60) {
            let deeper = self.new_label();
            let last = self.new_label();
            let slots = self.values.len();
            let has_fuel = self.compare_with(IntPredicate::Ne, fuel, 0);
            self.exit(Choice::Branch(has_fuel), vec![deeper, last]);
            self.enter(deeper, slots, &[]);
            let less = self.with_number(BinaryOp::Sub, fuel, 1);
            let result = self.pass_on(signature, &family.members, less);
            self.builder.terminate(Terminator::Return(result));
            self.enter(last, slots, &[]);
        }
        let start = self.own_number();
        self.use_params(signature, start)
    }

    /// Calls on with the same arguments, of which some trade places. Unless that is a tail call, they are used again.
    fn pass_on(&mut self, signature: &Signature, candidates: &[Func], fuel: Operand) -> Option<Operand> {
        let params = &signature.params[..signature.params.len() - 1];
        let mut args: Vec<_> = (0..params.len()).map(|index| self.builder.param(index)).chain([fuel]).collect();
        for (index, param) in params.iter().enumerate() {
            if let Some(twin) = params[..index].iter().rposition(|other| other == param).filter(|_| self.chance(60)) {
                args.swap(index, twin);
            }
        }
        if self.chance(50) {
            return self.call_any(signature, candidates, fuel, &args, Flags::TAIL);
        }
        let result = self.call_any(signature, candidates, fuel, &args, Flags::empty());
        let checksum = result.map_or(fuel, |result| self.digest(fuel, result));
        self.use_params(signature, checksum)
    }

    /// A number that tells this function from the others, and that may need the inputs of the launch or LDS.
    fn own_number(&mut self) -> Operand {
        let source = match self.rng.u8(..4) {
            0 => self.global_id(),
            1 => self.group_id(),
            2 => {
                let array = self.lds_array("lds_of_callees", 4);
                let id = self.local_id();
                let own = self.element_address(array, 4, id);
                self.builder.with_flags(Flags::VOLATILE).store(id, own, Align::covering(4), None);
                self.builder.with_flags(Flags::VOLATILE).load(Type::I32, own, Align::covering(4), None)
            }
            _ => self.number(Type::I32, 1),
        };
        self.with_number(BinaryOp::Add, source, self.func.as_u32().into())
    }

    /// Reads every argument, overwrites what the pointers lead to, and gives the function's result.
    fn use_params(&mut self, signature: &Signature, mut checksum: Operand) -> Option<Operand> {
        for (index, param) in signature.params.iter().enumerate() {
            let arg = self.builder.param(index);
            let Some(ty) = self.pointee_of(param) else {
                checksum = self.digest(checksum, arg);
                continue;
            };
            let align = self.types().align(ty);
            let contents = self.builder.load(ty, arg, align, None);
            checksum = self.digest(checksum, contents);
            let contents = self.derive(checksum, ty);
            self.builder.store(contents, arg, align, None);
        }
        if signature.return_type != Type::VOID {
            return Some(self.derive(checksum, signature.return_type));
        }
        let ty = self.pointee_of(&signature.params[0]).expect("a function without a result has `sret`");
        let result = self.derive(checksum, ty);
        self.builder.store(result, self.builder.param(0), self.builder.module.types.align(ty), None);
        None
    }

    /// Mixes every bit of a value into a checksum.
    fn digest(&mut self, mut checksum: Operand, value: Operand) -> Operand {
        let ty = self.builder.type_of(value);
        if let Some(count) = self.types().member_count(ty) {
            for index in 0..count as u32 {
                let position = self.number(Type::I32, index.into());
                let member = match self.types().vector_length(ty) {
                    Some(_) => self.builder.extract_element(value, position),
                    None => self.builder.extract_value(value, &[index]),
                };
                checksum = self.digest(checksum, member);
            }
            return checksum;
        }
        let width = self.width(ty);
        let mut bits = self.without_nans(value);
        if self.is_floats(ty) {
            let integer = self.types().int(width);
            bits = self.builder.cast(CastOp::Bitcast, bits, integer);
        }
        for shift in (0..width).step_by(32) {
            let part = if shift == 0 { bits } else { self.with_number(BinaryOp::LShr, bits, shift.into()) };
            checksum = self.mix(checksum, part);
        }
        checksum
    }

    /// A value whose scalars all depend on an `i32`, each in another way.
    fn derive(&mut self, seed: Operand, ty: Type) -> Operand {
        let Some(count) = self.types().member_count(ty) else {
            let width = self.width(ty);
            let integer = self.types().int(width);
            let bits = self.resize(seed, integer, true);
            let pattern = self.random_constant(integer);
            let bits = self.builder.binary(BinaryOp::Xor, bits, pattern.into());
            return if self.is_floats(ty) { self.builder.cast(CastOp::Bitcast, bits, ty) } else { bits };
        };
        let mut whole = self.poison(ty);
        for index in 0..count as u32 {
            let member_type = self.types().member(ty, index.into()).expect("the index is below the count");
            let member = self.derive(seed, member_type);
            let position = self.number(Type::I32, index.into());
            whole = match self.types().vector_length(ty) {
                Some(_) => self.builder.insert_element(whole, member, position),
                None => self.builder.insert_value(whole, member, &[index]),
            };
        }
        whole
    }
}
