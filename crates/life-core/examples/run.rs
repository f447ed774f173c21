//! Runs the R-pentomino for 30 generations and prints the result.
//!
//! `cargo run -p life-core --example run`

use std::error::Error;
use std::io;

use life_core::format::{Format, Writer};
use life_core::{Pattern, UniverseBuilder};

fn main() -> Result<(), Box<dyn Error>> {
    let mut r_pentomino: Pattern = "b2o$2o$bo!".parse()?;
    r_pentomino.set_name("R-pentomino");

    let mut universe = UniverseBuilder::default().start(r_pentomino)?;
    universe.step(30)?;

    let result = universe.pattern()?;
    println!("generation {}, population {}", result.generation(), result.population());
    Writer::new(Format::Plaintext).write(&result, io::stdout().lock())?;
    Ok(())
}
