//! The sandbox as the editor plays it: the clock, its history, live reload and the selection.

mod breakpoints;
mod colony_view;
mod discarded;
mod recent_events;
mod seek;
mod watch;

pub use breakpoints::{Breakpoint, Breakpoints};
pub use colony_view::ThrottledCache;
pub use discarded::DiscardedRun;
pub use recent_events::RecentEvents;
pub use watch::{ActorWatch, NodeResult, TreeStatus};

use std::collections::HashSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::document::{Document, Revision};
use super::{try_scene, widgets};
use crate::colony::Obstacle;
use crate::model::{
    AssetKind, AssetRef, CommandId, Icons, Problem, Scenario, ScenarioId, Source, id_to_title,
};
use crate::project::{Decree, Project};
use crate::runtime::{ActorId, CommandIndex, KindIndex, Pack, TaskTypeIndex, Tick};
use crate::sandbox::history::{DEFAULT_BUDGET_BYTES, History};
use crate::sandbox::{Input, RecordedRun, Sandbox, Setup};
use colony_view::ColonyView;

/// The moment of a run that has just started.
const FIRST_MOMENT: Tick = Tick(1);
/// The most time that one frame spends on ticks. A slow world slows down, but the window does not.
const FRAME_BUDGET: Duration = Duration::from_millis(12);
/// The budget on the way to a requested tick, where speed matters more than smooth frames.
const FAST_FORWARD_BUDGET: Duration = Duration::from_millis(100);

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

    fn exists_in(&self, project: &Project) -> bool {
        match self {
            Self::Scenario(id) => project.scenarios.contains_key(id),
            Self::TryScene(id) => id.as_ref().is_none_or(|id| project.commands.contains_key(id)),
        }
    }
}

pub struct Preview {
    /// The world. It changes only through `history`.
    pub sandbox: Sandbox,
    pub history: History,
    pub scene: Scene,
    pub is_playing: bool,
    pub speed: f64,
    /// A seed that overrides the scenario's from the next start on.
    pub seed: Option<u64>,
    /// The selected units, squads and other actors.
    pub selection: Vec<ActorId>,
    pub recent: RecentEvents,
    pub breakpoints: Breakpoints,
    /// Where the last replay first differed from the run before it.
    pub divergence: Option<Tick>,
    /// A count that rises whenever `history` is replaced.
    pub run_id: u64,
    /// The project has new errors, so an earlier version runs.
    pub is_outdated: bool,
    /// A count that rises with every change to the world.
    pub version: u64,
    /// A count that rises with every change except the passing of time.
    pub manual_changes: u64,
    pub colony_view: ColonyView,
    running: RunningProject,
    seen_revision: Revision,
    start_setup: Setup,
    /// The run that an edit restarted, until the next input.
    interrupted_run: Option<RecordedRun>,
    /// The runs that were replaced by others, latest first.
    pub discarded_runs: Vec<DiscardedRun>,
    watches: Vec<ActorWatch>,
    /// The moment to which the sandbox runs as fast as it can, and at which it pauses.
    pub run_until: Option<Tick>,
    /// The game time that has passed but has not been simulated yet.
    pending_seconds: f64,
}

/// The version of the project that runs.
struct RunningProject {
    project: Project,
    pack: Arc<Pack>,
    /// The files that had errors in it. A project that opens with errors still shows its edits.
    error_files: HashSet<Source>,
}

impl RunningProject {
    fn of(document: &Document) -> Self {
        let (project, pack) = (document.project().clone(), Arc::clone(&document.checked().pack));
        Self { project, pack, error_files: files_with_errors(&document.checked().problems) }
    }

    fn setup(&self, scene: &Scene, seed: Option<u64>) -> Setup {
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

/// Returns whether an edit has changed what the runtime runs.
fn changes_content(old: &Project, new: &Project) -> bool {
    new.changed_sources(old).iter().any(|source| match source {
        Source::Asset(asset) => !matches!(asset.kind, AssetKind::Map | AssetKind::Scenario),
        Source::Settings | Source::Tags => true,
        Source::Layout(_) | Source::Stray(_) => false,
    })
}

fn first_scene(project: &Project) -> Scene {
    let chosen =
        project.settings.opens_with.as_ref().filter(|&id| project.scenarios.contains_key(id));
    chosen
        .or(project.scenarios.keys().next())
        .cloned()
        .map_or(Scene::TryScene(None), Scene::Scenario)
}

impl Preview {
    pub fn new(document: &Document) -> Self {
        let (running, scene) = (RunningProject::of(document), first_scene(document.project()));
        let start_setup = running.setup(&scene, None);
        let mut sandbox = start_setup.start();
        let mut preview = Self {
            history: History::new(&mut sandbox, DEFAULT_BUDGET_BYTES),
            sandbox,
            scene,
            is_playing: true,
            speed: 1.0,
            seed: None,
            selection: Vec::new(),
            recent: RecentEvents::default(),
            breakpoints: Breakpoints::default(),
            divergence: None,
            run_id: 0,
            is_outdated: false,
            version: 0,
            manual_changes: 0,
            colony_view: ColonyView::default(),
            running,
            seen_revision: document.revision(),
            start_setup,
            interrupted_run: None,
            discarded_runs: Vec::new(),
            watches: Vec::new(),
            run_until: None,
            pending_seconds: 0.0,
        };
        preview.step();
        preview
    }

    /// The version of the project that the sandbox runs.
    pub fn project(&self) -> &Project {
        &self.running.project
    }

    /// Returns a warning if the project's errors affect what runs.
    pub fn error_warning(&self) -> Option<&'static str> {
        if self.is_outdated {
            return Some("Errors: the last good version is running");
        }
        (!self.running.error_files.is_empty()).then_some("Errors: some assets cannot run")
    }

    /// Returns the running task types sorted by name, with personal ones last.
    pub fn task_types(&self) -> Vec<TaskTypeIndex> {
        let mut task_types: Vec<_> = self.sandbox.pack().task_types.iter().collect();
        task_types.sort_by_key(|(_, _, def)| (def.need().is_some(), def.name.as_str()));
        task_types.into_iter().map(|(task_type, ..)| task_type).collect()
    }

    pub fn command_icons(&self, command: CommandIndex) -> Option<&Icons> {
        let pack = self.sandbox.pack();
        pack.content.commands.get(pack.command_id(command)).map(|command| &command.icons)
    }

    /// Returns the icons of the command that carries out a task type.
    pub fn task_icons(&self, task_type: TaskTypeIndex) -> Option<&Icons> {
        self.command_icons(self.sandbox.pack().task_types.get(task_type)?.command?)
    }

    pub fn kind_icons(&self, kind: KindIndex) -> Option<Icons> {
        let pack = self.sandbox.pack();
        Some(widgets::builtin_icons(pack.content.kinds.get(pack.kind_id(kind))?.icon.as_ref()?))
    }

    /// Selects the first unit that has an order, or else the first unit. Returns its command.
    pub fn select_first_busy_unit(&mut self) -> Option<String> {
        let runtime = &self.sandbox.runtime;
        let busy = runtime
            .actors()
            .find_map(|unit| Some((unit, runtime.current_order(unit)?.order.command)));
        let any = || runtime.actors().find(|&actor| runtime.is_unit(actor));
        self.selection = busy.map(|(unit, _)| unit).or_else(any).into_iter().collect();
        busy.map(|(_, command)| runtime.pack().command_id(command).to_owned())
    }

    /// Returns the selected actors that take orders, with each group replaced by its members.
    pub fn selected_units(&self) -> Vec<ActorId> {
        self.each_selected_unit().collect()
    }

    pub fn each_selected_unit(&self) -> impl Iterator<Item = ActorId> + '_ {
        let runtime = &self.sandbox.runtime;
        let units = self.selection.iter().flat_map(|actor| match runtime.members(*actor) {
            [] if runtime.group_kind(*actor).is_none() => std::slice::from_ref(actor),
            members => members,
        });
        units.copied().filter(|&unit| runtime.is_unit(unit))
    }

    pub fn play(&mut self, scene: Scene) {
        self.keep_run_if_has_inputs();
        self.scene = scene;
        self.is_playing = true;
        self.start_run();
        // A breakpoint in the first tick has paused it, and has picked the actor.
        if self.is_playing {
            self.select_first_busy_unit();
        }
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

    pub fn restart(&mut self) {
        self.keep_run_if_has_inputs();
        self.start_run();
    }

    /// The first tick runs at once, or its script would wipe out orders given while paused.
    fn start_run(&mut self) {
        self.start_setup = self.setup();
        self.sandbox = self.start_setup.start();
        self.history = History::new(&mut self.sandbox, DEFAULT_BUDGET_BYTES);
        self.interrupted_run = None;
        self.divergence = None;
        self.run_id += 1;
        self.reset_after_jump();
        self.step();
    }

    /// Returns the setup with which the scene would start now.
    pub fn setup(&self) -> Setup {
        self.running.setup(&self.scene, self.seed)
    }

    pub fn step(&mut self) {
        self.history.step(&mut self.sandbox);
        self.process_events();
    }

    pub fn input(&mut self, input: Input) {
        self.keep_run_if_in_past();
        self.history.input(&mut self.sandbox, input);
        self.after_input();
    }

    pub fn decree(&mut self, decree: Decree) -> Result<(), Obstacle> {
        self.keep_run_if_in_past();
        let result = self.history.decree(&mut self.sandbox, decree);
        self.after_input();
        result
    }

    fn after_input(&mut self) {
        self.interrupted_run = None;
        self.run_until = None;
        self.after_manual_change();
    }

    fn after_manual_change(&mut self) {
        self.divergence.take_if(|moment| *moment > self.history.end());
        self.manual_changes += 1;
        self.process_events();
    }

    /// Runs the ticks that fall due in `seconds` of real time.
    pub fn advance(&mut self, seconds: f64) {
        let started = Instant::now();
        let tick = 1.0 / f64::from(self.sandbox.pack().ticks_per_second());
        self.pending_seconds += seconds * self.speed;
        while (self.pending_seconds >= tick || self.run_until.is_some())
            && self.is_playing
            && started.elapsed()
                < if self.run_until.is_some() { FAST_FORWARD_BUDGET } else { FRAME_BUDGET }
        {
            self.pending_seconds = (self.pending_seconds - tick).max(0.0);
            self.step();
            self.is_playing &= self.run_until.take_if(|goal| *goal <= self.sandbox.now()).is_none();
        }
        self.pending_seconds %= tick;
    }

    /// Applies the document's edits to the running world. Only an edit of its scenario, its map
    /// or the tick rate starts it over.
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
        self.breakpoints.follow_renames(old, new);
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
        if is_gone || is_new_rate {
            if is_gone {
                self.scene = first_scene(new);
            }
            return self.start_run();
        }
        let decrees = self.preference_changes(old);
        let is_changed = !decrees.is_empty() || changes_content(old, new);
        // A run with no inputs is no more useful to a replay than a longer one.
        let reach = self.history.furthest();
        (self.interrupted_run)
            .take_if(|it| (needs_restart || is_changed) && it.inputs.is_empty() && it.end <= reach);
        if needs_restart {
            let recording = self.recording();
            self.restart();
            self.interrupted_run =
                Some(recording).filter(|it| it.end > FIRST_MOMENT || !it.inputs.is_empty());
            return;
        }
        if is_changed {
            let edited = self.setup();
            self.prepare_for_edit(&edited.pack);
            self.history.edit(&mut self.sandbox, &edited, decrees);
            // Nobody has watched the old project play, so a replay does not compare against it.
            if reach <= FIRST_MOMENT {
                self.start_setup = edited;
            }
            self.after_manual_change();
        }
    }

    /// Returns the inputs that apply an edit's changes to the workers' starting preferences.
    fn preference_changes(&self, old: &Project) -> Vec<Decree> {
        let mut decrees = Vec::new();
        let Scene::Scenario(id) = &self.scene else { return decrees };
        let Some((old, new)) = old.scenarios.get(id).zip(self.running.project.scenarios.get(id))
        else {
            return decrees;
        };
        let pack = &self.running.pack;
        if Arc::ptr_eq(old, new) {
            return decrees;
        }
        for (index, (before, after)) in old.actors.iter().zip(&new.actors).enumerate() {
            for (task_type, id, _) in pack.task_types.iter() {
                if before.preferences.get(id) != after.preferences.get(id) {
                    let preference = after.preferences.get(id).map_or(1.0, |it| it.get());
                    decrees.push(Decree::Prefer(ActorId(index as u64), task_type, preference));
                }
            }
        }
        decrees
    }

    fn process_events(&mut self) {
        self.version += 1;
        let hit = self.breakpoints.check_hit(
            &mut self.sandbox,
            self.history.log(),
            self.recent.next_serial(),
        );
        self.recent.catch_up(&self.sandbox, &self.history);
        self.collect_decisions();
        if let Some(actor) = hit {
            self.is_playing = false;
            self.run_until = None;
            self.selection = vec![actor];
        }
        self.selection.retain(|&actor| self.sandbox.runtime.contains(actor));
    }
}
