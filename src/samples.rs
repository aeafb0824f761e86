//! The sample projects that are embedded in the binary.

use adjutant_project::icons::IconFile;
use adjutant_project::{Project, source_of};
use include_dir::{Dir, include_dir};

static PROJECTS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/projects");

/// The sample that the editor shows on its first start.
pub const FIRST_SAMPLE: &str = "outpost";
/// The sample that a new project starts from.
pub const STARTER: &str = "starter";

pub fn names() -> impl Iterator<Item = &'static str> {
    PROJECTS.dirs().filter_map(|dir| dir.path().to_str())
}

/// Returns a copy of a sample, or an empty project for a name that is not among [`names`].
pub fn load(name: &str) -> Project {
    let mut project = Project::default();
    let Some(root) = PROJECTS.get_dir(name) else { return project };
    let mut folders = vec![root];
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        for file in folder.files() {
            let parts = file.path().iter().skip(1).map(|part| part.to_string_lossy());
            let path = Vec::from_iter(parts).join("/");
            if let Some((source, text)) = source_of(&path).zip(file.contents_utf8()) {
                project.read_at(&source, &path, text);
            }
        }
    }
    for path in project.icon_paths() {
        if let Some(file) = PROJECTS.get_file(format!("{name}/{path}")) {
            project.icon_files.insert(path, IconFile::new(file.contents().to_vec()));
        }
    }
    project
}

/// Returns the starter project under the given name.
pub fn new_project(name: &str) -> Project {
    let mut project = load(STARTER);
    name.clone_into(&mut std::sync::Arc::make_mut(&mut project.settings).name);
    project
}
