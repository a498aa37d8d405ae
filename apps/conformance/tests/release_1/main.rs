//! A program as a user of release 1 wrote it, from public items alone. It is frozen: if it stops compiling or
//! passing, mend the library.

mod backend;
mod board;
mod library;
mod traits;
