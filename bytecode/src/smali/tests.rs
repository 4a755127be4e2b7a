use super::{print_class, print_insn, read};
use crate::error::{Place, ReadError};
use crate::model::{Class, Code, EncodedValue, Handler, Insn, TryRange, Type};

const RARE_SYNTAX: &str = include_str!("../../../tests/data/rare-syntax.smali");
const HEADER: &str = ".class LA;\n.super Ljava/lang/Object;\n";

fn class(text: &str) -> Result<Class, ReadError> {
    Ok(read("A.smali", text.as_bytes())?.remove(0))
}

/// The first line of `body` is line 5.
fn code(body: &str) -> Result<Code, ReadError> {
    let class = class(&format!("{HEADER}.method static f(IJ)V\n.locals 20\n{body}\n.end method"))?;
    class.methods[0].code.as_ref().unwrap().load()
}

fn value(text: &str) -> Result<EncodedValue, ReadError> {
    let class = class(&format!("{HEADER}.annotation runtime LB;\nv = {text}\n.end annotation"))?;
    Ok(class.annotations[0].elements[0].1.clone())
}

#[test]
fn printed_classes_read_back() {
    let original = class(RARE_SYNTAX).unwrap();
    let again = class(&print_class(&original)).unwrap();
    assert_eq!(original.annotations, again.annotations);
    assert_eq!(format!("{:?}", original.fields), format!("{:?}", again.fields));
    for (first, second) in original.methods.iter().zip(&again.methods) {
        let [a, b] = [first, second].map(|method| method.code.as_ref().unwrap().load().unwrap());
        assert_eq!(
            (a.insns, a.locals, &first.parameter_annotations),
            (b.insns, b.locals, &second.parameter_annotations)
        );
    }
}

#[test]
fn the_way_a_file_is_saved_does_not_matter() {
    let expected = print_class(&class(RARE_SYNTAX).unwrap());
    let variants = [
        RARE_SYNTAX.replace('\n', "\r\n"),
        RARE_SYNTAX.replace('\n', "\r"),
        format!("\u{feff}{RARE_SYNTAX}"),
        RARE_SYNTAX.replace("    ", "\t"),
        RARE_SYNTAX.trim_end().to_owned(),
    ];
    for variant in variants {
        assert_eq!(print_class(&class(&variant).unwrap()), expected);
    }
}

#[test]
fn lines_are_counted_however_they_end() {
    for end in ["\n", "\r\n", "\r"] {
        assert_eq!(code(&["nop", "# comment", "return-void"].join(end)).unwrap().smali_lines, [5, 7]);
        let error = code(&["nop", "", " frob", "nop"].join(end)).unwrap_err();
        assert_eq!(error.place, Place::Text { line: 7, column: 2, source: " frob".to_owned() });
    }
}

#[test]
fn literals() {
    use EncodedValue::*;
    let cases = [
        ("0xffffffff", Int(-1)),
        ("-0x80000000", Int(i32::MIN)),
        ("017", Int(15)),
        ("0x1f", Int(31)),
        ("0xfft", Byte(-1)),
        ("-3s", Short(-3)),
        ("9223372036854775807L", Long(i64::MAX)),
        ("1.0E-5f", Float(1e-5)),
        ("1.4E-45f", Float(f32::from_bits(1))),
        ("0x1.8p1", Double(3.0)),
        ("0x0.0000000000001p-1022", Double(f64::from_bits(1))),
        ("2d", Double(2.0)),
        ("-Infinityf", Float(f32::NEG_INFINITY)),
        ("'\\u00e9'", Char(0xe9)),
        ("false", Boolean(false)),
        ("\"é\\ud800😀\"", String([0xe9, 0xd800, 0xd83d, 0xde00].into())),
        ("L`a b`/C;", Type(crate::model::Type::new("La b/C;"))),
    ];
    for (text, expected) in cases {
        assert_eq!(value(text), Ok(expected), "{text}");
    }
    for text in ["0x100000000", "256t", "09", "1.2.3", "'ab'", "\"\\q\"", "\"open"] {
        assert!(value(text).is_err(), "{text}");
    }
}

#[test]
fn errors_give_their_place() {
    let cases = [
        ("nop\n  frob v0", 6, 3, "`frob` is not an instruction"),
        ("const/4 v0, 0x8", 5, 15, "cannot hold the literal 8"),
        ("move v0, p0", 5, 11, "only v0 to v15 here, not v20"),
        ("const/4\u{a0}v0, 1", 5, 1, "no-break space"),
        ("goto :nowhere", 5, 6, "there is no label `:nowhere`"),
        (":a\n:a\nnop", 6, 1, "defined twice"),
        ("const-string v0, \"é\" ?", 5, 22, "found `?`"),
        ("add-int v0, v1\nnop", 5, 15, "expected `,`, but the line ends"),
        ("new-instance v0, Ljava.lang.Object;", 5, 18, "expected a type"),
        ("goto :end\n:end", 5, 1, "the target of goto is not an instruction"),
        ("nop\n.array-data 1\n.end array-data\nreturn-void", 5, 1, "execution runs into a table"),
    ];
    for (body, expected_line, expected_column, message) in cases {
        let error = code(body).unwrap_err();
        let Place::Text { line, column, ref source } = error.place else { panic!("{error}") };
        assert_eq!((line, column), (expected_line, expected_column), "{error}");
        assert!(error.message.contains(message) && body.lines().any(|text| text == source), "{error}");
    }
}

#[test]
fn offsets_are_in_code_units() {
    let nops = "nop\n".repeat(200);
    let code = code(&format!("const-wide v0, 1\ngoto :far\n{nops}:far\nreturn-void")).unwrap();
    assert_eq!((&code.offsets[..3], code.offsets.last()), (&[0, 5, 7][..], Some(&207)));
    assert_eq!(code.smali_lines[..2], [5, 6]);
}

#[test]
fn overlapping_catches_become_disjoint_ranges() {
    let body = ":a nop :b nop :c nop :d return-void\n.catch LX; {:b .. :c} :a\n.catchall {:a .. :d} :d";
    let all = Handler { class: None, target: 3 };
    let inner = Handler { class: Some(Type::new("LX;")), target: 0 };
    let range = |start, handlers| TryRange { start, end: start + 1, handlers };
    let expected = [range(0, vec![all.clone()]), range(1, vec![inner, all.clone()]), range(2, vec![all])];
    assert_eq!(code(body).unwrap().tries, expected);
}

#[test]
fn code_that_dex_cannot_encode_reads_back() {
    let body = ".unbounded\nif-eq p0, v19, :a\n:a\nshl-int/lit8 v0, v1, 300\ninvoke-static {v0, p0}, f(II)V";
    let text = format!("{HEADER}.method static f(I)V\n.locals 20\n{body}\n.end method");
    let original = class(&text).unwrap();
    let insns = |class: &Class| class.methods[0].code.as_ref().unwrap().load().unwrap().insns;
    assert_eq!(insns(&original), insns(&class(&print_class(&original)).unwrap()));
    assert_eq!(print_insn(&insns(&original)[0]), "if-eq v20, v19, :L1");
    assert_eq!(print_insn(&Insn::ConstWide { dst: 1, bits: -2 }), "const-wide/16 v1, -0x2");
}

#[test]
fn system_annotations_become_nesting() {
    let text = ".annotation system Ldalvik/annotation/EnclosingMethod;\nvalue = LOuter;->f()V\n.end annotation\n\
        .annotation system Ldalvik/annotation/InnerClass;\naccessFlags = 0x8\nname = null\n.end annotation";
    let original = class(&format!("{HEADER}{text}")).unwrap();
    assert_eq!(original.nesting.enclosing_class, Some(Type::new("LOuter;")));
    assert_eq!(original.nesting.inner.as_ref().map(|inner| inner.flags.bits()), Some(8));
    assert_eq!(original.annotations, []);
    assert_eq!(class(&print_class(&original)).unwrap().nesting, original.nesting);
}

#[test]
fn an_initial_value_has_its_fields_type() {
    let initial = |field| class(&format!("{HEADER}.field static {field}")).map(|class| class.fields[0].initial.clone());
    assert_eq!(initial("a:J = 0x1"), Ok(Some(EncodedValue::Long(1))));
    for field in ["a:LA; = 0x1000", "a:LA; = \"text\"", "a:I = null", "a:B = 0x100"] {
        assert!(initial(field).unwrap_err().message.contains("does not fit"), "{field}");
    }
}

#[test]
fn limits_are_named() {
    assert!(value(&"{".repeat(100_000)).unwrap_err().message.contains("limit on the nesting"));
    let switches = "packed-switch v0, :table\n".repeat(1100);
    let body =
        format!(":a\n{switches}return-void\n:table\n.packed-switch 0\n{}.end packed-switch", ":a\n".repeat(1000));
    assert!(code(&body).unwrap_err().message.contains("limit on the cases"));

    let nested = |levels| value(&("{".repeat(levels) + &"}".repeat(levels)));
    assert!(nested(64).is_ok() && nested(65).is_err());
    let data = format!(".array-data 8\n{}.end array-data", "0 ".repeat(1 << 20));
    assert!(code(&data).unwrap_err().message.contains("limit on the size of a method"));
    let site = format!("invoke-custom {{}}, site(\"f\", ()V, \"{}\")@LB;->link()V", "x".repeat(16 << 20));
    assert!(code(&site).unwrap_err().message.contains("limit on the bootstrap arguments"));
}

#[test]
fn a_file_cut_anywhere_is_read_or_refused_with_a_place() {
    for length in 0..RARE_SYNTAX.len() {
        if let Err(error) = read("A.smali", &RARE_SYNTAX.as_bytes()[..length]) {
            assert!(matches!(error.place, Place::Text { .. }), "{error}");
        }
    }
}
