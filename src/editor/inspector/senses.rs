//! The rows of an actor kind that say what it sees and hears.

use adjutant_core::model::{Expr, FlatKind, Senses, Type};
use egui::Ui;

use super::kind_rows::KindRows;
use crate::editor::form::Form;
use crate::editor::widgets::{self, FieldPath};

pub fn senses_ui(ui: &mut Ui, form: &mut Form<'_>, rows: &KindRows<'_>, kind: &mut FlatKind) {
    let mut has_senses = kind.senses.is_some();
    let help = "Its trees can then read whom it sees and remembers, and get Sense events.";
    rows.row_of(ui, &["senses"], FieldPath::Exact("senses"), ("Senses", help), |ui| {
        if widgets::switch_ui(ui, &mut has_senses, "Sees and hears").changed() {
            kind.senses = has_senses.then(|| usual_senses(kind));
        }
    });
    let Some(Senses { sight, angle, near, hearing, memory, notices, when }) = &mut kind.senses
    else {
        return;
    };
    for (expr, field, label, help) in [
        (sight, "senses.sight", "Sight (tiles)", "How far it sees."),
        (
            angle,
            "senses.angle",
            "Cone (degrees)",
            "The whole width of its view. At 360 it sees all around.",
        ),
        (near, "senses.near", "Near (tiles)", "This close, it also notices what is behind it."),
        (
            hearing,
            "senses.hearing",
            "Hearing (×)",
            "It hears a noise from its loudness times this many tiles.",
        ),
        (
            memory,
            "senses.memory",
            "Memory (s)",
            "How long it remembers where it last sensed somebody.",
        ),
    ] {
        rows.row(ui, field, label, help, |ui| form.expr_ui(ui, expr, Type::Number));
    }
    let help = "Whom it pays attention to. Each actor is read as Candidate.";
    rows.row(ui, "senses.notices", "Notices", help, |ui| {
        form.candidate_expr_ui(ui, notices, Type::Bool)
    });
    let help = "Otherwise it neither sees nor hears, as it should not once it has fallen.";
    rows.row(ui, "senses.when", "Works while", help, |ui| form.expr_ui(ui, when, Type::Bool));
}

/// A kind that loses its body when it falls has eyes only for the living, and only while it lives.
fn usual_senses(kind: &FlatKind) -> Senses {
    let senses = Senses::default();
    let Some(when @ Expr::HasTag(_, alive)) = kind.body.as_ref().map(|body| &body.when) else {
        return senses;
    };
    let notices =
        Expr::All(vec![senses.notices, Expr::HasTag(Box::new(Expr::Candidate), alive.clone())]);
    Senses { notices, when: when.clone(), ..senses }
}
