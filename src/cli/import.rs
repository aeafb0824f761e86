//! `adjutant import`, `adjutant export-table` and `adjutant export-tags`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use adjutant_core::model::pluralize;
use adjutant_project::import::{self, ImportError, Imported, Options, Walls};
use adjutant_project::sheet::{DecimalMark, Sheet, Subject};
use adjutant_project::{Folder, Progress};

use super::{Failure, ignore_broken_pipe, open_checked, print_line, report};

#[derive(clap::Args)]
pub struct Arguments {
    /// Unreal gameplay tags (.ini or .csv), a table of numbers (.csv), a Tiled map (.tmx or .tmj), an LDtk project (.ldtk) or a Moving AI map (.map)
    file: PathBuf,
    /// The project's folder
    #[arg(long, value_name = "PROJECT")]
    into: PathBuf,
    /// A layer of a Tiled map whose tiles or shapes are walls, as NAME or GROUP/NAME, or an IntGrid layer of LDtk; may be repeated
    #[arg(long, value_name = "LAYER")]
    walls: Vec<String>,
    /// Take no layer for walls
    #[arg(long, conflicts_with = "walls")]
    no_walls: bool,
    /// The map's id, in place of the file's stem; for LDtk, a prefix for the ids of the levels
    #[arg(long)]
    id: Option<String>,
    /// Replace the tiles of a map, and the actors of a scenario, that have the id already
    #[arg(long)]
    replace: bool,
    /// Print what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
}

#[derive(clap::Args)]
pub struct TableArguments {
    /// The project's folder
    project: PathBuf,
    /// Which table
    table: Table,
    /// The CSV file to write; with -, standard output
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Write 2,5 for 2.5, with semicolons between the cells
    #[arg(long)]
    decimal_comma: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Table {
    /// Actor kinds against attributes
    Kinds,
    /// Commands against their costs and numeric parameters
    Commands,
}

pub fn import(arguments: Arguments) -> Result<(), Failure> {
    let Arguments { file, into, walls, no_walls, id, replace, dry_run } = arguments;
    let mut folder = Folder::open(&into)?;
    let walls = match (no_walls, walls.is_empty()) {
        (true, _) => Walls::Nowhere,
        (_, true) => Walls::AsMarked,
        _ => Walls::Layers(walls),
    };
    let options = Options { walls, id, may_replace: replace };
    let Imported { project, report, problems, .. } =
        import::import(folder.project(), &file, &options).map_err(|why| to_failure(&file, why))?;
    if !dry_run {
        folder.save_with(&project, &Progress::default())?;
    }

    let verb = if dry_run { "Would import" } else { "Imported" };
    print_line(format_args!("{verb} {} into {}", file.display(), folder.root().display()))?;
    for (heading, lines) in report.sections() {
        print_line(format_args!("{heading}:\n  {}", lines.join("\n  ")))?;
    }
    report::print(&folder, &problems);
    Ok(())
}

fn to_failure(file: &Path, error: ImportError) -> Failure {
    let fix = match error {
        ImportError::InvalidFile(..) => return Failure::Other(error.to_string()),
        ImportError::AmbiguousWalls { .. } => {
            "Choose each with --walls LAYER, or none with --no-walls"
        }
        ImportError::InvalidId { .. } => "Give another with --id ID",
        ImportError::IdTaken { .. } => "Keep both with --id ID, or allow it with --replace",
    };
    Failure::Other(format!("{}: {error}. {fix}", file.display()))
}

pub fn export_tags(project: &Path, out: &Path) -> Result<(), Failure> {
    let folder = Folder::open(project)?;
    print_line(import::export_tags(folder.project(), out).map_err(|why| to_failure(out, why))?)
}

pub fn export_table(arguments: TableArguments) -> Result<(), Failure> {
    let TableArguments { project, table, out, decimal_comma } = arguments;
    let (folder, _) = open_checked(&project)?;
    let subject = match table {
        Table::Kinds => Subject::Kinds,
        Table::Commands => Subject::Commands,
    };
    let mark = if decimal_comma { DecimalMark::Comma } else { DecimalMark::Point };
    let sheet = Sheet::of(folder.project(), subject);
    let bytes = sheet.to_csv(folder.project(), mark);
    if out == Path::new("-") {
        return Ok(ignore_broken_pipe(io::stdout().write_all(&bytes))?);
    }
    adjutant_project::write_file(&out, bytes)?;
    print_line(format_args!("Exported {} to {}", pluralize(sheet.rows.len(), "row"), out.display()))
}
