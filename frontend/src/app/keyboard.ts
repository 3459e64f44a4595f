/** Less than any on-screen keyboard, and more than a browser's own bars. */
const shortestKeyboard = 150;

/**
 * Fits the page into what the on-screen keyboard leaves of it. A phone does not resize the page for
 * its keyboard: it covers the foot, and pushes the header out of sight. The style sheet has the other half.
 */
export function fitAboveKeyboard() {
  const view = window.visualViewport;
  if (!view) return;
  const root = document.documentElement;
  const measure = () => {
    // Read first: a read between the writes would lay out half of the change, and a list would lose its place.
    const { scale, height, offsetTop } = view;
    // A pinch also shrinks the view, and must not lay the page out again.
    const shown = scale < 1.01 && root.clientHeight - height > shortestKeyboard;
    root.toggleAttribute("data-keyboard", shown);
    root.style.setProperty("--view-top", shown ? `${offsetTop}px` : null);
    root.style.setProperty("--view-height", shown ? `${height}px` : null);
  };
  view.addEventListener("scroll", measure);
  view.addEventListener("resize", () => {
    measure();
    if (root.hasAttribute("data-keyboard")) document.activeElement?.scrollIntoView({ block: "nearest" });
  });
}
