//! The names by which a script refers to actors, including those that are created during play.

use adjutant_core::model::{ActorName, id_to_title};
use adjutant_core::runtime::ActorId;

use super::Sandbox;

impl Sandbox {
    /// Returns an actor's name in a script. One that was created during play is named after its
    /// kind's id, so that the script survives a change of the kind's display name.
    pub(super) fn script_name(&self, actor: ActorId) -> ActorName {
        let by_id =
            self.kind_and_suffix(actor).map(|(kind, suffix)| ActorName(format!("{kind} {suffix}")));
        by_id.unwrap_or_else(|| self.world.host.name(actor).into())
    }

    /// Finds an actor by name. Its kind may be given by id, by name, or by its name at creation.
    pub(super) fn actor_named(&self, name: &str) -> Option<ActorId> {
        let (spelled, suffix) = name.rsplit_once(' ').unwrap_or_default();
        let with_id = |matches: &dyn Fn(&str) -> bool| {
            let mut actors = self.world.runtime.actors();
            actors.find(|&it| {
                self.kind_and_suffix(it).is_some_and(|it| it.1 == suffix && matches(it.0))
            })
        };
        with_id(&|id| id == spelled)
            .or_else(|| {
                self.world.runtime.actors().find(|&actor| self.world.host.name(actor) == name)
            })
            .or_else(|| with_id(&|id| id_to_title(id).eq_ignore_ascii_case(spelled)))
    }

    /// Returns the kind id and the number or tile of an actor that was created during play.
    fn kind_and_suffix(&self, actor: ActorId) -> Option<(&str, &str)> {
        let kind = self
            .world
            .runtime
            .kind_of(actor)
            .filter(|_| !self.world.host.is_from_scenario(actor))?;
        Some((self.pack().kind_id(kind), self.world.host.name(actor).rsplit_once(' ')?.1))
    }
}
