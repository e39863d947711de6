//! The header is the one that cbindgen makes from the source.

use std::path::Path;
use std::{env, fs};

#[test]
fn the_header_is_up_to_date() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap();
    let bindings = cbindgen::Builder::new().with_config(config).with_src(root.join("src/lib.rs")).generate().unwrap();
    let mut expected = Vec::new();
    bindings.write(&mut expected);
    let header = root.join("include/wavelift.h");
    if env::var_os("BLESS").is_some() {
        fs::write(&header, &expected).unwrap();
    }
    let found = fs::read_to_string(header).unwrap().replace("\r\n", "\n");
    assert!(found.as_bytes() == expected, "the header is stale; run `BLESS=1 cargo test -p wavelift-c`");
}
