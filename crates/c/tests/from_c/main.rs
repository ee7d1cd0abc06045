//! The library as a C program meets it: through the committed header and the shared library.

mod header;
mod panics;
mod programs;
mod same_hash;
