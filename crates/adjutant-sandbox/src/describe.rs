//! Describes what the runtime and the board report, for a designer to read.

use adjutant_core::colony::{Obstacle, Release, Task, Urgency};
use adjutant_core::model::{Location, Node, Real, Tree};
use adjutant_core::runtime::{
    ActorId, CommandIndex, NodeRef, OffendingTag, Order, OrderView, Reason, Runner, Target, Tick,
    Ticks, Value,
};

use super::WorldView;

impl dyn WorldView + '_ {
    /// Says who is holding up a body, such as "waiting for Ann".
    pub fn describe_delay(&self, actor: ActorId) -> Option<String> {
        if let Some(delay) = self.runtime().production(actor).and_then(|it| it.delay) {
            return Some(delay.to_string());
        }
        let steering = self.steering(actor)?;
        let name = self.name(steering.waiting_for?);
        Some(if steering.is_blocked {
            format!("blocked by {name}")
        } else {
            format!("waiting for {name}")
        })
    }

    pub fn command_name(&self, command: CommandIndex) -> &str {
        let pack = self.pack();
        pack.command_info(command).map_or(pack.command_id(command), |info| info.name.as_str())
    }

    pub fn runner_name(&self, runner: Runner) -> &str {
        match runner {
            Runner::DefaultCommand(command) => self.command_name(command),
            Runner::Brain => "Brain",
        }
    }

    pub fn describe_order(&self, order: &Order) -> String {
        let name = self.command_name(order.command);
        match order.target {
            Target::None => name.to_owned(),
            target => format!("{name} → {}", self.describe_value(&target.into())),
        }
    }

    /// Describes an order, or the task that it carries out if it has one.
    pub fn describe_order_view(&self, view: OrderView<'_>) -> String {
        let task = self.board().task_of_order(view.id);
        task.map_or_else(|| self.describe_order(view.order), |task| self.describe_task(task))
    }

    pub fn describe_task(&self, task: Task) -> String {
        let (name, label) = (&self.pack().task_types[task.task_type].name, self.label(task.object));
        if self.is_from_scenario(task.object) {
            format!("{name} {label}")
        } else {
            format!("{name} {}", label.to_lowercase())
        }
    }

    /// Returns a scenario actor's name, or else the name of the actor's kind.
    pub fn label(&self, actor: ActorId) -> &str {
        let kind = self.runtime().kind_def(actor).filter(|_| !self.is_from_scenario(actor));
        kind.map_or(self.name(actor), |kind| kind.name.as_str())
    }

    /// Returns each of the scenario's own measures with its value, once the scenario has ended.
    pub fn describe_measures(&self) -> impl Iterator<Item = (&str, String)> {
        let values = self.end().into_iter().flat_map(|end| &end.measures);
        self.scenario().measures.iter().zip(values).map(|(measure, value)| {
            let value = match *value {
                Some(value) if measure.is_condition => {
                    self.describe_value(&Value::Bool(value > 0.0))
                }
                value => value.map_or("no value".to_owned(), |it| Real::new(it).to_string()),
            };
            (&*measure.name, value)
        })
    }

    pub fn describe_ticks(&self, span: Ticks) -> String {
        format!("{:.1} s", self.pack().seconds(span))
    }

    pub fn describe_time(&self, tick: Tick) -> String {
        self.describe_ticks(tick - Tick(0))
    }

    pub fn describe_value(&self, value: &Value) -> String {
        let pack = self.pack();
        match value {
            Value::Number(number) => Real::new(*number).to_string(),
            Value::Bool(holds) => if *holds { "yes" } else { "no" }.to_owned(),
            Value::Text(text) => format!("“{text}”"),
            Value::Tag(tag) => pack.tag_name(*tag).to_owned(),
            Value::Location(at) => at.to_string(),
            Value::Direction(toward) => compass_direction(*toward).to_owned(),
            Value::Actor(actor) => actor.map_or("nobody", |actor| self.name(actor)).to_owned(),
            Value::Actors(actors) if actors.len() == 1 => self.name(actors[0]).to_owned(),
            Value::Actors(actors) => {
                let names: Vec<&str> = actors.iter().map(|&actor| self.name(actor)).collect();
                format!("[{}]", names.join(", "))
            }
            Value::Command(command) => self.command_name(*command).to_owned(),
            Value::Kind(kind) => pack.kind_id(*kind).to_owned(),
            Value::TaskType(task_type) => pack.task_type_id(*task_type).to_owned(),
        }
    }

    /// Returns a state's name, or a behavior node's title.
    pub fn node_title(&self, node: &NodeRef) -> String {
        let pack = self.pack();
        let title = match pack.content.trees.get(pack.tree_id(node.tree())).map(|tree| &**tree) {
            Some(Tree::Behavior(tree)) => {
                tree.find(&node.name().into()).and_then(|path| tree.node(&path))
            }
            _ => None,
        };
        title.map_or_else(|| node.name().to_owned(), |node| node.title())
    }

    pub fn describe_stall(&self, node: Option<&NodeRef>) -> String {
        let place = node.map_or(String::new(), |node| {
            let tree = self.pack().tree_id(node.tree());
            format!(" in “{}” of the tree {tree}", self.node_title(node))
        });
        format!("Endless loop{place}: a loop takes no time, or nests without end")
    }

    pub fn describe_reason(&self, reason: &Reason) -> String {
        match reason {
            Reason::NoReceiver => "It has no receiver for this command".to_owned(),
            Reason::Requirements(unmet) => {
                let tags = unmet.tags.iter().map(|offending| self.describe_tag_failure(offending));
                let needs = unmet.needs.iter().map(ToString::to_string);
                Vec::from_iter(tags.chain(needs)).join("; ")
            }
            Reason::Refused { by, says } => format!("{} refuses: “{says}”", self.name(*by)),
            Reason::InvalidTarget => "The target is not valid".to_owned(),
            Reason::NoRoom { by: None } => "The ground is blocked".to_owned(),
            &Reason::NoRoom { by: Some(actor) } => {
                let state = if self.runtime().is_builder(actor) {
                    "is building there"
                } else {
                    "is in the way"
                };
                format!("{} {state}", self.name(actor))
            }
            Reason::Cleared => "The queue was cleared".to_owned(),
            Reason::Cost(short) if short.iter().any(|it| it.lacks_payer) => {
                "Nobody pays for it: it may need a team".to_owned()
            }
            Reason::Cost(short) => {
                let short = short.iter().map(|it| {
                    let name = self.pack().attribute_name(it.attribute);
                    let lacking = it.price.map(|price| Real::new(price - it.held));
                    lacking.map_or(format!("a price in {name}"), |it| format!("{it} more {name}"))
                });
                format!("Needs {}", short.collect::<Vec<_>>().join(" and "))
            }
            Reason::QueueFull => "The queue is at its limit".to_owned(),
            Reason::Removed => "It was removed".to_owned(),
        }
    }

    pub fn describe_tag_failure(&self, offending: &OffendingTag) -> String {
        let time = offending.time_left.map(|left| format!(" for {}", self.describe_ticks(left)));
        let time = time.unwrap_or_default();
        format!("{} {}{time}", offending.list.failure_label(), self.pack().tag_name(offending.tag))
    }

    pub fn describe_release(&self, why: Release) -> String {
        match why {
            Release::TakenOver(by) => return format!("Taken over by {}", self.name(by)),
            Release::Failed => "Its order failed",
            Release::Rejected => "Its order was rejected",
            Release::Cancelled => "Its order was cancelled",
            Release::Withdrawn => "It was taken off the board",
            Release::FinishedByAnother => "Another worker finished it",
            Release::Interrupted(Urgency::Vital) => "A vital need came up",
            Release::Interrupted(_) => "An alert came up",
            Release::Forbidden => "It was forbidden",
            Release::Never => "The preference became 0",
        }
        .to_owned()
    }

    pub fn describe_obstacle(&self, obstacle: &Obstacle) -> String {
        use Obstacle::*;
        let (pack, round) = (self.pack(), |number: f64| Real::new((number * 10.0).round() / 10.0));
        match obstacle {
            Never => "Never: its preference is 0".to_owned(),
            Factor(name) => format!("Not now: its factor “{name}” is 0"),
            Forbidden => "Forbidden".to_owned(),
            Taken { by, weight: None } => format!("Taken by {}", self.label(*by)),
            Taken { by, weight: Some(weight) } => {
                format!("Taken by {}, for whom it weighs {weight:.1}", self.label(*by))
            }
            Unreachable => "Unreachable: no path from here".to_owned(),
            NotNeeded { attribute, level, threshold } => {
                let (name, level) = (pack.attributes.name(*attribute), level.round() + 0.0);
                let or_less = if level > *threshold { " or less" } else { "" };
                format!("Not yet: {name} is {level}, needs {}{or_less}", round(*threshold))
            }
            NoMaterial(tag) => {
                format!("No material: no {} to spare within reach", pack.tag_name(*tag))
            }
            Unsupplied { tag, count } => format!("Waits for {count} × {}", pack.tag_name(*tag)),
            NoRoom => "No room: no store within reach takes it".to_owned(),
            CannotCarry => "The worker can carry nothing".to_owned(),
            WouldEnclose(actor) => format!("Waits: it would wall in {}", self.name(*actor)),
            NotMeasured => "Not yet measured".to_owned(),
            Gone => "There is no such task".to_owned(),
            BackingOff(left) => format!("Failed: tries again in {}", self.describe_ticks(*left)),
            Rejected(reason) => self.describe_reason(reason),
        }
    }
}

fn compass_direction(toward: Location) -> &'static str {
    /// The tangent of 22.5°, the boundary between two of the eight compass directions.
    const EDGE: f64 = 0.414;
    const NAMES: [[&str; 3]; 3] = [
        ["north-west", "north", "north-east"],
        ["west", "nowhere", "east"],
        ["south-west", "south", "south-east"],
    ];
    let side = |along: f64, across: f64| match along {
        _ if along.abs() <= across.abs() * EDGE => 1,
        ..0.0 => 0,
        _ => 2,
    };
    NAMES[side(toward.y, toward.x)][side(toward.x, toward.y)]
}
