//! Machine code as text.

use std::fmt::Write;

use iced_x86::{Decoder, DecoderOptions, Formatter, IntelFormatter};
use target_lexicon::Architecture;
use yaxpeax_arch::{Decoder as _, U8Reader};
use yaxpeax_arm::armv8::a64::InstDecoder;

use crate::codegen::{CompiledCode, Origins};
use crate::ir::Graph;

/// Each instruction, with its offset.
fn disassemble(bytes: &[u8], architecture: Architecture) -> Vec<(u32, String)> {
    if architecture == Architecture::X86_64 {
        let mut formatter = IntelFormatter::new();
        formatter.options_mut().set_branch_leading_zeros(false);
        let text = |inst: iced_x86::Instruction| {
            let mut text = String::new();
            formatter.format(&inst, &mut text);
            (inst.ip() as u32, text)
        };
        return Decoder::new(64, bytes, DecoderOptions::NONE).into_iter().map(text).collect();
    }
    let text = |word: &[u8]| {
        InstDecoder::default().decode(&mut U8Reader::new(word)).map_or("(data)".into(), |inst| inst.to_string())
    };
    (0..).step_by(4).zip(bytes.chunks(4).map(text)).collect()
}

pub fn listing(graph: &Graph, code: &CompiledCode, origins: &Origins, architecture: Architecture) -> String {
    let (mut text, mut shown) = (String::new(), None);
    for (offset, inst) in disassemble(&code.bytes, architecture) {
        let origin = origins.get(origins.partition_point(|(range, _)| range.end <= offset));
        if let Some(&(_, pos)) = origin.filter(|(range, pos)| range.contains(&offset) && shown != Some(*pos)) {
            let position = graph.position(pos);
            let _ = writeln!(text, "        ; {} @{}", graph.host.method(position.method).reference, position.pc);
            shown = Some(pos);
        }
        let _ = writeln!(text, "{offset:6x}  {inst}");
    }
    text
}
