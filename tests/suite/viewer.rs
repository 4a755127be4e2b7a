//! The HTML page, in a browser.

use std::fs;

use libtest_mimic::Trial;

use crate::browser::Browser;
use crate::javac::data_classes;
use crate::reports::{HOSTILE, compile, compile_smali};
use crate::support::{Outcome, trials};

pub fn trials() -> Vec<Trial> {
    trials![
        "viewer":
        a_value_is_followed_across_passes,
        hostile_names_stay_text,
        a_large_method_is_drawn_whole,
        a_page_says_what_it_leaves_out,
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

fn a_value_is_followed_across_passes() -> Outcome {
    let options = "--emit html --never-inline opaque --source-path tests/data";
    on_page(&compile(&data_classes("Causes")?, options)?, |page| {
        page.press("/")?;
        page.write("causes.acrosscall")?;
        assert_eq!(page.texts(".method:not([hidden]) .name")?, ["Causes.acrossCall"]);
        page.press("Enter")?;
        assert_eq!(page.texts("#name")?, ["Causes.acrossCall"]);
        assert!(page.texts("#bytecode .source")?[0].contains("int first = box.value;"));
        assert!(page.texts("#remarks .remark")?.iter().any(|remark| remark.contains("may change it")));

        page.press("Home")?;
        assert_eq!(page.texts("#step-title")?, ["IR after ssa"]);
        page.click("#ir .row:has(.load) > .value")?;
        let value = page.texts("#ir .defining > .followed")?.remove(0);
        let mut titles = Vec::new();
        for _ in page.texts("#steps .step")? {
            // The load, and the addition that uses it.
            assert_eq!(page.texts("#ir .row:not(.removed) > .followed")?, [&*value; 2]);
            titles.extend(page.texts("#step-title")?);
            page.press("ArrowRight")?;
        }
        assert!(titles.len() > 2 && titles.contains(&"IR after frame-states".into()), "{titles:?}");
        assert!(page.texts("#trace .event")?[0].starts_with(&format!("ssa{value} = load")));
        assert!(page.texts("#bytecode .picked")?[0].contains("iget"));
        assert!(!page.texts("#ir .changed")?.is_empty());
        page.click("[data-tab=assembly]")?;
        assert!(page.texts("#assembly .picked")?.iter().any(|row| row.contains("null-check")));

        assert!(page.texts("#ir .state")?.is_empty());
        page.press("s")?;
        assert!(page.texts("#ir .state")?[0].starts_with("{acrossCall@0"));
        let paper = "getComputedStyle(document.body).backgroundColor";
        let first_theme = page.evaluate(paper)?;
        page.press("t")?;
        assert_ne!(page.evaluate(paper)?, first_theme);
        page.press("Escape")?;
        assert!(page.texts(".followed")?.is_empty());
        Ok(())
    })
}

fn hostile_names_stay_text() -> Outcome {
    on_page(&compile_smali(HOSTILE, "--emit html")?, |page| {
        page.press("g")?;
        page.click("#ir .row:has(.store) > .operation")?;
        page.click("[data-tab=assembly]")?;
        assert!(page.texts("#signature")?[0].starts_with("L</script><img src=x onerror=alert(1)><!--;->\"\\u000d"));
        for pane in ["#methods", "#bytecode", "#ir", "#graph", "#remarks", "#trace", "#assembly"] {
            assert!(page.texts(pane)?[0].contains("<img src=x onerror=alert(1)>"), "{pane}");
        }
        assert!(page.texts("img")?.is_empty());
        Ok(())
    })
}

fn a_large_method_is_drawn_whole() -> Outcome {
    let test = |index| {
        format!("aget v0, p0, p1\nif-eqz v0, :skip{index}\naput p1, p0, v0\n:skip{index}\nadd-int/lit8 p1, p1, 1\n")
    };
    let body: String = (0..170).map(test).collect();
    let smali = format!(
        ".class LLarge;\n.super Ljava/lang/Object;\n.method static f([II)V\n.locals 1\n:top\n{body}if-nez v0, :top\nreturn-void\n.end method"
    );
    on_page(&compile_smali(&smali, "--emit html")?, |page| {
        page.press("g")?;
        let blocks = page.texts("#ir [data-body]")?.len();
        assert!(blocks >= 500 && page.texts("#graph .node")?.len() == blocks, "{blocks}");
        let overlaps = "{ const boxes = [...document.querySelectorAll('.node rect')].map(node => node.getBoundingClientRect());
            const meet = (a, b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
            boxes.some(a => boxes.some(b => meet(a, b))) }";
        assert_eq!(page.evaluate(overlaps)?, false);
        page.click("#graph .node:last-child")?;
        let is_in_sight = "{ const { top } = document.querySelector('#ir [data-body].picked').getBoundingClientRect(); top > 0 && top < innerHeight }";
        assert_eq!(page.evaluate(is_in_sight)?, true);
        Ok(())
    })
}

fn a_page_says_what_it_leaves_out() -> Outcome {
    on_page(&compile(&data_classes("Causes")?, "--emit html --max-methods 3")?, |page| {
        assert_eq!(page.texts(".method")?.len(), 3);
        let notice = page.texts("#notice")?.remove(0);
        assert!(notice.starts_with("The first 3 of ") && notice.contains("--method"), "{notice}");
        Ok(())
    })
}
