//! An expression in postfix, as smali and as a term of SMT-LIB.
//!
//! A word is a variable, a number such as `7` or `7L`, or an operation as DEX names it. `a b t f if-lt` is
//! `a < b ? t : f`.

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Int,
    Long,
    Float,
    Double,
}

/// The parameters of each method.
pub const VARIABLES: [(&str, Kind); 8] = [
    ("i", Kind::Int),
    ("j", Kind::Int),
    ("p", Kind::Long),
    ("q", Kind::Long),
    ("f", Kind::Float),
    ("g", Kind::Float),
    ("d", Kind::Double),
    ("e", Kind::Double),
];

impl Kind {
    pub fn sort(self) -> &'static str {
        ["(_ BitVec 32)", "(_ BitVec 64)", "Float32", "Float64"][self as usize]
    }

    fn name(self) -> &'static str {
        ["int", "long", "float", "double"][self as usize]
    }

    fn descriptor(self) -> &'static str {
        ["I", "J", "F", "D"][self as usize]
    }

    fn bits(self) -> u32 {
        [32, 64, 32, 64][self as usize]
    }

    fn suffix(self) -> &'static str {
        if self.bits() == 64 { "-wide" } else { "" }
    }
}

pub fn literal(number: i64, bits: u32) -> String {
    format!("(_ bv{} {bits})", number as u64 & (u64::MAX >> (64 - bits)))
}

/// The low bits of a term, or the term extended as `extension` says: `sign` or `zero`.
pub fn resized(term: &str, from: u32, to: u32, extension: &str) -> String {
    match to.checked_sub(from) {
        Some(more) => format!("((_ {extension}_extend {more}) {term})"),
        None => format!("((_ extract {} 0) {term})", to - 1),
    }
}

pub struct Expression {
    pub text: String,
    pub term: String,
    kind: Kind,
    code: String,
}

impl Expression {
    /// `None` if its kinds do not fit.
    pub fn new(text: &str) -> Option<Self> {
        let (mut stack, mut code) = (Vec::new(), String::new());
        for (label, word) in text.split_whitespace().enumerate() {
            let count = match word {
                _ if word.starts_with("if-") => 4,
                _ if word.starts_with("to-") || word == "neg" => 1,
                _ if word.len() == 1 || !word.starts_with(char::is_lowercase) => 0,
                _ => 2,
            };
            let operands = stack.split_off(stack.len() - count);
            let (kind, term, lines) = translate(word, &operands, 2 * stack.len(), label)?;
            stack.push((kind, term));
            code += &format!("{lines}\n");
        }
        let [(kind, term)] = stack.try_into().ok().expect("an expression has one result");
        Some(Self { text: text.to_owned(), term, kind, code })
    }

    pub fn method(&self, name: &str) -> String {
        let (result, suffix, code) = (self.kind.descriptor(), self.kind.suffix(), &self.code);
        format!(".method static {name}(IIJJFFDD){result}\n.locals 16\n{code}return{suffix} v0\n.end method\n")
    }
}

/// The kind, the term and the code of one word. Its operands are in every other register from `r`, and its result in `r`.
fn translate(word: &str, operands: &[(Kind, String)], r: usize, label: usize) -> Option<(Kind, String, String)> {
    Some(match operands {
        [] if let Some(index) = VARIABLES.iter().position(|variable| variable.0 == word) => {
            let register: u32 = VARIABLES[..index].iter().map(|(_, kind)| kind.bits() / 32).sum();
            let kind = VARIABLES[index].1;
            (kind, word.to_owned(), format!("move{}/from16 v{r}, p{register}", kind.suffix()))
        }
        [] => {
            let kind = if word.ends_with('L') { Kind::Long } else { Kind::Int };
            let term = literal(word.trim_end_matches('L').parse().unwrap(), kind.bits());
            (kind, term, format!("const{} v{r}, {word}", kind.suffix()))
        }
        [(kind, a)] if word == "neg" => (*kind, format!("(bvneg {a})"), format!("neg-{} v{r}, v{r}", kind.name())),
        [(kind, a)] => {
            let (kept, extension, result) = match word {
                "to-byte" => (8, "sign", Kind::Int),
                "to-short" => (16, "sign", Kind::Int),
                "to-char" => (16, "zero", Kind::Int),
                _ => (32, "sign", if word == "to-int" { Kind::Int } else { Kind::Long }),
            };
            let term = resized(&resized(a, kind.bits(), kept, "sign"), kept, result.bits(), extension);
            (result, term, format!("{}-{word} v{r}, v{r}", kind.name()))
        }
        [a, b] => binary(word, a, b, r)?,
        [(_, a), (_, b), (kind, yes), (_, no)] => {
            let relation = match &word[3..] {
                "eq" => "=".to_owned(),
                "ne" => "distinct".to_owned(),
                order => format!("bvs{order}"),
            };
            let (second, if_yes, if_no) = (r + 2, r + 4, r + 6);
            let code = format!(
                "{word} v{r}, v{second}, :yes{label}\nmove v{r}, v{if_no}\ngoto :end{label}
                :yes{label}\nmove v{r}, v{if_yes}\n:end{label}"
            );
            (*kind, format!("(ite ({relation} {a} {b}) {yes} {no})"), code)
        }
        _ => unreachable!(),
    })
}

fn binary(
    word: &str,
    (kind, a): &(Kind, String),
    (other, b): &(Kind, String),
    r: usize,
) -> Option<(Kind, String, String)> {
    let (bits, [less, zero, more]) = (kind.bits(), [-1, 0, 1].map(|number| literal(number, 32)));
    let distance = format!("(bvand {} {})", resized(b, 32, bits, "zero"), literal(i64::from(bits) - 1, bits));
    let term = match word {
        "shl" => format!("(bvshl {a} {distance})"),
        "shr" => format!("(bvashr {a} {distance})"),
        "ushr" => format!("(bvlshr {a} {distance})"),
        _ if kind != other => return None,
        "div" | "rem" => format!("(bvs{word} {a} {b})"),
        "min" => format!("(ite (bvslt {a} {b}) {a} {b})"),
        "max" => format!("(ite (bvslt {a} {b}) {b} {a})"),
        "cmp" => format!("(ite (bvslt {a} {b}) {less} (ite (= {a} {b}) {zero} {more}))"),
        "cmpl" => format!("(ite (fp.gt {a} {b}) {more} (ite (fp.eq {a} {b}) {zero} {less}))"),
        "cmpg" => format!("(ite (fp.lt {a} {b}) {less} (ite (fp.eq {a} {b}) {zero} {more}))"),
        _ => format!("(bv{word} {a} {b})"),
    };
    let code = match (word, kind.descriptor()) {
        ("min" | "max", ty) => {
            let registers = if bits == 64 { [r, r + 1, r + 2, r + 3].to_vec() } else { vec![r, r + 2] };
            let registers = registers.iter().map(|register| format!("v{register}")).collect::<Vec<_>>().join(", ");
            format!(
                "invoke-static {{{registers}}}, Ljava/lang/Math;->{word}({ty}{ty}){ty}\nmove-result{} v{r}",
                kind.suffix()
            )
        }
        _ => format!("{word}-{} v{r}, v{r}, v{}", kind.name(), r + 2),
    };
    Some((if word.starts_with("cmp") { Kind::Int } else { *kind }, term, code))
}
