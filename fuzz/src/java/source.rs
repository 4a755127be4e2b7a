//! Generates Java programs. Nested assignments, `finally`, lambdas and concatenation make javac use
//! the operand stack in all its ways, which the smali generator cannot reach.

use crate::Dice;

/// Each type, with the letter that names its local, its static, its array and its field of `Cell`.
const TYPES: [(&str, char); 9] = [
    ("byte", 'b'),
    ("char", 'c'),
    ("short", 's'),
    ("int", 'i'),
    ("long", 'j'),
    ("float", 'f'),
    ("double", 'd'),
    ("boolean", 'z'),
    ("String", 't'),
];
const METHODS: usize = 3;
/// The length of the arrays that loops sweep over. It is no multiple of any vector's.
const SWEPT: i32 = 71;

/// The source of a class `name`, whose `main` prints what it computes.
pub fn program(name: &str, dice: &Dice) -> String {
    let mut text = format!("class {name} extends Support {{\n");
    for (ty, letter) in TYPES {
        text += &format!("static {ty} s{letter};\nstatic {ty}[] a{letter} = new {ty}[4];\n");
    }
    for (ty, letter) in &TYPES[..7] {
        text += &format!(
            "static {ty}[] v{letter} = new {ty}[{SWEPT}], w{letter} = new {ty}[{SWEPT}];
            static {{ for (int i = 0; i < {SWEPT}; i++) v{letter}[i] = ({ty}) (i * i * i * {}L); }}\n",
            dice.int()
        );
    }
    for method in 0..METHODS {
        text +=
            &format!("static {}int m{method}(int li, Cell o) {{\n", if dice.one_in(4) { "synchronized " } else { "" });
        let mut source = Source { dice, method, names: 0, loops: 0 };
        for (ty, letter) in TYPES.into_iter().filter(|&(ty, _)| ty != "int") {
            text += &format!("{ty} l{letter} = {};\n", source.literal(ty));
        }
        for _ in 0..dice.between(3, 8) {
            text += &source.statement(3);
        }
        let locals: Vec<String> = TYPES.iter().map(|(_, letter)| format!("l{letter}")).collect();
        text += &format!("show(\"\" + {});\nreturn {};\n}}\n", locals.join(" + ' ' + "), source.expression("int", 2));
    }
    text +=
        "public static void main(String[] args) {\nCell o = new Cell(3);\nfor (int round = 0; round < 5; round++) {\n";
    text +=
        &format!("try {{ show(m{}(round * 37 - 40, o)); }} catch (RuntimeException e) {{ fault(e); }}\n", METHODS - 1);
    for (_, letter) in TYPES {
        text += &format!("show(s{letter} + \" \" + o.{letter} + \" \" + a{letter}[round & 3]);\n");
    }
    text + "}\n}\n}\n"
}

struct Source<'a> {
    dice: &'a Dice,
    /// The number of the method being generated. It calls only those with lower numbers, so there is no recursion.
    method: usize,
    names: usize,
    loops: usize,
}

impl Source<'_> {
    fn number(&self) -> &'static str {
        self.dice.pick(&["int", self.dice.pick(&TYPES[..7]).0])
    }

    fn whole(&self) -> &'static str {
        self.dice.pick(&TYPES[..5]).0
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("n{}", self.names)
    }

    fn literal(&self, ty: &str) -> String {
        match ty {
            "boolean" => self.dice.one_in(2).to_string(),
            "String" => format!("\"{}\"", self.dice.pick(&["", "Aa", "BB", "word", "\\u00e9\\u20ac", "\\0\\1"])),
            "long" => format!("({}L)", self.dice.long()),
            "float" | "double" => match self.dice.double() {
                value if value.is_nan() => format!("({ty}) (0.0 / 0.0)"),
                value if value.is_infinite() => format!("({ty}) ({:?} / 0.0)", value.signum()),
                value => format!("({ty}) ({value:?})"),
            },
            _ => format!("({ty}) ({})", self.dice.int()),
        }
    }

    fn place(&mut self, ty: &str, depth: usize) -> String {
        let (_, letter) = TYPES.into_iter().find(|&(name, _)| name == ty).expect("all types are listed");
        match self.dice.below(7) {
            0 => format!("s{letter}"),
            1 => format!("o.{letter}"),
            2 if depth > 0 => format!("{}.{letter}", self.cell(depth - 1)),
            3 if depth > 0 => {
                format!(
                    "a{letter}[{} & {}]",
                    self.expression("int", depth - 1),
                    if self.dice.one_in(12) { 4 } else { 3 }
                )
            }
            _ => format!("l{letter}"),
        }
    }

    fn cell(&mut self, depth: usize) -> String {
        match self.dice.below(6) {
            0 => format!("new {}({})", self.dice.pick(&["Cell", "Twin"]), self.expression("int", depth)),
            1 if depth > 0 => format!("({} ? o : {})", self.expression("boolean", depth - 1), self.cell(depth - 1)),
            2 if depth > 0 => format!("(o.next = {})", self.cell(depth - 1)),
            3 => "o.next".to_owned(),
            4 if depth > 0 => format!("{}.copy()", self.cell(depth - 1)),
            _ => "o".to_owned(),
        }
    }

    fn assignment(&mut self, ty: &str, depth: usize) -> String {
        let place = self.place(ty, depth);
        match (ty, self.dice.below(5)) {
            ("String", _) => format!("{place} = cut({})", self.expression(ty, depth)),
            (_, 0 | 1) => format!("{place} = {}", self.expression(ty, depth)),
            ("boolean", _) => format!("{place} {}= {}", self.dice.pick(&["&", "|", "^"]), self.expression(ty, depth)),
            (_, 2) => self.dice.pick(&[format!("{place}++"), format!("--{place}")]),
            ("float" | "double", _) | (_, 3) => {
                format!("{place} {}= {}", self.dice.pick(&["+", "-", "*"]), self.expression(self.number(), depth))
            }
            _ => {
                let operator = self.dice.pick(&["<<", ">>", ">>>", "^", "|"]);
                format!("{place} {operator}= {}", self.expression(self.whole(), depth))
            }
        }
    }

    /// An expression of exactly this type.
    fn expression(&mut self, ty: &str, depth: usize) -> String {
        let Some(depth) = depth.checked_sub(self.dice.between(1, 2) as usize) else {
            return if self.dice.one_in(3) { format!("({})", self.literal(ty)) } else { self.place(ty, 0) };
        };
        let text = match self.dice.below(12) {
            0 => self.place(ty, depth + 1),
            1 | 2 => self.assignment(ty, depth),
            3 => format!(
                "{} ? {} : {}",
                self.expression("boolean", depth),
                self.expression(ty, depth),
                self.expression(ty, depth)
            ),
            4 if self.dice.one_in(2) => {
                let key = self.expression("int", depth);
                let [first, second, other] = [(); 3].map(|()| self.expression(ty, depth));
                format!(
                    "switch ({key} & 3) {{ case 0 -> {first}; case 1 -> {{ li++; yield {second}; }} default -> {other}; }}"
                )
            }
            _ if ty == "boolean" => self.condition(depth),
            _ if ty == "String" => self.text(depth),
            _ => format!("({ty}) ({})", self.arithmetic(depth)),
        };
        format!("({text})")
    }

    fn condition(&mut self, depth: usize) -> String {
        match self.dice.below(6) {
            0 | 1 => {
                let operator = self.dice.pick(&["&&", "||", "^", "&& !", "=="]);
                format!("{} {operator} {}", self.expression("boolean", depth), self.expression("boolean", depth))
            }
            2 => format!("{} instanceof Twin", self.cell(depth)),
            3 => format!("{}.equals({})", self.expression("String", depth), self.expression("String", depth)),
            _ => {
                let operator = self.dice.pick(&["<", "<=", ">", ">=", "==", "!="]);
                format!(
                    "{} {operator} {}",
                    self.expression(self.number(), depth),
                    self.expression(self.number(), depth)
                )
            }
        }
    }

    fn text(&mut self, depth: usize) -> String {
        match self.dice.below(6) {
            0 => format!("Long.toString({}, {})", self.expression("long", depth), self.dice.pick(&[2, 10, 16, 36])),
            1 => format!("new StringBuilder().append({}).reverse().toString()", self.expression(self.number(), depth)),
            2 => format!("\"\" + new Pair({}, {})", self.expression("int", depth), self.expression("long", depth)),
            _ => format!(
                "{} + \":\" + {}",
                self.expression(self.dice.pick(&TYPES).0, depth),
                self.expression(self.number(), depth)
            ),
        }
    }

    fn arithmetic(&mut self, depth: usize) -> String {
        let (left, int) = (self.expression(self.number(), depth), self.expression("int", depth));
        match self.dice.below(16) {
            0 => format!("- {left}"),
            1 => {
                format!("~{int} {} {}", self.dice.pick(&["<<", ">>", ">>>", "&"]), self.expression(self.whole(), depth))
            }
            2 => format!("{left} {} ({int} | {})", self.dice.pick(&["/", "%"]), self.dice.pick(&[0, 1, 1, 1, 1])),
            3 => format!("Math.{}({left}, {})", self.dice.pick(&["min", "max"]), self.expression(self.number(), depth)),
            4 => {
                format!("Math.{}({left})", self.dice.pick(&["abs", "sqrt", "floor", "ceil", "rint", "round", "signum"]))
            }
            5 => format!("((Shape) {}).{}({int} | 1)", self.cell(depth), self.dice.pick(&["area", "twice"])),
            6 if self.method > 0 && self.loops == 0 => {
                format!("m{}({int}, {})", self.dice.below(self.method), self.cell(depth))
            }
            7 => {
                let operator = self.dice.pick(&["(x, y) -> x * 31 + y + o.i", "Math::floorMod", "Integer::compare"]);
                format!("apply({operator}, {int}, (int) {left} | 1)")
            }
            8 => format!("((Object) {left}).hashCode()"),
            9 => format!("new long[({int} & 3) + 1][2][].length + new double[] {{{left}, 2}}[0]"),
            10 => format!("{}.hashCode()", self.expression("String", depth)),
            11 => format!("reflect({}, {}, {int})", self.dice.below(3), self.cell(depth)),
            12 => format!("o.bump({int}) + o.bump((int) {left})"),
            13 => self.atomic_update(&int, depth),
            _ => format!("{left} {} {}", self.dice.pick(&["+", "-", "*"]), self.expression(self.number(), depth)),
        }
    }

    /// An atomic access between two plain reads of the same field.
    fn atomic_update(&mut self, int: &str, depth: usize) -> String {
        // Without the cast, javac cannot type a `switch` among the arguments of a handle.
        let (cell, int) = (self.cell(depth), format!("(int) {int}"));
        match self.dice.below(5) {
            0 => format!("o.i + (int) Atomic.INT.getAndAdd({cell}, {int}) - o.i"),
            1 => format!("o.i + (int) Atomic.INT.compareAndExchange({cell}, o.i, {int}) - o.i"),
            2 => format!("o.j + (long) Atomic.LONG.getAndSet({cell}, (long) {int}) - o.j"),
            3 => format!("o.next.i + ((Cell) Atomic.NEXT.getAndSet(o, {cell})).i - o.next.i"),
            _ => format!("o.j + Atomic.release({cell}, {int}) - o.j"),
        }
    }

    /// An expression over the elements near `index`, of the kinds that vectors can do.
    fn lanes(&self, index: &str, depth: usize) -> String {
        let (ty, letter) = self.dice.pick(&TYPES[..7]);
        let Some(depth) = depth.checked_sub(1) else {
            let element =
                format!("{}{letter}[{index} + {}]", self.dice.pick(&["v", "v", "w"]), self.dice.pick(&[0, 0, 1, 2]));
            return self.dice.pick(&[
                element.clone(),
                element.clone(),
                element,
                format!("l{letter}"),
                self.literal(ty),
            ]);
        };
        let [a, b] = [(); 2].map(|()| self.lanes(index, self.dice.below(depth + 1)));
        match self.dice.below(6) {
            0 => format!("Math.{}({a}, {b})", self.dice.pick(&["min", "max"])),
            1 => format!("({a} < {b} ? {a} : {})", self.lanes(index, 0)),
            2 => format!("((int) {a} {} {})", self.dice.pick(&["<<", ">>", ">>>", "&", "^"]), self.dice.int()),
            3 => format!("(({ty}) {a})"),
            _ => format!("({a} {} {b})", self.dice.pick(&["+", "-", "*"])),
        }
    }

    /// A loop over arrays, which may overlap or run past their end.
    fn sweep(&self, counter: &str) -> String {
        let ((ty, letter), end) = (self.dice.pick(&TYPES[..7]), SWEPT - self.dice.pick(&[0, 2, 2, 2, 3, 9]));
        let (head, index) = match self.dice.below(5) {
            0 => (format!("long {counter} = 0; {counter} < {end}; {counter}++"), format!("(int) {counter}")),
            1 => (format!("int {counter} = {end} - 1; {counter} >= 0; {counter}--"), counter.to_owned()),
            _ => (format!("int {counter} = li & 3; {counter} < {end}; {counter}++"), counter.to_owned()),
        };
        let array = format!("{}{letter}", self.dice.pick(&["v", "w", "w"]));
        let store = || {
            format!("{array}[{index} + {}] = ({ty}) {};", self.dice.below(2), self.lanes(&index, self.dice.below(3)))
        };
        let body = match self.dice.below(6) {
            0 => format!("l{letter} += {};", self.lanes(&index, 1)),
            1 => format!("if (lz) {} else {}", store(), store()),
            2 => format!("java.util.Arrays.fill({array}, {index}, {index} + 3, ({ty}) {});", self.lanes(&index, 1)),
            _ => store(),
        };
        format!("for ({head}) {{ {body} }}\nshow(java.util.Arrays.hashCode({array}));\n")
    }

    fn block(&mut self, depth: usize) -> String {
        let statements: String = (0..self.dice.between(1, 2)).map(|_| self.statement(depth)).collect();
        format!("{{\n{statements}}}\n")
    }

    fn statement(&mut self, depth: usize) -> String {
        let (name, ty) = (self.name(), self.dice.pick(&TYPES).0);
        let Some(depth) = depth.checked_sub(1).filter(|_| self.dice.one_in(2)) else {
            return match self.dice.below(10) {
                0 => format!("show({});\n", self.expression(ty, 4)),
                1 if self.loops > 0 => {
                    format!("if ({}) {};\n", self.expression("boolean", 2), self.dice.pick(&["break", "continue"]))
                }
                2 if self.dice.one_in(2) => {
                    let leave = self.dice.pick(&["return li", "throw new IllegalStateException(\"at \" + li)"]);
                    format!("if (({} & 7) == 5) {leave};\n", self.expression("int", 2))
                }
                3 | 4 => self.sweep(&name),
                _ => format!("{};\n", self.assignment(ty, 4)),
            };
        };
        match self.dice.below(9) {
            0 => format!("if ({}) {} else {}", self.expression("boolean", 3), self.block(depth), self.block(depth)),
            1 | 2 => {
                self.loops += 1;
                let body = self.block(depth);
                self.loops -= 1;
                format!("for (int {name} = 0; {name} < {}; li += {name}++) {body}", self.dice.between(1, 4))
            }
            3 => format!(
                "try {} catch (RuntimeException {name}) {{\nfault({name});\n{}}}\n",
                self.block(depth),
                self.block(depth)
            ),
            4 => format!("try {} finally {}", self.block(depth), self.block(depth)),
            5 => format!("try (Cell {name} = {}) {}", self.cell(1), self.block(depth)),
            6 => format!("synchronized ({}) {}", self.cell(1), self.block(depth)),
            _ => {
                let (key, cases) = match self.dice.below(3) {
                    0 => (format!("\"\" + {}", self.expression("String", 2)), ["\"Aa\"", "\"BB\"", "\"\""]),
                    1 => (format!("Mood.values()[{} & 1]", self.expression("int", 2)), ["GRIM", "CALM", "GLAD"]),
                    _ => (format!("{} % 4", self.expression("int", 2)), ["0", "-1", self.dice.pick(&["1", "9000"])]),
                };
                let arms = cases
                    .map(|case| format!("case {case}: {}{}", self.block(depth), self.dice.pick(&["", "break;\n"])));
                format!("switch ({key}) {{\n{}}}\n", arms.concat())
            }
        }
    }
}
