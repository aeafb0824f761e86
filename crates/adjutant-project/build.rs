//! Tells cargo about the embedded icons, since `include_dir` does not report new files.

fn main() {
    println!("cargo::rerun-if-changed=icons");
}
