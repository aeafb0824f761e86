//! Writes the generated files of the bindings: `cargo run -p adjutant-generator`.
//!
//! One reading of `crates/adjutant-c/src/api` gives every language the same calls and comments.

mod c;
mod csharp;
mod javascript;
mod model;

use std::error::Error;
use std::path::{Path, PathBuf};

use model::Api;

const NOTICE: &str = "Generated from crates/adjutant-c by `cargo run -p adjutant-generator`.";

fn files() -> Result<Vec<(PathBuf, String)>, Box<dyn Error>> {
    let bindings = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let api = Api::read(&bindings.join("../crates/adjutant-c/src/api"))?;
    let files = [
        ("c/include/adjutant.h", c::header(&api)),
        ("c/include/adjutant.hpp", c::cpp_header(&api)),
        ("csharp/Runtime/Types.g.cs", csharp::types(&api)),
        ("csharp/Runtime/Native.g.cs", csharp::native(&api)),
        ("csharp/Runtime/World.g.cs", csharp::methods(&api)),
        ("js/src/schema.js", javascript::schema(&api)),
        ("js/src/types.d.ts", javascript::types(&api)),
    ];
    Ok(files.map(|(path, text)| (bindings.join(path), format!("// {NOTICE}\n{text}"))).into())
}

fn main() -> Result<(), Box<dyn Error>> {
    Ok(files()?.into_iter().try_for_each(|(path, text)| std::fs::write(path, text))?)
}

#[test]
fn the_generated_files_are_up_to_date() {
    for (path, text) in files().unwrap() {
        let found = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        assert!(
            found == text,
            "{} is stale; run `cargo run -p adjutant-generator`",
            path.display()
        );
    }
}
