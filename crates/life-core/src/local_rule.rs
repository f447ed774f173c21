//! A rule as a function of a cell's neighbours, for programs that reason about rules instead of running them.
