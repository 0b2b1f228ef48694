// The reader's language: their own choice, or else the browser's.
import { LANGUAGES } from "./served.js";
import { recall, remember } from "./session.js";

export function chosenLanguage() {
  const wishes = [recall("language", ""), ...navigator.languages].map((tag) => tag.split("-")[0]);
  return wishes.find((tag) => Object.keys(LANGUAGES).includes(tag)) ?? "en";
}

const isFilledIn = (field) => field.value !== field.defaultValue && field.value !== "";

/** It loads the page again, so it asks first if that would lose anything. */
function switchLanguage(language) {
  const { h, popup, say } = Referee;
  const go = () => {
    remember("language", language);
    location.reload();
  };
  const fields = document.querySelectorAll("form :is(textarea, input:not([type=checkbox], [type=radio]))");
  const losses = [
    [...fields].some(isFilledIn) && say("What you have filled in on this page will be cleared."),
    document.querySelector("[data-shown-once]") && say("The links on this page can't be shown again."),
  ].filter(Boolean);
  if (!losses.length) return go();
  const dialog = popup(
    say("Switch the language?"),
    losses.map((loss) => h("p", loss)),
    h(
      ".row",
      h("button.primary", { lang: language, onclick: go }, LANGUAGES[language]),
      h("button", { onclick: () => dialog.close() }, say("Not now")),
    ),
  );
}

/** One for each language but the reader's. */
export const languageButtons = (style = "") =>
  Object.entries(LANGUAGES)
    .filter(([lang]) => lang !== Referee.language)
    .map(([lang, name]) => Referee.h(`button.${style}`, { lang, onclick: () => switchLanguage(lang) }, name));
