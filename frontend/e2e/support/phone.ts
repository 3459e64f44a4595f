import type { Page } from "playwright-core";

/** For the fixture named device. */
export const phone = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

/** What sticks out of the page's sides. A strip that is meant to scroll sideways has the class overflow-x-auto. */
export function overflowing(page: Page) {
  return page.evaluate(() => {
    const width = document.documentElement.clientWidth;
    const isCutShort = (element: Element | null): boolean =>
      element !== null && (getComputedStyle(element).textOverflow === "ellipsis" || isCutShort(element.parentElement));
    const sticksOut = (element: Element) => {
      const { overflowX } = getComputedStyle(element);
      if (overflowX === "auto" && element.scrollWidth > element.clientWidth + 1) return !element.matches("textarea");
      const { left, right } = element.getBoundingClientRect();
      return (left < -1 || right > width + 1) && !isCutShort(element.parentElement);
    };
    return [...document.querySelectorAll("body *")]
      .filter(
        (element) =>
          !element.closest("[class*=overflow-x-auto], .markdown :is(pre, table), .sr-only, [data-sonner-toaster]"),
      )
      .filter(sticksOut)
      .map((element) => element.outerHTML.slice(0, 160));
  });
}

/** The controls that are too small for a finger, and the boxes whose text is so small that iOS would zoom. */
export function tooSmall(page: Page) {
  return page.evaluate(() => {
    const controls = "button, summary, select, textarea, input, nav a, header a, [role=option], [role^=menuitem]";
    const isSmall = (control: Element) => {
      const { width, height } = (control.closest("label") ?? control).getBoundingClientRect();
      const typed = control.matches("select, textarea, input:not([type=checkbox], [type=radio])");
      return Math.min(width, height) < 43.5 || (typed && Number.parseFloat(getComputedStyle(control).fontSize) < 16);
    };
    return [...document.querySelectorAll(controls)]
      .filter((control) => control.checkVisibility({ visibilityProperty: true }) && !control.matches(".sr-only"))
      .filter((control) => !control.closest("[data-line]"))
      .filter(isSmall)
      .map((control) => control.outerHTML.slice(0, 240));
  });
}

/** Does to the page what a phone's keyboard of this height does: it shrinks the visual viewport, and nothing else. */
export function showKeyboard(page: Page, height: number) {
  return page.evaluate((height) => {
    Object.defineProperty(visualViewport, "height", { value: innerHeight - height, configurable: true });
    visualViewport?.dispatchEvent(new Event("resize"));
  }, height);
}
