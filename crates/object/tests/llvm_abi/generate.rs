//! Seeded entry functions: a convention, a signature and attributes, with a body that shows where things are.

use std::fmt::{self, Display};

use fastrand::Rng;

const SCALARS: [&str; 16] = [
    "i1",
    "i8",
    "i16",
    "i24",
    "i32",
    "i32",
    "i48",
    "i64",
    "i128",
    "half",
    "bfloat",
    "float",
    "float",
    "double",
    "ptr addrspace(1)",
    "ptr addrspace(3)",
];
const ELEMENTS: [&str; 10] = ["i1", "i8", "i16", "half", "bfloat", "i32", "float", "float", "i64", "double"];
const POINTERS: [&str; 5] = ["ptr", "ptr addrspace(2)", "ptr addrspace(4)", "ptr addrspace(5)", "ptr addrspace(6)"];
const DROPPED: [&str; 7] = [
    "implicitarg-ptr",
    "hostcall-ptr",
    "multigrid-sync-arg",
    "heap-ptr",
    "default-queue",
    "completion-action",
    "queue-ptr",
];
/// The bits of the first result that is looked for; the others count up from it.
pub const FIRST_RESULT: u32 = 0x4100_0001;

pub fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

#[derive(Clone)]
pub enum Ty {
    Scalar(&'static str),
    Vector(usize, &'static str),
    Array(usize, Box<Ty>),
    Struct { fields: Vec<Ty>, packed: bool },
}

fn commas(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

impl Ty {
    fn random(rng: &mut Rng, lengths: &[usize], depth: u32) -> Ty {
        match rng.u32(..if depth == 0 { 8 } else { 11 }) {
            0..4 => Ty::Scalar(pick(rng, &SCALARS)),
            4 => Ty::Scalar(pick(rng, &POINTERS)),
            5..8 => Ty::Vector(pick(rng, lengths), pick(rng, &ELEMENTS)),
            8 => Ty::Array(rng.usize(1..3), Box::new(Ty::random(rng, lengths, depth - 1))),
            _ => Ty::Struct {
                fields: (0..rng.u32(1..3)).map(|_| Ty::random(rng, lengths, depth - 1)).collect(),
                packed: rng.bool(),
            },
        }
    }

    fn members(&self) -> Vec<Ty> {
        match self {
            Ty::Scalar(_) => Vec::new(),
            Ty::Vector(length, element) => vec![Ty::Scalar(element); *length],
            Ty::Array(length, element) => vec![(**element).clone(); *length],
            Ty::Struct { fields, .. } => fields.clone(),
        }
    }

    fn scalars(&self) -> Vec<&'static str> {
        if let Ty::Scalar(name) = self { vec![name] } else { self.members().iter().flat_map(Ty::scalars).collect() }
    }

    fn wrap(&self, members: String) -> String {
        match self {
            Ty::Scalar(_) | Ty::Vector(..) => format!("<{members}>"),
            Ty::Array(..) => format!("[{members}]"),
            Ty::Struct { packed: true, .. } => format!("<{{{members}}}>"),
            Ty::Struct { .. } => format!("{{{members}}}"),
        }
    }

    /// Lines that print the register of each 32-bit scalar of `value`, after its parameter and its number.
    fn probes(&self, value: &str, label: &str, constraint: &str, scalars: &mut usize) -> String {
        if let Ty::Scalar(name) = self {
            *scalars += 1;
            let call = format!(
                "call void asm sideeffect \"; {label} {} $0\", \"{constraint}\"({name} {value})\n",
                *scalars - 1
            );
            return if matches!(*name, "i32" | "float") { call } else { String::new() };
        }
        let member = |(index, member): (usize, &Ty)| {
            let part = format!("{value}.{index}");
            let extract = match self {
                Ty::Vector(..) => format!("{part} = extractelement {self} {value}, i32 {index}\n"),
                _ => format!("{part} = extractvalue {self} {value}, {index}\n"),
            };
            extract + &member.probes(&part, label, constraint, scalars)
        };
        self.members().iter().enumerate().map(member).collect()
    }

    /// A constant whose 32-bit scalars tell their numbers.
    fn telling_constant(&self, scalars: &mut u32) -> String {
        let Ty::Scalar(name) = self else {
            return format!(
                "{self} {}",
                self.wrap(commas(self.members().iter().map(|member| member.telling_constant(scalars))))
            );
        };
        let bits = FIRST_RESULT + *scalars;
        *scalars += 1;
        match *name {
            "i32" => format!("i32 {bits}"),
            "float" => format!("float 0x{:X}", f64::from(f32::from_bits(bits)).to_bits()),
            _ => format!("{name} poison"),
        }
    }
}

impl Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Ty::Scalar(name) => f.write_str(name),
            Ty::Vector(length, element) => write!(f, "<{length} x {element}>"),
            Ty::Array(length, element) => write!(f, "[{length} x {element}]"),
            Ty::Struct { fields, .. } => f.write_str(&self.wrap(commas(fields))),
        }
    }
}

pub struct Function {
    pub name: String,
    convention: &'static str,
    params: Vec<String>,
    result: Option<Ty>,
    attributes: String,
    probes: String,
    /// The parameter of a kernel that is loaded.
    pub loaded: usize,
    pub flat_scratch: bool,
    pub lds_bytes: u32,
    last_agpr: Option<u16>,
}

impl Function {
    pub fn random(rng: &mut Rng, name: String, convention: &'static str, has_agprs: bool) -> Function {
        let mut function = Function {
            name,
            convention,
            params: Vec::new(),
            result: None,
            attributes: String::new(),
            probes: String::new(),
            loaded: 0,
            flat_scratch: false,
            lds_bytes: 0,
            // llc counts the AGPRs of a shader with arguments twice.
            last_agpr: (has_agprs && convention == "kernel" && rng.bool()).then(|| rng.u16(..8)),
        };
        if convention == "kernel" {
            function.make_kernel(rng)
        } else {
            function.make_shader(rng)
        }
        function.add_budget_attributes(rng);
        function
    }

    fn make_kernel(&mut self, rng: &mut Rng) {
        for _ in 0..rng.u32(..8) {
            let ty = Ty::random(rng, &[2, 3, 4, 5, 8, 16, 32], 2);
            self.params.push(match rng.u32(..12) {
                0 => format!("ptr addrspace(4) byref({ty})"),
                1 => format!("ptr addrspace(4) byref({ty}) align {}", 1 << rng.u32(..8)),
                2 => format!("ptr addrspace({}) align 16", pick(rng, &[1, 3])),
                _ => ty.to_string(),
            });
        }
        self.loaded = rng.usize(self.params.len() / 2..=self.params.len());
        self.params.insert(self.loaded, "i32".to_owned());
        self.probes = format!("call void asm sideeffect \"; $0\", \"s\"(i32 %p{})\n", self.loaded);
        for dropped in DROPPED.iter().filter(|_| rng.u32(..4) == 0) {
            self.attributes += &format!(" \"amdgpu-no-{dropped}\"");
        }
        if rng.u32(..4) == 0 {
            self.attributes += &format!(" \"amdgpu-implicitarg-num-bytes\"=\"{}\"", pick(rng, &[0, 1, 24, 32, 38, 48]));
        }
        self.flat_scratch = rng.bool();
        if !self.flat_scratch {
            self.attributes += " \"amdgpu-no-flat-scratch-init\"";
        }
        if rng.u32(..3) == 0 {
            self.lds_bytes = pick(rng, &[4, 1000, 3000, 5000, 8192, 12000, 16384, 32768]);
            self.probes += &format!("call void asm sideeffect \"; $0\", \"s\"(ptr addrspace(3) @{}.lds)\n", self.name);
        }
    }

    fn make_shader(&mut self, rng: &mut Rng) {
        let pixel = self.convention == "ps";
        let allocates = pixel && rng.bool();
        let mut scalar_arguments = 0;
        for index in 0..rng.usize(..if pixel { 22 } else { 7 }) {
            let inreg = scalar_arguments < 2 && rng.u32(..3) == 0;
            scalar_arguments += u32::from(inreg);
            // llc aborts on an aggregate of which the attribute allocates a part.
            let depth = u32::from(!pixel || (!allocates && rng.u32(..4) == 0));
            let ty = Ty::random(rng, &[2, 3, 4], depth);
            self.params.push(format!("{ty}{}", if inreg { " inreg" } else { "" }));
            let probes =
                ty.probes(&format!("%p{index}"), &format!("argument {index}"), if inreg { "s" } else { "v" }, &mut 0);
            // llc drops dead code before it asks which inputs are used.
            if probes.contains("call") && rng.u32(..4) > 0 {
                self.probes += &probes;
            }
        }
        if allocates {
            self.attributes += &format!(" \"InitialPSInputAddr\"=\"{}\"", rng.u32(..1 << 16) & rng.u32(..));
        }
        // llc aborts on a result of one bit.
        let count = rng.usize(1..4);
        let types = std::iter::repeat_with(|| Ty::random(rng, &[2, 3, 4], 0));
        let fields = types.filter(|ty| !matches!(ty, Ty::Scalar("i1") | Ty::Vector(_, "i1"))).take(count).collect();
        self.result = rng.bool().then_some(Ty::Struct { fields, packed: false });
    }

    fn add_budget_attributes(&mut self, rng: &mut Rng) {
        let sizes = [0, 1, 64, 65, 128, 192, 256, 320, 512, 700, 1024, 2048];
        let (low, high) = (rng.u32(..=11), rng.u32(..=11));
        let sgprs = if rng.u32(..8) == 0 { rng.u32(..3) } else { rng.u32(44..120) };
        let choices = [
            ("amdgpu-flat-work-group-size", format!("{},{}", pick(rng, &sizes[..7]), pick(rng, &sizes))),
            (
                "amdgpu-waves-per-eu",
                if rng.bool() { format!("{low}") } else { format!("{},{}", low.min(high), low.max(high)) },
            ),
            ("amdgpu-num-sgpr", sgprs.to_string()),
            ("amdgpu-num-vgpr", rng.u32(16..270).to_string()),
            (
                "denormal-fp-math",
                pick(rng, &["preserve-sign", "ieee,preserve-sign", "preserve-sign,ieee", "dynamic"]).to_owned(),
            ),
            ("denormal-fp-math-f32", pick(rng, &["preserve-sign,preserve-sign", "ieee,ieee"]).to_owned()),
            (pick(rng, &["amdgpu-ieee", "amdgpu-dx10-clamp"]), rng.bool().to_string()),
        ];
        for (key, value) in choices.into_iter().filter(|_| rng.bool()) {
            self.attributes += &format!(" \"{key}\"=\"{value}\"");
        }
    }

    fn with_body(&self, more_attributes: &str, body: &str) -> String {
        let Function { name, convention, attributes, .. } = self;
        let params = commas(self.params.iter().enumerate().map(|(index, param)| format!("{param} %p{index}")));
        let ty = self.result.as_ref().map_or("void".to_owned(), Ty::to_string);
        let value = self.result.as_ref().map_or("void".to_owned(), |result| result.telling_constant(&mut 0));
        format!(
            "@{name}.lds = internal addrspace(3) global [{} x i8] poison, align 4\n\
             define amdgpu_{convention} {ty} @{name}({params}){attributes}{more_attributes} {{\n{body}ret {value}\n}}\n",
            self.lds_bytes
        )
    }

    /// The numbers of the result's scalars whose values tell them.
    pub fn telling_results(&self) -> impl Iterator<Item = usize> {
        let scalars = self.result.iter().flat_map(Ty::scalars).enumerate();
        scalars.filter(|(_, name)| matches!(*name, "i32" | "float")).map(|(number, _)| number)
    }

    /// For llc: it prints where its arguments are, and may use AGPRs.
    pub fn probing(&self) -> String {
        // With no VGPR at all, llc forgets that the AGPRs start at 4.
        let uses = self.last_agpr.map(|last| format!("call void asm sideeffect \"\", \"~{{v0}},~{{a{last}}}\"()\n"));
        self.with_body("", &format!("{}{}", self.probes, uses.unwrap_or_default()))
    }

    /// For llc: it names every register, which draws a warning that lists the reserved ones.
    pub fn clobbering(&self, sgprs: u16) -> String {
        let registers = (0..sgprs).map(|n| format!("~{{s{n}}}")).chain((0..256).map(|n| format!("~{{v{n}}}")));
        let clobbers = commas(registers).replace(' ', "");
        // Otherwise llc sets half of a unified file aside, in case the assembly wants AGPRs.
        let no_agprs = " \"amdgpu-agpr-alloc\"=\"0\"";
        self.with_body(no_agprs, &format!("{}call void asm sideeffect \"; all\", \"{clobbers}\"()\n", self.probes))
    }

    /// For wavelift, which has no inline assembly: it uses the same arguments.
    pub fn plain(&self) -> String {
        let extractions = self.probes.lines().filter(|line| !line.starts_with("call")).map(|line| format!("{line}\n"));
        let body: String = extractions.chain(self.direct_uses()).collect();
        self.with_body("", &body)
    }

    fn direct_uses(&self) -> impl Iterator<Item = String> {
        let operands =
            self.probes.lines().filter_map(|line| line.strip_prefix("call")?.rsplit_once("\"(")?.1.strip_suffix(')'));
        operands.enumerate().map(|(index, operand)| format!("%use{index} = freeze {operand}\n"))
    }
}
