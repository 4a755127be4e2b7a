//! The HTML page, in a browser of 1280 by 720.

use std::fs;

use libtest_mimic::Trial;
use serde_json::json;

use crate::browser::Browser;
use crate::javac::data_classes;
use crate::reports::{HOSTILE, compile, compile_smali, run};
use crate::support::{Outcome, test_path, trials};

pub fn trials() -> Vec<Trial> {
    trials![
        "viewer":
        a_value_is_followed_across_passes,
        hostile_names_stay_text,
        names_are_shown_as_they_are,
        a_value_marks_only_its_own_instructions,
        the_address_keeps_the_place,
        a_page_keeps_the_largest_methods_and_unpacks_one,
        search_ranks_exact_names_first,
        a_run_opens_on_what_it_did_most_often,
        copies_of_an_instruction_count_for_it,
        all_can_be_selected_by_keyboard,
        a_block_of_a_large_graph_leads_to_its_ir,
        panes_are_resized_and_the_graph_is_zoomed,
        marks_have_a_legend_and_text_has_contrast,
    ]
}

/// Whatever is done on the page, it must ask for nothing and complain of nothing.
fn on_page(html: &str, visit: impl FnOnce(&mut Browser) -> Outcome) -> Outcome {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("page.html"), html)?;
    let mut browser = Browser::open(&folder.path().join("page.html"))?;
    visit(&mut browser)?;
    let incidents = browser.incidents()?;
    assert!(incidents.is_empty(), "{incidents:#?}");
    Ok(())
}

fn page_of_causes(method: &str) -> Outcome<String> {
    let options = format!("--emit html --never-inline opaque --source-path tests/data --method {method}");
    compile(&data_classes("Causes")?, &options)
}

fn page_of_run(class: &str, options: &str) -> Outcome<String> {
    let folder = tempfile::tempdir()?;
    let page = folder.path().join("page.html");
    let options = format!("--emit html -o {} --source-path tests/data {options}", page.display());
    run("run", &data_classes(class)?, options.trim_end())?.success()?;
    Ok(fs::read_to_string(page)?)
}

fn class(name: &str, members: &str) -> String {
    format!(".class L{name};\n.super Ljava/lang/Object;\n{members}")
}

/// A method with so many instructions before its return.
fn method(signature: &str, size: usize) -> String {
    format!(".method static {signature}V\n.locals 0\n{}return-void\n.end method\n", "nop\n".repeat(size))
}

/// A loop of three blocks for each test.
fn page_of_loop(tests: usize) -> Outcome<String> {
    let test = |index| {
        format!("aget v0, p0, p1\nif-eqz v0, :skip{index}\naput p1, p0, v0\n:skip{index}\nadd-int/lit8 p1, p1, 1\n")
    };
    let body: String = (0..tests).map(test).collect();
    let method = format!(".method static f([II)V\n.locals 1\n:top\n{body}if-nez v0, :top\nreturn-void\n.end method");
    compile_smali(&class("Large", &method), "--emit html")
}

/// Clicks on the operation of one of the lines of IR that have it.
fn select_line(page: &mut Browser, operation: &str, index: usize) -> Outcome {
    let row = format!("document.querySelectorAll('#ir [data-kind={operation}]')[{index}].closest('.row')");
    let id = page.evaluate(&format!("{row}.dataset.select"))?;
    page.click(&format!("#ir .row[data-select={id}] .operation"))
}

fn a_value_is_followed_across_passes() -> Outcome {
    on_page(&page_of_causes("Causes.acrossCall")?, |page| {
        assert_eq!(page.text("#name")?, "Causes.acrossCall");
        assert!(page.text("#bytecode .source")?.contains("int first = box.value;"));
        assert!(page.texts("#remarks .remark")?.iter().any(|remark| remark.contains("may change it")));

        page.press("Home")?;
        assert_eq!(page.text("#step-title")?, "IR after ssa");
        select_line(page, "load", 0)?;
        let value = page.text("#ir .selected .followed")?;
        let mut titles = Vec::new();
        for _ in page.texts("#steps .step")? {
            // The load, and the addition that uses it.
            assert_eq!(page.texts("#ir .row:not(.removed) .followed")?, [&*value; 2]);
            titles.push(page.text("#step-title")?);
            page.press("ArrowRight")?;
        }
        assert!(titles.len() > 2 && titles.contains(&"IR after frame-states".into()), "{titles:?}");
        assert!(page.text("#value .event")?.starts_with(&format!("ssa{value} = load")));
        assert!(page.text("#bytecode .row.related")?.contains("iget"));
        assert!(!page.texts("#ir .changed")?.is_empty());

        assert!(page.texts("#ir .state")?.is_empty());
        page.press("s")?;
        assert!(page.text("#ir .state")?.starts_with("acrossCall@0"));
        page.press("Escape")?;
        assert!(page.texts("main .followed")?.is_empty());
        Ok(())
    })
}

fn hostile_names_stay_text() -> Outcome {
    let html = compile_smali(HOSTILE, "--emit html")?;
    on_page(&html, |page| {
        page.press("g")?;
        select_line(page, "store", 0)?;
        page.press("m")?;
        assert!(page.text("#signature")?.contains("L</script><img src=x onerror=alert(1)><!--;->\"\\u000d"));
        for pane in ["#methods", "#bytecode", "#ir", "#graph", "#remarks", "#value", "#assembly"] {
            let text = page.text(pane)?;
            assert!(text.contains("<img src=x onerror=alert(1)>"), "{pane}");
            assert!(!text.contains(['\r', '\x1b', '\u{9b}', '\u{202e}']), "{pane}");
        }
        assert!(page.text("#ir")?.contains("\\u001b[2J\\u009b\\u202e") && page.texts("img")?.is_empty());

        let link = page.address()?;
        page.load(&link)?;
        assert!(page.text("#problem")?.is_empty() && page.text("#ir .selected")?.starts_with("store"));
        let file = link.split_once('#').map_or(&*link, |(file, _)| file);
        page.load(&format!("{file}#method=<img src=x>&pass=\"]&select=bytecode-length-\"]&left=name&right=ir"))?;
        assert_eq!(page.text("#problem")?, "This page has no method <img src=x>.");
        assert!(page.texts("img")?.is_empty() && page.is_in_sight("#ir .row")?);
        Ok(())
    })
}

/// Obfuscators name classes and members as the IR names values and blocks.
fn names_are_shown_as_they_are() -> Outcome {
    let members = r#"
        .field static NULL:Lapp/v0;
        .method static native b0(Lapp/v0;Ljava/lang/String;)V
        .end method
        .method constructor <init>()V
            .locals 0
            invoke-direct {p0}, Ljava/lang/Object;-><init>()V
            return-void
        .end method
        .method static LOAD()V
            .locals 2
            sget-object v0, Lapp/v0;->NULL:Lapp/v0;
            const-string v1, "Lnot/A;->name"
            invoke-static {v0, v1}, Lapp/v0;->b0(Lapp/v0;Ljava/lang/String;)V
            new-instance v0, Lapp/v0;
            invoke-direct {v0}, Lapp/v0;-><init>()V
            return-void
        .end method"#;
    on_page(&compile_smali(&class("app/v0", members), "--emit html")?, |page| {
        page.press("Home m")?;
        for (pane, wanted) in [
            ("#bytecode", "sget-object v0, v0.NULL "),
            ("#bytecode", "const-string v1, \"Lnot/A;->name\""),
            ("#ir", "load static v0.NULL "),
            ("#ir", "call direct v0.b0 "),
            ("#assembly", "sget-object v0, v0.NULL"),
        ] {
            let text = page.text(pane)?;
            assert!(text.contains(wanted), "{wanted} in {text}");
        }
        assert_eq!(page.texts("#ir [title='Lapp/v0;->NULL:Lapp/v0;']")?, ["v0.NULL"]);
        assert!(page.texts("#ir .row:has([data-kind=new]) .name")?.contains(&"v0".into()));
        assert_eq!(page.texts("#ir .row:has([data-kind=new]) .reference")?.len(), 1, "only its result is a value");
        Ok(())
    })
}

fn a_value_marks_only_its_own_instructions() -> Outcome {
    let members = "
        .field size:I
        .method static square(I)I
            .locals 0
            mul-int/2addr p0, p0
            return p0
        .end method
        .method static sum(LSums;II)I
            .locals 2
            iget v0, p0, LSums;->size:I
            iget v1, p0, LSums;->size:I
            shl-int/2addr v0, v1
            invoke-static {p1}, LSums;->square(I)I
            move-result p1
            invoke-static {p2}, LSums;->square(I)I
            move-result p2
            sub-int/2addr p1, p2
            xor-int/2addr v0, p1
            return v0
        .end method";
    let html = compile_smali(&class("Sums", members), "--emit html --target x86_64 --method Sums.sum")?;
    on_page(&html, |page| {
        let marked_for = |page: &mut Browser, operation, index| -> Outcome<_> {
            select_line(page, operation, index)?;
            Ok((page.texts("#assembly .related")?, page.text("#marked")?))
        };
        let count = |rows: &[String], word| rows.iter().filter(|row| row.contains(word)).count();
        page.press("m Home")?;
        // The check and the load come from one instruction of the bytecode.
        let (rows, _) = marked_for(page, "load", 0)?;
        assert!(count(&rows, "+8]") == 1 && count(&rows, "null-check") == 0, "{rows:?}");
        let load = page.text("#ir .selected .followed")?;
        let (rows, _) = marked_for(page, "guard-not", 0)?;
        assert!(count(&rows, "null-check") > 0 && count(&rows, "imul") == 0, "{rows:?}");

        let (rows, words) = marked_for(page, "load", 1)?;
        assert!(rows.is_empty() && words.starts_with("load-elimination removed v"), "{words}");
        assert!(words.contains(&format!("replaced it by {load}.")), "{words}");
        let (rows, words) = marked_for(page, "equal", 0)?;
        assert!(rows.is_empty() && words.contains("folded into"), "{words}");

        let ((first, words), (second, _)) = (marked_for(page, "call", 0)?, marked_for(page, "call", 1)?);
        assert!(count(&first, "imul") == 1 && count(&second, "imul") == 1, "{first:?} {second:?}");
        assert!(first.iter().all(|row| !second.contains(row)) && words.starts_with("inline inlined v"), "{words}");
        page.press("End")?;
        let mut products = [marked_for(page, "mul", 0)?.0, marked_for(page, "mul", 1)?.0];
        products.sort_by_key(|rows| *rows != first);
        assert_eq!(products, [first, second]);
        Ok(())
    })
}

fn the_address_keeps_the_place() -> Outcome {
    let place = |page: &mut Browser| page.texts("#name, #step-title, #ir .selected, [aria-pressed=true]");
    on_page(&page_of_causes("Causes.")?, |page| {
        let start = place(page)?;
        page.click(".method[data-method='Causes.acrossCall']")?;
        page.click("#steps .step")?;
        let unselected = place(page)?;
        select_line(page, "load", 1)?;
        page.press("g m")?;
        let (end, link) = (place(page)?, page.address()?);
        assert_eq!(end[..3], ["Causes.acrossCall", "Graph", "IR after ssa"]);
        assert!(end[3].contains("load field") && end[4] == "Machine code", "{end:?}");

        // Keys in a row make one entry in the history.
        page.back()?;
        page.back()?;
        assert_eq!(place(page)?, unselected);
        page.back()?;
        page.back()?;
        assert_eq!(place(page)?, start);
        page.load(&link)?;
        assert_eq!(place(page)?, end);
        Ok(())
    })
}

fn a_page_keeps_the_largest_methods_and_unpacks_one() -> Outcome {
    let small: String = (0..150).map(|number| method(&format!("small{number}()"), 1)).collect();
    let smali = class("Many", &(small + &method("vast()", 9)));
    on_page(&compile_smali(&smali, "--emit html --max-methods 3")?, |page| {
        assert_eq!(page.texts("#methods .label")?, ["Many.vast", "Many.small0", "Many.small1"]);
        let notice = page.text("#notice")?;
        assert!(notice.starts_with("The largest 3 of 151 ") && notice.contains("--method"), "{notice}");
        Ok(())
    })?;
    // The data of a method that is not shown is not even read.
    let html = compile_smali(&smali, "--emit html")?;
    let (before, after) = html.split_once("id=\"method-1\">").expect("each method has an element");
    on_page(&format!("{before}id=\"method-1\">damaged!{after}"), |page| {
        assert_eq!(page.texts("#methods .label")?.len(), 151);
        page.click(".method[data-method='Many.small149']")?;
        assert_eq!(page.text("#bytecode h3")?, "Many.small149");
        Ok(())
    })
}

fn search_ranks_exact_names_first() -> Outcome {
    let long = "aNameThatIsFarTooLongForTheListAndDiffersFromItsTwinOnlyAtTheVeryEnd";
    let names =
        ["doPeek()", "peekNumber()", "peek()", "skip(I)", "skip(J)", &format!("{long}1()"), &format!("{long}2()")];
    let members: String = names.iter().enumerate().map(|(rank, name)| method(name, names.len() - rank)).collect();
    on_page(&compile_smali(&class("Reader", &members), "--emit html")?, |page| {
        let all = page.texts("#methods .label")?;
        assert_eq!(all[3..5], ["Reader.skip(int)", "Reader.skip(long)"]);
        let is_cut =
            "[...document.querySelectorAll('#methods, #methods *')].some(it => it.scrollWidth > it.clientWidth)";
        assert!(all[6].ends_with("End2") && page.evaluate(is_cut)? == false);

        page.press("/")?;
        page.write("PEEK")?;
        assert_eq!(page.texts("#methods .label")?, ["Reader.peek", "Reader.peekNumber", "Reader.doPeek"]);
        page.press("Escape")?;
        assert!(page.texts("#methods .label")? == all && page.evaluate("search.value")? == "");
        page.press("/")?;
        page.write("reader.peek")?;
        page.press("Enter")?;
        assert_eq!(page.text("#name")?, "Reader.peek");
        Ok(())
    })
}

fn a_run_opens_on_what_it_did_most_often() -> Outcome {
    on_page(&page_of_run("Surprise", "")?, |page| {
        assert!(page.is_in_sight("#run h1")? && page.text("#run")?.contains("counted"));
        let site = page.text("[data-kind=allocation] .site")?;
        assert!(site.contains("int[] stays: ") && site.contains("Surprise.java:14 in Surprise.hot"), "{site}");
        assert_eq!(page.text("[data-kind=allocation] .site .cause")?, "stored");
        page.click("[data-kind=allocation] .site .quote")?;
        assert_eq!(page.text("#name")?, "Surprise.hot");
        assert!(page.text("#bytecode .source.related")?.contains("sink = new int[16];"));
        assert!(page.text("#ir .selected")?.contains("new-array") && page.is_in_sight("#remarks .selected")?);
        assert!(page.text("#remarks .selected .heat")?.starts_with("ran "));
        page.press("Home")?;
        assert!(page.text("#ir .heat")?.starts_with('≈'), "only the last step is counted");

        page.press("u")?;
        let site = page.text("#summary [data-kind=deoptimization] .site")?;
        assert!(site.contains("untaken-branch") && site.contains("Surprise.java:10"), "{site}");
        assert_eq!(page.texts("#summary [data-kind=deoptimization] .count")?, ["1"]);
        page.click("#summary [data-kind=deoptimization] .quote")?;
        assert!(page.text("#bytecode .source.related")?.contains("if (x < 0)"));
        assert!(page.text("#ir .selected")?.contains("untaken-branch"));
        Ok(())
    })
}

fn copies_of_an_instruction_count_for_it() -> Outcome {
    on_page(&page_of_run("Unrolled", "--method Unrolled.sum --disable vectorize")?, |page| {
        let sites = page.evaluate("[...document.querySelectorAll('[data-kind=load] .count')].map(it => it.title)")?;
        let entries = page.evaluate("document.querySelector('[data-kind=store] .count').title")?;
        let count = |title: &serde_json::Value| -> u64 {
            title.as_str().unwrap().replace(|letter: char| !letter.is_ascii_digit(), "").parse().unwrap()
        };
        assert!(count(&entries) > 1000);
        assert_eq!(count(&sites[0]), 101 * count(&entries), "{sites}");
        page.click("[data-kind=load] .quote")?;
        page.press("End m")?;
        assert!(page.texts("#ir .row:not(.removed) [data-kind=load]")?.len() > 2, "the loop is unrolled");
        let words = page.text("#marked")?;
        assert!(words.contains("its copies") || words.contains("lives on"), "{words}");
        Ok(())
    })
}

fn all_can_be_selected_by_keyboard() -> Outcome {
    let tab_to = |page: &mut Browser, id: &str| -> Outcome {
        for _ in 0..40 {
            page.press("Tab")?;
            if page.evaluate("document.activeElement.id")? == id {
                return Ok(());
            }
        }
        panic!("Tab does not reach #{id}");
    };
    on_page(&page_of_causes("Causes.acrossCall")?, |page| {
        page.press("Home ArrowDown")?;
        assert!(page.text("#ir .selected")?.starts_with("b0"));
        page.press("ArrowDown")?;
        assert!(page.text("#ir .selected")?.contains("parameter"));
        assert!(page.texts("#bytecode .related")?.is_empty(), "a parameter comes from no bytecode");
        page.press("End")?;
        for _ in page.texts("#ir .row")? {
            page.press("ArrowDown")?;
        }
        assert!(page.text("#ir .selected")?.starts_with("return v"));
        page.press("Tab Enter")?;
        assert!(page.text("#ir .selected")?.contains("= add"), "the operand of the return");

        page.press("r Escape")?;
        tab_to(page, "remarks")?;
        page.press("ArrowDown")?;
        assert!(page.text("#remarks .selected")?.contains("Causes.opaque"));
        assert!(page.text("#ir .selected")?.contains("Causes.opaque"));
        page.press("Escape g")?;
        tab_to(page, "graph")?;
        page.press("ArrowDown")?;
        assert!(page.text("#graph .selected text")?.starts_with("b0") && page.text("#ir .selected")?.starts_with("b0"));
        Ok(())
    })
}

fn a_block_of_a_large_graph_leads_to_its_ir() -> Outcome {
    on_page(&page_of_loop(170)?, |page| {
        page.press("g s")?;
        let blocks = page.texts("#ir h3")?.len();
        assert!(blocks >= 500 && page.texts("#graph .node")?.len() == blocks, "{blocks}");
        let overlaps = "{ const boxes = [...document.querySelectorAll('.node rect')].map(node => node.getBoundingClientRect());
            const meet = (a, b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
            boxes.some(a => boxes.some(b => meet(a, b))) }";
        assert_eq!(page.evaluate(overlaps)?, false);
        for rank in [blocks, blocks / 2, blocks / 2 - 40, 7, blocks - 100] {
            page.click(&format!("#graph .node:nth-of-type({rank})"))?;
            let name = |text: String| text.split(' ').next().map(str::to_owned);
            assert_eq!(name(page.text("#ir .selected")?), name(page.text("#graph .selected text")?));
            assert!(page.is_in_sight("#ir .selected")?, "block {rank}");
        }
        Ok(())
    })
}

fn panes_are_resized_and_the_graph_is_zoomed() -> Outcome {
    on_page(&page_of_loop(12)?, |page| {
        page.press("g")?;
        let (pane, node) = (page.width("#graph")?, page.width(".node")?);
        assert!(pane > 400.0 && node > 100.0 && !page.is_in_sight("#graph svg")?, "{pane} {node}");
        page.drag("#program + hr", 120.0)?;
        assert!((page.width("#graph")? - pane - 120.0).abs() < 2.0);
        page.evaluate("document.querySelector('#program + hr').focus()")?;
        page.press("ArrowLeft")?;
        assert!((page.width("#graph")? - pane - 80.0).abs() < 2.0);

        page.press("+")?;
        assert!(page.width(".node")? > node);
        page.click("#zoom [data-key=f]")?;
        assert!(page.is_in_sight("#graph svg")?);
        let fitted = page.width(".node")?;
        page.press("-")?;
        assert!(page.width(".node")? < fitted);
        Ok(())
    })
}

fn marks_have_a_legend_and_text_has_contrast() -> Outcome {
    let faint_texts = fs::read_to_string(test_path("data/contrast.js"))?;
    on_page(&page_of_run("Surprise", "--method Surprise")?, |page| {
        let mut papers = Vec::new();
        for _ in ["one theme", "the other"] {
            assert_eq!(page.evaluate(&faint_texts)?, json!([]), "the summary");
            page.click("[data-kind=allocation] .quote")?;
            for keys in ["s", "g m", "g v Home", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowRight", "?"] {
                page.press(keys)?;
                assert_eq!(page.evaluate(&faint_texts)?, json!([]), "after {keys}");
            }
            for mark in ["added", "changed", "moved", "removed", "selected", "related", "followed", "touches", "back"] {
                assert!(page.width(&format!("#legend .{mark}"))? > 0.0, "{mark}");
            }
            papers.push(page.evaluate("getComputedStyle(document.body).backgroundColor")?);
            page.press("Escape u t")?;
        }
        assert_ne!(papers[0], papers[1]);
        Ok(())
    })
}
