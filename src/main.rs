use std::io::{self, Write};
use std::process::ExitCode;

fn main() {
    let has_failed = potluck::run() != ExitCode::SUCCESS;
    let _ = io::stdout().flush();
    // The usual exit would free OpenSSL under the threads that are still connecting to MySQL, and crash.
    signal_hook::low_level::exit(has_failed.into())
}
