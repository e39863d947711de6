//! The directives that name the target. They are read twice: ahead of the rest, to choose it, and in their turn, to
//! check it.

use wavelift_abi::{CodeObjectVersion, Os, Setting, Target, TargetError, TargetRequest, Triple};
use wavelift_ir::Module;
use wavelift_isa::{Feature, PROCESSORS, Processor};

use crate::error::{ErrorKind, Position, Result, Warning};
use crate::read::{Cursor, Directive, Line};

/// What directives say of the target.
#[derive(Default)]
struct Stated {
    triple: Option<String>,
    /// The processor with its settings, as `gfx906:xnack-` or in version 3 as `gfx906+xnack`.
    id: Option<String>,
    version: Option<u32>,
}

impl Stated {
    /// `None` if the directive is of another kind.
    fn read(name: &str, cursor: &mut Cursor) -> Result<Option<Stated>> {
        let position = cursor.position();
        Ok(Some(match name {
            ".amdgcn_target" | ".amd_amdgpu_isa" => {
                let text = cursor.text()?;
                let wrong = || position.error("expected a target such as \"amdgcn-amd-amdhsa--gfx900\"");
                let (dash, _) = text.match_indices('-').nth(3).ok_or_else(wrong)?;
                let id = &text[dash + 1..];
                let triple = Some(text[..dash].trim_end_matches('-').to_owned());
                Stated { triple, id: Some(id.to_owned()), version: is_version_3(id).then_some(3) }
            }
            ".amdhsa_code_object_version" => Stated { version: Some(numbers::<1>(cursor)?[0]), ..Stated::default() },
            ".hsa_code_object_version" => {
                numbers::<2>(cursor)?;
                Stated { version: Some(2), ..Stated::default() }
            }
            ".hsa_code_object_isa" if cursor.is_at_end() => Stated { version: Some(2), ..Stated::default() },
            ".hsa_code_object_isa" => {
                let id = version_2_id(numbers(cursor)?)
                    .ok_or_else(|| position.unsupported("no processor has this version"))?;
                for _ in ["vendor", "architecture"] {
                    cursor.expect(",")?;
                    cursor.string()?;
                }
                Stated { id: Some(id), version: Some(2), triple: None }
            }
            _ => return Ok(None),
        }))
    }

    /// The id as a request spells it. In version 3 a feature that is not named is off.
    fn request_id(&self, version: Option<u32>) -> Option<String> {
        let id = self.id.as_deref()?;
        let mut parts = id.split('+');
        let name = parts.next().unwrap_or_default();
        let Some(processor) = Processor::by_name(name).filter(|_| version == Some(3) || is_version_3(id)) else {
            return Some(id.to_owned());
        };
        let on: Vec<_> = parts.map(|feature| feature.replace('-', "")).collect();
        let features = [("xnack", Feature::Xnack), ("sramecc", Feature::Sramecc)];
        let off =
            features.into_iter().filter(|(name, feature)| processor.has(*feature) && !on.iter().any(|on| on == name));
        let settings = on.iter().map(|name| format!(":{name}+")).chain(off.map(|(name, _)| format!(":{name}-")));
        Some(name.to_owned() + &settings.collect::<String>())
    }
}

fn is_version_3(id: &str) -> bool {
    id.contains('+') && !id.contains(':')
}

fn numbers<const N: usize>(cursor: &mut Cursor) -> Result<[u32; N]> {
    let mut numbers = [0; N];
    for (index, number) in numbers.iter_mut().enumerate() {
        if index > 0 {
            cursor.expect(",")?;
        }
        *number = cursor.peek_word().parse().map_err(|_| cursor.expected("a decimal number"))?;
        cursor.take_word();
    }
    Ok(numbers)
}

fn version_2_id(isa: [u32; 3]) -> Option<String> {
    let mut candidates = PROCESSORS.iter().flat_map(|processor| {
        let usual = Target::new(processor, Triple::of(Os::Hsa));
        let without_xnack = (Target { xnack: Setting::Off, ..usual.clone() }, ":xnack-");
        [(usual, "")].into_iter().chain(processor.has(Feature::Xnack).then_some(without_xnack))
    });
    let (target, settings) =
        candidates.find(|(target, _)| target.version_2_isa().map(|own| own.map(u32::from)) == Some(isa))?;
    Some(format!("{}{settings}", target.processor.name))
}

fn resolve(request: &TargetRequest) -> Result<(Target, Vec<wavelift_abi::Warning>), TargetError> {
    Target::resolve(&Module::default(), request)
}

/// What the first directives say that stand outside any condition or macro, and where the first of them is.
fn scan(lines: &[Line]) -> Result<(Stated, Position)> {
    let mut all = Stated::default();
    let mut first = None;
    let mut depth = 0usize;
    for line in lines.iter().filter(|line| line.text.trim_ascii_start().starts_with('.')) {
        let mut cursor = Cursor::new(line.clone());
        let position = cursor.position();
        match cursor.take_word().to_ascii_lowercase().as_str() {
            ".end" if depth == 0 => break,
            ".endif" | ".endm" | ".endmacro" => depth = depth.saturating_sub(1),
            name if name == ".macro" || name.starts_with(".if") => depth += 1,
            name if depth == 0
                && let Some(Stated { triple, id, version }) = Stated::read(name, &mut cursor)? =>
            {
                all = Stated { triple: all.triple.or(triple), id: all.id.or(id), version: all.version.or(version) };
                first.get_or_insert(position);
            }
            _ => {}
        }
    }
    Ok((all, first.unwrap_or_default()))
}

pub fn choose(lines: &[Line], request: &TargetRequest) -> Result<(Target, Vec<Warning>)> {
    let (stated, position) = scan(lines)?;
    let version = request.code_object_version.or(stated.version);
    let stated_id = stated.request_id(version);
    // A bare name leaves the settings to the text.
    let processor_of = |id: &str| Processor::by_name(id.split(':').next().unwrap_or_default());
    let adds_nothing = |own: &&str| {
        !own.contains(':')
            && stated_id
                .as_deref()
                .is_some_and(|id| processor_of(id).is_some_and(|stated| Some(stated) == processor_of(own)))
    };
    let combined = TargetRequest {
        processor: request.processor.filter(|own| !adds_nothing(own)).or(stated_id.as_deref()),
        triple: request.triple.or(stated.triple.as_deref()),
        code_object_version: version,
        ..*request
    };
    let (target, warnings) = resolve(&combined).map_err(|error| {
        let options_alone =
            resolve(&TargetRequest { processor: request.processor.or(Some(PROCESSORS[0].name)), ..*request });
        match error {
            TargetError::NoProcessor => {
                let message = "no processor is named; give one, or start the text with `.amdgcn_target`";
                Position::default().error_of(ErrorKind::Options, message)
            }
            _ if options_alone.is_err() => Position::default().error_of(ErrorKind::Options, error),
            _ => position.unsupported(error),
        }
    })?;
    Ok((target, warnings.iter().map(|warning| Position::default().warning(warning)).collect()))
}

/// Checks that a directive agrees with the target. Returns false if it is of another kind.
pub fn follow(Directive { name, position, cursor }: &mut Directive, target: &Target) -> Result<bool> {
    let written = cursor.rest().to_owned();
    let Some(stated) = Stated::read(name, cursor)? else { return Ok(false) };
    let version = target.version as u32;
    let is_hsa = target.os() == Os::Hsa;
    let mut agrees = !is_hsa || stated.version.is_none_or(|stated| stated == version);
    // Version 2 has names of its own for processors with XNACK.
    let is_own_name = target.version == CodeObjectVersion::V2 && written == format!("\"{target}\"");
    if let Some(id) = stated.request_id(Some(version)).filter(|_| !is_own_name) {
        let triple = stated.triple.as_deref();
        let request =
            TargetRequest { processor: Some(&id), triple, code_object_version: Some(version), ..<_>::default() };
        let (own, _) = resolve(&request).map_err(|error| position.unsupported(error))?;
        agrees &= own.processor == target.processor
            && (triple.is_none() || own.os() == target.os())
            && (!is_hsa || own.elf_flags() == target.elf_flags());
    }
    if !agrees {
        let version = if is_hsa { format!(", code object version {version}") } else { String::new() };
        return Err(position.error(format!("the text says {written}, but is assembled for {target}{version}")));
    }
    Ok(true)
}
