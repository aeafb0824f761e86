use std::sync::Arc;

use adjutant_core::model::{Expr, Operator, Type, Walk};
use adjutant_project::Project;
use proptest::prelude::*;

use super::{Names, complete, parse, print};
use crate::samples;

use crate::property;

fn with_names<T>(read: impl FnOnce(Names<'_>) -> T) -> T {
    thread_local!(static HEIST: Project = samples::load("heist"));
    let variables = [("range", Type::Number), ("my foe", Type::Actor), ("time", Type::Number)];
    let variables = variables.map(|(name, ty)| (name.to_owned(), ty));
    HEIST.with(|project| read(Names { project, variables: &variables, actors: &[] }))
}

#[test]
fn formulas_mean_what_a_designer_expects() {
    for (text, meaning) in [
        ("is_kind(unit, thief)", r#"IsKind(Unit, Kind("thief"))"#),
        (
            "unit.health / 100 < 0.3 and not target has status.alive",
            r#"All([Compare(Divide(Attribute(Unit, "health"), Number(100)), Below, Number(0.3)), Not(HasTag(Target, "Status.Alive"))])"#,
        ),
        (
            "1 - (distance / range)²",
            r#"Subtract(Number(1), Power(Divide(Distance(Unit, Target), Var("range")), Number(2)))"#,
        ),
        (
            "-2^2 − -3 × .5",
            "Subtract(Negate(Power(Number(2), Number(2))), Multiply(Number(-3), Number(0.5)))",
        ),
        (
            "2 ^ 3 ^ 4 - 1 - 1",
            "Subtract(Subtract(Power(Number(2), Power(Number(3), Number(4))), Number(1)), Number(1))",
        ),
        (
            "`my foe` != nobody || health >= 1e2",
            r#"Any([Not(Same(Var("my foe"), Nobody)), Compare(Attribute(Unit, "health"), AtLeast, Number(100))])"#,
        ),
        (
            "if(range % 4 * 2 > 1, 5, 0)",
            r#"If(Compare(Multiply(Remainder(Var("range"), Number(4)), Number(2)), Above, Number(1)), Number(5), Number(0))"#,
        ),
        ("time + time()", r#"Add(Var("time"), Time)"#),
        ("ClearLine(to: (1, -2), from: unit)", "ClearLine(Unit, Location(1, -2))"),
    ] {
        assert_eq!(
            with_names(|names| parse(text, Type::Any, names)),
            Ok(ron::from_str(meaning).unwrap()),
            "{text}"
        );
    }
}

#[test]
fn an_error_points_at_its_place_and_says_what_to_do() {
    for (text, place, words) in [
        ("unit.helth < 3", "helth", "\"health\""),
        ("1 + target", "target", "a number belongs here"),
        ("unit has Status.Alve", "Status.Alve", "Status.Alive"),
        ("min(1)", "min(1)", "needs its “b”"),
        ("abs(1, 2)", "2", "only 1 argument"),
        ("range * 0,5", ",", "as in 0.5"),
        ("(1 + 2", "", "“)” is missing"),
        ("1e999", "1e999", "not a number"),
        ("in_zone(unit, \"valt\")", "\"valt\"", "vault"),
        ("curve(1, (2, 0), (1, 1))", "(2, 0), (1, 1))", "lowest input"),
    ] {
        let error = with_names(|names| parse(text, Type::Any, names)).unwrap_err();
        assert_eq!(&text[error.span], place, "{text}");
        assert!(error.message.contains(words), "{text}: {}", error.message);
    }
}

#[test]
fn a_formula_that_is_nested_too_deeply_is_refused() {
    let check = || {
        for deep in ["(", "-", "not ", "1+", "abs(", "2^"].map(|it| it.repeat(9999) + "1") {
            let error = with_names(|names| parse(&deep, Type::Any, names)).unwrap_err();
            assert!(error.message.contains("limit"));
        }
    };
    // The window parses on the main thread, whose stack is 8 MiB. A test's is only 2 MiB.
    std::thread::Builder::new().stack_size(4 << 20).spawn(check).unwrap().join().unwrap();
}

#[test]
fn every_expression_of_the_samples_and_every_operator_reads_back_the_same() {
    let mut count = 0;
    for project in samples::names().map(samples::load) {
        let actors: Vec<String> = project.scenarios.values().flat_map(|it| it.names()).collect();
        let mut exprs = Vec::from_iter(Operator::ALL.iter().map(|it| it.starter()));
        exprs.retain(|it| {
            !it.any(&|part| matches!(part, Expr::Tag(_) | Expr::Command(_) | Expr::Kind(_)))
        });
        project.clone().for_each_expr(|expr| exprs.push(expr.clone()));
        for mut expr in exprs {
            let mut variables = Vec::new();
            expr.visit_mut(&mut |part| {
                if let Expr::Var(name) = part {
                    variables.push((name.clone(), Type::Any));
                }
            });
            let names = Names { project: &project, variables: &variables, actors: &actors };
            let text = print(&expr, names);
            assert_eq!(parse(&text, Type::Any, names), Ok(expr), "{text}");
            count += 1;
        }
    }
    assert!(count > 500);
}

#[test]
fn arithmetic_keeps_its_shape_through_the_text() {
    type Shape = fn(Box<Expr>, Box<Expr>) -> Expr;
    let leaf =
        prop_oneof![any::<i8>().prop_map(|it| Expr::number(f64::from(it) / 3.0)), Just(Expr::Time)];
    let shapes: [Shape; 7] = [
        Expr::Add,
        Expr::Subtract,
        Expr::Multiply,
        Expr::Divide,
        Expr::Remainder,
        Expr::Power,
        |a, _| Expr::Negate(a),
    ];
    let tree = leaf.prop_recursive(5, 32, 2, move |inner| {
        (0..shapes.len(), inner.clone(), inner)
            .prop_map(move |(it, a, b)| shapes[it](Box::new(a), Box::new(b)))
    });
    property::check(200, tree, |expr| {
        assert_eq!(with_names(|names| parse(&print(&expr, names), Type::Number, names)), Ok(expr));
    });
}

#[test]
fn no_text_panics() {
    let pieces = [
        "(", ")", "[", "\"", "`", "“", "\\", ".", ",", ":", "é", "²", "1", "e", "-", " has ",
        "find(", "zone(", "unit", "İ",
    ];
    property::check(500, property::list(prop::sample::select(Vec::from(pieces)), 10), |pieces| {
        let text = pieces.concat();
        with_names(|names| {
            assert!(text.get(complete(&text, names).0).is_some());
            assert!(
                parse(&text, Type::Any, names).err().is_none_or(|it| text.get(it.span).is_some())
            );
        });
    });
}

#[test]
fn completion_offers_what_fits_the_place() {
    for (typed, first) in [
        ("1 + ran", "1 + range"),
        ("target.he", "target.health"),
        ("unit has status.ali", "unit has Status.Alive"),
        ("clear", "clear_line("),
        ("in_zone(position(unit), \"va", "in_zone(position(unit), \"vault\""),
        ("foe", "`my foe`"),
    ] {
        let (span, items) = with_names(|names| complete(typed, names));
        assert_eq!(format!("{}{}", &typed[..span.start], items[0].text), first);
    }
}

#[test]
fn a_condition_that_the_project_declares_keeps_its_name() {
    let mut project = Project::default();
    project.actions.insert("abs".into(), Arc::new(ron::from_str("(form: Condition)").unwrap()));
    let names = Names { project: &project, variables: &[], actors: &[] };
    assert!(matches!(parse("abs()", Type::Bool, names), Ok(Expr::Declared(..))));
    let builtin = Operator::Abs.starter();
    assert_eq!(parse(&print(&builtin, names), Type::Number, names), Ok(builtin));
}
