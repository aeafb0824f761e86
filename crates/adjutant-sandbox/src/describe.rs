//! Describes what the runtime and the board report, for a designer to read.

use adjutant_core::colony::Task;
use adjutant_core::model::{Location, Node, Real, Tree};
use adjutant_core::runtime::{
    ActorId, CommandIndex, NodeRef, Order, OrderView, Runner, Target, Tick, Value,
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
