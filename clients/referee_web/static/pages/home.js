// The front page. It also stands in for any page that needs an official to sign in first.
import { Api, Failure, newId } from "../api.js";
import { official } from "../session.js";
import { form, href, input, panel, select } from "../widgets.js";

const { h, fill, say, sayAs } = Referee;
const NAME_CHARACTERS = 100;

const isAtStart = () => ["", "#/"].includes(location.hash);

function welcome() {
  return h(
    "header.hero",
    h(".fan", { "aria-hidden": "true" }, h("i"), h("i"), h("i"), h("i")),
    h(
      "",
      h("h1", say("A referee whose verdicts anyone can check")),
      h("p", say("Here to play? Open the link, or scan the slip, that your organiser gave you.")),
    ),
  );
}

function practice(api, games) {
  const decks = h(".stack");
  const offerDecks = (game) => {
    const choices = game.starter_decks.map(({ name, title }) => [name, title || name]);
    fill(decks, choices.length > 1 && select(say("Starter deck"), "deck", choices));
  };
  const choice = (game, at) =>
    h(
      "label",
      h("input", {
        type: "radio",
        name: "game",
        value: game.id,
        checked: at === 0,
        onchange: () => offerDecks(game),
      }),
      h("span", game.title),
    );
  const start = async ({ game, name, deck }) => {
    const request = { game, deck, name: name.trim() || say("Guest"), bot_name: say("Bot") };
    // Not a `change`: a game that is started after its player has left is of no use.
    const started = await api.read("StartPractice", { request_id: newId(), ...request });
    location.hash = href("seat", { match: started.match_id, token: started.token, bot: started.bot_token });
  };
  offerDecks(games[0]);
  const section = panel(
    say("Play a practice game"),
    h(
      "p.faint",
      say("A bot plays the other seat. You are offered only legal moves, so you can learn as you go."),
    ),
    form(
      say("Start practising"),
      start,
      h(".game-choice", { role: "radiogroup", "aria-label": say("Which game") }, games.map(choice)),
      h(
        ".who",
        input(say("Your name"), "name", { placeholder: say("Guest"), maxlength: NAME_CHARACTERS }),
        decks,
      ),
    ),
  );
  section.classList.add("practice");
  return section;
}

function signIn(api) {
  const submit = async ({ token }) => {
    const { role } = await new Api(token.trim(), api.signal).read("GetServerInfo");
    if (!["ROLE_ORGANISER", "ROLE_JUDGE"].includes(role)) {
      throw new Failure({
        message: say(
          "That is no judge's or organiser's token. A player opens the link that they were given.",
        ),
      });
    }
    official.token = token.trim();
    if (isAtStart()) location.hash = "#/desk";
    // The address already names the page that they want.
    else dispatchEvent(new HashChangeEvent("hashchange"));
  };
  return panel(
    say("Judge or organise"),
    h(
      "p.faint",
      say("The organiser's token is in the referee's data folder. Judges get a link from the organiser."),
    ),
    form(say("Sign in"), submit, input(say("Token"), "token", { type: "password", required: true })),
  );
}

function watch(api) {
  const look = async ({ id }) => {
    const found = await api.read("GetTournament", { tournament_id: id.trim() }).catch((error) => {
      if (!(error instanceof Failure)) throw error;
    });
    location.hash = found ? href("board", { event: id.trim() }) : href("watch", { match: id.trim() });
  };
  // Every token has a dot. One that is pasted here must not reach the address bar and the history.
  const id = input(say("Match or event id"), "id", {
    required: true,
    pattern: "[^.]*",
    title: say("An id is 24 hex digits. To use a token, sign in below."),
  });
  return panel(
    sayAs("as a spectator", "Watch"),
    h("p.faint", say("Follow a table as it is played, or an event's pairings and standings.")),
    form(sayAs("as a spectator", "Watch"), look, id),
  );
}

function audit() {
  return panel(
    say("Audit"),
    h(
      "p.faint",
      say("One file proves a match. Every verdict in it is decided again, and you get its report."),
    ),
    h("a.button", { href: "#/audit" }, say("Check an evidence file")),
  );
}

export async function home({ main, api }) {
  if (!isAtStart()) {
    // Someone who is signed in gets here only by an address that names no page.
    if (official.token) return location.replace("#/desk");
    return fill(main, h(".front.alone", signIn(api), h("a", { href: "#/" }, say("Go to the start"))));
  }
  // Drawn all at once, so that nothing moves under a finger.
  const isAllowed = (await api.read("GetServerInfo")).practice;
  const games = isAllowed ? (await api.read("ListGames")).games : [];
  fill(
    main,
    h(
      ".front",
      h(".mat", welcome(), games.length > 0 && practice(api, games)),
      h(".doors", watch(api), audit(), signIn(api)),
    ),
  );
}
