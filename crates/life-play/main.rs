//! `life-play`.

fn main() {}
