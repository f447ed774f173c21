//! Searches for oscillators, spaceships and parents in cellular automata.
