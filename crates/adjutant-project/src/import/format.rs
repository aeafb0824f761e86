//! Detecting the format of a file to import.

use std::path::Path;

use super::{FileError, tag_table};

/// The extensions for a file dialog's filter. A spreadsheet saves "Unicode text" as `.txt`.
pub const EXTENSIONS: [&str; 9] = ["ini", "csv", "tsv", "txt", "tmx", "tmj", "json", "ldtk", "map"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    TagIni,
    /// A table of tags or of numbers.
    Csv,
    Tiled,
    Ldtk,
    MovingAi,
}

/// Whether the extension is one that can be imported, or a related one that gets advice.
pub fn is_meant_for_import(file: &Path) -> bool {
    !matches!(Format::from_file_name(file), Ok(None))
}

impl Format {
    pub fn from_file_name(file: &Path) -> Result<Option<Self>, FileError> {
        let extension = file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let (what, fix) = match extension.as_str() {
            "ini" => return Ok(Some(Self::TagIni)),
            "csv" | "tsv" => return Ok(Some(Self::Csv)),
            "tmx" | "tmj" | "json" => return Ok(Some(Self::Tiled)),
            "ldtk" => return Ok(Some(Self::Ldtk)),
            "ldtkl" => ("one level of an LDtk project", "Import the project's .ldtk file"),
            "map" => return Ok(Some(Self::MovingAi)),
            "tsx" | "tsj" => ("a Tiled tileset", "Import the map that uses it"),
            "tx" | "tj" => ("a Tiled template", "Import the map that uses it"),
            "xlsx" | "xls" | "ods" => ("a workbook", "Save the sheet as CSV in UTF-8"),
            "uasset" => ("a binary Unreal asset", "In Unreal, export the tag table as CSV"),
            "scen" => ("a list of Moving AI paths", "Import the .map file beside it"),
            _ => return Ok(None),
        };
        Err(FileError::new(format!("this is {what}, which cannot be imported"), fix))
    }

    pub fn from_content(text: &str) -> Result<Self, FileError> {
        let text = text.trim_start();
        if text.starts_with(['<', '{']) {
            Ok(Self::Tiled)
        } else if text.starts_with("type ") {
            Ok(Self::MovingAi)
        } else if text.contains("[/Script/GameplayTags.") {
            Ok(Self::TagIni)
        } else if tag_table::has_headings(text) {
            Ok(Self::Csv)
        } else {
            Err(FileError::new(
                "this kind of file cannot be imported",
                "Use Unreal gameplay tags (.ini or .csv), a table of numbers (.csv), a Tiled map (.tmx or .tmj), an LDtk project (.ldtk) or a Moving AI map (.map)",
            ))
        }
    }
}
