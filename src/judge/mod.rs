//! Three contest formats, byte for byte.

mod ancestors;
mod peak;
mod reverse;
mod scanner;

pub use ancestors::*;
pub use peak::*;
pub use reverse::*;
