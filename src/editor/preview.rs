//! The sandbox as the editor plays it: the clock, live reload, the selection and recent speech.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::document::{Document, Revision};
use super::insight::Insight;
use super::{trial, widgets};
use crate::colony::{BoardEvent, ClaimChange, Obstacle, Record, Release};
use crate::model::{AssetKind, AssetRef, CommandId, Icons, Problem, Scenario, ScenarioId, Source};
use crate::project::{Decree, Project, Stage};
use crate::runtime::{
    ActorId, CommandIndex, Event, EventKind, KindIndex, OrderChange, Pack, Reason, TaskTypeIndex,
    Tick,
};
use crate::sandbox::{Input, Sandbox};

/// The most that one frame spends on ticks. A slow world runs slow, and the window stays alive.
const FRAME_BUDGET: Duration = Duration::from_millis(12);
const BUBBLE_SECONDS: f64 = 2.5;

#[derive(Clone, Debug, PartialEq)]
pub enum Scene {
    Scenario(ScenarioId),
    /// A ready-made scene, in which this command is given if there is one.
    Trial(Option<CommandId>),
}

pub struct Preview {
    pub sandbox: Sandbox,
    pub scene: Scene,
    pub is_playing: bool,
    pub speed: f64,
    /// Takes the place of the scenario's seed from the next start on.
    pub seed: Option<u64>,
    /// Units, squads and other actors.
    pub selection: Vec<ActorId>,
    /// What each actor said last.
    pub bubbles: BTreeMap<ActorId, Bubble>,
    /// The last thing that went wrong for each unit.
    pub setbacks: BTreeMap<ActorId, Setback>,
    /// The project has new errors, so an earlier version runs.
    pub is_behind: bool,
    /// Rises with every change to the world.
    pub version: u64,
    /// Rises with every change but the passing of time.
    pub changes_by_hand: u64,
    pub insight: Insight,
    running: Running,
    seen: Revision,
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

pub struct Bubble {
    pub words: String,
    pub is_refusal: bool,
    until: Tick,
}

pub struct Setback {
    pub tick: Tick,
    pub what: String,
    pub why: String,
}

impl Running {
    fn of(document: &Document) -> Self {
        let (project, pack) = (document.project().clone(), Arc::clone(&document.checked().pack));
        Self { project, pack, faulty: faulty_files(&document.checked().problems) }
    }

    fn start(&self, scene: &Scene, seed: Option<u64>) -> Sandbox {
        let (stage, _) = match scene {
            Scene::Scenario(id) => Stage::new(&self.project, id, &self.pack),
            Scene::Trial(command) => Stage::new(
                &trial::set_up(&self.project, &self.pack, command.as_ref()),
                trial::ID,
                &self.pack,
            ),
        };
        let seed = seed.unwrap_or(stage.seed);
        Sandbox::new(Arc::clone(&self.pack), Arc::new(stage), seed)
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

fn first_scene(project: &Project) -> Scene {
    let chosen =
        project.settings.opens_with.as_ref().filter(|&id| project.scenarios.contains_key(id));
    chosen.or(project.scenarios.keys().next()).cloned().map_or(Scene::Trial(None), Scene::Scenario)
}

impl Preview {
    pub fn new(document: &Document) -> Self {
        let (running, scene) = (Running::of(document), first_scene(document.project()));
        let mut preview = Self {
            sandbox: running.start(&scene, None),
            scene,
            is_playing: true,
            speed: 1.0,
            seed: None,
            selection: Vec::new(),
            bubbles: BTreeMap::new(),
            setbacks: BTreeMap::new(),
            is_behind: false,
            version: 0,
            changes_by_hand: 0,
            insight: Insight::default(),
            running,
            seen: document.revision(),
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
        let runtime = &self.sandbox.runtime;
        let mut units = runtime.units_of(&self.selection);
        units.retain(|&unit| runtime.is_unit(unit));
        units
    }

    pub fn play(&mut self, scene: Scene) {
        self.scene = scene;
        self.restart();
        self.is_playing = true;
        self.select_first_busy_unit();
    }

    /// Keeps playing a scenario, or trying a command, that has got a new id.
    pub fn follow_rename(&mut self, asset: &AssetRef, new_id: &str) {
        if let (Scene::Scenario(ScenarioId(id)), AssetKind::Scenario)
        | (Scene::Trial(Some(CommandId(id))), AssetKind::Command) = (&mut self.scene, asset.kind)
            && *id == asset.id
        {
            new_id.clone_into(id);
        }
    }

    /// The first tick runs at once, or its script would wipe out orders given while paused.
    pub fn restart(&mut self) {
        self.sandbox = self.running.start(&self.scene, self.seed);
        self.bubbles.clear();
        self.setbacks.clear();
        self.changes_by_hand += 1;
        self.step();
    }

    pub fn step(&mut self) {
        self.sandbox.step();
        self.take_news();
    }

    pub fn input(&mut self, input: Input) {
        self.sandbox.input(input);
        self.changes_by_hand += 1;
        self.take_news();
    }

    pub fn decree(&mut self, decree: Decree) -> Result<(), Obstacle> {
        let answer = self.sandbox.decree(decree);
        self.changes_by_hand += 1;
        self.take_news();
        answer
    }

    /// Runs the ticks that fall due in `seconds` of real time.
    pub fn advance(&mut self, seconds: f64) {
        let (started, tick) =
            (Instant::now(), 1.0 / f64::from(self.sandbox.pack().ticks_per_second()));
        self.owed += seconds * self.speed;
        while self.owed >= tick && started.elapsed() < FRAME_BUDGET {
            self.owed -= tick;
            self.step();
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
        let is_gone = match &self.scene {
            Scene::Scenario(id) => !new.scenarios.contains_key(id),
            Scene::Trial(command) => {
                command.as_ref().is_some_and(|id| !new.commands.contains_key(id))
            }
        };
        let is_restaged = match &self.scene {
            // A command with errors could not be given, so its repair starts the trial over.
            Scene::Trial(_) => {
                new.kinds.keys().ne(old.kinds.keys()) || next.faulty != self.running.faulty
            }
            Scene::Scenario(id) => new.scenarios.get(id).is_some_and(|scenario| {
                old.scenarios.get(id).is_none_or(|earlier| !starts_alike(earlier, scenario))
                    || old.maps.get(&scenario.map) != new.maps.get(&scenario.map)
            }),
        };
        if is_gone || is_restaged || old.settings.ticks_per_second != new.settings.ticks_per_second
        {
            if is_gone {
                self.scene = first_scene(new);
            }
            self.restart();
        } else {
            self.sandbox.rebind(Arc::clone(&self.running.pack));
            self.follow_preferences(&next.project);
            self.changes_by_hand += 1;
            self.take_news();
        }
    }

    /// Applies an edit of the preferences that the scenario's workers start with.
    fn follow_preferences(&mut self, old: &Project) {
        let Scene::Scenario(id) = &self.scene else { return };
        let Some((old, new)) = old.scenarios.get(id).zip(self.running.project.scenarios.get(id))
        else {
            return;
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
                _ = self.sandbox.decree(Decree::Prefer(ActorId(place as u64), task_type, liking));
            }
        }
    }

    fn take_news(&mut self) {
        self.version += 1;
        let now = self.sandbox.now();
        let until = now + self.sandbox.pack().ticks(BUBBLE_SECONDS);
        for record in self.sandbox.take_records() {
            let setback = self.setback(&record);
            if let Some((speaker, words)) = record.speech() {
                self.bubbles.insert(
                    speaker,
                    Bubble { words: words.to_string(), is_refusal: setback.is_some(), until },
                );
            }
            self.setbacks.extend(setback);
        }
        let runtime = &self.sandbox.runtime;
        self.bubbles.retain(|_, bubble| bubble.until > now);
        self.setbacks.retain(|&unit, _| runtime.contains(unit));
        self.selection.retain(|&actor| runtime.contains(actor));
    }

    fn setback(&self, record: &Record) -> Option<(ActorId, Setback)> {
        let sandbox = &self.sandbox;
        let Event { tick, actor, kind } = match record {
            Record::Runtime(event) => event,
            &Record::Board(BoardEvent {
                tick,
                worker,
                task,
                change: ClaimChange::Released(why),
            }) => {
                // The player knows of what the player did, and a rejection has its own line.
                let is_news = matches!(
                    why,
                    Release::Failed | Release::TakenOver(_) | Release::Interrupted(_)
                );
                let (what, why) = (
                    format!("Left {}", sandbox.describe_task(task)),
                    sandbox.describe_release(why),
                );
                return is_news.then_some((worker, Setback { tick, what, why }));
            }
            Record::Board(_) => return None,
        };
        let (what, why) = match kind {
            EventKind::Stalled(node) => {
                ("Out of fuel".to_owned(), sandbox.describe_stall(node.as_ref()))
            }
            EventKind::Order {
                command,
                change: OrderChange::Rejected(reason) | OrderChange::Dropped(reason),
                ..
            } => {
                let verb = match reason {
                    Reason::Cleared | Reason::Removed => return None,
                    Reason::Refused { .. } => "Refused",
                    _ => "Rejected",
                };
                (
                    format!("{verb} {}", sandbox.command_name(*command)),
                    sandbox.describe_reason(reason),
                )
            }
            _ => return None,
        };
        Some((*actor, Setback { tick: *tick, what, why }))
    }
}
