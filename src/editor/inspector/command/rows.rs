//! The rows of a command's inherited fields, by the name of the field.

/// Where a field that is inherited whole comes from.
macro_rules! origin {
    ($sheet:ident.$field:ident) => {
        Origin {
            is_own: $sheet.command.$field.is_some(),
            from: $sheet.heritage.source(|ancestor| ancestor.$field.is_some()),
        }
    };
}

/// The row of such a field.
macro_rules! field {
    ($ui:ident, $sheet:ident.$field:ident, $label:literal, $help:literal, $content:expr) => {
        origin!($sheet.$field).field(
            $ui,
            ($label, $help),
            &mut $sheet.command.$field,
            &$sheet.heritage.flat.$field,
            $content,
        )
    };
}

/// The rows of a list that is inherited whole, under a line that says whose it is.
macro_rules! list {
    ($ui:ident, $sheet:ident.$field:ident, $label:literal, $help:literal, $content:expr) => {{
        let origin = origin!($sheet.$field);
        // In a scope, so that the line can come and go without taking a field's focus.
        let line = |ui: &mut Ui| {
            (origin.is_own || origin.from.is_some()) && origin.row(ui, $label, $help, |_| ())
        };
        if $ui.scope(line).inner {
            $sheet.command.$field = None;
        }
        $ui.push_id($label, |ui| {
            ui.multiply_opacity(if $sheet.command.$field.is_some() { 1.0 } else { 0.8 });
            overriding(&mut $sheet.command.$field, &$sheet.heritage.flat.$field, |list| {
                $content(ui, list)
            });
        });
    }};
}
