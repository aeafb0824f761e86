//! Playing the steps of a script.

use super::{Input, Sandbox, Tweak};
use crate::model::{ActorName, in_words};
use crate::project::{Cue, Stage, StagedOrder};
use crate::runtime::{ActorId, Letter, Order, Target, TreeEvent};

impl Sandbox {
    /// Plays the cues of one tick. Orders that follow each other are given at one moment.
    pub(super) fn play_all<'a>(&mut self, stage: &Stage, cues: impl Iterator<Item = &'a Cue>) {
        let mut letters = Vec::new();
        for cue in cues {
            if let Cue::Give(to, staged) = cue {
                letters.push(self.letter(stage, to, staged));
            } else {
                self.deliver(&std::mem::take(&mut letters));
                self.play(stage, cue);
            }
        }
        self.deliver(&letters);
    }

    fn deliver(&mut self, letters: &[Letter]) {
        if !letters.is_empty() {
            self.runtime.deliver(&mut self.world, letters);
            self.collect();
        }
    }

    fn letter(&self, stage: &Stage, to: &[ActorId], staged: &StagedOrder) -> Letter {
        let to = to.iter().map(|&actor| self.real_actor(stage, actor)).collect();
        Letter { to, order: Some((self.order(stage, staged), staged.way, staged.whom)) }
    }

    /// Plays one of the cues of `stage`.
    pub(super) fn play(&mut self, stage: &Stage, cue: &Cue) {
        let real = |actor: ActorId| self.real_actor(stage, actor);
        match *cue {
            Cue::Give(ref to, ref staged) => self.deliver(&[self.letter(stage, to, staged)]),
            Cue::Cancel(to) => {
                for unit in self.runtime.units_of(&[real(to)]) {
                    self.runtime.cancel(&mut self.world, unit);
                }
            }
            Cue::ClearQueue(to) => {
                for unit in self.runtime.units_of(&[real(to)]) {
                    self.runtime.clear_queue(&mut self.world, unit);
                }
            }
            Cue::RemoveQueued(unit, at) => self.input(Input::RemoveQueued(real(unit), at)),
            Cue::MoveQueued(unit, from, to) => self.input(Input::MoveQueued(real(unit), from, to)),
            Cue::AddTag(actor, tag, span) => {
                let actor = real(actor);
                self.runtime.add_tag(&mut self.world, actor, tag, span);
            }
            Cue::RemoveTag(actor, tag) => self.input(Input::Tweak(real(actor), Tweak::Revoke(tag))),
            Cue::SetAttribute(actor, attribute, value) => {
                self.input(Input::Tweak(real(actor), Tweak::Set(attribute, value)));
            }
            Cue::SendEvent(actor, tag, magnitude) => {
                self.runtime.send_event(real(actor), TreeEvent { magnitude, ..TreeEvent::new(tag) })
            }
            Cue::Remove(actor) => {
                let actor = real(actor);
                self.runtime.remove_actor(&mut self.world, actor);
            }
            Cue::Decree(decree) => _ = self.decree(decree.recast(real)),
        }
        self.collect();
    }

    /// A stand-in for an actor that is not there stays, and counts as one that is gone.
    fn real_actor(&self, stage: &Stage, actor: ActorId) -> ActorId {
        stage.later_name(actor).and_then(|name| self.actor_named(name)).unwrap_or(actor)
    }

    /// What a script calls an actor. One that came into being in play goes by its kind's id, which
    /// outlasts a change of the name that players read.
    pub(super) fn script_name(&self, actor: ActorId) -> ActorName {
        let by_id =
            self.kind_and_mark(actor).map(|(kind, mark)| ActorName(format!("{kind} {mark}")));
        by_id.unwrap_or_else(|| self.world.name(actor).into())
    }

    /// An actor's kind may be spelled as its id, as its name, or as the name that it was made with.
    pub(super) fn actor_named(&self, name: &str) -> Option<ActorId> {
        let (spelled, mark) = name.rsplit_once(' ').unwrap_or_default();
        let with_id = |matches: &dyn Fn(&str) -> bool| {
            let mut actors = self.runtime.actors();
            actors
                .find(|&it| self.kind_and_mark(it).is_some_and(|it| it.1 == mark && matches(it.0)))
        };
        with_id(&|id| id == spelled)
            .or_else(|| self.runtime.actors().find(|&actor| self.world.name(actor) == name))
            .or_else(|| with_id(&|id| in_words(id).eq_ignore_ascii_case(spelled)))
    }

    /// The id of the kind of an actor that was made in play, and its number or its tile.
    fn kind_and_mark(&self, actor: ActorId) -> Option<(&str, &str)> {
        let kind = self.runtime.kind_of(actor).filter(|_| !self.world.has_own_name(actor))?;
        Some((self.pack().kind_id(kind), self.world.name(actor).rsplit_once(' ')?.1))
    }

    fn order(&self, stage: &Stage, staged: &StagedOrder) -> Order {
        let target = match self.runtime.evaluate_target(&self.world, &staged.target) {
            Target::Actor(actor) => Target::Actor(self.real_actor(stage, actor)),
            other => other,
        };
        let mut order = Order::new(staged.command, target);
        order.issuer = staged.issuer;
        for (name, code) in &staged.arguments {
            if let Some(value) = self.runtime.evaluate(&self.world, code) {
                order = order.with_argument(name, value);
            }
        }
        order
    }
}
