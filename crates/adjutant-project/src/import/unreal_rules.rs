//! Checks for what would make Unreal ignore a file of tags, or refuse a tag in it.

use std::path::{Path, PathBuf};

use adjutant_core::model::TagDeclaration;

use super::report::quoted;
use super::tag_ini::{section_name, values_of};
use super::{FileError, ImportError, read_text};

pub const MAIN_FILE: &str = "DefaultGameplayTags.ini";
const ENGINE_FILE: &str = "DefaultEngine.ini";
/// Unreal's default for `InvalidTagCharacters`.
const INVALID_CHARACTERS: &str = "\"',";

/// Fails if Unreal would not take `tags` from `file`, which holds `text` so far.
pub fn validate(file: &Path, text: &str, tags: &[TagDeclaration]) -> Result<(), ImportError> {
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    // The settings of a file in `Config/Tags` are in the main file.
    let main =
        tags_folder(file).map(|folder| folder.with_file_name(MAIN_FILE)).filter(|it| it.is_file());
    let main = main.map(|path| read_text(&path).map(|text| (path, text)));
    let (config_file, config) =
        main.and_then(Result::ok).unwrap_or((file.to_owned(), text.to_owned()));
    let sections = Vec::from_iter(text.lines().filter_map(section_name).map(str::to_lowercase));
    let has_section = |end: &str| sections.iter().any(|section| section.ends_with(end));
    let fix = "Export to DefaultGameplayTags.ini, or to a new file in Config/Tags";

    let mut restricted = values_of(&config, "RestrictedConfigFiles");
    if has_section(".restrictedgameplaytagslist")
        || restricted.any(|(_, it)| it.to_lowercase().contains(&format!("\"{name}\"")))
    {
        let message = "this is a restricted list, from which Unreal reads no ordinary tags";
        return Err(FileError::new(message, fix).in_file(file));
    }
    if has_section("usertags") && values_of(text, "GameplayTags").next().is_some() {
        let message = "this file has the old [UserTags] list, so Unreal reads nothing else in it";
        return Err(FileError::new(message, fix).in_file(file));
    }
    let is_in_config = std::path::absolute(file)
        .is_ok_and(|it| it.parent().is_some_and(|it| is_named(it, "Config")));
    if name.eq_ignore_ascii_case(ENGINE_FILE)
        || (is_in_config && !name.eq_ignore_ascii_case(MAIN_FILE))
    {
        let message = "Unreal reads no GameplayTagList from this file";
        return Err(FileError::new(message, fix).in_file(file));
    }
    if let Some((line, value)) = values_of(&config, "ImportTagsFromConfig").last()
        && ["false", "no", "off", "0"].contains(&value.to_lowercase().as_str())
    {
        let message =
            format!("ImportTagsFromConfig={value} has Unreal ignore the tags in config files");
        let error = FileError::new(message, "Set it to True, and export again");
        return Err(error.at_line(line).in_file(&config_file));
    }
    let invalid = values_of(&config, "InvalidTagCharacters").last();
    let invalid = invalid.map_or(INVALID_CHARACTERS.to_owned(), |(_, characters)| characters);
    let refused =
        tags.iter().map(|tag| &tag.name.0).filter(|it| it.contains(|c| invalid.contains(c)));
    let refused = Vec::from_iter(refused);
    if refused.is_empty() {
        return Ok(());
    }
    let names = quoted(&refused);
    let message = format!(
        "Unreal does not allow the characters {invalid} in a tag, so it would refuse {names}"
    );
    Err(FileError::new(message, "Rename each, and export again").in_file(file))
}

/// Returns the `Config/Tags` folder that contains the file, at any depth.
pub fn tags_folder(file: &Path) -> Option<PathBuf> {
    let file = std::path::absolute(file).ok()?;
    let is_it =
        |it: &&Path| is_named(it, "Tags") && it.parent().is_some_and(|it| is_named(it, "Config"));
    file.ancestors().skip(1).find(is_it).map(Path::to_owned)
}

fn is_named(folder: &Path, name: &str) -> bool {
    folder.file_name().is_some_and(|it| it.eq_ignore_ascii_case(name))
}
