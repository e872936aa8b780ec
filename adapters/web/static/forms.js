// Keeps what was typed, and the agent's place on the page, across loads. Pages work without it.
(() => {
  "use strict";

  const { page, agent } = document.body.dataset;
  const posted = "posted" in document.body.dataset;
  // The sign-in or a refusal: the agent is on the way back to where they were.
  const detour = "detour" in document.body.dataset;
  const SECRET = /token|secret|password|api.?key/i; // as in forms.py
  const TEXT = "textarea, input:is([type=text], [type=search], [type=url], [type=email], [type=number])";
  const BLOCKS = "main :is(li, tr, section, article, h1)";
  const KEPT_MS = 24 * 3600 * 1000;
  const DRAFTS = "deskhand:drafts:";
  const DETOUR = "deskhand:detour";
  const PLACE = "deskhand:place";
  const drafts = `${DRAFTS}${agent}:${page}`;

  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const read = (store, key) => JSON.parse(store.getItem(key));
  const write = (store, key, value) => store.setItem(key, JSON.stringify(value));
  const forms = () => all("main form[method=post]");
  const top = (element) => element.getBoundingClientRect().top;

  // A form is known by what it acts on, so that a reply never moves to another customer's form.
  function nameOf(form) {
    const about = all("input[type=hidden]", form)
      .filter(({ name }) => !["csrf", "_once", "_page", "back"].includes(name) && !SECRET.test(name));
    return JSON.stringify([form.getAttribute("action"), ...about.map(({ name, value }) => [name, value])]);
  }

  function reveal(element) {
    for (let at = element; (at = at.parentElement?.closest("details")); ) at.open = true;
  }

  // What was typed

  const textFields = (form) =>
    all(TEXT, form).filter((field) => field.name && !field.readOnly && !SECRET.test(field.name));

  // A draft that was sent or walked away from is no longer `open`: only Back brings it back.
  function keepDraft(form, open) {
    const kept = draftsAt(drafts);
    const typed = textFields(form).filter((field) => field.value !== field.defaultValue);
    if (typed.length) kept[nameOf(form)] = { open, typed: typed.map(({ name, value }) => [name, value]) };
    else delete kept[nameOf(form)];
    storeDrafts(drafts, kept);
  }

  function markDrafts(key, open, only) {
    const kept = draftsAt(key);
    for (const name of Object.keys(kept)) if (!only || name === only) kept[name].open = open;
    storeDrafts(key, kept);
  }

  const draftsAt = (key) => read(localStorage, key)?.forms ?? {};

  function storeDrafts(key, kept) {
    if (Object.keys(kept).length) write(localStorage, key, { at: Date.now(), forms: kept });
    else localStorage.removeItem(key);
  }

  function dropDrafts(before) {
    for (const key of Object.keys(localStorage)) {
      if (key.startsWith(DRAFTS) && read(localStorage, key).at <= before) localStorage.removeItem(key);
    }
  }

  function restoreDrafts(evenClosed) {
    const kept = draftsAt(drafts);
    for (const [name, { open, typed }] of Object.entries(kept)) {
      const form = forms().find((each) => nameOf(each) === name);
      if (form && (open || evenClosed)) {
        const values = new Map(typed);
        for (const field of textFields(form).filter((each) => values.has(each.name))) {
          field.value = values.get(field.name);
          reveal(field);
        }
      } else {
        if (open) showLeftOver(typed.map(([, value]) => value).join("\n\n"));
        delete kept[name];
      }
    }
    storeDrafts(drafts, kept);
  }

  function showLeftOver(text) {
    const label = Object.assign(document.createElement("label"), { className: "field notice warn" });
    label.append(
      "The form that you were typing in has changed or gone. This is what you had typed:",
      Object.assign(document.createElement("textarea"), { value: text, readOnly: true, rows: 4 }),
    );
    document.querySelector("main").prepend(label);
  }

  // The place on the page

  function keepPlace(form, submitter) {
    const control = form.contains(document.activeElement) ? document.activeElement : submitter ?? form;
    // Undo floats above the page, so it says nothing of where the agent is.
    const floats = form.matches(".said");
    const block = floats ? all(BLOCKS).find((each) => top(each) >= 0) : form.closest(BLOCKS);
    write(sessionStorage, PLACE, {
      path: location.pathname,
      drafts,
      form: nameOf(form),
      floats,
      control: [...form.elements].indexOf(control),
      controlTop: top(control),
      block: all(BLOCKS).indexOf(block),
      blockTop: block && top(block),
      scrolled: scrollY,
    });
  }

  function restorePlace(place) {
    const form = place.floats ? null : forms().find((each) => nameOf(each) === place.form);
    const control = form?.elements[place.control];
    const blocks = all(BLOCKS);
    // Where the form has gone, focus what took its place, but no button: Enter would press it.
    const target = control ?? blocks[Math.min(place.block, blocks.length - 1)] ?? document.querySelector("main");
    if (document.querySelector(":target") && !control?.checkVisibility()) return;
    if (control) reveal(control);
    else target.tabIndex = -1;
    target.focus({ preventScroll: true });
    if (!place.scrolled) scrollTo(0, 0);
    else if (control) scrollBy(0, top(control) - place.controlTop);
    else if (blocks[place.block]) scrollBy(0, top(target) - place.blockTop);
    else scrollTo(0, place.scrolled);
  }

  function arrive() {
    dropDrafts(Date.now() - KEPT_MS);
    const place = read(sessionStorage, PLACE);
    if (detour) {
      if (place) markDrafts(place.drafts, true, place.form);
      return write(localStorage, DETOUR, true);
    }
    const how = performance.getEntriesByType("navigation")[0].type;
    const afterDetour = read(localStorage, DETOUR);
    sessionStorage.removeItem(PLACE);
    localStorage.removeItem(DETOUR);
    const returned = how === "navigate" && !posted && place?.path === location.pathname;
    // A page that is opened afresh shows what is stored, not an edit that was walked away from.
    if (how !== "navigate" || afterDetour || returned) restoreDrafts(how === "back_forward");
    else markDrafts(drafts, false);
    if (returned) restorePlace(place);
  }

  // The second click of a double click may land on the next page, on what is then in that spot.
  addEventListener("click", (event) => {
    if (event.detail > 1 && event.target.closest("form[method=post] button")) event.preventDefault();
  });
  for (const button of all("[data-back]")) {
    button.hidden = history.length < 2;
    button.addEventListener("click", () => history.back());
  }
  addEventListener("input", ({ target: { form } }) => {
    if (!detour && forms().includes(form)) keepDraft(form, true);
  });
  addEventListener("submit", ({ target: form, submitter }) => {
    if (form.getAttribute("action") === "/sign-out") return dropDrafts(Infinity);
    if (!forms().includes(form)) return;
    if (!detour) {
      for (const each of forms().filter((one) => textFields(one).length)) keepDraft(each, each !== form);
      keepPlace(form, submitter);
    } else if (form.getAttribute("action") !== "/sign-in") {
      // The form that was kept through a sign-in is on its way again.
      const place = read(sessionStorage, PLACE);
      if (place) markDrafts(place.drafts, false, place.form);
    }
  });
  addEventListener("pageshow", (event) => event.persisted || arrive());
})();
