//! Three contest formats, byte for byte.

mod ancestors;
mod kaggle;
mod peak;
mod reverse;
mod scanner;

pub use ancestors::ancestors;
pub use peak::peak;
pub use reverse::reverse;
