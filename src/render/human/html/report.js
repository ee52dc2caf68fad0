// What a report does: choosing an arrow, opening a box, zooming and copying.
// It listens on the document, so views can come and go.
"use strict";

/**
 * Shows the reason and source of an arrow in the panel of its figure.
 * @param {Element} arrow
 */
function chooseArrow(arrow) {
  const figure = arrow.closest(".figure");
  const index = arrow.getAttribute("data-wait");
  const wait = figure?.querySelector(`.waits > [value="${index}"]`);
  if (!figure || !wait) return;
  for (const other of figure.querySelectorAll("[data-wait]")) {
    other.setAttribute("aria-pressed", String(other.getAttribute("data-wait") === index));
  }
  figure.classList.add("chosen");
  figure.querySelector("[aria-live]")?.replaceChildren(...wait.cloneNode(true).childNodes);
  keepInSight(arrow, figure);
}

/**
 * Scrolls an arrow out from under the panel, where that lies over the picture.
 * @param {Element} arrow
 * @param {Element} figure
 */
function keepInSight(arrow, figure) {
  const [shown, panel] = [arrow, figure.querySelector(".inspector")].map((part) => part?.getBoundingClientRect());
  if (!shown || !panel || panel.left >= shown.right || shown.bottom <= panel.top) return;
  scrollBy(0, Math.min(shown.bottom - panel.top + 8, Math.max(shown.top, 0)));
}

/**
 * Shows the picture of a shape in which a box is open, or the first one again.
 * @param {Element} control
 */
function openBox(control) {
  const figure = control.closest(".figure");
  const number = control.getAttribute("data-open");
  for (const view of figure?.querySelectorAll("[data-view]") ?? []) {
    view.toggleAttribute("hidden", view.getAttribute("data-view") !== number);
  }
  figure?.querySelector("button[data-open]")?.toggleAttribute("hidden", number === "0");
  const drawing = figure?.querySelector(".drawing");
  if (drawing instanceof HTMLElement) drawing.focus();
}

/**
 * Scales the picture in sight by the button's factor, about its middle. A factor of 0 fits it in.
 * @param {HTMLElement} button
 */
function zoom(button) {
  const drawing = button.closest(".figure")?.querySelector(".drawing");
  const picture = drawing?.querySelector("[data-view]:not([hidden]) svg");
  if (!drawing || !(picture instanceof SVGElement)) return;
  const factor = Number(button.dataset.zoom);
  picture.style.width = factor ? `${picture.getBoundingClientRect().width * factor}px` : "";
  picture.classList.toggle("zoomed", factor > 0);
  const moved = (/** @type {number} */ start, /** @type {number} */ size) => (start + size / 2) * factor - size / 2;
  drawing.scrollTo(moved(drawing.scrollLeft, drawing.clientWidth), moved(drawing.scrollTop, drawing.clientHeight));
}

/**
 * Copies the text that a button holds, and shows on the button whether that worked.
 * @param {HTMLElement} button
 */
async function copyFrom(button) {
  try {
    await navigator.clipboard.writeText(decodeURIComponent(button.dataset.copy ?? ""));
    button.dataset.outcome = "Copied";
  } catch {
    button.dataset.outcome = "Not allowed here";
  }
  setTimeout(() => delete button.dataset.outcome, 2000);
}

/** @param {EventTarget | null} target */
function press(target) {
  const control = target instanceof Element && target.closest("[data-wait], [data-open], [data-zoom], [data-copy]");
  if (!control) return;
  if (control.hasAttribute("data-open")) openBox(control);
  else if (!(control instanceof HTMLElement)) chooseArrow(control);
  else if (control.dataset.zoom) zoom(control);
  else copyFrom(control);
}

document.addEventListener("click", ({ target }) => press(target));

document.addEventListener("focusin", ({ target }) => {
  const figure = target instanceof SVGGElement && target.matches(":focus-visible") && target.closest(".figure");
  if (figure) keepInSight(target, figure);
});

document.addEventListener("keydown", (event) => {
  if (event.target instanceof SVGGElement && (event.key === "Enter" || event.key === " ")) {
    event.preventDefault();
    press(event.target);
  }
});
