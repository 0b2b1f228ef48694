// A spot is {seat, area, index, id}, with `host` for a card that is on a character.
{
  const { h, popup, count, nameOf, SEATS } = Referee;
  const SYMBOLS = { red: "▲", blue: "●", yellow: "★", green: "■" };
  const PHASES = ["start", "main", "approach", "end"];
  const STEPS = { 2: "before the block", 3: "block?", 4: "before judgment", 6: "afterwards" };
  const MAIN_AREA = 5;
  const LOSING_POINTS = 7;

  const word = (constant) => constant.slice(constant.indexOf("_") + 1).toLowerCase();
  const number = (id) => id.slice(id.indexOf("/") + 1);
  const definition = (game, id) => game.cards.find((one) => one.id === id);
  const label = (game, id) => {
    const facts = definition(game, id);
    return `${facts.reading || facts.name} (${number(id)})`;
  };

  const summary = (game, card) => {
    const facts = definition(game, card.id);
    const stats = facts.ap == null ? "" : `, AP ${card.ap ?? facts.ap}, DP ${card.dp ?? facts.dp}`;
    const state = card.rested ? ", rested" : card.face_down ? ", face down" : "";
    const costs = `cost ${facts.cost}, source ${facts.source}`;
    return `${label(game, card.id)}: ${facts.colour} ${word(facts.kind)}, ${costs}${stats}${state}`;
  };

  const stat = (name, now, printed) =>
    h(
      "span",
      h("small", name),
      now ?? printed,
      now != null && now !== printed && (now > printed ? "↑" : "↓"),
    );

  const face = (facts, card) => [
    h(
      "span.top",
      h("span.cost", facts.cost),
      h("span.colour", SYMBOLS[facts.colour], h("i", ` ${facts.colour}`)),
      h("span.source", `+${facts.source}`),
    ),
    h("span.title", h("b", facts.name), h("span", facts.reading)),
    h("span.text", facts.effect),
    h("span.number", number(facts.id)),
    h(
      "span.foot",
      facts.ap == null
        ? h("span.kind", word(facts.kind))
        : [stat("AP", card.ap, facts.ap), stat("DP", card.dp, facts.dp)],
    ),
  ];

  const inspect = (game, card) => {
    const facts = definition(game, card.id);
    const traits = facts.traits.map((trait, at) =>
      [...new Set([trait, facts.trait_readings[at] || trait])].join(" "),
    );
    popup(
      label(game, card.id),
      h(
        ".inspected",
        h(`.card.${facts.colour}`, { "aria-hidden": "true" }, face(facts, card)),
        h(
          "",
          h("p", summary(game, card)),
          traits.length > 0 && h("p.faint", `Traits: ${traits.join(", ")}`),
          h("p.effect", facts.effect || "No effect."),
          card.notes?.map((note) => h("p.notice", `Now: ${note}`)),
          card.entered && h("p.faint", "It entered in this turn."),
        ),
      ),
    );
  };

  /** `touched` is {press, mark}; without it, a click shows the card in full. */
  const drawCard = (game, card, { key, touched, size = "", badge } = {}) => {
    const facts = definition(game, card.id);
    const state = `${card.rested ? "rested" : ""}.${card.face_down ? "down" : ""}.${touched ? "offered" : ""}`;
    const flag = touched?.mark || badge || (card.rested && "rested") || (card.entered && "new");
    return h(
      `button.card.${facts.colour}.${size}.${state}`,
      {
        type: "button",
        "data-key": key,
        "aria-label": summary(game, card),
        "aria-pressed": touched && String(Boolean(touched.mark)),
        title: [summary(game, card), facts.effect, ...(card.notes ?? [])].join("\n"),
        onclick: touched?.press ?? (() => inspect(game, card)),
      },
      face(facts, card),
      flag && h("span.flag", flag),
    );
  };

  const spread = (game, title, cards) =>
    popup(
      title,
      h(
        ".cards",
        cards.map((card) => drawCard(game, card)),
      ),
    );

  const pile = (game, seat, name, size, cards) => {
    const inside = [h("b", size), h("small", name)];
    if (!cards.length) return h(`.pile.${size ? "" : "bare"}`, inside);
    const onclick = () => spread(game, `${name}, top first`, cards);
    return h("button.pile.open", { onclick, "data-key": `${seat} ${name}` }, inside);
  };

  const side = (view, seat, table) => {
    const game = view.precious_memories;
    const player = game.players[SEATS.indexOf(seat)];
    const at = (area, size, extra) => (card, index) => {
      const touched = table.touch({ seat, area, index, id: card.id, face_down: card.face_down, ...extra });
      const role = seat === game.active_seat ? "attacker" : "blocker";
      const badge = area === "main" && game.approach?.[role] === card.id && role;
      return drawCard(game, card, { key: `${seat} ${area} ${extra?.host} ${index}`, touched, size, badge });
    };
    const character = (area, size) => (card, index) =>
      h(
        ".character",
        at(area, size)(card, index),
        card.attached.map((on, place) =>
          at("attached", "slip", { host: card.id, owner: on.owner })(on, place),
        ),
        card.notes.map((note) => h("span.note", note)),
      );
    const gaps = (size, length) => Array.from({ length: Math.max(0, length) }, () => h(`.gap.${size}`));
    const zone = (name, title, ...inside) => h(`.zone.${name}`, h("span.legend", title), h(".cards", inside));
    return h(
      `section.side.${seat === table.far ? "far" : "near"}`,
      { "aria-label": `${nameOf(view, seat)}'s side` },
      h(
        ".areas",
        zone(
          "main",
          "Main area",
          player.main.map(character("main", "")),
          gaps("", MAIN_AREA - player.main.length),
        ),
        zone("support", "Support area", player.support.map(character("support", "small"))),
      ),
      h(
        ".strip",
        table.plate(seat),
        player.notes.map((note) => h("span.tag.alarm", note)),
        zone(
          "points",
          `Points ${player.points.length}/${LOSING_POINTS}`,
          player.points.map(at("points", "chip")),
          gaps("chip", LOSING_POINTS - player.points.length),
        ),
        h(
          ".piles",
          !player.hand.length && pile(game, seat, "Hand", player.hand_count, []),
          pile(game, seat, "Deck", player.deck_count, player.deck),
          pile(game, seat, "Discard", player.discard.length, [...player.discard].reverse()),
        ),
      ),
      player.hand.length > 0 &&
        zone(
          "hand",
          `Hand ${player.hand_count}`,
          player.hand.map(at("hand", view.viewer === "VIEWER_JUDGE" ? "small" : "")),
        ),
    );
  };

  const pending = (view, title, effects) =>
    effects.map((effect) => {
      const game = view.precious_memories;
      return h(
        "li",
        drawCard(game, { id: effect.source.card }, { size: "chip" }),
        h(
          "span",
          h("b", `${title}: ${nameOf(view, effect.seat)}'s ${label(game, effect.source.card)}`),
          " ",
          effect.text,
        ),
      );
    });

  const centre = (view, table) => {
    const game = view.precious_memories;
    const phase = word(game.phase);
    const looked = (look) => () =>
      spread(
        game,
        "Looked at",
        look.cards.map((id) => ({ id })),
      );
    return h(
      ".centre",
      h(
        ".ribbon",
        h("b", game.turn ? `Turn ${game.turn} · ${nameOf(view, game.active_seat)}` : "Setting up"),
        game.turn > 0 && PHASES.map((one) => h(`span.phase.${one === phase ? "now" : ""}`, one)),
        game.approach && h("span.tag.alarm", `Approach: ${STEPS[game.approach.step] ?? "under way"}`),
        game.last_approach && h("span.tag.alarm", "Last approach"),
        game.looks.map((look) =>
          h(
            "button.tag",
            { onclick: looked(look) },
            `${nameOf(view, look.seat)} saw ${count(look.cards.length, "card")}`,
          ),
        ),
        table.matchClock,
      ),
      h(
        "ol.pending",
        pending(view, "Resolving", game.resolving ? [game.resolving] : []),
        pending(view, "Waiting", [...game.stack].reverse()),
        pending(view, "Triggered", game.triggers),
        pending(view, "At the turn's end", game.delayed),
      ),
    );
  };

  const draw = (view, table) => [
    side(view, table.far, table),
    centre(view, table),
    side(view, table.near, table),
  ];

  Referee.games["precious-memories"] = { draw, drawCard, definition, label };
}
