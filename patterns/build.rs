//! Lists the `.rle` files of this folder, so that adding a pattern is adding a file.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=.");
    let mut names = Vec::new();
    for entry in fs::read_dir(".")? {
        names
            .extend(entry?.file_name().to_str().and_then(|file| file.strip_suffix(".rle")).map(String::from));
    }
    names.sort();

    let mut list = String::new();
    for name in names {
        writeln!(list, r#"("{name}", include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/{name}.rle"))),"#)?;
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("patterns.rs"), format!("&[{list}]"))?)
}
