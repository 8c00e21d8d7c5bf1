"""Checks that hold for any page. Each waits for it to load, since `expect` can pass on half a page with no styles."""

import re
from itertools import combinations

from axe_playwright_python.base import AXE_SCRIPT

_SERIOUS_FINDINGS = """async () => (await axe.run({ resultTypes: ["violations"] })).violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .map(({ id, nodes }) => [id, nodes.map(({ html }) => html)])"""


def assert_accessible(page):
    """Axe is loaded once for a page, and only its findings are fetched, since both are slow."""
    page.wait_for_load_state()
    if not page.evaluate("'axe' in window"):
        page.evaluate(f"() => {{ {AXE_SCRIPT}\n}}")
    assert not page.evaluate(_SERIOUS_FINDINGS)


def assert_in_view_and_apart(page, selector):
    """Everything selected is wholly on the first screen, holds its own text, and overlaps none of the rest."""
    page.wait_for_load_state()
    boxes = page.locator(selector).evaluate_all(
        """nodes => nodes.filter(node => node.checkVisibility()).map(node => ({
            ...node.getBoundingClientRect().toJSON(),
            name: node.outerHTML.slice(0, 70),
            spills: node.scrollWidth > node.clientWidth + 1,
        }))"""
    )
    width, height = page.viewport_size["width"], page.viewport_size["height"]
    assert boxes
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    for box in boxes:
        assert min(box["left"], box["top"], width - box["right"], height - box["bottom"]) >= -0.5, box
        assert not box["spills"], box
    for one, other in combinations(boxes, 2):
        across = min(one["right"], other["right"]) - max(one["left"], other["left"])
        down = min(one["bottom"], other["bottom"]) - max(one["top"], other["top"])
        assert min(across, down) <= 1, (one["name"], other["name"])


_READ_OUT = """() => {
  const texts = [document.title];
  for (const node of document.body.querySelectorAll("*")) {
    if (node.closest("script, style, template, noscript, code, kbd, [translate=no], [lang=en]")) continue;
    for (const child of node.childNodes) if (child.nodeType === Node.TEXT_NODE) texts.push(child.data);
    for (const name of ["title", "aria-label", "placeholder", "alt"]) texts.push(node.getAttribute(name) ?? "");
  }
  return texts;
}"""


def assert_no_english(page, *names):
    """A Chinese page has no English word, shown or hidden, but for the `names` of people and tables."""
    page.wait_for_load_state()
    assert page.locator("html").get_attribute("lang").startswith("zh")
    known = re.compile("|".join(map(re.escape, ["Open Baccarat", *sorted(names, key=len, reverse=True)])))
    texts = {" ".join(known.sub("", text).split()) for text in page.evaluate(_READ_OUT)}
    # With re.ASCII, a Chinese character ends a word.
    english = {text for text in texts if re.search(r"\b[A-Za-z][a-z]{2,}\b", text, re.ASCII)}
    assert not english, english
