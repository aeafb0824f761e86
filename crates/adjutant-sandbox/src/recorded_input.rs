//! The player's inputs as script steps. Steps use names, so they stay valid after an edit.

use adjutant_core::model::{
    ActorName, ByName, CommandId, Expr, InputOf, KindId, Location, Place, Real, ScriptStep, Source,
    Table, Tag, TaskTypeId, Translator,
};
use adjutant_core::runtime::program::Code;
use adjutant_core::runtime::{
    ActorId, AttributeIndex, CommandIndex, KindIndex, Named, TagIndex, TaskTypeIndex, Tick, Value,
};
use adjutant_project::{ById, Input};

use super::Sandbox;

#[derive(Clone, Debug, PartialEq)]
pub struct RecordedInput {
    pub tick: Tick,
    pub step: ScriptStep,
    /// The actors that it names and that were created during play.
    pub later: Vec<ActorName>,
    /// A description for the timeline, and for the message that it cannot be replayed.
    pub description: String,
}

impl Sandbox {
    /// Returns `None` for an input with a formula or an argument, which only a script can give.
    pub(super) fn record(&self, input: &Input) -> Option<RecordedInput> {
        let mut namer = Namer { sandbox: self, later: Vec::new() };
        let mut step = input.translate(&mut namer, &Source::Settings.into())?;
        // A drag can end outside the map, but a script's corners must be on it.
        if let InputOf::Designate { at, to, .. } | InputOf::Place { at, to, .. } = &mut step {
            *to = to.filter(|to| to != at).map(|to| self.nearest_on_map(to));
            *at = self.nearest_on_map(*at);
        }
        let what = self.describe_input(input);
        let description =
            step.subject().map_or(what.clone(), |(_, name)| format!("{name}: {what}"));
        Some(RecordedInput { tick: self.now(), step, later: namer.later, description })
    }

    fn describe_input(&self, input: &Input) -> String {
        use InputOf::*;
        let pack = self.pack();
        match *input {
            _ if let Some(order) = self.view().group_order(input).map(|it| it.order) => {
                self.view().describe_order(&order)
            }
            Post { task, .. } | Designate { task, .. } | DoNow { task, .. } => {
                pack.task_types[task].name.to_string()
            }
            SetAutocast { command, on, .. } => {
                let name = self.view().command_name(command);
                format!("Autocast {name} {}", if on { "on" } else { "off" })
            }
            Place { kind, .. } => pack.kinds[kind].name.to_string(),
            SetAttribute { attribute, to, .. } => {
                format!("Set {} to {to}", pack.attribute_name(attribute))
            }
            AddTag { tag, .. } => format!("Add {}", pack.tag_name(tag)),
            RemoveTag { tag, .. } => format!("Remove {}", pack.tag_name(tag)),
            Alert { on, .. } => if on { "Raise an alert" } else { "End the alert" }.to_owned(),
            Forbid { on, .. } => if on { "Forbid" } else { "Allow" }.to_owned(),
            _ => input.label().to_owned(),
        }
    }

    fn nearest_on_map(&self, at: Location) -> Location {
        let last = |tiles: usize| tiles.saturating_sub(1) as f64;
        let (right, bottom) = (last(self.scenario.map.width()), last(self.scenario.map.rows.len()));
        Location::new(at.x.clamp(0.0, right), at.y.clamp(0.0, bottom))
    }
}

struct Namer<'a> {
    sandbox: &'a Sandbox,
    later: Vec<ActorName>,
}

impl Translator<ById, ByName> for Namer<'_> {
    fn actor(&mut self, &actor: &ActorId, _: &Place) -> Option<ActorName> {
        let name = self.sandbox.script_name(actor);
        self.later.extend((!self.sandbox.world.host.is_from_scenario(actor)).then(|| name.clone()));
        Some(name)
    }

    fn command(&mut self, &command: &CommandIndex, _: &Place) -> Option<CommandId> {
        Some(self.sandbox.pack().command_id(command).into())
    }

    fn target(&mut self, target: &Code, place: &Place) -> Option<Option<Expr>> {
        let Code::Const(target) = target else { return None };
        let real = Real::new;
        Some(match target {
            Value::Actor(Some(actor)) => Some(Expr::Actor(self.actor(actor, place)?)),
            Value::Location(at) => Some(Expr::Location(real(at.x), real(at.y), real(at.z))),
            Value::Direction(to) => Some(Expr::Direction(real(to.x), real(to.y), real(to.z))),
            _ => None,
        })
    }

    fn arguments(&mut self, arguments: &Named<Code>, _: &Place) -> Option<Table<Expr>> {
        arguments.is_empty().then(Table::default)
    }

    fn tag(&mut self, &tag: &TagIndex, _: &Place) -> Option<Tag> {
        Some(self.sandbox.pack().tag_name(tag).into())
    }

    fn attribute(&mut self, &attribute: &AttributeIndex, _: &Place) -> Option<String> {
        Some(self.sandbox.pack().attribute_name(attribute).to_owned())
    }

    fn kind(&mut self, &kind: &KindIndex, _: &Place) -> Option<KindId> {
        Some(self.sandbox.pack().kind_id(kind).into())
    }

    fn task_type(&mut self, &task_type: &TaskTypeIndex, _: &Place) -> Option<TaskTypeId> {
        Some(self.sandbox.pack().task_type_id(task_type).into())
    }
}
