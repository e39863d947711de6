//! Loads, stores and atomics. The instruction is looked up in the table by what it does.

use cranelift_entity::EntityRef;
use smallvec::SmallVec;
use wavelift_abi::GlobalAccess;
use wavelift_ir::Scope;
use wavelift_isa::{self as isa, Atomic, Feature, Format, Generation, Modifiers, Opcode};
use wavelift_mir::{self as mir, Arg, File};

use super::Selector;
use wavelift_lir::pair_stride;
use wavelift_lir::{Access, BufferKind, InstData, Space, Stability, Value};

/// The operands that say where an access goes.
struct Address {
    format: Format,
    vector: Arg,
    scalar: Arg,
    /// What a buffer instruction or a scalar load adds to the address.
    scalar_offset: Arg,
    mods: Modifiers,
    pair_stride: Option<u16>,
}

impl Selector<'_> {
    /// Only LDS has separate instructions for atomics that give nothing back.
    fn find_opcode(&self, format: Format, memory: isa::Memory, returns: bool) -> Opcode {
        let candidates = || self.processor.memory_opcodes(format, memory);
        let exact = candidates().find(|opcode| (opcode.row().result_count > 0) == returns);
        exact.or_else(|| candidates().next()).expect("only accesses that the hardware has reach selection")
    }

    fn opcode_for(&self, kind: isa::Access, access: Access, address: &Address, returns: bool) -> Opcode {
        let (bytes, pair_stride) = (access.bytes >> usize::from(address.pair_stride.is_some()), address.pair_stride);
        let is_formatted = access.buffer_kind == BufferKind::Formatted;
        let memory = isa::Memory { pair_stride, is_formatted, ..isa::Memory::new(kind, bytes) };
        if address.format != Format::Smem {
            return self.find_opcode(address.format, memory, returns);
        }
        // A scalar load through a buffer differs from one through a pointer only in the width of its base.
        let base_dwords = self.function.vars(&address.scalar).len();
        let takes_base = |opcode: &Opcode| usize::from(opcode.row().operands()[1].dwords) == base_dwords;
        self.processor.memory_opcodes(Format::Smem, memory).find(takes_base).expect("scalar loads come in both kinds")
    }

    /// The cache bits of a load or store. An atomic then uses `glc` to ask for the old value instead.
    fn cache_bits(&self, access: Access, is_load: bool) -> Modifiers {
        let (scope, slc) = (access.coherence, access.is_nontemporal);
        let (glc, sc1) = if self.processor.has(Feature::ScopeBits) {
            (matches!(scope, Scope::Workgroup | Scope::System), scope > Scope::Workgroup)
        } else {
            // The L1 cache is written through, so only a load has to pass it by.
            (slc || is_load && scope > Scope::Workgroup, false)
        };
        if access.space == Space::Lds {
            Modifiers::default()
        } else {
            let named = access.cache_policy;
            Modifiers {
                glc: glc || named.glc(),
                slc: slc || named.slc(),
                sc1: sc1 || named.sc1() && self.processor.has(Feature::ScopeBits),
                ..Modifiers::default()
            }
        }
    }

    fn address(&mut self, access: Access, words: &[Value], is_load: bool) -> Address {
        let mods = Modifiers { offset: access.offset, ..self.cache_bits(access, is_load) };
        let mut address = Address {
            format: Format::Flat,
            vector: Arg::Off,
            scalar: Arg::Off,
            scalar_offset: Arg::ZERO,
            mods,
            pair_stride: None,
        };
        let vector = if access.is_indexed { &words[2..] } else { words };
        match (access.space, self.target.global_access()) {
            (Space::Flat, _) => {}
            (Space::Buffer, _) => return self.buffer_address(access, words, address),
            (Space::Global, GlobalAccess::Flat) => address.mods.known_global = true,
            (Space::Global, GlobalAccess::Global) => {
                address.format = Format::Global;
                address.scalar = self.tuple_in(File::Scalar, &words[..words.len() - vector.len()]);
            }
            (Space::Global, GlobalAccess::Addr64 { .. }) => {
                (address.format, address.mods.addr64) = (Format::Mubuf, true);
                address.scalar = self.function.use_addr64_descriptor();
            }
            (Space::Private, _) if self.processor.has(Feature::ArchitectedScratch) => {
                address.format = Format::Scratch;
                if self.is_scalar(words[0]) {
                    address.scalar = if words == [Value::ZERO] { Arg::Off } else { self.tuple_in(File::Scalar, words) };
                    return address;
                }
            }
            (Space::Private, _) => {
                (address.format, address.mods.offen) = (Format::Mubuf, words != [Value::ZERO]);
                address.scalar = self.function.use_scratch_descriptor();
                if !address.mods.offen {
                    return address;
                }
            }
            (Space::Lds, _) => {
                address.format = Format::Ds;
                if let Some(distance) = access.second_offset {
                    let stride = pair_stride(u32::from(access.bytes) / 2, distance.into()).unwrap_or(1) as i32;
                    (address.mods.offset, address.mods.offset1) =
                        (access.offset / stride, ((access.offset + i32::from(distance)) / stride) as u8);
                    address.pair_stride = Some(stride as u16);
                }
            }
        }
        address.vector = self.tuple_in(File::Vector, vector);
        address
    }

    fn buffer_address(&mut self, access: Access, words: &[Value], mut address: Address) -> Address {
        let offset = Some(words[0]).filter(|&offset| offset != Value::ZERO);
        let index = access.is_indexed.then(|| words[words.len() - 1]);
        let vector: SmallVec<[Value; 2]> = index.into_iter().chain(offset).collect();
        let scalar_offset = words[Access::SCALAR_OFFSET];
        address.format = Format::Mubuf;
        address.mods.idxen = index.is_some();
        address.mods.offen = offset.is_some();
        address.vector = self.tuple_in(File::Vector, &vector);
        address.scalar = self.tuple_in(File::Scalar, &words[Access::RESOURCE]);
        address.scalar_offset = if self.is_literal(scalar_offset) {
            self.in_file(File::Scalar, scalar_offset).into()
        } else {
            self.plain(scalar_offset)
        };
        address
    }

    fn scalar_address(&mut self, access: Access, words: &[Value]) -> Address {
        let (base, offset) = match access.space {
            Space::Buffer if words[0] == Value::ZERO => (&words[Access::RESOURCE], &[][..]),
            Space::Buffer => (&words[Access::RESOURCE], &words[..1]),
            _ => (words, &[][..]),
        };
        let mods = Modifiers {
            offset: access.offset,
            // The first scalar loads had no such bit.
            glc: access.cache_policy.glc() && self.processor.generation >= Generation::Gfx8,
            may_be_overwritten: access.stability != Stability::Invariant,
            ..Modifiers::default()
        };
        let scalar = self.tuple_in(File::Scalar, base);
        let scalar_offset = self.tuple_in(File::Scalar, offset);
        Address { format: Format::Smem, vector: Arg::Off, scalar, scalar_offset, mods, pair_stride: None }
    }

    /// `result` is absent for an instruction that has no such operand.
    fn access_inst(opcode: Opcode, access: Access, address: &Address, result: Option<Arg>, data: &[Arg]) -> mir::Inst {
        let mut args = SmallVec::<[Arg; 5]>::new();
        if address.format == Format::Mubuf {
            args.extend([
                data.first().copied().or(result).unwrap_or_default(),
                address.vector,
                address.scalar,
                address.scalar_offset,
            ]);
        } else if address.format == Format::Smem {
            args.extend([result.unwrap_or_default(), address.scalar, address.scalar_offset]);
        } else {
            args.extend(result.into_iter().chain([address.vector]).chain(data.iter().copied()).chain([address.scalar]));
        }
        let (is_ordered, is_invariant) =
            (access.stability == Stability::Ordered, access.stability == Stability::Invariant);
        mir::Inst {
            is_ordered,
            is_invariant,
            region: access.region,
            ..mir::Inst::new(opcode, &args).with(address.mods)
        }
    }

    pub(super) fn load(&mut self, data: InstData, access: Access, args: &[Value]) {
        let result = self.define(data.results());
        if self.is_scalar(data.result(0)) {
            let address = self.scalar_address(access, args);
            let opcode = self.opcode_for(isa::Access::Load, access, &address, true);
            // A load that is replayed after a page fault reads its address again.
            let clobbers_early = self.target.xnack_may_be_on();
            return self
                .push(mir::Inst { clobbers_early, ..Self::access_inst(opcode, access, &address, Some(result), &[]) });
        }
        let address = self.address(access, args, true);
        let opcode = self.opcode_for(isa::Access::Load, access, &address, true);
        if access.bytes < 4 {
            self.narrow_loads.insert(data.result(0), self.insts.len());
        }
        self.push(Self::access_inst(opcode, access, &address, Some(result), &[]));
    }

    /// Makes the load of `loaded` extend its sign and stand for `result`, if nothing else needs it as it is.
    pub(super) fn extend_load(&mut self, result: Value, loaded: Value, width: u8) -> bool {
        let Some(&position) = self.narrow_loads.get(&loaded).filter(|_| self.use_counts[loaded.index()] == 1) else {
            return false;
        };
        let Some(row) = self.insts[position].opcode().map(Opcode::row) else { return false };
        let Some(memory) = row.memory.filter(|memory| 8 * memory.bytes == width) else { return false };
        let memory = isa::Memory { sign_extends: true, ..memory };
        self.insts[position].op = mir::Op::Machine(self.find_opcode(row.format, memory, true));
        // The loaded value keeps its register, as an operand that reads only the low bits may look through the extension.
        let register = self.register(loaded);
        self.alias(result, register);
        true
    }

    pub(super) fn store(&mut self, access: Access, args: &[Value]) {
        let (words, stored) = args.split_at(access.address_len());
        let address = self.address(access, words, false);
        let parts = stored.chunks(stored.len() >> usize::from(address.pair_stride.is_some()));
        let data: SmallVec<[Arg; 2]> = parts.map(|part| self.tuple_in(File::Vector, part)).collect();
        let opcode = self.opcode_for(isa::Access::Store, access, &address, false);
        self.push(Self::access_inst(opcode, access, &address, None, &data));
    }

    pub(super) fn atomic(&mut self, inst: InstData, access: Access, operation: Atomic, args: &[Value]) {
        let (words, sent) = args.split_at(access.address_len());
        let mut address = self.address(access, words, false);
        address.mods.glc = false;
        address.mods.sc1 &= access.coherence == Scope::System || access.cache_policy.sc1();
        let is_used = inst.results().any(|result| self.use_counts[result.index()] > 0);
        let opcode = self.opcode_for(isa::Access::Atomic(operation), access, &address, is_used);
        // A buffer instruction gives the old value in as many registers as it sent.
        let dwords = if address.format == Format::Mubuf && is_used { sent.len() as u8 } else { access.dwords() };
        let old = self.define_padded(inst.results(), dwords);
        let machine = if address.format == Format::Ds {
            // Here the expected value of a compare-and-swap comes first.
            let data: SmallVec<[Arg; 2]> =
                sent.rchunks(access.dwords().into()).map(|part| self.tuple_in(File::Vector, part)).collect();
            let result = (opcode.row().result_count > 0).then_some(old);
            Self::access_inst(opcode, access, &address, result, &data)
        } else if address.format == Format::Mubuf && is_used {
            address.mods.glc = true;
            let data = self.tuple_in(File::Vector, sent);
            Self::access_inst(opcode, access, &address, Some(old), &[]).tied_to(data)
        } else {
            address.mods.glc = is_used;
            let (result, data) = (if is_used { old } else { Arg::Off }, self.tuple_in(File::Vector, sent));
            Self::access_inst(opcode, access, &address, Some(result), &[data])
        };
        self.push(machine);
    }
}
