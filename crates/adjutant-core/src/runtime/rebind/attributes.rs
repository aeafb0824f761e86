//! What a new pack changes about the attributes of the actors that exist.

use std::collections::{BTreeSet, HashMap};

use crate::model::Operator;
use crate::runtime::program::{Code, KindDef, Variable};
use crate::runtime::run::RunContext;
use crate::runtime::world::World;
use crate::runtime::{AttributeIndex, ChangeCause, Host, KindIndex, Pack};

/// The changes for each kind that has any. `None` stands for the actors that have no kind.
pub struct AttributeChanges(HashMap<Option<KindIndex>, KindChanges>);

#[derive(Default, PartialEq)]
struct KindChanges {
    /// The attributes that get another default.
    defaults: BTreeSet<AttributeIndex>,
    /// Those that a rule sets or used to set, if any rule or default has changed.
    ruled: BTreeSet<AttributeIndex>,
}

impl AttributeChanges {
    pub fn between(old: &Pack, new: &Pack) -> Self {
        let differs = |kind: Option<KindIndex>, attribute: AttributeIndex| {
            old.default_attribute(kind, attribute) != new.default_attribute(kind, attribute)
        };
        let all = old.attributes.iter().map(|(attribute, ..)| attribute);
        let of_project = BTreeSet::from_iter(all.filter(|&it| differs(None, it)));
        let of_kind = |kind: KindIndex, versions @ [was, is]: [&KindDef; 2]| {
            let own = (was.attributes != is.attributes).then_some(versions).into_iter().flatten();
            let own = own.flat_map(|it| &it.attributes).map(|&(attribute, _)| attribute);
            let candidates = own.chain(of_project.iter().copied());
            let defaults = BTreeSet::from_iter(candidates.filter(|&it| differs(Some(kind), it)));
            let is_changed = !defaults.is_empty() || was.attribute_rules != is.attribute_rules;
            let rules =
                versions.into_iter().filter(|_| is_changed).flat_map(|it| &it.attribute_rules);
            KindChanges { defaults, ruled: rules.map(|&(attribute, _)| attribute).collect() }
        };
        let kinds = old.kinds.iter();
        let mut changes = HashMap::from_iter(
            kinds.map(|(kind, _, was)| (Some(kind), of_kind(kind, [was, &new.kinds[kind]]))),
        );
        changes.insert(None, KindChanges { defaults: of_project, ..KindChanges::default() });
        changes.retain(|_, it| *it != KindChanges::default());
        Self(changes)
    }

    /// Returns whether a unit may have started one of the variables from a value that now changes.
    pub fn reach(&self, variables: &[Variable], cx: &RunContext<'_>) -> bool {
        let reads_one = |code: &Code| match code {
            Code::Attribute(of, read) if matches!(**of, Code::Operator(Operator::Unit, _)) => {
                self.0.get(&cx.world.facts.kind_of(cx.unit)).is_some_and(|it| {
                    it.ruled.contains(read)
                        || (it.defaults.contains(read)
                            && cx.host.attribute(cx.unit, *read).is_none())
                })
            }
            Code::Attribute(_, read) => {
                self.0.values().any(|it| it.defaults.contains(read) || it.ruled.contains(read))
            }
            _ => false,
        };
        !self.0.is_empty() && variables.iter().any(|it| it.initial.any(&reads_one))
    }

    /// Tells the journal of each new default that applies, and undoes what removed rules had set.
    pub fn apply(&self, world: &mut World, host: &mut dyn Host, [old, new]: [&Pack; 2]) {
        let actors = Vec::from_iter(world.facts.actors.iter().map(|(&id, actor)| (id, actor.kind)));
        for (id, kind) in actors {
            let Some(KindChanges { defaults, ruled }) = self.0.get(&kind) else { continue };
            for &attribute in defaults.iter().filter(|&&it| host.attribute(id, it).is_none()) {
                let change = [old, new].map(|pack| pack.default_attribute(kind, attribute));
                world.note_attribute(new, (id, attribute), change, Some(ChangeCause::Patch));
            }
            let rules = kind.map_or(&[][..], |it| &new.kinds[it].attribute_rules);
            for &attribute in ruled.iter().filter(|&it| rules.iter().all(|rule| rule.0 != *it)) {
                if let Some(stored) = host.attribute(id, attribute) {
                    let change = [stored, new.default_attribute(kind, attribute)];
                    let cause = Some(ChangeCause::Patch);
                    world.write_attribute(new, host, (id, attribute), change, cause);
                }
            }
        }
    }
}
