//! Embedded folders are invisible to Cargo: without this, a new file in one would not trigger a build.

fn main() {
    for folder in ["migrations", "static", "locales"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
