//! Memory. A work-item writes only to regions of its own, which are fully initialised and hold no padding.

use fastrand::Rng;
use wavelift_ir::{
    AddressSpace, Align, BinaryOp, CastOp, ConstKind, Flags, GlobalVariable, Intrinsic, Linkage, Operand, Type,
};

use super::types::Palette;
use super::{BUFFERS, INPUT, Lowerer, OUTPUT, SCRAP};
use crate::Feature;
use crate::plan::Level;

/// The size of each array that loads and stores pick an offset in.
pub(super) const REGION_BYTES: usize = 64;
pub(super) const INPUT_BYTES: usize = 16 << 10;
/// Each work-item's share of the scrap buffer.
pub(super) const SCRAP_BYTES: usize = 512;
/// The cells for shared atomics, at the start of the output.
pub(super) const SHARED_BYTES: usize = 256;

pub(super) fn region_align() -> Align {
    Align::covering(16)
}

impl Lowerer<'_, '_> {
    pub(super) fn space_of(&self, pointer: Operand) -> Option<AddressSpace> {
        self.b.module.types.address_space(self.b.type_of(pointer))
    }

    /// The address `index` steps of `stride` bytes past `base`.
    pub(super) fn step(&mut self, base: Operand, stride: usize, index: Operand) -> Operand {
        let element = if stride == 1 { Type::I8 } else { self.types().array(Type::I8, stride as u64) };
        let index = match self.rng.u8(..3) {
            0 => index,
            other => self.resize(index, Type::I64, other == 1),
        };
        let flags = self.pick(&[Flags::empty(), Flags::INBOUNDS, Flags::INBOUNDS | Flags::NUW]);
        self.b.with_flags(flags).get_element_ptr(element, base, &[index])
    }

    pub(super) fn offset(&mut self, base: Operand, bytes: usize) -> Operand {
        if bytes == 0 {
            return base;
        }
        let bytes = self.number(Type::I64, bytes as u128);
        self.b.with_flags(Flags::INBOUNDS).get_element_ptr(Type::I8, base, &[bytes])
    }

    /// The work-item's entry in a column of the output.
    pub(super) fn column_entry(&mut self, start: usize, stride: usize) -> Operand {
        let (column, id) = (self.offset(self.b.param(OUTPUT), start), self.global_id());
        self.step(column, stride, id)
    }

    fn global(&mut self, name: &'static str, make: impl FnOnce(&mut Self) -> GlobalVariable) -> Operand {
        let known = self.shared.globals.iter().find(|(known, _)| *known == name).map(|&(_, global)| global);
        let global = known.unwrap_or_else(|| {
            let mut variable = self.scoped(Rng::with_seed(self.plan.seed ^ 2), Level::Group, make);
            (variable.name, variable.linkage, variable.align) = (name.into(), Linkage::Internal, Some(region_align()));
            let global = self.b.module.globals.push(variable);
            self.shared.globals.push((name, global));
            global
        });
        let space = self.b.module.globals[global].address_space;
        let ty = self.types().pointer(space);
        self.b.module.constants.intern(ty, ConstKind::Global(global)).into()
    }

    /// An LDS array with `stride` bytes for each work-item.
    pub(super) fn lds_array(&mut self, name: &'static str, stride: usize) -> Operand {
        self.global(name, |s| {
            let ty = s.b.module.types.array(Type::I8, (stride * s.plan.grid.group_size()) as u64);
            let initializer = Some(s.b.module.constants.intern(ty, ConstKind::Poison));
            GlobalVariable { initializer, ..GlobalVariable::new("", AddressSpace::LOCAL, ty) }
        })
    }

    fn table(&mut self) -> Operand {
        self.global("table", |s| {
            let element = s.pick(&[Type::I8, Type::I16, Type::I32, Type::I64]);
            let length = REGION_BYTES as u64 / s.types().store_size(element);
            let ty = s.types().array(element, length);
            let space = s.pick(&[AddressSpace::CONSTANT, AddressSpace::CONSTANT, AddressSpace::GLOBAL]);
            let initializer = Some(s.random_constant(ty));
            GlobalVariable { initializer, is_constant: true, ..GlobalVariable::new("", space, ty) }
        })
    }

    /// A part of the input, which differs between work-items if the level allows.
    fn input_region(&mut self) -> Operand {
        let bytes = 16 * self.rng.usize(..64);
        let base = self.offset(self.b.param(INPUT), bytes);
        let index = match self.level {
            Level::Divergent => self.local_id(),
            _ if self.rng.bool() => self.group_id(),
            _ => return base,
        };
        let stride = self.pick(&[16, 48, 64]);
        self.step(base, stride, index)
    }

    fn initialise(&mut self, region: Operand) -> Operand {
        let source = self.input_region();
        self.copy_region(region, source);
        region
    }

    pub(super) fn copy_region(&mut self, to: Operand, from: Operand) {
        let args = [to, from, self.number(Type::I32, REGION_BYTES as u128), self.number(Type::I1, 0)];
        self.b.void_intrinsic(Intrinsic::Memcpy, &args, [region_align(); 2]);
    }

    /// The work-item's own array in an address space. A called routine has its caller's array in place of LDS.
    pub(super) fn own_region(&mut self, space: AddressSpace) -> Operand {
        match space {
            AddressSpace::GLOBAL => self.once("row", |s| s.column_entry(SHARED_BYTES, REGION_BYTES)),
            AddressSpace::PRIVATE => self.once("private", |s| {
                let ty = s.types().array(Type::I32, REGION_BYTES as u64 / 4);
                let array = s.alloca(ty, region_align());
                s.initialise(array)
            }),
            _ if !self.is_kernel() => self.b.param(BUFFERS),
            _ => self.once("lds", |s| {
                let (array, id) = (s.lds_array("lds", REGION_BYTES), s.local_id());
                let region = s.step(array, REGION_BYTES, id);
                s.initialise(region)
            }),
        }
    }

    fn any_own_region(&mut self) -> Operand {
        let space = self.pick(&[AddressSpace::GLOBAL, AddressSpace::LOCAL, AddressSpace::PRIVATE]);
        self.own_region(space)
    }

    pub(super) fn flatten(&mut self, pointer: Operand) -> Operand {
        let flat = self.types().pointer(AddressSpace::FLAT);
        if self.b.type_of(pointer) == flat { pointer } else { self.b.cast(CastOp::AddrSpaceCast, pointer, flat) }
    }

    /// A flat pointer to one of the work-item's arrays, perhaps chosen at run time.
    pub(super) fn flat_region(&mut self) -> Operand {
        let flat = self.types().pointer(AddressSpace::FLAT);
        let slots = (0..self.variables.len()).filter(|&slot| self.variables[slot].ty == flat && !self.hoisting);
        if let Some(slot) = self.rng.choice(slots.collect::<Vec<_>>()).filter(|_| self.chance(50)) {
            return self.variable(slot);
        }
        let region = self.any_own_region();
        let first = self.flatten(region);
        if self.chance(50) {
            return first;
        }
        let region = self.any_own_region();
        let (second, condition) = (self.flatten(region), self.expression(Type::I1, 0));
        self.b.select(condition, first, second)
    }

    pub(super) fn writable_region(&mut self) -> Operand {
        if self.plan.has(Feature::Flat) && self.chance(25) { self.flat_region() } else { self.any_own_region() }
    }

    pub(super) fn constant_region(&mut self) -> Operand {
        let has_byref = self.is_kernel() && self.space_of(self.b.param(BUFFERS)).is_some();
        match self.rng.u8(..4) {
            0 => self.table(),
            1 if has_byref => self.b.param(BUFFERS),
            _ => self.input_region(),
        }
    }

    pub(super) fn readable_region(&mut self) -> Operand {
        let sees_writes = self.plan.has(Feature::Memory) && self.level == Level::Divergent && !self.hoisting;
        if sees_writes && self.chance(65) { self.writable_region() } else { self.constant_region() }
    }

    fn random_align(&mut self, size: usize) -> Align {
        let natural = Align::covering(size as u64).min(region_align());
        if self.chance(65) { natural } else { Align::covering(1 << self.rng.u32(..5)) }
    }

    /// An address in a region with room for `size` bytes. It is partly computed at run time, perhaps downwards.
    pub(super) fn address(&mut self, region: Operand, size: usize, align: Align, depth: u32) -> Operand {
        let stride = align.bytes() as usize;
        let places = (REGION_BYTES - size) / stride + 1;
        let fixed = self.rng.usize(..places);
        match self.rng.u8(..8) {
            0..3 => self.offset(region, fixed * stride),
            3 => {
                let (top, index) = (self.offset(region, fixed * stride), self.index_below(fixed + 1, depth));
                let (zero, element) = (self.number(Type::I32, 0), self.types().array(Type::I8, stride as u64));
                let downwards = self.b.binary(BinaryOp::Sub, zero, index);
                self.b.get_element_ptr(element, top, &[downwards])
            }
            4 => {
                // The part in a register is negative; only with the constant added is the address in the region.
                let index = self.index_below(fixed + 1, depth);
                let downwards = self.with_number(BinaryOp::Mul, index, (stride as u128).wrapping_neg());
                let (below, bytes) = (self.b.get_element_ptr(Type::I8, region, &[downwards]), (fixed * stride) as u128);
                let bytes = self.number(Type::I32, bytes);
                self.b.get_element_ptr(Type::I8, below, &[bytes])
            }
            _ => {
                let index = self.index_below(places - fixed, depth);
                let address = self.step(region, stride, index);
                self.offset(address, fixed * stride)
            }
        }
    }

    pub(super) fn place(&mut self, region: Operand, size: usize, depth: u32) -> (Operand, Align) {
        let align = self.random_align(size);
        (self.address(region, size, align, depth), align)
    }

    pub(super) fn size_of(&self, ty: Type) -> usize {
        self.b.module.types.store_size(ty) as usize
    }

    pub(super) fn load(&mut self, ty: Type, depth: u32) -> Operand {
        let region = self.readable_region();
        let (pointer, align) = self.place(region, self.size_of(ty), depth);
        self.b.load(ty, pointer, align, None)
    }

    pub(super) fn load_input(&mut self, ty: Type) -> Operand {
        let region = self.input_region();
        self.b.load(ty, region, region_align(), None)
    }

    pub(super) fn store(&mut self, depth: u32) {
        let (ty, region) = (self.random_type(Palette::storable), self.writable_region());
        let value = self.expression(ty, depth);
        let (value, (pointer, align)) = (self.without_nans(value), self.place(region, self.size_of(ty), depth));
        let flags = self.pick(&[Flags::empty(), Flags::empty(), Flags::empty(), Flags::VOLATILE, Flags::NONTEMPORAL]);
        self.b.with_flags(flags).store(value, pointer, align, None);
    }

    /// Stores a value of any type and loads it back, where its padding does no harm.
    pub(super) fn through_memory(&mut self, value: Operand) -> Operand {
        const LDS_BYTES: usize = 32;
        let ty = self.b.type_of(value);
        let (size, align) = (self.size_of(ty), self.random_align(self.size_of(ty)));
        let pointer = match self.rng.u8(..3) {
            0 if size <= LDS_BYTES => {
                let (array, id) = (self.lds_array("lds_scrap", LDS_BYTES), self.local_id());
                self.step(array, LDS_BYTES, id)
            }
            1 if size <= SCRAP_BYTES => {
                let id = self.global_id();
                self.step(self.b.param(SCRAP), SCRAP_BYTES, id)
            }
            _ => self.alloca(ty, align),
        };
        let flags = self.pick(&[Flags::empty(), Flags::VOLATILE]);
        self.b.with_flags(flags).store(value, pointer, align, None);
        self.b.with_flags(flags).load(ty, pointer, align, None)
    }

    pub(super) fn copy(&mut self, depth: u32) {
        let (most, region) = (self.rng.usize(..=REGION_BYTES), self.writable_region());
        let (to, to_align) = self.place(region, most, depth);
        let length_type = self.pick(&[Type::I32, Type::I64]);
        let length =
            if self.chance(30) { self.index_below(most + 1, depth) } else { self.number(length_type, most as u128) };
        let length = self.resize(length, length_type, false);
        let (intrinsic, source, source_align) = match self.rng.u8(..3) {
            0 => (Intrinsic::Memset, self.expression(Type::I8, depth), Align::ONE),
            choice => {
                let (intrinsic, region) = match choice {
                    1 => (Intrinsic::Memcpy, self.constant_region()),
                    _ => (Intrinsic::Memmove, if self.chance(50) { region } else { self.writable_region() }),
                };
                let (from, align) = self.place(region, most, depth);
                (intrinsic, from, align)
            }
        };
        let args = [to, source, length, self.number(Type::I1, 0)];
        self.b.void_intrinsic(intrinsic, &args, [to_align, source_align]);
    }
}
