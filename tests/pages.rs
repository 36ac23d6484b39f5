//! The HTML pages, in headless Chromium.

use serde_json::{Value, json};

use crate::harness::{Lab, Ran, tool};
use crate::reports::{MARKUP, hostile, report};

const HELPERS: &str = "
    const count = (selector) => document.querySelectorAll(selector).length;
    const texts = (selector) => [...document.querySelectorAll(selector)].map((each) => each.textContent);
    const press = (key) => document.activeElement.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }));
    const type = (text) => { document.activeElement.value = text; document.activeElement.dispatchEvent(new Event('input')); };
    const seen = [];";

/// Runs `steps` once the page has loaded, and gives what they put in `seen`.
fn browse(lab: &Lab, page: &str, steps: &str) -> Option<Value> {
    let chromium = tool("chromium")?;
    let answer = "document.documentElement.textContent = encodeURIComponent(JSON.stringify(seen));";
    lab.write("page.html", format!("{page}<script>{HELPERS}{steps};{answer}</script>"));
    let offline =
        "--disable-background-networking --disable-component-update --disable-sync --disable-quic --no-first-run";
    // SAFETY: it takes nothing and cannot fail.
    let sandbox = if unsafe { libc::geteuid() } == 0 { "--no-sandbox" } else { "" };
    let line = format!(
        "{} --headless --disable-gpu {offline} {sandbox} --user-data-dir=profile --dump-dom",
        chromium.display()
    );
    let shown =
        Ran::from(lab.command(&line).arg(format!("file://{}", lab.path("page.html").display())).output().unwrap());
    let encoded =
        shown.stdout.split(['<', '>']).find(|text| text.starts_with("%5B")).unwrap_or_else(|| panic!("{shown:?}"));
    Some(serde_json::from_str(&percent_encoding::percent_decode_str(encoded).decode_utf8_lossy()).unwrap())
}

#[test]
fn a_report_draws_the_departure_and_works_by_keyboard() {
    let lab = hostile();
    let page = report(&lab, "html");
    assert!(!page.contains("<img") && !page.contains("http://") && !page.contains("https://"));
    let steps = "
        seen.push(texts('.now code')[0], count('img'), texts('.here code')[0].trim(), texts('.alignment mark'));
        seen.push(texts('figure text.taken'), texts('figure text.missed'), texts('figure text.departure'));
        press('j'); press('j'); seen.push(document.activeElement.firstChild.textContent);
        press('/'); type('UNLOCK skipped'); seen.push(texts('.finding:not([hidden]) .rank'));
        type(''); document.querySelector('button[data-kind=\"changed result\"]').click();
        seen.push(texts('.finding:not([hidden]) .rank'));
        const colour = () => getComputedStyle(document.body).backgroundColor, before = colour();
        document.activeElement.blur(); press('t'); seen.push(colour() !== before)";
    let Some(seen) = browse(&lab, &page, steps) else { return };
    assert!(seen[0].as_str().unwrap().contains(MARKUP), "{seen}");
    let [read, unlock, open] = ["Sign.read", "Door.unlock", "Door.open"].map(|name| format!("Hostile${name}"));
    let expected = json!([0, "Sign.read(number);", [unlock], [read], [unlock], [open], "2", ["2"], ["1"], true]);
    assert_eq!(seen.as_array().unwrap()[1..], expected.as_array().unwrap()[..]);
}

#[test]
fn a_model_is_browsed_by_class() {
    let lab = hostile();
    let steps = "
        seen.push(texts('#pane .drawing a').length);
        press('/'); type('carry'); press('Enter'); seen.push(texts('#pane h1'), texts('#pane .drawing .label').length);
        press('/'); type('read'); press('Enter'); seen.push(texts('#pane dd').filter((fact) => fact.includes('img')), count('img'))";
    let Some(seen) = browse(&lab, &lab.run("precedent show --format html").expect(0).stdout, steps) else { return };
    assert_eq!(seen, json!([4, ["Hostile$Porter"], 3, ["return == \"</noscript><img src=y>\""], 0]));
}
