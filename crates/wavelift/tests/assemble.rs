//! Assembly through the library.

use wavelift::{ErrorKind, Format, Options, Source, assemble, compile, compile_linked};

const MODULE: &str = "
@lds = addrspace(3) global [4096 x i32] poison
define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %n) {
  store volatile i32 %n, ptr addrspace(3) @lds
  store i32 %n, ptr addrspace(1) %out
  ret void
}";

fn options(format: Format) -> Options {
    let mut options = Options::default();
    options.processor = Some("gfx90a".to_owned());
    options.format = format;
    options
}

#[test]
fn the_compilers_assembly_gives_the_same_kernels() {
    let compiled = compile(MODULE, &options(Format::Assembly)).unwrap();
    assert_eq!(compiled.kernels.len(), 1);
    // `compile` knows assembly, and the text names its processor.
    assert_eq!(compile(&compiled.bytes, &Options::default()).unwrap().kernels, compiled.kernels);
    for format in [Format::Assembly, Format::Object, Format::CodeObject] {
        assert_eq!(assemble(&compiled.bytes, &options(format)).unwrap().kernels, compiled.kernels);
    }
}

#[test]
fn what_makes_no_sense_for_assembly_is_refused() {
    assert_eq!(assemble("s_endpgm", &Options::default()).unwrap_err().kind, ErrorKind::Options);
    let mut stopping = options(Format::Assembly);
    stopping.stop_after = Some("select".to_owned());
    assert_eq!(assemble("s_endpgm", &stopping).unwrap_err().kind, ErrorKind::Options);

    let sources = [Source::new("k.ll", MODULE), Source::new("f.s", "f: s_endpgm")];
    let error = compile_linked(&sources, &options(Format::Object)).unwrap_err();
    assert_eq!(error.to_string(), "f.s: assembly cannot be linked here; make an object of it, and use a linker");
}
