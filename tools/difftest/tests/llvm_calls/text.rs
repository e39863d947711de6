//! The text of a program that is split between two compilers.
//!
//! For a signature, a kernel of the near side calls two functions of the far side, from some of its lanes: one that
//! writes out its arguments, and one that makes a tail call of such a function on the near side. Many values live
//! across those calls, and across the calls of `churn` on either side, which needs most registers for itself.

/// The bytes of the input or of one output that belong to a work-item.
pub const ROW_BYTES: usize = 8192;
/// The kernel, and the callee of each of its two calls, write to a part of the output of their own.
pub const OUTPUTS: usize = 3;
pub const WORK_ITEMS: usize = 64;

/// Where in a row the result lies. The arguments come before it, and the live values after it.
const RESULT: usize = 7000 / SLOT_BYTES;
const SLOT_BYTES: usize = 160;

/// The parameters and the result, each a type and perhaps attributes after a `|`.
pub struct Signature {
    pub params: Vec<&'static str>,
    pub result: &'static str,
}

impl Signature {
    pub fn has_inreg(&self) -> bool {
        self.params.iter().any(|param| param.contains("inreg"))
    }
}

/// The definitions of one side, and the declarations that the other needs of them.
#[derive(Default)]
pub struct Side {
    pub definitions: String,
    pub declarations: String,
}

impl Side {
    fn define(&mut self, header: &str, body: &str) {
        self.definitions += &format!("define {header} noinline {{\n{ROWS}{body}}}\n");
        self.declarations += &format!("declare {header}\n");
    }

    pub fn append(&mut self, other: &Self) {
        self.definitions += &other.definitions;
        self.declarations += &other.declarations;
    }
}

const BUFFERS: &str = "ptr addrspace(1) %input, ptr addrspace(1) %output";
const ROWS: &str = "%id = call i32 @llvm.amdgcn.workitem.id.x()
%in = getelementptr [8192 x i8], ptr addrspace(1) %input, i32 %id
%out = getelementptr [8192 x i8], ptr addrspace(1) %output, i32 %id
";

#[derive(Clone, Copy)]
struct Value {
    ty: &'static str,
    attributes: &'static str,
    slot: usize,
}

impl Value {
    fn new(slot: usize, text: &'static str) -> Self {
        let (ty, attributes) = text.split_once('|').unwrap_or((text, ""));
        Self { ty, attributes, slot }
    }

    /// The type with elements of 32 bits, if it is made of narrower integers. Extending shows the upper bits.
    fn widened(self) -> Option<String> {
        let element = self.ty.trim_end_matches('>').rsplit(' ').next()?;
        let bits: u32 = element.strip_prefix('i')?.parse().ok()?;
        (bits < 32).then(|| self.ty.replace(element, "i32"))
    }

    /// What it leads to, if it is a pointer.
    fn pointee(self) -> Option<&'static str> {
        let stated = self.attributes.split_once('(').and_then(|(_, rest)| rest.split_once(')'));
        self.ty.starts_with("ptr").then(|| stated.map_or("i32", |(ty, _)| ty))
    }

    fn address(self, name: &str, row: &str) -> String {
        format!("%{name} = getelementptr i8, ptr addrspace(1) %{row}, i32 {}\n", self.slot * SLOT_BYTES)
    }

    /// Makes `%name` from the input. An `inreg` value comes from the first row in all lanes.
    fn read(self, name: &str) -> String {
        let Self { ty, .. } = self;
        let row = if self.attributes.contains("inreg") { "input" } else { "in" };
        let load = |to: &str, ty: &str| {
            self.address(&format!("{name}.from"), row)
                + &format!("%{to} = load {ty}, ptr addrspace(1) %{name}.from, align 4\n")
        };
        let raw = format!("{name}.raw");
        match (self.pointee(), self.widened()) {
            (Some(pointee), _) => load(&raw, pointee) + &format!("store {pointee} %{raw}, {ty} %{name}, align 4\n"),
            (_, Some(wide)) => load(&raw, &wide) + &format!("%{name} = trunc {wide} %{raw} to {ty}\n"),
            _ => load(name, ty),
        }
    }

    /// Stores `%name`, or what it leads to, in the row `%row`.
    fn write(self, name: &str, row: &str) -> String {
        let Self { ty, .. } = self;
        let extension = if self.attributes.contains("signext") { "sext" } else { "zext" };
        let (step, stored) = match (self.pointee(), self.widened()) {
            (Some(pointee), _) => (format!("load {pointee}, {ty} %{name}, align 4"), pointee.to_owned()),
            (_, Some(wide)) => (format!("{extension} {ty} %{name} to {wide}"), wide),
            _ => (format!("select i1 true, {ty} %{name}, {ty} %{name}"), ty.to_owned()),
        };
        self.address(&format!("{name}.to"), row)
            + &format!("%{name}.out = {step}\nstore {stored} %{name}.out, ptr addrspace(1) %{name}.to, align 4\n")
    }

    /// Makes room in the stack for what a pointer leads to.
    fn allocate(self, name: &str) -> String {
        match self.pointee() {
            Some(pointee) if self.ty == "ptr" => format!(
                "%{name}.own = alloca {pointee}, addrspace(5)
                %{name} = addrspacecast ptr addrspace(5) %{name}.own to ptr\n"
            ),
            Some(pointee) => format!("%{name} = alloca {pointee}, align 16, addrspace(5)\n"),
            None => String::new(),
        }
    }
}

/// Code that loads values into VGPRs and SGPRs, and code that later stores a checksum of them.
fn live_values(vectors: usize, scalars: usize) -> (String, String) {
    let mut before = String::new();
    let mut after = "%sum0 = load volatile i32, ptr addrspace(1) %in\n".to_owned();
    for index in 0..vectors + scalars {
        let row = if index < vectors { "in" } else { "input" };
        before += &format!(
            "%live{index}.at = getelementptr i32, ptr addrspace(1) %{row}, i32 {index}
            %live{index}.raw = load volatile i32, ptr addrspace(1) %live{index}.at\n"
        );
        before += &match index < vectors {
            true => format!("%live{index} = xor i32 %live{index}.raw, %id\n"),
            false => format!("%live{index} = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %live{index}.raw)\n"),
        };
        let next = index + 1;
        after +=
            &format!("%times{index} = mul i32 %sum{index}, 33\n%sum{next} = xor i32 %times{index}, %live{index}\n");
    }
    after += &format!(
        "%sum.at = getelementptr i8, ptr addrspace(1) %out, i32 {}
        store volatile i32 %sum{}, ptr addrspace(1) %sum.at\n",
        ROW_BYTES - 4 * (vectors + scalars),
        vectors + scalars,
    );
    (before, after)
}

/// What the near and the far side have for all signatures.
pub fn common() -> [Side; 2] {
    [("near", 56), ("far", 57)].map(|(name, vectors)| {
        let mut side = Side::default();
        let (before, after) = live_values(vectors, 110);
        side.define(&format!("void @churn_{name}({BUFFERS})"), &format!("{before}{after}ret void\n"));
        side
    })
}

/// The near and the far side of a signature. Its kernel is `kernel` and the number.
pub fn sides(number: usize, signature: &Signature) -> [Side; 2] {
    let params: Vec<_> = signature.params.iter().enumerate().map(|(slot, text)| Value::new(slot, text)).collect();
    assert!(params.len() <= RESULT, "the arguments should fit in a row");
    let result = Some(Value::new(RESULT, signature.result)).filter(|result| result.ty != "void");
    let returned = result.map_or("void".into(), |result| format!("{} {}", result.attributes, result.ty));
    let for_params = |line: &dyn Fn(Value, &str) -> String| -> String {
        params.iter().map(|&param| line(param, &format!("arg{}", param.slot))).collect()
    };
    let list = for_params(&|param, name| format!("{} {} %{name}, ", param.ty, param.attributes));
    let call = |marker: &str, name: &str, callee: &str, output: &str| {
        let assignment = if result.is_some() { format!("%{name} = ") } else { String::new() };
        format!("{assignment}{marker} {returned} @{callee}{number}({list}{BUFFERS}{output})\n")
    };
    let ret = result.map_or("ret void\n".into(), |result| format!("ret {} %result\n", result.ty));
    let header = |name: &str| format!("{returned} @{name}{number}({list}{BUFFERS})");
    let callee = |churn: &str| {
        let written = for_params(&|param, name| param.write(name, "out"));
        let overwritten = for_params(&|param, name| match param.pointee() {
            Some(_) => Value { slot: RESULT, ..param }.read(name),
            None => String::new(),
        });
        let result = result.map(|result| result.read("result")).unwrap_or_default();
        format!("{churn}{written}{overwritten}{result}{ret}")
    };

    let [mut near, mut far] = [Side::default(), Side::default()];
    far.define(&header("direct"), &callee(&format!("call void @churn_near({BUFFERS})\n")));
    let tail_call = call("tail call", "result", "leaf", "") + &ret;
    // llc mostly cannot pass on `inreg` arguments.
    far.define(&header("forward"), &if signature.has_inreg() { callee("") } else { tail_call });
    near.define(&header("leaf"), &callee(""));

    let (before, after) = live_values(36, 24);
    let keep = |name, slot| result.map(|result| Value { slot, ..result }.write(name, "out")).unwrap_or_default();
    let body = [
        for_params(&Value::allocate),
        before,
        format!("%output1 = getelementptr i8, ptr addrspace(1) %output, i32 {}\n", WORK_ITEMS * ROW_BYTES),
        format!("%output2 = getelementptr i8, ptr addrspace(1) %output1, i32 {}\n", WORK_ITEMS * ROW_BYTES),
        "%third = urem i32 %id, 3\n%calls = icmp ne i32 %third, 0\nbr i1 %calls, label %call, label %join\ncall:\n"
            .into(),
        for_params(&Value::read),
        call("call", "first", "direct", "1"),
        format!("call void @churn_far({BUFFERS})\n"),
        call("call", "second", "forward", "2"),
        keep("first", RESULT),
        keep("second", RESULT + 1),
        for_params(&|param, name| param.write(name, "out")),
        format!("br label %join\njoin:\n{after}ret void\n"),
    ];
    near.definitions +=
        &format!("define amdgpu_kernel void @kernel{number}({BUFFERS}) {{\n{ROWS}{}}}\n", body.concat());
    [near, far]
}
