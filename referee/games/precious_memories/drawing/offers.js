// Playing, using, approaching and blocking: pick the card, then its payment, then the way to play it.
import { button } from "../../widgets.js";

const { h, SEATS } = Referee;
const { definition, label } = Referee.games["precious-memories"];
const PASSES = { KIND_PRIORITY: "Pass", KIND_ATTACKER: "End the turn", KIND_BLOCKER: "Don't block" };
const VERBS = {
  VERB_PLAY: "Play",
  VERB_USE: "Use",
  VERB_APPROACH: "Approach with",
  VERB_BLOCK: "Block with",
};

const idIn = (ref) => ref.replace(/^(mine|theirs):/, "").split("@")[0];

/** The legal actions, by card and ability. Each offer's `ways` differ only in where the card goes. */
function offersIn(view) {
  const offers = new Map();
  for (const { precious_memories: action } of view.prompt.legal) {
    if (action.verb === "VERB_PASS") continue;
    const ability = action.verb === "VERB_USE" ? action.number || 1 : 0;
    const key = `${action.card} ${ability}`;
    const price = view.precious_memories.prices.find(
      (one) => one.card === action.card && one.ability === ability,
    );
    if (!offers.has(key))
      offers.set(key, { key, verb: action.verb, ref: action.card, ability, price, ways: [] });
    offers.get(key).ways.push(action);
  }
  return [...offers.values()];
}

function wayLabel(game, way) {
  if (way.verb !== "VERB_PLAY") return `${VERBS[way.verb]} ${way.verb === "VERB_USE" ? "the ability" : "it"}`;
  if (way.on) return `Attach to ${way.on.startsWith("theirs:") ? "their " : ""}${label(game, idIn(way.on))}`;
  if (way.replace) return `Replace ${label(game, way.replace)}`;
  if (definition(game, way.card).kind !== "KIND_CHARACTER") return "Play it";
  return way.to_support ? "Play to the support area" : "Play to the main area";
}

export function offerControls(view, { choice, redraw }) {
  const game = view.precious_memories;
  const seat = view.viewer.replace("VIEWER", "SEAT");
  const me = game.players[SEATS.indexOf(seat)];
  const offers = offersIn(view);
  const purse = [
    ...me.hand.map(({ id }, index) => ({ area: "hand", index, id, ref: id })),
    ...me.points.flatMap(({ id, face_down }, index) =>
      face_down ? [] : { area: "points", index, id, ref: `point:${id}` },
    ),
  ];
  const inPurse = (spot) =>
    spot.seat === seat && purse.find((one) => one.area === spot.area && one.index === spot.index);
  let picked = null;
  // The card in the purse that is being played, and those that pay for it.
  let played = null;
  let paying = [];

  const lies = (offer, spot) => {
    if (idIn(offer.ref) !== spot.id) return false;
    if (spot.area === "attached") {
      const side = spot.seat === seat ? "theirs:" : "mine:";
      return spot.owner === seat && offer.ref.endsWith(`@${spot.host}`) && !offer.ref.startsWith(side);
    }
    const areas = offer.verb === "VERB_PLAY" ? ["hand"] : ["main", "support"];
    return spot.seat === seat && areas.includes(spot.area);
  };

  const pick = (offer, spot) => {
    picked = offer;
    played =
      offer?.verb === "VERB_PLAY"
        ? spot
          ? inPurse(spot)
          : purse.find((one) => one.ref === offer.ref)
        : null;
    paying = [];
    for (const ref of offer?.ways[0].pay ?? []) {
      paying.push(purse.find((one) => one.ref === ref && one !== played && !paying.includes(one)));
    }
    redraw();
  };

  const toggle = (card) => {
    paying = paying.includes(card) ? paying.filter((one) => one !== card) : [...paying, card];
    redraw();
  };

  const touch = (spot) => {
    const card = inPurse(spot);
    if (picked && (played ? card === played : lies(picked, spot)))
      return { mark: "✓ picked", press: () => pick(null) };
    if (picked?.price?.cost)
      return card && { mark: paying.includes(card) && "pays", press: () => toggle(card) };
    const offer = offers.find((one) => lies(one, spot));
    return offer && { press: () => pick(offer, spot) };
  };

  const payment = ({ cost, colour, series }) => {
    const cards = paying.map((one) => definition(game, one.id));
    const total = cards.reduce((sum, card) => sum + card.source, 0);
    const matches = (card) =>
      !colour || card.colour === colour || (series && card.id.startsWith(`${series}/`));
    const isMet = total >= cost && cards.some(matches);
    return h(
      `p.payment.${isMet ? "met" : ""}`,
      h("b", `${isMet ? "✓" : "✗"} Paying ${total} of ${cost}`),
      colour && `, with at least one ${colour}${series ? ` or ${series}` : ""} card`,
      ". Click a card to change that.",
    );
  };

  const title = (offer) =>
    `${VERBS[offer.verb]} ${label(game, idIn(offer.ref))}${offer.ability > 1 ? ` #${offer.ability}` : ""}`;
  const opener = (offer) => h("button", { "data-key": offer.key, onclick: () => pick(offer) }, title(offer));

  const bar = () => {
    const pass = view.prompt.legal.find((action) => action.precious_memories.verb === "VERB_PASS");
    if (!picked)
      return h(
        ".row.offers",
        pass && choice(PASSES[game.question.kind], pass, "primary"),
        offers.map(opener),
      );
    const way = (action, at) =>
      choice(
        wayLabel(game, action),
        { precious_memories: { ...action, pay: paying.map((one) => one.ref) } },
        at ? "" : "primary",
      );
    return [
      h("p.picked", h("b", title(picked)), " ", h("span.faint", definition(game, idIn(picked.ref)).effect)),
      picked.price?.cost > 0 && payment(picked.price),
      h(
        ".row",
        picked.ways.map(way),
        offers
          .filter((one) => one !== picked && one.verb === picked.verb && one.ref === picked.ref)
          .map(opener),
        button("Cancel", () => pick(null), "plain"),
      ),
    ];
  };

  return { touch, bar };
}
