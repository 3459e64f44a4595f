import { toast } from "sonner";

// The page changes by itself, and after each click: a card leaves and the next slides up, a
// dialog opens or closes, Pause becomes Resume. A click that was meant for the old control would
// act on the new one, unread. So a control that has just taken another's place, or has just come
// under the pointer, is held: it takes no click until the person has had time to see it.

/** Longer than a slow double click. */
const holdMs = 700;

/** A list that has not moved for this long has come to rest after a swipe. */
const restMs = 150;

/** A Button has data-button. The page's other buttons only fold, show or lead somewhere. */
const controls = "[data-button], input[type=checkbox], [role^=menuitem]";

/** How a control looked when the page was last drawn. */
interface Look {
  box: DOMRect;
  label: string;
}

/** A place that a control has left. */
interface Gap extends Look {
  control: Element;
  since: number;
}

let looks = new Map<Element, Look>();
let gaps: Gap[] = [];
const heldSince = new Map<Element, number>();
const relabelledAt = new WeakMap<Element, number>();
let pointer: { x: number; y: number } | undefined;
/** When a finger last touched the screen, unless a mouse has moved since. */
let touchedAt: number | undefined;
/** When a swipe last moved the page, by performance.now. It is infinite until the finger lifts. */
let swipedAt = Number.NEGATIVE_INFINITY;
let lastScrolled: Element | undefined;
/** The control of the last click that was let through. */
let lastClicked: Element | null = null;
/** The frame that is asked for while a change of the page has not been looked at. */
let pendingFrame: number | undefined;

/** The system's clock can be set back, which must not hold a control for long. */
const isRecent = (time: number) => Math.abs(Date.now() - time) < holdMs;

const isSwiping = () => performance.now() - swipedAt < restMs;

const overlap = (a: DOMRect, b: DOMRect) =>
  a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

const isUnderPointer = ({ left, right, top, bottom }: DOMRect) =>
  pointer !== undefined && pointer.x >= left && pointer.x <= right && pointer.y >= top && pointer.y <= bottom;

/** A dialog or a menu hides all that is behind it, and a tab the other panes. */
const isCovered = (control: Element) => control.closest("[aria-hidden=true], [inert]") !== null;

function measure() {
  const now = new Map<Element, Look>();
  for (const control of document.querySelectorAll(controls)) {
    if (isCovered(control)) continue;
    const label = control.getAttribute("aria-label") ?? control.textContent ?? "";
    now.set(control, { box: control.getBoundingClientRect(), label });
  }
  return now;
}

const isSame = (a: Look, b?: Look) => a.label === b?.label && a.box.x === b.box.x && a.box.y === b.box.y;

function hold(control: Element) {
  const wasHeld = heldSince.has(control);
  heldSince.set(control, Date.now());
  control.setAttribute("data-held", "");
  if (!wasHeld) releaseLater(control);
}

function releaseLater(control: Element) {
  setTimeout(() => {
    if (isRecent(heldSince.get(control) ?? 0)) return releaseLater(control);
    heldSince.delete(control);
    control.removeAttribute("data-held");
  }, 50);
}

/** Compares the page with its last look, and holds the controls that could be mistaken for another. */
function lookAtChange() {
  if (pendingFrame === undefined) return;
  cancelAnimationFrame(pendingFrame);
  pendingFrame = undefined;
  const before = looks;
  looks = measure();
  // A long list draws its rows anew as it is swiped, and the person sees them move.
  const swiped = isSwiping() ? lastScrolled?.getBoundingClientRect() : undefined;
  const seen = (control: Element, { box }: Look) =>
    swiped !== undefined && (lastScrolled?.contains(control) || (!control.isConnected && overlap(box, swiped)));
  // A finger does not rest where it last tapped, as a mouse does.
  if (touchedAt !== undefined && !isRecent(touchedAt)) pointer = undefined;

  gaps = gaps.filter(({ since }) => isRecent(since));
  for (const [control, look] of before) {
    // One that a dialog covers is still in its place.
    const covered = control.isConnected && !looks.has(control);
    if (!covered && !seen(control, look) && !isSame(look, looks.get(control)))
      gaps.push({ ...look, control, since: Date.now() });
  }
  for (const [control, look] of looks) {
    const old = before.get(control);
    if (isSame(look, old) || seen(control, look)) continue;
    if (old && old.label !== look.label) relabelledAt.set(control, Date.now());
    const wasUnderPointer = old?.label === look.label && isUnderPointer(old.box);
    const replaces = (gap: Gap) => (gap.control !== control || gap.label !== look.label) && overlap(gap.box, look.box);
    if ((isUnderPointer(look.box) && !wasUnderPointer) || gaps.some(replaces)) hold(control);
  }
}

function noteChange() {
  pendingFrame ??= requestAnimationFrame(lookAtChange);
}

/** What the person scrolls or resizes, they see moving. */
function noteOwnMove() {
  if (pendingFrame === undefined) looks = measure();
}

/** The page glides on after the finger has left it. */
function noteScroll({ target }: Event) {
  if (target instanceof Element) lastScrolled = target;
  if (isSwiping()) swipedAt = Math.max(swipedAt, performance.now());
  noteOwnMove();
}

/** A finger that begins to scroll gets pointercancel. Its touchend goes to the same row, even if that has been removed. */
function beginSwipe({ target }: Event) {
  pointer = undefined;
  swipedAt = Number.POSITIVE_INFINITY;
  const lift = () => {
    swipedAt = Math.min(swipedAt, performance.now());
  };
  for (const type of ["touchend", "touchcancel"]) target?.addEventListener(type, lift, { once: true });
}

function notePointer({ clientX, clientY, pointerType }: PointerEvent) {
  // A change that no frame has shown yet came before this move.
  lookAtChange();
  pointer = { x: clientX, y: clientY };
  touchedAt = pointerType === "touch" ? Date.now() : undefined;
  swipedAt = Number.NEGATIVE_INFINITY;
}

function ignore(event: Event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** The style sheet lets the pointer pass through a held control, to the element around it. */
const isClickOn = (held: Element, { target }: MouseEvent) =>
  target instanceof Element &&
  (held.contains(target) || (target.contains(held) && isUnderPointer(held.getBoundingClientRect())));

function guardClick(event: MouseEvent) {
  lookAtChange();
  const control = event.target instanceof Element ? event.target.closest(controls) : null;
  if (event.detail === 0) {
    // It came from a key, so it is the control with the focus that must not have become another.
    if (control && control === document.activeElement && isRecent(relabelledAt.get(control) ?? 0)) ignore(event);
    return;
  }
  const onHeld = [...heldSince.keys()].some((held) => isClickOn(held, event));
  // The system can count a click that is slower than the hold as the rest of a double click.
  // A phone counts two quick taps as one double tap even if they are a button apart.
  const strayRepeat = touchedAt === undefined && event.detail > 1 && control !== null && control !== lastClicked;
  if (!onHeld && !strayRepeat) {
    lastClicked = control;
    return;
  }
  ignore(event);
  const what = touchedAt === undefined ? "click" : "tap";
  if (event.detail === 1)
    toast(`The page had just changed there, so that ${what} did nothing.`, { id: "unseen click" });
}

/** A key that is held down would press whatever gets the focus next. In a text it only types. */
function guardKey(event: KeyboardEvent) {
  const { repeat, key, ctrlKey, metaKey, target } = event;
  if (!repeat || !(target instanceof Element)) return;
  const startsLine = target.matches("textarea") && !ctrlKey && !metaKey;
  if ((key === "Enter" && !startsLine) || (key === " " && target.matches(controls))) ignore(event);
}

/** Keeps every click and key press of the page from acting on something that the person has not seen. */
export function ignoreUnseenClicks() {
  new MutationObserver(noteChange).observe(document.body, {
    subtree: true,
    childList: true,
    characterData: true,
    attributeFilter: ["style", "class", "hidden", "open", "aria-hidden", "aria-label"],
  });
  const first = { capture: true };
  addEventListener("scroll", noteScroll, first);
  addEventListener("resize", noteOwnMove);
  window.visualViewport?.addEventListener("resize", noteOwnMove);
  addEventListener("pointercancel", beginSwipe, first);
  addEventListener("pointermove", notePointer, first);
  addEventListener("pointerdown", notePointer, first);
  addEventListener("click", guardClick, first);
  addEventListener("keydown", guardKey, first);
}
