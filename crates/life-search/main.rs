//! `life-search`.

fn main() {}
