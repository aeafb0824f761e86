//! Rows for the fields that an actor kind may inherit.

use std::cell::RefCell;

use adjutant_core::model::{ActorKind, AssetKind, KindId};
use adjutant_project::Project;
use egui::Ui;

use super::inherited::FieldOrigin;
use crate::editor::widgets::{self, FieldPath};

/// The page edits the kind as it is in play. These rows show where each value comes from.
pub struct KindRows<'a> {
    project: &'a Project,
    /// The kind and its ancestors, nearest first.
    chain: Vec<(&'a KindId, &'a ActorKind)>,
    reverted: RefCell<Vec<&'static str>>,
}

impl<'a> KindRows<'a> {
    pub fn of(project: &'a Project, id: &str) -> Self {
        Self { project, chain: project.kinds.ancestry(id), reverted: RefCell::default() }
    }

    pub fn origin(&self, sets: impl Fn(&ActorKind) -> bool) -> FieldOrigin {
        let setter = self.chain.iter().skip(1).find(|(_, ancestor)| sets(ancestor));
        FieldOrigin {
            is_own: self.chain.first().is_some_and(|(_, own)| sets(own)),
            ancestor: setter.map(|(id, _)| self.project.title(&AssetKind::ActorKind.with_id(id))),
        }
    }

    /// Shows the row of a field, or of a part of one, such as `body.radius`.
    pub fn row<R>(
        &self,
        ui: &mut Ui,
        path: &'static str,
        label: &str,
        help: &str,
        content: impl FnOnce(&mut Ui) -> R,
    ) {
        let field = path.split_once('.').map_or(path, |(field, _)| field);
        self.row_of(ui, &[field], path.into(), (label, help), content);
    }

    /// Shows a row that stands for several fields.
    pub fn row_of<R>(
        &self,
        ui: &mut Ui,
        fields: &[&'static str],
        path: FieldPath<'_>,
        (label, help): (&str, &str),
        content: impl FnOnce(&mut Ui) -> R,
    ) {
        if self.chain.len() < 2 {
            widgets::row(ui, path, label, help, content);
            return;
        }
        let origin = self.origin(|kind| !fields.iter().all(|field| kind.inherits(field)));
        if origin.row(ui, path, label, help, |ui| _ = content(ui)) {
            self.reverted.borrow_mut().extend(fields);
        }
    }

    /// Shows a list that is inherited as a whole, under a row that says where it comes from.
    pub fn list(
        &self,
        ui: &mut Ui,
        field: &'static str,
        label: &str,
        content: impl FnOnce(&mut Ui),
    ) {
        let origin = self.origin(|kind| self.chain.len() > 1 && !kind.inherits(field));
        if origin.list_heading(
            ui,
            field,
            label,
            "To change any of it makes all of it this kind's own.",
        ) {
            self.reverted.borrow_mut().push(field);
        }
        ui.push_id(field, |ui| {
            ui.multiply_opacity(if origin.is_own || origin.ancestor.is_none() { 1.0 } else { 0.8 });
            content(ui);
        });
    }

    /// Makes the fields whose revert button was clicked inherited again.
    pub fn revert_in(self, kind: &mut ActorKind) {
        self.reverted.into_inner().into_iter().for_each(|field| kind.revert(field));
    }
}
