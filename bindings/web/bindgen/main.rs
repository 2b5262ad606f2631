//! `bindgen MODULE FOLDER` writes the module's JavaScript glue, its types and its final form into the folder.
//!
//! It stands in for the `wasm-bindgen` command, which would have to be installed at the very version of the crate.

use std::error::Error;
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [module, folder] = &arguments[..] else { return Err("usage: bindgen MODULE FOLDER".into()) };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name("native").web(true)?.typescript(true).omit_default_module_path(true);
    bindgen.remove_name_section(true);
    Ok(bindgen.generate(folder)?)
}
