//! Keeps the running world in step with the edits of the document.

use std::collections::HashSet;
use std::sync::Arc;

use adjutant_core::model::{
    AssetKind, AssetRef, CommandId, Problem, Real, Scenario, ScenarioId, Source,
};
use adjutant_core::runtime::{ActorId, KindIndex, Pack};
use adjutant_project::{Input, Project};
use adjutant_sandbox::Setup;
use adjutant_sandbox::simulation::{Request, StartReason};

use super::scene::first_scene;
use super::{Preview, Scene};
use crate::editor::document::Document;
use crate::editor::try_scene;

/// The version of the project that runs.
pub(super) struct RunningProject {
    pub project: Project,
    pub pack: Arc<Pack>,
    /// The files that had errors in it. A project that opens with errors still shows its edits.
    error_files: HashSet<Source>,
}

impl RunningProject {
    pub fn of(document: &Document) -> Self {
        let (project, pack) = (document.project().clone(), Arc::clone(&document.checked().pack));
        Self { project, pack, error_files: files_with_errors(&document.checked().problems) }
    }

    pub fn setup(&self, scene: &Scene, seed: Option<u64>) -> Setup {
        let (project, scenario) = match scene {
            Scene::Scenario(id) => (self.project.clone(), id.clone()),
            Scene::TryScene(command) => (
                try_scene::add_to_copy(&self.project, &self.pack, command.as_ref()),
                try_scene::ID.into(),
            ),
        };
        Setup { project, pack: Arc::clone(&self.pack), scenario, seed }
    }
}

impl Preview {
    /// Applies the document's edits to the running world. Only an edit of its scenario, its map
    /// or the tick rate starts it over, and so does removing an attribute rule or a kind in use.
    pub fn apply_edits(&mut self, document: &Document) {
        if std::mem::replace(&mut self.seen_revision, document.revision()) == document.revision() {
            return;
        }
        let mut next = RunningProject::of(document);
        self.is_outdated = !next.error_files.is_subset(&self.running.error_files);
        if self.is_outdated {
            return;
        }
        std::mem::swap(&mut self.running, &mut next);
        let (old, new) = (&next.project, &self.running.project);
        self.breakpoints =
            self.breakpoints.iter().map(|it| it.clone().after_edit(old, new)).collect();
        let is_gone = !self.scene.exists_in(new);
        let needs_restart = match &self.scene {
            // A command with errors could not be given, so fixing it restarts the scene.
            Scene::TryScene(_) => {
                let scenarios = |it: &RunningProject| it.setup(&self.scene, None).project.scenarios;
                next.error_files != self.running.error_files
                    || (new.kinds.keys().ne(old.kinds.keys())
                        && scenarios(&next).get(try_scene::ID)
                            != scenarios(&self.running).get(try_scene::ID))
            }
            Scene::Scenario(id) => new.scenarios.get(id).is_some_and(|scenario| {
                old.scenarios.get(id).is_none_or(|earlier| !has_same_start(earlier, scenario))
                    || old.maps.get(&scenario.map) != new.maps.get(&scenario.map)
            }),
        };
        let is_new_rate = old.settings.ticks_per_second != new.settings.ticks_per_second;
        self.discarded_runs.retain(|run| run.scene.exists_in(new) && !is_new_rate);
        if is_gone {
            self.scene = first_scene(new);
        }
        let inputs = self.preference_changes(old);
        if self.game().is_some() {
            if changes_content(old, new) {
                self.push_project();
            }
        } else if is_gone || is_new_rate {
            self.start_run(StartReason::Invalidated);
        } else if needs_restart || removes_attribute_rule(old, new) || self.missing_kind().is_some()
        {
            self.start_run(StartReason::Edited);
        } else if !inputs.is_empty() || changes_content(old, new) {
            self.send(Request::Edit(Box::new(self.setup()), inputs));
        }
    }

    /// Returns a kind that actors of the world have and the project lacks. A patch would leave
    /// those actors without their tags and orders.
    pub fn missing_kind(&self) -> Option<&str> {
        let (runtime, pack) = (self.world.runtime(), self.world.pack());
        let kinds = runtime.actors().filter_map(|actor| runtime.kind_of(actor));
        let used: HashSet<KindIndex> = kinds.collect();
        let ids = used.into_iter().map(|kind| pack.kind_id(kind));
        ids.filter(|id| self.running.pack.kind(id).is_none()).min()
    }

    /// Keeps playing a scenario, or trying a command, after its id has changed.
    pub fn follow_rename(&mut self, asset: &AssetRef, new_id: &str) {
        for scene in
            self.discarded_runs.iter_mut().map(|run| &mut run.scene).chain([&mut self.scene])
        {
            if let (Scene::Scenario(ScenarioId(id)), AssetKind::Scenario)
            | (Scene::TryScene(Some(CommandId(id))), AssetKind::Command) = (scene, asset.kind)
                && *id == asset.id
            {
                new_id.clone_into(id);
            }
        }
    }

    /// Returns a warning if the project's errors affect what runs.
    pub fn error_warning(&self) -> Option<&'static str> {
        if self.is_outdated {
            return Some("Errors: the last good version is running");
        }
        (!self.running.error_files.is_empty()).then_some("Errors: some assets cannot run")
    }

    /// Returns whether the project has changed since the run began, in a way that may affect it.
    pub fn is_edited(&self) -> bool {
        if self.game().is_some() {
            return false;
        }
        let Setup { project: old, scenario, .. } =
            self.run.interrupted.as_ref().map_or(&*self.run.start_setup, |it| &it.setup);
        let new = self.project();
        let scenario = Source::Asset(AssetKind::Scenario.with_id(scenario));
        self.run.interrupted.is_some()
            || changes_content(old, new)
            || (matches!(self.scene, Scene::Scenario(_)) && new.source_differs(old, &scenario))
    }

    /// Returns the inputs that apply an edit's changes to the workers' starting preferences.
    fn preference_changes(&self, old: &Project) -> Vec<Input> {
        let mut inputs = Vec::new();
        let Scene::Scenario(id) = &self.scene else { return inputs };
        let Some((old, new)) = old.scenarios.get(id).zip(self.running.project.scenarios.get(id))
        else {
            return inputs;
        };
        let pack = &self.running.pack;
        if Arc::ptr_eq(old, new) {
            return inputs;
        }
        for (index, (before, after)) in old.actors.iter().zip(&new.actors).enumerate() {
            for (task_type, id, _) in pack.task_types.iter() {
                if before.preferences.get(id) != after.preferences.get(id) {
                    let preference = after.preferences.get(id).map_or(1.0, |it| it.get());
                    inputs.push(Input::Prefer {
                        unit: ActorId(index as u64),
                        task: task_type,
                        preference: Real::new(preference),
                    });
                }
            }
        }
        inputs
    }
}

/// Returns the files with errors, except scenarios and maps, which do not affect the pack.
fn files_with_errors(problems: &[Problem]) -> HashSet<Source> {
    let sources = problems
        .iter()
        .filter(|problem| problem.is_error())
        .map(|problem| problem.place.source.clone());
    sources
        .filter(|source| !matches!(source, Source::Asset(asset) if asset.kind >= AssetKind::Map))
        .collect()
}

/// Returns whether two scenarios differ only in ways that need no restart.
fn has_same_start(old: &Arc<Scenario>, new: &Arc<Scenario>) -> bool {
    let bare = |scenario: &Scenario| {
        let mut bare =
            Scenario { description: String::new(), notes: String::new(), ..scenario.clone() };
        for actor in &mut bare.actors {
            actor.preferences.clear();
        }
        bare
    };
    Arc::ptr_eq(old, new) || bare(old) == bare(new)
}

/// The actors would keep what the rule had set as values of their own, and so miss later edits.
fn removes_attribute_rule(old: &Project, new: &Project) -> bool {
    old.kinds.flat().iter().any(|(id, was)| {
        let is_kept = |name: &str| {
            new.kinds.flat().get(id).is_none_or(|is| is.attribute_rules.contains_key(name))
        };
        !was.attribute_rules.names().all(is_kept)
    })
}

/// Returns whether an edit has changed what the runtime runs.
fn changes_content(old: &Project, new: &Project) -> bool {
    new.changed_sources(old).iter().any(|source| match source {
        Source::Asset(asset) => !matches!(asset.kind, AssetKind::Map | AssetKind::Scenario),
        Source::Settings | Source::Tags => true,
        Source::Layout(_) | Source::Stray(_) => false,
    })
}
