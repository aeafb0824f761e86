//! What cargo must know beyond the sources.

fn main() {
    // The binary embeds this folder, and `include_dir` does not tell cargo about new files.
    println!("cargo::rerun-if-changed=projects");

    // Checking recurses as deep as a tree is. Windows gives the main thread 1 MiB, and others 8.
    const STACK_BYTES: usize = 8 << 20;
    let target = |key: &str| std::env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    match (target("OS").as_str(), target("ENV").as_str()) {
        ("windows", "msvc") => println!("cargo::rustc-link-arg-bins=/STACK:{STACK_BYTES}"),
        ("windows", _) => println!("cargo::rustc-link-arg-bins=-Wl,--stack,{STACK_BYTES}"),
        _ => {}
    }
}
