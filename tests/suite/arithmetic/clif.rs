//! The result of a function in Cranelift's IR, as a term of SMT-LIB. It must have no loop, call or access.

use std::collections::HashMap;

use super::expression::{VARIABLES, literal, resized};

/// Each value's term and its width in bits.
type Values<'a> = HashMap<&'a str, (String, u32)>;

/// Gives the term and the width for an operation. It has the width that the operation names, and its operands as they
/// are written and as terms.
pub type Theory = fn(&str, u32, &[&str], &[&(String, u32)]) -> (String, u32);

/// Each block's parameters, and the words of its instructions.
type Blocks<'a> = HashMap<&'a str, (Vec<&'a str>, Vec<Vec<&'a str>>)>;

pub fn result_of(function: &str, theory: Theory) -> String {
    let (mut blocks, mut current) = (Blocks::new(), None);
    for line in function.lines().map(|line| line.split(';').next().unwrap()) {
        let words: Vec<_> =
            line.split([' ', ',', '(', ')', ':']).filter(|it| !it.is_empty() && !it.starts_with('@')).collect();
        match (words.first(), current) {
            (Some(&name), _) if name.starts_with("block") => {
                blocks.insert(name, (words.into_iter().filter(|word| word.starts_with('v')).collect(), Vec::new()));
                current = Some(name);
            }
            (Some(_), Some(block)) => blocks.get_mut(block).unwrap().1.push(words),
            _ => {}
        }
    }
    // The first parameter is the method's record.
    let arguments = [("", 64)].into_iter().chain(VARIABLES.iter().map(|it| it.0).zip([32, 32, 64, 64, 32, 32, 64, 64]));
    run(theory, &blocks, "block0", arguments.map(|(name, bits)| (name.to_owned(), bits)).collect(), Values::new())
}

fn run<'a>(
    theory: Theory,
    blocks: &Blocks<'a>,
    block: &str,
    arguments: Vec<(String, u32)>,
    mut values: Values<'a>,
) -> String {
    let (params, insts) = &blocks[block];
    values.extend(params.iter().copied().zip(arguments));
    for words in insts {
        // A target is a block's name, followed by its arguments.
        let follow = |target: &[&str]| {
            run(theory, blocks, target[0], target[1..].iter().map(|&it| values[it].clone()).collect(), values.clone())
        };
        match (words[0].split('.').next().unwrap(), &words[1..]) {
            ("return", [result]) => return values[result].0.clone(),
            ("jump", target) => return follow(target),
            ("brif", [test, targets @ ..]) => {
                let (yes, no) = targets.split_at(targets.iter().rposition(|word| word.starts_with("block")).unwrap());
                return format!("(ite {} {} {})", is_set(&values[test]), follow(yes), follow(no));
            }
            (_, ["=", op, ..]) if op.starts_with("stack_addr") => {}
            (name, ["=", op, operands @ ..]) => {
                let (op, ty) = op.split_once('.').unwrap_or((op, "i0"));
                let args: Vec<_> = operands.iter().filter_map(|operand| values.get(operand)).collect();
                let result = theory(op, ty[1..].parse().unwrap(), operands, &args);
                values.insert(name, result);
            }
            _ => panic!("{words:?} has no meaning here"),
        }
    }
    panic!("{block} has no end")
}

fn is_set((term, bits): &(String, u32)) -> String {
    format!("(distinct {term} {})", literal(0, *bits))
}

fn number(text: &str) -> i64 {
    let digits = text.replace('_', "");
    digits.strip_prefix("0x").map_or_else(|| digits.parse(), |hex| i128::from_str_radix(hex, 16)).unwrap() as i64
}

pub fn integer(number: i64) -> String {
    if number < 0 { format!("(- {})", number.unsigned_abs()) } else { number.to_string() }
}

/// Values as signed integers. A division by a constant is out of reach bit by bit, but linear in these.
pub fn integers(op: &str, to: u32, operands: &[&str], args: &[&(String, u32)]) -> (String, u32) {
    let power = |exponent: u32| 1_u128 << exponent;
    let wrapped =
        |term: String, bits| (format!("(- (mod (+ {term} {0}) {1}) {0})", power(bits - 1), power(bits)), bits);
    match (op, args) {
        ("iconst", []) => (integer(number(operands[0]) << (64 - to) >> (64 - to)), to),
        ("sextend", [(a, _)]) => (a.clone(), to),
        ("ireduce", [(a, _)]) => wrapped(a.clone(), to),
        ("ineg", [(a, bits)]) => wrapped(format!("(- {a})"), *bits),
        ("iadd", [(a, bits), (b, _)]) => wrapped(format!("(+ {a} {b})"), *bits),
        ("isub", [(a, bits), (b, _)]) => wrapped(format!("(- {a} {b})"), *bits),
        ("imul", [(a, bits), (b, _)]) => wrapped(format!("(* {a} {b})"), *bits),
        ("smulhi", [(a, bits), (b, _)]) => (format!("(div (* {a} {b}) {})", power(*bits)), *bits),
        ("sshr", [(a, bits), (distance, _)]) => (format!("(div {a} {})", power(distance.parse().unwrap())), *bits),
        ("ushr", [(a, bits), (distance, _)]) => {
            wrapped(format!("(div (mod {a} {}) {})", power(*bits), power(distance.parse().unwrap())), *bits)
        }
        _ => panic!("{op} {operands:?} has no meaning here"),
    }
}

pub fn bit_vectors(op: &str, to: u32, operands: &[&str], args: &[&(String, u32)]) -> (String, u32) {
    let flag = |test: String| (format!("(ite {test} #x01 #x00)"), 8);
    match (op, args) {
        ("iconst", []) => (literal(number(operands[0]), to), to),
        ("sextend" | "ireduce", [(a, bits)]) => (resized(a, *bits, to, "sign"), to),
        ("uextend", [(a, bits)]) => (resized(a, *bits, to, "zero"), to),
        ("ineg", [(a, bits)]) => (format!("(bvneg {a})"), *bits),
        ("select", [test, (a, bits), (b, _)]) => (format!("(ite {} {a} {b})", is_set(test)), *bits),
        ("icmp", [(a, _), (b, _)]) => flag(match operands[0] {
            "eq" => format!("(= {a} {b})"),
            "ne" => format!("(distinct {a} {b})"),
            order => format!("(bv{order} {a} {b})"),
        }),
        ("fcmp", [(a, _), (b, _)]) => flag(match operands[0] {
            "eq" => format!("(fp.eq {a} {b})"),
            "ne" => format!("(not (fp.eq {a} {b}))"),
            "lt" => format!("(fp.lt {a} {b})"),
            "le" => format!("(fp.leq {a} {b})"),
            "gt" => format!("(fp.gt {a} {b})"),
            "ge" => format!("(fp.geq {a} {b})"),
            "ult" => format!("(not (fp.geq {a} {b}))"),
            "ule" => format!("(not (fp.gt {a} {b}))"),
            "ugt" => format!("(not (fp.leq {a} {b}))"),
            "uge" => format!("(not (fp.lt {a} {b}))"),
            other => panic!("fcmp {other} has no meaning here"),
        }),
        (_, [a, b]) => (binary(op, a, b), a.1),
        _ => panic!("{op} {operands:?} has no meaning here"),
    }
}

fn binary(op: &str, &(ref a, bits): &(String, u32), (b, other_bits): &(String, u32)) -> String {
    let distance = format!("(bvand {} {})", resized(b, *other_bits, bits, "zero"), literal(i64::from(bits) - 1, bits));
    match op {
        "iadd" | "isub" | "imul" | "band" | "bor" | "bxor" => format!("(bv{} {a} {b})", &op[1..]),
        "ishl" => format!("(bvshl {a} {distance})"),
        "sshr" => format!("(bvashr {a} {distance})"),
        "ushr" => format!("(bvlshr {a} {distance})"),
        "rotl" => {
            format!("(bvor (bvshl {a} {distance}) (bvlshr {a} (bvsub {} {distance})))", literal(bits.into(), bits))
        }
        "smin" => format!("(ite (bvslt {a} {b}) {a} {b})"),
        "smax" => format!("(ite (bvslt {a} {b}) {b} {a})"),
        "smulhi" => {
            let [a, b] = [a, b].map(|term| resized(term, bits, 2 * bits, "sign"));
            format!("((_ extract {} {bits}) (bvmul {a} {b}))", 2 * bits - 1)
        }
        _ => panic!("{op} has no meaning here"),
    }
}
