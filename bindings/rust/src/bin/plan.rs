//! `plan PROJECT SCENARIO FOLDER` exports a project's pack, and writes the calls that a scenario makes.
//!
//! A script names its targets with expressions, and ends on a condition, which no game has. So the
//! sandbox plays it once, and the plan has each call with its plain values. It has no results.
//! Those are in the file `expected`, the sandbox's own trace, which no player reads.
//!
//! The file `plan` is a list of words, each ended by a zero byte. `play.rs` shows how to read them.

use std::error::Error;
use std::fmt::{Display, Write};
use std::path::Path;
use std::process::ExitCode;

use adjutant::world::{GroupOrder, Hauling, SupplyScheme};
use adjutant::{ActorId, GroupKind, Location, Pack, Value, Way, Whom};
use adjutant_core::model::InputOf;
use adjutant_core::runtime::large_stack;
use adjutant_project::{Folder, Input, Progress, ResolvedActor, check, export};
use adjutant_sandbox::{Sandbox, ScriptCall, Setup};

fn main() -> ExitCode {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [project, scenario, out] = &arguments[..] else {
        eprintln!("usage: plan PROJECT SCENARIO FOLDER");
        return ExitCode::from(2);
    };
    let work =
        || write_plan(project.as_ref(), scenario, out.as_ref()).map_err(|error| error.to_string());
    match large_stack::run(work).unwrap_or(Err("cannot start a thread".to_owned())) {
        Ok(()) => return ExitCode::SUCCESS,
        Err(error) => eprintln!("error: {error}"),
    }
    ExitCode::FAILURE
}

fn write_plan(project: &Path, scenario: &str, out: &Path) -> Result<(), Box<dyn Error>> {
    let project = Folder::open(project)?.project().clone();
    let checked = check(&project, None);
    if let Some(problem) = checked.pack_errors().chain(checked.scenario_errors(scenario)).next() {
        return Err(format!("{}; `adjutant check` tells more", problem.message).into());
    }
    let unknown = || format!("there is no scenario \"{scenario}\"");
    let map = project.scenarios.get(scenario).ok_or_else(unknown)?.map.to_string();
    export(&project, &checked, None, &out.join("pack"), &Progress::default())?;

    let mut sandbox =
        Setup { project, pack: checked.pack.clone(), scenario: scenario.into(), seed: None }
            .start();
    let mut plan = Plan { pack: &checked.pack, text: String::new() };
    plan.start(&sandbox, &map);
    let mut expected = String::new();
    while !sandbox.is_over() {
        sandbox.step_observed(&mut |sandbox, call| plan.call(sandbox, call), |_| ());
        for record in sandbox.take_records().iter().filter(|it| !it.is_state_detail()) {
            writeln!(expected, "{}", sandbox.world.trace_line(record))?;
        }
        plan.word("tick");
    }
    writeln!(expected, "{}", sandbox.world.last_trace_line())?;
    std::fs::write(out.join("expected"), expected)?;
    Ok(std::fs::write(out.join("plan"), plan.text)?)
}

/// Every value has all the fields of `AdjValue`, in their order.
#[derive(Default)]
struct Fields<'a> {
    kind: u8,
    number: f64,
    vector: Location,
    actor: Option<ActorId>,
    actors: &'a [ActorId],
    text: &'a str,
    key: &'a str,
}

struct Plan<'a> {
    pack: &'a Pack,
    text: String,
}

impl Plan<'_> {
    fn word(&mut self, word: impl Display) -> &mut Self {
        _ = write!(self.text, "{word}\0");
        self
    }

    fn number(&mut self, number: f64) -> &mut Self {
        self.word(format_args!("{number:?}"))
    }

    fn flag(&mut self, is_on: bool) -> &mut Self {
        self.word(u8::from(is_on))
    }

    /// Actors are numbered as the C library does, from 1.
    fn actor(&mut self, actor: impl Into<Option<ActorId>>) -> &mut Self {
        self.word(actor.into().map_or(0, |it| it.0 + 1))
    }

    fn vector(&mut self, Location { x, y, z }: Location) -> &mut Self {
        self.number(x).number(y).number(z)
    }

    fn way(&mut self, way: Way) -> &mut Self {
        self.word(way as u8)
    }

    fn list<T>(
        &mut self,
        items: &[T],
        mut each: impl for<'p> FnMut(&'p mut Self, &T) -> &'p mut Self,
    ) -> &mut Self {
        self.word(items.len());
        items.iter().for_each(|item| _ = each(self, item));
        self
    }

    fn value(&mut self, value: &Value) -> &mut Self {
        let (pack, none) = (self.pack, Fields::default());
        let Fields { kind, number, vector, actor, actors, text, key } = match value {
            Value::Actor(None) => none,
            &Value::Number(number) => Fields { kind: 1, number, ..none },
            &Value::Bool(holds) => Fields { kind: 2, number: holds.into(), ..none },
            Value::Text(it) => Fields { kind: 3, text: it.as_str(), key: it.key(), ..none },
            &Value::Location(vector) => Fields { kind: 4, vector, ..none },
            &Value::Direction(vector) => Fields { kind: 5, vector, ..none },
            &Value::Actor(actor) => Fields { kind: 6, actor, ..none },
            Value::Actors(actors) => Fields { kind: 7, actors, ..none },
            &Value::Tag(it) => Fields { kind: 8, text: pack.tag_name(it), ..none },
            &Value::Command(it) => Fields { kind: 9, text: pack.command_id(it), ..none },
            &Value::Kind(it) => Fields { kind: 10, text: pack.kind_id(it), ..none },
            &Value::TaskType(it) => Fields { kind: 11, text: pack.task_type_id(it), ..none },
        };
        self.word(kind).number(number).vector(vector).actor(actor);
        self.list(actors, |plan, &it| plan.actor(it)).word(text).word(key)
    }

    fn start(&mut self, Sandbox { scenario, .. }: &Sandbox, map: &str) {
        let supply =
            scenario.supply.map_or(0, |it| if it == SupplyScheme::AtPickup { 1 } else { 2 });
        let hauling = scenario.haul.map_or(0, |it| if it == Hauling::WhenMarked { 1 } else { 2 });
        self.word(map).word(scenario.seed).word(supply).word(hauling);
        scenario.actors.iter().for_each(|actor| self.add(actor));
        for actor in &scenario.actors {
            actor
                .member_of
                .iter()
                .for_each(|&group| _ = self.word("join").actor(actor.id).actor(group));
            if let Some(stack) = actor.stack {
                self.word("set_stack").actor(actor.id).word(stack.count).actor(stack.holder);
            }
            if let Some((_, Some(leader))) = actor.group {
                self.word("set_leader").actor(actor.id).actor(leader);
            }
        }
    }

    fn add(&mut self, actor: &ResolvedActor) {
        let pack = self.pack;
        let group = actor.group.map_or(0, |(kind, _)| if kind == GroupKind::Squad { 1 } else { 2 });
        self.word("add_actor").word(actor.kind.map_or("", |it| pack.kind_id(it)));
        self.vector(actor.at.unwrap_or_default())
            .word(&actor.name)
            .word(group)
            .flag(actor.at.is_none());
        self.vector(actor.facing.unwrap_or_default())
            .word(actor.route.as_deref().unwrap_or_default());
        self.list(&actor.tags, |plan, &it| plan.word(pack.tag_name(it)));
        self.list(&actor.attributes, |plan, &(it, value)| {
            plan.word(pack.attribute_name(it)).number(value)
        });
        self.list(&actor.preferences, |plan, &(it, value)| {
            plan.word(pack.task_type_id(it)).number(value)
        });
        self.number(actor.weight.unwrap_or_default());
    }

    fn call(&mut self, sandbox: &Sandbox, call: ScriptCall<'_>) {
        match call {
            ScriptCall::Orders(orders) => _ = self.word("give_all").list(orders, Self::order),
            ScriptCall::Other(input) => self.input(sandbox, input),
        }
    }

    fn order(&mut self, GroupOrder { recipients, order, way, whom, .. }: &GroupOrder) -> &mut Self {
        let pack = self.pack;
        self.list(recipients, |plan, &it| plan.actor(it)).word(pack.command_id(order.command));
        self.value(&order.target.into())
            .way(*way)
            .flag(*whom == Whom::MostSuitable)
            .actor(order.issuer);
        self.list(&Vec::from_iter(order.arguments()), |plan, (name, value)| {
            plan.word(name).value(value)
        })
    }

    fn input(&mut self, Sandbox { world, .. }: &Sandbox, input: &Input) {
        use InputOf::*;
        let (pack, runtime) = (self.pack, world.runtime());
        let queued = |unit: ActorId, place: u32| {
            runtime.queue(unit).nth(place.saturating_sub(1) as usize).map_or(0, |it| it.id.0)
        };
        match *input {
            Issue { .. } | Append { .. } | InsertFront { .. } => {
                unreachable!("orders come as `ScriptCall::Orders`")
            }
            Smart { unit, ref also, ref target, way } => {
                let target = runtime.evaluate_target(world.host(), target).into();
                self.word("give_smart")
                    .list(&[&[unit], &also[..]].concat(), |plan, &it| plan.actor(it))
                    .value(&target)
                    .way(way)
            }
            SetAutocast { unit, command, on } => {
                self.word("set_autocast").actor(unit).word(pack.command_id(command)).flag(on)
            }
            Cancel { unit } => self.word("cancel").actor(unit),
            ClearQueue { unit } => self.word("clear_queue").actor(unit),
            RemoveQueued { unit, place } => {
                self.word("remove_queued").actor(unit).word(queued(unit, place))
            }
            MoveQueued { unit, place, to } => self
                .word("move_queued")
                .actor(unit)
                .word(queued(unit, place))
                .word(to.saturating_sub(1)),
            AddTag { actor, tag, seconds: None } => {
                self.word("add_tag").actor(actor).word(pack.tag_name(tag))
            }
            AddTag { actor, tag, seconds: Some(seconds) } => self
                .word("add_timed_tag")
                .actor(actor)
                .word(pack.tag_name(tag))
                .number(seconds.get()),
            RemoveTag { actor, tag } => {
                self.word("remove_tag").actor(actor).word(pack.tag_name(tag))
            }
            SetAttribute { actor, attribute, to } => self
                .word("set_attribute")
                .actor(actor)
                .word(pack.attribute_name(attribute))
                .number(to.get()),
            SendEvent { actor, event, magnitude, at } => {
                let place = at.map_or(Value::Actor(None), Value::Location);
                self.word("send_event")
                    .actor(actor)
                    .word(pack.tag_name(event))
                    .number(magnitude.get())
                    .value(&place)
            }
            Remove { actor } => self.word("remove_actor").actor(actor),
            Post { task, object } => {
                self.word("post_task").word(pack.task_type_id(task)).actor(object)
            }
            Designate { task, at, to } => self
                .word("designate")
                .word(pack.task_type_id(task))
                .vector(at)
                .vector(to.unwrap_or(at)),
            Place { kind, at, to } => {
                self.word("place").word(pack.kind_id(kind)).vector(at).vector(to.unwrap_or(at))
            }
            Withdraw { object } => self.word("withdraw").actor(object),
            Weigh { object, weight } => {
                self.word("set_object_weight").actor(object).number(weight.get())
            }
            Alert { object, on } => self.word("set_alert").actor(object).flag(on),
            Forbid { object, on } => self.word("set_forbidden").actor(object).flag(on),
            Prefer { unit, task, preference } => self
                .word("set_preference")
                .actor(unit)
                .word(pack.task_type_id(task))
                .number(preference.get().max(0.0)),
            DoNow { unit, task, object, way } => self
                .word("order_task")
                .actor(unit)
                .word(pack.task_type_id(task))
                .actor(object)
                .way(way),
            SetWall { at, wall } => self.word("set_wall").vector(at).flag(wall),
        };
    }
}
