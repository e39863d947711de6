//! The parser for LLVM's text syntax, from LLVM 14's typed pointers to LLVM 24.
//!
//! One pass reads the text. Named types and metadata nodes are only marked where they are defined and
//! read if something needs them; whatever refers ahead is completed at the end of its function or of the module. The
//! parser checks syntax and names, and leaves the rules for types and dominance to the verifier.

mod assembly;
mod attributes;
mod body;
mod calls;
mod constants;
mod hints;
mod index;
mod instructions;
mod intrinsics;
mod known_words;
mod lexer;
mod link;
mod locals;
mod metadata;
mod numbers;
mod phis;
mod predicated;
mod read_register;
mod refusals;
mod symbols;
mod target;
mod types;

use rustc_hash::FxHashSet;

use crate::body::Body;
use crate::{Error, ErrorKind, Module, Position, Warning, limits, verify};
pub use index::Index;
use lexer::{Kind, Lexer, Mark, Token};
pub use link::{Input, link};
pub use refusals::Rejection;

type Result<T> = std::result::Result<T, Error>;

/// Reads and verifies a module.
///
/// ```
/// let module = wavelift_ir::parse("define amdgpu_kernel void @k() { ret void }")?;
/// assert_eq!(module.entry_points().count(), 1);
/// # Ok::<(), wavelift_ir::Error>(())
/// ```
pub fn parse(source: impl AsRef<[u8]>) -> Result<Module> {
    parse_listing_refusals(source).map_err(|rejection| rejection.error)
}

/// As [`parse`], but a failure tells of everything that is unsupported, and not only of the first.
pub fn parse_listing_refusals(source: impl AsRef<[u8]>) -> std::result::Result<Module, Box<Rejection>> {
    let mut parser = Parser::new(decode(source.as_ref())?);
    let outcome = parser.module();
    let refusals = std::mem::take(&mut parser.refusals);
    // The verifier can then reuse the memory of the parser's tables.
    drop(parser);
    refusals.conclude(outcome.and_then(|module| verify(&module).map(|()| module)))
}

/// The text of a source file, without its byte-order mark.
pub fn decode(source: &[u8]) -> Result<&str> {
    let refuse = |kind, message: &str| Err(Error::new(kind, Position { line: 1, column: 1 }, message));
    match source {
        [b'B', b'C', 0xc0, 0xde, ..] | [0xde, 0xc0, 0x17, 0x0b, ..] => {
            return refuse(ErrorKind::Unsupported, "this is LLVM bitcode; turn it into text with llvm-dis");
        }
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [1..=0x7f, 0, ..] | [0, 1..=0x7f, ..] => {
            return refuse(ErrorKind::Unsupported, "this is UTF-16; save it as UTF-8");
        }
        [0x7f, b'E', b'L', b'F', ..] => return refuse(ErrorKind::Unsupported, "this is an ELF file, not LLVM IR text"),
        _ if source.len() > limits::SOURCE_BYTES => {
            return refuse(ErrorKind::Limit, &format!("the text is longer than {} bytes", limits::SOURCE_BYTES));
        }
        _ => {}
    }
    let source = source.strip_prefix("\u{feff}".as_bytes()).unwrap_or(source);
    str::from_utf8(source).map_err(|error| {
        let valid = String::from_utf8_lossy(&source[..error.valid_up_to()]);
        let line = valid.split('\n').count() as u32;
        let column = valid.chars().rev().take_while(|&c| c != '\n').count() as u32 + 1;
        Error::new(ErrorKind::Syntax, Position { line, column }, "the text is not UTF-8")
    })
}

struct Parser<'a> {
    lex: Lexer<'a>,
    module: Module,
    /// In a link, the file being read. Its index has what a single pass would have come by.
    file: Option<link::PlacedFile<'a>>,
    /// How many types and constants enclose the one being read.
    nesting: u32,
    /// Whether a type such as `b64` has been read.
    has_byte_types: bool,
    /// Whether a type such as `fp128` has been read.
    has_wide_floats: bool,
    /// The string of `target datalayout`, once it is in force.
    layout_string: Option<Token<'a>>,
    /// The messages of the warnings so far.
    warned: FxHashSet<String>,
    refusals: refusals::Refusals,
    named_types: types::NamedTypes<'a>,
    symbols: symbols::Symbols<'a>,
    groups: attributes::Groups,
    metadata: metadata::Metadata<'a>,
    /// The function being read.
    body: Body,
    /// Where the instruction being read starts.
    statement_position: Position,
    /// Whether the instruction being read must give way to a stand-in.
    is_statement_refused: bool,
    locals: locals::Locals<'a>,
    phis: phis::Phis,
}

impl<'a> Parser<'a> {
    fn new(source: &'a str) -> Self {
        Self {
            lex: Lexer::new(source),
            module: Module::default(),
            file: None,
            nesting: 0,
            has_byte_types: false,
            has_wide_floats: false,
            layout_string: None,
            warned: FxHashSet::default(),
            refusals: Default::default(),
            named_types: Default::default(),
            symbols: Default::default(),
            groups: Default::default(),
            metadata: Default::default(),
            body: Body::default(),
            statement_position: Position::default(),
            is_statement_refused: false,
            locals: Default::default(),
            phis: Default::default(),
        }
    }

    fn module(&mut self) -> Result<Module> {
        while self.lex.token.kind != Kind::End {
            self.entity()?;
        }
        self.resolve_symbols()?;
        self.resolve_attribute_groups();
        self.resolve_metadata()?;
        self.check_pointer_layouts();
        Ok(std::mem::take(&mut self.module))
    }

    fn entity(&mut self) -> Result<()> {
        match (self.lex.token.kind, self.lex.word()) {
            (Kind::MetaId, _) => self.metadata_definition(),
            (Kind::Meta, _) => self.named_metadata(),
            (Kind::Global | Kind::GlobalId, _) => self.global(),
            (Kind::Local | Kind::LocalId, _) => self.type_definition(),
            (Kind::Comdat, _) => self.comdat(),
            (Kind::Punct(b'^'), _) => self.summary_entry(),
            (_, "uselistorder" | "uselistorder_bb") => self.use_list_order(),
            (_, "define" | "declare") => self.function(),
            (_, "attributes") => self.attribute_group(),
            (_, "target") => self.target_property(),
            (_, "source_filename") => self.source_filename(),
            (_, "module") => self.module_assembly(),
            _ => Err(self.lex.expected("a function, a global, a type or metadata")),
        }
    }

    fn source_filename(&mut self) -> Result<()> {
        self.lex.advance();
        self.lex.expect(b'=')?;
        self.lex.expect_kind(Kind::String, "a string").map(drop)
    }

    /// Skips `^0 = gv: (...)` or `^1 = flags: 8`, which only ThinLTO reads.
    fn summary_entry(&mut self) -> Result<()> {
        self.lex.advance();
        self.lex.expect_kind(Kind::Int, "a number")?;
        self.lex.expect(b'=')?;
        self.lex.expect_kind(Kind::Label, "the kind of the summary entry")?;
        if self.lex.at(b'(') { self.lex.skip_brackets() } else { self.lex.expect_kind(Kind::Int, "a number").map(drop) }
    }

    /// Skips a directive that only orders LLVM's lists in memory. It ends with `, { 1, 0 }`.
    fn use_list_order(&mut self) -> Result<()> {
        self.lex.advance();
        while self.lex.on_same_line() && self.lex.token.kind != Kind::End {
            if self.lex.take().kind == Kind::Punct(b',') && self.lex.at(b'{') {
                return self.lex.skip_brackets();
            }
        }
        Err(self.lex.expected("`, {` and the order"))
    }

    /// A comdat is dropped. A link chooses each symbol by its own linkage.
    fn comdat(&mut self) -> Result<()> {
        self.lex.advance();
        self.lex.expect(b'=')?;
        self.lex.expect_word("comdat")?;
        self.lex.expect_kind(Kind::Word, "a selection kind").map(drop)
    }

    /// Records a warning, unless the same has been given.
    #[cold]
    fn warn(&mut self, token: Token, message: String) {
        if self.warned.insert(message.clone()) {
            self.module.warnings.push(Warning { position: token.position(), message });
        }
    }

    /// Runs `read` at an earlier or later place, then returns here.
    fn at_mark<T>(&mut self, mark: Mark, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let here = self.lex;
        self.lex.seek(mark);
        let result = read(self);
        self.lex = here;
        result
    }

    /// Runs `read` one level deeper. All recursion in the parser passes through here.
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.nesting >= limits::NESTING {
            return Err(self.lex.token.error(ErrorKind::Limit, format!("nesting is deeper than {}", limits::NESTING)));
        }
        self.nesting += 1;
        let result = read(self);
        self.nesting -= 1;
        result
    }

    /// Reads items separated by commas, and the closing bracket after them.
    fn list(&mut self, close: u8, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        if self.lex.eat(close) {
            return Ok(());
        }
        loop {
            item(self)?;
            if !self.lex.eat(b',') {
                return self.lex.expect(close);
            }
        }
    }
}
