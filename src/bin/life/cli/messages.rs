//! Messages, which go to standard error.

use std::io::{self, Write};

use crate::text::printable;

pub fn print_message(message: &str) {
    // There is nowhere left to report a failure to write this.
    let _ = writeln!(io::stderr(), "life: {}", printable(message));
}
