//! Metadata. Nodes are skipped where they stand; the few that matter are read at the end of the module.

use rustc_hash::FxHashMap;

use super::attributes::id;
use super::hints::{Hints, ScopeList};
use super::lexer::{Kind, Mark, Token};
use super::{Parser, Result};
use crate::{Block, Const, ConstKind, Error, ErrorKind, Flags, Func, Inst, KernelArgInfo, Module, Type, ValueRange};

#[derive(Default)]
pub(super) struct Metadata<'a> {
    pub definitions: FxHashMap<u32, Mark>,
    attachments: Vec<Attachment<'a>>,
    hints: Hints<'a>,
}

/// A use of a node: `!12`, or the first token of a node that is written in place.
pub(super) type Node<'a> = Token<'a>;

struct Attachment<'a> {
    owner: Owner,
    name: &'a str,
    node: Node<'a>,
}

#[derive(Clone, Copy)]
enum Owner {
    Module,
    Function(Func),
    Instruction(Func, Inst),
}

pub(super) enum Item<'a> {
    Constant(Const),
    String(Token<'a>),
    Node(Node<'a>),
    Null,
}

impl<'a> Parser<'a> {
    pub(super) fn metadata_definition(&mut self) -> Result<()> {
        let name = self.lex.take();
        self.lex.expect(b'=')?;
        self.lex.eat_word("distinct");
        let node = self.node()?;
        if self.metadata.definitions.insert(id(name)?, node.mark).is_some() {
            return Err(name.error(ErrorKind::Name, format!("`!{}` is defined twice", name.text)));
        }
        Ok(())
    }

    pub(super) fn named_metadata(&mut self) -> Result<()> {
        let token = self.lex.take();
        let name = token.text;
        self.lex.expect(b'=')?;
        let node = self.node()?;
        match name {
            "amdgpu.pal.metadata" | "amdgpu.pal.metadata.msgpack" => self.warn_of_metadata(token),
            "llvm.printf.fmts" => {
                self.module.has_printf_formats = true;
                self.warn(token, "the formats of `printf` are left out of the metadata, so nothing is printed".into());
            }
            "llvm.module.flags" | "opencl.ocl.version" => self.attach(Owner::Module, name, node),
            _ => {}
        }
        Ok(())
    }

    /// Skips `!12`, `!{...}` or `!DIName(...)`.
    fn node(&mut self) -> Result<Node<'a>> {
        if !matches!(self.lex.token.kind, Kind::MetaId | Kind::Meta | Kind::Punct(b'!')) {
            return Err(self.lex.expected("metadata"));
        }
        let node = self.lex.take();
        if node.kind != Kind::MetaId {
            self.lex.skip_brackets()?;
        }
        Ok(node)
    }

    fn attach(&mut self, owner: Owner, name: &'a str, node: Node<'a>) {
        self.metadata.attachments.push(Attachment { owner, name, node });
    }

    /// Reads `!name !node`, keeping it if it belongs to the given kernel.
    pub(super) fn symbol_attachment(&mut self, kernel: Option<Func>) -> Result<()> {
        let name = self.lex.take();
        let node = self.node()?;
        if name.text == "absolute_symbol" {
            self.warn_of_metadata(name);
        } else if let Some(func) = kernel {
            self.attach(Owner::Function(func), name.text, node);
        }
        Ok(())
    }

    fn warn_of_metadata(&mut self, name: Token) {
        self.warn(name, format!("`!{}` is not supported, and is ignored", name.text));
    }

    /// Reads `!name !node` after the instruction that is being made, and returns the flag that it stands for.
    pub(super) fn instruction_attachment(&mut self, inst: Option<Inst>) -> Result<Flags> {
        let name = self.lex.expect_kind(Kind::Meta, "metadata")?.text;
        let node = self.node()?;
        let func = self.module.functions.next_key();
        match (name, inst) {
            ("range" | "fpmath", Some(inst)) => self.attach(Owner::Instruction(func, inst), name, node),
            ("alias.scope" | "noalias", Some(inst)) => {
                self.metadata.hints.scope_lists.push(ScopeList { func, inst, is_apart: name == "noalias", node });
            }
            ("llvm.loop", None) => self.metadata.hints.loops.push((func, self.current_block(), node)),
            _ => {}
        }
        // LLVM 24 renamed this one.
        let name = if name == "atomic.ignore.denormal.mode" { "amdgpu.ignore.denormal.mode" } else { name };
        Ok(Flags::from_metadata_name(name).unwrap_or_default())
    }

    fn current_block(&self) -> Block {
        self.body.blocks.keys().next_back().unwrap_or(Block::ENTRY)
    }

    /// Notes a call of `llvm.experimental.noalias.scope.decl`.
    pub(super) fn declare_scope(&mut self) {
        if self.current_block() != Block::ENTRY {
            self.metadata.hints.with_inner_scopes.insert(self.module.functions.next_key());
        }
    }

    /// Reads the argument of the `llvm.read_register` that is being made.
    pub(super) fn register_name(&mut self, call: Inst) -> Result<()> {
        let node = self.node()?;
        self.attach(Owner::Instruction(self.module.functions.next_key(), call), "register", node);
        Ok(())
    }

    fn node_mark(&self, id: u32) -> Option<Mark> {
        match self.file {
            Some(file) => file.index.metadata.get(&id).map(|&mark| file.mark(mark)),
            None => self.metadata.definitions.get(&id).copied(),
        }
    }

    /// Reads the node's items. One of the debug nodes has none.
    pub(super) fn items(&mut self, node: Node<'a>) -> Result<Vec<Item<'a>>> {
        let mark = match node.kind {
            Kind::MetaId => self.node_mark(id(node)?).ok_or_else(|| undefined(node))?,
            _ => node.mark,
        };
        self.at_mark(mark, |parser| {
            let mut items = Vec::new();
            if parser.lex.eat(b'!') {
                parser.lex.expect(b'{')?;
                parser.list(b'}', |parser| {
                    items.push(parser.item()?);
                    Ok(())
                })?;
            }
            Ok(items)
        })
    }

    fn item(&mut self) -> Result<Item<'a>> {
        let first = self.lex.token;
        Ok(match first.kind {
            Kind::Punct(b'!') => {
                self.lex.advance();
                if self.lex.token.kind == Kind::String {
                    return Ok(Item::String(self.lex.take()));
                }
                self.lex.skip_brackets()?;
                Item::Node(first)
            }
            Kind::MetaId | Kind::Meta => Item::Node(self.node()?),
            _ if self.lex.eat_word("null") => Item::Null,
            _ => Item::Constant(self.typed_constant()?),
        })
    }

    pub(super) fn resolve_metadata(&mut self) -> Result<()> {
        for Attachment { owner, name, node } in std::mem::take(&mut self.metadata.attachments) {
            let understood = match owner {
                Owner::Module if name == "llvm.module.flags" => self.module_flags(node)?,
                Owner::Module => self.opencl_version(node)?,
                Owner::Function(func) => self.kernel_metadata(func, name, node)?,
                Owner::Instruction(func, inst) => self.instruction_metadata(func, inst, name, node)?,
            };
            if !understood {
                return Err(node.error(ErrorKind::Type, format!("this `!{name}` is malformed")));
            }
        }
        let hints = std::mem::take(&mut self.metadata.hints);
        self.resolve_hints(hints);
        Ok(())
    }

    pub(super) fn integers<const N: usize>(&self, items: &[Item]) -> Option<[u32; N]> {
        let items: &[Item; N] = items.try_into().ok()?;
        let mut integers = [0; N];
        for (integer, item) in integers.iter_mut().zip(items) {
            let Item::Constant(constant) = *item else { return None };
            *integer = self.module.constants.as_int(constant)?.try_into().ok()?;
        }
        Some(integers)
    }

    fn module_flags(&mut self, list: Node<'a>) -> Result<bool> {
        for flag in self.items(list)? {
            let Item::Node(flag) = flag else { return Ok(false) };
            let [_, Item::String(key), value @ ..] = &self.items(flag)?[..] else { continue };
            match (key.text, self.integers(value)) {
                ("amdhsa_code_object_version" | "amdgpu_code_object_version", Some([version])) => {
                    self.module.code_object_version = Some(version);
                }
                ("amdgpu.xnack", Some([on @ (0 | 1)])) => self.module.xnack = Some(on == 1),
                ("amdgpu.sramecc", Some([on @ (0 | 1)])) => self.module.sramecc = Some(on == 1),
                ("amdhsa_code_object_version" | "amdgpu_code_object_version", _) => return Ok(false),
                // Up to LLVM 22 these two names meant nothing, so any value is valid.
                ("amdgpu.xnack" | "amdgpu.sramecc", _) => {
                    self.warn(*key, format!("the module flag `{}` is neither 0 nor 1, and is ignored", key.text));
                }
                _ => {}
            }
        }
        Ok(true)
    }

    fn opencl_version(&mut self, list: Node<'a>) -> Result<bool> {
        if let Some(&Item::Node(first)) = self.items(list)?.first() {
            let items = self.items(first)?;
            self.module.opencl_version = self.integers(&items);
        }
        Ok(true)
    }

    fn kernel_metadata(&mut self, func: Func, name: &str, node: Node<'a>) -> Result<bool> {
        if let Some(field) = KernelArgInfo::FIELDS.iter().position(|&field| field == name) {
            return self.kernel_arg_strings(func, field, node);
        }
        if !matches!(name, "reqd_work_group_size" | "work_group_size_hint" | "vec_type_hint") {
            return Ok(true);
        }
        let items = self.items(node)?;
        let size = self.integers(&items);
        let Module { functions, constants, .. } = &mut self.module;
        let metadata = &mut functions[func].metadata;
        match (name, &items[..]) {
            ("reqd_work_group_size", _) if size.is_some() => metadata.reqd_work_group_size = size,
            ("work_group_size_hint", _) if size.is_some() => metadata.work_group_size_hint = size,
            ("vec_type_hint", &[Item::Constant(example), Item::Constant(signed)]) => {
                metadata.vec_type_hint = Some((constants.ty(example), constants.as_int(signed) != Some(0)));
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn kernel_arg_strings(&mut self, func: Func, field: usize, node: Node<'a>) -> Result<bool> {
        let items = self.items(node)?;
        let function = &mut self.module.functions[func];
        function.metadata.args.resize_with(function.params.len(), KernelArgInfo::default);
        for (arg, item) in function.metadata.args.iter_mut().zip(items) {
            let Item::String(text) = item else { return Ok(false) };
            *arg.fields_mut()[field] = Some(text.string()?.into_owned());
        }
        Ok(true)
    }

    fn instruction_metadata(&mut self, func: Func, inst: Inst, name: &str, node: Node<'a>) -> Result<bool> {
        match (name, &self.items(node)?[..]) {
            ("fpmath", &[Item::Constant(ulps)]) => {
                let constants = &self.module.constants;
                let (Type::FLOAT, &ConstKind::Float(bits)) = (constants.ty(ulps), constants.kind(ulps)) else {
                    return Ok(false);
                };
                self.module.functions[func].body.max_ulps.insert(inst, f32::from_bits(bits as u32));
            }
            ("range", &[Item::Constant(start), Item::Constant(end)]) => {
                let function = &self.module.functions[func];
                if self.module.constants.ty(start) != self.module.types.scalar(function.result_type(inst)) {
                    return Ok(false);
                }
                let range =
                    self.value_range(start, end).filter(|_| self.module.types.is_int(function.result_type(inst)));
                self.module.functions[func].body.ranges.extend(range.map(|range| (inst, range)));
            }
            ("register", &[Item::String(register)]) => self.resolve_register(func, inst, register.text),
            // A union of several ranges is only a hint, and is dropped.
            ("range", items) if items.len() > 2 => {}
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub(super) fn value_range(&self, start: Const, end: Const) -> Option<ValueRange> {
        let Module { constants, types, .. } = &self.module;
        let bound = |constant| u64::try_from(constants.as_int(constant)?).ok();
        let range = ValueRange { start: bound(start)?, end: bound(end)? };
        (range.start != range.end && types.bits(constants.ty(start)) <= 64).then_some(range)
    }
}

fn undefined(node: Node) -> Error {
    node.error(ErrorKind::Name, format!("`!{}` is not defined", node.text))
}
