//! Works out the target from options and from what the module says. An option replaces its counterpart in the module,
//! and then the triple and the processor must agree.

use wavelift_ir::Module;
use wavelift_isa_defs::Processor;

use crate::sub_architecture::SubArchitecture;
use crate::{CodeObjectVersion, Mode, Os, Setting, Target, TargetError, Triple, Warning, WaveFeatures};

/// What the user asked for.
#[derive(Clone, Copy, Debug, Default)]
pub struct TargetRequest<'a> {
    /// A name, an alias, or a target id such as `gfx906:xnack-`.
    pub processor: Option<&'a str>,
    pub triple: Option<&'a str>,
    /// Such as `+xnack,-trap-handler`.
    pub features: &'a str,
    pub code_object_version: Option<u32>,
    pub mode: Mode,
}

/// The features that can be switched. Those that only say what a processor can do follow from its name.
const SWITCHES: [Switch; 6] = [
    Switch { name: "xnack", field: SwitchField::Setting(|target| &mut target.xnack) },
    Switch { name: "sramecc", field: SwitchField::Setting(|target| &mut target.sramecc) },
    Switch { name: "trap-handler", field: SwitchField::Flag(|target| &mut target.trap_handler) },
    Switch { name: "flat-for-global", field: SwitchField::Flag(|target| &mut target.flat_for_global) },
    Switch { name: "unaligned-access-mode", field: SwitchField::Flag(|target| &mut target.unaligned_access_mode) },
    Switch { name: "amdgpu-debugger-reserve-regs", field: SwitchField::Flag(|target| &mut target.debugger_vgprs) },
];

#[derive(Clone, Copy)]
struct Switch {
    name: &'static str,
    field: SwitchField,
}

/// Where a [`Target`] keeps the state of a feature.
#[derive(Clone, Copy)]
enum SwitchField {
    Setting(fn(&mut Target) -> &mut Setting),
    Flag(fn(&mut Target) -> &mut bool),
}

impl Switch {
    /// Returns false if the processor lacks the feature.
    fn turn(self, target: &mut Target, on: bool) -> bool {
        match self.field {
            SwitchField::Setting(setting) if *setting(target) == Setting::Unsupported => return false,
            SwitchField::Setting(setting) => *setting(target) = if on { Setting::On } else { Setting::Off },
            SwitchField::Flag(flag) => *flag(target) = on,
        }
        true
    }
}

fn switch_named(name: &str) -> Option<usize> {
    // Code object version 3 spells it so.
    let name = if name == "sram-ecc" { "sramecc" } else { name };
    SWITCHES.iter().position(|switch| switch.name == name)
}

/// Each feature of a list, and whether it is turned on.
pub(crate) fn features(list: &str) -> impl Iterator<Item = (&str, bool)> {
    let named = list.split(',').map(str::trim).filter(|feature| !feature.is_empty());
    named.map(|feature| (feature.strip_prefix(['+', '-']).unwrap_or(feature), !feature.starts_with('-')))
}

impl Target {
    pub fn resolve(module: &Module, request: &TargetRequest) -> Result<(Target, Vec<Warning>), TargetError> {
        let triple_text = request.triple.or(module.triple.as_deref().filter(|triple| !triple.is_empty()));
        let triple = triple_text.map_or_else(|| Ok(Triple::of(Os::Hsa)), str::parse)?;
        let sub_architecture = SubArchitecture::of(triple_text.unwrap_or_default())?;
        let mut id = target_id(module, request, sub_architecture.as_ref())?.split(':');
        let name = id.next().unwrap_or_default();
        let processor = Processor::by_name(name).ok_or_else(|| TargetError::UnknownProcessor(name.to_owned()))?;
        if let Some(sub_architecture) = sub_architecture {
            sub_architecture.check_member(processor)?;
        }

        let mut target = Target { mode: request.mode, ..Target::new(processor, triple) };
        let flag = module.code_object_version.map(|flag| if flag % 100 == 0 { flag / 100 } else { flag });
        if let Some(number) = request.code_object_version.or(flag) {
            target.version = CodeObjectVersion::from_number(number.into()).ok_or(TargetError::Version(number))?;
        }
        target.apply_module_features(module)?;
        target.apply_target_id(id)?;
        let mut warnings = target.apply_features(request.features)?;
        warnings.extend(target.triple.unknown_os().map(|name| Warning::UnknownOs(name.to_owned())));

        if processor.generic_version.is_some() && target.version < CodeObjectVersion::V6 {
            return Err(TargetError::GenericNeedsVersion6(processor.name));
        }
        if target.os() == Os::Hsa && target.version == CodeObjectVersion::V2 && target.version_2_isa().is_none() {
            // XNACK is named in the message only if its other setting would do.
            let is_on = target.xnack.may_be_on();
            let flipped = Target { xnack: if is_on { Setting::Off } else { Setting::On }, ..target };
            let with = match flipped.version_2_isa() {
                None => "",
                Some(_) if is_on => " with XNACK",
                Some(_) => " without XNACK",
            };
            return Err(TargetError::NotInVersion2 { processor: processor.name, with });
        }
        Ok((target, warnings))
    }

    fn check_wave_size(&self, list: &str) -> Result<(), TargetError> {
        let is_missing =
            |feature: &&str| WaveFeatures::of(feature).wave_size.is_some_and(|size| !size.exists_on(self.processor));
        list.split(',').find(is_missing).map_or(Ok(()), |feature| Err(TargetError::Feature(feature.trim().to_owned())))
    }

    fn apply_module_features(&mut self, module: &Module) -> Result<(), TargetError> {
        let mut chosen = [None; SWITCHES.len()];
        for (_, function) in module.entry_points() {
            let list = function.attribute("target-features").unwrap_or_default();
            self.check_wave_size(list)?;
            for (name, on) in features(list) {
                let Some(index) = switch_named(name) else { continue };
                if chosen[index].replace(on) == Some(!on) {
                    return Err(TargetError::MixedFeature(SWITCHES[index].name));
                }
                SWITCHES[index].turn(self, on);
            }
        }
        // After LLVM 22 these two are module flags.
        for (name, flag) in [("xnack", module.xnack), ("sramecc", module.sramecc)] {
            let Some((index, on)) = switch_named(name).zip(flag) else { continue };
            if chosen[index] == Some(!on) {
                return Err(TargetError::AgainstModuleFlag(name));
            }
            SWITCHES[index].turn(self, on);
        }
        Ok(())
    }

    fn apply_target_id<'a>(&mut self, parts: impl Iterator<Item = &'a str>) -> Result<(), TargetError> {
        let mut seen = Vec::new();
        for part in parts {
            let processor = self.processor.name;
            let misplaced = || TargetError::TargetId { processor, part: part.to_owned() };
            let switch = SWITCHES[part.strip_suffix(['+', '-']).and_then(switch_named).ok_or_else(misplaced)?];
            if seen.contains(&switch.name) {
                return Err(TargetError::RepeatedInTargetId(switch.name));
            }
            seen.push(switch.name);
            let is_setting = matches!(switch.field, SwitchField::Setting(_));
            if !is_setting || !switch.turn(self, part.ends_with('+')) {
                return Err(misplaced());
            }
        }
        Ok(())
    }

    fn apply_features(&mut self, list: &str) -> Result<Vec<Warning>, TargetError> {
        let mut warnings = Vec::new();
        self.check_wave_size(list)?;
        self.wave_options = WaveFeatures::of(list);
        *self = self.with_wave_features(WaveFeatures::default());
        for (name, on) in features(list) {
            if let Some(index) = switch_named(name) {
                let switch = SWITCHES[index];
                let is_supported = switch.turn(self, on);
                if on && !is_supported {
                    warnings.push(Warning::UnsupportedFeature { feature: switch.name, processor: self.processor.name });
                }
            } else if !WaveFeatures::has_name(name) {
                warnings.push(Warning::UnknownFeature(format!("{}{name}", if on { '+' } else { '-' })));
            }
        }
        Ok(warnings)
    }
}

/// The processor with its settings: from the option, else from the functions, else from a triple.
fn target_id<'a>(
    module: &'a Module,
    request: &TargetRequest<'a>,
    sub_architecture: Option<&SubArchitecture>,
) -> Result<&'a str, TargetError> {
    if let Some(id) = request.processor {
        return Ok(id);
    }
    if let Some(id) = module_processor(module)? {
        return Ok(id);
    }
    let processor = match sub_architecture {
        Some(sub_architecture) => sub_architecture.default_member()?,
        // The option may have replaced the module's triple only to change the OS.
        None => {
            let of_module = SubArchitecture::of(module.triple.as_deref().unwrap_or_default())?;
            of_module.ok_or(TargetError::NoProcessor)?.default_member()?
        }
    };
    Ok(processor.name)
}

/// The `target-cpu` of the entry functions, or of any function if they name none.
fn module_processor(module: &Module) -> Result<Option<&str>, TargetError> {
    let mut named = module.entry_points().filter_map(|(_, function)| function.attribute("target-cpu"));
    let first = named.next().or_else(|| module.functions.values().find_map(|f| f.attribute("target-cpu")));
    let Some(first) = first else { return Ok(None) };
    match named.find(|name| Processor::by_name(name) != Processor::by_name(first)) {
        Some(other) => Err(TargetError::MixedProcessors(first.to_owned(), other.to_owned())),
        None => Ok(Some(first)),
    }
}
