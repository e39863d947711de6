//! Memory. A work-item writes only to regions of its own, which are fully initialised and hold no padding.

use std::ops::Range;

use fastrand::Rng;
use wavelift_ir::{AddressSpace, Align, BinaryOp, ConstKind, Flags, GlobalVariable, Intrinsic, Linkage, Operand, Type};

use super::types::{Palette, data};
use super::{BUFFERS, INPUT, Lowerer, OUTPUT, SCRAP};
use crate::Feature;
use crate::plan::Uniformity;

/// The size of each array that loads and stores pick an offset in.
pub(super) const REGION_BYTES: usize = 64;
pub(super) const INPUT_BYTES: usize = 16 << 10;
/// From here the input has an `i32` for each work-item of a group, within [`SMALL_NUMBERS`]. The first is zero.
pub(super) const SMALL_NUMBERS_START: usize = 12 << 10;
pub(super) const SMALL_NUMBERS: Range<i32> = -3..13;
/// Each work-item's share of the scrap buffer.
pub(super) const SCRAP_BYTES: usize = 512;
/// The cells for shared atomics, at the start of the output.
pub(super) const SHARED_BYTES: usize = 256;

/// Where a work-item has regions of its own.
pub(super) const SPACES: [AddressSpace; 3] = [AddressSpace::GLOBAL, AddressSpace::LOCAL, AddressSpace::PRIVATE];

pub(super) fn input(rng: &mut Rng) -> Vec<u8> {
    let mut bytes = data(rng, INPUT_BYTES);
    for (index, word) in bytes[SMALL_NUMBERS_START..].chunks_mut(4).take(128).enumerate() {
        let number = if index == 0 { 0 } else { rng.i32(SMALL_NUMBERS) };
        word.copy_from_slice(&number.to_le_bytes());
    }
    bytes
}

pub(super) fn region_align() -> Align {
    Align::covering(16)
}

impl Lowerer<'_, '_> {
    pub(super) fn space_of(&self, pointer: Operand) -> Option<AddressSpace> {
        self.builder.module.types.address_space(self.builder.type_of(pointer))
    }

    /// The address `index` steps of `stride` bytes past `base`.
    pub(super) fn element_address(&mut self, base: Operand, stride: usize, index: Operand) -> Operand {
        let element = if stride == 1 { Type::I8 } else { self.types().array(Type::I8, stride as u64) };
        let index = match self.rng.u8(..3) {
            0 => index,
            other => self.resize(index, Type::I64, other == 1),
        };
        let flags = self.pick(&[Flags::empty(), Flags::INBOUNDS, Flags::INBOUNDS | Flags::NUW]);
        self.builder.with_flags(flags).get_element_ptr(element, base, &[index])
    }

    pub(super) fn offset(&mut self, base: Operand, bytes: usize) -> Operand {
        if bytes == 0 {
            return base;
        }
        let bytes = self.number(Type::I64, bytes as u128);
        self.builder.with_flags(Flags::INBOUNDS).get_element_ptr(Type::I8, base, &[bytes])
    }

    /// The work-item's entry in a column of the output.
    pub(super) fn column_entry(&mut self, start: usize, stride: usize) -> Operand {
        let column = self.offset(self.builder.param(OUTPUT), start);
        let id = self.global_id();
        self.element_address(column, stride, id)
    }

    fn global(&mut self, name: &'static str, make: impl FnOnce(&mut Self) -> GlobalVariable) -> Operand {
        let known = self.shared.globals.iter().find(|(known, _)| *known == name).map(|&(_, global)| global);
        let global = known.unwrap_or_else(|| {
            let mut variable = self.scoped(Rng::with_seed(self.plan.seed ^ 2), Uniformity::Group, make);
            variable.name = name.into();
            variable.linkage = Linkage::Internal;
            variable.align = Some(region_align());
            let global = self.builder.module.globals.push(variable);
            self.shared.globals.push((name, global));
            global
        });
        let space = self.builder.module.globals[global].address_space;
        let ty = self.types().pointer(space);
        self.builder.module.constants.intern(ty, ConstKind::Global(global)).into()
    }

    /// An LDS array with `stride` bytes for each work-item.
    pub(super) fn lds_array(&mut self, name: &'static str, stride: usize) -> Operand {
        self.global(name, |this| {
            let ty = this.builder.module.types.array(Type::I8, (stride * this.plan.grid.group_size()) as u64);
            let initializer = Some(this.builder.module.constants.intern(ty, ConstKind::Poison));
            GlobalVariable { initializer, ..GlobalVariable::new("", AddressSpace::LOCAL, ty) }
        })
    }

    pub(super) fn table(&mut self) -> Operand {
        self.global("table", |this| {
            let element = this.pick(&[Type::I8, Type::I16, Type::I32, Type::I64]);
            let length = REGION_BYTES as u64 / this.types().store_size(element);
            let ty = this.types().array(element, length);
            let space = this.pick(&[AddressSpace::CONSTANT, AddressSpace::CONSTANT, AddressSpace::GLOBAL]);
            let initializer = Some(this.random_constant(ty));
            GlobalVariable { initializer, is_constant: true, ..GlobalVariable::new("", space, ty) }
        })
    }

    /// A part of the input, which differs between work-items if the uniformity allows.
    pub(super) fn input_region(&mut self) -> Operand {
        let bytes = 16 * self.rng.usize(..64);
        let base = self.offset(self.builder.param(INPUT), bytes);
        let index = match self.uniformity {
            Uniformity::Divergent => self.local_id(),
            _ if self.rng.bool() => self.group_id(),
            _ => return base,
        };
        let stride = self.pick(&[16, 48, 64]);
        self.element_address(base, stride, index)
    }

    fn initialise(&mut self, region: Operand) -> Operand {
        let source = self.input_region();
        self.copy_region(region, source);
        region
    }

    pub(super) fn copy_region(&mut self, to: Operand, from: Operand) {
        let args = [to, from, self.number(Type::I32, REGION_BYTES as u128), self.number(Type::I1, 0)];
        self.builder.void_intrinsic(Intrinsic::Memcpy, &args, [region_align(); 2]);
    }

    /// The work-item's own array in an address space. A called routine has its caller's array in place of LDS.
    pub(super) fn own_region(&mut self, space: AddressSpace) -> Operand {
        match space {
            AddressSpace::GLOBAL => self.hoist_once("row", |this| this.column_entry(SHARED_BYTES, REGION_BYTES)),
            AddressSpace::PRIVATE => self.private_region("private"),
            _ => self.lds_region("lds"),
        }
    }

    /// A second such array, so that two pointers can differ and still be in one address space.
    pub(super) fn spare_region(&mut self, space: AddressSpace) -> Operand {
        match space {
            AddressSpace::GLOBAL => self.hoist_once("spare_row", |this| {
                let start = this.shared.add_column("the spare global arrays".into(), REGION_BYTES);
                this.column_entry(start, REGION_BYTES)
            }),
            AddressSpace::PRIVATE => self.private_region("spare_private"),
            _ => self.lds_region("spare_lds"),
        }
    }

    fn private_region(&mut self, name: &'static str) -> Operand {
        self.hoist_once(name, |this| {
            let ty = this.types().array(Type::I32, REGION_BYTES as u64 / 4);
            let array = this.alloca_in(AddressSpace::PRIVATE, ty, region_align());
            this.initialise(array)
        })
    }

    fn lds_region(&mut self, name: &'static str) -> Operand {
        if !self.is_kernel() {
            return self.builder.param(BUFFERS);
        }
        self.hoist_once(name, |this| {
            let array = this.lds_array(name, REGION_BYTES);
            let id = this.local_id();
            let region = this.element_address(array, REGION_BYTES, id);
            this.initialise(region)
        })
    }

    pub(super) fn any_own_region(&mut self) -> Operand {
        let space = self.pick(&SPACES);
        self.own_region(space)
    }

    pub(super) fn writable_region(&mut self) -> Operand {
        let percent = if self.plan.has(Feature::Raw) { 40 } else { 25 };
        if self.plan.has(Feature::Flat) && self.chance(percent) { self.flat_region() } else { self.any_own_region() }
    }

    pub(super) fn constant_region(&mut self) -> Operand {
        let has_byref = self.is_kernel() && self.space_of(self.builder.param(BUFFERS)).is_some();
        match self.rng.u8(..4) {
            0 => self.table(),
            1 if has_byref => self.builder.param(BUFFERS),
            _ => self.input_region(),
        }
    }

    pub(super) fn readable_region(&mut self) -> Operand {
        let sees_writes = self.plan.has(Feature::Memory) && self.uniformity == Uniformity::Divergent && !self.hoisting;
        if sees_writes && self.chance(65) { self.writable_region() } else { self.constant_region() }
    }

    pub(super) fn natural_align(&self, ty: Type) -> Align {
        Align::covering(self.size_of(ty) as u64)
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
                let top = self.offset(region, fixed * stride);
                let index = self.index_below(fixed + 1, depth);
                let zero = self.number(Type::I32, 0);
                let element = self.types().array(Type::I8, stride as u64);
                let downwards = self.builder.binary(BinaryOp::Sub, zero, index);
                self.builder.get_element_ptr(element, top, &[downwards])
            }
            4 => {
                // The part in a register is negative; only with the constant added is the address in the region.
                let index = self.index_below(fixed + 1, depth);
                let downwards = self.with_number(BinaryOp::Mul, index, (stride as u128).wrapping_neg());
                let below = self.builder.get_element_ptr(Type::I8, region, &[downwards]);
                let bytes = (fixed * stride) as u128;
                let bytes = self.number(Type::I32, bytes);
                self.builder.get_element_ptr(Type::I8, below, &[bytes])
            }
            _ => {
                let index = self.index_below(places - fixed, depth);
                let address = self.element_address(region, stride, index);
                self.offset(address, fixed * stride)
            }
        }
    }

    pub(super) fn place(&mut self, region: Operand, size: usize, depth: u32) -> (Operand, Align) {
        let align = self.random_align(size);
        (self.address(region, size, align, depth), align)
    }

    pub(super) fn size_of(&self, ty: Type) -> usize {
        self.builder.module.types.store_size(ty) as usize
    }

    pub(super) fn load(&mut self, ty: Type, depth: u32) -> Operand {
        let region = self.readable_region();
        let (pointer, align) = self.place(region, self.size_of(ty), depth);
        self.builder.load(ty, pointer, align, None)
    }

    pub(super) fn load_input(&mut self, ty: Type) -> Operand {
        let region = self.input_region();
        self.load_constant(ty, region, region_align())
    }

    /// Loads from memory that nothing writes, and in a raw program may say so.
    pub(super) fn load_constant(&mut self, ty: Type, pointer: Operand, align: Align) -> Operand {
        let flags = if self.plan.has(Feature::Raw) && self.chance(30) { Flags::INVARIANT } else { Flags::empty() };
        self.builder.with_flags(flags).load(ty, pointer, align, None)
    }

    pub(super) fn store(&mut self, depth: u32) {
        let ty = self.random_type(Palette::storable);
        let region = self.writable_region();
        let value = self.expression(ty, depth);
        let value = self.without_nans(value);
        let (pointer, align) = self.place(region, self.size_of(ty), depth);
        let flags = self.pick(&[Flags::empty(), Flags::empty(), Flags::empty(), Flags::VOLATILE, Flags::NONTEMPORAL]);
        self.builder.with_flags(flags).store(value, pointer, align, None);
    }

    /// Stores a value of any type and loads it back, where its padding does no harm.
    pub(super) fn through_memory(&mut self, value: Operand) -> Operand {
        const LDS_BYTES: usize = 32;
        let ty = self.builder.type_of(value);
        let size = self.size_of(ty);
        let align = self.random_align(self.size_of(ty));
        let pointer = match self.rng.u8(..3) {
            0 if size <= LDS_BYTES => {
                let array = self.lds_array("lds_scrap", LDS_BYTES);
                let id = self.local_id();
                self.element_address(array, LDS_BYTES, id)
            }
            1 if size <= SCRAP_BYTES => {
                let id = self.global_id();
                self.element_address(self.builder.param(SCRAP), SCRAP_BYTES, id)
            }
            _ => self.alloca(ty, align),
        };
        let flags = self.pick(&[Flags::empty(), Flags::VOLATILE]);
        self.builder.with_flags(flags).store(value, pointer, align, None);
        self.builder.with_flags(flags).load(ty, pointer, align, None)
    }

    pub(super) fn copy(&mut self, depth: u32) {
        let most = self.rng.usize(..=REGION_BYTES);
        let region = self.writable_region();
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
        self.builder.void_intrinsic(intrinsic, &args, [to_align, source_align]);
    }
}
