//! A number anywhere in an asset, such as the seconds of a wait in a tree, as a setting to vary.

use std::fmt;

use adjutant_core::model::{AssetKind, AssetRef, FlatCommand, Real};
use adjutant_project::{NumberLiteral, Project};

#[derive(Clone, Debug, PartialEq)]
pub struct Literal {
    /// `None` is the scenario that is played.
    asset: Option<AssetRef>,
    path: Vec<String>,
}

impl Literal {
    /// Returns the literals of the assets for whose prefix, such as `trees.attack.`, `is_wanted` holds.
    pub fn all<'a>(
        project: &'a Project,
        scenario: &'a str,
        is_wanted: impl Fn(&str) -> bool + 'a,
    ) -> impl Iterator<Item = (Self, Real)> + 'a {
        use AssetKind::{Action, ActorKind, Command, Map, TaskType, Tree};
        let assets = [Tree, Command, ActorKind, TaskType, Action, Map]
            .into_iter()
            .flat_map(|kind| project.ids(kind).into_iter().map(move |id| Some(kind.with_id(id))));
        let roots = assets.chain([None]).map(|asset| Self { asset, path: Vec::new() });
        roots.filter(move |root| is_wanted(&root.to_string())).flat_map(move |root| {
            let found = project.literals_in(&root.asset_in(scenario)).into_iter();
            found.map(move |it| (Self { asset: root.asset.clone(), path: it.path }, it.value))
        })
    }

    /// Returns whether it is a tree variable's default, which every command that runs the tree replaces.
    pub fn is_overridden(&self, commands: &[FlatCommand]) -> bool {
        let tree = self.asset.as_ref().filter(|it| it.kind == AssetKind::Tree);
        let (Some(tree), [list, name, ..]) = (tree, &self.path[..]) else { return false };
        let runs_it =
            |command: &&FlatCommand| command.runs.tree().is_some_and(|(_, id)| id.0 == tree.id);
        let mut runners = commands.iter().filter(runs_it).peekable();
        list == "variables"
            && runners.peek().is_some()
            && runners.all(|it| it.parameters.contains_key(name))
    }

    pub fn label(&self, project: &Project) -> String {
        let owner = self.asset.as_ref().map_or("Scenario".to_owned(), |it| project.title(it));
        format!("{owner}: {}", self.path.join(" › ").replace('_', " "))
    }

    pub fn get(&self, project: &Project, scenario: &str) -> Option<NumberLiteral> {
        project.literals_in(&self.asset_in(scenario)).into_iter().find(|it| it.path == self.path)
    }

    pub fn set(&self, project: &mut Project, scenario: &str, value: Real) -> Option<()> {
        project.set_literal(&self.asset_in(scenario), &self.path, value)
    }

    fn asset_in(&self, scenario: &str) -> AssetRef {
        self.asset.clone().unwrap_or_else(|| AssetKind::Scenario.with_id(scenario))
    }
}

impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.asset {
            Some(asset) => {
                write!(f, "{}.{}.{}", asset.kind.folder(), asset.id, self.path.join("."))
            }
            None => write!(f, "scenario.{}", self.path.join(".")),
        }
    }
}
