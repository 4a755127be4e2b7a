use super::read;
use crate::error::ReadError;
use crate::model::{BinaryOp, Class, Code, EncodedValue, Insn, Numeric, Operand, Storage, UnaryOp, Width};

/// A class `T` with one static method, whose frame has four slots of stack and four locals.
fn class_file(descriptor: &str, code: &[u8], handlers: &[[u16; 4]]) -> Vec<u8> {
    let words = |words: &[u16]| words.iter().flat_map(|word| word.to_be_bytes()).collect::<Vec<_>>();
    let text = |text: &str| [&[1][..], &words(&[text.len() as u16]), text.as_bytes()].concat();
    let pool = ["T", "java/lang/Object", "f", descriptor, "Code"].map(text).concat();
    let header = words(&[4, 4, 0, code.len() as u16]);
    let body = [&header, code, &words(&[handlers.len() as u16]), &words(handlers.as_flattened()), &[0, 0]].concat();
    let members = words(&[0x21, 6, 7, 0, 0, 1, 0x8, 3, 4, 1, 5, 0, body.len() as u16]);
    [words(&[0xcafe, 0xbabe, 0, 49, 8]), pool, vec![7, 0, 1, 7, 0, 2], members, body, vec![0, 0]].concat()
}

fn load(bytes: &[u8]) -> Result<Vec<Code>, ReadError> {
    let Class { methods, .. } = read("T.class", bytes.into())?;
    methods.iter().filter_map(|method| method.code.as_ref()).map(|code| code.load()).collect()
}

fn translate(descriptor: &str, code: &[u8]) -> Vec<Insn> {
    load(&class_file(descriptor, code, &[])).unwrap().remove(0).insns
}

fn int(op: BinaryOp, dst: u16, left: u16, right: Operand) -> Insn {
    Insn::Binary { op, ty: Numeric::Int, dst, left, right }
}

fn give(src: u16) -> Insn {
    Insn::Return { width: Width::Single, src }
}

#[test]
fn locals_and_literals_are_operands() {
    // iload_0, iconst_3, isub, istore_1, iload_1, iload_0, imul, ireturn
    let insns = translate("(I)I", &[0x1a, 0x06, 0x64, 0x3c, 0x1b, 0x1a, 0x68, 0xac]);
    assert_eq!(
        insns,
        [int(BinaryOp::Add, 4, 7, Operand::Literal(-3)), int(BinaryOp::Mul, 0, 4, Operand::Reg(7)), give(0)]
    );
}

#[test]
fn a_small_result_is_narrowed_unless_it_fits() {
    let identity = [0x1a, 0xac];
    assert_eq!(translate("(I)Z", &identity), [int(BinaryOp::And, 0, 7, Operand::Literal(1)), give(0)]);
    assert_eq!(
        translate("(B)C", &identity),
        [Insn::Unary { op: UnaryOp::Truncate(Storage::Char), dst: 0, src: 7 }, give(0)]
    );
    assert_eq!(translate("(B)S", &identity), [give(7)]);
}

#[test]
fn an_array_that_is_null_on_the_first_round_of_a_loop_holds_booleans() {
    // aconst_null, astore_2; loop: aload_2, iload_1, iload_1, bastore, aload_0, astore_2, goto loop
    let insns = translate("([ZI)V", &[0x01, 0x4d, 0x2c, 0x1b, 0x1b, 0x54, 0x2a, 0x4d, 0xa7, 0xff, 0xfa]);
    let store = Insn::ArrayPut { storage: Storage::Boolean, src: 2, array: 4, index: 7 };
    assert_eq!(insns[1..3], [int(BinaryOp::And, 2, 7, Operand::Literal(1)), store]);
}

#[test]
fn swapped_values_keep_their_order() {
    // iload_0, ineg, iload_1, ineg, swap, isub, ireturn
    let insns = translate("(II)I", &[0x1a, 0x74, 0x1b, 0x74, 0x5f, 0x64, 0xac]);
    let copy = |dst, src| Insn::Move { width: Width::Single, dst, src };
    assert_eq!(insns[2..], [copy(2, 1), copy(1, 0), copy(0, 2), int(BinaryOp::Sub, 0, 0, Operand::Reg(1)), give(0)]);
}

#[test]
fn a_long_may_lie_half_in_the_last_argument() {
    // iload_0, i2l, lstore_0, lload_0, lreturn
    let insns = translate("(I)J", &[0x1a, 0x85, 0x3f, 0x1e, 0xad]);
    assert_eq!(insns[0], Insn::Move { width: Width::Single, dst: 4, src: 8 });
    assert_eq!(insns[2], Insn::Return { width: Width::Wide, src: 4 });
}

/// aload_0, arraylength, pop, aload_0; then areturn, which is also the handler.
fn falls_into_its_handler() -> Vec<u8> {
    class_file("([I)Ljava/lang/Object;", &[0x2a, 0xbe, 0x57, 0x2a, 0xb0], &[[0, 3, 4, 0]])
}

#[test]
fn a_handler_that_code_falls_into_gets_its_own_entrance() {
    let code = load(&falls_into_its_handler()).unwrap().remove(0);
    assert_eq!(code.insns[2], Insn::Return { width: Width::Reference, src: 0 });
    let entrance = code.handlers_at(0)[0].target as usize;
    assert_eq!(code.insns[entrance..], [Insn::MoveException { dst: 0 }, Insn::Goto { target: 2 }]);
}

#[test]
fn bad_code_is_refused_with_its_place() {
    for (code, at, message) in [
        (&[0x00, 0x57, 0xb1][..], 1, "the stack is too shallow"),
        (&[0x09, 0x59, 0xb1], 1, "an instruction splits a long or a double"),
        (&[0x09, 0x09, 0x03, 0xb1], 2, "the stack grows beyond its declared size"),
        (&[0x15, 4, 0xb1], 0, "there is no such local as 4"),
        (&[0x00, 0xa7, 0, 1], 1, "a jump does not land on an instruction"),
        (&[0x03, 0xa7, 0xff, 0xff], 1, "paths meet with different stacks"),
        (&[0x00], 0, "the code runs off its end"),
    ] {
        let bytes = class_file("()V", code, &[]);
        let offset = bytes.len() - 6 - code.len() + at;
        assert_eq!(load(&bytes).unwrap_err().to_string(), format!("T.class: at byte {offset:#x}: in f()V: {message}"));
    }
}

#[test]
fn no_damaged_byte_causes_a_panic() {
    let sound = falls_into_its_handler();
    assert!((0..sound.len()).all(|length| load(&sound[..length]).is_err()));
    let damaged = (0..sound.len()).flat_map(|at| (0..=u8::MAX).map(move |byte| (at, byte))).map(|(at, byte)| {
        let mut bytes = sound.clone();
        bytes[at] = byte;
        load(&bytes).is_ok()
    });
    let accepted = damaged.filter(|&is_ok| is_ok).count();
    assert!(sound.len() < accepted && accepted < 128 * sound.len(), "{accepted}");
}

#[test]
fn a_second_code_attribute_is_refused() {
    // The file ends with the count of the method's attributes, its one attribute, and the class's count.
    let (long, short) = (class_file("()V", &[0x00, 0x00, 0xb1], &[]), class_file("()V", &[0xb1], &[]));
    let attribute = short.len() - 21;
    let mut bytes = [&long[..long.len() - 2], &short[attribute..]].concat();
    bytes[attribute - 1] = 2;
    assert_eq!(load(&bytes).unwrap_err().message, "a method has two Code attributes");
}

#[test]
fn the_work_of_translation_is_limited() {
    // iconst_0, ifeq to the next instruction; each time, all the locals are merged.
    let code = [[0x03, 0x99, 0, 3].repeat(200), vec![0xb1]].concat();
    let mut bytes = class_file("()V", &code, &[]);
    assert!(load(&bytes).is_ok());
    let locals = bytes.len() - 6 - code.len() - 6;
    bytes[locals..locals + 2].copy_from_slice(&60_000u16.to_be_bytes());
    assert!(load(&bytes).unwrap_err().message.contains("limit on the complexity of a method"));
}

#[test]
fn values_nest_as_deep_as_in_dex() {
    let nested = |levels: usize| {
        let arrays = [[b'[', 0, 1].repeat(levels - 1), vec![b'[', 0, 0]].concat();
        let content = [&[0, 1, 0, 9, 0, 1, 0, 3], &arrays[..]].concat();
        let bytes = with_class_attribute("RuntimeVisibleAnnotations", &content);
        read("T.class", bytes.into()).unwrap().annotations[0].elements[0].1.clone()
    };
    assert!(matches!(nested(64), EncodedValue::Array(_)));
    assert!(matches!(nested(65), EncodedValue::Damaged(cause) if cause.contains("limit on the nesting")));
}

#[test]
fn a_subroutine_is_copied_for_each_call() {
    // jsr 8, jsr 8, iload_0, ireturn; 8: astore_1, iinc 0 by 5, ret 1
    let insns = translate("(I)I", &[0xa8, 0, 8, 0xa8, 0, 5, 0x1a, 0xac, 0x4c, 0x84, 0, 5, 0xa9, 1]);
    let copy = [Insn::Const { dst: 4, bits: 0 }, int(BinaryOp::Add, 7, 7, Operand::Literal(5))];
    assert_eq!(insns, [&copy[..], &copy, &[give(7)]].concat());
}

#[test]
fn a_nested_subroutine_may_return_for_the_outer_one() {
    // jsr 5, iload_0, ireturn; 5: astore_1, jsr 11, iconst_1, ireturn; 11: pop, ret 1
    let insns = translate("(I)I", &[0xa8, 0, 5, 0x1a, 0xac, 0x4c, 0xa8, 0, 5, 0x04, 0xac, 0x57, 0xa9, 1]);
    assert_eq!(insns, [Insn::Const { dst: 4, bits: 0 }, give(7)]);
}

#[test]
fn a_return_address_is_followed_on_the_stack() {
    // iload_0, jsr 5, ireturn; 5: swap, ineg, dup_x1, pop, astore_1, ret 1
    let insns = translate("(I)I", &[0x1a, 0xa8, 0, 4, 0xac, 0x5f, 0x74, 0x5a, 0x57, 0x4c, 0xa9, 1]);
    assert!(matches!(insns[..], [Insn::Unary { src: 8, .. }, .., Insn::Return { src: 0, .. }]), "{insns:?}");
}

#[test]
fn a_subroutine_that_is_left_by_a_jump_can_be_called_again() {
    // jsr 3; 3: astore_1, goto 0
    assert_eq!(
        translate("()V", &[0xa8, 0, 3, 0x4c, 0xa7, 0xff, 0xfc]),
        [Insn::Const { dst: 5, bits: 0 }, Insn::Goto { target: 0 }]
    );
}

#[test]
fn the_copies_of_subroutines_are_limited() {
    // Each level stores its address in a local of its own, and calls the next level twice.
    let level = |local: u8| [0x3a, local, 0xa8, 0, 8, 0xa8, 0, 5, 0xa9, local];
    let nested = |levels: u8| {
        let code =
            [&[0xa8, 0, 4, 0xb1][..], &(0..levels).flat_map(level).collect::<Vec<_>>(), &[0x3a, 99, 0xa9, 99]].concat();
        let mut bytes = class_file("()V", &code, &[]);
        let locals = bytes.len() - 6 - code.len() - 5;
        bytes[locals] = 100;
        load(&bytes)
    };
    assert_eq!(nested(4).unwrap()[0].insns.len(), 1 + 31);
    assert!(nested(40).unwrap_err().message.contains("limit on the complexity of a method"));
    assert!(load(&class_file("()V", &[0xa9, 0], &[])).unwrap_err().message.contains("finds no return address"));
}

#[test]
fn an_attribute_that_is_newer_than_its_file_is_ignored() {
    let read = |version| {
        let mut bytes = with_class_attribute("NestHost", &[0xff]);
        bytes[7] = version;
        load(&bytes)
    };
    assert!(read(54).is_ok() && read(55).is_err());
}

/// A class with this attribute, in whose pool entry 9 is the descriptor of `T`.
fn with_class_attribute(name: &str, content: &[u8]) -> Vec<u8> {
    let plain = class_file("()V", &[0xb1], &[]);
    let pool_end = plain.windows(6).position(|bytes| bytes == [7, 0, 1, 7, 0, 2]).unwrap() + 6;
    let constants = [&[1, 0, name.len() as u8], name.as_bytes(), b"\x01\x00\x03LT;"].concat();
    let header = [0, 1, 0, 8, 0, 0, 0, content.len() as u8];
    let mut bytes = [&plain[..pool_end], &constants, &plain[pool_end..plain.len() - 2], &header, content].concat();
    bytes[9] += 2;
    bytes
}
