//! Writes a WebAssembly module and its JavaScript bindings to a folder: `bindings MODULE FOLDER`.
//!
//! This does the work of the `wasm-bindgen` program, which must have exactly the version of the crate. As a
//! dependency it always has, and nobody has to install it.

use std::env;
use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let [module, folder] = &Vec::from_iter(env::args_os().skip(1))[..] else {
        return Err("usage: bindings MODULE FOLDER".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).web(true)?.omit_default_module_path(false).remove_name_section(true);
    Ok(bindgen.generate(folder)?)
}
