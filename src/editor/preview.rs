//! The sandbox as the editor plays it: the clock, its history, live reload and the selection.

mod breakpoints;
mod dropped;
mod insight;
mod news;
mod sight;
mod travel;

pub use breakpoints::{Breakpoint, Breakpoints};
pub use dropped::Dropped;
pub use insight::Measured;
pub use news::News;
pub use sight::{NodeResult, Sight, TreeSight};

use std::collections::HashSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::document::{Document, Revision};
use super::{trial, widgets};
use crate::colony::Obstacle;
use crate::model::{
    AssetKind, AssetRef, CommandId, Icons, Problem, Scenario, ScenarioId, Source, in_words,
};
use crate::project::{Decree, Project};
use crate::runtime::{ActorId, CommandIndex, KindIndex, Pack, TaskTypeIndex, Tick};
use crate::sandbox::history::{DEFAULT_BUDGET_BYTES, History};
use crate::sandbox::{Input, Sandbox, Setup, Take};
use insight::Insight;

/// Where a run stands that has not been played yet.
const BEGUN: Tick = Tick(1);
/// The most that one frame spends on ticks. A slow world runs slow, and the window stays alive.
const FRAME_BUDGET: Duration = Duration::from_millis(12);
/// On the way to a tick that was asked for, getting there counts more than smooth frames.
const HURRIED_BUDGET: Duration = Duration::from_millis(100);

#[derive(Clone, Debug, PartialEq)]
pub enum Scene {
    Scenario(ScenarioId),
    /// A ready-made scene, in which this command is given if there is one.
    Trial(Option<CommandId>),
}

impl Scene {
    pub fn title(&self, project: &Project) -> String {
        match self {
            Self::Scenario(id) => in_words(id),
            Self::Trial(Some(id)) => {
                format!("Trying {}", project.title(&AssetKind::Command.with_id(id)))
            }
            Self::Trial(None) => "Practice ground".to_owned(),
        }
    }

    fn is_in(&self, project: &Project) -> bool {
        match self {
            Self::Scenario(id) => project.scenarios.contains_key(id),
            Self::Trial(id) => id.as_ref().is_none_or(|id| project.commands.contains_key(id)),
        }
    }
}

pub struct Preview {
    /// It changes only through `history`.
    pub sandbox: Sandbox,
    pub history: History,
    pub scene: Scene,
    pub is_playing: bool,
    pub speed: f64,
    /// Takes the place of the scenario's seed from the next start on.
    pub seed: Option<u64>,
    /// Units, squads and other actors.
    pub selection: Vec<ActorId>,
    pub news: News,
    pub breakpoints: Breakpoints,
    /// Where the last replay first differed from the run before it.
    pub divergence: Option<Tick>,
    /// Rises whenever `history` is replaced.
    pub run: u64,
    /// The project has new errors, so an earlier version runs.
    pub is_behind: bool,
    /// Rises with every change to the world.
    pub version: u64,
    /// Rises with every change but the passing of time.
    pub changes_by_hand: u64,
    pub insight: Insight,
    running: Running,
    seen: Revision,
    /// What this run started from.
    origin: Setup,
    /// The run that an edit started over, while nothing has been played since.
    interrupted: Option<Take>,
    /// The runs that others have taken the place of, latest first.
    pub dropped: Vec<Dropped>,
    sights: Vec<Sight>,
    /// It runs as fast as it can to this moment, and pauses there.
    pub goal: Option<Tick>,
    /// Game time that is owed, in seconds.
    owed: f64,
}

/// The version of the project that runs.
struct Running {
    project: Project,
    pack: Arc<Pack>,
    /// The files that had errors then. A project that opens broken still shows its edits.
    faulty: HashSet<Source>,
}

impl Running {
    fn of(document: &Document) -> Self {
        let (project, pack) = (document.project().clone(), Arc::clone(&document.checked().pack));
        Self { project, pack, faulty: faulty_files(&document.checked().problems) }
    }

    fn setup(&self, scene: &Scene, seed: Option<u64>) -> Setup {
        let (project, scenario) = match scene {
            Scene::Scenario(id) => (self.project.clone(), id.clone()),
            Scene::Trial(command) => {
                (trial::set_up(&self.project, &self.pack, command.as_ref()), trial::ID.into())
            }
        };
        Setup { project, pack: Arc::clone(&self.pack), scenario, seed }
    }
}

/// Errors in a scenario or a map leave the pack sound.
fn faulty_files(problems: &[Problem]) -> HashSet<Source> {
    let sources = problems
        .iter()
        .filter(|problem| problem.is_error())
        .map(|problem| problem.place.source.clone());
    sources
        .filter(|source| !matches!(source, Source::Asset(asset) if asset.kind >= AssetKind::Map))
        .collect()
}

/// Whether they differ in nothing that the running world cannot take on.
fn starts_alike(old: &Arc<Scenario>, new: &Arc<Scenario>) -> bool {
    let bare = |scenario: &Scenario| {
        let mut bare =
            Scenario { description: String::new(), notes: String::new(), ..scenario.clone() };
        bare.actors.iter_mut().for_each(|actor| actor.preferences.clear());
        bare
    };
    Arc::ptr_eq(old, new) || bare(old) == bare(new)
}

/// Whether an edit has changed what the runtime runs.
fn changes_content(old: &Project, new: &Project) -> bool {
    new.changes_from(old).iter().any(|source| match source {
        Source::Asset(asset) => !matches!(asset.kind, AssetKind::Map | AssetKind::Scenario),
        Source::Settings | Source::Tags => true,
        Source::Layout(_) | Source::Stray(_) => false,
    })
}

fn first_scene(project: &Project) -> Scene {
    let chosen =
        project.settings.opens_with.as_ref().filter(|&id| project.scenarios.contains_key(id));
    chosen.or(project.scenarios.keys().next()).cloned().map_or(Scene::Trial(None), Scene::Scenario)
}

impl Preview {
    pub fn new(document: &Document) -> Self {
        let (running, scene) = (Running::of(document), first_scene(document.project()));
        let origin = running.setup(&scene, None);
        let mut sandbox = origin.start();
        let mut preview = Self {
            history: History::new(&mut sandbox, DEFAULT_BUDGET_BYTES),
            sandbox,
            scene,
            is_playing: true,
            speed: 1.0,
            seed: None,
            selection: Vec::new(),
            news: News::default(),
            breakpoints: Breakpoints::default(),
            divergence: None,
            run: 0,
            is_behind: false,
            version: 0,
            changes_by_hand: 0,
            insight: Insight::default(),
            running,
            seen: document.revision(),
            origin,
            interrupted: None,
            dropped: Vec::new(),
            sights: Vec::new(),
            goal: None,
            owed: 0.0,
        };
        preview.step();
        preview
    }

    /// The version of the project that the sandbox runs.
    pub fn project(&self) -> &Project {
        &self.running.project
    }

    /// How the project's errors bear on what runs, if they do.
    pub fn caveat(&self) -> Option<&'static str> {
        if self.is_behind {
            return Some("Errors: the last good version is running");
        }
        (!self.running.faulty.is_empty()).then_some("Errors: some assets cannot run")
    }

    /// The running task types by name, with personal ones last.
    pub fn task_types(&self) -> Vec<TaskTypeIndex> {
        let mut task_types: Vec<_> = self.sandbox.pack().task_types.iter().collect();
        task_types.sort_by_key(|(_, _, def)| (def.need().is_some(), def.name.as_str()));
        task_types.into_iter().map(|(task_type, ..)| task_type).collect()
    }

    pub fn command_icons(&self, command: CommandIndex) -> Option<&Icons> {
        let pack = self.sandbox.pack();
        pack.content.commands.get(pack.command_id(command)).map(|command| &command.icons)
    }

    /// A task type looks like the command that carries it out.
    pub fn task_icons(&self, task_type: TaskTypeIndex) -> Option<&Icons> {
        self.command_icons(self.sandbox.pack().task_types.get(task_type)?.command?)
    }

    pub fn kind_icons(&self, kind: KindIndex) -> Option<Icons> {
        let pack = self.sandbox.pack();
        Some(widgets::builtin_icons(pack.content.kinds.get(pack.kind_id(kind))?.icon.as_ref()?))
    }

    /// Selects the first unit that has an order, or else the first unit. Gives that order's command.
    pub fn select_first_busy_unit(&mut self) -> Option<String> {
        let runtime = &self.sandbox.runtime;
        let busy = runtime
            .actors()
            .find_map(|unit| Some((unit, runtime.current_order(unit)?.order.command)));
        let any = || runtime.actors().find(|&actor| runtime.is_unit(actor));
        self.selection = busy.map(|(unit, _)| unit).or_else(any).into_iter().collect();
        busy.map(|(_, command)| runtime.pack().command_id(command).to_owned())
    }

    /// The selected actors that take orders, with each squad's members in its place.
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
        self.keep_if_played();
        self.scene = scene;
        self.is_playing = true;
        self.begin();
        // A breakpoint in the first tick has paused it, and has picked the actor.
        if self.is_playing {
            self.select_first_busy_unit();
        }
    }

    /// Keeps playing a scenario, or trying a command, that has got a new id.
    pub fn follow_rename(&mut self, asset: &AssetRef, new_id: &str) {
        for scene in self.dropped.iter_mut().map(|run| &mut run.scene).chain([&mut self.scene]) {
            if let (Scene::Scenario(ScenarioId(id)), AssetKind::Scenario)
            | (Scene::Trial(Some(CommandId(id))), AssetKind::Command) = (scene, asset.kind)
                && *id == asset.id
            {
                new_id.clone_into(id);
            }
        }
    }

    pub fn restart(&mut self) {
        self.keep_if_played();
        self.begin();
    }

    /// The first tick runs at once, or its script would wipe out orders given while paused.
    fn begin(&mut self) {
        self.origin = self.setup();
        self.sandbox = self.origin.start();
        self.history = History::new(&mut self.sandbox, DEFAULT_BUDGET_BYTES);
        (self.interrupted, self.divergence) = (None, None);
        self.run += 1;
        self.arrive();
        self.step();
    }

    /// What a run of the scene would start from now.
    pub fn setup(&self) -> Setup {
        self.running.setup(&self.scene, self.seed)
    }

    pub fn step(&mut self) {
        self.history.step(&mut self.sandbox);
        self.take_news();
    }

    pub fn input(&mut self, input: Input) {
        self.branch();
        self.history.input(&mut self.sandbox, input);
        self.played();
    }

    pub fn decree(&mut self, decree: Decree) -> Result<(), Obstacle> {
        self.branch();
        let answer = self.history.decree(&mut self.sandbox, decree);
        self.played();
        answer
    }

    fn played(&mut self) {
        (self.interrupted, self.goal) = (None, None);
        self.changed_by_hand();
    }

    fn changed_by_hand(&mut self) {
        self.divergence.take_if(|moment| *moment > self.history.end());
        self.changes_by_hand += 1;
        self.take_news();
    }

    /// Runs the ticks that fall due in `seconds` of real time.
    pub fn advance(&mut self, seconds: f64) {
        let (started, tick) =
            (Instant::now(), 1.0 / f64::from(self.sandbox.pack().ticks_per_second()));
        self.owed += seconds * self.speed;
        while (self.owed >= tick || self.goal.is_some())
            && self.is_playing
            && started.elapsed() < if self.goal.is_some() { HURRIED_BUDGET } else { FRAME_BUDGET }
        {
            self.owed = (self.owed - tick).max(0.0);
            self.step();
            self.is_playing &= self.goal.take_if(|goal| *goal <= self.sandbox.now()).is_none();
        }
        self.owed %= tick;
    }

    /// Applies the document's edits to the running world. Only an edit of its scenario, its map
    /// or the tick rate starts it over.
    pub fn follow(&mut self, document: &Document) {
        if std::mem::replace(&mut self.seen, document.revision()) == document.revision() {
            return;
        }
        let mut next = Running::of(document);
        self.is_behind = !next.faulty.is_subset(&self.running.faulty);
        if self.is_behind {
            return;
        }
        std::mem::swap(&mut self.running, &mut next);
        let (old, new) = (&next.project, &self.running.project);
        self.breakpoints.follow(old, new);
        let is_gone = !self.scene.is_in(new);
        let is_restaged = match &self.scene {
            // A command with errors could not be given, so its repair starts the trial over.
            Scene::Trial(_) => {
                let staged = |it: &Running| it.setup(&self.scene, None).project.scenarios;
                next.faulty != self.running.faulty
                    || (new.kinds.keys().ne(old.kinds.keys())
                        && staged(&next).get(trial::ID) != staged(&self.running).get(trial::ID))
            }
            Scene::Scenario(id) => new.scenarios.get(id).is_some_and(|scenario| {
                old.scenarios.get(id).is_none_or(|earlier| !starts_alike(earlier, scenario))
                    || old.maps.get(&scenario.map) != new.maps.get(&scenario.map)
            }),
        };
        let is_retimed = old.settings.ticks_per_second != new.settings.ticks_per_second;
        self.dropped.retain(|run| run.scene.is_in(new) && !is_retimed);
        if is_gone || is_retimed {
            if is_gone {
                self.scene = first_scene(new);
            }
            return self.begin();
        }
        let decrees = self.preference_changes(old);
        let is_changed = !decrees.is_empty() || changes_content(old, new);
        // A run with no inputs has nothing to offer a replay that a longer one lacks.
        let reach = self.history.reach();
        (self.interrupted)
            .take_if(|it| (is_restaged || is_changed) && it.inputs.is_empty() && it.end <= reach);
        if is_restaged {
            let take = self.take();
            self.restart();
            self.interrupted = Some(take).filter(|it| it.end > BEGUN || !it.inputs.is_empty());
            return;
        }
        if is_changed {
            let edited = self.setup();
            self.prepare_for(&edited.pack);
            self.history.edit(&mut self.sandbox, &edited, decrees);
            // Nobody has watched the old project play, so a replay does not compare against it.
            if reach <= BEGUN {
                self.origin = edited;
            }
            self.changed_by_hand();
        }
    }

    /// What an edit has changed of the preferences that the scenario's workers start with.
    fn preference_changes(&self, old: &Project) -> Vec<Decree> {
        let mut decrees = Vec::new();
        let Scene::Scenario(id) = &self.scene else { return decrees };
        let Some((old, new)) = old.scenarios.get(id).zip(self.running.project.scenarios.get(id))
        else {
            return decrees;
        };
        let pack = &self.running.pack;
        for (place, (was, is)) in
            old.actors.iter().zip(&new.actors).enumerate().filter(|_| !Arc::ptr_eq(old, new))
        {
            for (task_type, id, _) in pack
                .task_types
                .iter()
                .filter(|(_, id, _)| was.preferences.get(*id) != is.preferences.get(*id))
            {
                let liking = is.preferences.get(id).map_or(1.0, |liking| liking.get());
                decrees.push(Decree::Prefer(ActorId(place as u64), task_type, liking));
            }
        }
        decrees
    }

    fn take_news(&mut self) {
        self.version += 1;
        let hit = self.breakpoints.hit(&mut self.sandbox, self.history.log(), self.news.told());
        self.news.catch_up(&self.sandbox, &self.history);
        self.look();
        if let Some(actor) = hit {
            (self.is_playing, self.goal, self.selection) = (false, None, vec![actor]);
        }
        self.selection.retain(|&actor| self.sandbox.runtime.contains(actor));
    }
}
