//! The binary embeds these folders, and `include_dir` does not tell cargo about new files.

fn main() {
    println!("cargo::rerun-if-changed=icons");
    println!("cargo::rerun-if-changed=projects");
}
