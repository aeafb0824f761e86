//! What the preview plays: one of the project's scenarios, or a generated scene.

use adjutant_core::model::{AssetKind, CommandId, ScenarioId, id_to_title};
use adjutant_project::Project;

#[derive(Clone, Debug, PartialEq)]
pub enum Scene {
    Scenario(ScenarioId),
    /// A generated scene, in which this command is given if there is one.
    TryScene(Option<CommandId>),
}

impl Scene {
    pub fn title(&self, project: &Project) -> String {
        match self {
            Self::Scenario(id) => id_to_title(id),
            Self::TryScene(Some(id)) => {
                format!("Trying {}", project.title(&AssetKind::Command.with_id(id)))
            }
            Self::TryScene(None) => "Practice ground".to_owned(),
        }
    }

    pub(super) fn exists_in(&self, project: &Project) -> bool {
        match self {
            Self::Scenario(id) => project.scenarios.contains_key(id),
            Self::TryScene(id) => id.as_ref().is_none_or(|id| project.commands.contains_key(id)),
        }
    }
}

pub(super) fn first_scene(project: &Project) -> Scene {
    let chosen =
        project.settings.opens_with.as_ref().filter(|&id| project.scenarios.contains_key(id));
    chosen
        .or(project.scenarios.keys().next())
        .cloned()
        .map_or(Scene::TryScene(None), Scene::Scenario)
}
