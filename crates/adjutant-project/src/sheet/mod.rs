//! A project's numbers as tables: kinds against attributes, and commands against parameters and
//! costs.

mod cells;
mod csv_file;
mod numbers;

pub use cells::{Cell, CellEdit};
pub use csv_file::{NOT_A_NUMBER, escape_formula, unescape};
pub use numbers::{DecimalMark, NumberError, NumberReader};

use adjutant_core::model::{AssetKind, AssetRef, Choice, CommandId, Expr, KindId, Table};

use super::Project;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Subject {
    #[default]
    Kinds,
    Commands,
}

impl Choice for Subject {
    const ALL: &'static [Self] = &[Self::Kinds, Self::Commands];

    fn label(self) -> &'static str {
        match self {
            Self::Kinds => "Kinds",
            Self::Commands => "Commands",
        }
    }

    fn help(self) -> &'static str {
        match self {
            Self::Kinds => "Actor kinds against attributes",
            Self::Commands => "Commands against their costs and numeric parameters",
        }
    }
}

impl Subject {
    /// Returns the heading of the column of ids, by which a file is recognized.
    pub fn heading(self) -> &'static str {
        match self {
            Self::Kinds => "kind",
            Self::Commands => "command",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Row {
    /// The project's defaults, which every kind inherits.
    Defaults,
    Kind(KindId),
    Command(CommandId),
}

impl Row {
    pub fn id(&self) -> &str {
        match self {
            Self::Defaults => "(defaults)",
            Self::Kind(id) => id,
            Self::Command(id) => id,
        }
    }

    pub fn asset(&self) -> Option<AssetRef> {
        match self {
            Self::Defaults => None,
            Self::Kind(id) => Some(AssetKind::ActorKind.with_id(id)),
            Self::Command(id) => Some(AssetKind::Command.with_id(id)),
        }
    }

    pub fn title(&self, project: &Project) -> String {
        self.asset().map_or("Defaults".to_owned(), |asset| project.title(&asset))
    }

    pub fn parent<'a>(&self, project: &'a Project) -> Option<&'a str> {
        match self {
            Self::Defaults => None,
            Self::Kind(id) => project.kinds.get(id)?.parent.as_deref(),
            Self::Command(id) => project.commands.get(id)?.parent.as_deref(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Column {
    Attribute(String),
    Cost(String),
    Parameter(String),
}

impl Column {
    pub const COST_PREFIX: &str = "cost: ";

    pub fn heading(&self) -> String {
        match self {
            Self::Attribute(name) | Self::Parameter(name) => name.clone(),
            Self::Cost(name) => format!("{}{name}", Self::COST_PREFIX),
        }
    }
}

/// The rows and columns of a table. Its cells are read from the project when they are needed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sheet {
    pub subject: Subject,
    pub rows: Vec<Row>,
    pub columns: Vec<Column>,
}

impl Sheet {
    pub fn of(project: &Project, subject: Subject) -> Self {
        let attributes = project.settings.attributes.keys().cloned();
        if subject == Subject::Kinds {
            let kinds = project.kinds.keys().cloned().map(Row::Kind);
            let rows = [Row::Defaults].into_iter().chain(kinds).collect();
            return Self { subject, rows, columns: attributes.map(Column::Attribute).collect() };
        }
        let costs = project.commands.values().flat_map(|it| &it.cost);
        let paid: Table<()> = costs.flat_map(|cost| cost.pays.names()).map(|it| (it, ())).collect();
        let parameters = project.commands.values().flat_map(|it| it.parameters.iter());
        let numbers = parameters.filter(|(_, it)| matches!(it, Expr::Number(_)));
        let mut numbers: Table<()> = numbers.map(|(name, _)| (name.as_str(), ())).collect();
        numbers.sort_keys();
        let costs = attributes.filter(|it| paid.contains_key(it)).map(Column::Cost);
        Self {
            subject,
            rows: project.commands.keys().cloned().map(Row::Command).collect(),
            columns: costs.chain(numbers.keys().cloned().map(Column::Parameter)).collect(),
        }
    }
}
