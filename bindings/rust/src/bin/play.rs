//! `play FOLDER` makes the calls of a plan through the Rust API, and prints the trace. With `--time` it
//! reads what a game would after each tick, and prints the seconds that all took. With
//! `--record FILE` it records.

use std::error::Error;
use std::hint::black_box;
use std::io::{BufWriter, Write};
use std::path::PathBuf;
use std::str::{FromStr, SplitTerminator};
use std::sync::Arc;

use adjutant::colony::Record;
use adjutant::world::{GroupOrder, Hauling, NewActor, SupplyScheme, World, WorldOptions};
use adjutant::{
    ActorId, Event, EventKind, GroupKind, Location, Order, Pack, Stack, TagIndex, Target,
    TaskTypeIndex, Text, TreeEvent, Value, Way, Whom,
};
use cpu_time::ProcessTime;

type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> Outcome<()> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("usage: play FOLDER")?);
    let (pack, text) =
        (Arc::new(Pack::load(folder.join("pack"))?), std::fs::read_to_string(folder.join("plan"))?);
    let mut plan = Plan { words: text.split_terminator('\0'), pack: &pack };
    let mut options = WorldOptions::on_map(plan.word()?);
    options.seed = plan.parse()?;
    options.supply =
        plan.choice([None, Some(SupplyScheme::AtPickup), Some(SupplyScheme::PerSource)])?;
    options.hauling = plan.choice([None, Some(Hauling::WhenMarked), Some(Hauling::Always)])?;
    let (mut world, mut out) =
        (World::new(Arc::clone(&pack), options)?, BufWriter::new(std::io::stdout()));
    if let Some(recording) = std::env::args_os().nth(3) {
        world.runtime_mut().record(recording)?;
    }
    let (is_timed, started) = (std::env::args_os().count() == 3, ProcessTime::now());
    while let Some(call) = plan.words.next() {
        if call != "tick" {
            plan.call(call, &mut world)?;
            continue;
        }
        world.tick();
        let records = Vec::from_iter(world.drain_records());
        if is_timed {
            black_box((records, Vec::from_iter(world.host().poses())));
            continue;
        }
        for record in records {
            // `adjutant run` prints these only on request.
            if !matches!(
                record,
                Record::Runtime(Event {
                    kind: EventKind::StateChanged { .. } | EventKind::Sent { .. },
                    ..
                })
            ) {
                writeln!(out, "{}", world.trace_line(&record))?;
            }
        }
    }
    if is_timed {
        writeln!(out, "{}", started.elapsed().as_secs_f64())?;
    }
    writeln!(out, "{}", world.last_trace_line())?;
    Ok(out.flush()?)
}

struct Plan<'a> {
    words: SplitTerminator<'a, char>,
    pack: &'a Pack,
}

impl<'a> Plan<'a> {
    fn word(&mut self) -> Outcome<&'a str> {
        Ok(self.words.next().ok_or("the plan ends early")?)
    }

    fn parse<T: FromStr<Err: Error + 'static>>(&mut self) -> Outcome<T> {
        Ok(self.word()?.parse()?)
    }

    fn choice<T, const N: usize>(&mut self, all: [T; N]) -> Outcome<T> {
        Ok(all.into_iter().nth(self.parse()?).ok_or("the plan has an unknown choice")?)
    }

    fn named<T>(&mut self, find: fn(&Pack, &str) -> Option<T>) -> Outcome<T> {
        let name = self.word()?;
        Ok(find(self.pack, name).ok_or_else(|| format!("the pack has no {name}"))?)
    }

    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Outcome<T>) -> Outcome<Vec<T>> {
        (0..self.parse::<usize>()?).map(|_| item(self)).collect()
    }

    fn flag(&mut self) -> Outcome<bool> {
        self.choice([false, true])
    }

    fn way(&mut self) -> Outcome<Way> {
        self.choice([Way::Issue, Way::Append, Way::InsertFront])
    }

    fn tag(&mut self) -> Outcome<TagIndex> {
        self.named(Pack::tag)
    }

    fn task_type(&mut self) -> Outcome<TaskTypeIndex> {
        self.named(Pack::task_type)
    }

    fn optional_actor(&mut self) -> Outcome<Option<ActorId>> {
        Ok(self.parse::<u64>()?.checked_sub(1).map(ActorId))
    }

    fn actor(&mut self) -> Outcome<ActorId> {
        Ok(self.optional_actor()?.ok_or("an actor is missing")?)
    }

    fn vector(&mut self) -> Outcome<Location> {
        Ok(Location { x: self.parse()?, y: self.parse()?, z: self.parse()? })
    }

    fn value(&mut self) -> Outcome<Value> {
        let (kind, number, vector): (usize, f64, _) =
            (self.parse()?, self.parse()?, self.vector()?);
        let (actor, actors, text, key) =
            (self.optional_actor()?, self.list(Self::actor)?, self.word()?, self.word()?);
        let by_kind = [
            Some(Value::Actor(None)),
            Some(Value::Number(number)),
            Some(Value::Bool(number != 0.0)),
            Some(Value::Text(Text::new(key, text))),
            Some(Value::Location(vector)),
            Some(Value::Direction(vector)),
            Some(Value::Actor(actor)),
            Some(Value::Actors(actors.into())),
            self.pack.tag(text).map(Value::Tag),
            self.pack.command(text).map(Value::Command),
            self.pack.kind(text).map(Value::Kind),
            self.pack.task_type(text).map(Value::TaskType),
        ];
        Ok(by_kind.into_iter().nth(kind).flatten().ok_or("the plan has an unknown value")?)
    }

    fn target(&mut self) -> Outcome<Target> {
        Ok(match self.value()? {
            Value::Actor(Some(actor)) => Target::Actor(actor),
            Value::Location(at) => Target::Location(at),
            Value::Direction(toward) => Target::Direction(toward),
            _ => Target::None,
        })
    }

    fn new_actor(&mut self) -> Outcome<NewActor> {
        let mut actor = NewActor::default();
        (actor.kind, actor.at, actor.name) =
            (self.pack.kind(self.word()?), Some(self.vector()?), self.parse()?);
        actor.group = self.choice([None, Some(GroupKind::Squad), Some(GroupKind::Team)])?;
        actor.at = self.choice([actor.at, None])?;
        (actor.facing, actor.route) =
            (Some(self.vector()?), Some(self.parse::<String>()?).filter(|it| !it.is_empty()));
        actor.tags = self.list(Self::tag)?;
        actor.attributes = self.list(|plan| Ok((plan.named(Pack::attribute)?, plan.parse()?)))?;
        actor.preferences = self.list(|plan| Ok((plan.task_type()?, plan.parse()?)))?;
        actor.weight = Some(self.parse()?).filter(|&it| it > 0.0);
        Ok(actor)
    }

    fn order(&mut self) -> Outcome<GroupOrder> {
        let mut given = GroupOrder::new(
            self.list(Self::actor)?,
            Order::new(self.named(Pack::command)?, self.target()?),
        );
        (given.way, given.whom) = (self.way()?, self.choice([Whom::All, Whom::MostSuitable])?);
        given.order.issuer = self.optional_actor()?;
        for (name, value) in self.list(|plan| Ok((plan.word()?, plan.value()?)))? {
            given.order = given.order.with_argument(name, value);
        }
        Ok(given)
    }

    fn call(&mut self, call: &str, world: &mut World) -> Outcome<()> {
        match call {
            "add_actor" => _ = world.add_actor(self.new_actor()?),
            "join" => world.join(self.actor()?, self.actor()?),
            "set_leader" => world.set_leader(self.actor()?, self.actor()?),
            "set_stack" => {
                world.set_stack(self.actor()?, Stack::new(self.parse()?, self.optional_actor()?))
            }
            "give_all" => _ = world.give(self.list(Self::order)?),
            "cancel" => world.cancel(self.actor()?),
            "clear_queue" => world.clear_queue(self.actor()?),
            "designate" => world.designate(self.task_type()?, [self.vector()?, self.vector()?]),
            "place" => world.place(self.named(Pack::kind)?, [self.vector()?, self.vector()?]),
            "withdraw" => world.withdraw(self.actor()?),
            "order_task" => {
                _ = world.order_task(self.actor()?, self.task_type()?, self.actor()?, self.way()?)
            }
            "set_wall" => world.set_wall(self.vector()?, self.flag()?),
            _ => return self.call_in_scope(call, world),
        }
        Ok(())
    }

    fn call_in_scope(&mut self, call: &str, world: &mut World) -> Outcome<()> {
        let pack = self.pack;
        world.scope(|runtime, host, board| {
            match call {
                "give_smart" => {
                    _ = runtime.give_smart(
                        host,
                        &self.list(Self::actor)?,
                        self.target()?,
                        self.way()?,
                    )
                }
                "set_autocast" => {
                    runtime.set_autocast(self.actor()?, self.named(Pack::command)?, self.flag()?)
                }
                "remove_queued" | "move_queued" => {
                    let (unit, number) = (self.actor()?, self.word()?);
                    let place: Option<usize> =
                        (call == "move_queued").then(|| self.parse()).transpose()?;
                    let order =
                        runtime.queue(unit).map(|it| it.id).find(|it| it.0.to_string() == number);
                    match (order, place) {
                        (Some(order), Some(place)) => runtime.move_queued(unit, order, place),
                        (Some(order), None) => runtime.remove_queued(host, unit, order),
                        (None, _) => {}
                    }
                }
                "add_tag" => runtime.add_tag(host, self.actor()?, self.tag()?, None),
                "add_timed_tag" => runtime.add_tag(
                    host,
                    self.actor()?,
                    self.tag()?,
                    Some(pack.ticks(self.parse()?)),
                ),
                "remove_tag" => runtime.remove_tag(host, self.actor()?, self.tag()?),
                "set_attribute" => runtime.set_attribute(
                    host,
                    self.actor()?,
                    self.named(Pack::attribute)?,
                    self.parse()?,
                ),
                "send_event" => {
                    let (actor, mut event) = (self.actor()?, TreeEvent::new(self.tag()?));
                    event.magnitude = self.parse()?;
                    event.place =
                        if let Target::Location(at) = self.target()? { Some(at) } else { None };
                    runtime.send_event(actor, event);
                }
                "remove_actor" => runtime.remove_actor(host, self.actor()?),
                "post_task" => _ = board.post(runtime, host, self.task_type()?, self.actor()?),
                "set_object_weight" => board.set_object_weight(self.actor()?, self.parse()?),
                "set_alert" => board.set_alert(self.actor()?, self.flag()?),
                "set_forbidden" => board.set_forbidden(self.actor()?, self.flag()?),
                "set_preference" => {
                    board.set_preference(self.actor()?, self.task_type()?, self.parse()?)
                }
                _ => return Err(format!("the plan has the unknown call {call}").into()),
            }
            Ok(())
        })
    }
}
