//! Importing from other tools: Unreal's gameplay tags, tables of numbers, Tiled maps, LDtk projects and Moving AI maps.
//!
//! An import returns a new project and leaves the old one as it is, so a failure changes nothing.

mod actors;
mod csv_rows;
mod format;
mod ldtk;
mod maps;
mod moving_ai;
mod number_table;
mod report;
mod tag_export;
mod tag_ini;
mod tag_rows;
mod tag_table;
mod tags;
mod tiled;
mod unreal_rules;
mod wall_words;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub use format::{EXTENSIONS, is_meant_for_import};
pub use report::{Report, excerpt};
pub use tag_export::export_tags;

use adjutant_core::model::{AssetRef, Map, Problem, Source, capitalized, limits};

use super::ron_text::{self, mistakes};
use super::sheet::Subject;
use super::{Project, check, disk};
use format::Format;

/// The designer's choices for importing a map.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub walls: Walls,
    /// The id to use in place of the file's stem. The levels of an LDtk project get it as a prefix.
    pub id: Option<String>,
    /// Whether an existing map, or a scenario's actors, with the same id may be replaced.
    pub may_replace: bool,
}

/// Where the walls of a Tiled map or an LDtk project come from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Walls {
    /// Whatever the map marks as walls. If that is unclear, the import fails with the choices.
    #[default]
    AsMarked,
    /// Everything on these layers, and the marked tiles and shapes on any other.
    Layers(Vec<String>),
    /// The map is all ground.
    Nowhere,
}

/// A layer that could hold the walls.
#[derive(Clone, Debug)]
pub struct WallChoice {
    pub layer: String,
    pub preview: Option<Preview>,
}

/// A small picture of a map's walls. All previews of one map have the same size.
#[derive(Clone, Debug)]
pub struct Preview {
    pub size: [usize; 2],
    /// The cells in row-major order.
    pub walls: Vec<bool>,
}

impl Preview {
    const MAX_SIDE: usize = 128;

    fn of(tiles: &[bool], (width, height): (usize, usize)) -> Self {
        let step = width.max(height).div_ceil(Self::MAX_SIDE);
        let size = [width.div_ceil(step), height.div_ceil(step)];
        let mut walls = vec![false; size[0] * size[1]];
        for (at, _) in tiles.iter().enumerate().filter(|(_, is_wall)| **is_wall) {
            walls[at / width / step * size[0] + at % width / step] = true;
        }
        Self { size, walls }
    }
}

/// What a file held.
#[derive(Clone, Debug, PartialEq)]
pub enum ImportedContent {
    /// Tags or a map, and the file of the project that shows them.
    File(Source),
    Numbers(Subject),
}

pub struct Imported {
    pub project: Project,
    /// The project that it was imported into.
    pub base: Project,
    pub report: Report,
    pub content: ImportedContent,
    /// The problems that the import added to the project.
    pub problems: Vec<Problem>,
}

/// Why nothing was imported.
#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    #[error("{}{}: {}. {}", .0.display(), .1.place(), .1.message, .1.fix)]
    InvalidFile(PathBuf, FileError),
    #[error("{why}. Its layers are {}", report::quoted(&Vec::from_iter(.choices.iter().map(|it| &it.layer))))]
    AmbiguousWalls { why: String, choices: Vec<WallChoice> },
    #[error("\"{id}\" cannot be the map's id: {why}")]
    InvalidId { id: String, why: &'static str },
    #[error("the project has {} already, which the import would change", report::listed(.assets))]
    IdTaken { id: String, assets: Vec<AssetRef> },
}

/// What is wrong in a file, and what to do about it.
#[derive(Debug)]
pub struct FileError {
    line: Option<usize>,
    message: String,
    fix: String,
}

impl FileError {
    fn new(message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { line: None, message: message.into(), fix: fix.into() }
    }

    fn at_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    fn in_file(self, file: &Path) -> ImportError {
        ImportError::InvalidFile(file.to_owned(), self)
    }

    fn place(&self) -> String {
        self.line.map_or_else(String::new, |line| format!(", line {line}"))
    }
}

/// Returns a copy of `project` with the tags, the numbers or the map of `file`.
pub fn import(project: &Project, file: &Path, options: &Options) -> Result<Imported, ImportError> {
    let in_file = |error: FileError| error.in_file(file);
    let by_name = Format::from_file_name(file).map_err(in_file)?;
    let text = read_text(file).map_err(in_file)?;
    let may_be_table = matches!(by_name, None | Some(Format::Csv));
    let numbers = may_be_table.then(|| number_table::Headings::find(project, &text)).flatten();
    let numbers = numbers.filter(|it| it.has_known_columns() || !tag_table::has_headings(&text));
    let by_name = by_name.or(numbers.as_ref().map(|_| Format::Csv));
    let format = by_name.map_or_else(|| Format::from_content(&text), Ok).map_err(in_file)?;
    let format =
        if format == Format::Tiled && ldtk::is_meant(&text) { Format::Ldtk } else { format };

    let mut new = project.clone();
    let mut report = Report::default();
    if let (Walls::Layers(layers), false) =
        (&options.walls, matches!(format, Format::Tiled | Format::Ldtk))
    {
        let layers = report::quoted(layers);
        report.note(format!("Only Tiled and LDtk have layers, so {layers} was not looked for."));
    }
    let content = match format {
        Format::Csv if let Some(headings) = numbers => {
            headings.apply(&mut new, &text, &mut report).map_err(in_file)?;
            ImportedContent::Numbers(headings.subject)
        }
        Format::TagIni | Format::Csv => {
            let read = if format == Format::TagIni { tag_ini::read } else { tag_table::read };
            let list = read(&text, &mut report).map_err(in_file)?;
            if project.broken_files.contains_key(&Source::Tags) {
                return Err(unreadable_error(project, &Source::Tags));
            }
            tags::merge(&mut new, list, &mut report);
            ImportedContent::File(Source::Tags)
        }
        Format::MovingAi => {
            let rows = moving_ai::read(&text, &mut report).map_err(in_file)?;
            let map = Map { rows, ..Map::default() };
            ImportedContent::File(maps::add(&mut new, file, map, Vec::new(), options, &mut report)?)
        }
        Format::Ldtk => {
            let levels = ldtk::read(file, &text, &options.walls, project, &mut report)?;
            ImportedContent::File(maps::add_levels(&mut new, file, levels, options, &mut report)?)
        }
        Format::Tiled => {
            let (map, actors) = tiled::read(file, &text, &options.walls, project, &mut report)?;
            ImportedContent::File(maps::add(&mut new, file, map, actors, options, &mut report)?)
        }
    };
    new.share_unchanged(project);

    // A file past the limit would save, and never open again.
    let is_too_large = |source: &Source| {
        new.text_of(source).ok().flatten().is_some_and(|it| it.len() as u64 > limits::FILE_BYTES)
    };
    if let Some(source) = new.changed_sources(project).into_iter().find(is_too_large) {
        let (path, limit) = (new.path_of(&source), limits::FILE_BYTES >> 20);
        let message = format!("it would take {path} past the limit of {limit} MiB");
        return Err(in_file(FileError::new(message, "Import a part of it")));
    }
    let problems = new_problems(project, &new);
    Ok(Imported { project: new, base: project.clone(), report, content, problems })
}

fn new_problems(old: &Project, new: &Project) -> Vec<Problem> {
    let before = check(old, None).problems;
    let known: HashSet<_> = before.iter().map(|it| (&it.place, &it.message)).collect();
    let mut problems = check(new, None).problems;
    problems.retain(|it| !known.contains(&(&it.place, &it.message)));
    problems
}

fn read_text(file: &Path) -> Result<String, FileError> {
    let bytes = disk::read_file(file).map_err(|error| {
        FileError::new(format!("the file cannot be read: {error}"), "Check the file and its path")
    })?;
    let (text, damage) = ron_text::decode(&bytes);
    let text = ron_text::normalized(&text).into_owned();
    let line_at = |offset: usize| ron_text::line_at(&text, offset).0;
    if let Some(damage) = damage {
        let message = "this is neither UTF-8 text nor UTF-16 with a byte-order mark";
        let fix = match Format::from_file_name(file) {
            Ok(Some(Format::Csv) | None) => {
                "Save the file with the encoding UTF-8: in Excel, as \"CSV UTF-8\""
            }
            _ => "Save the file with the encoding UTF-8",
        };
        return Err(FileError::new(message, fix).at_line(line_at(damage.offset)));
    }
    if let Some(marker) = mistakes::conflict_markers(&text).next() {
        let fix = capitalized(mistakes::CONFLICT_FIX);
        return Err(FileError::new(mistakes::CONFLICT_MESSAGE, fix).at_line(line_at(marker)));
    }
    if text.trim().is_empty() {
        let fix = "Save it again from the tool that made it";
        return Err(FileError::new("the file is empty", fix));
    }
    Ok(text)
}

/// Returns the error for an unreadable project file that the import would overwrite.
fn unreadable_error(project: &Project, source: &Source) -> ImportError {
    let message = "this file of the project could not be read, so it is never overwritten";
    FileError::new(message, "Repair or remove it first")
        .in_file(Path::new(&project.path_of(source)))
}
