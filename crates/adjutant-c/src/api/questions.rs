//! Questions that only the game can answer

use std::ffi::c_void;
use std::sync::Arc;

use adjutant_core::{
    ActorId, Arguments, Extent, Location, Obedience, Pack, Question, Relation, TagIndex,
};
use adjutant_world::Hooks;

use super::{AdjActor, AdjArgument, AdjLocalized, AdjResult, AdjValue, AdjVec3, AdjWorld};
use crate::ffi::{Arena, Checked, List, Text, c_enum};
use crate::session::change;

c_enum! {
    /// What the game is asked, and in which fields of the question.
    pub enum AdjQuestionKind {
        /// Does the implemented condition `name` hold for `unit`, with these `arguments`?
        Condition,
        /// Is the ability `name` of `unit` ready, in a game that implements `use_ability`?
        CanUse,
        /// Does `unit` obey the command `name` for `target`? With no, it says the answer's `message`.
        Obeys,
        /// Is `target` valid for the command `name` of `unit`?
        ValidTarget,
        /// Is the actor `target` friendly, hostile or neutral to `unit`?
        Relation,
        /// Is there a line of sight between `start` and `end`?
        ClearLine,
        /// Is there a path from `start` to `end`? With yes, its length is the answer's `length`.
        PathLength,
    }
}

/// A question, which lasts until the handler returns.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct AdjQuestion {
    /// What is asked.
    pub kind: AdjQuestionKind,
    /// The unit that it is about.
    pub unit: AdjActor,
    /// A condition, an ability or a command.
    pub name: Text,
    /// The target.
    pub target: AdjValue,
    /// The arguments of a condition.
    pub arguments: List<AdjArgument>,
    /// Where a line or a path begins.
    pub start: AdjVec3,
    /// Where it ends.
    pub end: AdjVec3,
}

c_enum! {
    /// The game's reply. One that does not suit the question counts as none.
    pub enum AdjReply {
        /// Adjutant answers for itself.
        None,
        /// Yes.
        Yes,
        /// No.
        No,
        /// They are on the same side.
        Friendly,
        /// They are on different sides.
        Hostile,
        /// They are neither.
        Neutral,
    }
}

/// The game's answer to a question.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct AdjAnswer {
    /// The reply.
    pub reply: Checked<AdjReply>,
    /// The length of a path, in tiles.
    pub length: f64,
    /// What a unit says as it refuses. It must outlast the handler's return.
    pub message: AdjLocalized,
}

/// Answers a question, on the thread of the call that asks it. It must neither call Adjutant nor throw.
pub type AdjQuestionHandler =
    Option<extern "C" fn(user: *mut c_void, question: &AdjQuestion, answer: &mut AdjAnswer)>;

/// Has the world call the game with these kinds of question. Most games need none. A null handler ends that.
#[unsafe(no_mangle)]
pub extern "C" fn adj_set_question_handler(
    world: AdjWorld,
    kinds: List<Checked<AdjQuestionKind>>,
    handler: AdjQuestionHandler,
    user: *mut c_void,
) -> AdjResult {
    change(world, |world| {
        let (kinds, user) = (kinds.map(|it| it.get())?, user.expose_provenance());
        world.set_hooks(handler.map(|_| Arc::new(Handler { kinds, handler, user }) as _));
        Ok(())
    })
}

#[derive(Debug)]
struct Handler {
    kinds: Vec<AdjQuestionKind>,
    handler: AdjQuestionHandler,
    /// The address of the game's own data.
    user: usize,
}

impl Handler {
    fn ask(
        &self,
        kind: AdjQuestionKind,
        question: impl FnOnce(&Arena) -> AdjQuestion,
    ) -> Option<AdjAnswer> {
        let handler = self.handler.filter(|_| self.kinds.contains(&kind))?;
        let (arena, mut answer) = (Arena::default(), AdjAnswer::default());
        let question = AdjQuestion { kind, ..question(&arena) };
        handler(std::ptr::with_exposed_provenance_mut(self.user), &question, &mut answer);
        Some(answer)
    }

    fn ask_about_order(&self, kind: AdjQuestionKind, question: &Question<'_>) -> Option<AdjAnswer> {
        let (pack, order) = (question.pack(), question.order());
        self.ask(kind, |arena| AdjQuestion {
            unit: question.unit().into(),
            name: arena.text(pack.command_id(order.command)),
            target: arena.value(pack, &order.target.into()),
            ..AdjQuestion::default()
        })
    }

    fn ask_about_line(
        &self,
        kind: AdjQuestionKind,
        start: Location,
        end: Location,
    ) -> Option<AdjAnswer> {
        self.ask(kind, |_| AdjQuestion {
            start: start.into(),
            end: end.into(),
            ..AdjQuestion::default()
        })
    }
}

impl AdjAnswer {
    fn truth(&self) -> Option<bool> {
        match self.reply.get().ok()? {
            AdjReply::Yes => Some(true),
            AdjReply::No => Some(false),
            _ => None,
        }
    }
}

impl Hooks for Handler {
    fn condition(
        &self,
        pack: &Pack,
        id: &str,
        unit: Option<ActorId>,
        arguments: Arguments<'_>,
    ) -> Option<bool> {
        let question = |arena: &Arena| AdjQuestion {
            unit: unit.into(),
            name: arena.text(id),
            arguments: arena.arguments(pack, arguments.iter()),
            ..AdjQuestion::default()
        };
        self.ask(AdjQuestionKind::Condition, question)?.truth()
    }

    fn can_use(&self, pack: &Pack, unit: ActorId, ability: TagIndex) -> Option<bool> {
        let question = |arena: &Arena| AdjQuestion {
            unit: unit.into(),
            name: arena.text(pack.tag_name(ability)),
            ..AdjQuestion::default()
        };
        self.ask(AdjQuestionKind::CanUse, question)?.truth()
    }

    fn obeys(&self, question: &Question<'_>) -> Option<Obedience> {
        let answer = self.ask_about_order(AdjQuestionKind::Obeys, question)?;
        let AdjLocalized { text, key } = &answer.message;
        let says = || {
            adjutant_core::Text::new(key.get().unwrap_or_default(), text.get().unwrap_or_default())
        };
        Some(if answer.truth()? { Obedience::Obeys } else { Obedience::Refuses(says()) })
    }

    fn is_valid_target(&self, question: &Question<'_>) -> Option<bool> {
        self.ask_about_order(AdjQuestionKind::ValidTarget, question)?.truth()
    }

    fn decides_relations(&self) -> bool {
        self.kinds.contains(&AdjQuestionKind::Relation)
    }

    fn relation(&self, pack: &Pack, unit: ActorId, target: ActorId) -> Option<Relation> {
        let target = adjutant_core::Value::Actor(Some(target));
        let question = |arena: &Arena| AdjQuestion {
            unit: unit.into(),
            target: arena.value(pack, &target),
            ..AdjQuestion::default()
        };
        match self.ask(AdjQuestionKind::Relation, question)?.reply.get().ok()? {
            AdjReply::Friendly => Some(Relation::Friendly),
            AdjReply::Hostile => Some(Relation::Hostile),
            AdjReply::Neutral => Some(Relation::Neutral),
            _ => None,
        }
    }

    fn is_line_clear(&self, from: Location, to: Location) -> Option<bool> {
        self.ask_about_line(AdjQuestionKind::ClearLine, from, to)?.truth()
    }

    fn measures_paths(&self) -> bool {
        self.kinds.contains(&AdjQuestionKind::PathLength)
    }

    fn path_length(&self, from: Extent, to: Extent) -> Option<Option<f64>> {
        let (start, end) = from.nearest_pair(to);
        let answer = self.ask_about_line(AdjQuestionKind::PathLength, start, end)?;
        Some((answer.truth()? && answer.length.is_finite()).then_some(answer.length.max(0.0)))
    }
}
