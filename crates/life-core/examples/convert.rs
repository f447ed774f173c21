//! Reads patterns in any format from standard input, and writes them in the format named by the first argument.
//!
//! `echo 'bo$2bo$3o!' | cargo run -p life-core --example convert -- life106`

use std::env;
use std::error::Error;
use std::io::{self, BufWriter, Write};

use life_core::format::{Format, ReadOptions, Reader, Writer};

fn main() -> Result<(), Box<dyn Error>> {
    let format = match env::args_os().nth(1).unwrap_or_default().to_str() {
        Some("rle") => Format::Rle,
        Some("cells") => Format::Plaintext,
        Some("life106") => Format::Life106,
        Some("mc") => Format::Macrocell,
        _ => return Err("usage: convert rle|cells|life106|mc < FILE".into()),
    };

    let mut writer = Writer::new(format);
    let mut output = BufWriter::new(io::stdout().lock());
    for pattern in Reader::new(io::stdin().lock(), ReadOptions::default())? {
        let pattern = pattern?;
        for part in format.losses(&pattern) {
            eprintln!("warning: this format does not store the {part}");
        }
        writer.write(&pattern, &mut output)?;
    }
    Ok(output.flush()?)
}
