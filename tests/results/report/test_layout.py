"""Every kind of result on a desktop, on a phone, in the dark and on paper."""

import pytest

from .conftest import DESKTOP, PHONE

PAPER = {"width": 680, "height": 942}  # inside the margins of both A4 and Letter

# Looks at every piece of visible text.
FAULTS = r"""() => {
  const faults = [], width = document.documentElement.clientWidth;
  if (document.documentElement.scrollWidth > width) faults.push("the page scrolls sideways");
  const light = (colour) => {
    const [r, g, b] = colour.match(/[\d.]+/g).map((x) => ((x / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const behind = (e) => {
    const colour = getComputedStyle(e).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? behind(e.parentElement) : colour;
  };
  const least = matchMedia("print").matches ? 8 : 12;
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), range = new Range();
  for (let node; (node = walker.nextNode()); ) {
    const e = node.parentElement, style = getComputedStyle(e);
    if (!node.data.trim() || !e.checkVisibility()) continue;
    const contrast = light(style.color) / light(behind(e));
    if (Math.max(contrast, 1 / contrast) < 4.5) faults.push(`faint: ${node.data}`);
    if (parseFloat(style.fontSize) < least) faults.push(`tiny: ${node.data}`);
    for (const word of node.data.matchAll(/(?<!\p{L})\p{L}{2,16}(?!\p{L})/gu)) {
      range.setStart(node, word.index);
      range.setEnd(node, word.index + word[0].length);
      const boxes = [...range.getClientRects()];
      if (boxes.some((box) => box.left < 0 || box.right > width)) faults.push(`off the page: ${word}`);
      const isBroken = boxes.some((box) => box.top >= boxes[0].bottom - 1);
      if (isBroken && !/\S{20}/.test(node.data)) faults.push(`broken: ${word}`);
    }
  }
  for (const tick of document.querySelectorAll(".x + .x")) {
    const [left, right] = [tick.previousElementSibling, tick].map((e) => e.getBoundingClientRect());
    if (left.right > right.left) faults.push(`crowded: ${tick.textContent}`);
  }
  return JSON.stringify(faults);
}"""


def style(page, selector, name):
    return page.eval_on_selector(selector, f"e => getComputedStyle(e).{name}")


def assert_readable_everywhere(page):
    for screen, scheme, background in (
        (DESKTOP, "light", "255"),
        (PHONE, "dark", "20"),
        (PHONE, "light", "255"),
    ):
        page.set_viewport_size(screen)
        page.emulate_media(color_scheme=scheme)
        assert page.evaluate(FAULTS) == "[]"
        assert style(page, "body", "backgroundColor").startswith(f"rgb({background},")

    page.set_viewport_size(PAPER)
    page.emulate_media(media="print", color_scheme="dark")
    assert page.evaluate(FAULTS) == "[]"
    assert style(page, "body", "backgroundColor") == "rgb(255, 255, 255)"
    assert style(page, ".answer", "printColorAdjust") == "exact"
    assert page.locator("input:visible, button:visible").count() == 0
    wholes = page.eval_on_selector_all(
        "#explore, figure, tr", "all => all.map(e => [getComputedStyle(e).breakInside, e.offsetHeight])"
    )
    assert all(rule == "avoid" and height <= PAPER["height"] for rule, height in wholes)


def test_every_kind_of_result_is_readable(kind, open_report):
    assert_readable_everywhere(open_report(kind))


@pytest.mark.parametrize("name", ["reviews", "shuffled"])
def test_prevalence_and_examples_are_readable(name, request, open_report):
    suggestion = request.getfixturevalue(name)
    by = ["desk", "stars", "date"] if name == "reviews" else [["a long name for a group " * 3, "b"] * 50]
    page = open_report(suggestion, by=by, examples=True)
    assert page.locator(".prevalence").count() == len(by) and page.is_visible("blockquote >> nth=0")
    assert_readable_everywhere(page)
