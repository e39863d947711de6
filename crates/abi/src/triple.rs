//! Target triples, in the spellings that llc takes.

use std::fmt;
use std::str::FromStr;

use target_lexicon::{Architecture, OperatingSystem, Vendor};

use crate::TargetError;

/// The runtime that starts the code, which decides the calling convention and the object's notes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Os {
    Hsa,
    Mesa,
    Pal,
    /// No OS, or one that has no GPU conventions of its own.
    None,
}

impl Os {
    const ALL: [Os; 4] = [Os::Hsa, Os::Mesa, Os::Pal, Os::None];

    /// target-lexicon knows neither Mesa nor PAL.
    fn named(name: &str) -> Option<Os> {
        match (name, name.parse()) {
            ("mesa3d", _) => Some(Os::Mesa),
            ("amdpal", _) => Some(Os::Pal),
            (_, Ok(OperatingSystem::AmdHsa)) => Some(Os::Hsa),
            _ => None,
        }
    }

    /// The `EI_OSABI` byte of an ELF header.
    pub fn elf_abi(self) -> u8 {
        match self {
            Os::Hsa => 64,
            Os::Pal => 65,
            Os::Mesa => 66,
            Os::None => 0,
        }
    }

    pub(crate) fn from_elf_abi(byte: u8) -> Option<Os> {
        Self::ALL.into_iter().find(|os| os.elf_abi() == byte)
    }
}

/// An `amdgcn` or `amdgpu` triple. It prints as LLVM 22 has it in a target id: as `amdgcn`, with all four components.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Triple {
    pub os: Os,
    /// These three are kept as written, since assemblers compare the text.
    vendor: String,
    os_name: String,
    environment: String,
}

impl Triple {
    /// The usual triple of an OS.
    pub fn of(os: Os) -> Triple {
        let (vendor, name) = match os {
            Os::Hsa => (Vendor::Amd.as_str(), "amdhsa"),
            Os::Mesa => ("mesa", "mesa3d"),
            Os::Pal => (Vendor::Amd.as_str(), "amdpal"),
            Os::None => (Vendor::Unknown.as_str(), "unknown"),
        };
        Triple { os, vendor: vendor.to_owned(), os_name: name.to_owned(), environment: String::new() }
    }

    /// The OS as written, if no system has that name. It is then likely a typing mistake.
    pub(crate) fn unknown_os(&self) -> Option<&str> {
        let name = self.os_name.as_str();
        (self.os == Os::None && !name.is_empty() && name.parse::<OperatingSystem>().is_err()).then_some(name)
    }

    pub(crate) fn is_opencl(&self) -> bool {
        self.environment == "opencl"
    }
}

impl FromStr for Triple {
    type Err = TargetError;

    fn from_str(text: &str) -> Result<Triple, TargetError> {
        let mut parts: Vec<&str> = text.split('-').collect();
        let well_formed = parts.len() <= 4 && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
        let architecture = parts.remove(0);
        let is_amdgpu = architecture.starts_with("amdgpu");
        if !well_formed || !(is_amdgpu || architecture.parse() == Ok(Architecture::AmdGcn)) {
            return Err(TargetError::Triple(text.to_owned()));
        }
        // The newer spelling fills in the environment, which the older leaves empty.
        if is_amdgpu && parts.get(2) == Some(&"unknown") {
            parts.pop();
        }
        if parts.len() < 3 && parts.first().is_some_and(|first| Os::named(first).is_some()) {
            parts.insert(0, "");
        }
        let component = |index: usize| match parts.get(index) {
            Some(&"") => "unknown".to_owned(),
            part => part.copied().unwrap_or_default().to_owned(),
        };
        let os_name = component(1);
        let os = Os::named(&os_name).unwrap_or(Os::None);
        Ok(Triple { os, vendor: component(0), os_name, environment: component(2) })
    }
}

impl fmt::Display for Triple {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Triple { vendor, os_name, environment, .. } = self;
        write!(f, "{}-{vendor}-{os_name}-{environment}", Architecture::AmdGcn)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_are_completed_as_llc_completes_them() {
        for (text, os, printed) in [
            ("amdgcn", Os::None, "amdgcn---"),
            ("amdgcn--", Os::None, "amdgcn-unknown-unknown-"),
            ("amdgcn-amdhsa", Os::Hsa, "amdgcn-unknown-amdhsa-"),
            ("amdgcn-amd-amdhsa-opencl", Os::Hsa, "amdgcn-amd-amdhsa-opencl"),
            ("amdgcn-mesa-mesa3d", Os::Mesa, "amdgcn-mesa-mesa3d-"),
            ("amdgcn--amdpal", Os::Pal, "amdgcn-unknown-amdpal-"),
            ("amdgpu-amd-amdhsa", Os::Hsa, "amdgcn-amd-amdhsa-"),
            ("amdgpu9.42-amd-amdhsa-unknown", Os::Hsa, "amdgcn-amd-amdhsa-"),
            ("amdgpu9--amdpal", Os::Pal, "amdgcn-unknown-amdpal-"),
            ("amdgcn-unknown-linux-gnu", Os::None, "amdgcn-unknown-linux-gnu"),
        ] {
            let triple: Triple = text.parse().unwrap();
            assert_eq!((triple.os, triple.to_string().as_str()), (os, printed));
        }
    }

    #[test]
    fn other_architectures_and_stray_text_are_refused() {
        for text in ["", "r600--", "x86_64-unknown-linux-gnu", "amdgcn-\"-amdhsa", "amdgcn-a-b-c-d"] {
            assert!(text.parse::<Triple>().is_err(), "{text}");
        }
    }
}
