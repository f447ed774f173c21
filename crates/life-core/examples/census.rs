//! Runs 200 random 16x16 soups until they settle, and prints the ten most common objects in their ash.
//!
//! `cargo run -p life-core --example census`

use std::error::Error;

use life_core::tally::{GameRecord, Tally};
use life_core::{Classifier, Rule, Size, SoupGenerator, SoupSpec, Symmetry, common_name};

const SOUPS: u128 = 200;
const DENSITY: f64 = 0.5;
const SEED: u64 = 42;

fn main() -> Result<(), Box<dyn Error>> {
    let size = Size::new(16, 16).ok_or("invalid soup size")?;
    let spec = SoupSpec::random(size, Symmetry::default(), DENSITY, SEED)?;
    let generator = SoupGenerator::new(Rule::default(), spec)?;

    // One classifier serves every soup, because it caches the objects that it has seen.
    let mut classifier = Classifier::default();
    let mut tally = Tally::default();
    for number in 0..SOUPS {
        let soup = generator.soup(number)?;
        let ending = classifier.classify(&soup);
        let objects: Vec<_> =
            ending.objects.iter().map(|(apgcode, count)| (apgcode.as_str(), *count)).collect();

        let mut game = GameRecord::new(ending.end);
        game.name = soup.name();
        game.steps = ending.steps();
        game.objects = &objects;
        tally.add(game)?;
    }

    println!("{} soups", tally.games());
    for (apgcode, count) in tally.objects().into_iter().take(10) {
        println!("{:>6}  {apgcode:<16}{}", count.number, common_name(apgcode).unwrap_or(""));
    }
    Ok(())
}
