// Brings the forms of islands_glm/exercises/on_page.py to life, and the quick questions' memory.
(() => {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const button = (textContent, onclick) => make("button", { type: "button", textContent, onclick });
  const panel = document.querySelector(".ig-progress");
  const questions = all(".ig-question, .ig-quick");
  if (!panel) return;

  // Questions

  const SIGNS = { right: "✓", mistake: "✗", wrong: "✗", unreadable: "?", blank: "○", written: "●" };
  const boxes = (question) => all("input[type=text], textarea", question);
  const ticks = (question) => all("input[type=radio], input[type=checkbox]", question);
  // Options and quick questions go by their words, which outlast a change in their order.
  const wordsOf = (tick) => tick.parentElement.querySelector("span").textContent;
  const nameOf = (question) => question.dataset.question ?? question.querySelector("legend").textContent;
  const recordOf = (question) => `${nameOf(question)} #${question.dataset.set ?? 0}`;

  function verdictOn(question) {
    const { kind } = question.dataset;
    const typed = boxes(question).map((box) => box.value);
    if (kind === "written") {
      return typed[0].trim()
        ? { outcome: "written", text: "Compare your answer with the rubric." }
        : { outcome: "blank", text: "Write your answer first." };
    }
    const table = JSON.parse(question.querySelector(".ig-key").textContent);
    if (typed.length) return marking.markNumbers(table, typed, kind);
    return marking.markChoice(table, all(":checked", question).map((tick) => tick.value));
  }

  function show(question, verdict) {
    const line = question.querySelector(".ig-verdict");
    if (!line) return;
    question.dataset.outcome = verdict?.outcome ?? "";
    question.querySelector(".ig-rubric")?.toggleAttribute("hidden", verdict?.outcome !== "written");
    boxes(question).forEach((box, place) => box.setAttribute("aria-invalid", place === verdict?.box));
    if (!verdict) return line.replaceChildren();
    const words = make("span", verdict.html ? { innerHTML: verdict.html } : { textContent: verdict.text });
    const choose = (reading) => () => {
      const box = boxes(question)[verdict.box];
      box.value = reading;
      box.focus();
      question.requestSubmit();
    };
    const choices = (verdict.choices ?? []).map((reading) => button(reading, choose(reading)));
    line.replaceChildren(make("b", { textContent: `${SIGNS[verdict.outcome]} ` }), words, ...choices);
  }

  function check(question) {
    if (question.querySelector(".ig-key")) show(question, verdictOn(question));
  }

  function save(question) {
    const answer = {
      typed: boxes(question).map((box) => box.value),
      ticked: ticks(question).filter((tick) => tick.checked).map(wordsOf),
      checked: Boolean(question.dataset.outcome),
    };
    remembering.write({ [recordOf(question)]: answer, ...progress() });
    showProgress();
  }

  // Answers are marked afresh, since the book may have changed.
  function restore(question, { typed = [], ticked = [], checked = false } = {}) {
    boxes(question).forEach((box, place) => (box.value = typed[place] ?? ""));
    ticks(question).forEach((tick) => (tick.checked = ticked.includes(wordsOf(tick))));
    if (checked) check(question);
    else show(question, null);
  }

  for (const question of questions) {
    question.addEventListener("submit", (event) => {
      event.preventDefault();
      check(question);
      save(question);
    });
    question.addEventListener("input", () => {
      // A verdict belongs to the answer that earned it, but a rubric stays while the reader revises.
      if (question.dataset.outcome !== "written") show(question, null);
      save(question);
    });
  }

  // New numbers

  const switches = all(".ig-again");
  const setsOf = (again) => all(`.ig-set[data-of="${again.dataset.of}"]`);

  function showSet(again, wanted) {
    const count = new Set(setsOf(again).map((set) => set.dataset.set)).size;
    const place = wanted % count;
    setsOf(again).forEach((set) => (set.hidden = Number(set.dataset.set) !== place));
    again.dataset.shown = place;
    again.querySelector("span").textContent = `Set ${place + 1} of ${count}`;
  }

  for (const again of switches) {
    again.querySelector("button").addEventListener("click", () => {
      showSet(again, Number(again.dataset.shown) + 1);
      // An open solution would give the new answers away.
      setsOf(again).forEach((set) => set.closest("details")?.removeAttribute("open"));
      const story = setsOf(again).find((set) => !set.hidden);
      story.tabIndex = -1;
      story.focus({ preventScroll: true });
      story.scrollIntoView({ block: "nearest" });
      remembering.write({ [again.dataset.of]: Number(again.dataset.shown) });
      showProgress();
    });
  }

  // Progress

  const isDone = (question) =>
    ["right", "written"].includes(question.dataset.outcome) ||
    question.querySelector(".ig-trials :checked") ||
    ticks(question).some((tick) => tick.checked && tick.parentElement.nextElementSibling?.querySelector(".ig-right"));

  // A question counts once, whichever set of numbers it was done with.
  function progress() {
    const count = (some) => new Set(some.map(nameOf)).size;
    return { done: count(questions.filter(isDone)), total: count(questions) };
  }

  function clear(keys, what) {
    if (!confirm(`Clear your answers in ${what}? This cannot be undone.`)) return;
    remembering.forget(keys);
    restoreAll();
    clearPage.focus();
  }

  const summary = make("p");
  const clearPage = button("Clear this chapter", () => clear([remembering.here], "this chapter"));
  const clearBook = button("Clear every chapter", () => clear([remembering.here, ...remembering.otherPages()], "every chapter"));

  function showProgress() {
    const { done, total } = progress();
    const kept = remembering.isKept()
      ? "Your answers are kept in this browser, and never leave your device."
      : "This browser is not storing your answers, so they will go when you leave the page.";
    summary.replaceChildren(make("b", { textContent: `${done} of ${total} questions done.` }), ` ${kept}`);
    clearBook.hidden = !remembering.otherPages().length;
  }

  function restoreAll() {
    const record = remembering.read();
    questions.forEach((question) => restore(question, record[recordOf(question)]));
    switches.forEach((again) => showSet(again, record[again.dataset.of] ?? 0));
    showProgress();
  }

  panel.append(summary, clearPage, clearBook);
  panel.hidden = false;
  restoreAll();
  if (remembering.isBegun()) remembering.write(progress());
  addEventListener("storage", restoreAll);
  addEventListener("pageshow", (event) => event.persisted && restoreAll());
})();
