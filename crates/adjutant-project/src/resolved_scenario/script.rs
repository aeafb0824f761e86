//! A scenario's script, with its names resolved.

use adjutant_core::model::{
    ActorName, ByName, CommandId, Expr, InputOf, KindId, Location, Place, Refs, ScriptStep, Table,
    Tag, TaskTypeId, Translator, Type,
};
use adjutant_core::runtime::program::{Code, TaskOrigin};
use adjutant_core::runtime::{
    ActorId, AttributeIndex, CommandIndex, KindIndex, Named, TagIndex, TaskTypeIndex, Value,
};

use super::Resolver;

/// An input that is ready to apply to a run.
pub type Input = InputOf<ById>;

#[derive(Clone, Debug)]
pub struct ById;

impl Refs for ById {
    type Actor = ActorId;
    type Command = CommandIndex;
    type Target = Code;
    type Arguments = Named<Code>;
    type Tag = TagIndex;
    type Attribute = AttributeIndex;
    type Kind = KindIndex;
    type TaskType = TaskTypeIndex;
}

/// No actor ever has this id, and every binding can still spell it.
const FIRST_PLACEHOLDER: u64 = 1 << 52;

/// Returns the name that an id is a placeholder for, if it is one. An actor that is created during
/// play has no id yet, so a script counts down from a very large id for each name in `later`.
pub fn placeholder_name(later: &[ActorName], actor: ActorId) -> Option<&ActorName> {
    later.get(usize::try_from(FIRST_PLACEHOLDER.checked_sub(actor.0)?).ok()?)
}

impl Resolver<'_> {
    pub(super) fn input(&mut self, step: &ScriptStep, place: &Place) -> Option<Input> {
        let input = step.translate(&mut StepResolver { resolver: self, command: None }, place);
        self.check_values(step, place).and(input)
    }

    /// Reports values that are out of range. Returns `None` if the step cannot be played.
    fn check_values(&mut self, step: &ScriptStep, place: &Place) -> Option<()> {
        let compiler = &mut self.compiler;
        match *step {
            InputOf::RemoveQueued { place: from, .. } => {
                compiler.at_least_one(from, "the place", &place.field("place"));
            }
            InputOf::MoveQueued { place: from, to, .. } => {
                compiler.at_least_one(from, "the place", &place.field("place"));
                compiler.at_least_one(to, "the place", &place.field("to"));
            }
            InputOf::AddTag { seconds: Some(seconds), .. } => {
                compiler.not_negative(seconds, "the time", &place.field("seconds"));
            }
            InputOf::Prefer { preference, .. } => {
                compiler.not_negative(preference, "the preference", &place.field("preference"));
            }
            InputOf::Weigh { weight, .. } => {
                _ = self.object_weight(weight, &place.field("weight"))?
            }
            InputOf::Post { ref task, .. } => self.check_posted_by_hand(task, place),
            InputOf::Designate { ref task, at, to } => {
                self.check_posted_by_hand(task, place);
                self.check_corners(at, to, place)?;
            }
            InputOf::Place { at, to, .. } => self.check_corners(at, to, place)?,
            InputOf::SetWall { at, .. } => self.check_corners(at, None, place)?,
            _ => {}
        }
        Some(())
    }

    fn check_posted_by_hand(&mut self, id: &str, place: &Place) {
        let origin = self.pack.task_type(id).map(|it| &self.pack.task_types[it].origin);
        if origin.is_some_and(|it| !matches!(it, TaskOrigin::Manual | TaskOrigin::Haul)) {
            let message = format!("tasks of \"{id}\" post themselves");
            let fix = "remove this step, or set the task type's `posted` to ByHand";
            self.compiler.error(&place.field("task"), message, fix);
        }
    }

    fn check_corners(&mut self, at: Location, to: Option<Location>, place: &Place) -> Option<()> {
        for (field, corner) in [("at", Some(at)), ("to", to)] {
            if let Some(corner) = corner
                && self.map?.tile_at(corner).is_none()
            {
                let message = format!("{corner} is off the map");
                self.compiler.error(&place.field(field), message, "use a tile that is on it");
                return None;
            }
        }
        Some(())
    }

    fn placeholder_id(&self, name: &ActorName) -> Option<ActorId> {
        let position = self.later_actors.iter().position(|later| later == name)?;
        Some(ActorId(FIRST_PLACEHOLDER - position as u64))
    }
}

struct StepResolver<'r, 'a> {
    resolver: &'r mut Resolver<'a>,
    /// The step's command, which comes before the arguments that are checked against it.
    command: Option<CommandId>,
}

impl Translator<ByName, ById> for StepResolver<'_, '_> {
    fn actor(&mut self, name: &ActorName, place: &Place) -> Option<ActorId> {
        self.resolver.placeholder_id(name).or_else(|| self.resolver.actor_id(name, place))
    }

    fn command(&mut self, id: &CommandId, place: &Place) -> Option<CommandIndex> {
        self.resolver.compiler.command_index(self.command.insert(id.clone()), place)
    }

    fn target(&mut self, target: &Option<Expr>, place: &Place) -> Option<Code> {
        Some(match target.as_ref().unwrap_or(&Expr::Nobody) {
            Expr::Actor(name) if let Some(actor) = self.resolver.placeholder_id(name) => {
                Code::Const(Value::Actor(Some(actor)))
            }
            target => self.resolver.compiler.expr(target, Type::Target, self.resolver.scope, place),
        })
    }

    fn arguments(&mut self, values: &Table<Expr>, place: &Place) -> Option<Named<Code>> {
        let Resolver { compiler, scope, .. } = self.resolver;
        Some(compiler.order_arguments(self.command.as_ref()?, values, *scope, place))
    }

    fn tag(&mut self, tag: &Tag, place: &Place) -> Option<TagIndex> {
        self.resolver.compiler.tag(tag, place)
    }

    fn attribute(&mut self, name: &String, place: &Place) -> Option<AttributeIndex> {
        self.resolver.compiler.attribute(name, place)
    }

    fn kind(&mut self, id: &KindId, place: &Place) -> Option<KindIndex> {
        self.resolver.compiler.kind_index(id, place)
    }

    fn task_type(&mut self, id: &TaskTypeId, place: &Place) -> Option<TaskTypeIndex> {
        self.resolver.compiler.task_type_index(id, place)
    }
}
