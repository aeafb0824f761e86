//! This module compiles the task board's settings, task types and materials.

use super::{Compiler, Scope};
use crate::model::catalog::Builtin;
use crate::model::{
    Expr, FlatKind, Material, Node, Place, Posted, Product, Real, Source, TargetType, TaskType,
    Tree, Type, either_tree,
};
use crate::runtime::program::{DriftDef, NeedDef, TaskOrigin, TaskTypeDef};
use crate::runtime::{CommandIndex, KindIndex, Pack, TagIndex, TaskTypeIndex};

impl Compiler<'_> {
    pub(super) fn check_colony_settings(&mut self) {
        let colony = &self.pack.settings().colony;
        let place = Place::from(Source::Settings).field("colony");
        for (field, what, value, default) in [
            ("half_weight_distance", "half-weight distance", colony.half_weight_distance.get(), 20),
            ("refresh_seconds", "time between refreshes", colony.refresh_seconds.get(), 1),
            ("sources_offered", "number of sources offered", colony.sources_offered.into(), 3),
            ("flood_budget", "flood budget", colony.flood_budget.into(), 1_000_000),
        ] {
            if value <= 0.0 {
                let message = format!("the {what} must be above zero");
                self.error(&place.field(field), message, format!("use {default}, the default"));
            }
        }
        if colony.takeover_margin.is_some_and(|margin| margin <= Real::ONE) {
            let message = "with a takeover margin of 1 or less, workers would swap tasks for ever";
            let fix = "use 2, the default, or None for no takeovers";
            self.error(&place.field("takeover_margin"), message, fix);
        }
        if let Some(id) = &colony.step_aside {
            let place = place.field("step_aside");
            self.command_index(id, &place);
            let command = self.pack.content.commands.get(id);
            if command.is_some_and(|command| command.target != TargetType::Location) {
                let message = format!("\"{id}\" does not aim at a location");
                self.error(&place, message, "use a command that walks to one");
            }
        }
    }

    pub(super) fn task_type(
        &mut self,
        task: &TaskType,
        index: TaskTypeIndex,
        place: &Place,
    ) -> TaskTypeDef {
        let name = if task.name.is_empty() { self.pack.task_type_id(index) } else { &task.name };
        let name = self.single_text("name", name);
        self.begin_text_group("rules");
        let factors = task.factors.iter().map(|(name, value)| {
            let place = place.field("factors").key(name);
            (name.as_str().into(), self.expr(value, Type::Number, Scope::default(), &place))
        });
        let factors: Vec<_> = factors.collect();
        TaskTypeDef {
            name,
            weight: self.not_negative(task.weight, "the weight", &place.field("weight")),
            command: self.command_index(&task.command, &place.field("command")),
            objects: task.objects.as_ref().and_then(|tag| self.tag(tag, &place.field("objects"))),
            origin: self.origin(task, &place.field("posted")).unwrap_or_default(),
            slots: self.at_least_one(task.slots, "the number of slots", &place.field("slots")),
            is_alert: task.alert,
            materials: self.materials(&task.materials, &place.field("materials")),
            supplied_by: self.supplier(task, place),
            factors_read_object: factors.iter().any(|(_, code)| code.reads_target(&[])),
            factors,
            aging: self.not_negative(task.aging, "the aging", &place.field("aging")),
        }
    }

    fn origin(&mut self, task: &TaskType, place: &Place) -> Option<TaskOrigin> {
        let origin = match &task.posted {
            Posted::ByHand => return Some(TaskOrigin::Manual),
            Posted::ToSupply => return Some(TaskOrigin::Supply),
            Posted::ToHaul => return Some(TaskOrigin::Haul),
            Posted::While(holds) => {
                TaskOrigin::While(self.condition(holds, Scope::default(), &place.index(0)))
            }
            Posted::ForNeed { attribute, is, threshold, vital_at } => TaskOrigin::Need(NeedDef {
                attribute: self.attribute(attribute, &place.field("attribute"))?,
                comparison: *is,
                threshold: threshold.get(),
                vital_at: vital_at.map(Real::get),
            }),
        };
        let Some(tag) = &task.objects else {
            let message = "these tasks are posted automatically, but no tag says on which objects";
            self.error(place, message, "give the objects' tag as `objects`");
            return None;
        };
        self.pack.tag(&tag.0).map(|_| origin)
    }

    fn supplier(&mut self, task: &TaskType, place: &Place) -> Option<TaskTypeIndex> {
        let Some(id) = &task.supplied_by else {
            if !task.materials.is_empty() {
                let fix = "name a task type that is posted ToSupply as `supplied_by`";
                self.error(&place.field("materials"), "nothing brings these materials", fix);
            }
            return None;
        };
        let place = place.field("supplied_by");
        let index = self.task_type_index(id, &place)?;
        if matches!(task.posted, Posted::ToSupply | Posted::ToHaul) {
            let message = "a task that carries items cannot itself wait for materials";
            self.error(&place, message, "remove `supplied_by`");
            return None;
        }
        if self.pack.content.task_types.get(id)?.posted != Posted::ToSupply {
            let message = format!("\"{id}\" does not bring materials");
            self.error(&place, message, "use a task type that is posted ToSupply");
            return None;
        }
        Some(index)
    }

    pub(super) fn materials(&mut self, listed: &[Material], place: &Place) -> Vec<(TagIndex, u32)> {
        let materials = listed.iter().enumerate().filter_map(|(index, material)| {
            let place = place.index(index);
            let count = self.at_least_one(material.count, "the count", &place.field("count"));
            Some((self.tag(&material.tag, &place.field("tag"))?, count))
        });
        materials.collect()
    }

    pub(super) fn products(&mut self, listed: &[Product], place: &Place) -> Vec<(KindIndex, u32)> {
        let products = listed.iter().enumerate().filter_map(|(index, product)| {
            let place = place.index(index);
            let count = self.at_least_one(product.count, "the count", &place.field("count"));
            Some((self.kind_index(&product.kind, &place.field("kind"))?, count))
        });
        products.collect()
    }

    pub(super) fn drifts(&mut self, kind: &FlatKind, place: &Place) -> Vec<DriftDef> {
        self.begin_text_group("drifts");
        let drifts = kind.drifts.iter().enumerate().filter_map(|(index, drift)| {
            let place = place.index(index);
            // A tag in the condition depends on the attributes that the tag's rule reads.
            let rules = kind.tag_rules.iter().filter(|rule| {
                drift.when.any(&|it| matches!(it, Expr::HasTag(_, tag) if rule.tag.satisfies(tag)))
            });
            let conditions: Vec<&Expr> =
                rules.map(|rule| &rule.when).chain([&drift.when]).collect();
            let is_read = |name: &str| {
                let reads = |expr: &Expr| matches!(expr, Expr::Attribute(_, read) if read == name);
                conditions.iter().any(|condition| condition.any(&reads))
            };
            let read = self.pack.attributes.iter().filter(|(_, name, _)| is_read(name));
            Some(DriftDef {
                condition_attributes: read.map(|(attribute, ..)| attribute).collect(),
                when: self.condition(&drift.when, Scope::default(), &place.field("when")),
                per_tick: drift.per_second.get() / f64::from(self.pack.ticks_per_second()),
                limit: drift.until.get(),
                attribute: self.attribute(&drift.attribute, &place.field("attribute"))?,
            })
        });
        drifts.collect()
    }

    /// Reports a count of zero as an error, and returns 1 in its place.
    pub fn at_least_one(&mut self, count: u32, what: &str, place: &Place) -> u32 {
        if count == 0 {
            self.error(place, format!("{what} is zero"), "use 1 or more");
        }
        count.max(1)
    }
}

/// Returns the command that the settings name, or else the first that only walks to a location.
pub fn step_aside(pack: &Pack) -> Option<CommandIndex> {
    if let Some(id) = &pack.settings().colony.step_aside {
        return pack.command(id);
    }
    pack.kinds.iter().find(|&(kind, _, def)| def.is_blueprint && pack.will_block(kind))?;
    let only_walks = |tree: &Tree| {
        let calls: Vec<Option<Builtin>> = either_tree!(tree, tree => {
            let nodes = tree.runnable_nodes();
            let calls = nodes.iter().flat_map(|(_, node)| node.actions()).chain(&tree.global_actions);
            let links = nodes.iter().filter_map(|(_, node)| node.link()).map(|_| None);
            calls.map(|call| Builtin::find(&pack.content.actions, &call.action)).chain(links).collect()
        });
        calls == [Some(Builtin::MoveTo)]
    };
    let plain_move = pack.content.commands.iter().find(|(_, command)| {
        let tree = command.runs.tree().and_then(|(_, id)| pack.content.trees.get(id));
        !command.template
            && command.target == TargetType::Location
            && command.on_start.is_empty()
            && tree.is_some_and(|tree| only_walks(tree))
    });
    pack.command(plain_move?.0)
}
