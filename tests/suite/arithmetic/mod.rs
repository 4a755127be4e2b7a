//! Proves with an SMT solver that what the compiler makes of an expression is right for all values of its variables.
//!
//! An expression becomes a method, and a term with the meaning that DEX gives it. The Cranelift IR that the compiler
//! emits for the method becomes a second term, and cvc5 must find that the two cannot differ.

mod clif;
mod expression;

use std::fs;

use libtest_mimic::Trial;

use self::expression::{Expression, VARIABLES, literal};
use crate::support::{Outcome, dexlift, execute, outside_program, trial, trials};

const FEW: &[i64] = &[0, 1, -1, 2, 7, -8, 255, i32::MAX as i64, i32::MIN as i64, i64::MAX, i64::MIN];
const DISTANCES: &[i64] = &[0, 1, 5, 27, 31, 32, 33, 59, 63, 64, -5];

/// Expressions in postfix, see [`expression`]. In each, `x` and `y` are tried as ints and as longs, `A` and `B` with each
/// of the numbers, and a word with bars with each of its parts.
struct Family {
    name: &'static str,
    templates: &'static [&'static str],
    numbers: fn() -> Vec<i64>,
    /// Products are out of reach bit by bit, so the solver turns them into integers.
    as_integers: bool,
}

const FAMILIES: [Family; 6] = [
    Family {
        name: "identities",
        templates: &[
            "x A add|sub|and|or|xor|min|max",
            "A x add|sub|and|or|xor|min|max",
            "x x sub|and|or|xor|min|max",
            "x A add|sub B add|sub",
            "x A and|or|xor B and|or|xor",
            "x neg neg",
            "i to-long y add|sub to-int",
            "y i to-long sub to-int",
            "i to-long to-int",
        ],
        numbers: || FEW.to_vec(),
        as_integers: false,
    },
    Family {
        name: "shifts",
        templates: &[
            "x iA shl|shr|ushr",
            "x iA shl x iB shr|ushr or",
            "x iA ushr y iB shl or",
            "x i shl x iA i sub ushr or",
            "x i ushr x iA i sub shl or",
            "x i shl x i neg ushr or",
            "x i shl x j neg ushr or",
        ],
        numbers: || DISTANCES.to_vec(),
        as_integers: false,
    },
    Family {
        name: "narrowing",
        templates: &[
            "i iA and|shr|ushr to-byte|to-char|to-short",
            "i to-byte|to-char|to-short to-byte|to-char|to-short",
        ],
        numbers: || vec![15, 16, 17, 23, 24, 25, 127, 128, 255, 32767, 32768, 65535, 65536],
        as_integers: false,
    },
    Family {
        name: "comparisons",
        templates: &[
            "i i|j|iA 1 0 if-eq|if-ne|if-lt|if-ge|if-gt|if-le",
            "i j 0|1|2 0|1 if-lt iA i j if-eq|if-ne|if-lt",
            "i j 1 0 if-lt iA xor 0 i j if-eq",
            "p q cmp iA 1 0 if-eq|if-ne|if-lt|if-ge|if-gt|if-le",
            "f g|f cmpl|cmpg iA 1 0 if-eq|if-ne|if-lt|if-ge|if-gt|if-le",
            "d e|d cmpl|cmpg 0 i j if-eq|if-ne|if-lt|if-ge|if-gt|if-le",
            "0 f g cmpl|cmpg i j if-lt|if-ge|if-gt|if-le",
        ],
        numbers: || vec![-1, 0, 1, 2],
        as_integers: false,
    },
    Family {
        name: "products",
        templates: &["x A mul", "x A mul 7|-1 widen mul"],
        numbers: constants,
        as_integers: true,
    },
    Family {
        name: "halves of what is not negative",
        templates: &["i 0|-1 max iA div|rem"],
        numbers: || vec![2, 4, 256, 1 << 30],
        as_integers: false,
    },
];

/// Small numbers, powers of two and their neighbours, and powers of ten, with both signs.
fn constants() -> Vec<i64> {
    let near_powers =
        [5, 8, 16, 30, 31, 32, 62].into_iter().flat_map(|power| (-1..=1).map(move |step| (1 << power) + step));
    let positive = (1..=17).chain(near_powers).chain([100, 641, 1000, 1_000_000_007, 10_i64.pow(18), i64::MAX]);
    positive.flat_map(|number| [number, -number]).chain([i64::MIN]).collect()
}

pub fn trials() -> Vec<Trial> {
    let mut all = trials!["arithmetic": quotients, remainders, a_wrong_expression_is_found];
    all.extend(FAMILIES.iter().map(|family| trial(format!("arithmetic::{}", family.name), || family.prove())));
    all
}

impl Family {
    fn prove(&self) -> Outcome {
        let numbers = (self.numbers)();
        let mut texts: Vec<_> = self.templates.iter().flat_map(|template| instances(template, &numbers)).collect();
        texts.sort();
        texts.dedup();
        let expressions: Vec<_> = texts.iter().filter_map(|text| Expression::new(text)).collect();
        assert!(expressions.len() >= self.templates.len());
        let pairs = expressions.iter().zip(compiled(&expressions, clif::bit_vectors)?);
        let questions: Vec<_> = pairs.map(|(expression, code)| can_differ(&expression.term, &code)).collect();
        all_refuted(&expressions, &questions, self.as_integers)
    }
}

/// Each divisor with the width of its kind, and the operation on a variable of that kind.
fn divisions(operation: &str) -> (Vec<(i64, u32)>, Vec<Expression>) {
    let ints = constants().into_iter().filter(|&number| i32::try_from(number).is_ok()).map(|number| (number, 32));
    let divisors: Vec<_> = ints.chain(constants().into_iter().map(|number| (number, 64))).collect();
    let text = |&(number, bits): &(i64, u32)| match bits {
        32 => format!("i {number} {operation}"),
        _ => format!("p {number}L {operation}"),
    };
    let expressions = divisors.iter().map(|divisor| Expression::new(&text(divisor)).unwrap()).collect();
    (divisors, expressions)
}

fn quotients() -> Outcome {
    let (divisors, expressions) = divisions("div");
    let question = |(&(divisor, bits), code): (&(i64, u32), String)| {
        let (x, divisor, limit) = (if bits == 32 { "i" } else { "p" }, clif::integer(divisor), 1_u64 << (bits - 1));
        // It rounds towards zero, and the one quotient that does not fit wraps around.
        let exact = format!("(ite (>= {x} 0) (div {x} {divisor}) (- (div (- {x}) {divisor})))");
        let quotient = format!("(ite (= {exact} {limit}) (- {limit}) {exact})");
        format!(
            "(declare-const {x} Int)(assert (and (<= (- {limit}) {x}) (< {x} {limit}) (distinct {quotient} {code})))"
        )
    };
    let questions: Vec<_> = divisors.iter().zip(compiled(&expressions, clif::integers)?).map(question).collect();
    all_refuted(&expressions, &questions, false)
}

/// A remainder is what the quotient leaves, whose code has its own proof.
fn remainders() -> Outcome {
    let (divisors, expressions) = divisions("rem");
    let codes =
        compiled(&divisions("div").1, clif::bit_vectors)?.into_iter().zip(compiled(&expressions, clif::bit_vectors)?);
    let question = |(&(divisor, bits), (quotient, code)): (&(i64, u32), (String, String))| {
        let [x, any] = if bits == 32 { ["i", "j"] } else { ["p", "q"] };
        let question = can_differ(&format!("(bvsub {x} (bvmul {quotient} {}))", literal(divisor, bits)), &code);
        // The claim holds for any number in the quotient's place, and is much easier that way.
        if divisor.unsigned_abs() == 1 { question } else { question.replace(&quotient, any) }
    };
    all_refuted(&expressions, &divisors.iter().zip(codes).map(question).collect::<Vec<_>>(), true)
}

fn a_wrong_expression_is_found() -> Outcome {
    let [half, shift] = ["i 2 div", "i 1 shr"].map(|text| Expression::new(text).unwrap());
    assert_eq!(solve(&[can_differ(&half.term, &compiled(&[shift], clif::bit_vectors)?[0])], false)?, ["sat"]);
    Ok(())
}

fn instances(template: &str, numbers: &[i64]) -> Vec<String> {
    let mut all = Vec::new();
    for (is_long, [x, y]) in [(false, ["i", "j"]), (true, ["p", "q"])] {
        let choices = |part: &str| match part {
            "x" => vec![x.to_owned()],
            "y" => vec![y.to_owned()],
            "widen" => vec![if is_long { "to-long" } else { "" }.to_owned()],
            "A" | "B" if is_long => numbers.iter().map(|number| format!("{number}L")).collect(),
            "A" | "B" | "iA" | "iB" => numbers.iter().map(|&number| (number as i32).to_string()).collect(),
            _ => vec![part.to_owned()],
        };
        all.extend(template.split(' ').fold(vec![String::new()], |starts, word| {
            let parts: Vec<_> = word.split('|').flat_map(choices).collect();
            starts.iter().flat_map(|start| parts.iter().map(move |part| format!("{start} {part}"))).collect()
        }));
    }
    all
}

/// The term for what the compiler emits for each expression.
fn compiled(expressions: &[Expression], theory: clif::Theory) -> Outcome<Vec<String>> {
    let methods: String =
        expressions.iter().enumerate().map(|(index, it)| it.method(&format!("f{index:05}"))).collect();
    let file = tempfile::NamedTempFile::with_suffix(".smali")?;
    fs::write(&file, format!(".class LA;\n.super Ljava/lang/Object;\n{methods}"))?;
    let listing = execute(dexlift(["compile", "--jdk", "none", "--emit", "clif"]).arg(file.path()), "")?.success()?;
    let terms: Vec<_> = listing.split("; LA;->f").skip(1).map(|function| clif::result_of(function, theory)).collect();
    assert_eq!(terms.len(), expressions.len());
    Ok(terms)
}

fn can_differ(a: &str, b: &str) -> String {
    let variables = VARIABLES.iter().map(|(name, kind)| format!("(declare-const {name} {})", kind.sort()));
    format!("{}(assert (distinct {a} {b}))", variables.collect::<String>())
}

fn all_refuted(expressions: &[Expression], questions: &[String], as_integers: bool) -> Outcome {
    let open = expressions.iter().zip(solve(questions, as_integers)?).filter(|(_, answer)| answer != "unsat");
    let open: Vec<_> = open.map(|(expression, answer)| format!("{}: {answer}", expression.text)).collect();
    assert!(open.is_empty(), "{open:#?}");
    Ok(())
}

/// For each question `sat`, or `unsat` if no values make it true.
fn solve(questions: &[String], as_integers: bool) -> Outcome<Vec<String>> {
    let file = tempfile::NamedTempFile::with_suffix(".smt2")?;
    fs::write(
        &file,
        questions.iter().map(|it| format!("(set-logic ALL){it}(check-sat)(reset)\n")).collect::<String>(),
    )?;
    let mut solver = outside_program("cvc5")?;
    let answers =
        execute(solver.args(as_integers.then_some("--solve-bv-as-int=sum")).arg(file.path()), "")?.success()?;
    assert_eq!(answers.lines().count(), questions.len(), "{answers}");
    Ok(answers.lines().map(str::to_owned).collect())
}
