//! Metadata and attributes that the IR builder cannot express. They are added to the printed text.

use std::collections::HashMap;

use wavelift_ir::{Block, Func, Inst, Module, Operand, Terminator};

use super::Lowerer;

#[derive(Default)]
pub(super) struct Annotations {
    /// The definitions of `!0`, `!1` and so on.
    nodes: Vec<String>,
    edits: HashMap<(Func, Line), Vec<Edit>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Line {
    Instruction(Inst),
    Terminator(Block),
}

enum Edit {
    Attachment(String),
    ReturnAttribute(String),
    /// Comes before the instruction.
    ScopeDeclaration(Node),
}

/// A numbered metadata node.
#[derive(Clone, Copy)]
pub(super) struct Node(usize);

const DECLARE_SCOPE: &str = "void @llvm.experimental.noalias.scope.decl";

impl Annotations {
    fn node(&mut self, items: &str) -> Node {
        self.nodes.push(format!("!{{{items}}}"));
        Node(self.nodes.len() - 1)
    }

    /// A node that starts with itself, as loops, scopes and domains do.
    fn distinct_node(&mut self, item: Option<Node>) -> Node {
        let id = self.nodes.len();
        let rest = item.map(|Node(item)| format!(", !{item}")).unwrap_or_default();
        self.nodes.push(format!("distinct !{{!{id}{rest}}}"));
        Node(id)
    }

    /// Two lists of one alias scope each, in a new domain.
    pub fn scope_pair(&mut self) -> [Node; 2] {
        let domain = self.distinct_node(None);
        [(); 2].map(|()| {
            let Node(scope) = self.distinct_node(Some(domain));
            self.node(&format!("!{scope}"))
        })
    }

    /// The module's text with the annotations. It relies on the printer to give each phi and instruction one line.
    pub fn apply(&self, module: &Module) -> String {
        let plain = module.to_string();
        let mut lines: Vec<String> = plain.lines().map(String::from).collect();
        let headers = plain.lines().enumerate().filter(|(_, line)| line.starts_with("define "));
        for ((func, function), (header, _)) in module.functions.iter().zip(headers) {
            let mut next = header + 1;
            for block in function.blocks() {
                if block != Block::ENTRY {
                    next += 1 + function.block_params(block).len();
                }
                let instructions = function.block_insts(block).iter().map(|&inst| Line::Instruction(inst));
                for line in instructions.chain([Line::Terminator(block)]) {
                    for edit in self.edits.get(&(func, line)).into_iter().flatten() {
                        edit.apply(&mut lines[next]);
                    }
                    next += 1;
                }
                if let Terminator::Switch { cases, .. } = function.terminator(block) {
                    next += cases.len() + 1;
                }
            }
        }
        if self.edits.values().flatten().any(|edit| matches!(edit, Edit::ScopeDeclaration(_))) {
            lines.push(format!("declare {DECLARE_SCOPE}(metadata)"));
        }
        lines.extend(self.nodes.iter().enumerate().map(|(id, node)| format!("!{id} = {node}")));
        lines.join("\n") + "\n"
    }
}

impl Edit {
    fn apply(&self, line: &mut String) {
        *line = match self {
            Self::Attachment(text) => format!("{line}, {text}"),
            Self::ReturnAttribute(text) => line.replacen("call ", &format!("call {text} "), 1),
            Self::ScopeDeclaration(Node(list)) => format!("  call {DECLARE_SCOPE}(metadata !{list})\n{line}"),
        }
    }
}

impl Lowerer<'_, '_> {
    fn edit(&mut self, line: Line, edit: Edit) {
        self.shared.annotations.edits.entry((self.func, line)).or_default().push(edit);
    }

    fn edit_last_instruction(&mut self, edit: Edit) {
        let count = self.builder.module.functions[self.func].inst_count();
        self.edit(Line::Instruction(Inst::from_u32(count as u32 - 1)), edit);
    }

    /// Promises that `loaded`, the result of the last instruction, is from `start` up to but excluding `end`.
    pub(super) fn annotate_loaded_range(&mut self, loaded: Operand, start: i128, end: i128) {
        let bits = self.width(self.builder.type_of(loaded));
        let Node(range) = self.shared.annotations.node(&format!("i{bits} {start}, i{bits} {end}"));
        self.edit_last_instruction(Edit::Attachment(format!("!range !{range}")));
    }

    /// Promises that the last instruction, a call, gives an `i32` below `end`.
    pub(super) fn annotate_returned_range(&mut self, end: u32) {
        self.edit_last_instruction(Edit::ReturnAttribute(format!("range(i32 0, {end})")));
    }

    /// Puts the last instruction in one scope, and promises that it aliases no access in the other.
    pub(super) fn annotate_scopes(&mut self, Node(own): Node, Node(other): Node) {
        self.edit_last_instruction(Edit::Attachment(format!("!alias.scope !{own}, !noalias !{other}")));
    }

    /// Starts the scope anew before the last instruction, so that it promises nothing about earlier accesses.
    pub(super) fn declare_scope(&mut self, list: Node) {
        self.edit_last_instruction(Edit::ScopeDeclaration(list));
    }

    /// Gives a property to the loop whose latch is the current block.
    pub(super) fn annotate_loop(&mut self, property: &str) {
        let property = self.shared.annotations.node(property);
        let Node(id) = self.shared.annotations.distinct_node(Some(property));
        self.edit(Line::Terminator(self.block), Edit::Attachment(format!("!llvm.loop !{id}")));
    }
}
