//! This module compiles the settings, actor kinds, task types and declared actions.

use std::sync::Arc;

use super::{Compiler, Scope};
use crate::model::catalog::Builtin;
use crate::model::{
    Ability, Action, BodyShape, Expr, FlatKind, Footprint, Form, Operator, Place, Source, Type,
    limits,
};
use crate::runtime::index::ActionIndex;
use crate::runtime::program::{AbilityDef, Code, DeclaredDef, KindDef, Variable};
use crate::runtime::{AttributeIndex, CommandIndex, KindIndex, Value};

impl Compiler<'_> {
    /// Checks the settings and the tags, and returns the blackboard's entries.
    pub(super) fn settings(&mut self) -> Vec<(Arc<str>, Variable)> {
        let settings = self.pack.settings();
        let place = Place::from(Source::Settings);
        if settings.ticks_per_second != self.pack.ticks_per_second() {
            let message = format!("the tick rate is {}", settings.ticks_per_second);
            let fix = format!("use 1 up to the limit of {}", limits::TICKS_PER_SECOND);
            self.error(&place.field("ticks_per_second"), message, fix);
        }
        self.check_colony_settings();
        self.check_tag_declarations();

        self.asset_key = "blackboard".to_owned();
        let place = place.field("blackboard");
        let mut entries = self.variables(&settings.blackboard, Vec::new(), &place);
        for entry in &mut entries {
            match &entry.initial {
                Code::Const(_) | Code::Broken => {}
                Code::Actors(actors) if actors.is_empty() => {
                    entry.initial = Code::Const(Value::Actors(Arc::new([])));
                }
                _ => {
                    let fix = "use a plain value, such as Number(0.0) or Nobody";
                    let message = "a blackboard entry must start as a constant";
                    self.error(&place.key(&entry.name), message, fix);
                    entry.initial = Code::Broken;
                }
            }
        }
        entries.into_iter().map(|entry| (Arc::clone(&entry.name), entry)).collect()
    }

    pub(super) fn actor_kind(
        &mut self,
        kind: &FlatKind,
        index: KindIndex,
        place: &Place,
    ) -> KindDef {
        let name = if kind.name.is_empty() { self.pack.kind_id(index) } else { &kind.name };
        let name = self.single_text("name", name);
        self.begin_text_group("tag_rules");
        let tag_rules = kind.tag_rules.iter().enumerate().filter_map(|(index, rule)| {
            let place = place.field("tag_rules").index(index);
            let when = self.condition(&rule.when, Scope::default(), &place.field("when"));
            Some((self.tag(&rule.tag, &place.field("tag"))?, when))
        });
        let tag_rules = tag_rules.collect();
        let abilities = kind.abilities.iter().enumerate().filter_map(|(index, ability)| {
            self.ability(ability, &place.field("abilities").index(index))
        });
        KindDef {
            abilities: abilities.collect(),
            name,
            tags: self.tags(&kind.tags, &place.field("tags")),
            attributes: self.attributes(&kind.attributes, &place.field("attributes")),
            default_command: (kind.default_command.as_ref())
                .and_then(|id| self.command_index(id, &place.field("default_command"))),
            card: self.card(kind, &place.field("commands")),
            layout: kind.card.clone(),
            submenu_names: self.submenu_names(&kind.card, &place.field("card")),
            smart: self.smart(kind, &place.field("smart")),
            queue_limit: (kind.queue_limit)
                .map(|it| self.at_least_one(it, "the queue limit", &place.field("queue_limit"))),
            receivers: kind.receivers.clone(),
            brain: kind.brain.as_ref().and_then(|id| self.tree_index(id, &place.field("brain"))),
            tag_rules,
            attribute_rules: self.attribute_rules(kind, &place.field("attribute_rules")),
            has_polled_rules: kind.tag_rules.iter().any(|rule| needs_polling(&rule.when)),
            is_worker: kind.worker,
            body: self.body(kind, &place.field("body")),
            senses: self.senses(kind, &place.field("senses")),
            blocks: kind.blocks,
            footprint: self.footprint(kind, &place.field("footprint")),
            is_bodiless: kind.bodiless,
            drifts: self.drifts(kind, &place.field("drifts")),
            stack_limit: self.stack_size(kind, &place.field("stack")),
            capacity: kind.capacity,
            stores: self.tags(&kind.stores, &place.field("stores")),
            is_blueprint: kind.blueprint,
            materials: self.materials(&kind.materials, &place.field("materials")),
            becomes: self.products(&kind.becomes, &place.field("becomes")),
        }
    }

    /// An attribute whose rule has yet to apply stands for the kind's number, so nothing compounds.
    fn attribute_rules(&mut self, kind: &FlatKind, place: &Place) -> Vec<(AttributeIndex, Code)> {
        self.begin_text_group("attribute_rules");
        let (rules, defaults) = (&kind.attribute_rules, &self.pack.settings().attributes);
        let compiled = rules.iter().enumerate().filter_map(|(position, (name, formula))| {
            let (place, mut formula) = (place.key(name), formula.clone());
            formula.visit_mut(&mut |part| {
                if let Expr::Attribute(of, read) = part
                    && **of == Expr::Unit
                    && rules.get_index_of(read).is_some_and(|it| it >= position)
                    && let Some(&base) = kind.attributes.get(read).or(defaults.get(read))
                {
                    *part = Expr::Number(base);
                }
            });
            let formula = self.expr(&formula, Type::Number, Scope::default(), &place);
            Some((self.attribute(name, &place)?, formula))
        });
        compiled.collect()
    }

    fn stack_size(&mut self, kind: &FlatKind, place: &Place) -> Option<u32> {
        let size = self.at_least_one(kind.stack?, "the size of a stack", place);
        if kind.blocks || kind.bodiless || kind.default_command.is_some() || !kind.stores.is_empty()
        {
            let message = "an item cannot block its tile, be bodiless, take orders or be storage";
            self.error(place, message, "remove `stack`, or the other field");
            return None;
        }
        Some(size)
    }

    fn body(&mut self, kind: &FlatKind, place: &Place) -> Option<(f64, Code)> {
        let BodyShape { radius, when } = &kind.body.clone().unwrap_or_default();
        if let Some(field) = kind.body_rival().filter(|_| kind.body.is_some()) {
            let message = format!("a kind cannot have both `body` and `{field}`");
            self.error(place, message, "remove one of them");
        }
        if !limits::BODY_RADIUS.contains(&radius.get()) {
            let (least, most) = limits::BODY_RADIUS.into_inner();
            let fix = format!("use {least} up to the limit of {most} tiles");
            self.error(&place.field("radius"), format!("the radius is {radius}"), fix);
        }
        self.begin_text_group("body");
        let when = self.condition(when, Scope::default(), &place.field("when"));
        Some((kind.radius()?, when))
    }

    fn footprint(&mut self, kind: &FlatKind, place: &Place) -> Footprint {
        let valid = kind.valid_footprint();
        match kind.footprint {
            Some(_) if kind.bodiless || kind.stack.is_some() => {
                let message = "an item or a bodiless actor cannot have a footprint";
                self.error(place, message, "remove `footprint`, or the other field");
            }
            Some(footprint @ Footprint(width, height)) if footprint != valid => {
                let most = limits::FOOTPRINT_SIDE;
                let fix = format!("make each side 1 up to the limit of {most} tiles");
                self.error(place, format!("the footprint is {width} by {height}"), fix);
            }
            _ => {}
        }
        valid
    }

    fn card(&mut self, kind: &FlatKind, place: &Place) -> Vec<CommandIndex> {
        if kind.has_every_command() {
            let givable =
                self.pack.content.commands.iter().filter(|(_, command)| !command.template);
            return givable.filter_map(|(id, _)| self.pack.command(id)).collect();
        }
        let listed = kind.commands.iter().enumerate();
        listed.filter_map(|(index, id)| self.command_index(id, &place.index(index))).collect()
    }

    fn ability(&mut self, ability: &Ability, place: &Place) -> Option<AbilityDef> {
        self.begin_text_group(&format!("abilities.{}", ability.tag));
        let cast_seconds =
            self.not_negative(ability.cast_seconds, "the cast time", &place.field("cast_seconds"));
        let cooldown = ability.cooldown.as_ref().and_then(|cooldown| {
            let place = place.field("cooldown");
            let seconds =
                self.not_negative(cooldown.seconds, "the cooldown", &place.field("seconds"));
            Some((self.tag(&cooldown.tag, &place.field("tag"))?, self.pack.ticks(seconds)))
        });
        let effects_place = place.field("effects");
        Some(AbilityDef {
            cast_seconds,
            cost: self.attributes(&ability.cost, &place.field("cost")),
            cooldown,
            effects: self.instant_calls(&ability.effects, Scope::default(), &effects_place),
            tag: self.tag(&ability.tag, &place.field("tag"))?,
        })
    }

    pub(super) fn declared(
        &mut self,
        action: &Arc<Action>,
        index: ActionIndex,
        place: &Place,
    ) -> DeclaredDef {
        let id = self.pack.actions.name(index);
        if Builtin::find(&self.pack.content.actions, id).is_some() {
            self.error(place, format!("\"{id}\" is the id of a built-in action"), "rename it");
        }
        let arguments = self.declared_arguments(action, &place.field("arguments"));
        self.begin_text_group("stand_in");
        let scope = Scope::of(&arguments);
        let (stand_in, at) = (&action.stand_in, place.field("stand_in"));
        if action.form != Form::Lasting && stand_in.seconds.is_some() {
            let fix = "remove the time, or make the action lasting";
            self.error(&at.field("seconds"), "only a lasting action takes time", fix);
        }
        if action.form == Form::Condition && !stand_in.effects.is_empty() {
            self.error(&at.field("effects"), "a condition has no effects", "remove them");
        }
        let outputs = action.outputs.iter().map(|(name, value)| {
            (name.as_str().into(), self.infer(value, scope, &place.field("outputs").key(name)).0)
        });
        DeclaredDef {
            outputs: outputs.collect(),
            declared: Arc::clone(action),
            seconds: (stand_in.seconds.as_ref().filter(|_| action.form == Form::Lasting))
                .map(|seconds| self.expr(seconds, Type::Number, scope, &at.field("seconds"))),
            effects: self.instant_calls(&stand_in.effects, scope, &at.field("effects")),
            result: self.condition(&stand_in.result, scope, &at.field("result")),
        }
    }

    fn declared_arguments(&mut self, action: &Action, place: &Place) -> Vec<Variable> {
        let mut variables = Vec::new();
        for (name, argument) in action.arguments.iter() {
            let place = place.key(name);
            self.begin_argument_texts(name);
            if argument.takes != Type::Target && !Type::DECLARABLE.contains(&argument.takes) {
                let message = format!("a declared argument cannot take {:?}", argument.takes);
                self.error(&place.field("takes"), message, "use Text, or another plain type");
            }
            if let Some(default) = &argument.default {
                if default.any(&|expr| matches!(expr, Expr::Declared(..))) {
                    let fix = "give the condition where the action is used";
                    let message = "a default cannot use a declared condition";
                    self.error(&place.field("default"), message, fix);
                } else {
                    self.expr(default, argument.takes, Scope::default(), &place.field("default"));
                }
            }
            let name = name.as_str().into();
            variables.push(Variable { name, value_type: argument.takes, initial: Code::Broken });
        }
        variables
    }
}

/// Returns whether a condition can change while the unit's own attributes and tags do not.
fn needs_polling(condition: &Expr) -> bool {
    use Operator::*;
    condition.any(&|expr| match expr.operator() {
        Some(Unit | Not | Negate | Add | Subtract | Multiply | Divide | Min | Max | Clamp) => false,
        Some(Abs | Power | Round | Floor | Ceil | Remainder | If | Chance | Random) => false,
        Some(_) => true,
        None => matches!(
            expr,
            Expr::Find { .. }
                | Expr::Declared(..)
                | Expr::Blackboard(..)
                | Expr::BestPlace { .. }
                | Expr::InZone(..)
        ),
    })
}
