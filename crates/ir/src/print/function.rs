//! The text of a function.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter};

use cranelift_entity::SecondaryMap;

use super::nodes::Nodes;
use super::values::{Name, Quoted, float, integer, keywords};
use super::{commas, write_linkage};
use crate::verify::overloads;
use crate::{
    AddressSpace, Align, Atomic, Block, CallingConvention, Flags, Function, Inlining, Inst, Intrinsic, KernelArgInfo,
    Module, Op, Operand, Param, ParamFlags, Pointee, Rounding, Signature, Slot, SyncScope, Target, Terminator, Type,
    TypeKind, UNDEFINED_LANE, Value,
};

/// Writes the function, and adds the declarations of the intrinsics that it calls to `declarations`.
pub(super) fn write(
    f: &mut Formatter<'_>,
    module: &Module,
    function: &Function,
    declarations: &mut BTreeSet<String>,
    nodes: &mut Nodes,
) -> fmt::Result {
    nodes.start_function();
    let printer = Printer::new(module, function);
    printer.header(f)?;
    if function.is_declaration() {
        return writeln!(f);
    }
    writeln!(f, " {{")?;
    for block in function.blocks() {
        if block != Block::ENTRY {
            writeln!(f, "{}:", printer.block_numbers[block])?;
            printer.phis(f, block)?;
        }
        for &inst in function.block_insts(block) {
            printer.instruction(f, inst, declarations)?;
            let scopes = function.alias_scopes(inst).unwrap_or_default();
            for (name, bits) in [("alias.scope", scopes.within), ("noalias", scopes.apart_from)] {
                if bits != 0 {
                    write!(f, ", !{name} !{}", nodes.add_scopes(bits))?;
                }
            }
            writeln!(f)?;
        }
        printer.terminator(f, function.terminator(block))?;
        if let Some(node) = nodes.add_loop(function.unroll_hint(block)) {
            write!(f, ", !llvm.loop !{node}")?;
        }
        writeln!(f)?;
    }
    writeln!(f, "}}")
}

/// Writes the function with a body that does nothing, but that uses the same parameters if it is a shader.
pub(super) fn write_outline(f: &mut Formatter<'_>, module: &Module, function: &Function) -> fmt::Result {
    let printer = Printer::new(module, function);
    printer.header(f)?;
    if function.is_declaration() {
        return writeln!(f);
    }
    writeln!(f, " {{")?;
    if function.convention.is_shader() {
        for (&param, is_used) in function.block_params(Block::ENTRY).iter().zip(function.used_params()) {
            if is_used {
                writeln!(f, "  freeze {}", printer.typed(param.into()))?;
            }
        }
    }
    writeln!(f, "  unreachable\n}}")
}

struct Printer<'a> {
    module: &'a Module,
    function: &'a Function,
    value_names: SecondaryMap<Value, String>,
    block_numbers: SecondaryMap<Block, u32>,
    /// The edges into each block.
    incoming: SecondaryMap<Block, Vec<(Block, Target)>>,
}

impl<'a> Printer<'a> {
    fn new(module: &'a Module, function: &'a Function) -> Self {
        let mut printer = Self {
            module,
            function,
            value_names: SecondaryMap::new(),
            block_numbers: SecondaryMap::new(),
            incoming: SecondaryMap::new(),
        };
        let mut next = 0;
        let mut number = || {
            next += 1;
            next - 1
        };
        for block in function.blocks() {
            let mut params = function.block_params(block);
            if block == Block::ENTRY {
                for (&value, param) in std::mem::take(&mut params).iter().zip(&function.params) {
                    let name = param.name.as_deref().map(|name| Name(name).to_string());
                    printer.value_names[value] = name.unwrap_or_else(|| number().to_string());
                }
            }
            printer.block_numbers[block] = number();
            let results = function.block_insts(block).iter().filter_map(|&inst| function[inst].result);
            for value in params.iter().copied().chain(results) {
                printer.value_names[value] = number().to_string();
            }
            for &edge in function.terminator(block).targets() {
                printer.incoming[edge.block].push((block, edge));
            }
        }
        printer
    }

    fn ty(&self, ty: Type) -> impl Display {
        self.module.types.reference(ty)
    }

    fn type_of(&self, operand: Operand) -> Type {
        self.module.type_of(self.function, operand)
    }

    fn untyped(&self, operand: Operand) -> impl Display {
        fmt::from_fn(move |f| match operand {
            Operand::Value(value) => write!(f, "%{}", self.value_names[value]),
            Operand::Const(constant) => self.module.constant(constant).fmt(f),
        })
    }

    fn typed(&self, operand: Operand) -> impl Display {
        fmt::from_fn(move |f| write!(f, "{} {}", self.ty(self.type_of(operand)), self.untyped(operand)))
    }

    fn label(&self, target: &Target) -> String {
        format!("label %{}", self.block_numbers[target.block])
    }

    /// The type and the attributes.
    fn param(&self, param: &Param) -> impl Display {
        fmt::from_fn(move |f| {
            write!(f, "{}{}", self.ty(param.ty), param_keywords(param.flags))?;
            if let Some(Pointee { kind, ty }) = param.pointee {
                write!(f, " {kind}({})", self.ty(ty))?;
            }
            if let Some(align) = param.align {
                write!(f, " align {}", align.bytes())?;
            }
            Ok(())
        })
    }

    fn header(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let function = self.function;
        f.write_str(if function.is_declaration() { "declare " } else { "define " })?;
        write_linkage(f, function.linkage, function.visibility, !function.is_declaration())?;
        if function.convention != CallingConvention::Callable {
            write!(f, "{} ", function.convention)?;
        }
        let params = function.params.iter().enumerate().map(|(index, param)| {
            if function.is_declaration() {
                return self.param(param).to_string();
            }
            let value = function.block_params(Block::ENTRY)[index];
            format!("{} {}", self.param(param), self.untyped(value.into()))
        });
        write!(
            f,
            "{} @{}({})",
            self.result(function.has_foreign_convention, function.return_flags, function.return_type),
            Name(&function.name),
            commas(params)
        )?;
        if function.is_optimised {
            f.write_str(" local_unnamed_addr")?;
        }
        if function.inlining != Inlining::Default {
            write!(f, " {}", function.inlining)?;
        }
        for (key, value) in function.attributes.iter() {
            write!(f, " {}={}", Quoted(key.as_bytes()), Quoted(value.as_bytes()))?;
        }
        if let Some(align) = function.align {
            write!(f, " align {}", align.bytes())?;
        }
        if function.is_declaration() { Ok(()) } else { self.kernel_metadata(f) }
    }

    fn kernel_metadata(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let metadata = &self.function.metadata;
        let sizes = [
            ("reqd_work_group_size", metadata.reqd_work_group_size),
            ("work_group_size_hint", metadata.work_group_size_hint),
        ];
        for (name, size) in sizes {
            if let Some([x, y, z]) = size {
                write!(f, " !{name} !{{i32 {x}, i32 {y}, i32 {z}}}")?;
            }
        }
        if let Some((ty, signed)) = metadata.vec_type_hint {
            write!(f, " !vec_type_hint !{{{} poison, i32 {}}}", self.ty(ty), u32::from(signed))?;
        }
        for (field, name) in KernelArgInfo::FIELDS.iter().enumerate() {
            let strings = metadata.args.iter().map_while(|arg| arg.fields()[field].as_ref());
            if strings.clone().next().is_some() {
                write!(f, " !{name} !{{{}}}", commas(strings.map(|text| format!("!{}", Quoted(text.as_bytes())))))?;
            }
        }
        Ok(())
    }

    fn phis(&self, f: &mut Formatter<'_>, block: Block) -> fmt::Result {
        for (index, &param) in self.function.block_params(block).iter().enumerate() {
            let incoming = self.incoming[block].iter().map(|&(from, edge)| {
                format!("[ {}, %{} ]", self.untyped(self.function[edge.args][index]), self.block_numbers[from])
            });
            let ty = self.ty(self.function.value_type(param));
            writeln!(f, "  {} = phi {ty} {}", self.untyped(param.into()), commas(incoming))?;
        }
        Ok(())
    }

    fn terminator(&self, f: &mut Formatter<'_>, terminator: &Terminator) -> fmt::Result {
        match terminator {
            Terminator::Return(None) => write!(f, "  ret void"),
            Terminator::Return(Some(value)) => write!(f, "  ret {}", self.typed(*value)),
            Terminator::Jump(target) => write!(f, "  br {}", self.label(target)),
            Terminator::Branch { condition, if_true, if_false } => {
                write!(f, "  br {}, {}, {}", self.typed(*condition), self.label(if_true), self.label(if_false))
            }
            Terminator::Switch { value, default, cases } => {
                writeln!(f, "  switch {}, {} [", self.typed(*value), self.label(default))?;
                for case in cases {
                    writeln!(f, "    {}, {}", self.typed(case.value.into()), self.label(&case.target))?;
                }
                write!(f, "  ]")
            }
            Terminator::Unreachable => write!(f, "  unreachable"),
        }
    }

    fn instruction(&self, f: &mut Formatter<'_>, inst: Inst, declarations: &mut BTreeSet<String>) -> fmt::Result {
        let instruction = &self.function[inst];
        let result = self.function.result_type(inst);
        if let Op::Unsupported(what) = &instruction.op {
            writeln!(f, "  ; {}", what.escape_debug())?;
        }
        f.write_str("  ")?;
        if let Some(value) = instruction.result {
            write!(f, "{} = ", self.untyped(value.into()))?;
        }
        let flags = instruction.flags & self.allowed_flags(&instruction.op, result);
        if flags.contains(Flags::TAIL) {
            f.write_str("tail ")?;
        }
        self.operation(f, &instruction.op, &keywords(flags), result, declarations)?;
        for &(flag, name) in Flags::METADATA_NAMES.iter().filter(|(flag, _)| flags.contains(*flag)) {
            write!(f, ", !{name} !{{{}}}", if flag == Flags::NONTEMPORAL { "i32 1" } else { "" })?;
        }
        if let Some(ulps) = self.function.max_ulps(inst) {
            write!(f, ", !fpmath !{{float {}}}", float(ulps.to_bits().into(), Type::FLOAT))?;
        }
        if let Some(range) = self.function.range(inst) {
            let bound =
                |bound: u64| format!("{} {}", self.ty(result), integer(bound.into(), self.module.types.bits(result)));
            write!(f, ", !range !{{{}, {}}}", bound(range.start), bound(range.end))?;
        }
        Ok(())
    }

    /// The flags that LLVM accepts on this operation.
    fn allowed_flags(&self, op: &Op, result: Type) -> Flags {
        let atomic_hints = Flags::NO_FINE_GRAINED_MEMORY | Flags::NO_REMOTE_MEMORY | Flags::IGNORE_DENORMAL_MODE;
        let is_float = self.module.types.is_float(self.module.types.scalar(result));
        let fast_if_float = if is_float { Flags::FAST } else { Flags::empty() };
        match op {
            Op::Binary { op, .. } => op.allowed_flags(),
            Op::Cast { op, .. } => op.allowed_flags(),
            Op::FNeg(_) | Op::FCmp { .. } => Flags::FAST,
            Op::ICmp { .. } => Flags::SAMESIGN,
            Op::GetElementPtr { .. } => Flags::ADDRESSING,
            Op::Load { .. } => Flags::VOLATILE | Flags::INVARIANT | Flags::NOCLOBBER | Flags::NONTEMPORAL,
            Op::Store { .. } => Flags::VOLATILE | Flags::NONTEMPORAL,
            Op::AtomicRmw { .. } => Flags::VOLATILE | atomic_hints,
            Op::CmpXchg { .. } => Flags::WEAK | Flags::VOLATILE | atomic_hints,
            Op::Select { .. } | Op::Intrinsic { .. } => fast_if_float,
            Op::Call { .. } | Op::IndirectCall { .. } => fast_if_float | Flags::TAIL,
            _ => Flags::empty(),
        }
    }

    fn operation(
        &self,
        f: &mut Formatter<'_>,
        op: &Op,
        flags: &str,
        result: Type,
        declarations: &mut BTreeSet<String>,
    ) -> fmt::Result {
        let function = self.function;
        let ty = self.ty(result);
        let all = |operands: &[Operand]| commas(operands.iter().map(|&operand| self.typed(operand))).to_string();
        let pair = |lhs, rhs| format!("{}, {}", self.typed(lhs), self.untyped(rhs));
        let if_atomic = |atomic: Option<Atomic>| if atomic.is_some() { " atomic" } else { "" };
        match *op {
            Op::Binary { op, lhs, rhs } => write!(f, "{op}{flags} {}", pair(lhs, rhs)),
            Op::FNeg(value) => write!(f, "fneg{flags} {}", self.typed(value)),
            Op::ICmp { predicate, lhs, rhs } => write!(f, "icmp{flags} {predicate} {}", pair(lhs, rhs)),
            Op::FCmp { predicate, lhs, rhs } => write!(f, "fcmp{flags} {predicate} {}", pair(lhs, rhs)),
            Op::Cast { op, value } => write!(f, "{op}{flags} {} to {ty}", self.typed(value)),
            Op::Select { condition, if_true, if_false } => {
                write!(f, "select{flags} {}", all(&[condition, if_true, if_false]))
            }
            Op::Freeze(value) => write!(f, "freeze {}", self.typed(value)),
            Op::GetElementPtr { element, base, indices } => {
                write!(f, "getelementptr{flags} {}, {}", self.ty(element), all(&[&[base], &function[indices]].concat()))
            }
            Op::Load { pointer, align, atomic } => {
                write!(f, "load{}{flags} {ty}, {}{}", if_atomic(atomic), self.typed(pointer), access(atomic, align))
            }
            Op::Store { pointer, value, align, atomic } => {
                write!(f, "store{}{flags} {}{}", if_atomic(atomic), all(&[value, pointer]), access(atomic, align))
            }
            Op::Alloca { element, count, align } => {
                let space = self.module.types.address_space(result).unwrap_or(AddressSpace::PRIVATE).0;
                let count = self.typed(count);
                write!(f, "alloca {}, {count}{}, addrspace({space})", self.ty(element), access(None, align))
            }
            Op::AtomicRmw { op, pointer, value, align, atomic } => {
                write!(f, "atomicrmw{flags} {op} {}{}", all(&[pointer, value]), access(Some(atomic), align))
            }
            Op::CmpXchg { pointer, expected, new, align, atomic, failure } => {
                let operands = all(&[pointer, expected, new]);
                write!(f, "cmpxchg{flags} {operands}{} {failure}{}", ordering(atomic), access(None, align))
            }
            Op::Fence(atomic) => write!(f, "fence{}", ordering(atomic)),
            Op::ExtractElement { vector, index } => write!(f, "extractelement {}", all(&[vector, index])),
            Op::InsertElement { vector, element, index } => {
                write!(f, "insertelement {}", all(&[vector, element, index]))
            }
            Op::ShuffleVector { first, second, mask } => {
                let lane =
                    |&lane: &u32| if lane == UNDEFINED_LANE { "i32 poison".into() } else { format!("i32 {lane}") };
                let length = function[mask].len();
                let lanes = commas(function[mask].iter().map(lane));
                write!(f, "shufflevector {}, <{length} x i32> <{lanes}>", all(&[first, second]))
            }
            Op::ExtractValue { aggregate, indices } => {
                write!(f, "extractvalue {}, {}", self.typed(aggregate), commas(function[indices].iter()))
            }
            Op::InsertValue { aggregate, value, indices } => {
                write!(f, "insertvalue {}, {}", all(&[aggregate, value]), commas(function[indices].iter()))
            }
            Op::Call { callee, args } => {
                let callee = &self.module.functions[callee];
                let result = self.result(callee.has_foreign_convention, callee.return_flags, result);
                write!(
                    f,
                    "call{flags} {result} @{}({})",
                    Name(&callee.name),
                    self.args(&callee.params, &function[args])
                )
            }
            Op::IndirectCall { pointer, signature, args } => {
                let Signature { params, return_flags, .. } = &self.module.signatures[signature];
                let result = self.result(false, *return_flags, result);
                write!(f, "call{flags} {result} {}({})", self.untyped(pointer), self.args(params, &function[args]))
            }
            Op::Intrinsic { intrinsic, args, aligns } => {
                let call = self.intrinsic(intrinsic, &function[args], aligns, result, declarations);
                write!(f, "call{flags} {ty} {call}")
            }
            Op::Assembly { statement, args } => {
                let statement = &self.module.inline_assembly[statement];
                let effects = if statement.has_side_effects { " sideeffect" } else { "" };
                let text = Quoted(statement.text.as_bytes());
                let constraints = Quoted(statement.constraints.as_bytes());
                write!(f, "call {ty} asm{effects} {text}, {constraints}({})", all(&function[args]))
            }
            Op::Unsupported(_) => write!(f, "call {ty} (...) poison()"),
        }
    }

    /// What stands before the name in a header or a call.
    fn result(&self, has_foreign_convention: bool, flags: ParamFlags, ty: Type) -> String {
        let convention = if has_foreign_convention { "amdgpu_gfx" } else { "" };
        format!("{convention}{} {}", param_keywords(flags), self.ty(ty)).trim_start().to_owned()
    }

    fn args(&self, params: &[Param], args: &[Operand]) -> String {
        let args = params.iter().zip(args).map(|(param, &arg)| format!("{} {}", self.param(param), self.untyped(arg)));
        commas(args).to_string()
    }

    fn intrinsic(
        &self,
        intrinsic: Intrinsic,
        args: &[Operand],
        aligns: [Align; 2],
        result: Type,
        declarations: &mut BTreeSet<String>,
    ) -> String {
        let types = args.iter().map(|&arg| self.type_of(arg));
        let overloads = overloads(&self.module.types, intrinsic, types, result);
        let suffixes = overloads.iter().take_while(|&&ty| ty != Type::VOID).map(|&ty| format!(".{}", self.suffix(ty)));
        let name = format!("@{}{}", intrinsic.name(), suffixes.collect::<String>());
        // With a size, LLVM 22 takes a lifetime marker as an old one and accepts any pointer, not only an `alloca`.
        let is_lifetime = matches!(intrinsic, Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd);
        let size_type = if is_lifetime { "i64, " } else { "" };
        let size = if is_lifetime { "i64 -1, " } else { "" };
        let param_types = args.iter().enumerate().map(|(index, &arg)| match self.rounding(intrinsic, index, arg) {
            Some(_) => "metadata".to_owned(),
            None => self.ty(self.type_of(arg)).to_string(),
        });
        declarations.insert(format!("declare {} {name}({size_type}{})", self.ty(result), commas(param_types)));
        let args = args.iter().enumerate().map(|(index, &arg)| {
            if let Some(rounding) = self.rounding(intrinsic, index, arg) {
                return format!("metadata !\"{rounding}\"");
            }
            let align = aligns.get(index).copied().filter(|&align| align > Align::ONE);
            format!("{} {}", self.param(&Param { align, ..Param::new(self.type_of(arg)) }), self.untyped(arg))
        });
        format!("{name}({size}{})", commas(args))
    }

    /// The direction of rounding that an intrinsic's argument stands for, if it is of that kind.
    fn rounding(&self, intrinsic: Intrinsic, index: usize, arg: Operand) -> Option<Rounding> {
        let Slot::Rounding = intrinsic.signature().params.get(index)? else { return None };
        Rounding::ALL.get(usize::try_from(self.module.as_int(arg)?).ok()?).copied()
    }

    /// The spelling of a type in an intrinsic's name.
    fn suffix(&self, ty: Type) -> String {
        match *self.module.types.kind(ty) {
            TypeKind::Vector { element, length } => format!("v{length}{}", self.suffix(element)),
            TypeKind::Pointer(space) => format!("p{}", space.0),
            TypeKind::Int(bits) => format!("i{bits}"),
            TypeKind::BFloat => "bf16".into(),
            _ => format!("f{}", self.module.types.bits(ty)),
        }
    }
}

/// The flags' keywords, each after a space.
fn param_keywords(flags: ParamFlags) -> String {
    let present = ParamFlags::KEYWORDS.iter().filter(|(flag, _)| flags.contains(*flag));
    present.map(|(_, keyword)| format!(" {keyword}")).collect()
}

fn ordering(Atomic { ordering, sync }: Atomic) -> String {
    if sync == SyncScope::default() { format!(" {ordering}") } else { format!(" syncscope(\"{sync}\") {ordering}") }
}

fn access(atomic: Option<Atomic>, align: Align) -> String {
    format!("{}, align {}", atomic.map(ordering).unwrap_or_default(), align.bytes())
}
